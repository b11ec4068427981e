package inventory

import (
	"context"
	"errors"
	"slices"

	"countersign/catalog"
	"countersign/portal/internal/sliceutil"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// follower updates the inventory for one commit.
type follower struct {
	rowBuilder
	*commitFiles
	tx     store.Tx
	commit Commit
	// toReread are the files whose names must be read again, because they may have gained or lost some.
	toReread []string
	// unedited are the resources' files that are exactly as the portal wrote them.
	unedited []string
	// earlierEdits has an entry for each record that the commit changes, by path. It says what had been done to the record
	// by hand before this commit.
	earlierEdits map[string]recordEdits
	// possiblyEdited are the ids of the resources that may not be as the portal left them.
	possiblyEdited []string
	// seen holds the ids of the resources that have already been updated for this commit.
	seen map[string]bool
}

func (x *Indexer) followCommit(ctx context.Context, tx store.Tx, files *commitFiles) error {
	f := &follower{
		rowBuilder:   rowBuilder{index: x},
		commitFiles:  files,
		tx:           tx,
		commit:       Commit{CommitInfo: files.info, Paths: files.changed},
		toReread:     slices.Clone(files.changed),
		earlierEdits: map[string]recordEdits{},
		seen:         map[string]bool{},
	}
	if err := f.updateResources(); err != nil {
		return err
	}
	changedKeys, err := f.updateManifests(ctx)
	if err != nil {
		return err
	}
	if err := f.recheckLinkedTo(changedKeys); err != nil {
		return err
	}
	if err := f.saveRows(); err != nil {
		return err
	}
	approved, err := x.Observer.Committed(ctx, tx, f.commit)
	if err != nil {
		return err
	}
	if err := f.applyHandChanges(ctx, approved || isPortalCommit(f.info)); err != nil {
		return err
	}
	if err := x.Observer.FoundInvalidRecords(ctx, tx, f.InvalidRecords); err != nil {
		return err
	}
	if !approved {
		return nil
	}
	return tx.MarkApproved(string(f.commit.SHA), f.resourceIDs())
}

// recheckLinkedTo rechecks the resources that link to any of these keys of manifests. A resource whose files have gone
// missing has such links, so that it notices when a file that defines it appears or changes.
func (f *follower) recheckLinkedTo(keys []string) error {
	links, err := f.tx.LinksTo(keys, nil)
	if err != nil {
		return err
	}
	for _, link := range links {
		if err := f.recheckOnce(link.Owner); err != nil {
			return err
		}
	}
	return nil
}

// applyHandChanges completes the rows of the resources that may not be as the portal left them.
func (f *follower) applyHandChanges(ctx context.Context, byPortal bool) error {
	changes := handChanges{index: f.index, tx: f.tx, files: f.commitFiles}
	for _, id := range sliceutil.SortedSet(f.possiblyEdited) {
		resource, err := f.tx.Resource(id)
		if err != nil {
			return err
		}
		edits, recordChanged := f.earlierEdits[resource.Path]
		if recordChanged && !byPortal {
			edits, err = f.index.addRecordEdit(edits, f.info, f.recordsBefore[resource.Path], f.records[resource.Path])
			if err != nil {
				return err
			}
			edits.storeIn(&resource)
		}
		if err := changes.apply(&resource); err != nil {
			return err
		}
		if byPortal && recordChanged && resource.Removed && resource.Location != "" {
			if err := f.index.Observer.StillDefined(ctx, f.tx, resource); err != nil {
				return err
			}
		}
	}
	return nil
}

// updateResources reads the records that the commit changed, and rechecks the resources whose files it changed.
func (f *follower) updateResources() error {
	repository := f.index.Repository
	holders, err := f.tx.Holders(FileKeys(repository, f.commit.Paths))
	if err != nil {
		return err
	}
	isOwned := map[string]bool{}
	for _, holder := range holders {
		isOwned[holder.Name] = true
	}
	for _, path := range f.commit.Paths {
		if catalog.IsRecordPath(path) || isOwned[FileKey(repository, path)] {
			f.commit.Managed = append(f.commit.Managed, path)
		}
		if catalog.IsRecordPath(path) {
			if err := f.updateFromRecord(path); err != nil {
				return err
			}
		}
	}
	for _, holder := range holders {
		if err := f.recheckOnce(holder.ResourceID); err != nil {
			return err
		}
	}
	if !f.mayEditOthersEntries() {
		return nil
	}
	for _, path := range f.commit.Paths {
		if err := f.recheckSharedFile(path); err != nil {
			return err
		}
	}
	return nil
}

// recheckSharedFile rechecks the resources whose entries or documents in a shared file the commit has changed.
func (f *follower) recheckSharedFile(path string) error {
	links, err := f.tx.LinksTo([]string{sharedFileKey(f.index.Repository, path)}, nil)
	if err != nil {
		return err
	}
	for _, link := range links {
		_, record, err := f.storedResource(link.Owner)
		if err != nil {
			return err
		}
		if f.seen[link.Owner] {
			continue
		}
		changed, err := f.changesDocumentsOf(record)
		if err != nil {
			return err
		}
		if !changed && len(f.sharedBefore.Edited(record)) == len(f.sharedNow.Edited(record)) {
			continue
		}
		if !slices.Contains(f.commit.Managed, path) {
			f.commit.Managed = append(f.commit.Managed, path)
		}
		if err := f.recheckOnce(link.Owner); err != nil {
			return err
		}
	}
	return nil
}

// changesDocumentsOf reports whether the commit changes a resource's own documents in a file that it shares.
func (f *follower) changesDocumentsOf(record catalog.Record) (bool, error) {
	i := slices.IndexFunc(record.Files, catalog.RecordFile.IsShared)
	if i < 0 {
		return false, nil
	}
	before, err := readOwned(f.parent, record.Files[i])
	if err != nil {
		return false, err
	}
	now, err := readOwned(f.tree, record.Files[i])
	return now.content != before.content, err
}

// storedResource returns a resource and its record as they were before this commit. Both are empty if the inventory
// does not have the resource.
func (f *follower) storedResource(id string) (store.Resource, catalog.Record, error) {
	resource, err := f.tx.Resource(id)
	if errors.Is(err, store.ErrNotFound) {
		return store.Resource{}, catalog.Record{}, nil
	}
	if err != nil {
		return resource, catalog.Record{}, err
	}
	record, err := Record(resource)
	return resource, record, err
}

// updateFromRecord updates a resource whose record the commit has added, changed or removed.
func (f *follower) updateFromRecord(path string) error {
	id := ResourceID(f.index.Repository, path)
	f.seen[id] = true
	old, oldRecord, err := f.storedResource(id)
	if err != nil {
		return err
	}
	file, err := f.record(path)
	if err != nil {
		return err
	}
	if err := f.tx.RemoveInvalidRecord(id); err != nil {
		return err
	}
	f.earlierEdits[path] = storedEdits(old)
	if file != nil && !file.isReadable() {
		// The resource stays as its last readable record said, so that it keeps its names and still expires.
		f.InvalidRecords = append(f.InvalidRecords, f.index.invalidRecord(*file, old.Team))
		return f.recheck(id)
	}
	if file == nil && old.ID == "" {
		return nil
	}
	if !isPortalCommit(f.info) {
		f.possiblyEdited = append(f.possiblyEdited, id)
	}
	if err := f.tx.ClearResource(id); err != nil {
		return err
	}
	// A removed resource gave up its files when it was removed, and another may own them by now.
	if !old.Removed {
		for _, owned := range oldRecord.Files {
			f.toReread = append(f.toReread, owned.Path)
		}
	}
	resource := old
	record := catalog.Record{Deleted: true}
	if file != nil {
		record = file.record
		resource = f.addRecordRows(record)
	}
	f.resetForNewRecord(&resource)
	resource.ObjectsToDelete = objectsToDelete(old, oldRecord, record)
	resource.Rollout = f.nextRollout(old)
	switch {
	case record.Deleted:
		return f.addRemovedResource(resource, old, oldRecord)
	case old.Removed:
		// A new resource has the name of one that was removed, and inherits nothing more from it.
		return f.addChangedResource(resource, record, store.Resource{}, catalog.Record{})
	}
	return f.addChangedResource(resource, record, old, oldRecord)
}

// resetForNewRecord dates a resource's record to this commit, and forgets what was known about the record before.
func (f *follower) resetForNewRecord(resource *store.Resource) {
	resource.CommitSHA = string(f.commit.SHA)
	resource.ChangedAt = &f.commit.When
	resource.Approved = false
	resource.Synced = false
	resource.Report = store.Report{}
	resource.RecordEditedIn = ""
	resource.Reserved = ""
	resource.Location = ""
}

// addChangedResource adds the row of a resource that has a new record, and carries over what still holds from its old
// row. For a new resource, old and oldRecord are empty.
func (f *follower) addChangedResource(
	resource store.Resource, record catalog.Record, old store.Resource, oldRecord catalog.Record,
) error {
	if old.ID != "" && !old.Edited && hasSameFiles(oldRecord, record) {
		resource.Rollout = old.Rollout
	}
	if record.Lifetime != nil {
		start := f.commit.When
		if oldRecord.Lifetime != nil && oldRecord.Lifetime.Term == record.Lifetime.Term {
			start = *old.LifetimeStart
		}
		startLifetime(&resource, record.Lifetime, start)
	}
	// A timer that the old record already had is not added again, because it may have fired and been deleted.
	oldTimers := Timers(old, oldRecord)
	for _, timer := range Timers(resource, record) {
		isSame := func(other store.Timer) bool { return other.Kind == timer.Kind && other.Subject == timer.Subject }
		if !slices.ContainsFunc(oldTimers, isSame) {
			f.Timers = append(f.Timers, timer)
		}
	}
	resource.ProtectedAt = old.ProtectedAt
	if old.Edited || proposal.Unprotected(oldRecord) {
		resource.ProtectedAt = &f.commit.When
	}
	return f.addLiveResource(resource, record)
}

// addRemovedResource adds the row of a resource whose record is gone or is now a tombstone. The row keeps the old
// record, which the resource's page shows and which says what objects must disappear.
func (f *follower) addRemovedResource(resource, old store.Resource, oldRecord catalog.Record) error {
	resource.Removed = true
	resource.Edited = false
	resource.LifetimeStart, resource.ExpiresAt = nil, nil
	resource.Status, resource.StatusMessage = StatusDeleting, ""
	if old.ID != "" {
		resource.Record = store.Encode(oldRecord)
		resource.CloudNames = old.CloudNames
	}
	if f.filesWereAlreadyGone(oldRecord) || old.Status == StatusGone {
		resource.Status, resource.StatusMessage = StatusGone, "Its files had already been removed."
	}
	f.expectObjects(&resource, oldRecord, nil, string(f.commit.SHA))
	f.Resources = append(f.Resources, resource)
	f.possiblyEdited = append(f.possiblyEdited, resource.ID)
	return f.tx.CloseAccessItems(resource.ID, resource.Team)
}

// filesWereAlreadyGone reports whether a record has files, and none of them existed just before this commit.
func (f *follower) filesWereAlreadyGone(record catalog.Record) bool {
	for _, file := range record.Files {
		before, err := readOwned(f.parent, file)
		if before.exists || err != nil {
			return false
		}
	}
	return len(record.Files) > 0
}

// recheckOnce is recheck for a resource that may already have been updated for this commit.
func (f *follower) recheckOnce(id string) error {
	if f.seen[id] {
		return nil
	}
	f.seen[id] = true
	return f.recheck(id)
}

// recheck updates a resource whose record is the same as before, but whose files may have changed.
func (f *follower) recheck(id string) error {
	resource, err := f.tx.Resource(id)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	f.possiblyEdited = append(f.possiblyEdited, id)
	if resource.Removed {
		return nil
	}
	record, err := recordAsInGit(resource)
	if err != nil {
		return err
	}
	resource.Rollout = f.nextRollout(resource)
	if resource.Edited {
		// The edit may have left its data unprotected until now.
		resource.ProtectedAt = &f.commit.When
	}
	return f.addLiveResource(resource, record)
}

// addLiveResource compares a resource's files with its record, and adds its row.
func (f *follower) addLiveResource(resource store.Resource, record catalog.Record) error {
	resource.Edited = len(f.sharedNow.Edited(record)) > 0
	for _, owned := range record.Files {
		file, err := readOwned(f.tree, owned)
		if err != nil {
			return err
		}
		if !file.hasHash(owned.SHA256) {
			resource.Edited = true
		} else if !owned.IsShared() {
			f.unedited = append(f.unedited, owned.Path)
		}
		f.toReread = append(f.toReread, owned.Path)
	}
	if resource.Edited {
		f.possiblyEdited = append(f.possiblyEdited, resource.ID)
	}
	f.expectObjects(&resource, record, record.Objects, string(f.commit.SHA))
	f.Resources = append(f.Resources, resource)
	return nil
}

// updateManifests reads the names in the hand-written files that may have changed. It returns the keys of those files,
// and of the names that they now use.
func (f *follower) updateManifests(ctx context.Context) ([]string, error) {
	including, err := f.index.filesIncluding(f.tx.Reader, f.changed)
	if err != nil {
		return nil, err
	}
	var keys []string
	slices.Sort(f.unedited)
	for _, path := range sliceutil.SortedSet(slices.Concat(f.toReread, including)) {
		if !isManifest(path) {
			continue
		}
		keys = append(keys, exactFileKey(f.index.Repository, path))
		bindings, err := f.bindingsIn(ctx, f.index.Repository, path)
		if err != nil {
			return nil, err
		}
		f.Bindings = append(f.Bindings, bindings...)
		if _, isUnedited := slices.BinarySearch(f.unedited, path); isUnedited {
			continue
		}
		file, err := f.manifest(ctx, path)
		if err != nil {
			return nil, err
		}
		f.addManifest(file)
	}
	if err := f.tx.RemoveManifests(keys); err != nil {
		return nil, err
	}
	for _, manifest := range f.Manifests {
		keys = append(keys, manifest.Name)
	}
	return keys, nil
}

func (f *follower) saveRows() error {
	if err := f.tx.AddToInventory(f.InventoryRows); err != nil {
		return err
	}
	if err := f.tx.RemoveStaleObjects(string(f.commit.SHA), f.resourceIDs()); err != nil {
		return err
	}
	return f.tx.SetIndexed(f.index.Repository, string(f.commit.SHA))
}

// resourceIDs lists the resources whose rows the commit has changed so far.
func (f *follower) resourceIDs() (ids []string) {
	for _, resource := range f.Resources {
		ids = append(ids, resource.ID)
	}
	return ids
}

// nextRollout returns the rollout that starts with this commit.
func (f *follower) nextRollout(old store.Resource) store.Rollout {
	former := []string{string(f.commit.Parents[0])}
	if !old.Synced {
		former = slices.Concat(old.Rollout.Former, former)
	}
	if len(former) > maxRolloutHistory {
		// Keep the oldest, because it is the last one that the cluster is known to have had.
		former = slices.Delete(former, 1, 2)
	}
	rollout := store.Rollout{Commit: string(f.commit.SHA), At: f.commit.When, Former: former}
	if old.Rollout.Commit != "" {
		earlier := slices.Concat([]string{old.Rollout.Commit}, old.Rollout.Earlier)
		rollout.Earlier = earlier[:min(len(earlier), maxRolloutHistory)]
	}
	return rollout
}
