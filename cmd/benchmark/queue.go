//go:build e2e

package main

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"log"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "code.gitea.io/sdk/gitea"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/gitwriter/forge"
	"countersign/gitwriter/forge/forgetest"
	"countersign/gitwriter/forge/gitea/giteatest"
	"countersign/portal/demo"
	"countersign/portal/store"
	"countersign/portal/workflow"
)

const (
	hasGitea = true

	queueSize = 20
	checkName = "ci"
	checkTime = 10 * time.Second
	// singleMerges is how many lone merges are timed. The median counts.
	singleMerges = 5
	// restTime lets Gitea finish its background work before something is timed.
	restTime = 3 * time.Second
)

// measureQueue prints the table of merges on a real Gitea, with a column for each size of folder.
func (b benchmark) measureQueue(ctx context.Context) error {
	var tb standaloneTB
	defer tb.cleanUp()
	var results table
	seed := rand.Uint64()
	log.Printf("measuring the merge queue, with names from the seed %d", seed)
	q := queueMeasurement{
		ctx: ctx, tb: &tb, gitea: giteatest.Start(&tb), scratch: b.scratch, results: &results,
		random: rand.New(rand.NewPCG(seed, 0)), postgres: b.postgres,
	}
	for _, entries := range b.folders {
		results.addColumn(fmt.Sprintf("%d entries in the folder", entries))
		if err := q.measure(entries); err != nil {
			return fmt.Errorf("with %d entries: %w", entries, err)
		}
	}
	results.print(os.Stdout)
	return nil
}

type queueMeasurement struct {
	ctx     context.Context
	tb      *standaloneTB
	gitea   *giteatest.Server
	scratch string
	results *table
	random  *rand.Rand
	// postgres is where the portal keeps its database.
	postgres postgresServer
}

func (q queueMeasurement) measure(entries int) error {
	bare, err := q.bareMerges(queueSize)
	if err != nil {
		return err
	}
	q.results.add("20 bare merges", seconds(bare))
	err = q.withPortal(entries, func(p giteaPortal) error {
		burst, err := p.mergeAtOnce(q.names(queueSize), false)
		if err != nil {
			return err
		}
		q.results.add("20 approved at once, until all are merged", burst.describe(bare))
		return q.measureSingle(p)
	})
	if err != nil {
		return err
	}
	return q.withPortal(entries, func(p giteaPortal) error {
		burst, err := p.mergeAtOnce(q.names(queueSize), true)
		if err != nil {
			return err
		}
		q.results.add("The same with a check of 10 s, against 20 bare merges and one check", burst.describe(bare+checkTime))
		return nil
	})
}

// measureSingle alternates between a bare merge and an approval.
func (q queueMeasurement) measureSingle(p giteaPortal) error {
	var bare, approved samples
	for _, name := range q.names(singleMerges) {
		took, err := q.bareMerges(1)
		if err != nil {
			return err
		}
		single, err := p.mergeAtOnce([]string{"one-" + name}, false)
		if err != nil {
			return err
		}
		bare = append(bare, took)
		approved = append(approved, single.took)
	}
	q.results.add("One bare merge", seconds(bare.median()))
	q.results.add("One approval, until it is merged", timeAndRatio(approved.median(), bare.median()))
	return nil
}

