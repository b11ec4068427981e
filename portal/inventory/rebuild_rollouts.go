package inventory

import (
	"slices"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// recentCommits is how far back a rebuild looks for changes that a cluster may not have caught up with.
const recentCommits = 1000

// recentChange is the last commit that changed a resource's files, as following the branch would have recorded it.
type recentChange struct {
	rollout store.Rollout
	// before is the record that the commit replaced, with only its objects filled in.
	before catalog.Record
}

// findRecentChanges finds each resource's last change among the newest commits. The rebuilt inventory then waits for
// the same things as the lost one did: for a field or an object to disappear, and for a report that is newer than the
// change.
func (b *rebuilder) findRecentChanges() error {
	b.recent = map[string]*recentChange{}
	if len(b.index.Watched) == 0 || b.head == "" {
		return nil
	}
	read := 0
	for commit, err := range b.index.Git.History(b.head) {
		read++
		if err != nil {
			return err
		}
		if read > recentCommits || len(commit.Parents) == 0 {
			return nil
		}
		changed, err := b.index.Git.ChangedPaths(commit.Parents[0], commit.SHA)
		if err != nil {
			return err
		}
		// Skip a commit that changes only records, such as an extension of a lifetime, because no cluster sees it.
		records := slices.DeleteFunc(slices.Clone(changed), func(path string) bool { return !catalog.IsRecordPath(path) })
		if len(records) < len(changed) && len(records) <= batchSize {
			for _, path := range records {
				b.noteRecentChange(path, commit)
			}
		}
		if err := b.ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (b *rebuilder) noteRecentChange(path string, commit gitwriter.CommitInfo) {
	if later := b.recent[path]; later != nil {
		if len(later.rollout.Earlier) < maxRolloutHistory {
			later.rollout.Earlier = append(later.rollout.Earlier, string(commit.SHA))
		}
		return
	}
	parent := commit.Parents[0]
	change := &recentChange{
		rollout: store.Rollout{Commit: string(commit.SHA), At: commit.When, Former: []string{string(parent)}},
	}
	// If the record was invalid at the time, its objects are not known.
	if before, _ := proposal.ReadRecord(b.index.Git.Tree(parent), path); before != nil {
		change.before.Objects = before.Objects
	}
	b.recent[path] = change
}

// applyRecentChange adds what findRecentChanges found to a stored resource, given the path of its record.
func (b *rebuilder) applyRecentChange(r store.Reader, path string) error {
	change := b.recent[path]
	if change == nil {
		return nil
	}
	resource, err := r.Resource(ResourceID(b.index.Repository, path))
	if err != nil || resource.Removed {
		return err
	}
	record, err := Record(resource)
	if err != nil {
		return err
	}
	resource.Rollout = change.rollout
	resource.ObjectsToDelete = objectsToDelete(store.Resource{}, change.before, record)
	b.expectObjects(&resource, record, record.Objects, string(b.head))
	b.Resources = append(b.Resources, resource)
	return nil
}
