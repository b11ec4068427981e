package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"countersign/portal/store"
)

// measureFirstStarts measures the starts that read a whole repository. One repository has many resources, and the
// other has a commit for each of its resources.
func (b benchmark) measureFirstStarts(ctx context.Context) error {
	var results table
	longHistory := b.resources * 3 / 10
	for _, size := range []history{usualHistory(b.resources), {longHistory, longHistory}} {
		results.addColumn(size.String())
		if err := b.measureFirstStartsAt(ctx, size, &results); err != nil {
			return fmt.Errorf("at %s: %w", size, err)
		}
	}
	results.print(os.Stdout)
	return nil
}

func (b benchmark) measureFirstStartsAt(ctx context.Context, size history, results *table) error {
	remote, err := b.generatedRepository(ctx, size)
	if err != nil {
		return err
	}
	dir := filepath.Join(b.scratch, "first-start")
	defer os.RemoveAll(dir)
	if err := os.CopyFS(remotePath(dir), os.DirFS(remote)); err != nil {
		return err
	}
	for _, start := range []struct {
		name     string
		missing  []string
		rebuilds bool
	}{
		{name: "no clone and no database", rebuilds: true},
		{name: "no clone", missing: []string{clonePath(dir)}},
		{name: "no database", missing: databaseFiles(dir), rebuilds: true},
	} {
		for _, path := range start.missing {
			if err := os.RemoveAll(path); err != nil {
				return err
			}
		}
		cost, err := costOfStart(ctx, b.binary, dir)
		if err != nil {
			return err
		}
		results.add(start.name+": time until ready", seconds(cost.elapsed))
		results.add(start.name+": processor time", seconds(cost.processor))
		results.add(start.name+": peak resident memory", mebibytes(cost.peak))
		if start.rebuilds {
			results.add(start.name+": resources a second", fmt.Sprintf("%.0f", float64(size.resources)/cost.elapsed.Seconds()))
		}
	}
	return nil
}

func databaseFiles(dir string) []string {
	file := databasePath(dir)
	return []string{file, file + "-wal", file + "-shm", file + store.HeadFileSuffix}
}

// generatedRepository returns the path of a bare repository, which it generates unless an earlier run has.
func (b benchmark) generatedRepository(ctx context.Context, size history) (string, error) {
	remote := filepath.Join(b.data, fmt.Sprintf("repository-%d-%d.git", size.resources, size.commits))
	if _, err := os.Stat(remote); err == nil {
		return remote, nil
	}
	log.Printf("generating a repository of %s", size)
	unfinished := remote + ".unfinished"
	if err := os.RemoveAll(unfinished); err != nil {
		return "", err
	}
	if err := generateRepository(ctx, unfinished, size); err != nil {
		return "", err
	}
	return remote, os.Rename(unfinished, remote)
}

// startCost is what a start took until it was ready. The processor time includes that of the git remote.
type startCost struct {
	elapsed, processor time.Duration
	peak               int64
}

func costOfStart(ctx context.Context, binary, dir string) (startCost, error) {
	started := time.Now()
	p, err := startPortal(ctx, binary, dir)
	if err != nil {
		return startCost{}, err
	}
	elapsed := time.Since(started)
	used, err := p.readMemory()
	p.stop()
	processor := p.cmd.ProcessState.UserTime() + p.cmd.ProcessState.SystemTime()
	return startCost{elapsed: elapsed, processor: processor, peak: used.peak}, err
}
