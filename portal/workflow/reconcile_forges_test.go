package workflow_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/gitwriter/forge"
	"countersign/gitwriter/forge/forgetest"
	"countersign/gitwriter/gittest"
	. "countersign/portal/portaltest"
	"countersign/portal/workflow"
)

// hosted is a portal whose repository is on a forge.
type hosted struct {
	*World
	host *forgetest.Fake
	t    *testing.T
}

type newHost func(testing.TB, *gittest.Remote) *forgetest.Fake

func newHosted(t *testing.T, start newHost, setUp ...func(*World)) (h hosted) {
	h.t = t
	h.World = New(t, append(setUp, func(w *World) {
		h.host = start(t, w.Remote)
		h.host.Protect(forgetest.Protection{})
		w.NewForge = func(*gitwriter.Repository) forge.Forge { return h.host.NewForge() }
	})...)
	return h
}

func onEachForge(t *testing.T, test func(*testing.T, hosted)) {
	t.Parallel()
	for name, start := range map[string]newHost{"GitLab": forgetest.NewGitLab, "GitHub": forgetest.NewGitHub} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newHosted(t, start))
		})
	}
}

// mergeRequest returns the request's one merge request.
func (h hosted) mergeRequest(r *workflow.Request) forgetest.Request {
	h.t.Helper()
	found := slices.DeleteFunc(h.host.Requests(), func(mr forgetest.Request) bool {
		return mr.Branch != workflow.BranchPrefix+r.ID
	})
	if len(found) != 1 {
		h.t.Fatalf("%s has the merge requests %v", r.ID, found)
	}
	return found[0]
}

func (h hosted) awaitVerdict(commit gitwriter.SHA, state forge.StatusState) {
	h.t.Helper()
	var statuses []forge.CommitStatus
	adapter := h.host.NewForge()
	if !Eventually(func() bool {
		statuses, _ = adapter.Statuses(h.t.Context(), commit)
		return slices.ContainsFunc(statuses, func(s forge.CommitStatus) bool {
			return s.Context == "countersign/approval" && s.State == state
		})
	}) {
		h.t.Fatalf("the portal's status never became %s: %v", state, statuses)
	}
}

func (h hosted) awaitStanding(r *workflow.Request, says string) {
	h.t.Helper()
	h.AwaitThat(r.ID, "says "+says, func(r *workflow.Request) bool { return strings.Contains(r.Explanation, says) })
}

func TestUsersTextDoesNothingOnTheForge(t *testing.T) {
	onEachForge(t, func(t *testing.T, h hosted) {
		const hostile = "Hi\r\n/approve\n```\n/merge\n~~~\r/target_branch other\n@all Closes #1"
		draft := Draft("aws-sqs-queue", catalog.Answers{"name": "closes-1", "description": hostile})
		draft.Reason = hostile
		author := Dev1
		author.Name = "@all\n/approve"
		r := h.Submit(author, draft)
		description := h.mergeRequest(r).Description
		Contains(t, description, "/requests/"+r.ID, "Approvals needed\n\n```text\n 1 from SecOps", r.Digest)
		_, err := h.Portal.Review(t.Context(), SecOps2, r.ID, workflow.Approve, r.Digest, hostile)
		Must(t, err)
		h.Await(r.ID, workflow.Merged)
		if after := h.mergeRequest(r).Description; after != description {
			t.Errorf("the approval changed the description to:\n%s", after)
		}
		if effects := h.host.Effects(); len(effects) > 0 {
			t.Errorf("the text %v", effects)
		}
	})
}

func TestAMergeRequestSaysWhatIsGranted(t *testing.T) {
	onEachForge(t, func(t *testing.T, h hosted) {
		r := h.Submit(Dev1, Role("janitor", "sqs:PurgeQueue", QueueARN("orders")))
		Contains(t, h.mergeRequest(r).Description, "The role janitor would be able to purge the queue orders")
	})
}

func TestARequestFromAnEditorIsMarkedOnTheForgeAndInTheAuditLog(t *testing.T) {
	t.Parallel()
	h := newHosted(t, forgetest.NewGitLab)
	draft := Queue("orders")
	draft.Via = workflow.ViaMCP
	marked, plain := h.Submit(Dev1, draft), h.Submit(Dev1, Queue("invoices"))
	const mark = "Made through countersign mcp"
	Contains(t, h.mergeRequest(marked).Description, mark)
	h.Await(h.Approve(SecOps2, marked).ID, workflow.Merged)
	log := exportAudit(t, h.World)
	if strings.Count(log, mark) != 1 || strings.Contains(h.mergeRequest(plain).Description, mark) {
		t.Errorf("not exactly one request is marked:\n%s", log)
	}
	verifyAudit(t, h.World, log, 1)
}

