package config

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"countersign/catalog"
	"countersign/portal/company"
)

// Layer is what an environment, a location or a team's part of either can set.
type Layer struct {
	Variables map[string]Variable `key:"variables"`
	Cluster   *Cluster            `key:"cluster"`
}

// Location is one of the places, usually regions, in which an environment runs.
type Location struct {
	Name string `key:"name" need:"it a name, such as euw1"`
	Layer
}

// TeamEnvironment is what a team has of its own in one environment.
type TeamEnvironment struct {
	Layer
	Locations map[string]Layer `key:"locations"`
}

// Variable is a text, or a list of texts if List is not nil.
type Variable struct {
	Text string
	List []string
}

func (c *Config) decodeVariable(n *yaml.Node, into *Variable, key string) {
	switch n.Kind {
	case yaml.SequenceNode:
		c.decodeList(n, reflect.ValueOf(&into.List).Elem(), key)
	case yaml.MappingNode:
		c.addUnreadable(key, "write a single value or a list here, not a mapping")
	default:
		c.decodeScalar(n, reflect.ValueOf(&into.Text).Elem(), key)
	}
}

// placedLayer is a layer with its key in the file. Its place is "" in the parts that the layer is not limited to.
type placedLayer struct {
	Layer
	key   string
	place company.Place
}

// layers lists every layer in the file.
func (c *Config) layers() (layers []placedLayer) {
	add := func(layer Layer, key, team, environment, location string) {
		place := company.Place{Team: team, Environment: environment, Location: location}
		layers = append(layers, placedLayer{layer, key, place})
	}
	for i, environment := range c.Environments {
		key := item("environments", i)
		add(environment.Layer, key, "", environment.Name, "")
		for j, location := range environment.Locations {
			add(location.Layer, item(child(key, "locations"), j), "", environment.Name, location.Name)
		}
	}
	for _, name := range c.teamNames() {
		team := c.Teams[name]
		add(Layer{Variables: team.Variables}, child("teams", name), name, "", "")
		for _, environment := range slices.Sorted(maps.Keys(team.Environments)) {
			own := team.Environments[environment]
			key := "teams." + name + ".environments." + environment
			add(own.Layer, key, name, environment, "")
			for _, location := range slices.Sorted(maps.Keys(own.Locations)) {
				add(own.Locations[location], key+".locations."+location, name, environment, location)
			}
		}
	}
	return layers
}

func (l placedLayer) definition() company.Layer {
	layer := company.Layer{Key: l.key, Variables: map[string]string{}, Lists: map[string][]string{}}
	for name, variable := range l.Variables {
		if variable.List != nil {
			layer.Lists[name] = variable.List
		} else {
			layer.Variables[name] = variable.Text
		}
	}
	if l.Cluster != nil {
		layer.Cluster = company.ClusterName(l.place)
	}
	return layer
}

// addLayers fills in the locations, the variables and the clusters of a definition's environments and teams.
func (c *Config) addLayers(definition *company.Definition) {
	layers := map[company.Place]company.Layer{}
	for _, layer := range c.layers() {
		layers[layer.place] = layer.definition()
	}
	for i, given := range c.Environments {
		environment := &definition.Environments[i]
		environment.Layer = layers[company.Place{Environment: given.Name}]
		for _, location := range given.Locations {
			layer := layers[company.Place{Environment: given.Name, Location: location.Name}]
			environment.Locations = append(environment.Locations, company.Location{Name: location.Name, Layer: layer})
		}
	}
	for i := range definition.Teams {
		team := &definition.Teams[i]
		team.Layer = layers[company.Place{Team: team.Name}]
		given := c.Teams[team.Name].Environments
		if given != nil {
			team.Environments = map[string]company.TeamEnvironment{}
		}
		for name, environment := range given {
			place := company.Place{Team: team.Name, Environment: name}
			own := company.TeamEnvironment{Layer: layers[place], Locations: map[string]company.Layer{}}
			for place.Location = range environment.Locations {
				own.Locations[place.Location] = layers[place]
			}
			team.Environments[name] = own
		}
	}
}

