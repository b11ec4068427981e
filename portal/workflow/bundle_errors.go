package workflow

import (
	"slices"

	"countersign/catalog"
	"countersign/policy"
)

// The requester filled in a bundle's form, and never saw those of its parts. So whatever is said about a part's setting
// is moved to the bundle's own field.

// itemSource says which of a draft's items an item of the request came from.
type itemSource struct {
	position int
	// part is nil unless that item is a bundle, and bundleName is then the name that was typed for it.
	part       *catalog.Item
	bundleName string
}

// inheritedFields are those that a part takes unchanged from its bundle's draft.
var inheritedFields = []string{"team", "environment", "location", "service", "ttl"}

// isAboutPart reports whether a field is a part's own, and so is not on the bundle's form.
func (s itemSource) isAboutPart(field string) bool {
	return s.part != nil && !slices.Contains(inheritedFields, field) && !policy.Finding{Field: field}.IsAboutRequest()
}

// onBundleForm moves an error about a part to the bundle's field, and says which part it is about.
func (s itemSource) onBundleForm(problem catalog.FieldError) catalog.FieldError {
	if !s.isAboutPart(problem.Field) {
		return problem
	}
	return catalog.FieldError{
		Field: s.part.FormField(problem.Field), Message: s.part.Template.Title + ": " + problem.Message,
	}
}

// shownDecision returns the decision as the requester should see it. The request stores the decision as it was.
func (a *assessment) shownDecision() policy.Decision {
	decision := a.decision
	decision.Deny = slices.DeleteFunc(a.onBundleForms(decision.Deny), a.repeatsProblem)
	decision.Warn = a.onBundleForms(decision.Warn)
	decision.Waived = a.onBundleForms(decision.Waived)
	return decision
}

// repeatsProblem reports whether a denial is of a reason or a request field that is missing or invalid. Policy got no
// value for that, so it can only say the same again.
func (a *assessment) repeatsProblem(denial policy.Finding) bool {
	return denial.IsAboutRequest() &&
		slices.ContainsFunc(a.problems, func(p problem) bool { return p.Field == denial.Field })
}

// onBundleForms numbers the findings' items as the draft does. A finding about a part is on the bundle's field, offers
// no exception, and is listed once however many parts have it.
func (r resolvedItems) onBundleForms(findings []policy.Finding) []policy.Finding {
	type inBundle struct {
		position             int
		rule, field, message string
	}
	seen := map[inBundle]bool{}
	shown := []policy.Finding{}
	for _, f := range findings {
		source := r.sources[max(f.Item-1, 0)]
		if r.draftHasOneItem() {
			f.Item = 0
		} else if f.Item > 0 {
			f.Item = source.position + 1
		}
		if source.part == nil {
			shown = append(shown, f)
			continue
		}
		if source.isAboutPart(f.Field) {
			f.Field = source.part.FormField(f.Field)
		}
		if f.Field == "" {
			f.Message = source.part.Template.Title + ": " + f.Message
		}
		f.Waivable = false
		if key := (inBundle{source.position, f.Rule, f.Field, f.Message}); !seen[key] {
			seen[key] = true
			shown = append(shown, f)
		}
	}
	return shown
}
