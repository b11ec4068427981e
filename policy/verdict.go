package policy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

// A verdict is what one rule set returned.
type verdict struct {
	deny, warn []Finding
	approvals  []Requirement
	automatic  []string
}

var (
	findingKeys     = []string{"rule", "message", "field", "fix", "waivable"}
	requirementKeys = []string{"group", "count", "stage", "reason"}
)

// add takes one member of an output. Its errors name keys and types, and never repeat a value.
func (v *verdict) add(output string, member ast.Value) error {
	if output == automaticRule {
		name, _ := member.(ast.String)
		if strings.TrimSpace(string(name)) == "" {
			return errors.New("each member must be a string that names the rule")
		}
		v.automatic = append(v.automatic, string(name))
		return nil
	}
	object, ok := member.(ast.Object)
	if !ok {
		return fmt.Errorf("each member must be an object with the keys %s; found %s", strings.Join(keysOf(output), ", "), ast.ValueName(member))
	}
	r := &reader{object, checkKeys(output, object)}
	switch output {
	case denyRule:
		v.deny = append(v.deny, r.finding())
	case warnRule:
		v.warn = append(v.warn, r.finding())
	case approvalsRule:
		v.approvals = append(v.approvals, r.requirement())
	}
	return r.err
}

func keysOf(output string) []string {
	if output == approvalsRule {
		return requirementKeys
	}
	return findingKeys
}

func checkKeys(output string, object ast.Object) error {
	for _, key := range object.Keys() {
		name, _ := key.Value.(ast.String)
		if ast.IsConstant(key.Value) && !slices.Contains(keysOf(output), string(name)) {
			return fmt.Errorf("unknown key %v; use %s", key, strings.Join(keysOf(output), ", "))
		}
	}
	return nil
}

// A reader takes typed fields from an object, and keeps the first error.
type reader struct {
	object ast.Object
	err    error
}

func (r *reader) finding() Finding {
	return Finding{
		Rule:     r.required("rule"),
		Message:  r.required("message"),
		Field:    string(field(r, "field", ast.String(""))),
		Fix:      string(field(r, "fix", ast.String(""))),
		Waivable: bool(field(r, "waivable", ast.Boolean(false))),
	}
}

func (r *reader) requirement() Requirement {
	group := r.required("group")
	if group == "team:" || strings.TrimSpace(group) != group {
		r.fail("group must be an approver group's name or team:NAME")
	}
	return Requirement{group, r.positive("count"), r.positive("stage"), string(field(r, "reason", ast.String("")))}
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

func field[T ast.Value](r *reader, key string, fallback T) T {
	term := r.object.Get(ast.InternedTerm(key))
	if term == nil {
		return fallback
	}
	value, ok := term.Value.(T)
	if !ok {
		r.fail("%s must be a %s; found %s", key, ast.ValueName(fallback), ast.ValueName(term.Value))
		return fallback
	}
	return value
}

func (r *reader) required(key string) string {
	text := string(field(r, key, ast.String("")))
	if strings.TrimSpace(text) == "" {
		r.fail("%s is missing or empty", key)
	}
	return text
}

func (r *reader) positive(key string) int {
	n, whole := field(r, key, ast.Number("1")).Int()
	if !whole || n < 1 {
		r.fail("%s must be a whole number, 1 or more", key)
	}
	return n
}

// decide combines the operator's verdict with the template's, which can only add to it.
func decide(operator, template verdict) Decision {
	d := Decision{
		Deny: sortFindings(slices.Concat(operator.deny, template.deny)),
		Warn: sortFindings(slices.Concat(operator.warn, template.warn)),
	}
	approvals := slices.Concat(operator.approvals, template.approvals)
	automatic := len(operator.automatic) > 0 && len(d.Deny) == 0
	switch {
	case automatic && len(approvals) == 0:
		d.Automatic = slices.Min(operator.automatic)
	case !automatic && len(operator.approvals) == 0:
		approvals = append(approvals, Requirement{SecOps, 1, 1, "Every change needs an approval from SecOps."})
	}
	d.Approvals = fold(approvals)
	return d
}

// sortFindings keeps, of two that differ only in Waivable, the one that is not.
func sortFindings(findings []Finding) []Finding {
	compare := func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Fix, b.Fix))
	}
	slices.SortFunc(findings, compare)
	unique := []Finding{}
	for _, f := range findings {
		if last := len(unique) - 1; last >= 0 && compare(unique[last], f) == 0 {
			unique[last].Waivable = unique[last].Waivable && f.Waivable
		} else {
			unique = append(unique, f)
		}
	}
	return unique
}

// fold leaves one requirement for each stage and group: the highest count, with every reason.
func fold(requirements []Requirement) []Requirement {
	slices.SortFunc(requirements, func(a, b Requirement) int {
		return cmp.Or(cmp.Compare(a.Stage, b.Stage), cmp.Compare(a.Group, b.Group), cmp.Compare(b.Count, a.Count), cmp.Compare(a.Reason, b.Reason))
	})
	folded := []Requirement{}
	var reasons []string
	for _, r := range requirements {
		if last := len(folded) - 1; last < 0 || folded[last].Stage != r.Stage || folded[last].Group != r.Group {
			folded, reasons = append(folded, r), nil
		}
		if r.Reason != "" && !slices.Contains(reasons, r.Reason) {
			reasons = append(reasons, r.Reason)
		}
		folded[len(folded)-1].Reason = strings.Join(reasons, " ")
	}
	return folded
}

// withholdCredentials keeps a rule that quotes an answer from repeating a credential in it.
func (v *verdict) withholdCredentials() {
	for _, findings := range [][]Finding{v.deny, v.warn} {
		for i, f := range findings {
			findings[i].Message, findings[i].Fix = withhold(f.Message, withheld), withhold(f.Fix, "")
			findings[i].Field = withhold(f.Field, "")
		}
	}
	for i, r := range v.approvals {
		v.approvals[i].Reason = withhold(r.Reason, withheld)
	}
}

const withheld = "The details are withheld, because they would repeat a credential."

func withhold(text, replacement string) string {
	if _, found := FindCredential(text); found {
		return replacement
	}
	return text
}
