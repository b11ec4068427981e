package workflow

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"countersign/catalog"
	"countersign/portal/internal/textutil"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// HistoryEntry says what one request about a resource changes, and why.
type HistoryEntry struct {
	Request string
	// Summary reads like "Edit, upgrade to version 2".
	Summary string
	// Reason is empty if the request is another team's, as reasons stay with the team that gave them.
	Reason string
	// Before and After hold the settings that an update changes. Those pass to a new owner with the resource.
	Before, After catalog.Answers
}

// ResourceHistory has an entry for each of the resource's requests, in the same order.
func (p *Portal) ResourceHistory(ctx context.Context, resource *ResourceDetail) ([]HistoryEntry, error) {
	reader := p.db.Read(ctx)
	entries := make([]HistoryEntry, len(resource.Requests))
	// held has a hash of each set of settings that the resource has had.
	held := map[string]bool{}
	for i, request := range slices.Backward(resource.Requests) {
		req := &loadedRequest{Request: store.Request{ID: request.ID, Revision: request.Revision}}
		if err := req.loadRevision(reader); err != nil {
			return nil, err
		}
		proposed := req.itemFor(request.Resource)
		if proposed == nil {
			// A revision has dropped the resource from the request since it was listed.
			entries[i] = HistoryEntry{Request: request.ID}
			continue
		}
		answers := textutil.Hash(string(store.Encode(proposed.Inputs())))
		entry := HistoryEntry{Request: request.ID, Summary: summarise(request, proposed, held[answers])}
		isOpen := !slices.Contains(resource.Closed, request.ID)
		if isOpen {
			entry.Reason = req.reason
		}
		if isOpen || request.State == Merged {
			entry.Before, entry.After = editedAnswers(request, proposed)
		}
		if request.State == Merged {
			held[answers] = true
		}
		entries[i] = entry
	}
	return entries, nil
}

func editedAnswers(request RequestRow, proposed *proposal.Proposal) (before, after catalog.Answers) {
	if request.Action != Update {
		return nil, nil
	}
	before, after = catalog.Answers{}, proposed.ChangedInputs()
	for name := range after {
		before[name] = proposed.PreviousInputs()[name]
	}
	return before, after
}

// summarise lists what a request does. HeldBefore says that the resource has had the same settings before.
func summarise(request RequestRow, proposed *proposal.Proposal, heldBefore bool) string {
	bySystem := request.Requester.ID == systemID
	switch {
	case request.Action == Delete && bySystem:
		return "Remove on expiry"
	case request.Action != Update:
		return textutil.Capitalise(string(request.Action))
	case bySystem && proposed.Before().Stage != proposed.After().Stage:
		return "Put back the protection of its data"
	case bySystem && len(proposed.Before().Files) == 0:
		return "Put back its files"
	}
	var parts []string
	add := func(applies bool, part string) {
		if applies {
			parts = append(parts, part)
		}
	}
	before, after, edited := proposed.Before(), proposed.After(), len(proposed.ChangedInputs()) > 0
	add(before.Team != after.Team, "transfer to team "+after.Team)
	add(edited && heldBefore, "restore earlier settings")
	add(edited && !heldBefore, "edit")
	add(before.Version != after.Version, fmt.Sprintf("upgrade to version %d of its template", after.Version))
	add(before.Team == after.Team && before.Observed == after.Observed && !maps.Equal(before.Tags, after.Tags),
		"update its tags")
	add(before.Observed && !after.Observed, "start managing it")
	add(!reflect.DeepEqual(before.EffectiveLifetime(), after.EffectiveLifetime()), lifetimeChange(proposed))
	add(before.Service != after.Service && after.Service != "", "add it to the service "+after.Service)
	add(before.Service != "" && after.Service == "", "take it out of the service "+before.Service)
	add(len(proposed.Terms.Exceptions) > 0, "add an exception")
	add(len(proposed.HandEdits) > 0, "discard a hand edit")
	add(len(parts) == 0, "bring its files up to date")
	return textutil.Capitalise(strings.Join(parts, ", "))
}

func lifetimeChange(proposed *proposal.Proposal) string {
	before, after := proposed.Before().Lifetime, proposed.After().Lifetime
	switch {
	case after == nil:
		return "remove its lifetime"
	case before == nil:
		return "set a lifetime of " + after.TTL
	case proposed.Terms.Shorten && proposed.StartsShorterLifetime():
		return "shorten its lifetime to " + after.TTL
	case before.Term != after.Term:
		return "extend with a new lifetime of " + after.TTL
	}
	return "change what happens to its data on expiry"
}

// ResourceFingerprint changes whenever the resource or a request about it does, and every minute, as times
// on its page are relative. It reads no file, and so suits a page that polls.
func (p *Portal) ResourceFingerprint(ctx context.Context, a Actor, id string) (string, error) {
	reader := p.db.Read(ctx)
	row, err := VisibleResource(reader, a, id)
	if err != nil {
		return "", err
	}
	requests, err := reader.RequestVersions(id, MaxPageSize)
	minute := p.now().Truncate(time.Minute)
	return textutil.Hash(string(store.Encode(row) + store.Encode(requests) + store.Encode(minute)))[:16], err
}
