// Package inventory indexes the records on a repository's target branch. Git is
// the truth: the index can be thrown away and built again.
package inventory

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/portal/store"
)

// Commit is a new commit on the target branch.
type Commit struct {
	gitwriter.CommitInfo
	Paths []string
	// Managed are those of Paths that are records, or that a resource owned before this commit.
	Managed []string
}

// Observer hears of what the index finds, in the transaction that records it.
type Observer interface {
	Committed(ctx context.Context, tx store.Tx, commit Commit) error
	// Rebuilt follows a full read. Previous is "" the first time, else a commit that the branch has lost.
	Rebuilt(ctx context.Context, tx store.Tx, previous, head gitwriter.SHA, records int) error
}

// Index follows one repository.
type Index struct {
	DB         *store.DB
	Repository string
	Git        *gitwriter.Repository
	Observer   Observer
	Log        *slog.Logger
}

// CatchUp indexes the target branch at least as far as the clone has it.
func (x *Index) CatchUp(ctx context.Context) error {
	indexed, err := x.indexed(ctx)
	if err != nil || (indexed != "" && indexed == x.Git.Head()) {
		return err
	}
	unlock, err := x.DB.Lock(ctx, "index:"+x.Repository)
	if err != nil {
		return err
	}
	defer unlock()
	if indexed, err = x.indexed(ctx); err != nil {
		return err
	}
	commits, err := x.since(indexed)
	if errors.Is(err, gitwriter.ErrUnrelated) {
		// Another replica may only have been ahead of this clone.
		if _, err := x.Git.Fetch(ctx); err != nil {
			return err
		}
		if commits, err = x.since(indexed); errors.Is(err, gitwriter.ErrUnrelated) {
			return x.rebuild(ctx, indexed)
		}
	}
	if err != nil {
		return err
	}
	for _, commit := range commits {
		if err := x.follow(ctx, commit); err != nil {
			return fmt.Errorf("index commit %s: %w", commit.SHA.Short(), err)
		}
	}
	return nil
}

func (x *Index) indexed(ctx context.Context) (gitwriter.SHA, error) {
	commit, err := x.DB.Read(ctx).Indexed(x.Repository)
	return gitwriter.SHA(commit), err
}

func (x *Index) since(indexed gitwriter.SHA) ([]gitwriter.CommitInfo, error) {
	head := x.Git.Head()
	if indexed == "" || head == "" {
		return nil, gitwriter.ErrUnrelated
	}
	return x.Git.Log(indexed, head)
}

func (x *Index) follow(ctx context.Context, info gitwriter.CommitInfo) error {
	paths, err := x.Git.ChangedPaths(info.Parents[0], info.SHA)
	if err != nil {
		return err
	}
	records := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !catalog.IsRecordPath(path) })
	var found rows
	tree := x.Git.Tree(info.SHA)
	for _, path := range records {
		content, exists, err := tree.ReadFile(path)
		if _, unreadable := errors.AsType[*gitwriter.PathError](err); err != nil && !unreadable {
			return err
		}
		if exists || err != nil {
			x.collect(&found, path, content, err)
		}
	}
	return x.DB.Write(ctx, func(tx store.Tx) error {
		managed, err := x.managed(tx, paths)
		if err != nil {
			return err
		}
		for _, path := range records {
			if err := tx.RemoveResource(ResourceID(x.Repository, path)); err != nil {
				return err
			}
		}
		if err := x.save(tx, found, info.SHA); err != nil {
			return err
		}
		return x.Observer.Committed(ctx, tx, Commit{CommitInfo: info, Paths: paths, Managed: managed})
	})
}

func (x *Index) managed(tx store.Tx, paths []string) ([]string, error) {
	holders, err := tx.Holders(FileKeys(x.Repository, paths))
	if err != nil {
		return nil, err
	}
	held := map[string]bool{}
	for _, holder := range holders {
		held[holder.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return !catalog.IsRecordPath(path) && !held[FileKey(x.Repository, path)]
	}), nil
}

func (x *Index) rebuild(ctx context.Context, previous gitwriter.SHA) error {
	head := x.Git.Head()
	var found rows
	err := x.Git.Walk(head, catalog.RecordDir, func(path, content string, err error) error {
		if catalog.IsRecordPath(path) {
			x.collect(&found, path, content, err)
		}
		return ctx.Err()
	})
	if err != nil {
		return fmt.Errorf("read the records: %w", err)
	}
	return x.DB.Write(ctx, func(tx store.Tx) error {
		if err := tx.RemoveResources(x.Repository); err != nil {
			return err
		}
		if err := x.save(tx, found, head); err != nil {
			return err
		}
		return x.Observer.Rebuilt(ctx, tx, previous, head, len(found.resources))
	})
}

type rows struct {
	resources []store.Resource
	names     []store.ResourceName
}

func (x *Index) save(tx store.Tx, found rows, commit gitwriter.SHA) error {
	if err := tx.AddResources(found.resources, found.names); err != nil {
		return err
	}
	return tx.SetIndexed(x.Repository, string(commit))
}

// collect reports a damaged record and goes on, so that it hides no other.
func (x *Index) collect(found *rows, path, content string, err error) {
	var record catalog.Record
	if err == nil {
		record, err = catalog.ParseRecord(content)
	}
	if err == nil && record.Path() != path {
		err = fmt.Errorf("it describes %s", record.Path())
	}
	var stored []byte
	if err == nil {
		stored, err = json.Marshal(record)
	}
	if err != nil {
		x.Log.Error("a damaged record is left out of the inventory", "repository", x.Repository, "path", path, "error", err)
		return
	}
	id := ResourceID(x.Repository, path)
	found.resources = append(found.resources, store.Resource{
		ID: id, Repository: x.Repository, Path: path, Template: record.Template, Name: record.Name,
		Team: record.Team, Environment: record.Environment, Tombstone: record.Deleted, Record: store.JSON(stored),
	})
	for _, name := range Names(x.Repository, &record) {
		found.names = append(found.names, store.ResourceName{Name: name.Key, ResourceID: id})
	}
}
