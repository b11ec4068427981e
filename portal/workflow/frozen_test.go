package workflow_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/libtnb/sqlite"
	"golang.org/x/sync/errgroup"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/portal/accessreview"
	"countersign/portal/audit"
	"countersign/portal/auth"
	"countersign/portal/basket"
	"countersign/portal/campaign"
	"countersign/portal/company"
	"countersign/portal/demo"
	. "countersign/portal/portaltest"
	"countersign/portal/store"
	"countersign/portal/workflow"
)

// frozenVersion is a folder of portal/testdata, which holds data as a release wrote it.
type frozenVersion struct {
	name string
	// configure gives a running portal the configuration that the data was written with.
	configure func(*World)
	// merges counts the commits of its requests, and finalMerges counts them once the test has finished its work.
	merges, finalMerges int
}

var firstVersion = frozenVersion{name: "v1", configure: func(*World) {}, merges: 5, finalMerges: 8}

// frozenVersions has the newest last.
var frozenVersions = []frozenVersion{
	firstVersion,
	{name: "v2", configure: configureSecondVersion, merges: 11, finalMerges: 19},
}

func configureSecondVersion(w *World) {
	Conventions("4711")(w)
	AllowEmergencies(w)
	w.ChangeCompany(func(c *company.Definition) { AddLocations(&c.Environments[2]) })
	w.AskForTickets("prod")
}

// frozenHeadFile is the name of a version's copy of the file beside its SQLite database, if it has one.
const frozenHeadFile = "database" + store.HeadFileSuffix

// frozen is a database for a version's data, and the folder that holds that data.
type frozen struct {
	frozenVersion
	t                       *testing.T
	folder, driver, address string
}

func newFrozen(t *testing.T, v frozenVersion) frozen {
	folder := filepath.Join("..", "testdata", v.name)
	if server := os.Getenv(PostgresVariable); server != "" {
		return frozen{v, t, filepath.Join(folder, "postgres"), "pgx", NewPostgresDatabase(t, server)}
	}
	return frozen{v, t, filepath.Join(folder, "sqlite"), sqlite.DriverName, filepath.Join(t.TempDir(), "countersign.db")}
}

func onEachFrozenVersion(t *testing.T, test func(*testing.T, frozen)) {
	t.Parallel()
	for _, v := range frozenVersions {
		t.Run(v.name, func(t *testing.T) {
			t.Parallel()
			test(t, newFrozen(t, v))
		})
	}
}

// open puts a portal on this database in the place of the world's own. Unless its jobs run, nothing changes by itself.
func (f frozen) open(w *World, runJobs bool) (stop func()) {
	w.Stop()
	open := store.OpenSQLite
	if f.driver == "pgx" {
		open = store.OpenPostgres
	}
	ctx, cancel := context.WithCancel(f.t.Context())
	db, err := open(ctx, f.address)
	Must(f.t, err)
	git, err := gitwriter.Open(gitwriter.Options{
		URL: w.Remote.Path, Dir: f.t.TempDir(), Branch: demo.Branch, Author: demo.Author,
	})
	Must(f.t, err)
	options := w.Options
	w.DB, options.DB = db, db
	options.Repositories = append(options.Repositories, workflow.Repository{
		Name: demo.Repository, Git: git, Forge: w.NewForge(git),
	})
	w.Portal, err = workflow.New(options)
	Must(f.t, err)
	w.Portal.SetDirectory(&w.Directory)
	Must(f.t, w.Portal.Refresh(ctx))
	var jobs errgroup.Group
	if runJobs {
		jobs.Go(func() error { return w.Portal.Run(ctx) })
	}
	stop = sync.OnceFunc(func() {
		cancel()
		Must(f.t, errors.Join(jobs.Wait(), git.Close(), db.Close()))
	})
	f.t.Cleanup(stop)
	return stop
}

func (f frozen) exec(statements string) {
	db, err := sql.Open(f.driver, f.address)
	Must(f.t, err)
	defer db.Close()
	_, err = db.ExecContext(f.t.Context(), statements)
	Must(f.t, err)
}

func (f frozen) read(name string) string {
	content, err := os.ReadFile(filepath.Join(f.folder, name))
	Must(f.t, err)
	return string(content)
}

