package portal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"countersign/gitwriter"
	"countersign/gitwriter/forge"
	"countersign/portal/inventory"
	"countersign/portal/store"
)

// How an apply stands, in the words of a resource's status.
const (
	applyPending = "pending"
	applyReady   = "ready"
	applyFailed  = "failed"
)

// NoticeApplyFailed tells a team that a CI job did not apply what has merged.
const NoticeApplyFailed NoticeKind = "apply_failed"

// jobStartLimit is how long a CI job gets to appear on a landed commit.
const jobStartLimit = 30 * time.Minute

// noteApply says on the resource how the step that has just landed stands in the cloud.
func (t *transition) noteApply() error {
	repo, err := t.portal.repository(t.Repository)
	if err != nil || (repo.Atlantis == nil && repo.ApplyJob == "") || len(t.proposal.Before().Projects)+len(t.proposal.After().Projects) == 0 {
		return err
	}
	apply := store.Apply{ResourceID: t.ResourceID, Repository: t.Repository, RequestID: t.ID, CommitSHA: t.step.Landed, LandedAt: t.now}
	switch applies := len(t.projects()) > 0; {
	case !applies && Action(t.Action) == Delete && t.Step == len(t.proposal.Change.Steps):
		apply.Status, apply.Message = inventory.StatusGone, "Its folder was removed. What it made may remain in the cloud."
		if t.Step > 1 {
			apply.Message = "Its resources were taken out of Terraform, and its folder was removed."
		}
	case !applies:
		// The index has forgotten the status, though nothing in the cloud has changed.
		if apply, err = t.tx.LastApply(t.ResourceID); err != nil || apply.ResourceID == "" {
			return err
		}
	case repo.ApplyJob != "":
		apply.Status, apply.Message = applyPending, fmt.Sprintf("The job %s has not started.", repo.ApplyJob)
	case t.exchange.Settled:
		apply.Status, apply.Message = applyReady, "Atlantis has applied it."
	default:
		apply.Status, apply.Message = inventory.StatusUnknown, "It was merged before Atlantis reported applying it."
	}
	_, err = saveApply(t.tx, apply)
	return err
}

func saveApply(tx store.Tx, apply store.Apply) (store.Resource, error) {
	resource, err := tx.Resource(apply.ResourceID)
	if errors.Is(err, store.ErrNotFound) {
		return resource, tx.SaveApply(apply)
	} else if err != nil {
		return resource, err
	}
	// Nothing may come to refer to what is being deleted, however that is going.
	if resource.Status != inventory.StatusDeleting || apply.Status == inventory.StatusGone {
		resource.Status = apply.Status
	}
	resource.StatusMessage, resource.Synced = apply.Message, apply.Status == applyReady || apply.Status == inventory.StatusGone
	return resource, cmp.Or(tx.SaveApply(apply), tx.SetApplied(resource))
}

// applyJob names the CI job that will say when the landed step has been applied, or is "".
func (p *Portal) applyJob(d *docket) string {
	if repo, err := p.repository(d.Repository); err == nil && len(d.projects()) > 0 {
		return repo.ApplyJob
	}
	return ""
}

// followJobs reads the job's status on the commits that it has yet to apply. One that failed may be run again.
func (p *Portal) followJobs(ctx context.Context, repo *repository) error {
	if repo.ApplyJob == "" {
		return nil
	}
	var errs []error
	for _, status := range []string{applyPending, applyFailed} {
		applies, err := p.db.Read(ctx).Applies(repo.Name, status)
		errs = append(errs, err)
		for _, apply := range sample(applies) {
			errs = append(errs, p.followJob(ctx, repo, apply))
		}
	}
	return errors.Join(errs...)
}

func (p *Portal) followJob(ctx context.Context, repo *repository, was store.Apply) error {
	statuses, err := repo.conversation.Statuses(ctx, gitwriter.SHA(was.CommitSHA))
	if err != nil {
		return err
	}
	apply := was
	apply.Status, apply.Message = readJob(repo.ApplyJob, statuses, p.now().Sub(was.LandedAt))
	if apply.Status == was.Status && apply.Message == was.Message {
		return nil
	}
	return p.db.Write(ctx, func(tx store.Tx) error {
		// Another replica, or a later commit, may have come first.
		if last, err := tx.LastApply(was.ResourceID); err != nil || last.CommitSHA != was.CommitSHA || last.Status != was.Status {
			return err
		}
		resource, err := saveApply(tx, apply)
		if err != nil {
			return err
		}
		d, err := loadDocket(tx.Reader, apply.RequestID)
		if err != nil {
			return err
		}
		err = p.transit(ctx, tx, d, func(t *transition) error { return t.takeJob(apply) })
		// A request that waits for the job tells its team itself.
		if err != nil || apply.Status != applyFailed || was.Status == applyFailed || d.awaitsConfirmation() {
			return err
		}
		subject := fmt.Sprintf("Not applied: %s %s in %s", resource.Template, resource.Name, resource.Environment)
		return p.notify(ctx, tx, p.resourceNotice(resource, NoticeApplyFailed, subject, apply.Message))
	})
}

func readJob(job string, statuses []forge.CommitStatus, waited time.Duration) (status, message string) {
	i := slices.IndexFunc(statuses, func(s forge.CommitStatus) bool { return s.Context == job })
	switch {
	case i < 0 && waited > jobStartLimit:
		return applyFailed, fmt.Sprintf("The job %s did not start within 30 minutes of the merge. An admin should check the pipeline.", job)
	case i < 0:
		return applyPending, fmt.Sprintf("The job %s has not started.", job)
	}
	var details string
	if s := statuses[i]; s.Description != "" {
		details = " (" + quotable(s.Description) + ")"
	}
	if s := statuses[i]; s.URL != "" {
		details += ": " + s.URL
	} else {
		details += "."
	}
	switch statuses[i].State {
	case forge.StatusSuccess:
		return applyReady, printable("The job " + job + " has applied it" + details)
	case forge.StatusPending:
		return applyPending, printable("The job " + job + " has not finished" + details)
	case forge.StatusSkipped:
		return applyFailed, printable("The job " + job + " has not been run" + details)
	default:
		return applyFailed, printable("The job " + job + " did not pass" + details)
	}
}

// takeJob confirms a step that the job has applied. If it failed, an approver may confirm instead.
func (t *transition) takeJob(apply store.Apply) error {
	if t.step.Landed != apply.CommitSHA || t.step.Confirmed || t.state().Finished() {
		return nil
	}
	t.exchange.JobFailure, t.woken = "", true
	switch apply.Status {
	case applyReady:
		return t.confirm(system, apply.Message)
	case applyFailed:
		t.exchange.JobFailure = apply.Message
	}
	return nil
}
