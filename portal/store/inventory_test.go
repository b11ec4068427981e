package store_test

import (
	"fmt"
	"testing"
	"time"

	"countersign/portal/store"
)

// withResources returns a database with the resources a to d, and e, which has been removed.
func withResources(t *testing.T) *store.DB {
	db := openDB(t)
	resources := []store.Resource{
		{ID: "a", Name: "jobs", Team: "payments", Template: "queue", Version: 1, Status: "ready", ExpiresAt: &noon},
		{ID: "b", Name: "orders", Team: "payments", Template: "queue", Version: 2, Edited: true},
		{ID: "c", Name: "orders", Team: "payments", Template: "role", Version: 1, RecordEditedIn: "abc"},
		{ID: "d", Name: "orders", Team: "search", Template: "queue", Version: 1, Repository: "search-infra"},
		{ID: "e", Name: "refunds", Team: "payments", Template: "queue", Version: 1, Removed: true},
	}
	write(t, db, func(tx store.Tx) { must(t, tx.SaveResources(resources...)) })
	return db
}

func TestResourceFilters(t *testing.T) {
	t.Parallel()
	r := withResources(t).Read(t.Context())
	payments := []string{"payments"}
	oldVersions := map[string]int{"queue": 2, "role": 1}
	for name, c := range map[string]struct {
		query store.ResourceQuery
		want  string
	}{
		"someone in no team":       {store.ResourceQuery{}, ""},
		"a team's member":          {store.ResourceQuery{Teams: payments}, "a b c"},
		"a filter on another team": {store.ResourceQuery{Teams: payments, Match: store.Match{Team: "search"}}, ""},
		"an admin":                 {store.ResourceQuery{Everything: true}, "a b c d"},
		"removed":                  {store.ResourceQuery{Teams: payments, Removed: true}, "e"},
		"removed or not":           {store.ResourceQuery{Teams: payments, EvenRemoved: true}, "a b c e"},
		"status":                   {store.ResourceQuery{Teams: payments, Status: "ready"}, "a"},
		"edited by hand":           {store.ResourceQuery{Teams: payments, Edited: true}, "b c"},
		"another team's edits":     {store.ResourceQuery{Teams: []string{"search"}, Edited: true}, ""},
		"expiring":                 {store.ResourceQuery{Teams: payments, ExpiresBy: noon}, "a"},
		"not expiring yet":         {store.ResourceQuery{Teams: payments, ExpiresBy: noon.Add(-time.Second)}, ""},
		"upgrade available":        {store.ResourceQuery{Teams: payments, OlderThan: oldVersions}, "a"},
		"no template to compare":   {store.ResourceQuery{Teams: payments, OlderThan: map[string]int{}}, ""},
		"upgrade or reconfigured": {
			store.ResourceQuery{Teams: payments, OlderThan: oldVersions, Reconfigured: []string{"c", "d", "e"}}, "a c",
		},
		"a page within one name": {store.ResourceQuery{Everything: true, AfterName: "orders", AfterID: "b"}, "c d"},
	} {
		resources, err := r.Resources(c.query, 100)
		must(t, err)
		wantRows(t, name, resources, resourceID, c.want)
	}
}

func TestUsageCountsWhatIsBeingMergedOnce(t *testing.T) {
	t.Parallel()
	write(t, withResources(t), func(tx store.Tx) {
		for resource, state := range map[string]store.StepState{
			"merging": store.StepMerging, "waiting": store.StepActive, "a": store.StepMerging,
		} {
			id := "for-" + resource
			saveWithItem(t, tx, store.Request{ID: id, ResourceID: resource, Owner: "payments", Template: "queue"})
			must(t, tx.SaveStep(store.Step{RequestID: id, Number: 1, State: state, Pushes: []string{}}))
		}
		for except, want := range map[string]int{"": 3, "a": 2, "merging": 2} {
			usage, err := tx.Usage("payments", "", except)
			must(t, err)
			counts := map[string]int{}
			for _, row := range usage {
				counts[row.Template] = row.Count
			}
			if counts["queue"] != want || counts["role"] != 1 {
				t.Errorf("without %q, the usage is %v, want %d queues and a role", except, counts, want)
			}
		}
	})
}

