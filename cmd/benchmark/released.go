package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"countersign/portal/api"
	"countersign/portal/demo"
)

// releaseTags are the build tags of a release, which leave out code that Countersign never runs.
const releaseTags = "kustomize_disable_go_plugin_support,nomsgpack"

// These say how the previews of two programs alternate. Short turns let both see the same load on the machine.
const (
	previewTurns   = 12
	previewsInTurn = 25
)

// compareWithReleased prints the idle memory and the cost of a preview, for a released program and for the one that is
// being measured. Each runs a new demo of its own.
func (b benchmark) compareWithReleased(ctx context.Context) error {
	results := table{columns: []string{"released", "now", "ratio"}}
	var both [2]*process
	for i, binary := range []string{b.released, b.binary} {
		p, err := restartedDemo(ctx, binary, filepath.Join(b.scratch, results.columns[i]))
		if err != nil {
			return fmt.Errorf("%s: %w", binary, err)
		}
		defer p.stop()
		both[i] = p
	}
	if err := compareIdleMemory(both, &results); err != nil {
		return err
	}
	if err := errors.Join(both[0].signIn(requester), both[1].signIn(requester)); err != nil {
		return err
	}
	for _, kind := range []struct {
		name    string
		draft   func(name string) api.Draft
		preview previewer
	}{
		{"queue", queueDraft, previewByAPI}, {"role", roleDraft, previewByAPI}, {"database user", userDraft, previewByAPI},
		{"queue in its form", queueDraft, previewInForm},
	} {
		if err := comparePreviews(both, kind.name, kind.draft, kind.preview, &results); err != nil {
			return err
		}
	}
	results.print(os.Stdout)
	return nil
}

func roleDraft(name string) api.Draft {
	return draftOf("aws-iam-role", roleAnswers(name, demo.Environments[0], resourceName(0)))
}

func userDraft(name string) api.Draft { return draftOf("postgres-user", userAnswers(name)) }

// restartedDemo starts a demo twice, because the first start also creates the repository and the sample requests.
func restartedDemo(ctx context.Context, binary, dir string) (*process, error) {
	first, err := startPortal(ctx, binary, dir)
	if err != nil {
		return nil, err
	}
	first.stop()
	return startPortal(ctx, binary, dir)
}

func compareIdleMemory(both [2]*process, results *table) error {
	time.Sleep(5 * time.Second)
	var resident, mapped [2]int64
	for i, p := range both {
		used, err := p.readMemory()
		if err != nil {
			return err
		}
		resident[i], mapped[i] = used.current, used.mapped
	}
	addComparison(results, "resident memory, idle", resident, mebibytes)
	addComparison(results, "of that, the program's file", mapped, mebibytes)
	return nil
}

func comparePreviews(
	both [2]*process, kind string, draft func(name string) api.Draft, preview previewer, results *table,
) error {
	var (
		taken     [2]samples
		processor [2]time.Duration
	)
	for turn := range previewTurns {
		// Each draft has a different name, as it does while someone is typing.
		typed := drafts(previewsInTurn, fmt.Sprintf("typed-%d-", turn), draft)
		for i, p := range both {
			elapsed, used, err := p.timePreviews(typed, preview)
			if err != nil {
				return fmt.Errorf("preview a %s: %w", kind, err)
			}
			taken[i] = append(taken[i], elapsed...)
			processor[i] += used / (previewTurns * previewsInTurn)
		}
	}
	medians := [2]time.Duration{taken[0].median(), taken[1].median()}
	addComparison(results, "preview of a "+kind+", p50", medians, milliseconds)
	addComparison(results, "preview of a "+kind+", mean processor time", processor, milliseconds)
	return nil
}

// previewer asks for the preview of a draft, and fails if it is refused.
type previewer func(p *process, draft api.Draft) error

func previewByAPI(p *process, draft api.Draft) error {
	preview, err := post[struct{ Valid bool }](p, requester, "/previews", draft)
	if err == nil && !preview.Valid {
		return fmt.Errorf("the preview of %v is not valid", draft.Inputs)
	}
	return err
}

// previewInForm makes the call that a form makes while someone types. The draft may have no setting but its name.
func previewInForm(p *process, draft api.Draft) error {
	name := fmt.Sprint(draft.Inputs["name"])
	form := url.Values{
		"team": {draft.Team}, "environment": {draft.Environment}, "reason": {draft.Reason}, "in.name": {name},
	}
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	page, err := p.send(http.MethodPost, "/templates/"+draft.Template+"?fragment=1", header,
		strings.NewReader(form.Encode()))
	if err == nil && !bytes.Contains(page, []byte(name+".record")) {
		return fmt.Errorf("the form shows no files for %s", name)
	}
	return err
}

// timePreviews returns how long each preview took, and the processor time that the portal used for them all.
func (p *process) timePreviews(typed []api.Draft, preview previewer) (samples, time.Duration, error) {
	before, err := p.processorTime()
	if err != nil {
		return nil, 0, err
	}
	taken, err := timeEach(len(typed), func(i int) error { return preview(p, typed[i]) })
	if err != nil {
		return nil, 0, err
	}
	after, err := p.processorTime()
	return taken, after - before, err
}

// processorTime is how long the process's threads have run. Unlike elapsed time, it changes little with other load.
func (p *process) processorTime() (total time.Duration, err error) {
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", p.cmd.Process.Pid))
	if err != nil {
		return 0, err
	}
	for _, thread := range threads {
		text, err := os.ReadFile(thread)
		if err != nil {
			return 0, err
		}
		var running time.Duration
		if _, err := fmt.Sscan(string(text), &running); err != nil {
			return 0, err
		}
		total += running
	}
	return total, nil
}

func addComparison[T ~int64](results *table, measure string, values [2]T, format func(T) string) {
	results.add(measure, format(values[0]))
	results.add(measure, format(values[1]))
	results.add(measure, fmt.Sprintf("%.2f", float64(values[1])/float64(values[0])))
}
