package doctor

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"

	"countersign/catalog"
	"countersign/portal/company"
)

// checkChoices reports each list variable that a dropdown (x-choices) needs, and that is missing or empty somewhere.
func (r *report) checkChoices(templates []*catalog.Template, c *company.Company, offered company.OfferedFunc) {
	found := map[string]missingVariable{}
	for _, place := range c.Places() {
		environment, _ := c.Resolve(place.Team, place.Environment, place.Location)
		for _, template := range templates {
			for _, name := range template.ChoiceVariables() {
				if offered(template, place.Team, place.Environment) && len(template.ChoicesIn(environment, name)) == 0 {
					found[name] = found[name].with(place, template)
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		message := fmt.Sprintf("In %s, the list %s is missing or empty, so the form of %s has no choices to offer.",
			c.Describe(found[name].places), name, english.WordSeries(found[name].templates, "and"))
		r.fail(message, fmt.Sprintf("Add %s: [first, second] to the variables of the team or the environment.", name))
	}
}
