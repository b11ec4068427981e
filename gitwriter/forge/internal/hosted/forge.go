package hosted

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"countersign/gitwriter"
	"countersign/gitwriter/forge"
	"countersign/gitwriter/forge/internal/rest"
)

// These are the longest texts, in characters, that all three forges accept.
const (
	maxTitle             = 255
	maxBody              = 65_536
	maxStatusDescription = 140
)

// Forge implements forge.Hosted on top of an API.
type Forge struct {
	api           API
	site          string
	git           gitwriter.Options
	webhookSecret string
	ignoredChecks []string
	login         atomic.Pointer[string]
}

// New returns a forge without using the network. Git signs in as gitUser, with the token as its password.
func New(api API, options forge.Options, address rest.Address, gitUser string, token rest.Token) (forge.Hosted, error) {
	if options.Branch == "" {
		return nil, errors.New("the forge needs the name of the target branch")
	}
	ignore := Map(options.IgnoreChecks, strings.TrimSpace)
	if slices.Contains(ignore, "") {
		return nil, errors.New("an empty prefix among the checks to ignore would match them all: remove it")
	}
	return &Forge{
		api: api, site: address.Base, webhookSecret: strings.TrimSpace(options.WebhookSecret), ignoredChecks: ignore,
		git: gitwriter.Options{
			URL: address.CloneURL(), Branch: options.Branch,
			Auth: gitwriter.Auth{Username: gitUser, Password: token, CABundle: options.CABundle},
		},
	}, nil
}

func (f *Forge) Git() gitwriter.Options { return f.git }

func (*Forge) MergesText() bool { return true }

// ownLogin returns the login of the portal's account. It asks the forge only once.
func (f *Forge) ownLogin(ctx context.Context) (string, error) {
	if login := f.login.Load(); login != nil {
		return *login, nil
	}
	login, err := f.api.Login(ctx)
	if err != nil {
		return "", err
	}
	f.login.Store(&login)
	return login, nil
}

// find returns the portal's merge request for ref. If there is none, the result's State is forge.Missing.
func (f *Forge) find(ctx context.Context, ref forge.Ref) (PullRequest, error) {
	if ref.Number != 0 {
		// The author is not checked here, because a replaced token may belong to a different account.
		pull, err := f.api.Get(ctx, ref.Number)
		if err == nil && !pull.Fork && (pull.Branch == ref.Branch || pull.Head == ref.Head) {
			return pull, nil
		}
		if err != nil && !rest.HasStatus(err, http.StatusNotFound) {
			return PullRequest{}, err
		}
	}
	login, err := f.ownLogin(ctx)
	if err != nil {
		return PullRequest{}, err
	}
	pulls, err := f.listByBranch(ctx, ref.Branch)
	if err != nil {
		return PullRequest{}, err
	}
	var newestEnded int64
	for _, pull := range pulls {
		switch {
		case pull.Author != login:
			continue
		case pull.State == forge.Open:
			return f.api.Get(ctx, pull.Number) // lists leave out whether it can merge
		case pull.Head == ref.Head:
			newestEnded = max(newestEnded, pull.Number)
		}
	}
	if newestEnded != 0 {
		return f.api.Get(ctx, newestEnded)
	}
	return PullRequest{State: forge.Missing, Target: f.git.Branch}, nil
}

// listByBranch returns the merge requests from a branch of this repository, and none from forks.
func (f *Forge) listByBranch(ctx context.Context, branch string) ([]PullRequest, error) {
	pulls, err := f.api.ListByBranch(ctx, branch)
	return slices.DeleteFunc(pulls, func(pull PullRequest) bool { return pull.Fork || pull.Branch != branch }), err
}

func (p PullRequest) toMergeRequest(ref forge.Ref) forge.MergeRequest {
	return forge.MergeRequest{
		Number: p.Number, URL: p.URL, State: p.State, Branch: ref.Branch, Target: p.Target, Head: p.Head, Landed: p.Landed,
		Activity: p.Activity, Title: p.Title, Description: p.Description, Draft: p.Draft,
	}
}

func (f *Forge) Publish(ctx context.Context, ref forge.Ref, text forge.Text) (forge.MergeRequest, error) {
	text.Title = truncate(text.Title, maxTitle)
	text.Description = truncate(text.Description, maxBody)
	if read := ref.JustRead; read != nil && read.State == forge.Open {
		pull := PullRequest{Number: read.Number, Title: read.Title, Description: read.Description, Draft: read.Draft}
		return *read, f.updateText(ctx, pull, text)
	}
	pull, err := f.find(ctx, ref)
	if err != nil {
		return forge.MergeRequest{}, err
	}
	switch pull.State {
	case forge.Missing:
		pull, err = f.create(ctx, ref, text)
	case forge.Open:
		err = f.updateText(ctx, pull, text)
	}
	if err != nil {
		return forge.MergeRequest{}, err
	}
	request := pull.toMergeRequest(ref)
	if request.State == forge.Open {
		request.Readiness = Checking.Readiness
		request.Reason = Checking.Reason
	}
	return request, nil
}

func (f *Forge) create(ctx context.Context, ref forge.Ref, text forge.Text) (PullRequest, error) {
	pull, createErr := f.api.Create(ctx, ref.Branch, text)
	if !rest.HasStatus(createErr, http.StatusConflict, http.StatusUnprocessableEntity) {
		return pull, createErr
	}
	// The forge says that one exists. Either an earlier call of ours arrived late, or somebody else has opened it.
	pull, err := f.find(ctx, ref)
	if err != nil {
		return PullRequest{}, err
	}
	if pull.State == forge.Open {
		return pull, f.updateText(ctx, pull, text)
	}
	pulls, err := f.listByBranch(ctx, ref.Branch)
	// The list may hold the answer even if a later call for it failed.
	if i := slices.IndexFunc(pulls, func(pull PullRequest) bool { return pull.State == forge.Open }); i >= 0 {
		return PullRequest{}, &gitwriter.RefusedError{
			Reason: fmt.Sprintf("%s has opened %s from the request's branch. Close that, then retry",
				pulls[i].Author, pulls[i].URL),
		}
	}
	return PullRequest{}, cmp.Or(err, createErr)
}

