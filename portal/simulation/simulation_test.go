package simulation

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"countersign/gitwriter"
	"countersign/gitwriter/forge"
	"countersign/gitwriter/forge/forgetest"
	. "countersign/portal/portaltest"
	"countersign/portal/store"
	"countersign/portal/workflow"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed")
	seeds     = flag.Uint64("seeds", 3, "how many seeds to run")
)

const actionsPerSeed = 36

func TestGuarantees(t *testing.T) {
	var stats counters
	t.Cleanup(func() { t.Logf("in all: %v", &stats) })
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			s := newSimulation(t, seed, &stats)
			s.runAction(s.createSeveral)
			s.runAction(s.requestMany)
			s.runAction(s.approveStaleOnForge)
			for range actionsPerSeed {
				s.runRandomAction()
			}
			s.runAction(s.checkExpiry)
			s.runAction(s.finishAllRequests)
			s.checkGuarantees()
		})
	}
}

type simulation struct {
	*World
	ledger
	failureLog failureLog
	t          *testing.T
	random     *rand.Rand
	// host is nil on plain git.
	host   *forgetest.Fake
	faults *faults
	stats  *counters
	// contents caches the content of files, by their hash.
	contents map[plumbing.Hash]string
	// timeline holds every commit that the target branch has had, oldest first. tip is its current head.
	timeline []*commit
	tip      *commit
	// restoreBackup is nil until there is a backup.
	restoreBackup func()
}

func newSimulation(t *testing.T, seed uint64, stats *counters) *simulation {
	s := &simulation{t: t, random: rand.New(rand.NewPCG(seed, 1)), faults: newFaults(seed, stats), stats: stats}
	s.contents = map[plumbing.Hash]string{}
	s.World = New(t, func(w *World) {
		w.Options.PollInterval = 500 * time.Millisecond
		w.Remote.Now = w.Options.Now
		w.Remote.Commit("main", layouts[seed%uint64(len(layouts))])
		w.Git.URL = serveGit(t, w.Remote, s.faults)
		switch seed % 8 {
		case 2:
			s.host = forgetest.NewGitLab(t, w.Remote)
		case 3:
			s.host = forgetest.NewGitHub(t, w.Remote)
		default:
			// The plain git adapter has no API, so the faults of the remote are all that it needs.
			return
		}
		s.host.SetMergeMethod(pick(s, s.host.Methods()))
		w.NewForge = func(*gitwriter.Repository) forge.Forge { return faultyForge{s.host.NewForge(), s.faults} }
	})
	s.failureLog.actions = map[moment][]string{}
	t.Cleanup(func() {
		if t.Failed() {
			s.printFailureLog()
		}
	})
	s.now()
	s.faults.set(flaky)
	return s
}

func pick[T any](s *simulation, from []T) T { return from[s.random.IntN(len(from))] }

// runRandomAction runs one action, and then lets the portal's jobs run for a moment. Repeated actions are likelier.
func (s *simulation) runRandomAction() {
	s.runAction(pick(s, []func(){
		s.create, s.create, s.create, s.requestMany, s.resubmit, s.edit, s.edit, s.remove, s.remove, s.remove,
		s.revise, s.revise, s.cancel, s.extend, s.advancePastLifetimes, s.grantAccess, s.grantAccess,
		s.requestLegacy, s.requestLegacy, s.createSeveral, s.createSeveral, s.changeSeveral, s.changeSeveral,
		s.approve, s.approve, s.approve, s.approve, s.approveAll, s.approveOwn, s.approveStale,
		s.approveOnForge, s.approveOnForge, s.approveOnForge, s.approveStaleOnForge,
		s.withdraw, s.rejectOrRequestChanges, s.confirm, s.confirm,
		s.pushToTarget, s.editByHand, s.pushToBranch, s.revert, s.moveFolder,
		s.forcePushBack, s.backUp, s.restore, s.acknowledgeIncidents,
		s.restart, s.crash, s.crash, s.breakPolicy,
	}))
	time.Sleep(time.Duration(s.random.IntN(60)) * time.Millisecond)
}

// succeeded reports whether err is nil. A refusal is an expected result, but any other error fails the test.
func (s *simulation) succeeded(err error) bool {
	s.t.Helper()
	if err != nil && workflow.KindOf(err) == "" {
		s.t.Fatal(err)
	}
	return err == nil
}

