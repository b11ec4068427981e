package inventory

import (
	"maps"
	"slices"

	"countersign/portal/store"
)

// A rebuild keeps other writers waiting as little as it can, and never shows a resource with only some of its rows.
//
// If there is no inventory yet, it stores the rows in short transactions while it reads. Each adds whole resources. The
// repository takes no requests until the last one has recorded the commit, and what a crash leaves is removed first.
//
// If there is one, it stays in use and untouched until one transaction replaces the rows that differ. So no name is
// ever free, and no quota is ever lower, because the rebuild is only partly done.

// batchSize is how many resources or files are handled at a time.
const batchSize = 200

// writeFunc runs a change, either in a transaction of its own or in one that is already open.
type writeFunc func(change func(store.Tx) error) error

func (b *rebuilder) isFirstRead() bool { return b.previous == "" }

func (b *rebuilder) writeNow(change func(store.Tx) error) error {
	if b.restoreDatabase == nil {
		// Tuning waits for other writers, so it is left until the reading has something to write.
		b.restoreDatabase = b.index.DB.TuneForBulkWrites()
	}
	return b.index.DB.Write(b.ctx, change)
}

// removeLeftovers removes what an earlier first read stored before it was interrupted.
func (b *rebuilder) removeLeftovers() error {
	if !b.isFirstRead() {
		return nil
	}
	return b.stored.removeRest(b.writeNow)
}

// flushAfter counts a file whose rows have been added, and flushes them if that completes a batch.
func (b *rebuilder) flushAfter(fileBytes int) error {
	b.pendingBytes += fileBytes
	if b.pendingBytes < batchBytes {
		return nil
	}
	return b.flush(b.isFirstRead())
}

// flush takes the collected rows out of memory. Complete rows go to their spool, unless storeNow is set.
func (b *rebuilder) flush(storeNow bool) error {
	b.pendingBytes = 0
	if err := b.incompleteRows.add(b.incomplete.takeRows()); err != nil {
		return err
	}
	rows := b.takeRows()
	if storeNow {
		return b.writeNow(func(tx store.Tx) error { return tx.AddToInventory(rows) })
	}
	if err := b.stored.keepFiles(b.index.DB.Read(b.ctx), &rows); err != nil {
		return err
	}
	return b.completeRows.add(rows)
}

// finish stores the remaining rows. It then records the commit and calls last, in one transaction.
func (b *rebuilder) finish(last func(store.Tx) error) error {
	if err := b.flush(false); err != nil {
		return err
	}
	// This stage includes the wait for the write lock, and the last transaction counts as a batch.
	b.index.meter.Begin(storingRows, b.completeRows.batches+b.incompleteRows.batches+1)
	if b.isFirstRead() {
		if err := b.storeRest(b.writeNow); err != nil {
			return err
		}
	}
	return b.writeNow(func(tx store.Tx) error {
		if !b.isFirstRead() {
			inThisTransaction := func(change func(store.Tx) error) error { return change(tx) }
			if err := b.storeRest(inThisTransaction); err != nil {
				return err
			}
		}
		if err := tx.SetIndexed(b.index.Repository, string(b.head)); err != nil {
			return err
		}
		return last(tx)
	})
}

// storeRest stores the rows in the spools, in place of the stored ones that were not kept.
func (b *rebuilder) storeRest(write writeFunc) error {
	if err := b.stored.removeRest(write); err != nil {
		return err
	}
	storeSpool := func(rows *spool, add func(store.Tx, store.InventoryRows) error) error {
		return rows.forEach(func(batch store.InventoryRows) error {
			defer b.index.meter.Add(1)
			return write(func(tx store.Tx) error { return add(tx, batch) })
		})
	}
	// The hand-written manifests come first, because hand changes are found by searching them.
	if err := storeSpool(b.completeRows, store.Tx.AddToInventory); err != nil {
		return err
	}
	if err := storeSpool(b.incompleteRows, b.storeAndComplete); err != nil {
		return err
	}
	// What remains in these two is for resources that had no rows to store.
	if err := writeEach(write, slices.Sorted(maps.Keys(b.edits)), b.applyEdits); err != nil {
		return err
	}
	if err := writeEach(write, slices.Sorted(maps.Keys(b.toCheck)), b.applyHandChanges); err != nil {
		return err
	}
	return b.oldData.forEach(func(rows store.InventoryRows) error {
		return writeEach(write, rows.Resources, func(tx store.Tx, old store.Resource) error {
			return b.handChanges(tx).reserveLost(old)
		})
	})
}

// writeEach applies a change to each item, with one write for each batch of them.
func writeEach[T any](write writeFunc, items []T, change func(store.Tx, T) error) error {
	return writeBatches(write, items, func(tx store.Tx, batch []T) error {
		for _, item := range batch {
			if err := change(tx, item); err != nil {
				return err
			}
		}
		return nil
	})
}

func writeBatches[T any](write writeFunc, items []T, change func(store.Tx, []T) error) error {
	for batch := range slices.Chunk(items, batchSize) {
		if err := write(func(tx store.Tx) error { return change(tx, batch) }); err != nil {
			return err
		}
	}
	return nil
}

// storeAndComplete stores resources that are not plain, with all that their records do not say.
func (b *rebuilder) storeAndComplete(tx store.Tx, rows store.InventoryRows) error {
	if err := tx.AddToInventory(rows); err != nil {
		return err
	}
	for _, apply := range []func(store.Reader, string) error{b.applyHistory, b.applyRecentChange} {
		for _, resource := range rows.Resources {
			if err := apply(tx.Reader, resource.Path); err != nil {
				return err
			}
		}
		if err := tx.AddToInventory(b.takeRows()); err != nil {
			return err
		}
	}
	for _, resource := range rows.Resources {
		if err := b.applyEdits(tx, resource.Path); err != nil {
			return err
		}
		if err := b.applyHandChanges(tx, resource.ID); err != nil {
			return err
		}
	}
	return nil
}

func (b *rebuilder) handChanges(tx store.Tx) handChanges {
	return handChanges{index: b.index, tx: tx, files: b.files}
}

// applyEdits stores what has been done to a record by hand, unless it already has.
func (b *rebuilder) applyEdits(tx store.Tx, path string) error {
	edits, edited := b.edits[path]
	if !edited {
		return nil
	}
	defer delete(b.edits, path)
	last := func() (*recordFile, error) { return b.lastReadableRecord(path) }
	return b.handChanges(tx).applyEdits(ResourceID(b.index.Repository, path), edits, last)
}

// applyHandChanges completes the rows of a resource whose files may not be as the portal left them, unless it already
// has.
func (b *rebuilder) applyHandChanges(tx store.Tx, id string) error {
	if !b.toCheck[id] {
		return nil
	}
	delete(b.toCheck, id)
	return b.handChanges(tx).applyTo(id)
}
