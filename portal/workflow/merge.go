package workflow

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"countersign/gitwriter"
	"countersign/gitwriter/forge"
)

// mergeIfApproved is the last step of a run. It merges an approved request, or says what stands in the way.
func (rc *reconciler) mergeIfApproved(ctx context.Context) error {
	switch outside := rc.outsideChange(); {
	case outside != "" && rc.state() == Applying:
		return rc.stop(ctx, Failed, EventFailed, outside)
	case outside != "":
		return rc.blockOn(ctx, outside)
	case rc.state() == Applying:
		return rc.merge(ctx)
	case !rc.state().underReview():
		return nil
	}
	if err := rc.checkApproversExist(ctx); err != nil {
		return err
	}
	if err := rc.portal.checkReferences(rc.portal.db.Read(ctx), rc.loadedRequest); err != nil {
		return err
	}
	if rc.state() != Approved {
		return nil
	}
	return rc.merge(ctx)
}

// merge takes the repository's merge lock, which all replicas share, and merges the request.
func (rc *reconciler) merge(ctx context.Context) error {
	if err := rc.lockMerges(ctx); err != nil || rc.handedOver {
		return err
	}
	const attempts = 5
	for range attempts {
		if err := rc.tryMerge(ctx); !errors.Is(err, forge.ErrBaseMoved) {
			return err
		}
		rc.isFresh = false
	}
	return &waitError{reason: "The target branch keeps moving. Countersign will try again shortly.", after: time.Second}
}

// tryMerge checks the branch, runs the final check, and merges. It returns forge.ErrBaseMoved if the target branch
// moved.
func (rc *reconciler) tryMerge(ctx context.Context) error {
	base, err := rc.verifyBranch(ctx)
	if err != nil {
		return err
	}
	if err := rc.awaitTurn(ctx); err != nil {
		return err
	}
	mustRebuild, err := rc.checkForge(ctx, base)
	if err != nil {
		return err
	}
	if mustRebuild {
		return rc.rebuild(ctx, base)
	}
	if err := rc.readReviewsBeforeMerge(ctx); err != nil {
		return err
	}
	if rc.usesAtlantis() && !rc.applyState.NothingToApply {
		return rc.startApplying(ctx)
	}
	showsFailure, err := rc.showsAtlantisFailure(ctx)
	if err != nil {
		return err
	}
	if showsFailure {
		return rc.rebuild(ctx, base)
	}

	var check finalCheck
	err = rc.update(ctx, func(t *transition) (err error) {
		check, err = t.checkBeforeMerge()
		return err
	})
	if err != nil {
		return err
	}
	if !check.passed {
		return nil
	}

	landed, err := rc.mergeOnForge(ctx, base, check.message)
	if err != nil {
		return rc.handleMergeError(ctx, err)
	}
	if landed == "" {
		return rc.findMerge(ctx)
	}
	return rc.finishMerge(ctx, landed)
}

// verifyBranch returns the target branch's head, once the request's branch is known to hold exactly the approved
// change.
func (rc *reconciler) verifyBranch(ctx context.Context) (gitwriter.SHA, error) {
	if rc.repo.Forge.MergesText() {
		// The merge request may have changed while this run waited for the lock.
		if !rc.isFresh {
			if err := rc.readMergeRequest(ctx); err != nil {
				return "", err
			}
		}
		if rc.mr.State != forge.Open || rc.outsideChange() != "" || !rc.isPublished() {
			return "", rc.waitForForge("", false)
		}
	}
	heads, err := rc.repo.Git.Fetch(ctx, rc.step.Branch)
	if err != nil {
		return "", err
	}
	base, err := rc.applicableHead(ctx)
	if err != nil {
		return "", err
	}
	head := gitwriter.SHA(rc.step.Head)
	if heads[rc.step.Branch] != head {
		return "", rc.waitForForge("", false)
	}
	if err := rc.repo.Git.Verify(head, rc.stepChange()); err != nil {
		return "", fmt.Errorf("the branch does not hold the approved change: %w", err)
	}
	return base, nil
}

// mergeOnForge merges a request that has passed its final check. Where the forge can chain commits, other approved
// requests merge with it.
func (rc *reconciler) mergeOnForge(ctx context.Context, base gitwriter.SHA, message string) (gitwriter.SHA, error) {
	if merger, ok := rc.repo.Forge.(forge.BatchMerger); ok && time.Now().After(rc.repo.noBatchesUntil) {
		landed, err := rc.mergeBatch(ctx, merger, base, message)
		if err != nil {
			return "", err
		}
		if landed != "" {
			return landed, nil
		}
	}
	order := forge.MergeOptions{Base: base, Step: rc.stepChange(), Message: message, When: rc.portal.now()}
	return rc.repo.Forge.Merge(ctx, rc.forgeRef(), order)
}

// handleMergeError releases the merge hold if the error shows that nothing merged, so that people can change the
// request again. After any other error the merge may have happened, so the hold stays until a later run has found
// out.
func (rc *reconciler) handleMergeError(ctx context.Context, err error) error {
	_, rateLimited := errors.AsType[*forge.RateLimitError](err)
	_, pushFailed := errors.AsType[*gitwriter.PushError](err)
	notReady := errors.Is(err, forge.ErrNotReady)
	headMoved := errors.Is(err, forge.ErrHeadMoved)
	if rateLimited || pushFailed || notReady || headMoved || errors.Is(err, forge.ErrBaseMoved) {
		saveErr := rc.saveObservation(ctx, func(t *transition) error {
			t.releaseMergeHold()
			return nil
		})
		if saveErr != nil {
			return saveErr
		}
	}
	switch {
	case notReady:
		return rc.waitForForge(strings.TrimSuffix(err.Error(), "."), false)
	case headMoved:
		return rc.waitForForge("", false)
	}
	return err
}