func (f frozen) wantSame(name, got string) {
	f.t.Helper()
	if diff := cmp.Diff(f.read(name), got); diff != "" {
		f.t.Errorf("%s: -then +now:\n%s", name, diff)
	}
}

func (f frozen) restoreDatabase() {
	f.exec(f.read("database.sql"))
	head, err := os.ReadFile(filepath.Join(f.folder, frozenHeadFile))
	if errors.Is(err, os.ErrNotExist) {
		return
	}
	Must(f.t, err)
	Must(f.t, os.WriteFile(f.address+store.HeadFileSuffix, head, 0o600))
}

// restoreRepository also sets the clock to when the data was written.
func (f frozen) restoreRepository(w *World) {
	git := exec.CommandContext(f.t.Context(), "git", "--git-dir", w.Remote.Path, "fast-import", "--quiet", "--force")
	git.Stdin, git.Stderr = strings.NewReader(f.read("repository.fast-export")), f.t.Output()
	Must(f.t, git.Run())
	written, err := time.Parse(time.RFC3339Nano, f.read("time.txt"))
	Must(f.t, err)
	began := time.Now()
	w.Options.Now = func() time.Time { return written.Add(time.Since(began)) }
}

// confirmedNow is needed because the portal's clock is that of the frozen data.
func confirmedNow(w *World, a workflow.Actor) workflow.Actor {
	a.ConfirmedAt = w.Portal.Now()
	return a
}

// If this fails, the code needs a migration or a reader for the old form. A released version's data never changes.
func TestFrozenDataIsAllThereAndItsWorkGoesOn(t *testing.T) {
	onEachFrozenVersion(t, func(t *testing.T, f frozen) {
		if *freeze == f.name {
			writeFrozenVersion(t, f.frozenVersion)
		}
		f.restoreDatabase()
		w := New(t, f.restoreRepository)
		f.configure(w)
		stop := f.open(w, false)
		f.wantSame("requests.txt", describeRequests(t, w))
		f.wantSame("resources.txt", describeResources(t, w))
		verifyAudit(t, w, f.read("audit.jsonl"), f.merges)
		session, err := auth.NewSessionStore(w.Portal).
			Session(t.Context(), auth.Token{Use: "browser", Text: f.read("session.txt")})
		if err != nil || session.Actor.Name != "dev1" || string(session.Private) != "sealed" {
			t.Errorf("the session is %+v, %v", session, err)
		}
		wantPolicyInputsToOpen(t, w)
		wantReviewToOpen(t, w)

		stop()
		f.open(w, true)
		submitBaskets(t, w)
		for _, row := range allRequests(t, w) {
			finishRequest(t, w, w.Request(row.ID))
		}
		Contains(t, w.File("dev/revised.yaml"), `count: "7"`)
		wantCampaignsToHaveMerged(t, w)
		wantOldResourceToChange(t, w)
		verifyAudit(t, w, exportAudit(t, w), f.finalMerges)
		if incidents := w.Incidents(); len(incidents) > 0 {
			t.Errorf("the upgrade raised %+v", incidents)
		}
	})
}

func TestFrozenRecordsAloneGiveTheInventory(t *testing.T) {
	onEachFrozenVersion(t, func(t *testing.T, f frozen) {
		w := New(t, f.restoreRepository)
		f.configure(w)
		f.wantSame("resources.txt", describeResources(t, w))
	})
}

// wantPolicyInputsToOpen reads the compressed documents that describeRequests does not.
func wantPolicyInputsToOpen(t *testing.T, w *World) {
	for _, row := range allRequests(t, w) {
		evaluations, err := w.DB.Read(t.Context()).Evaluations(row.ID, 100)
		if err != nil || len(evaluations) == 0 {
			t.Fatalf("%s has %d evaluations: %v", row.ID, len(evaluations), err)
		}
		for _, evaluation := range evaluations {
			Contains(t, string(evaluation.Input), strconv.Quote(row.Team), strconv.Quote(row.Environment))
		}
	}
}

