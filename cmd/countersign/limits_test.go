//go:build e2e

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"countersign/portal/api"
	. "countersign/portal/portaltest"
)

// capped runs countersign with 384 MiB of memory and 30 seconds of processor time. Past either, it dies.
func capped(t *testing.T, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	return exec.CommandContext(ctx, "prlimit", append([]string{fmt.Sprint("--data=", 384<<20), "--cpu=30", "--core=0", "countersign"}, args...)...)
}

// bulkTemplate does as much as its answers ask.
var bulkTemplate = map[string]string{
	"template.yaml": `title: Bulk
version: 1
inputs:
  type: object
  required: [name]
  properties:
    name: {type: string}
    text: {type: string, default: ""}
    copies: {type: integer, default: 0}
    entries: {type: integer, default: 0}
    work: {type: integer, default: 0}
    filler: {type: string, default: ""}
files: [{source: map.yaml, path: "dev/${{ inputs.name }}.yaml"}]
entries:
  - {for: "${{ lists.range(inputs.entries) }}", as: i, path: "dev/list-${{ i }}.yaml", key: [items], add: x, seed: {items: []}}
`,
	"map.yaml": `apiVersion: v1
kind: ConfigMap
metadata: {name: "${{ inputs.name }}"}
data:
  copies: ${{ lists.range(inputs.copies).map(i, inputs.text) }}
  work: ${{ lists.range(inputs.work).all(a, lists.range(inputs.work).all(b, a + b >= 0)) }}
  filled: ${{ inputs.text.replace("_", inputs.filler) }}
`,
}

const slowPolicy = `package countersign
deny contains {"rule": "x", "message": "x"} if { input.name == "slow"; r := numbers.range(1, 5000); r[_] + r[_] + r[_] < 0 }`

func writeFolder(t *testing.T, folder string, files map[string]string) string {
	Must(t, os.MkdirAll(folder, 0o700))
	for name, text := range files {
		Must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	return folder
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

// overTheLimits are answers in JSON, each with what its refusal must name.
var overTheLimits = []struct{ answers, limit string }{
	{`"text": "` + strings.Repeat("x", 1<<20) + `"`, "limit of 1 MiB"},
	{`"text": ` + nested(33), "limit of 32 levels"},
	{`"text": ` + nested(400_000), "limit of 32 levels"},
	{`"text": "` + strings.Repeat("x", 64<<10+1) + `"`, "limit of 64 KiB"},
	{`"entries": 200`, "limit of 200 files"},
	{`"entries": 20000`, "limit of 200 files"},
	{`"copies": 90, "text": "` + strings.Repeat("x", 64<<10) + `"`, "limit of 5 MiB"},
	{`"copies": 20000, "text": "` + strings.Repeat("x", 64<<10) + `"`, "limit of 5 MiB"},
	{`"text": "` + strings.Repeat("_", 64<<10) + `", "filler": "` + strings.Repeat("x", 64<<10) + `"`, "limit of 5 MiB"},
	{`"work": 20000`, "cost limit"},
}

func TestThePortalNamesEachLimitAndStaysWithinItsCaps(t *testing.T) {
	t.Parallel()
	demo := startCommand(t, capped(t, "demo", "--listen", "127.0.0.1:0", "--data", t.TempDir(),
		"--catalog", writeFolder(t, filepath.Join(t.TempDir(), "bulk"), bulkTemplate),
		"--policies", writeFolder(t, t.TempDir(), map[string]string{"slow.rego": slowPolicy})))
	submit := func(token, answers string) string {
		_, err := callAPI[api.Request](t, demo.URL, token, "POST /requests",
			`{"template": "bulk", "team": "payments", "environment": "dev", "reason": "Needed.", "inputs": {`+answers+`}}`)
		return fmt.Sprint(err)
	}
	for _, c := range overTheLimits {
		if refusal := submit("demo-dev1", `"name": "a", `+c.answers); !strings.Contains(refusal, c.limit) || !strings.Contains(refusal, `"status":4`) {
			t.Errorf("%.40s: got %.300s, want a refusal that names the %s", c.answers, refusal, c.limit)
		}
	}
	Contains(t, submit("demo-dev1", `"name": "slow"`), "503", "limit of 2 s")

	// Submissions count even if they are invalid, and the budget refills meanwhile.
	sent, refusal := 0, ""
	for ; sent < 6000 && !strings.Contains(refusal, "429"); sent++ {
		refusal = submit("demo-secops1", "")
	}
	if Contains(t, refusal, "limit of 600 submissions a minute"); sent <= 600 {
		t.Errorf("submission %d was refused", sent)
	}

	if got := submit("demo-dev1", `"name": "a", "entries": 198, "copies": 10, "text": "`+strings.Repeat("x", 64<<10)+`"`); got != "<nil>" {
		t.Errorf("a request at the limits: %.300s", got)
	}
}

func TestRenderNamesEachLimitAndStaysWithinItsCaps(t *testing.T) {
	t.Parallel()
	template := writeFolder(t, filepath.Join(t.TempDir(), "bulk"), bulkTemplate)
	aliases := "a0: &a0 x\n"
	for i := range 12 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	cases := map[string]string{aliases: "aliases expand past the limit of 5 MiB", "text: " + nested(400_000): "limit of 32 levels"}
	for _, c := range overTheLimits {
		cases[`{"name": "a", `+c.answers+`}`] = c.limit
	}
	for answers, limit := range cases {
		render := capped(t, "template", "render", template, "--inputs", "-", "--team", "payments", "--environment", "dev", "--out", t.TempDir())
		render.Stdin = strings.NewReader(answers)
		if printed, err := render.CombinedOutput(); err == nil || !strings.Contains(string(printed), limit) {
			t.Errorf("%.60s: got %v and %.300s, want a refusal that names the %s", answers, err, printed, limit)
		}
	}
}
