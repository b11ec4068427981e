//go:build unix

package store_test

import (
	"fmt"
	"slices"
	"syscall"
	"testing"
	"time"

	"countersign/portal/internal/sliceutil"
	"countersign/portal/portaltest"
	"countersign/portal/store"
)

// processorTime is what this process has used so far. Unlike the clock, it hardly depends on what else is running.
func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	portaltest.Must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// fillForSearch stores a number of resources, and as many requests.
func fillForSearch(b *testing.B, db *store.DB, size int) {
	var rows []searchRow
	for i := range size {
		// Enough rows must be rare to fill a page, even in a small inventory.
		rows = append(rows, newSearchRow(i).withRarity(i%(size/100) == 0 && i < size*pageRows/100))
	}
	restore := db.TuneForBulkWrites()
	defer restore()
	portaltest.Must(b, db.Write(b.Context(), func(tx store.Tx) error {
		saveRequests(b, tx, rows)
		return tx.SaveResources(sliceutil.Map(rows, searchRow.resource)...)
	}))
	portaltest.Must(b, db.Autovacuum())
}

// pageRows is what a page of 50 fetches. The last row shows that there is another page.
const pageRows = 51

// timeList reports the median time of a list. The quickest run would hide the plan that PostgreSQL changes to after
// five runs of a statement.
func timeList[T any](b *testing.B, name string, list func() ([]T, error)) {
	b.Run(name, func(b *testing.B) {
		var taken []time.Duration
		used, found := processorTime(b), 0
		for b.Loop() {
			started := time.Now()
			rows, err := list()
			taken = append(taken, time.Since(started))
			portaltest.Must(b, err)
			found = len(rows)
		}
		slices.Sort(taken)
		b.ReportMetric((processorTime(b)-used).Seconds()*1000/float64(b.N), "cpu-ms")
		b.ReportMetric(taken[len(taken)/2].Seconds()*1000, "median-ms")
		b.ReportMetric(float64(found), "rows")
	})
}

// BenchmarkLists fetches the first page of searches and filtered lists. Each finds as many rows at both sizes: none,
// one or a full page.
func BenchmarkLists(b *testing.B) {
	for _, size := range []int{100, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			db := portaltest.NewDatabase(b)()
			defer db.Close()
			fillForSearch(b, db, size)
			r := db.Read(b.Context())
			resources := func(name string, q store.ResourceQuery) {
				q.Everything, q.EvenRemoved = q.Teams == nil, !q.Removed && size == 100
				timeList(b, "resources/"+name, func() ([]store.Resource, error) { return r.Resources(q, pageRows) })
			}
			requests := func(name string, q store.RequestQuery) {
				q.Everything = q.Teams == nil
				timeList(b, "requests/"+name, func() ([]store.Request, error) { return r.Requests(q, pageRows) })
			}
			both := func(name string, match store.Match, teams []string, word string) {
				resources(name, store.ResourceQuery{Match: match, Teams: teams, Search: searchFor(word)})
				requests(name, store.RequestQuery{Match: match, Teams: teams, Search: searchFor(word)})
			}
			both("no filter", store.Match{}, nil, "")
			for _, c := range []struct{ name, small, large string }{
				{"no match", "nothing", "nothing"},
				{"one match", "talog-000039", "talog-000039"},
				// Only a word that is in most of 100 names can fill a page.
				{"many that start early", "-0000", "alert"},
				{"many that start late", "-0000", "order"},
				{"many inside late names", "-0000", "rders"},
				{"two letters and no match", "zz", "zz"},
				{"a common letter", "e", "e"},
			} {
				both(c.name, store.Match{}, nil, map[int]string{100: c.small, 100_000: c.large}[size])
			}
			both("one match in a team", store.Match{}, []string{"team-0"}, "talog-000039")
			both("common template", store.Match{Template: map[int]string{100: "cache", 100_000: "role"}[size]}, nil, "")
			resources("removed", store.ResourceQuery{Removed: true})
			requests("rare template", store.RequestQuery{Match: store.Match{Template: "cache"}})
			requests("rare state", store.RequestQuery{State: "failed"})
			requests("rare risk", store.RequestQuery{Risk: 3})
		})
	}
}
