package simulation

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/gitwriter/forge"
	"countersign/gitwriter/forge/forgetest"
	"countersign/gitwriter/forge/plaingit"
	"countersign/portal"
	. "countersign/portal/portaltest"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed")
	seeds     = flag.Uint64("seeds", 3, "how many seeds to run")
)

func TestGuarantees(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			s := newSimulation(t, seed)
			for range 45 {
				s.act()
			}
			s.settle()
			s.check()
		})
	}
}

type simulation struct {
	*World
	ledger
	t      *testing.T
	random *rand.Rand
	// host is nil on plain git.
	host   *forgetest.Fake
	faults *faults
}

const brokenRule = `package countersign
warn contains {"rule": "x", "message": "x"} if { startswith(input.name, "broken"); to_number(input.name) > 1 }`

func newSimulation(t *testing.T, seed uint64) *simulation {
	s := &simulation{t: t, random: rand.New(rand.NewPCG(seed, 1)), faults: &faults{random: rand.New(rand.NewPCG(seed, 2)), percent: 10}}
	s.World = New(t, func(w *World) {
		w.SetPolicy(map[string]string{"broken.rego": brokenRule})
		switch seed % 6 {
		case 2:
			s.host = forgetest.NewGitLab(t, w.Remote)
		case 3:
			s.host = forgetest.NewGitHub(t, w.Remote)
		}
		if s.host != nil {
			s.host.SetMergeMethod(pick(s, s.host.Methods()))
		}
		w.NewForge = func(git *gitwriter.Repository) forge.Forge {
			if s.host != nil {
				return faulty{s.host.NewForge(), s.faults}
			}
			return faulty{plaingit.New(git), s.faults}
		}
	})
	return s
}

func pick[T any](s *simulation, from []T) T { return from[s.random.IntN(len(from))] }

func (s *simulation) act() {
	pick(s, []func(){
		s.create, s.create, s.create, s.resubmit, s.edit, s.remove, s.remove, s.revise, s.revise, s.cancel,
		s.approve, s.approve, s.approve, s.approve, s.approve, s.approveStale, s.confirm,
		s.pushToTarget, s.pushToBranch, s.restart,
	})()
	time.Sleep(time.Duration(s.random.IntN(40)) * time.Millisecond)
}

// expect lets a refusal pass, and no other error.
func (s *simulation) expect(err error) bool {
	if err != nil && portal.KindOf(err) == "" {
		s.t.Fatal(err)
	}
	return err == nil
}

var awkwardTexts = []string{"null", "a\"\n---\napiVersion: v1\nkind: ConfigMap", "/approve\n@all Closes #1", "${aws:username}", "1e3"}

func (s *simulation) requester() portal.Actor { return pick(s, []portal.Actor{Dev1, Dev1, SecOps1}) }

func (s *simulation) create() {
	name := fmt.Sprint(pick(s, []string{"name-", "name-", "name-", "name-", "broken-"}), s.random.IntN(6))
	draft := Queue(name)
	if s.random.IntN(3) == 0 {
		draft = Role(name, pick(s, []string{"sqs:SendMessage", "sqs:ReceiveMessage", "*"}), QueueARN("elsewhere"))
	}
	draft.Inputs["description"], draft.Reason = pick(s, awkwardTexts), pick(s, awkwardTexts)
	s.submit(submission{s.requester(), draft, fmt.Sprint("key-", s.random.Uint64())})
}

func (s *simulation) submit(sent submission) {
	if r, err := s.Portal.Submit(s.t.Context(), sent.by, sent.draft, sent.key); s.expect(err) {
		s.accepted(s.t, sent, r)
	}
}

func (s *simulation) resubmit() {
	if len(s.requests) > 0 {
		s.submit(pick(s, s.requests).submission)
	}
}

func (s *simulation) onResource(draft func(portal.Resource) portal.Draft) {
	page, err := s.Portal.Resources(s.t.Context(), Dev1, portal.ResourceFilter{})
	if s.expect(err) && len(page.Items) > 0 {
		s.submit(submission{s.requester(), draft(pick(s, page.Items)), fmt.Sprint("key-", s.random.Uint64())})
	}
}

func (s *simulation) edit() {
	s.onResource(func(r portal.Resource) portal.Draft {
		return Edit(r.ID, catalog.Answers{"description": pick(s, awkwardTexts)})
	})
}

func (s *simulation) remove() {
	s.onResource(func(r portal.Resource) portal.Draft {
		return With(Removal(r.ID), portal.Terms{Destroy: s.random.IntN(2) == 0, Confirm: r.Name})
	})
}

func (s *simulation) unfinished() []portal.RequestRow {
	page, err := s.Portal.Requests(s.t.Context(), Admin, portal.RequestFilter{Filter: portal.Filter{Limit: 200}})
	Must(s.t, err)
	return slices.DeleteFunc(page.Items, func(r portal.RequestRow) bool { return r.State.Finished() })
}

func (s *simulation) onRequest(do func(*portal.Request)) {
	if rows := s.unfinished(); len(rows) > 0 {
		do(s.Request(pick(s, rows).ID))
	}
}

