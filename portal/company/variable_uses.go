package company

import (
	"iter"
	"strings"

	"countersign/catalog"
)

// OfferedFunc reports whether a team can request a template in an environment. The team "" stands for any team.
type OfferedFunc func(template *catalog.Template, team, environment string) bool

// VariableUse is a template's variable in one of the places where the template is offered.
type VariableUse struct {
	Place    Place
	Template *catalog.Template
	Variable catalog.Variable
	// Value is "" if nothing sets the variable there.
	Value string
}

// Purpose is the variable's description, for use inside a sentence.
func (u VariableUse) Purpose() string { return strings.TrimRight(u.Variable.Description, ". \n") }

// VariableUses yields every use of the templates' variables, in the order of Places.
func (c *Company) VariableUses(templates []*catalog.Template, offered OfferedFunc) iter.Seq[VariableUse] {
	return func(yield func(VariableUse) bool) {
		for _, place := range c.Places() {
			environment, _ := c.Resolve(place.Team, place.Environment, place.Location) // Each of Places exists.
			for _, template := range templates {
				if !offered(template, place.Team, place.Environment) {
					continue
				}
				for _, variable := range template.Variables {
					if !yield(VariableUse{place, template, variable, strings.TrimSpace(environment.Variables[variable.Name])}) {
						return
					}
				}
			}
		}
	}
}
