package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"

	"countersign/catalog"
	"countersign/portal/company"
)

// Catalog checks that each team has, in each of its environments and locations, the variables of the templates that
// are offered there. It reports each mistake once, however many places have it.
func Catalog(templates []*catalog.Template, c *company.Company, offered company.OfferedFunc) Check {
	return newCheck("catalog", func(_ context.Context, r *report) {
		missing := map[string]missingVariable{}
		for use := range c.VariableUses(templates, offered) {
			if use.Value == "" && use.Variable.Default == nil {
				variable := missing[use.Variable.Name].with(use.Place, use.Template)
				variable.description = use.Purpose()
				missing[use.Variable.Name] = variable
			}
		}
		for _, name := range slices.Sorted(maps.Keys(missing)) {
			r.fail(missing[name].describe(c, name))
		}
		r.checkChoices(templates, c, offered)
		if len(r.findings) == 0 {
			r.pass("Each environment sets the variables that its templates need (%s).",
				english.Plural(len(templates), "template", ""))
		}
		for _, template := range templates {
			r.checkParts(template, c, offered)
		}
	})
}

// checkParts warns of each part that a bundle's form asks about, and that nobody who sees the form can have.
func (r *report) checkParts(bundle *catalog.Template, c *company.Company, offered company.OfferedFunc) {
	isOffered := func(t *catalog.Template, place company.Place) bool { return offered(t, place.Team, place.Environment) }
	for _, part := range bundle.Parts {
		isUsable := func(place company.Place) bool { return isOffered(bundle, place) && isOffered(part.Template, place) }
		if part.Template.Deprecated != "" || !slices.ContainsFunc(c.Places(), isUsable) {
			r.warn(fmt.Sprintf("The bundle %s has the part %s, which none of its teams can request.",
				bundle.Name, part.Template.Name), "Offer that template too, or use a copy of the bundle without that part.")
		}
	}
}

// missingVariable says where a missing variable is needed, and by which templates.
type missingVariable struct {
	places      []company.Place
	templates   []string
	description string
}

// with adds a place and a template. The places must come in order.
func (m missingVariable) with(place company.Place, template *catalog.Template) missingVariable {
	if len(m.places) == 0 || m.places[len(m.places)-1] != place {
		m.places = append(m.places, place)
	}
	if !slices.Contains(m.templates, template.Name) {
		m.templates = append(m.templates, template.Name)
	}
	return m
}

func (m missingVariable) describe(c *company.Company, name string) (message, fix string) {
	message = fmt.Sprintf("In %s, nothing sets %s, which %s cannot do without.",
		c.Describe(m.places), name, english.WordSeries(m.templates, "and"))
	fix = fmt.Sprintf("Add %s to its variables (%s), or leave the template out of catalog.templates.",
		name, m.description)
	return message, fix
}

// ReplacedTemplates warns of each of the company's own templates that is used in place of a shipped one which
// catalog.shipped also matches.
func ReplacedTemplates(own, shipped []string) Check {
	return newCheck("catalog", func(_ context.Context, r *report) {
		for _, name := range own {
			if slices.Contains(shipped, name) {
				r.warn(fmt.Sprintf("Your own template %s is used instead of the shipped one, so upgrades do not change it.",
					name), "Delete your copy to use the shipped one, or narrow catalog.shipped so that it does not match.")
			}
		}
	})
}
