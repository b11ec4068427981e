package workflow_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"countersign/catalog"
	"countersign/gitwriter/forge/forgetest"
	"countersign/policy"
	. "countersign/portal/portaltest"
	"countersign/portal/workflow"
)

func errorFields(t *testing.T, err error) (fields []string) {
	t.Helper()
	for _, field := range Refusal(t, err).Fields {
		fields = append(fields, field.Field)
	}
	return fields
}

func commitCount(w *World) string { return w.Remote.Git("rev-list", "--count", "main") }

func TestItemsReferToEachOtherAndLandInOneCommit(t *testing.T) {
	t.Parallel()
	w := New(t)
	base := strings.TrimSpace(w.Remote.Git("rev-parse", "main"))
	// The role comes before the queue that it refers to.
	request := w.Submit(Dev1, Together(consumer("worker", "orders"), Queue("orders"), Queue("refunds")))
	if request.Title != "Create 3 resources: orders, refunds, worker" || request.ItemCount != 3 ||
		request.Items[0].Name != "worker" || len(request.Needs)+len(request.NeededBy) != 0 {
		t.Fatalf("the request is %+v", request)
	}
	Contains(t, strings.Join(request.Policy.Access.Sentences(), " "), "orders")
	if len(request.Items[1].Policy.Access.Sentences()) != 0 || request.Items[0].Landed {
		t.Errorf("the items are %+v", request.Items)
	}
	// Each item holds its names, and others can wait for it.
	Refused(t, w.Try(Dev1, Queue("refunds")), workflow.Conflict, "reserved by request "+request.ID)
	later := w.Approve(SecOps2, w.Submit(Dev1, consumer("refunder", "refunds")))
	w.AwaitThat(later.ID, "waits", func(r *workflow.Request) bool { return strings.Contains(r.Explanation, request.ID) })

	merged := w.Await(w.Approve(SecOps2, request).ID, workflow.Merged)
	w.Await(later.ID, workflow.Merged)
	Contains(t, w.Remote.Git("log", "--reverse", "--format=%s", base+"..main"),
		"Create 3 resources of payments in dev: orders, refunds, worker\nCreate aws-iam-role")
	Contains(t, w.File("dev/payments/aws-iam-role-worker.yaml"), QueueARN("orders"))
	Contains(t, w.File("dev/payments/kustomization.yaml"), "queue-orders.yaml", "queue-refunds.yaml", "role-worker.yaml")
	for _, item := range merged.Items {
		resource := w.Resource(item.Resource)
		history, err := w.Portal.ResourceHistory(t.Context(), resource)
		if !item.Landed || err != nil || len(history) != 1 || history[0].Summary != "Create" {
			t.Errorf("%s has landed: %v, with the history %+v, %v", item.Name, item.Landed, history, err)
		}
	}
	for name, filter := range map[string]workflow.RequestFilter{
		"name":     {Filter: workflow.Filter{Name: "worker"}},
		"search":   {Filter: workflow.Filter{Search: "orders"}},
		"template": {Filter: workflow.Filter{Template: "aws-sqs-queue"}},
		"resource": {Resource: merged.Items[2].Resource},
	} {
		found, err := w.Portal.Requests(t.Context(), Dev1, filter)
		if err != nil || len(found.Items) != 1 || found.Items[0].ID != request.ID {
			t.Errorf("a filter by %s finds %+v, %v", name, found.Items, err)
		}
	}
}

func TestOneItemInAListIsTheSameRequestAsAFlatDraft(t *testing.T) {
	t.Parallel()
	w := New(t)
	flat := w.Submit(Dev1, Queue("orders"))
	if flat.Policy.Warn == nil {
		t.Error("the API would give null for the warnings")
	}
	Refused(t, w.Try(Dev1, Together(Queue("orders"))), workflow.Conflict, "already requested, as "+flat.ID)
}

