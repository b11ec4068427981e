package workflow

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"countersign/gitwriter"
	"countersign/policy"
	"countersign/portal/audit"
	"countersign/portal/internal/sliceutil"
	"countersign/portal/internal/textutil"
	"countersign/portal/inventory"
	"countersign/portal/store"
)

// targetWatcher acts on what the inventory finds on a target branch. It implements the inventory's observer.
type targetWatcher struct {
	portal *Portal
	repo   *repository
}

// Committed is called for each new commit, and reports whether it is an approved change. If so, it marks that request's
// step merged. If not, and the commit touches managed files, it alerts SecOps. It also runs the jobs of the other
// requests whose files were touched.
func (w targetWatcher) Committed(ctx context.Context, tx store.Tx, commit inventory.Commit) (bool, error) {
	afterBackup, err := citesLostEvent(tx.Reader, commit.CommitInfo)
	if err == nil && afterBackup {
		err = w.reportLostEvent(ctx, tx, commit.CommitInfo)
	}
	if err != nil {
		return false, err
	}
	reservations, err := tx.ReservationHolders(inventory.FileKeys(w.repo.Name, commit.Paths))
	if err != nil {
		return false, err
	}
	touched := sliceutil.Map(reservations, func(h store.ReservationHolder) string { return h.RequestID })
	touched = sliceutil.SortedSet(touched)
	approved, err := w.findApprovedRequest(tx, commit, touched, afterBackup)
	switch {
	case err != nil:
	case approved != nil:
		touched = slices.DeleteFunc(touched, func(id string) bool { return id == approved.ID })
		err = w.portal.applyTransition(ctx, tx, approved, func(t *transition) error { return t.markLanded(commit.SHA, "") })
	case len(commit.Managed) > 0:
		err = w.reportOutsideChange(ctx, tx, commit, afterBackup)
	}
	if err != nil {
		return false, err
	}
	return approved != nil, w.requeueAll(ctx, tx, touched)
}

// findApprovedRequest finds the request whose approved step the commit is, or returns nil. It compares content, because
// anyone can write a trailer or leave one out.
func (w targetWatcher) findApprovedRequest(
	tx store.Tx, commit inventory.Commit, requests []string, afterBackup bool,
) (*loadedRequest, error) {
	// Two requests may hold the same change, so try the one that the commit names first.
	if named := commit.Trailer(gitwriter.TrailerRequest); slices.Contains(requests, named) {
		requests = append([]string{named}, requests...)
	}
	for _, id := range requests {
		req, err := loadRequest(tx.Reader, id)
		if err != nil {
			return nil, err
		}
		if !req.coversMerge(afterBackup) || req.step.Landed != "" || req.Repository != w.repo.Name {
			continue
		}
		err = w.repo.Git.Verify(commit.SHA, req.stepChange())
		if _, mismatch := errors.AsType[*gitwriter.MismatchError](err); !mismatch {
			return req, err
		}
	}
	return nil, nil
}

// Rebuilt is called after the inventory has been rebuilt: from an empty database, or because history was rewritten.
func (w targetWatcher) Rebuilt(ctx context.Context, tx store.Tx, previous, head gitwriter.SHA) error {
	if previous == "" {
		return w.citeLastChain(tx, head)
	}
	return w.reportRewrite(ctx, tx, previous, head)
}

// citeLastChain starts a new database's audit log with the last audit head that git knows.
func (w targetWatcher) citeLastChain(tx store.Tx, commit gitwriter.SHA) error {
	for {
		info, err := w.repo.Git.CommitInfo(commit)
		if err != nil {
			return err
		}
		if cited := info.Trailer(gitwriter.TrailerAudit); cited != "" {
			return w.recordFinding(tx, EventChainResumed, commit,
				fmt.Sprintf("The last audit head in %s, from an earlier database, is %s.", w.repo.Name, cited))
		}
		// A merge by hand cites no head, and nor do the fast-forwards of earlier releases.
		if info.Trailer(gitwriter.TrailerRequest) != "" {
			return w.recordFinding(tx, EventChainResumed, commit,
				fmt.Sprintf("Commits in %s up to this one were merged under an earlier database.", w.repo.Name))
		}
		if len(info.Parents) == 0 {
			return nil
		}
		commit = info.Parents[0]
	}
}

func (w targetWatcher) reportOutsideChange(
	ctx context.Context, tx store.Tx, commit inventory.Commit, afterBackup bool,
) error {
	how := " without going through Countersign."
	if afterBackup {
		how = ". " + noApprovalOnRecord
	}
	note := fmt.Sprintf("Commit %s by %s changed %s in %s%s",
		commit.SHA.Short(), commit.Author.Name, textutil.SomeOf(commit.Managed), w.repo.Name, how)
	if err := w.recordFinding(tx, EventOutsideChange, commit.SHA, note); err != nil {
		return err
	}
	return w.portal.alertSecOps(ctx, tx, "Unapproved change in "+w.repo.Name, textutil.Printable(note),
		w.portal.options.PublicURL+"/approvals")
}

func (w targetWatcher) recordFinding(tx store.Tx, kind EventKind, commit gitwriter.SHA, note string) error {
	note = textutil.Printable(note)
	w.portal.log.Warn("a finding on a target branch", "kind", kind, "repository", w.repo.Name,
		"commit", commit, "note", note)
	_, err := audit.Append(tx, store.Event{
		At: w.portal.now(), Kind: string(kind), ActorName: system.Name, CommitSHA: string(commit), Note: note,
	})
	return err
}

func (w targetWatcher) requeueAll(ctx context.Context, tx store.Tx, requests []string) error {
	for _, id := range requests {
		if err := w.portal.requeue(ctx, tx, id); err != nil {
			return err
		}
	}
	return nil
}

// FoundInvalidRecords notifies each team, once, of its resource records that can no longer be read.
func (w targetWatcher) FoundInvalidRecords(ctx context.Context, tx store.Tx, damages []store.InvalidRecord) error {
	paths := map[string][]string{}
	for _, damage := range damages {
		if w.portal.Company().HasTeam(damage.Team) {
			paths[damage.Team] = append(paths[damage.Team], damage.Path)
		}
	}
	for _, team := range slices.Sorted(maps.Keys(paths)) {
		text := fmt.Sprintf("Countersign cannot read %s in %s. Until the platform team restores a record from the "+
			"repository's history, "+
			"its resource cannot be edited or deleted, and is not removed when it expires.",
			textutil.SomeOf(paths[team]), w.repo.Name)
		err := w.portal.notify(ctx, tx, Notification{
			Kind: NotifyAlert, Subject: "A record of team " + team + " cannot be read", Text: textutil.Printable(text),
			URL: w.portal.options.PublicURL + "/resources", Team: team, Groups: []string{TeamGroupPrefix + team},
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// StillDefined notifies the team and SecOps that a delete or an expiry has left one of the resource's manifests behind.
func (w targetWatcher) StillDefined(ctx context.Context, tx store.Tx, resource store.Resource) error {
	subject := "Removed, but still defined: " + w.portal.resourceLabel(resource)
	notification := w.portal.resourceNotification(resource, NotifyAlert, subject,
		resource.StatusMessage+" Remove it there, or it stays in the cloud.")
	notification.Groups = append(notification.Groups, policy.SecOps)
	return w.portal.notify(ctx, tx, notification)
}
