package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"countersign/gitwriter/forge"
	"countersign/policy"
	"countersign/portal/store"
)

// Reviews and comments on a merge request are read from the forge's API, and never from a webhook. Each is dealt with
// once (forge_entries.go). A verdict must be bound to the current change (forge_binding.go), and then is an ordinary
// review. One that does not count, or is not enough, gets a reply (forge_replies.go).

// A merge request's activity misses some reviews that come soon after a change: within a second on GitHub and Gitea,
// and within a minute on GitLab. So it is read again after each of those times. It can miss an edit or a dismissal at
// any time, so it is also read regularly.
const (
	rereadAfterSecond = 2 * time.Second
	rereadAfterMinute = 70 * time.Second
	rereadRegularly   = 20 * time.Minute
)

// mayHaveUnreadReviews says whether a poll should read a merge request's reviews.
func mayHaveUnreadReviews(thread store.Thread, activity string, now time.Time) bool {
	isDue := func(delay time.Duration) bool {
		due := thread.ChangedAt.Add(delay)
		return thread.ReadAt.Before(due) && !now.Before(due)
	}
	return activity != thread.Activity || len(thread.Replies) > 0 || isDue(rereadAfterSecond) ||
		isDue(rereadAfterMinute) || now.Sub(thread.ReadAt) > rereadRegularly
}

// readEarlierReviews reads the reviews that were there before a new plan or a reset, before the description shows
// either. Any approval that comes later can then count.
func (rc *reconciler) readEarlierReviews(ctx context.Context) error {
	if !rc.step.Thread.Binding.Unread || rc.mr.State != forge.Open {
		return nil
	}
	return rc.readReviews(ctx)
}

// readReviewsBeforeMerge finds a late objection, and an approval that has been taken back. Not all of the latter show
// in the merge request's activity.
func (rc *reconciler) readReviewsBeforeMerge(ctx context.Context) error {
	onForge := func(r activeReview) bool { return r.Reviewer.Channel() == policy.ChannelForge }
	thread := rc.step.Thread
	isQuiet := rc.mr.Activity == thread.Activity && thread.ReadAt.Sub(thread.ChangedAt) >= rereadAfterMinute
	if rc.repo.reviews == nil || (isQuiet && !slices.ContainsFunc(rc.reviews, onForge)) {
		return nil
	}
	return rc.readReviews(ctx)
}

// readReviews returns errRequestChanged if what it has read gave the request a new job.
func (rc *reconciler) readReviews(ctx context.Context) error {
	if err := rc.portal.readReviews(ctx, rc.repo, rc.ID, rc.mr.Activity); err != nil {
		return err
	}
	if err := rc.checkHandedOver(ctx); err != nil {
		return err
	}
	if rc.handedOver {
		return errRequestChanged
	}
	return nil
}

// threadReader is one reading of a merge request's reviews and comments.
type threadReader struct {
	portal *Portal
	repo   *repository
	// request and step are as they were before the thread was fetched.
	request string
	step    store.Step
	started time.Time
	thread  thread
}

// readReviews brings a request up to date with what people have done on its merge request.
func (p *Portal) readReviews(ctx context.Context, repo *repository, request, activity string) error {
	unlock, err := p.db.Lock(ctx, "reviews:"+request)
	if err != nil {
		return err
	}
	defer unlock()
	req, err := p.readRequest(ctx, request)
	if err != nil {
		return err
	}
	if req.state().Finished() || req.step.MRNumber == 0 || req.Repository != repo.Name {
		return nil
	}
	r := &threadReader{portal: p, repo: repo, request: request, step: req.step, started: p.now()}
	r.thread, err = repo.thread(ctx, r.ref())
	if err != nil {
		return err
	}
	err = r.read(ctx, activity)
	if errors.Is(err, errRequestChanged) {
		// The activity has not been stored, so the next poll reads the rest.
		return nil
	}
	return err
}

func (r *threadReader) ref() forge.Ref {
	return forge.Ref{Request: r.request, Number: r.step.MRNumber, Branch: r.step.Branch}
}

func (r *threadReader) read(ctx context.Context, activity string) error {
	// This comes first, because someone's new review dismisses their earlier one.
	if len(r.step.Thread.Handled) > 0 {
		if err := r.update(ctx, r.endRetractedApprovals); err != nil {
			return err
		}
	}
	if err := r.handleNewEntries(ctx); err != nil {
		return err
	}
	var replies map[string]string
	err := r.update(ctx, func(t *transition) error {
		r.tieButtonsToApprovals(t)
		r.queueSummary(t)
		thread := &t.step.Thread
		if thread.Activity != activity {
			thread.Activity, thread.ChangedAt = activity, r.started
		}
		thread.ReadAt = r.started
		thread.Binding.Unread = false
		replies = maps.Clone(thread.Replies)
		return nil
	})
	if err != nil {
		return err
	}
	return r.sendReplies(ctx, replies)
}

// handleNewEntries keeps verdicts in order, so one whose sender cannot be checked now holds up the later ones. Mere
// comments go ahead, because a group that cannot be read may stay that way for days.
func (r *threadReader) handleNewEntries(ctx context.Context) error {
	var unavailable error
	for _, entry := range r.thread.entries {
		_, handled := r.step.Thread.Handled[entry.key]
		if handled || (unavailable != nil && entry.verdict != "") {
			continue
		}
		err := r.handle(ctx, entry)
		if KindOf(err) == Unavailable {
			unavailable = err
		} else if err != nil {
			return cmp.Or(unavailable, err)
		}
	}
	return unavailable
}

