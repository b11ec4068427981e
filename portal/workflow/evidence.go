package workflow

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/policy"
	"countersign/portal/company"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// The evidence report has one row for each event that says that a change reached a repository. So a request with
// several steps has a row for each step that merged, and each row shows things as they were at its own merge.

// EvidenceFilter narrows the evidence report. Empty fields match everything.
type EvidenceFilter struct {
	// From and To are days in UTC, both included, or times in RFC 3339.
	From, To    string
	Team        string
	Environment string
}

// Basis says what allowed a change to merge.
type Basis string

const (
	BasisApproved  Basis = "approved"
	BasisAutomatic Basis = "automatic"
	// BasisEmergency is emergency access that waited for nobody.
	BasisEmergency Basis = "emergency"
	// BasisBypassed is a request that was merged or applied without the approval that it needed.
	BasisBypassed Basis = "bypassed"
	// BasisOutside is a commit that changed managed files, and belongs to no request.
	BasisOutside Basis = "outside_change"
)

// Evidence is one row of the evidence report. A change from outside has only the fields up to Note.
type Evidence struct {
	// Seq is the number of the audit event that recorded the change.
	Seq    int64
	At     time.Time
	Basis  Basis
	Commit gitwriter.SHA
	// Note says how approval was bypassed, or what else was unusual about the merge.
	Note string

	Request     string
	Digest      string
	Title       string
	Step, Steps int
	Repository  string
	Team        string
	Environment string
	// Items are those that this step changes.
	Items     []EvidenceItem
	Fields    []company.FieldValue
	Reason    string
	Requester Person
	// Approvals are those that counted at the merge. A bypass has none.
	Approvals []Review
	// Rule names the rule that approved the change automatically, or is "".
	Rule string
	// Emergency is nil unless the change is emergency access. Unlike the other fields, it is as it is now.
	Emergency *Emergency
}

// EvidenceItem is what a merged change did to one resource.
type EvidenceItem struct {
	Action                             Action
	Resource, Template, Name, Location string
	// Title reads like "Create SQS queue orders".
	Title string
	// Note says who gets which access, if the resource grants to a person, and how long a new lifetime is.
	Note string
	// Exceptions are all that the resource has after the change, including those that were granted earlier.
	Exceptions []catalog.Exception
}

// EvidenceReport lists the changes that merged in a period, oldest first. The limit defaults to 50 and is at most 200.
func (p *Portal) EvidenceReport(
	ctx context.Context, a Actor, f EvidenceFilter, limit int, cursor string,
) (page Page[Evidence], err error) {
	report, err := p.openEvidenceReport(ctx, a, f)
	if err != nil {
		return page, err
	}
	_, limit, err = (Filter{Limit: limit}).check()
	if err != nil {
		return page, err
	}
	var after int64
	if cursor != "" {
		after, err = strconv.ParseInt(cursor, 10, 64)
		if err != nil || after < 1 {
			return page, InvalidCursor()
		}
	}
	var more bool
	page.Items, more, err = report.rowsAfter(after, limit)
	if more {
		page.Next = strconv.FormatInt(page.Items[limit-1].Seq, 10)
	}
	return page, err
}

// evidenceReport reads the report a page at a time. What it reads of a merged change never changes, so it needs no
// transaction, which a slow download would keep open.
type evidenceReport struct {
	portal *Portal
	reader store.Reader
	search store.EventSearch
	// last is the newest event at the time that the report was asked for.
	last int64
}

func (p *Portal) openEvidenceReport(ctx context.Context, a Actor, f EvidenceFilter) (evidenceReport, error) {
	report := evidenceReport{portal: p, reader: p.db.Read(ctx)}
	if err := mayAudit(a); err != nil {
		return report, err
	}
	query, err := AuditFilter{From: f.From, To: f.To}.query()
	if err != nil {
		return report, err
	}
	query.Match, _, err = Filter{Team: strings.TrimSpace(f.Team), Environment: strings.TrimSpace(f.Environment)}.check()
	if err != nil {
		return report, err
	}
	if err := report.checkKnown("team", query.Team, p.Teams(), store.Match{Team: query.Team}); err != nil {
		return report, err
	}
	environment := query.Environment
	err = report.checkKnown("environment", environment, p.Environments(), store.Match{Environment: environment})
	if err != nil {
		return report, err
	}
	query.OnlyChanges = true
	head, err := report.reader.LastEvent()
	if err != nil {
		return report, err
	}
	report.last = head.Seq
	report.search, err = report.reader.SearchEvents(query)
	return report, err
}

