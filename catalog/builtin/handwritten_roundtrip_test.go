package builtin_test

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"countersign/catalog"
	"countersign/catalog/builtin"
	"countersign/portal/proposal"
)

func lookupIn(resources []catalog.Resource) catalog.ResourceLookup {
	return func(wanted catalog.Reference) (catalog.Resource, bool, error) {
		resource, problem, err := proposal.Resources(resources).Resource(wanted)
		return resource, problem == "", err
	}
}

// expectedFiles reads the files that a case owns, as the template's tests hold them.
func expectedFiles(
	t *testing.T, template *catalog.Template, c catalog.Case, rendered *catalog.Rendered,
) (files []catalog.File) {
	t.Helper()
	for _, file := range rendered.Files {
		content := must(fs.ReadFile(builtin.FS, path.Join(template.Name, c.Dir, "expected", file.Path)))(t)
		files = append(files, catalog.File{Path: file.Path, Content: string(content)})
	}
	return files
}

func TestTheAnswersReadFromEveryCaseRenderItAgain(t *testing.T) {
	t.Parallel()
	read := 0
	for _, template := range resourceTemplates(t) {
		for _, c := range casesOf(t, template) {
			scope, rendered, err := c.Render(template)
			if template.ForRequester {
				continue // Nothing is ever imported with these.
			}
			if err != nil || !slices.ContainsFunc(rendered.Objects, func(o catalog.Object) bool { return o.APIVersion != "" }) {
				continue
			}
			read++
			t.Run(template.Name+"/"+c.Name, func(t *testing.T) {
				checkRoundTrip(t, template, scope, expectedFiles(t, template, c, rendered))
			})
		}
	}
	if read < 40 {
		t.Errorf("only %d cases were read", read)
	}
}

func checkRoundTrip(t *testing.T, template *catalog.Template, scope catalog.Scope, files []catalog.File) {
	t.Helper()
	original := scope.Inputs
	scope.Inputs = catalog.Answers{"name": original["name"]}
	reading := must(template.ReadManifest(scope, files, lookupIn(scope.Resources)))(t)
	if len(reading.LostValues)+len(reading.ExtraObjects)+len(reading.Unsupported) > 0 ||
		!cmp.Equal(reading.Overrides, usedNames(scope.Overrides, files)) {
		t.Fatalf("read %v\nunexpressed %v\nstrays %v\nunsupported %v\noverrides %+v",
			reading.Answers, reading.LostValues, reading.ExtraObjects, reading.Unsupported, reading.Overrides)
	}
	if reading.Lifecycle != scope.Lifecycle {
		t.Fatalf("read the lifecycle %+v, want %+v", reading.Lifecycle, scope.Lifecycle)
	}
	check := template.Check
	if scope.Lifecycle.Imported {
		check = template.CheckImport
	}
	// A required answer that the files do not show cannot be read. Were it one that they do show, they would differ.
	_, missing := check(reading.Answers)
	for _, problem := range missing {
		reading.Answers[problem.Field] = original[problem.Field]
		t.Logf("%s cannot be read", problem.Field)
	}
	scope.Inputs, missing = check(reading.Answers)
	if len(missing) > 0 {
		t.Fatalf("the answers %v are refused: %v", reading.Answers, missing)
	}
	if diff := cmp.Diff(files, must(template.Render(scope))(t).Files); diff != "" {
		t.Errorf("the answers %v render something else:\n%s", reading.Answers, diff)
	}
}

// usedNames leaves out the unique names that are in none of the files, as a login's is not while a database is
// observed.
func usedNames(overrides catalog.Overrides, files []catalog.File) catalog.Overrides {
	var used catalog.Overrides
	for key, name := range overrides.UniqueNames {
		if slices.ContainsFunc(files, func(f catalog.File) bool { return strings.Contains(f.Content, name) }) {
			used = used.WithNames([]catalog.UniqueName{{Key: key, Suffixed: name}})
		}
	}
	return used
}
