package main

import (
	"io/fs"
	"slices"

	"countersign/catalog"
	shippedtemplates "countersign/catalog/builtin"
	"countersign/cmd/countersign/config"
	"countersign/cmd/countersign/doctor"
	"countersign/policy"
	shippedpolicy "countersign/policy/builtin"
	"countersign/portal"
	"countersign/portal/status"
)

// site is a configuration, with the catalog and the policy that it names.
type site struct {
	*config.Config
	templates   *catalog.Catalog
	policy      *policy.Engine
	policyFiles fs.FS
	// connections has one entry for each of Repositories.
	connections []connection
	clusters    []*status.Cluster
}

// loadSite reports every problem that can be found without a call.
func loadSite(file string) (*site, error) {
	s := &site{}
	_, err := config.Load(file, func(c *config.Config) {
		s.Config = c
		s.loadCatalog()
		s.loadPolicy()
		s.prepareConnections()
		s.clusters = c.Clusters()
	})
	return s, err
}

func (s *site) loadCatalog() {
	files, err := folderOr(string(s.Catalog.Folder), shippedtemplates.FS)
	if err == nil && s.Sound("catalog") {
		if s.CheckPatterns("catalog.templates", s.Catalog.Templates, templateFolders(files)); s.Sound("catalog") {
			s.templates, err = loadOffered(files, s.Catalog.Templates)
		}
	}
	if err != nil {
		s.Refuse("catalog.folder", "correct the catalog:\n%v", err)
	} else if s.templates != nil {
		s.CheckRouting(slices.DeleteFunc(s.templates.Templates(), func(t *catalog.Template) bool { return !config.Matches(s.Catalog.Templates, t.Name) }))
	}
}

func (s *site) loadPolicy() {
	var (
		templates []*catalog.Template
		err       error
	)
	if s.templates != nil {
		templates = s.templates.Templates()
	}
	if s.policyFiles, err = folderOr(string(s.Policies.Folder), shippedpolicy.FS); err == nil {
		s.policy, err = portal.LoadPolicy(s.policyFiles, templates...)
	}
	if err != nil {
		s.Refuse("policies.folder", "correct the policy:\n%v", err)
	}
}

// checks are those of doctor and of the admin page.
func (s *site) checks(repositories []portal.Repository) []doctor.Check {
	database := doctor.SQLite(s.SQLiteFile())
	if s.Database.Postgres.Given() {
		database = doctor.Postgres(s.Database.Postgres.Reveal())
	}
	checks := []doctor.Check{doctor.DataFolder(string(s.Data)), database, doctor.SignIn(s.OIDCOptions())}
	for _, repository := range repositories {
		checks = append(checks, doctor.Repository(repository))
	}
	for _, cluster := range s.clusters {
		checks = append(checks, doctor.Cluster(cluster))
	}
	rules := doctor.Rules{Engine: s.policy, Files: s.policyFiles, Templates: s.templates.Templates(), Environments: s.PortalOptions().Environments}
	for _, group := range s.Groups() {
		if !group.IsEmpty() && group.Name != portal.Admins {
			rules.Approvers = append(rules.Approvers, group.Name)
		}
	}
	return append(checks, doctor.Catalog(rules.Templates, rules.Environments, s.Offered), doctor.Policy(rules), doctor.Notifications(s.Config))
}
