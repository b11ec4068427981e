package web_test

import (
	"net/http"
	"strings"
	"testing"

	"countersign/catalog"
	"countersign/portal/portaltest"
	"countersign/portal/web/urls"
	"countersign/portal/web/webtest"
	"countersign/portal/workflow"
)

func TestAResourcesHistorySaysWhatChangedAndWhy(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.UseSettings(1)
	created := site.Land(portaltest.Dev1, portaltest.Draft("settings", catalog.Answers{"name": "checkout", "size": 9}))
	want := map[string][]string{created.ID: {"Create"}}
	land := func(d workflow.Draft, reason string, says ...string) {
		d.Action, d.Resource, d.Reason = workflow.Update, created.Resource, reason
		want[site.Land(portaltest.Dev1, d).ID] = append(says, reason)
	}
	land(workflow.Draft{Inputs: catalog.Answers{"size": 12}}, "Load has <grown>.", "Edit", "12", "9")
	land(workflow.Draft{From: created.ID}, "That was too much.", "Restore earlier settings")
	land(workflow.Draft{Service: "shop"}, "The shop uses it.", "Add it to the service shop")
	land(workflow.Draft{Service: "none"}, "The shop has closed.", "Take it out of the service shop")
	land(workflow.Draft{Terms: workflow.Terms{TTL: "1d"}}, "Only for the test.", "Set a lifetime of 1d")
	land(workflow.Draft{Terms: workflow.Terms{TTL: "7d"}}, "The test runs late.", "Extend with a new lifetime of 7d")
	site.UseSettings(2)
	land(workflow.Draft{}, "Keeping up.", "Upgrade to version 2")

	page := site.As(t, "dev1").Get(urls.Resource(created.Resource)).Says("lifetime", "in 7 days")
	for id, parts := range want {
		page.Says("history-"+id, parts...)
	}
}

func TestANewOwnerSeesTheSettingsButNotTheReasonsOfTheTeamBefore(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	queue := portaltest.Queue("orders")
	queue.Reason = "A secret launch."
	created := site.Land(portaltest.Dev1, queue)
	edit := portaltest.Edit(created.Resource, catalog.Answers{"description": "Orders to charge."})
	edit.Reason = queue.Reason
	edited := site.Land(portaltest.Dev1, edit)
	transfer := portaltest.Edit(created.Resource, nil)
	transfer.TransferTo = "search"
	r := site.Approve(portaltest.Dev2, site.Approve(portaltest.SecOps2, site.Submit(portaltest.Dev1, transfer)))
	site.ConfirmStep(r.ID, 1)
	site.Await(r.ID, workflow.Merged)

	page := site.As(t, "dev2").Get(urls.Resource(created.Resource)).Says("history-"+r.ID, "Transfer to team search")
	page.Says("history-"+edited.ID, "Orders to charge.")
	if history := page.Text("history"); strings.Contains(history, queue.Reason) {
		t.Errorf("the history reads %s", history)
	}
}

func TestAnOpenResourcePageFollowsItsResource(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	id := site.Land(portaltest.Dev1, portaltest.Queue("orders")).Resource
	v := site.As(t, "dev1")
	page := v.Get(urls.Resource(id))
	quiet := portaltest.Eventually(func() bool {
		next := v.Get(page.Attribute("resource", "data-poll")).Is(http.StatusOK)
		if next.Has("resource") {
			page = next
		}
		return !next.Has("resource")
	})
	if !quiet {
		t.Error("every poll sends the page again")
	}

	r := site.Submit(portaltest.Dev1, portaltest.Edit(id, catalog.Answers{"description": "Orders to charge."}))
	page = v.Get(page.Attribute("resource", "data-poll")).Says("open-requests", "Edit")
	site.Approve(portaltest.SecOps2, r)
	site.Await(r.ID, workflow.Merged)
	v.Get(page.Attribute("resource", "data-poll")).Says("answers", "Orders to charge.").Says("history-"+r.ID, "Merged")
}
