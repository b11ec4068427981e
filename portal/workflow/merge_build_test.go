package workflow_test

import (
	"strings"
	"testing"

	"countersign/catalog"
	. "countersign/portal/portaltest"
	"countersign/portal/workflow"
)

const paymentsNamespace = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: payments\n"

func TestAChangeToTheBuildAfterApprovalOutdatesTheRequest(t *testing.T) {
	t.Parallel()
	w := New(t)
	for _, c := range []struct {
		name, cause string
		pushed      map[string]string
	}{
		{"hidden", "dev/settings.yaml could drop out of the build", map[string]string{"dev/settings.yaml": "{}\n"}},
		{"unlisted", "dev/kustomization.yml does not list", map[string]string{"dev/kustomization.yml": "resources: []\n"}},
		{"defined", "namespaces.yaml already provides the namespace payments",
			map[string]string{"namespaces.yaml": paymentsNamespace}},
		{"unread", "uses the component https://example.com/c", map[string]string{
			"dev/kustomization.yml": "components: [https://example.com/c]\n",
		}},
		{"moved", "live/kustomization.yaml would move Queue payments/moved to the namespace apps",
			map[string]string{"live/kustomization.yaml": "namespace: apps\nresources: [../dev]\n"}},
	} {
		request := w.Submit(Dev1, Queue(c.name))
		// The portal learns of the push only when it comes to merge.
		w.Remote.Commit("main", c.pushed)
		_, err := w.Portal.Review(t.Context(), SecOps2, request.ID, workflow.Approve, request.Digest, "")
		if workflow.KindOf(err) != workflow.Conflict {
			Must(t, err)
		}
		Contains(t, w.Await(request.ID, workflow.Outdated).Explanation, c.cause)
		if w.File(QueuePath(c.name)) != "" {
			t.Errorf("%s has merged", c.name)
		}
	}
}

func TestTwoRequestsForANewFolderBothLand(t *testing.T) {
	t.Parallel()
	w := New(t)
	first, second := w.Submit(Dev1, Queue("first")), w.Submit(Dev1, Queue("second"))
	for _, request := range []*workflow.Request{first, second} {
		w.Approve(SecOps2, request)
	}
	merged := w.Await(first.ID, workflow.Merged)
	w.Await(second.ID, workflow.Merged)
	Contains(t, w.File("dev/payments/kustomization.yaml"),
		"- aws-sqs-queue-first.yaml\n  - aws-sqs-queue-second.yaml\n  - namespace-payments.yaml\n")
	w.Land(Dev1, Removal(merged.Resource))
	Contains(t, w.File("dev/payments/namespace-payments.yaml"), paymentsNamespace)

	// Another environment is another cluster, which needs its own.
	staged := Queue("first")
	staged.Environment = "staging"
	w.Land(Dev1, staged)
	Contains(t, w.File("staging/payments/namespace-payments.yaml"), paymentsNamespace)
}

func TestAKustomizationFileIsWatchedUnderAnyNameAndAfterARestart(t *testing.T) {
	t.Parallel()
	const index = "dev/payments/Kustomization"
	w := New(t)
	w.Push(map[string]string{index: "resources: []\n",
		"sync.yaml": "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n" +
			"metadata: {name: search}\nspec: {path: ./dev/search, targetNamespace: apps}\n"})
	id := w.Land(Dev1, Queue("orders")).Resource
	w.Push(map[string]string{index: strings.Replace(w.File(index), "aws-sqs", "./aws-sqs", 1)})
	if w.Resource(id).Edited {
		t.Error("another spelling of its entry counts as an edit")
	}
	w.Push(map[string]string{index: "resources: []\n"})
	if !w.Resource(id).Edited {
		t.Error("losing its entry does not count as an edit")
	}
	w.Stop()
	w.Start()
	draft := Draft("aws-sqs-queue", catalog.Answers{"name": "jobs"})
	draft.Team = "search"
	Refused(t, w.Try(Dev2, draft), workflow.Invalid, "sync.yaml would move Queue search/jobs to the namespace apps")
}
