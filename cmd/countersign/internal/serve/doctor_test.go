package serve

import (
	"database/sql"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/libtnb/sqlite"

	"countersign/catalog"
	shippedtemplates "countersign/catalog/builtin"
	"countersign/cmd/countersign/internal/serve/doctor"
	"countersign/policy"
	"countersign/portal/company"
	"countersign/portal/demo"
	. "countersign/portal/portaltest"
	"countersign/portal/store"
	"countersign/portal/workflow"
)

// expectFindings runs a check, and wants one finding for each "level: words".
func expectFindings(t *testing.T, check doctor.Check, want ...string) {
	t.Helper()
	findings := doctor.Run(t.Context(), check)
	if len(findings) != len(want) {
		t.Fatalf("got %+v, want %q", findings, want)
	}
	for i, finding := range findings {
		level, words, _ := strings.Cut(want[i], ": ")
		if string(finding.Level) != level || !strings.Contains(finding.Message, words) ||
			(finding.Fix == "") != (finding.Level == doctor.Passed) {
			t.Errorf("got %+v, want %q", finding, want[i])
		}
	}
}

func TestSQLiteIsReadWhileInUseAndNeverMigrated(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "odd #name?", "countersign.db")
	expectFindings(t, doctor.SQLite(path), "ok: will create")
	expectFindings(t, doctor.DataFolder(filepath.Dir(path)), "ok: can be made")
	if _, err := os.Stat(filepath.Dir(path)); err == nil {
		t.Fatal("the checks made the folder")
	}
	db, err := store.OpenSQLite(t.Context(), path)
	Must(t, err)
	expectFindings(t, doctor.SQLite(path), "ok: schema is current")
	expectFindings(t, doctor.DataFolder(filepath.Dir(path)), "ok: can be written")
	Must(t, db.Close())
	expectFindings(t, doctor.DataFolder(filepath.Join(path, "below")), "failed: cannot be written")

	plain := filepath.Join(t.TempDir(), "countersign.db")
	Must(t, os.Rename(path, plain))
	raw, err := sql.Open(sqlite.DriverName, plain)
	Must(t, err)
	defer raw.Close()
	_, err = raw.ExecContext(t.Context(), "DELETE FROM goose_db_version WHERE version_id > 0")
	Must(t, err)
	for range 2 {
		expectFindings(t, doctor.SQLite(plain), "ok: no tables there yet")
	}
	_, err = raw.ExecContext(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (1, 1)")
	Must(t, err)
	expectFindings(t, doctor.SQLite(plain), "warning: has schema version 1,")
	_, err = raw.ExecContext(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)")
	Must(t, err)
	expectFindings(t, doctor.SQLite(plain), "failed: knows only")

	Must(t, os.WriteFile(path, []byte(strings.Repeat("not a database", 100)), 0o600))
	expectFindings(t, doctor.SQLite(path), "failed: cannot be read")
}

func TestVariablesAreNeededOnlyWhereATemplateIsOffered(t *testing.T) {
	t.Parallel()
	templates := []*catalog.Template{
		{Name: "queue", Variables: []catalog.Variable{{Name: "region"}, {Name: "partition", Default: new("aws")}}},
		{Name: "role", Variables: []catalog.Variable{{Name: "boundary"}}},
	}
	environments := []catalog.Environment{
		{Name: "dev", Variables: map[string]string{"region": "eu-west-1"}}, {Name: "prod"},
	}
	offered := func(template *catalog.Template, _, environment string) bool {
		return template.Name == "queue" || environment == "prod"
	}
	expectFindings(t, doctor.Catalog(templates, company.Plain(demo.Teams, environments), offered),
		"failed: prod, nothing sets boundary, which role",
		"failed: prod, nothing sets region, which queue")
	expectFindings(t, doctor.Catalog(templates, company.Plain(demo.Teams, environments[:1]), offered), "ok: 2 templates")
}

func TestAPolicyThatCannotWorkHereIsFound(t *testing.T) {
	t.Parallel()
	shipped, err := catalog.Load(shippedtemplates.FS)
	Must(t, err)
	queue, _ := shipped.Template("aws-sqs-queue")
	rules := func(environment string, source policy.Source) doctor.Check {
		engine, err := workflow.LoadPolicy(source, queue)
		Must(t, err)
		return doctor.Policy(doctor.Rules{
			Engine: engine, Templates: []*catalog.Template{queue},
			Environments: []catalog.Environment{{Name: environment}}, Approvers: []string{"secops"},
		})
	}
	own := func(text string) fs.FS {
		return fstest.MapFS{"own.rego": {Data: []byte("package countersign\n" + text)}}
	}
	expectFindings(t, rules("prod", policy.Source{}), "ok: compiles")
	expectFindings(t, rules("production", policy.Source{}), "warning: does not count the environment production")
	changed := policy.Source{
		Settings: "{production_environments: [production], quota: 500}",
		Disable:  []string{"queue.no_dead_letter", "naming.reserved"},
	}
	expectFindings(t, rules("production", changed), "ok: compiles",
		"warning: 2 rules are switched off: naming.reserved, queue.no_dead_letter.",
		`ok: production_environments is ["production"]. Its default is ["prod"].`)
	expectFindings(t, rules("prod", policy.Source{Folder: own("deny := set()"), WithoutShipped: true}), "ok: compiles",
		"warning: The shipped rules are switched off")
	wrongSetting := own(`deny contains {"rule": "settings.invalid", "message": "It is not valid.", "fix": "Correct it."}`)
	expectFindings(t, rules("dev", policy.Source{Folder: wrongSetting}), "failed: is not valid",
		"ok: added to the shipped")
	asksDBA := own(`approvals contains {"group": "dba"} if input.template == "postgres-user"`)
	expectFindings(t, rules("dev", policy.Source{Folder: asksDBA}),
		"failed: own.rego asks for approval from dba", "ok: added to the shipped")
}

func TestAListThatADropdownNeedsIsFound(t *testing.T) {
	t.Parallel()
	templates := []*catalog.Template{{Name: "server", Fields: []*catalog.Field{{Name: "vpc", ChoicesFrom: "vpcs"}}}}
	environments := []catalog.Environment{{Name: "dev", Variables: map[string]string{"vpcs": "vpc-1"}}, {Name: "prod"}}
	everywhere := func(*catalog.Template, string, string) bool { return true }
	expectFindings(t, doctor.Catalog(templates, company.Plain(demo.Teams, environments), everywhere),
		"failed: In prod, the list vpcs is missing or empty")
}
