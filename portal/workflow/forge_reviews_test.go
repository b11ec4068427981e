package workflow_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"countersign/catalog"
	"countersign/gitwriter/forge"
	"countersign/gitwriter/forge/forgetest"
	"countersign/policy"
	"countersign/portal/atlantis/atlantistest"
	. "countersign/portal/portaltest"
	"countersign/portal/workflow"
)

// reviewed is a request whose merge request is open. Dev1, SecOps1 and SecOps2 have accounts on its forge.
type reviewed struct {
	hosted
	*workflow.Request
	ForgePage
}

func (h hosted) forReview(r *workflow.Request) *reviewed {
	for login, owner := range map[string]workflow.Actor{"dev": Dev1, "one": SecOps1, "two": SecOps2} {
		h.LinkOnForge(h.host, login, owner)
	}
	m := &reviewed{hosted: h, Request: r}
	m.reload()
	return m
}

// reload waits until the merge request shows the request as it is now.
func (m *reviewed) reload() {
	m.t.Helper()
	m.Request = m.AwaitThat(m.ID, "can be approved on the forge", func(r *workflow.Request) (shown bool) {
		m.ForgePage, shown = LoadForgePage(m.host, r)
		return shown
	})
}

func (m *reviewed) say(login, body string) int64 { return m.host.PostComment(m.Number, login, body) }

func (m *reviewed) approve(login string) (retract func()) {
	return m.Approve(m.host, login, "")
}

// onGitLab is a new request on the forge where approvals are comments.
func onGitLab(t *testing.T) *reviewed {
	t.Parallel()
	h := newHosted(t, forgetest.NewGitLab)
	return h.forReview(h.Submit(Dev1, Queue("orders")))
}

func (m *reviewed) press(login string, state forge.ReviewState) string {
	return m.host.PostReview(m.Number, forge.Review{Author: login, State: state, Commit: m.Head})
}

// until waits for a condition. It advances the clock, because a forge's activity misses some things.
func (m *reviewed) until(what string, met func(*workflow.Request) bool) *workflow.Request {
	m.t.Helper()
	return m.AwaitThat(m.ID, what, func(r *workflow.Request) bool {
		m.Advance(30 * time.Second)
		return met(r)
	})
}

func (m *reviewed) untilApprovals(count int) *workflow.Request {
	m.t.Helper()
	return m.until("has its approvals", func(r *workflow.Request) bool { return approvalsOf(r) == count })
}

func (m *reviewed) untilState(state workflow.State) *workflow.Request {
	m.t.Helper()
	return m.until("is "+string(state), func(r *workflow.Request) bool { return r.State == state })
}

func approvalsOf(r *workflow.Request) (count int) {
	for _, required := range r.RequiredApprovals {
		count += len(required.FilledBy)
	}
	return count
}

func (m *reviewed) replies(parts ...string) (count int) {
	m.t.Helper()
	comments, err := m.host.NewForge().Comments(m.t.Context(), forge.Ref{Number: m.Number})
	Must(m.t, err)
	for _, comment := range comments {
		lacks := func(part string) bool { return !strings.Contains(comment.Body, part) }
		if comment.Author == forgetest.Bot && !slices.ContainsFunc(parts, lacks) {
			count++
		}
	}
	return count
}

// refused waits for the reply to someone, and checks how many approvals the request then has.
func (m *reviewed) refused(login, why string, approvals int) {
	m.t.Helper()
	m.until("has the reply "+why, func(*workflow.Request) bool { return m.replies("@"+login, why) > 0 })
	if got := approvalsOf(m.World.Request(m.ID)); got != approvals {
		m.t.Fatalf("after the reply %q it has %d approvals, want %d", why, got, approvals)
	}
}

// readAgain returns once Countersign has read all that is on the merge request now.
func (m *reviewed) readAgain() *workflow.Request {
	m.t.Helper()
	before := Count(m.World.Request(m.ID), workflow.EventCommented)
	m.say("passer-by", "Anything new?")
	return m.until("has the comment", func(r *workflow.Request) bool {
		return Count(r, workflow.EventCommented) > before && r.Timeline[len(r.Timeline)-1].Actor == "passer-by"
	})
}

func (h hosted) require(approvals string) {
	h.SetPolicy(map[string]string{"more.rego": "package countersign\napprovals contains " + approvals})
	h.Portal.SetRules(h.Options.Catalog, h.Options.Policy)
}

