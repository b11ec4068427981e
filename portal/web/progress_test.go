package web_test

import (
	"context"
	"strings"
	"testing"

	"countersign/portal/accessreview"
	"countersign/portal/campaign"
	"countersign/portal/portaltest"
	"countersign/portal/store"
	"countersign/portal/web/webtest"
	"countersign/portal/workflow"
)

// duringRebuild calls look while a rebuild of the inventory is waiting to store its rows.
func duringRebuild(t *testing.T, w *portaltest.World, look func()) {
	lost := w.Remote.Commit("main", map[string]string{"dev/lost.txt": "Soon lost."})
	// Wait for a poll to read that. Polls begin only once the jobs have started, which needs the write lock.
	isRead := func() bool {
		indexed, _ := w.DB.Read(t.Context()).Indexed("infra")
		return indexed == string(lost)
	}
	if !portaltest.Eventually(isRead) {
		t.Fatal("the commit was never read")
	}
	portaltest.Must(t, w.DB.Write(context.WithoutCancel(t.Context()), func(store.Tx) error {
		w.Remote.Git("update-ref", "refs/heads/main", "main^")
		isWaiting := func() bool {
			reads := w.Portal.RepositoriesBeingRead()
			return len(reads) == 1 && reads[0].Stage.Doing == "storing the inventory"
		}
		if !portaltest.Eventually(isWaiting) {
			t.Fatal("the rebuild never came to store its rows")
		}
		look()
		return nil
	}))
}

func TestALongReadOfARepositoryShowsItsProgressOnPagesAndInTheLog(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	developer := site.As(t, "dev1")
	duringRebuild(t, site.World, func() {
		developer.Get("/resources").Says("main", "is reading the repository infra", "It is storing the inventory (0 of ")
		isLogged := func() bool { return strings.Contains(site.Log(), `repository=infra progress="storing the inventory`) }
		if !portaltest.Eventually(isLogged) {
			t.Error("the log never showed the progress")
		}
	})
	isGone := func() bool { return !strings.Contains(developer.Get("/resources").Text("main"), "is reading") }
	if !portaltest.Eventually(isGone) {
		t.Error("the page still shows progress after the rebuild")
	}
}

func TestNothingStartsFromARepositoryThatIsPartlyRead(t *testing.T) {
	t.Parallel()
	w, ctx := portaltest.New(t), t.Context()
	w.Land(portaltest.Dev1, portaltest.Queue("orders"))
	// The resource stays, as if a first read had stored it and were still running.
	unlock, err := w.DB.Lock(ctx, "index:infra")
	portaltest.Must(t, err)
	defer unlock()
	portaltest.Must(t, w.DB.Write(ctx, func(tx store.Tx) error { return tx.SetIndexed("infra", "") }))

	const notRead = "has not been read yet"
	_, err = w.Portal.Preview(ctx, portaltest.Dev1, portaltest.Queue("jobs"))
	portaltest.Refused(t, err, workflow.Unavailable, notRead)
	_, err = accessreview.New(w.Portal).Start(ctx, portaltest.SecOps2, "Yearly", workflow.Filter{}, "2100-01-01")
	portaltest.Refused(t, err, workflow.Unavailable, notRead)
	_, err = campaign.New(w.Portal).Start(ctx, portaltest.Admin, workflow.Filter{}, 2, "Upgrade.", nil)
	portaltest.Refused(t, err, workflow.Unavailable, notRead)
}
