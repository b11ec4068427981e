package workflow_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/gitwriter/forge"
	"countersign/gitwriter/forge/plaingit"
	"countersign/gitwriter/gittest"
	. "countersign/portal/portaltest"
	"countersign/portal/workflow"
)

// approveAtOnce submits queues and then approves them all at the same moment.
func approveAtOnce(t *testing.T, w *World, count int) []*workflow.Request {
	requests := make([]*workflow.Request, count)
	for _, step := range []func(int) error{
		func(i int) (err error) {
			requests[i], err = w.Portal.Submit(t.Context(), Dev1, Queue(fmt.Sprint("queue-", i)), "")
			return err
		},
		func(i int) error { return approval(t, w, SecOps2, requests[i]) },
	} {
		var all sync.WaitGroup
		errs := make([]error, count)
		for i := range count {
			all.Go(func() { errs[i] = step(i) })
		}
		all.Wait()
		Must(t, errors.Join(errs...))
	}
	return requests
}

func TestFiftyRequestsThatShareAFileAllMerge(t *testing.T) {
	t.Parallel()
	w := New(t)
	for _, r := range approveAtOnce(t, w, 50) {
		r = w.Await(r.ID, workflow.Merged)
		if Count(r, workflow.EventApproved) != 1 || Count(r, workflow.EventMerged) != 1 {
			t.Errorf("%s: %+v", r.Name, r.Timeline)
		}
	}
	index, _ := w.Remote.Read("main", "dev/payments/kustomization.yaml")
	for i := range 50 {
		if n := strings.Count(index, fmt.Sprintf("aws-sqs-queue-queue-%d.yaml", i)); n != 1 {
			t.Errorf("queue %d is listed %d times", i, n)
		}
	}
	if commits := w.Remote.Git("rev-list", "--count", "main"); commits != "51" {
		t.Errorf("main has %s commits, want 51", commits)
	}
	w.Events()
}

func TestTwoRequestsCannotShareTheLastOfAQuota(t *testing.T) {
	t.Parallel()
	w := New(t, func(w *World) { w.SetPolicy(Setting(t, "quota: 500", "quota: 1")) })
	var states []workflow.State
	for _, r := range approveAtOnce(t, w, 2) {
		r = w.AwaitThat(r.ID, "is decided", func(r *workflow.Request) bool { return r.State != workflow.Approved })
		states = append(states, r.State)
		if r.State == workflow.Open {
			Contains(t, r.Explanation, "Policy now denies it")
		}
	}
	slices.Sort(states)
	if !slices.Equal(states, []workflow.State{workflow.Merged, workflow.Open}) {
		t.Errorf("the requests are %v", states)
	}
}

func TestPolicyIsAskedAgainBeforeTheMerge(t *testing.T) {
	t.Parallel()
	w := New(t)
	stricter, broken := w.Submit(Dev1, Queue("stricter")), w.Submit(Dev1, Queue("broken"))
	base := w.Remote.Head("main")
	w.Stop()
	w.SetPolicy(map[string]string{"more.rego": `package countersign
approvals contains {"group": "secops", "count": 2} if input.name == "stricter"
warn contains {"rule": "x", "message": "x"} if { startswith(input.name, "broken"); to_number(input.name) > 1 }`})
	w.Start()
	w.Approve(SecOps2, stricter)
	w.Approve(SecOps2, broken)
	Contains(t, w.Await(stricter.ID, workflow.Open).Explanation, "1 more approval from SecOps")
	Contains(t, w.AwaitThat(broken.ID, "is blocked", func(r *workflow.Request) bool { return r.Blocked }).Explanation,
		"Policy could not decide", "more.rego")
	_, err := w.Portal.Submit(t.Context(), Dev1, Queue("broken-too"), "")
	Refused(t, err, workflow.Unavailable, "Policy could not decide")
	if w.Remote.Head("main") != base {
		t.Error("something merged")
	}
}

