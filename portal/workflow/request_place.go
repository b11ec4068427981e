package workflow

import (
	"context"
	"fmt"
	"slices"

	"countersign/catalog"
	"countersign/policy"
	"countersign/portal/company"
	"countersign/portal/inventory"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// EnvironmentsSeenBy lists the environments of the actor's teams, or all of them for someone who sees every team.
func (p *Portal) EnvironmentsSeenBy(a Actor) []string {
	if a.SeesAllTeams() {
		return p.Environments()
	}
	return p.Company().EnvironmentsOf(a.Teams...)
}

// chooseLocation returns the location of a new resource. A copy goes to the location that is nearest to its original,
// unless the draft names one.
func chooseLocation(c *company.Company, d Draft, original *catalog.Record) (string, []catalog.FieldError) {
	locations := c.Locations(d.Environment)
	switch {
	case slices.Contains(locations, d.Location):
		return d.Location, nil
	case d.Location != "" && len(locations) == 0:
		message := "The environment " + d.Environment + " has no locations. Leave the location out."
		return "", []catalog.FieldError{{Field: "location", Message: message}}
	case d.Location != "":
	case len(locations) == 0:
		return "", nil
	case d.revising:
		message := "The environment " + d.Environment + " has gained locations since this request was opened. " +
			"Cancel it, and make a new one in one of them."
		return "", []catalog.FieldError{{Field: "location", Message: message}}
	case len(locations) == 1:
		return locations[0], nil
	case original != nil:
		if nearest := c.NearestLocation(d.Team, d.Environment, *original); nearest != "" {
			return nearest, nil
		}
	}
	return "", []catalog.FieldError{chooseOne("location", locations)}
}

// resolveExistingEnvironment sets the variables for a change to an existing resource, and refuses a change that the
// team cannot make in the resource's place.
func (s *resolvedDraft) resolveExistingEnvironment(c *company.Company, d Draft) error {
	record := *s.draft.Previous
	environment, err := c.ResolveExisting(s.draft.Team.Name, record)
	switch {
	case err == nil:
		s.draft.Environment = environment
	case d.Action == Delete || d.rollback != nil || s.lacksReceivingTeam():
		// These need only the record. The last is a transfer's form, before a team has been chosen.
		s.draft.Environment.Variables = record.Variables
		return nil
	case d.TransferTo != "":
		return InvalidField("transfer_to", "It cannot be transferred: "+err.Error()+".")
	default:
		return InvalidField("resource",
			"It can only be deleted, because the configuration has changed: "+err.Error()+". An admin can change that.")
	}
	if d.TransferTo == "" || s.draft.Template == nil {
		return nil
	}
	if obstacle := transferObstacle(c, s.draft.Template, record, d.TransferTo); obstacle != "" {
		return InvalidField("transfer_to", fmt.Sprintf("Team %s has another %s in %s, and a transfer cannot move anything "+
			"in the cloud. Have that team request a new resource, move the data, and then delete this one.",
			d.TransferTo, obstacle, company.Where(record.Environment, record.Location)))
	}
	return nil
}

// transferObstacle names what a team does not share with a resource's present team, such as "account". It returns "" if
// the resource can stay where it is.
func transferObstacle(c *company.Company, template *catalog.Template, record catalog.Record, to string) string {
	target, _ := c.ResolveExisting(to, record)
	source, err := c.ResolveExisting(record.Team, record)
	sourceIsKnown := err == nil
	differs := func(name string) bool { return source.Variables[name] != target.Variables[name] }
	for _, name := range template.MovedVariables(record, target) {
		if !sourceIsKnown || differs(name) {
			return name
		}
	}
	if !sourceIsKnown {
		return ""
	}
	// A template need not read the account to make something in it.
	if record.Variables["account"] == "" && differs("account") {
		return "account"
	}
	transferred := record
	transferred.Team = to
	if len(record.Objects) > 0 && c.ClusterOf(record) != c.ClusterOf(transferred) {
		return "cluster"
	}
	return ""
}

// build renders a draft. It also refuses to import a manifest that names another team's account, because an imported
// resource keeps the account that its manifest has.
func (p *Portal) build(ctx context.Context, d proposal.Draft) (*proposal.Proposal, error) {
	if err := p.checkReceivingTeam(ctx, d); err != nil {
		return nil, err
	}
	proposed, err := proposal.Build(ctx, d)
	if err != nil || !d.Action.Adds() {
		return proposed, err
	}
	for _, name := range catalog.AccountVariables {
		value := proposed.After().Overrides.Variables[name]
		if value == "" {
			continue
		}
		if teams := p.Company().TeamsWith(name, value); len(teams) > 0 && !slices.Contains(teams, d.Team.Name) {
			message := fmt.Sprintf("Its %s is %s, which team %s may not use. The team that has it can import it.",
				name, value, d.Team.Name)
			return nil, &proposal.InvalidError{Fields: []catalog.FieldError{{Field: "name", Message: message}}}
		}
	}
	return proposed, nil
}

// accountOwners says whose the AWS accounts are that some objects mention, where they belong to a single team.
func accountOwners(c *company.Company, objects []policy.Object) map[string]policy.AccountOwner {
	owners := map[string]policy.AccountOwner{}
	if !c.HasAccountOwners() {
		return owners
	}
	for _, number := range digits.FindAllString(string(store.Encode(objects)), -1) {
		if owner, known := c.AccountOwner(number); known {
			owners[number] = policy.AccountOwner{Team: owner.Team, Environment: owner.Environment}
		}
	}
	return owners
}

// ReceivingTeams lists the teams to which the configuration allows a resource to be transferred.
func (p *Portal) ReceivingTeams(ctx context.Context, a Actor, id string) ([]string, error) {
	row, err := VisibleResource(p.db.Read(ctx), a, id)
	if err != nil {
		return nil, err
	}
	record, err := inventory.Record(row)
	if err != nil {
		return nil, err
	}
	template, inCatalog := p.rules.Load().catalog.Template(row.Template)
	if !inCatalog {
		return nil, nil
	}
	c := p.Company()
	return slices.DeleteFunc(p.Teams(), func(team string) bool {
		_, err := c.ResolveExisting(team, record)
		return team == row.Team || err != nil || !p.wouldKeepIn(row.Repository, template, team, row.Environment) ||
			transferObstacle(c, template, record, team) != ""
	}), nil
}

// wouldKeepIn reports whether a team may use a template, and has its resources of that template in a repository.
func (p *Portal) wouldKeepIn(repository string, template *catalog.Template, team, environment string) bool {
	routed := p.route(template.Name, team, environment)
	return p.Company().AllowsTeam(template.Teams, team) && routed != nil && routed.Name == repository
}