func TestAnErrorNamesItsItemAndNothingIsOpened(t *testing.T) {
	t.Parallel()
	w := New(t)
	existing := w.Land(Dev1, Queue("existing")).Resource
	inProd, withReason := Queue("other"), Together(Queue("a"), Queue("b"))
	inProd.Environment = "prod"
	withReason.Items[1].Reason = "Mine."
	badQueue := Draft("aws-sqs-queue", catalog.Answers{"name": "bad", "fifo": "perhaps"})
	tuned := Edit(existing, catalog.Answers{"description": "Tuned."})
	for name, c := range map[string]struct {
		draft  workflow.Draft
		fields []string
		says   string
	}{
		"two bad items, and one that needs the first": {
			Together(badQueue, Queue("fine"), Queue("existing"), consumer("worker", "bad")),
			[]string{"items[0].fifo", "items[2].name"}, "Item 1 (bad): ",
		},
		"an unknown template": {
			Together(Queue("fine"), Draft("nothing", catalog.Answers{"name": "x"})), []string{"items[1].template"},
			"Item 2 (x): ",
		},
		"one denial": {
			Together(Queue("fine"), Role("root", "iam:CreateAccessKey", "*")), nil, "Item 2 (root): ",
		},
		"the same name twice":     {Together(Queue("twice"), Queue("twice")), []string{"items[1].name"}, "Item 2 (twice)"},
		"the same resource twice": {Together(tuned, Removal(existing)), []string{"items[1].resource"}, "same resource"},
		"two environments":        {Together(Queue("fine"), inProd), []string{"items[1]"}, "one environment"},
		"a reason in an item":     {withReason, []string{"items[1]"}, "for the whole request"},
		"a use of what it deletes": {
			Together(consumer("worker", "existing"), Removal(existing)), []string{"items[0].access[0].resource"},
			"This request deletes",
		},
		"too many": {
			Together(slices.Repeat([]workflow.Draft{Queue("q")}, workflow.MaxItems+1)...), []string{"items"}, "at most 500",
		},
	} {
		err := w.Try(Dev1, c.draft)
		if got := errorFields(t, err); c.fields != nil && !slices.Equal(got, c.fields) {
			t.Errorf("%s: the fields are %q, want %q: %v", name, got, c.fields, err)
		}
		Contains(t, err.Error(), c.says)
	}
	open, err := w.Portal.Requests(t.Context(), Admin, workflow.RequestFilter{State: workflow.Open})
	if err != nil || len(open.Items) != 0 {
		t.Errorf("the open requests are %+v, %v", open.Items, err)
	}
}

func TestAnEscalationSplitAcrossItemsIsDenied(t *testing.T) {
	t.Parallel()
	templates, err := catalog.Load(fstest.MapFS{
		"grant/template.yaml": {Data: []byte(`title: Grant
version: 1
inputs:
  type: object
  required: [name, document]
  properties: {name: {type: string}, document: {type: string}}
files: [{source: policy.yaml, path: '${{ environment.name }}/${{ inputs.name }}.yaml'}]`)},
		"grant/policy.yaml": {Data: []byte(`apiVersion: iam.aws.upbound.io/v1beta1
kind: RolePolicy
metadata:
  name: ${{ inputs.name }}
spec:
  forProvider:
    role: deployer
    policy: ${{ inputs.document }}
`)},
	})
	Must(t, err)
	w := New(t, func(w *World) { w.Options.Catalog = templates })
	grant := func(name, action, resource string) workflow.Draft {
		document := fmt.Sprintf(`{"Statement": [{"Effect": "Allow", "Action": %q, "Resource": %q}]}`, action, resource)
		return Draft("grant", catalog.Answers{"name": name, "document": document})
	}
	halves := []workflow.Draft{
		grant("pass", "iam:PassRole", "arn:aws:iam::111122223333:role/worker"),
		grant("run", "lambda:CreateFunction", "arn:aws:lambda:eu-west-1:111122223333:function:f"),
	}
	isEscalation := func(f policy.Finding) bool { return f.Rule == "iam.escalation" }
	for _, half := range halves {
		alone, err := w.Portal.Preview(t.Context(), Dev1, half)
		if err != nil || !alone.Checked || slices.ContainsFunc(alone.Policy.Deny, isEscalation) {
			t.Fatalf("one half gives %+v, %v", alone, err)
		}
	}
	both, err := w.Portal.Preview(t.Context(), Dev1, Together(halves...))
	if err != nil || both.Valid || !slices.ContainsFunc(both.Policy.Deny, isEscalation) {
		t.Errorf("both halves give %+v, %v", both, err)
	}
}

