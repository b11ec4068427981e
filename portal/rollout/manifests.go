package rollout

import (
	"errors"
	"slices"
	"time"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/portal/store"
)

// manifestSource reads from git what a resource's files say about one object.
type manifestSource struct {
	git     *gitwriter.Repository
	record  catalog.Record
	rollout store.Rollout
	object  catalog.ObjectRef
	// arrived says that the cluster has matched these files at some time.
	arrived bool
}

// compare sets how the object in the cluster differs from its manifest in a commit.
func (m manifestSource) compare(found *objectState, commit string, live map[string]any) error {
	files, err := m.filesAt(commit)
	if err != nil {
		return err
	}
	wanted, err := m.findManifest(files)
	if err != nil {
		return problemf("Its files cannot be read: %v. Correct them in git.", err)
	}
	var formers []map[string]any
	for _, former := range m.rollout.Former {
		if manifest := m.manifestAt(former); manifest != nil {
			formers = append(formers, manifest)
		}
	}
	found.Gap = ""
	found.InFiles = wanted != nil
	switch {
	case wanted == nil && m.isRetired(files):
		found.expectRemoved(live)
	case wanted == nil && (len(formers) > 0 || len(files) < len(m.record.Files)) && m.isEdited(files):
		found.Gap = gapManifestRemoved
	case live == nil:
		found.Gap = gapMissing
	case wanted == nil:
		found.HasChange, found.Gap = m.hasChange(live)
	default:
		found.Field = m.difference(live, wanted, formers)
		if found.Field != "" {
			found.Gap = gapDiffers
		}
	}
	return nil
}

// difference returns the first field in which the object differs, or "". It allows for the values that ACK writes over
// a manifest. Once a change has arrived, those may be any of the change's values.
func (m manifestSource) difference(live, wanted map[string]any, formers []map[string]any) string {
	awaited := formers
	if m.arrived {
		awaited = nil
	}
	return catalog.FirstDifference(live, catalog.WithACKRewrites(live, wanted, awaited...), formers...)
}

// manifestAt is nil if a commit has no manifest for the object. A file that cannot be read was never applied.
func (m manifestSource) manifestAt(commit string) map[string]any {
	files, _ := m.filesAt(commit)
	manifest, _ := m.findManifest(files)
	return manifest
}

// specChangedAt returns when the spec last changed, for an object that is read for the first time. The cluster gives
// only the time of the last write. If that write changed only the metadata, git knows when the spec changed.
func (m manifestSource) specChangedAt(lastWrite time.Time) time.Time {
	written := lastWrite
	for i, change := range m.recentCommits() {
		after := m.manifestAt(string(change.SHA))
		switch {
		case after != nil && catalog.SameSpec(m.manifestAt(string(change.Parents[0])), after):
			// Unless an earlier one of these commits changed it, that was long ago.
			written = time.Time{}
		case i == 0:
			return lastWrite
		default:
			return change.When
		}
	}
	return written
}

// recentCommits returns the last few commits to the resource, newest first. Each has a parent.
func (m manifestSource) recentCommits() (changes []gitwriter.CommitInfo) {
	for _, commit := range slices.Concat([]string{m.rollout.Commit}, m.rollout.Earlier) {
		info, err := m.git.CommitInfo(gitwriter.SHA(commit))
		if err != nil || len(info.Parents) == 0 {
			break
		}
		changes = append(changes, info)
	}
	return changes
}

func (m manifestSource) filesAt(commit string) (files []catalog.File, err error) {
	tree := m.git.Tree(gitwriter.SHA(commit))
	for _, owned := range m.record.Files {
		content, exists, err := tree.ReadFile(owned.Path)
		if _, notAFile := errors.AsType[*gitwriter.PathError](err); err != nil && !notAFile {
			return nil, err
		}
		content = owned.Own(content)
		if exists && err == nil && (content != "" || !owned.IsShared()) {
			files = append(files, catalog.File{Path: owned.Path, Content: content})
		}
	}
	return files, nil
}

// findManifest returns the object's manifest among the files, or nil.
func (m manifestSource) findManifest(files []catalog.File) (map[string]any, error) {
	objects, err := catalog.ObjectsOf(files...)
	if i := slices.IndexFunc(objects, func(o catalog.Object) bool { return o.Ref().Is(m.object) }); i >= 0 {
		return objects[i].Body, nil
	}
	return nil, err
}

func (m manifestSource) isEdited(files []catalog.File) bool {
	return len(files) < len(m.record.Files) || slices.ContainsFunc(files, func(f catalog.File) bool {
		return !m.record.HasFile(f)
	})
}

// isRetired reports whether the object is one that the record's stage has taken out of the files.
func (m manifestSource) isRetired(files []catalog.File) bool {
	if m.record.Stage == catalog.Live {
		return false
	}
	live, _, _ := m.record.FilesForStage(catalog.Live, files)
	manifest, _ := m.findManifest(live)
	return manifest != nil
}

// hasChange reports whether the last change has reached an object that is generated from the files, as by Helm. It goes
// by the commit that the object names or, if it names none, by when the object was last written.
func (m manifestSource) hasChange(live map[string]any) (bool, gap) {
	if m.rollout.Commit == "" {
		return true, ""
	}
	var missing gap
	for _, revision := range catalog.Revisions(live) {
		if _, err := m.git.CommitInfo(gitwriter.SHA(revision)); err != nil {
			continue // It is a commit of another repository.
		}
		if includes(m.git, revision, m.rollout.Commit) {
			return true, ""
		}
		missing = gapOldCommit
	}
	return missing == "" && !catalog.WrittenAt(live).Before(m.rollout.At), missing
}

// includes reports whether a revision is the commit or follows it. Flux and Argo CD skip commits, so a later one will
// do.
func includes(git *gitwriter.Repository, revision, commit string) bool {
	_, err := git.Log(gitwriter.SHA(commit), gitwriter.SHA(revision))
	return err == nil
}
