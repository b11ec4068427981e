// Benchmark measures the countersign binary on a small and on a large generated company, and prints the tables of
// the performance page in the docs. It needs Linux, Go and git. Run it from the module's root. With -tags e2e and
// gitea on PATH, it also measures the merge queue on a real forge.
//
// Start with benchmark.run. The measures themselves are in measures.go.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
)

func main() {
	var b benchmark
	flag.StringVar(&b.data, "data", "",
		"`folder` that keeps the generated companies for the next run (default: a temporary one)")
	flag.StringVar(&b.binary, "binary", "", "the countersign `program` to measure (default: built from this module)")
	flag.StringVar(&b.released, "released", "", "only compare previews and idle memory with this earlier `program`")
	flag.IntVar(&b.resources, "resources", 100_000,
		"resources in the large company, which has as many past requests and a tenth as many commits")
	flag.IntVar(&b.soak, "soak", 10_000,
		"requests to take from submission to merge while watching memory and the clone; 0 for none")
	flag.BoolVar(&b.onlyQueue, "queue", false, "measure only the merge queue on Gitea, which needs -tags e2e")
	flag.BoolVar(&b.onlyFirstStart, "first-start", false, "measure only the starts with no clone or no database")
	flag.BoolVar(&b.onlyFeatures, "features", false, "measure only the features, through the pages, the API and the CLI")
	b.folders = []int{50, 10, 0}
	flag.Func("entries", "measure the merge queue only on a folder with this `number` of entries (default: 50, 10 and 0)",
		func(text string) error {
			entries, err := strconv.Atoi(text)
			b.folders = []int{entries}
			return err
		})
	flag.Parse()
	if err := b.run(); err != nil {
		log.Fatal(err)
	}
}

type benchmark struct {
	released        string
	data, binary    string
	resources, soak int
	scratch         string
	onlyFirstStart  bool
	onlyFeatures    bool
	onlyQueue       bool
	// folders are the numbers of entries at which the merge queue is measured.
	folders []int
}

func (b benchmark) run() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b.scratch, err = os.MkdirTemp("", "countersign-benchmark-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if b.onlyQueue || (hasGitea && b.released == "" && !b.onlyFirstStart && !b.onlyFeatures) {
		if err := b.measureQueue(ctx); err != nil || b.onlyQueue {
			return err
		}
	}
	if b.data == "" {
		b.data = b.scratch
	}
	if b.binary == "" {
		b.binary = filepath.Join(b.scratch, "countersign")
		build := exec.CommandContext(ctx, "go", "build", "-tags", releaseTags, "-o", b.binary, "./cmd/countersign")
		if out, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("build countersign: %w\n%s", err, out)
		}
	}
	if b.released != "" {
		return b.compareWithReleased(ctx)
	}
	if b.onlyFirstStart {
		return b.measureFirstStarts(ctx)
	}
	if b.onlyFeatures {
		return b.measureFeatures(ctx)
	}
	var results table
	for _, resources := range []int{100, b.resources} {
		results.addColumn(fmt.Sprintf("%d resources", resources))
		if err := b.measureAt(ctx, resources, &results); err != nil {
			return fmt.Errorf("at %d resources: %w", resources, err)
		}
	}
	results.print(os.Stdout)
	if err := b.databaseSize(ctx); err != nil {
		return err
	}
	if b.soak == 0 {
		return nil
	}
	dir, err := b.copyOfCompany(ctx, 100)
	if err != nil {
		return err
	}
	return soak(ctx, b.binary, dir, b.soak)
}

func (b benchmark) measureAt(ctx context.Context, resources int, results *table) error {
	dir, err := b.copyOfCompany(ctx, resources)
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	log.Printf("measuring at %d resources", resources)
	m := measurement{ctx: ctx, binary: b.binary, dir: dir, resources: resources, results: results}
	for _, measure := range []func() error{m.startUp, m.underLoad, m.forgeCalls, m.rebuild} {
		if err := measure(); err != nil {
			return err
		}
	}
	return nil
}

// copyOfCompany returns a demo's data folder that a run may change. It generates the company first if need be.
func (b benchmark) copyOfCompany(ctx context.Context, resources int) (string, error) {
	original := filepath.Join(b.data, fmt.Sprint("company-", resources))
	complete := original + ".complete"
	if _, err := os.Stat(complete); err != nil {
		log.Printf("generating a company of %d resources", resources)
		if err := os.RemoveAll(original); err != nil {
			return "", err
		}
		if err := generateRepository(ctx, remotePath(original), usualHistory(resources)); err != nil {
			return "", err
		}
		if err := generatePastRequests(ctx, b.binary, original, resources); err != nil {
			return "", err
		}
		if err := os.WriteFile(complete, nil, 0o600); err != nil {
			return "", err
		}
	}
	dir := filepath.Join(b.scratch, "run")
	if err := os.CopyFS(dir, os.DirFS(original)); err != nil {
		return "", err
	}
	// Flush the copy to disk now, so that it does not slow the portal while that is being measured.
	return dir, exec.CommandContext(ctx, "sync").Run()
}

func remotePath(dir string) string   { return filepath.Join(dir, "infra.git") }
func clonePath(dir string) string    { return filepath.Join(dir, "clone") }
func databasePath(dir string) string { return filepath.Join(dir, "countersign.db") }
