// Package accessreview runs access reviews, in which SecOps ask teams to keep or drop each of their resources by a
// deadline. Dropping a resource opens an ordinary delete request.
//
// Start reading at Service.Start, and then Service.Answer.
package accessreview

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"countersign/portal/internal/sliceutil"
	"countersign/portal/internal/textutil"
	"countersign/portal/store"
	"countersign/portal/workflow"
)

const (
	maxItems       = 10_000
	maxTitleLength = 200
)

// Service starts, shows and closes access reviews, and takes their answers. It keeps no state of its own.
type Service struct {
	portal  *workflow.Portal
	backend workflow.Backend
	db      *store.DB
}

// New returns the service for a portal whose Options.Features include Register.
func New(p *workflow.Portal) Service {
	return Service{portal: p, backend: p.Backend(), db: p.Backend().DB()}
}

// Review asks owners to keep or drop each of some resources by a deadline.
type Review struct {
	ID, Title string
	// Scope is its filter in words.
	Scope     string
	Author    workflow.Person
	CreatedAt time.Time
	// Deadline is the end of its last day, in UTC.
	Deadline time.Time
	ClosedAt *time.Time
	Overdue  bool
	// The counts cover the teams that the viewer sees. Mine are the unanswered ones that they can answer.
	Total, Kept, Dropping, Dropped, NotDropped, Unanswered, Mine int
	MayClose                                                     bool
}

// LastDay is the last day on which an answer is on time.
func (r Review) LastDay() time.Time { return r.Deadline.AddDate(0, 0, -1) }

// Tally reads like "2 kept, 1 being dropped, 0 dropped, 3 unanswered".
func (r Review) Tally() string {
	tally := fmt.Sprintf("%d kept, ", r.Kept)
	if r.Dropping > 0 {
		tally += fmt.Sprintf("%d being dropped, ", r.Dropping)
	}
	tally += fmt.Sprintf("%d dropped, ", r.Dropped)
	if r.NotDropped > 0 {
		tally += fmt.Sprintf("%d not dropped, ", r.NotDropped)
	}
	return tally + fmt.Sprintf("%d unanswered", r.Unanswered)
}

// Waiting counts the open reviews in which the actor has a resource to keep or drop.
func (s Service) Waiting(ctx context.Context, a workflow.Actor) (int, error) {
	if a.Machine || len(a.Teams) == 0 {
		return 0, nil
	}
	return s.db.Read(ctx).CountWaitingAccessReviews(a.Teams)
}

// Start asks the owners of the matching resources to answer by a last day, written YYYY-MM-DD.
func (s Service) Start(
	ctx context.Context, a workflow.Actor, title string, f workflow.Filter, lastDay string,
) (id string, err error) {
	if !a.IsSecOps() {
		return "", workflow.Refuse(workflow.Forbidden, workflow.ReasonSecOpsRequired,
			"Only SecOps can start an access review.")
	}
	// A review of a repository that is only partly read would leave resources out.
	if err := s.portal.Ready(ctx); err != nil {
		return "", err
	}
	query, _, err := s.backend.ResourceQuery(a, workflow.ResourceFilter{Filter: f})
	if err != nil {
		return "", err
	}
	review, err := newReview(a, title, f, lastDay, s.portal.Now())
	if err != nil {
		return "", err
	}
	return review.ID, s.db.Write(ctx, func(tx store.Tx) error {
		resources, err := tx.ResourceLabels(query)
		switch {
		case err != nil:
			return err
		case len(resources) == 0:
			return workflow.InvalidField("", "No resource matches. Widen the filter.")
		case len(resources) > maxItems:
			return workflow.InvalidField("", fmt.Sprintf(
				"%d resources match, which is over the limit of 10,000 for one review. Narrow the filter.", len(resources)))
		}
		items := sliceutil.Map(resources, func(r store.Resource) store.AccessItem {
			return store.AccessItem{
				ReviewID: review.ID, ResourceID: r.ID, Template: r.Template, Name: r.Name, Team: r.Team,
				Environment: r.Environment, Grants: "null", DecidedBy: "null",
			}
		})
		if err := tx.SaveAccessReview(review, items...); err != nil {
			return err
		}
		note := fmt.Sprintf("%s (%s): %d resources, %s.", review.Title, review.ID, len(resources), review.Scope)
		if err := s.recordEvent(tx, a, workflow.EventAccessReviewStarted, note); err != nil {
			return err
		}
		return s.notifyOwners(ctx, tx, review, "Access review")
	})
}

