package inventory

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/portal/proposal/kustomize"
	"countersign/portal/store"
)

// rebuilder reads a whole branch. This file derives the rows, and rebuild_store.go decides when they are stored.
//
// Most resources are plain: their record says all that there is to know, so their rows are complete as soon as it has
// been parsed. The others have a lifetime, were removed, were changed recently or were changed by hand.
type rebuilder struct {
	// rowBuilder collects complete rows, and incomplete collects those of the resources that are not plain.
	rowBuilder
	incomplete rowBuilder
	// pendingBytes is the size of the files that those two hold rows for.
	pendingBytes int
	// Rows wait in these until finish stores them. They are on disk, so that memory stays bounded.
	completeRows, incompleteRows *spool
	// restoreDatabase undoes the tuning for bulk writes. It is nil until the first write.
	restoreDatabase func()

	ctx context.Context
	// previous is the commit that the stored inventory is of, or "" if there is none.
	previous, head gitwriter.SHA
	stored         storedInventory
	files          *commitFiles
	// hashes holds every file that is not a record, by path.
	hashes map[string]fileHash
	// searches holds the records that searchHistory is still looking for, and histories what it has found, both by path.
	searches  map[string]historySearch
	histories map[string]recordHistory
	// edits holds the records that were last changed by hand, by path.
	edits map[string]recordEdits
	// toCheck holds the ids of the resources whose files were edited or are shared, or that were removed and may still be
	// defined by a hand-written manifest.
	toCheck map[string]bool
	// invalid holds all the records that cannot be read.
	invalid []store.InvalidRecord
	// oldData holds the resources of the old inventory that had data, each with that data in Reserved.
	oldData *spool
	// recent holds the resources that the newest commits changed, by the path of their record.
	recent map[string]*recentChange
}

type fileHash struct {
	sha256 string
	// byPortal is true once a record has been found that gives this hash for the file.
	byPortal bool
}

// rebuild replaces the repository's inventory with one built from the whole branch.
func (x *Indexer) rebuild(ctx context.Context, previous gitwriter.SHA) error {
	restoreHeap := keepHeapSmall()
	defer restoreHeap()
	b := x.newRebuilder(ctx, previous, x.Git.Head())
	defer b.close()
	err := b.run(b.listStoredFiles, b.listStoredResources, b.removeLeftovers, b.readRecordEdits, b.findRecentChanges,
		b.readFiles, b.readRecords, b.readRemovedTombstones, b.readHandWritten, b.searchHistory, b.rememberData)
	if err != nil {
		return fmt.Errorf("rebuild the inventory: %w", err)
	}
	slices.SortFunc(b.invalid, func(a, b store.InvalidRecord) int { return strings.Compare(a.Path, b.Path) })
	err = b.finish(func(tx store.Tx) error {
		if err := tx.SetInvalidRecords(x.Repository, b.invalid); err != nil {
			return err
		}
		if err := x.Observer.FoundInvalidRecords(ctx, tx, b.invalid); err != nil {
			return err
		}
		return x.Observer.Rebuilt(ctx, tx, previous, b.head)
	})
	if err != nil {
		return fmt.Errorf("store the rebuilt inventory: %w", err)
	}
	return nil
}

func (x *Indexer) newRebuilder(ctx context.Context, previous, head gitwriter.SHA) *rebuilder {
	return &rebuilder{
		rowBuilder:     rowBuilder{index: x},
		incomplete:     rowBuilder{index: x},
		completeRows:   &spool{},
		incompleteRows: &spool{},
		oldData:        &spool{},
		ctx:            ctx,
		previous:       previous,
		head:           head,
		stored:         storedInventory{resources: map[string]string{}},
		files:          x.filesAt(head),
		hashes:         map[string]fileHash{},
		searches:       map[string]historySearch{},
		histories:      map[string]recordHistory{},
		toCheck:        map[string]bool{},
	}
}

func (b *rebuilder) close() {
	b.completeRows.close()
	b.incompleteRows.close()
	b.oldData.close()
	if b.restoreDatabase != nil {
		b.restoreDatabase()
	}
}

func (b *rebuilder) run(stages ...func() error) error {
	for _, stage := range stages {
		if err := stage(); err != nil {
			return err
		}
	}
	return nil
}

func (b *rebuilder) readRecordEdits() (err error) {
	b.edits, err = b.index.replayRecordEdits(b.ctx, b.head)
	return err
}

// lastReadableRecord returns a record as it was before it was broken or removed by hand, or nil if that is not known.
func (b *rebuilder) lastReadableRecord(path string) (*recordFile, error) {
	commit := b.edits[path].lastReadable
	if commit == "" {
		return nil, nil
	}
	return readRecordFile(b.index.Git.Tree(commit), path)
}

