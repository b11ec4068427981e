//go:build e2e

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "code.gitea.io/sdk/gitea"

	"countersign/cmd/countersign/internal/term"
	"countersign/gitwriter/forge/gitea/giteatest"
	"countersign/portal/auth/oidctest"
	. "countersign/portal/portaltest"
	"countersign/portal/web/browsertest"
)

func TestARequestMergesOnAnApprovalInThePullRequest(t *testing.T) {
	const stranger = "stranger" // may write to the repository, and has never signed in to Countersign
	c := newCompany(t)
	c.Repository.AddWebhook(c.URL+"/webhooks/infra", webhookSecret)
	c.Gitea.CreateUser(stranger)
	c.Repository.Grant(stranger, sdk.AccessModeWrite)
	c.NewReplica().Start().Ready()
	secops := oidctest.NewBrowser(t)
	secops.Jar = c.SignIn(approver)

	dev := c.open(browsertest.Start(t), developer, "/templates/aws-sqs-queue")
	dev.Type(browsertest.Field("in.name"), "order-events")
	dev.Type(browsertest.Field("reason"), "Checkout needs it.")
	dev.AwaitText("#verdict", "Needs 1 approval from SecOps")
	dev.Follow("#submit")
	dev.Await(fmt.Sprintf(`document.querySelector('a[href="%s/pulls/1"]')`, c.Repository.URL()))
	Contains(t, c.PullRequests(c.Repository)[0].Body, "payments", "012345670123", "order-events", "Checkout needs it.")

	refused := map[string]string{developer: "you wrote or revised", stranger: "does not know this account"}
	for login := range refused {
		c.review(login, sdk.ReviewStateApproved, "")
	}
	for login, why := range refused {
		if !Eventually(func() bool { return len(c.repliesTo(login)) > 0 }) {
			t.Fatalf("%s had no reply", login)
		}
		Contains(t, strings.ToLower(c.repliesTo(login)[0]), "not counted", why)
	}

	_, _, err := c.Gitea.As(approver).
		CreateIssueComment("acme", "infra", 1, sdk.CreateIssueCommentOption{Body: "Who reads this queue?"})
	Must(t, err)
	dev.AwaitText("main", "Who reads this queue?")
	dev.AwaitText("#request-head", "In review")

	c.review(approver, sdk.ReviewStateRequestChanges, "Name its reader first.")
	dev.AwaitText("#request-head", "Changes requested")
	dev.AwaitText("main", "Name its reader first.")

	c.review(approver, sdk.ReviewStateApproved, "Settled in the meeting.")
	dev.AwaitText("#request-head", "Merged")
	clone := c.Clone(c.Repository)
	Contains(t, clone.Git("show", "main:"+QueuePath("order-events")), "queueName: order-events")
	Contains(t, clone.Git("log", "-1", "--format=%B", "main"), giteatest.Email(approver))
	for login, want := range map[string]int{developer: 1, stranger: 1, approver: 0} {
		if replies := c.repliesTo(login); len(replies) != want {
			t.Errorf("%s had the replies %q, want %d", login, replies, want)
		}
	}

	log, export := secops.Get(c.URL+"/audit/export").HTML, filepath.Join(t.TempDir(), "audit.jsonl")
	if approvals := strings.Count(log, `"kind":"approved"`); approvals != 1 {
		t.Errorf("the audit log has %d approvals:\n%s", approvals, log)
	}
	Contains(t, log, "Sent on the merge request by "+approver)
	Must(t, os.WriteFile(export, []byte(log), 0o600))
	auditor := shell{t: t, env: []string{"PATH=" + os.Getenv("PATH")}}
	auditor.start("audit", "verify", export, "--repository", clone.Path).
		wantExit(term.ExitOK, "VERIFIED", "1 exactly as approved")
}

// review submits a review of the first pull request.
func (c *company) review(login string, state sdk.ReviewStateType, body string) {
	c.t.Helper()
	_, _, err := c.Gitea.As(login).
		CreatePullReview("acme", "infra", 1, sdk.CreatePullReviewOptions{State: state, Body: body})
	Must(c.t, err)
}

// repliesTo returns the portal's comments on the first pull request that mention someone.
func (c *company) repliesTo(login string) (replies []string) {
	c.t.Helper()
	comments, _, err := c.Gitea.As(bot).ListIssueComments("acme", "infra", 1, sdk.ListIssueCommentOptions{})
	Must(c.t, err)
	for _, comment := range comments {
		if comment.Poster.UserName == bot && strings.Contains(comment.Body, "@"+login) {
			replies = append(replies, comment.Body)
		}
	}
	return replies
}
