package portal

import (
	"context"
	"slices"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/policy"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// Risk is the highest severity among what a change grants, or "" if it has none.
type Risk string

// Risks lists them from none to the highest.
var Risks = []Risk{"", "low", "medium", "high"}

func riskOf(decision policy.Decision) Risk {
	highest := 0
	for _, risk := range decision.Access.Risks {
		highest = max(highest, slices.Index(Risks, Risk(risk.Severity)))
	}
	if len(decision.Waived) > 0 {
		highest = len(Risks) - 1
	}
	return Risks[highest]
}

func (d *docket) isClaimedBy(a Actor) bool { return d.claimant != nil && d.claimant.ID == a.ID }

// Claim tells the other approvers that the actor is reviewing a request. It stops none of them.
func (p *Portal) Claim(ctx context.Context, a Actor, id string) (*Request, error) {
	return p.changeAs(ctx, a, id, func(t *transition) error {
		if t.maySee(t.tx.Reader, a) != nil {
			return errNotApprover()
		}
		if err := t.mayApprove(a); err != nil || t.isClaimedBy(a) {
			return err
		}
		t.claimant = &a.Person
		return t.act(a, EventClaimed, "")
	})
}

// Release gives back the actor's claim.
func (p *Portal) Release(ctx context.Context, a Actor, id string) (*Request, error) {
	return p.changeAs(ctx, a, id, func(t *transition) error {
		if !t.isClaimedBy(a) {
			return refuse(Forbidden, "You have not taken this request's review.")
		}
		t.claimant = nil
		return t.act(a, EventReleased, "")
	})
}

// Since is what has changed since a person last reviewed a request.
type Since struct {
	// Revision is the one that they reviewed, with its reason and its answers.
	Revision int
	Reason   string
	Inputs   catalog.Answers
	// Files lead from what they saw to what it would write now.
	Files []gitwriter.FileDiff
}

func (d *docket) since(r store.Reader, a Actor) (*Since, error) {
	if d.Revision == 1 {
		return nil, nil
	}
	reviews, err := r.Reviews(d.ID)
	if err != nil {
		return nil, err
	}
	for _, review := range reviews {
		var reviewer Person
		if err := decode(review.Reviewer, &reviewer); err != nil {
			return nil, err
		}
		if reviewer.is(a.Person) {
			return d.sinceRevision(r, review.Revision)
		}
	}
	return nil, nil
}

func (d *docket) sinceRevision(r store.Reader, number int) (*Since, error) {
	if number == d.Revision {
		return nil, nil
	}
	revision, err := r.Revision(d.ID, number)
	if err != nil {
		return nil, err
	}
	var seen proposal.Proposal
	err = decode(revision.Proposal, &seen)
	return &Since{Revision: number, Reason: revision.Reason, Inputs: seen.Inputs(), Files: proposal.Between(&seen, d.proposal)}, err
}

// Seen is a request at the digest that a reviewer read.
type Seen struct{ Request, Digest string }

// Outcome is how one of several approvals went. Refusal is nil if it counted.
type Outcome struct {
	Request string
	Refusal error
}

// ApproveAll approves several requests, each bound to its own digest. A refusal of one stops no other.
func (p *Portal) ApproveAll(ctx context.Context, a Actor, seen []Seen, comment string) ([]Outcome, error) {
	if len(seen) == 0 || len(seen) > 1000 {
		return nil, invalid("requests", "Choose from 1 to 1,000 requests.")
	}
	if err := checkComment(comment); err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(seen))
	for i, one := range seen {
		_, err := p.Review(ctx, a, one.Request, Approve, one.Digest, comment)
		if kind := KindOf(err); err != nil && (kind == "" || kind == Unconfirmed) {
			return nil, err
		}
		outcomes[i] = Outcome{Request: one.Request, Refusal: err}
	}
	return outcomes, nil
}
