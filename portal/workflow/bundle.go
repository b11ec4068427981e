package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"countersign/catalog"
	"countersign/portal/proposal"
)

// A bundle is a template whose parts become a request's items. Only a draft can name one: what is stored is the items.

// ExpandedItems lists a draft's items, with each bundle replaced by the items that it makes.
func (p *Portal) ExpandedItems(a Actor, d Draft) ([]Draft, error) {
	expanded, err := p.expandBundles(a, d)
	if err != nil {
		return nil, err
	}
	return expanded.items()
}

// expandBundles returns the draft with Items, in which each bundle is replaced by its parts. Each item's source says
// where it came from. A draft that names no bundle is returned as it is.
func (p *Portal) expandBundles(a Actor, d Draft) (Draft, error) {
	drafts, err := d.items()
	if err != nil {
		return d, err
	}
	if !slices.ContainsFunc(drafts, func(item Draft) bool { return p.bundleOf(a, item) != nil }) {
		return d, nil
	}
	expanded := Draft{Team: d.Team, Environment: d.Environment, Reason: d.Reason, Fields: d.Fields, Emergency: d.Emergency}
	asked := newResolvedItems(d, drafts)
	var refusal *Error
	for i, draft := range drafts {
		draft.Reason, draft.Fields, draft.Emergency = "", nil, false
		draft.source = &itemSource{position: i}
		items, err := p.expandItem(a, draft)
		if refused, ok := errors.AsType[*Error](err); ok {
			refusal = asked.addRefusal(refusal, i, draft, refused)
		} else if err != nil {
			return d, err
		}
		expanded.Items = append(expanded.Items, items...)
		if err := CheckItemCount("", len(expanded.Items)); err != nil {
			return d, err
		}
	}
	if refusal == nil {
		return expanded, nil
	}
	if refusal.Kind == Invalid && !d.revising {
		// As for any template, say all that is wrong with the form at once.
		refusal.Fields = append(refusal.Fields, p.justifyDraft(a, d, drafts[0].Environment).problems()...)
	}
	return d, refusal
}

// bundleOf returns the bundle that a draft asks to create, or nil. Resolving refuses any other use of a bundle.
func (p *Portal) bundleOf(a Actor, d Draft) *catalog.Template {
	template, known := p.rules.Load().catalog.Template(d.Template)
	isPlainCreate := cmp.Or(d.Action, Create) == Create && d.Resource+d.From+d.TransferTo == ""
	if !known || !template.IsBundle() || !isPlainCreate || !seesTemplate(p.withFormerTeams(a), template) {
		return nil
	}
	return template
}

// expandItem returns the parts of a bundle, or the draft itself if it names none.
func (p *Portal) expandItem(a Actor, d Draft) ([]Draft, error) {
	bundle := p.bundleOf(a, d)
	if bundle == nil {
		return []Draft{d}, nil
	}
	d.Team = p.Company().Renames.Present(d.Team)
	scope, err := p.resolveBundle(a, bundle, d)
	if err != nil {
		return nil, err
	}
	parts, err := bundle.Expand(scope)
	if errors.Is(err, catalog.ErrNoParts) {
		return nil, InvalidField("", "These settings make nothing. Choose at least one part.")
	} else if err != nil {
		return nil, InvalidField("", fmt.Sprintf("The template cannot render these settings: %v", err))
	}
	name, _ := scope.Inputs["name"].(string)
	if d.Service == "" && name == proposal.NoService {
		return nil, InvalidField("name", "A service cannot be called "+name+". Choose another name.")
	}
	var items []Draft
	var problems []catalog.FieldError
	for _, part := range parts {
		if why := p.whyNotOffered(part.Template, d.Team, d.Environment); why != "" {
			problems = append(problems, catalog.FieldError{Field: part.FormField(""), Message: why + " Leave this out."})
		}
		item := d
		item.Template, item.Inputs = part.Template.Name, part.Inputs
		item.Location = scope.Environment.Location
		item.Service = cmp.Or(d.Service, name)
		item.source = &itemSource{position: d.source.position, bundleName: name, part: &part}
		items = append(items, item)
	}
	return items, invalidFields(slices.Compact(problems))
}

// resolveBundle checks that the actor may request a bundle with these settings, and returns what its parts depend on.
func (p *Portal) resolveBundle(a Actor, bundle *catalog.Template, d Draft) (scope catalog.Scope, err error) {
	c := p.Company()
	if a.InTeam(d.Team) && c.MayUse(d.Team, d.Environment) {
		for _, part := range bundle.Parts {
			if why := p.whyNotOffered(part.Template, d.Team, d.Environment); why != "" && !part.Optional {
				return scope, InvalidField("environment", why+" "+bundle.Title+" cannot do without it.")
			}
		}
	}
	location, err := p.checkNewPlace(a, bundle, d, nil)
	if err != nil {
		return scope, err
	}
	if !reflect.DeepEqual(d.Terms, Terms{TTL: d.Terms.TTL}) {
		return scope, InvalidField("", "A bundle can have a lifetime, but no exceptions and no choices about data. "+
			"For those, request its resources as separate items.")
	}
	team, _ := c.Team(d.Team)
	scope.Team = catalog.Team{Name: d.Team, Namespace: team.Namespace}
	scope.Environment, _ = c.Resolve(d.Team, d.Environment, location) // The place has just been checked.
	scope.Environment.Name, scope.Environment.Location = d.Environment, location
	var problems []catalog.FieldError
	scope.Inputs, problems = bundle.WithChoices(scope.Environment).Check(d.Inputs)
	return scope, invalidFields(problems)
}

// isRouted reports whether a team's request for a template would have somewhere to go in an environment.
func (p *Portal) isRouted(t *catalog.Template, team, environment string) bool {
	if !t.IsBundle() {
		return p.route(t.Name, team, environment) != nil
	}
	return t.HasPartsOnOffer(func(part *catalog.Template) bool { return p.whyNotOffered(part, team, environment) == "" })
}

// whyNotOffered says why a team cannot request the template of a bundle's part in an environment, or returns "".
func (p *Portal) whyNotOffered(t *catalog.Template, team, environment string) string {
	switch {
	case !p.Company().AllowsTeam(t.Teams, team):
		return fmt.Sprintf("The template %s is not offered to team %s.", t.Title, team)
	case !allows(t.Environments, environment):
		return fmt.Sprintf("The template %s is not offered in %s.", t.Title, environment)
	case t.Deprecated != "":
		return fmt.Sprintf("The template %s takes no new requests. %s", t.Title, t.Deprecated)
	case !p.isRouted(t, team, environment):
		return fmt.Sprintf("No repository takes the template %s for team %s in %s.", t.Title, team, environment)
	}
	return ""
}
