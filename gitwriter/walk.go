package gitwriter

import (
	"errors"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// WalkFunc is called with each file's path from the top of the repository. If the file cannot be read, for example
// because it is a symbolic link or is too large, err is a *PathError. Returning an error ends the walk.
type WalkFunc func(path, content string, err error) error

// Walk visits every file under dir, where "" is the top. A missing folder has no files.
func (r *Repository) Walk(commit SHA, dir string, visit WalkFunc) error {
	return r.WalkExcept(commit, dir, func(string, bool) bool { return false }, visit)
}

// SkipFunc reports whether a walk should leave out a file or a folder.
type SkipFunc func(path string, isDir bool) bool

// WalkExcept is like Walk, but does not read what skip leaves out.
func (r *Repository) WalkExcept(commit SHA, dir string, skip SkipFunc, visit WalkFunc) error {
	found, err := r.lookUpCommit(commit)
	if err != nil {
		return err
	}
	dir = strings.TrimSuffix(dir, "/")
	if dir == "" || dir == "." {
		return r.objects.walk("", skip, found.TreeHash, visit)
	}
	entry, exists, err := r.objects.findEntry(found.TreeHash, dir)
	if err != nil {
		return err
	}
	if !exists {
		return nil
	}
	if entry.Mode != filemode.Dir {
		return &PathError{dir, "it is a " + string(kindInTree(entry.Mode)) + ", and must be a folder"}
	}
	return r.objects.walk(dir, skip, entry.Hash, visit)
}

func (o *objectStore) walk(dir string, skip SkipFunc, tree plumbing.Hash, visit WalkFunc) error {
	entries, err := o.readTree(tree)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := joinPath(dir, entry.Name)
		isDir := entry.Mode == filemode.Dir
		if skip(path, isDir) {
			continue
		}
		if isDir {
			if err := o.walk(path, skip, entry.Hash, visit); err != nil {
				return err
			}
			continue
		}
		content, readErr := o.readFile(path, entry)
		if errors.Is(readErr, ErrDamaged) {
			return readErr // the clone is at fault, not this file
		}
		if err := visit(path, content, readErr); err != nil {
			return err
		}
	}
	return nil
}
