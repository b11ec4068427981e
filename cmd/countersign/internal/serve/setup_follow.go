package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"path"
	"path/filepath"
	"slices"
	"time"

	"countersign/cmd/countersign/internal/author"
	"countersign/cmd/countersign/internal/serve/config"
	"countersign/cmd/countersign/internal/serve/follow"
	"countersign/policy"
	"countersign/portal/proposal/templatetest"
	"countersign/portal/workflow"
)

// The two things that can come from a git branch. These names are stored in followed.json.
const (
	catalogSource = "catalog"
	policySource  = "policies"
)

// addFollowed notes that the catalog or the policy comes from a git branch, if the configuration says so under key.
func (s *setup) addFollowed(name, key string, git *config.Git) {
	if git == nil || !s.IsValid(key) {
		return
	}
	if connection, ok := s.newConnection(key, git.Repository()); ok {
		s.followed = append(s.followed, follow.Source{Name: name, Git: connection.git, Folder: git.Folder})
	}
}

// openFollower fetches and tests the followed branches, if there are any. With readOnly it stores nothing in the
// data folder. Even if it succeeds, no revision may have passed: see currentRules.
func (s *setup) openFollower(ctx context.Context, clones string, readOnly bool, log *slog.Logger) (err error) {
	if len(s.followed) == 0 {
		return nil
	}
	s.follower, err = follow.Open(follow.Options[rules]{
		Sources: s.followed,
		// No repository's name starts with an underscore, so this is no other clone's folder.
		Clones:    filepath.Join(clones, "_followed"),
		StateFile: filepath.Join(string(s.Data), "followed.json"),
		ReadOnly:  readOnly,
		Load:      s.loadRevision,
		Test:      testRevision,
		Log:       log,
	})
	if err != nil {
		return err
	}
	s.follower.SyncOnce(ctx)
	return nil
}

func (s *setup) closeFollower() {
	if s.follower != nil {
		s.follower.Close()
	}
}

// noGoodRevisionError explains why currentRules returns nil.
func (s *setup) noGoodRevisionError() error {
	text := "cannot start, because the followed branches have no good revision yet:"
	for _, finding := range s.follower.Findings() {
		text += "\n" + finding.Message + "\n" + finding.Fix
	}
	return errors.New(text)
}

// followBranches gives the portal each new revision that passes, until the context ends.
func (s *setup) followBranches(ctx context.Context, p *workflow.Portal) {
	if s.follower == nil {
		return
	}
	interval := cmp.Or(time.Duration(s.Intervals.Poll), 30*time.Second)
	use := func(r *rules) { p.SetRules(r.catalog, r.policy) }
	s.follower.Follow(ctx, interval, use, p.NotifyAdmins)
}

// loadRevision loads the followed folders, with the same checks that local folders get at the start.
func (s *setup) loadRevision(folders follow.Folders) (_ *rules, err error) {
	loaded := s.local
	if files := folders[catalogSource]; files != nil {
		configErr := s.latest.Load().Recheck(func(c *config.Config) { err = loaded.loadCatalog(c, files) })
		if err := errors.Join(err, configErr); err != nil {
			return nil, err
		}
	}
	source, err := s.PolicySource()
	if err != nil {
		return nil, err
	}
	if files := folders[policySource]; files != nil {
		source.Folder = files
	}
	loaded.policy, err = workflow.LoadPolicy(source, loaded.catalog.Templates()...)
	if len(policy.SourceErrors(err)) > 0 {
		return nil, s.latest.Load().Recheck(func(c *config.Config) { c.AddPolicyProblem(err) })
	}
	return &loaded, err
}

// checkAgainstFollowedCatalog checks the variables of a reloaded configuration, which was loaded without its catalog.
func (s *setup) checkAgainstFollowedCatalog(next *config.Config) error {
	if s.Catalog.Git == nil {
		return nil
	}
	return next.Recheck(func(c *config.Config) { c.CheckVariableValues(s.currentRules().catalog.Templates()) })
}

// testRevision runs only the tests that are in the followed folders. The shipped templates' tests expect the shipped
// policy's decisions, so running them would reject any other policy.
func testRevision(ctx context.Context, loaded *rules, folders follow.Folders) error {
	var failures []error
	templateRego := map[string][]policy.Module{}
	if files := folders[catalogSource]; files != nil {
		allRego, err := author.ReadTemplateRego(files)
		failures = append(failures, err)
		for _, template := range loaded.catalog.Templates() {
			if modules := allRego[template.Name]; modules != nil {
				templateRego[template.Name] = modules
			}
		}
		failures = append(failures, runTemplateCases(ctx, loaded, files))
	}
	policyIsFollowed := folders[policySource] != nil
	if policyIsFollowed || len(templateRego) > 0 {
		failures = append(failures, runRegoTests(ctx, loaded.policy.Source(), templateRego, policyIsFollowed))
	}
	return errors.Join(failures...)
}

// runTemplateCases runs the test cases of the company's own templates, but not the linter.
func runTemplateCases(ctx context.Context, loaded *rules, files fs.FS) error {
	var subjects []templatetest.Subject
	for _, template := range loaded.catalog.Templates() {
		if !slices.Contains(loaded.ownTemplates, template.Name) {
			continue
		}
		folder, err := fs.Sub(files, template.Name)
		if err != nil {
			return err
		}
		subjects = append(subjects, templatetest.Subject{Template: template, Folder: folder})
	}
	var failures []error
	options := templatetest.Options{Policy: loaded.policy, CasesOnly: true}
	for _, result := range templatetest.Run(ctx, options, subjects...) {
		for _, check := range result.Checks {
			for _, problem := range check.Problems {
				failures = append(failures, errors.New(problem))
			}
		}
	}
	return errors.Join(failures...)
}

// runRegoTests returns the failures of the templates' Rego tests and, with includePolicy, of the policy's own.
func runRegoTests(
	ctx context.Context, source policy.Source, templateRego map[string][]policy.Module, includePolicy bool,
) error {
	source.SomeTemplates = true
	suites, err := policy.RunTests(ctx, source, templateRego)
	failures := []error{err}
	for _, suite := range suites {
		if suite.Template == "" && !includePolicy {
			continue
		}
		for _, result := range suite.Results {
			if result.Outcome == policy.TestFailed {
				file := path.Join(suite.Template, result.File)
				failures = append(failures, fmt.Errorf("%s:%d: %s failed", file, result.Line, result.Name))
			}
		}
	}
	return errors.Join(failures...)
}
