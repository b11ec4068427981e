package workflow

import (
	"context"
	"slices"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/policy"
	"countersign/portal/internal/textutil"
	"countersign/portal/inventory"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// EvaluateResource runs a policy on an existing resource, as if it were requested today with the files that it has. A
// policy failure comes back as a denial, because it would block a request.
func (b Backend) EvaluateResource(
	ctx context.Context, engine *policy.Engine, row store.Resource,
) (policy.Decision, error) {
	input, err := b.portal.inputForResource(b.portal.db.Read(ctx), row)
	if KindOf(err) != "" {
		return failedDecision(err), nil
	}
	if err != nil {
		return policy.Decision{}, err
	}
	decision := EvaluateOrDeny(ctx, engine, input)
	decision.Deny = slices.DeleteFunc(decision.Deny, policy.Finding.IsAboutRequest)
	return decision, ctx.Err()
}

// inputForResource returns the input that policy would get if the resource were requested today.
func (p *Portal) inputForResource(r store.Reader, row store.Resource) (policy.Input, error) {
	record, err := inventory.Record(row)
	if err != nil {
		return policy.Input{}, err
	}
	environment, err := p.Company().ResolveExisting(row.Team, record)
	if err != nil {
		environment = catalog.Environment{Name: row.Environment, Variables: record.Variables}
	}
	if template, known := p.rules.Load().catalog.Template(row.Template); known {
		environment = template.KeepInPlace(record, environment)
	}
	files, err := p.filesOf(r, row.ID, "")
	if err != nil {
		return policy.Input{}, err
	}
	objects, err := catalog.ObjectsOf(files...)
	if err != nil {
		return policy.Input{}, Refuse(Invalid, ReasonUnreadableFiles, "Its files cannot be read: %v.", err)
	}
	input := proposal.Describe(record, environment)
	input.Action = string(Create)
	input.After = proposal.PolicyObjects(objects)
	facts := proposal.Facts{Authors: []policy.Author{{ID: systemID, Teams: []string{row.Team}}}}
	item := &proposal.Proposal{Action: Create, Record: &record, Change: gitwriter.Change{Repository: row.Repository}}
	input, _, err = p.completeInput(r, siblings{}, item, input, facts)
	if err != nil {
		return input, err
	}
	counted, err := countInventory(r, []*proposal.Proposal{item})
	input.Inventory = withoutItem(counted, item)
	return input, err
}

// EvaluateOrDeny runs a policy on a request's items, and turns its failure into a denial.
func EvaluateOrDeny(ctx context.Context, engine *policy.Engine, items ...policy.Input) policy.Decision {
	decisions, err := engine.EvaluateItems(ctx, items)
	if err != nil {
		return failedDecision(err)
	}
	return policy.Combine(decisions)
}

func failedDecision(err error) policy.Decision {
	decision := policy.Undecided()
	decision.Deny = []policy.Finding{{Rule: "policy.error", Message: textutil.Printable(err.Error())}}
	return decision
}
