package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"countersign/gitwriter"
	"countersign/gitwriter/forge"
	"countersign/portal/internal/textutil"
	"countersign/portal/proposal"
	"countersign/portal/proposal/kustomize"
	"countersign/portal/store"
)

// isPublished reports whether the branch holds the current revision.
func (rc *reconciler) isPublished() bool {
	return rc.step.HeadDigest == rc.Digest && rc.mr.Head == gitwriter.SHA(rc.step.Head)
}

// publish pushes the current revision to the request's branch, provided that it still applies to the target branch.
func (rc *reconciler) publish(ctx context.Context) error {
	if rc.outsideChange() != "" || !rc.state().inProgress() {
		return nil
	}
	if rc.isPublished() {
		_, err := rc.applicableHead(ctx)
		return err
	}
	// A first push needs no fetch. It fails if the branch exists, and if the target has moved it is rebuilt later.
	if rc.step.Head == "" {
		if base, err := rc.applicableHead(ctx); err == nil {
			return rc.push(ctx, base, rc.commitMessage())
		}
	}
	heads, err := rc.repo.Git.Fetch(ctx, rc.step.Branch)
	if err != nil {
		return err
	}
	base, err := rc.applicableHead(ctx)
	if err != nil {
		return err
	}
	// A forge's own view can lag behind a push.
	rc.mr.Head = heads[rc.step.Branch]
	if rc.isPublished() || rc.pushedByOthers(rc.mr.Head) {
		return nil
	}
	if err := rc.resetIfBranchDeleted(ctx); err != nil {
		return err
	}
	if rc.handedOver {
		return nil
	}
	return rc.push(ctx, base, rc.commitMessage())
}

// applicableHead returns the target branch's head, once the inventory has read it and the change is known to apply to
// it.
func (rc *reconciler) applicableHead(ctx context.Context) (gitwriter.SHA, error) {
	if err := rc.repo.index.CatchUp(ctx); err != nil {
		return "", err
	}
	head := rc.repo.Git.Head()
	_, err := rc.applyTo(ctx, rc.portal.buildLayout(ctx, rc.repo, head))
	if err != nil {
		// What is in the way may be this same change, just merged. The inventory then marks the request merged.
		if err := rc.repo.index.CatchUp(ctx); err != nil {
			return "", err
		}
		return "", err
	}
	return head, nil
}

// applyTo returns what the current step does to a repository, provided that the result builds as it did when approved.
func (rc *reconciler) applyTo(ctx context.Context, repo kustomize.Repository) ([]gitwriter.FileDiff, error) {
	if rc.state() == Applying {
		// The cloud has already changed, so the merge must follow.
		return gitwriter.Apply(repo.Tree, rc.stepChange())
	}
	diffs, err := rc.portal.applier(rc.repo, repo, rc.bySystem()).ApplyStep(ctx, rc.proposal, rc.Step)
	const changed = "The repository has changed since this revision was made: "
	if problem, ok := errors.AsType[*kustomize.Problem](err); ok {
		return nil, &outdatedError{cause: changed + problem.Error() + "."}
	}
	if unseen, ok := errors.AsType[*proposal.UnseenWarningError](err); ok {
		return nil, &outdatedError{cause: changed + unseen.Error()}
	}
	return diffs, err
}

// push commits the change on base, and pushes it. It replaces only the head that this run last saw. The commit is
// stored before it is pushed, so that after a crash it is not taken for someone else's.
func (rc *reconciler) push(ctx context.Context, base gitwriter.SHA, message string) error {
	mark, err := rc.markPush(ctx)
	if err != nil {
		return err
	}
	commit, err := rc.buildCommit(ctx, base, message, func(t *transition, commit gitwriter.SHA) {
		if rc.isPlanned() && t.step.Head != string(commit) {
			t.applyState.expectPlan(mark, t.now)
			t.applyState.PlanCommands = 0
			t.applyState.PendingApply = nil
		}
		t.step.BaseCommit = cmp.Or(t.step.BaseCommit, string(base))
		t.step.Head, t.step.HeadDigest = string(commit), t.Digest
		t.step.Pushes = append(t.step.Pushes, string(commit))
	})
	if err != nil {
		return err
	}
	if commit != rc.mr.Head {
		err := rc.repo.pushBranch(ctx, gitwriter.RefUpdate{Branch: rc.step.Branch, Old: rc.mr.Head, New: commit})
		if err != nil {
			return err
		}
	}
	rc.mr.Head = commit
	rc.mr.Readiness = forge.Pending
	rc.isFresh = false
	return nil
}

