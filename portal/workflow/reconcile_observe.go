package workflow

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"countersign/gitwriter"
	"countersign/gitwriter/forge"
	"countersign/portal/internal/textutil"
)

func (rc *reconciler) forgeRef() forge.Ref {
	ref := forge.Ref{
		Request: rc.ID, Number: rc.step.MRNumber, Branch: rc.step.Branch, Subject: rc.subjectLine(),
		Since: gitwriter.SHA(rc.step.BaseCommit), Head: gitwriter.SHA(rc.step.Head),
		AboutToMerge: rc.aboutToMerge, HasLanded: rc.step.Landed != "",
	}
	if i := slices.Index(rc.step.Pushes, rc.step.Head); i > 0 {
		ref.PreviousHead = gitwriter.SHA(rc.step.Pushes[i-1])
	}
	if rc.isFresh {
		ref.JustRead = &rc.mr
	}
	return ref
}

// readMergeRequest reads the merge request from the forge, if its branch has ever been pushed.
func (rc *reconciler) readMergeRequest(ctx context.Context) (err error) {
	if rc.step.Head == "" {
		rc.mr = forge.MergeRequest{State: forge.Missing}
		return nil
	}
	rc.mr, err = rc.repo.Forge.Get(ctx, rc.forgeRef())
	if err != nil {
		return err
	}
	rc.isFresh = rc.unlock != nil
	// A run that crashed during its merge leaves the hold behind.
	abandoned := rc.mr.State == forge.Open && rc.merging() && rc.state() != Applying && !rc.mayStillMerge()
	seen := observedHeadOf(rc.mr).String()
	if rc.mr.State != forge.Open || (seen == rc.step.ObservedHead && !abandoned) {
		return nil
	}
	return rc.saveObservation(ctx, func(t *transition) error {
		t.step.ObservedHead = seen
		if abandoned {
			t.releaseMergeHold()
		}
		return nil
	})
}

// mayStillMerge reports whether a call to merge was made so lately that it may not have taken full effect.
func (rc *reconciler) mayStillMerge() bool {
	return rc.merging() && rc.portal.now().Sub(*rc.step.FinalCheckAt) <= mergeHoldLimit
}

// observedHead is what a poll can see of an open merge request. When it differs from the stored one, the job runs
// again.
type observedHead struct {
	head   gitwriter.SHA
	target string
}

func (s observedHead) String() string { return string(s.head) + " " + s.target }

func parseObservedHead(text string) observedHead {
	head, target, _ := strings.Cut(text, " ")
	return observedHead{head: gitwriter.SHA(head), target: target}
}

func observedHeadOf(mr forge.MergeRequest) observedHead {
	return observedHead{head: mr.Head, target: textutil.Printable(mr.Target)}
}

// pushedByOthers reports whether a head of the request's branch is a commit that Countersign did not push.
func (req *loadedRequest) pushedByOthers(head gitwriter.SHA) bool {
	return head != "" && !slices.Contains(req.step.Pushes, string(head))
}

// outsideChange describes what someone else has done to the merge request that rules out merging it. It is "" if
// nothing.
func (rc *reconciler) outsideChange() string {
	switch target := rc.targetBranch(); {
	case rc.pushedByOthers(rc.mr.Head):
		return fmt.Sprintf("Someone else pushed commit %s to its branch, so it will not merge. Team %s, "+
			"an approver or an admin can retry, which discards that commit.",
			rc.mr.Head.Short(), rc.Team)
	case rc.mr.State == forge.Open && rc.mr.Target != target:
		return fmt.Sprintf("Its merge request now targets %s, so it will not merge. "+
			"Change its target branch back to %s on the forge.",
			rc.mr.Target, target)
	}
	return ""
}

// blockOn blocks the request because of an outside change. It stores the branch's head, which Retry discards, because
// there may be no merge request yet on which that was seen.
func (rc *reconciler) blockOn(ctx context.Context, outsideChange string) error {
	err := rc.update(ctx, func(t *transition) error {
		t.step.ObservedHead = observedHeadOf(rc.mr).String()
		return nil
	})
	if err != nil {
		return err
	}
	return &waitError{reason: outsideChange, blocked: true}
}

// checkTargetExists fails if the target branch is gone. A forge then closes or retargets the merge request by itself,
// which must not be taken for something that a person did.
func (rc *reconciler) checkTargetExists(ctx context.Context) error {
	retargeted := rc.mr.State == forge.Open && rc.mr.Target != rc.repo.Git.Target()
	if !rc.state().inProgress() || (!retargeted && rc.mr.State != forge.Closed) {
		return nil
	}
	_, err := rc.repo.Git.Fetch(ctx)
	return err
}
