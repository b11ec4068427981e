//go:build e2e

package builtin_test

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"countersign/catalog"
)

func run(t *testing.T, stdin, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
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

// cluster is the arguments that point kubectl at an API server.
type cluster []string

func (c cluster) kubectl(t *testing.T, stdin string, args ...string) (string, error) {
	return run(t, stdin, "kubectl", append(args, c...)...)
}

func startCluster(t *testing.T) cluster {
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
	c := cluster{
		"--kubeconfig=" + os.DevNull, "--server=" + server, "--token=" + token,
		"--certificate-authority=" + filepath.Join(dir, "certs", "apiserver.crt"), "--cache-dir=" + filepath.Join(dir, "cache"),
	}
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(500 * time.Millisecond) {
		if _, err := c.kubectl(t, "", "get", "--raw=/readyz"); err == nil {
			return c
		} else if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

// install loads the CRDs of the kinds that the test cases render.
func (c cluster) install(t *testing.T) {
	root := os.Getenv("COUNTERSIGN_CRDS")
	if root == "" {
		t.Fatal("set COUNTERSIGN_CRDS to a folder that holds each controller's CRDs in a folder of its own")
	}
	needed := map[string]bool{}
	eachCase(t, func(t *testing.T, _ string, rendered *catalog.Rendered, _ catalog.Record) {
		for _, o := range rendered.Objects {
			group, _, _ := strings.Cut(o.APIVersion, "/")
			for _, path := range must(fs.Glob(os.DirFS(root), "*/"+group+"_"+strings.ToLower(o.Kind)+"*.yaml"))(t) {
				needed[filepath.Join(root, path)] = true
			}
		}
	})
	for path := range needed {
		must(c.kubectl(t, "", "apply", "--server-side", "-f", path))(t)
	}
	must(c.kubectl(t, "", "wait", "--for=condition=Established", "crd", "--all"))(t)
	must(c.kubectl(t, "", "create", "namespace", "payments"))(t)
}

func (c cluster) dryRun(t *testing.T, manifest string) (string, error) {
	return c.kubectl(t, manifest, "apply", "--server-side", "--dry-run=server", "--validate=strict", "-o=json", "-f=-")
}

// build lays a rendering out as a new repository, and runs Kustomize on its environment.
func build(t *testing.T, rendered *catalog.Rendered) string {
	dir := t.TempDir()
	for _, f := range rendered.Files {
		writeFile(t, filepath.Join(dir, f.Path), f.Content)
	}
	for _, e := range rendered.Entries {
		writeFile(t, filepath.Join(dir, e.Path), strings.Replace(e.Seed, e.Key[0]+": []", e.Key[0]+": ["+e.Value+"]", 1))
	}
	return must(run(t, "", "kustomize", "build", filepath.Join(dir, "dev")))(t)
}

func TestKubernetesAcceptsWhatIsRendered(t *testing.T) {
	c := startCluster(t)
	c.install(t)

	eachCase(t, func(t *testing.T, _ string, rendered *catalog.Rendered, _ catalog.Record) {
		for _, f := range rendered.Files {
			must(c.dryRun(t, f.Content))(t)
		}
		byName := func(objects []catalog.Object) map[string]any {
			bodies := map[string]any{}
			for _, o := range objects {
				bodies[o.Kind+"/"+o.Name] = o.Body
			}
			return bodies
		}
		equal(t, byName(rendered.Objects), byName(must(catalog.ParseObjects("built", build(t, rendered)))(t)))
	})

	queue := shipped(t, "aws-sqs-queue")
	t.Run("a misspelt field is refused", func(t *testing.T) {
		_, rendered := render(t, queue, catalog.Answers{"name": "a"})
		_, err := c.dryRun(t, strings.Replace(rendered.Files[0].Content, "visibilityTimeout", "visibilityTimout", 1))
		if err == nil || !strings.Contains(err.Error(), "visibilityTimout") {
			t.Errorf("got %v", err)
		}
	})
	for _, text := range []string{"null", "~", "   ", "no", "1:30", "012345670123", "2027-01-01", "a\u202Eb", "\"\n---\nkind: ConfigMap\n"} {
		t.Run(fmt.Sprintf("the server reads %q as typed", text), func(t *testing.T) {
			_, rendered := render(t, queue, catalog.Answers{"name": "a", "description": text})
			for _, manifest := range []string{rendered.Files[0].Content, build(t, rendered)} {
				var stored any
				equal(t, nil, json.Unmarshal([]byte(must(c.dryRun(t, manifest))(t)), &stored))
				equal(t, text, at(stored, "metadata", "annotations", "kubernetes.io/description"))
			}
		})
	}
}
