package basket

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"countersign/portal/internal/sliceutil"
	"countersign/portal/store"
	"countersign/portal/workflow"
)

const (
	// keptFor is how long a basket lasts after its last change.
	keptFor        = 30 * 24 * time.Hour
	maxUnsubmitted = 50
	maxBytes       = 4 << 20
)

// Service stores, previews and submits baskets.
type Service struct {
	portal *workflow.Portal
	db     *store.DB
}

// New returns the Service of a portal.
func New(portal *workflow.Portal) Service { return Service{portal: portal, db: portal.Backend().DB()} }

// Summary is a basket as lists show it.
type Summary struct {
	ID, Team, Environment, Revises string
	ItemCount                      int
	ChangedAt                      time.Time
}

// Unsubmitted lists the actor's baskets, the last changed first.
func (s Service) Unsubmitted(ctx context.Context, a workflow.Actor) ([]Summary, error) {
	rows, err := s.db.Read(ctx).UnsubmittedBaskets(a.ID)
	return sliceutil.Map(rows, func(row store.Basket) Summary {
		return Summary{
			ID: row.ID, Team: row.Team, Environment: row.Environment, Revises: row.Revises, ItemCount: row.ItemCount,
			ChangedAt: row.ChangedAt,
		}
	}), err
}

// Start stores a new basket, and returns its id. If the actor has started the same one before and has not submitted it,
// Start returns that one, so that a double click or a reload makes no second basket.
func (s Service) Start(ctx context.Context, a workflow.Actor, b Basket) (id string, err error) {
	b.ID = hash([]string{a.ID, hash(b)})
	b.Nonce = rand.Text()
	return b.ID, s.db.Write(ctx, func(tx store.Tx) error {
		if err := tx.RemoveBasketsBefore(s.portal.Now().Add(-keptFor)); err != nil {
			return err
		}
		unsubmitted, err := tx.UnsubmittedBaskets(a.ID)
		if err != nil {
			return err
		}
		if _, exists := sliceutil.Find(unsubmitted, func(row store.Basket) bool { return row.ID == b.ID }); exists {
			return nil
		}
		if len(unsubmitted) >= maxUnsubmitted {
			return workflow.Refuse(workflow.Conflict, workflow.ReasonLimitReached, "You have %d baskets, which is the limit. "+
				"Submit or discard one first. They are listed under Team requests.", maxUnsubmitted)
		}
		return s.save(tx, a, b)
	})
}

// Get returns one of the actor's baskets.
func (s Service) Get(ctx context.Context, a workflow.Actor, id string) (Basket, error) {
	return read(s.db.Read(ctx), a, id)
}

func read(r store.Reader, a workflow.Actor, id string) (b Basket, err error) {
	row, err := r.Basket(a.ID, id)
	if errors.Is(err, store.ErrNotFound) {
		return b, workflow.Refuse(workflow.NotFound, workflow.ReasonFormNotFound,
			"You have no such basket. It was discarded, was left for 30 days, or is another account’s.")
	}
	if err != nil {
		return b, err
	}
	err = store.Decode(row.Content, &b)
	return b, err
}

// Change applies a change to the basket as it is now, so that changes from two tabs both count. It returns the result.
func (s Service) Change(ctx context.Context, a workflow.Actor, id string, change func(*Basket)) (b Basket, err error) {
	err = s.db.Write(ctx, func(tx store.Tx) error {
		b, err = read(tx.Reader, a, id)
		if err != nil {
			return err
		}
		if err := b.CheckUnsubmitted(); err != nil {
			return err
		}
		change(&b)
		return s.save(tx, a, b)
	})
	return b, err
}

// CheckUnsubmitted returns a refusal if the basket has been submitted.
func (b Basket) CheckUnsubmitted() error {
	if b.Request == "" {
		return nil
	}
	return workflow.Refuse(workflow.Conflict, workflow.ReasonWrongState,
		"This basket has already been submitted, as request %s.", b.Request)
}

func (s Service) save(tx store.Tx, a workflow.Actor, b Basket) error {
	if err := workflow.CheckItemCount("", len(b.Items)); err != nil {
		return err
	}
	content := store.Encode(b)
	if len(content) > maxBytes {
		return workflow.InvalidField("", "The basket is over the limit of 4 MiB. Put the rest into another request.")
	}
	return tx.SaveBasket(store.Basket{
		ID: b.ID, OwnerID: a.ID, Team: b.Team, Environment: b.Environment, ItemCount: len(b.Items), Revises: b.Revises,
		RequestID: b.Request, Content: content, ChangedAt: s.portal.Now(),
	})
}

// Discard deletes one of the actor's baskets.
func (s Service) Discard(ctx context.Context, a workflow.Actor, id string) error {
	return s.db.Write(ctx, func(tx store.Tx) error { return tx.RemoveBasket(a.ID, id) })
}

// Preview shows what submitting the basket would do.
func (s Service) Preview(ctx context.Context, a workflow.Actor, b Basket) (*workflow.Preview, error) {
	if b.Revises != "" {
		return s.portal.PreviewRevision(ctx, a, b.Revises, b.amendment())
	}
	return s.portal.Preview(ctx, a, b.draft())
}

// Submit opens or revises the request, and returns its id. ItemsID names the items that the person has seen.
func (s Service) Submit(ctx context.Context, a workflow.Actor, b Basket, itemsID string) (string, error) {
	switch {
	case itemsID != b.ItemsID():
		return "", workflow.Refuse(workflow.Conflict, workflow.ReasonStaleRevision,
			"The items have changed since this page was loaded, perhaps in another tab. Check them, then submit again.")
	case len(b.Items) == 0:
		return "", workflow.InvalidField("", "There is nothing to request. Add a resource first.")
	}
	r, err := s.send(ctx, a, b)
	if err != nil {
		return "", err
	}
	// The request exists now, so this must happen even if the browser has gone away.
	_, err = s.Change(context.WithoutCancel(ctx), a, b.ID, func(now *Basket) {
		// An item that another tab added meanwhile is not in the request, and so must not vanish with the basket.
		if now.ItemsID() == itemsID {
			*now = Basket{ID: b.ID, Request: r.ID}
		}
	})
	if workflow.KindOf(err) != "" {
		return r.ID, nil // Another tab has submitted or discarded it.
	}
	return r.ID, err
}

func (s Service) send(ctx context.Context, a workflow.Actor, b Basket) (*workflow.Request, error) {
	if b.Revises == "" {
		// With this idempotency key, a double click makes one request.
		return s.portal.Submit(ctx, a, b.draft(), "basket-"+hash(b))
	}
	amendment := b.amendment()
	amendment.Revision = b.Revision
	revised, refusal := s.portal.Revise(ctx, a, b.Revises, amendment)
	if workflow.ReasonOf(refusal) != workflow.ReasonStaleRevision {
		return revised, refusal
	}
	current, err := s.portal.Request(ctx, a, b.Revises)
	if err != nil {
		return nil, err
	}
	// If the newer revision is exactly this basket, the person only clicked twice.
	preview, err := s.Preview(ctx, a, b)
	if err == nil && preview.Digest == current.Digest && b.Reason == current.Reason {
		return current, nil
	}
	if _, err := s.Change(ctx, a, b.ID, func(now *Basket) { now.Revision = current.Revision }); err != nil {
		return nil, err
	}
	return nil, workflow.Refuse(workflow.Conflict, workflow.ReasonStaleRevision,
		"Someone revised request %s meanwhile. Your items are kept below. If you submit them again, "+
			"they replace that revision.", b.Revises)
}