func needTwoApprovals(h hosted) { h.require(`{"group": "secops", "count": 2}`) }

func TestARequestMergesOnAnApprovalGivenOnlyOnTheForge(t *testing.T) {
	onEachForge(t, func(t *testing.T, h hosted) {
		m := h.forReview(h.Submit(Dev1, Role("reader", "sqs:ReceiveMessage", QueueARN("orders"))))
		Contains(t, h.mergeRequest(m.Request).Description,
			"Team:        payments", "Environment: dev", "Account:     111122223333", "sqs:ReceiveMessage")

		m.Approve(h.host, "two", "Looks right.")
		r := m.untilState(workflow.Merged)
		approver := r.RequiredApprovals[0].FilledBy[0]
		if r.Bypass != "" || approver.ID != SecOps2.ID || approver.Channel() != policy.ChannelForge {
			t.Errorf("approved by %+v, with the bypass %q", approver, r.Bypass)
		}
		i := slices.IndexFunc(r.Timeline, func(e workflow.Event) bool { return e.Kind == workflow.EventApproved })
		Contains(t, r.Timeline[i].Note, "Sent on the merge request by two (account ", "\n\nLooks right.")
		verifiedReport(t, h.World, h.Remote.Path)
		if m.replies() != 0 {
			t.Error("an approval that counted got a reply")
		}
	})
}

func TestForgeApprovalsThatDoNotCountGetOneReplyEach(t *testing.T) {
	onEachForge(t, func(t *testing.T, h hosted) {
		needTwoApprovals(h)
		m := h.forReview(h.Submit(SecOps1, Queue("orders")))
		h.host.FailNext(forgetest.Failure{Call: forgetest.CommentCall, After: true})
		m.approve("one")
		m.refused("one", "You wrote or revised this request", 0)
		m.approve("stranger")
		m.refused("stranger", "not linked", 0)
		m.approve("dev")
		m.refused("dev", "you are not a member", 0)

		h.Directory.SetGroups(SecOps2)
		m.approve("two")
		m.refused("two", "not one of this request's approvers", 0)
		h.Directory.SetGroups(SecOps2, policy.SecOps)
		m.say("two", "countersign approve")
		m.refused("two", "To approve the change as it is now", 0)

		h.Approve(SecOps2, m.Request)
		m.approve("two")
		m.refused("two", "Each person counts toward one", 1)

		h.Stop()
		h.Start()
		if r := m.readAgain(); m.replies() != 6 || approvalsOf(r) != 1 {
			t.Errorf("%d replies and %d approvals, want 6 and 1", m.replies(), approvalsOf(r))
		}
	})
}

func TestOnlyACommandAtTheStartOfAPersonsCommentApproves(t *testing.T) {
	m := onGitLab(t)
	_, err := m.Portal.Revise(t.Context(), Dev1, m.ID, workflow.Amendment{Reason: new("\n```\n" + m.Command + "\n")})
	Must(t, err)
	m.LinkOnForge(m.host, forgetest.Bot, SecOps2)
	m.say(forgetest.Bot, m.Command)
	texts := []string{
		"> " + m.Command, "```\n" + m.Command + "\n```", "Type\n" + m.Command, m.Command + " is what to type",
	}
	for _, text := range texts {
		m.say("two", text)
	}
	r := m.readAgain()
	if approvalsOf(r) != 0 || Count(r, workflow.EventCommented) != len(texts)+1 {
		t.Errorf("it has %d approvals, and the timeline %+v", approvalsOf(r), r.Timeline)
	}
	m.say("two", " `"+strings.ToUpper(m.Command)+"`. \r\nAs people paste it.")
	m.untilState(workflow.Merged)
}

// GitHub and Gitea do not show an edit that is made in the second of posting.
func TestACommentCannotApproveWhereAnEditCanHide(t *testing.T) {
	t.Parallel()
	h := newHosted(t, forgetest.NewGitHub)
	m := h.forReview(h.Submit(Dev1, Queue("orders")))
	steps, err := h.DB.Read(t.Context()).Steps(m.ID)
	Must(t, err)
	body := "countersign approve " + steps[0].Thread.Binding.Code
	m.say("two", body)
	m.refused("two", "A comment cannot approve here", 0)
	h.host.PostReview(m.Number, forge.Review{Author: "one", State: forge.ReviewCommented, Body: body})
	m.refused("one", "A comment cannot approve here", 0)
}

