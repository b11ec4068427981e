package workflow

import (
	"context"
	"slices"

	"countersign/policy"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// resetApprovalsIn sends a repository's unfinished requests back to review. If repository is "", it does so for all.
func (p *Portal) resetApprovalsIn(ctx context.Context, tx store.Tx, repository, cause string) error {
	ids, err := tx.RequestIDsIn(repository, unfinishedStates())
	if err != nil {
		return err
	}
	for _, id := range ids {
		err := p.updateRequestIn(ctx, tx, id, func(t *transition) error {
			t.ResetCause, t.ResetDue = cause, true
			t.requeue = true
			if t.state().isApproved() && t.step.Landed == "" {
				// It may have merged already, and would then look like a bypass. Its job reads git first.
				return nil
			}
			return t.recomputeState()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// awaitsReset reports whether the request still holds approvals from before an incident. A merge that may be under way
// is left to the final check, which holds the merge lock.
func (req *loadedRequest) awaitsReset() bool {
	return req.ResetDue && req.state().underReview() && !req.merging()
}

// coversMerge reports whether the request's approvals cover a merge that has just been found. After an incident, they
// cover only one that Countersign made after the backup: see citesLostEvent.
func (req *loadedRequest) coversMerge(afterBackup bool) bool {
	return req.state().isApproved() && (!req.awaitsReset() || afterBackup)
}

// resetIfUnmerged ends the approvals of a request that was approved at the time of an incident, once git shows that
// it has not merged.
func (rc *reconciler) resetIfUnmerged(ctx context.Context) error {
	if !rc.awaitsReset() {
		return nil
	}
	if err := rc.repo.refresh(ctx); err != nil {
		return err
	}
	return rc.update(ctx, (*transition).recomputeState)
}

// resetIfBranchDeleted ends the approvals of a request whose branch has vanished from plain git. Countersign deletes
// the branch of a rejected request, so this database may be a backup from before a rejection.
func (rc *reconciler) resetIfBranchDeleted(ctx context.Context) error {
	if rc.mr.Head != "" || rc.step.AuditedDigest == "" || rc.repo.Forge.MergesText() {
		return nil
	}
	return rc.update(ctx, func(t *transition) error {
		t.step.AuditedDigest = ""
		t.ResetCause, t.ResetDue = "Its branch was deleted from the repository.", true
		return t.recomputeState()
	})
}

// resetApprovals ends the approvals if a reset is due. It is part of recomputeState, so no path to a merge can miss it.
func (t *transition) resetApprovals() error {
	if !t.ResetDue {
		return nil
	}
	t.ResetDue = false
	t.voidUnreadApprovals()
	t.requeue = true
	hadApprovals := t.decision.Automatic != "" || slices.ContainsFunc(t.reviews, isApproval)
	t.decision = t.requireAfterReset(t.decision)
	if !hadApprovals {
		return nil
	}
	if err := t.endReviews(endReset, isApproval); err != nil {
		return err
	}
	return t.record(system, EventApprovalsReset, t.ResetCause+" Earlier approvals no longer count.")
}

// requireAfterReset adds SecOps to whoever policy asks for, which also rules out an automatic approval.
func (req *loadedRequest) requireAfterReset(decision policy.Decision) policy.Decision {
	if req.ResetCause == "" {
		return decision
	}
	required := oneApprovalFrom(policy.SecOps, req.ResetCause+" SecOps must check that this should still merge.")
	return decision.Require(required)
}

// incidentConcern says why an incident keeps Countersign's new request from merging on the resource's earlier
// approval. It returns "" if none does, or if the request has no such rule.
func incidentConcern(r store.Reader, rule string, proposed *proposal.Proposal) (string, error) {
	if rule == "" {
		return "", nil
	}
	incidents, err := r.IncidentsIn(proposed.Change.Repository)
	if err != nil {
		return "", err
	}
	if len(incidents) == 0 {
		return "", nil
	}
	resource, err := r.Resource(resourceID(proposed))
	if err != nil {
		return "", err
	}
	expires := rule == ruleExpiry && resource.ExpiresAt != nil
	for _, incident := range incidents {
		// Acknowledging must not set off a removal that was due already.
		if incident.AcknowledgedAt == nil || (expires && resource.ExpiresAt.Before(*incident.AcknowledgedAt)) {
			return incidentOf(incident).Title + ".", nil
		}
	}
	if !expires {
		return "", nil
	}
	return lifetimeConcern(r, resource.ID, proposed)
}

// lifetimeConcern finds a lifetime that a rewritten history has brought back, after a later approval had replaced it.
func lifetimeConcern(r store.Reader, resource string, proposed *proposal.Proposal) (string, error) {
	ids, err := r.ApprovedRequestIDs(resource, string(Merged))
	if err != nil {
		return "", err
	}
	for _, id := range ids {
		req, err := loadRequest(r, id)
		switch {
		case err != nil:
			return "", err
		case req.bySystem():
			// Countersign's own requests keep whatever lifetime they find in git, so they do not approve it.
			continue
		case store.Encode(req.itemFor(resource).After().Lifetime) == store.Encode(proposed.Before().Lifetime):
			return "", nil
		}
		return "The lifetime in the repository is not the one that was last approved, in " + id + ".", nil
	}
	return "", nil
}
