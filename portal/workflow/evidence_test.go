package workflow_test

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/gitwriter/forge"
	"countersign/gitwriter/forge/plaingit"
	"countersign/policy"
	"countersign/portal/accessreview"
	"countersign/portal/audit"
	"countersign/portal/company"
	. "countersign/portal/portaltest"
	"countersign/portal/workflow"
)

// evidenceRows follows every page of the report.
func evidenceRows(t *testing.T, w *World, f workflow.EvidenceFilter) (rows []workflow.Evidence) {
	t.Helper()
	for cursor := ""; ; {
		page, err := w.Portal.EvidenceReport(t.Context(), Auditor, f, 2, cursor)
		Must(t, err)
		rows, cursor = append(rows, page.Items...), page.Next
		if cursor == "" {
			return rows
		}
	}
}

func wantEvidence(t *testing.T, w *World, f workflow.EvidenceFilter, want ...string) {
	t.Helper()
	var got []string
	for _, row := range evidenceRows(t, w, f) {
		words := []string{string(row.Basis), row.Team, row.Requester.Name}
		for _, item := range row.Items {
			words = append(words, string(item.Action), item.Name)
		}
		words = append(words, row.StepText(), row.Rule)
		for _, approval := range row.Approvals {
			words = append(words, approval.Reviewer.Name)
		}
		got = append(got, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the report for %+v, -want +got:\n%s", f, diff)
	}
}

// evidenceSheet returns the rows of the CSV, without its first and last, by the names of the columns.
func evidenceSheet(t *testing.T, w *World) (rows []map[string]string) {
	t.Helper()
	export, err := w.Portal.ExportEvidence(t.Context(), Auditor, workflow.EvidenceFilter{})
	Must(t, err)
	var text strings.Builder
	Must(t, export.Stream(&text))
	Must(t, audit.Copy(io.Discard, strings.NewReader(text.String())))
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(text.String(), "\uFEFF"))).ReadAll()
	Must(t, err)
	for _, record := range records[1 : len(records)-1] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func monitorWithException() workflow.Draft {
	until := time.Now().UTC().AddDate(0, 0, 10).Format(time.DateOnly)
	return With(Role("monitor", "sqs:GetQueueAttributes", "*"), workflow.Terms{
		Exceptions: []catalog.Exception{{Rule: "iam.wildcard_resource", Until: until, Argument: "It watches every queue."}},
	})
}

func TestTheEvidenceReportSaysWhoGotWhichAccessAndForHowLong(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Land(Dev1, With(NamespaceAccess("debug", "edit"), workflow.Terms{TTL: "1h"}))
	w.Land(Dev1, With(Queue("orders"), workflow.Terms{TTL: "7d"}))
	rows := evidenceSheet(t, w)
	Contains(t, rows[0]["what"], "access debug. Gives dev1@example.com the role edit", "ends 1h after the merge")
	Contains(t, rows[1]["what"], "Create SQS queue orders. It expires 7d after the merge.")
}

