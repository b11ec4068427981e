package mcpserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"countersign/catalog"
	"countersign/portal/api"
)

// resultOf turns an answer into a tool's result, or an error into a tool error, which the assistant gets to read.
func resultOf(answer object, err error) *mcp.CallToolResult {
	result := &mcp.CallToolResult{}
	var encoded []byte
	if err == nil {
		encoded, err = json.Marshal(answer)
	}
	if err != nil {
		result.SetError(err)
		return result
	}
	result.StructuredContent = json.RawMessage(encoded)
	result.Content = []mcp.Content{&mcp.TextContent{Text: string(encoded)}}
	return result
}

// withoutInItems removes some members from each of the answer's items.
func (o object) withoutInItems(members []string) (_ object, err error) {
	if len(members) == 0 {
		return o, nil
	}
	var items []object
	if err := json.Unmarshal(o["items"], &items); err != nil {
		return nil, fmt.Errorf("reading the items of the server's answer: %w", err)
	}
	for _, item := range items {
		for _, member := range members {
			delete(item, member)
		}
	}
	o["items"], err = json.Marshal(items)
	return o, err
}

// refusal has a line for each problem, which starts with its field.
func refusal(problems []catalog.FieldError) error {
	lines := []string{"Countersign refuses this:"}
	for _, problem := range problems {
		lines = append(lines, "- "+strings.TrimPrefix(problem.Field+": "+problem.Message, ": "))
	}
	return errors.New(strings.Join(lines, "\n"))
}

// previewRefusal lists a preview's errors and the policy's denials.
func previewRefusal(preview api.Preview) error {
	problems := preview.Errors
	for _, denial := range preview.Policy.Deny {
		problem := catalog.FieldError{
			Field: denial.Field, Message: fmt.Sprintf("%s (rule %s) %s", denial.Message, denial.Rule, denial.Fix),
		}
		if denial.Item > 0 {
			problem.Field = strings.TrimSuffix(fmt.Sprintf("items[%d].%s", denial.Item-1, denial.Field), ".")
			problem.Message = itemLabel(preview.Items, denial.Item) + ": " + problem.Message
		}
		problems = append(problems, problem)
	}
	return refusal(problems)
}

// itemLabel reads like "Item 2 (orders)". It has no name for a bundle, whose parts each have their own.
func itemLabel(items []api.Item, number int) string {
	numbered := slices.DeleteFunc(slices.Clone(items), func(item api.Item) bool { return item.Number != number })
	if len(numbered) != 1 {
		return fmt.Sprint("Item ", number)
	}
	return fmt.Sprintf("Item %d (%s)", number, numbered[0].Name)
}
