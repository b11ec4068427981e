package workflow_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"countersign/catalog"
	"countersign/portal/company"
	. "countersign/portal/portaltest"
	"countersign/portal/workflow"
)

func placed(d workflow.Draft, team, environment, location string) workflow.Draft {
	d.Team, d.Environment, d.Location = team, environment, location
	return d
}

// previewedFiles joins what a draft would write.
func previewedFiles(t *testing.T, w *World, d workflow.Draft) (string, *workflow.Preview) {
	t.Helper()
	preview, err := w.Portal.Preview(t.Context(), Dev1, d)
	Must(t, err)
	if !preview.Valid {
		t.Fatalf("the draft is refused: %v %v", preview.Errors, preview.Policy.Deny)
	}
	var text string
	for _, file := range preview.Files {
		if file.New != nil {
			text += file.Path + "\n" + *file.New
		}
	}
	return text, preview
}

func TestPlacesATeamRequestsOnlyInItsOwn(t *testing.T) {
	t.Parallel()
	w := New(t, OwnAccounts)
	for says, d := range map[string]workflow.Draft{
		"Choose the location: use1, euw1.": placed(Queue("orders"), "payments", "prod", ""),
		"Choose the location":              placed(Queue("orders"), "payments", "prod", "mars"),
		"dev has no locations":             placed(Queue("orders"), "payments", "dev", "use1"),
	} {
		Refused(t, w.Try(Dev1, d), workflow.Invalid, says)
	}
	for _, action := range []workflow.Action{workflow.Create, workflow.Import} {
		d := placed(Queue("orders"), "search", "staging", "")
		d.Action = action
		Refused(t, w.Try(Dev2, d), workflow.Invalid, "Choose the environment: dev, prod.")
	}
	if seen := w.Portal.EnvironmentsSeenBy(Dev2); !slices.Equal(seen, []string{"dev", "prod"}) {
		t.Errorf("search sees %v", seen)
	}

	r := w.Land(Dev1, placed(Queue("orders"), "payments", "prod", "use1"))
	if resource := w.Resource(r.Resource); r.Location != "use1" || resource.Location != "use1" {
		t.Errorf("the request is in %q, and the resource in %q", r.Location, resource.Location)
	}
	edit := Edit(r.Resource, catalog.Answers{"dead_letter": true, "retention_seconds": 600})
	files, _ := previewedFiles(t, w, edit)
	Contains(t, files, "arn:aws:sqs:us-east-1:"+PaymentsProd+":", "location: use1")
	edit.Location = "euw1"
	Refused(t, w.Try(Dev1, edit), workflow.Invalid, "This resource's location is use1")

	transfer := Edit(r.Resource, nil)
	transfer.TransferTo = "search"
	Refused(t, w.Try(Dev1, transfer), workflow.Invalid, "Team search has another account in prod/use1")
	transfer.Resource = w.Land(Dev1, placed(Queue("refunds"), "payments", "staging", "")).Resource
	Refused(t, w.Try(Dev1, transfer), workflow.Invalid, "team search may not use the environment staging")
}

func TestPlacesPolicyAndPromotionKnowEachTeamsAccount(t *testing.T) {
	t.Parallel()
	w := New(t, OwnAccounts)
	role := Role("worker", "sqs:SendMessage", "arn:aws:sqs:eu-west-1:"+PaymentsDev+":elsewhere")
	delete(role.Inputs, "service_account")
	risksWhenTrusting := func(account string) (risks string) {
		role.Inputs["trusted_account"] = account
		_, preview := previewedFiles(t, w, role)
		for _, risk := range preview.Policy.Access.Risks {
			risks += risk.Message + "\n"
		}
		return risks
	}
	if risks := risksWhenTrusting(PaymentsDev); strings.Contains(risks, "another AWS account") {
		t.Errorf("its own account is a risk: %s", risks)
	}
	Contains(t, risksWhenTrusting(SearchDev), "another AWS account, "+SearchDev+", which belongs to team search in dev")

	approved := w.Approve(SecOps1, w.Approve(SecOps2, w.Submit(Dev1, role)))
	original := w.Await(approved.ID, workflow.Merged).Resource
	for given, want := range map[string][2]string{"": {"euw1", "eu-west-1"}, "use1": {"use1", "us-east-1"}} {
		copied, err := w.Portal.Prefill(t.Context(), Dev1,
			workflow.Draft{From: original, Environment: "prod", Location: given})
		Must(t, err)
		resources := copied.Inputs["statements"].([]any)[0].(map[string]any)["resources"].([]any)
		if copied.Location != want[0] || copied.Inputs["trusted_account"] != SearchProd ||
			resources[0] != "arn:aws:sqs:"+want[1]+":"+PaymentsProd+":elsewhere" {
			t.Errorf("the copy to %q is in %q, with %v", given, copied.Location, copied.Inputs)
		}
	}
}

