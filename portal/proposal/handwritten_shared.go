package proposal

import (
	"slices"

	"countersign/catalog"
	"countersign/gitwriter"
)

// sharedManifest is a hand-written file in which only some documents are the resource's. The other stages see those
// documents as the whole file, and keepOtherDocuments puts them back among the others.
type sharedManifest struct {
	catalog.RecordFile
	// whole is the file as the repository has it, or "" if it is gone.
	whole string
}

func (b *builder) shares(path string) bool { return b.shared != nil && b.shared.Path == path }

// readOwn reads the part of a file that is the resource's.
func (b *builder) readOwn(file catalog.RecordFile) (content string, exists bool, err error) {
	content, exists, err = b.Tree.ReadFile(file.Path)
	if err != nil || !file.IsShared() {
		return content, exists, err
	}
	b.shared = &sharedManifest{file, content}
	own := file.Own(content)
	return own, own != "", nil
}

// leaveOtherObjects narrows a manifest to the documents that its match covers.
func (b *builder) leaveOtherObjects(m *handWrittenManifest) error {
	isOther := func(o catalog.Object) bool {
		return slices.ContainsFunc(m.ExtraObjects, func(extra catalog.Object) bool { return extra.Ref() == o.Ref() })
	}
	parts, indexes, err := splitDocuments(m.File)
	if err != nil || len(indexes) != len(m.objects) {
		return holdsOthers(m)
	}
	var own []string
	var objects []catalog.Object
	for i, object := range m.objects {
		if !isOther(object) {
			own, objects = append(own, parts[indexes[i]]), append(objects, object)
		}
	}
	content := catalog.JoinDocuments(own)
	owned := catalog.RecordFile{Path: m.Path, Documents: catalog.DocumentKeys(content)}
	// The documents must be found again by their keys alone.
	isUnique := len(objects) == len(m.objects)-len(m.ExtraObjects) && owned.Own(m.Content) == content
	if !owned.IsShared() || !isUnique || !m.DropExtraObjects() {
		return holdsOthers(m)
	}
	b.shared = &sharedManifest{owned, m.Content}
	m.Content, m.objects = content, objects
	return nil
}

// keepOtherDocuments turns a step's change to the resource's documents into a change to their whole file, and lists the
// documents in the record that the step writes.
func (b *builder) keepOtherDocuments(step *gitwriter.Step, record *catalog.Record) (err error) {
	i := slices.IndexFunc(step.Files, func(f gitwriter.FileChange) bool { return b.shares(f.Path) })
	if i < 0 {
		return nil
	}
	change := &step.Files[i]
	if record != nil && change.New != nil {
		record.Files = slices.Clone(record.Files)
		for j, file := range record.Files {
			if b.shares(file.Path) {
				record.Files[j].Documents = catalog.DocumentKeys(*change.New)
			}
		}
	}
	change.Old, err = b.sharedFileWith(change.Old)
	if err != nil {
		return err
	}
	change.New, err = b.sharedFileWith(change.New)
	return err
}

// sharedFileWith returns the shared file with these documents as the resource's. Nil stands for no documents, and for
// no file.
func (b *builder) sharedFileWith(documents *string) (*string, error) {
	s := b.shared
	own := ""
	if documents != nil {
		own = *documents
	}
	if own == s.Own(s.whole) {
		if s.whole == "" {
			return nil, nil
		}
		return &s.whole, nil
	}
	others, err := catalog.ObjectsOf(catalog.File{Path: s.Path, Content: s.Others(s.whole)})
	if err != nil {
		return nil, invalid("", "The file that it shares cannot be read: %v. Correct the file in git first.", err)
	}
	if len(others) == 0 && own == "" {
		return nil, nil
	}
	if reason := b.whyNotEditBeside(others); reason != "" {
		return nil, cannotShare(s.Path, reason)
	}
	whole, err := s.Replace(s.whole, own)
	if err != nil {
		return nil, cannotShare(s.Path, err.Error())
	}
	return &whole, nil
}

// whyNotEditBeside says why a change cannot be made in a file that has these other objects, or returns "".
func (b *builder) whyNotEditBeside(others []catalog.Object) string {
	if b.isTransfer() && len(others) > 0 {
		return "a transfer moves whole files"
	}
	for _, other := range others {
		isBeside := func(o catalog.Object) bool { return o.Namespace == other.Namespace }
		if other.Namespace != "" && other.Namespace != b.Team.Namespace && !slices.ContainsFunc(b.currentObjects, isBeside) {
			return "the request would show objects of another namespace"
		}
	}
	return ""
}

func cannotShare(path, reason string) error {
	return invalid("", "It shares %s with other objects, and %s. In git, move its documents to a file of their own "+
		"in the same folder. Countersign follows that move, and you can then ask again.", path, reason)
}
