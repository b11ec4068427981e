package workflow_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"countersign/catalog"
	"countersign/catalog/builtin"
	"countersign/portal/demo"
	"countersign/portal/internal/sliceutil"
	. "countersign/portal/portaltest"
	"countersign/portal/workflow"
)

func wholeService(name string) workflow.Draft {
	return Draft("service", catalog.Answers{"name": name, "queue": true, "bucket": true, "database": true})
}

// errorsOf returns a draft's errors as FIELD: MESSAGE. A preview and a submission must agree on the fields.
func errorsOf(t *testing.T, w *World, d workflow.Draft) []string {
	t.Helper()
	preview, err := w.Portal.Preview(t.Context(), Dev1, d)
	Must(t, err)
	refused := Refusal(t, w.Try(Dev1, d)).Fields
	if preview.Valid || len(preview.Errors)+len(preview.Policy.Deny) != len(refused) {
		t.Errorf("the preview has %v and %v, and the refusal %v", preview.Errors, preview.Policy.Deny, refused)
	}
	return sliceutil.Map(refused, func(e catalog.FieldError) string { return e.Field + ": " + e.Message })
}

func wantErrors(t *testing.T, got []string, starts ...string) {
	t.Helper()
	if !slices.EqualFunc(got, starts, strings.HasPrefix) {
		t.Errorf("the errors are %q, and should start with %q", got, starts)
	}
}

func TestABundleBecomesOrdinaryResourcesOfOneService(t *testing.T) {
	t.Parallel()
	w := New(t)
	for _, environment := range demo.Environments {
		d := wholeService("checkout")
		d.Environment = environment.Name
		preview, err := w.Portal.Preview(t.Context(), Dev1, d)
		Must(t, err)
		if !preview.Valid || len(preview.Items) != 4 || len(preview.Policy.Warn) > 0 {
			t.Errorf("in %s: %v, %+v", environment.Name, preview.Errors, preview.Policy)
		}
	}

	r := w.Land(Dev1, wholeService("checkout"))
	made := sliceutil.Map(r.Items, func(item workflow.Item) string {
		resource := w.Resource(item.Resource)
		return resource.Template + " " + resource.Name + " of " + resource.Service
	})
	if want := []string{
		"aws-sqs-queue checkout of checkout", "aws-s3-bucket checkout-111122223333 of checkout",
		"postgres-database checkout of checkout", "aws-iam-role checkout of checkout",
	}; !slices.Equal(made, want) {
		t.Fatalf("it made %q", made)
	}
	Contains(t, w.File("dev/payments/aws-iam-role-checkout.yaml"),
		QueueARN("checkout"), "sqs:SendMessage", "sqs:DeleteMessage", "arn:aws:s3:::checkout-111122223333/*")
	w.Land(Dev1, Edit(r.Items[0].Resource, catalog.Answers{"retention_seconds": 1209600}))
	Contains(t, w.File(QueuePath("checkout")), "1209600")
}

func TestErrorsInABundlesPartsAreOnItsOwnFields(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Land(Dev1, Queue("orders"))
	wantErrors(t, errorsOf(t, w, wholeService("orders")), "name: SQS queue: ")
	wantErrors(t, errorsOf(t, w, wholeService("Orders")), "name: Name must have only lower-case")
	wantErrors(t, errorsOf(t, w, wholeService("pg")), "name: PostgreSQL database: Name is reserved")
	wantErrors(t, errorsOf(t, w, wholeService("none")), "name: A service cannot be called none")
	wantErrors(t, errorsOf(t, w, With(wholeService("shop"), workflow.Terms{TTL: "soon"})), "ttl: ")
	wantErrors(t, errorsOf(t, w, With(wholeService("shop"), workflow.Terms{TTL: "4h", OnExpiry: "destroy"})),
		": A bundle can have a lifetime, but")
	imported := wholeService("shop")
	imported.Action = workflow.Import
	wantErrors(t, errorsOf(t, w, imported), "template: Service is a bundle")

	// Among other items, each error has the position that its item has in the draft.
	listed := workflow.Draft{Team: "payments", Environment: "dev", Reason: "It is needed.", Items: []workflow.Draft{
		{Template: "service", Inputs: wholeService("pg").Inputs},
		{Template: "aws-sqs-queue", Inputs: catalog.Answers{"name": "jobs", "retention_seconds": 1}},
	}}
	wantErrors(t, errorsOf(t, w, listed),
		"items[0].name: Item 1 (pg): PostgreSQL database: ", "items[1].retention_seconds: Item 2 (jobs): ")
	listed.Items = slices.Repeat(listed.Items[:1], workflow.MaxItems/4+1)
	wantErrors(t, errorsOf(t, w, listed), ": A request can hold at most 500 items, counting each part")

	w.SetPolicy(map[string]string{"own.rego": `package countersign

deny contains {"rule": "own.versions", "message": "No old versions.", "field": "versioning", "waivable": true} if {
	input.inputs.versioning
}

deny contains {"rule": "own.name", "message": "Not that name.", "field": "name"} if startswith(input.name, "shop")
`})
	w.Portal.SetRules(w.Options.Catalog, w.Options.Policy)
	wantErrors(t, errorsOf(t, w, wholeService("shop")), "name: Not that name.", "bucket: No old versions.")
}

func TestABundleIsOfferedOnlyWhereItsPartsAre(t *testing.T) {
	t.Parallel()
	w := New(t)
	templates, err := catalog.Load(builtin.FS)
	Must(t, err)
	database, _ := templates.Template("postgres-database")
	database.Teams = []string{"search"}
	w.Portal.SetRules(templates, w.Options.Policy)
	w.Portal.SetRoutes([]workflow.Route{
		{Repository: demo.Repository, Environments: []string{"dev"}},
		{Repository: demo.Repository, Environments: []string{"staging"}, Templates: []string{"aws-iam-role"}},
		{Repository: demo.Repository, Environments: []string{"prod"}, Templates: []string{"aws-sqs-queue"}},
	})
	service, _ := templates.Template("service")
	if offered := fmt.Sprint(w.Portal.Choices(Dev1, service)); offered != "[payments] [dev staging]" {
		t.Errorf("it is offered for %s", offered)
	}

	d := wholeService("checkout")
	wantErrors(t, errorsOf(t, w, d), "database: The template PostgreSQL database is not offered to team payments.")
	d.Inputs = catalog.Answers{"name": "checkout", "queue": true}
	w.Submit(Dev1, d)
	d.Environment = "staging"
	wantErrors(t, errorsOf(t, w, d), "queue: No repository takes the template SQS queue for team payments in staging.")
	d.Environment = "prod"
	wantErrors(t, errorsOf(t, w, d), "environment: No repository takes the template IAM role for team payments in prod.")
	if reason := workflow.ReasonOf(w.Try(Dev2, d)); reason != workflow.ReasonNotTeamMember {
		t.Errorf("someone of another team gets %q", reason)
	}
}

func TestABundlesPartsExpireTogether(t *testing.T) {
	t.Parallel()
	w := New(t)
	d := Draft("service", catalog.Answers{"name": "trial", "queue": true})
	r := w.Land(Dev1, With(d, workflow.Terms{TTL: "4h"}))
	for _, item := range r.Items {
		w.AwaitResource(item.Resource, "has a lifetime", func(r *workflow.ResourceDetail) bool { return r.Lifetime != nil })
	}
	w.Advance(4*time.Hour + time.Minute)
	w.AwaitResource(r.Items[1].Resource, "is removed", removed)
	whileMinutesPass(t, w, "the queue is removed", func() bool { return removed(w.Resource(r.Items[0].Resource)) })
}
