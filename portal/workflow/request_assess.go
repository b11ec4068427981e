package workflow

import (
	"context"
	"errors"
	"slices"
	"strings"

	"countersign/catalog"
	"countersign/policy"
	"countersign/portal/internal/sliceutil"
	"countersign/portal/inventory"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// assessment is a draft that has been rendered and checked. A preview shows it, and a submission stores it.
type assessment struct {
	resolvedItems
	authors   []Person
	reason    string
	emergency *Emergency
	// built has each item's proposal, or nil for one that did not render.
	built []*proposal.Proposal
	// proposal is nil unless every item rendered and policy ran.
	proposal *proposal.Set
	evaluation
	problems []problem
	// importable says that a name is taken by something that could be imported instead.
	importable bool
	// dependents are the resources that need what the draft removes.
	dependents []inventory.Dependency
	// expiries says, for each item, how the draft would move the day on which its resource expires.
	expiries []*ExpiryChange
}

// problem is something other than a policy denial that keeps a draft from being submitted.
type problem struct {
	catalog.FieldError
	reason Reason
}

func (p problem) isConflict() bool {
	return p.reason == ReasonNameTaken || p.reason == ReasonDuplicateRequest
}

func (a *assessment) addProblems(reason Reason, fields ...catalog.FieldError) {
	for _, field := range fields {
		a.problems = append(a.problems, problem{field, reason})
	}
}

func (a *assessment) addItemProblems(index int, reason Reason, fields ...catalog.FieldError) {
	for _, field := range fields {
		located := problem{a.locate(index, a.items[index].name(), field), reason}
		// All the parts of a bundle object to a mistake in what they share, such as the lifetime.
		if a.sources[index].part == nil || !slices.Contains(a.problems, located) {
			a.problems = append(a.problems, located)
		}
	}
}

func (a *assessment) fieldErrors() (fields []catalog.FieldError) {
	for _, problem := range a.problems {
		fields = append(fields, problem.FieldError)
	}
	return fields
}

// assessDraft resolves and assesses the draft of a new request.
func (p *Portal) assessDraft(ctx context.Context, a Actor, d Draft, fresh freshness) (*assessment, error) {
	emergency, err := p.emergencyOfDraft(a, d)
	if err != nil {
		return nil, err
	}
	resolved, err := p.resolveItems(ctx, a, d, fresh)
	if err != nil {
		return nil, err
	}
	first := resolved.items[0]
	if first.lacksReceivingTeam() {
		return nil, resolved.invalidItem(0, "transfer_to", "Team "+first.missingTeam+
			" no longer exists, so this resource can only be transferred. Choose the team to get it.")
	}
	why := p.justifyDraft(a, d, first.draft.Environment.Name)
	why.emergency = emergency
	return p.assess(ctx, resolved, []Person{first.author(a)}, why, "")
}

// assess renders a draft and runs every check on it. Self is the id of the request that is being revised, or "".
func (p *Portal) assess(
	ctx context.Context, resolved resolvedItems, authors []Person, why justification, self string,
) (*assessment, error) {
	release, err := TakeSlot(ctx, p.limits.drafts, authors[len(authors)-1].ID)
	if err != nil {
		return nil, err
	}
	defer release()
	a := &assessment{
		resolvedItems: resolved, authors: authors, reason: why.reason, emergency: why.emergency,
		built: make([]*proposal.Proposal, len(resolved.items)),
	}
	set, err := p.buildItems(ctx, a, why.fields, self)
	if err != nil {
		return nil, err
	}
	if set != nil && len(checkText("reason", why.reason)) == 0 {
		if err := p.checkProposal(ctx, a, set, self); err != nil {
			return nil, err
		}
	}
	a.addProblems(ReasonInvalidInput, why.problems()...)
	return a, nil
}

// checkProposal runs policy on a rendered draft, and checks it against other resources and requests.
func (p *Portal) checkProposal(ctx context.Context, a *assessment, set *proposal.Set, self string) (err error) {
	r := p.db.Lookup(ctx)
	facts := proposal.Facts{
		Authors: policyAuthors(a.authors), Reason: a.reason, Fields: set.Change.Fields, AwaitsPlan: p.isPlanned(set, 1),
	}
	others := newSiblings(self, set.Items...)
	inputs := sliceutil.Map(set.Items, func(item *proposal.Proposal) policy.Input { return item.Input })
	a.evaluation, err = p.evaluate(ctx, a.items[0].rules.policy, others, inputs, facts, a.emergency)
	if err != nil {
		return err
	}
	a.proposal = set
	for i := range set.Items {
		if err := p.checkItem(r, a, others, i); err != nil {
			return err
		}
	}
	if err := a.checkNewDependents(ctx); err != nil {
		return err
	}
	return p.checkAllNames(r, a, self)
}

// checkNewDependents adds a problem for each item that comes to name something which another item removes. It waits
// until findDependents has nothing to say, as that reports the resources which name it already.
func (a *assessment) checkNewDependents(ctx context.Context) error {
	if len(a.built) == 1 || len(a.dependents) > 0 {
		return nil
	}
	_, removed := namesGained(a.built, (*proposal.Proposal).After, (*proposal.Proposal).Before)
	if len(removed) == 0 {
		return nil
	}
	for i, item := range a.built {
		needs, err := inventory.PointsAt(ctx, []catalog.Record{item.After()}, nil, removed)
		if err != nil {
			return err
		}
		if needs {
			a.addItemProblems(i, ReasonStillNeeded, catalog.FieldError{
				Message: "It grants access to something that this request removes. Leave out the grant or the removal.",
			})
		}
	}
	return nil
}

func (p *Portal) checkItem(r store.Reader, a *assessment, others siblings, index int) error {
	proposed := a.built[index]
	addInvalid := func(fields []catalog.FieldError) { a.addItemProblems(index, ReasonInvalidInput, fields...) }
	addInvalid(proposed.UnacceptedLosses())
	addInvalid(needlessExceptions(proposed, a.itemDecisions[index]))
	expiry, err := p.expiryChange(r, proposed)
	if err != nil {
		return err
	}
	a.expiries = append(a.expiries, expiry)
	addInvalid(unwantedShortening(proposed, expiry))
	return p.findDependents(r, a, others, index)
}

// checkAllNames adds a problem if the same change is already requested, or for each item whose names are not free.
func (p *Portal) checkAllNames(r store.Reader, a *assessment, self string) error {
	digest := a.proposal.Change.Digest()
	for i, proposed := range a.built {
		err := p.checkNames(r, self, digest, proposed)
		clash, refused := errors.AsType[*Error](err)
		if !refused && err != nil {
			return err
		}
		if !refused {
			continue
		}
		a.addItemProblems(i, clash.Reason, clash.Fields...)
		a.importable = clash.importable
		if clash.Reason == ReasonDuplicateRequest {
			break // The other items would say the same.
		}
	}
	return nil
}

// findDependents adds a problem if a resource or a hand-written manifest needs what an item removes.
func (p *Portal) findDependents(r store.Reader, a *assessment, others siblings, index int) error {
	dependents, err := others.dependents(r, a.built[index])
	if err != nil {
		return err
	}
	dependents = slices.DeleteFunc(dependents, isRequested)
	a.dependents = append(a.dependents, dependents...)
	if len(dependents) > 0 {
		a.addItemProblems(index, ReasonStillNeeded, catalog.FieldError{Field: "resource", Message: p.stillNeeded(dependents)})
	}
	needed, err := p.handWrittenDependents(r, a.built[index])
	if err != nil {
		return err
	}
	if needed != "" {
		a.addItemProblems(index, ReasonStillNeeded, catalog.FieldError{Field: "resource", Message: needed})
	}
	return nil
}

// needlessExceptions refuses an exception that waives nothing now, because approvers would grant it without seeing why.
func needlessExceptions(proposed *proposal.Proposal, decision policy.Decision) (problems []catalog.FieldError) {
	for _, asked := range proposed.Terms.Exceptions {
		isAsked := func(f policy.Finding) bool { return f.Rule == asked.Rule }
		if slices.ContainsFunc(decision.Deny, isAsked) {
			problems = append(problems, catalog.FieldError{
				Field: "exceptions", Message: "The rule " + asked.Rule + " allows no exception. Change the settings instead.",
			})
		} else if !slices.ContainsFunc(decision.Waived, isAsked) {
			problems = append(problems, catalog.FieldError{
				Field:   "exceptions",
				Message: "No rule of that name denies this request. Correct the rule's id, or leave the exception out.",
			})
		}
	}
	return problems
}

// refusal returns the error that says why the draft cannot be submitted, or nil if it can be.
func (a *assessment) refusal() error {
	if len(a.problems) == 0 && len(a.decision.Deny) == 0 {
		return nil
	}
	refusal := &Error{Kind: Invalid, Fields: a.fieldErrors()}
	decision := a.shownDecision()
	if a.proposal != nil {
		refusal.Policy = &decision
	}
	for _, denial := range decision.Deny {
		index := slices.IndexFunc(a.sources, func(s itemSource) bool { return s.position == max(denial.Item-1, 0) })
		field := catalog.FieldError{Field: denial.Field, Message: strings.TrimSpace(denial.Message + " " + denial.Fix)}
		refusal.Fields = append(refusal.Fields, a.locateInDraft(index, a.items[index].name(), field))
	}
	mistake, mistaken := sliceutil.Find(a.problems, func(p problem) bool { return !p.isConflict() })
	switch {
	case mistaken:
		refusal.Reason = mistake.reason
	case len(a.decision.Deny) > 0:
		refusal.Kind, refusal.Reason = Denied, ReasonPolicyDenied
	default:
		refusal.Kind, refusal.Reason = Conflict, a.problems[0].reason
	}
	refusal.Message = firstAndCount(refusal.Fields)
	return refusal
}
