package policy

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
)

// TimeLimit is the longest that one evaluation may take.
const TimeLimit = 2 * time.Second

// ErrTimeLimit is returned by an evaluation that takes longer than TimeLimit.
var ErrTimeLimit = fmt.Errorf("the evaluation took longer than its limit of %g s", TimeLimit.Seconds())

// Engine is a compiled policy. It is safe for concurrent use.
type Engine struct {
	source Source
	// Together, shipped and own are the operator's rules. One of them may be nil.
	shipped, own *ruleSet
	// templates is keyed by template name. A template that has no rules of its own is absent.
	templates map[string]*ruleSet
	// disabled holds rule ids, sorted.
	disabled        []string
	settings        map[string]any
	changedSettings []SettingChange
	revision        string
	// timeLimit is TimeLimit. Tests shorten it.
	timeLimit time.Duration
}

// ruleSets lists the operator's rule sets, and then the templates' in order of name.
func (e *Engine) ruleSets() []*ruleSet {
	sets := slices.DeleteFunc([]*ruleSet{e.shipped, e.own}, func(s *ruleSet) bool { return s == nil })
	for _, name := range slices.Sorted(maps.Keys(e.templates)) {
		sets = append(sets, e.templates[name])
	}
	return sets
}

// Revision returns a hash of every rule, setting and disabled id. Editing a test does not change it.
func (e *Engine) Revision() string { return e.revision }

// Evaluate runs the policy on one request. If it returns an error, the caller must block the request.
func (e *Engine) Evaluate(ctx context.Context, in Input) (Decision, error) {
	decisions, err := e.EvaluateItems(ctx, []Input{in})
	if err != nil {
		return Decision{}, err
	}
	return decisions[0], nil
}

func (e *Engine) evaluateInTime(ctx context.Context, doc *inputDocument) (Decision, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, e.timeLimit, ErrTimeLimit)
	defer cancel()
	type result struct {
		decision Decision
		err      error
	}
	// OPA checks the context only between steps, and a single builtin can run past the limit. The evaluation therefore
	// gets a goroutine of its own, which we can stop waiting for.
	done := make(chan result, 1)
	go func() {
		growStack(0)
		decision, err := e.evaluate(ctx, doc)
		done <- result{decision, err}
	}()
	select {
	case finished := <-done:
		if ctx.Err() == nil {
			return finished.decision, finished.err
		}
	case <-ctx.Done():
	}
	return Decision{}, fmt.Errorf("policy: %w", context.Cause(ctx))
}

// growStack gives a new goroutine a stack that is large enough for most evaluations. OPA recurses deeply, and Go would
// otherwise copy the stack with all its frames each time that it doubles.
//
//go:noinline
func growStack(index int) byte {
	var frame [100 << 10]byte
	return frame[index]
}

func (e *Engine) evaluate(ctx context.Context, doc *inputDocument) (_ Decision, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("evaluation panicked: %v", cause)
		}
		if err != nil {
			err = fmt.Errorf("policy: %w", redactError(err, doc))
		}
	}()
	operator, template, err := e.runRules(ctx, doc)
	if err != nil {
		return Decision{}, err
	}
	decision := decide(operator, template, doc.Exceptions)
	if exceeded := e.exceededExceptions(ctx, doc, decision.Waived); len(exceeded) > 0 {
		decision = decideWithoutExceptions(operator, template, doc.Exceptions, exceeded)
	}
	if decision.Automatic != "" && doc.IAM.DenyChanged {
		decision = decision.Require(oneFromSecOps("A person must approve adding or removing an IAM Deny statement."))
	}
	decision.Access = doc.Access
	return decision, nil
}

// runRules works out what the change grants, and then runs the operator's rules and the template's.
func (e *Engine) runRules(ctx context.Context, doc *inputDocument) (operator, template ruleOutput, err error) {
	production, _ := e.ProductionEnvironments()
	if err := doc.analyzeAccess(ctx, production); err != nil {
		return ruleOutput{}, ruleOutput{}, err
	}
	input := doc.regoValue()
	operator, err = e.runOperatorRules(ctx, input)
	if err != nil {
		return ruleOutput{}, ruleOutput{}, err
	}
	template, err = e.templates[doc.Template].evaluate(ctx, input, e.disabled)
	if err != nil {
		return ruleOutput{}, ruleOutput{}, inTemplate(doc.Template, err)
	}
	if len(doc.Credentials) > 0 {
		operator.redactCredentials()
		template.redactCredentials()
		doc.Access.Redact(func(text string) string { return redact(text, redactedMessage) })
	}
	operator.downgradeDenials(doc.Trigger)
	template.downgradeDenials(doc.Trigger)
	return operator, template, nil
}

// runOperatorRules runs the company's rules and the shipped ones. The company's can take away only one thing: an
// automatic approval stands in for the approval that every change needs.
func (e *Engine) runOperatorRules(ctx context.Context, input ast.Value) (ruleOutput, error) {
	own, err := e.own.evaluate(ctx, input, e.disabled)
	if err != nil {
		return ruleOutput{}, err
	}
	ignored := e.disabled
	if len(own.autoApprove) > 0 {
		ignored = append(slices.Clone(ignored), everyChangeRule)
	}
	shipped, err := e.shipped.evaluate(ctx, input, ignored)
	return joinOutputs(shipped, own), err
}
