package workflow_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"countersign/catalog"
	"countersign/portal/inventory"
	. "countersign/portal/portaltest"
	"countersign/portal/store"
	"countersign/portal/workflow"
)

func TestSearchFindsPluralsTemplatesIDsAndCloudNames(t *testing.T) {
	w := New(t)
	events := w.Land(Dev1, Draft("aws-sqs-queue", catalog.Answers{"name": "order-events", "fifo": true}))
	w.Land(Dev1, Draft("postgres-user", catalog.Answers{"name": "reporting", "database": "ledger"}))
	w.Land(Dev1, Role("worker", "sqs:SendMessage", QueueARN("elsewhere")))
	found := func(a workflow.Actor, f workflow.Filter) (resources, requests string) {
		var names []string
		inventory, err := w.Portal.Resources(t.Context(), a, workflow.ResourceFilter{Filter: f})
		Must(t, err)
		for _, r := range inventory.Items {
			names = append(names, r.Name)
		}
		resources, names = strings.Join(names, " "), nil
		list, err := w.Portal.Requests(t.Context(), a, workflow.RequestFilter{Filter: f})
		Must(t, err)
		for _, r := range list.Items {
			names = append(names, r.Name)
		}
		slices.Sort(names)
		return resources, strings.Join(names, " ")
	}
	for search, want := range map[string]string{
		"queues":                      "order-events",
		"postgresql users":            "reporting",
		"Users PostgreSQL report":     "reporting",
		"policies":                    "worker",
		"irsa":                        "worker",
		"workers":                     "worker",
		"aws":                         "order-events worker",
		"order-events.fifo":           "order-events",
		QueueARN("order-events.fifo"): "order-events",
		events.ID:                     "order-events",
		events.Resource:               "order-events",
		"queues reporting":            "",
		"order_events":                "",
	} {
		for _, a := range []workflow.Actor{Dev1, Admin} {
			if resources, requests := found(a, workflow.Filter{Search: search}); resources != want || requests != want {
				t.Errorf("%s finds the resources %q and the requests %q with %q, want %q", a.Name, resources,
					requests, search, want)
			}
		}
		if resources, requests := found(Dev2, workflow.Filter{Search: search}); resources+requests != "" {
			t.Errorf("another team finds %q and %q with %q", resources, requests, search)
		}
	}
	if resources, requests := found(Admin, workflow.Filter{Name: "queues"}); resources+requests != "" {
		t.Errorf("the filter by name finds %q and %q", resources, requests)
	}
	_, err := w.Portal.Resources(t.Context(), Dev1, workflow.ResourceFilter{
		Filter: workflow.Filter{Search: "a b c d e f g h i j k"},
	})
	Refused(t, err, workflow.Invalid, "at most 10 words")
}

func TestTheCatalogsSearchFindsPlurals(t *testing.T) {
	templates := New(t).Portal.Templates(Dev1)
	for search, want := range map[string]string{
		"queues": "aws-sqs-queue", "postgresql users": "postgres-user", "VMs": "aws-ec2-instance",
	} {
		matches := func(name string) bool {
			i := slices.IndexFunc(templates, func(t *catalog.Template) bool { return t.Name == name })
			return workflow.TemplateMatches(templates[i], search)
		}
		if !matches(want) || matches("aws-route53-record") {
			t.Errorf("%q does not find %s, or finds DNS records", search, want)
		}
	}
}

func TestFirstVersionsRowsGainTheirCloudNames(t *testing.T) {
	data := newFrozen(t, firstVersion)
	data.exec(data.read("database.sql"))
	// That data has no resource with another name in the cloud, so the queue is given one.
	data.exec(`UPDATE resources SET record = replace(record, '/invoices"', '/Invoices.fifo"');
		UPDATE revisions SET proposal = replace(proposal, '/invoices"', '/Invoices.fifo"')`)
	w := New(t, data.restoreRepository)
	defer data.open(w, false)()
	r := w.DB.Read(t.Context())
	resources, err := r.Resources(store.ResourceQuery{Everything: true}, 1000)
	Must(t, err)
	aliased := 0
	for _, row := range resources {
		record, err := inventory.Record(row)
		Must(t, err)
		if diff := cmp.Diff(inventory.CloudNames(record), row.CloudNames); diff != "" {
			t.Errorf("%s: %s", row.Name, diff)
		}
		requests, err := r.Requests(store.RequestQuery{Everything: true, Resource: row.ID, State: string(workflow.Merged)}, 1)
		Must(t, err)
		for _, last := range requests {
			item, err := r.Item(last.ID, row.ID)
			if err != nil || item.CloudNames != row.CloudNames {
				t.Errorf("the last request for %s has %+v, %v, want %+v", row.Name, item.CloudNames, err, row.CloudNames)
			}
		}
		if row.SearchText != row.Name {
			aliased++
		}
	}
	if aliased == 0 {
		t.Error("no resource has another name in the cloud, so this tests too little")
	}
}
