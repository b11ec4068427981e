package policy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// A ruleOutput is what the operator's rules, or a template's, returned for a request.
type ruleOutput struct {
	deny, warn []Finding
	approvals  []Requirement
	// additionalApprovals come on top of those that their group must give anyway.
	additionalApprovals []Requirement
	// autoApprove names the rules that would approve the request automatically.
	autoApprove []string
}

// joinOutputs returns the output of two rule sets as one.
func joinOutputs(a, b ruleOutput) ruleOutput {
	return ruleOutput{
		deny:                slices.Concat(a.deny, b.deny),
		warn:                slices.Concat(a.warn, b.warn),
		approvals:           slices.Concat(a.approvals, b.approvals),
		additionalApprovals: slices.Concat(a.additionalApprovals, b.additionalApprovals),
		autoApprove:         slices.Concat(a.autoApprove, b.autoApprove),
	}
}

// evaluate runs the rules on an input document, and reads the value of each output rule. It leaves out what comes from
// the rules with the ignored ids. A nil rule set has no output.
func (s *ruleSet) evaluate(ctx context.Context, input ast.Value, ignored []string) (ruleOutput, error) {
	if s == nil {
		return ruleOutput{}, nil
	}
	// Without this, OPA would start a goroutine to watch the context.
	cancel := topdown.NewCancel()
	stopWatching := context.AfterFunc(ctx, cancel.Cancel)
	defer stopWatching()
	results, err := s.query.Eval(ctx, rego.EvalParsedInput(input), rego.EvalGenerateJSON(keepASTValue),
		rego.EvalExternalCancel(cancel), rego.EvalMetrics(metrics.NoOp()))
	if err != nil {
		return ruleOutput{}, err
	}
	if len(results) != 1 {
		return ruleOutput{}, fmt.Errorf("package %s gave no result", s.pkg)
	}
	valuesByRule := results[0].Expressions[0].Value.(ast.Object)
	var output ruleOutput
	for _, rule := range outputRules {
		location := s.outputLocations[rule]
		if location == nil {
			continue
		}
		wrapped := valuesByRule.Get(ast.InternedTerm(rule)).Value.(*ast.Array)
		if err := output.addRuleValue(rule, wrapped, ignored); err != nil {
			return ruleOutput{}, fmt.Errorf("%s (first defined at %s:%d): %w", rule, location.File, location.Row, err)
		}
	}
	return output, nil
}

// keepASTValue stops OPA from converting results to JSON values, in which sets and numbers would lose their types.
func keepASTValue(term *ast.Term, _ *rego.EvalContext) (any, error) { return term.Value, nil }

// addRuleValue adds each member of an output rule's value. The value comes wrapped in a list, which is empty if the
// rule is undefined.
func (o *ruleOutput) addRuleValue(rule string, wrapped *ast.Array, ignored []string) error {
	if wrapped.Len() == 0 {
		return fmt.Errorf("it is undefined for this request; write `%s contains ... if ...`", rule)
	}
	add := func(member *ast.Term) error {
		if slices.Contains(ignored, memberID(member.Value)) {
			return nil
		}
		return o.addMember(rule, member.Value)
	}
	switch members := wrapped.Elem(0).Value.(type) {
	case ast.Set:
		return members.Iter(add)
	case *ast.Array:
		return members.Iter(add)
	default:
		return fmt.Errorf("it must be a set; found %s", ast.ValueName(members))
	}
}

// addMember adds one member of an output rule's set. Its errors name keys and types but never a value, which could be a
// credential.
func (o *ruleOutput) addMember(rule string, member ast.Value) error {
	if rule == autoApproveRule {
		name, _ := member.(ast.String)
		if strings.TrimSpace(string(name)) == "" {
			return errors.New("each member must be a string that names the rule")
		}
		o.autoApprove = append(o.autoApprove, string(name))
		return nil
	}
	object, ok := member.(ast.Object)
	if !ok {
		keys := strings.Join(allowedKeys(rule), ", ")
		return fmt.Errorf("each member must be an object with the keys %s; found %s", keys, ast.ValueName(member))
	}
	if err := checkKeys(rule, object); err != nil {
		return err
	}
	reader := &objectReader{object: object}
	switch rule {
	case denyRule:
		o.deny = append(o.deny, reader.finding())
	case warnRule:
		o.warn = append(o.warn, reader.finding())
	case approvalsRule:
		if reader.boolean("additional") {
			o.additionalApprovals = append(o.additionalApprovals, reader.requirement())
		} else {
			o.approvals = append(o.approvals, reader.requirement())
		}
	}
	return reader.err
}

