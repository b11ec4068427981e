package workflow_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"countersign/policy"
	"countersign/portal/company"
	. "countersign/portal/portaltest"
	"countersign/portal/replay"
	"countersign/portal/workflow"
)

func TestTheExampleRulesAskForATicketAndALeadAndHoldAnApprovedRequestInAFreeze(t *testing.T) {
	t.Parallel()
	day := func(days int) string { return time.Now().UTC().AddDate(0, 0, days).Format(time.DateOnly) }
	w := New(t, func(w *World) {
		w.ChangeCompany(func(d *company.Definition) {
			d.RequestFields = company.RequestFields{{Name: "ticket", Title: "Ticket", RequiredIn: []string{"staging"}}}
			d.Members = nil
			for i := range d.Teams {
				d.Teams[i].HasLeads = true
			}
		})
		w.SetPolicySource(policy.Source{
			Folder: os.DirFS("../../examples/policy"),
			Settings: fmt.Sprintf("{production_environments: [dev, staging], freezes: [{name: Launch, from: %s, until: %s}]}",
				day(2), day(3)),
		})
	})
	draft := Queue("orders")
	Refused(t, w.Try(Dev1, draft), workflow.Denied, "needs a ticket")
	// Where the configuration requires the ticket too, the requester is told once.
	required := Queue("orders")
	required.Environment = "staging"
	wantErrors(t, errorsOf(t, w, required), "fields.ticket: Ticket is required in staging")
	draft.Fields = map[string]string{"ticket": "OPS-1"}
	r := w.Submit(Dev1, draft)
	if _, err := w.Portal.Review(t.Context(), SecOps2, r.ID, workflow.Approve, r.Digest, ""); err == nil {
		t.Fatal("SecOps approved before a lead")
	}
	w.Approve(Member("lead", "leads:payments"), r)

	w.Advance(48 * time.Hour)
	w.Approve(SecOps2, r)
	held := w.AwaitThat(r.ID, "is denied", func(r *workflow.Request) bool { return len(r.Policy.Deny) > 0 })
	Contains(t, held.Explanation, "frozen until the end of "+day(3), "retry")

	w.Advance(48 * time.Hour)
	_, err := w.Portal.Retry(t.Context(), Dev1, r.ID)
	Must(t, err)
	w.Await(r.ID, workflow.Merged)

	// A resource has no ticket, and that is no violation.
	scan, err := replay.New(w.Portal).Violations(t.Context(), SecOps2, workflow.Filter{})
	Must(t, err)
	if scan.Checked != 1 || len(scan.Items) > 0 {
		t.Errorf("the violations are %+v", scan)
	}
}
