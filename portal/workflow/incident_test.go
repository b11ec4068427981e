package workflow_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"countersign/catalog"
	"countersign/gitwriter/forge/forgetest"
	. "countersign/portal/portaltest"
	"countersign/portal/store"
	"countersign/portal/workflow"
)

func onlyIncident(t *testing.T, w *World, kind workflow.IncidentKind) workflow.Incident {
	t.Helper()
	incidents := w.Incidents()
	if len(incidents) != 1 || incidents[0].Kind != kind {
		t.Fatalf("the incidents are %+v, want one of kind %s", incidents, kind)
	}
	return incidents[0]
}

func awaitReset(w *World, id string) *workflow.Request {
	return w.AwaitThat(id, "is back in review", func(r *workflow.Request) bool {
		return r.State == workflow.Open && Count(r, workflow.EventApprovalsReset) == 1 && len(r.Reviews) == 0
	})
}

// approvedRole returns a role that is approved, and waits for a queue that is not.
func approvedRole(w *World) (queue, role *workflow.Request) {
	queue = w.Submit(Dev1, Queue("orders"))
	role = w.Approve(SecOps2, w.Submit(Dev1, consumer("worker", "orders")))
	return queue, w.AwaitThat(role.ID, "waits", func(r *workflow.Request) bool {
		return strings.Contains(r.Explanation, "merges after")
	})
}

func reject(t *testing.T, w *World, r *workflow.Request) {
	t.Helper()
	_, err := w.Portal.Review(t.Context(), SecOps2, r.ID, workflow.Reject, r.Digest, "Too broad.")
	Must(t, err)
}

// extendedQueue returns a queue that would have been destroyed by now, had its last change not removed its lifetime.
func extendedQueue(w *World) (resource string) {
	resource = w.Land(Dev1, With(Queue("orders"), workflow.Terms{
		TTL: "4h", OnExpiry: "destroy", Confirm: "orders",
	})).Resource
	w.Land(Dev1, With(Edit(resource, nil), workflow.Terms{TTL: "none"}))
	return resource
}

func forceBack(w *World) { w.Remote.Git("update-ref", "refs/heads/main", "main^") }

func awaitExpiryReview(t *testing.T, w *World, resource string) *workflow.Request {
	t.Helper()
	review := w.Request(awaitRemovalRequest(w, resource).ID)
	if review.State != workflow.Open || review.Policy.Automatic != "" {
		t.Fatalf("the removal is %s, approved by %q", review.State, review.Policy.Automatic)
	}
	asked := func(n workflow.Notification) bool { return n.Request == review.ID }
	if !Eventually(func() bool {
		return slices.ContainsFunc(w.Mailbox.Received("secops", workflow.NotifyReviewRequested), asked)
	}) {
		t.Error("SecOps were not asked about the removal")
	}
	return review
}

func TestABranchForcedBackStartsNoDestroy(t *testing.T) {
	t.Parallel()
	for name, force := range map[string]func(*World){
		"while running": forceBack,
		"while stopped, with the clone lost": func(w *World) {
			w.Stop()
			forceBack(w)
			w.Git.Dir += "-new"
			w.Start()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := New(t)
			resource := extendedQueue(w)
			w.Advance(5 * time.Hour)
			force(w)
			review := awaitExpiryReview(t, w, resource)
			Contains(t, review.RequiredApprovals[0].Reason, "history of infra was rewritten")
			Contains(t, w.AwaitNotification("secops", workflow.NotifyAlert).Text, "does not follow from",
				"no longer count", "3. Acknowledge")
			Must(t,
				w.Portal.AcknowledgeIncident(t.Context(), SecOps1, onlyIncident(t, w, store.HistoryRewritten).ID, "A mistake."))
			reject(t, w, review)
			Contains(t, w.File(QueuePath("orders")), "deletion-policy: retain")
		})
	}
}

func TestAcknowledgingRestoresOnlyTheLifetimesThatWereLastApproved(t *testing.T) {
	t.Parallel()
	w := New(t)
	untouched := w.Land(Dev1, temporaryRole("debug")).Resource
	revived := extendedQueue(w)
	forceBack(w)
	Must(t, w.Portal.Refresh(t.Context()))
	id := onlyIncident(t, w, store.HistoryRewritten).ID
	Refused(t, w.Portal.AcknowledgeIncident(t.Context(), Admin, id, "Fine."), workflow.Forbidden, "Only SecOps")
	Refused(t, w.Portal.AcknowledgeIncident(t.Context(), SecOps1, id, " "), workflow.Invalid, "comment")
	Must(t, w.Portal.AcknowledgeIncident(t.Context(), SecOps1, id, "It was meant."))
	Refused(t, w.Portal.AcknowledgeIncident(t.Context(), SecOps2, id, "Fine."), workflow.Conflict, "secops1 has already")
	events := w.Events()
	last := events[len(events)-1]
	if last.Kind != string(workflow.EventIncidentAcknowledged) || last.ActorID != SecOps1.ID || len(w.Incidents()) > 0 {
		t.Errorf("the audit log ends with %+v, and these are open: %v", last, w.Incidents())
	}
	w.Advance(5 * time.Hour)
	w.AwaitResource(untouched, "is removed", removed)
	Contains(t, awaitExpiryReview(t, w, revived).RequiredApprovals[0].Reason, "not the one that was last approved")
}

