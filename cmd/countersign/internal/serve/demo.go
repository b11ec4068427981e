package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/spf13/cobra"

	"countersign/catalog"
	"countersign/cmd/countersign/internal/serve/doctor"
	"countersign/cmd/countersign/internal/term"
	"countersign/gitwriter"
	"countersign/gitwriter/forge/plaingit"
	"countersign/policy"
	"countersign/portal/auth"
	"countersign/portal/demo"
	"countersign/portal/httplimit"
	"countersign/portal/loopback"
	"countersign/portal/server"
	"countersign/portal/store"
	"countersign/portal/web"
	"countersign/portal/workbench"
	"countersign/portal/workflow"
)

// demoFlags are the flags of "countersign demo".
type demoFlags struct {
	listen, metricsListen string
	// config is a company's configuration file, or "" for the made-up company.
	config string
	// postgres is the address of a database that the benchmark has made, or "" for SQLite.
	postgres string
	// These are folders. Each is "" if its flag is not given.
	data, repository, catalog, policies string
}

func newDemoCommand(version string) *cobra.Command {
	var f demoFlags
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Run Countersign on this machine, with sample accounts, sample requests and a local repository",
		Long: "Run Countersign on this machine, with sample accounts and a local repository.\n\n" +
			"On its first start the demo opens three sample requests for you to review. It leaves them out\n" +
			"if you give it your own --config, --repository, --catalog or --policies.\n\n" +
			"With --config it runs for the teams, environments, conventions, catalog and policy in that file, with the\n" +
			"accounts dev-TEAM and lead-TEAM for each team. It ignores the other keys, and contacts no other system.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			handler := server.WithRequestID(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
			return f.run(cmd.Context(), cmd.OutOrStdout(), slog.New(handler), version)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", "127.0.0.1:8080", "loopback `address` to listen on")
	flags.StringVar(&f.metricsListen, "metrics-listen", "", "loopback `address` for /metrics (default: none)")
	flags.StringVar(&f.config, "config", "",
		"try the company in this configuration `file`, and reload it on each save")
	flags.StringVar(&f.data, "data", "",
		"`folder` for the database and infra.git (default: a temporary one, removed on exit)")
	flags.StringVar(&f.repository, "repository", "",
		"start from a copy of the git repository in this `folder`, instead of the examples; yours is only read")
	flags.StringVar(&f.catalog, "catalog", "",
		"use the catalog or template in this `folder` instead of the shipped ones, and reload it on each save")
	flags.StringVar(&f.policies, "policies", "",
		"add the Rego in this `folder` to the shipped policy, and reload it on each save")
	flags.StringVar(&f.postgres, "benchmark-postgres", "", "`address` of a database that cmd/benchmark has made")
	flags.Lookup("benchmark-postgres").Hidden = true
	return cmd
}

func (f demoFlags) databaseFile() string { return filepath.Join(f.data, "countersign.db") }
func (f demoFlags) remoteFolder() string { return filepath.Join(f.data, "infra.git") }

