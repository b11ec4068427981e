package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"countersign/catalog"
	"countersign/policy"
	"countersign/portal/company"
	"countersign/portal/internal/textutil"
	"countersign/portal/inventory"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// resolvedDraft is a draft whose template, team, environment and repository have been looked up, and which the actor
// may request.
type resolvedDraft struct {
	rules *rules
	repo  *repository
	draft proposal.Draft
	// lookup is the draft's Inventory.
	lookup inventoryLookup
	// missingTeam is set if an admin is changing the resource of a team that no longer exists.
	missingTeam string
	// onBehalf is true if an admin is importing for a team that they are not in.
	onBehalf bool
}

// freshness says whether to fetch the repository first. Previews do not, because they run at every keystroke.
type freshness bool

const (
	asLastSeen freshness = false
	upToDate   freshness = true
)

// resolve looks up what a draft names, and checks that the actor may request it.
func (p *Portal) resolve(ctx context.Context, a Actor, d Draft, fresh freshness) (s resolvedDraft, err error) {
	d.Action = cmp.Or(d.Action, Create)
	renames := p.Company().Renames
	d.Team, d.TransferTo = renames.Present(d.Team), renames.Present(d.TransferTo)
	switch {
	case d.Action.Adds() && (d.Resource != "" || d.TransferTo != ""):
		return s, InvalidField("action", `To change an existing resource, give the action "update" or "delete".`)
	case d.Action.Adds():
		s, err = p.resolveNew(ctx, a, d, fresh)
	case d.Action == Update || d.Action == Delete:
		s, err = p.resolveExisting(ctx, a, d, fresh)
	default:
		return s, InvalidField("action", `The action must be "create", "import", "update" or "delete".`)
	}
	s.draft.Terms = d.Terms
	s.draft.Service = cmp.Or(d.Service, s.draft.Service)
	if err != nil {
		return s, err
	}
	err = s.setRequester(a)
	return s, err
}

// Prefill returns the draft with all the settings that it would have, for a form to start from.
func (p *Portal) Prefill(ctx context.Context, a Actor, d Draft) (Draft, error) {
	s, err := p.resolve(ctx, a, d, asLastSeen)
	if err != nil {
		return Draft{}, err
	}
	d.Action = s.draft.Action
	d.Team, d.Environment = s.draft.Team.Name, s.draft.Environment.Name
	d.Location = s.draft.Environment.Location
	d.Service = s.draft.Service
	d.Inputs, d.Whole = s.draft.Inputs, true
	d.From = ""
	if previous := s.draft.Previous; previous != nil {
		d.Template, d.Team = previous.Template, s.draft.Renames.Present(previous.Team)
		d.Base = recordFingerprint(previous)
	} else {
		d.Template = s.draft.Template.Name
	}
	return d, nil
}

func recordFingerprint(record *catalog.Record) string {
	return textutil.Hash(string(store.Encode(record)))[:16]
}

// resolveNew resolves a create or an import.
func (p *Portal) resolveNew(ctx context.Context, a Actor, d Draft, fresh freshness) (resolvedDraft, error) {
	rules := p.rules.Load()
	onBehalf := p.importsOnBehalf(a, d)
	if onBehalf {
		a.Teams = append(slices.Clone(a.Teams), d.Team)
	}
	original, err := p.findOriginal(ctx, a, &d)
	if err != nil {
		return resolvedDraft{}, err
	}
	template, err := rules.template(p.withFormerTeams(a), d.Template)
	if err != nil {
		return resolvedDraft{}, InvalidField("template", err.Error())
	}
	if template.IsBundle() {
		return resolvedDraft{}, InvalidField("template", template.Title+" is a bundle, which can only create new "+
			"resources. Use the template of one of its parts.")
	}
	d.Location, err = p.checkNewPlace(a, template, d, original)
	if err != nil {
		return resolvedDraft{}, err
	}
	s := resolvedDraft{
		rules: rules,
		repo:  p.route(template.Name, d.Team, d.Environment),
		draft: proposal.Draft{Action: d.Action, Template: template, Inputs: d.Inputs, ByAdmin: RequireAdmin(a) == nil},

		onBehalf: onBehalf,
	}
	place := company.Place{Team: d.Team, Environment: d.Environment, Location: d.Location}
	if err := p.setPlace(ctx, a, &s, place, fresh); err != nil {
		return s, err
	}
	if original == nil {
		return s, nil
	}
	original.Inputs, err = p.withSameOwners(ctx, s.draft, *original)
	if err != nil {
		return s, err
	}
	err = s.startFrom(promoted(p.Company(), *original, place), d)
	return s, err
}

