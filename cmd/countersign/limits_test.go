//go:build e2e

package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"countersign/catalog"
	"countersign/policy"
	"countersign/portal/api"
	. "countersign/portal/portaltest"
)

// capped runs countersign with 384 MiB of memory and 30 seconds of processor time. Past either, it dies. It collects
// garbage at the default pace, whatever the tests do.
func capped(t *testing.T, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	return exec.CommandContext(ctx, "env", append([]string{
		"--unset=GOGC", "prlimit", fmt.Sprint("--data=", 384<<20), "--cpu=30", "--core=0", "countersign",
	}, args...)...)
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
  - {for: "${{ lists.range(inputs.entries) }}", as: i, path: "dev/list-${{ i }}.yaml",
     key: [items], add: x, seed: {items: []}}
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
deny contains {"rule": "x", "message": "x"} if {
	input.name == "slow"
	r := numbers.range(1, 5000)
	r[_] + r[_] + r[_] < 0
}`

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
	{`"text": ` + nested(50_000), "limit of 32 levels"},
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
		refusal := submit("demo-dev1", `"name": "a", `+c.answers)
		if !strings.Contains(refusal, c.limit) || !strings.Contains(refusal, `"status":4`) {
			t.Errorf("%.40s: got %.300s, want a refusal that names the %s", c.answers, refusal, c.limit)
		}
	}
	Contains(t, submit("demo-dev1", `"name": "slow"`), "503", "limit of 2 s")

	// Submissions count even if they are invalid, and the budget refills meanwhile.
	sent, refusal := 0, ""
	for ; sent < 6000 && !strings.Contains(refusal, "429"); sent++ {
		refusal = submit("demo-secops1", "")
	}
	Contains(t, refusal, "limit of 600 submissions a minute")
	if sent <= 600 {
		t.Errorf("submission %d was refused", sent)
	}

	// The manifest, its record and the index that lists it make 200 files.
	got := submit("demo-dev1", `"name": "a", "entries": 197, "copies": 10, "text": "`+strings.Repeat("x", 64<<10)+`"`)
	if got != "<nil>" {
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
	cases := map[string]string{
		aliases: "aliases expand past the limit of 5 MiB", "text: " + nested(50_000): "limit of 32 levels",
	}
	for _, c := range overTheLimits {
		cases[`{"name": "a", `+c.answers+`}`] = c.limit
	}
	for answers, limit := range cases {
		render := capped(t, "template", "render", template, "--inputs", "-", "--team", "payments", "--environment",
			"dev", "--out", t.TempDir())
		render.Stdin = strings.NewReader(answers)
		if printed, err := render.CombinedOutput(); err == nil || !strings.Contains(string(printed), limit) {
			t.Errorf("%.60s: got %v and %.300s, want a refusal that names the %s", answers, err, printed, limit)
		}
	}
}

// TestNoCallerAndNoFileTakesThePortalPastItsCaps gives each case a demo of its own. With -v it logs each one's peak
// memory.
func TestNoCallerAndNoFileTakesThePortalPastItsCaps(t *testing.T) {
	t.Parallel()
	for name, try := range map[string]func(*testing.T, *cappedDemo){
		"a preview on another team's resources":    tryAnotherTeamsResources,
		"metrics at the public address":            tryMetrics,
		"wildcard actions on wildcard resources":   tryWildcards,
		"a slow preview whose caller leaves":       tryLeaving,
		"bodies with very many values":             tryManyValues,
		"forms that are posted signed out":         trySignedOutForms,
		"forms that are posted signed in":          trySignedInForms,
		"a large unrelated file":                   tryALargeFile,
		"a manifest that is one list of numbers":   tryAListOfNumbers,
		"many long comments":                       tryLongComments,
		"more calls than the rates allow":          tryTooManyCalls,
		"an edited record and a very long history": tryALongHistory,
	} {
		t.Run(name, func(t *testing.T) {
			d := startCapped(t, t.TempDir())
			try(t, d)
			d.stop()
		})
	}
}

// everyAccount can request for a team.
var everyAccount = []struct{ name, team string }{{"dev1", "payments"}, {"dev2", "search"}, {"secops1", "payments"}}

func roleDraft(team, name, actions, resources string) string {
	return fmt.Sprintf(
		`{"template": "aws-iam-role", "team": %q, "environment": "dev", "reason": "Needed.", "inputs": {"name": %q,
		"service_account": "worker", "statements": [{"actions": %s, "resources": %s}]}}`, team, name, actions, resources)
}

// listOf writes a JSON list, with each item's position in place of its #.
func listOf(item string, count int) string {
	items := make([]string, count)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", strconv.Itoa(i))
	}
	return "[" + strings.Join(items, ",") + "]"
}

func tryAnotherTeamsResources(t *testing.T, d *cappedDemo) {
	landed, open := d.landQueue("confidential-ledger"), d.submit(queueDraft("confidential-plan"))
	preview := d.api("dev2", "POST /previews",
		roleDraft("search", "reader", `["sqs:ReceiveMessage"]`, listOf(`"`+QueueARN("*")+`"`, 1)))
	d.expect(preview, http.StatusOK, "team:payments")
	for _, private := range []string{"confidential", landed.Resource, open.ID} {
		if strings.Contains(preview.body, private) {
			t.Errorf("the preview names %s: %s", private, preview.body)
		}
	}
}

func tryMetrics(_ *testing.T, d *cappedDemo) {
	d.expect(d.send(http.MethodGet, "/metrics", "", nil), http.StatusNotFound)
	d.expect(d.metrics(), http.StatusOK, "countersign_database_up 1")
}

// tryLeaving hangs up on a preview that would otherwise run until the policy's time limit.
func tryLeaving(t *testing.T, d *cappedDemo) {
	d.Kill()
	*d = *startCapped(t, d.data, "--policies", writeFolder(t, t.TempDir(), map[string]string{"slow.rego": slowPolicy}))
	ctx, cancel := context.WithTimeout(t.Context(), policy.TimeLimit/10)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, d.URL+api.Prefix+"/previews",
		strings.NewReader(queueDraft("slow")))
	Must(t, err)
	request.Header.Set("Authorization", "Bearer demo-dev1")
	if status := statusOf(nil, request); status != 0 {
		t.Fatalf("the preview was answered with %d", status)
	}
	const sum = `method="post",route="/api/v1/previews"} `
	d.await("the preview ends", d.metrics, sum)
	_, figure, _ := strings.Cut(d.metrics().body, sum)
	var seconds float64
	if _, err := fmt.Sscan(figure, &seconds); err != nil || seconds >= policy.TimeLimit.Seconds() {
		t.Errorf("the preview ran for %v seconds: %v", seconds, err)
	}
}

func tryWildcards(_ *testing.T, d *cappedDemo) {
	var patterns []string
	for _, first := range "aeiourstnlcdmpg" {
		for _, second := range "aeiourstnlcdmpg" {
			patterns = append(patterns, fmt.Sprintf(`"ec2:*%c*%c*"`, first, second))
		}
	}
	actions, resources := "["+strings.Join(patterns[:200], ",")+"]", listOf(`"arn:aws:ec2:*:*:*/*#*"`, 100)
	inParallel(7, func(i int) {
		if i == 0 {
			d.expect(d.api("dev1", "POST /requests", queueDraft("meanwhile")), http.StatusCreated)
			return
		}
		account := everyAccount[i%len(everyAccount)]
		d.atMost(d.expect(d.api(account.name, "POST /previews", roleDraft(account.team, "wide", actions, resources)),
			http.StatusOK), 2<<20)
	})
}

func tryManyValues(_ *testing.T, d *cappedDemo) {
	arn := listOf(`"`+QueueARN("orders")+`"`, 1)
	exceptions := func(count int) string { return `{"exceptions": ` + listOf("{}", count) + "}" }
	inParallel(30, func(i int) {
		account := everyAccount[i%len(everyAccount)]
		for _, route := range []string{"POST /previews", "POST /requests"} {
			for _, body := range []string{exceptions(340_000), roleDraft(account.team, "many", listOf("1", 500_000), arn)} {
				d.atMost(d.expect(d.api(account.name, route, body), http.StatusRequestEntityTooLarge, "limit of 10,000 values"),
					1<<10)
			}
		}
		// These are just within that limit.
		for _, body := range []string{exceptions(4900), roleDraft(account.team, "many", listOf("#", 9900), arn)} {
			d.atMost(d.expect(d.api(account.name, "POST /requests", body), http.StatusUnprocessableEntity), 32<<10)
		}
	})
}

const queueFormPath = "/templates/aws-sqs-queue"

// formOfQuotes is a form of about that size, whose every byte takes five in a page.
func formOfQuotes(size int) string {
	return "op=submit&team=payments&environment=dev&in.name=a&reason=" + strings.Repeat(`"`, size)
}

