package workflow

import (
	"cmp"
	"context"
	"path"
	"slices"

	"countersign/catalog"
	"countersign/portal/company"
	"countersign/portal/internal/sliceutil"
	"countersign/portal/inventory"
	"countersign/portal/store"
)

// candidate is something that no resource owns, with what its path and its names suggest.
type candidate struct {
	store.Definition
	// place has "" for whatever nothing points to.
	place company.Place
	// templates are those that write such things, and that its team may use.
	templates []*catalog.Template
}

func (c candidate) id() string { return "obj-" + c.ObjectKey[:12] }

func (c candidate) compare(other candidate) int {
	return cmp.Or(
		cmp.Compare(c.Repository, other.Repository), cmp.Compare(c.Path, other.Path), c.Position-other.Position,
	)
}

func (c candidate) sharesFileWith(other candidate) bool {
	return c.Repository == other.Repository && c.Path == other.Path
}

// candidateSource is all that the candidates depend on. Their teams and templates follow from the configuration, so
// the database cannot filter by those, and the whole list is cached.
type candidateSource struct {
	indexed store.JSON
	company *company.Company
	rules   *rules
	routes  *[]Route
}

// candidates lists everything that no resource owns, in order of repository and path. Callers must not change the list.
func (p *Portal) candidates(ctx context.Context) ([]candidate, error) {
	r := p.db.Read(ctx)
	indexed, err := p.inventoryVersion(r)
	if err != nil {
		return nil, err
	}
	source := candidateSource{indexed, p.Company(), p.rules.Load(), p.routes.Load()}
	return p.unmanaged.get(source, func() ([]candidate, error) {
		definitions, err := inventory.Unowned(r)
		if err != nil {
			return nil, err
		}
		return p.placeDefinitions(source, definitions), nil
	})
}

func (p *Portal) placeDefinitions(source candidateSource, definitions []store.Definition) []candidate {
	type evidence struct{ repository, dir, tag, namespace string }
	c := source.company
	places := map[evidence]company.Place{}
	byType := templatesByType(source.rules.catalog, c)
	candidates := make([]candidate, 0, len(definitions))
	for _, d := range definitions {
		if _, err := p.repository(d.Repository); err != nil {
			continue // The repository has left the configuration.
		}
		key := evidence{d.Repository, path.Dir(d.Path), d.TeamTag, d.Namespace}
		place, known := places[key]
		if !known {
			place = p.placeOfDefinition(c, d)
			places[key] = place
		}
		templates := slices.DeleteFunc(slices.Clone(byType[d.Type]), func(t *catalog.Template) bool {
			return place.Team != "" && !c.AllowsTeam(t.Teams, place.Team)
		})
		candidates = append(candidates, candidate{d, place, templates})
	}
	slices.SortFunc(candidates, candidate.compare)
	return candidates
}

func (p *Portal) placeOfDefinition(c *company.Company, d store.Definition) company.Place {
	place := company.Place{Team: c.TeamOfFile(d.Path, d.TeamTag, d.Namespace)}
	place.Environment = onlyOne(p.environmentsOfFile(d))
	locations := c.Locations(place.Environment)
	regions := sliceutil.Map(locations, func(location string) string {
		environment, _ := c.Resolve(place.Team, place.Environment, location) // Without a team, the region is not known.
		return environment.Variables["region"]
	})
	var possible []string
	for i, location := range locations {
		if !inventory.FoldersRuleOut(d.Path, location, locations) && !inventory.FoldersRuleOut(d.Path, regions[i], regions) {
			possible = append(possible, location)
		}
	}
	place.Location = onlyOne(possible)
	return place
}

// environmentsOfFile lists the environments that a hand-written file could be for.
func (p *Portal) environmentsOfFile(d store.Definition) []string {
	return slices.DeleteFunc(p.Environments(), func(environment string) bool {
		return !p.mayBeForEnvironment(store.Manifest{Repository: d.Repository, Path: d.Path}, environment)
	})
}

func onlyOne(choices []string) string {
	if len(choices) != 1 {
		return ""
	}
	return choices[0]
}

// templatesByType lists the templates that could import each type of definition.
func templatesByType(all *catalog.Catalog, c *company.Company) map[string][]*catalog.Template {
	byType := map[string][]*catalog.Template{}
	for _, template := range all.Templates() {
		for _, place := range c.Places() {
			team, _ := c.Team(place.Team)
			environment, _ := c.Resolve(place.Team, place.Environment, place.Location) // It is one of the company's places.
			if template.Deprecated != "" || !allows(template.Environments, place.Environment) {
				continue
			}
			if main := template.MainType(catalog.Scope{Team: team.Team, Environment: environment}); main != "" {
				byType[main] = append(byType[main], template)
			}
			if c.AllowsTeam(template.Teams, place.Team) {
				break
			}
		}
	}
	for main, templates := range byType {
		byType[main] = slices.Compact(templates)
	}
	return byType
}