// readFiles notes the hash of every file that is not a record, and the access that it gives.
func (b *rebuilder) readFiles() error {
	b.index.meter.Begin(readingFiles, 0)
	isRecordDir := func(path string, isDir bool) bool { return isDir && path == catalog.RecordDir }
	return b.parseFiles("", isRecordDir, func(file catalog.File, unreadable error) (addRows, error) {
		hash := catalog.HashContent(file.Content)
		bindings := bindingRows(b.ctx, b.index.Repository, file, unreadable)
		return func() error {
			b.hashes[file.Path] = fileHash{sha256: hash}
			b.Bindings = append(b.Bindings, bindings...)
			return nil
		}, nil
	})
}

func (b *rebuilder) readRecords() error {
	b.index.meter.Begin(readingRecords, 0)
	isOtherFile := func(path string, isDir bool) bool { return !isDir && !catalog.IsRecordPath(path) }
	return b.parseFiles(catalog.RecordDir, isOtherFile, func(file catalog.File, unreadable error) (addRows, error) {
		record := recordFile{path: file.Path, content: file.Content, err: unreadable}
		record.parse()
		return func() error { return b.addRecordFile(record) }, nil
	})
}

// addRecordFile adds a record. If it is invalid, the resource stays as its last valid record said, just as it does when
// the inventory follows the branch.
func (b *rebuilder) addRecordFile(file recordFile) error {
	if file.isReadable() {
		b.addRecord(file)
		return nil
	}
	last, err := b.lastReadableRecord(file.path)
	if err != nil {
		return err
	}
	team := ""
	if last != nil {
		team = last.record.Team
	}
	// An invalid file does not bring back a resource whose record had been removed.
	if last != nil && !b.edits[file.path].removed {
		b.addRecord(*last)
	}
	b.invalid = append(b.invalid, b.index.invalidRecord(file, team))
	return nil
}

// readRemovedTombstones adds the tombstones that were removed by hand, so that searchHistory finds what they replaced.
func (b *rebuilder) readRemovedTombstones() error {
	for path, edits := range b.edits {
		if !edits.removed || len(edits.reserved) == 0 {
			continue
		}
		last, err := b.lastReadableRecord(path)
		if err != nil {
			return err
		}
		if last.isReadable() && last.record.Deleted {
			b.addRecord(*last)
		}
	}
	return nil
}

func (b *rebuilder) addRecord(file recordFile) {
	record := file.record
	id := ResourceID(b.index.Repository, file.path)
	hasEditedFiles := b.compareFiles(id, record)
	hasEditedEntries := len(b.files.sharedNow.Edited(record)) > 0
	switch {
	case record.Deleted:
		b.searches[file.path] = historySearch{tombstone: true}
	case record.Lifetime != nil:
		b.searches[file.path] = historySearch{term: record.Lifetime.Term}
	case hasEditedFiles:
		// The last commit to its record has its files as the portal wrote them.
		b.searches[file.path] = historySearch{}
	}

	_, needsHistory := b.searches[file.path]
	_, hasEditedRecord := b.edits[file.path]
	isPlain := !needsHistory && !hasEditedRecord && !hasEditedEntries && !b.toCheck[id] && b.recent[file.path] == nil
	rows := &b.incomplete
	if isPlain {
		if b.stored.keepResource(id, record) {
			return
		}
		rows = &b.rowBuilder
	}
	resource := rows.addRecordRows(record)
	resource.CommitSHA = string(b.head)
	resource.Edited = hasEditedEntries
	rows.expectObjects(&resource, record, record.Objects, string(b.head))
	rows.Resources = append(rows.Resources, resource)
	rows.Timers = append(rows.Timers, Timers(resource, record)...)
}

// compareFiles notes which of a resource's files are as the portal wrote them. It reports whether any that the resource
// owns alone has been edited or removed.
func (b *rebuilder) compareFiles(id string, record catalog.Record) (edited bool) {
	for _, owned := range record.Files {
		switch found := b.hashes[owned.Path]; {
		case owned.IsShared():
			b.toCheck[id] = true
		case found.sha256 == owned.SHA256:
			found.byPortal = true
			b.hashes[owned.Path] = found
		default:
			b.toCheck[id] = true
			edited = true
		}
	}
	return edited
}

// readHandWritten reads the names in every manifest that is not exactly as the portal wrote it.
func (b *rebuilder) readHandWritten() error {
	b.index.meter.Begin(readingHandWritten, 0)
	hashes := b.hashes
	b.hashes = nil // No later stage needs them.
	isSkipped := func(path string, isDir bool) bool {
		if isDir {
			return path == catalog.RecordDir
		}
		return hashes[path].byPortal || !isManifest(path) && !kustomize.IsKustomization(path)
	}
	return b.parseFiles("", isSkipped, func(file catalog.File, unreadable error) (addRows, error) {
		manifest, err := parseManifest(b.ctx, b.files.tree, file.Path, file.Content, unreadable)
		return func() error {
			b.addManifest(manifest)
			return nil
		}, err
	})
}
