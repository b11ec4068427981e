package catalog

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"countersign/catalog/internal/match"
)

// The search is limited by work, which counts the scalars that it renders and compares. A time limit would give
// different results on different machines.
const (
	workPerTrial = 20
	// The search stops adding items to lists after maxListWork, and stops reading further inputs after maxWork.
	maxListWork = 120_000
	maxWork     = 200_000
	// maxCandidates limits the values that are tried for one input.
	maxCandidates = 24
)

// answerSearch runs a template backwards: it looks for the answers whose rendering is closest to a manifest. It has no
// knowledge of particular templates, and works one input at a time:
//
//   - For a boolean or a choice, it renders each possible value.
//   - For text or a number, it renders a probe, which is a value that no manifest holds. It sees where the probe ends
//     up, and tries whatever the manifest has in that place.
//
// It keeps an answer only if the rendering gets closer to the manifest. Start reading at run.
type answerSearch struct {
	template *Template
	scope    Scope
	// name is the resource's name. The name answer may end up different; see readName.
	name   string
	lookup ResourceLookup
	// resolved holds what each lookup has found, or nil. err is the first error of a lookup.
	resolved map[Reference]*Resource
	err      error

	// found holds the manifest's objects, and linked says of each whether it is linked to the main one; see linkedObjects.
	found  []parsedObject
	linked []bool
	// mainIndex is the index in found of the object that is the resource itself.
	mainIndex int
	// mainOrdinal is how many rendered objects of the same kind come before the rendered main object.
	mainOrdinal int

	// answers holds only what has been read from the manifest, and no defaults.
	answers map[string]any
	work    int

	// tried and nodes only save time. tried holds only attempts with the present variables.
	tried map[string]attempt
	nodes match.Cache
}

// answerSlot gets and sets one answer of the search, wherever it is nested. Setting nil removes the answer.
type answerSlot struct {
	get func() any
	set func(any)
}

func memberSlot(group map[string]any, name string) answerSlot {
	return answerSlot{
		get: func() any { return group[name] },
		set: func(value any) {
			group[name] = value
			if value == nil {
				delete(group, name)
			}
		},
	}
}

func (s *answerSearch) run() {
	s.readMembers(s.template.Fields, s.answers, func(f *Field) bool { return f.Name != "name" })
	s.readImport()
	s.readName()
	s.readVariables()
	// Go round again, because an input may have no effect until a later one has its answer.
	s.readMembers(s.template.Fields, s.answers, func(f *Field) bool {
		return f.Name != "name" && (s.answers[f.Name] == nil || allowedValues(f) != nil)
	})
	s.preferCloserField()
	s.readObserve()
}

// readMembers finds the answers to those fields of a group for which wanted returns true.
func (s *answerSearch) readMembers(fields []*Field, group map[string]any, wanted func(*Field) bool) {
	for _, f := range fields {
		if s.work > maxWork || !wanted(f) || !s.applies(f, fields, group) {
			continue
		}
		if f.OneOf == "" {
			s.read(f, memberSlot(group, f.Name))
			continue
		}
		// Try this alternative in place of the others, and go back to them unless it is closer.
		before := maps.Clone(group)
		base := s.try()
		maps.DeleteFunc(group, func(name string, _ any) bool {
			other := fieldNamed(fields, name)
			return other.OneOf == f.OneOf || slices.ContainsFunc(other.Needs, func(n *Field) bool { return n.OneOf == f.OneOf })
		})
		s.read(f, memberSlot(group, f.Name))
		if group[f.Name] == nil || !s.try().isCloserThan(base) {
			clear(group)
			maps.Copy(group, before)
		}
	}
}

// applies reports whether the form would ask for a field, given the answers in its group so far.
func (s *answerSearch) applies(f *Field, fields []*Field, group map[string]any) bool {
	isMissing := func(needed *Field) bool { return needed.Default == nil && group[needed.Name] == nil }
	if f.Import && !s.scope.Lifecycle.Imported || slices.ContainsFunc(f.Needs, isMissing) {
		return false
	}
	return f.When == nil || f.When.Holds(answerFiller{imported: true, withPlaceholders: true}.fillGroup(fields, group))
}