func TestTheEvidenceReportHasEveryKindOfMerge(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Land(Dev1, Together(Queue("orders"), Queue("refunds")))
	w.Submit(Dev1, Queue("waiting"))
	indexing := w.Land(Dev2, forTeam("search", Queue("indexing")))

	destroy := With(Removal(indexing.Resource), workflow.Terms{Destroy: true, Confirm: "indexing"})
	removal := w.Approve(SecOps1, w.Submit(Dev2, destroy))
	w.AwaitThat(removal.ID, "has merged a step", func(r *workflow.Request) bool {
		return Count(r, workflow.EventStepMerged) == 1
	})
	wantEvidence(t, w, workflow.EvidenceFilter{Team: "search"},
		"approved search dev2 create indexing secops2", "approved search dev2 delete indexing 1 of 2 secops1")
	// The first step keeps its own approver.
	_, err := w.Portal.Withdraw(t.Context(), SecOps1, removal.ID)
	Must(t, err)
	w.Approve(SecOps2, removal)
	w.ConfirmStep(removal.ID, 1)
	w.Await(removal.ID, workflow.Merged)

	hurried := w.Submit(Dev1, Queue("hurried"))
	w.Remote.Git("update-ref", "refs/heads/main", string(w.Remote.Head(hurried.MergeRequest.Branch)))
	hurried = w.Await(hurried.ID, workflow.Merged)
	w.Push(map[string]string{QueuePath("orders"): w.File(QueuePath("orders")) + "# By hand.\n"})

	scratch := w.Land(Dev1, With(Queue("scratch"), workflow.Terms{TTL: "4h"}))
	w.Advance(72 * time.Hour)
	w.AwaitResource(scratch.Resource, "has expired", func(r *workflow.ResourceDetail) bool {
		return r.Requests[0].Requester.Machine && r.Requests[0].State == workflow.Merged
	})
	renameTeam(w, Dev2, "search", "discovery")

	all := []string{
		"approved payments dev1 create orders create refunds secops2",
		"approved discovery dev2 create indexing secops2",
		"approved discovery dev2 delete indexing 1 of 2 secops1",
		"approved discovery dev2 delete indexing 2 of 2 secops2",
		"bypassed payments dev1 create hurried",
		"outside_change",
		"approved payments dev1 create scratch secops2",
		"automatic payments Countersign delete scratch expiry",
	}
	wantEvidence(t, w, workflow.EvidenceFilter{}, all...)
	wantEvidence(t, w, workflow.EvidenceFilter{Team: "discovery", Environment: "dev"}, all[1:4]...)
	wantEvidence(t, w, workflow.EvidenceFilter{Environment: "prod"})

	rows := evidenceRows(t, w, workflow.EvidenceFilter{})
	if bypass := rows[4]; bypass.Commit != hurried.Landed || !strings.Contains(bypass.Note, "without approval") {
		t.Errorf("the bypass is %+v", bypass)
	}
	expiry := rows[7].At
	day := func(offset int) string { return expiry.AddDate(0, 0, offset).Format(time.DateOnly) }
	inTokyo := func(at time.Time) string { return at.In(time.FixedZone("", 9*3600)).Format(time.RFC3339Nano) }
	wantEvidence(t, w, workflow.EvidenceFilter{From: day(0), To: day(0)}, all[7])
	wantEvidence(t, w, workflow.EvidenceFilter{To: day(-1)}, all[:7]...)
	wantEvidence(t, w, workflow.EvidenceFilter{From: day(1)})
	wantEvidence(t, w, workflow.EvidenceFilter{From: inTokyo(rows[3].At), To: inTokyo(rows[4].At)}, all[3:5]...)
	wantEvidence(t, w, workflow.EvidenceFilter{From: inTokyo(expiry.Add(time.Microsecond))})
}

// neverReadyForge is a forge whose checks do not finish, so that only a person can merge.
type neverReadyForge struct{ *plaingit.Forge }

func (neverReadyForge) MergesText() bool { return true }

func (f neverReadyForge) Get(ctx context.Context, ref forge.Ref) (forge.MergeRequest, error) {
	mr, err := f.Forge.Get(ctx, ref)
	mr.Readiness = forge.Pending
	return mr, err
}

func TestTheEvidenceReportListsOnlyTheApprovalsThatCounted(t *testing.T) {
	t.Parallel()
	for name, byHand := range map[string]bool{"merged by Countersign": false, "merged before the final check": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := New(t, func(w *World) {
				if byHand {
					w.NewForge = func(git *gitwriter.Repository) forge.Forge { return neverReadyForge{plaingit.New(git)} }
				}
			})
			w.AskForTickets()
			draft := monitorWithException()
			draft.Fields = map[string]string{"ticket": "OPS-1", "note": "@here"}
			r := w.Approve(Member("earlier", policy.SecOps), w.Submit(Dev1, draft))
			r, err := w.Portal.Revise(t.Context(), Dev1, r.ID,
				workflow.Amendment{Reason: new("=SUM(A1)"), Fields: map[string]string{"ticket": "OPS-2"}})
			Must(t, err)
			w.Approve(Member("lapsed", policy.SecOps), r)
			w.Advance(8 * 24 * time.Hour)
			w.AwaitThat(r.ID, "has lost an approval", func(r *workflow.Request) bool {
				return Count(r, workflow.EventReviewLapsed) == 1
			})
			withdrawn := Member("withdrawn", policy.SecOps)
			w.Approve(withdrawn, r)
			_, err = w.Portal.Withdraw(t.Context(), withdrawn, r.ID)
			Must(t, err)
			onForge := SecOps1
			onForge.Account = &workflow.ExternalAccount{Channel: policy.ChannelForge, ID: "7", Name: "sec-one"}
			w.Approve(onForge, r)
			w.Approve(SecOps2, r)
			if byHand {
				r = w.AwaitThat(r.ID, "has pushed its revision", func(r *workflow.Request) bool {
					return Count(r, workflow.EventBranchPushed) == 2
				})
				w.Remote.Git("update-ref", "refs/heads/main", string(w.Remote.Head(r.MergeRequest.Branch)))
			}
			r = w.Await(r.ID, workflow.Merged)
			wantEvidence(t, w, workflow.EvidenceFilter{}, "approved payments dev1 create monitor secops1 secops2")

			changeCompany(w, func(c *company.Definition) { c.RequestFields = c.RequestFields[:1] })
			row := evidenceSheet(t, w)[0]
			for column, want := range map[string]string{
				"request": r.ID, "commit": string(r.Landed), "reason": "'=SUM(A1)", "fields.ticket": "OPS-2",
				"former_fields": "note: @here", "requester": "dev1 <dev1@example.com>", "what": r.Title, "environment": "dev",
			} {
				if row[column] != want {
					t.Errorf("%s is %q, want %q", column, row[column], want)
				}
			}
			Contains(t, row["approvers"], "secops1 <secops1@example.com>, on the merge request as sec-one, at ",
				"\nsecops2 <secops2@example.com>, in Countersign, at ")
			Contains(t, row["exceptions"], "iam.wildcard_resource for monitor until", "It watches every queue.")
			if strings.Contains(row["note"], "before Countersign") != byHand {
				t.Errorf("the note is %q", row["note"])
			}
		})
	}
}

