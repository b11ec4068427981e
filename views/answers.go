package views

import (
	"maps"
	"reflect"
	"slices"

	"countersign/catalog"
	"countersign/portal"
)

// answer is one line of a request's answers.
type answer struct {
	field         *catalog.Field
	value, before any
	changed       bool
	editURL       string
}

func (p RequestPage) answers() []answer {
	r := p.Request
	var fields []*catalog.Field
	if p.Template != nil {
		fields = p.Template.Fields
	}
	now := r.Inputs
	if r.Action == portal.Delete {
		now = r.PreviousInputs
	}
	both := map[string]any{}
	maps.Copy(both, r.PreviousInputs)
	maps.Copy(both, now)

	var lines []answer
	for _, f := range withUnknown(fields, both) {
		line := answer{field: f, value: now[f.Name], before: r.PreviousInputs[f.Name]}
		line.changed = r.Action == portal.Update && !reflect.DeepEqual(line.value, line.before)
		// A blank is worth a line only to someone who could fill it in.
		if isBlank(line.value) && !line.changed && (!p.editable() || f.OneOf != "" || f.Advanced || !f.When.Holds(now)) {
			continue
		}
		if p.editable() {
			line.editURL = ReviseURL(r.ID) + anchor(MemberName(AnswersName, f.Name))
		}
		lines = append(lines, line)
	}
	return lines
}

func (p RequestPage) editable() bool { return p.Request.Can.Revise && p.Template != nil }

// withUnknown adds a field for each answer that the template no longer asks for, so that none goes unseen.
func withUnknown(fields []*catalog.Field, answers map[string]any) []*catalog.Field {
	all := slices.Clone(fields)
	for _, name := range slices.Sorted(maps.Keys(answers)) {
		if !slices.ContainsFunc(fields, func(f *catalog.Field) bool { return f.Name == name }) {
			all = append(all, &catalog.Field{Name: name})
		}
	}
	return all
}

func itemField(f *catalog.Field) *catalog.Field {
	if f.Item != nil {
		return f.Item
	}
	return &catalog.Field{}
}

func answerText(f *catalog.Field, value any) string {
	for _, choice := range f.Choices {
		if Text(choice.Value) == Text(value) {
			return optionLabel(choice)
		}
	}
	switch value {
	case true:
		return "Yes"
	case false:
		return "No"
	}
	return Text(value)
}

func isBlank(value any) bool {
	switch v := value.(type) {
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0
	}
	return value == nil || value == ""
}
