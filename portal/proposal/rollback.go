package proposal

import (
	"countersign/catalog"
)

// Rollback undoes the merged steps of a change that was abandoned. The zero value takes the resource's files back to
// the live stage.
type Rollback struct {
	// Record and Files are what a transfer removed.
	Record *catalog.Record
	Files  []catalog.File
}

// IsMidTransfer reports whether a transfer has removed the resource's old files, and has not written the new ones yet.
func IsMidTransfer(record catalog.Record) bool {
	return !record.Deleted && len(record.Files) == 0 && len(record.Entries) == 0
}

// NeedsRollback reports whether a record is between two steps of a change, in a state that can be undone. What
// Terraform has already forgotten or destroyed cannot be put back.
func NeedsRollback(record catalog.Record) bool {
	return Unprotected(record) || IsMidTransfer(record) || (record.Stage == catalog.Retire && len(record.Projects) == 0)
}

// Rollback returns the rollback that puts a resource back as it was before this transfer. It returns nil if the old
// files would try to create data that still exists. The template must then render them again, as an import.
func (p *Proposal) Rollback() *Rollback {
	record := p.Before()
	mustAdopt := p.After().Imported && !record.Imported
	if IsMidTransfer(record) || (mustAdopt && record.Adopted == "") {
		return nil
	}
	record.Imported = p.After().Imported
	rollback := &Rollback{Record: &record}
	for _, file := range p.Change.Steps[0].Files {
		if file.Old != nil && !catalog.IsRecordPath(file.Path) {
			rollback.Files = append(rollback.Files, catalog.File{Path: file.Path, Content: *file.Old})
		}
	}
	return rollback
}

func (b *builder) rollBack() (err error) {
	previous := b.previous()
	record, files := b.Rollback.Record, b.Rollback.Files
	if record == nil {
		files, _, err = b.filesInStage(catalog.Live)
		if err != nil {
			return err
		}
		record = new(previous.InStage(catalog.Live, files))
	}
	b.proposal.Record = record
	b.claims = catalog.ClaimsOf(files)
	b.proposal.Summary = "Puts back the files of " + previous.Name + "."
	if Unprotected(previous) {
		b.proposal.Summary = "Puts back the protection of " + previous.Name + "'s data."
	}
	b.rendered.Files = files
	b.rendered.Entries = record.Entries
	b.rendered.Objects, err = catalog.ObjectsOf(files...)
	return err
}
