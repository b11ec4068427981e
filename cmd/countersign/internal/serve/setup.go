package serve

import (
	"context"
	"io/fs"
	"sync/atomic"

	"countersign/catalog"
	"countersign/cmd/countersign/internal/localfs"
	"countersign/cmd/countersign/internal/serve/config"
	"countersign/cmd/countersign/internal/serve/doctor"
	"countersign/cmd/countersign/internal/serve/follow"
	"countersign/policy"
	"countersign/portal/status"
	"countersign/portal/workflow"
)

// setup is a configuration, together with everything that it names and that can be loaded without the network.
type setup struct {
	*config.Config
	// file is where the configuration is from, and text is what that held just before it was loaded.
	file, text string
	// latest is Config until the file is reloaded.
	latest *atomic.Pointer[config.Config]
	// local holds the catalog and the policy that are shipped or in a local folder. Use currentRules to read them,
	// because either may come from a git branch instead.
	local rules
	// followed lists the git branches that the catalog or the policy comes from.
	followed []follow.Source
	// follower is nil if no branch is followed.
	follower *follow.Follower[rules]
	// connections has one entry for each of Config.Repositories.
	connections []connection
	clusters    []*status.Cluster
}

// rules are a catalog, and the policy that was compiled with it.
type rules struct {
	catalog *catalog.Catalog
	policy  *policy.Engine
	// ownTemplates names the templates in the company's own catalog, whether or not they are offered.
	ownTemplates []string
}

// loadSetup reads a configuration file. Its error lists every problem that can be found without the network.
func loadSetup(file string) (*setup, error) {
	s := newSetup(file)
	_, err := config.Load(file, func(c *config.Config) {
		s.loadLocalRules(c)
		s.addFollowed(catalogSource, config.CatalogGit, c.Catalog.Git)
		s.addFollowed(policySource, config.PoliciesGit, c.Policies.Git)
		s.prepareConnections()
		s.clusters = c.Clusters()
	})
	return s, err
}

func newSetup(file string) *setup {
	return &setup{file: file, text: readConfigText(file), latest: new(atomic.Pointer[config.Config])}
}

// loadLocalRules takes a configuration that is being loaded, and loads the catalog and the policy that it names.
func (s *setup) loadLocalRules(c *config.Config) {
	s.Config = c
	s.latest.Store(c)
	s.loadLocalCatalog()
	s.loadLocalPolicy()
}

func (s *setup) loadLocalCatalog() {
	if s.Catalog.Git != nil {
		return
	}
	files, err := localfs.FolderOr(string(s.Catalog.Folder), nil)
	if err == nil && s.IsValid("catalog") {
		err = s.local.loadCatalog(s.Config, files)
	}
	if err != nil {
		s.AddProblem("catalog.folder", "correct the catalog:\n%v", err)
	}
}

func (r *rules) loadCatalog(c *config.Config, own fs.FS) (err error) {
	if own != nil {
		r.ownTemplates = config.TemplateNames(own)
	}
	r.catalog, err = loadConfiguredCatalog(c, own)
	return err
}

// loadLocalPolicy loads as much of the policy as is on this machine, so that a wrong setting is reported with its line
// even if a branch is followed.
func (s *setup) loadLocalPolicy() {
	var templates []*catalog.Template
	if s.local.catalog != nil {
		templates = s.local.catalog.Templates()
	}
	source, err := s.PolicySource()
	if s.Policies.Git != nil && source.WithoutShipped {
		return
	}
	source.SomeTemplates = s.local.catalog == nil || s.Policies.Git != nil
	if err == nil {
		s.local.policy, err = workflow.LoadPolicy(source, templates...)
	}
	if err != nil {
		s.AddPolicyProblem(err)
	}
}

// reloaded returns the setup with the configuration that was last reloaded.
func (s *setup) reloaded() *setup {
	current := *s
	current.Config = s.latest.Load()
	return &current
}

// currentRules returns the rules in use. It returns nil if a branch is followed and none of its revisions has passed.
func (s *setup) currentRules() *rules {
	if s.follower != nil {
		return s.follower.Rules()
	}
	return &s.local
}

// checks returns what "countersign doctor" and the admin page check.
func (s *setup) checks(repositories []workflow.Repository) []doctor.Check {
	databaseCheck := doctor.SQLite(s.SQLiteFile())
	database := doctor.SQLiteFile(s.SQLiteFile())
	if s.Database.Postgres.Given() {
		databaseCheck = doctor.Postgres(s.Database.Postgres.Reveal())
		database = doctor.PostgresServer(s.Database.Postgres.Reveal())
	}
	checks := []doctor.Check{doctor.DataFolder(string(s.Data)), databaseCheck, doctor.SignIn(s.OIDCOptions())}
	for _, repository := range repositories {
		checks = append(checks, doctor.Repository(repository))
		if repository.Atlantis != nil {
			checks = append(checks, doctor.Gate(repository.Name, database, len(s.CI) > 0))
		}
		if repository.ApplyJob != "" {
			checks = append(checks, doctor.ApplyJob(repository.Name, s.AdmitsPipelinesOf(repository.Name)))
		}
		if repository.Atlantis != nil || repository.ApplyJob != "" || repository.HandWrittenProjects {
			checks = append(checks, doctor.HandWrittenProjects(repository, repositories))
		}
	}
	checks = append(checks, doctor.ForgeGroups(s.Groups(), repositories))
	for _, cluster := range s.clusters {
		checks = append(checks, doctor.Cluster(cluster))
	}
	return append(checks, doctor.Teams(s.Company(), database), s.checkRules, doctor.Notifications(s.Config),
		doctor.Slack(s.Config))
}

// checkRules checks the catalog and the policy that are in use at the time of the call.
func (s *setup) checkRules(ctx context.Context) (findings []doctor.Finding) {
	if s.follower != nil {
		findings = s.follower.Findings()
	}
	current := s.currentRules()
	if current == nil {
		return findings
	}
	checked := doctor.Rules{
		Engine:       current.policy,
		Templates:    current.catalog.Templates(),
		Environments: s.Company().Samples(),
	}
	for _, group := range s.Groups() {
		if !group.IsEmpty() && group.Name != workflow.Admins {
			checked.Approvers = append(checked.Approvers, s.Company().Renames.AllGroupNames(group.Name)...)
		}
	}
	checks := []doctor.Check{
		doctor.Catalog(checked.Templates, s.Company(), s.Offered),
		doctor.ReplacedTemplates(current.ownTemplates, s.ShippedTemplates()),
		doctor.Policy(checked),
	}
	for _, cluster := range s.clusters {
		checks = append(checks, doctor.Kinds(cluster, checked.Templates, s.Offered))
	}
	return append(findings, doctor.Run(ctx, checks...)...)
}
