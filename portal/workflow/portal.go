package workflow

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"

	"countersign/catalog"
	"countersign/policy"
	"countersign/portal/company"
	"countersign/portal/rollout"
	"countersign/portal/store"
)

// Options configures a Portal.
type Options struct {
	DB      *store.DB
	Catalog *catalog.Catalog
	Policy  *policy.Engine
	// Company holds the teams, the environments and the approvers. SetCompany replaces it.
	Company *company.Company
	// Repositories are tried in order; a new resource goes to the first that takes it.
	Repositories []Repository
	PublicURL    string
	Log          *slog.Logger
	// PollInterval is how often the repositories are checked for changes. Default: 30 s.
	PollInterval time.Duration
	// SubmissionsPerMinute limits each person. Default: 600.
	SubmissionsPerMinute int
	// Watched names the clusters that are connected; see company.ClusterName. Elsewhere a person confirms each step.
	Watched []string
	// Notifier may be nil.
	Notifier Notifier
	// OverdueAfter is how long a request waits before, and between, reminders. Default: a day.
	OverdueAfter time.Duration
	// Features register the background work of the packages that build on the workflow.
	Features []Feature
	// Now is the clock. Default: the system's.
	Now func() time.Time
}

// Portal is the workflow's entry point. Its methods are safe for concurrent use.
type Portal struct {
	options      Options
	db           *store.DB
	log          *slog.Logger
	repositories []*repository
	jobs         *river.Client[*sql.Tx]
	limits       *rateLimits
	rules        atomic.Pointer[rules]
	company      atomic.Pointer[company.Company]
	routes       atomic.Pointer[[]Route]
	slowRemotes  atomic.Pointer[[]store.SlowRemote]
	reconfigured reconfiguredCache
	metrics      *metrics
	rollouts     *rollout.Tracker
	background   Background
	unmanaged    cache[candidateSource, []candidate]
	usage        cache[store.JSON, map[string]int]
	directory    Directory
}

// New makes a portal. It accepts requests at once, and works on them while Run runs.
func New(options Options) (*Portal, error) {
	options.PublicURL = strings.TrimRight(options.PublicURL, "/")
	options.PollInterval = cmp.Or(options.PollInterval, 30*time.Second)
	options.OverdueAfter = cmp.Or(options.OverdueAfter, 24*time.Hour)
	if options.Now == nil {
		options.Now = time.Now
	}
	p := &Portal{
		options: options, db: options.DB, log: options.Log,
		limits: newRateLimits(cmp.Or(options.SubmissionsPerMinute, 600)),
	}
	p.metrics = newMetrics(p)
	p.rollouts = &rollout.Tracker{
		DB: p.db, Now: p.now, Company: p.Company, Watched: options.Watched, Workflow: rolloutHooks{p},
	}
	p.SetCompany(options.Company)
	p.SetRoutes(routesOf(options.Repositories))
	p.SetRules(options.Catalog, options.Policy)
	for _, configured := range options.Repositories {
		if err := configured.check(); err != nil {
			return nil, err
		}
		p.repositories = append(p.repositories, p.newRepository(configured))
	}
	p.background.Workers = river.NewWorkers()
	for _, register := range options.Features {
		register(p, &p.background)
	}
	var err error
	p.jobs, err = p.newJobClient()
	return p, err
}

// Ready returns an error that says why, if the portal cannot take requests.
func (p *Portal) Ready(ctx context.Context) error {
	if err := p.db.Ping(ctx); err != nil {
		p.log.ErrorContext(ctx, "the database does not answer", "error", err)
		return errors.New("the database does not answer")
	}
	for _, repo := range p.repositories {
		if _, err := repo.head(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Now reads the portal's clock.
func (p *Portal) Now() time.Time { return p.now() }

// now is truncated to microseconds, which is the finest that both databases store.
func (p *Portal) now() time.Time { return p.options.Now().UTC().Truncate(time.Microsecond) }

func (p *Portal) pageURL(request string) string { return p.options.PublicURL + "/requests/" + request }

// Company returns the company as it is now. It may be replaced at any time, so read it once for each operation.
func (p *Portal) Company() *company.Company { return p.company.Load() }

// SetCompany swaps in a company. Open requests keep the files that they were rendered with.
func (p *Portal) SetCompany(c *company.Company) {
	p.db.SetRenames(c.Renames)
	p.company.Store(c)
}

// Teams lists every team's name.
func (p *Portal) Teams() []string { return p.Company().TeamNames() }

// Environments lists every environment's name.
func (p *Portal) Environments() []string { return p.Company().EnvironmentNames() }