func (s *answerSearch) read(f *Field, at answerSlot) {
	switch {
	case allowedValues(f) != nil:
		s.readChoice(f, at)
	case f.Kind == KindGroup:
		s.readGroup(f, at)
	case f.Kind == KindList || f.Kind == KindMap:
		s.readList(f, at)
	default:
		s.readText(f, at)
	}
}

// allowedValues lists every possible answer to a boolean or a choice. It returns nil for any other field.
func allowedValues(f *Field) (values []any) {
	for _, choice := range f.Choices {
		values = append(values, choice.Value)
	}
	if values == nil && f.Kind == KindBoolean {
		return []any{false, true}
	}
	return values
}

// readChoice finds the answer to a boolean or a choice. It leaves the answer out if all values fit equally well, or if
// the default ties with another value for the best fit.
func (s *answerSearch) readChoice(f *Field, at answerSlot) {
	values := allowedValues(f)
	if !f.Required && f.Default == nil {
		values = append([]any{nil}, values...)
	}
	best := attempt{failed: true}
	var winners []any
	for _, value := range values {
		at.set(value)
		switch t := s.try(); {
		case t.isCloserThan(best):
			best = t
			winners = []any{value}
		case !best.isCloserThan(t):
			winners = append(winners, value)
		}
	}
	at.set(winners[0])
	if len(winners) > 1 && (len(winners) == len(values) || slices.Contains(winners, f.Default)) {
		at.set(nil)
	}
}

func (s *answerSearch) readGroup(f *Field, at answerSlot) {
	at.set(nil)
	base := s.try()
	group := map[string]any{}
	at.set(group)
	s.readMembers(f.Fields, group, func(*Field) bool { return true })
	if len(group) == 0 || !f.Required && base.isCloserThan(s.try()) {
		at.set(nil)
	}
}

// readText finds the answer to a text or number field.
func (s *answerSearch) readText(f *Field, at answerSlot) {
	winner := at.get()
	best := s.try()
	captured, rendersProbe := s.captureAtProbe(f, at.set)
	for _, value := range s.candidates(f, captured) {
		at.set(value)
		t := s.try()
		isCloser := f.Required && t.isCloserThan(best) || t.isSafelyCloserThan(best)
		// Two right answers cannot bring the rendering closer: the default, which was rendered already, and the key of a map,
		// which only counts once its value has been read.
		cannotImprove := value == f.Default || f.Name == entryKey && f.Required
		if isCloser || winner == nil && cannotImprove && !best.isCloserThan(t) {
			best = t
			winner = value
		}
	}
	at.set(winner)
	if winner != nil || rendersProbe && !f.Required {
		return
	}
	// The probe showed nothing, so the template must transform this answer. Try each text that is still unmatched.
	for _, value := range s.candidates(f, s.unmatchedTexts(best)) {
		at.set(value)
		if t := s.try(); t.isSafelyCloserThan(best) && t.matched > best.matched {
			best = t
			winner = value
		}
	}
	at.set(winner)
}

// captureAtProbe renders the field's probes, and returns what the manifest has in the places where they end up. It also
// reports whether any probe could be rendered.
func (s *answerSearch) captureAtProbe(f *Field, set func(any)) (texts []string, rendered bool) {
	for _, probe := range probeValues(f) {
		set(probe)
		t := s.try()
		texts = append(texts, t.captured()...)
		rendered = rendered || !t.failed
	}
	return texts, rendered
}

func (s *answerSearch) unmatchedTexts(t attempt) (texts []string) {
	for _, d := range t.differences() {
		texts = append(texts, d.Found.Texts(true)...)
	}
	for j, object := range s.found {
		if !slices.Contains(t.counterparts, j) {
			texts = append(texts, object.node.Texts(true)...)
		}
	}
	return texts
}