// checkNewPlace checks that the actor may request a template where the draft says, and returns the location.
func (p *Portal) checkNewPlace(
	a Actor, template *catalog.Template, d Draft, original *catalog.Record,
) (location string, err error) {
	if template.Deprecated != "" && !d.revising {
		return "", InvalidField("template", template.Title+" takes no new requests. "+template.Deprecated)
	}
	c := p.Company()
	teams, environments := p.Choices(a, template)
	var problems []catalog.FieldError
	switch {
	case slices.Contains(teams, d.Team):
	case slices.Contains(p.Teams(), d.Team) && !a.InTeam(d.Team):
		return "", notMember(d.Team)
	case len(teams) == 0:
		problems = append(problems, catalog.FieldError{
			Field: "team", Message: "You are in no team that may request this. Ask an admin to add you to one.",
		})
	default:
		problems = append(problems, chooseOne("team", teams))
	}
	if len(problems) == 0 {
		environments = slices.DeleteFunc(environments, func(e string) bool {
			return !c.MayUse(d.Team, e) || !p.isRouted(template, d.Team, e)
		})
	}
	if !slices.Contains(environments, d.Environment) {
		problems = append(problems, chooseOne("environment", environments))
	}
	if len(problems) == 0 {
		d.Location, problems = chooseLocation(c, d, original)
	}
	if len(problems) > 0 {
		_, answers := template.Check(d.Inputs)
		return "", invalidFields(append(problems, answers...))
	}
	return d.Location, nil
}

func chooseOne(field string, choices []string) catalog.FieldError {
	return catalog.FieldError{Field: field, Message: fmt.Sprintf("Choose the %s: %s.", field, strings.Join(choices, ", "))}
}

// notMember looks like a policy denial, but applies whatever the policy says. It comes before rendering, because a
// preview would show the team's files.
func notMember(team string) error {
	denial := policy.Finding{
		Rule: "team-membership", Field: "team",
		Message: fmt.Sprintf("You are not a member of team %s.", team),
		Fix:     "Choose one of your own teams, or ask a member to make the request.",
	}
	decision := policy.Undecided()
	decision.Deny = []policy.Finding{denial}
	refusal := Refuse(Denied, ReasonNotTeamMember, "%s %s", denial.Message, denial.Fix).onField(denial.Field)
	refusal.Policy = &decision
	return refusal
}

// resolveExisting resolves an update or a delete.
func (p *Portal) resolveExisting(ctx context.Context, a Actor, d Draft, fresh freshness) (resolvedDraft, error) {
	if d.Resource == "" {
		return resolvedDraft{}, InvalidField("resource", "Give the id of the resource to "+string(d.Action)+".")
	}
	row, err := VisibleResource(p.db.Read(ctx), a, d.Resource)
	if err != nil {
		return resolvedDraft{}, err
	}
	if err := checkFixedFields(d, row); err != nil {
		return resolvedDraft{}, err
	}
	otherTeams := slices.DeleteFunc(p.Teams(), func(team string) bool { return team == row.Team })
	if d.TransferTo != "" && !slices.Contains(otherTeams, d.TransferTo) {
		return resolvedDraft{}, InvalidField("transfer_to",
			"Choose the team to transfer it to: "+strings.Join(otherTeams, ", ")+".")
	}
	s := resolvedDraft{rules: p.rules.Load(), draft: proposal.Draft{Action: d.Action, Rollback: d.rollback}}
	s.repo, err = p.repository(row.Repository)
	if err != nil {
		return resolvedDraft{}, err
	}
	team := cmp.Or(d.TransferTo, row.Team)
	if d.Action == Update && p.mayTransferWithoutTeam(a, row.Team) {
		s.missingTeam = row.Team
	} else if err := p.checkConfigured(a, d, team, row.Environment); err != nil {
		return resolvedDraft{}, err
	}
	place := company.Place{Team: team, Environment: row.Environment, Location: row.LocationName}
	if err := p.setPlace(ctx, a, &s, place, fresh); err != nil {
		return resolvedDraft{}, err
	}
	if err := p.setPrevious(ctx, a, &s, d); err != nil {
		return resolvedDraft{}, err
	}
	if err := s.resolveExistingEnvironment(p.Company(), d); err != nil {
		return resolvedDraft{}, err
	}
	if d.Action == Update && d.rollback == nil {
		err = p.resolveAnswers(ctx, &s, d)
	}
	return s, err
}

// setPrevious reads the record of the resource that the draft changes, and checks that the actor may change it.
func (p *Portal) setPrevious(ctx context.Context, a Actor, s *resolvedDraft, d Draft) error {
	// Read the row again, since fetching the repository may have updated the inventory.
	row, err := VisibleResource(p.db.Read(ctx), a, d.Resource)
	if err != nil {
		return err
	}
	record, err := proposal.ReadRecord(s.draft.Tree, row.Path)
	if damaged, ok := errors.AsType[*proposal.InvalidError](err); ok {
		return InvalidField("resource", damaged.Error())
	}
	if err != nil {
		return err
	}
	if record == nil || record.Deleted || !s.draft.Renames.Same(record.Team, row.Team) {
		return InvalidField("resource", "This resource has been removed, or transferred to another team.")
	}
	if !a.InTeam(row.Team) && s.missingTeam == "" {
		return Refuse(Forbidden, ReasonNotTeamMember, "Only members of team %s can ask to change its resources.", row.Team)
	}
	if problem := untrackedMove(row); problem != "" {
		return InvalidField("resource", problem)
	}
	record, err = withoutRefused(p.db.Read(ctx), row.ID, inventory.Current(row, *record), d)
	if err != nil {
		return err
	}
	if d.Base != "" && d.Base != recordFingerprint(record) {
		return Refuse(Conflict, ReasonResourceChanged,
			"The resource has changed since you opened this form. Open it again, so that you do not undo that change.")
	}
	s.draft.Previous = record
	if record.Team != row.Team && d.TransferTo == "" {
		// It keeps the name that its team had when it was written, so that nothing is renamed or moved.
		former, _ := p.Company().Team(record.Team)
		s.draft.Team = former.Team
	}
	s.draft.RecordEdited = row.RecordEditedIn != ""
	s.draft.PendingPlan = p.planToApprove(row, *record)
	s.draft.Template, _ = s.rules.catalog.Template(record.Template)
	return nil
}

