package api

import (
	"time"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/policy"
	"countersign/portal"
)

// Preview is what a request would do.
type Preview struct {
	Valid   bool                 `json:"valid" doc:"False if anything would refuse the request."`
	Errors  []catalog.FieldError `json:"errors" nullable:"false" doc:"Bad answers and taken names. Denials are in policy."`
	Summary string               `json:"summary"`
	Files   []File               `json:"files" nullable:"false"`
	Outputs []catalog.Output     `json:"outputs" nullable:"false"`
	Policy  policy.Decision      `json:"policy"`
	Digest  string               `json:"digest" doc:"Empty unless the answers rendered."`
}

// File is one file of a change.
type File struct {
	Path    string  `json:"path"`
	Content *string `json:"content" doc:"The whole new file, or null if it is deleted."`
	Diff    string  `json:"diff" doc:"A unified diff."`
}

// Person is a requester or a reviewer.
type Person struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Email string `json:"email,omitempty"`
}

// Seats is an approval requirement and who has filled it.
type Seats struct {
	policy.Requirement
	ApprovedBy []Person `json:"approved_by" nullable:"false"`
}

// MergeRequest is where a request is published.
type MergeRequest struct {
	_      struct{} `nullable:"true"`
	URL    string   `json:"url"`
	Branch string   `json:"branch"`
}

// RequestRow is a request as lists show it.
type RequestRow struct {
	ID           string          `json:"id"`
	Action       portal.Action   `json:"action"`
	State        portal.State    `json:"state" doc:"open, changes_requested, approved, outdated or failed; finally merged, rejected or cancelled."`
	Standing     string          `json:"standing" doc:"Why it is in this state, and who can act."`
	Blocked      bool            `json:"blocked" doc:"It goes no further until a person acts on standing."`
	Bypass       string          `json:"bypass,omitempty" doc:"How it reached the repository other than as approved."`
	Title        string          `json:"title"`
	Template     string          `json:"template"`
	Name         string          `json:"name"`
	Team         string          `json:"team"`
	Environment  string          `json:"environment"`
	Resource     string          `json:"resource" doc:"The resource's id."`
	Requester    Person          `json:"requester"`
	Revision     int             `json:"revision"`
	Digest       string          `json:"digest"`
	Policy       policy.Decision `json:"policy"`
	Seats        []Seats         `json:"seats" nullable:"false"`
	MergeRequest *MergeRequest   `json:"merge_request" doc:"Null until it is published."`
	Commit       *string         `json:"commit" doc:"The commit on the target branch, once merged."`
	CreatedAt    time.Time       `json:"created_at"`
	UpdatedAt    time.Time       `json:"updated_at"`
}

// Request is a request in full.
type Request struct {
	RequestRow
	Summary  string           `json:"summary"`
	Reason   string           `json:"reason"`
	Inputs   catalog.Answers  `json:"inputs,omitempty"`
	Files    []File           `json:"files" nullable:"false"`
	Outputs  []catalog.Output `json:"outputs" nullable:"false"`
	Timeline []Event          `json:"timeline" nullable:"false"`
}

// Event is one line of a request's timeline.
type Event struct {
	At     time.Time        `json:"at"`
	Actor  string           `json:"actor"`
	Kind   portal.EventKind `json:"kind"`
	Text   string           `json:"text"`
	Note   string           `json:"note,omitempty"`
	Digest string           `json:"digest"`
	Commit gitwriter.SHA    `json:"commit,omitempty"`
}

// RequestList is one page of requests.
type RequestList struct {
	Items []RequestRow `json:"items" nullable:"false"`
	Next  *string      `json:"next" doc:"The next page's cursor, or null."`
}

func fileOf(f gitwriter.FileDiff) File { return File{Path: f.Path, Content: f.New, Diff: f.Unified()} }

func personOf(p portal.Person) Person { return Person{ID: p.ID, Name: p.Name, Email: p.Email} }

func rowOf(r portal.RequestRow) RequestRow {
	row := RequestRow{
		ID: r.ID, Action: r.Action, State: r.State, Standing: r.Standing, Blocked: r.Blocked, Bypass: r.Bypass, Title: r.Title,
		Template: r.Template, Name: r.Name, Team: r.Team, Environment: r.Environment, Resource: r.Resource,
		Requester: personOf(r.Requester), Revision: r.Revision, Digest: r.Digest, Policy: r.Policy,
		Commit: nullable(string(r.Landed)), CreatedAt: r.CreatedAt, UpdatedAt: r.UpdatedAt,
		Seats: each(r.Seats, func(s portal.Seats) Seats {
			return Seats{Requirement: s.Requirement, ApprovedBy: each(s.FilledBy, personOf)}
		}),
	}
	if r.MergeRequest != nil {
		row.MergeRequest = &MergeRequest{URL: r.MergeRequest.URL, Branch: r.MergeRequest.Branch}
	}
	return row
}

func requestOf(r *portal.Request, err error) (Request, error) {
	if err != nil {
		return Request{}, err
	}
	return Request{
		RequestRow: rowOf(r.RequestRow), Summary: r.Summary, Reason: r.Reason, Inputs: r.Inputs,
		Files: each(r.Files, fileOf), Outputs: list(r.Outputs), Timeline: each(r.Timeline, func(e portal.Event) Event { return Event(e) }),
	}, nil
}
