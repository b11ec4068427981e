package proposal

import (
	"errors"
	"slices"

	"countersign/catalog"
	"countersign/gitwriter"
)

// ProtectedData lists the data that a resource's manifests protect from being destroyed.
func ProtectedData(record catalog.Record) []catalog.Identity {
	return slices.DeleteFunc(slices.Clone(record.Identities), func(i catalog.Identity) bool {
		return !i.HoldsData || record.Observed
	})
}

// DataLabels returns the labels of the data that a resource's manifests protect.
func DataLabels(record catalog.Record) []string { return labels(ProtectedData(record)) }

func labels(identities []catalog.Identity) (labels []string) {
	for _, identity := range identities {
		labels = append(labels, identity.Label)
	}
	return labels
}

// rendersIdentity reports whether the new files still define something.
func (b *builder) rendersIdentity(identity catalog.Identity) bool {
	return slices.ContainsFunc(b.rendered.Identities, func(i catalog.Identity) bool { return i.Key == identity.Key })
}

// addPreparationSteps adds the steps that a controller must apply before a resource's objects are removed. One step
// lifts the protection of data that is to be destroyed, or puts it back on data that is to be kept, in case a hand edit
// or an earlier request lifted it. If some objects must be removed before the others, a second step does that.
func (b *builder) addPreparationSteps() error {
	lifecycle := catalog.Lifecycle{Destroy: b.proposal.LiftsProtection(), Removing: b.Action == Delete}
	if !lifecycle.Removing || !removesObjectsEarly(b.previous(), b.writtenFiles) {
		return b.addStageStep(lifecycle.Stage(), "")
	}
	if err := b.addStageStep(catalog.Lifecycle{Destroy: lifecycle.Destroy}.Stage(), ""); err != nil {
		return err
	}
	return b.addStageStep(lifecycle.Stage(), "Remove the objects that must go first")
}

// removesObjectsEarly reports whether some of a resource's Kubernetes objects must be removed one step before the
// others.
func removesObjectsEarly(record catalog.Record, files []catalog.File) bool {
	count := func(stage catalog.Stage) int {
		// Errors are reported later, when the step is made.
		prepared, _, _ := record.FilesForStage(stage, files)
		objects, _ := catalog.ObjectsOf(prepared...)
		return len(slices.DeleteFunc(objects, func(o catalog.Object) bool { return o.Kind == "" }))
	}
	return count(catalog.Retire) < count(catalog.Live)
}

// addStageStep adds a step that takes the files to a stage, if they need one. If title is "", it picks one.
func (b *builder) addStageStep(stage catalog.Stage, title string) error {
	previous := b.previous()
	guardsData := len(ProtectedData(previous)) > 0 && (b.Action == Delete || b.proposal.replacesObjects())
	if b.Action == Delete && len(previous.Projects) > 0 && (b.filesAreGone() || previous.LeavesResources(stage)) {
		b.warn("resources-remain",
			"Removing its folder destroys nothing. What it made remains in the cloud, and so does its Terraform state.",
			"Ask the platform team to remove whatever should not stay.")
	}
	if b.filesAreGone() || (stage == catalog.Live && !guardsData) {
		return nil
	}
	files, changed, err := b.filesInStage(stage)
	if err != nil {
		return err
	}
	// Even if the stage changes nothing, a hand edit may have lifted the protection, and a step must put it back.
	mustUndoHandEdits := guardsData && len(b.proposal.HandEdits) > 0
	if !changed && len(b.interimStates) == 0 && !mustUndoHandEdits {
		return nil
	}
	lacksOriginal := func(edit gitwriter.FileDiff) bool { return edit.Old == nil }
	if slices.ContainsFunc(b.proposal.HandEdits, lacksOriginal) {
		return invalid("",
			"Its files were edited outside Countersign, which no longer has what it wrote. Restore them with an update first.")
	}
	switch {
	case title != "":
	case len(previous.Projects) > 0 && b.Action == Delete:
		title = "Take its resources out of Terraform"
	case b.proposal.LiftsProtection():
		title = "Allow its data to be destroyed"
	case !guardsData:
		title = "Prepare it for removal"
	default:
		title = "Put the protection of its data back"
	}
	b.interimStates = append(b.interimStates, resourceState{
		title: title, files: files, entries: previous.Entries, record: new(previous.InStage(stage, files)),
	})
	return nil
}

// filesInStage returns the resource's files as they must be in a stage, and whether that changes them.
func (b *builder) filesInStage(stage catalog.Stage) (files []catalog.File, changed bool, err error) {
	files, changed, err = b.previous().FilesForStage(stage, b.writtenFiles)
	if errors.Is(err, catalog.ErrEdited) {
		return nil, false, invalid("", "%v.", err)
	}
	if err != nil {
		return nil, false, invalid("", "This change cannot be made: %v.", err)
	}
	return files, changed, nil
}

// Unprotected reports whether removing the resource's files would now destroy data that still exists.
func Unprotected(record catalog.Record) bool {
	return record.Stage == catalog.Unprotect || (record.Stage == catalog.RetireAndDestroy && len(record.Projects) == 0)
}

// KeepsData reports whether the change removes objects and relies on their protection to keep the data.
func (p *Proposal) KeepsData() bool {
	removes := p.removesResource() || p.PreviousTeam() != ""
	return removes && !p.LiftsProtection() && len(ProtectedData(p.Before())) > 0
}