// newReview checks the title and the last day.
func newReview(
	a workflow.Actor, title string, f workflow.Filter, lastDay string, now time.Time,
) (store.AccessReview, error) {
	if err := workflow.CheckRequiredText("title", title); err != nil {
		return store.AccessReview{}, err
	}
	// The title heads other people's pages, so it keeps nothing that could reorder their text.
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Bidi_Control, r) }
	title = strings.Join(strings.FieldsFunc(title, isGap), " ")
	if len(title) > maxTitleLength {
		return store.AccessReview{}, workflow.InvalidField("title", "The title is over the limit of 200 bytes. Shorten it.")
	}
	day, err := time.Parse(time.DateOnly, strings.TrimSpace(lastDay))
	deadline := day.AddDate(0, 0, 1)
	if err != nil || !deadline.After(now) || deadline.After(now.AddDate(1, 0, 1)) {
		return store.AccessReview{}, workflow.InvalidField("deadline",
			"Give the last day as YYYY-MM-DD, from today to a year ahead.")
	}
	warning := min(3*24*time.Hour, deadline.Sub(now)/4)
	return store.AccessReview{
		ID: "rev-" + strings.ToLower(rand.Text()[:10]), Title: title, Scope: scopeInWords(f),
		Author: store.Encode(a.Person), CreatedAt: now, Deadline: deadline, RemindAt: new(deadline.Add(-warning)),
	}, nil
}

func scopeInWords(f workflow.Filter) string {
	words := "every " + cmp.Or(f.Template, "resource")
	for _, part := range [][2]string{
		{" of team ", f.Team}, {" in ", f.Environment}, {" whose name holds ", strings.TrimSpace(f.Search)},
	} {
		if part[1] != "" {
			words += part[0] + part[1]
		}
	}
	return words
}

func (s Service) recordEvent(tx store.Tx, a workflow.Actor, kind workflow.EventKind, note string) error {
	_, err := workflow.AppendEvent(tx, a.Person, store.Event{At: s.portal.Now(), Kind: string(kind), Note: note})
	return err
}

// Close ends a review, and freezes each item's answer. A drop that is still pending ends as its request does.
func (s Service) Close(ctx context.Context, a workflow.Actor, id string) error {
	if !a.IsSecOps() {
		return workflow.Refuse(workflow.Forbidden, workflow.ReasonSecOpsRequired, "Only SecOps can close an access review.")
	}
	return s.db.Write(ctx, func(tx store.Tx) error {
		review, items, err := s.load(tx.Reader, a, id)
		if err != nil {
			return err
		}
		if review.ClosedAt != nil {
			return nil
		}
		for _, item := range items {
			item.Team = item.Owner
			item.FinalOutcome = string(outcomeOf(item))
			if err := tx.SaveAccessItem(item.AccessItem); err != nil {
				return err
			}
		}
		row, err := tx.AccessReview(id)
		if err != nil {
			return err
		}
		row.ClosedAt = new(s.portal.Now())
		row.RemindAt = nil
		if err := tx.SaveAccessReview(row); err != nil {
			return err
		}
		closed, _, err := s.load(tx.Reader, a, id)
		if err != nil {
			return err
		}
		note := fmt.Sprintf("%s (%s): %s.", review.Title, id, closed.Tally())
		return s.recordEvent(tx, a, workflow.EventAccessReviewClosed, note)
	})
}

// List returns the reviews, among the last fifty, that cover a team that the actor may see.
func (s Service) List(ctx context.Context, a workflow.Actor) (reviews []Review, err error) {
	r := s.db.Read(ctx)
	rows, err := r.AccessReviews(workflow.DefaultPageSize)
	for _, row := range rows {
		if review, _, err := s.load(r, a, row.ID); err == nil {
			reviews = append(reviews, review)
		} else if workflow.KindOf(err) != workflow.NotFound {
			return nil, err
		}
	}
	return reviews, err
}

// load reads a review, with the items of the teams that the actor may see.
func (s Service) load(
	r store.Reader, a workflow.Actor, id string,
) (review Review, items []store.AccessItemStatus, err error) {
	row, err := r.AccessReview(textutil.Printable(id))
	if err == nil {
		items, err = r.AccessItems(row.ID, "")
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return review, nil, err
	}
	items = slices.DeleteFunc(items, func(item store.AccessItemStatus) bool { return !a.SeesTeam(item.Owner) })
	if len(items) == 0 {
		return review, nil, workflow.Refuse(workflow.NotFound, workflow.ReasonAccessReviewNotFound,
			"There is no such access review, or it covers none of your teams.")
	}
	review = Review{
		ID: row.ID, Title: row.Title, Scope: row.Scope, CreatedAt: row.CreatedAt.UTC(), Deadline: row.Deadline.UTC(),
		ClosedAt: row.ClosedAt,
		Total:    len(items), MayClose: a.IsSecOps() && row.ClosedAt == nil,
	}
	for _, item := range items {
		switch outcomeOf(item) {
		case Kept:
			review.Kept++
		case Unanswered:
			review.Unanswered++
			if mayAnswer(a, review, item) == nil {
				review.Mine++
			}
		case Dropping:
			review.Dropping++
		case Dropped:
			review.Dropped++
		case NotDropped:
			review.NotDropped++
		}
	}
	review.Overdue = review.Unanswered > 0 && row.ClosedAt == nil && !s.portal.Now().Before(row.Deadline)
	err = store.Decode(row.Author, &review.Author)
	return review, items, err
}
