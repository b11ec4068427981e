// Package gitea is the forge adapter for Gitea 1.22 and later, and for Forgejo. It implements hosted.API; start with
// [New].
package gitea

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"

	sdk "code.gitea.io/sdk/gitea"

	"countersign/gitwriter"
	"countersign/gitwriter/forge"
	"countersign/gitwriter/forge/internal/hosted"
	"countersign/gitwriter/forge/internal/rest"
)

type api struct {
	httpClient  *http.Client
	baseURL     string
	owner, name string
	target      string
	// mustBeUpToDate is set once Gitea has refused to merge an outdated branch. Only admins can read that rule.
	mustBeUpToDate atomic.Bool
	lastTarget     atomic.Pointer[targetReading]
}

// New returns the adapter without using the network.
// The token needs the scopes write:repository, write:issue and read:user, and read:organization to read teams.
func New(options forge.Options) (forge.Hosted, error) {
	address, addressErr := rest.ParseAddress(options)
	owner, name, nameErr := address.OwnerAndName()
	token, tokenErr := rest.FixedToken(options.Token)
	credential := rest.Credential{Header: "Authorization", Prefix: "token ", Token: token}
	httpClient, clientErr := rest.NewClient(options.CABundle, credential)
	if err := errors.Join(addressErr, nameErr, tokenErr, clientErr); err != nil {
		return nil, err
	}
	a := &api{httpClient: httpClient, baseURL: address.Base, owner: owner, name: name, target: options.Branch}
	return hosted.New(a, options, address, "git", token)
}

// client makes a new client for each call, because the SDK keeps the context in the client.
func (a *api) client(ctx context.Context) *sdk.Client {
	// The version check is turned off, because Forgejo has its own version numbers. Nothing else here can fail.
	client, _ := sdk.NewClient(a.baseURL, sdk.SetHTTPClient(a.httpClient), sdk.SetContext(ctx), sdk.SetGiteaVersion(""),
		sdk.SetUserAgent("countersign"))
	return client
}

func allPages[T any](get func(sdk.ListOptions) ([]T, *sdk.Response, error)) ([]T, error) {
	return rest.AllPages(func(page int) ([]T, int, error) {
		items, response, err := get(sdk.ListOptions{Page: page, PageSize: 50})
		if err != nil {
			return nil, 0, err
		}
		return items, response.NextPage, nil
	})
}

func loginOf(user *sdk.User) string {
	if user == nil {
		return ""
	}
	return user.UserName
}

func (a *api) Login(ctx context.Context) (string, error) {
	user, _, err := a.client(ctx).GetMyUserInfo()
	return loginOf(user), err
}

func (a *api) BranchHead(ctx context.Context, name string) (gitwriter.SHA, error) {
	branch, _, err := a.client(ctx).GetRepoBranch(a.owner, a.name, name)
	if rest.HasStatus(err, http.StatusNotFound) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	if branch.Commit == nil {
		return "", nil
	}
	return gitwriter.SHA(branch.Commit.ID), nil
}

func (a *api) Get(ctx context.Context, number int64) (hosted.PullRequest, error) {
	pr, _, err := a.client(ctx).GetPullRequest(a.owner, a.name, number)
	if err != nil {
		return hosted.PullRequest{}, err
	}
	return toPullRequest(pr), nil
}

// withFinalHead corrects the head of a closed or merged pull request. Gitea reports the head of whichever branch now
// has that name, which may be a later step's branch.
func (a *api) withFinalHead(ctx context.Context, pull hosted.PullRequest) (hosted.PullRequest, error) {
	if pull.State == forge.Open {
		return pull, nil
	}
	pull.Head = ""
	refs, _, err := a.client(ctx).GetRepoRefs(a.owner, a.name, fmt.Sprintf("pull/%d/head", pull.Number))
	if rest.HasStatus(err, http.StatusNotFound) {
		return pull, nil
	}
	if err != nil {
		return pull, err
	}
	if refs[0].Object != nil {
		pull.Head = gitwriter.SHA(refs[0].Object.SHA)
	}
	return pull, nil
}

