package workflow_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "countersign/portal/portaltest"
	"countersign/portal/store"
	"countersign/portal/workflow"
)

// searchAll follows every page of a search, and returns the numbers of its events from old to new.
func searchAll(t *testing.T, w *World, f workflow.AuditFilter) (found []int64) {
	t.Helper()
	for cursor := ""; ; {
		page, err := w.Portal.AuditLog(t.Context(), Admin, f, 3, cursor)
		Must(t, err)
		for _, event := range page.Items {
			found = slices.Insert(found, 0, event.Seq)
		}
		cursor = page.Next
		if cursor == "" {
			return found
		}
	}
}

func TestTheAuditLogIsSearchable(t *testing.T) {
	t.Parallel()
	w := New(t)
	orders := w.Land(Dev1, Queue("orders"))
	w.Stop()
	w.SetPolicy(Setting(t, "quota: 500", "quota: 499"))
	w.Start()
	w.Advance(72 * time.Hour)
	draft := Queue("indexing")
	draft.Team = "search"
	indexing := w.Submit(Dev2, draft)
	for _, comment := range []string{"Écrire: 100% of the approvals_needed", "1000 approvals are needed"} {
		_, err := w.Portal.Comment(t.Context(), SecOps1, indexing.ID, comment)
		Must(t, err)
	}
	events := w.Events()
	first, later := events[0], events[slices.IndexFunc(events, func(e store.Event) bool {
		return e.RequestID == indexing.ID
	})]
	ofOrders := func(e store.Event) bool { return e.RequestID == orders.ID }
	ofIndexing := func(e store.Event) bool { return e.RequestID == indexing.ID }
	french := func(e store.Event) bool { return strings.HasPrefix(e.Note, "Écrire") }
	none := func(store.Event) bool { return false }

	for _, c := range []struct {
		filter workflow.AuditFilter
		want   func(store.Event) bool
	}{
		{workflow.AuditFilter{}, func(store.Event) bool { return true }},
		{workflow.AuditFilter{Actor: SecOps2.ID}, func(e store.Event) bool { return e.Kind == "approved" }},
		{workflow.AuditFilter{Actor: " SecOps1 "}, func(e store.Event) bool { return e.Kind == "commented" }},
		{workflow.AuditFilter{Kind: "submitted"}, func(e store.Event) bool { return e.Kind == "submitted" }},
		{workflow.AuditFilter{Request: orders.ID}, ofOrders},
		{workflow.AuditFilter{Team: "search"}, ofIndexing},
		{workflow.AuditFilter{Name: "RDER"}, ofOrders},
		{workflow.AuditFilter{Digest: strings.ToUpper(orders.Digest[:8])}, ofOrders},
		{workflow.AuditFilter{Digest: indexing.Digest}, ofIndexing},
		{workflow.AuditFilter{Commit: orders.Landed.Short()}, func(e store.Event) bool {
			return e.CommitSHA == string(orders.Landed)
		}},
		{workflow.AuditFilter{PolicyRevision: later.PolicyRevision[:8]}, ofIndexing},
		{workflow.AuditFilter{PolicyRevision: first.PolicyRevision}, ofOrders},
		{workflow.AuditFilter{From: later.At.UTC().Format(time.DateOnly)}, ofIndexing},
		{workflow.AuditFilter{To: first.At.UTC().AddDate(0, 0, 1).Format(time.DateOnly)}, ofOrders},
		{workflow.AuditFilter{To: later.At.UTC().Format(time.DateOnly), Kind: "submitted"}, func(e store.Event) bool {
			return e.Kind == "submitted"
		}},
		{workflow.AuditFilter{From: later.At.In(time.FixedZone("", 7200)).Format(time.RFC3339Nano),
			To: later.At.Format(time.RFC3339Nano)}, func(e store.Event) bool { return e.Seq == later.Seq }},
		{workflow.AuditFilter{Words: "NEEDED approvals"}, func(e store.Event) bool { return e.Kind == "commented" }},
		{workflow.AuditFilter{Words: "100%"}, french},
		{workflow.AuditFilter{Words: "écrire", Team: "search"}, french},
		{workflow.AuditFilter{Words: "écrire", Team: "payments"}, none},
		{workflow.AuditFilter{Words: "' OR 1=1 --"}, none},
		{workflow.AuditFilter{Kind: "bypassed"}, none},
		{workflow.AuditFilter{Team: "nobody"}, none},
		{workflow.AuditFilter{PolicyRevision: "0123456789"}, none},
		{workflow.AuditFilter{To: "2001-01-01"}, none},
	} {
		var want []int64
		for _, event := range events {
			if c.want(event) {
				want = append(want, event.Seq)
			}
		}
		if got := searchAll(t, w, c.filter); !slices.Equal(got, want) {
			t.Errorf("%+v finds %v, want %v", c.filter, got, want)
		}
	}

	for field, filter := range map[string]workflow.AuditFilter{
		"kind": {Kind: "bypased"}, "digest": {Digest: "abc"}, "commit": {Commit: "main"},
		"policy_revision": {PolicyRevision: "%%%%"},
		"from":            {From: "03/04/2026"}, "to": {From: "2026-02-02", To: "2026-02-01"}, "": {Words: "\x00"},
	} {
		_, err := w.Portal.AuditLog(t.Context(), Admin, filter, 0, "")
		if got := Refusal(t, err).Fields[0].Field; got != field {
			t.Errorf("%+v is refused for %q", filter, got)
		}
	}
	_, err := w.Portal.AuditLog(t.Context(), Dev1, workflow.AuditFilter{Team: "payments"}, 0, "")
	Refused(t, err, workflow.Forbidden, "Only SecOps, admins and auditors")
	_, err = w.Portal.ExportAudit(t.Context(), Member("lead", "team-leads"), "csv", workflow.AuditFilter{})
	Refused(t, err, workflow.Forbidden, "Only SecOps, admins and auditors")
}

