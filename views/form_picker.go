package views

import (
	"fmt"
	"slices"
	"strings"

	"countersign/catalog"
	"countersign/portal"
)

const mostPicks = 6

// Picker helps to answer a reference.
type Picker struct {
	// picks are a few of the team's own that match what has been typed.
	picks []string
	note  string
}

// OfferReferents gives each reference a picker over the team's own resources and open requests.
func (p *FormPage) OfferReferents(referents []portal.Referent) {
	p.referents = referents
	// Also those that do not apply yet, as the script may show them.
	var offer func(c *Control)
	offer = func(c *Control) {
		if len(c.Field.Reference) > 0 && c.Widget == TextInput && c.Locked == "" {
			c.Picker = p.picker(c)
		}
		for _, child := range c.Children {
			offer(child)
		}
	}
	offer(p.Form.Answers)
}

func (p FormPage) referentsOf(f *catalog.Field) []portal.Referent {
	return slices.DeleteFunc(slices.Clone(p.referents), func(r portal.Referent) bool { return !slices.Contains(f.Reference, r.Template) })
}

func (p FormPage) picker(c *Control) *Picker {
	typed, own, picker := strings.TrimSpace(c.Value()), p.referentsOf(c.Field), &Picker{}
	for _, r := range own {
		switch answer := c.Field.ReferenceAnswer(r.Template, r.Name); {
		case (answer == typed || r.Template+"/"+r.Name == typed) && r.Request != "":
			return &Picker{note: "It is still in review. Approvers can read both requests together, and this one merges after it."}
		case answer == typed || r.Template+"/"+r.Name == typed:
			return &Picker{}
		case len(picker.picks) < mostPicks && strings.Contains(strings.ToLower(answer), strings.ToLower(typed)):
			picker.picks = append(picker.picks, answer)
		}
	}
	switch owners := p.otherTeamsAsked(); {
	case typed != "" && owners != "":
		return &Picker{note: fmt.Sprintf("This is not team %s’s own. The request needs approval from %s.", p.Form.Team.Value(), owners)}
	case len(own) == 0:
		picker.note = fmt.Sprintf("Team %s has none in %s yet. Request one first, or type the name of another team’s.", p.Form.Team.Value(), p.Form.Environment.Value())
	}
	return picker
}

func (p FormPage) otherTeamsAsked() string {
	if !p.checked() {
		return ""
	}
	var teams []string
	for _, r := range p.Preview.Policy.Approvals {
		if team, isTeam := strings.CutPrefix(r.Group, portal.TeamGroupPrefix); isTeam && team != p.Form.Team.Value() {
			teams = append(teams, portal.GroupLabel(r.Group))
		}
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(teams))), " and ")
}

func referentsID(f *catalog.Field) string { return "referents:" + strings.Join(f.Reference, ",") }

// referenceKinds has one field for each set of templates that the form refers to, in rows not yet added too.
func referenceKinds(f *catalog.Field, found []*catalog.Field) []*catalog.Field {
	if len(f.Reference) > 0 && !slices.ContainsFunc(found, func(other *catalog.Field) bool { return slices.Equal(other.Reference, f.Reference) }) {
		found = append(found, f)
	}
	for _, member := range f.Fields {
		found = referenceKinds(member, found)
	}
	if f.Item != nil {
		found = referenceKinds(f.Item, found)
	}
	return found
}