func TestClearingOneRepositoryLeavesTheOthers(t *testing.T) {
	t.Parallel()
	write(t, withResources(t), func(tx store.Tx) {
		for id, repository := range map[string]string{"a": "", "d": "search-infra"} {
			must(t, tx.AddToInventory(store.InventoryRows{
				Names:          []store.ResourceName{{Name: "key", ResourceID: id}},
				Links:          []store.Link{{Owner: id, Target: "key"}},
				Addresses:      []store.Address{{Owner: id, Folded: "key"}},
				Timers:         []store.Timer{{ResourceID: id, Kind: store.TimerExpired, At: noon}},
				Manifests:      []store.Manifest{{Repository: repository, File: id, Path: id, Name: "key"}},
				InvalidRecords: []store.InvalidRecord{{ResourceID: id, Repository: repository}},
			}))
		}
		files, err := store.FilesWithRows[store.Manifest](tx.Reader, "search-infra")
		must(t, err)
		must(t, store.RemoveRowsOfFiles[store.Manifest](tx, files))
		must(t, tx.RemoveResources([]string{"d"}))
		must(t, tx.SetInvalidRecords("search-infra", nil))

		key := []string{"key"}
		resources, err := tx.Resources(store.ResourceQuery{Everything: true}, 10)
		must(t, err)
		wantRows(t, "resources", resources, resourceID, "a b c")
		holders, err := tx.Holders(key)
		must(t, err)
		wantRows(t, "names", holders, func(h store.NameHolder) string { return h.ResourceID }, "a")
		links, err := tx.LinksTo(key, nil)
		must(t, err)
		wantRows(t, "links", links, func(l store.Link) string { return l.Owner }, "a")
		addresses, err := tx.Addresses(key, nil)
		must(t, err)
		wantRows(t, "addresses", addresses, func(a store.Address) string { return a.Owner }, "a")
		timers, err := tx.DueTimers(noon, 10)
		must(t, err)
		wantRows(t, "timers", timers, func(timer store.Timer) string { return timer.ResourceID }, "a")
		manifests, err := tx.Manifests(key)
		must(t, err)
		wantRows(t, "manifests", manifests, func(m store.Manifest) string { return m.Path }, "a")
		invalid, err := tx.InvalidRecords(true, nil, 10)
		must(t, err)
		wantRows(t, "invalid records", invalid, func(r store.InvalidRecord) string { return r.ResourceID }, "a")
	})
}

func TestLinksAreFoundByTargetOrByPrefix(t *testing.T) {
	t.Parallel()
	write(t, openDB(t), func(tx store.Tx) {
		for owner, target := range map[string]string{
			"exact": "key-2499", "inside": "arn:aws:s3:::logs/é", "beside": "arn:aws:s3:::logs-old", "short": "arn:",
		} {
			must(t, tx.SetLinks(owner, []store.Link{{Owner: owner, Target: target}}, nil))
		}
		// These do not fit in one query.
		var targets []string
		for i := range 2500 {
			targets = append(targets, fmt.Sprintf("key-%04d", i))
		}
		links, err := tx.LinksTo(targets, []string{"arn:aws:s3:::logs/", "arn:aws:s3:::logs/", "%"})
		must(t, err)
		wantRows(t, "links", links, func(l store.Link) string { return l.Owner }, "exact inside")
	})
}

func TestTimers(t *testing.T) {
	t.Parallel()
	write(t, withResources(t), func(tx store.Tx) {
		hour := func(n int) time.Time { return noon.Add(time.Duration(n) * time.Hour) }
		timer := func(subject string, at int) store.Timer {
			return store.Timer{ResourceID: "a", Kind: store.TimerExpired, Subject: subject, At: hour(at)}
		}
		wantDue := func(what string, at int, want string) {
			t.Helper()
			due, err := tx.DueTimers(hour(at), 10)
			must(t, err)
			wantRows(t, what, due, func(timer store.Timer) string { return timer.Subject }, want)
		}
		must(t, tx.SetTimer(timer("late", 2)))
		must(t, tx.SetTimer(timer("early", 1)))
		wantDue("before either", 0, "")
		wantDue("at the first", 1, "early")
		wantDue("after both", 3, "early late")

		added, err := tx.AddTimer(timer("early", 9))
		if err != nil || added {
			t.Errorf("adding a timer again gives %t, %v", added, err)
		}
		must(t, tx.AddToInventory(store.InventoryRows{Timers: []store.Timer{timer("early", 9)}}))
		wantDue("adding does not move a timer", 1, "early")

		must(t, tx.SnoozeTimer(timer("early", 1), hour(3)))
		wantDue("after a snooze", 3, "late early")

		must(t, tx.SetTimer(timer("late", 8)))
		must(t, tx.SnoozeTimer(timer("late", 2), hour(4)))
		wantDue("a snooze does not undo a later move", 7, "early")

		must(t, tx.RemoveTimer(timer("early", 0)))
		wantDue("after a removal", 9, "late")
	})
}