func TestPlacesAResourceStaysWhereItWasCreated(t *testing.T) {
	t.Parallel()
	w := New(t)
	queue := w.Land(Dev1, Queue("orders")).Resource
	role := w.Land(Dev1, Role("worker", "sqs:SendMessage", QueueARN("orders"))).Resource
	editQueue := Edit(queue, catalog.Answers{"retention_seconds": 600})
	editRole := Edit(role, catalog.Answers{"description": "Sends orders."})
	queueBefore, _ := previewedFiles(t, w, editQueue)
	roleBefore, _ := previewedFiles(t, w, editRole)
	expectTheSameEdits := func(warns bool) {
		t.Helper()
		w.Portal.SetCompany(w.Options.Company)
		queueAfter, preview := previewedFiles(t, w, editQueue)
		if roleAfter, _ := previewedFiles(t, w, editRole); queueAfter != queueBefore || roleAfter != roleBefore {
			t.Errorf("the edits now write:\n%s\n%s", queueAfter, roleAfter)
		}
		if warned := strings.Contains(fmt.Sprint(preview.Policy.Warn), "stays where it is"); warned != warns {
			t.Errorf("the warnings are %v", preview.Policy.Warn)
		}
	}

	w.ChangeCompany(func(c *company.Definition) { AddLocations(&c.Environments[0]) })
	expectTheSameEdits(false)
	OwnAccounts(w)
	expectTheSameEdits(true)

	w.ChangeCompany(func(c *company.Definition) {
		c.Teams[0].Environments = map[string]company.TeamEnvironment{"staging": {}}
	})
	w.Portal.SetCompany(w.Options.Company)
	Refused(t, w.Try(Dev1, editRole), workflow.Invalid, "It can only be deleted")
	w.Land(Dev1, Removal(role))
}

func TestPlacesAManifestInAnotherTeamsAccountCannotBeImported(t *testing.T) {
	t.Parallel()
	w := New(t, func(w *World) {
		w.ChangeCompany(func(c *company.Definition) {
			c.Teams[1].Variables = map[string]string{"gcp_project": "search-project"}
		})
	})
	for name, project := range map[string]string{"theirs": "search-project", "older": "nobodys-project"} {
		w.Push(map[string]string{"dev/" + name + ".yaml": `apiVersion: pubsub.cnrm.cloud.google.com/v1beta1
kind: PubSubTopic
metadata:
  name: ` + name + `
  namespace: payments
  annotations: {cnrm.cloud.google.com/project-id: ` + project + "}\n"})
	}
	Refused(t, w.Try(Dev1, ImportOf("gcp-pubsub-topic", "theirs")), workflow.Invalid,
		"Its gcp_project is search-project, which team payments may not use.")
	Must(t, w.Try(Dev1, ImportOf("gcp-pubsub-topic", "older")))
}

func TestPlacesStatusComesFromTheResourcesOwnCluster(t *testing.T) {
	t.Parallel()
	w := New(t, OwnAccounts, func(w *World) { w.Options.Watched = []string{"prod"} })
	east := w.Land(Dev1, placed(Queue("east"), "payments", "prod", "use1")).Resource
	west := w.Land(Dev1, placed(Queue("west"), "payments", "prod", "euw1")).Resource
	objectsIn := func(cluster string) (names []string) {
		lease := w.Portal.Rollouts().WatchLease(cluster)
		kinds, err := lease.Kinds(t.Context(), false)
		Must(t, err)
		for _, kind := range kinds {
			objects, err := lease.Objects(t.Context(), kind, false)
			Must(t, err)
			for _, object := range objects {
				names = append(names, object.Name)
			}
		}
		slices.Sort(names)
		return names
	}
	if names := objectsIn("prod"); !slices.Contains(names, "east") || !slices.Contains(names, "west") {
		t.Fatalf("the environment's cluster is asked for %v", names)
	}

	w.Stop()
	w.ChangeCompany(func(c *company.Definition) {
		c.Environments[2].Locations = slices.Clone(c.Environments[2].Locations)
		c.Environments[2].Locations[0].Cluster = "prod/use1"
	})
	w.Options.Watched = []string{"prod/use1"}
	w.Start()
	w.AwaitResource(west, "no status", func(r *workflow.ResourceDetail) bool {
		return !r.Watched && r.Status == "unknown"
	})
	w.Land(Dev1, placed(Queue("later"), "payments", "prod", "use1"))
	names := objectsIn("prod/use1")
	if !slices.Contains(names, "east") || !slices.Contains(names, "later") || slices.Contains(names, "west") ||
		!w.Resource(east).Watched {
		t.Errorf("the location's cluster is asked for %v", names)
	}
}

func TestANamespaceOfAnEnvironmentThatIsNotConfiguredDoesNotCount(t *testing.T) {
	t.Parallel()
	w := New(t, func(w *World) {
		w.ChangeCompany(func(c *company.Definition) { c.Environments = c.Environments[:1] })
	})
	w.Push(map[string]string{
		"clusters/prod/namespaces.yaml":        "{apiVersion: v1, kind: Namespace, metadata: {name: payments}}",
		"clusters/development/namespaces.yaml": "{apiVersion: v1, kind: Namespace, metadata: {name: search}}",
	})
	w.Land(Dev1, Queue("orders"))
	Contains(t, w.File("dev/payments/namespace-payments.yaml"), "kind: Namespace\n")
	w.Land(Dev2, placed(Queue("index"), "search", "dev", ""))
	if listed := w.File("dev/search/kustomization.yaml"); strings.Contains(listed, "namespace-search.yaml") {
		t.Errorf("a Namespace that dev already has was added again:\n%s", listed)
	}
}

func TestANewNamespaceTellsACKOfTheTeamsOwnAccount(t *testing.T) {
	t.Parallel()
	w := New(t, OwnAccounts)
	w.Land(Dev1, Queue("orders"))
	Contains(t, w.File("dev/payments/namespace-payments.yaml"), `services.k8s.aws/owner-account-id: "`+PaymentsDev+`"`)
	shared := Queue("orders")
	shared.Environment = "staging"
	w.Land(Dev1, shared)
	if namespace := w.File("staging/payments/namespace-payments.yaml"); strings.Contains(namespace, "owner-account-id") {
		t.Errorf("in a shared account, the Namespace is:\n%s", namespace)
	}
}
