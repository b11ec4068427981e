package catalog

import (
	"fmt"
	"slices"
	"strings"

	"countersign/catalog/internal/match"
)

// parsedObject is an object of a manifest or of a rendering, prepared for comparing.
type parsedObject struct {
	Object
	node *match.Node
	// document is its index among the objects of its file, or -1 for an item of a Kubernetes List.
	document int
}

// parseForMatching prepares objects for comparing. With openLists, it replaces each Kubernetes List with its items.
func (s *answerSearch) parseForMatching(objects []Object, openLists bool) (parsed []parsedObject) {
	for i, object := range objects {
		items, hasItems := object.Body["items"].([]any)
		if !openLists || !hasItems || object.Kind != "List" {
			parsed = append(parsed, parsedObject{object, s.nodes.New(object.Body), i})
			continue
		}
		for _, body := range items {
			if item, ok := newObject(object.Path, body); ok {
				parsed = append(parsed, parsedObject{item, s.nodes.New(item.Body), -1})
			}
		}
	}
	return parsed
}

func (o parsedObject) hasKindOf(other parsedObject) bool {
	return o.Kind == other.Kind && apiGroup(o.APIVersion) == apiGroup(other.APIVersion) &&
		o.blockName() == other.blockName()
}

// attempt is one rendering of the search's answers, compared with the manifest.
type attempt struct {
	// failed says that the answers did not render.
	failed   bool
	rendered []parsedObject
	// counterparts holds, for each rendered object, the index of the manifest's object that it is paired with, or -1.
	counterparts []int
	comparisons  []match.Comparison
	// These are sums over the comparisons; see match.Comparison.
	matched, extra, conflicts int
	// work counts the scalars that were rendered and compared.
	work int
	// variables are the environment's variables that the template read.
	variables map[string]string
}

// isCloserThan reports whether t matches more of the manifest than other does or, if they tie, adds less to it.
func (t attempt) isCloserThan(other attempt) bool {
	switch {
	case t.failed || other.failed:
		return !t.failed
	case t.matched != other.matched:
		return t.matched > other.matched
	}
	return t.extra < other.extra
}

// isSafelyCloserThan is like isCloserThan, but also refuses new conflicts. A conflict suggests that an item of a list
// was paired with one that means something else.
func (t attempt) isSafelyCloserThan(other attempt) bool {
	return t.isCloserThan(other) && (other.failed || t.conflicts <= other.conflicts)
}

func (t attempt) captured() (texts []string) {
	for _, c := range t.comparisons {
		texts = append(texts, c.Captured...)
	}
	return texts
}

func (t attempt) differences() (all []match.Difference) {
	for _, c := range t.comparisons {
		all = append(all, c.Differences...)
	}
	return all
}

// counterpartOf returns the rendered object that is paired with the manifest's object at an index, or the zero value.
func (t attempt) counterpartOf(found int) parsedObject {
	if i := slices.Index(t.counterparts, found); i >= 0 {
		return t.rendered[i]
	}
	return parsedObject{}
}

// newRendering prepares to render the answers found so far, with placeholders for those that are missing.
func (s *answerSearch) newRendering() (*rendering, error) {
	out := &rendering{Rendered: Rendered{Name: s.name}, template: s.template, scope: s.scope}
	filler := answerFiller{imported: s.scope.Lifecycle.Imported, withPlaceholders: true}
	out.scope.Inputs = filler.fillGroup(s.template.Fields, s.answers)
	return out, out.bindReferences()
}

func (s *answerSearch) renderObjects() (*rendering, error) {
	out, err := s.newRendering()
	if err != nil {
		return nil, err
	}
	out.objectsOnly = true
	return out, out.runSteps(s.template.plan.files)
}

// try renders the current answers, and compares the result with the manifest. The search often returns to answers that
// it has tried, so it remembers the results.
func (s *answerSearch) try() attempt {
	key := fmt.Sprintf("%#v %v %d", s.answers, s.scope.Lifecycle, len(s.scope.Resources))
	t, known := s.tried[key]
	if !known {
		t = s.renderAndCompare()
		s.tried[key] = t
	}
	s.work += workPerTrial + t.work
	return t
}

func (s *answerSearch) renderAndCompare() attempt {
	out, err := s.renderObjects()
	if err != nil {
		return attempt{failed: true}
	}
	t := attempt{rendered: s.parseForMatching(out.Objects, true), variables: out.Variables}
	t.counterparts = s.pairObjects(t.rendered)
	for i, object := range t.rendered {
		c := match.Comparison{Extra: object.node.Size}
		t.work += object.node.Size
		if j := t.counterparts[i]; j >= 0 {
			c = match.Compare(object.node, s.found[j].node)
			t.work += s.found[j].node.Size
		}
		t.comparisons = append(t.comparisons, c)
		t.matched += c.Matched
		t.extra += c.Extra
		t.conflicts += c.Conflicts
	}
	return t
}