func TestFirstVersionsLogGivesAReportAndIsSearchable(t *testing.T) {
	t.Parallel()
	f := newFrozen(t, firstVersion)
	f.restoreDatabase()
	for seq, event := range map[int][2]string{
		1001: {"access_kept", "aws-sqs-queue invoices of team payments in dev, in the review r. Not of team search in dev,"},
		1002: {"exception_ended", "The exception to the rule x for IAM role reader in dev of team payments ended on 1 May."},
	} {
		f.exec(fmt.Sprintf("INSERT INTO events SELECT %d, at, '%s', '', '', '', 0, '', '', '', '%s', '', '' "+
			"FROM events WHERE seq = 1", seq, event[0], event[1]))
	}
	w := New(t, f.restoreRepository)
	f.open(w, false)

	verified, err := audit.VerifyExport(t.Context(), strings.NewReader(f.read("audit.jsonl")), w.Remote.Path, "main")
	Must(t, err)
	var want, got []string
	for _, merge := range verified.Verified {
		want = append(want, fmt.Sprint(merge.Request, merge.Commit, merge.Approvers, merge.Automatic))
	}
	for _, row := range evidenceRows(t, w, workflow.EvidenceFilter{Team: "payments"}) {
		var approvers []string
		for _, approval := range row.Approvals {
			approvers = append(approvers, approval.Reviewer.Name)
		}
		got = append(got, fmt.Sprint(row.Request, row.Commit, approvers, row.Rule))
		if row.Items[0].Action == "" || row.Reason == "" {
			t.Errorf("the row is %+v", row)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" || len(got) != 5 {
		t.Errorf("%d rows, -verified +reported:\n%s", len(got), diff)
	}

	for filter, want := range map[workflow.AuditFilter]int{
		{Kind: "access_kept", Team: "payments", Name: "invoices"}:   1,
		{Kind: "access_kept", Team: "search"}:                       0,
		{Kind: "exception_ended", Team: "payments", Name: "reader"}: 1,
		{Kind: "submitted", Actor: "Dev1@example.com"}:              13,
	} {
		if found := searchAll(t, w, filter); len(found) != want {
			t.Errorf("%+v finds %v, want %d", filter, found, want)
		}
	}
}

func TestAuditSearchFindsAnswersExceptionsReasonsAndAddresses(t *testing.T) {
	t.Parallel()
	w := New(t)
	draft := monitorWithException()
	draft.Reason = "For the dashboards."
	monitor := w.Submit(Dev1, draft)
	w.Approve(SecOps1, monitor)
	w.Await(w.Approve(SecOps2, monitor).ID, workflow.Merged)
	w.Land(Dev2, forTeam("search", Queue("indexing")))
	reviews := accessreview.New(w.Portal)
	id, err := reviews.Start(t.Context(), SecOps2, "Yearly", workflow.Filter{},
		time.Now().AddDate(0, 0, 30).Format(time.DateOnly))
	Must(t, err)
	answer := func(owner workflow.Actor, choice accessreview.Choice) {
		review, err := reviews.Get(t.Context(), owner, id, "")
		Must(t, err)
		item := review.Items[0]
		Must(t, reviews.Answer(t.Context(), owner, id,
			accessreview.Answer{Resource: item.Resource, Base: item.Base, Choice: choice}))
	}
	answer(Dev1, accessreview.Keep)
	answer(Dev2, accessreview.Drop)
	w.Advance(12 * 24 * time.Hour)
	if !Eventually(func() bool { return len(searchAll(t, w, workflow.AuditFilter{Kind: "exception_ended"})) > 0 }) {
		t.Fatal("the exception never ended")
	}
	renameTeam(w, Dev2, "search", "discovery")

	for filter, want := range map[workflow.AuditFilter]string{
		{Team: "payments", Words: "review"}:         "access_kept monitor",
		{Team: "discovery", Kind: "access_dropped"}: "access_dropped indexing",
		{Name: "index", Kind: "access_dropped"}:     "access_dropped indexing",
		{Name: "index", Kind: "access_kept"}:        "",
		{Name: "monitor", Words: "exception"}:       "exception_ended monitor, exception_granted monitor",
		{Words: "DASHBOARDS"}:                       "submitted monitor",
		{Words: "dashboards", Kind: "approved"}:     "",
		{Actor: "SecOps1@example.com"}:              "approved monitor",
		{Words: "secops1@"}:                         "exception_granted monitor, approved monitor",
	} {
		page, err := w.Portal.AuditLog(t.Context(), Auditor, filter, 0, "")
		Must(t, err)
		var got []string
		for _, event := range page.Items {
			got = append(got, string(event.Kind)+" "+event.Name)
			if event.Kind == workflow.EventExceptionGranted {
				Contains(t, event.Note, "iam.wildcard_resource", "by secops1 <secops1@example.com> and secops2 <")
			}
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%+v finds %q, want %q", filter, got, want)
		}
	}
	verifyAudit(t, w, exportAudit(t, w), 2)
}

func TestTheStatisticsLeaveOutExpiriesAndRejections(t *testing.T) {
	t.Parallel()
	w := New(t)
	scratch := w.Land(Dev1, With(Queue("scratch"), workflow.Terms{TTL: "4h"}))
	// After an edit by hand, the expiry needs a person's approval.
	w.Push(map[string]string{QueuePath("scratch"): w.File(QueuePath("scratch")) + "# By hand.\n"})
	w.Advance(5 * time.Hour)
	expiring := w.AwaitResource(scratch.Resource, "has expired", func(r *workflow.ResourceDetail) bool {
		return r.Requests[0].Requester.Machine
	})
	w.Approve(SecOps2, w.Request(expiring.Requests[0].ID))

	rejected := w.Submit(Dev1, Queue("rejected"))
	w.Stop()
	w.StartWithoutJobs()
	w.Approve(SecOps2, rejected)
	_, err := w.Portal.Review(t.Context(), SecOps1, rejected.ID, workflow.Reject, rejected.Digest, "No.")
	Must(t, err)
	stats, _, err := w.Portal.QueueStats(t.Context(), Auditor)
	if err != nil || stats.ByPeople != 1 || stats.Automatic != 0 {
		t.Errorf("want one approved request, and got %d and %d automatic: %v", stats.ByPeople, stats.Automatic, err)
	}
}

func TestTheEvidenceReportRefusesAMistypedTeamOrEnvironment(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Land(Dev1, Queue("orders"))
	for _, filter := range []workflow.EvidenceFilter{{Team: "paymnts"}, {Environment: "production"}} {
		_, err := w.Portal.EvidenceReport(t.Context(), Admin, filter, 0, "")
		Refused(t, err, workflow.Invalid, "Check its spelling")
	}
	w.ChangeCompany(func(c *company.Definition) { c.Teams = c.Teams[1:] })
	w.Portal.SetCompany(w.Options.Company)
	page, err := w.Portal.EvidenceReport(t.Context(), Admin, workflow.EvidenceFilter{Team: "payments"}, 0, "")
	if w.Portal.Company().HasTeam("payments") || err != nil || len(page.Items) != 1 {
		t.Errorf("the report of a removed team is %+v, %v", page.Items, err)
	}
}
