package simulation

import (
	"slices"
	"testing"

	"countersign/gitwriter"
	"countersign/portal"
)

// ledger is what people did and were told, kept apart from the portal's own account of it.
// It tells the time by the target's head.
type ledger struct {
	requests []*entry
	byHand   []gitwriter.SHA
}

type submission struct {
	by    account
	draft portal.Draft
	key   string
}

type entry struct {
	submission
	id string
	// authors are humans.
	authors   []string
	revision  int
	approvals []approval
	// outages are when it could merge only past a broken policy.
	outages []period
}

// period covers the commits after from, up to and including to. With to "" it has not ended.
type period struct{ from, to gitwriter.SHA }

// approval is who approved, the page that they saw, and how long they stood by it.
type approval struct {
	by   account
	seen *portal.Request
	period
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
	l.requests = append(l.requests, &entry{submission: sent, id: r.ID, authors: slices.Clone(sent.by.humans), revision: 1})
}

func (l *ledger) revised(r *portal.Request, by account, head gitwriter.SHA) {
	e := l.entry(r.ID)
	e.authors, e.revision = append(e.authors, by.humans...), e.revision+1
	l.endApprovals(r.ID, head, func(a approval) bool { return a.seen.Digest != r.Digest })
}

func (l *ledger) approved(seen *portal.Request, by account, head gitwriter.SHA) {
	if e := l.entry(seen.ID); e != nil {
		e.approvals = append(e.approvals, approval{by, seen, period{from: head}})
	}
}

func (l *ledger) endApprovals(id string, head gitwriter.SHA, ends func(approval) bool) {
	e := l.entry(id)
	for i := 0; e != nil && i < len(e.approvals); i++ {
		if a := &e.approvals[i]; a.to == "" && ends(*a) {
			a.to = head
		}
	}
}

func (l *ledger) heldByPolicy(id string, outage period) {
	e := l.entry(id)
	e.outages = append(e.outages, outage)
}

func (l *ledger) pushedByHand(commit gitwriter.SHA) { l.byHand = append(l.byHand, commit) }
