package workflow

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"countersign/catalog"
	"countersign/portal/company"
	"countersign/portal/inventory"
	"countersign/portal/proposal"
)

// reading is a candidate, with what importing it would record.
type reading struct {
	Unmanaged
	// objects holds the keys of the objects that the resource would own; see inventory.ObjectKey.
	objects []string
	// unexpressed counts the settings that the template cannot express.
	unexpressed int
}

// isBetterThan prefers a template that can import the thing, and then the one that expresses most of it.
func (r reading) isBetterThan(other reading) bool {
	return cmp.Or(len(r.objects)-len(other.objects), other.unexpressed-r.unexpressed) > 0
}

// describeCandidates works out the settings of the candidates at some indexes. That can render a template many times
// for each, so it is done only for those that are shown. It leaves out any that would be imported as part of another.
func (p *Portal) describeCandidates(
	ctx context.Context, a Actor, all []candidate, indexes []int, template string,
) (described []Unmanaged, err error) {
	release, err := TakeSlot(ctx, p.limits.drafts, a.ID)
	if err != nil {
		return nil, err
	}
	defer release()
	readings := map[int]reading{}
	for _, i := range withNeighbours(all, indexes) {
		if !a.SeesTeam(all[i].place.Team) {
			continue
		}
		readings[i], err = p.readCandidate(ctx, a, all[i], template)
		if err != nil {
			return nil, err
		}
	}
	// The largest go first, so that a queue takes its dead-letter queue.
	bySize := func(i, j int) int { return cmp.Or(len(readings[j].objects)-len(readings[i].objects), i-j) }
	takenBy := map[string]int{}
	for _, i := range slices.SortedFunc(maps.Keys(readings), bySize) {
		if _, isTaken := takenBy[all[i].ObjectKey]; isTaken {
			continue
		}
		for _, key := range append(readings[i].objects, all[i].ObjectKey) {
			takenBy[key] = i
		}
	}
	for _, i := range indexes {
		if takenBy[all[i].ObjectKey] == i {
			described = append(described, readings[i].Unmanaged)
		}
	}
	return described, nil
}

// withNeighbours adds the nearby candidates of the same files, as one of those could be what the others are part of.
func withNeighbours(all []candidate, indexes []int) (near []int) {
	const reach = 10
	for _, i := range indexes {
		for j := max(0, i-reach); j < min(len(all), i+reach+1); j++ {
			if all[j].sharesFileWith(all[i]) {
				near = append(near, j)
			}
		}
	}
	slices.Sort(near)
	return slices.Compact(near)
}

// readCandidate reads a candidate with each of its templates, and keeps the best result. If it has the preferred
// template, only that one is tried.
func (p *Portal) readCandidate(ctx context.Context, a Actor, c candidate, preferred string) (reading, error) {
	best := reading{Unmanaged: Unmanaged{
		ID: c.id(), Repository: c.Repository, Path: c.Path, Kind: c.Kind, Name: c.Name, Place: c.place,
		Inputs: catalog.Answers{},
	}}
	templates := c.templates
	if i := slices.IndexFunc(templates, func(t *catalog.Template) bool { return t.Name == preferred }); i >= 0 {
		templates = templates[i : i+1]
	}
	unread := best
	for i, template := range templates {
		read := unread
		read.Template = template.Name
		err := p.readWith(ctx, a, c, template, &read)
		if refusal, ok := errors.AsType[*proposal.InvalidError](err); ok {
			read.Problem = refusal.Error()
		} else if err != nil {
			return reading{}, err
		}
		if i == 0 || read.isBetterThan(best) {
			best = read
		}
	}
	return best, ctx.Err()
}

// readWith fills in a reading, with the code that the import itself will run.
func (p *Portal) readWith(ctx context.Context, a Actor, c candidate, template *catalog.Template, read *reading) error {
	if c.place.Team == "" && c.Kind != catalog.UnitKind {
		read.Problem = "It is in no team's namespace or folder. Move it to one in git first."
		return nil
	}
	place, usable := p.placeToRead(c, template)
	if !usable {
		read.Problem = "The configuration does not let its team keep such resources for that environment in this repository."
		return nil
	}
	s := resolvedDraft{
		repo:  p.route(template.Name, place.Team, place.Environment),
		draft: proposal.Draft{Action: Import, Template: template, ByAdmin: true},
	}
	if err := p.setPlace(ctx, a, &s, place, asLastSeen); err != nil {
		return err
	}
	for _, name := range slices.Compact([]string{c.Name, c.CloudName}) {
		s.draft.Inputs = catalog.Answers{"name": strings.TrimSuffix(name, ".fifo")}
		found, err := proposal.Discover(ctx, s.draft)
		if err != nil {
			return err
		}
		if found == nil || found.Path != c.Path {
			continue
		}
		objects := []string{c.ObjectKey}
		if c.Kind != catalog.UnitKind {
			objects = inventory.ObjectKeys(c.Repository, c.Path, found.Objects)
		}
		if slices.Contains(objects, c.ObjectKey) {
			read.Inputs, read.objects, read.unexpressed = found.Inputs, objects, found.Unexpressed
			return nil
		}
	}
	read.Problem = "The template cannot find it by its name alone. Try importing it from the template's form."
	return nil
}

// placeToRead returns a place in which the template could have written a candidate. Where the candidate's own is not
// fully known, any that fits will do.
func (p *Portal) placeToRead(c candidate, template *catalog.Template) (company.Place, bool) {
	fits := func(known, value string) bool { return known == "" || known == value }
	environments := p.environmentsOfFile(c.Definition)
	for _, place := range p.Company().Places() {
		if !fits(c.place.Team, place.Team) || !fits(c.place.Location, place.Location) ||
			!slices.Contains(environments, place.Environment) || !allows(template.Environments, place.Environment) {
			continue
		}
		if repo := p.route(template.Name, place.Team, place.Environment); repo != nil && repo.Name == c.Repository {
			return place, true
		}
	}
	return company.Place{}, false
}