// unescape undoes how templates escape text for a pattern, or split it into quoted pieces.
var unescape = strings.NewReplacer(`\`, "", `" "`, "")

var wordPattern = regexp.MustCompile(`[A-Za-z0-9_.-]+`)

func (s *answerSearch) candidates(f *Field, texts []string) []any {
	values := s.validAnswers(f, texts)
	return values[:min(len(values), maxCandidates)]
}

// validAnswers converts texts from the manifest to valid answers to a field, without repeats.
func (s *answerSearch) validAnswers(f *Field, texts []string) (values []any) {
	seen := map[any]bool{nil: true}
	for _, text := range texts {
		spellings := []string{text}
		if f.Reference != nil {
			spellings = s.referencesIn(f, text)
		} else if validAnswer(f, text) == nil {
			spellings = []string{unescape.Replace(text)}
		}
		for _, spelling := range spellings {
			if value := validAnswer(f, spelling); !seen[value] {
				seen[value] = true
				values = append(values, value)
			}
		}
	}
	return values
}

// referencesIn finds the resources that a text such as an ARN or an email address names, and returns the answers that
// refer to them.
func (s *answerSearch) referencesIn(f *Field, text string) (answers []string) {
	const maxWords = 8
	found := wordPattern.FindAllString(text, -1)
	for _, word := range found[max(0, len(found)-maxWords):] {
		for _, name := range slices.Compact([]string{word, strings.TrimSuffix(word, path.Ext(word))}) {
			for _, template := range f.Reference {
				unsuffixed := Reference{Template: template, Name: uniqueSuffix.ReplaceAllString(name, "")}
				if s.resolve(Reference{Template: template, Name: name}) {
					answers = append(answers, f.ReferenceAnswer(template, name))
				} else if s.resolve(unsuffixed) && s.exportsName(unsuffixed, name) {
					answers = append(answers, f.ReferenceAnswer(template, unsuffixed.Name))
				}
			}
		}
	}
	return answers
}

// exportsName reports whether one of the exports of a resource that has been looked up contains a name.
func (s *answerSearch) exportsName(reference Reference, name string) bool {
	return slices.ContainsFunc(s.scope.Resources, func(r Resource) bool {
		hasName := func(export string) bool { return strings.Contains(export, name) }
		return r.Template == reference.Template && r.Name == reference.Name &&
			slices.ContainsFunc(slices.Collect(maps.Values(r.Exports)), hasName)
	})
}

// resolve looks a resource up, adds it to the scope if it exists, and reports whether it does.
func (s *answerSearch) resolve(reference Reference) bool {
	const maxLookups = 300
	found, known := s.resolved[reference]
	if known || !isSafeName(reference.Name) || len(s.resolved) >= maxLookups {
		return found != nil
	}
	resource, exists, err := s.lookup(reference)
	s.err = cmp.Or(s.err, err)
	s.resolved[reference] = nil
	if exists {
		s.resolved[reference] = &resource
		s.scope.Resources = append(s.scope.Resources, resource)
	}
	return exists
}

// readName finds the name answer that reproduces the manifest. It differs from the resource's name if the manifest has
// one name for the Kubernetes object and another for the cloud.
func (s *answerSearch) readName() {
	if s.isUnit() {
		return // A unit is only ever found by its name in the cloud.
	}
	at := memberSlot(s.answers, "name")
	inCloud := cloudClaims(s.found[s.mainIndex].Claims())
	// tryName scores an attempt so that matching the name in the cloud outweighs everything else.
	tryName := func() attempt {
		t := s.try()
		if t.failed || s.renderedMainIndex(t.rendered) < 0 {
			return attempt{failed: true}
		}
		main := t.counterpartOf(s.mainIndex)
		if main.Name == s.found[s.mainIndex].Name {
			t.matched -= match.Exact / 2 // An override can keep the object's name, so it counts for less.
		}
		if len(inCloud) > 0 && slices.Equal(cloudClaims(main.Claims()), inCloud) {
			t.matched += 1 << 20
		}
		return t
	}
	best := tryName()
	winner := s.name
	at.set(match.Probe)
	captured := s.try().captured()
	slices.Sort(captured)
	captured = slices.Compact(captured)
	for _, name := range captured[:min(len(captured), maxCandidates)] {
		at.set(name)
		if t := tryName(); t.matched > best.matched && checkCloudName(name) == nil {
			best = t
			winner = name
		}
	}
	at.set(winner)
}

// cloudClaims lists the keys of the claims that are not the names of Kubernetes objects.
func cloudClaims(claims []Claim) (keys []string) {
	for _, claim := range claims {
		if claim.InCloud() {
			keys = append(keys, claim.Key)
		}
	}
	return keys
}

// readImport sets Lifecycle.Imported if the manifest adopts something that already existed in the cloud.
func (s *answerSearch) readImport() {
	if !s.template.Importable {
		return
	}
	base := s.try()
	s.scope.Lifecycle.Imported = true
	s.readMembers(s.template.Fields, s.answers, func(f *Field) bool { return f.Import })
	lacksID := slices.ContainsFunc(s.template.Fields, func(f *Field) bool {
		return f.Import && f.Required && f.Default == nil && s.answers[f.Name] == nil
	})
	t := s.try()
	hasID := slices.ContainsFunc(s.template.Fields, func(f *Field) bool { return f.Import && s.answers[f.Name] != nil })
	s.scope.Lifecycle.Imported = !lacksID && !t.failed && (hasID || t.matched > base.matched)
}

// readObserve sets Lifecycle.Observe if the manifest has the values that tell its controller only to observe. It is not
// enough that the manifest lacks the objects which the template leaves out while observing: such a manifest still
// manages the resource, and can still destroy its data.
func (s *answerSearch) readObserve() {
	if !s.template.CanObserve {
		return
	}
	managed := s.tryIn(Lifecycle{Imported: true}).counterpartOf(s.mainIndex).node
	observing := s.tryIn(Lifecycle{Imported: true, Observe: true}).counterpartOf(s.mainIndex).node
	found := s.found[s.mainIndex].node
	keys := match.Changes(managed, observing)
	hasAllValues := len(keys) > 0
	hasObserveOnlyKey := false
	for _, key := range keys {
		isSet := match.Equal(observing.At(key...), found.At(key...))
		hasAllValues = hasAllValues && isSet
		hasObserveOnlyKey = hasObserveOnlyKey || isSet && managed.At(key...) == nil
	}
	if observing != nil && (hasAllValues || hasObserveOnlyKey) {
		s.scope.Lifecycle = Lifecycle{Imported: true, Observe: true}
	}
}

func (s *answerSearch) tryIn(lifecycle Lifecycle) attempt {
	before := s.scope.Lifecycle
	defer func() { s.scope.Lifecycle = before }()
	s.scope.Lifecycle = lifecycle
	return s.try()
}

// readVariables overrides an environment's variable if the manifest puts the resource somewhere else, such as in
// another region. It only does so where the variable is part of the resource's identity.
func (s *answerSearch) readVariables() {
	best := s.try()
	for _, d := range best.differences() {
		if !d.OnlyKeys || !d.Rendered.IsScalar() || !d.Found.IsScalar() {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(best.variables)) {
			if best.variables[name] != d.Rendered.Text {
				continue
			}
			before := s.scope.Environment.Variables
			identities := s.identityKeys()
			s.setVariables(mergedMaps(before, map[string]string{name: d.Found.Text}))
			if t := s.try(); t.isCloserThan(best) && !slices.Equal(identities, s.identityKeys()) {
				best = t
				continue
			}
			s.setVariables(before)
		}
	}
}

func (s *answerSearch) setVariables(variables map[string]string) {
	s.scope.Environment.Variables = variables
	clear(s.tried)
}

func (s *answerSearch) identityKeys() (keys []string) {
	out, err := s.renderWithoutFiles()
	if err != nil {
		return nil
	}
	for _, identity := range out.Identities {
		keys = append(keys, identity.Key)
	}
	return keys
}