// run serves the demo until the context ends.
func (f demoFlags) run(ctx context.Context, out io.Writer, log *slog.Logger, version string) error {
	scenario, err := f.loadScenario()
	if err != nil {
		return err
	}
	listener, err := listenOnLoopback(ctx, f.listen, "--listen")
	if err != nil {
		return err
	}
	defer listener.Close()
	if f.data == "" {
		f.data, err = os.MkdirTemp("", "countersign-demo-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(f.data)
	}
	// This is decided before anything is created in the data folder.
	withExamples := f.wantsExamples()
	// The sample requests are written for the shipped rules. Beside someone's own they could mislead, or be refused.
	withSamples := withExamples && f.catalog == "" && f.policies == ""

	db, err := f.openDatabase(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	git, err := f.openRepository(ctx)
	if err != nil {
		return err
	}
	defer git.Close()
	repository := workflow.Repository{Name: demo.Repository, Git: git, Forge: plaingit.New(git)}
	address := "http://" + listener.Addr().String()
	repository.NoIndexFiles = scenario.noIndexFiles
	options := workflow.Options{
		Features:     features,
		PublicURL:    address,
		DB:           db,
		Repositories: []workflow.Repository{repository},
		Catalog:      scenario.catalog,
		Policy:       scenario.policy,
		Company:      scenario.company,
		PollInterval: time.Second,
		Log:          log,
	}
	if withExamples && !withSamples {
		if err := demo.MergeExamples(ctx, options); err != nil {
			return err
		}
	}
	p, err := workflow.New(options)
	if err != nil {
		return err
	}
	if err := p.Refresh(ctx); err != nil {
		return err
	}

	accounts := auth.NewAccounts(p, scenario.accounts)
	var checks []doctor.Check
	var reload *reloader
	if scenario.own == nil {
		checks = f.checks(repository, scenario.bench)
	} else {
		reload, checks = f.followOwnCompany(scenario.own, p, accounts, repository, log)
	}
	pages := web.Options{
		Portal: p, Auth: accounts, Accounts: accounts, Log: log, Checks: adminPageChecks(checks), Workbench: scenario.bench,
	}
	site, metrics := server.NewHandlers(pages, httplimit.Options{}, version)
	endpoints := []server.Endpoint{{Listener: listener, Handler: onlyLoopbackHosts(site)}}
	if f.metricsListen != "" {
		metricsListener, err := listenOnLoopback(ctx, f.metricsListen, "--metrics-listen")
		if err != nil {
			return err
		}
		defer metricsListener.Close()
		endpoints = append(endpoints, server.Endpoint{Listener: metricsListener, Handler: onlyLoopbackHosts(metrics)})
	}

	if withSamples {
		if err := demo.SubmitSampleRequests(ctx, p); err != nil {
			return err
		}
	}
	f.printWelcome(out, address, scenario, withSamples)
	if f.catalog != "" || f.policies != "" {
		stopReloading := reloadOnSave(ctx, scenario.bench, scenario.benchState, p, term.NewPrinter(out), address)
		defer stopReloading()
	}
	if reload != nil {
		stopReloading := inBackground(ctx, func(ctx context.Context) { reload.run(ctx, scenario.own.text) })
		defer stopReloading()
	}
	return server.Run(ctx, p, log, endpoints)
}

// openDatabase refuses any PostgreSQL database but the benchmark's. The demo lets anyone sign in, and would replace a
// real inventory with that of its own repository.
func (f demoFlags) openDatabase(ctx context.Context) (*store.DB, error) {
	if f.postgres == "" {
		return store.OpenSQLite(ctx, f.databaseFile())
	}
	config, err := pgconn.ParseConfig(f.postgres)
	if err != nil || !strings.HasPrefix(config.Database, demo.BenchmarkDatabasePrefix) {
		return nil, fmt.Errorf("--benchmark-postgres must be the address of a database whose name starts with %s",
			demo.BenchmarkDatabasePrefix)
	}
	return store.OpenPostgres(ctx, f.postgres)
}

// wantsExamples reports whether this is the first start of the made-up company, with its own repository.
func (f demoFlags) wantsExamples() bool {
	firstStart := isMissing(f.databaseFile()) && isMissing(f.remoteFolder())
	return firstStart && f.config == "" && f.repository == ""
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func (f demoFlags) printWelcome(out io.Writer, address string, scenario *demoScenario, withSamples bool) {
	fmt.Fprintf(out, "Countersign is running at %s\n\n", address)
	if withSamples {
		fmt.Fprintln(out, "Three sample requests are waiting. Sign in as secops2 to review them: one is risky.")
	}
	requester := "dev1"
	if scenario.own != nil {
		requester = "dev-" + scenario.company.Teams[0].Name
		if ignored := scenario.own.IgnoredByDemo(); len(ignored) > 0 {
			term.NewPrinter(out).Line("The demo ignores these keys of %s: %s.", f.config, strings.Join(ignored, ", "))
		}
	}
	fmt.Fprintf(out, "Sign in as %s to make a request, then as secops2 to approve it.\n", requester)
	fmt.Fprintf(out, "See what has merged with: git --git-dir %q log --all --graph --stat\n",
		filepath.ToSlash(f.remoteFolder()))
}

// openRepository opens the demo's repository. On the first start it creates it, as a copy of --repository, or
// else empty.
func (f demoFlags) openRepository(ctx context.Context) (_ *gitwriter.Repository, err error) {
	if _, err := exec.LookPath("git"); err != nil {
		return nil, errors.New("the demo's repository needs the git program: install it, or add it to PATH")
	}
	remote := f.remoteFolder()
	exists := !isMissing(remote)
	switch {
	case exists && f.repository != "":
		err = fmt.Errorf("%s is left from an earlier run: leave out --repository to keep using it, "+
			"or choose another --data", remote)
	case f.repository != "":
		err = demo.CopyRepository(ctx, f.repository, remote)
	case !exists:
		err = demo.CreateEmptyRepository(ctx, remote)
	}
	if err != nil {
		return nil, err
	}
	clone := filepath.Join(f.data, "clone")
	return gitwriter.Open(gitwriter.Options{URL: remote, Dir: clone, Branch: demo.Branch, Author: demo.Author})
}

// checks returns those of doctor's checks that need no configuration, for the admin page.
func (f demoFlags) checks(repository workflow.Repository, bench *workbench.Bench) []doctor.Check {
	approvers := []string{policy.SecOps}
	for _, team := range demo.Teams {
		approvers = append(approvers, workflow.TeamGroupPrefix+team.Name)
	}
	offered := func(t *catalog.Template, _, environment string) bool {
		return len(t.Environments) == 0 || slices.Contains(t.Environments, environment)
	}
	checkRules := func(ctx context.Context) []doctor.Finding {
		loaded := bench.State()
		checked := doctor.Rules{
			Engine: loaded.Policy, Templates: loaded.Catalog.Templates(),
			Environments: demo.Environments, Approvers: approvers,
		}
		return doctor.Run(ctx, doctor.Catalog(checked.Templates, demo.Company(), offered), doctor.Policy(checked))
	}
	database := doctor.SQLite(f.databaseFile())
	if f.postgres != "" {
		database = doctor.Postgres(f.postgres)
	}
	return []doctor.Check{database, doctor.Repository(repository), checkRules}
}

func listenOnLoopback(ctx context.Context, address, flag string) (net.Listener, error) {
	if host, _, err := net.SplitHostPort(address); err != nil || !loopback.Is(host) {
		return nil, fmt.Errorf("%s %s: the demo lets anyone sign in, so it listens only on a loopback address such as "+
			"127.0.0.1:8080", flag, address)
	}
	return listen(ctx, address, flag)
}

// onlyLoopbackHosts refuses any other Host header. This stops DNS rebinding, where a web page reaches the demo through
// a name of its own that resolves to this machine.
func onlyLoopbackHosts(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !loopback.Is((&url.URL{Host: r.Host}).Hostname()) {
			http.Error(w, "The demo answers only at 127.0.0.1 or localhost.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
