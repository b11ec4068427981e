package catalog

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"countersign/catalog/internal/match"
	"countersign/catalog/internal/tree"
)

// ErrOtherKind is returned by ReadManifest for a manifest that lacks the main object which the template would write.
var ErrOtherKind = errors.New("it does not hold the kind of object that the template writes")

// maxManifestObjects limits the objects that are read as one resource.
const maxManifestObjects = 200

// ResourceLookup finds a resource that an answer might refer to.
type ResourceLookup func(Reference) (resource Resource, exists bool, err error)

// ManifestMatch is the result of ReadManifest: the answers that come closest to a hand-written manifest, and what in
// the manifest they do not cover.
type ManifestMatch struct {
	// Answers holds only what the manifest says. It has no defaults, and may lack answers that the form requires.
	Answers   Answers
	Lifecycle Lifecycle
	Overrides Overrides
	// LostValues are the manifest's values that no answers can produce. Rewriting it from the template would lose them.
	LostValues []Setting
	// Unsupported are the inputs for which the manifest has a value that the form does not allow.
	Unsupported []*Field
	// ExtraObjects are the manifest's objects that the template does not write.
	ExtraObjects []Object
	// AnswerErrors are about the answers passed to ReadManifest that are invalid or differ from the manifest.
	AnswerErrors []FieldError

	search *answerSearch
	best   attempt
}

// Setting is one value in a manifest.
type Setting struct {
	// Object reads like "Queue jobs".
	Object string `json:"object"`
	// Path reads like spec.tags.cost-centre.
	Path string `json:"path"`
	// Value is cut short if it is long.
	Value string `json:"value"`
}

func (s Setting) String() string { return fmt.Sprintf("%s of %s (%s)", s.Path, s.Object, s.Value) }

// WritesOneFile reports whether a resource of the template is all in one file, as an imported manifest must be.
func (t *Template) WritesOneFile() bool { return len(t.plan.files) == 1 }

// ManifestClaims lists the claims by which to look for a resource's hand-written manifest. It needs only the name
// answer. It also tries the immutable choices, because those can change the name: a FIFO queue's ends in ".fifo".
func (t *Template) ManifestClaims(s Scope) []Claim {
	claims, _ := t.newSearch(s, nil).mainObjectClaims(s.Inputs)
	return claims
}

// ReadManifest works out the answers with which the template comes closest to a hand-written manifest, so that the
// manifest can be imported. See answerSearch for how. The work that it does is limited.
//
// The scope needs the team, the environment and the name answer. That name is the name of the manifest's main object,
// or of what that object makes in the cloud. Any other answers are only compared with the manifest. lookup may be nil.
func (t *Template) ReadManifest(s Scope, files []File, lookup ResourceLookup) (*ManifestMatch, error) {
	objects, err := ObjectsOf(files...)
	if err != nil {
		return nil, err
	}
	if len(objects) > maxManifestObjects {
		return nil, fmt.Errorf("it holds more than %d objects", maxManifestObjects)
	}
	search := t.newSearch(s, lookup)
	search.scope.Overrides.UniqueNames = t.uniqueNamesIn(objects, search.name)
	if err := checkName("name", search.name); err != nil {
		return nil, err
	}
	if err := search.findMainObject(s.Inputs, objects); err != nil {
		return nil, err
	}
	search.runOrRecall(s, files)
	r := &ManifestMatch{search: search, Lifecycle: search.scope.Lifecycle}
	r.collectAnswers()
	r.best = search.try()
	if r.best.failed {
		_, err := search.renderObjects()
		return nil, fmt.Errorf("the template cannot render its settings: %w", err)
	}
	r.findUnsupported()
	r.compareAnswers(s.Inputs)
	r.collectOverrides(s.Environment)
	r.collectDifferences()
	return r, search.err
}

// DropExtraObjects makes it the match of a file that has only the other documents, without searching again. It returns
// false, and does nothing, if the objects are those of a List.
func (r *ManifestMatch) DropExtraObjects() bool {
	s := r.search
	if slices.ContainsFunc(s.found, func(o parsedObject) bool { return o.document < 0 }) {
		return false
	}
	main := s.found[s.mainIndex].node
	var found []parsedObject
	for j, object := range s.found {
		if slices.Contains(r.best.counterparts, j) {
			object.document = len(found)
			found = append(found, object)
		}
	}
	s.found, s.linked = found, slices.Repeat([]bool{true}, len(found))
	s.mainIndex = slices.IndexFunc(found, func(o parsedObject) bool { return o.node == main })
	clear(s.tried)
	r.best, r.ExtraObjects = s.try(), nil
	return true
}