// update applies a transition, unless the change or its plan is no longer the one for which the thread was fetched.
func (r *threadReader) update(ctx context.Context, apply func(*transition) error) error {
	return r.portal.updateRequest(ctx, r.request, func(t *transition) error {
		if t.Step != r.step.Number || t.step.Thread.Binding.Code != r.step.Thread.Binding.Code {
			return errRequestChanged
		}
		return apply(t)
	})
}

// endRetractedApprovals ends each approval whose review or comment has been dismissed, deleted or edited. A request for
// changes does not end this way, because anyone who may push could then remove an objection.
func (r *threadReader) endRetractedApprovals(t *transition) error {
	if t.mayChange() != nil {
		return nil //nolint:nilerr // It is too late to take an approval back.
	}
	for _, key := range slices.Sorted(maps.Keys(t.step.Thread.Handled)) {
		restsOnIt := func(review activeReview) bool { return review.id == t.step.Thread.Handled[key] }
		review, found := t.findReview(restsOnIt)
		if !found || r.thread.approves(key) {
			continue
		}
		const note = "Their approval on the merge request was revoked, dismissed, edited or deleted, " +
			"by them or by someone else."
		reviewer := review.Reviewer
		reviewer.Account = nil // The note must not say that their account sent it.
		if err := t.withdraw(Actor{Person: reviewer}, note); err != nil {
			return err
		}
	}
	return nil
}

// tieButtonsToApprovals is for people who press GitLab's Approve button as well as sending the code. Their approval
// then also ends if they revoke it with that button.
func (r *threadReader) tieButtonsToApprovals(t *transition) {
	for _, entry := range r.thread.entries {
		if approval, found := t.approvalBeside(entry); found {
			t.markHandled(entry.key, approval.id)
		}
	}
}

// approvalBeside finds the approval by the same account, if the entry is a press of GitLab's Approve button.
func (req *loadedRequest) approvalBeside(entry threadEntry) (activeReview, bool) {
	isButton := entry.verdict == Approve && !entry.isCommand && entry.commit == ""
	return req.findReview(func(r activeReview) bool {
		return isButton && isApproval(r) && r.Reviewer.Account != nil && r.Reviewer.Account.Is(entry.account)
	})
}

func (t *transition) markHandled(key string, approval int64) {
	if t.step.Thread.Handled == nil {
		t.step.Thread.Handled = map[string]int64{}
	}
	t.step.Thread.Handled[key] = approval
}

// handle deals with one entry for good, unless it returns an error.
func (r *threadReader) handle(ctx context.Context, entry threadEntry) error {
	if entry.isCommand && entry.verdict == "" {
		return r.claimLink(ctx, entry)
	}
	actor, err := r.portal.ActorFor(ctx, entry.account, func(ctx context.Context, group string) (bool, error) {
		return r.repo.reviews.InGroup(ctx, entry.account.ID, entry.account.Name, group)
	})
	if err != nil {
		// Anyone who can comment there is heard, under the name of their account.
		id := fmt.Sprint("forge|", entry.account.Service, "|", entry.account.ID)
		actor = Actor{Person: Person{ID: id, Name: entry.account.Name, Account: &entry.account}}
	}
	if entry.verdict == "" {
		return r.keepAsComment(ctx, actor, entry, "")
	}
	if err == nil {
		err = r.update(ctx, func(t *transition) error {
			return t.explainUnconfirmed(actor, r.review(t, actor, entry))
		})
	}
	refusal, isFinal := asFinalRefusal(err)
	if !isFinal {
		return err
	}
	return r.keepAsComment(ctx, actor, entry, notCountedReply(entry, refusal))
}

// asFinalRefusal recognises the refusals that asking again would not change.
func asFinalRefusal(err error) (*Error, bool) {
	refusal, ok := errors.AsType[*Error](err)
	return refusal, ok && refusal.Kind != Unavailable && refusal.Reason != ReasonRateLimited
}

func (r *threadReader) review(t *transition, a Actor, entry threadEntry) error {
	t.markHandled(entry.key, 0)
	if _, found := t.approvalBeside(entry); found {
		return nil
	}
	if err := t.checkReviewer(a); err != nil {
		return err
	}
	if err := t.checkBinding(entry, r.repo.reviews.ApprovesByComment()); err != nil {
		return err
	}
	if err := t.review(a, t.current(), entry.verdict, entry.text); err != nil {
		return err
	}
	if review, found := t.reviewBy(a.Person); found && isApproval(review) {
		t.markHandled(entry.key, review.id)
		// Its key is its own, because after a restored backup the same entry can need the other reply.
		t.queueReply("counted:"+entry.key, t.countedReply(entry))
	}
	return nil
}

// keepAsComment puts an entry's text, if it has any, on the request's timeline, and queues the reply, if there is one.
func (r *threadReader) keepAsComment(ctx context.Context, a Actor, entry threadEntry, reply string) error {
	return r.update(ctx, func(t *transition) error {
		t.markHandled(entry.key, 0)
		t.queueReply(entry.key, reply)
		if entry.text == "" {
			return nil
		}
		err := t.comment(a, entry.text)
		if ReasonOf(err) == ReasonLimitReached {
			return nil
		}
		return err
	})
}

func (r *threadReader) claimLink(ctx context.Context, entry threadEntry) error {
	var err error = errEditedCommand
	if !entry.edited {
		err = r.portal.ClaimLink(ctx, entry.account, entry.code)
	}
	reply := fmt.Sprintf("**Almost linked.** @%s, confirm this account at %s", entry.account.Name,
		r.portal.LinkedAccountsURL())
	if refusal, isFinal := asFinalRefusal(err); isFinal {
		reply = fmt.Sprintf("**Not linked.** @%s: %s", entry.account.Name, refusal.Message)
	} else if err != nil {
		return err
	}
	entry.text = ""
	return r.keepAsComment(ctx, Actor{}, entry, reply)
}
