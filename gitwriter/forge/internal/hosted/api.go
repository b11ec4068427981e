// Package hosted holds the logic that the adapters for GitLab, GitHub and Gitea share: finding the portal's own
// merge request, deciding when it is ready, and the checks before a merge.
//
// Start with [API], which each adapter implements with its forge's client. [New] wraps one to make a forge.Hosted.
package hosted

import (
	"context"
	"net/http"

	"countersign/gitwriter"
	"countersign/gitwriter/forge"
)

// API makes the calls to one repository of one forge. An error response from the forge is a *rest.Error.
type API interface {
	// Login names the account that the credential acts as.
	Login(ctx context.Context) (string, error)
	// BranchHead returns "" if there is no such branch.
	BranchHead(ctx context.Context, branch string) (gitwriter.SHA, error)

	Get(ctx context.Context, number int64) (PullRequest, error)
	// ListByBranch lists the merge requests from a branch, in any state. It may list others too: the caller filters them.
	ListByBranch(ctx context.Context, branch string) ([]PullRequest, error)
	// ListOpen lists an author's open merge requests. It may list others too: the caller filters them.
	ListOpen(ctx context.Context, author string) ([]PullRequest, error)
	Create(ctx context.Context, branch string, text forge.Text) (PullRequest, error)
	Edit(ctx context.Context, number int64, text forge.Text) error
	Close(ctx context.Context, number int64) error

	// CheckReadiness says whether an open merge request, as Get returned it, can merge.
	CheckReadiness(ctx context.Context, pull PullRequest, checks Checks) (Verdict, error)
	// Merge merges pull.Head, and returns the errors that forge.Forge.Merge describes.
	Merge(ctx context.Context, pull PullRequest, message string) (gitwriter.SHA, error)

	Statuses(ctx context.Context, commit gitwriter.SHA) ([]forge.CommitStatus, error)
	SetStatus(ctx context.Context, ref forge.Ref, status forge.Status) error
	Comments(ctx context.Context, number int64) ([]forge.Comment, error)
	Comment(ctx context.Context, number int64, body string) error

	// ApprovesByComment is as in forge.ReviewReader.
	ApprovesByComment() bool
	// Reviews returns the submitted reviews, with each person's in the order in which they gave them.
	Reviews(ctx context.Context, number int64) ([]forge.Review, error)
	LineComments(ctx context.Context, number int64) ([]forge.Comment, error)
	// GroupMembers returns the account ids of a group's active members.
	GroupMembers(ctx context.Context, group string) ([]string, error)

	// IsAuthenticWebhook reports whether a webhook was made with the secret, which is not empty.
	IsAuthenticWebhook(secret string, header http.Header, body []byte) bool
	// Inspect reports on the repository's settings, and is called only if the target branch exists.
	Inspect(ctx context.Context, login string, report *Report) error
}

// PullRequest is a merge request as a forge describes it.
type PullRequest struct {
	Number             int64
	URL                string
	Title, Description string
	Author             string
	Fork               bool
	Draft              bool
	State              forge.State
	Branch, Target     string
	Head, Landed       gitwriter.SHA
	// NewestPipeline is filled in only by ListOpen, and only on GitLab.
	NewestPipeline int64
	Activity       string
	// TargetHead is the target branch's head, if the forge reads it from git for this answer.
	TargetHead gitwriter.SHA
	// AboutToMerge is that of forge.Ref. It is set only for CheckReadiness.
	AboutToMerge bool

	// The fields below are for the adapter's own CheckReadiness. They hold the forge's own words, if it reports them.
	Mergeability   string
	PipelineStatus string
	MergeMethod    string
	Behind         bool
}

// Map converts each item of a list.
func Map[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