func (t *Template) newSearch(s Scope, lookup ResourceLookup) *answerSearch {
	name, _ := s.Inputs["name"].(string)
	name = strings.TrimSpace(name)
	if lookup == nil {
		lookup = func(Reference) (Resource, bool, error) { return Resource{}, false, nil }
	}
	s.Resources = t.markerResources()
	s.Lifecycle = Lifecycle{}
	s.Overrides = Overrides{}
	return &answerSearch{
		template: t, scope: s, name: name, lookup: lookup,
		resolved: map[Reference]*Resource{}, answers: map[string]any{"name": name},
		tried: map[string]attempt{}, nodes: match.Cache{},
	}
}

// collectAnswers keeps the answers that Check would accept. It also removes the others from the search, so that their
// values in the manifest count as lost.
func (r *ManifestMatch) collectAnswers() {
	s := r.search
	r.Answers = Answers{"name": s.name}
	applicable := answerFiller{imported: r.Lifecycle.Imported}.fillGroup(s.template.Fields, s.answers)
	for _, f := range s.template.Fields {
		if f.Name == "name" {
			continue
		}
		value := validAnswer(f, s.answers[f.Name])
		if value == nil || applicable[f.Name] == nil {
			delete(s.answers, f.Name)
			continue
		}
		r.Answers[f.Name] = value
	}
}

// findUnsupported fills in Unsupported. An unanswered input is unsupported if changing it changes a place where the
// rendering differs from the manifest: the input controls that place, but none of its allowed values fits.
func (r *ManifestMatch) findUnsupported() {
	s := r.search
	before := r.textsAtMismatches(r.best)
	for _, f := range s.template.Fields {
		if !f.isScalar() || f.OneOf != "" || s.answers[f.Name] != nil || !s.applies(f, s.template.Fields, s.answers) {
			continue
		}
		values := allowedValues(f)
		if values == nil {
			values = probeValues(f)
		}
		controlsMismatch := slices.ContainsFunc(values[:min(len(values), 2)], func(value any) bool {
			s.answers[f.Name] = value
			t := s.try()
			return !t.failed && !maps.Equal(r.textsAtMismatches(t), before)
		})
		delete(s.answers, f.Name)
		if controlsMismatch {
			r.Unsupported = append(r.Unsupported, f)
		}
	}
}

// textsAtMismatches returns, by path, what an attempt rendered at each place where the best attempt differs from the
// manifest.
func (r *ManifestMatch) textsAtMismatches(t attempt) map[string]string {
	texts := map[string]string{}
	for _, d := range r.best.differences() {
		if d.Found.IsScalar() {
			texts[strings.Join(d.Path, "\x00")] = ""
		}
	}
	for _, d := range t.differences() {
		place := strings.Join(d.Path, "\x00")
		if _, unmatched := texts[place]; unmatched && d.Found != nil && d.Rendered.IsScalar() {
			texts[place] = d.Rendered.Text
		}
	}
	return texts
}

// compareAnswers compares the answers that the caller gave with those read from the manifest. It accepts an extra
// answer only if that changes nothing in the rendering, as a ticket number may not.
func (r *ManifestMatch) compareAnswers(given Answers) {
	s := r.search
	for _, name := range slices.Sorted(maps.Keys(given)) {
		f := fieldNamed(s.template.Fields, name)
		if f == nil || name == "name" || !f.isGiven(given[name]) {
			continue
		}
		var c checker
		value := c.checkValue(f, name, given[name])
		switch {
		case len(c.errors) > 0:
			r.AnswerErrors = append(r.AnswerErrors, c.errors...)
		case reflect.DeepEqual(value, r.Answers[name]):
		case r.Answers[name] == nil && r.addIfHarmless(f, value):
			r.Answers[name] = value
		default:
			message := f.Title + " differs from the manifest, which an import does not change. " +
				"Leave it out, and edit the resource once it is imported."
			r.AnswerErrors = append(r.AnswerErrors, FieldError{name, message})
		}
	}
	unknown := maps.Clone(given)
	maps.DeleteFunc(unknown, func(name string, _ any) bool { return fieldNamed(s.template.Fields, name) != nil })
	_, problems := s.template.CheckImport(unknown)
	for _, problem := range problems {
		if _, isUnknown := unknown[problem.Field]; isUnknown {
			r.AnswerErrors = append(r.AnswerErrors, problem)
		}
	}
}

