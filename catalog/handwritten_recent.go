package catalog

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"weak"

	lru "github.com/hashicorp/golang-lru/v2"
)

// An import reads each manifest to list it, to draft the request, for every preview and to submit it. The search for
// its answers is most of that work, and depends only on its searchKey and on what its lookups find. So a finished
// search is used again if its key is the same, and its lookups still find the same.

// recentSearches has room for the largest request twice over.
var recentSearches, _ = lru.New[searchKey, finishedSearch](1024)

// maxRecentBytes is the most text that a search may be about if it is to be kept, which limits the size of its answers.
const maxRecentBytes = 32 << 10

type searchKey struct {
	// template is weak, so that a reload frees the old catalog.
	template weak.Pointer[Template]
	// input is a hash of the scope and the files.
	input [sha256.Size]byte
}

// finishedSearch is all that answerSearch.run changes. It is shared, so it must not be changed.
type finishedSearch struct {
	answers   map[string]any
	lifecycle Lifecycle
	variables map[string]string
	resources []Resource
	resolved  map[Reference]*Resource
}

// runOrRecall has the same effect as run. Given and files are what the search was started with.
func (s *answerSearch) runOrRecall(given Scope, files []File) {
	input := fmt.Appendf(nil, "%#v %#v", given, files)
	key := searchKey{weak.Make(s.template), sha256.Sum256(input)}
	if f, found := recentSearches.Get(key); found && f.findsTheSame(s.lookup) {
		s.answers = maps.Clone(f.answers)
		s.scope.Lifecycle = f.lifecycle
		s.scope.Resources = slices.Clone(f.resources)
		s.resolved = maps.Clone(f.resolved)
		s.setVariables(f.variables)
		return
	}
	s.run()
	if s.err == nil && len(input) <= maxRecentBytes {
		// What follows a search adds and removes whole answers, but never changes one, so shallow copies are enough.
		recentSearches.Add(key, finishedSearch{
			answers: maps.Clone(s.answers), lifecycle: s.scope.Lifecycle, variables: s.scope.Environment.Variables,
			resources: slices.Clone(s.scope.Resources), resolved: maps.Clone(s.resolved),
		})
	}
}

// findsTheSame repeats the search's lookups.
func (f finishedSearch) findsTheSame(lookup ResourceLookup) bool {
	for reference, before := range f.resolved {
		now, exists, err := lookup(reference)
		if err != nil || exists != (before != nil) || exists && !reflect.DeepEqual(now, *before) {
			return false
		}
	}
	return true
}
