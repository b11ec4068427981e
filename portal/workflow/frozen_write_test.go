package workflow_test

import (
	"errors"
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"countersign/catalog"
	"countersign/gitwriter/forge/forgetest"
	"countersign/policy"
	"countersign/portal/accessreview"
	"countersign/portal/auth"
	"countersign/portal/basket"
	"countersign/portal/campaign"
	"countersign/portal/internal/sliceutil"
	. "countersign/portal/portaltest"
	"countersign/portal/store"
	"countersign/portal/workflow"
)

var freeze = flag.String("freeze", "",
	"write this new version's folder in testdata, such as v2; needs sqlite3 or pg_dump")

const frozenSlackChannel = "C0SECOPS"

// writeFrozenVersion has the portal reach every state, and keeps all that it wrote. It replaces no frozen data.
func writeFrozenVersion(t *testing.T, v frozenVersion) {
	f := newFrozen(t, v)
	if newest := frozenVersions[len(frozenVersions)-1].name; v.name != newest {
		t.Fatalf("today's code can write only %s", newest)
	}
	if _, err := os.Stat(f.folder); !errors.Is(err, os.ErrNotExist) {
		t.Fatalf("%s exists: delete it first if that version is not released, and otherwise add a version", f.folder)
	}
	s := NewStacks(t, forgetest.NewGitLab, "")
	w := s.World
	stop := f.open(w, true)
	makeResources(t, w)
	approveOnTheForge(s)
	// A template that no later catalog has, and whose files are small.
	w.UseSettings(1)
	makeUnmergedRequests(t, w)
	w.Land(Dev1, Together(settings("one"), settings("two")))
	queued := w.Submit(Dev1, settings("queued"))

	v.configure(w)
	startCampaign(t, w)
	w.Portal.SetRules(w.Options.Catalog, w.Options.Policy)
	w.Land(Dev1, Draft("service", catalog.Answers{"name": "checkout", "queue": true, "bucket": false, "database": true}))
	w.Land(Dev1, inProduction(Queue("invoices-us")))
	w.LandEmergency("rescue")
	startDelete(w)
	approveInChat(t, w)
	startAccessReview(t, w)
	_, err := basket.New(w.Portal).Start(t.Context(), Dev1, basket.Of(Together(Queue("refunds"), Queue("returns"))))
	Must(t, err)
	session, err := auth.NewSessionStore(w.Portal).StartSession(t.Context(), Dev1, []byte("sealed"))
	Must(t, err)
	token, err := auth.NewSessionStore(w.Portal).
		IssueToken(t.Context(), session, "browser", w.Portal.Now().Add(8*time.Hour))
	Must(t, err)
	stop()

	stop = f.open(w, false)
	w.Approve(SecOps2, queued)
	for _, state := range workflow.States {
		if !slices.ContainsFunc(allRequests(t, w), func(r workflow.RequestRow) bool { return r.State == state }) {
			t.Fatalf("no request is %s", state)
		}
	}
	files := map[string]string{
		"requests.txt": describeRequests(t, w), "resources.txt": describeResources(t, w), "audit.jsonl": exportAudit(t, w),
		"session.txt": token, "time.txt": w.Portal.Now().Format(time.RFC3339Nano),
		"repository.fast-export": w.Remote.Git("fast-export", "--all") + "\n",
	}
	stop()
	maps.Copy(files, f.databaseFiles())
	Must(t, os.MkdirAll(f.folder, 0o755))
	for name, content := range files {
		Must(t, os.WriteFile(filepath.Join(f.folder, name), []byte(content), 0o644))
	}
}

func settings(name string) workflow.Draft { return Draft("settings", catalog.Answers{"name": name}) }

func inProduction(d workflow.Draft) workflow.Draft {
	d.Environment, d.Location = "prod", "use1"
	d.Fields = map[string]string{"ticket": "OPS-2", "note": "For Zoë."}
	return d
}

func makeResources(t *testing.T, w *World) {
	first, err := w.Portal.Submit(t.Context(), Dev1, Queue("invoices"), "first")
	Must(t, err)
	w.Await(w.Approve(SecOps2, first).ID, workflow.Merged)
	w.Land(Dev1, With(Role("reader", "sqs:ReceiveMessage", QueueARN("invoices")), workflow.Terms{TTL: "30d"}))
	w.Land(Dev1, Removal(w.Land(Dev1, Queue("retired")).Resource))
}

func makeUnmergedRequests(t *testing.T, w *World) {
	done := func(r *workflow.Request, err error) *workflow.Request {
		t.Helper()
		Must(t, err)
		return r
	}
	review := func(name string, verdict workflow.Verdict, comment string) *workflow.Request {
		r := w.Submit(Dev1, settings(name))
		return done(w.Portal.Review(t.Context(), SecOps2, r.ID, verdict, r.Digest, comment))
	}
	review("rejected", workflow.Reject, "Use the one that exists.")
	review("objected", workflow.RequestChanges, "Make it smaller.")
	revised := review("revised", workflow.RequestChanges, "Say what it is for.")
	done(w.Portal.Comment(t.Context(), Dev1, revised.ID, "It's for Zoë's \"refunds\" — 返金.\nA second line."))
	done(w.Portal.Revise(t.Context(), Dev1, revised.ID, workflow.Amendment{
		Inputs: catalog.Answers{"size": 7}, Reason: new("Refunds."),
	}))
	w.Await(revised.ID, workflow.Open)
	done(w.Portal.Cancel(t.Context(), Dev1, w.Submit(Dev1, settings("cancelled")).ID))

	patched := w.Land(Dev1, settings("patched")).Resource
	overtaken := w.Submit(Dev1, Edit(patched, catalog.Answers{"size": 2}))
	w.Push(map[string]string{"dev/patched.yaml": w.File("dev/patched.yaml") + "# edited by hand\n"})
	w.Await(overtaken.ID, workflow.Outdated)

	w.Remote.Hook("pre-receive",
		`read old new ref; if git ls-tree -r --name-only "$new" | grep -q refused; then echo 'not that one' >&2; exit 1; fi`)
	w.Await(done(w.Portal.Submit(t.Context(), Dev1, settings("refused"), "")).ID, workflow.Failed)
}

