package workflow

import (
	"maps"
	"slices"

	"countersign/catalog"
	"countersign/policy"
	"countersign/portal/internal/sliceutil"
	"countersign/portal/inventory"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// completeInputs adds to each item's description everything else that policy may use: the facts of the request, the
// time, what the inventory holds, and the other items. It also returns the resources that each item gets access to.
func (p *Portal) completeInputs(
	r store.Reader, items siblings, inputs []policy.Input, facts proposal.Facts,
) (completed []policy.Input, reached [][]inventory.Dependency, err error) {
	total, err := countInventory(r, items.all)
	if err != nil {
		return nil, nil, err
	}
	manifests := map[*proposal.Proposal][]policy.Object{}
	for i, item := range items.all {
		manifests[item] = inputs[i].After
	}
	for i, item := range items.all {
		itemFacts := facts
		if !item.HasProjects() && item.ApprovedPlan == "" {
			itemFacts.Plan = nil
		}
		input, dependencies, err := p.completeInput(r, items, item, inputs[i], itemFacts)
		if err != nil {
			return nil, nil, err
		}
		input.Trigger = triggerOf(input)
		input.Granted = item.Granted(input.Before)
		input.Inventory = withoutItem(total, item)
		for _, other := range p.sharingGrantees(items, item) {
			input.Related = append(input.Related, manifests[other]...)
		}
		completed, reached = append(completed, input), append(reached, dependencies)
	}
	return completed, reached, nil
}

func (p *Portal) completeInput(
	r store.Reader, items siblings, item *proposal.Proposal, input policy.Input, facts proposal.Facts,
) (policy.Input, []inventory.Dependency, error) {
	id, record := resourceID(item), item.After()
	facts.Template, _ = p.rules.Load().catalog.Template(input.Template)
	facts.Teams = p.Teams()
	facts.Now = p.now()
	input = proposal.Complete(input, record, facts)
	input = withPresentTeams(input, r.Renames())
	team, _ := p.Company().Team(input.Team)
	input.TeamHasLeads = team.HasLeads
	input.Accounts = accountOwners(p.Company(), input.After)
	var err error
	input.Related, err = p.relatedObjects(r, items, id, record)
	if err != nil {
		return input, nil, err
	}
	reached, err := inventory.Dependencies(r, id, record)
	if err != nil {
		return input, nil, err
	}
	reached = items.withoutOwn(reached)
	const maxReferences = 1000
	owned := slices.DeleteFunc(slices.Clone(reached), isRefused)
	owned = owned[:min(len(owned), maxReferences)]
	input.References = sliceutil.Map(owned, func(to inventory.Dependency) policy.Reference {
		return policy.Reference{Template: to.Template, Name: to.Name, Team: to.Team, Field: to.Field, Wildcard: to.Wildcard}
	})
	for _, used := range item.Resources {
		reference := policy.Reference{Template: used.Template, Name: used.Name, Team: input.Team}
		isListed := slices.ContainsFunc(input.References, func(listed policy.Reference) bool {
			return listed.Template == used.Template && listed.Name == used.Name && listed.Team == input.Team
		})
		if !isListed && items.referredTo(record.Environment, used.Reference()) != nil {
			input.References = append(input.References, reference)
		}
	}
	return input, reached, clearRefusedTeams(r, reached)
}

// sharingGrantees lists the other items that grant to one of the same IAM identities as an item.
func (p *Portal) sharingGrantees(items siblings, item *proposal.Proposal) (others []*proposal.Proposal) {
	for _, grantee := range item.After().Grantees {
		for _, other := range items.byGrantee[grantee] {
			if other != item && !slices.Contains(others, other) && !p.inDifferentAccounts(item.After(), other.After()) {
				others = append(others, other)
			}
		}
	}
	return others
}

func policyAuthors(people []Person) []policy.Author {
	authors := make([]policy.Author, len(people))
	for i, p := range people {
		authors[i] = policy.Author{
			ID: p.ID, Email: p.Email, Teams: p.Teams, Groups: p.Groups, Machine: p.Machine, OnBehalf: p.OnBehalf,
		}
	}
	return authors
}

// triggerOf tells policy whether a person asked for the change, or Countersign did.
func triggerOf(input policy.Input) policy.Trigger {
	switch {
	case len(input.Authors) == 0 || input.Authors[0].ID != systemID:
		return policy.ByRequest
	case Action(input.Action) == Delete:
		return policy.ByExpiry
	}
	return policy.ByRollback
}

// countInventory counts the team's resources in the environment as a request's items leave them. It includes those
// that are being merged.
func countInventory(r store.Reader, items []*proposal.Proposal) (policy.Inventory, error) {
	first := items[0].Subject()
	usage, err := r.Usage(first.Team, first.Environment, sliceutil.Map(items, resourceID)...)
	for _, item := range items {
		if item.Action != Delete {
			usage = append(usage, store.TemplateCount{Template: item.Subject().Template, Count: 1})
		}
	}
	counted := policy.Inventory{ByTemplate: map[string]int{}}
	for _, used := range usage {
		counted.Total += used.Count
		counted.ByTemplate[used.Template] += used.Count
	}
	return counted, err
}

// withoutItem leaves an item out of the count, since policy is told of the team's other resources.
func withoutItem(counted policy.Inventory, item *proposal.Proposal) policy.Inventory {
	if item.Action == Delete {
		return counted
	}
	counted.Total--
	counted.ByTemplate = maps.Clone(counted.ByTemplate)
	counted.ByTemplate[item.Subject().Template]--
	maps.DeleteFunc(counted.ByTemplate, func(_ string, count int) bool { return count == 0 })
	return counted
}

// relatedObjects gathers what other resources grant to the same IAM identities, so that policy sees the total.
func (p *Portal) relatedObjects(
	r store.Reader, items siblings, id string, record catalog.Record,
) ([]policy.Object, error) {
	dependencies, err := inventory.SharingGrantees(r, id, record)
	if err != nil {
		return nil, err
	}
	var files []catalog.File
	for _, dependency := range items.withoutOwn(dependencies) {
		theirs, err := recordOf(r, dependency.ResourceID, dependency.RequestID)
		if err != nil {
			return nil, err
		}
		if p.inDifferentAccounts(record, theirs) {
			continue
		}
		more, err := p.filesOf(r, dependency.ResourceID, dependency.RequestID)
		if err != nil {
			return nil, err
		}
		files = append(files, more...)
	}
	objects, err := catalog.ObjectsOf(files...)
	if err != nil {
		return nil, Refuse(Unavailable, ReasonPolicyFailed,
			"Policy cannot read another manifest for the same role: %v. Ask the platform team to correct it.", err)
	}
	return proposal.PolicyObjects(objects), nil
}

// inDifferentAccounts reports whether two resources' IAM identities can only share their names.
func (p *Portal) inDifferentAccounts(a, b catalog.Record) bool {
	return p.Company().Apart(catalog.NameScope{Accounts: []string{"account"}}, a, b)
}

// filesOf reads the files that a request would give a resource or, if request is "", those that it has.
func (p *Portal) filesOf(r store.Reader, resource, request string) (files []catalog.File, err error) {
	if request != "" {
		item, err := requestedItem(r, request, resource)
		if err != nil {
			return nil, err
		}
		steps := item.Change.Steps
		for _, file := range steps[len(steps)-1].Files {
			if file.New != nil {
				files = append(files, catalog.File{Path: file.Path, Content: *file.New})
			}
		}
		return files, nil
	}
	row, err := r.Resource(resource)
	if err != nil {
		return nil, err
	}
	held, err := p.readFiles(row)
	for _, file := range held {
		files = append(files, catalog.File{Path: file.Path, Content: file.Content})
	}
	return files, err
}
