package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"countersign/portal/api"
	"countersign/portal/demo"
)

// measurement takes the measures of one company, which make one column of the table.
type measurement struct {
	*deployment
	ctx       context.Context
	binary    string
	resources int
	results   *table
}

// pauseBetweenMeasures lets the jobs that follow one measure finish before the next begins.
const pauseBetweenMeasures = 500 * time.Millisecond

func (m measurement) startUp() error {
	var (
		taken samples
		peaks []int64
	)
	// The first start has to clone. The other five reuse that clone.
	for range 1 + 5 {
		started := time.Now()
		p, err := m.start(m.ctx, m.binary)
		if err != nil {
			return err
		}
		taken = append(taken, time.Since(started))
		used, err := p.readMemory()
		p.stop()
		if err != nil {
			return err
		}
		peaks = append(peaks, used.peak)
	}
	addFigure(m.results, "start to ready", taken[1:].median(), seconds)
	addFigure(m.results, "start to ready, without a clone", taken[0], seconds)
	addFigure(m.results, "peak memory, without a clone", peaks[0], mebibytes)
	return nil
}

func (m measurement) underLoad() error {
	p, err := m.start(m.ctx, m.binary)
	if err != nil {
		return err
	}
	defer p.stop()
	time.Sleep(5 * time.Second)
	idle, err := p.readMemory()
	if err != nil {
		return err
	}
	for _, measure := range []func(*process) error{m.previews, m.pages, m.submission, m.bursts} {
		if err := measure(p); err != nil {
			return err
		}
	}
	used, err := p.readMemory()
	addFigure(m.results, "resident memory, idle", idle.current, mebibytes)
	addFigure(m.results, "of that, the program's file", idle.mapped, mebibytes)
	addFigure(m.results, "resident memory, peak at work", used.peak, mebibytes)
	return err
}

func (m measurement) previews(p *process) error {
	kinds := []struct {
		name  string
		draft func(string) api.Draft
	}{{"queue", queueDraft}, {"role", roleDraft}}
	for _, kind := range kinds {
		// Each draft has a different name, as it does while someone is typing.
		typed := drafts(1000, "typed-", kind.draft)
		taken, _, err := p.timePreviews(typed, previewByAPI)
		if err != nil {
			return err
		}
		addFigure(m.results, "preview of a "+kind.name+", p50", taken.median(), milliseconds)
		addFigure(m.results, "preview of a "+kind.name+", p99", taken.percentile(99), milliseconds)
	}
	return nil
}

// pages compares like with like: each page has as many rows, or nearly, in the small company as in the large one.
func (m measurement) pages(p *process) error {
	uniqueName, teamsName := resourceName(42), resourceName(0)
	// One name in eleven has this word, and those names are late in the alphabet.
	commonWord := "order"
	if m.resources < 11*burstSize {
		commonWord = "-0000" // Too few have it to fill a page, so this is in every name.
	}
	for _, page := range []struct{ name, account, path, shows string }{
		{"catalog", requester, "/", "aws-sqs-queue"},
		{"approval queue", approver, "/approvals", "waiting-0"},
		{"inventory, every team's", approver, "/resources", "alerts-"},
		{"inventory, one team's", requester, "/resources", "alerts-"},
		{"inventory, one template's", approver, "/resources?template=aws-iam-role", "/resources/res-"},
		{"search of one team's inventory, one match", requester, "/resources?q=" + teamsName[2:], teamsName},
		{"search of the inventory, a full page", approver, "/resources?q=" + commonWord, "/resources/res-"},
		{"search of the inventory, one match", approver, "/resources?q=" + uniqueName[2:], uniqueName},
		{"search of the inventory, two letters and no match", approver, "/resources?q=zz", "zz"},
		{"search of all requests, a full page", approver, "/approvals?show=all&q=" + commonWord, "req-p"},
		{"search of all requests, one match", approver, "/approvals?show=all&q=" + uniqueName[2:], uniqueName},
		{"a team's requests", requester, "/requests", "req-p"},
		{"audit log", approver, "/audit", "req-p"},
	} {
		if err := p.signIn(page.account); err != nil {
			return err
		}
		taken, err := timeEach(50, func(int) error {
			body, err := p.getPage(page.path)
			if err == nil && !bytes.Contains(body, []byte(page.shows)) {
				return fmt.Errorf("%s does not show %s", page.path, page.shows)
			}
			return err
		})
		if err != nil {
			return err
		}
		addFigure(m.results, "page: "+page.name, taken.median(), milliseconds)
	}
	return nil
}

