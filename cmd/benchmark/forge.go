package main

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"countersign/catalog"
	shippedtemplates "countersign/catalog/builtin"
	"countersign/gitwriter"
	"countersign/gitwriter/forge"
	"countersign/gitwriter/forge/forgetest"
	"countersign/gitwriter/gittest"
	"countersign/policy"
	"countersign/portal/company"
	"countersign/portal/demo"
	"countersign/portal/store"
	"countersign/portal/workflow"
)

// forgeCalls counts the API calls for one request and for one poll. It runs the portal in this process, against the
// tests' fake GitLab. The database makes no difference to them, so they are counted only on SQLite.
func (m measurement) forgeCalls() error {
	if m.postgres != "" {
		return nil
	}
	var tb standaloneTB
	defer tb.cleanUp()
	gitlab := forgetest.NewGitLab(&tb, gittest.At(&tb, remotePath(m.dir)))
	// It polls the forge only when a webhook arrives.
	p, err := runPortal(m.ctx, m.dir, "", gitlab.NewForge(), gitwriter.Options{URL: remotePath(m.dir)}, time.Hour)
	if err != nil {
		return err
	}
	defer p.stop()
	// The requests that other measures left open get their merge requests first.
	before := waitForCallsToStop(gitlab)
	r, err := p.Submit(m.ctx, demo.Accounts[0], workflowQueueDraft("counted"), "")
	if err != nil {
		return err
	}
	waitForCallsToStop(gitlab)
	if err := p.approveAndMerge(m.ctx, r); err != nil {
		return err
	}
	after := waitForCallsToStop(gitlab)
	m.results.add("GitLab API calls for one request", fmt.Sprint(after-before))
	// The first poll reads each new merge request's reviews, and the second reads them again. The third is idle.
	var calls int
	for range 3 {
		calls, err = p.pollLater(m.ctx, gitlab, http.Header{"X-Gitlab-Token": {forgetest.WebhookSecret}})
		if err != nil {
			return err
		}
	}
	m.results.add("GitLab API calls for one idle poll", fmt.Sprint(calls))
	return nil
}

// reviewTime stands for the minutes that people take to review.
const reviewTime = 2 * time.Minute

// pollLater puts the clock forward by reviewTime, sends a webhook, and counts the calls that follow.
func (p runningPortal) pollLater(ctx context.Context, host forgetest.Host, webhook http.Header) (int, error) {
	before := host.Calls()
	p.ahead.Add(int64(reviewTime))
	if err := p.Webhook(demo.Repository, webhook, nil); err != nil {
		return 0, err
	}
	err := waitUntil(ctx, "it polled", func() (bool, error) { return host.Calls() > before, nil })
	return waitForCallsToStop(host) - before, err
}

func workflowQueueDraft(name string) workflow.Draft {
	return workflow.Draft{
		Template: "aws-sqs-queue", Team: "payments", Environment: "dev", Inputs: catalog.Answers{"name": name},
		Reason: "The checkout service needs it.",
	}
}

// standaloneTB implements the few methods of testing.TB that the tests' forges use, so that they can run outside a
// test.
type standaloneTB struct {
	testing.TB
	cleanups []func()
}

func (*standaloneTB) Helper()                           {}
func (*standaloneTB) Failed() bool                      { return false }
func (*standaloneTB) Context() context.Context          { return context.Background() }
func (*standaloneTB) Fatal(args ...any)                 { log.Panic(args...) }
func (*standaloneTB) Fatalf(format string, args ...any) { log.Panicf(format, args...) }
func (o *standaloneTB) Cleanup(do func())               { o.cleanups = append(o.cleanups, do) }

func (o *standaloneTB) cleanUp() {
	for _, do := range slices.Backward(o.cleanups) {
		do()
	}
}

// waitForCallsToStop waits until no API call has come for three seconds, and returns the number of calls so far.
func waitForCallsToStop(host forgetest.Host) int {
	for {
		before := host.Calls()
		time.Sleep(3 * time.Second)
		if host.Calls() == before {
			return before
		}
	}
}

// runningPortal is a portal in this process.
type runningPortal struct {
	*workflow.Portal
	db   *store.DB
	stop func()
	// ahead is how far the portal's clock has been put forward.
	ahead *atomic.Int64
}

// openDatabase opens the SQLite file in dir or, if there is a server, a new database on it.
func openDatabase(ctx context.Context, dir string, postgres postgresServer) (db *store.DB, drop func(), err error) {
	if postgres == "" {
		db, err = store.OpenSQLite(ctx, databasePath(dir))
		return db, func() {}, err
	}
	name, err := postgres.create(ctx, emptyDatabase)
	if err != nil {
		return nil, nil, err
	}
	db, err = store.OpenPostgres(ctx, postgres.addressOf(name))
	return db, func() { postgres.drop(name) }, err
}

// runPortal keeps the portal's clone in dir, and its database too unless there is a server. Git says how to reach the
// remote.
func runPortal(
	ctx context.Context, dir string, postgres postgresServer, adapter forge.Forge, git gitwriter.Options,
	poll time.Duration,
) (p runningPortal, err error) {
	ahead := new(atomic.Int64)
	p.ahead = ahead
	options := workflow.Options{
		Company: company.Plain(demo.Teams, demo.Environments), PublicURL: "http://portal.test",
		PollInterval: poll, Log: slog.Default(),
		Now: func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) },
	}
	options.Catalog, err = catalog.Load(shippedtemplates.FS)
	if err != nil {
		return p, err
	}
	options.Policy, err = workflow.LoadPolicy(policy.Source{}, options.Catalog.Templates()...)
	if err != nil {
		return p, err
	}
	db, dropDatabase, err := openDatabase(ctx, dir, postgres)
	if err != nil {
		return p, err
	}
	p.db, options.DB = db, db
	git.Dir, git.Branch, git.Author = clonePath(dir), demo.Branch, demo.Author
	repository, err := gitwriter.Open(git)
	if err != nil {
		return p, err
	}
	options.Repositories = []workflow.Repository{{Name: demo.Repository, Git: repository, Forge: adapter}}
	p.Portal, err = workflow.New(options)
	if err != nil {
		return p, err
	}
	if err := p.Refresh(ctx); err != nil {
		return p, err
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		if err := p.Run(ctx); err != nil {
			log.Print(err)
		}
	})
	p.stop = func() {
		cancel()
		running.Wait()
		_ = repository.Close()
		_ = p.db.Close()
		dropDatabase()
	}
	return p, nil
}

// approveAndMerge approves the requests all at once, and returns when each has merged as it was approved.
func (p runningPortal) approveAndMerge(ctx context.Context, requests ...*workflow.Request) error {
	secops := demo.Accounts[3]
	secops.ConfirmedAt = time.Now().Add(time.Duration(p.ahead.Load()))
	err := concurrently(len(requests), func(i int) error {
		_, err := p.Review(ctx, secops, requests[i].ID, workflow.Approve, requests[i].Digest, "")
		return err
	})
	if err != nil {
		return err
	}
	for _, r := range requests {
		err := waitUntil(ctx, r.ID+" merged", func() (bool, error) {
			row, err := p.db.Read(ctx).Request(r.ID)
			if err == nil && row.Bypass != "" {
				err = fmt.Errorf("%s: %s", row.ID, row.Bypass)
			}
			if row.State != string(workflow.Merged) {
				time.Sleep(10 * time.Millisecond)
			}
			return row.State == string(workflow.Merged), err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
