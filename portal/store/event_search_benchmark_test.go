//go:build unix

package store_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"countersign/portal/portaltest"
	"countersign/portal/store"
)

func hexOf(kind string, n int) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, kind, n)))
}

var startOfAuditLog = time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)

// addAuditedRequests stores requests that are seven minutes apart. Half are of one team, and one in ten thousand of
// another.
func addAuditedRequests(tx store.Tx, count int) error {
	var requests []store.Request
	var items []store.RequestItem
	for n := range count {
		id, name := fmt.Sprint("req-", n), fmt.Sprint("queue-", n)
		team := []string{"large", fmt.Sprint("team-", n%101)}[n%2]
		if n%10_000 == 1 {
			team = "small"
		}
		requests = append(requests, store.Request{
			ID: id, Name: name, Team: team, State: "merged", Digest: hexOf("digest", n), PolicyRevision: hexOf("policy", n/5000),
			CreatedAt: startOfAuditLog.Add(time.Duration(n) * 7 * time.Minute),
		})
		items = append(items, store.RequestItem{
			ID: id, RequestID: id, ResourceID: id, Name: name, CloudNames: store.NewCloudNames(name, nil),
		})
	}
	return tx.InsertRequests(requests, items)
}

// fillAuditLog stores requests of seven events each. It writes the events in SQL, which is many times quicker than
// adding them one by one. They are not chained, because a search does not check that.
func fillAuditLog(b *testing.B, db *store.DB, requests int) {
	const revisions = `INSERT INTO revisions (request_id, number, digest, reason, created_at, proposal)
		SELECT id, 1, digest, 'The checkout service needs it for launch-' || seq || '.', created_at, '%s' FROM requests`
	const events = `WITH kinds (place, kind, actor, name) AS (VALUES
			(0, 'submitted', NULL, NULL), (1, 'published', '', 'Countersign'), (2, 'commented', 'idp|s', 'Reviewer'),
			(3, 'approved', 'idp|s', 'Reviewer'), (4, 'fully_approved', '', 'Countersign'),
			(5, 'cleared', '', 'Countersign'), (6, 'merged', '', 'Countersign'))
		INSERT INTO events (seq, at, kind, actor_id, actor_name, request_id, revision, digest, policy_revision, commit_sha,
			note, previous, hash)
		SELECT seq * 7 + place, created_at, kind, COALESCE(actor, 'idp|' || (seq %% 2000)),
			COALESCE(kinds.name, 'Person ' || (seq %% 2000)), id, 1, digest, policy_revision,
			CASE WHEN kind IN ('published', 'merged') THEN substr(digest, place + 1, 40) ELSE '' END,
			CASE kind WHEN 'commented' THEN 'Checked against ticket OPS-' || seq || ' with the owner of the service.'
				WHEN 'cleared' THEN '%s' ELSE '' END,
			digest, digest
		FROM requests CROSS JOIN kinds ORDER BY seq, place`
	filler := strings.Repeat("grounds ", 60)
	restore := db.TuneForBulkWrites()
	defer restore()
	portaltest.Must(b, db.Write(b.Context(), func(tx store.Tx) error {
		portaltest.Must(b, addAuditedRequests(tx, requests))
		for _, statement := range []string{revisions, events} {
			_, err := tx.SQL().ExecContext(b.Context(), fmt.Sprintf(statement, filler))
			portaltest.Must(b, err)
		}
		return tx.AddEventTexts(0, math.MaxInt64)
	}))
	portaltest.Must(b, db.Autovacuum())
}

// BenchmarkAuditSearch fetches one page from a million events, or from a tenth of that with -short.
func BenchmarkAuditSearch(b *testing.B) {
	requests := 143_000
	if testing.Short() {
		requests /= 10
	}
	db := portaltest.NewDatabase(b)()
	defer db.Close()
	fillAuditLog(b, db, requests)
	search := func(name string, q store.EventQuery, before int64) {
		timeList(b, name, func() ([]store.FoundEvent, error) {
			search, err := db.Read(b.Context()).SearchEvents(q)
			if err != nil {
				return nil, err
			}
			return search.Before(before, 51)
		})
	}
	search("oldest", store.EventQuery{}, 100)
	for _, c := range []struct {
		name  string
		query store.EventQuery
	}{
		{"newest", store.EventQuery{}},
		{"actor", store.EventQuery{Actor: "idp|7"}},
		{"common name", store.EventQuery{Actor: "countersign"}},
		{"kind", store.EventQuery{Kind: "merged"}},
		{"absent kind", store.EventQuery{Kind: "bypassed"}},
		{"request", store.EventQuery{Request: "req-7"}},
		{"request and kind", store.EventQuery{Request: "req-7", Kind: "merged"}},
		{"actor and kind", store.EventQuery{Actor: "Person 7", Kind: "submitted"}},
		{"small team", store.EventQuery{Match: store.Match{Team: "small"}}},
		{"middling team", store.EventQuery{Match: store.Match{Team: "team-7"}}},
		{"large team", store.EventQuery{Match: store.Match{Team: "large"}}},
		{"team and kind", store.EventQuery{Match: store.Match{Team: "small"}, Kind: "approved"}},
		{"resource", store.EventQuery{Match: store.Match{NamePart: "queue-10001"}}},
		{"digest", store.EventQuery{Digest: hexOf("digest", 7)[:4]}},
		{"commit", store.EventQuery{Commit: hexOf("digest", 7)[6:14]}},
		{"policy", store.EventQuery{PolicyRevision: hexOf("policy", 0)[:8]}},
		{"one day", store.EventQuery{From: startOfAuditLog.AddDate(0, 0, 4), Until: startOfAuditLog.AddDate(0, 0, 5)}},
		{"two years", store.EventQuery{From: startOfAuditLog, Until: startOfAuditLog.AddDate(2, 0, 0)}},
		{"common word", store.EventQuery{Words: []string{"ticket"}}},
		{"rare word in a note", store.EventQuery{Words: []string{"OPS-10001"}}},
		{"rare word in a reason", store.EventQuery{Words: []string{"launch-10001."}}},
		{"rare address", store.EventQuery{Words: []string{"nobody@example.com"}}},
		{"common word and request", store.EventQuery{Words: []string{"ticket"}, Request: "req-7"}},
		{"rare word and kind", store.EventQuery{Words: []string{"OPS-10001"}, Kind: "commented"}},
		{"rare word and team", store.EventQuery{Words: []string{"OPS-10001"}, Match: store.Match{Team: "large"}}},
		{"disjoint", store.EventQuery{Actor: "Countersign", Kind: "approved"}},
	} {
		search(c.name, c.query, math.MaxInt64)
	}
}
