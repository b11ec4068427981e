package workflow

import (
	"context"
	"crypto/rand"
	"strings"

	"countersign/portal/inventory"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// BranchPrefix starts the name of every branch that the portal pushes.
const BranchPrefix = "countersign/"

const (
	// RequestPrefix starts every request's id.
	RequestPrefix   = "req-"
	requestIDLength = 14
)

// origin says where a new request comes from.
type origin struct {
	idempotency idempotency
	via         Via
	campaign    string
	// autoApprovalRule lets one of Countersign's own requests merge on the resource's earlier approval.
	autoApprovalRule string
}

// openRequest stores a new request, and returns its id. Every request starts here, whoever or whatever asks for it.
func (p *Portal) openRequest(ctx context.Context, tx store.Tx, assessed *assessment, from origin) (string, error) {
	t := &transition{loadedRequest: p.newRequest(assessed, from), portal: p, ctx: ctx, tx: tx, now: p.now()}
	concern, err := incidentConcern(tx.Reader, from.autoApprovalRule, assessed.built[0])
	if err != nil {
		return "", err
	}
	t.ResetCause = concern
	if err := t.addRevision(assessed, onSubmit); err != nil {
		return "", err
	}
	if err := t.recordAction(Actor{Person: t.authors[0]}, EventSubmitted, t.submissionNote()); err != nil {
		return "", err
	}
	if err := t.announceEmergency(); err != nil {
		return "", err
	}
	if err := t.recomputeState(); err != nil {
		return "", err
	}
	return t.ID, t.save()
}

func (p *Portal) newRequest(assessed *assessment, from origin) *loadedRequest {
	// The id is random, so that branches and trailers stay unique even if the database is lost.
	id := RequestPrefix + strings.ToLower(rand.Text()[:requestIDLength-len(RequestPrefix)])
	first, now := assessed.items[0], p.now()
	return &loadedRequest{
		Request: store.Request{
			ID: id, State: string(Open), Repository: assessed.proposal.Change.Repository,
			Team: first.requestingTeam(), Environment: first.draft.Environment.Name, Step: 1,
			IdempotencyKey: from.idempotency.key, IdempotencyHash: from.idempotency.draft, Via: string(from.via),
			CampaignID: from.campaign, AutoApprovalRule: from.autoApprovalRule, CreatedAt: now, ActiveAt: now,
		},
		authors:   assessed.authors,
		emergency: assessed.emergency,
		step:      newStep(id, 1),
	}
}

// addRevision stores an assessed draft as the request's next revision, and reserves its names.
func (t *transition) addRevision(a *assessment, why occasion) error {
	// Check the names again, since another request may have taken one after the assessment. Countersign's own requests
	// take no new name, and a team's request for the same change must not hold them up.
	digest := a.proposal.Change.Digest()
	for _, proposed := range a.built {
		err := t.portal.checkNames(t.tx.Reader, t.ID, digest, proposed)
		ignorable := t.bySystem() && KindOf(err) == Conflict
		if err != nil && !ignorable {
			return err
		}
	}
	if t.Revision > 0 {
		// Do this while the request has its old name, which the revision may change.
		if err := t.requeueDependents(); err != nil {
			return err
		}
		if err := t.tx.ClearRevision(t.Request); err != nil {
			return err
		}
	}
	t.Revision++
	t.proposal = a.proposal
	t.reason = a.reason
	t.Digest = digest
	t.Owner = a.items[0].owningTeam()
	t.Title = t.portal.requestTitle(a.built)
	t.setCommonColumns()
	t.WaitingSince = &t.now
	t.requeue = true
	// Save the request first, because the rows below refer to it.
	if err := t.tx.SaveRequest(&t.Request); err != nil {
		return err
	}
	revision := store.Revision{
		RequestID: t.ID, Number: t.Revision, Digest: t.Digest, Reason: a.reason,
		Proposal: store.Encode(a.proposal), CreatedAt: t.now,
	}
	if err := t.tx.AddRevision(revision); err != nil {
		return err
	}
	if err := t.tx.AddSearchableFields(t.Seq, t.fields()); err != nil {
		return err
	}
	if err := t.saveItems(); err != nil {
		return err
	}
	return t.setDecision(a.evaluation, why)
}

// setCommonColumns puts in the request's row what all its items have in common.
func (t *transition) setCommonColumns() {
	items := t.proposal.Items
	t.ItemCount = len(items)
	t.Action = commonValue(items, func(item *proposal.Proposal) string { return string(item.Action) })
	t.Template = commonValue(items, func(item *proposal.Proposal) string { return item.Subject().Template })
	t.Location = commonValue(items, func(item *proposal.Proposal) string { return item.Subject().Location })
	t.ResourceID = commonValue(items, resourceID)
	t.Name = ""
	if t.ResourceID != "" {
		t.Name = items[0].Subject().Name
	}
}

// saveItems stores what other requests need to know of this one's items: their names, and what they point at.
func (t *transition) saveItems() error {
	var (
		rows      []store.RequestItem
		reserved  []store.Reservation
		links     []store.Link
		addresses []store.Address
	)
	for i, item := range t.proposal.Items {
		subject, after := item.Subject(), item.After()
		row := store.RequestItem{
			ID: store.ItemID(t.ID, i), RequestID: t.ID, RequestSeq: t.Seq, ResourceID: resourceID(item),
			Repository: item.Change.Repository, Action: string(item.Action), Template: subject.Template,
			Name: subject.Name, Location: subject.Location, CloudNames: inventory.CloudNames(after, item.Before()),
			Record: store.Encode(subject),
		}
		rows = append(rows, row)
		reserved = append(reserved, reservations(t.ID, item)...)
		links = append(links, inventory.Links(row.ID, after)...)
		addresses = append(addresses, inventory.Addresses(row.ID, after)...)
	}
	if err := t.tx.AddReservations(reserved); err != nil {
		return err
	}
	return t.tx.AddItems(rows, links, addresses)
}

func resourceID(proposed *proposal.Proposal) string {
	return inventory.ResourceID(proposed.Change.Repository, proposed.Subject().Path())
}
