// Package inventory keeps the database's list of resources in step with the resource records on a repository's target
// branch. Git is the source of truth: the inventory can be thrown away and built again.
//
// Start with [Indexer.CatchUp]. It normally follows the branch one commit at a time (follow.go). If the database is
// empty or the branch's history was rewritten, it rebuilds the inventory from all the files (rebuild.go). Both derive
// their rows in rows.go, and both end in hand_changes.go, which deals with files that people have edited, moved or
// removed in git. TestFollowingGivesTheSameInventoryAsRebuilding checks that the two agree.
//
// The inventory also knows which names are in use (names.go), and which resources depend on each other (links.go).
// It stores the access that each manifest gives (bindings.go), from which [AccessSearch] says who can reach a resource.
package inventory

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"countersign/gitwriter"
	"countersign/portal/company"
	"countersign/portal/store"
)

// Commit is a new commit on the target branch, with the files that it changed.
type Commit struct {
	gitwriter.CommitInfo
	Paths []string
	// Managed are the paths that Countersign manages: resource records, and files that a resource owned before this
	// commit.
	Managed []string
}

// Observer is told what the inventory finds, inside the transaction that stores it.
type Observer interface {
	// Committed is called for each new commit. It reports whether the commit is an approved change.
	Committed(ctx context.Context, tx store.Tx, commit Commit) (approved bool, err error)
	// Rebuilt is called after a rebuild. Previous is "" if the repository was read for the first time. Otherwise it is a
	// commit that is no longer on the branch.
	Rebuilt(ctx context.Context, tx store.Tx, previous, head gitwriter.SHA) error
	// FoundInvalidRecords is called with the records that could not be read.
	FoundInvalidRecords(ctx context.Context, tx store.Tx, damages []store.InvalidRecord) error
	// StillDefined is called when the portal has removed a resource, but a hand-written manifest still defines it.
	StillDefined(ctx context.Context, tx store.Tx, resource store.Resource) error
}

// Indexer keeps the inventory of one repository up to date.
type Indexer struct {
	DB         *store.DB
	Repository string
	Git        *gitwriter.Repository
	Observer   Observer
	Log        *slog.Logger
	// Company returns the current teams and environments.
	Company func() *company.Company
	// Watched names the clusters that report back.
	Watched []string

	meter gitwriter.ProgressMeter
}

// These are the stages of a long read.
var (
	listingCommits     = gitwriter.Stage{Doing: "listing its history", Unit: "commits"}
	replayingCommits   = gitwriter.Stage{Doing: "looking for edits made by hand", Unit: "commits"}
	readingRecords     = gitwriter.Stage{Doing: "reading its resources", Unit: "records"}
	readingFiles       = gitwriter.Stage{Doing: "reading its manifests", Unit: "files"}
	readingHandWritten = gitwriter.Stage{Doing: "reading its hand-written manifests", Unit: "files"}
	searchingHistory   = gitwriter.Stage{Doing: "searching its history", Unit: "commits"}
	storingRows        = gitwriter.Stage{Doing: "storing the inventory", Unit: "batches"}
	followingCommits   = gitwriter.Stage{Doing: "catching up", Unit: "commits"}
)

// manyCommits is how many new commits make following them a long read.
const manyCommits = 200

// Progress says how far CatchUp has come with a rebuild, an upgrade or many commits.
func (x *Indexer) Progress() gitwriter.Progress { return x.meter.Progress() }

// CatchUp brings the inventory up to the clone's head of the target branch. It does not normally fetch.
func (x *Indexer) CatchUp(ctx context.Context) error {
	// Most calls find nothing new, so check before taking the lock.
	stored, err := x.DB.Read(ctx).Repository(x.Repository)
	if err != nil {
		return err
	}
	if stored.Format == store.InventoryFormat && gitwriter.SHA(stored.Indexed) == x.Git.Head() {
		return nil
	}
	unlock, err := x.DB.Lock(ctx, "index:"+x.Repository)
	if err != nil {
		return err
	}
	defer unlock()
	defer x.meter.End()
	stored, err = x.DB.Read(ctx).Repository(x.Repository)
	if err != nil {
		return err
	}
	indexed := gitwriter.SHA(stored.Indexed)
	commits, err := x.commitsSince(indexed)
	if errors.Is(err, gitwriter.ErrUnrelated) {
		// Another replica may have indexed a commit that this clone has not fetched yet.
		if _, err := x.Git.Fetch(ctx); err != nil {
			return err
		}
		commits, err = x.commitsSince(indexed)
		if errors.Is(err, gitwriter.ErrUnrelated) {
			return x.rebuild(ctx, indexed)
		}
	}
	if err != nil {
		return err
	}
	if stored.Format < store.InventoryFormat {
		if err := x.upgrade(ctx, indexed); err != nil {
			return err
		}
		x.meter.End()
	}
	if len(commits) >= manyCommits {
		x.meter.Begin(followingCommits, len(commits))
	}
	// This many share the cost of a transaction without keeping other writers waiting.
	const commitsPerTransaction = 10
	for batch := range slices.Chunk(commits, commitsPerTransaction) {
		if err := x.followCommits(ctx, batch); err != nil {
			return err
		}
		x.meter.Add(len(batch))
	}
	return nil
}

// followCommits parses the commits' files first, and only then starts the write transaction that stores them.
func (x *Indexer) followCommits(ctx context.Context, commits []gitwriter.CommitInfo) error {
	parsed := make([]*commitFiles, len(commits))
	for i, commit := range commits {
		var err error
		parsed[i], err = x.parseCommit(ctx, commit)
		if err != nil {
			return fmt.Errorf("read commit %s: %w", commit.SHA.Short(), err)
		}
	}
	return x.DB.Write(ctx, func(tx store.Tx) error {
		for _, files := range parsed {
			if err := x.followCommit(ctx, tx, files); err != nil {
				return fmt.Errorf("index commit %s: %w", files.info.SHA.Short(), err)
			}
		}
		return nil
	})
}

// commitsSince lists the commits after indexed, oldest first. The error is gitwriter.ErrUnrelated if the branch does
// not lead on from there, or if nothing has been indexed yet.
func (x *Indexer) commitsSince(indexed gitwriter.SHA) ([]gitwriter.CommitInfo, error) {
	head := x.Git.Head()
	if indexed == "" || head == "" {
		return nil, gitwriter.ErrUnrelated
	}
	return x.Git.Log(indexed, head)
}
