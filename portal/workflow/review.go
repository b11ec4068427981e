package workflow

import (
	"context"
	"errors"
	"strings"
	"time"

	"countersign/policy"
	"countersign/portal/store"
)

// Verdict is a reviewer's decision.
type Verdict string

const (
	Approve        Verdict = "approve"
	Reject         Verdict = "reject"
	RequestChanges Verdict = "request_changes"
)

// Review is one person's verdict on one digest.
type Review struct {
	Reviewer Person
	Verdict  Verdict
	Digest   string
	Comment  string
	At       time.Time
}

// Seen identifies a request as a reviewer read it. Their verdict counts only if the request has not changed since.
type Seen struct {
	Request, Digest string
	// Revision also covers the request's reason, which the digest does not. Zero matches any revision.
	Revision int
	// Plan is the fingerprint of the plan, where there is one.
	Plan string
}

// current identifies the request as it is now.
func (req *loadedRequest) current() Seen {
	return Seen{Request: req.ID, Digest: req.Digest, Revision: req.Revision, Plan: req.plan.Seen()}
}

// Review is ReviewSeen for a reviewer who names only the digest.
func (p *Portal) Review(
	ctx context.Context, a Actor, id string, verdict Verdict, digest, comment string,
) (*Request, error) {
	return p.ReviewSeen(ctx, a, Seen{Request: id, Digest: digest}, verdict, comment)
}

// ReviewSeen records a verdict on what the reviewer saw. It replaces their earlier review.
func (p *Portal) ReviewSeen(
	ctx context.Context, a Actor, seen Seen, verdict Verdict, comment string,
) (*Request, error) {
	if err := p.review(ctx, a, seen, verdict, comment); err != nil {
		return nil, err
	}
	return p.Request(ctx, a, seen.Request)
}

var verdictEvents = map[Verdict]EventKind{
	Approve: EventApproved, Reject: EventRejected, RequestChanges: EventChangesRequested,
}

// Event is the kind of audit event that records the verdict.
func (v Verdict) Event() EventKind { return verdictEvents[v] }

func (p *Portal) review(ctx context.Context, a Actor, seen Seen, verdict Verdict, comment string) error {
	if _, known := verdictEvents[verdict]; !known {
		return InvalidField("decision", `The decision must be "approve", "reject" or "request_changes".`)
	}
	if err := checkComment(comment); err != nil {
		return err
	}
	return p.updateRequest(ctx, seen.Request, func(t *transition) error {
		err := t.review(a, seen, verdict, comment)
		if errors.Is(err, errAlreadyApproved) {
			return t.repeatApproval(a, comment)
		}
		return t.explainUnconfirmed(a, err)
	})
}

// review checks and records a verdict. Reviews from every channel pass through it.
func (t *transition) review(a Actor, seen Seen, verdict Verdict, comment string) error {
	if err := t.checkReview(a, verdict, seen); err != nil {
		return err
	}
	if verdict == Reject && strings.TrimSpace(comment) == "" {
		return InvalidField("comment",
			"Say why you reject it. A rejection is final, and the team needs to know what to do instead.")
	}
	err := t.addReview(Review{Reviewer: a.Person, Verdict: verdict, Digest: t.Digest, Comment: comment, At: t.now})
	if err != nil {
		return err
	}
	if err := t.recordAction(a, verdictEvents[verdict], comment); err != nil {
		return err
	}
	if t.isAssignedTo(a) {
		t.assignee = nil
	}
	if verdict == RequestChanges && a.Channel() != policy.ChannelForge {
		t.voidUnreadApprovals()
	}
	if verdict == Reject {
		if err := t.setState(Rejected, a.Name+" rejected it."); err != nil {
			return err
		}
	}
	return t.recomputeState()
}

// checkReviewer is mayReview with a refusal that reveals nothing to someone who may not see the request.
func (t *transition) checkReviewer(a Actor) error {
	err := t.mayReview(a)
	if err != nil && t.maySee(t.tx.Reader, a) != nil {
		return errNotApprover()
	}
	return err
}

// checkReview refuses a verdict that the actor may not give, or that is about anything but the current change.
func (t *transition) checkReview(a Actor, verdict Verdict, seen Seen) error {
	if err := t.checkReviewer(a); err != nil {
		return err
	}
	digest := strings.TrimSpace(seen.Digest)
	switch {
	case digest == "":
		return InvalidField("digest", "Give the change ID (digest) of the change that you read.")
	case !strings.EqualFold(digest, t.Digest):
		return errStale(ReasonStaleDigest, "digest")
	case seen.Revision != 0 && seen.Revision != t.Revision:
		return errStale(ReasonStaleRevision, "revision")
	case verdict == RequestChanges:
		return t.mayAskForChanges(a)
	case verdict != Approve:
		return nil
	}
	if err := t.mayApprove(a); err != nil {
		return err
	}
	if err := t.checkPlanSeen(seen.Plan); err != nil {
		return err
	}
	return checkGroupsConfirmed(a, t.now)
}

func errStale(reason Reason, field string) error {
	return Refuse(Conflict, reason,
		"The request is not the change that you read: it has been revised. Read it again, then decide.").onField(field)
}

// repeatApproval makes a double click harmless, and keeps a new comment.
func (t *transition) repeatApproval(a Actor, comment string) error {
	if earlier, _ := t.reviewBy(a.Person); comment == "" || comment == earlier.Comment {
		return nil
	}
	return t.comment(a, comment)
}

func (t *transition) addReview(review Review) error {
	err := t.endReviews(endReplaced, func(r activeReview) bool { return r.Reviewer.ID == review.Reviewer.ID })
	if err != nil {
		return err
	}
	row := store.Review{
		RequestID: t.ID, Revision: t.Revision, Digest: review.Digest, Reviewer: store.Encode(review.Reviewer),
		Verdict: string(review.Verdict), Comment: review.Comment, CreatedAt: review.At,
	}
	if err := t.tx.AddReview(&row); err != nil {
		return err
	}
	t.reviews = append(t.reviews, activeReview{id: row.ID, Review: review})
	t.requeue = true
	return nil
}

// Withdraw takes back the actor's review.
func (p *Portal) Withdraw(ctx context.Context, a Actor, id string) (*Request, error) {
	return p.updateAs(ctx, a, id, func(t *transition) error {
		if err := t.mayWithdraw(a); err != nil {
			return err
		}
		t.voidUnreadApprovals()
		return t.withdraw(a, "")
	})
}

func (t *transition) withdraw(a Actor, note string) error {
	if err := t.endReviews(endWithdrawn, func(r activeReview) bool { return r.Reviewer.ID == a.ID }); err != nil {
		return err
	}
	t.requeue = true
	if err := t.recordAction(a, EventReviewWithdrawn, note); err != nil {
		return err
	}
	return t.recomputeState()
}
