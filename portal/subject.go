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

// subject is a draft whose names have been looked up, and which the actor may request.
type subject struct {
	rules *rules
	repo  *repository
	draft proposal.Draft
}

// freshness says whether to ask the remote first. Previews run on every keystroke, and do not.
type freshness bool

const (
	asLastSeen freshness = false
	upToDate   freshness = true
)

func (p *Portal) resolve(ctx context.Context, a Actor, d Draft, fresh freshness) (subject, error) {
	switch d.Action {
	case Create, "":
		if d.Resource != "" {
			return subject{}, invalid("action", `To change an existing resource, give the action "update" or "delete".`)
		}
		return p.resolveNew(ctx, a, d, fresh)
	case Update, Delete:
		return p.resolveExisting(ctx, a, d, fresh)
	}
	return subject{}, invalid("action", `The action must be "create", "update" or "delete".`)
}

func (p *Portal) resolveNew(ctx context.Context, a Actor, d Draft, fresh freshness) (subject, error) {
	rules := p.rules.Load()
	template, err := rules.template(a, d.Template)
	if err != nil {
		return subject{}, invalid("template", err.Error())
	}
	teams, environments := p.Choices(a, template)
	var problems []catalog.FieldError
	switch {
	case slices.Contains(teams, d.Team):
	case slices.Contains(p.Teams(), d.Team) && !a.InTeam(d.Team):
		return subject{}, notMember(d.Team)
	case len(teams) == 0:
		problems = append(problems, catalog.FieldError{Field: "team", Message: "You are in no team that may request this. Ask an admin to add you to one."})
	default:
		problems = append(problems, chooseOne("team", teams))
	}
	if len(problems) == 0 {
		environments = slices.DeleteFunc(environments, func(e string) bool { return p.route(template.Name, d.Team, e) == nil })
	}
	if !slices.Contains(environments, d.Environment) {
		problems = append(problems, chooseOne("environment", environments))
	}
	if len(problems) > 0 {
		_, answers := template.Check(d.Inputs)
		return subject{}, &Error{Kind: Invalid, Message: problems[0].Message, Fields: append(problems, answers...)}
	}
	s := subject{rules: rules, repo: p.route(template.Name, d.Team, d.Environment), draft: proposal.Draft{Action: Create, Template: template, Inputs: d.Inputs}}
	err = p.place(ctx, &s, d.Team, d.Environment, fresh)
	return s, err
}

func chooseOne(field string, choices []string) catalog.FieldError {
	return catalog.FieldError{Field: field, Message: fmt.Sprintf("Choose the %s: %s.", field, strings.Join(choices, ", "))}
}

// notMember holds whatever the policy says, and comes before rendering, which would show the team's files.
func notMember(team string) error {
	denial := policy.Finding{
		Rule: "team-membership", Field: "team",
		Message: fmt.Sprintf("You are not a member of team %s.", team), Fix: "Choose one of your own teams, or ask a member to make the request.",
	}
	refusal, decision := invalid(denial.Field, denial.Message+" "+denial.Fix), undecided()
	decision.Deny = []policy.Finding{denial}
	refusal.Kind, refusal.Policy = Denied, &decision
	return refusal
}

func (p *Portal) resolveExisting(ctx context.Context, a Actor, d Draft, fresh freshness) (subject, error) {
	if d.Resource == "" {
		return subject{}, invalid("resource", "Give the id of the resource to "+string(d.Action)+".")
	}
	row, err := p.visibleResource(ctx, a, d.Resource)
	if err != nil {
		return subject{}, err
	}
	if err := checkUnmoved(d, row); err != nil {
		return subject{}, err
	}
	s := subject{rules: p.rules.Load(), draft: proposal.Draft{Action: d.Action}}
	if s.repo, err = p.repository(row.Repository); err != nil {
		return subject{}, err
	}
	if err := p.place(ctx, &s, row.Team, row.Environment, fresh); err != nil {
		return subject{}, err
	}
	record, err := proposal.ReadRecord(s.draft.Tree, row.Path)
	if damaged, ok := errors.AsType[*proposal.InvalidError](err); ok {
		return subject{}, invalid("resource", damaged.Error())
	} else if err != nil {
		return subject{}, err
	}
	if record == nil || record.Deleted || record.Team != row.Team {
		return subject{}, errNoResource()
	}
	if !a.InTeam(record.Team) {
		return subject{}, refuse(Forbidden, "Only members of team %s can ask to change its resources.", record.Team)
	}
	s.draft.Previous = record
	s.draft.Template, _ = s.rules.catalog.Template(record.Template)
	if d.Action == Update {
		if s.draft.Template == nil {
			return subject{}, invalid("resource", "Its template is no longer in the catalog, so it can only be deleted.")
		}
		s.draft.Inputs = s.draft.Template.Merge(record.Inputs, d.Inputs)
	}
	return s, nil
}

// checkUnmoved refuses what would otherwise be silently ignored.
func checkUnmoved(d Draft, row store.Resource) error {
	for _, fixed := range []struct{ field, given, actual string }{
		{"template", d.Template, row.Template}, {"team", d.Team, row.Team}, {"environment", d.Environment, row.Environment},
	} {
		if fixed.given != "" && fixed.given != fixed.actual {
			return invalid(fixed.field, fmt.Sprintf("A resource keeps its %s (%s). Request a new one, then delete this one.", fixed.field, fixed.actual))
		}
	}
	if d.Action == Delete && len(d.Inputs) > 0 {
		return invalid("inputs", "A delete takes no inputs. Leave them out.")
	}
	return nil
}

// place fills in where the resource lives.
func (p *Portal) place(ctx context.Context, s *subject, team, environment string, fresh freshness) (err error) {
	t, e := slices.Index(p.Teams(), team), slices.Index(p.Environments(), environment)
	if t < 0 || e < 0 {
		return invalid("resource", fmt.Sprintf("Team %s or environment %s is no longer configured. An admin can add it back.", team, environment))
	}
	if fresh {
		s.repo.glance(ctx)
	}
	s.draft.Team, s.draft.Environment = p.options.Teams[t], p.options.Environments[e]
	s.draft.Repository, s.draft.Branch = s.repo.Name, s.repo.Git.Target()
	s.draft.Tree, err = s.repo.tree(ctx)
	return err
}
