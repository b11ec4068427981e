package audit_test

import (
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"golang.org/x/text/encoding/unicode"

	"countersign/catalog"
	"countersign/gitwriter/gittest"
	"countersign/portal/audit"
	. "countersign/portal/portaltest"
	"countersign/portal/workflow"
)

// storedExport returns an export that an earlier release wrote, and its repository.
// It stands for those that users keep: never change it, but add one for each new format.
func storedExport(t testing.TB) (string, *gittest.Remote) {
	t.Helper()
	exported, err := os.ReadFile("testdata/format-1.jsonl")
	Must(t, err)
	bundle, err := filepath.Abs("testdata/format-1.bundle")
	Must(t, err)
	remote := gittest.New(t)
	remote.Git("fetch", "--quiet", "--force", bundle, "main:main")
	return string(exported), remote
}

var keep = flag.String("keep", "", "write the export and the bundle of a new format under this `name`")

// TestANewExportVerifies makes the history that the stored exports have.
func TestANewExportVerifies(t *testing.T) {
	t.Parallel()
	w := New(t, mergingBy("squash", "merge", "fast-forward"))
	r := w.Submit(Dev1, Queue("orders"))
	_, err := w.Portal.Review(t.Context(), SecOps2, r.ID, workflow.RequestChanges, r.Digest,
		"Needs a dead-letter queue.\r\n<b>naïve</b> \u2028 🙂 \"\\\b")
	Must(t, err)
	r, err = w.Portal.Revise(t.Context(), Dev1, r.ID, workflow.Amendment{Inputs: catalog.Answers{"dead_letter": true}})
	Must(t, err)
	w.Await(w.Approve(SecOps2, r).ID, workflow.Merged)
	update := workflow.Draft{
		Action: workflow.Update, Resource: r.Resource, Inputs: catalog.Answers{"description": "Orders to ship."},
		Reason: "Tidying.",
	}
	for _, draft := range []workflow.Draft{update, Queue("refunds")} {
		w.Await(w.Approve(SecOps2, w.Submit(Dev1, draft)).ID, workflow.Merged)
	}
	bypass := w.Submit(Dev1, Queue("hurried"))
	w.Remote.Git("update-ref", "refs/heads/main", string(w.Remote.Head(bypass.MergeRequest.Branch)))
	w.Await(bypass.ID, workflow.Merged)
	awaitEvent(t, w, workflow.EventOutsideChange,
		w.Remote.Commit("main", map[string]string{QueuePath("refunds"): "kind: Queue\n"}))
	// A name that is not UTF-8 must not break the chain for good.
	garbled := SecOps1
	garbled.Name = "Z\xf6e"
	_, err = w.Portal.Comment(t.Context(), garbled, r.ID, "Seen.")
	Must(t, err)
	w.Land(Dev1, Queue("payouts"))

	exported := export(t, w, "jsonl")
	verify(t, exported, w.Remote.Path, "", audit.Verified, "4 exactly as approved", "Bypasses (1)", "managed files (1)")
	if *keep != "" {
		name, err := filepath.Abs(filepath.Join("testdata", *keep))
		Must(t, err)
		Must(t, os.WriteFile(name+".jsonl", []byte(exported), 0o644))
		w.Remote.Git("bundle", "create", name+".bundle", "HEAD", "main")
	}
}

func TestAStoredExportVerifiesAfterToolsHaveReformattedIt(t *testing.T) {
	t.Parallel()
	exported, remote := storedExport(t)
	clean := verify(t, exported, remote.Path, "", audit.Verified, "4 exactly as approved",
		"Bypasses (1)", "managed files (1)")
	windows := strings.ReplaceAll(exported, "\n", "\r\n")
	redirected, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	Must(t, err)
	for name, passed := range map[string]string{
		"saved on Windows":                    "\uFEFF" + windows + "\r\n",
		"redirected by PowerShell":            redirected,
		"without its last line end":           strings.TrimSpace(exported),
		"sorted and escaped by a JSON tool":   join(t, parse(t, exported)),
		"hashed again as the manual explains": rechain(t, parse(t, exported)),
	} {
		if report := verify(t, passed, remote.Path, "", audit.Verified); fmt.Sprint(report) != fmt.Sprint(clean) {
			t.Errorf("%s: the report is %+v, want %+v", name, report, clean)
		}
	}
}

func TestAnEditedExportFails(t *testing.T) {
	t.Parallel()
	exported, remote := storedExport(t)
	fails := func(lines []line, says string) {
		t.Helper()
		verify(t, join(t, lines), remote.Path, "", audit.Failed, says)
	}
	fresh := func() []line { return parse(t, exported) }
	at := lastEvent(fresh(), "cleared")
	for _, member := range slices.Sorted(maps.Keys(fresh()[at])) {
		lines := fresh()
		switch value := lines[at][member].(type) {
		case float64:
			lines[at][member] = value + 1
		case string:
			lines[at][member] = value + "0"
			if member == "at" {
				lines[at][member] = "1" + value[1:]
			}
		}
		fails(lines, fmt.Sprintf("Line %d ", at+1))
	}
	fails(slices.Delete(fresh(), at, at+1), "removed, added or reordered")
	fails(slices.Insert(fresh(), at, fresh()[at]), "removed, added or reordered")
	fails(slices.Delete(fresh(), len(fresh())-2, len(fresh())-1), "the end line names")
	fails(slices.Delete(fresh(), 1, 2), "whose change is missing")
	fails(append(fresh(), fresh()[at]), "after the end line")
	swapped := fresh()
	swapped[at], swapped[at-1] = swapped[at-1], swapped[at]
	fails(swapped, "removed, added or reordered")

	for _, c := range [][3]string{
		{"kind: Queue", "kind: Role", "the change was altered"},
		{`"note":"Seen."`, `"note":"Approved by the board.","Note":"Seen."`, "its members"},
		{`"note":"Seen."`, `"note":"Seen.","approved_by":"the board"`, "its members"},
	} {
		Contains(t, exported, c[0])
		verify(t, strings.Replace(exported, c[0], c[1], 1), remote.Path, "", audit.Failed, c[2])
	}
}

