package workflow

import (
	"context"
	"fmt"
	"slices"
	"time"

	"countersign/catalog"
	"countersign/policy"
	"countersign/portal/internal/sliceutil"
	"countersign/portal/internal/textutil"
	"countersign/portal/inventory"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// evaluation is one run of policy on a request. It has an input and a decision for each item, and the decision that
// those come to.
type evaluation struct {
	inputs         []policy.Input
	itemDecisions  []policy.Decision
	decision       policy.Decision
	policyRevision string
}

// occasion says why policy was run. It is stored with the evaluation.
type occasion string

const (
	onSubmit occasion = "submit"
	onRevise occasion = "revise"
	onRetry  occasion = "retry"
	onPlan   occasion = "plan"
	onMerge  occasion = "merge"
	onBypass occasion = "bypass"
)

// evaluate runs policy on each item, against the inventory and the time as they are now. It then adds the warnings and
// approvals that Countersign itself requires. It must not be called inside a write transaction: see withPolicy.
func (p *Portal) evaluate(
	ctx context.Context, engine *policy.Engine, items siblings, inputs []policy.Input, facts proposal.Facts,
	emergency *Emergency,
) (evaluation, error) {
	facts.Emergency = emergency != nil
	r := p.db.Lookup(ctx)
	inputs, reached, err := p.completeInputs(r, items, inputs, facts)
	if err != nil {
		return evaluation{}, err
	}
	began := time.Now()
	decisions, err := engine.EvaluateItems(ctx, inputs)
	if ctx.Err() != nil {
		return evaluation{}, ctx.Err()
	}
	denials := 0
	for _, decision := range decisions {
		denials += len(decision.Deny)
	}
	p.metrics.policyRan(began, denials, err)
	if err != nil {
		p.log.ErrorContext(ctx, "policy failed, so the request is blocked", "template", inputs[0].Template, "error", err)
		return evaluation{}, refuseUndecided(err)
	}
	if err := requireWholeApproval(ctx, r, engine, items.all, inputs, decisions); err != nil {
		return evaluation{}, err
	}
	for i, proposed := range items.all {
		grantWarnings, err := warnOfExistingGrants(r, proposed)
		if err != nil {
			return evaluation{}, err
		}
		decision := withPresentGroups(decisions[i], r.Renames())
		decision.Warn = append(decision.Warn, slices.Concat(proposed.Warnings, grantWarnings)...)
		if emergency != nil {
			decision, err = p.decideEmergency(r, emergency, proposed, inputs[i].Plan, decision)
		}
		if err != nil {
			return evaluation{}, err
		}
		if decision.Automatic != "" && (proposed.TouchesHandWritten() || proposed.Action == Import) {
			decision = decision.Require(oneApprovalFrom(policy.SecOps, "A person must see what it takes over or discards."))
		}
		decisions[i] = decision.Require(p.requiredConsents(inputs[i], proposed, reached[i])...)
	}
	return evaluation{
		inputs: inputs, itemDecisions: decisions, decision: policy.Combine(decisions), policyRevision: engine.Revision(),
	}, nil
}

func refuseUndecided(cause error) error {
	return Refuse(Unavailable, ReasonPolicyFailed,
		"Policy could not decide, so nothing is accepted or merged. Tell an admin: %v", cause)
}

// setDecision makes an evaluation the request's decision, with the approvals that its history calls for. It stores the
// evaluation as evidence.
func (t *transition) setDecision(e evaluation, why occasion) error {
	decision, err := requirePersonAfterObjection(t.tx.Reader, t.ID, t.Revision, e.decision)
	if err != nil {
		return err
	}
	t.AwaitsPlan = e.inputs[0].AwaitsPlan
	sawPlan := slices.ContainsFunc(e.inputs, func(input policy.Input) bool { return input.Plan != nil })
	needsPerson := t.addPlanWarnings(&decision, sawPlan)
	switch {
	case t.AutoApprovalRule != "" && len(decision.Deny) == 0 && !needsPerson:
		decision.Approvals = []policy.Requirement{}
		decision.Automatic = t.AutoApprovalRule
	case t.bySystem():
		decision = leaveToSecOps(decision)
	}
	t.decision = t.requireAfterReset(decision)
	t.PolicyRevision = e.policyRevision
	t.Risk = slices.Index(Risks, riskOf(t.decision))
	if t.emergency != nil {
		t.Risk = len(Risks) - 1
	}
	row := store.Evaluation{
		RequestID: t.ID, Revision: t.Revision, Occasion: string(why), PolicyRevision: t.PolicyRevision,
		Input: store.EncodeList(e.inputs), Result: store.Encode(t.decision), CreatedAt: t.now,
	}
	if len(e.itemDecisions) > 1 {
		row.ItemResults = store.Encode(e.itemDecisions)
	}
	return t.tx.AddEvaluation(row)
}

func oneApprovalFrom(group, reason string) policy.Requirement {
	return policy.Requirement{Group: group, Count: 1, Stage: 1, Reason: reason}
}

// requiredConsents lists the approvals that the change needs from other teams, whatever the policy says.
func (p *Portal) requiredConsents(
	input policy.Input, proposed *proposal.Proposal, reached []inventory.Dependency,
) (consents []policy.Requirement) {
	consents = consentToImport(input)
	isOutsider := func(author policy.Author) bool { return !slices.Contains(author.Teams, input.Team) }
	if from := input.PreviousTeam; from != "" && slices.ContainsFunc(input.Authors, isOutsider) {
		consents = append(consents,
			oneApprovalFrom(TeamGroupPrefix+input.Team,
				fmt.Sprintf("The resource passes from team %s to team %s, and both must agree.", from, input.Team)))
	}
	if grantsNothingNew(proposed) {
		return consents
	}
	if slices.ContainsFunc(reached, isRefused) {
		consents = append(consents,
			oneApprovalFrom(policy.SecOps, "It gets access to something that existed before a team asked for its name."))
	}
	// The requester reads the reason, and may not see another team's resources. So it names only the team.
	for _, team := range otherTeams(reached, input.Team) {
		group := TeamGroupPrefix + team
		if !slices.Contains(p.Teams(), team) {
			group = policy.SecOps
		}
		consents = append(consents, oneApprovalFrom(group, fmt.Sprintf("It gets access to resources of team %s.", team)))
	}
	return consents
}

func isRefused(t inventory.Dependency) bool { return t.NameTaken }

// otherTeams lists the teams at the other end of the dependencies, sorted and without the given team.
func otherTeams(dependencies []inventory.Dependency, own string) []string {
	teams := sliceutil.Map(dependencies, func(t inventory.Dependency) string { return t.Team })
	slices.Sort(teams)
	return slices.DeleteFunc(slices.Compact(teams), func(team string) bool { return team == own || team == "" })
}

// grantsNothingNew holds for a plain upgrade or repair. Any changed setting might be the one that says who gets access.
func grantsNothingNew(proposed *proposal.Proposal) bool {
	access := func(r catalog.Record) store.JSON {
		return store.Encode(catalog.Record{
			Team: r.Team, Lifetime: r.Lifetime, References: r.References, Uses: r.Uses, Reaches: r.Reaches,
		})
	}
	return access(proposed.Before()) == access(proposed.After()) && len(proposed.ChangedInputs()) == 0
}

// warnOfExistingGrants warns if what other teams have been granted already matches one of the new names.
func warnOfExistingGrants(r store.Reader, proposed *proposal.Proposal) ([]policy.Finding, error) {
	names, addresses := addedNames(proposed.Change.Repository, proposed.Before(), proposed.After())
	dependencies, err := inventory.Dependents(r, resourceID(proposed), names, addresses)
	dependencies = slices.DeleteFunc(dependencies, isRequested)
	teams := otherTeams(dependencies, r.Renames().Present(proposed.Subject().Team))
	if err != nil {
		return nil, err
	}
	if len(teams) == 0 {
		return nil, nil
	}
	return []policy.Finding{{
		Rule: "already-reachable", Field: "name", Fix: "Choose another name, unless that is meant.",
		Message: "What has been granted to team " + textutil.SomeOf(teams) + " can already reach this name.",
	}}, nil
}

// Risk is the highest severity of what a change grants, or "" if it has none. Destroying data is a high risk,
// and so is emergency access.
type Risk string

// Risks lists the risks from none to the highest. A request's row stores an index into it.
var Risks = []Risk{"", "low", "medium", "high"}

func riskOf(decision policy.Decision) Risk {
	highest := 0
	for _, risk := range decision.Access.Risks {
		highest = max(highest, slices.Index(Risks, Risk(risk.Severity)))
	}
	if len(decision.Waived) > 0 || decision.DestroysData() {
		highest = len(Risks) - 1
	}
	return Risks[highest]
}
