//go:build e2e

package status_test

import (
	"testing"

	. "countersign/portal/portaltest"
	"countersign/portal/web/browsertest"
)

func TestThePagesUpdateByThemselves(t *testing.T) {
	w := newWorld(t, newFake(t))
	tab := browsertest.Start(t).Open(t, w.Listen(t))
	tab.SignIn("dev1")

	r := w.Land(Dev1, Queue("orders"))
	tab.Go("/requests/" + r.ID)
	tab.AwaitText("#trail", "Not synced")
	w.setStatus(t, w.sync(r.Resource)[0], conditions("ACK.Terminal True Invalid Resource already exists"))
	tab.AwaitText("#progress", "Resource already exists")
	tab.Inspect("status-request")

	created, _ := w.plannedModule()
	tab.Go("/resources/" + created.Resource)
	tab.Inspect("status-resource")
	tab.Follow("#request-plan")
	tab.AwaitText("#overview", "apply "+plan)
}