func TestAnotherPersonsPushBlocksTheMergeUntilItIsDiscarded(t *testing.T) {
	t.Parallel()
	w := New(t)
	r := w.Submit(Dev1, Queue("orders"))
	base := w.Remote.Head("main")
	foreign := w.Remote.Commit(r.MergeRequest.Branch, map[string]string{"dev/payments/admin.yaml": "kind: Role\n"})
	w.Approve(SecOps2, r)
	r = w.AwaitThat(r.ID, "is blocked", func(r *workflow.Request) bool { return r.Blocked })
	Contains(t, r.Explanation, "Someone else pushed commit "+foreign.Short())
	if w.Remote.Head("main") != base || w.Remote.Head(r.MergeRequest.Branch) != foreign {
		t.Fatal("the portal merged, or overwrote the commit unasked")
	}
	_, err := w.Portal.Retry(t.Context(), Dev1, r.ID)
	Must(t, err)
	w.Await(r.ID, workflow.Merged)
	if _, landed := w.Remote.Read("main", "dev/payments/admin.yaml"); landed {
		t.Error("the foreign file reached main")
	}
}

func TestACommitFromBeforeTheMergeRequestOpenedCanBeDiscardedToo(t *testing.T) {
	onEachForge(t, func(t *testing.T, h hosted) {
		h.Stop()
		h.StartWithoutJobs()
		r, err := h.Portal.Submit(t.Context(), Dev1, Queue("orders"), "")
		Must(t, err)
		h.host.Commit(workflow.BranchPrefix+r.ID, map[string]string{"dev/payments/admin.yaml": "kind: Role\n"})
		h.Stop()
		h.Start()
		h.awaitStanding(h.Approve(SecOps2, r), "Someone else pushed")
		_, err = h.Portal.Retry(t.Context(), Dev1, r.ID)
		Must(t, err)
		h.Await(r.ID, workflow.Merged)
		if _, landed := h.Remote.Read("main", "dev/payments/admin.yaml"); landed {
			t.Error("the foreign file reached main")
		}
	})
}

func TestWhatGetsToTheTargetAnotherWayIsReported(t *testing.T) {
	t.Parallel()
	w := New(t)
	r := w.Submit(Dev1, Queue("orders"))
	w.Remote.Git("update-ref", "refs/heads/main", string(w.Remote.Head(r.MergeRequest.Branch)))
	Contains(t, w.Await(r.ID, workflow.Merged).Bypass, "without approval")
	w.Remote.Commit("main", map[string]string{"README.md": "Nobody's concern.\n"})
	edit := w.Remote.Commit("main", map[string]string{QueuePath("orders"): "kind: Queue\n"})
	var alerts []workflow.Alert
	Eventually(func() bool {
		alerts, _ = w.Portal.Alerts(t.Context(), SecOps2)
		return len(alerts) > 0 && alerts[0].Commit == edit
	})
	text := fmt.Sprint(alerts)
	if strings.Contains(text, "README") || !strings.Contains(text, r.ID) || alerts[0].Commit != edit {
		t.Errorf("SecOps see %v", alerts)
	}
	if alerts, _ := w.Portal.Alerts(t.Context(), Dev1); len(alerts) > 0 {
		t.Errorf("a developer sees %v", alerts)
	}
}

func TestARefusalByTheRepositoryShowsItsReasonAndCanBeRetried(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Remote.Hook("pre-receive", "echo 'authors must be at corp.example' >&2; exit 1")
	r, err := w.Portal.Submit(t.Context(), Dev1, Queue("orders"), "")
	Must(t, err)
	Contains(t, w.Await(r.ID, workflow.Failed).Explanation, "authors must be at corp.example", "can retry")
	w.Remote.Hook("pre-receive", "exit 0")
	_, err = w.Portal.Retry(t.Context(), Admin, r.ID)
	Must(t, err)
	w.Approve(SecOps2, w.Await(r.ID, workflow.Open))
	w.Await(r.ID, workflow.Merged)
}

