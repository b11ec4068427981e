package proposal

import (
	"slices"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/portal/proposal/kustomize"
)

// entryEdits returns the edits that take shared files from one set of entries to another.
func entryEdits(before, after []catalog.Entry) []gitwriter.EntryEdit {
	var edits []gitwriter.EntryEdit
	for _, old := range before {
		if old.Keep || slices.ContainsFunc(after, func(e catalog.Entry) bool { return supersedes(e, old) }) {
			continue
		}
		edit := gitwriter.EntryEdit{Path: old.Path, Op: gitwriter.OpRemove, Key: old.Key, Value: old.Value}
		if old.Op == catalog.EntrySet {
			edit.Op, edit.Value = gitwriter.OpUnset, ""
		}
		edits = append(edits, edit)
	}
	for _, entry := range after {
		edit := gitwriter.EntryEdit{
			Path: entry.Path, Op: gitwriter.OpAdd, Key: entry.Key, Value: entry.Value, Seed: entry.Seed,
		}
		if entry.Op == catalog.EntrySet {
			edit.Op = gitwriter.OpSet
		}
		edits = append(edits, edit)
	}
	return edits
}

// supersedes reports whether writing an entry makes it unnecessary to remove an old one.
func supersedes(entry, old catalog.Entry) bool {
	samePlace := entry.Path == old.Path && entry.Op == old.Op && slices.Equal(entry.Key, old.Key)
	return samePlace && (entry.Op == catalog.EntrySet || entry.Value == old.Value)
}

// addSharedEdits adds the edits of shared files to a step that already has the resource's own files. It returns the
// entries to put in the record.
func (b *builder) addSharedEdits(
	repo kustomize.Repository, step *gitwriter.Step, from, to resourceState,
) ([]catalog.Entry, error) {
	if b.recordOnly {
		return to.entries, nil
	}
	leaving := to.interim || b.Rollback != nil || b.proposal.removesResource()
	change := kustomize.Change{Step: *step, Before: from.entries, After: to.entries, Leaving: leaving}
	plan, err := repo.Plan(change, b.Team.Namespace)
	if err != nil {
		return nil, err
	}
	if _, name := kustomize.AddedNamespace(plan.Edits); name != "" {
		// Do not add the Namespace if another of the company's repositories already defines it.
		manifest := kustomize.NamespaceManifest(name)
		elsewhere, err := b.Inventory.Manifests(catalog.Claims(manifest.Path, manifest.Content))
		isApplied := func(m Manifest) bool { return repo.InEnvironment == nil || repo.InEnvironment(m.Path) }
		if err == nil && slices.ContainsFunc(elsewhere, isApplied) {
			plan, err = repo.Plan(change, "")
		}
		if err != nil {
			return nil, err
		}
	}
	kustomizations := kustomize.ReadKustomizations(repo.Tree)
	before := locateEntries(kustomizations, kustomize.OtherEntries(from.entries))
	after := locateEntries(kustomizations, kustomize.OtherEntries(to.entries))
	step.Entries = append(entryEdits(before, after), plan.Edits...)
	step.Files = append(step.Files, plan.Files...)
	return plan.Entries, nil
}

// locateEntries gives each entry in a kustomization file the name that the file has now, such as kustomization.yml.
func locateEntries(kustomizations kustomize.Kustomizations, entries []catalog.Entry) (located []catalog.Entry) {
	for _, entry := range entries {
		located = append(located, kustomizations.Locate(entry))
	}
	return located
}
