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

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"countersign/catalog"
	. "countersign/portal/portaltest"
	"countersign/portal/status"
	"countersign/portal/status/kubetest"
)

// kubernetes is a real API server, at which the portal has a service account.
type kubernetes struct {
	*kubetest.Server
	tokenFile string
}

func newKubernetes(t *testing.T) *kubernetes {
	k := &kubernetes{Server: kubetest.New(t)}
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

func pathOf(o catalog.ObjectRef) string {
	plural, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(o.APIVersion, o.Kind))
	path := "/apis/" + o.APIVersion
	if o.APIVersion == "v1" {
		path = "/api/v1"
	}
	if o.Namespace != "" {
		path += "/namespaces/" + o.Namespace
	}
	return path + "/" + plural.Resource + "/" + o.Name
}

// put applies on the server's side, as Flux does. It waits for a CRD that has only just been added.
func (k *kubernetes) put(t *testing.T, path, manager string, object map[string]any) {
	t.Helper()
	body, err := json.Marshal(object)
	Must(t, err)
	kubetest.Retry(t, func() error {
		_, err := k.Call(t, http.MethodPatch, path+"?fieldValidation=Strict&fieldManager="+manager, string(body))
		return err
	})
}

func (k *kubernetes) apply(t *testing.T, o catalog.Object) {
	k.put(t, pathOf(o.Ref()), "reconciler", o.Body)
}

func (k *kubernetes) setStatus(t *testing.T, o catalog.ObjectRef, status map[string]any) {
	k.put(t, pathOf(o)+"/status", "controller", map[string]any{"apiVersion": o.APIVersion, "kind": o.Kind, "status": status})
}

func (k *kubernetes) remove(t *testing.T, o catalog.ObjectRef) {
	_, err := k.Call(t, http.MethodDelete, pathOf(o), "")
	Must(t, err)
}

func (k *kubernetes) applyText(t *testing.T, text string) {
	objects, err := catalog.ParseObjects("objects.yaml", text)
	Must(t, err)
	for _, o := range objects {
		k.apply(t, o)
	}
}

func (k *kubernetes) install(t *testing.T, crds ...string) {
	for _, name := range crds {
		k.AddCRD(t, kubetest.CRDs(t, name)[0])
	}
}

func documentedRole(t *testing.T) string {
	manual, err := os.ReadFile("../../docs/status.md")
	Must(t, err)
	return regexp.MustCompile("(?s)```yaml\n(apiVersion: rbac.*?)```").FindStringSubmatch(string(manual))[1]
}

func TestScenariosOnKubernetes(t *testing.T) {
	k := newKubernetes(t)
	k.applyText(t, "{apiVersion: v1, kind: Namespace, metadata: {name: payments}}")
	k.install(t, "postgresql.sql.m.crossplane.io_roles", "postgresql.sql.m.crossplane.io_grants",
		"source.toolkit.fluxcd.io_gitrepositories", "infra.contrib.fluxcd.io_terraforms")

	t.Run("the CRD and the role arrive later", func(t *testing.T) {
		w := newWorld(t, k)
		id := w.Land(Dev1, Queue("early")).Resource
		w.awaitStatus(id, "unknown", "does not serve Queue")
		k.install(t, "sqs.services.k8s.aws_queues")
		w.awaitStatus(id, "unknown", "forbidden to read Queue")
		k.applyText(t, documentedRole(t))
		w.awaitStatus(id, "pending", "not in the cluster yet")
	})
	t.Run("doctor tells the role from an admin's", func(t *testing.T) {
		for isAdmin, connection := range map[bool]status.Connection{false: k.connection(), true: {Kubeconfig: k.Kubeconfig, Context: "admin"}} {
			cluster, err := status.Connect("dev", connection)
			Must(t, err)
			rights, err := cluster.Inspect(t.Context())
			Must(t, err)
			if rights.ReadsSecrets != isAdmin || rights.Writes != isAdmin || len(rights.Unreadable) > 0 || !strings.Contains(fmt.Sprint(rights.Readable), "sqs.") {
				t.Errorf("with admin %v, the rights are %+v", isAdmin, rights)
			}
		}
	})
	for _, scenario := range scenarios {
		t.Run(scenario.name, func(t *testing.T) { scenario.run(t, newWorld(t, k)) })
	}
}