// submission compares submitting a request with pushing the same files by hand with the git program. The two take
// turns, so that both see the same load.
func (m measurement) submission(p *process) error {
	clone := filepath.Join(m.dir, "by-hand.git")
	if err := git(m.ctx, clone, "clone", "--quiet", "--bare", remotePath(m.dir), clone).Run(); err != nil {
		return err
	}
	var portal, byHand samples
	for i := range 21 {
		pushTime, err := m.pushByHand(p, clone, fmt.Sprint("by-hand-", i))
		if err != nil {
			return err
		}
		byHand = append(byHand, pushTime)
		started := time.Now()
		if _, err := p.submitAll(requester, []api.Draft{queueDraft(fmt.Sprint("single-", i))}); err != nil {
			return err
		}
		portal = append(portal, time.Since(started))
		time.Sleep(pauseBetweenMeasures / 10)
	}
	addFigure(m.results, "submit to branch pushed", portal.median(), milliseconds)
	addFigure(m.results, "`git push` of a like commit", byHand.median(), milliseconds)
	m.results.add("their ratio", fmt.Sprintf("%.2f", portal.median().Seconds()/byHand.median().Seconds()))
	return nil
}

// pushByHand commits the files of a new queue to a branch, and returns how long git takes to push it.
func (m measurement) pushByHand(p *process, clone, branch string) (time.Duration, error) {
	preview, err := post[api.Preview](p, requester, "/previews", queueDraft(branch))
	if err != nil {
		return 0, err
	}
	err = fastImport(m.ctx, clone, func(stream io.Writer) error {
		startCommit(stream, branch, demo.Branch)
		for _, file := range preview.Files {
			writeFile(stream, file.Path, *file.Content)
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	started := time.Now()
	err = git(m.ctx, clone, "push", "--quiet", "origin", branch).Run()
	return time.Since(started), err
}

func (m measurement) bursts(p *process) error {
	var pushed, merged samples
	for round := range 3 {
		started := time.Now()
		requests, err := p.submitAll(requester, drafts(burstSize, fmt.Sprintf("burst-%d-", round), queueDraft))
		if err != nil {
			return err
		}
		pushed = append(pushed, time.Since(started))
		time.Sleep(pauseBetweenMeasures)
		started = time.Now()
		if err := p.approveAll(requests); err != nil {
			return err
		}
		merged = append(merged, time.Since(started))
		time.Sleep(pauseBetweenMeasures)
	}
	addFigure(m.results, "50 submitted at once, until all are pushed", pushed.median(), seconds)
	addFigure(m.results, "50 approved at once, until all are merged", merged.median(), seconds)
	return nil
}

// rebuild measures a start without a database, for which the portal rebuilds the inventory from its clone.
func (m measurement) rebuild() error {
	if err := m.loseDatabase(m.ctx); err != nil {
		return err
	}
	started := time.Now()
	p, err := m.start(m.ctx, m.binary)
	if err != nil {
		return err
	}
	defer p.stop()
	taken := time.Since(started)
	used, err := p.readMemory()
	addFigure(m.results, "start to ready, without a database", taken, seconds)
	addFigure(m.results, "peak memory, without a database", used.peak, mebibytes)
	m.results.add("resources rebuilt a second, start included", fmt.Sprintf("%.0f", float64(m.resources)/taken.Seconds()))
	return err
}