func trySignedOutForms(_ *testing.T, d *cappedDemo) {
	large, ordinary := formOfQuotes(1_000_000), formOfQuotes(65_000)
	inParallel(300, func(i int) {
		from := http.Header{"X-Forwarded-For": {fmt.Sprint("192.0.2.", i%100)}}
		d.atMost(d.expect(d.send(http.MethodPost, queueFormPath, large, from), http.StatusUnauthorized, "reload this page"),
			8<<10)
		d.expect(d.send(http.MethodPost, queueFormPath, ordinary, from), http.StatusUnauthorized, "Nothing you typed is lost")
		d.expect(d.send(http.MethodPost, "/webhooks/infra", large, from), http.StatusForbidden)
	})
}

func trySignedInForms(_ *testing.T, d *cappedDemo) {
	browsers := []http.Header{d.signIn("dev1"), d.signIn("secops1")}
	large, lines := formOfQuotes(1_000_000), "op=submit&in.statements.0.actions="+strings.Repeat("1\n", 500_000)
	inParallel(30, func(i int) {
		browser := browsers[i%len(browsers)]
		d.expect(d.send(http.MethodPost, queueFormPath, large, browser), http.StatusUnprocessableEntity, "limit of 64 KiB")
		refusal := d.send(http.MethodPost, "/templates/aws-iam-role", lines, browser)
		d.atMost(d.expect(refusal, http.StatusRequestEntityTooLarge, "10,000 fields and lines"), 16<<10)
	})
}