// pairObjects returns, for each rendered object, the index of the manifest's object that corresponds to it, or -1. An
// object with a different name only counts if it is linked to the main one, so that an unrelated queue is not
// mistaken for the dead-letter queue.
func (s *answerSearch) pairObjects(rendered []parsedObject) []int {
	const sameName = 1 << 20
	main := s.renderedMainIndex(rendered)
	return match.Pair(len(rendered), len(s.found), func(i, j int) int {
		a, b := rendered[i], s.found[j]
		switch {
		case !a.hasKindOf(b) || (i == main) != (j == s.mainIndex):
			return 0
		case i == main || a.Name == b.Name:
			return sameName
		case s.linked[j]:
			return match.Similarity(a.node, b.node)
		}
		return 0
	})
}

// renderedMainIndex returns the index of the main object among rendered ones, or -1.
func (s *answerSearch) renderedMainIndex(rendered []parsedObject) int {
	earlier := 0
	for i, object := range rendered {
		if !object.hasKindOf(s.found[s.mainIndex]) {
			continue
		}
		if earlier == s.mainOrdinal {
			return i
		}
		earlier++
	}
	return -1
}

// indexNamedAfter returns the index of the object with the shortest name that contains the resource's name. If there is
// none, it returns that of the first Kubernetes object or of a unit's attributes, or -1.
func indexNamedAfter(name string, rendered []parsedObject) int {
	best := -1
	for i, object := range rendered {
		if mentionsName(object.Name, name) && (best < 0 || len(object.Name) < len(rendered[best].Name)) {
			best = i
		}
	}
	if best >= 0 {
		return best
	}
	return slices.IndexFunc(rendered, func(o parsedObject) bool { return o.Ref().isInCluster() || o.isUnitMain() })
}

// mentionsName reports whether text contains name. It treats underscores as hyphens, as templates must in the names of
// Kubernetes objects.
func mentionsName(text, name string) bool {
	return strings.Contains(strings.ReplaceAll(text, "_", "-"), strings.ReplaceAll(name, "_", "-"))
}

// linkedObjects reports for each object whether it could be part of the same resource as the main one: whether a chain
// of mentions connects the two, without passing through what belongs to another resource of the same kind.
func linkedObjects(objects []parsedObject, main int) []bool {
	mentions := mentionsAmong(objects)
	touches := func(i, j int) bool { return mentions[[2]int{i, j}] || mentions[[2]int{j, i}] }
	var peers, rivals []int
	for i, object := range objects {
		if i != main && object.hasKindOf(objects[main]) {
			peers = append(peers, i)
		}
	}
	// A dead-letter queue is part of a queue only if that queue alone mentions it.
	for _, peer := range peers {
		mentionsPeer := func(i int) bool { return mentions[[2]int{i, peer}] }
		if !mentionsPeer(main) || slices.ContainsFunc(peers, mentionsPeer) {
			rivals = append(rivals, peer)
		}
	}
	linked := make([]bool, len(objects))
	linked[main] = true
	for queue := []int{main}; len(queue) > 0; queue = queue[1:] {
		for i := range objects {
			if linked[i] || !touches(queue[0], i) || slices.Contains(rivals, i) {
				continue
			}
			if queue[0] == main || !slices.ContainsFunc(rivals, func(rival int) bool { return touches(rival, i) }) {
				linked[i] = true
				queue = append(queue, i)
			}
		}
	}
	return linked
}

// mentionsAmong holds the pairs of indexes in which the first object mentions the second.
func mentionsAmong(objects []parsedObject) map[[2]int]bool {
	owners := map[string][]int{}
	for i, object := range objects {
		owners[object.Name] = append(owners[object.Name], i)
		for _, claim := range object.Claims() {
			name := claim.Label[strings.LastIndexAny(claim.Label, " /")+1:]
			owners[name] = append(owners[name], i)
		}
	}
	mentions := map[[2]int]bool{}
	for i, object := range objects {
		// Only the spec and the name count, as unrelated objects often share labels and a namespace.
		for _, text := range slices.Concat(object.node.At("spec").Texts(true), []string{object.Name}) {
			for _, word := range wordPattern.FindAllString(text, -1) {
				for _, owner := range owners[word] {
					mentions[[2]int{i, owner}] = owner != i
				}
			}
		}
	}
	return mentions
}
