//go:build e2e

package status_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"countersign/catalog"
	. "countersign/portal/portaltest"
	"countersign/portal/status"
	"countersign/portal/status/kubetest"
	"countersign/portal/workflow"
)

// kubernetes is a real API server, at which the portal has a service account.
type kubernetes struct {
	*kubetest.Server
	tokenFile string
	installed map[string]bool
}

func newKubernetes(t *testing.T) *kubernetes {
	k := &kubernetes{Server: kubetest.New(t), installed: map[string]bool{}}
	k.applyText(t, "{apiVersion: v1, kind: Namespace, metadata: {name: countersign}}")
	k.applyText(t, "{apiVersion: v1, kind: ServiceAccount, metadata: {name: countersign, namespace: countersign}}")
	_, k.tokenFile = k.Token(t, "countersign", "countersign")
	return k
}

func (k *kubernetes) stop(*testing.T) { k.Stop() }

func (k *kubernetes) start(t *testing.T) { k.Start(t) }

func (k *kubernetes) connection() status.Connection {
	return status.Connection{Address: k.URL, CA: k.CA, TokenFile: k.tokenFile}
}

// put applies on the server's side, as Flux does. It waits for a CRD that has only just been added.
func (k *kubernetes) put(t *testing.T, path, manager string, object map[string]any) {
	t.Helper()
	body, err := json.Marshal(object)
	Must(t, err)
	kubetest.Retry(t, func() error {
		_, err := k.Call(t, http.MethodPatch, path+"?fieldValidation=Strict&force=true&fieldManager="+manager, string(body))
		return err
	})
}

func (k *kubernetes) apply(t *testing.T, o catalog.Object) {
	k.put(t, kubetest.ObjectPath(o.Ref()), "reconciler", o.Body)
}

func (k *kubernetes) setStatus(t *testing.T, o catalog.ObjectRef, status map[string]any) {
	k.put(t, kubetest.ObjectPath(o)+"/status", "controller", map[string]any{
		"apiVersion": o.APIVersion, "kind": o.Kind, "status": status,
	})
}

func (k *kubernetes) remove(t *testing.T, o catalog.ObjectRef) {
	k.writeAsController(t, o, map[string]any{"metadata": map[string]any{}})
	_, err := k.Call(t, http.MethodDelete, kubetest.ObjectPath(o), "")
	Must(t, err)
}

func (k *kubernetes) setFinalizer(t *testing.T, o catalog.ObjectRef, finalizer string) {
	k.writeAsController(t, o, map[string]any{"metadata": map[string]any{"finalizers": []any{finalizer}}})
}

// writeAsController replaces all that the controller has written outside the status.
func (k *kubernetes) writeAsController(t *testing.T, o catalog.ObjectRef, fields map[string]any) {
	fields["apiVersion"], fields["kind"] = o.APIVersion, o.Kind
	k.put(t, kubetest.ObjectPath(o), "controller", fields)
}

func (k *kubernetes) applyText(t *testing.T, text string) {
	objects, err := catalog.ParseObjects("objects.yaml", text)
	Must(t, err)
	for _, o := range objects {
		k.apply(t, o)
	}
}

// install adds those of the CRDs that it has not added yet.
func (k *kubernetes) install(t *testing.T, crds ...string) {
	for _, name := range crds {
		if !k.installed[name] {
			k.AddCRD(t, kubetest.CRDs(t, name)[0])
			k.installed[name] = true
		}
	}
}

func documentedRole(t *testing.T) string {
	manual, err := os.ReadFile("../../docs/reference/status.md")
	Must(t, err)
	return regexp.MustCompile("(?s)```yaml\n(apiVersion: rbac.*?)```").FindStringSubmatch(string(manual))[1]
}

func inspect(t *testing.T, connection status.Connection) status.Rights {
	cluster, err := status.Connect("dev", connection)
	Must(t, err)
	rights, err := cluster.Inspect(t.Context())
	Must(t, err)
	return rights
}

