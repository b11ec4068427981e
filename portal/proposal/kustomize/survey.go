package kustomize

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"countersign/catalog"
	"countersign/gitwriter"
)

// SurveyedKinds are the kinds of object that a survey looks for.
var SurveyedKinds = []string{
	"Namespace", "Kustomization", "GitRepository", "ArtifactGenerator", "Application", "ApplicationSet",
}

// Survey is the result of scanning a whole repository for what the folders above a file cannot tell: the overlays and
// reconcilers that build it from elsewhere, and where namespaces are defined. A Survey is never changed, and the zero
// value is that of an empty repository.
type Survey struct {
	files map[string]fileFacts
	// The other fields are derived from files.
	overlays    map[string][]string
	reconcilers []*reconciler
	namespaces  map[string][]string
	sources     map[string][]string
	affixes     []affix
	// renames says that some kustomization sets a namespace, a prefix or a suffix.
	renames bool
}

// fileFacts is what one file adds to a survey.
type fileFacts struct {
	// outside is what a kustomization lists outside its own folder.
	outside     []string
	reconcilers []*reconciler
	// namespaces are the namespaces that the file defines or, for a kustomization, that it puts its objects in.
	namespaces []string
	sources    []gitSource
	copies     []artifactCopy
	affixes    []affix
}

// affix is the prefix and suffix that a kustomization adds to the names of its objects.
type affix struct{ file, prefix, suffix string }

// gitSource is a Flux GitRepository.
type gitSource struct{ name, url string }

// SurveyAll reads every manifest of a tree.
func SurveyAll(tree gitwriter.Tree) (*Survey, error) {
	return surveyOf(tree, nil, func(string) bool { return true })
}

// SurveyOf reads all of a tree's kustomization files, but only the given other manifests.
func SurveyOf(tree gitwriter.Tree, manifests []string) (*Survey, error) {
	return surveyOf(tree, slices.Clone(manifests), IsKustomization)
}

func surveyOf(tree gitwriter.Tree, files []string, wanted func(string) bool) (*Survey, error) {
	v := newView(tree)
	for file := range v.manifests(".") {
		if wanted(file) {
			files = append(files, file)
		}
	}
	if v.err != nil {
		return nil, v.err
	}
	return new(Survey).Update(tree, files)
}

// Update returns the survey of a tree that differs from the surveyed one only at these paths.
func (s *Survey) Update(tree gitwriter.Tree, paths []string) (*Survey, error) {
	v := newView(tree)
	changed := map[string]fileFacts{}
	for _, file := range paths {
		if !isManifest(file) {
			continue
		}
		content, _ := v.read(file)
		if found := readFacts(file, content); !reflect.DeepEqual(found, s.files[file]) {
			changed[file] = found
		}
	}
	if v.err != nil || len(changed) == 0 {
		return s, v.err
	}
	next := &Survey{
		files: map[string]fileFacts{}, overlays: map[string][]string{}, namespaces: map[string][]string{},
		sources: map[string][]string{},
	}
	maps.Copy(next.files, s.files)
	maps.Copy(next.files, changed)
	maps.DeleteFunc(next.files, func(_ string, f fileFacts) bool { return reflect.ValueOf(f).IsZero() })
	var copies []artifactCopy
	for _, file := range slices.Sorted(maps.Keys(next.files)) {
		next.add(file, next.files[file])
		copies = append(copies, next.files[file].copies...)
	}
	next.reconcilers = resolveArtifacts(next.reconcilers, copies)
	return next, nil
}

func (s *Survey) add(file string, found fileFacts) {
	for _, target := range found.outside {
		s.overlays[target] = append(s.overlays[target], file)
	}
	for _, name := range found.namespaces {
		s.namespaces[name] = append(s.namespaces[name], file)
	}
	for _, source := range found.sources {
		s.sources[source.name] = append(s.sources[source.name], source.url)
	}
	s.reconcilers = append(s.reconcilers, found.reconcilers...)
	s.affixes = append(s.affixes, found.affixes...)
	s.renames = s.renames || IsKustomization(file) && len(found.namespaces)+len(found.affixes) > 0
}

var surveyedKind = regexp.MustCompile(`kind["']?:\s*["']?(` + strings.Join(SurveyedKinds, "|") + `)\b`)

func readFacts(file, content string) (found fileFacts) {
	if IsKustomization(file) {
		return kustomizationFacts(file, content)
	}
	// Split the documents first, so that only the few that matter are parsed.
	for text := range strings.SplitSeq(content, "\n---") {
		if !surveyedKind.MatchString(text) || strings.Contains(text, "\nkind: CustomResourceDefinition") {
			continue
		}
		for _, object := range parseObjects(text) {
			found.add(file, object)
		}
	}
	return found
}

// surveyedWords are the words that a kustomization must contain to be worth parsing for a survey.
var surveyedWords = []string{"..", "namespace:", `"namespace"`, "namePrefix", "nameSuffix"}

func kustomizationFacts(file, content string) (found fileFacts) {
	if !slices.ContainsFunc(surveyedWords, func(text string) bool { return strings.Contains(content, text) }) {
		return found
	}
	kust := parseKustomization(file, content)
	for _, it := range kust.items {
		if it.target != "" && !isBelow(it.target, kust.dir) && !slices.Contains(found.outside, it.target) {
			found.outside = append(found.outside, it.target)
		}
	}
	if kust.spec != nil && kust.spec.Namespace != "" && (len(kust.items) > 0 || kust.generates()) {
		found.namespaces = []string{kust.spec.Namespace}
	}
	if kust.spec != nil && kust.spec.NamePrefix+kust.spec.NameSuffix != "" {
		found.affixes = []affix{{file: file, prefix: kust.spec.NamePrefix, suffix: kust.spec.NameSuffix}}
	}
	return found
}

func (f *fileFacts) add(file string, object catalog.Object) {
	group, _, _ := strings.Cut(object.APIVersion, "/")
	switch group + " " + object.Kind {
	case "v1 Namespace":
		f.namespaces = append(f.namespaces, object.Name)
	case "source.toolkit.fluxcd.io GitRepository":
		spec, _ := object.Body["spec"].(map[string]any)
		url, _ := spec["url"].(string)
		f.sources = append(f.sources, gitSource{name: object.Name, url: url})
	case "source.extensions.fluxcd.io ArtifactGenerator":
		f.copies = append(f.copies, readCopies(object)...)
	case "kustomize.toolkit.fluxcd.io Kustomization":
		f.reconcilers = append(f.reconcilers, readFlux(file, object)...)
	case "argoproj.io Application", "argoproj.io ApplicationSet":
		f.reconcilers = append(f.reconcilers, readArgo(file, object)...)
	}
}
