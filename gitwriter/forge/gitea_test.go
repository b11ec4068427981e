//go:build e2e

package forge_test

import (
	"errors"
	"net/http"
	"strconv"
	"testing"

	sdk "code.gitea.io/sdk/gitea"

	"countersign/gitwriter"
	"countersign/gitwriter/forge"
	"countersign/gitwriter/forge/forgetest"
	"countersign/gitwriter/forge/gitea/giteatest"
)

func TestContractOnGitea(t *testing.T) {
	server := giteatest.Start(t)
	// The parallel tests wait for this one, which has Gitea to itself.
	t.Run("rights are checked, and a restart loses nothing", func(t *testing.T) {
		host := server.NewHost(t)
		f := onHost(t, host)
		ref := f.propose("a")
		server.Stop()
		if _, err := f.forge.Get(t.Context(), ref); err == nil {
			t.Fatal("a stopped Gitea answered")
		}
		server.Restart()
		f.waitForReadiness(ref, forge.Ready, "")

		reader := server.Token(forgetest.Bot, "read:repository", "read:user")
		equal(f, f.findingLevels(host.NewForge(func(o *forge.Options) { o.Token = reader }))[forge.CheckRights],
			forge.Problem)
		host.Repository.Protect(forgetest.Outsider)
		equal(f, f.findingLevels(f.hosted)[forge.CheckRights], forge.Problem)
		_, err := f.merge(ref)
		refused, _ := errors.AsType[*gitwriter.RefusedError](err)
		f.wantText(refused, "not allowed")
	})
	t.Run("long lists, drafts and activity", func(t *testing.T) {
		t.Parallel()
		host := server.NewHost(t)
		readsGiteasReviews(onHost(t, host), host)
	})
	t.Run("a merge keeps its place when a conflict check has only just begun", func(t *testing.T) {
		t.Parallel()
		f := onHost(t, server.NewHost(t))
		ref := f.propose("a")
		f.waitForReadiness(ref, forge.Ready, "")
		f.host.FailNext(forgetest.Failure{
			Call: forgetest.MergeCall, Status: http.StatusMethodNotAllowed, Message: "Please try again later",
		})
		ref.AboutToMerge = true
		must(f.forge.Merge(t.Context(), ref, f.mergeOptions("a")))
		f.wantMerged(ref)
	})
	runContract(t, func(t *testing.T) *fixture { return onHost(t, server.NewHost(t)) }, contract, hostedContract)
}

func readsGiteasReviews(f *fixture, host *giteatest.Host) {
	ctx, server, repository := f.Context(), host.Repository.Server, host.Repository
	ref := f.propose("a")
	_, _, err := server.As(giteatest.Admin).CreatePullReview(repository.Owner, repository.Name, ref.Number,
		sdk.CreatePullReviewOptions{
			State: sdk.ReviewStatePending, Body: "A draft",
			Comments: []sdk.CreatePullReviewComment{{Path: "a/queue.yaml", Body: "A draft", NewLineNum: 1}},
		})
	f.check(err)
	const many = 51 // more than a page
	var last string
	for range many {
		last = host.PostReview(ref.Number, forge.Review{Author: forgetest.Outsider, State: forge.ReviewApproved})
	}
	equal(f, len(f.verdicts(ref)), many)
	administrator := host.NewForge(func(o *forge.Options) { o.Token = server.Token(giteatest.Admin) })
	equal(f, len(must(administrator.Reviews(ctx, ref))), many)
	equal(f, len(must(administrator.LineComments(ctx, ref))), 0)

	f.wantActivity(ref, func() { host.DismissReview(ref.Number, last) })
	comment := host.PostComment(ref.Number, forgetest.Outsider, "Before")
	f.wantActivity(ref, func() { host.DeleteComment(ref.Number, comment) })
	f.wantActivity(ref, func() {
		_, err := server.As(forgetest.Outsider).
			DeletePullReview(repository.Owner, repository.Name, ref.Number, must(strconv.ParseInt(last, 10, 64)))
		f.check(err)
	})

	// A team that the portal is not in, and one that its token lacks the scope to read.
	outsider := host.AccountID(forgetest.Outsider)
	host.JoinGroup("guarded/readable", forgetest.Outsider)
	server.CreateTeam("guarded", "hidden", forgetest.Outsider)
	_, err = f.hosted.InGroup(ctx, outsider, forgetest.Outsider, "guarded/hidden")
	f.wantText(err, "may not read its members")
	narrow := host.NewForge(func(o *forge.Options) { o.Token = server.Token(forgetest.Bot, "read:user") })
	_, err = narrow.InGroup(ctx, outsider, forgetest.Outsider, "guarded/readable")
	f.wantText(err, "read:organization")
}