// allowedKeys lists the keys that a member of deny, warn or approvals may have.
func allowedKeys(rule string) []string {
	if rule == approvalsRule {
		return []string{"group", "count", "stage", "reason", "additional", "rule", "channels"}
	}
	return []string{"rule", "message", "field", "fix", "waivable", "stops_expiry", "destroys_data"}
}

// checkKeys refuses an unknown key. It also runs at load time, when it skips the keys that depend on the input.
func checkKeys(rule string, object ast.Object) error {
	allowed := allowedKeys(rule)
	for _, key := range object.Keys() {
		name, _ := key.Value.(ast.String)
		if ast.IsConstant(key.Value) && !slices.Contains(allowed, string(name)) {
			return fmt.Errorf("unknown key %v; use %s", key, strings.Join(allowed, ", "))
		}
	}
	return nil
}

// An objectReader reads typed fields from a Rego object. It remembers the first error, so callers check only once.
type objectReader struct {
	object ast.Object
	err    error
}

func (r *objectReader) finding() Finding {
	return Finding{
		Rule:         r.requiredString("rule"),
		Message:      r.requiredString("message"),
		Field:        r.optionalString("field"),
		Fix:          r.optionalString("fix"),
		Waivable:     r.boolean("waivable"),
		StopsExpiry:  r.boolean("stops_expiry"),
		DestroysData: r.boolean("destroys_data"),
	}
}

func (r *objectReader) requirement() Requirement {
	r.optionalString("rule") // The id only serves to disable the rule, but it must be text.
	group := r.requiredString("group")
	if group == "team:" || group == "leads:" || strings.TrimSpace(group) != group {
		r.fail("group must be an approver group's name or team:NAME")
	}
	return Requirement{
		Group:    group,
		Count:    r.positiveInt("count"),
		Stage:    r.positiveInt("stage"),
		Reason:   r.optionalString("reason"),
		Channels: r.channels(),
	}
}

func (r *objectReader) channels() (channels []Channel) {
	term := r.object.Get(ast.InternedTerm("channels"))
	if term == nil {
		return nil
	}
	if listOrSet, ok := term.Value.(interface{ Foreach(func(*ast.Term)) }); ok {
		listOrSet.Foreach(func(member *ast.Term) {
			name, _ := member.Value.(ast.String)
			channels = append(channels, Channel(name))
		})
	}
	isUnknown := func(channel Channel) bool { return !slices.Contains(Channels, channel) }
	if len(channels) == 0 || slices.ContainsFunc(channels, isUnknown) {
		r.fail(`channels must be a list of one or more of "portal", "forge" and "chat"`)
	}
	return channels
}

func (r *objectReader) boolean(key string) bool { return bool(readField(r, key, ast.Boolean(false))) }

func (r *objectReader) optionalString(key string) string {
	return string(readField(r, key, ast.String("")))
}

func (r *objectReader) requiredString(key string) string {
	text := r.optionalString(key)
	if strings.TrimSpace(text) == "" {
		r.fail("%s is missing or empty", key)
	}
	return text
}

// positiveInt returns 1 if the key is absent.
func (r *objectReader) positiveInt(key string) int {
	n, isWhole := readField(r, key, ast.Number("1")).Int()
	if !isWhole || n < 1 {
		r.fail("%s must be a whole number, 1 or more", key)
	}
	return n
}

// readField returns the value of a key, which must have the type of fallback, or fallback if the key is absent.
func readField[T ast.Value](r *objectReader, key string, fallback T) T {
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

func (r *objectReader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}