func TestPuttingProtectionBackApprovesNoLifetime(t *testing.T) {
	t.Parallel()
	w := New(t)
	resource := w.Land(Dev1, With(Queue("orders"), workflow.Terms{
		TTL: "4h", OnExpiry: "destroy", Confirm: "orders",
	})).Resource
	// latest waits until the resource has this many requests, and returns the id of the newest.
	latest := func(count int) string {
		detail := w.AwaitResource(resource, "has a new request", func(r *workflow.ResourceDetail) bool {
			return len(r.Requests) == count
		})
		return detail.Requests[0].ID
	}
	removal := w.Approve(SecOps2, w.Submit(Dev1, With(Removal(resource), destroyOrders)))
	w.AwaitThat(removal.ID, "has merged a step", func(r *workflow.Request) bool {
		return Count(r, workflow.EventStepMerged) == 1
	})
	unprotected := w.Remote.Head("main")
	_, err := w.Portal.Cancel(t.Context(), Dev1, removal.ID)
	Must(t, err)
	w.Await(latest(3), workflow.Merged)
	w.Land(Dev1, With(Edit(resource, nil), workflow.Terms{TTL: "none"}))

	w.Remote.Git("update-ref", "refs/heads/main", string(unprotected))
	w.Await(w.Approve(SecOps2, w.Request(latest(5))).ID, workflow.Merged)
	Must(t, w.Portal.AcknowledgeIncident(t.Context(), SecOps1, onlyIncident(t, w, store.HistoryRewritten).ID, "Fine."))
	w.Advance(5 * time.Hour)
	if expiry := w.Request(latest(6)); expiry.State != workflow.Open {
		t.Errorf("the removal at the end of the replaced lifetime is %s: %s", expiry.State, expiry.Explanation)
	}
}

func TestRevertingAnExtensionStartsNoDestroy(t *testing.T) {
	t.Parallel()
	w := New(t)
	resource := extendedQueue(w)
	w.Advance(5 * time.Hour)
	revert := w.Remote.Git("commit-tree", "-p", "main", "-m", `Revert "Update"`, "main^^{tree}")
	w.Remote.Git("update-ref", "refs/heads/main", revert)
	awaitExpiryReview(t, w, resource)
	if len(w.Incidents()) > 0 {
		t.Errorf("a revert is only an outside change, but gave %+v", w.Incidents())
	}
}

func TestARewrittenHistoryEndsApprovalsByPeopleAndByRule(t *testing.T) {
	t.Parallel()
	w := New(t, func(w *World) {
		w.SetPolicy(map[string]string{
			"automatic.rego": "package countersign\nauto_approve contains \"workers\" if input.name == \"automatic\"",
		})
	})
	queue, role := approvedRole(w)
	automatic := w.Await(w.Submit(Dev1, consumer("automatic", "orders")).ID, workflow.Approved)
	w.Push(map[string]string{"notes.txt": "Soon lost."})
	forceBack(w)
	awaitReset(w, role.ID)
	automatic = awaitReset(w, automatic.ID)
	w.Await(w.Approve(SecOps2, queue).ID, workflow.Merged)
	// Policy runs again at each of these, and would approve it.
	w.Await(w.Approve(SecOps2, automatic).ID, workflow.Merged)
	if state := w.Request(role.ID).State; state != workflow.Open {
		t.Errorf("the role that nobody approved again is %s", state)
	}
	verifyAudit(t, w, exportAudit(t, w), 2)
}

// approvedBeforeARewrite returns a role that was approved before an incident, and whose job has not run since.
func approvedBeforeARewrite(t *testing.T, w *World) *workflow.Request {
	t.Helper()
	_, role := approvedRole(w)
	w.Stop()
	w.StartWithoutJobs()
	w.Push(map[string]string{"notes.txt": "Soon lost."})
	forceBack(w)
	Must(t, w.Portal.Refresh(t.Context()))
	onlyIncident(t, w, store.HistoryRewritten)
	return w.Request(role.ID)
}