// syncMergeRequest opens the merge request if necessary, and brings its status and its text up to date.
func (rc *reconciler) syncMergeRequest(ctx context.Context) error {
	opening := rc.mr.State == forge.Missing
	if rc.mr.Head == "" || (opening && (!rc.isPublished() || !rc.state().underReview())) {
		return nil
	}
	status, text := rc.commitStatus(), rc.mergeRequestText()
	// The hash includes the version, so a state that comes back is sent again even if a crash hid the one in between.
	shown := textutil.Hash(fmt.Sprint(rc.Version, rc.mr.Head, status, text))
	if shown == rc.step.SentFingerprint && !opening {
		return nil
	}
	if rc.sentStatus != (sentStatus{rc.mr.Head, status}) {
		ref := rc.forgeRef()
		ref.Head = rc.mr.Head // It may be someone else's commit.
		if err := rc.repo.Forge.SetStatus(ctx, ref, status); err != nil {
			return err
		}
		rc.isFresh = false // The status may have made it ready.
	}
	published, err := rc.repo.Forge.Publish(ctx, rc.forgeRef(), text)
	if err != nil {
		return err
	}
	if opening {
		rc.mr.State = forge.Open
		rc.mr.Target = rc.targetBranch()
		rc.mr.Readiness = forge.Pending
	}
	return rc.saveObservation(ctx, func(t *transition) error {
		t.step.MRNumber, t.step.MRURL = published.Number, published.URL
		t.step.SentFingerprint = shown
		t.step.ObservedHead = observedHeadOf(rc.mr).String()
		if !rc.isPublished() || t.step.AuditedDigest == rc.Digest || t.Digest != rc.Digest {
			return nil
		}
		t.step.AuditedDigest = rc.Digest
		return t.recordCommit(system, EventBranchPushed, t.step.Head, "")
	})
}

// cleanUp removes what a finished request, or a merged step, has left on the forge.
func (rc *reconciler) cleanUp(ctx context.Context) error {
	return rc.runSteps(ctx, rc.checkForLateApply, rc.closeMergeRequest, rc.removeBranch, rc.releaseLocks, rc.markStepDone)
}

// closeMergeRequest also sets the status of one that someone else has closed, because they can reopen it.
func (rc *reconciler) closeMergeRequest(ctx context.Context) error {
	if rc.mr.State != forge.Open && rc.mr.State != forge.Closed {
		return nil
	}
	wasOpen := rc.mr.State == forge.Open
	if err := rc.syncMergeRequest(ctx); err != nil || !wasOpen {
		return err
	}
	return rc.repo.Forge.Close(ctx, rc.forgeRef())
}

// removeBranch deletes the request's branch, unless someone else has pushed to it.
func (rc *reconciler) removeBranch(ctx context.Context) error {
	// A forge's view of a branch can lag, so there it asks git even if the merge request shows no branch.
	mayExist := rc.step.Head != "" && (rc.mr.Head != "" || rc.repo.Forge.MergesText())
	if !mayExist {
		return nil
	}
	branches, err := rc.repo.Git.Branches(ctx, rc.step.Branch)
	head := branches[rc.step.Branch]
	if err != nil {
		return err
	}
	if head == "" || rc.pushedByOthers(head) {
		return nil
	}
	return rc.portal.deleteBranch(ctx, rc.repo, rc.step.Branch, head)
}

func (rc *reconciler) markStepDone(ctx context.Context) error {
	return rc.update(ctx, func(t *transition) error {
		t.step.State = store.StepDone
		return t.requeueLockWaiters()
	})
}
