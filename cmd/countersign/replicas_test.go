//go:build e2e

package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"countersign/portal"
	"countersign/portal/api"
	. "countersign/portal/portaltest"
)

// pair is two replicas on one database, and what its clients have been told has merged.
type pair struct {
	*company
	replicas [2]*replica
	approver http.CookieJar

	mu     sync.Mutex
	merged []string
}

func TestTwoReplicasMergeEachRequestOnce(t *testing.T) {
	p := &pair{company: newCompany(t)}
	p.replicas = [2]*replica{p.NewReplica().Start().Ready(), p.NewReplica().Start().Ready()}
	p.approver = p.SignIn(approver)
	if t.Run("while one is killed again and again", p.withKills) {
		t.Run("while the forge is down", p.withOutage)
	}
}

func (p *pair) withKills(t *testing.T) {
	const requests = 50
	var clients sync.WaitGroup
	for i := range requests {
		clients.Go(func() { p.drive(t, fmt.Sprint("queue-", i), i, isMerged) })
	}
	finished := make(chan struct{})
	go func() { clients.Wait(); close(finished) }()
	random, kills := rand.New(rand.NewPCG(3, 50)), 0
	for running := true; running; {
		select {
		case <-finished:
			running = false
		case <-time.After(time.Duration(random.Int64N(int64(min(kills+1, 8)) * int64(time.Second)))):
			p.replicas[1].Kill()
			p.replicas[1].Start()
			kills++
		}
	}
	t.Logf("%d kills", kills)
	p.checkEachMergedOnce(t, requests)
}

func (p *pair) withOutage(t *testing.T) {
	before, names := len(p.merged), []string{"late-1", "late-2", "late-3"}
	p.Gitea.Stop()
	p.replicas[0].Kill()
	p.replicas[0].Start().Ready()
	for i, name := range names {
		p.drive(t, name, i, func(r api.Request) bool {
			return r.State == portal.Approved && strings.Contains(r.Standing, "cannot be reached")
		})
	}
	p.Gitea.Restart()
	for i, name := range names {
		p.drive(t, name, i, isMerged)
	}
	p.checkEachMergedOnce(t, before+len(names))
}

func isMerged(r api.Request) bool { return r.State == portal.Merged }

// drive submits and approves a request until it meets a condition. Like a client behind a load
// balancer, it repeats its calls at either replica, as the idempotency key and the digest allow.
func (p *pair) drive(t *testing.T, name string, turn int, met func(api.Request) bool) {
	var (
		r   api.Request
		err error
	)
	for deadline := time.Now().Add(10 * time.Minute); time.Now().Before(deadline) && !r.State.Finished() && !met(r); turn++ {
		if r.State == portal.Approved || err != nil {
			time.Sleep(2 * time.Second)
		}
		replica := p.replicas[turn%2]
		if r, err = callAPI[api.Request](t, replica.URL, p.Pipeline, "POST /requests", queueDraft(name), "Idempotency-Key", name); r.State == portal.Open {
			replica.Approve(p.approver, r)
		}
	}
	if !met(r) || r.Bypass != "" {
		t.Errorf("%s is %s: %s %s %v", name, r.State, r.Standing, r.Bypass, err)
	}
	if p.mu.Lock(); isMerged(r) {
		p.merged = append(p.merged, r.ID)
	}
	p.mu.Unlock()
}

// checkEachMergedOnce asks the forge and git, and not the portal.
func (p *pair) checkEachMergedOnce(t *testing.T, want int) {
	t.Helper()
	pulls := p.PullRequests()
	for _, pull := range pulls {
		if !pull.HasMerged {
			t.Errorf("pull request %d, %s, has not merged", pull.Index, pull.Title)
		}
	}
	landed := strings.Fields(p.Git("log", "--first-parent", "--format=%(trailers:key=Countersign-Request,valueonly)", "main"))
	files := strings.Count(p.Git("ls-tree", "--name-only", "main:dev/payments"), "aws-sqs-queue-")
	slices.Sort(landed)
	if slices.Sort(p.merged); len(p.merged) != want || len(pulls) != want || files != want || !slices.Equal(landed, p.merged) {
		t.Errorf("want %d of each, and got %d requests, %d pull requests, %d files and these merges: %v", want, len(p.merged), len(pulls), files, landed)
	}
	if !Eventually(func() bool { return strings.TrimSpace(p.Git("branch", "--list", "countersign/*")) == "" }) {
		t.Errorf("branches are left:\n%s", p.Git("branch"))
	}
}
