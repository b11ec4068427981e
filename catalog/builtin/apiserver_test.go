//go:build e2e

package builtin_test

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"countersign/catalog"
)

func run(t *testing.T, dir, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(os.Environ(), "HOME="+t.TempDir(), "KUBECONFIG="+os.DevNull)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", program, err, &stderr)
	}
	return string(out), nil
}

// serve runs a program until the test ends.
func serve(t *testing.T, dir, program string, args ...string) {
	var log bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = dir, &log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := cmd.Wait(); t.Failed() {
			t.Logf("%s: %v\n%s", program, err, log.Bytes()[max(log.Len()-1000, 0):])
		}
	})
}

func freePorts(t *testing.T, count int) (ports []string) {
	for range count {
		listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))(t)
		defer listener.Close()
		ports = append(ports, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

func eventually(t *testing.T, attempt func() error) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(100 * time.Millisecond) {
		if err := attempt(); err == nil {
			return
		} else if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

// cluster is an API server, which gets each CRD and namespace when an object first needs it.
type cluster struct {
	server, token string
	client        *http.Client
	crds          []string
	resources     map[string]resource
	namespaces    map[string]bool
}

// resource is how discovery describes a kind.
type resource struct {
	Name, Kind string
	Namespaced bool
}

func startCluster(t *testing.T) *cluster {
	dir, ports, token := t.TempDir(), freePorts(t, 3), rand.Text()
	etcd, server := "http://127.0.0.1:"+ports[0], "https://127.0.0.1:"+ports[2]
	key := x509.MarshalPKCS1PrivateKey(must(rsa.GenerateKey(rand.Reader, 2048))(t))
	writeFile(t, filepath.Join(dir, "signing.key"), string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: key})))
	writeFile(t, filepath.Join(dir, "tokens.csv"), token+",admin,1,system:masters\n")
	serve(t, dir, "etcd", "--data-dir=etcd", "--listen-client-urls="+etcd, "--advertise-client-urls="+etcd, "--listen-peer-urls=http://127.0.0.1:"+ports[1])
	serve(t, dir, "kube-apiserver", "--etcd-servers="+etcd, "--cert-dir=certs", "--token-auth-file=tokens.csv", "--authorization-mode=RBAC",
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port="+ports[2], "--endpoint-reconciler-type=none",
		"--service-account-issuer="+server, "--service-account-key-file=signing.key", "--service-account-signing-key-file=signing.key",
		"--service-cluster-ip-range=10.0.0.0/24")
	roots := x509.NewCertPool()
	c := &cluster{
		server: server, token: token, crds: readCRDs(t), resources: map[string]resource{}, namespaces: map[string]bool{"": true},
		client: &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}},
	}
	eventually(t, func() error {
		certificate, err := os.ReadFile(filepath.Join(dir, "certs", "apiserver.crt"))
		if roots.AppendCertsFromPEM(certificate) {
			_, err = c.call(t, http.MethodGet, "/readyz", "")
		} else if err == nil {
			err = io.ErrUnexpectedEOF
		}
		return err
	})
	return c
}

func readCRDs(t *testing.T) (crds []string) {
	root := os.Getenv("COUNTERSIGN_CRDS")
	if root == "" {
		t.Fatal("set COUNTERSIGN_CRDS to a folder that holds each controller's CRDs in a folder of its own")
	}
	for _, path := range must(filepath.Glob(filepath.Join(root, "*", "*.yaml")))(t) {
		crds = append(crds, string(must(os.ReadFile(path))(t)))
	}
	return crds
}

func (c *cluster) call(t *testing.T, method, path, body string) ([]byte, error) {
	request := must(http.NewRequestWithContext(t.Context(), method, c.server+path, strings.NewReader(body)))(t)
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", map[string]string{http.MethodPost: "application/yaml", http.MethodPatch: "application/apply-patch+yaml"}[method])
	response, err := c.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		err = fmt.Errorf("%s %s: %.2000s", method, path, answer)
	}
	return answer, err
}

// collection is the path under which the server keeps objects like this one.
func (c *cluster) collection(t *testing.T, o catalog.Object) string {
	path := "/api/v1"
	if o.APIVersion != "v1" {
		path = "/apis/" + o.APIVersion
	}
	key := path + " " + o.Kind
	if _, known := c.resources[key]; !known {
		c.resources[key] = c.discover(t, path, o)
	}
	if !c.namespaces[o.Namespace] {
		must(c.call(t, http.MethodPost, "/api/v1/namespaces", "metadata: {name: "+o.Namespace+"}"))(t)
		c.namespaces[o.Namespace] = true
	}
	if c.resources[key].Namespaced {
		path += "/namespaces/" + o.Namespace
	}
	return path + "/" + c.resources[key].Name
}

func (c *cluster) discover(t *testing.T, path string, o catalog.Object) (found resource) {
	find := func() error {
		var list struct{ Resources []resource }
		if answer, err := c.call(t, http.MethodGet, path, ""); err == nil {
			equal(t, nil, json.Unmarshal(answer, &list))
		}
		for _, found = range list.Resources {
			if found.Kind == o.Kind && !strings.Contains(found.Name, "/") {
				return nil
			}
		}
		return fmt.Errorf("the server has no %s in %s", o.Kind, o.APIVersion)
	}
	err := find()
	group, _, _ := strings.Cut(o.APIVersion, "/")
	for _, crd := range c.crds {
		if err != nil && strings.Contains(crd, "\n  group: "+group+"\n") && strings.Contains(crd, "\n    kind: "+o.Kind+"\n") {
			must(c.call(t, http.MethodPost, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", crd))(t)
			eventually(t, find)
			return found
		}
	}
	if err != nil {
		t.Fatalf("%v, and COUNTERSIGN_CRDS has no CRD for it", err)
	}
	return found
}

var documentStart = regexp.MustCompile(`(?m)^---\n`)

// dryRun sends each Kubernetes object as it is written, and gives what the server would store.
func (c *cluster) dryRun(t *testing.T, manifest string) (stored []any, err error) {
	for _, document := range documentStart.Split(manifest, -1) {
		for _, body := range inCluster(must(catalog.ParseObjects("manifest.yaml", document))(t)) {
			text := string(must(json.Marshal(body))(t))
			o := must(catalog.ParseObjects("object.yaml", text))(t)[0]
			if !strings.Contains(document, "\nkind: List\n") {
				text = document
			}
			answer, err := c.call(t, http.MethodPatch, c.collection(t, o)+"/"+o.Name+"?dryRun=All&fieldValidation=Strict&fieldManager=test", text)
			if err != nil {
				return nil, err
			}
			stored = append(stored, nil)
			equal(t, nil, json.Unmarshal(answer, &stored[len(stored)-1]))
		}
	}
	return stored, nil
}
