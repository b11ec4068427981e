package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"countersign/portal/demo"
	"countersign/portal/portaltest/dbsize"
)

// databaseSize prints how much the database grows for each merged request, in a small folder and in a large one.
func (b benchmark) databaseSize(ctx context.Context, company deployment) error {
	var results table
	for _, postgres := range b.databases() {
		for _, entries := range []int{50, 500} {
			column := fmt.Sprintf("%s, %d entries in the folder", postgres.name(), entries)
			growth, err := b.growthAt(ctx, company, postgres, entries)
			if err != nil {
				return fmt.Errorf("on %s: %w", column, err)
			}
			requests, inventory := growth.Totals()
			results.addColumn(column)
			addFigure(&results, "database bytes for one request", requests, kilobytes)
			addFigure(&results, "database bytes for its resource in the inventory", inventory, kilobytes)
		}
	}
	if b.postgres != "" {
		results.addRatio("50 entries, PostgreSQL / SQLite", 2, 0)
		results.addRatio("500 entries, PostgreSQL / SQLite", 3, 1)
	}
	results.print(os.Stdout)
	return nil
}

func (b benchmark) growthAt(
	ctx context.Context, company deployment, postgres postgresServer, entries int,
) (dbsize.Sizes, error) {
	d, err := b.copyOf(ctx, company, postgres)
	if err != nil {
		return nil, err
	}
	defer d.remove()
	if err := fillFolder(ctx, remotePath(d.dir), entries); err != nil {
		return nil, err
	}
	p, err := d.start(ctx, b.binary)
	if err != nil {
		return nil, err
	}
	defer p.stop()
	// The first round is not counted. The inventory has read the folder by the time that it has merged.
	const rounds, perRound = 12, 8
	var before dbsize.Sizes
	for round := range 1 + rounds {
		if _, err := p.submitAndMerge(requester, drafts(perRound, fmt.Sprintf("size-%d-", round), queueDraft)); err != nil {
			return nil, err
		}
		if round > 0 {
			continue
		}
		before, err = d.tableSizes(ctx)
		if err != nil {
			return nil, err
		}
	}
	time.Sleep(pauseBetweenMeasures)
	after, err := d.tableSizes(ctx)
	return after.Growth(before, rounds*perRound), err
}

// fillFolder adds hand-written manifests to the folder that queueDraft writes to, until it has a number of entries.
func fillFolder(ctx context.Context, remote string, entries int) error {
	const folder = "dev/payments/"
	listed, err := git(ctx, remote, "show", demo.Branch+":"+folder+"kustomization.yaml").Output()
	if err != nil {
		return err
	}
	return fastImport(ctx, remote, func(stream io.Writer) error {
		startCommit(stream, demo.Branch, demo.Branch)
		for i := strings.Count(string(listed), "  - "); i < entries; i++ {
			name := resourceName(i)
			file := "config-map-of-" + name + ".yaml"
			writeFile(stream, folder+file, "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: "+name+"\n")
			listed = fmt.Appendf(listed, "  - %s\n", file)
		}
		writeFile(stream, folder+"kustomization.yaml", string(listed))
		return nil
	})
}
