package workflow

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/portal/company"
	"countersign/portal/inventory"
	"countersign/portal/proposal"
	"countersign/portal/proposal/kustomize"
	"countersign/portal/store"
)

// surveyCache holds the survey of the commit that was last asked about. For another commit, it reads only the files
// that differ.
type surveyCache struct {
	mu     sync.Mutex
	commit gitwriter.SHA
	survey *kustomize.Survey
}

// buildLayout describes how Kustomize builds a commit's folders. It leaves InEnvironment to the caller.
func (p *Portal) buildLayout(ctx context.Context, repo *repository, commit gitwriter.SHA) kustomize.Repository {
	return kustomize.Repository{Tree: repo.Git.Tree(commit), Settings: kustomize.Settings{
		NoKustomizationFiles: repo.NoIndexFiles,
		Name:                 repo.Path,
		Survey: sync.OnceValues(func() (*kustomize.Survey, error) {
			return repo.surveyAt(p.db.Read(ctx), commit)
		}),
	}}
}

// applier checks a request's items against a state of their repository.
func (p *Portal) applier(repo *repository, state kustomize.Repository, undoing bool) proposal.Applier {
	inCluster := func(item *proposal.Proposal) func(string) bool {
		subject := item.Subject()
		team := p.Company().Renames.Present(subject.Team)
		return p.inCluster(repo, company.Place{Team: team, Environment: subject.Environment, Location: subject.Location})
	}
	return proposal.Applier{Repository: state, InCluster: inCluster, Undoing: undoing}
}

// inCluster tells whether a file may be applied to the cluster of a place.
func (p *Portal) inCluster(repo *repository, place company.Place) func(file string) bool {
	others := otherUsualEnvironments(place.Environment)
	return func(file string) bool {
		manifest := store.Manifest{Repository: repo.Name, Path: file}
		return p.mayBeBeside(manifest, catalog.NameScope{Cluster: true}, place.Record()) &&
			!inventory.FoldersRuleOut(file, place.Environment, others)
	}
}

// otherUsualEnvironments names environments that are surely not this one, even if they are not configured. A company
// often starts with only dev, in a repository that also has prod. It knows none for an unusual name, such as "live".
func otherUsualEnvironments(environment string) []string {
	usual := [][]string{{"dev", "development"}, {"staging", "stage"}, {"prod", "production"}}
	i := slices.IndexFunc(usual, func(spellings []string) bool { return slices.Contains(spellings, environment) })
	if i < 0 {
		return nil
	}
	return slices.Concat(slices.Delete(usual, i, i+1)...)
}

// mayBeBeside is false only if a manifest is for another environment than a resource, or for a cluster, account or
// region that has its own names of this scope.
func (p *Portal) mayBeBeside(manifest store.Manifest, scope catalog.NameScope, resource catalog.Record) bool {
	return p.mayBeForEnvironment(manifest, resource.Environment) &&
		!p.Company().FoldersSetApart(manifest.Path, scope, resource)
}

// mayBeForEnvironment is false only if a manifest's repository or its folders show that it is for other environments.
func (p *Portal) mayBeForEnvironment(manifest store.Manifest, environment string) bool {
	if p.excludesEnvironment(manifest.Repository, environment) {
		return false
	}
	return !inventory.FoldersRuleOut(manifest.Path, environment, p.Environments())
}

func (r *repository) surveyAt(reader store.Reader, commit gitwriter.SHA) (*kustomize.Survey, error) {
	c := &r.surveys
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.survey != nil && c.commit == commit {
		return c.survey, nil
	}
	var (
		survey *kustomize.Survey
		err    error
	)
	if c.survey != nil {
		survey, err = r.moveSurvey(c.survey, c.commit, commit)
	}
	// The clone may no longer hold the earlier commit.
	if c.survey == nil || err != nil {
		survey, err = r.firstSurvey(reader, commit)
	}
	if err != nil {
		return nil, fmt.Errorf("look for the overlays and reconcilers of %s: %w", r.Name, err)
	}
	c.commit, c.survey = commit, survey
	return survey, nil
}

func (r *repository) moveSurvey(survey *kustomize.Survey, from, to gitwriter.SHA) (*kustomize.Survey, error) {
	paths, err := r.Git.ChangedPaths(from, to)
	if err != nil {
		return nil, err
	}
	return survey.Update(r.Git.Tree(to), paths)
}

// firstSurvey asks the inventory which files to read, so that it reads almost none of those that the portal wrote.
func (r *repository) firstSurvey(reader store.Reader, commit gitwriter.SHA) (*kustomize.Survey, error) {
	indexed, err := reader.Indexed(r.Name)
	if err != nil {
		return nil, err
	}
	paths, err := reader.ManifestPaths(r.Name)
	if err != nil {
		return nil, err
	}
	owners, err := reader.ResourcesWithKinds(r.Name, kustomize.SurveyedKinds)
	if err != nil {
		return nil, err
	}
	for _, owner := range owners {
		record, err := inventory.Record(owner)
		if err != nil {
			return nil, err
		}
		for _, file := range record.Files {
			paths = append(paths, file.Path)
		}
	}
	unindexed, err := r.Git.ChangedPaths(gitwriter.SHA(indexed), commit)
	if err != nil {
		// A new clone lacks the indexed commit if history has been rewritten.
		return kustomize.SurveyAll(r.Git.Tree(commit))
	}
	return kustomize.SurveyOf(r.Git.Tree(commit), append(paths, unindexed...))
}
