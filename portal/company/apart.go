package company

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"countersign/catalog"
)

// Apart reports whether a resource and another one of its environment are known to be in different clusters, accounts
// or regions, so that both can have a name of this scope. In doubt, it returns false.
func (c *Company) Apart(scope catalog.NameScope, resource, other catalog.Record) bool {
	if scope.Cluster && c.inDifferentClusters(resource, other) {
		return true
	}
	if scope.Regional && differ(c.VariableOf(resource, "region"), c.VariableOf(other, "region")) {
		return true
	}
	return c.inDifferentAccounts(scope.Accounts, resource, other)
}

func differ(a, b string) bool { return a != "" && b != "" && a != b }

// VariableOf returns the value that a resource was rendered with, or else the one that its place has now.
func (c *Company) VariableOf(record catalog.Record, name string) string {
	if recorded := cmp.Or(record.Overrides.Variables[name], record.Variables[name]); recorded != "" {
		return recorded
	}
	return c.resolved[Place{record.Team, record.Environment, c.LocationOf(record)}].Variables[name]
}

// inDifferentAccounts requires every one of the variables that is set to differ.
func (c *Company) inDifferentAccounts(variables []string, resource, other catalog.Record) (apart bool) {
	for _, name := range variables {
		ours, theirs := c.VariableOf(resource, name), c.VariableOf(other, name)
		if ours == "" && theirs == "" {
			continue
		}
		// A record that does not say may be from before its team had an account of its own.
		shared := c.merge(Place{Environment: other.Environment, Location: c.LocationOf(other)}).Variables[name]
		if !differ(ours, theirs) || (other.Variables[name] == "" && ours == shared) {
			return false
		}
		apart = true
	}
	return apart
}

// inDifferentClusters takes two locations for which no cluster is configured to have one each, as they have a folder
// each.
func (c *Company) inDifferentClusters(a, b catalog.Record) bool {
	if c.ClusterOf(a) == c.ClusterOf(b) && a.Location == b.Location {
		return false
	}
	a.Location, b.Location = c.LocationOf(a), c.LocationOf(b)
	if (a.Location == "") != (b.Location == "") {
		return false
	}
	if c.ClusterOf(a) != c.ClusterOf(b) {
		return true
	}
	isConfigured := slices.ContainsFunc(c.layers(PlaceOf(a)), func(layer Layer) bool { return layer.Cluster != "" })
	return !isConfigured && a.Location != b.Location
}

// LocationOf returns a resource's location. For one that is older than its environment's locations, that is the
// location in its region, or "" if there is none.
func (c *Company) LocationOf(record catalog.Record) string {
	if record.Location != "" {
		return record.Location
	}
	return c.NearestLocation(record.Team, record.Environment, record)
}

// MayShareLocation reports whether two resources of one environment are, or could be, in the same location.
func (c *Company) MayShareLocation(a, b catalog.Record) bool {
	return !differ(c.LocationOf(a), c.LocationOf(b))
}

// FoldersSetApart reports whether a hand-written file's folders show that it is only for places that are apart from a
// resource. Folders show a team by its name or its account, and a location by its name or its region.
func (c *Company) FoldersSetApart(file string, scope catalog.NameScope, resource catalog.Record) bool {
	places := c.PlacesOfFile(file, resource.Environment)
	return len(places) > 0 && !slices.ContainsFunc(places, func(p Place) bool {
		return !c.Apart(scope, resource, p.Record())
	})
}

// placeFolders is a place, with the names by which a folder can show it.
type placeFolders struct {
	Place
	// ofTeam are its team's names and its account. ofLocation are its location and region, if it has a location.
	ofTeam, ofLocation []string
}

func (c *Company) indexFolders() {
	c.placeFolders = map[string][]placeFolders{}
	for _, place := range c.Places() {
		variables := c.resolved[place].Variables
		names := placeFolders{Place: place, ofTeam: append(c.Renames.AllNames(place.Team), variables["account"])}
		if place.Location != "" {
			names.ofLocation = []string{place.Location, variables["region"]}
		}
		c.placeFolders[place.Environment] = append(c.placeFolders[place.Environment], names)
	}
}

// PlacesOfFile lists the places of an environment that a hand-written file's folders do not rule out.
func (c *Company) PlacesOfFile(file, environment string) (places []Place) {
	folders, words := strings.Split(path.Dir(file), "/"), folderWords(file)
	showsTeam := func(p placeFolders) bool {
		return slices.ContainsFunc(p.ofTeam, func(name string) bool { return slices.Contains(folders, name) })
	}
	showsLocation := func(p placeFolders) bool { return slices.ContainsFunc(p.ofLocation, words.mention) }
	all := c.placeFolders[environment]
	anyTeam, anyLocation := !slices.ContainsFunc(all, showsTeam), !slices.ContainsFunc(all, showsLocation)
	for _, p := range all {
		if (anyTeam || showsTeam(p)) && (anyLocation || showsLocation(p)) {
			places = append(places, p.Place)
		}
	}
	return places
}

// FoldersMention reports whether a name appears as a whole word in a file's folders.
func FoldersMention(file, name string) bool { return folderWords(file).mention(name) }

// hyphenated is words in lower case, with a hyphen before and after each.
type hyphenated string

func folderWords(file string) hyphenated {
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(path.Dir(file)), separates)
	return hyphenated("-" + strings.Join(words, "-") + "-")
}

func (words hyphenated) mention(name string) bool {
	return name != "" && strings.Contains(string(words), "-"+name+"-")
}