func (s *simulation) revise() {
	s.onRequest(func(r *portal.Request) {
		by := s.requester()
		if _, err := s.Portal.Revise(s.t.Context(), by, r.ID, portal.Amendment{Inputs: catalog.Answers{"description": pick(s, awkwardTexts)}}); s.expect(err) {
			s.revised(r, by)
		}
	})
}

func (s *simulation) cancel() {
	s.onRequest(func(r *portal.Request) {
		_, err := s.Portal.Cancel(s.t.Context(), Dev1, r.ID)
		s.expect(err)
	})
}

func (s *simulation) approve() {
	s.onRequest(func(r *portal.Request) {
		s.approveAs(pick(s, []portal.Actor{SecOps2, SecOps2, SecOps1, SecOps1, Dev1, Admin}), r)
	})
}

// approveStale approves from a page that was loaded before a revision.
func (s *simulation) approveStale() {
	if len(s.stale) > 0 {
		s.approveAs(SecOps2, pick(s, s.stale))
	}
}

func (s *simulation) approveAs(by portal.Actor, seen *portal.Request) {
	if _, err := s.Portal.Review(s.t.Context(), by, seen.ID, portal.Approve, seen.Digest, ""); s.expect(err) {
		s.approved(seen, by)
	}
}

func (s *simulation) confirm() {
	s.onRequest(func(r *portal.Request) {
		_, err := s.Portal.Confirm(s.t.Context(), SecOps2, r.ID, r.Step)
		s.expect(err)
	})
}

func (s *simulation) push(branch, path string) {
	s.Remote.Commit(branch, map[string]string{path: fmt.Sprintln(s.random.Uint64())})
}

func (s *simulation) pushToTarget() { s.push("main", fmt.Sprint("notes/", s.random.IntN(3), ".txt")) }

func (s *simulation) pushToBranch() {
	s.onRequest(func(r *portal.Request) {
		if r.MergeRequest != nil && r.State == portal.Open {
			s.push(r.MergeRequest.Branch, smuggled)
		}
	})
}

func (s *simulation) restart() {
	s.Stop()
	s.Start()
}

// settle ends the faults, and does what each request asks of people until none is left.
func (s *simulation) settle() {
	s.faults.end()
	ctx := s.t.Context()
	var left []portal.RequestRow
	settled := Eventually(func() bool {
		left = s.unfinished()
		for _, row := range left {
			var err error
			switch r := s.Request(row.ID); {
			case r.State == portal.Outdated || r.State == portal.Failed || r.Blocked && r.Can.Retry && s.random.IntN(4) == 0:
				_, err = s.Portal.Cancel(ctx, Dev1, r.ID)
			case r.Blocked:
				_, err = s.Portal.Retry(ctx, Admin, r.ID)
			case r.State == portal.Open:
				s.approveAs(SecOps2, r)
			case r.Action == portal.Delete && len(r.Steps) == 0 && s.isHeldBack(r):
				s.Advance(61 * time.Minute)
			default:
				_, err = s.Portal.Confirm(ctx, SecOps2, r.ID, r.Step)
			}
			s.expect(err)
		}
		time.Sleep(100 * time.Millisecond)
		return len(left) == 0 && len(s.unprotected()) == 0
	})
	if !settled {
		for _, r := range left {
			s.t.Errorf("guarantee 5: %s (%s) stays %s: %s", r.ID, r.Title, r.State, r.Standing)
		}
		s.t.Fatalf("guarantee 7: left unprotected: %v", s.unprotected())
	}
}

// faults fails calls to the forge, before or after they take effect.
type faults struct {
	mu      sync.Mutex
	random  *rand.Rand
	percent int
}

var errFault = errors.New("connection reset")

func (f *faults) end() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.percent = 0
}

func spoil[T any](f *faults, call func() (T, error)) (none T, err error) {
	f.mu.Lock()
	fails, after := f.random.IntN(100) < f.percent, f.random.IntN(2) == 0
	f.mu.Unlock()
	if !fails {
		return call()
	}
	if after {
		_, _ = call()
	}
	return none, errFault
}

type faulty struct {
	forge.Forge
	faults *faults
}

func (f faulty) Publish(ctx context.Context, ref forge.Ref, text forge.Text) (forge.MergeRequest, error) {
	return spoil(f.faults, func() (forge.MergeRequest, error) { return f.Forge.Publish(ctx, ref, text) })
}

func (f faulty) Get(ctx context.Context, ref forge.Ref) (forge.MergeRequest, error) {
	return spoil(f.faults, func() (forge.MergeRequest, error) { return f.Forge.Get(ctx, ref) })
}

func (f faulty) Merge(ctx context.Context, ref forge.Ref, order forge.Order) (gitwriter.SHA, error) {
	return spoil(f.faults, func() (gitwriter.SHA, error) { return f.Forge.Merge(ctx, ref, order) })
}

func (f faulty) SetStatus(ctx context.Context, commit gitwriter.SHA, status forge.Status) error {
	_, err := spoil(f.faults, func() (struct{}, error) { return struct{}{}, f.Forge.SetStatus(ctx, commit, status) })
	return err
}

func (f faulty) Close(ctx context.Context, ref forge.Ref) error {
	_, err := spoil(f.faults, func() (struct{}, error) { return struct{}{}, f.Forge.Close(ctx, ref) })
	return err
}
