//go:build e2e

package forge_test

import (
	"errors"
	"testing"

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
		w := on(t, host)
		ref := w.propose("a")
		server.Stop()
		if _, err := w.forge.Get(t.Context(), ref); err == nil {
			t.Fatal("a stopped Gitea answered")
		}
		server.Restart()
		w.await(ref, forge.Ready, "")

		reader := server.Token(forgetest.Bot, "read:repository", "read:user")
		equal(w, w.complaints(host.NewForge(func(o *forge.Options) { o.Token = reader }))[forge.CheckRights], forge.Problem)
		host.Repository.Protect(forgetest.Outsider)
		equal(w, w.complaints(w.hosted)[forge.CheckRights], forge.Problem)
		_, err := w.merge(ref)
		refused, _ := errors.AsType[*gitwriter.RefusedError](err)
		w.mentions(refused, "not allowed")
	})
	runContract(t, func(t *testing.T) *world { return on(t, server.NewHost(t)) }, contract, hostedContract)
}
