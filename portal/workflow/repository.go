package workflow

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"countersign/gitwriter"
	"countersign/gitwriter/forge"
	"countersign/portal/atlantis"
	"countersign/portal/inventory"
	"countersign/portal/store"
)

// Repository is a target branch and the forge that hosts it.
type Repository struct {
	// Name is part of each resource's id, so it must never change.
	Name  string
	Git   *gitwriter.Repository
	Forge forge.Forge
	// Templates (patterns such as aws-iam-*), Teams and Environments say what it takes, until SetRoutes is
	// called. Empty means all.
	Templates    []string
	Teams        []string
	Environments []string
	// NoIndexFiles says that it keeps plain manifests, so that no kustomization.yaml is ever created.
	NoIndexFiles bool
	// Path is its name on the forge, such as acme/infra, which callers of the gate use.
	Path string
	// Terraform projects are applied by Atlantis before the merge, or by the CI job ApplyJob after it.
	// With neither, an approver confirms each step.
	Atlantis *atlantis.Server
	ApplyJob string
	// HandWrittenProjects has the gate let through the projects that are not Countersign's.
	HandWrittenProjects bool
}

func (r Repository) check() error {
	switch _, hasComments := r.Forge.(forge.Conversation); {
	case r.Atlantis != nil && r.ApplyJob != "":
		return fmt.Errorf("the repository %s has both Atlantis and a job that applies: keep one", r.Name)
	case !hasComments && (r.Atlantis != nil || r.ApplyJob != ""):
		return fmt.Errorf("the repository %s needs a forge with an API to hear from Atlantis or a job", r.Name)
	}
	return nil
}

// appliesTerraform reports whether Countersign hears when the repository's Terraform is planned and applied.
func (r Repository) appliesTerraform() bool { return r.Atlantis != nil || r.ApplyJob != "" }

// repository is a configured repository, with what this process keeps for it.
type repository struct {
	Repository
	// conversation and reviews are nil for plain git.
	conversation forge.Conversation
	reviews      forge.ReviewReader
	index        *inventory.Indexer
	refreshes    singleflight.Group
	surveys      surveyCache
	// pollNow asks for a poll ahead of time.
	pollNow chan struct{}
	// checkedAtStart says that the first poll's one-off checks have been made.
	checkedAtStart atomic.Bool
	// noBatchesUntil is when requests may merge in batches again. The merge lock guards it.
	noBatchesUntil time.Time
	// placing is held from choosing where a branch's entries go until its commit is stored, for the next one to see.
	placing sync.Mutex
	// needsCurrent says that the forge was last seen to merge only branches that are up to date.
	needsCurrent atomic.Bool
}

func (p *Portal) newRepository(configured Repository) *repository {
	repo := &repository{Repository: configured, pollNow: make(chan struct{}, 1)}
	repo.conversation, _ = configured.Forge.(forge.Conversation)
	repo.reviews, _ = configured.Forge.(forge.ReviewReader)
	repo.index = &inventory.Indexer{
		DB: p.db, Repository: repo.Name, Git: repo.Git, Log: p.log, Company: p.Company,
		Watched:  p.options.Watched,
		Observer: targetWatcher{portal: p, repo: repo},
	}
	return repo
}

func (p *Portal) repository(name string) (*repository, error) {
	for _, repo := range p.repositories {
		if repo.Name == name {
			return repo, nil
		}
	}
	return nil, Refuse(Unavailable, ReasonRepositoryNotConfigured,
		"The repository %s is no longer configured. An admin can add it back.", name)
}

// refresh fetches the target branch, and brings the inventory up to date with it.
func (r *repository) refresh(ctx context.Context) error {
	if _, err := r.Git.Fetch(ctx); err != nil {
		return err
	}
	return r.index.CatchUp(ctx)
}

// inventoryVersion changes whenever the inventory has read another commit of any repository.
func (p *Portal) inventoryVersion(r store.Reader) (store.JSON, error) {
	var indexed []store.Repository
	for _, repo := range p.repositories {
		row, err := r.Repository(repo.Name)
		if err != nil {
			return "", err
		}
		indexed = append(indexed, row)
	}
	return store.Encode(indexed), nil
}

// pushBranch pushes a request's branch. On plain git, pushes that come at the same time are sent as one.
func (r *repository) pushBranch(ctx context.Context, update gitwriter.RefUpdate) error {
	if r.Forge.MergesText() {
		return r.Git.Push(ctx, update)
	}
	return r.Git.PushBatched(ctx, update)
}

// tryRefresh is refresh that waits only briefly, and ignores errors. Requests are accepted while the remote is down,
// because everything is checked again before a merge.
func (r *repository) tryRefresh(ctx context.Context) {
	const soon = 2 * time.Second
	done := r.refreshes.DoChan("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		defer cancel()
		return nil, r.refresh(ctx)
	})
	select {
	case <-done:
	case <-time.After(soon):
	case <-ctx.Done():
	}
}

// head returns the target branch's head as last fetched. It fails until the inventory has read the repository, because
// only the inventory knows which names are in use.
func (r *repository) head(ctx context.Context) (gitwriter.SHA, error) {
	indexed, err := r.index.DB.Lookup(ctx).Indexed(r.Name)
	if err != nil {
		return "", err
	}
	head := r.Git.Head()
	if indexed != "" && head != "" {
		return head, nil
	}
	advice := "Try again shortly; if this lasts, tell an admin."
	if progress := r.progress(); progress.IsRunning() {
		advice = fmt.Sprintf("Countersign is %s. Try again shortly.", progress)
	}
	return "", Refuse(Unavailable, ReasonRepositoryUnavailable,
		"The repository %s has not been read yet. %s", r.Name, advice)
}

func (p *Portal) deleteBranch(ctx context.Context, repo *repository, branch string, head gitwriter.SHA) error {
	err := repo.Git.Push(ctx, gitwriter.RefUpdate{Branch: branch, Old: head})
	if _, refused := errors.AsType[*gitwriter.RefusedError](err); refused {
		p.log.Warn("the repository keeps a finished request's branch", "branch", branch, "error", err)
		return nil
	}
	return err
}