func TestAMergeByHandJustAfterAnIncidentIsABypass(t *testing.T) {
	onEachForge(t, func(t *testing.T, h hosted) {
		role := approvedBeforeARewrite(t, h.World)
		h.host.Merge(h.mergeRequest(role).Number)
		h.Stop()
		h.Start()
		Contains(t, h.Await(role.ID, workflow.Merged).Bypass, "without approval")
	})
}

func TestACommitThatEqualsAChangeWhoseApprovalsHaveJustEndedIsReported(t *testing.T) {
	t.Parallel()
	w := New(t)
	role := approvedBeforeARewrite(t, w)
	files := map[string]string{}
	for _, file := range role.Files {
		files[file.Path] = *file.New
	}
	w.Push(files)
	alerts, err := w.Portal.Alerts(t.Context(), SecOps2)
	Must(t, err)
	if len(alerts) == 0 || alerts[0].Commit != w.Remote.Head("main") {
		t.Errorf("SecOps were not told of the commit: %+v", alerts)
	}
	w.Stop()
	w.Start()
	w.AwaitThat(role.ID, "has lost its approvals", func(r *workflow.Request) bool {
		return Count(r, workflow.EventApprovalsReset) == 1 && r.State != workflow.Merged
	})
}

func TestAMergeByHandThatIsFetchedWithAForcePushIsABypass(t *testing.T) {
	t.Parallel()
	w := New(t)
	_, role := approvedRole(w)
	w.Push(map[string]string{"notes.txt": "Soon lost."})
	branchHead := w.Remote.Head(role.MergeRequest.Branch)
	w.Stop()
	w.Remote.Git("update-ref", "refs/heads/main", string(branchHead))
	w.Start()
	Contains(t, w.Await(role.ID, workflow.Merged).Bypass, "without approval")

	report, err := w.Portal.EvidenceReport(t.Context(), SecOps2, workflow.EvidenceFilter{}, 0, "")
	Must(t, err)
	rows := report.Items
	if len(rows) != 2 || !strings.Contains(rows[0].Note, "was rewritten") || rows[1].Basis != workflow.BasisBypassed {
		t.Errorf("the evidence report is %+v, want the force push and the bypass", rows)
	}
}

func TestAMergeThatIsForcedAwayBeforeItIsFetchedIsReported(t *testing.T) {
	onEachForge(t, func(t *testing.T, h hosted) {
		r := h.Submit(Dev1, Queue("orders"))
		h.Stop()
		h.host.Merge(h.mergeRequest(r).Number)
		forceBack(h.World)
		h.LoseDataFolder()
		h.Start()
		Contains(t, h.Await(r.ID, workflow.Merged).Bypass, "main does not hold that commit")
		h.AwaitNotification("secops", workflow.NotifyAlert)
		h.Land(Dev1, Queue("orders"))
	})
}

func TestARestoreBlamesNobodyElseForWhatCountersignMergedAfterTheBackup(t *testing.T) {
	onEachForge(t, func(t *testing.T, h hosted) {
		queue, role := approvedRole(h.World)
		restore := h.Backup()
		h.Approve(SecOps2, queue)
		h.Await(role.ID, workflow.Merged)
		h.Stop()
		restore()
		h.Start()
		role = h.Await(role.ID, workflow.Merged)
		if last := role.Timeline[len(role.Timeline)-1]; role.Bypass != "" || last.Text != "found that it had merged" {
			t.Errorf("the approved role's timeline ends with %+v", last)
		}
		Contains(t, h.Await(queue.ID, workflow.Merged).Bypass, "the database holds no approval")
		for _, event := range h.Events() {
			if strings.Contains(event.Note, "Someone merged") || strings.Contains(event.Note, "without going through") {
				t.Errorf("of Countersign's own merge, the audit log says: %s", event.Note)
			}
		}
	})
}

func TestARestoreEndsApprovalsThoughNothingOutsideRemembersTheRejection(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T) *World{
		"git":    func(t *testing.T) *World { return New(t) },
		"GitLab": func(t *testing.T) *World { return newHosted(t, forgetest.NewGitLab).World },
		"GitHub": func(t *testing.T) *World { return newHosted(t, forgetest.NewGitHub).World },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := start(t)
			queue, role := approvedRole(w)
			restore := w.Backup()
			// No job runs, so the remote hears nothing of it.
			w.Stop()
			w.StartWithoutJobs()
			reject(t, w, role)
			w.Stop()
			restore()
			if name != "git" {
				w.LoseDataFolder()
			}
			w.Start()
			onlyIncident(t, w, store.DatabaseRestored)
			Contains(t, w.AwaitNotification("secops", workflow.NotifyAlert).Subject, "restored from a backup")
			role = awaitReset(w, role.ID)
			w.Await(w.Approve(SecOps2, queue).ID, workflow.Merged)
			w.Stop()
			w.Start()
			onlyIncident(t, w, store.DatabaseRestored)
			w.Await(w.Approve(SecOps1, role).ID, workflow.Merged)
		})
	}
}

