package portal

import (
	"context"
	"slices"

	"countersign/policy"
	"countersign/portal/inventory"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// evaluation is a policy run with the input that it saw.
type evaluation struct {
	input          policy.Input
	decision       policy.Decision
	policyRevision string
}

// evaluate runs policy against the inventory and the time as they are now.
func (p *Portal) evaluate(ctx context.Context, r store.Reader, engine *policy.Engine, input policy.Input, proposed *proposal.Proposal) (evaluation, error) {
	usage, err := r.Usage(input.Team, input.Environment, resourceID(proposed))
	if err != nil {
		return evaluation{}, err
	}
	input.Teams, input.Time = p.Teams(), p.now()
	input.Inventory = policy.Inventory{ByTemplate: map[string]int{}}
	for _, used := range usage {
		input.Inventory.Total += used.Count
		input.Inventory.ByTemplate[used.Template] = used.Count
	}
	decision, err := engine.Evaluate(ctx, input)
	if ctx.Err() != nil {
		return evaluation{}, ctx.Err()
	}
	if err != nil {
		p.log.Error("policy failed, so the request is blocked", "template", input.Template, "error", err)
		return evaluation{}, refuse(Unavailable, "Policy could not decide, so nothing is accepted or merged. Tell an admin: %v", err)
	}
	decision.Warn = append(slices.Clone(decision.Warn), proposed.Warnings...)
	return evaluation{input: input, decision: decision, policyRevision: engine.Revision()}, nil
}

func resourceID(proposed *proposal.Proposal) string {
	return inventory.ResourceID(proposed.Change.Repository, proposed.Subject().Path())
}

// adopt makes an evaluation the request's decision, and keeps it as evidence.
func (t *transition) adopt(e evaluation, occasion string) error {
	t.decision, t.PolicyRevision = e.decision, e.policyRevision
	return t.tx.AddEvaluation(store.Evaluation{
		RequestID: t.ID, Revision: t.Revision, Occasion: occasion, PolicyRevision: t.PolicyRevision,
		Input: encode(e.input), Result: encode(e.decision), CreatedAt: t.now,
	})
}

// decideAgain judges the request under today's policy and inventory.
func (t *transition) decideAgain(occasion string) error {
	last, err := t.tx.Evaluations(t.ID, 1)
	if err != nil {
		return err
	}
	var input policy.Input
	if err := decode(last[0].Input, &input); err != nil {
		return err
	}
	e, err := t.portal.evaluate(t.ctx, t.tx.Reader, t.portal.rules.Load().policy, input, t.proposal)
	if err != nil {
		return err
	}
	return t.adopt(e, occasion)
}
