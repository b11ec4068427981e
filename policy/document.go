package policy

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/util"

	"countersign/policy/iam"
)

// InputVersion is input.version. It rises when a field changes its meaning or goes.
const InputVersion = 1

var actions = []string{"create", "import", "update", "delete"}

// A document is what Rego sees as input. Its lists and maps are never null.
type document struct {
	Version int `json:"version"`
	facts
	IAM         iam.Analysis `json:"iam"`
	Credentials []credential `json:"credentials"`
}

// facts is Input without its methods.
type facts Input

func newDocument(in Input) (*document, error) {
	if !slices.Contains(actions, in.Action) {
		return nil, fmt.Errorf("the action %q is none of %v", in.Action, actions)
	}
	f, err := normalize(in)
	if err != nil {
		return nil, fmt.Errorf("the input is not JSON: %w", err)
	}
	return &document{
		Version:     InputVersion,
		facts:       f,
		IAM:         iam.Analyze(f.Before, f.After, f.Related, f.Variables["account"]),
		Credentials: orEmpty(slices.Concat(findCredentials("", f.Inputs), findCredentials("reason", f.Reason))),
	}, nil
}

// normalize copies the input through JSON, so that the verdict is the same
// whichever Go types held the answers, and the same again once it was stored.
func normalize(in Input) (facts, error) {
	var f facts
	encoded, err := json.Marshal(in)
	if err != nil {
		return f, err
	}
	if err := (*Input)(&f).UnmarshalJSON(encoded); err != nil {
		return f, err
	}
	for i, author := range f.Authors {
		f.Authors[i].Teams, f.Authors[i].Groups = orEmpty(author.Teams), orEmpty(author.Groups)
	}
	f.Authors, f.Teams, f.Before, f.After = orEmpty(f.Authors), orEmpty(f.Teams), orEmpty(f.Before), orEmpty(f.After)
	f.Related, f.Destroys, f.References, f.Exceptions = orEmpty(f.Related), orEmpty(f.Destroys), orEmpty(f.References), orEmpty(f.Exceptions)
	f.Inputs, f.PreviousInputs = orEmptyMap(f.Inputs), orEmptyMap(f.PreviousInputs)
	f.Variables, f.Inventory.ByTemplate = orEmptyMap(f.Variables), orEmptyMap(f.Inventory.ByTemplate)
	f.Time = f.Time.UTC()
	return f, nil
}

// value converts the document for OPA. The answers and manifests are most of
// it and already plain JSON values, so they skip a second trip through text.
func (d *document) value() (ast.Value, error) {
	typed := *d
	typed.Inputs, typed.PreviousInputs, typed.Before, typed.After, typed.Related = nil, nil, nil, nil, nil
	encoded, err := json.Marshal(typed)
	if err != nil {
		return nil, err
	}
	var fields map[string]any
	if err := util.UnmarshalJSON(encoded, &fields); err != nil {
		return nil, err
	}
	fields["inputs"], fields["previous_inputs"] = d.Inputs, d.PreviousInputs
	fields["before"], fields["after"], fields["related"] = plainObjects(d.Before), plainObjects(d.After), plainObjects(d.Related)
	return ast.InterfaceToValue(fields)
}

func plainObjects(objects []Object) []any {
	plain := make([]any, len(objects))
	for i, object := range objects {
		plain[i] = map[string]any{"path": object.Path, "body": object.Body}
	}
	return plain
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func orEmptyMap[V any](m map[string]V) map[string]V {
	if m == nil {
		return map[string]V{}
	}
	return m
}
