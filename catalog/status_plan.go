package catalog

import (
	"maps"
	"slices"
)

// PlanField is the field whose answer approves a controller's pending plan, or nil.
func (t *Template) PlanField() *Field {
	if i := slices.IndexFunc(t.Fields, func(f *Field) bool { return f.ApprovesPlan }); i >= 0 {
		return t.Fields[i]
	}
	return nil
}

// WithPlan copies answers with another plan approved, or with none if plan is "".
func (t *Template) WithPlan(answers Answers, plan string) Answers {
	changed := Answers{}
	maps.Copy(changed, answers)
	if field := t.PlanField(); field != nil && plan == "" {
		delete(changed, field.Name)
	} else if field != nil {
		changed[field.Name] = plan
	}
	return changed
}

// CanApprove reports whether an update could approve a plan for a resource with these answers.
func (t *Template) CanApprove(answers Answers, plan string) bool {
	field := t.PlanField()
	return plan != "" && field != nil && field.When.Holds(answers) && answers[field.Name] != plan
}
