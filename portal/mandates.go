package portal

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"countersign/catalog"
	"countersign/policy"
	"countersign/portal/inventory"
	"countersign/portal/store"
)

// systemID is the author of the requests that the portal makes by itself. A person's id always holds an issuer.
const systemID = "countersign"

// A mandate lets such a request merge on the strength of an earlier approval.
const (
	mandateExpiry    = "expiry"
	mandateReprotect = "protection-restored"
)

// lookAgain is how soon the portal checks that a request of its own has done its job.
const lookAgain = 2 * time.Minute

// history says what stands in the way of a request of the portal's own.
type history struct {
	// underWay: one is open, or another request has merged a step.
	underWay bool
	// rejectedAt is when SecOps last stopped one since the resource changed.
	rejectedAt time.Time
}

func (r *ringing) history(ctx context.Context) (h history, err error) {
	requests, err := r.portal.db.Read(ctx).Requests(store.RequestQuery{Everything: true, Resource: r.resource.ID}, maxPageSize)
	if err != nil {
		return h, err
	}
	for _, request := range requests {
		if State(request.State) == Merged || State(request.State) == Cancelled {
			continue
		}
		d, err := r.portal.docket(ctx, request.ID)
		switch {
		case err != nil:
			return h, err
		case d.state() != Rejected:
			h.underWay = h.underWay || d.bySystem() || d.midway()
		case d.bySystem() && d.ActiveAt.After(h.rejectedAt) && r.concerns(d):
			h.rejectedAt = d.ActiveAt
		}
	}
	return h, nil
}

func (r *ringing) concerns(d *docket) bool {
	if r.Kind == store.AlarmExpired {
		return Action(d.Action) == Delete && !d.CreatedAt.Before(*r.resource.ExpiresAt)
	}
	return Action(d.Action) == Update
}

// actUnlessStopped opens a request unless one is under way. After a rejection it waits a week, and then only asks.
func (r *ringing) actUnlessStopped(ctx context.Context, act func(doubts []string) error) error {
	h, err := r.history(ctx)
	switch {
	case err != nil:
	case h.underWay || r.portal.now().Sub(h.rejectedAt) < 7*24*time.Hour:
	case h.rejectedAt.IsZero():
		err = act(nil)
	default:
		err = act([]string{"SecOps rejected this before."})
	}
	if kind := KindOf(err); kind == Invalid || kind == Conflict {
		return r.giveUp(ctx, err)
	} else if err != nil {
		return err
	}
	return r.portal.snooze(ctx, r.Alarm, lookAgain)
}

// giveUp tells SecOps, once a day, of what the portal cannot even ask for.
func (r *ringing) giveUp(ctx context.Context, cause error) error {
	subject := "Expired, and cannot be removed: "
	if r.Kind == store.AlarmUnprotected {
		subject = "Data is left unprotected: "
	}
	notice := r.portal.resourceNotice(r.resource, NoticeAlert, subject+r.label(), cause.Error())
	notice.Groups = append(notice.Groups, policy.SecOps)
	r.portal.log.Warn("a resource needs a request that cannot be made", "resource", r.ResourceID, "subject", notice.Subject, "cause", cause)
	r.At = r.portal.now().Add(24 * time.Hour)
	return r.portal.db.Write(ctx, func(tx store.Tx) error {
		if err := tx.SetAlarm(r.Alarm); err != nil {
			return err
		}
		return r.portal.notify(ctx, tx, notice)
	})
}