func TestSearchAndExportSpanManyRequests(t *testing.T) {
	t.Parallel()
	w := New(t)
	request, err := w.DB.Read(t.Context()).Request(w.Submit(Dev1, Queue("seed")).ID)
	Must(t, err)
	request.State, request.DueAt = "merged", nil
	// More requests and events match than are looked up one by one.
	Must(t, w.DB.Write(t.Context(), func(tx store.Tx) error {
		for n := range 2002 {
			request.Seq, request.ID, request.Team = 0, fmt.Sprint("req-", n), "large"
			if n == 1 {
				request.Team = "small"
			}
			saveWithItem(t, tx, &request)
			Must(t, tx.AddEvent(store.Event{Seq: int64(2000 + n), Kind: "submitted", RequestID: request.ID}))
			if n < 2 {
				Must(t, tx.AddEvent(store.Event{Seq: int64(1000 + n), Kind: "approved", RequestID: request.ID}))
			}
		}
		return nil
	}))
	export, err := w.Portal.ExportAudit(t.Context(), Admin, "csv", workflow.AuditFilter{Team: "large", Kind: "submitted"})
	Must(t, err)
	var out strings.Builder
	Must(t, export.Stream(&out))
	if rows := strings.Count(out.String(), ",large,"); rows != 2001 || !strings.Contains(out.String(), "lists 2001 of") {
		t.Errorf("the export has %d rows of the team, want 2001", rows)
	}
}

func saveWithItem(t testing.TB, tx store.Tx, request *store.Request) {
	t.Helper()
	Must(t, tx.SaveRequest(request))
	item := store.RequestItem{ID: request.ID, RequestID: request.ID, RequestSeq: request.Seq, Name: request.Name}
	Must(t, tx.AddItems([]store.RequestItem{item}, nil, nil))
}