func TestTheQuotaCountsAcrossItems(t *testing.T) {
	t.Parallel()
	w := New(t, func(w *World) { w.SetPolicy(Setting(t, "quota: 500", "quota: 3")) })
	first := w.Land(Dev1, Queue("first")).Resource
	Refused(t, w.Try(Dev1, Together(Queue("qa"), Queue("qb"), Queue("qc"))), workflow.Denied, "quota")
	// What the request deletes makes room.
	swap := w.Submit(Dev1, Together(Queue("qa"), Queue("qb"), Queue("qc"), Removal(first)))
	w.Land(Dev1, Queue("second"))
	w.Approve(SecOps2, swap)
	w.AwaitThat(swap.ID, "is denied at the final check", func(r *workflow.Request) bool { return len(r.Policy.Deny) > 0 })
}

func TestPolicySeesTheOtherItemsAndTheStrictestApprovalsApply(t *testing.T) {
	t.Parallel()
	const rules = `package countersign

deny contains {"rule": "pairs", "message": "A role needs its queue."} if {
	input.template == "aws-iam-role"
	input.items[input.item].name == input.name
	count([item | some item in input.items; item.template == "aws-sqs-queue"]) == 0
}

approvals contains {"group": "secops", "count": 2, "reason": "It is vital."} if input.name == "vital"
`
	w := New(t, func(w *World) { w.SetPolicy(map[string]string{"pairs.rego": rules}) })
	role := Role("worker", "sqs:SendMessage", QueueARN("vital"))
	Refused(t, w.Try(Dev1, role), workflow.Denied, "needs its queue")
	request := w.Submit(Dev1, Together(Queue("vital"), role))
	counts := []int{request.Policy.Approvals[0].Count}
	for _, item := range request.Items {
		counts = append(counts, item.Policy.Approvals[0].Count)
	}
	if diff := cmp.Diff([]int{2, 2, 1}, counts); diff != "" {
		t.Errorf("the approvals of the request and its items: %s", diff)
	}
	if w.Approve(SecOps2, request).State != workflow.Open {
		t.Error("one approval was enough")
	}
	w.Await(w.Approve(SecOps1, request).ID, workflow.Merged)
}

func TestARevisionReplacesTheItems(t *testing.T) {
	t.Parallel()
	w := New(t)
	request := w.Submit(Dev1, Together(Queue("orders"), consumer("worker", "orders"), Queue("spare")))
	draft, err := w.Portal.DraftOf(t.Context(), Dev1, request.ID)
	Must(t, err)
	revise := func(m workflow.Amendment) error {
		_, err := w.Portal.Revise(t.Context(), Dev1, request.ID, m)
		return err
	}
	Refused(t, revise(workflow.Amendment{Items: draft.Items}), workflow.Invalid, "change nothing")
	Refused(t, revise(workflow.Amendment{Items: draft.Items[1:]}), workflow.Invalid, "There is no SQS queue orders")
	Refused(t, revise(workflow.Amendment{Inputs: catalog.Answers{"fifo": true}}), workflow.Invalid, "has several items")
	Must(t, revise(workflow.Amendment{Reason: new("A better reason.")}))
	Must(t, revise(workflow.Amendment{Items: draft.Items[:2]}))
	w.Land(Dev1, Queue("spare"))
	revised := w.Await(request.ID, workflow.Open)
	if revised.ItemCount != 2 || revised.Digest == request.Digest {
		t.Fatalf("the revision is %+v", revised.RequestRow)
	}
	w.Await(w.Approve(SecOps2, revised).ID, workflow.Merged)
}

func TestOneOutdatedItemStopsThemAll(t *testing.T) {
	t.Parallel()
	w := New(t)
	existing := w.Land(Dev1, Queue("existing")).Resource
	request := w.Submit(Dev1, Together(Queue("orders"), Removal(existing)))
	w.Land(Dev1, Role("worker", "sqs:SendMessage", QueueARN("existing")))
	before := commitCount(w)
	w.Approve(SecOps2, request)
	Contains(t, w.Await(request.ID, workflow.Outdated).Explanation, "Delete SQS queue existing: It is still needed")
	if after := commitCount(w); after != before {
		t.Errorf("the branch went from %s commits to %s", before, after)
	}
}