// wantReviewToOpen reads the access review. In version 1, its rows need the bindings that the upgrade adds.
func wantReviewToOpen(t *testing.T, w *World) {
	service := accessreview.New(w.Portal)
	reviews, err := service.List(t.Context(), Dev1)
	Must(t, err)
	review, err := service.Get(t.Context(), Dev1, reviews[0].ID, "")
	Must(t, err)
	isReached := func(item accessreview.Item) bool { return len(item.ReachedBy) > 0 }
	if review.Unanswered == 0 || !slices.ContainsFunc(review.Items, isReached) {
		t.Errorf("the review is %+v", review)
	}
	Must(t, service.Export(t.Context(), Dev1, review.ID, io.Discard))
}

func submitBaskets(t *testing.T, w *World) {
	for _, b := range allBaskets(t, w) {
		_, err := basket.New(w.Portal).Submit(t.Context(), confirmedNow(w, Dev1), b, b.ItemsID())
		Must(t, err)
	}
}

// finishRequest does all that a request waits for from SecOps.
func finishRequest(t *testing.T, w *World, r *workflow.Request) {
	secops := confirmedNow(w, SecOps2)
	switch {
	case r.AwaitsEmergencyReview:
		_, err := w.Portal.ReviewEmergency(t.Context(), secops, r.ID, workflow.Justified, "The outage was real.")
		Must(t, err)
		_, err = w.Portal.EndEmergency(t.Context(), secops, r.ID, "")
		Must(t, err)
		w.AwaitResource(r.Resource, "is removed", func(r *workflow.ResourceDetail) bool { return r.Removed })
	case r.State == workflow.Open:
		w.Approve(secops, r)
	case r.BetweenSteps:
		_, err := w.Portal.Confirm(t.Context(), secops, r.ID, r.Step)
		Must(t, err)
	case r.State != workflow.Approved:
		return
	}
	w.Await(r.ID, workflow.Merged)
}

func wantCampaignsToHaveMerged(t *testing.T, w *World) {
	campaigns, err := campaign.New(w.Portal).List(t.Context(), Admin)
	Must(t, err)
	for _, c := range campaigns {
		if c.ByState[workflow.Merged] != c.Total {
			t.Errorf("the campaign is %+v", c)
		}
	}
}

func wantOldResourceToChange(t *testing.T, w *World) {
	dev := confirmedNow(w, Dev1)
	first, err := w.Portal.Submit(t.Context(), dev, Queue("invoices"), "first")
	if err != nil || first.State != workflow.Merged {
		t.Fatalf("an old idempotency key gives %+v, %v", first, err)
	}
	Refused(t, w.Try(dev, Queue("invoices")), workflow.Conflict, "already")
	edit, err := w.Portal.Submit(t.Context(), dev,
		Edit(first.Resource, catalog.Answers{"description": "Edited later."}), "")
	Must(t, err)
	finishRequest(t, w, edit)
	Contains(t, w.File(QueuePath("invoices")), "Edited later.")
}

func exportAudit(t *testing.T, w *World) string {
	export, err := w.Portal.ExportAudit(t.Context(), Admin, "jsonl", workflow.AuditFilter{})
	Must(t, err)
	var text bytes.Buffer
	Must(t, export.Stream(&text))
	return text.String()
}

func verifyAudit(t *testing.T, w *World, export string, merges int) {
	t.Helper()
	report, err := audit.VerifyExport(t.Context(), strings.NewReader(export), w.Remote.Path, "main")
	Must(t, err)
	if report.Result != audit.Verified || len(report.Verified) != merges {
		t.Errorf("%d merges are verified, not %d: %+v", len(report.Verified), merges, report)
	}
}

func allRequests(t *testing.T, w *World) []workflow.RequestRow {
	page, err := w.Portal.Requests(t.Context(), Admin, workflow.RequestFilter{})
	Must(t, err)
	return page.Items
}

func allBaskets(t *testing.T, w *World) (baskets []basket.Basket) {
	service := basket.New(w.Portal)
	summaries, err := service.Unsubmitted(t.Context(), Dev1)
	Must(t, err)
	for _, summary := range summaries {
		b, err := service.Get(t.Context(), Dev1, summary.ID)
		Must(t, err)
		baskets = append(baskets, b)
	}
	return baskets
}