func TestAConsistentRewriteFails(t *testing.T) {
	t.Parallel()
	exported, remote := storedExport(t)
	lines := parse(t, exported)
	lines[lastEvent(lines, "changes_requested")]["note"] = "Looks fine."
	verify(t, rechain(t, lines), remote.Path, "", audit.Failed, "not in the audit log")

	lines = parse(t, exported)
	cleared := lines[lastEvent(lines, "cleared")]
	cleared["note"] = strings.Replace(cleared["note"].(string), `"decision":{`, `"decision":{"automatic":"never",`, 1)
	verify(t, rechain(t, lines), remote.Path, "", audit.Failed, "not in the audit log")

	lines = parse(t, exported)
	head := lastEvent(lines, "cleared")
	verify(t, rechain(t, lines[:head]), remote.Path, "", audit.Failed, "cut short")
	verify(t, rechain(t, lines[:1]), remote.Path, "", audit.Failed, "cut short")
	// This one could have been made just before the last merge.
	verify(t, rechain(t, lines[:head+1]), remote.Path, "", audit.Verified, "4 exactly as approved")
}

func TestAnExportThatWasCutOffDoesNotLookWhole(t *testing.T) {
	t.Parallel()
	exported, remote := storedExport(t)
	endLine := strings.LastIndex(exported, `{"type":"end"`)
	for _, length := range []int{len(exported) / 2, endLine, len(exported) - 2} {
		verify(t, exported[:length], remote.Path, "", audit.Failed, "cut off")
		if err := audit.Copy(io.Discard, strings.NewReader(exported[:length])); !errors.Is(err, audit.ErrCutOff) {
			t.Errorf("copying %d bytes gives %v", length, err)
		}
	}
	Must(t, audit.Copy(io.Discard, strings.NewReader(exported)))
}

func TestWhatIsNoExportIsAnError(t *testing.T) {
	t.Parallel()
	exported, remote := storedExport(t)
	for text, says := range map[string]string{
		"":                         "does not start as an audit export",
		"\uFEFFseq,time_utc\r\n":   "CSV cannot be verified",
		"<!doctype html>\n<title>": "does not start as an audit export",
		strings.Replace(exported, `"version":1`, `"version":2,"more":1`, 1): "upgrade Countersign",
	} {
		_, err := audit.VerifyExport(t.Context(), strings.NewReader(text), remote.Path, "")
		Contains(t, fmt.Sprint(err), says)
	}
}

func TestTheCSVHoldsTextAsText(t *testing.T) {
	t.Parallel()
	w := New(t)
	r := w.Land(Dev1, Queue("orders"))
	sly := SecOps2
	sly.Name = `=HYPERLINK("x")`
	for _, comment := range []string{"Zoë said \"yes\", twice", strings.Repeat("🙂\n", 13000), "x\n,,end_of_export,,"} {
		_, err := w.Portal.Comment(t.Context(), sly, r.ID, comment)
		Must(t, err)
	}
	exported := export(t, w, "csv")
	text, marked := strings.CutPrefix(exported, "\uFEFF")
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	Must(t, err)
	events := len(w.Events())
	if !marked || !strings.HasSuffix(text, "\r\n") || len(rows) != events+2 {
		t.Fatalf("%d rows for %d events; byte order mark: %t", len(rows), events, marked)
	}
	note := slices.Index(rows[0], "note")
	Contains(t, strings.Join(rows[events-2], "|"),
		`|commented|'=HYPERLINK("x")|demo|secops2|`+r.ID+"|1|payments|dev|aws-sqs-queue|orders|"+r.Digest,
		`|Zoë said "yes", twice`)
	Contains(t, text, ",Approved by secops2.\r\n", fmt.Sprintf("lists %d of the chain's %[1]d events", events))
	long := strings.ReplaceAll(rows[events-1][note], "\n", "\r\n")
	if len(utf16.Encode([]rune(long))) > 32767 || !strings.HasSuffix(long, "fit a cell]") {
		t.Errorf("the long note has %d bytes", len(long))
	}
	Must(t, audit.Copy(io.Discard, strings.NewReader(exported)))
	if err := audit.Copy(io.Discard, strings.NewReader(exported[:strings.LastIndex(exported, "\n,,")+1])); !errors.Is(err,
		audit.ErrCutOff) {
		t.Errorf("copying it without its last row gives %v", err)
	}

	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-2+3": "'-2+3", "@SUM(A1)": "'@SUM(A1)", "  =1": "'  =1", "＝1": "'＝1",
		"\u200b=1": "'\u200b=1",
		"a\u202eb": "a[U+202E]b",
		"\t=1":     "'\t'=1", "\r=1": "'\n'=1", "a;=1": "a;'=1", `a;"=1`: `a;'"=1`, "a\n\n=1": "a\n\n'=1",
		"007": "'007", "1e5": "'1e5", "1/2": "'1/2", "mar-1": "'mar-1", "TRUE": "'TRUE",
		"orders-2": "orders-2", "a = b; c": "a = b; c", "2 queues": "2 queues", "marketing-1": "marketing-1", "": "",
	} {
		if got := audit.Cell(text); got != want {
			t.Errorf("%q becomes %q, want %q", text, got, want)
		}
	}
}
