package portal

import (
	"strings"
	"time"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/policy"
	"countersign/portal/proposal"
)

// Action is what a request does to its resource.
type Action = proposal.Action

const (
	Create = proposal.Create
	Update = proposal.Update
	Delete = proposal.Delete
)

// State is where a request stands.
type State string

const (
	Open             State = "open"
	Approved         State = "approved"
	Merged           State = "merged"
	ChangesRequested State = "changes_requested"
	Outdated         State = "outdated"
	Rejected         State = "rejected"
	Cancelled        State = "cancelled"
	Failed           State = "failed"
)

// States lists every state, unfinished ones first.
var States = []State{Open, ChangesRequested, Approved, Outdated, Failed, Merged, Rejected, Cancelled}

// Finished reports whether nothing more can be done with the request.
func (s State) Finished() bool { return s == Merged || s == Rejected || s == Cancelled }

func (s State) words() string { return strings.ReplaceAll(string(s), "_", " ") }

// underReview reports whether the reviews and the policy decide the state.
func (s State) underReview() bool { return s == Open || s == Approved || s == ChangesRequested }

// Draft is a request that has not been submitted. A create names Template, Team
// and Environment; an update or a delete names Resource.
type Draft struct {
	Action      Action
	Template    string
	Team        string
	Environment string
	Resource    string
	// Inputs holds, for an update, only the answers that change.
	Inputs catalog.Answers
	Reason string
}

// Amendment revises a request.
type Amendment struct {
	// Inputs holds the answers that change or, with Whole, all of them.
	Inputs catalog.Answers
	Whole  bool
	// Reason replaces the request's reason unless nil.
	Reason *string
	// Revision, unless zero, is the one being revised; it must still be the newest.
	Revision int
}

// Preview is what submitting a draft would do.
type Preview struct {
	// Valid is false if anything would refuse the draft.
	Valid bool
	// Errors holds bad answers and taken names. Denials are in Policy.
	Errors []catalog.FieldError
	// Checked says that the answers rendered and policy decided on them.
	Checked bool
	Summary string
	Files   []gitwriter.FileDiff
	Outputs []catalog.Output
	Policy  policy.Decision
	Digest  string
}

// RequestRow is a request as lists show it.
type RequestRow struct {
	ID          string
	Action      Action
	State       State
	Template    string
	Name        string
	Team        string
	Environment string
	Resource    string
	// Title reads like "Create SQS queue orders".
	Title     string
	Requester Person
	Revision  int
	Digest    string
	Policy    policy.Decision
	Seats     []Seats
	// Standing says in a sentence or two why the request is where it is, and who can act.
	Standing string
	// Blocked says that it goes no further until a person acts on Standing.
	Blocked bool
	// Bypass says how the change reached the repository other than as approved.
	Bypass string
	// MergeRequest is nil until the branch is pushed.
	MergeRequest *MergeRequest
	Landed       gitwriter.SHA
	CreatedAt    time.Time
	UpdatedAt    time.Time
}

// Request is a request in full, as one actor sees it.
type Request struct {
	RequestRow
	Repository string
	Target     string
	Authors    []Person
	Summary    string
	Reason     string
	Inputs     catalog.Answers
	// PreviousInputs are the resource's answers before an update or a delete.
	PreviousInputs catalog.Answers
	Files          []gitwriter.FileDiff
	Outputs        []catalog.Output
	// Reviews are those that still count.
	Reviews  []Review
	Timeline []Event
	Can      Permissions
}

// MergeRequest is where a request was published.
type MergeRequest struct {
	URL    string
	Branch string
	// External is false when the portal's own page is the merge request.
	External bool
}

// Seats is one approval requirement and who has filled it.
type Seats struct {
	policy.Requirement
	FilledBy []Person `json:"filled_by,omitempty"`
	// Later says that an earlier stage must finish first.
	Later bool `json:"later,omitempty"`
}

// Missing counts the approvals still needed.
func (s Seats) Missing() int { return s.Count - len(s.FilledBy) }

// Verdict is a reviewer's decision.
type Verdict string

const (
	Approve        Verdict = "approve"
	Reject         Verdict = "reject"
	RequestChanges Verdict = "request_changes"
)

// Review is a verdict on one digest.
type Review struct {
	Reviewer Person
	Verdict  Verdict
	Digest   string
	Comment  string
	At       time.Time
}

// Permissions says what the viewer may do with a request now.
type Permissions struct {
	Approve bool
	// WhyNotApprove explains a false Approve on an unfinished request.
	WhyNotApprove string
	// Object covers rejecting and asking for changes.
	Object   bool
	Withdraw bool
	Revise   bool
	Cancel   bool
	// Retry checks policy again and resumes. It discards commits that others pushed to the branch.
	Retry   bool
	Comment bool
}

// Event is one line of a timeline.
type Event struct {
	At time.Time
	// Actor is a person's name, or "Countersign".
	Actor string
	Kind  EventKind
	// Text follows the actor's name: "approved revision 2".
	Text string
	// Note is the actor's own words, or the portal's reason.
	Note   string
	Digest string
	Commit gitwriter.SHA
}

// EventKind names a transition in the audit chain.
type EventKind string

const (
	EventSubmitted        EventKind = "submitted"
	EventRevised          EventKind = "revised"
	EventPublished        EventKind = "published"
	EventCommented        EventKind = "commented"
	EventApproved         EventKind = "approved"
	EventChangesRequested EventKind = "changes_requested"
	EventRejected         EventKind = "rejected"
	EventReviewWithdrawn  EventKind = "review_withdrawn"
	EventReviewLapsed     EventKind = "review_lapsed"
	EventFullyApproved    EventKind = "fully_approved"
	EventReopened         EventKind = "reopened"
	EventCancelled        EventKind = "cancelled"
	EventOutdated         EventKind = "outdated"
	EventBlocked          EventKind = "blocked"
	EventFailed           EventKind = "failed"
	EventRetried          EventKind = "retried"
	EventCleared          EventKind = "cleared"
	EventMerged           EventKind = "merged"
	EventBypassed         EventKind = "bypassed"
	EventOutsideChange    EventKind = "outside_change"
	EventChainResumed     EventKind = "chain_resumed"
)

// Alert reports something that reached a repository without the portal's approval.
type Alert struct {
	At time.Time
	// Request is set for a bypassed request.
	Request string
	Commit  gitwriter.SHA
	Message string
}

// Scope picks the requests that a list starts from.
type Scope string

const (
	// Visible is everything the actor may see, newest first.
	Visible Scope = ""
	// MyTeams is the requests of the actor's teams, newest first.
	MyTeams Scope = "team"
	// AwaitingMe is the requests that the actor's approval would advance, oldest first.
	AwaitingMe Scope = "awaiting"
)

// Filter narrows a list. Empty fields match everything.
type Filter struct {
	Team        string
	Environment string
	Template    string
	// Search matches part of the name.
	Search string
	// Limit defaults to 50 and is at most 200.
	Limit  int
	Cursor string
}

// RequestFilter narrows a list of requests.
type RequestFilter struct {
	Filter
	Scope    Scope
	State    State
	Resource string
}

// Page is part of a list. Next is the following part's cursor, or "" at the end.
type Page[T any] struct {
	Items []T
	Next  string
}

// Resource is an entry of the inventory.
type Resource struct {
	ID          string
	Template    string
	Name        string
	Team        string
	Environment string
	Inputs      catalog.Answers
	Outputs     []catalog.Output
}