func TestAnUpdateIsOutdatedWhenItsFileChanges(t *testing.T) {
	t.Parallel()
	w := New(t)
	resource := w.Land(Dev1, Queue("orders")).Resource
	slow := w.Submit(Dev1, Edit(resource, catalog.Answers{"description": "Orders to ship."}))
	w.Land(Dev1, Edit(resource, catalog.Answers{"retention_seconds": 1209600}))
	Contains(t, w.Await(slow.ID, workflow.Outdated).Explanation, "changed in the repository")
	Refused(t, approval(t, w, SecOps2, slow), workflow.Conflict, "outdated")

	slow, err := w.Portal.Revise(t.Context(), Dev1, slow.ID, workflow.Amendment{})
	Must(t, err)
	w.Approve(SecOps2, slow)
	w.Await(slow.ID, workflow.Merged)
	manifest, _ := w.Remote.Read("main", QueuePath("orders"))
	Contains(t, manifest, "Orders to ship.", `"1209600"`)
}

// lossyForge loses the answers of its first calls, after they have taken effect.
type lossyForge struct {
	*plaingit.Forge
	published, merged atomic.Bool
}

var errLost = errors.New("connection reset")

func (f *lossyForge) Publish(ctx context.Context, ref forge.Ref, text forge.Text) (forge.MergeRequest, error) {
	mr, err := f.Forge.Publish(ctx, ref, text)
	if err == nil && !f.published.Swap(true) {
		return forge.MergeRequest{}, errLost
	}
	return mr, err
}

func (f *lossyForge) Merge(ctx context.Context, ref forge.Ref, order forge.MergeOptions) (gitwriter.SHA, error) {
	landed, err := f.Forge.Merge(ctx, ref, order)
	if err == nil && !f.merged.Swap(true) {
		return "", errLost
	}
	return landed, err
}

// interruptedForge fails its first merge before it takes effect, and meanwhile someone pushes to the branch.
type interruptedForge struct {
	*plaingit.Forge
	remote *gittest.Remote
	failed atomic.Bool
}

func (f *interruptedForge) Merge(ctx context.Context, ref forge.Ref, order forge.MergeOptions) (gitwriter.SHA, error) {
	if f.failed.Swap(true) {
		return f.Forge.Merge(ctx, ref, order)
	}
	f.remote.Commit(ref.Branch, map[string]string{"foreign.txt": ""})
	return "", errLost
}

func TestAnotherPersonsPushAfterALostMergeCanStillBeDiscarded(t *testing.T) {
	t.Parallel()
	w := New(t, func(w *World) {
		w.NewForge = func(git *gitwriter.Repository) forge.Forge {
			return &interruptedForge{Forge: plaingit.New(git), remote: w.Remote}
		}
	})
	r := w.Approve(SecOps2, w.Submit(Dev1, Queue("orders")))
	w.AwaitThat(r.ID, "is blocked", func(r *workflow.Request) bool { return r.Blocked })
	w.Advance(3 * time.Minute)
	w.AwaitThat(r.ID, "can be retried", func(r *workflow.Request) bool { return r.Can.Retry })
	_, err := w.Portal.Retry(t.Context(), Dev1, r.ID)
	Must(t, err)
	w.Await(r.ID, workflow.Merged)
}

func TestALostAnswerRepeatsNothing(t *testing.T) {
	t.Parallel()
	w := New(t, func(w *World) {
		w.NewForge = func(git *gitwriter.Repository) forge.Forge { return &lossyForge{Forge: plaingit.New(git)} }
	})
	r := w.Land(Dev1, Queue("orders"))
	commits := w.Remote.Git("rev-list", "--count", "main")
	if commits != "2" || r.Bypass != "" || Count(r, workflow.EventMerged) != 1 {
		t.Errorf("main has %s commits; the timeline is %+v", commits, r.Timeline)
	}
}
