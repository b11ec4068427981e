package gitea

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	sdk "code.gitea.io/sdk/gitea"

	"countersign/gitwriter"
	"countersign/gitwriter/forge"
	"countersign/gitwriter/forge/internal/hosted"
	"countersign/gitwriter/forge/internal/rest"
)

const mergeable = "mergeable"

// conflictCheckTimeout is how long Gitea may take to check for conflicts after the target branch has moved.
// Meanwhile it reports "not mergeable", exactly as it does for a real conflict.
const conflictCheckTimeout = time.Minute

// chooseMergeMethod returns the best style that the repository allows, or "" if it allows none. Fast-forward and
// rebase come last, because they do not use the portal's merge message.
func chooseMergeMethod(repository *sdk.Repository) sdk.MergeStyle {
	switch {
	case repository.AllowSquash:
		return sdk.MergeStyleSquash
	case repository.AllowMerge:
		return sdk.MergeStyleMerge
	case repository.AllowRebaseMerge:
		return sdk.MergeStyleRebaseMerge
	case repository.AllowFastForwardOnlyMerge:
		return sdk.MergeStyleFastForwardOnly
	case repository.AllowRebase:
		return sdk.MergeStyleRebase
	}
	return ""
}

// mergeStyleOf counts a rebase as a fast-forward, because Gitea does not rewrite a branch that is up to date.
func mergeStyleOf(style sdk.MergeStyle) forge.MergeStyle {
	if style == sdk.MergeStyleFastForwardOnly || style == sdk.MergeStyleRebase {
		return forge.SameCommit
	}
	return forge.NewCommit
}

// targetReading is the target branch, with its protection, as it was read at some time.
type targetReading struct {
	branch *sdk.Branch
	at     time.Time
}

// readTarget reads the target branch once for a whole queue of merges. That is safe, because Gitea enforces the
// branch's protection itself, and the reading is dropped when it refuses a merge.
func (a *api) readTarget(ctx context.Context, pull hosted.PullRequest) (*sdk.Branch, error) {
	const keptFor = 30 * time.Second
	if last := a.lastTarget.Load(); pull.AboutToMerge && last != nil && time.Since(last.at) < keptFor {
		return last.branch, nil
	}
	target, _, err := a.client(ctx).GetRepoBranch(a.owner, a.name, a.target)
	if err != nil {
		return nil, err
	}
	a.lastTarget.Store(&targetReading{branch: target, at: time.Now()})
	return target, nil
}

// isLongUnchanged reports whether Gitea has had the time to check a pull request against the target branch's head.
func isLongUnchanged(target *sdk.Branch, pull hosted.PullRequest) bool {
	return target.Commit != nil && target.Commit.ID == string(pull.TargetHead) &&
		time.Since(target.Commit.Timestamp) > conflictCheckTimeout
}

