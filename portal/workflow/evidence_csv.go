package workflow

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"countersign/portal/audit"
	"countersign/portal/company"
	"countersign/portal/internal/sliceutil"
)

// evidenceBatch is how many rows of the report an export holds in memory.
const evidenceBatch = 100

// evidenceColumn is one column of the report's CSV.
type evidenceColumn struct {
	name string
	text func(Evidence) string
	// plain is true for a time or a number that Countersign wrote itself, which a spreadsheet should read as such.
	plain bool
}

var evidenceColumns = []evidenceColumn{
	{name: "time_utc", plain: true, text: func(e Evidence) string { return e.At.Format(time.DateTime) }},
	{name: "basis", text: func(e Evidence) string { return string(e.Basis) }},
	{name: "request", text: func(e Evidence) string { return e.Request }},
	{name: "step", text: Evidence.StepText},
	{name: "what", text: func(e Evidence) string { return linesOf(e.Items, EvidenceItem.Text) }},
	{name: "team", text: func(e Evidence) string { return e.Team }},
	{name: "environment", text: func(e Evidence) string { return e.Environment }},
	{name: "reason", text: func(e Evidence) string { return e.Reason }},
	{name: "requester", text: func(e Evidence) string { return e.Requester.withEmail() }},
	{name: "approvers", text: func(e Evidence) string { return linesOf(e.Approvals, approvalLine) }},
	{name: "rule", text: func(e Evidence) string { return e.Rule }},
	{name: "exceptions", text: func(e Evidence) string { return strings.Join(e.ExceptionLines(), "\n") }},
	{name: "emergency", text: Evidence.EmergencyText},
	emergencyReviewColumn("emergency_verdict", func(r EmergencyReview) string { return string(r.Verdict) }),
	emergencyReviewColumn("emergency_reviewer", func(r EmergencyReview) string { return r.Reviewer.withEmail() }),
	emergencyReviewColumn("emergency_comment", func(r EmergencyReview) string { return r.Comment }),
	{name: "note", text: func(e Evidence) string { return e.Note }},
	{name: "repository", text: func(e Evidence) string { return e.Repository }},
	{name: "commit", text: func(e Evidence) string { return string(e.Commit) }},
	{name: "digest", text: func(e Evidence) string { return e.Digest }},
	{name: "seq", plain: true, text: func(e Evidence) string { return strconv.FormatInt(e.Seq, 10) }},
}

func emergencyReviewColumn(name string, text func(EmergencyReview) string) evidenceColumn {
	return evidenceColumn{name: name, text: func(e Evidence) string {
		if e.Emergency == nil || e.Emergency.Review == nil {
			return ""
		}
		return text(*e.Emergency.Review)
	}}
}

// fieldColumns has a column for each of the company's request fields, and one for those that it no longer asks.
func fieldColumns(asked company.RequestFields) (columns []evidenceColumn) {
	for _, field := range asked {
		columns = append(columns, evidenceColumn{name: company.FieldPrefix + field.Name, text: func(e Evidence) string {
			given, _ := sliceutil.Find(e.Fields, func(v company.FieldValue) bool { return v.Name == field.Name })
			return given.Value
		}})
	}
	return append(columns, evidenceColumn{name: "former_fields", text: func(e Evidence) string {
		var lines []string
		for _, given := range e.Fields {
			if _, stillAsked := asked.Find(given.Name); !stillAsked {
				lines = append(lines, given.Name+": "+given.Value)
			}
		}
		return strings.Join(lines, "\n")
	}})
}

// ExportEvidence exports the whole report for a period as CSV.
func (p *Portal) ExportEvidence(ctx context.Context, a Actor, f EvidenceFilter) (*AuditExport, error) {
	report, err := p.openEvidenceReport(ctx, a, f)
	if err != nil {
		return nil, err
	}
	return &AuditExport{
		Filename:    "countersign-evidence-" + p.now().Format(time.DateOnly) + ".csv",
		ContentType: audit.CSVContentType,
		Stream:      report.writeCSV,
	}, nil
}

func (r evidenceReport) writeCSV(w io.Writer) error {
	columns := slices.Concat(evidenceColumns, fieldColumns(r.portal.Company().RequestFields))
	out, err := audit.StartCSV(w, sliceutil.Map(columns, func(c evidenceColumn) string { return c.name }))
	if err != nil {
		return err
	}
	count := 0
	for after, more := int64(0), true; more; {
		var rows []Evidence
		rows, more, err = r.rowsAfter(after, evidenceBatch)
		if err != nil {
			return err
		}
		for _, row := range rows {
			if err := out.Write(sliceutil.Map(columns, row.cell)); err != nil {
				return err
			}
			after = row.Seq
		}
		count += len(rows)
	}
	return out.WriteAll([][]string{audit.EndOfReport(len(columns), count)})
}

func (e Evidence) cell(column evidenceColumn) string {
	if column.plain {
		return column.text(e)
	}
	return audit.Cell(column.text(e))
}

func linesOf[T any](items []T, line func(T) string) string {
	return strings.Join(sliceutil.Map(items, line), "\n")
}

// StepText reads like "1 of 2". It is "" unless the request has several steps.
func (e Evidence) StepText() string {
	if e.Steps < 2 {
		return ""
	}
	return fmt.Sprintf("%d of %d", e.Step, e.Steps)
}

// EmergencyText is "" unless the change is emergency access.
func (e Evidence) EmergencyText() string {
	switch {
	case e.Emergency == nil:
		return ""
	case e.Emergency.EndedBy != nil:
		return "yes, ended early by " + e.Emergency.EndedBy.withEmail()
	}
	return "yes"
}

// ExceptionLines has a line for each exception of each item.
func (e Evidence) ExceptionLines() (lines []string) {
	for _, item := range e.Items {
		for _, exception := range item.Exceptions {
			lines = append(lines,
				fmt.Sprintf("%s for %s until %s: %s", exception.Rule, item.Name, exception.Until, exception.Argument))
		}
	}
	return lines
}

// Text is the item's title, with its location and its note if it has them.
func (item EvidenceItem) Text() string {
	text := item.Title
	if item.Location != "" {
		text += " in " + item.Location
	}
	if item.Note != "" {
		text += ". " + item.Note
	}
	return text
}

// Where says where a review was given, as in "on the merge request as alice".
func (r Review) Where() string {
	where := ChannelLabel(r.Reviewer.Channel())
	if r.Reviewer.Account == nil {
		return where
	}
	return where + " as " + r.Reviewer.Account.Name
}

func approvalLine(r Review) string {
	return fmt.Sprintf("%s, %s, at %s", r.Reviewer.withEmail(), r.Where(), r.At.UTC().Format(time.DateTime))
}

// withEmail is the person's name, followed by their email address if that is known.
func (p Person) withEmail() string {
	if p.Email == "" {
		return p.Name
	}
	return p.Name + " <" + p.Email + ">"
}