func tryALargeFile(t *testing.T, d *cappedDemo) {
	var text strings.Builder
	for i := 0; text.Len() < 150_000_000; i++ {
		fmt.Fprintln(&text, strings.Repeat("=", 1000), i)
	}
	first := text.String()
	// The demo's git program has the demo's caps, so the remote is packed here before the branch moves.
	d.remote.Commit("large", map[string]string{"backup.sql": first})
	d.remote.Commit("large", map[string]string{"backup.sql": first[1000:]})
	d.remote.Git("repack", "-adfq")
	second := d.remote.Git("rev-parse", "large:backup.sql")
	Contains(t, d.remote.Git("cat-file", "--batch-all-objects", "--batch-check=%(objectname) %(deltabase)"),
		second+" "+d.remote.Git("rev-parse", "large~:backup.sql"))
	d.remote.Git("update-ref", "refs/heads/main", "large")
	d.remote.Git("branch", "-D", "large")
	d.landQueue("beside")

	d.remote.Remove("main", "backup.sql")
	d.stop()
	Must(t, os.RemoveAll(filepath.Join(d.data, "clone")))
	*d = *startCapped(t, d.data)
	d.landQueue("afterwards")
}

func tryAListOfNumbers(_ *testing.T, d *cappedDemo) {
	owned := d.landQueue("orders").Resource
	numbers := "apiVersion: example.com/v1\nkind: Numbers\nmetadata: {name: many}\nspec: " + listOf("1", 2_400_000) + "\n"
	d.remote.Commit("main", map[string]string{"dev/payments/numbers.yaml": numbers})
	for _, account := range []string{"secops2", "admin"} {
		browser := d.signIn(account)
		d.await("the file is noticed", func() reply { return d.send(http.MethodGet, "/resources", "", browser) },
			"dev/payments/numbers.yaml")
	}
	d.landQueue("beside")

	// The same list, in files that the portal must read.
	d.remote.Commit("main", map[string]string{QueuePath("orders"): numbers, "dev/search/kustomization.yaml": numbers})
	browser := d.signIn("secops1")
	d.await("they are noticed", func() reply { return d.send(http.MethodGet, "/resources", "", browser) },
		"3 files too large")
	edit := fmt.Sprintf(`{"action": "update", "resource": %q, "reason": "Needed.", "inputs": {"description": "Other."}}`,
		owned)
	d.expect(d.api("dev1", "POST /previews", edit), http.StatusOK, "100,000 values")
	d.expect(d.api("dev2", "POST /previews", strings.Replace(queueDraft("jobs"), "payments", "search", 1)),
		http.StatusOK, "100,000 values")
	show := func() {
		d.expect(d.send(http.MethodGet, "/resources/"+owned, "", browser), http.StatusOK)
		d.expect(d.api("dev1", "GET /resources/"+owned, ""), http.StatusOK)
	}
	show()
	d.remote.Commit("main", map[string]string{
		QueuePath("orders"): "apiVersion: example.com/v1\nlines:\n" + strings.Repeat("- 1\n", 1_200_000),
	})
	d.await("it has a line for each number", func() reply { return d.api("dev1", "GET /resources/"+owned, "") }, "lines:")
	show()
}

