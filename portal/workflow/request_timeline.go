package workflow

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"countersign/gitwriter"
	"countersign/portal/store"
)

// A page of a timeline ends at whichever of these limits comes first.
const (
	timelineEvents = 100
	timelineBytes  = 128 << 10
)

// Event is one line of a timeline.
type Event struct {
	At time.Time
	// Actor is a person's name, or "Countersign".
	Actor string
	Kind  EventKind
	// Text follows the actor's name: "approved revision 2".
	Text string
	// Note is the actor's own words, or the portal's reason.
	Note   string
	Digest string
	Commit gitwriter.SHA
}

// Timeline returns a page of a request's events, oldest first. An empty cursor gives the newest
// page, and each page's Next leads to the one before it.
func (p *Portal) Timeline(ctx context.Context, a Actor, id, cursor string) (page Page[Event], err error) {
	err = p.withVisibleRequest(ctx, a, id, func(r store.Reader, _ *loadedRequest) error {
		page, err = timelinePage(r, id, cursor)
		return err
	})
	return page, err
}

func timelinePage(r store.Reader, request, cursor string) (page Page[Event], err error) {
	before := int64(math.MaxInt64)
	if cursor != "" {
		before, err = strconv.ParseInt(cursor, 10, 64)
		if err != nil {
			return page, InvalidCursor()
		}
	}
	events, more, err := r.LatestRequestEvents(request, before, timelineEvents, timelineBytes)
	slices.Reverse(events)
	if more {
		page.Next = strconv.FormatInt(events[0].Seq, 10)
	}
	page.Items = timeline(events)
	return page, err
}

func timeline(events []store.Event) []Event {
	var shown []Event
	for _, e := range events {
		// The final check matters to auditors. To a reader of the timeline it is just part of merging.
		if EventKind(e.Kind) != EventFinalCheckPassed {
			shown = append(shown, Event{
				At: e.At.UTC(), Actor: e.ActorName, Kind: EventKind(e.Kind), Text: eventText(e),
				Note: e.Note, Digest: e.Digest, Commit: gitwriter.SHA(e.CommitSHA),
			})
		}
	}
	return shown
}

var eventTexts = map[EventKind]string{
	EventSubmitted:        "submitted the request",
	EventCommented:        "commented",
	EventChangesRequested: "asked for changes",
	EventRejected:         "rejected the request",
	EventReviewWithdrawn:  "withdrew their review",
	EventReviewLapsed:     "dropped an approval that was too old",
	EventApprovalsReset:   "reset its approvals",
	EventFullyApproved:    "queued it for merging",
	EventReopened:         "returned it to review",
	EventCancelled:        "cancelled the request",
	EventOutdated:         "marked it outdated",
	EventBlocked:          "blocked the merge",
	EventFailed:           "marked it failed",
	EventRetried:          "retried",
	EventPlanned:          "received the plan",
	EventApplying:         "told Atlantis to apply",
	EventApplied:          "saw that it was applied",
	EventAssigned:         "assigned it to themselves",
	EventUnassigned:       "unassigned themselves",
	EventStepMerged:       "merged a step",
	EventStepConfirmed:    "confirmed that the step was applied",
	EventExceptionGranted: "recorded an exception",
	EventMerged:           "merged the change",
	EventBypassed:         "found that approval was bypassed",

	EventEmergencyRequested:   "asked for it as emergency access",
	EventEmergencyJustified:   "found the emergency access justified",
	EventEmergencyUnjustified: "found the emergency access unjustified",
	EventEmergencyEnded:       "ended the emergency access early",
}

func eventText(e store.Event) string {
	kind := EventKind(e.Kind)
	switch kind {
	case EventRevised:
		return fmt.Sprintf("made revision %d", e.Revision)
	case EventBranchPushed:
		return fmt.Sprintf("pushed the branch for revision %d", e.Revision)
	case EventApproved:
		return fmt.Sprintf("approved revision %d", e.Revision)
	case EventMerged, EventStepMerged:
		// Only a merge that Countersign did not see through itself has a note.
		if e.Note != "" {
			return "found that it had merged"
		}
	}
	return eventTexts[kind]
}
