package proposal

import (
	"countersign/catalog"
	"countersign/gitwriter"
)

// ruleHandEdit is the rule of the warning that a change discards an edit that was made by hand.
const ruleHandEdit = "hand-edit"

// readCurrentFiles reads the resource's files from the repository, and warns of any that were edited by hand.
func (b *builder) readCurrentFiles() error {
	for _, file := range b.previous().Files {
		content, exists, err := b.readOwn(file)
		if err != nil {
			return err
		}
		if !exists {
			continue
		}
		current := catalog.File{Path: file.Path, Content: content}
		if err := b.addCurrentFile(current); err != nil {
			return err
		}
		if catalog.HashContent(content) == file.SHA256 {
			b.writtenFiles = append(b.writtenFiles, current)
			continue
		}
		edit := gitwriter.FileDiff{Path: file.Path, New: &content}
		if written, found := b.Inventory.Written(file); found {
			edit.Old = &written
			b.writtenFiles = append(b.writtenFiles, catalog.File{Path: file.Path, Content: written})
		}
		b.addHandEdit(edit, file.Path)
	}
	if b.filesAreGone() {
		return nil
	}
	edits, err := EditedEntries(b.Tree, b.previous())
	for _, edit := range edits {
		b.addHandEdit(edit, "Its entry in "+edit.Path)
	}
	return err
}

func (b *builder) addHandEdit(edit gitwriter.FileDiff, what string) {
	b.proposal.HandEdits = append(b.proposal.HandEdits, edit)
	b.warn(ruleHandEdit, what+" was edited outside Countersign, and this change discards that edit.",
		"Read what would be lost.")
}

func (b *builder) addCurrentFile(file catalog.File) error {
	objects, err := catalog.ObjectsOf(file)
	if err != nil {
		return invalid("", "Policy cannot read what is in the repository now: %v. Correct the file in git first.", err)
	}
	b.currentFiles = append(b.currentFiles, file)
	b.currentObjects = append(b.currentObjects, objects...)
	return nil
}

// filesAreGone reports whether all the resource's files have been removed, by hand or by an unfinished transfer.
func (b *builder) filesAreGone() bool {
	previous := b.previous()
	return len(b.currentFiles) == 0 && (len(previous.Files) > 0 || len(previous.Entries) == 0)
}

// checkHandChanges warns if the record was edited by hand. It also refuses to change a resource whose manifests have
// moved to another repository, because an update would define it twice and a delete would only seem to remove it.
func (b *builder) checkHandChanges() error {
	if b.RecordEdited {
		b.proposal.RecordEdited = true
		b.warn("record-edit", "Its record was edited outside Countersign, and this change starts from the edited record.",
			"Read that edit on the resource's page.")
	}
	if b.Action.Adds() || !b.filesAreGone() {
		return nil
	}
	found, err := b.Inventory.Manifests(b.Previous.Claims())
	if err != nil {
		return err
	}
	for _, manifest := range found {
		if manifest.Repository != b.Repository {
			return invalid("resource",
				"Its files are gone, and %s of the repository %s now defines it. Countersign cannot follow a resource "+
					"to another repository. Ask the platform team to move it back, or to remove its record.",
				manifest.Path, manifest.Repository)
		}
	}
	return nil
}
