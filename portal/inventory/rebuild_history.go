package inventory

import (
	"maps"
	"slices"
	"time"

	"countersign/gitwriter"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// historySearch is the state of the search for one record's history.
type historySearch struct {
	// term is the number of the record's current lifetime, or 0 if it has none.
	term      int
	tombstone bool
	// lastCommit is the newest commit that changed the record, once it has been found.
	lastCommit gitwriter.CommitInfo
	// lifetimeStart is the time of the oldest commit found so far that wrote a valid record with this lifetime.
	lifetimeStart time.Time
}

// recordHistory is what the branch's history says about a record.
type recordHistory struct {
	// replaced is the record that a tombstone replaced. It is "" for other records, which have the fields below.
	replaced                 store.JSON
	lastCommit               gitwriter.SHA
	changedAt, lifetimeStart time.Time
	approved                 bool
}

// searchHistory walks back through the commits to find what a record does not say itself: when its lifetime began,
// which commit last changed it, and what a tombstone replaced. It stops as soon as it has found them all.
func (b *rebuilder) searchHistory() error {
	b.index.meter.Begin(searchingHistory, 0)
	for commit, err := range b.index.Git.History(b.head) {
		if err != nil {
			return err
		}
		if len(b.searches) == 0 {
			return nil
		}
		changed, err := b.changedPaths(commit)
		if err != nil {
			return err
		}
		for _, path := range changed {
			b.noteCommit(path, commit)
		}
		b.index.meter.Add(1)
		if err := b.ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// changedPaths lists what a commit changed. The first commit must have added all the records that are still sought.
func (b *rebuilder) changedPaths(commit gitwriter.CommitInfo) ([]string, error) {
	if len(commit.Parents) == 0 {
		return slices.Collect(maps.Keys(b.searches)), nil
	}
	return b.index.Git.ChangedPaths(commit.Parents[0], commit.SHA)
}

// noteCommit takes the search for a record one commit further back, and ends it if this commit began the lifetime.
func (b *rebuilder) noteCommit(path string, commit gitwriter.CommitInfo) {
	search, wanted := b.searches[path]
	if !wanted {
		return
	}
	if search.tombstone {
		b.noteCommitToTombstone(path, commit)
		return
	}
	if search.lastCommit.SHA == "" {
		search.lastCommit = commit
	}
	// A lifetime carries on through commits in which its record was invalid, as it does when following the branch.
	if _, err := proposal.ReadRecord(b.index.Git.Tree(commit.SHA), path); err == nil {
		search.lifetimeStart = commit.When
	}
	b.searches[path] = search
	if len(commit.Parents) > 0 {
		before, err := proposal.ReadRecord(b.index.Git.Tree(commit.Parents[0]), path)
		wasInvalid := err != nil
		hadSameLifetime := before != nil && before.Lifetime != nil && before.Lifetime.Term == search.term
		if wasInvalid || hadSameLifetime {
			return
		}
	}
	delete(b.searches, path)
	b.histories[path] = recordHistory{
		lastCommit:    search.lastCommit.SHA,
		changedAt:     search.lastCommit.When,
		lifetimeStart: search.lifetimeStart,
		approved:      hasApprovalTrailers(search.lastCommit),
	}
}

// noteCommitToTombstone looks for the last record before a tombstone, because only that record names the resource's
// objects and files.
func (b *rebuilder) noteCommitToTombstone(path string, commit gitwriter.CommitInfo) {
	if len(commit.Parents) == 0 {
		return
	}
	before, _ := proposal.ReadRecord(b.index.Git.Tree(commit.Parents[0]), path) // An invalid record gives nil.
	if before == nil || before.Deleted {
		return
	}
	delete(b.searches, path)
	b.histories[path] = recordHistory{replaced: store.Encode(before)}
}

// applyReplacedRecord gives a removed resource the record that it had before its tombstone, as following does.
func (b *rebuilder) applyReplacedRecord(resource store.Resource, replaced store.JSON) error {
	resource.Record = replaced
	last, err := recordAsInGit(resource)
	if err != nil {
		return err
	}
	resource.CloudNames = CloudNames(last)
	b.expectDeletion(&resource, last, string(b.head))
	b.Resources = append(b.Resources, resource)
	b.toCheck[resource.ID] = true
	return nil
}

// applyHistory adds what searchHistory found to a stored resource, given the path of its record.
func (b *rebuilder) applyHistory(r store.Reader, path string) error {
	history, found := b.histories[path]
	if !found {
		return nil
	}
	resource, err := r.Resource(ResourceID(b.index.Repository, path))
	if err != nil {
		return err
	}
	if history.replaced != "" {
		return b.applyReplacedRecord(resource, history.replaced)
	}
	record, err := Record(resource)
	if err != nil {
		return err
	}
	resource.CommitSHA = string(history.lastCommit)
	resource.ChangedAt = &history.changedAt
	resource.Approved = history.approved
	if record.Lifetime != nil {
		startLifetime(&resource, record.Lifetime, history.lifetimeStart)
	}
	b.Resources = append(b.Resources, resource)
	b.Timers = append(b.Timers, Timers(resource, record)...)
	return nil
}

// hasApprovalTrailers reports whether a commit says that it is an approved merge. The digest trailer would not do,
// because a request's branch has it before anyone has approved.
func hasApprovalTrailers(commit gitwriter.CommitInfo) bool {
	return commit.Trailer(gitwriter.TrailerApprover) != "" && commit.Trailer(gitwriter.TrailerAudit) != ""
}