func (f *Forge) updateText(ctx context.Context, pull PullRequest, text forge.Text) error {
	if pull.Draft {
		text.Title = pull.Title // a "Draft:" or "WIP:" prefix may be how somebody marked it, so keep that
	}
	if pull.Title == text.Title && strings.TrimSpace(pull.Description) == text.Description {
		return nil
	}
	return f.api.Edit(ctx, pull.Number, text)
}

func (f *Forge) Get(ctx context.Context, ref forge.Ref) (request forge.MergeRequest, err error) {
	err = awaitConflictCheck(ctx, ref, func() (err error) {
		request, err = f.get(ctx, ref)
		if request.Reason == Checking.Reason {
			return ErrChecking
		}
		return err
	})
	if errors.Is(err, ErrChecking) {
		return request, nil
	}
	return request, err
}

func (f *Forge) get(ctx context.Context, ref forge.Ref) (forge.MergeRequest, error) {
	pull, err := f.find(ctx, ref)
	if err != nil {
		return forge.MergeRequest{}, err
	}
	request := pull.toMergeRequest(ref)
	if pull.State == forge.Open {
		var verdict Verdict
		verdict, err = f.checkReadiness(ctx, ref, pull)
		request.Readiness = verdict.Readiness
		request.Reason = verdict.Reason
		request.MergeStyle = verdict.MergeStyle
	} else if pull.State != forge.Merged || !ref.HasLanded {
		request.Head, err = f.api.BranchHead(ctx, ref.Branch)
	}
	if err != nil {
		return forge.MergeRequest{}, err
	}
	return request, nil
}

func (f *Forge) ListOpen(ctx context.Context, branchPrefix string) ([]forge.MergeRequest, error) {
	login, err := f.ownLogin(ctx)
	if err != nil {
		return nil, err
	}
	pulls, err := f.api.ListOpen(ctx, login)
	var requests []forge.MergeRequest
	for _, pull := range pulls {
		if !pull.Fork && pull.Author == login && strings.HasPrefix(pull.Branch, branchPrefix) {
			requests = append(requests, forge.MergeRequest{
				Branch: pull.Branch, Target: pull.Target, Head: pull.Head, NewestPipeline: pull.NewestPipeline,
				Activity: pull.Activity,
			})
		}
	}
	slices.SortFunc(requests, func(a, b forge.MergeRequest) int { return cmp.Compare(a.Branch, b.Branch) })
	return requests, err
}

func (f *Forge) SetStatus(ctx context.Context, ref forge.Ref, status forge.Status) error {
	status.Description = truncate(status.Description, maxStatusDescription)
	return f.api.SetStatus(ctx, ref, status)
}

func (f *Forge) Merge(ctx context.Context, ref forge.Ref, options forge.MergeOptions) (gitwriter.SHA, error) {
	var landed gitwriter.SHA
	err := awaitConflictCheck(ctx, ref, func() (err error) {
		landed, err = f.merge(ctx, ref, options)
		return err
	})
	return landed, err
}

// merge checks the target branch as late as it can, because a forge's merge call can insist on the head of the
// request's branch but not on that of the target.
func (f *Forge) merge(ctx context.Context, ref forge.Ref, options forge.MergeOptions) (gitwriter.SHA, error) {
	pull, err := f.find(ctx, ref)
	switch {
	case err != nil:
		return "", err
	case pull.State == forge.Missing, pull.State == forge.Closed:
		return "", NotReady("the merge request is " + string(pull.State))
	case ref.Head == "" || pull.Head != ref.Head:
		return "", forge.ErrHeadMoved
	case pull.Target != f.git.Branch:
		return "", NotReady("the merge request aims at " + pull.Target)
	case pull.State == forge.Merged:
		return pull.Landed, nil
	}
	base := pull.TargetHead
	if base == "" {
		base, err = f.api.BranchHead(ctx, f.git.Branch)
	}
	if err != nil {
		return "", err
	}
	if base != options.Base {
		return "", forge.ErrBaseMoved
	}
	return f.api.Merge(ctx, pull, options.Message)
}

// NotReady returns an error that wraps forge.ErrNotReady and gives the reason.
func NotReady(reason string) error { return fmt.Errorf("%w: %s", forge.ErrNotReady, reason) }

// UnconfirmedMerge returns the error for a merge that may have happened. It does not wrap the cause, because callers
// would take a *forge.RateLimitError to mean that nothing has merged.
func UnconfirmedMerge(cause error) error {
	return errors.New("the forge has not confirmed the merge: " + cause.Error())
}

// SplitMessage gives a commit message's subject and body.
func SplitMessage(message string) (subject, body string) {
	subject, body, _ = strings.Cut(message, "\n")
	return subject, strings.TrimSpace(body)
}

func (f *Forge) Close(ctx context.Context, ref forge.Ref) error {
	pull, err := f.find(ctx, ref)
	if err != nil {
		return err
	}
	if pull.State != forge.Open {
		return nil
	}
	return f.api.Close(ctx, pull.Number)
}

// truncate shortens text to limit characters. It also trims spaces, as forges do, so that text which has not changed
// compares equal to what the forge stored.
func truncate(text string, limit int) string {
	text = strings.TrimSpace(text)
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}