func (c *Config) checkEnvironments() {
	taken := map[string]string{}
	for i, environment := range c.Environments {
		key := item("environments", i)
		c.checkName(child(key, "name"), environment.Name, taken)
		takenHere := map[string]string{}
		for j, location := range environment.Locations {
			c.checkName(child(item(child(key, "locations"), j), "name"), location.Name, takenHere)
		}
	}
	for _, name := range c.teamNames() {
		c.checkTeamEnvironments("teams."+name+".environments", c.Teams[name].Environments)
	}
	valid := c.IsValid("environments") && c.IsValid("teams")
	for _, layer := range c.layers() {
		c.checkVariables(child(layer.key, "variables"), layer.Variables)
	}
	// A mistake in one name or key can leave a variable unset in many places, which would hide that mistake.
	if valid {
		c.checkExpressions()
	}
	c.checkPartitions()
}

func (c *Config) checkTeamEnvironments(key string, environments map[string]TeamEnvironment) {
	if c.isGiven(key) && len(environments) == 0 {
		c.AddProblem(key, "it is empty; name the environments that the team may use, or remove the key to mean all")
	}
	for name, own := range environments {
		c.checkKnown(child(key, name), name, "environments", c.environmentNames())
		if !slices.Contains(c.environmentNames(), name) || !c.IsValid("environments") {
			continue
		}
		known := c.Company().Locations(name)
		for location := range own.Locations {
			locationKey := child(key, name+".locations."+location)
			if len(known) == 0 {
				c.AddProblem(locationKey, "the environment %s has no locations; add them there, or remove this", name)
			}
			c.checkKnown(locationKey, location, "locations of "+name, known)
		}
	}
}

func (c *Config) checkVariables(key string, variables map[string]Variable) {
	for name, variable := range variables {
		if !variableKey.MatchString(name) || name == "name" {
			c.AddProblem(child(key, name), `no template could read this; use letters, digits and underscores, and not "name"`)
		}
		for i, text := range variable.List {
			if strings.Contains(text, ",") && !catalog.HasExpression(text) {
				c.AddProblem(item(child(key, name), i),
					"templates get a list joined with commas, so an item cannot hold one; write each item by itself")
			}
		}
	}
}

func (c *Config) checkExpressions() {
	resolved := c.Company()
	mistakes, _ := errors.AsType[company.VariableErrors](c.companyErr)
	for _, mistake := range mistakes {
		problem := mistake.Problem
		if len(mistake.Places) > 0 {
			problem = "in " + resolved.Describe(mistake.Places) + ", " + problem
		}
		c.AddProblem(mistake.Key+".variables."+mistake.Variable, "%s", problem)
	}
}

func (c *Config) checkPartitions() {
	resolved := c.Company()
	for _, place := range resolved.Places() {
		environment, _ := resolved.Resolve(place.Team, place.Environment, place.Location)
		if err := environment.CheckPartition(); err != nil {
			c.AddProblem(resolved.LayerOf(place, "partition").Key+".variables.partition", "%v", err)
		}
	}
}

// CheckVariableValues reports each variable whose value is refused by a template that is offered where it applies.
// A variable that is not set is left to doctor, since a company may set each one only when it needs the template.
func (c *Config) CheckVariableValues(templates []*catalog.Template) {
	resolved := c.Company()
	for use := range resolved.VariableUses(templates, c.Offered) {
		if use.Value == "" || use.Variable.Accepts(use.Value) {
			continue
		}
		c.AddProblem(resolved.LayerOf(use.Place, use.Variable.Name).Key+".variables."+use.Variable.Name,
			"the template %s cannot use this value; correct it (%s)", use.Template.Name, use.Purpose())
	}
}