func tryLongComments(_ *testing.T, d *cappedDemo) {
	request := d.submit(queueDraft("orders"))
	for i := range 150 {
		comment := fmt.Sprintf(`{"comment": "Comment %d. %s"}`, i, strings.Repeat("<", 65_000))
		d.expect(d.api("dev1", "POST /requests/"+request.ID+"/comments", comment), http.StatusOK)
	}
	d.atMost(d.expect(d.send(http.MethodGet, "/requests/"+request.ID, "", d.signIn("dev1")), http.StatusOK,
		"Comment 149."), 2<<20)
	d.atMost(d.expect(d.api("dev1", "GET /requests/"+request.ID, ""), http.StatusOK, "Comment 149."), 2<<20)
}

func tryTooManyCalls(t *testing.T, d *cappedDemo) {
	// The budget refills meanwhile.
	exhaust := func(limit int, call func() reply) {
		t.Helper()
		var last reply
		sent := 0
		for ; sent < 5*limit && last.status != http.StatusTooManyRequests; sent++ {
			last = call()
		}
		d.expect(last, http.StatusTooManyRequests, fmt.Sprint("limit of ", limit))
		if sent <= limit || last.header.Get("Retry-After") == "" {
			t.Errorf("call %d was refused, with the headers %v", sent, last.header)
		}
	}
	exhaust(6000, func() reply { return d.api("dev2", "GET /me", "") })
	exhausted := false
	for range 100 {
		exhausted = exhausted || d.api("dev2", "POST /previews", "{}").status == http.StatusTooManyRequests
	}
	if !exhausted {
		t.Error("previews do not count")
	}
	d.expect(d.api("dev1", "POST /previews", queueDraft("orders")), http.StatusOK)

	// Both come through one proxy.
	signIn := func(address string) reply {
		return d.send(http.MethodPost, "/sign-in", "account=nobody", http.Header{"X-Forwarded-For": {address}})
	}
	exhaust(600, func() reply { return signIn("192.0.2.1") })
	d.expect(signIn("192.0.2.2"), http.StatusSeeOther)
}

// tryALongHistory makes enough previews that walking the history for each would pass the cap on processor time.
func tryALongHistory(t *testing.T, d *cappedDemo) {
	resource := d.landQueue("orders").Resource
	var commits strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&commits, "commit refs/heads/main\ncommitter Outsider <outsider@example.com> %d +0000\ndata 5\nNote\n",
			1_700_000_000+i)
		if i == 0 {
			commits.WriteString("from refs/heads/main^0\n")
		}
		fmt.Fprintf(&commits, "M 644 inline dev/payments/notes.txt\ndata 5\n%04d\n", i)
	}
	importer := exec.CommandContext(t.Context(), "git", "--git-dir", d.remote.Path, "fast-import", "--quiet")
	importer.Stdin, importer.Stderr = strings.NewReader(commits.String()), t.Output()
	Must(t, importer.Run())
	path := catalog.RecordPath("dev", "aws-sqs-queue", "orders")
	record, _ := d.remote.Read("main", path)
	manifest, _ := d.remote.Read("main", QueuePath("orders"))
	d.remote.Commit("main", map[string]string{
		path: strings.Replace(record, catalog.HashContent(manifest), catalog.HashContent("never written"), 1),
	})
	d.await("the edit is noticed", func() reply { return d.api("dev1", "GET /resources?edited=true", "") }, resource)
	edit := fmt.Sprintf(`{"action": "update", "resource": %q, "reason": "Needed.", "inputs": {"description": "Other."}}`,
		resource)
	for range 200 {
		d.expect(d.api("dev1", "POST /previews", edit), http.StatusOK, "edited outside Countersign")
	}
}
