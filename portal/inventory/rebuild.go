package inventory

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// rebuilding reads a whole branch, and stores it in batches to bound its memory.
type rebuilding struct {
	rows
	ctx     context.Context
	tx      store.Tx
	head    gitwriter.SHA
	records int
	// unseen holds the owned files that have not been found as written, by path.
	unseen map[string]ownedFile
	// undated holds the resources whose term's start, or whose removal, is yet to be found, by path.
	undated map[string]undated
}

type ownedFile struct{ resource, hash string }

type undated struct {
	term      int
	tombstone bool
	// last is the newest commit to the record, once found.
	last gitwriter.CommitInfo
}

func (x *Index) rebuild(ctx context.Context, previous gitwriter.SHA) error {
	return x.DB.WriteMuch(ctx, func(tx store.Tx) error {
		b := &rebuilding{rows: rows{index: x, shared: proposal.SharedFiles{Tree: x.Git.Tree(x.Git.Head())}}, ctx: ctx, tx: tx, head: x.Git.Head(), unseen: map[string]ownedFile{}, undated: map[string]undated{}}
		if err := tx.ClearIndex(x.Repository); err != nil {
			return err
		}
		for _, stage := range []func() error{b.readRecords, b.readFiles, b.dateTerms} {
			if err := cmp.Or(stage(), b.flush(0)); err != nil {
				return fmt.Errorf("rebuild the inventory: %w", err)
			}
		}
		if err := tx.SetIndexed(x.Repository, string(b.head)); err != nil {
			return err
		}
		return x.Observer.Rebuilt(ctx, tx, previous, b.head)
	})
}

const batch = 200

func (b *rebuilding) flush(atLeast int) error {
	if len(b.Resources)+len(b.Manifests) < atLeast {
		return b.ctx.Err()
	}
	err := b.tx.AddToIndex(b.IndexRows)
	b.IndexRows = store.IndexRows{}
	return err
}

// readRecords parses batches on every core, as that is most of a rebuild, and stores one at a time.
func (b *rebuilding) readRecords() error {
	var (
		storing sync.Mutex
		files   []recordFile
	)
	parsers, ctx := errgroup.WithContext(b.ctx)
	parsers.SetLimit(min(runtime.GOMAXPROCS(0), 8))
	handOver := func(files []recordFile) {
		parsers.Go(func() error {
			for i := range files {
				files[i].parse()
			}
			storing.Lock()
			defer storing.Unlock()
			for _, file := range files {
				b.addRecord(file)
			}
			return b.flush(0)
		})
	}
	err := b.index.Git.Walk(b.head, catalog.RecordDir, func(path, content string, err error) error {
		if catalog.IsRecordPath(path) {
			files = append(files, recordFile{path: path, content: content, err: err})
		}
		if len(files) == batch {
			handOver(files)
			files = nil
		}
		return ctx.Err()
	})
	handOver(files)
	return cmp.Or(parsers.Wait(), err)
}

func (b *rebuilding) addRecord(file recordFile) {
	if b.noteDamage(file) {
		return
	}
	record := file.record
	resource := b.add(record)
	resource.CommitSHA, resource.Edited = string(b.head), len(b.shared.Edited(record)) > 0
	b.expect(&resource, record.Objects, string(b.head))
	b.Resources, b.Alarms = append(b.Resources, resource), append(b.Alarms, Alarms(resource, record)...)
	for _, owned := range record.Files {
		b.unseen[owned.Path] = ownedFile{resource.ID, owned.SHA256}
	}
	if record.Deleted {
		b.undated[file.path] = undated{tombstone: true}
	} else if record.Lifetime != nil {
		b.undated[file.path] = undated{term: record.Lifetime.Term}
	}
	if b.records++; b.records%10_000 == 0 {
		b.index.Log.Info("rebuilding the inventory", "repository", b.index.Repository, "records", b.records)
	}
}

func (b *rebuilding) readFiles() error {
	err := b.index.Git.WalkExcept(b.head, "", catalog.RecordDir, func(path, content string, _ error) error {
		if owned, ok := b.unseen[path]; ok && catalog.HashContent(content) == owned.hash {
			delete(b.unseen, path)
			return nil
		}
		b.addManifest(path, content)
		return b.flush(batch)
	})
	for _, owned := range b.unseen {
		err = cmp.Or(err, b.tx.MarkEdited(owned.resource))
	}
	return err
}

// dateTerms walks back to the commit that began each term, since a record holds no time.
func (b *rebuilding) dateTerms() error {
	git := b.index.Git
	for commit, err := range git.History(b.head) {
		if err != nil || len(b.undated) == 0 {
			return err
		}
		var changed []string
		if len(commit.Parents) == 0 {
			changed = slices.Collect(maps.Keys(b.undated))
		} else if changed, err = git.ChangedPaths(commit.Parents[0], commit.SHA); err != nil {
			return err
		}
		for _, path := range changed {
			if err := b.date(path, commit); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *rebuilding) date(path string, commit gitwriter.CommitInfo) error {
	u, wanted := b.undated[path]
	if !wanted {
		return nil
	}
	if u.tombstone {
		return b.findDeparting(path, commit)
	}
	if u.last.SHA == "" {
		u.last = commit
		b.undated[path] = u
	}
	if len(commit.Parents) > 0 {
		// A record that was damaged before counts as new, as it does when the index follows.
		before, _ := proposal.ReadRecord(b.index.Git.Tree(commit.Parents[0]), path)
		if before != nil && before.Lifetime != nil && before.Lifetime.Term == u.term {
			return nil
		}
	}
	delete(b.undated, path)
	resource, err := b.tx.Resource(ResourceID(b.index.Repository, path))
	if err != nil {
		return err
	}
	record, err := Record(resource)
	if err != nil {
		return err
	}
	resource.CommitSHA, resource.ChangedAt, resource.Vouched = string(u.last.SHA), &u.last.When, saysApproved(u.last)
	startTerm(&resource, record.Lifetime, commit.When)
	b.Resources, b.Alarms = append(b.Resources, resource), append(b.Alarms, Alarms(resource, record)...)
	return b.flush(batch)
}

// findDeparting reads what a tombstone replaced, since only that record names the objects that must be gone.
func (b *rebuilding) findDeparting(path string, commit gitwriter.CommitInfo) error {
	var before *catalog.Record
	if len(commit.Parents) > 0 {
		before, _ = proposal.ReadRecord(b.index.Git.Tree(commit.Parents[0]), path)
	}
	if before != nil && before.Deleted {
		return nil
	}
	delete(b.undated, path)
	resource, err := b.tx.Resource(ResourceID(b.index.Repository, path))
	if err != nil || before == nil {
		return err
	}
	resource.Departing = departing(store.Resource{}, *before, catalog.Record{})
	b.expect(&resource, nil, string(b.head))
	b.Resources = append(b.Resources, resource)
	return b.flush(batch)
}

// saysApproved goes by the trailers of a merge. A request's own commit has a digest before anyone has approved it.
func saysApproved(commit gitwriter.CommitInfo) bool {
	return commit.Trailer(gitwriter.TrailerApprover) != "" && commit.Trailer(gitwriter.TrailerAudit) != ""
}