// resolveAnswers works out all the settings that an update leaves the resource with.
func (p *Portal) resolveAnswers(ctx context.Context, s *resolvedDraft, d Draft) error {
	template, start := s.draft.Template, *s.draft.Previous
	if template == nil {
		return InvalidField("resource", "Its template is no longer in the catalog, so it can only be deleted.")
	}
	to := d.TransferTo
	if to != "" && !p.wouldKeepIn(s.repo.Name, template, to, start.Environment) {
		return InvalidField("transfer_to",
			fmt.Sprintf("Team %s cannot have this resource: it may not use the template, "+
				"or keeps such resources in another repository.", to))
	}
	if d.From == "" {
		return s.startFrom(start, d)
	}
	earlier, err := p.earlierRecord(ctx, d, template, start)
	if err != nil {
		return err
	}
	return s.startFrom(earlier, d)
}

// checkFixedFields refuses a change to something that an update cannot change, which would otherwise be ignored.
func checkFixedFields(d Draft, row store.Resource) error {
	for _, fixed := range []struct{ field, given, actual, fix string }{
		{"template", d.Template, row.Template, "Request a new one, then delete this one."},
		{"team", d.Team, row.Team, "To transfer it to another team, give transfer_to."},
		{"environment", d.Environment, row.Environment, "Promote it to the other environment, then delete this one."},
		{"location", d.Location, cmp.Or(row.LocationName, "not set"), "Copy it to the other location, then delete this one."},
	} {
		if fixed.given != "" && fixed.given != fixed.actual {
			return InvalidField(fixed.field, fmt.Sprintf("This resource's %s is %s. %s", fixed.field, fixed.actual, fixed.fix))
		}
	}
	if d.Action == Delete && (len(d.Inputs) > 0 || d.From != "" || d.TransferTo != "") {
		return InvalidField("inputs", "A delete takes no inputs, and no other team. Leave them out.")
	}
	return nil
}

// checkConfigured refuses a team or an environment that has left the configuration. An expiry or a rollback goes ahead
// even so, because it needs only the resource's record.
func (p *Portal) checkConfigured(a Actor, d Draft, team, environment string) error {
	configured := slices.Contains(p.Teams(), team) && slices.Contains(p.Environments(), environment)
	if configured || (a.ID == systemID && (d.Action == Delete || d.rollback != nil)) {
		return nil
	}
	if !p.Company().HasTeam(team) {
		return InvalidField("resource", fmt.Sprintf("Team %s is no longer configured. "+
			"An admin can add it back, or request this resource's transfer to another team.", team))
	}
	return InvalidField("resource",
		fmt.Sprintf("The environment %s is no longer configured. An admin can add it back.", environment))
}

// setPlace fills in where the resource lives, and what is there now.
func (p *Portal) setPlace(
	ctx context.Context, a Actor, s *resolvedDraft, place company.Place, fresh freshness,
) error {
	team, environment := place.Team, place.Environment
	if fresh {
		s.repo.tryRefresh(ctx)
	}
	head, err := s.repo.head(ctx)
	if err != nil {
		return err
	}
	c := p.Company()
	s.draft.Renames = c.Renames
	configured, _ := c.Team(team)
	s.draft.Team = catalog.Team{Name: team, Namespace: configured.Namespace}
	s.draft.Environment, _ = c.Resolve(team, environment, place.Location) // The callers decide whether it may be used.
	s.draft.Environment.Name, s.draft.Environment.Location = environment, place.Location
	s.draft.Repository, s.draft.Branch = s.repo.Name, s.repo.Git.Target()
	s.draft.Conventions = c.Conventions.InRepository(s.repo.Name)
	s.draft.Now = p.now()
	s.lookup = inventoryLookup{reader: p.db.Lookup(ctx), portal: p, repo: s.repo, actor: a, place: place}
	s.draft.Inventory = s.lookup
	layout := p.buildLayout(ctx, s.repo, head)
	layout.InEnvironment = p.inCluster(s.repo, place)
	s.draft.Tree, s.draft.Layout = layout.Tree, layout.Settings
	s.draft.Layout.ACKAccount = c.AccountOnSharedCluster(place)
	return nil
}