// finishAllRequests ends the faults, and does whatever each request needs from a person until all have finished.
func (s *simulation) finishAllRequests() {
	s.faults.set(healthy)
	s.refreshUntilSuccess()
	var left []workflow.RequestRow
	finished := s.fastForwardUntil(func() bool {
		left = s.unfinished()
		for _, row := range left {
			s.unblock(row)
		}
		return len(left) == 0 && len(s.unprotectedQueues()) == 0 && len(s.expired()) == 0 && len(s.halfDeleted()) == 0
	})
	for _, r := range left {
		s.t.Errorf("guarantee 5: %s (%s) stays %s: %s", r.ID, r.Title, r.State, r.Explanation)
	}
	if !finished && len(left) == 0 {
		for _, file := range s.unprotectedQueues() {
			s.t.Errorf("guarantee 7: left unprotected: %s", file)
		}
		for _, r := range s.halfDeleted() {
			s.t.Errorf("guarantee 5: the first step of deleting %s is never undone", r.Name)
		}
		for _, r := range s.expired() {
			s.t.Errorf("guarantee 10: %s stays, though SecOps approve all that they are asked", r.Name)
		}
	}
	if !finished {
		s.t.FailNow()
	}
}

// halfDeleted lists the resources whose delete has merged only its first step. Once that request has stopped, the
// portal opens one of its own to undo the step.
func (s *simulation) halfDeleted() []workflow.Resource {
	return slices.DeleteFunc(s.resources(), func(r workflow.Resource) bool { return r.Status != workflow.StatusDeleting })
}

// unblock does what a person would do to move an unfinished request on.
func (s *simulation) unblock(r workflow.RequestRow) {
	stopped := r.State == workflow.Outdated || r.State == workflow.Failed || r.State == workflow.ChangesRequested
	var err error
	switch {
	case stopped, r.Blocked && s.tracked(r.ID) != nil && s.random.IntN(4) == 0:
		s.cancelRequest(r.ID)
	case r.Blocked:
		_, err = s.Portal.Retry(s.t.Context(), Admin, r.ID)
		if workflow.ReasonOf(err) == workflow.ReasonRequestMerging {
			// If the response to a merge was lost, the request stays locked for as long as that call could take.
			s.Advance(time.Minute)
		}
	case r.State == workflow.Open:
		s.approveAs(secOps2, s.Request(r.ID))
	case strings.Contains(r.Explanation, "may not be protected"):
		// This only skips an hour's wait. Without it, fastForwardUntil gets there too.
		s.Advance(61 * time.Minute)
	default:
		// This is refused unless a step is waiting for confirmation.
		_, err = s.Portal.Confirm(s.t.Context(), SecOps2, r.ID, r.Step)
	}
	s.succeeded(err)
}

// fastForwardUntil waits for a condition. Meanwhile it advances the portal's clock and runs its waiting jobs,
// because the portal's own delays are a minute or more.
func (s *simulation) fastForwardUntil(met func() bool) bool {
	defer func() { s.failureLog.events = s.Events() }()
	defer s.now()
	return Eventually(func() bool {
		if met() {
			return true
		}
		s.retryJobs()
		s.Advance(2 * time.Minute)
		time.Sleep(150 * time.Millisecond)
		return false
	})
}

// retryJobs makes every waiting job due now. River uses the real clock, so advancing the portal's clock does not do
// that.
func (s *simulation) retryJobs() {
	Must(s.t, s.DB.Write(s.t.Context(), func(tx store.Tx) error {
		_, err := tx.SQL().ExecContext(s.t.Context(), `UPDATE river_job SET state = 'available', scheduled_at = created_at
			WHERE state IN ('available', 'scheduled', 'retryable')`)
		return err
	}))
}

// counters count what the seeds did, to show that a passing run was not idle.
type counters struct {
	mu     sync.Mutex
	counts map[string]int
}

func (c *counters) add(what string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.counts == nil {
		c.counts = map[string]int{}
	}
	c.counts[what]++
}

func (c *counters) String() string {
	var parts []string
	for _, what := range slices.Sorted(maps.Keys(c.counts)) {
		parts = append(parts, fmt.Sprint(c.counts[what], " ", what))
	}
	return strings.Join(parts, ", ")
}