// checkKnown refuses a mistyped name, whose empty report would pass for proof that nothing changed. A name that is no
// longer configured is known if some request has it.
func (r evidenceReport) checkKnown(field, name string, configured []string, match store.Match) error {
	if name == "" || slices.Contains(configured, name) {
		return nil
	}
	found, err := r.reader.Requests(store.RequestQuery{Match: match, Everything: true}, 1)
	if err != nil || len(found) > 0 {
		return err
	}
	return InvalidField(field,
		fmt.Sprintf("There is no %s %q, and no request has ever had one. Check its spelling.", field, name))
}

// rowsAfter returns up to limit rows that follow an event, and reports whether there are more.
func (r evidenceReport) rowsAfter(seq int64, limit int) (rows []Evidence, more bool, err error) {
	events, err := r.search.After(seq, r.last, limit+1)
	if err != nil {
		return nil, false, err
	}
	more = len(events) > limit
	events = events[:min(limit, len(events))]
	histories, err := readHistories(r.reader, events)
	if err != nil {
		return nil, false, err
	}
	for _, event := range events {
		row, err := r.rowOf(event.Event, histories[event.RequestID])
		if err != nil {
			return nil, false, fmt.Errorf("report on event %d: %w", event.Seq, err)
		}
		rows = append(rows, row)
	}
	return rows, more, nil
}

// rowOf describes the change that an event records. History is nil if the event has no request.
func (r evidenceReport) rowOf(event store.Event, history *requestHistory) (Evidence, error) {
	row := Evidence{
		Seq: event.Seq, At: event.At.UTC(), Basis: BasisOutside, Commit: gitwriter.SHA(event.CommitSHA), Note: event.Note,
	}
	if history == nil {
		return row, nil
	}
	req, err := history.requestAt(r.reader, event)
	if err != nil {
		return row, err
	}
	row.Request, row.Digest, row.Title = req.ID, event.Digest, r.portal.requestTitle(req.proposal.Items)
	row.Step, row.Steps = req.Step, len(req.proposal.Change.Steps)
	row.Repository = req.proposal.Change.TargetOf(req.Step).Repository
	row.Team, row.Environment = req.Team, req.Environment
	row.Fields = r.portal.Company().RequestFields.Describe(req.fields())
	row.Reason, row.Requester = req.reason, req.authors[0]
	row.Emergency, err = EmergencyOf(req.Request)
	if err != nil {
		return row, err
	}
	for _, item := range req.stepItems() {
		subject := item.Subject()
		row.Items = append(row.Items, EvidenceItem{
			Action: item.Action, Resource: item.resourceID, Template: subject.Template, Name: subject.Name,
			Location: subject.Location, Title: r.portal.itemTitle(item.Proposal), Note: evidenceNote(item.Proposal),
			Exceptions: item.After().Exceptions,
		})
	}
	if EventKind(event.Kind) == EventBypassed {
		row.Basis = BasisBypassed
		return row, nil
	}
	row.Approvals, row.Rule, err = history.approvalsAt(event)
	row.Approvals = slices.DeleteFunc(row.Approvals, func(review Review) bool { return req.isAuthor(review.Reviewer) })
	switch row.Rule {
	case "":
		row.Basis = BasisApproved
	case policy.EmergencyRule:
		row.Basis = BasisEmergency
	default:
		row.Basis = BasisAutomatic
	}
	return row, err
}

func evidenceNote(proposed *proposal.Proposal) string {
	switch {
	case proposed.Grantee().ID != "":
		return proposed.Summary // Only the template knows which setting is the role. The lifetime is in there too.
	case proposed.StartsLifetime():
		return "It expires " + proposed.After().Lifetime.TTL + " after the merge."
	}
	return ""
}
