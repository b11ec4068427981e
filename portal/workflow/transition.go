package workflow

import (
	"context"
	"strings"
	"time"

	"countersign/portal/internal/sliceutil"
	"countersign/portal/inventory"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// transition changes one request inside a write transaction. The request, its audit events, its notifications and the
// job that follows from them all commit together or not at all.
type transition struct {
	*loadedRequest
	portal *Portal
	ctx    context.Context
	tx     store.Tx
	now    time.Time
	// requeue says that the request's job must run again.
	requeue bool
	// before is the request as the transition found it, to work out whom to notify.
	before requestSnapshot
	// actor is the person who caused the transition, if any, and actorComment is what they wrote.
	actor        Person
	actorComment string
	// policyResult is set when the transition is repeated because it needed a decision. See withPolicy.
	policyResult *policyResult
}

// updateRequest applies a transition to a request, in a transaction of its own.
func (p *Portal) updateRequest(ctx context.Context, id string, apply func(*transition) error) error {
	return p.withPolicy(ctx, apply, func(apply func(*transition) error) error {
		return p.db.Write(ctx, func(tx store.Tx) error { return p.updateRequestIn(ctx, tx, id, apply) })
	})
}

// updateAs is updateRequest for a person's action. It returns the request as they now see it.
func (p *Portal) updateAs(ctx context.Context, a Actor, id string, apply func(*transition) error) (*Request, error) {
	if err := p.updateRequest(ctx, id, apply); err != nil {
		return nil, err
	}
	return p.Request(ctx, a, id)
}

// updateRequestIn applies a transition within the caller's transaction. Such a transition cannot run policy.
func (p *Portal) updateRequestIn(ctx context.Context, tx store.Tx, id string, apply func(*transition) error) error {
	req, err := loadRequest(tx.Reader, id)
	if err != nil {
		return err
	}
	return p.applyTransition(ctx, tx, req, apply)
}

// applyTransition is updateRequestIn for a request that has been loaded in the same transaction.
func (p *Portal) applyTransition(
	ctx context.Context, tx store.Tx, req *loadedRequest, apply func(*transition) error,
) error {
	t := &transition{loadedRequest: req, portal: p, ctx: ctx, tx: tx, now: p.now(), before: p.snapshot(req)}
	if err := apply(t); err != nil {
		return err
	}
	return t.save()
}

// requeue makes a request's job run again.
func (p *Portal) requeue(ctx context.Context, tx store.Tx, id string) error {
	return p.updateRequestIn(ctx, tx, id, func(t *transition) error {
		t.requeue = true
		return nil
	})
}

// record appends an event about the request to the audit log.
func (t *transition) record(by Person, kind EventKind, note string) error {
	return t.recordCommit(by, kind, "", note)
}

// recordCommit is record for an event that names a commit.
func (t *transition) recordCommit(by Person, kind EventKind, commit, note string) error {
	_, err := t.appendEvent(by, kind, commit, note)
	return err
}

func (t *transition) appendEvent(by Person, kind EventKind, commit, note string) (store.Event, error) {
	return AppendEvent(t.tx, by, store.Event{
		At: t.now, Kind: string(kind), CommitSHA: commit, Note: note,
		RequestID: t.ID, Revision: t.Revision, Digest: t.Digest, PolicyRevision: t.PolicyRevision,
	})
}

// recordAction records what a person did. That also keeps the request from being closed as idle.
func (t *transition) recordAction(by Actor, kind EventKind, comment string) error {
	t.ActiveAt = t.now
	t.actor, t.actorComment = by.Person, comment
	return t.record(by.Person, kind, noteBy(by.Person, comment))
}

func (t *transition) clearObstacle() { t.Obstacle, t.Blocked = "", false }

// save writes the request and all that is derived from it, and queues its notifications and its job.
func (t *transition) save() error {
	if err := t.notifyOfChanges(); err != nil {
		return err
	}
	t.updateBinding()
	tally := t.tally()
	t.Authors = store.Encode(t.authors)
	t.Assignee = store.Encode(t.assignee)
	t.Decision = store.Encode(t.decision)
	t.Plan = store.Encode(t.plan)
	if t.emergency != nil {
		t.Emergency = store.Encode(t.emergency)
	}
	t.RequiredApprovals = store.Encode(tally.required)
	if t.applyState.NewPlanReview == planRejected {
		t.RequiredApprovals = store.Encode(t.applyState.MergedOn.Required)
	}
	t.DueAt = t.nextDeadline()
	t.step.ApplyState = store.Encode(t.applyState)
	if t.requeue {
		t.Version++
		if err := t.portal.enqueue(t.ctx, t.tx, t.loadedRequest); err != nil {
			return err
		}
	}
	if err := t.tx.SaveRequest(&t.Request); err != nil {
		return err
	}
	if err := t.tx.SaveStep(t.step); err != nil {
		return err
	}
	if t.state().Finished() && !t.before.state.Finished() {
		if err := t.finish(); err != nil {
			return err
		}
	}
	for _, hook := range t.portal.background.onSaved {
		if err := hook(t.ctx, t.tx, t.ID); err != nil {
			return err
		}
	}
	return t.tx.SetParties(t.ID, t.parties(tally))
}

// finish frees the names of a request that has just ended, and deals with what it leaves half done.
func (t *transition) finish() error {
	if err := t.tx.ReleaseItems(t.ID); err != nil {
		return err
	}
	if err := t.scheduleRollback(); err != nil {
		return err
	}
	if err := t.reportAbandonedApply(); err != nil {
		return err
	}
	return t.requeueDependents()
}

// requeueDependents runs the jobs of the other requests that refer to this request's resources.
func (t *transition) requeueDependents() error {
	keys := sliceutil.Map(t.proposal.Items, func(item *proposal.Proposal) string {
		return inventory.ResourceKey(t.Environment, item.Subject().Reference())
	})
	links, err := t.tx.LinksTo(keys, nil)
	if err != nil {
		return err
	}
	owners := sliceutil.Map(links, func(link store.Link) string { return store.RequestOfItem(link.Owner) })
	for _, owner := range sliceutil.SortedSet(owners) {
		if owner == t.ID || !strings.HasPrefix(owner, RequestPrefix) {
			continue
		}
		if err := t.portal.requeue(t.ctx, t.tx, owner); err != nil {
			return err
		}
	}
	return nil
}