func TestARestoreKeepsWhatMergedWithApprovalAndHoldsWhatWasRejected(t *testing.T) {
	t.Parallel()
	for name, hidden := range map[string]bool{"seen by the database": false, "seen only in git": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := New(t)
			queue, role := approvedRole(w)
			wanted := w.Approve(SecOps2, w.Submit(Dev1, consumer("wanted", "orders")))
			restore := w.Backup()
			reject(t, w, role)
			w.Approve(SecOps2, queue)
			w.Await(wanted.ID, workflow.Merged)
			w.Stop()
			restore()
			if hidden {
				w.HideRestore()
			}
			w.Start()
			onlyIncident(t, w, store.DatabaseRestored)
			w.AwaitThat(role.ID, "is back in review", func(r *workflow.Request) bool {
				return r.State == workflow.Open && len(r.Reviews) == 0
			})
			if bypass := w.Await(wanted.ID, workflow.Merged).Bypass; bypass != "" {
				t.Errorf("what was approved at the backup, and merged after it: %s", bypass)
			}
		})
	}
}

func TestADeletedBranchEndsItsRequestsApprovals(t *testing.T) {
	t.Parallel()
	w := New(t)
	_, role := approvedRole(w)
	restore := w.Backup()
	reject(t, w, role)
	if !Eventually(func() bool { return w.Remote.Head(role.MergeRequest.Branch) == "" }) {
		t.Fatal("the rejected request's branch stays")
	}
	w.Stop()
	restore()
	w.HideRestore()
	w.Start()
	Contains(t, awaitReset(w, role.ID).RequiredApprovals[0].Reason, "branch was deleted")
}

func TestARestoreDoesNotRepeatAnExpiryThatSecOpsMayHaveStopped(t *testing.T) {
	t.Parallel()
	w := New(t)
	resource := w.Land(Dev1, temporaryRole("debug")).Resource
	restore := w.Backup()
	w.Submit(Dev1, Edit(resource, catalog.Answers{"description": "Forgotten."}))
	w.Stop()
	restore()
	w.Advance(5 * time.Hour)
	w.StartWithoutJobs()
	Must(t, w.Portal.AcknowledgeIncident(t.Context(), SecOps1, onlyIncident(t, w, store.DatabaseRestored).ID, "Checked."))
	w.Stop()
	w.Start()
	w.Approve(SecOps1, awaitExpiryReview(t, w, resource))
	w.AwaitResource(resource, "is removed", removed)
}

func TestARestartOrACrashIsNoRestore(t *testing.T) {
	t.Parallel()
	w := New(t)
	queue, role := approvedRole(w)
	w.Backup()
	w.Stop()
	w.Git.Dir = t.TempDir()
	w.Start()
	w.Crash(func() {})
	w.Start()
	w.Approve(SecOps2, queue)
	w.Await(role.ID, workflow.Merged)
	if len(w.Incidents()) > 0 {
		t.Errorf("it found %+v", w.Incidents())
	}
}

func TestAnEarlierStepIsNotTakenForTheLastAfterARewrite(t *testing.T) {
	t.Parallel()
	w := New(t)
	queue := w.Land(Dev1, Queue("orders"))
	r := w.Approve(SecOps2,
		w.Submit(Dev1, With(Removal(queue.Resource), workflow.Terms{Destroy: true, Confirm: "orders"})))
	w.AwaitThat(r.ID, "has merged a step", func(r *workflow.Request) bool {
		return Count(r, workflow.EventStepMerged) == 1
	})
	w.Push(map[string]string{"notes.txt": "The second step is built on this."})
	w.Remote.Hook("pre-receive", "! grep -q refs/heads/main")
	w.ConfirmStep(r.ID, 1)
	w.Await(r.ID, workflow.Failed)
	w.Remote.Hook("pre-receive", "true")
	forceBack(w)
	Must(t, w.Portal.Refresh(t.Context()))
	_, err := w.Portal.Retry(t.Context(), Dev1, r.ID)
	Must(t, err)
	r = w.Await(w.Approve(SecOps2, awaitReset(w, r.ID)).ID, workflow.Merged)
	if r.Bypass != "" || w.File(QueuePath("orders")) != "" {
		t.Errorf("it is merged, and the queue stays: %s", r.Bypass)
	}
}
