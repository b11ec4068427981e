package portal

import (
	"context"
	"errors"
	"fmt"
	"time"

	"countersign/gitwriter"
	"countersign/portal/store"
)

// Request returns a request that the actor may see.
func (p *Portal) Request(ctx context.Context, a Actor, id string) (request *Request, err error) {
	err = p.db.Snapshot(ctx, func(r store.Reader) error {
		d, err := loadDocket(r, id)
		if err != nil {
			return err
		}
		if err := d.maySee(r, a); err != nil {
			return err
		}
		events, err := r.RequestEvents(id)
		if err != nil {
			return err
		}
		row, err := p.row(d.Request, d.step)
		request = &Request{
			RequestRow: row, Repository: d.Repository, Target: d.proposal.Change.Branch, Authors: d.authors,
			Summary: d.proposal.Summary, Reason: d.reason, Inputs: d.proposal.Inputs(), PreviousInputs: d.proposal.PreviousInputs(),
			Files: d.proposal.Files, Outputs: d.proposal.Outputs(), Timeline: timeline(events), Can: d.permissions(a),
			Reviews: mapSlice(d.reviews, func(r standingReview) Review { return r.Review }),
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return request, nil
}

func (p *Portal) row(stored store.Request, step store.Step) (RequestRow, error) {
	row := RequestRow{
		ID: stored.ID, Action: Action(stored.Action), State: State(stored.State), Template: stored.Template, Name: stored.Name,
		Team: stored.Team, Environment: stored.Environment, Resource: stored.ResourceID, Title: stored.Title,
		Revision: stored.Revision, Digest: stored.Digest, Blocked: stored.Blocked, Bypass: stored.Bypass,
		Landed: gitwriter.SHA(step.Landed), CreatedAt: stored.CreatedAt.UTC(), UpdatedAt: stored.ActiveAt.UTC(),
	}
	var authors []Person
	if err := errors.Join(decode(stored.Authors, &authors), decode(stored.Decision, &row.Policy), decode(stored.Seats, &row.Seats)); err != nil {
		return RequestRow{}, err
	}
	row.Requester = authors[0]
	row.Standing = standing(row, stored.Cause, stored.Obstacle)
	if step.MRURL != "" {
		row.MergeRequest = &MergeRequest{URL: step.MRURL, Branch: step.Branch, External: step.MRNumber != 0}
		if !row.MergeRequest.External {
			// The portal's address may have changed since.
			row.MergeRequest.URL = p.pageURL(row.ID)
		}
	}
	return row, nil
}

func timeline(events []store.Event) []Event {
	var shown []Event
	for _, e := range events {
		// Clearing is the audit chain's concern; to a reader it is part of merging.
		if EventKind(e.Kind) != EventCleared {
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
	EventReviewLapsed:     "let an approval lapse",
	EventFullyApproved:    "queued it for merging",
	EventReopened:         "returned it to review",
	EventCancelled:        "cancelled the request",
	EventOutdated:         "marked it outdated",
	EventBlocked:          "blocked the merge",
	EventFailed:           "could not go on",
	EventRetried:          "retried",
	EventMerged:           "merged the change",
	EventBypassed:         "found a bypass",
}

func eventText(e store.Event) string {
	switch kind := EventKind(e.Kind); kind {
	case EventRevised:
		return fmt.Sprintf("made revision %d", e.Revision)
	case EventPublished:
		return fmt.Sprintf("pushed revision %d", e.Revision)
	case EventApproved:
		return fmt.Sprintf("approved revision %d", e.Revision)
	default:
		return eventTexts[kind]
	}
}

// Alerts lists, newest first, what reached a repository without approval in the last 30 days.
func (p *Portal) Alerts(ctx context.Context, a Actor) ([]Alert, error) {
	if !a.Oversees() {
		return nil, nil
	}
	kinds := []string{string(EventBypassed), string(EventOutsideChange)}
	events, err := p.db.Read(ctx).RecentEvents(kinds, p.now().Add(-30*24*time.Hour), 50)
	return mapSlice(events, func(e store.Event) Alert {
		return Alert{At: e.At.UTC(), Request: e.RequestID, Commit: gitwriter.SHA(e.CommitSHA), Message: e.Note}
	}), err
}
