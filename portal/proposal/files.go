package proposal

import (
	"maps"
	"slices"

	"countersign/catalog"
	"countersign/gitwriter"
)

// diffFiles returns the diffs from one set of files to another, in order of path.
func diffFiles(from, to []catalog.File) []gitwriter.FileDiff {
	diffs := map[string]gitwriter.FileDiff{}
	for _, file := range from {
		diffs[file.Path] = gitwriter.FileDiff{Path: file.Path, Old: &file.Content}
	}
	for _, file := range to {
		if old := diffs[file.Path].Old; old != nil && *old == file.Content {
			delete(diffs, file.Path)
		} else {
			diffs[file.Path] = gitwriter.FileDiff{Path: file.Path, Old: old, New: &file.Content}
		}
	}
	var sorted []gitwriter.FileDiff
	for _, path := range slices.Sorted(maps.Keys(diffs)) {
		sorted = append(sorted, diffs[path])
	}
	return sorted
}

// DiffBetween returns the diffs between the files that two proposals would leave in the repository. It leaves out
// shared files.
func DiffBetween(earlier, later *Set) []gitwriter.FileDiff {
	diffs := diffFiles(earlier.resultingFiles(later), later.resultingFiles(earlier))
	return sortForReading(diffs)
}

// resultingFiles returns the files that either set changes, as s would leave them. It leaves out shared files.
func (s *Set) resultingFiles(other *Set) (files []catalog.File) {
	changed := map[string]bool{}
	for _, file := range s.Files {
		changed[file.Path] = true
		if !file.Shared && file.New != nil {
			files = append(files, catalog.File{Path: file.Path, Content: *file.New})
		}
	}
	for _, file := range other.Files {
		if !file.Shared && file.Old != nil && !changed[file.Path] {
			files = append(files, catalog.File{Path: file.Path, Content: *file.Old})
		}
	}
	return files
}

// sortForReading sorts diffs in place, and returns them: manifests first, then shared files, then the record.
func sortForReading(files []gitwriter.FileDiff) []gitwriter.FileDiff {
	rank := func(file gitwriter.FileDiff) int {
		switch {
		case catalog.IsRecordPath(file.Path):
			return 2
		case file.Shared:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(files, func(a, b gitwriter.FileDiff) int { return rank(a) - rank(b) })
	return files
}

func indexOfFile(files []catalog.File, path string) int {
	return slices.IndexFunc(files, func(f catalog.File) bool { return f.Path == path })
}