// approveOnTheForge leaves a request that Atlantis is applying.
func approveOnTheForge(s *Stacks) {
	s.LinkOnForge(s.Fake, "two", SecOps2)
	r := s.Plan(s.Submit(Dev1, TerraformQueue("orders")), PlanOutput("orders", "will be created"))
	var page ForgePage
	s.AwaitThat(r.ID, "can be approved on the forge", func(r *workflow.Request) (shown bool) {
		page, shown = LoadForgePage(s.Fake, r)
		return shown
	})
	page.Approve(s.Fake, "two", "Looks right.")
	s.AwaitComment(r, applyComment, 1)
}

// startCampaign leaves a campaign whose one request is open.
func startCampaign(t *testing.T, w *World) {
	w.UseSettings(2)
	started, err := campaign.New(w.Portal).Start(t.Context(), Admin, workflow.Filter{Template: "settings"}, 2, "Tiers.",
		map[string]string{"ticket": "OPS-1"})
	Must(t, err)
	w.AwaitCampaign(started.ID, workflow.Open, started.Total)
	w.Await(w.CampaignRequests(started.ID)[0].ID, workflow.Open)
}

// startDelete leaves a delete between its two steps.
func startDelete(w *World) {
	removal := With(Removal(w.Land(Dev1, Queue("doomed")).Resource), workflow.Terms{Destroy: true, Confirm: "doomed"})
	r := w.Approve(SecOps2, w.Submit(Dev1, removal))
	w.AwaitThat(r.ID, "is between its steps", func(r *workflow.Request) bool { return r.BetweenSteps })
}

// approveInChat leaves a request that has one of its two approvals from a linked Slack account.
func approveInChat(t *testing.T, w *World) {
	d := inProduction(Role("auditor", "s3:GetObject", "arn:aws:s3:::reports/*"))
	d.Via = workflow.ViaMCP
	r := w.Submit(Dev1, d)

	account := workflow.ExternalAccount{Channel: policy.ChannelChat, Service: "T0ACME", ID: "U0SECOPS1", Name: "one"}
	now := w.Portal.Now()
	Must(t, w.DB.Write(t.Context(), func(tx store.Tx) error {
		return errors.Join(
			tx.SaveAccountLink(store.AccountLink{
				LinkKey:    store.LinkKey{PersonID: SecOps1.ID, Service: account.Service, AccountID: account.ID},
				PersonName: SecOps1.Name, Channel: string(account.Channel), AccountName: account.Name,
				LinkedAt: &now, ConfirmBy: now,
			}),
			tx.AddSlackMessage(store.SlackMessage{
				RequestID: r.ID, Channel: frozenSlackChannel, MessageID: "1700000000.000100",
			}),
		)
	}))
	w.Directory.Link(account, SecOps1)
	approver, err := w.Portal.ActorFor(t.Context(), account, nil)
	Must(t, err)
	w.Approve(approver, r)
}

// startAccessReview leaves a review with one answer.
func startAccessReview(t *testing.T, w *World) {
	service := accessreview.New(w.Portal)
	id, err := service.Start(t.Context(), SecOps2, "Quarterly", workflow.Filter{},
		w.Portal.Now().AddDate(0, 0, 20).Format(time.DateOnly))
	Must(t, err)
	review, err := service.Get(t.Context(), Dev1, id, "")
	Must(t, err)
	item, _ := sliceutil.Find(review.Items, func(item accessreview.Item) bool { return item.Name == "invoices" })
	Must(t, service.Answer(t.Context(), Dev1, id,
		accessreview.Answer{Resource: item.Resource, Choice: accessreview.Keep, Base: item.Base}))
}

// databaseFiles dumps the database so that loading it will not count as restoring a backup, which ends approvals.
func (f frozen) databaseFiles() map[string]string {
	// River goes by the machine's clock, so the jobs are made due whatever that says.
	f.exec("DELETE FROM river_job WHERE state = 'completed'; DELETE FROM river_notification; UPDATE river_job SET " +
		"scheduled_at = '2000-01-01 00:00:00'")
	if f.driver == "pgx" {
		f.exec("DELETE FROM restore_marks")
		return map[string]string{"database.sql": f.dump()}
	}
	head, err := os.ReadFile(f.address + store.HeadFileSuffix)
	Must(f.t, err)
	return map[string]string{"database.sql": f.dump(), frozenHeadFile: string(head)}
}

// pgDumpNoise is pg_dump's headings, and its commands to psql.
var pgDumpNoise = regexp.MustCompile(`(?m)^(--\n-- .*\n--|\\(un)?restrict .*)\n+`)

func (f frozen) dump() string {
	program := exec.CommandContext(f.t.Context(), "sqlite3", f.address, ".dump")
	if f.driver == "pgx" {
		program = exec.CommandContext(f.t.Context(), "pg_dump", "--inserts", "--no-owner", "--no-privileges", f.address)
	}
	program.Stderr = f.t.Output()
	dump, err := program.Output()
	Must(f.t, err)
	return pgDumpNoise.ReplaceAllString(string(dump), "")
}