func TestRequestsThatShareAFileMergeUnderEveryMethod(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		start  newHost
		method forgetest.Method
	}{
		{forgetest.NewGitLab, forgetest.FastForward}, {forgetest.NewGitLab, forgetest.MergeCommit},
		{forgetest.NewGitHub, forgetest.Squash},
	} {
		t.Run(string(c.method), func(t *testing.T) {
			t.Parallel()
			h := newHosted(t, c.start)
			h.host.SetMergeMethod(c.method)
			for _, r := range approveAtOnce(t, h.World, 3) {
				r = h.Await(r.ID, workflow.Merged)
				if r.Bypass != "" || h.mergeRequest(r).Landed != r.Landed {
					t.Errorf("%s landed as %s: %s", r.Name, r.Landed, r.Bypass)
				}
			}
			if index := h.File("dev/payments/kustomization.yaml"); strings.Count(index, "aws-sqs-queue-") != 3 {
				t.Errorf("the index is:\n%s", index)
			}

			// Its commit was built six hours before it is approved.
			r := h.Submit(Dev1, temporaryRole("debug"))
			if c.method == forgetest.FastForward {
				h.Advance(6 * time.Hour)
			}
			r = h.Await(h.Approve(SecOps2, r).ID, workflow.Merged)
			if left := h.Resource(r.Resource).ExpiresAt.Sub(r.UpdatedAt); left.Round(time.Hour) != 4*time.Hour {
				t.Errorf("it expires %s after the merge", left)
			}
		})
	}
}

func TestARejectionWhileChecksRunStopsTheMerge(t *testing.T) {
	onEachForge(t, func(t *testing.T, h hosted) {
		r := h.Submit(SecOps1, Queue("orders"))
		base, head := h.Remote.Head("main"), h.Remote.Head(r.MergeRequest.Branch)
		h.host.PostStatus(head, forge.CommitStatus{Context: "ci/plan", State: forge.StatusPending})
		h.host.Approve(h.mergeRequest(r).Number)
		Contains(t, h.Request(r.ID).Explanation, "1 approval from SecOps")
		h.awaitStanding(h.Approve(SecOps2, r), "waiting for the repository")
		h.awaitVerdict(head, forge.StatusSuccess)
		_, err := h.Portal.Review(t.Context(), SecOps2, r.ID, workflow.Reject, r.Digest, "Not this one.")
		Must(t, err)
		h.host.PostStatus(head, forge.CommitStatus{Context: "ci/plan", State: forge.StatusSuccess})
		h.awaitVerdict(head, forge.StatusFailure)
		if !Eventually(func() bool { return h.mergeRequest(r).State == forge.Closed }) || h.Remote.Head("main") != base {
			t.Errorf("the merge request is %s, and main moved to %s", h.mergeRequest(r).State, h.Remote.Head("main"))
		}
	})
}

func TestFailingCallsRepeatNothing(t *testing.T) {
	onEachForge(t, func(t *testing.T, h hosted) {
		h.host.FailNext(forgetest.Failure{Call: forgetest.OpenCall, After: true})
		h.host.FailNext(forgetest.Failure{Call: forgetest.MergeCall, Times: 2, Status: http.StatusMethodNotAllowed})
		r := h.Land(Dev1, Queue("early"))
		h.host.FailNext(forgetest.Failure{Call: forgetest.MergeCall, After: true})
		for _, r := range []*workflow.Request{r, h.Land(Dev1, Queue("lost"))} {
			if h.mergeRequest(r).Landed != r.Landed || r.Bypass != "" || Count(r, workflow.EventMerged) != 1 {
				t.Errorf("%s: %+v", r.Name, r.Timeline)
			}
		}
		h.host.SetDown(true)
		r, err := h.Portal.Submit(t.Context(), Dev1, Queue("outage"), "")
		Must(t, err)
		h.awaitStanding(h.Approve(SecOps2, r), "keeps trying")
		h.host.SetDown(false)
		h.mergeRequest(h.Await(r.ID, workflow.Merged))
	})
}

func TestWhatPeopleDoOnTheForgeIsNoticed(t *testing.T) {
	onEachForge(t, func(t *testing.T, h hosted) {
		closed, retargeted, pushed := h.Submit(Dev1, Queue("closed")), h.Submit(Dev1, Queue("retargeted")),
			h.Submit(Dev1, Queue("pushed"))
		closedHead := h.host.Remote().Head(closed.MergeRequest.Branch)
		h.host.Close(h.mergeRequest(closed).Number)
		Contains(t, h.Await(closed.ID, workflow.Cancelled).Explanation, "closed on the forge")
		h.awaitVerdict(closedHead, forge.StatusFailure)

		h.host.Commit("other", map[string]string{"other.txt": "x"})
		h.host.Retarget(h.mergeRequest(retargeted).Number, "other")
		h.awaitStanding(h.Approve(SecOps2, retargeted), "now targets other")

		widened := h.host.Commit(pushed.MergeRequest.Branch, map[string]string{"dev/payments/admin.yaml": "kind: Role\n"})
		h.awaitStanding(h.Approve(SecOps2, pushed), "Someone else pushed")
		h.awaitVerdict(widened, forge.StatusFailure)
		h.host.Merge(h.mergeRequest(pushed).Number)
		Contains(t, h.Await(pushed.ID, workflow.Merged).Bypass, "not what was approved")

		h.host.Retarget(h.mergeRequest(retargeted).Number, "main")
		h.Await(retargeted.ID, workflow.Merged)

		unapproved := h.Submit(Dev1, Queue("unapproved"))
		h.host.Merge(h.mergeRequest(unapproved).Number)
		unapproved = h.Await(unapproved.ID, workflow.Merged)
		if Count(unapproved, workflow.EventBypassed) != 1 || !Eventually(func() bool {
			return strings.Contains(fmt.Sprint(h.Mailbox.Received("secops", workflow.NotifyAlert)), unapproved.ID)
		}) {
			t.Errorf("the bypass was not reported once: %+v", unapproved.Timeline)
		}
	})
}

func TestAWebhookPollsAtOnceAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	h := newHosted(t, forgetest.NewGitLab, func(w *World) { w.Options.PollInterval = time.Hour })
	r := h.Submit(Dev1, Queue("orders"))
	h.host.Merge(h.mergeRequest(r).Number)
	Refused(t, h.Portal.Webhook("infra", http.Header{"X-Gitlab-Token": {"wrong"}}, nil), workflow.Forbidden, "secret")
	for range 3 {
		Must(t, h.Portal.Webhook("infra", http.Header{"X-Gitlab-Token": {forgetest.WebhookSecret}},
			[]byte(`{"object_attributes": {"state": "opened"}}`)))
		r = h.Await(r.ID, workflow.Merged)
	}
	if Count(r, workflow.EventBypassed) != 1 {
		t.Errorf("the timeline is %+v", r.Timeline)
	}
}

func TestMergeRequestsOfALostDatabaseAreClosed(t *testing.T) {
	onEachForge(t, func(t *testing.T, h hosted) {
		r := h.Submit(Dev1, Queue("orders"))
		h.Stop()
		h.LoseDatabase()
		h.Start()
		if !Eventually(func() bool { return h.mergeRequest(r).State == forge.Closed && len(h.Remote.Branches()) == 1 }) {
			t.Errorf("it is %s, beside the branches %v", h.mergeRequest(r).State, h.Remote.Branches())
		}
	})
}

func TestEachNewGitLabPipelineWaitsForTheApproval(t *testing.T) {
	t.Parallel()
	h := newHosted(t, forgetest.NewGitLab)
	r := h.Submit(Dev1, Queue("orders"))
	number := h.mergeRequest(r).Number
	for _, kind := range []forgetest.PipelineKind{
		forgetest.BranchPipeline, forgetest.MergeRequestPipeline, forgetest.MergedResultsPipeline,
	} {
		h.host.RunPipeline(number, kind)
		if !Eventually(func() bool { return !h.host.Mergeable(number) }) {
			t.Fatalf("after a %s pipeline it can be merged without approval", kind)
		}
	}
	h.Await(h.Approve(SecOps2, r).ID, workflow.Merged)
}

func TestAForgeThatIsBrieflyBehindIsWaitedFor(t *testing.T) {
	t.Parallel()
	h := newHosted(t, forgetest.NewGitLab)
	h.host.HideNewBranches(1000)
	r, err := h.Portal.Submit(t.Context(), Dev1, Queue("orders"), "")
	Must(t, err)
	h.awaitStanding(h.Approve(SecOps2, r), "waiting for the forge to notice its branch")
	h.host.HideNewBranches(0)
	h.Await(r.ID, workflow.Merged)
	if strings.Contains(h.Log(), "job failed") {
		t.Errorf("the wait was logged as a failure:\n%s", h.Log())
	}
}

func TestOnlyTheReplicaWithTheTurnPollsTheForge(t *testing.T) {
	t.Parallel()
	h := newHosted(t, forgetest.NewGitHub)
	r := h.Submit(Dev1, Queue("orders"))
	h.Stop()
	h.StartWithoutJobs()
	unlock, err := h.DB.Lock(t.Context(), "poll") // as another replica would
	Must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- h.Portal.Run(ctx) }()
	defer func() { stop(); Must(t, <-done) }()

	// Each commit that the portal indexes takes a poll of git, which every replica still makes.
	pollGit := func(times int) {
		for range times {
			head := h.Remote.Commit("main", map[string]string{"notes.txt": string(h.Remote.Head("main"))})
			h.AwaitThat(r.ID, "has seen main move", func(*workflow.Request) bool {
				indexed, err := h.DB.Read(ctx).Indexed("infra")
				return err == nil && indexed == string(head)
			})
		}
	}
	pollGit(2)
	h.host.Close(h.mergeRequest(r).Number)
	pollGit(3)
	if state := h.Request(r.ID).State; state != workflow.Open {
		t.Errorf("it polled out of turn: the request is %s", state)
	}
	unlock()
	h.Await(r.ID, workflow.Cancelled)
}