// expire removes a resource whose lifetime has ended: by itself if all is as it was approved, or else through a review.
func (r *ringing) expire(ctx context.Context) error {
	return r.actUnlessStopped(ctx, func(doubts []string) error {
		draft := Draft{Action: Delete, Resource: r.resource.ID, Reason: fmt.Sprintf("Its lifetime of %s has ended.", r.record.Lifetime.TTL)}
		draft.Terms = Terms{Destroy: r.record.Lifetime.OnExpiry == catalog.ExpiryDestroy, Confirm: r.resource.Name}
		assessed, err := r.assess(ctx, draft)
		if KindOf(err) == Invalid && draft.Terms.Destroy {
			draft.Terms = Terms{}
			assessed, err = r.assess(ctx, draft)
		}
		if err != nil {
			return err
		}
		if together, err := r.expireTogether(ctx, assessed.dependents); err != nil || together {
			return err
		}
		if len(assessed.dependents) > 0 {
			doubts = append(doubts, "It is still needed by "+someOf(mapSlice(assessed.dependents, tieLabel))+", which would break.")
			assessed.proposal.Breaks = mapSlice(assessed.dependents, func(t inventory.Tie) string { return t.ResourceID })
		}
		return r.open(ctx, assessed, mandateExpiry, doubts)
	})
}

// expireTogether reports whether the dependents are themselves about to expire, and so are worth a short wait.
func (r *ringing) expireTogether(ctx context.Context, dependents []inventory.Tie) (bool, error) {
	limit := r.resource.ExpiresAt.Add(30 * time.Minute)
	others, err := r.portal.db.Read(ctx).ResourcesByID(mapSlice(dependents, func(t inventory.Tie) string { return t.ResourceID }))
	outlives := func(other store.Resource) bool { return other.ExpiresAt == nil || other.ExpiresAt.After(limit) }
	return len(others) > 0 && r.portal.now().Before(limit) && !slices.ContainsFunc(others, outlives), err
}

func (r *ringing) reprotect(ctx context.Context) error {
	return r.actUnlessStopped(ctx, func(doubts []string) error {
		assessed, err := r.assess(ctx, Draft{
			Action: Update, Resource: r.resource.ID, reprotect: true,
			Reason: "A request allowed its data to be destroyed, and then went no further.",
		})
		if err != nil {
			return err
		}
		return r.open(ctx, assessed, mandateReprotect, doubts)
	})
}

func (r *ringing) author() Actor {
	return Actor{Person: Person{ID: systemID, Name: system.Name, Teams: []string{r.resource.Team}, Machine: true}}
}

// assess insists on the repository as it is now, and on the record that the alarm was set for.
func (r *ringing) assess(ctx context.Context, draft Draft) (*assessment, error) {
	repo, err := r.portal.repository(r.resource.Repository)
	if err != nil {
		return nil, err
	}
	if err := repo.refresh(ctx); err != nil {
		return nil, err
	}
	assessed, err := r.portal.assessDraft(ctx, r.author(), draft, asLastSeen)
	if now, readErr := r.portal.db.Read(ctx).Resource(r.resource.ID); readErr != nil || now.CommitSHA != r.resource.CommitSHA {
		return nil, refuse(Unavailable, "The resource has just changed.")
	}
	if err == nil && assessed.proposal == nil {
		err = assessed.refusal()
	}
	if err == nil && baseOf(assessed.proposal.Previous) != baseOf(&r.record) {
		err = refuse(Unavailable, "The resource has just changed.")
	}
	return assessed, err
}

func (r *ringing) open(ctx context.Context, assessed *assessment, mandate string, doubts []string) error {
	if !r.resource.Vouched {
		doubts = append(doubts, "Its record was changed outside Countersign, or no approval of it is known.")
	}
	if len(assessed.proposal.HandEdits) > 0 {
		doubts = append(doubts, "Its files were edited outside Countersign.")
	}
	d := r.portal.newDocket(r.author(), assessed, idempotency{})
	if len(doubts) == 0 {
		d.Mandate = mandate
	}
	assessed.reason = strings.Join(append([]string{assessed.reason}, doubts...), " ")
	return r.portal.db.Write(ctx, func(tx store.Tx) error {
		_, err := r.portal.open(ctx, tx, d, assessed)
		return err
	})
}