func toPullRequest(pr *sdk.PullRequest) hosted.PullRequest {
	head := cmp.Or(pr.Head, &sdk.PRBranchInfo{})
	base := cmp.Or(pr.Base, &sdk.PRBranchInfo{})
	// Name is used and not Ref, because only Name still holds the branch's name after the branch is deleted.
	pull := hosted.PullRequest{
		Number: pr.Index, URL: pr.HTMLURL, Title: pr.Title, Description: pr.Body,
		Author: loginOf(pr.Poster), Fork: head.RepoID != base.RepoID, Draft: pr.Draft, State: forge.Open,
		Branch: head.Name, Target: base.Name, Head: gitwriter.SHA(head.Sha), Behind: pr.MergeBase != base.Sha,
		Activity: hosted.Activity(pr.Updated, pr.Comments, pr.ReviewComments), TargetHead: gitwriter.SHA(base.Sha),
		MergeMethod: string(chooseMergeMethod(cmp.Or(base.Repository, &sdk.Repository{}))),
	}
	switch {
	case pr.HasMerged && pr.MergedCommitID != nil:
		pull.State = forge.Merged
		pull.Landed = gitwriter.SHA(*pr.MergedCommitID)
	case pr.State == sdk.StateClosed:
		pull.State = forge.Closed
	case pr.Mergeable:
		pull.Mergeability = mergeable
	}
	return pull
}

// ListByBranch returns all open pull requests, and one more that it looks up by branch. Gitea cannot filter its list
// by branch, and its look-up returns only one pull request.
func (a *api) ListByBranch(ctx context.Context, branch string) ([]hosted.PullRequest, error) {
	pulls, err := a.ListOpen(ctx, "")
	if err != nil {
		return nil, err
	}
	pr, _, err := a.client(ctx).GetPullRequestByBaseHead(a.owner, a.name, a.target, branch)
	if rest.HasStatus(err, http.StatusNotFound) {
		return pulls, nil
	}
	if err != nil {
		return nil, err
	}
	pull, err := a.withFinalHead(ctx, toPullRequest(pr))
	return append(pulls, pull), err
}

func (a *api) ListOpen(ctx context.Context, _ string) ([]hosted.PullRequest, error) {
	found, err := allPages(func(page sdk.ListOptions) ([]*sdk.PullRequest, *sdk.Response, error) {
		return a.client(ctx).ListRepoPullRequests(a.owner, a.name, sdk.ListPullRequestsOptions{
			ListOptions: page, State: sdk.StateOpen, Sort: "oldest",
		})
	})
	found = slices.DeleteFunc(found, func(pr *sdk.PullRequest) bool { return pr == nil })
	return hosted.Map(found, toPullRequest), err
}

func (a *api) Create(ctx context.Context, branch string, text forge.Text) (hosted.PullRequest, error) {
	pr, _, err := a.client(ctx).CreatePullRequest(a.owner, a.name, sdk.CreatePullRequestOption{
		Head: branch, Base: a.target, Title: text.Title, Body: text.Description,
	})
	if err != nil {
		return hosted.PullRequest{}, err
	}
	return toPullRequest(pr), nil
}

func (a *api) Edit(ctx context.Context, number int64, text forge.Text) error {
	return a.update(ctx, number, sdk.EditPullRequestOption{Title: text.Title, Body: &text.Description})
}

func (a *api) Close(ctx context.Context, number int64) error {
	return a.update(ctx, number, sdk.EditPullRequestOption{State: new(sdk.StateClosed)})
}

func (a *api) update(ctx context.Context, number int64, change sdk.EditPullRequestOption) error {
	_, _, err := a.client(ctx).EditPullRequest(a.owner, a.name, number, change)
	return err
}

func (a *api) Comments(ctx context.Context, number int64) ([]forge.Comment, error) {
	comments, err := allPages(func(page sdk.ListOptions) ([]*sdk.Comment, *sdk.Response, error) {
		return a.client(ctx).ListIssueComments(a.owner, a.name, number, sdk.ListIssueCommentOptions{ListOptions: page})
	})
	return hosted.Map(comments, toComment), err
}

func (a *api) Comment(ctx context.Context, number int64, body string) error {
	_, _, err := a.client(ctx).CreateIssueComment(a.owner, a.name, number, sdk.CreateIssueCommentOption{Body: body})
	return err
}

func (*api) IsAuthenticWebhook(secret string, header http.Header, body []byte) bool {
	signature := cmp.Or(header.Get("X-Gitea-Signature"), header.Get("X-Forgejo-Signature"))
	return hosted.ConstantTimeEqual(signature, hex.EncodeToString(hosted.HMACSHA256([]byte(secret), body)))
}