func TestAnItemCannotGrantAccessToWhatAnotherRemoves(t *testing.T) {
	t.Parallel()
	w := New(t)
	removal := Removal(w.Land(Dev1, Queue("orders")).Resource)
	role := Role("worker", "sqs:SendMessage", QueueARN("orders"))
	const says = " (worker): It grants access to something that this request removes"
	Refused(t, w.Try(Dev1, Together(role, removal)), workflow.Invalid, "Item 1"+says)
	Refused(t, w.Try(Dev1, Together(removal, role)), workflow.Invalid, "Item 2"+says)
	w.Submit(Dev1, Together(removal, Role("worker", "sqs:SendMessage", QueueARN("receipts"))))
}

func TestItemsAreDeletedTogetherAfterTheirPreparations(t *testing.T) {
	t.Parallel()
	w := New(t)
	created := w.Land(Dev1, Together(Queue("orders"), Draft("aws-s3-bucket", catalog.Answers{"name": "receipts"}),
		consumer("worker", "orders"))).Items
	queue, bucket, role := Removal(created[0].Resource), Removal(created[1].Resource), Removal(created[2].Resource)
	bucket.Terms = workflow.Terms{Destroy: true, Confirm: "receipts"}
	Refused(t, w.Try(Dev1, Together(queue, bucket)), workflow.Invalid, "Item 1 (orders): It is still needed")

	start := func() *workflow.Request {
		request := w.Submit(Dev1, Together(queue, bucket, role))
		for _, approver := range []workflow.Actor{SecOps2, SecOps1}[:request.Policy.Approvals[0].Count] {
			w.Approve(approver, request)
		}
		return w.AwaitThat(request.ID, "has merged a step", func(r *workflow.Request) bool { return r.StepsMerged == 1 })
	}
	protected := w.File("dev/payments/aws-s3-bucket-receipts.yaml")
	abandoned := start()
	if len(abandoned.Steps) != 2 || slices.ContainsFunc(abandoned.Items, func(i workflow.Item) bool { return i.Landed }) ||
		w.File("dev/payments/aws-s3-bucket-receipts.yaml") == protected {
		t.Fatalf("after the first step, the request is %+v", abandoned)
	}
	_, err := w.Portal.Cancel(t.Context(), Dev1, abandoned.ID)
	Must(t, err)
	w.AwaitResource(created[1].Resource, "is protected again", func(r *workflow.ResourceDetail) bool {
		return len(r.Requests) == 3 && r.Requests[0].State == workflow.Merged
	})
	if diff := cmp.Diff(protected, w.File("dev/payments/aws-s3-bucket-receipts.yaml")); diff != "" {
		t.Fatal(diff)
	}

	request := start()
	w.ConfirmStep(request.ID, 1)
	w.Await(request.ID, workflow.Merged)
	if left := w.Remote.Git("ls-tree", "--name-only", "main", "dev/payments/"); strings.Contains(left, "aws-") {
		t.Errorf("the folder still has %s", left)
	}
}

func TestTerraformItemsAreReviewedOnceAllArePlanned(t *testing.T) {
	t.Parallel()
	s := NewStacks(t, forgetest.NewGitLab, "apply")
	request := s.Submit(Dev1, Together(TerraformQueue("orders"), TerraformQueue("refunds")))
	projectOf := func(job ciJob, name string) ciJob {
		job.project = "terraform/dev/sqs-queue-" + name
		return job
	}
	branch := jobOn(t, s, request.MergeRequest.Branch)
	for _, name := range []string{"orders", "refunds"} {
		if !s.Request(request.ID).AwaitsPlan {
			t.Fatalf("the review began before %s was planned", name)
		}
		Must(t, projectOf(branch, name).call(workflow.GatePlan, PlanOutput(name, "will be created")))
	}
	request = s.Await(s.Approve(SecOps2, s.Request(request.ID)).ID, workflow.Merged)
	job := jobOn(t, s, "main")
	for _, item := range request.Items {
		if status := s.Resource(item.Resource).Status; status != workflow.StatusPending {
			t.Errorf("before its apply, %s is %s", item.Name, status)
		}
		projectOf(job, item.Name).apply(PlanOutput(item.Name, "will be created"))
	}
	for _, item := range request.Items {
		if status := s.Resource(item.Resource).Status; status != workflow.StatusReady {
			t.Errorf("after both applies, %s is %s", item.Name, status)
		}
	}
}