// names returns new names as a team chooses them: a few services, each with several queues. So they sort into few
// places of a list.
func (q queueMeasurement) names(count int) (names []string) {
	words := strings.Fields("audit billing cart email events export fraud import index invoices ledger orders payouts " +
		"quotes refunds reports retry search shipping stock tax upload users webhooks")
	services := q.random.Perm(len(words))[:1+count/8]
	for len(names) < count {
		name := words[services[q.random.IntN(len(services))]] + "-" + words[q.random.IntN(len(words))]
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// bareMerges times nothing but the calls that merge some pull requests in turn. They share no file, and their status
// has been set. While Gitea refuses one because it is checking for conflicts, the call is repeated every 50 ms.
func (q queueMeasurement) bareMerges(count int) (time.Duration, error) {
	host := q.gitea.NewHost(q.tb)
	host.Protect(forgetest.Protection{})
	var numbers []int64
	for i := range count {
		branch := fmt.Sprint("bare-", i)
		head := host.Commit(branch, map[string]string{branch + ".yaml": "name: " + branch + "\n"})
		host.PostStatus(head, forge.CommitStatus{Context: forge.StatusContext, State: forge.StatusSuccess})
		numbers = append(numbers, host.Open(branch))
	}
	bot, err := sdk.NewClient(q.gitea.URL, sdk.SetToken(host.Options().Token), sdk.SetGiteaVersion(""))
	if err != nil {
		return 0, err
	}
	time.Sleep(restTime)
	started := time.Now()
	for _, number := range numbers {
		err := waitUntil(q.ctx, "Gitea made a bare merge", func() (bool, error) {
			merged, _, err := bot.MergePullRequest(host.Repository.Owner, host.Repository.Name, number,
				sdk.MergePullRequestOption{Style: sdk.MergeStyleSquash})
			if !merged {
				time.Sleep(50 * time.Millisecond)
			}
			return merged, err
		})
		if err != nil {
			return 0, err
		}
	}
	return time.Since(started), nil
}

// giteaPortal is a portal in this process, with a repository of its own on Gitea.
type giteaPortal struct {
	runningPortal
	ctx  context.Context
	host *giteatest.Host
}

// withPortal starts a portal whose team's folder has some entries.
func (q queueMeasurement) withPortal(entries int, do func(giteaPortal) error) error {
	dir, err := os.MkdirTemp(q.scratch, "queue-")
	if err != nil {
		return err
	}
	p := giteaPortal{ctx: q.ctx, host: q.gitea.NewHost(q.tb)}
	p.host.Protect(forgetest.Protection{})
	adapter := p.host.NewForge()
	const defaultPoll = 0
	p.runningPortal, err = runPortal(q.ctx, dir, q.postgres, adapter, adapter.Git(), defaultPoll)
	if err != nil {
		return err
	}
	defer p.stop()
	if entries > 0 {
		existing := workflow.Draft{Team: "payments", Environment: "dev", Reason: "To fill the folder."}
		for i := range entries {
			inputs := catalog.Answers{"name": resourceName(i)}
			existing.Items = append(existing.Items, workflow.Draft{Template: "aws-sqs-queue", Inputs: inputs})
		}
		r, err := p.Submit(q.ctx, demo.Accounts[0], existing, "")
		if err != nil {
			return err
		}
		if err := p.approveAndMerge(p.ctx, r); err != nil {
			return err
		}
	}
	return do(p)
}

// burst is what it took to merge some requests that were approved at once.
type burst struct {
	took            time.Duration
	rebuilds, calls int
}

func (b burst) describe(baseline time.Duration) string {
	return fmt.Sprintf("%s, %d rebuilds, %d API calls", timeAndRatio(b.took, baseline), b.rebuilds, b.calls)
}

func timeAndRatio(took, baseline time.Duration) string {
	return fmt.Sprintf("%s (%.2f times)", seconds(took), took.Seconds()/baseline.Seconds())
}

// mergeAtOnce asks for some queues, and approves them all at once when their pull requests are open. The calls that it
// counts include those that clean up afterwards.
func (p giteaPortal) mergeAtOnce(names []string, withCheck bool) (result burst, err error) {
	requests := make([]*workflow.Request, len(names))
	ids := make([]string, len(names))
	for i, name := range names {
		requests[i], err = p.Submit(p.ctx, demo.Accounts[0], workflowQueueDraft(name), "")
		if err != nil {
			return result, err
		}
		ids[i] = requests[i].ID
	}
	for _, r := range requests {
		err := waitUntil(p.ctx, r.ID+" had a pull request", func() (bool, error) {
			time.Sleep(100 * time.Millisecond)
			r, err := p.Request(p.ctx, demo.Accounts[0], r.ID)
			return err == nil && r.MergeRequest != nil, err
		})
		if err != nil {
			return result, err
		}
	}
	if withCheck {
		p.host.Protect(forgetest.Protection{Checks: []string{checkName}})
	}
	if err := p.skipReview(ids); err != nil {
		return result, err
	}
	callsBefore := waitForCallsToStop(p.host)
	if withCheck {
		defer p.runChecks()()
	}
	started := time.Now()
	if err := p.approveAndMerge(p.ctx, requests...); err != nil {
		return result, err
	}
	result.took = time.Since(started)
	result.calls = waitForCallsToStop(p.host) - callsBefore
	steps, err := p.db.Read(p.ctx).Steps(ids...)
	for _, step := range steps {
		result.rebuilds += len(step.Pushes) - 1
	}
	return result, err
}

// skipReview has the portal poll until it has read each pull request's comments well after its last change.
func (p giteaPortal) skipReview(requests []string) error {
	signature := hmac.New(sha256.New, []byte(forgetest.WebhookSecret)).Sum(nil)
	header := http.Header{"X-Gitea-Signature": {hex.EncodeToString(signature)}}
	isRecent := func(step store.Step) bool { return step.Thread.ReadAt.Sub(step.Thread.ChangedAt) < reviewTime }
	return waitUntil(p.ctx, "the portal had read the pull requests twice", func() (bool, error) {
		if _, err := p.pollLater(p.ctx, p.host, header); err != nil {
			return false, err
		}
		steps, err := p.db.Read(p.ctx).Steps(requests...)
		return !slices.ContainsFunc(steps, isRecent), err
	})
}

// runChecks stands in for CI. It passes each commit of a request's branch checkTime after it first sees it.
func (p giteaPortal) runChecks() (stop func()) {
	ctx, cancel := context.WithCancel(p.ctx)
	var running sync.WaitGroup
	running.Go(func() {
		seen := map[gitwriter.SHA]bool{}
		for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			heads, _ := p.host.Remote().Heads() // It fails if a branch goes while it is read, and is repeated anyway.
			for branch, head := range heads {
				if seen[head] || !strings.HasPrefix(branch, workflow.BranchPrefix) {
					continue
				}
				seen[head] = true
				running.Go(func() {
					time.Sleep(checkTime)
					p.host.PostStatus(head, forge.CommitStatus{Context: checkName, State: forge.StatusSuccess})
				})
			}
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}
