package main

import (
	"context"
	"fmt"
	"time"

	"countersign/portal/api"
	"countersign/portal/audit"
	"countersign/portal/store"
	"countersign/portal/workflow"
)

// waitingRequests is how many requests are left open, which is enough to fill the first page of Approvals.
const waitingRequests = 50

// generatePastRequests has the portal merge one real request, and then fills the database with copies of it.
func generatePastRequests(ctx context.Context, binary, dir string, requests int) error {
	merged, err := createFirstRequests(ctx, binary, dir)
	if err != nil {
		return err
	}
	const fiveYears = 5 * 365 * 24 * time.Hour
	return newCompany(requests).copyRequest(ctx, dir, merged, requests, time.Now().UTC().Add(-fiveYears), fiveYears)
}

// copyRequest stores copies of a merged request, spread evenly over a period and over the teams.
func (c generatedCompany) copyRequest(
	ctx context.Context, dir, merged string, requests int, start time.Time, period time.Duration,
) error {
	db, err := store.OpenSQLite(ctx, databasePath(dir))
	if err != nil {
		return err
	}
	defer db.Close()
	original, err := db.Read(ctx).Request(merged)
	if err != nil {
		return err
	}
	events, err := db.Read(ctx).RequestEvents(merged)
	if err != nil {
		return err
	}
	restore := db.TuneForBulkWrites()
	defer restore()
	const perTransaction = 5000
	interval := period / time.Duration(requests)
	for first := 0; first < requests; first += perTransaction {
		var copies []store.Request
		for i := first; i < min(first+perTransaction, requests); i++ {
			copies = append(copies, c.copyOfRequest(original, i, start.Add(interval*time.Duration(i))))
		}
		if err := db.Write(ctx, func(tx store.Tx) error { return saveCopies(tx, merged, copies, events) }); err != nil {
			return err
		}
	}
	return nil
}

// createFirstRequests merges one request, whose id it returns, and leaves others waiting for approval.
func createFirstRequests(ctx context.Context, binary, dir string) (merged string, err error) {
	p, err := startPortal(ctx, binary, dir)
	if err != nil {
		return "", err
	}
	defer p.stop()
	landed, err := p.submitAndMerge(requester, []api.Draft{queueDraft("first")})
	if err != nil {
		return "", err
	}
	waiting := drafts(waitingRequests, "waiting-", queueDraft)
	for i := range waiting {
		waiting[i].Environment = "staging"
	}
	_, err = p.submitAll(requester, waiting)
	return landed[0].ID, err
}

// copyOfRequest turns a request into the one that created resource number i, at the given time.
func (c generatedCompany) copyOfRequest(request store.Request, i int, at time.Time) store.Request {
	team, environment := c.teamAndEnvironment(i)
	request.Seq = 0
	request.ID = fmt.Sprintf("req-p%09d", i)
	request.Name = resourceName(i)
	request.ResourceID = fmt.Sprintf("res-%024d", i)
	request.Title = "Create SQS queue " + request.Name
	request.Team, request.Owner = team.Name, team.Name
	request.Environment = environment.Name
	request.CreatedAt, request.ActiveAt = at, at
	request.WaitingSince, request.ApprovedAt = &at, &at
	request.Digest = fmt.Sprintf("%064x", i)
	return request
}

// saveCopies stores the copies of a request, each with an item and with the original's events and other rows.
func saveCopies(tx store.Tx, original string, copies []store.Request, events []store.Event) error {
	last, err := tx.LastEvent()
	if err != nil {
		return err
	}
	for i := range copies {
		request := &copies[i]
		if err := tx.SaveRequest(request); err != nil {
			return err
		}
		item := store.RequestItem{
			ID: request.ID, RequestID: request.ID, RequestSeq: request.Seq, ResourceID: request.ResourceID,
			Repository: request.Repository, Action: request.Action, Template: request.Template, Name: request.Name,
			CloudNames: store.NewCloudNames(request.Name, nil),
		}
		if err := tx.AddItems([]store.RequestItem{item}, nil, nil); err != nil {
			return err
		}
	}
	for _, table := range []string{"revisions", "steps", "reviews", "evaluations", "parties"} {
		if err := copyRows(tx, table, original, copies[0].Seq); err != nil {
			return fmt.Errorf("copy the request's %s: %w", table, err)
		}
	}
	for _, request := range copies {
		for _, event := range events {
			event.RequestID, event.Digest, event.At = request.ID, request.Digest, request.CreatedAt
			last = audit.Link(last, event)
			if err := tx.AddEvent(last); err != nil {
				return err
			}
		}
	}
	return nil
}

// copyRows gives each request from firstSeq on the rows that the original has in a table. Going through the store
// would compress the same documents again for every copy, which takes longer than all the rest.
func copyRows(tx store.Tx, table, original string, firstSeq int64) error {
	const columns = `SELECT group_concat(name), group_concat(CASE name
		WHEN 'request_id' THEN 'requests.id' WHEN 'branch' THEN quote(?) || ' || requests.id'
		WHEN 'state' THEN quote(?) ELSE 'original.' || name END)
		FROM pragma_table_info(?) WHERE name <> 'id'`
	var names, values string
	row := tx.SQL().QueryRowContext(tx.Context(), columns, workflow.BranchPrefix, store.StepDone, table)
	if err := row.Scan(&names, &values); err != nil {
		return err
	}
	statement := fmt.Sprintf(`INSERT INTO %s (%s) SELECT %s FROM requests CROSS JOIN %[1]s original
		WHERE requests.seq >= ? AND original.request_id = ?`, table, names, values)
	_, err := tx.SQL().ExecContext(tx.Context(), statement, firstSeq, original)
	return err
}
