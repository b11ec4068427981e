// Package company describes the company that Countersign runs for: its teams, its environments and their locations,
// and who approves.
//
// A Definition is what the configuration says. New turns it into a Company, whose Resolve method gives the variables
// that hold for one team in one environment and location.
package company

import (
	"maps"
	"slices"

	"countersign/catalog"
	"countersign/portal/company/teamnames"
)

// Definition is a company as its configuration describes it.
type Definition struct {
	Teams        []Team
	Environments []Environment
	Conventions  catalog.Conventions
	// RequestFields are asked on every request.
	RequestFields RequestFields
	Emergency     Emergency
	// Members has an entry for each approver group, for each team as team:NAME, and for its leads as leads:NAME. It is
	// nil if they are not known.
	Members map[string]Membership
}

// Layer is what one level of the configuration sets, such as an environment or a team. See Company.Resolve for the
// order in which layers override each other.
type Layer struct {
	// Key says where the configuration has the layer, for messages.
	Key string
	// Variables and Lists may hold ${{ }} expressions. A name is in only one of the two.
	Variables map[string]string
	Lists     map[string][]string
	// Cluster names the cluster that this layer has of its own, or is "".
	Cluster string
}

// Environment is a stage, such as dev or prod.
type Environment struct {
	Name string
	Layer
	Locations []Location
}

// Location is one of the places, usually regions, in which an environment runs.
type Location struct {
	Name string
	Layer
}

// Team is a group of people that owns resources.
type Team struct {
	catalog.Team
	// Formerly lists the team's earlier names.
	Formerly []string
	// HasLeads says that the approver group leads:NAME has members.
	HasLeads bool
	Layer
	// Environments, unless nil, holds the only environments that the team may use.
	Environments map[string]TeamEnvironment
}

// TeamEnvironment is what a team has of its own in one environment, such as an account.
type TeamEnvironment struct {
	Layer
	// Locations holds what it has in single locations. It does not limit which locations the team may use.
	Locations map[string]Layer
}

// Company is a Definition with its variables resolved. It is shared between goroutines, so neither it nor anything
// that it returns may be changed.
type Company struct {
	Definition
	// Renames maps the former names of teams to their present ones.
	Renames  teamnames.Renames
	teams    map[string]Team
	resolved map[Place]catalog.Environment
	accounts map[string]Place
	// placeFolders holds the places of each environment.
	placeFolders map[string][]placeFolders
}

// New resolves the variables of every team in every environment and location that it may use. If some
// expressions cannot be worked out, it returns VariableErrors, and a company that lacks those variables.
func New(definition Definition) (*Company, error) {
	c := &Company{Definition: definition, teams: map[string]Team{}, resolved: map[Place]catalog.Environment{}}
	for _, team := range c.Teams {
		c.teams[team.Name] = team
	}
	err := c.resolveTeams(c.Teams)
	c.addFormerNames()
	c.indexAccounts()
	c.indexFolders()
	return c, err
}

// Plain returns a company in which every team uses every environment, and which has no locations. The variables must
// hold no expressions.
func Plain(teams []catalog.Team, environments []catalog.Environment) *Company {
	var definition Definition
	for _, team := range teams {
		definition.Teams = append(definition.Teams, Team{Team: team})
	}
	for _, e := range environments {
		definition.Environments = append(definition.Environments,
			Environment{Name: e.Name, Layer: Layer{Variables: e.Variables}})
	}
	c, _ := New(definition) // Only an expression can fail.
	return c
}

// With returns a changed copy of the company. The change may replace teams, environments and memberships, but must not
// alter the maps and lists inside them.
func (c *Company) With(change func(*Definition)) (*Company, error) {
	definition := c.Definition
	definition.Teams = slices.Clone(c.Teams)
	definition.Environments = slices.Clone(c.Environments)
	definition.Members = maps.Clone(c.Members)
	change(&definition)
	return New(definition)
}

// Team finds a team. Under a former name, it is the team as its resources of that time are rendered.
func (c *Company) Team(name string) (Team, bool) {
	team, found := c.teams[name]
	return team, found
}

// Environment finds an environment by its name.
func (c *Company) Environment(name string) (Environment, bool) {
	i := slices.IndexFunc(c.Environments, func(e Environment) bool { return e.Name == name })
	if i < 0 {
		return Environment{}, false
	}
	return c.Environments[i], true
}

// TeamNames lists every team's name.
func (c *Company) TeamNames() (names []string) {
	for _, team := range c.Teams {
		names = append(names, team.Name)
	}
	return names
}

// EnvironmentNames lists every environment's name.
func (c *Company) EnvironmentNames() (names []string) {
	for _, environment := range c.Environments {
		names = append(names, environment.Name)
	}
	return names
}

// EnvironmentsOf lists the environments that at least one of the teams may use.
func (c *Company) EnvironmentsOf(teams ...string) []string {
	return slices.DeleteFunc(c.EnvironmentNames(), func(environment string) bool {
		return !slices.ContainsFunc(teams, func(team string) bool { return c.MayUse(team, environment) })
	})
}

// MayUse reports whether a team may have resources in an environment.
func (c *Company) MayUse(team, environment string) bool {
	_, found := c.resolved[Place{Team: team, Environment: environment}]
	return found
}

// Locations lists the names of an environment's locations. Most environments have none.
func (c *Company) Locations(environment string) (names []string) {
	found, _ := c.Environment(environment)
	for _, location := range found.Locations {
		names = append(names, location.Name)
	}
	return names
}

// LocationsOf maps those of the environments that have locations to the names of them.
func (c *Company) LocationsOf(environments []string) map[string][]string {
	locations := map[string][]string{}
	for _, environment := range environments {
		if names := c.Locations(environment); len(names) > 0 {
			locations[environment] = names
		}
	}
	return locations
}
