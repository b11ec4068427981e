package github

import (
	"cmp"
	"context"
	"slices"

	sdk "github.com/google/go-github/v93/github"

	"countersign/gitwriter"
	"countersign/gitwriter/forge"
	"countersign/gitwriter/forge/internal/hosted"
)

func (a *api) Statuses(ctx context.Context, commit gitwriter.SHA) ([]forge.CommitStatus, error) {
	statuses, err := a.posted(ctx, commit)
	if err != nil {
		return nil, err
	}
	runs, err := pages(func(page sdk.ListOptions) ([]*sdk.CheckRun, *sdk.Response, error) {
		found, response, err := a.client.Checks.ListCheckRunsForRef(ctx, a.owner, a.name, string(commit), &sdk.ListCheckRunsOptions{ListOptions: page})
		return found.GetCheckRuns(), response, err
	})
	if err != nil {
		return nil, err
	}
	statuses = append(statuses, hosted.Newest(hosted.Map(runs, statusOfRun))...)
	slices.SortStableFunc(statuses, func(a, b forge.CommitStatus) int { return cmp.Compare(a.Context, b.Context) })
	return statuses, nil
}

// posted reads the full list, because the combined status leaves out who posted.
func (a *api) posted(ctx context.Context, commit gitwriter.SHA) ([]forge.CommitStatus, error) {
	statuses, err := pages(func(page sdk.ListOptions) ([]*sdk.RepoStatus, *sdk.Response, error) {
		return a.client.Repositories.ListStatuses(ctx, a.owner, a.name, string(commit), &page)
	})
	return hosted.Newest(hosted.Map(statuses, func(s *sdk.RepoStatus) forge.CommitStatus {
		return forge.CommitStatus{
			ID: s.GetID(), Context: s.GetContext(), State: stateOf(s.GetState()), Description: s.GetDescription(),
			URL: s.GetTargetURL(), Creator: s.GetCreator().GetLogin(), Created: s.GetCreatedAt().Time,
		}
	})), err
}

func statusOfRun(run *sdk.CheckRun) forge.CommitStatus {
	status := forge.CommitStatus{
		ID: run.GetID(), Context: run.GetName(), State: forge.StatusPending, Description: run.GetOutput().GetTitle(),
		URL: cmp.Or(run.GetDetailsURL(), run.GetHTMLURL()), Creator: run.GetApp().GetSlug() + "[bot]", Created: run.GetStartedAt().Time,
	}
	if run.GetStatus() == "completed" {
		status.State = stateOf(run.GetConclusion())
	}
	return status
}

// stateOf reads a status's state or a check run's conclusion.
func stateOf(word string) forge.StatusState {
	switch word {
	case "pending":
		return forge.StatusPending
	case "success":
		return forge.StatusSuccess
	case "skipped", "neutral":
		return forge.StatusSkipped
	}
	return forge.StatusFailure
}

// SetStatus reads first, because GitHub allows far fewer writes than reads.
func (a *api) SetStatus(ctx context.Context, commit gitwriter.SHA, status forge.Status) error {
	statuses, err := a.posted(ctx, commit)
	if err != nil || hosted.Shows(statuses, status) {
		return err
	}
	_, _, err = a.client.Repositories.CreateStatus(ctx, a.owner, a.name, string(commit), sdk.RepoStatus{
		Context: new(forge.StatusContext), State: new(string(status.State)), Description: &status.Description, TargetURL: &status.URL,
	})
	return err
}
