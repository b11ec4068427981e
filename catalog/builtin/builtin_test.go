package builtin_test

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"countersign/catalog"
)

var update = flag.Bool("update", false, "rewrite each test case's expected files")

func scope(inputs catalog.Answers) catalog.Scope {
	return catalog.Scope{
		Inputs: inputs,
		Team:   catalog.Team{Name: "payments", Namespace: "payments"},
		Environment: catalog.Environment{Name: "dev", Variables: map[string]string{
			"account":              "111122223333",
			"region":               "eu-west-1",
			"oidc_provider":        "oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE",
			"permissions_boundary": "arn:aws:iam::111122223333:policy/team-boundary",
			"postgres_provider":    "default",
		}},
	}
}

func render(t testing.TB, template *catalog.Template, raw catalog.Answers) (catalog.Scope, *catalog.Rendered) {
	t.Helper()
	inputs, errs := template.Check(raw)
	if len(errs) > 0 {
		t.Fatal(errs)
	}
	return scope(inputs), must(template.Render(scope(inputs)))(t)
}

func TestAMistypedRegionIsRefusedInTheConfiguration(t *testing.T) {
	accepted := map[string]bool{
		"eu-west-1": true, "us-gov-west-1": true, "eusc-de-east-1": true, "northamerica-northeast1": true,
		"eu west 1": false, "EU-WEST-1": false, "eu_west_1": false, "Ireland": false,
	}
	checked := 0
	for _, template := range resourceTemplates(t) {
		for _, variable := range template.Variables {
			if !strings.HasSuffix(variable.Name, "region") {
				continue
			}
			checked++
			for value, want := range accepted {
				if got := variable.Accepts(value); got != want {
					t.Errorf("%s accepts %q for %s: %t, want %t", template.Name, value, variable.Name, got, want)
				}
			}
		}
	}
	if checked == 0 {
		t.Error("no template has a region")
	}
}

// eachCase renders every test case. It checks the error of a case that should be refused, and passes the others to
// test.
func eachCase(t *testing.T, test func(t *testing.T, dir string, rendered *catalog.Rendered, record catalog.Record)) {
	t.Helper()
	for _, template := range resourceTemplates(t) {
		cases := casesOf(t, template)
		if len(cases) == 0 || template.Readme == "" {
			t.Errorf("%s needs tests and a README", template.Name)
		}
		for _, c := range cases {
			dir := filepath.Join(template.Name, c.Dir)
			t.Run(dir, func(t *testing.T) {
				switch s, rendered, err := c.Render(template); {
				case err == nil && c.Error == "":
					test(t, dir, rendered, catalog.NewRecord(template, s, rendered))
				case err == nil || c.Error == "" || !strings.Contains(err.Error(), c.Error):
					t.Errorf("want the error %q, got: %v", c.Error, err)
				}
			})
		}
	}
}

// expected reads what a case should give, by path in its folder.
func expected(t *testing.T, dir string) map[string]string {
	t.Helper()
	files, folder := map[string]string{}, os.DirFS(dir)
	equal(t, nil, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (path == "record.yaml" || strings.HasPrefix(path, "expected/")) {
			files[path] = string(must(fs.ReadFile(folder, path))(t))
		}
		return err
	}))
	return files
}

func TestCasesRenderTheirExpectedFiles(t *testing.T) {
	eachCase(t, func(t *testing.T, dir string, rendered *catalog.Rendered, record catalog.Record) {
		got := map[string]string{"record.yaml": must(record.Marshal())(t)}
		var objects []catalog.Object
		for _, f := range rendered.Files {
			got["expected/"+f.Path] = f.Content
			objects = append(objects, must(catalog.ParseObjects(f.Path, f.Content))(t)...)
		}
		if *update {
			for path, content := range got {
				writeFile(t, filepath.Join(dir, path), content)
			}
		}
		if diff := cmp.Diff(expected(t, dir), got); diff != "" {
			t.Errorf("files differ (-expected +rendered):\n%s", diff)
		}
		if diff := cmp.Diff(objects, rendered.Objects); diff != "" {
			t.Errorf("policy would not see what is written (-written +seen):\n%s", diff)
		}
		if diff := cmp.Diff(catalog.ClaimsOf(rendered.Files), rendered.Claims()); diff != "" {
			t.Errorf("other names would be checked than are written (-written +checked):\n%s", diff)
		}
		if diff := cmp.Diff(record, must(catalog.ParseRecord(got["record.yaml"]))(t)); diff != "" {
			t.Errorf("the record does not read back:\n%s", diff)
		}
	})
}

func BenchmarkCheckAndRender(b *testing.B) {
	for _, c := range [][2]string{
		{"aws-sqs-queue", "fifo-with-dead-letters"}, {"aws-iam-role", "service-account"}, {"postgres-user", "write"},
	} {
		template := shippedTemplate(b, c[0])
		raw := must(catalog.ParseAnswers(must(os.ReadFile(filepath.Join(c[0], "tests", c[1], "answers.yaml")))(b)))(b)
		b.Run(c[0], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				render(b, template, raw)
			}
		})
	}
}
