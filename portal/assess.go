package portal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"countersign/catalog"
	"countersign/policy"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// assessment is a draft rendered and judged. Previews show it; submissions store it.
type assessment struct {
	subject
	reason   string
	problems []catalog.FieldError
	// taken counts the problems that are only a name in use.
	taken int
	// proposal is nil unless the answers rendered and policy decided.
	proposal *proposal.Proposal
	evaluation
}

// assess renders and judges a subject. Self is the request being revised, or "".
func (p *Portal) assess(ctx context.Context, s subject, authors []Person, reason, self string) (*assessment, error) {
	a := &assessment{subject: s, reason: reason}
	proposed, err := proposal.Build(s.draft)
	if bad, ok := errors.AsType[*proposal.InvalidError](err); ok {
		a.problems = bad.Fields
		if bad.Taken {
			a.taken++
		}
	} else if err != nil {
		return nil, err
	}
	unfit := checkText("reason", reason)
	if proposed != nil && len(unfit) == 0 {
		if err := p.judge(ctx, a, proposed, authors, self); err != nil {
			return nil, err
		}
	}
	a.problems = append(a.problems, unfit...)
	if strings.TrimSpace(reason) == "" {
		a.problems = append(a.problems, catalog.FieldError{Field: "reason", Message: "Give a reason: approvers need to know what this is for."})
	}
	return a, nil
}

func (p *Portal) judge(ctx context.Context, a *assessment, proposed *proposal.Proposal, authors []Person, self string) (err error) {
	input := proposed.Input
	input.Authors, input.Reason = policyAuthors(authors), a.reason
	reader := p.db.Read(ctx)
	if a.evaluation, err = p.evaluate(ctx, reader, a.rules.policy, input, proposed); err != nil {
		return err
	}
	a.proposal = proposed
	err = checkNames(reader, self, a.draft.Action, proposed)
	if clash, ok := errors.AsType[*Error](err); ok {
		a.problems = append(a.problems, clash.Fields...)
		a.taken++
		return nil
	}
	return err
}

// refusal says why the draft cannot be submitted, or is nil.
func (a *assessment) refusal() error {
	if len(a.problems) == 0 && len(a.decision.Deny) == 0 {
		return nil
	}
	refusal := &Error{Kind: Invalid, Fields: slices.Clone(a.problems)}
	if a.proposal != nil {
		refusal.Policy = &a.decision
	}
	for _, denial := range a.decision.Deny {
		refusal.Fields = append(refusal.Fields, catalog.FieldError{Field: denial.Field, Message: strings.TrimSpace(denial.Message + " " + denial.Fix)})
	}
	switch {
	case len(a.problems) > a.taken:
	case len(a.decision.Deny) > 0:
		refusal.Kind = Denied
	default:
		refusal.Kind = Conflict
	}
	refusal.Message = refusal.Fields[0].Message
	if more := len(refusal.Fields) - 1; more > 0 {
		refusal.Message += fmt.Sprintf(" (And %d more.)", more)
	}
	return refusal
}

func (a *assessment) preview() *Preview {
	preview := &Preview{Valid: a.refusal() == nil, Errors: a.problems, Policy: undecided()}
	if a.proposal != nil {
		preview.Checked, preview.Policy, preview.Digest = true, a.decision, a.proposal.Change.Digest()
		preview.Summary, preview.Files, preview.Outputs = a.proposal.Summary, a.proposal.Files, a.proposal.Outputs()
	}
	return preview
}

func undecided() policy.Decision {
	return policy.Decision{Deny: []policy.Finding{}, Warn: []policy.Finding{}, Approvals: []policy.Requirement{}}
}

// previewOf shows a draft that was refused before rendering as an invalid preview.
func previewOf(a *assessment, err error) (*Preview, error) {
	if refusal, ok := errors.AsType[*Error](err); ok && (refusal.Kind == Invalid || refusal.Kind == Denied) {
		if refusal.Policy != nil {
			return &Preview{Errors: refusal.Fields, Policy: *refusal.Policy}, nil
		}
		return &Preview{Errors: refusal.Fields, Policy: undecided()}, nil
	}
	if err != nil {
		return nil, err
	}
	return a.preview(), nil
}

// takeRevision makes the assessment the request's next revision.
func (t *transition) takeRevision(a *assessment, occasion string) error {
	// The check before the transaction could not exclude a race.
	if err := checkNames(t.tx.Reader, t.ID, a.draft.Action, a.proposal); err != nil {
		return err
	}
	subject := a.proposal.Subject()
	t.proposal, t.reason, t.Digest = a.proposal, a.reason, a.proposal.Change.Digest()
	t.Name, t.ResourceID, t.Title = subject.Name, resourceID(a.proposal), a.title(subject)
	t.Revision++
	t.woken = true
	// The rows below refer to the request.
	if err := t.tx.SaveRequest(&t.Request); err != nil {
		return err
	}
	revision := store.Revision{RequestID: t.ID, Number: t.Revision, Digest: t.Digest, Reason: a.reason, Proposal: encode(a.proposal), CreatedAt: t.now}
	if err := t.tx.AddRevision(revision); err != nil {
		return err
	}
	if err := t.tx.SetClaims(t.ID, claims(t.ID, a.proposal)); err != nil {
		return err
	}
	return t.adopt(a.evaluation, occasion)
}

func (a *assessment) title(record *catalog.Record) string {
	kind := record.Template
	if a.draft.Template != nil {
		kind = a.draft.Template.Title
	}
	return fmt.Sprintf("%s %s %s", capitalised(string(a.draft.Action)), kind, record.Name)
}