// requiredChecks lists the patterns of the checks that must pass. It leaves out any that use more of Gitea's glob
// syntax than "*". Gitea still enforces those when it merges.
func requiredChecks(target *sdk.Branch) []string {
	switch {
	case !target.EnableStatusCheck:
		return nil
	case len(target.StatusCheckContexts) == 0:
		return []string{"*"}
	}
	return slices.DeleteFunc(slices.Clone(target.StatusCheckContexts), func(pattern string) bool {
		return strings.ContainsAny(pattern, `?[{\`)
	})
}

func (a *api) CheckReadiness(
	ctx context.Context, pull hosted.PullRequest, checks hosted.Checks,
) (hosted.Verdict, error) {
	target, err := a.readTarget(ctx, pull)
	if err != nil {
		return hosted.Verdict{}, err
	}
	approvals, err := a.approvalsVerdict(ctx, pull, target)
	if err != nil {
		return hosted.Verdict{}, err
	}
	mergeStyle := mergeStyleOf(sdk.MergeStyle(pull.MergeMethod))
	verdict := checks.Verdict(requiredChecks(target)...)
	switch {
	case pull.Draft:
		verdict = hosted.Draft
	case approvals != hosted.Ready:
		verdict = approvals
	case pull.Behind && (mergeStyle == forge.SameCommit || a.mustBeUpToDate.Load()):
		verdict = hosted.Behind
	case pull.Mergeability == mergeable:
		// Only the checks can hold it up.
	case pull.Behind && isLongUnchanged(target, pull):
		verdict = hosted.Conflict
	case pull.Behind && pull.AboutToMerge:
		// Gitea's check can only find a conflict, which the caller has ruled out. Merge waits for it.
	default:
		verdict = hosted.Worst(verdict, hosted.Checking)
	}
	verdict.MergeStyle = mergeStyle
	return verdict, nil
}

func (a *api) approvalsVerdict(
	ctx context.Context, pull hosted.PullRequest, target *sdk.Branch,
) (hosted.Verdict, error) {
	if target.RequiredApprovals == 0 {
		return hosted.Ready, nil
	}
	reviews, err := allPages(func(page sdk.ListOptions) ([]*sdk.PullReview, *sdk.Response, error) {
		return a.client(ctx).ListPullReviews(a.owner, a.name, pull.Number, sdk.ListPullReviewsOptions{ListOptions: page})
	})
	if err != nil {
		return hosted.Verdict{}, err
	}
	approvals := slices.DeleteFunc(reviews, func(r *sdk.PullReview) bool {
		return r.State != sdk.ReviewStateApproved || !r.Official || r.Dismissed
	})
	if int64(len(approvals)) < target.RequiredApprovals {
		return hosted.Blocked("it needs approval on Gitea too"), nil
	}
	return hosted.Ready, nil
}

func (a *api) Merge(ctx context.Context, pull hosted.PullRequest, message string) (gitwriter.SHA, error) {
	options := sdk.MergePullRequestOption{Style: sdk.MergeStyle(pull.MergeMethod), HeadCommitId: string(pull.Head)}
	if options.Style == "" {
		return "", &gitwriter.RefusedError{Reason: "the repository allows no merge style"}
	}
	if mergeStyleOf(options.Style) == forge.SameCommit && pull.Behind {
		return "", hosted.NotReady(hosted.Behind.Reason)
	}
	if pull.Mergeability != mergeable && !pull.Draft {
		return "", hosted.ErrChecking
	}
	options.Title, options.Message = hosted.SplitMessage(message)
	if _, _, err := a.client(ctx).MergePullRequest(a.owner, a.name, pull.Number, options); err != nil {
		a.lastTarget.Store(nil)
		return "", a.mergeError(err)
	}
	return "", nil // The response does not name the commit.
}

// mergeError translates Gitea's refusal of a merge into the errors that forge.Forge.Merge describes.
func (a *api) mergeError(err error) error {
	response := rest.AsError(err)
	declined := response.Status == http.StatusMethodNotAllowed || response.Status == http.StatusConflict
	switch {
	case response.Status == http.StatusForbidden:
		return &gitwriter.RefusedError{Reason: response.Message}
	case response.Status == http.StatusNotFound,
		response.Status == http.StatusInternalServerError && response.Mentions("conflict"):
		return hosted.NotReady("it was closed, or has come to conflict")
	case !declined:
		return err
	case response.Mentions("head out of date"):
		return forge.ErrHeadMoved
	case response.Mentions("merge push out of date"):
		return forge.ErrBaseMoved
	case response.Mentions("try again later"):
		return hosted.ErrChecking // Its check began after the pull request was read.
	case response.Mentions("is behind"):
		a.mustBeUpToDate.Store(true)
	case response.Mentions("pushrejected", "not allowed to", "allowed merge style", "requested changes", "review requests",
		"protected files", "wont sign"):
		return &gitwriter.RefusedError{Reason: response.Message}
	}
	return hosted.NotReady(response.Message)
}
