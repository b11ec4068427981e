package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"countersign/catalog"
	"countersign/policy"
	"countersign/portal/inventory"
)

// resolvedItems is a draft whose items have each been resolved.
type resolvedItems struct {
	items []resolvedDraft
	// listed says that the draft has Items, so that an error's field must say which of them it is in.
	listed bool
	// sources says, for each item, where it is in the draft. That differs from its own position after a bundle.
	sources []itemSource
	// firstRepository is that of the request which is being revised, or "".
	firstRepository string
}

// items lists the draft's items, each with what it takes from the request.
func (d Draft) items() ([]Draft, error) {
	if d.Items == nil {
		return []Draft{d}, nil
	}
	if err := CheckItemCount("items", len(d.Items)); err != nil {
		return nil, err
	}
	describesResource := d.Action != "" || d.Template != "" || d.Resource != "" || d.From != "" || len(d.Inputs) > 0 ||
		d.TransferTo != "" || !reflect.ValueOf(d.Terms).IsZero()
	switch {
	case len(d.Items) == 0:
		return nil, InvalidField("items", "A request needs at least one item. Add one.")
	case describesResource:
		return nil, InvalidField("items", "A request with items has no action, template, resource, settings or lifetime "+
			"of its own. Give those in each item.")
	}
	items := slices.Clone(d.Items)
	for i := range items {
		item := &items[i]
		if item.Items != nil || item.Reason != "" || len(item.Fields) > 0 {
			return nil, InvalidField(fmt.Sprintf("items[%d]", i),
				"An item has no reason, request fields or items of its own. Give those once, for the whole request.")
		}
		if item.Emergency {
			return nil, InvalidField(fmt.Sprintf("items[%d]", i),
				"Emergency access is for a whole request, and not for one of its items or a basket. Submit it by itself.")
		}
		item.Team = cmp.Or(item.Team, d.Team)
		item.Environment = cmp.Or(item.Environment, d.Environment)
		item.Service = cmp.Or(item.Service, d.Service)
		// An existing resource stays in its own location.
		if item.Resource == "" {
			item.Location = cmp.Or(item.Location, d.Location)
		}
	}
	return items, nil
}

// newResolvedItems makes room for the items that came from a draft.
func newResolvedItems(d Draft, items []Draft) resolvedItems {
	r := resolvedItems{items: make([]resolvedDraft, len(items)), listed: d.Items != nil}
	for i, item := range items {
		r.sources = append(r.sources, *cmp.Or(item.source, &itemSource{position: i}))
	}
	return r
}

// resolveItems resolves each item of a draft, and checks that they can be in one request.
func (p *Portal) resolveItems(ctx context.Context, a Actor, d Draft, fresh freshness) (resolvedItems, error) {
	drafts, err := p.ExpandedItems(a, d)
	if err != nil {
		return resolvedItems{}, err
	}
	resolved := newResolvedItems(d, drafts)
	fetched := map[*repository]bool{}
	var refusal *Error
	for i, draft := range drafts {
		// Fetch each repository only once. An item's repository is not known until it has been resolved.
		s, err := p.resolve(ctx, a, draft, fresh && i == 0)
		if err == nil && bool(fresh) && i > 0 && !fetched[s.repo] {
			s, err = p.resolve(ctx, a, draft, upToDate)
		}
		fetched[s.repo] = true
		resolved.items[i] = s
		if refused, ok := errors.AsType[*Error](err); ok {
			refusal = resolved.addRefusal(refusal, i, draft, refused)
		} else if err != nil {
			return resolved, err
		}
	}
	if refusal != nil {
		return resolved, refusal
	}
	return resolved, resolved.checkBelongTogether()
}

// addRefusal adds an item's refusal to those of the earlier items. The first decides the kind of error.
func (r resolvedItems) addRefusal(earlier *Error, index int, d Draft, refused *Error) *Error {
	if !r.listed && r.sources[index].part == nil {
		return refused
	}
	fields := refused.Fields
	if len(fields) == 0 {
		fields = []catalog.FieldError{{Message: refused.Message}}
	}
	if earlier == nil {
		earlier = &Error{Kind: refused.Kind, Reason: refused.Reason, Policy: refused.Policy}
	}
	name, _ := d.Inputs["name"].(string)
	for _, field := range fields {
		located := r.locate(index, cmp.Or(name, d.Resource), field)
		if !slices.Contains(earlier.Fields, located) {
			earlier.Fields = append(earlier.Fields, located)
		}
	}
	earlier.Message = firstAndCount(earlier.Fields)
	return earlier
}