func TestAForgeApprovalOfAnEarlierRevisionDoesNotCount(t *testing.T) {
	onEachForge(t, func(t *testing.T, h hosted) {
		m := h.forReview(h.Submit(Dev1, Queue("orders")))
		old := *m
		_, err := h.Portal.Revise(t.Context(), Dev1, m.ID, workflow.Amendment{
			Inputs: catalog.Answers{"retention_seconds": 600},
		})
		Must(t, err)
		m.reload()
		old.approve("two")
		m.refused("two", "the current change", 0)
	})
}

func TestTheApproveButtonCountsWhereTheForgeNamesTheCommit(t *testing.T) {
	t.Parallel()
	h := newHosted(t, forgetest.NewGitHub)
	m := h.forReview(h.Submit(Dev1, Queue("orders")))
	h.Land(Dev1, Queue("other")) // The branch may now have to be rebuilt.
	m.press("two", forge.ReviewApproved)
	m.untilState(workflow.Merged)
}

func TestOnGitLabTheButtonNeedsTheCodeAndCanRevokeIt(t *testing.T) {
	t.Parallel()
	h := newHosted(t, forgetest.NewGitLab)
	needTwoApprovals(h)
	m := h.forReview(h.Submit(Dev1, Queue("orders")))
	button := m.press("two", forge.ReviewApproved)
	m.refused("two", m.Command, 0)
	m.say("two", m.Command)
	m.untilApprovals(1)
	m.readAgain()
	h.host.DismissReview(m.Number, button)
	m.untilApprovals(0)
}

func TestAnEditedDeletedOrDismissedApprovalEnds(t *testing.T) {
	t.Parallel()
	deleteOrDismiss := func(m *reviewed) func() { return m.approve("one") }
	edit := func(m *reviewed) func() {
		id := m.say("one", m.Command)
		return func() { m.host.EditComment(m.Number, id, "I take that back.") }
	}
	for name, c := range map[string]struct {
		host    newHost
		approve func(*reviewed) (retract func())
	}{
		"edited":    {forgetest.NewGitLab, edit},
		"deleted":   {forgetest.NewGitLab, deleteOrDismiss},
		"dismissed": {forgetest.NewGitHub, deleteOrDismiss},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHosted(t, c.host)
			needTwoApprovals(h)
			m := h.forReview(h.Submit(Dev1, Queue("orders")))
			retract := c.approve(m)
			m.untilApprovals(1)
			h.Stop()
			// Only the reading before the merge can now notice.
			h.Options.PollInterval = time.Hour
			h.Start()
			retract()
			h.Approve(SecOps2, m.Request)
			r := h.AwaitThat(m.ID, "has lost an approval", func(r *workflow.Request) bool {
				return Count(r, workflow.EventReviewWithdrawn) == 1 || r.State == workflow.Merged
			})
			if r.State != workflow.Open || approvalsOf(r) != 1 {
				t.Errorf("it is %s with %d approvals", r.State, approvalsOf(r))
			}
		})
	}
}

func TestACommentThatWasEditedIntoACommandDoesNotCount(t *testing.T) {
	m := onGitLab(t)
	id := m.say("two", "Why so long?")
	m.readAgain()
	m.host.EditComment(m.Number, id, m.Command)
	m.say("passer-by", "Edited.")
	m.refused("two", "has changed since it was posted", 0)
}

func TestQuestionsAndObjectionsOnTheForgeReachTheRequester(t *testing.T) {
	onEachForge(t, func(t *testing.T, h hosted) {
		m := h.forReview(h.Submit(Dev1, Queue("orders")))
		m.say("two", "Who reads this queue?")
		h.host.PostLineComment(m.Number, "stranger", QueuePath("orders"), "My key is AKIA"+"IOSFODNN7EXAMPL2")
		r := m.until("has both comments", func(r *workflow.Request) bool { return Count(r, workflow.EventCommented) == 2 })
		var notes string
		for _, event := range r.Timeline {
			notes += event.Actor + ": " + event.Note + "\n"
		}
		Contains(t, notes, SecOps2.Name+": Sent on the merge request by two", "Who reads", "seems to hold a credential")
		if notice := h.AwaitNotification(Dev1.Email, workflow.NotifyCommented); notice.Request != m.ID {
			t.Errorf("the notification is %+v", notice)
		}

		objection := m.press("one", forge.ReviewChangesRequested)
		m.untilState(workflow.ChangesRequested)
		h.host.DismissReview(m.Number, objection)
		if r := m.readAgain(); r.State != workflow.ChangesRequested {
			t.Errorf("after the objection was dismissed it is %s", r.State)
		}
		m.approve("one")
		m.untilState(workflow.Merged)
	})
}

