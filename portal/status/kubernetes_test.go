//go:build e2e

package status_test

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"countersign/catalog"
	. "countersign/portal/portaltest"
	"countersign/portal/status"
)

// kubernetes is a real API server with no controllers. The portal has a token of its own.
type kubernetes struct {
	owner              *testing.T
	dir, etcd, address string
	adminToken         string
	admin              *rest.RESTClient
	kill               func()
}

func freeAddress(t *testing.T) string {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	Must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

func (k *kubernetes) run(program string, args ...string) (kill func()) {
	var log bytes.Buffer
	cmd := exec.CommandContext(k.owner.Context(), program, args...)
	cmd.Dir, cmd.Stderr = k.dir, &log
	Must(k.owner, cmd.Start())
	kill = sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		if err := cmd.Wait(); k.owner.Failed() {
			k.owner.Logf("%s: %v\n%s", program, err, log.Bytes()[max(log.Len()-1000, 0):])
		}
	})
	k.owner.Cleanup(kill)
	return kill
}

func newKubernetes(t *testing.T) *kubernetes {
	k := &kubernetes{owner: t, dir: t.TempDir(), etcd: "http://" + freeAddress(t), address: freeAddress(t), adminToken: rand.Text()}
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	Must(t, err)
	token := rand.Text()
	for name, content := range map[string]string{
		"signing.key": string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})),
		"tokens.csv":  k.adminToken + ",admin,1,system:masters\n" + token + ",system:serviceaccount:countersign:countersign,2\n",
		"token":       token + "\n",
	} {
		Must(t, os.WriteFile(filepath.Join(k.dir, name), []byte(content), 0o600))
	}
	k.run("etcd", "--data-dir=etcd", "--listen-client-urls="+k.etcd, "--advertise-client-urls="+k.etcd, "--listen-peer-urls=http://"+freeAddress(t))
	k.start(t)
	return k
}

func (k *kubernetes) stop(*testing.T) { k.kill() }

func (k *kubernetes) start(t *testing.T) {
	_, port, _ := net.SplitHostPort(k.address)
	k.kill = k.run("kube-apiserver", "--etcd-servers="+k.etcd, "--cert-dir=certs", "--token-auth-file=tokens.csv", "--authorization-mode=RBAC",
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port="+port, "--endpoint-reconciler-type=none",
		"--service-account-issuer=https://"+k.address, "--service-account-key-file=signing.key", "--service-account-signing-key-file=signing.key",
		"--service-cluster-ip-range=10.0.0.0/24")
	var err error
	if !Eventually(func() bool {
		config := &rest.Config{Host: "https://" + k.address, BearerToken: k.adminToken, QPS: -1, TLSClientConfig: rest.TLSClientConfig{CAData: k.connection().CA}}
		if k.admin, err = rest.UnversionedRESTClientFor(dynamic.ConfigFor(config)); err == nil {
			err = k.admin.Get().AbsPath("/readyz").MaxRetries(0).Do(t.Context()).Error()
		}
		return err == nil
	}) {
		t.Fatal(err)
	}
}

func (k *kubernetes) connection() status.Connection {
	ca, _ := os.ReadFile(filepath.Join(k.dir, "certs", "apiserver.crt")) // not there until the server has started
	return status.Connection{Address: "https://" + k.address, CA: ca, TokenFile: filepath.Join(k.dir, "token")}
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
	if !Eventually(func() bool {
		err = k.admin.Patch(types.ApplyPatchType).AbsPath(path).Param("fieldManager", manager).Param("fieldValidation", "Strict").Body(body).Do(t.Context()).Error()
		return err == nil
	}) {
		t.Fatalf("%s: %v", path, err)
	}
}

func (k *kubernetes) apply(t *testing.T, o catalog.Object) {
	k.put(t, pathOf(o.Ref()), "reconciler", o.Body)
}

func (k *kubernetes) setStatus(t *testing.T, o catalog.ObjectRef, status map[string]any) {
	k.put(t, pathOf(o)+"/status", "controller", map[string]any{"apiVersion": o.APIVersion, "kind": o.Kind, "status": status})
}

func (k *kubernetes) remove(t *testing.T, o catalog.ObjectRef) {
	Must(t, k.admin.Delete().AbsPath(pathOf(o)).Do(t.Context()).Error())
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
		paths, _ := filepath.Glob(filepath.Join(os.Getenv("COUNTERSIGN_CRDS"), "*", name+".yaml"))
		if len(paths) != 1 {
			t.Fatalf("set COUNTERSIGN_CRDS to a folder that holds each controller's CRDs in a folder of its own; %s.yaml is missing", name)
		}
		text, err := os.ReadFile(paths[0])
		Must(t, err)
		request := k.admin.Post().AbsPath("/apis/apiextensions.k8s.io/v1/customresourcedefinitions").SetHeader("Content-Type", "application/yaml")
		Must(t, request.Body(text).Do(t.Context()).Error())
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
		kubeconfig := filepath.Join(k.dir, "kubeconfig")
		Must(t, os.WriteFile(kubeconfig, fmt.Appendf(nil, `{apiVersion: v1, kind: Config, contexts: [{name: dev, context: {cluster: a, user: a}}],
  clusters: [{name: a, cluster: {server: "https://%s", certificate-authority: certs/apiserver.crt}}], users: [{name: a, user: {token: %s}}]}`, k.address, k.adminToken), 0o600))
		for isAdmin, connection := range map[bool]status.Connection{false: k.connection(), true: {Kubeconfig: kubeconfig, Context: "dev"}} {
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
