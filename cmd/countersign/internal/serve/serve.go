// Package serve holds the commands that run a server or check its configuration: serve, demo and doctor.
//
// This is where the parts of Countersign are wired together. Start with serve.go. The setup files turn a
// configuration into the catalog, the policy and the repositories that it names, and demo.go does the same for the
// demo. reload.go follows changes to the configuration file.
// The tests of package doctor are here too, to save linking another test binary.
package serve

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"countersign/cmd/countersign/internal/serve/config"
	"countersign/cmd/countersign/internal/serve/doctor"
	"countersign/gitwriter/forge"
	"countersign/portal/auth"
	"countersign/portal/notify"
	"countersign/portal/server"
	"countersign/portal/slackapp"
	"countersign/portal/store"
	"countersign/portal/web"
	"countersign/portal/workflow"
)

// Commands returns serve, demo and doctor. The version appears in the log and the metrics.
func Commands(version string) []*cobra.Command {
	return []*cobra.Command{newServeCommand(version), newDemoCommand(version), newDoctorCommand()}
}

func newServeCommand(version string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve --config FILE",
		Short: "Run Countersign with your own identity provider and repositories",
		Args:  cobra.NoArgs,
	}
	file := addConfigFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		s, err := loadSetup(*file)
		if err != nil {
			return err
		}
		log, err := newJSONLog(cmd.ErrOrStderr(), s.LogLevel)
		if err != nil {
			return err
		}
		// Libraries that use the default logger then write JSON too.
		slog.SetDefault(log)
		return s.serve(cmd.Context(), log, version)
	}
	return cmd
}

func addConfigFlag(cmd *cobra.Command) *string {
	file := cmd.Flags().String("config", "", "the configuration `file`, in YAML")
	cobra.CheckErr(cmd.MarkFlagRequired("config"))
	return file
}

func newJSONLog(out io.Writer, level string) (*slog.Logger, error) {
	var lowest slog.Level
	if err := lowest.UnmarshalText([]byte(level)); err != nil {
		return nil, err
	}
	handler := slog.NewJSONHandler(out, &slog.HandlerOptions{Level: lowest})
	return slog.New(server.WithRequestID(handler)), nil
}

// serve runs the portal until the context ends. To start, it needs only the database, a catalog and a policy.
// A forge or an identity provider that is down is retried in the background.
func (s *setup) serve(ctx context.Context, log *slog.Logger, version string) error {
	listener, err := listen(ctx, s.Listen, "listen")
	if err != nil {
		return err
	}
	defer listener.Close()

	clones := filepath.Join(string(s.Data), "clones")
	if err := s.openFollower(ctx, clones, false, log); err != nil {
		return err
	}
	defer s.closeFollower()
	rules := s.currentRules()
	if rules == nil {
		return s.noGoodRevisionError()
	}

	options := s.PortalOptions()
	notifier := notify.New(s.NotifyOptions())
	slack := slackapp.New(s.SlackOptions(), notifier)
	options.Notifier = slack
	options.Log = log
	options.Catalog = rules.catalog
	options.Policy = rules.policy
	options.DB, err = s.openDatabase(ctx)
	if err != nil {
		return err
	}
	defer options.DB.Close()
	options.Repositories, err = s.openRepositories(clones)
	if err != nil {
		return err
	}
	defer closeRepositories(options.Repositories)
	options.Features = append(slices.Clone(features), slack.Register)
	p, err := workflow.New(options)
	if err != nil {
		return err
	}
	signIn := s.OIDCOptions()
	signIn.Log = log
	signIn.Forges = forgeSites(options.Repositories)
	provider, err := auth.NewOIDC(p, signIn)
	if err != nil {
		return err
	}
	p.SetDirectory(provider)

	reload := &reloader{file: s.file, load: loadSetup, started: s.Config, portal: p, log: log}
	reload.apply = func(next *setup) error { return s.applyToServer(next.Config, p, provider, notifier, slack) }
	checkLatest := func(ctx context.Context) []doctor.Finding {
		return doctor.Run(ctx, s.reloaded().checks(options.Repositories)...)
	}
	checks := []doctor.Check{reload.check, checkLatest}
	pages := web.Options{Portal: p, Auth: provider, Log: log, Checks: adminPageChecks(checks), Slack: slack.Receive}
	site, metrics := server.NewHandlers(pages, s.AdmissionOptions(), version)
	endpoints := []server.Endpoint{{Listener: listener, Handler: server.LogCalls(log, site)}}
	if s.MetricsListen != "" {
		metricsListener, err := listen(ctx, s.MetricsListen, "metrics_listen")
		if err != nil {
			return err
		}
		defer metricsListener.Close()
		endpoints = append(endpoints, server.Endpoint{Listener: metricsListener, Handler: server.LogCalls(log, metrics)})
	}

	log.Info("listening", "address", listener.Addr().String(), "public_url", s.PublicURL, "version", version)
	defer log.Info("stopped")
	cancelStoppingLog := context.AfterFunc(ctx, func() { log.Info("stopping") })
	defer cancelStoppingLog()

	stopReloading := inBackground(ctx, func(ctx context.Context) { reload.run(ctx, s.text) })
	defer stopReloading()
	stopFollowing := inBackground(ctx, func(ctx context.Context) { s.followBranches(ctx, p) })
	defer stopFollowing()
	for _, cluster := range s.clusters {
		stopWatching := inBackground(ctx, func(ctx context.Context) { cluster.Watch(ctx, p, log) })
		defer stopWatching()
	}
	return server.Run(ctx, p, log, endpoints)
}

// forgeSites lists the addresses of the forges that reviews can come from.
func forgeSites(repositories []workflow.Repository) (sites []string) {
	for _, repository := range repositories {
		if reader, ok := repository.Forge.(forge.ReviewReader); ok {
			sites = append(sites, reader.Site())
		}
	}
	return sites
}

// applyToServer gives a reloaded configuration to every part of the server that follows it.
func (s *setup) applyToServer(
	next *config.Config, p *workflow.Portal, signIn *auth.OIDC, notifier *notify.Notifier, slack *slackapp.App,
) error {
	// What can fail comes first, so that nothing has changed then.
	if err := s.checkAgainstFollowedCatalog(next); err != nil {
		return err
	}
	if err := signIn.Reload(next.OIDCOptions()); err != nil {
		return err
	}
	p.SetCompany(next.Company())
	p.SetRoutes(next.Routes())
	notifier.SetOptions(next.NotifyOptions())
	slack.SetOptions(next.SlackOptions())
	s.latest.Store(next)
	return nil
}

// listen opens a TCP port. If that fails, the error names the flag or key that chose the address.
func listen(ctx context.Context, address, chosenBy string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with %s", err, chosenBy)
	}
	return listener, nil
}

// inBackground starts a task. The function that it returns cancels the task, and waits for it to end.
func inBackground(ctx context.Context, task func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { task(ctx) })
	return func() {
		cancel()
		running.Wait()
	}
}

func (s *setup) openDatabase(ctx context.Context) (*store.DB, error) {
	if s.Database.Postgres.Given() {
		return store.OpenPostgres(ctx, s.Database.Postgres.Reveal())
	}
	return store.OpenSQLite(ctx, s.SQLiteFile())
}
