package workflow

import (
	"context"
	"fmt"
	"slices"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/portal/audit"
	"countersign/portal/internal/textutil"
	"countersign/portal/store"
)

// reportRestore raises an incident if the store found, on opening, that the database is a restored backup. It must be
// called before any job runs.
func (p *Portal) reportRestore(ctx context.Context) error {
	return p.db.Write(ctx, func(tx store.Tx) error {
		restored, err := tx.TakeRestore()
		if err != nil {
			return err
		}
		if !restored {
			return nil
		}
		last, err := tx.LastEvent()
		if err != nil {
			return err
		}
		cause := fmt.Sprintf("Countersign started on a copy of its database, whose audit log ends on %s. "+
			"Whatever people decided after that is lost.", textutil.ExactTime(last.At))
		return p.raiseIncident(ctx, tx, store.Incident{Kind: store.DatabaseRestored, Cause: cause})
	})
}

// citesLostEvent reports whether a commit cites an audit event that the database does not have. Unless someone made the
// citation up, Countersign merged that commit after the backup from which the database was restored.
func citesLostEvent(r store.Reader, commit gitwriter.CommitInfo) (bool, error) {
	cited := commit.Trailer(gitwriter.TrailerAudit)
	seq := audit.CitedSeq(cited)
	if seq <= 0 {
		return false, nil
	}
	event, err := r.EventAt(seq)
	return audit.Cite(event) != cited, err
}

// reportLostEvent raises an incident for a commit that cites a lost event, unless a known restore explains it. That is
// how Countersign finds a restore that the store cannot detect, such as that of a disk's snapshot.
func (w targetWatcher) reportLostEvent(ctx context.Context, tx store.Tx, commit gitwriter.CommitInfo) error {
	incidents, err := tx.IncidentsIn(w.repo.Name)
	if err != nil {
		return err
	}
	explains := func(i store.Incident) bool { return i.Kind == store.DatabaseRestored && !i.At.Before(commit.When) }
	if slices.ContainsFunc(incidents, explains) {
		return nil
	}
	seq := audit.CitedSeq(commit.Trailer(gitwriter.TrailerAudit))
	cause := fmt.Sprintf("The database is older than git: commit %s in %s cites audit event %d, "+
		"which the database does not have. "+
		"Whatever people decided after the backup is lost.", commit.SHA.Short(), w.repo.Name, seq)
	return w.portal.raiseIncident(ctx, tx, store.Incident{Kind: store.DatabaseRestored, Cause: cause})
}

// reportRewrite raises an incident for a target branch whose history no longer holds the commit previous.
func (w targetWatcher) reportRewrite(ctx context.Context, tx store.Tx, previous, head gitwriter.SHA) error {
	cause := fmt.Sprintf("The history of %s in %s was rewritten: it is now at commit %s, "+
		"which does not follow from commit %s.",
		w.repo.Git.Target(), w.repo.Name, head.Short(), previous.Short())
	// A clone that was made after the rewrite lacks the lost commit, and then no paths are listed.
	changed, _ := w.repo.Git.ChangedPaths(previous, head)
	changed = slices.DeleteFunc(changed, catalog.IsRecordPath)
	if len(changed) > 0 {
		cause += " That changed " + textutil.SomeOf(changed) + "."
	}
	if err := w.recordFinding(tx, EventOutsideChange, head, cause); err != nil {
		return err
	}
	return w.portal.raiseIncident(ctx, tx, store.Incident{
		Kind: store.HistoryRewritten, Repository: w.repo.Name, Cause: cause,
	})
}