// locate makes an error say which item it is about, unless it is about the whole request.
func (r resolvedItems) locate(index int, name string, problem catalog.FieldError) catalog.FieldError {
	return r.locateInDraft(index, name, r.sources[index].onBundleForm(problem))
}

// locateInDraft is like locate, for an error whose field is already one of the draft's.
func (r resolvedItems) locateInDraft(index int, name string, problem catalog.FieldError) catalog.FieldError {
	isAboutRequest := problem.Field == "team" || problem.Field == "environment" ||
		policy.Finding{Field: problem.Field}.IsAboutRequest()
	if !r.listed || isAboutRequest {
		return problem
	}
	source := r.sources[index]
	problem.Field = strings.TrimSuffix(fmt.Sprintf("items[%d].%s", source.position, problem.Field), ".")
	if r.draftHasOneItem() {
		return problem
	}
	label := fmt.Sprint("Item ", source.position+1)
	name = cmp.Or(source.bundleName, name)
	// The name is shown only if it is one, since an error never repeats what else was typed.
	if plainName.MatchString(name) {
		label += " (" + name + ")"
	}
	problem.Message = label + ": " + problem.Message
	return problem
}

// draftHasOneItem counts a bundle as one item, as the requester does.
func (r resolvedItems) draftHasOneItem() bool { return r.sources[len(r.sources)-1].position == 0 }

var plainName = regexp.MustCompile(`^[a-z0-9][a-z0-9_.-]{0,62}$`)

// invalidItem returns a refusal of one field of an item.
func (r resolvedItems) invalidItem(index int, field, message string) error {
	located := r.locate(index, r.items[index].name(), catalog.FieldError{Field: field, Message: message})
	return InvalidField(located.Field, located.Message)
}

// checkBelongTogether refuses items of different teams or environments, and two items for one resource.
func (r resolvedItems) checkBelongTogether() error {
	first := r.items[0]
	seen := map[string]int{}
	for i, s := range r.items {
		switch {
		case s.requestingTeam() != first.requestingTeam() || s.draft.Environment.Name != first.draft.Environment.Name:
			return r.invalidItem(i, "", fmt.Sprintf("It is of team %s in %s, and the first item is of team %s in %s. "+
				"A request is for one team and one environment, so make a request for each.",
				s.requestingTeam(), s.draft.Environment.Name, first.requestingTeam(), first.draft.Environment.Name))
		case s.owningTeam() != first.owningTeam():
			return r.invalidItem(i, "transfer_to",
				"A request transfers all its items to the same team, or none of them. Make a separate request for this one.")
		case s.draft.Action.Adds():
			continue // checkFitsSiblings compares those, once their names are known.
		}
		id := inventory.ResourceID(s.repo.Name, s.draft.Previous.Path())
		if earlier, twice := seen[id]; twice {
			return r.invalidItem(i, "resource", fmt.Sprintf("Item %d is for the same resource. Remove one.", earlier+1))
		}
		seen[id] = r.sources[i].position
	}
	return nil
}

// owningTeam is the team that has the resource after the change.
func (s resolvedDraft) owningTeam() string { return s.draft.Renames.Present(s.draft.Team.Name) }

// requestingTeam differs from owningTeam only in a transfer.
func (s resolvedDraft) requestingTeam() string {
	if s.draft.Previous != nil {
		return s.draft.Renames.Present(s.draft.Previous.Team)
	}
	return s.owningTeam()
}

// name is the resource's name. For a new one it is as typed, and has not been checked.
func (s resolvedDraft) name() string {
	if s.draft.Previous != nil {
		return s.draft.Previous.Name
	}
	name, _ := s.draft.Inputs["name"].(string)
	return strings.TrimSpace(name)
}

func (s resolvedDraft) templateName() string {
	if s.draft.Previous != nil {
		return s.draft.Previous.Template
	}
	return s.draft.Template.Name
}

// firstAndCount returns the first error's message, and says how many more there are.
func firstAndCount(fields []catalog.FieldError) string {
	if more := len(fields) - 1; more > 0 {
		return fmt.Sprintf("%s (And %d more.)", fields[0].Message, more)
	}
	return fields[0].Message
}
