package api

import (
	"context"
	"net/http"
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/policy"
	"countersign/portal/internal/sliceutil"
	"countersign/portal/transport"
	"countersign/portal/workflow"
)

// Evidence is one merged change, with what allowed it.
type Evidence struct {
	Seq         int64              `json:"seq" doc:"The audit event that recorded it."`
	At          time.Time          `json:"at"`
	Basis       workflow.Basis     `json:"basis" doc:"approved, automatic, emergency, bypassed or outside_change."`
	Note        string             `json:"note"`
	Request     string             `json:"request" doc:"Empty for a change from outside Countersign."`
	Title       string             `json:"title"`
	Step        int                `json:"step"`
	Steps       int                `json:"steps"`
	Team        string             `json:"team"`
	Environment string             `json:"environment"`
	Items       []EvidenceItem     `json:"items" nullable:"false" doc:"The items that this step changes."`
	Fields      map[string]string  `json:"fields" doc:"The request fields, such as a ticket."`
	Reason      string             `json:"reason"`
	Requester   *Person            `json:"requester,omitempty"`
	Approvals   []EvidenceApproval `json:"approvals" nullable:"false" doc:"Those that counted at the merge."`
	Rule        string             `json:"rule" doc:"The rule that approved it automatically, if one did."`
	Emergency   *Emergency         `json:"emergency,omitempty" doc:"Present if it is emergency access."`
	Repository  string             `json:"repository"`
	Commit      gitwriter.SHA      `json:"commit"`
	Digest      string             `json:"digest"`
}

// EvidenceItem is what a merged change did to one resource.
type EvidenceItem struct {
	Action     workflow.Action     `json:"action"`
	Resource   string              `json:"resource"`
	Template   string              `json:"template"`
	Name       string              `json:"name"`
	Location   string              `json:"location,omitempty"`
	Title      string              `json:"title"`
	Note       string              `json:"note,omitempty" doc:"The access that a person gets, and any new lifetime."`
	Exceptions []catalog.Exception `json:"exceptions,omitempty" doc:"All that the resource has after the change."`
}

// EvidenceApproval is one person's approval of a merged change.
type EvidenceApproval struct {
	Approver Person                    `json:"approver"`
	At       time.Time                 `json:"at"`
	Channel  policy.Channel            `json:"channel" doc:"Where it was given: portal, forge or chat."`
	Account  *workflow.ExternalAccount `json:"account,omitempty" doc:"The forge or chat account that gave it."`
}

// EvidenceList is one page of the evidence report, oldest first.
type EvidenceList struct {
	Items []Evidence `json:"items" nullable:"false"`
	Next  *string    `json:"next" doc:"The next page's cursor, or null."`
}

type evidenceSearch struct {
	transport.EvidenceQuery
	Format string `query:"format" doc:"json, the default, gives one page. csv gives the whole period."`
	Limit  int    `query:"limit" doc:"The page size: 50 by default, and at most 200."`
	Cursor string `query:"cursor"`
}

// registerEvidence cannot use route, because the CSV is streamed.
func (s *server) registerEvidence() {
	list := s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[EvidenceList](), true, "")
	report := operation("GET /audit/report", "report-evidence", "List the changes that merged in a period",
		http.StatusForbidden)
	report.Responses = map[string]*huma.Response{"200": {
		Description: "The evidence report. The CSV is complete only if it has its last line.",
		Content:     map[string]*huma.MediaType{"application/json": {Schema: list}, "text/csv": {}},
	}}
	huma.Register(s.api, report, s.reportEvidence)
}

func (s *server) reportEvidence(ctx context.Context, in *evidenceSearch) (*huma.StreamResponse, error) {
	if in.Format == "csv" {
		export, err := s.Portal.ExportEvidence(ctx, actorOf(ctx), in.EvidenceFilter())
		return s.download(ctx, export, err)
	}
	if in.Format != "" && in.Format != "json" {
		return nil, s.problemOf(ctx, workflow.InvalidField("format", `The format must be "json" or "csv".`))
	}
	page, err := s.Portal.EvidenceReport(ctx, actorOf(ctx), in.EvidenceFilter(), in.Limit, in.Cursor)
	if err != nil {
		return nil, s.problemOf(ctx, err)
	}
	list := EvidenceList{Items: sliceutil.Map(page.Items, evidenceOf), Next: nilIfEmpty(page.Next)}
	return &huma.StreamResponse{Body: func(call huma.Context) {
		call.SetHeader("Content-Type", "application/json")
		_ = s.api.Marshal(call.BodyWriter(), "application/json", list) // It fails only if the caller has gone.
	}}, nil
}

func evidenceOf(e workflow.Evidence) Evidence {
	row := Evidence{
		Seq: e.Seq, At: e.At, Basis: e.Basis, Note: e.Note, Request: e.Request, Title: e.Title, Step: e.Step,
		Steps: e.Steps, Team: e.Team, Environment: e.Environment, Fields: map[string]string{}, Reason: e.Reason,
		Rule: e.Rule, Repository: e.Repository, Commit: e.Commit, Digest: e.Digest,
		Items:     sliceutil.Map(e.Items, func(item workflow.EvidenceItem) EvidenceItem { return EvidenceItem(item) }),
		Approvals: sliceutil.Map(e.Approvals, evidenceApprovalOf),
		Emergency: emergencyOf(e.Emergency, true),
	}
	for _, field := range e.Fields {
		row.Fields[field.Name] = field.Value
	}
	if e.Request != "" {
		row.Requester = personOrNil(&e.Requester)
	}
	return row
}

func evidenceApprovalOf(r workflow.Review) EvidenceApproval {
	return EvidenceApproval{
		Approver: personOf(r.Reviewer), At: r.At.UTC(), Channel: r.Reviewer.Channel(), Account: r.Reviewer.Account,
	}
}
