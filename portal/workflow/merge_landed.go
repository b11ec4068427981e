package workflow

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"countersign/gitwriter"
	"countersign/gitwriter/forge"
	"countersign/portal/internal/sliceutil"
	"countersign/portal/internal/textutil"
)

// finishMerge records that the merge request has merged, whoever merged it. It reports a bypass unless what landed is
// the approved change.
func (rc *reconciler) finishMerge(ctx context.Context, commit gitwriter.SHA) error {
	if target := rc.targetBranch(); rc.mr.State == forge.Merged && rc.mr.Target != target {
		return rc.update(ctx, func(t *transition) error {
			if err := t.setState(Cancelled, "It never reached "+target+"."); err != nil {
				return err
			}
			how := fmt.Sprintf("It was merged on the forge into %s instead of %s.", rc.mr.Target, target)
			return t.reportBypass(commit, textutil.Printable(how))
		})
	}
	if rc.repo.Git.Head() != commit {
		if _, err := rc.repo.Git.Fetch(ctx); err != nil {
			return err
		}
	}
	// If the commit is the approved change, the inventory marks the request merged: see targetWatcher.Committed.
	if err := rc.repo.index.CatchUp(ctx); err != nil {
		return err
	}
	if err := rc.checkHandedOver(ctx); err != nil {
		return err
	}
	if rc.handedOver {
		return nil
	}
	bypass, err := rc.findBypass(ctx, commit)
	if err != nil {
		return err
	}
	return rc.update(ctx, func(t *transition) error { return t.markLanded(commit, bypass) })
}

// noApprovalOnRecord describes a merge on approvals that a restore has lost, and also a commit that imitates one.
const noApprovalOnRecord = "The commit says that Countersign merged it, but the database holds no approval of it."

// findBypass says how the commit that merged the request was not as approved, or returns "" if it was.
func (rc *reconciler) findBypass(ctx context.Context, commit gitwriter.SHA) (string, error) {
	info, err := rc.repo.Git.CommitInfo(commit)
	// Just after a merge, the commit may still arrive. Later, a force push has taken it before it could be fetched.
	if errors.Is(err, gitwriter.ErrUnknownCommit) && !rc.mayStillMerge() {
		return fmt.Sprintf("The forge says that it was merged as %s, but %s does not hold that commit, "+
			"so what landed cannot be checked. Someone may have force-pushed.", commit.Short(), rc.targetBranch()), nil
	}
	if err != nil {
		return "", err
	}
	err = rc.repo.Git.Verify(commit, rc.stepChange())
	mismatch, differs := errors.AsType[*gitwriter.MismatchError](err)
	if err != nil && !differs {
		return "", err
	}
	afterBackup, err := citesLostEvent(rc.portal.db.Read(ctx), info)
	switch {
	case err != nil:
		return "", err
	case !rc.coversMerge(afterBackup) && afterBackup:
		return noApprovalOnRecord, nil
	case !rc.coversMerge(afterBackup):
		return "It was merged outside Countersign, without approval.", nil
	case differs:
		return textutil.Printable("What landed is not what was approved: " + mismatch.Reason + "."), nil
	}
	return "", nil
}

// findMerge is finishMerge for a merge whose commit the forge has not named. It asks the forge only if the inventory
// finds no commit that is the approved change.
func (rc *reconciler) findMerge(ctx context.Context) error {
	if err := rc.runSteps(ctx, rc.repo.refresh, rc.checkHandedOver, rc.readMergeRequest); err != nil || rc.handedOver {
		return err
	}
	if rc.mr.State != forge.Merged {
		return fmt.Errorf("the forge accepted the merge, but shows the merge request as %s", rc.mr.State)
	}
	return rc.finishMerge(ctx, rc.mr.Landed)
}

// markLanded records the commit of the current step. Bypass says how it was not as approved, or is "".
func (t *transition) markLanded(commit gitwriter.SHA, bypass string) error {
	var note string
	switch {
	case t.merging() || bypass != "":
	case t.awaitsReset():
		note = t.ResetCause + " The commit says that Countersign merged it, but the database has no record of that."
	default:
		note = "Someone merged the approved change before Countersign did."
	}
	t.step.Landed = string(commit)
	t.ActiveAt = t.now
	if err := t.recordApplyStatus(); err != nil {
		return err
	}
	if bypass == "" {
		if err := t.recordExceptions(commit); err != nil {
			return err
		}
	}
	if t.Step < len(t.proposal.Change.Steps) {
		return t.markStepLanded(commit, note, bypass)
	}
	if err := t.setState(Merged, t.mergedInto()); err != nil {
		return err
	}
	if bypass != "" {
		return t.reportBypass(commit, bypass)
	}
	return t.recordCommit(system, EventMerged, string(commit), note)
}

// recordExceptions records each exception that takes effect with the current step, and who granted it.
func (t *transition) recordExceptions(commit gitwriter.SHA) error {
	grantedBy := strings.Join(sliceutil.Map(t.tally().approvers(), Person.withEmail), " and ")
	if grantedBy == "" {
		grantedBy = "the rule " + t.decision.Automatic
	}
	for _, item := range t.stepItems() {
		if item.step > 1 {
			continue
		}
		subject := item.Subject()
		for _, e := range item.Terms.Exceptions {
			note := fmt.Sprintf("An exception to the rule %s for %s was granted by %s, until %s. The argument: %s",
				e.Rule, t.portal.label(subject.Template, subject.Name), grantedBy, e.Until, e.Argument)
			if err := t.recordCommit(system, EventExceptionGranted, string(commit), note); err != nil {
				return err
			}
		}
	}
	return nil
}

func (req *loadedRequest) mergedInto() string {
	return fmt.Sprintf("Merged into %s as %s.", req.targetBranch(), gitwriter.SHA(req.step.Landed).Short())
}

// reportBypass records that the change reached git or the cloud without approval, and alerts SecOps.
func (t *transition) reportBypass(commit gitwriter.SHA, how string) error {
	t.Bypass = how
	t.requeue = true
	t.portal.log.Warn("a request bypassed approval", "request", t.ID, "commit", commit, "how", how)
	err := t.recordCommit(system, EventBypassed, string(commit), how)
	if err != nil {
		return err
	}
	return t.portal.alertSecOps(t.ctx, t.tx, "Approval bypassed: "+t.Title+" in "+t.Environment, how,
		t.portal.pageURL(t.ID))
}
