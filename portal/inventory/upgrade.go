package inventory

import (
	"context"
	"fmt"

	"countersign/gitwriter"
	"countersign/portal/store"
)

// upgrade adds what an inventory in an older format lacks. Unlike a rebuild, it keeps what only the database knows,
// such as statuses and removed resources.
func (x *Indexer) upgrade(ctx context.Context, indexed gitwriter.SHA) error {
	b := x.newRebuilder(ctx, indexed, indexed)
	defer b.close()
	compareFiles := func() error { return b.forEachStored(b.compareStoredFiles) }
	finish := func() error { return b.finish(func(store.Tx) error { return nil }) }
	err := b.run(b.listStoredFiles, b.readRecordEdits, b.readFiles, compareFiles, b.readHandWritten, finish)
	if err != nil {
		return fmt.Errorf("upgrade the inventory: %w", err)
	}
	return nil
}

// compareStoredFiles is compareFiles for a resource in the stored inventory.
func (b *rebuilder) compareStoredFiles(resource store.Resource) error {
	record, err := recordAsInGit(resource)
	if err != nil {
		return err
	}
	if resource.Removed {
		b.toCheck[resource.ID] = true
		return nil
	}
	b.compareFiles(resource.ID, record)
	return nil
}
