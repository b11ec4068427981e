package workflow_test

import (
	"fmt"
	"strings"
	"testing"

	"countersign/catalog"
	"countersign/portal/campaign"
	. "countersign/portal/portaltest"
	"countersign/portal/store"
	"countersign/portal/workflow"
)

// firstVersionsCampaignJob is the job as the first version queued it.
type firstVersionsCampaignJob struct {
	Campaign string `json:"campaign"`
}

func (firstVersionsCampaignJob) Kind() string { return "campaign" }

// The frozen data has no campaign, so this adds one in the first version's tables, before they are migrated. It has one
// resource in a request, one that was skipped, one that is still to be tried, and one that has gone since.
func TestFirstVersionsCampaignFinishes(t *testing.T) {
	t.Parallel()
	f := newFrozen(t, firstVersion)
	f.restoreDatabase()
	f.exec(fmt.Sprintf(`
		INSERT INTO campaigns SELECT 'cam-first', 'settings', 2, 'Tiers.', '%s', FALSE, created_at
			FROM requests WHERE name = 'revised';
		UPDATE requests SET campaign_id = 'cam-first' WHERE name = 'revised';
		INSERT INTO campaign_items SELECT 'cam-first', resource_id, 'dev/payments/revised', id, ''
			FROM requests WHERE name = 'revised';
		INSERT INTO campaign_items SELECT 'cam-first', id, 'dev/payments/patched', '', ''
			FROM resources WHERE name = 'patched';
		INSERT INTO campaign_items VALUES ('cam-first', 'res-huge', 'dev/payments/huge', '', 'Too large.'),
			('cam-first', 'res-gone', 'dev/payments/gone', '', '')`, store.Encode(Admin.Person)))
	w := New(t, f.restoreRepository)
	f.open(w, true)
	stored, err := campaign.New(w.Portal).Get(t.Context(), Admin, "cam-first")
	if err != nil || stored.Pending != 2 || stored.Skipped != 1 || stored.ByState[workflow.Open] != 1 {
		t.Fatalf("the campaign is %+v, %v", stored, err)
	}

	w.UseSettings(2)
	Must(t, w.DB.Write(t.Context(), func(tx store.Tx) error {
		return w.Portal.Backend().AddJob(t.Context(), tx, firstVersionsCampaignJob{stored.ID})
	}))
	w.AwaitCampaign(stored.ID, workflow.Open, 2)
	for _, r := range w.CampaignRequests(stored.ID) {
		w.Approve(confirmedNow(w, SecOps2), r)
	}
	finished := w.AwaitCampaign(stored.ID, workflow.Merged, 2)
	Contains(t, fmt.Sprint(finished.Problems), "dev/payments/gone", "dev/payments/huge Too large.")
	Contains(t, w.File("dev/patched.yaml"), "tier: ")
}

func TestFirstVersionsResourcesKeepTheirIDsNamesAndFoldersUnderConventions(t *testing.T) {
	t.Parallel()
	f := newFrozen(t, firstVersion)
	f.restoreDatabase()
	w := New(t, f.restoreRepository, Conventions("4711"))
	stop := f.open(w, false)
	f.wantSame("resources.txt", describeResources(t, w))
	ids := map[string]string{}
	for _, row := range allRequests(t, w) {
		ids[row.Name] = row.Resource
	}

	stop()
	f.open(w, true)
	for name, lines := range map[string][]string{
		"invoices": {"\n  name: invoices\n", "\n  queueName: invoices\n"},
		"reader":   {"\nspec:\n  name: reader\n", QueueARN("invoices")},
	} {
		before := w.Resource(ids[name])
		edit, err := w.Portal.Submit(t.Context(), confirmedNow(w, Dev1),
			Edit(before.ID, catalog.Answers{"description": "Edited."}), "")
		Must(t, err)
		finishRequest(t, w, edit)
		after := w.Resource(before.ID)
		if len(after.Files) != 1 || after.Files[0].Path != before.Files[0].Path || after.UpgradeAvailable {
			t.Errorf("%s was %+v, and is now %+v", name, before, after)
		}
		manifest := w.File(before.Files[0].Path)
		Contains(t, manifest, append(lines, "Edited.", "cost-centre")...)
		if strings.Contains(manifest, "payments-dev-") {
			t.Errorf("%s has been renamed:\n%s", name, manifest)
		}
	}
	if created := w.File("clusters/dev/kustomization.yaml"); created != "" {
		t.Errorf("the edits started the convention's folder:\n%s", created)
	}
}