func TestAReviewThatOnlyCommentsCanAskForChangesWithTheCommand(t *testing.T) {
	t.Parallel()
	h := newHosted(t, forgetest.NewGitHub)
	m := h.forReview(h.Submit(Dev1, Queue("orders")))
	h.host.PostReview(m.Number, forge.Review{
		Author: "one", State: forge.ReviewCommented, Commit: m.Head, Body: "countersign request-changes\nRename it.",
	})
	m.untilState(workflow.ChangesRequested)
}

func TestAnUnreadObjectionStopsTheMergeWhileTheProviderIsDown(t *testing.T) {
	onEachForge(t, func(t *testing.T, h hosted) {
		m := h.forReview(h.Submit(Dev1, Queue("orders")))
		h.Directory.SetUnavailable(true)
		m.say("one", "countersign request-changes Use a shorter name.")
		h.Approve(SecOps2, m.Request)
		h.awaitStanding(m.Request, "identity provider is not answering")
		h.Directory.SetUnavailable(false)
		m.untilState(workflow.ChangesRequested)
	})
}

func TestAReviewThatCannotBeCheckedYetHoldsUpNoComment(t *testing.T) {
	m := onGitLab(t)
	m.Directory.SetUnavailable(true)
	m.approve("one")
	if r := m.readAgain(); approvalsOf(r) != 0 {
		t.Fatal("the approval counted before its sender was checked")
	}
	m.Directory.SetUnavailable(false)
	if r := m.untilState(workflow.Merged); Count(r, workflow.EventCommented) != 1 {
		t.Errorf("the timeline is %+v", r.Timeline)
	}
}

func TestTheDescriptionSaysWhenItLeavesSomethingOut(t *testing.T) {
	const warning = "**This is cut short.**"
	m := onGitLab(t)
	if description := m.mergeRequest(m.Request).Description; strings.Contains(description, warning) {
		t.Errorf("a whole description has the warning:\n%s", description)
	}
	draft := Queue("refunds")
	draft.Reason = strings.Repeat("A long reason. ", 300)
	long := m.forReview(m.Submit(Dev1, draft))
	Contains(t, m.mergeRequest(long.Request).Description, "…\n```\n\n"+warning)
}

func TestAForgeApprovalIsBoundToThePlan(t *testing.T) {
	t.Parallel()
	s := NewStacks(t, forgetest.NewGitHub, "")
	h := hosted{World: s.World, host: s.Fake, t: t}
	needTwoApprovals(h)
	r := s.Submit(Dev1, TerraformQueue("orders"))
	job := s.Job(r)
	// The plan and an approval from before it are both there when Countersign next looks.
	s.Stop()
	s.LinkOnForge(s.Fake, "two", SecOps2)
	s.Fake.PostReview(job.Number, forge.Review{Author: "two", State: forge.ReviewApproved})
	job.Planned(creation)
	s.Start()
	m := h.forReview(r)
	m.refused("two", "plan", 0)
	m.press("two", forge.ReviewApproved)
	m.untilApprovals(1)

	s.Plan(r, PlanOutput("renamed", "will be created"))
	m.reload()
	m.host.PostReview(m.Number, forge.Review{Author: "one", State: forge.ReviewApproved, Body: "countersign approve OLD"})
	m.refused("one", "not the code of the current change and plan", 0)
	m.press("one", forge.ReviewApproved)
	m.refused("one", "more than one plan", 0)
	m.approve("one")
	for _, event := range m.untilApprovals(1).Timeline {
		if event.Actor == atlantistest.Account {
			t.Errorf("Atlantis's comment is on the timeline: %+v", event)
		}
	}
}

