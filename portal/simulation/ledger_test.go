package simulation

import (
	"slices"
	"testing"

	"countersign/portal"
)

// ledger is what people did and were told, kept apart from the portal's own account of it.
type ledger struct {
	requests []*entry
	// stale holds requests as they were before a revision.
	stale []*portal.Request
}

type submission struct {
	by    portal.Actor
	draft portal.Draft
	key   string
}

type entry struct {
	submission
	id        string
	authors   []string
	approvals []approval
}

// approval is who approved, and the page that they saw.
type approval struct {
	by   portal.Actor
	seen *portal.Request
}

func (l *ledger) entry(id string) *entry {
	if i := slices.IndexFunc(l.requests, func(e *entry) bool { return e.id == id }); i >= 0 {
		return l.requests[i]
	}
	return nil
}

func (l *ledger) accepted(t *testing.T, sent submission, r *portal.Request) {
	if l.entry(r.ID) != nil {
		return
	}
	if slices.ContainsFunc(l.requests, func(e *entry) bool { return e.key == sent.key }) {
		t.Errorf("guarantee 5: one submission made a second request, %s", r.ID)
	}
	l.requests = append(l.requests, &entry{submission: sent, id: r.ID, authors: []string{sent.by.ID}})
}

func (l *ledger) revised(before *portal.Request, by portal.Actor) {
	e := l.entry(before.ID)
	e.authors, l.stale = append(e.authors, by.ID), append(l.stale, before)
}

func (l *ledger) approved(seen *portal.Request, by portal.Actor) {
	if e := l.entry(seen.ID); e != nil {
		e.approvals = append(e.approvals, approval{by, seen})
	}
}
