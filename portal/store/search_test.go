package store_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"countersign/portal/internal/sliceutil"
	"countersign/portal/portaltest"
	"countersign/portal/store"
)

// searchRow describes a resource, and the request that created it.
type searchRow struct {
	id, name, team, template, field string
	names                           store.CloudNames
	// A rare row has a template of its own. Its resource is removed, and its request has failed and is a high risk.
	rare bool
}

func newSearchRow(i int) searchRow {
	words := []string{
		"billing", "orders", "images", "ledger", "refunds", "sessions", "catalog", "exports", "mail", "tokens", "alerts",
	}
	row := searchRow{
		id: fmt.Sprintf("%06d", i), name: fmt.Sprintf("%s-%06d", words[i%len(words)], i),
		team: fmt.Sprint("team-", i/750), template: []string{"queue", "role", "user"}[i%3],
	}
	if i%10 == 0 {
		row.field = fmt.Sprintf(`ticket "é" %d*`, i)
	}
	var inCloud []store.CloudName
	if i%4 == 0 {
		inCloud = append(inCloud, store.CloudName{Kind: "sqs", Name: "Acme_" + row.name + ".fifo"})
	}
	row.names = store.NewCloudNames(row.name, inCloud)
	return row
}

func (row searchRow) withRarity(rare bool) searchRow {
	if rare {
		row.rare, row.template = true, "cache"
	}
	return row
}

func (row searchRow) resource() store.Resource {
	return store.Resource{
		ID: "res-" + row.id, Repository: "infra", Name: row.name, Team: row.team, Environment: "dev", Template: row.template,
		Removed: row.rare, Status: "ready", CloudNames: row.names,
	}
}

func (row searchRow) request() store.Request {
	request := store.Request{ID: "req-" + row.id, Team: row.team, Environment: "dev", State: "merged"}
	if row.rare {
		request.State, request.Risk = "failed", 3
	}
	return request
}

func (row searchRow) item() store.RequestItem {
	return store.RequestItem{
		ID: "req-" + row.id, RequestID: "req-" + row.id, ResourceID: "res-" + row.id, Template: row.template,
		Name: row.name, CloudNames: row.names,
	}
}

// addRequests stores the requests of a number of rows, and returns the rows.
func addRequests(t testing.TB, tx store.Tx, count int) (rows []searchRow) {
	for i := range count {
		rows = append(rows, newSearchRow(i).withRarity(i == 7))
	}
	saveRequests(t, tx, rows)
	return rows
}

func saveRequests(t testing.TB, tx store.Tx, rows []searchRow) {
	requests := sliceutil.Map(rows, searchRow.request)
	portaltest.Must(t, tx.InsertRequests(requests, sliceutil.Map(rows, searchRow.item)))
	for i, row := range rows {
		if row.field != "" {
			portaltest.Must(t, tx.AddSearchableFields(requests[i].Seq, map[string]string{"ticket": row.field}))
		}
	}
}

// matches is what a search means, without any index.
func (row searchRow) matches(terms []store.SearchTerm, field string) bool {
	return !slices.ContainsFunc(terms, func(term store.SearchTerm) bool {
		return !strings.Contains(row.names.SearchText, term.NamePart) && !strings.Contains(field, term.NamePart) &&
			!slices.Contains(term.Templates, row.template) &&
			term.RequestID != "req-"+row.id && term.ResourceID != "res-"+row.id
	})
}

func searchFor(words string) []store.SearchTerm {
	return sliceutil.Map(strings.Fields(words), func(word string) store.SearchTerm {
		return store.SearchTerm{NamePart: word}
	})
}

// everyPage reads a list 50 rows at a time. Before each page after the first, it calls after with the last row.
func everyPage[T any](t *testing.T, page func(limit int) ([]T, error), after func(T)) (rows []T) {
	for {
		next, err := page(50)
		must(t, err)
		rows = append(rows, next...)
		if len(next) < 50 {
			return rows
		}
		after(next[len(next)-1])
	}
}