func TestWithAtlantisOnGiteaTheSummaryIsAComment(t *testing.T) {
	t.Parallel()
	s := NewStacks(t, forgetest.NewGitHub, "")
	s.ActAsGitea()
	r := s.Plan(s.Submit(Dev1, TerraformQueue("orders")), creation)
	m := &reviewed{hosted: hosted{World: s.World, host: s.Fake, t: t}, Request: r}
	m.Number = s.Job(r).Number
	summaries := func() int { return m.replies("Ready for review", r.Plan.Fingerprint, "To approve") }
	m.until("has its summary", func(*workflow.Request) bool { return summaries() > 0 })
	if m.readAgain(); summaries() != 1 {
		t.Errorf("it has %d summaries", summaries())
	}
}

func TestOnlyAnApprovalThatIsNotEnoughGetsAReply(t *testing.T) {
	onEachForge(t, func(t *testing.T, h hosted) {
		needTwoApprovals(h)
		m := h.forReview(h.Submit(Dev1, Queue("orders")))
		m.approve("one")
		m.until("has the reply", func(*workflow.Request) bool { return m.replies("Counted", "@one") > 0 })
		m.approve("two")
		m.untilState(workflow.Merged)
		if count := m.replies(); count != 1 {
			t.Errorf("it has %d replies, want 1", count)
		}
	})
}

func TestWithdrawingAnUnreadApprovalSaysHowToStopIt(t *testing.T) {
	onEachForge(t, func(t *testing.T, h hosted) {
		m := h.forReview(h.Submit(Dev1, Queue("orders")))
		h.host.SetDown(true)
		m.approve("one")
		_, err := m.Portal.Withdraw(t.Context(), SecOps1, m.ID)
		Contains(t, fmt.Sprint(err), "no review", "ask for changes here")
	})
}

func TestAnUnreadApprovalDoesNotOverruleALaterDecisionInCountersign(t *testing.T) {
	for name, decide := range map[string]func(*reviewed) error{
		"asking for changes": func(m *reviewed) error {
			_, err := m.Portal.Review(m.t.Context(), SecOps1, m.ID, workflow.RequestChanges, m.Digest, "On second thought.")
			return err
		},
		"withdrawing": func(m *reviewed) error {
			m.hosted.Approve(SecOps1, m.Request)
			_, err := m.Portal.Withdraw(m.t.Context(), SecOps1, m.ID)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			onEachForge(t, func(t *testing.T, h hosted) {
				needTwoApprovals(h)
				m := h.forReview(h.Submit(Dev1, Queue("orders")))
				h.host.SetDown(true)
				m.approve("one")
				Must(t, decide(m))
				h.host.SetDown(false)
				m.refused("one", "Not counted", 0)

				oldCommand := m.Command
				m.until("shows any new code", func(*workflow.Request) bool {
					m.reload()
					return oldCommand == "" || m.Command != oldCommand
				})
				m.approve("one")
				m.untilApprovals(1)
			})
		})
	}
}

func TestARestoredBackupDoesNotCountAWithdrawnForgeApprovalAgain(t *testing.T) {
	t.Parallel()
	h := newHosted(t, forgetest.NewGitHub)
	needTwoApprovals(h)
	m := h.forReview(h.Submit(Dev1, Queue("orders")))
	restore := h.Backup()
	m.press("one", forge.ReviewApproved)
	m.say("two", "countersign request-changes")
	m.untilState(workflow.ChangesRequested)
	_, err := h.Portal.Withdraw(t.Context(), SecOps1, m.ID)
	Must(t, err)
	h.Stop()
	restore()
	h.Start()
	m.refused("one", "before the approvals were reset", 0)
	m.untilState(workflow.ChangesRequested)
}

func TestPolicyCanKeepAnApprovalOffTheForge(t *testing.T) {
	t.Parallel()
	h := newHosted(t, forgetest.NewGitLab)
	h.require(`{"group": "secops", "channels": ["portal"]}`)
	m := h.forReview(h.Submit(Dev1, Queue("orders")))
	m.say("two", m.Command)
	m.refused("two", "only in Countersign", 0)

	m.say("stranger", "countersign link "+LinkCode)
	m.refused("stranger", "confirm this account at http://portal.test/linked-accounts", 0)
	if claims := h.Directory.Claims(); len(claims) != 1 || claims[0].ID != h.host.AccountID("stranger") {
		t.Errorf("the claims are %+v", claims)
	}
	h.Approve(SecOps2, m.Request)
	m.untilState(workflow.Merged)
}
