package store_test

import (
	"testing"

	"countersign/portal/store"
)

// withRequests returns a database with the requests a to e, oldest first.
func withRequests(t *testing.T) *store.DB {
	db := openDB(t)
	write(t, db, func(tx store.Tx) {
		for _, r := range []store.Request{
			{ID: "a", Team: "payments", Environment: "dev", Template: "queue", Name: "orders", State: "merged"},
			{ID: "b", Team: "payments", Environment: "prod", Template: "role", Name: "order_s", State: "open", Risk: 3},
			{ID: "c", Team: "search", Environment: "dev", Template: "queue", Name: "Reorders", State: "open", Risk: 1},
			{ID: "d", Team: "search", Environment: "dev", Template: "role", Name: "indexer", State: "open", Risk: 3},
			{ID: "e", Team: "mobile", Environment: "dev", Template: "queue", Name: "push", State: "open"},
		} {
			r.ResourceID = "res-" + r.ID
			if r.State == "open" {
				r.DueAt = &noon
			}
			saveWithItem(t, tx, r)
		}
		must(t, tx.SetParties("b", awaiting("b", "secops", "alice")))
		must(t, tx.SetParties("c", awaiting("c", "dbas", "bob")))
		must(t, tx.SetParties("d", awaiting("d", "secops", "bob")))
	})
	return db
}

// saveWithItem saves a request with the one item that its row describes.
func saveWithItem(t *testing.T, tx store.Tx, r store.Request) {
	t.Helper()
	must(t, tx.SaveRequest(&r))
	item := store.RequestItem{
		ID: r.ID, RequestID: r.ID, RequestSeq: r.Seq, ResourceID: r.ResourceID, Template: r.Template, Name: r.Name,
		CloudNames: store.NewCloudNames(r.Name, []store.CloudName{{Kind: "sqs", Name: r.Team + "-" + r.Name}}),
	}
	must(t, tx.AddItems([]store.RequestItem{item}, nil, nil))
}

// awaiting returns the parties of a request by an author that waits for a group.
func awaiting(request, group, author string) []store.Party {
	return []store.Party{
		{RequestID: request, Role: store.RoleApprover, Party: group},
		{RequestID: request, Role: store.RoleAwaited, Party: group},
		{RequestID: request, Role: store.RoleExcused, Party: author},
	}
}

func wantRequests(t *testing.T, db *store.DB, what string, query store.RequestQuery, want string) {
	t.Helper()
	requests, err := db.Read(t.Context()).Requests(query, 100)
	must(t, err)
	wantRows(t, what, requests, requestID, want)
	count, err := db.Read(t.Context()).CountRequests(query)
	if err != nil || count != len(requests) {
		t.Errorf("%s: the count is %d, %v, and the list has %d", what, count, err, len(requests))
	}
}

func TestRequestsAreListedOnlyForThoseWhoMaySeeThem(t *testing.T) {
	t.Parallel()
	db := withRequests(t)
	payments, secops := []string{"payments"}, []string{"secops"}
	orders := []store.SearchTerm{{NamePart: "order"}}
	byID := []store.SearchTerm{{NamePart: "nothing", RequestID: "c", ResourceID: "res-e", Templates: []string{"role"}}}
	for name, c := range map[string]struct {
		query store.RequestQuery
		want  string
	}{
		"someone in no team":         {store.RequestQuery{}, ""},
		"a team's member":            {store.RequestQuery{Teams: payments}, "b a"},
		"an approver":                {store.RequestQuery{Approver: secops}, "d b"},
		"both":                       {store.RequestQuery{Teams: payments, Approver: secops}, "d b a"},
		"an admin":                   {store.RequestQuery{Everything: true}, "e d c b a"},
		"a filter on another team":   {store.RequestQuery{Teams: payments, Match: store.Match{Team: "search"}}, ""},
		"a member's search":          {store.RequestQuery{Teams: payments, Search: orders}, "b a"},
		"an approver's search":       {store.RequestQuery{Approver: secops, Search: orders}, "b"},
		"a search for others' ids":   {store.RequestQuery{Teams: payments, Search: byID}, "b"},
		"an admin's search for them": {store.RequestQuery{Everything: true, Search: byID}, "e d c b"},
	} {
		wantRequests(t, db, name, c.query, c.want)
	}

	write(t, db, func(tx store.Tx) { must(t, tx.SetParties("d", awaiting("d", "dbas", "bob"))) })
	wantRequests(t, db, "a group that is no longer asked", store.RequestQuery{Approver: secops}, "d b")
	wantRequests(t, db, "its queue", store.RequestQuery{Approver: secops, Awaiting: secops}, "b")
}

func TestRequestFilters(t *testing.T) {
	t.Parallel()
	db := withRequests(t)
	for name, c := range map[string]struct {
		query store.RequestQuery
		want  string
	}{
		"environment and template": {store.RequestQuery{Match: store.Match{Environment: "dev", Template: "role"}}, "d"},
		"a name in any case":       {store.RequestQuery{Match: store.Match{NamePart: "rEORDER"}}, "c"},
		"an underscore is text":    {store.RequestQuery{Match: store.Match{NamePart: "r_"}}, "b"},
		"a percent sign is text":   {store.RequestQuery{Match: store.Match{NamePart: "%"}}, ""},
		"a quote is text":          {store.RequestQuery{Match: store.Match{NamePart: "' OR ''='"}}, ""},
		"every word of a search": {
			store.RequestQuery{Search: []store.SearchTerm{{NamePart: "search-"}, {NamePart: "ord"}}}, "c",
		},
		"state":                   {store.RequestQuery{State: "merged"}, "a"},
		"resource":                {store.RequestQuery{Resource: "res-c"}, "c"},
		"unfinished":              {store.RequestQuery{Unfinished: true}, "e d c b"},
		"risk":                    {store.RequestQuery{Risk: 1}, "d c b"},
		"waiting for an approver": {store.RequestQuery{Awaiting: []string{"carol", "secops"}}, "d b"},
		"but not for their own":   {store.RequestQuery{Awaiting: []string{"bob", "secops", "dbas"}}, "b"},
	} {
		c.query.Everything = true
		wantRequests(t, db, name, c.query, c.want)
	}
}

func TestPagesOfRequestsHaveEachOnce(t *testing.T) {
	t.Parallel()
	db := withRequests(t)
	for byUrgency, want := range map[bool]string{false: "e d c b a", true: "b d c a e"} {
		for size := 1; size <= 3; size++ {
			query := store.RequestQuery{Everything: true, ByUrgency: byUrgency}
			var listed []store.Request
			for range 6 {
				page, err := db.Read(t.Context()).Requests(query, size)
				must(t, err)
				for _, request := range page {
					listed = append(listed, request)
					query.After, query.AfterRisk = request.Seq, request.Risk
				}
			}
			wantRows(t, "the pages", listed, requestID, want)
		}
	}
}
