// Benchmark measures the countersign binary on a small and on a large generated company, and prints the tables of
// the performance page in the docs. It needs Linux, Go and git. Run it from the module's root. With -tags e2e and
// gitea on PATH, it also measures the merge queue on a real forge.
//
// Start with benchmark.run. The measures themselves are in measures.go.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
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
	flag.StringVar((*string)(&b.postgres), "postgres", "",
		"also measure on the PostgreSQL server at this `address`, in new databases; the merge queue then runs only there")
	flag.BoolVar(&b.onlyGenerate, "generate", false, "only generate the companies, for a later run with the same -data")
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
	postgres        postgresServer
	onlyGenerate    bool
	onlyFirstStart  bool
	onlyFeatures    bool
	onlyQueue       bool
	// folders are the numbers of entries at which the merge queue is measured.
	folders []int
}

func (b benchmark) run() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if b.onlyGenerate && b.data == "" {
		return errors.New("-generate needs -data, which names the folder that keeps the companies")
	}
	if b.postgres != "" {
		if err := b.postgres.check(ctx); err != nil {
			return err
		}
	}
	b.scratch, err = os.MkdirTemp("", "countersign-benchmark-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	isPartial := b.released != "" || b.onlyFirstStart || b.onlyFeatures || b.onlyGenerate
	if b.onlyQueue || (hasGitea && !isPartial) {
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
	return b.measureCompanies(ctx)
}

// databases lists what to measure on: SQLite, and then the server if there is one.
func (b benchmark) databases() []postgresServer {
	return slices.Compact([]postgresServer{"", b.postgres})
}

func (b benchmark) measureCompanies(ctx context.Context) error {
	sizes := []int{smallCompany, b.resources}
	var companies []deployment
	for _, resources := range sizes {
		original, err := b.prepareCompany(ctx, resources)
		if err != nil {
			return fmt.Errorf("prepare %d resources: %w", resources, err)
		}
		companies = append(companies, original)
		if b.data == b.scratch {
			defer original.remove()
		}
	}
	if b.onlyGenerate {
		return nil
	}
	var results table
	for _, postgres := range b.databases() {
		for i, resources := range sizes {
			column := fmt.Sprintf("%s, %d resources", postgres.name(), resources)
			log.Print("measuring on ", column)
			results.addColumn(column)
			if err := b.measureAt(ctx, companies[i], postgres, resources, &results); err != nil {
				return fmt.Errorf("on %s: %w", column, err)
			}
		}
	}
	results.addRatio("SQLite, large / small", 1, 0)
	if b.postgres != "" {
		results.addRatio("PostgreSQL, large / small", 3, 2)
		results.addRatio("small, PostgreSQL / SQLite", 2, 0)
		results.addRatio("large, PostgreSQL / SQLite", 3, 1)
	}
	results.print(os.Stdout)
	if err := b.databaseSize(ctx, companies[0]); err != nil || b.soak == 0 {
		return err
	}
	d, err := b.copyOf(ctx, companies[0], "")
	if err != nil {
		return err
	}
	return soak(ctx, b.binary, d.dir, b.soak)
}

func (b benchmark) measureAt(
	ctx context.Context, original deployment, postgres postgresServer, resources int, results *table,
) error {
	d, err := b.copyOf(ctx, original, postgres)
	if err != nil {
		return err
	}
	defer d.remove()
	m := measurement{deployment: d, ctx: ctx, binary: b.binary, resources: resources, results: results}
	for _, measure := range []func() error{m.startUp, m.underLoad, m.forgeCalls, m.rebuild} {
		if err := measure(); err != nil {
			return err
		}
	}
	return nil
}
