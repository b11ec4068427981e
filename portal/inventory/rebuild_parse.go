package inventory

import (
	"runtime"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"countersign/catalog"
	"countersign/gitwriter"
)

const (
	// batchBytes is how many bytes of files give one batch of rows. That is about 800 records.
	batchBytes = 2 << 20
	// maxBytesAhead bounds the files that have been read and whose rows have not been added yet. It lets the parsers carry
	// on while a batch is stored.
	maxBytesAhead = batchBytes
	// minFileBytes is what even an empty file counts as.
	minFileBytes = 512
	// A file of more than largeFileBytes is parsed alone, because that can take a hundred times its size.
	largeFileBytes = 128 << 10
)

// addRows adds what was parsed from one file to a rebuilder.
type addRows func() error

// parseFunc parses a file. Unreadable is the error that reading it gave, if any. It runs on several goroutines at once,
// but the functions that it returns are called one at a time.
type parseFunc func(file catalog.File, unreadable error) (addRows, error)

// parseFiles reads the files under dir, parses them on several cores, and stores their rows, all at the same time.
func (b *rebuilder) parseFiles(dir string, skip gitwriter.SkipFunc, parse parseFunc) error {
	type parsedFile struct {
		add    addRows
		weight int
	}
	ahead := semaphore.NewWeighted(maxBytesAhead)
	parsed := make(chan parsedFile, maxBytesAhead/minFileBytes) // The semaphore keeps it from filling up.
	tasks, ctx := errgroup.WithContext(b.ctx)
	tasks.Go(func() error {
		defer close(parsed)
		parsers, ctx := errgroup.WithContext(ctx)
		parsers.SetLimit(min(runtime.GOMAXPROCS(0), 8))
		walkErr := b.index.Git.WalkExcept(b.head, dir, skip, func(path, content string, unreadable error) error {
			weight := weightOf(content)
			if err := ahead.Acquire(ctx, int64(weight)); err != nil {
				return err
			}
			parsers.Go(func() error {
				add, err := parse(catalog.File{Path: path, Content: content}, unreadable)
				if err == nil {
					parsed <- parsedFile{add, weight}
				}
				return err
			})
			return nil
		})
		// If a parser failed, the walk stopped only because of that.
		if err := parsers.Wait(); err != nil {
			return err
		}
		return walkErr
	})
	tasks.Go(func() error {
		for file := range parsed {
			if err := file.add(); err != nil {
				return err
			}
			ahead.Release(int64(file.weight))
			b.index.meter.Add(1)
			if err := b.flushAfter(file.weight); err != nil {
				return err
			}
		}
		// What was parsed after the context ended may be incomplete.
		return b.ctx.Err()
	})
	return tasks.Wait()
}

// weightOf returns how many bytes a file counts as.
func weightOf(content string) int {
	if len(content) > largeFileBytes {
		return maxBytesAhead
	}
	return max(len(content), minFileBytes)
}