func TestASearchFindsTheSameRowsWhetherFewOrManyMatch(t *testing.T) {
	t.Parallel()
	db := openDB(t)
	var rows []searchRow
	write(t, db, func(tx store.Tx) {
		rows = addRequests(t, tx, 900)
		must(t, tx.SaveResources(sliceutil.Map(rows, searchRow.resource)...))
	})
	searches := sliceutil.Map([]string{
		"ders-000012", "order", "000", "s-0 000", "000 ledger", "12", "l", "nothing", "acme_", "acme_sessions-000016.fifo",
		"e_o", "%ord", "ticket", `"é"`, `t"x`, "120*", "* -00", "ticket ledger", "'); --", `a\b`, "a?b", "@word", "near(",
		// Short words, some of which end their text.
		"zz", "fo", "99", "9", "é", `é"`, "0*", "'", `\`, ":*", "!", "ß日本",
	}, searchFor)
	searches = append(searches,
		[]store.SearchTerm{{NamePart: "cache", Templates: []string{"cache"}}},
		[]store.SearchTerm{{NamePart: "mail", Templates: []string{"queue", "role"}}},
		[]store.SearchTerm{{NamePart: "req-000005", RequestID: "req-000005"}},
		[]store.SearchTerm{{NamePart: "res-000006", ResourceID: "res-000006"}},
	)
	r := db.Read(t.Context())
	for _, terms := range searches {
		// The team's requests are not the newest.
		for _, team := range []string{"", "team-0"} {
			wantResources, wantRequests := expectedIDs(rows, terms, team)
			what := fmt.Sprint(terms, team)
			resources := store.ResourceQuery{Everything: true, EvenRemoved: true, Search: terms, Match: store.Match{Team: team}}
			found := everyPage(t, func(limit int) ([]store.Resource, error) { return r.Resources(resources, limit) },
				func(last store.Resource) { resources.AfterName, resources.AfterID = last.Name, last.ID })
			wantRows(t, what, found, resourceID, wantResources)

			requests := store.RequestQuery{
				Everything: team == "", Teams: []string{team}, Approver: []string{"secops"}, Search: terms,
			}
			listed := everyPage(t, func(limit int) ([]store.Request, error) { return r.Requests(requests, limit) },
				func(last store.Request) { requests.After = last.Seq })
			wantRows(t, what, listed, requestID, wantRequests)
		}
	}
}

// expectedIDs lists the matching resources by name, and the matching requests from the newest.
func expectedIDs(rows []searchRow, terms []store.SearchTerm, team string) (resources, requests string) {
	var resourceIDs, requestIDs []string
	byName := func(a, b searchRow) int { return cmp.Compare(a.name, b.name) }
	for _, row := range slices.SortedFunc(slices.Values(rows), byName) {
		if team != "" && row.team != team {
			continue
		}
		if row.matches(terms, "") {
			resourceIDs = append(resourceIDs, "res-"+row.id)
		}
		if row.matches(terms, row.field) {
			requestIDs = append(requestIDs, "req-"+row.id)
		}
	}
	slices.Sort(requestIDs)
	slices.Reverse(requestIDs)
	return strings.Join(resourceIDs, " "), strings.Join(requestIDs, " ")
}

func TestAWordThatStartsManyNamesFindsTheOtherMatchesToo(t *testing.T) {
	t.Parallel()
	db := openDB(t)
	names := []string{"a-order", "border", "oracle-order", "oracle", "zone-order", "zone"}
	for i := range 300 {
		names = append(names, fmt.Sprintf("order%03d", i))
	}
	var rows []searchRow
	for _, name := range names {
		rows = append(rows, searchRow{id: name, name: name, template: "queue", names: store.NewCloudNames(name, nil)})
	}
	rows = append(rows,
		searchRow{id: "cloud", name: "b", names: store.NewCloudNames("b", []store.CloudName{{Kind: "sqs", Name: "Orders"}})},
		searchRow{id: "template", name: "c", template: "order-book", names: store.NewCloudNames("c", nil)})
	write(t, db, func(tx store.Tx) { must(t, tx.SaveResources(sliceutil.Map(rows, searchRow.resource)...)) })

	terms := []store.SearchTerm{{NamePart: "order", Templates: []string{"order-book"}}}
	q := store.ResourceQuery{Everything: true, Search: terms}
	found := everyPage(t, func(limit int) ([]store.Resource, error) { return db.Read(t.Context()).Resources(q, limit) },
		func(last store.Resource) { q.AfterName, q.AfterID = last.Name, last.ID })
	want, _ := expectedIDs(rows, terms, "")
	wantRows(t, "order", found, resourceID, want)
}

func TestASearchFollowsChangesToNames(t *testing.T) {
	t.Parallel()
	db := openDB(t)
	want := func(word, resources, requests string) {
		t.Helper()
		r := db.Read(t.Context())
		found, err := r.Resources(store.ResourceQuery{Everything: true, Search: searchFor(word)}, 10)
		must(t, err)
		wantRows(t, word, found, resourceID, resources)
		listed, err := r.Requests(store.RequestQuery{Everything: true, Search: searchFor(word)}, 10)
		must(t, err)
		wantRows(t, word, listed, requestID, requests)
	}
	row := newSearchRow(0)
	write(t, db, func(tx store.Tx) {
		must(t, tx.SaveResources(row.resource()))
		addRequests(t, tx, 1)
	})
	want("billing", "res-000000", "req-000000")

	row.name, row.names = "invoices", store.NewCloudNames("invoices", nil)
	write(t, db, func(tx store.Tx) {
		must(t, tx.SaveResources(row.resource()))
		request, err := tx.Request("req-000000")
		must(t, err)
		item := row.item()
		item.RequestSeq = request.Seq
		must(t, tx.ClearRevision(request))
		must(t, tx.AddItems([]store.RequestItem{item}, nil, nil))
		must(t, tx.AddSearchableFields(request.Seq, map[string]string{"ticket": "OPS-1"}))
	})
	want("billing", "", "")
	want("voice", "res-000000", "req-000000")
	want("ticket", "", "")
	want("ops-1", "", "req-000000")

	write(t, db, func(tx store.Tx) { must(t, tx.RemoveResources([]string{"res-000000"})) })
	want("voice", "", "req-000000")
	write(t, db, func(tx store.Tx) { must(t, tx.SaveResources(newSearchRow(1).resource(), row.resource())) })
	want("voice", "res-000000", "req-000000")
	want("orders", "res-000001", "")
}

func TestAnItemKeepsItsRecordUntilItIsReleased(t *testing.T) {
	t.Parallel()
	write(t, openDB(t), func(tx store.Tx) {
		item := addRequests(t, tx, 1)[0].item()
		wantRecord := func(want store.JSON) {
			t.Helper()
			if got, err := tx.Item(item.RequestID, item.ResourceID); err != nil || got.Record != want {
				t.Errorf("the item is %+v, %v, want the record %q", got, err, want)
			}
		}
		for _, item.Record = range []store.JSON{"first", "revised"} {
			must(t, tx.ClearRevision(store.Request{ID: item.RequestID}))
			must(t, tx.AddItems([]store.RequestItem{item}, nil, nil))
			wantRecord(item.Record)
		}
		must(t, tx.ReleaseItems(item.RequestID))
		wantRecord("")
	})
}
