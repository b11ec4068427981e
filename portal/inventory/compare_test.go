package inventory_test

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"countersign/portal/inventory"
	"countersign/portal/store"
)

// wantSameAfterRebuild rebuilds another inventory from nothing, and compares it with the one that has followed.
func (r *repository) wantSameAfterRebuild() {
	r.t.Helper()
	r.catchUp()
	if r.rebuilt == nil {
		r.rebuilt = r.newInventory(&observer{})
	}
	rebuilt := r.rebuilt
	// Its rows are now like those that an interrupted first read leaves.
	must(r.t, rebuilt.DB.Write(r.t.Context(), func(tx store.Tx) error { return tx.SetIndexed(repositoryName, "") }))
	must(r.t, rebuilt.CatchUp(r.t.Context()))
	r.wantSameIn(rebuilt)
}

// wantSameIn compares an inventory with the one that has followed.
func (r *repository) wantSameIn(rebuilt *inventory.Indexer) {
	r.t.Helper()
	diff := udiff.Unified("followed", "rebuilt", dump(r.t, r.followed.DB), dump(r.t, rebuilt.DB))
	if diff != "" {
		r.t.Fatalf("%s\nThe commits were:\n%s", diff, strings.Join(r.log, "\n"))
	}
}

// comparedRows has a query for each of the inventory's tables, except for the timers. They leave out what only
// following can know, because git no longer shows it or because it would take the whole history to find:
//   - removed resources that reserve no name, and where a removed resource's files had been moved to;
//   - the commit and time of each resource's last change, and what follows from those: its rollout, its status, and
//     the objects that earlier changes dropped.
var comparedRows = []string{
	"SELECT * FROM repositories",
	`SELECT id, repository, path, template, version, name, team, environment, removed, edited, term_start, expires_at,
		record_edited_in, reserved, location, identities, search_text, record FROM resources WHERE NOT removed`,
	`SELECT id, team, removed, edited, expires_at, reserved, location, identities, search_text FROM resources
		WHERE removed AND id IN (SELECT resource_id FROM resource_names)`,
	"SELECT * FROM resource_names",
	"SELECT * FROM addresses",
	"SELECT * FROM links WHERE owner IN (SELECT id FROM resources WHERE NOT removed)",
	"SELECT * FROM links WHERE owner IN (SELECT resource_id FROM resource_names) AND target NOT LIKE 'file:%'",
	"SELECT * FROM manifests",
	"SELECT * FROM definitions",
	"SELECT * FROM bindings",
	"SELECT resource_id, repository, path, problem FROM damages",
	"SELECT resource_id, team FROM damages WHERE resource_id IN (SELECT resource_id FROM resource_names)",
	"SELECT * FROM exceptions",
	"SELECT resource_id, api_version, kind, namespace, name, environment, due FROM objects WHERE NOT departing",
}

// dump returns the inventory's rows as sorted lines of text.
func dump(t *testing.T, db *store.DB) string {
	var lines []string
	must(t, db.Write(t.Context(), func(tx store.Tx) error {
		for _, query := range comparedRows {
			lines = append(lines, dumpRows(t, tx, query)...)
		}
		lines = append(lines, dumpTimers(t, tx.Reader)...)
		return nil
	}))
	slices.Sort(lines)
	text := strings.Join(lines, "\n") + "\n"
	for _, s := range subjects {
		text = strings.ReplaceAll(text, s.id(), "["+s.String()+"]")
	}
	return text
}

func dumpRows(t *testing.T, tx store.Tx, query string) (lines []string) {
	rows, err := tx.SQL().QueryContext(t.Context(), query)
	must(t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	must(t, err)
	_, from, _ := strings.Cut(query, " FROM ")
	table := strings.Fields(from)[0]
	for rows.Next() {
		values := make([]any, len(columns))
		for i := range values {
			values[i] = new(sql.NullString)
		}
		must(t, rows.Scan(values...))
		line := table
		for i, column := range columns {
			line += " " + column + "=" + values[i].(*sql.NullString).String
		}
		lines = append(lines, line)
	}
	must(t, rows.Err())
	return lines
}

// dumpTimers leaves out the timers that are out of date. Following leaves those in place, to do nothing when due.
func dumpTimers(t *testing.T, r store.Reader) (lines []string) {
	timers, err := r.DueTimers(time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC), 1000)
	must(t, err)
	for _, timer := range timers {
		resource, err := r.Resource(timer.ResourceID)
		must(t, err)
		record, err := inventory.Record(resource)
		must(t, err)
		isSame := func(other store.Timer) bool { return other.Kind == timer.Kind && other.Subject == timer.Subject }
		if slices.ContainsFunc(inventory.Timers(resource, record), isSame) {
			lines = append(lines, fmt.Sprint("alarms ", timer.ResourceID, " ", timer.Kind, " ", timer.At.UTC()))
		}
	}
	return lines
}