// addIfHarmless adds an answer to the search if the rendering stays the same with it, and reports whether it did.
func (r *ManifestMatch) addIfHarmless(f *Field, value any) bool {
	s := r.search
	if !f.isScalar() || slices.Contains(r.Unsupported, f) || !s.applies(f, s.template.Fields, s.answers) {
		return false
	}
	for _, wanted := range s.template.WantedResources(Answers{f.Name: value}) {
		for _, reading := range wanted.Readings() {
			s.resolve(reading.Reference())
		}
	}
	s.answers[f.Name] = value
	sameObject := func(a, b parsedObject) bool { return match.Equal(a.node, b.node) }
	if slices.EqualFunc(s.try().rendered, r.best.rendered, sameObject) {
		return true
	}
	delete(s.answers, f.Name)
	return false
}

// collectOverrides finds the names, variables and immutable values that the resource must keep from its manifest.
func (r *ManifestMatch) collectOverrides(environment Environment) {
	s := r.search
	r.Overrides.UniqueNames = s.scope.Overrides.UniqueNames
	if name, _ := s.answers["name"].(string); name != s.name {
		r.Overrides.Name = name
	}
	for name, value := range s.scope.Environment.Variables {
		if value != environment.Variables[name] {
			r.Overrides.Variables = mergedMaps(r.Overrides.Variables, map[string]string{name: value})
		}
	}
	renamed := map[[2]string]bool{}
	for i, j := range r.best.counterparts {
		if j >= 0 && !match.HasMarker(r.best.rendered[i].Name) {
			renamed[[2]string{r.best.rendered[i].Name, s.found[j].Name}] = true
		}
	}
	for i, c := range r.best.comparisons {
		object := r.best.rendered[i]
		for _, d := range c.Differences {
			if !d.OnlyKeys || object.document < 0 || match.HasMarker(object.Name) {
				continue
			}
			override := OverriddenValue{Kind: object.Kind, Object: object.Name, Key: d.Path}
			// An object keeps the name that it has in the manifest, and so do the references to it.
			isName := d.Path[len(d.Path)-1] == "name" && d.Rendered.IsScalar() && d.Found.IsScalar()
			switch {
			case isName && renamed[[2]string{d.Rendered.Text, d.Found.Text}]:
				override.Replaces = d.Rendered.Text
			case slices.Equal(d.Path, namespaceKey) && d.Found == nil:
				// The manifest has no namespace, and the override keeps it that way.
			case !s.template.isImmutable(object.Kind, d.Path):
				continue
			}
			if d.Found != nil {
				override.Value = strings.TrimSuffix(tree.YAML(d.Found.Value), "\n")
			}
			r.Overrides.Values = append(r.Overrides.Values, override)
		}
	}
}

// collectDifferences fills in ExtraObjects and LostValues.
func (r *ManifestMatch) collectDifferences() {
	for j, object := range r.search.found {
		i := slices.Index(r.best.counterparts, j)
		if i < 0 && r.search.isUnit() {
			r.LostValues = append(r.LostValues, Setting{Object: "the unit", Path: object.blockName(), Value: "a block"})
			continue
		}
		if i < 0 {
			r.ExtraObjects = append(r.ExtraObjects, object.Object)
			continue
		}
		rendered := r.best.rendered[i]
		for _, d := range r.best.comparisons[i].Differences {
			isKept := func(v OverriddenValue) bool {
				return v.Kind == rendered.Kind && v.Object == rendered.Name && slices.Equal(v.Key, d.Path)
			}
			if d.Found == nil || d.Path[0] == "status" || slices.ContainsFunc(r.Overrides.Values, isKept) {
				continue
			}
			r.LostValues = append(r.LostValues, settingOf(object.Object, d))
		}
	}
}

func settingOf(object Object, d match.Difference) Setting {
	setting := Setting{
		Object: object.Kind + " " + object.Name,
		Path:   strings.ReplaceAll(strings.Join(d.Path, "."), ".[", "["),
		Value:  shortValue(d.Found),
	}
	if IsTerragruntUnit(object.Path) {
		setting.Object = "the unit"
		setting.Path = strings.TrimPrefix(object.blockName()+"."+strings.TrimPrefix(setting.Path, "attributes."), ".")
	}
	return setting
}

func shortValue(n *match.Node) string {
	const maxLength = 200
	text, isText := tree.Text(n.Value)
	if !isText {
		encoded, _ := json.Marshal(n.Value) // A parsed manifest always encodes.
		text = string(encoded)
	}
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > maxLength {
		return string(runes[:maxLength]) + "…"
	}
	return string(runes)
}

// Namespace returns the namespace in which the template would put one of the manifest's objects.
func (r *ManifestMatch) Namespace(object Object) string {
	j := slices.IndexFunc(r.search.found, func(o parsedObject) bool { return o.Ref() == object.Ref() })
	if j < 0 {
		return ""
	}
	return r.best.counterpartOf(j).Namespace
}
