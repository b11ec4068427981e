//go:build e2e

package status_test

import (
	"net/http/httptest"
	"testing"

	"github.com/gin-gonic/gin"

	"countersign/portal/auth"
	. "countersign/portal/portaltest"
	"countersign/portal/web"
	"countersign/portal/web/browsertest"
)

func TestThePagesUpdateByThemselves(t *testing.T) {
	w := newWorld(t, newFake(t))
	accounts, router := auth.NewAccounts(w.Portal, Actors), gin.New()
	web.Register(router, web.Options{Portal: w.Portal, Auth: accounts, Accounts: accounts, Log: w.Options.Log})
	site := httptest.NewServer(router)
	t.Cleanup(site.Close)
	tab := browsertest.Start(t).Open(t, site.URL)
	tab.SignIn("dev1")

	r := w.Land(Dev1, Queue("orders"))
	tab.Go("/requests/" + r.ID)
	tab.AwaitText("#trail", "Not synced")
	w.setStatus(t, w.sync(r.Resource)[0], conditions("ACK.Terminal True Invalid Resource already exists"))
	tab.AwaitText("#progress", "Resource already exists")
	tab.Screenshot("status-request")

	created, _ := w.plannedModule()
	tab.Go("/resources/" + created.Resource)
	tab.Inspect("status-resource")
	tab.Follow("#request-plan")
	tab.AwaitText("#overview", "apply "+plan)
}