func TestScenariosOnKubernetes(t *testing.T) {
	k := newKubernetes(t)
	k.applyText(t, "{apiVersion: v1, kind: Namespace, metadata: {name: payments}}")
	k.install(t, "postgresql.sql.m.crossplane.io_roles", "postgresql.sql.m.crossplane.io_grants",
		"source.toolkit.fluxcd.io_gitrepositories", "infra.contrib.fluxcd.io_terraforms",
		"iam.services.k8s.aws_roles", "rds.services.k8s.aws_dbinstances", "kustomize.toolkit.fluxcd.io_kustomizations")

	t.Run("the CRD and the role arrive later", func(t *testing.T) {
		w := newWorld(t, k)
		id := w.Land(Dev1, Queue("early")).Resource
		w.awaitStatus(id, "unknown", "does not serve Queue")
		k.install(t, "sqs.services.k8s.aws_queues")
		w.awaitStatus(id, "unknown", "forbidden to read Queue")
		hidden := inspect(t, k.connection()).HiddenAppliers
		if fmt.Sprint(hidden) != "[kustomizations.kustomize.toolkit.fluxcd.io]" {
			t.Errorf("without the role, doctor misses %v", hidden)
		}
		k.applyText(t, documentedRole(t))
		w.awaitStatus(id, "pending", "not in the cluster yet")
	})
	// The other subtests need both, even if that one is not run.
	k.install(t, "sqs.services.k8s.aws_queues")
	k.applyText(t, documentedRole(t))
	t.Run("doctor tells the role from an admin's", func(t *testing.T) {
		for isAdmin, connection := range map[bool]status.Connection{
			false: k.connection(), true: {Kubeconfig: k.Kubeconfig, Context: "admin"},
		} {
			rights := inspect(t, connection)
			if rights.ReadsSecrets != isAdmin || rights.Writes != isAdmin ||
				len(rights.Unreadable)+len(rights.HiddenAppliers) > 0 || !strings.Contains(fmt.Sprint(rights.Readable), "sqs.") {
				t.Errorf("with admin %v, the rights are %+v", isAdmin, rights)
			}
		}
	})
	t.Run("what ACK rewrites is not drift", func(t *testing.T) {
		w := newWorld(t, k)
		w.Land(Dev1, Draft("aws-security-group", catalog.Answers{"name": "orders"}))
		id := w.Land(Dev1, Draft("aws-rds-instance", catalog.Answers{"name": "orders", "security_group": "orders"})).Resource
		database := w.sync(id)[0]
		rewrite := map[string]any{
			"metadata": map[string]any{"finalizers": []any{"finalizers.rds.services.k8s.aws/DBInstance"}},
			"spec":     map[string]any{"engineVersion": "17.4"},
		}
		k.writeAsController(t, database, rewrite)
		k.setStatus(t, database, ackSynced(devAccount))
		w.awaitStatus(id, "ready", "")

		k.put(t, kubetest.ObjectPath(database), "kubectl", map[string]any{
			"apiVersion": database.APIVersion, "kind": database.Kind, "spec": map[string]any{"engineVersion": "17.5"},
		})
		w.awaitStatus(id, "drifted", "spec.engineVersion")
	})
	t.Run("a person's access works from the merge until it expires", k.testTemporaryAccess)
	for _, scenario := range scenarios {
		t.Run(scenario.name, func(t *testing.T) { scenario.run(t, newWorld(t, k)) })
	}
}

// fillViewRole does the work of the controller that gathers the rules of the role view.
func (k *kubernetes) fillViewRole(t *testing.T) {
	const roles = "/apis/rbac.authorization.k8s.io/v1/clusterroles/"
	answer, err := k.Call(t, http.MethodGet, roles+"system:aggregate-to-view", "")
	Must(t, err)
	var source struct{ Rules []any }
	Must(t, json.Unmarshal(answer, &source))
	k.put(t, roles+"view", "controller", map[string]any{
		"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "rules": source.Rules,
	})
}

func (k *kubernetes) testTemporaryAccess(t *testing.T) {
	k.fillViewRole(t)
	expect := func(allowed bool, path string) {
		t.Helper()
		kubetest.Retry(t, func() error {
			_, err := k.CallAs(t, k.PersonToken, http.MethodGet, "/api/v1/namespaces/"+path, "")
			isForbidden := err != nil && strings.Contains(err.Error(), "403 Forbidden")
			if (allowed && err == nil) || (!allowed && isForbidden) {
				return nil
			}
			return fmt.Errorf("want %s to be allowed: %v, and got: %w", path, allowed, err)
		})
	}
	w := newWorld(t, k)
	request := w.Submit(Dev1, With(NamespaceAccess("debug", "view"), workflow.Terms{TTL: "30m"}))
	expect(false, "payments/pods")

	id := w.Await(w.Approve(SecOps2, request).ID, workflow.Merged).Resource
	w.sync(id)
	w.awaitStatus(id, "ready", "")
	expect(true, "payments/pods")
	expect(false, "payments/secrets")
	expect(false, "countersign/pods")

	w.Advance(31 * time.Minute)
	w.AwaitResource(id, "is removed", func(r *workflow.ResourceDetail) bool { return r.Removed })
	w.sync(id)
	expect(false, "payments/pods")
	w.awaitStatus(id, "gone", "")
}
