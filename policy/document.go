package policy

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"countersign/policy/access"
	"countersign/policy/iam"
	"countersign/policy/manifest"
)

// InputVersion is the value of input.version. Raise it when a field is removed or changes its meaning.
const InputVersion = 1

var validActions = []string{"create", "import", "update", "delete"}

// An inputDocument is what Rego sees as input: the caller's Input, plus what this package works out from it.
type inputDocument struct {
	Version int `json:"version"`
	inputFields
	IAM         iam.Analysis      `json:"iam"`
	Access      access.Report     `json:"access"`
	Credentials []foundCredential `json:"credentials"`
	// Items lists all the items of the request, and Item is this one's index there.
	Items convertedTerm `json:"items"`
	Item  int           `json:"item"`

	// riskExtents says, for each rule, exactly what its risks allow. Rego does not see it. See exceptions.go.
	riskExtents map[string][]access.Extent
}

// inputFields has the fields of Input without its UnmarshalJSON method, which would otherwise be promoted to
// inputDocument.
type inputFields Input

// newInputDocuments returns a document for each item of a request.
func newInputDocuments(inputs ...Input) (documents []*inputDocument, err error) {
	documents = make([]*inputDocument, len(inputs))
	for i, in := range inputs {
		documents[i], err = newInputDocument(in)
		if err != nil {
			return nil, fmt.Errorf("policy: %w", err)
		}
	}
	items := listItems(documents)
	for i, doc := range documents {
		doc.Items, doc.Item = items, i
	}
	return documents, nil
}

// newInputDocument checks the input and copies it. Call analyzeAccess to complete the document.
func newInputDocument(in Input) (*inputDocument, error) {
	if !slices.Contains(validActions, in.Action) {
		return nil, fmt.Errorf("the action %q is none of %v", in.Action, validActions)
	}
	in.Trigger = cmp.Or(in.Trigger, ByRequest)
	copied, err := copyThroughJSON(in)
	if err != nil {
		return nil, fmt.Errorf("the input is not JSON: %w", err)
	}
	return documentFromFields(inputFields(copied)), nil
}

// copyThroughJSON makes the decision independent of which Go types held the settings. An input that was stored and
// read back then gets the same decision as the original.
func copyThroughJSON(in Input) (Input, error) {
	var copied Input
	encoded, err := json.Marshal(in)
	if err != nil {
		return copied, err
	}
	err = copied.UnmarshalJSON(encoded)
	return copied, err
}

func documentFromFields(fields inputFields) *inputDocument {
	inSettings := findCredentials("", fields.Inputs)
	inReason := findCredentials("reason", fields.Reason)
	return &inputDocument{Version: InputVersion, inputFields: fields, Credentials: slices.Concat(inSettings, inReason)}
}

// analyzeAccess works out what the change grants, and fills in IAM, Access and riskExtents.
func (d *inputDocument) analyzeAccess(ctx context.Context, productionEnvironments []string) error {
	change := iam.Change{
		Before:    manifest.Resources(d.Before),
		After:     manifest.Resources(d.After),
		Related:   manifest.Resources(d.Related),
		Variables: d.Variables,
		Accounts:  d.Accounts,
		Answers:   d.Inputs,
		HiddenIAM: d.HiddenIAM,
	}
	report := access.Builder{Production: slices.Contains(productionEnvironments, d.Environment)}
	report.Compare(change.Before, change.After)
	analysis, err := iam.Analyze(ctx, change, &report)
	if err != nil {
		return err
	}
	d.IAM = analysis
	d.Access = report.Report()
	d.riskExtents = report.Extents()
	return nil
}

// Show returns the input as Rego would see it, in indented JSON, for people who write rules. It also lists the fields
// in which it found a credential.
func Show(
	ctx context.Context, in Input, productionEnvironments ...string,
) (document string, credentialFields []string, err error) {
	documents, err := newInputDocuments(in)
	if err != nil {
		return "", nil, err
	}
	doc := documents[0]
	if err := doc.analyzeAccess(ctx, productionEnvironments); err != nil {
		return "", nil, fmt.Errorf("policy: %w", err)
	}
	for _, found := range doc.Credentials {
		credentialFields = append(credentialFields, cmp.Or(found.Field, "the settings"))
	}
	value, err := ast.JSON(doc.regoValue())
	if err != nil {
		return "", nil, fmt.Errorf("policy: %w", err)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(value)
	return text.String(), credentialFields, err
}
