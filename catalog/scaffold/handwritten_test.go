package scaffold_test

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"countersign/catalog"
	"countersign/catalog/scaffold"
)

// checkReadBack renders a template, reads the answers back from the manifest, and checks that those render the same
// files.
func checkReadBack(t *testing.T, generated *scaffold.Template, answers catalog.Answers) {
	t.Helper()
	reading, diff := readAndRenderAgain(t, generated, answers)
	if len(reading.LostValues) > 0 || diff != "" {
		t.Errorf("read %v, with %v unexpressed, which renders:\n%s", reading.Answers, reading.LostValues, diff)
	}
}

// readAndRenderAgain returns what was read, and how the second rendering differs from the first.
func readAndRenderAgain(
	t *testing.T, generated *scaffold.Template, answers catalog.Answers,
) (*catalog.ManifestMatch, string) {
	t.Helper()
	template := must(catalog.LoadTemplate(generated.FS(), generated.Name))(t)
	c := must(catalog.LoadCases(generated.FS(), generated.Name))(t)[0]
	c.Scope.Inputs = template.Merge(c.Scope.Inputs, answers)
	scope, rendered, err := c.Render(template)
	if err != nil {
		t.Fatal(err)
	}
	scope.Inputs = catalog.Answers{"name": rendered.Name}
	reading := must(template.ReadManifest(scope, rendered.Files, nil))(t)
	c.Scope.Inputs = reading.Answers
	_, again, err := c.Render(template)
	if err != nil {
		t.Fatalf("the answers %v do not render: %v", reading.Answers, err)
	}
	return reading, cmp.Diff(rendered.Files, again.Files)
}

func TestAnswersAreReadBackForGeneratedTemplates(t *testing.T) {
	checkReadBack(t, must(scaffold.New("settings", false))(t), catalog.Answers{"note": "Two\nlines", "replicas": 5})
	xrd := must(os.ReadFile("testdata/xrd.yaml"))(t)
	checkReadBack(t, must(scaffold.FromCRD(xrd, "", scaffold.Options{Name: "cache"}))(t), catalog.Answers{
		"port": 7000, "tuning": `{"maxmemory": "1gb", "timeout": 30}`, "backup": map[string]any{"days": 3},
	})
	checkReadBack(t, fromModule(t, scaffold.TofuController), nil)
}
