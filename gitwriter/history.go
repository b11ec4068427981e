package gitwriter

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// commit looks up a caller's commit, which need not have been fetched.
func (r *Repository) commit(sha SHA) (*object.Commit, error) {
	hash, ok := sha.hash()
	if !ok {
		return nil, fmt.Errorf("%w: %q", ErrUnknownCommit, sha)
	}
	commit, err := r.objects.findCommit(hash)
	if !errors.Is(err, plumbing.ErrObjectNotFound) {
		return commit, err
	}
	if r.objects.damaged.Load() || r.isTip(hash) {
		return nil, r.objects.damage(hash, "missing")
	}
	return nil, fmt.Errorf("%w: %s", ErrUnknownCommit, sha)
}

// CommitInfo describes a commit of the clone.
func (r *Repository) CommitInfo(sha SHA) (CommitInfo, error) {
	commit, err := r.commit(sha)
	if err != nil {
		return CommitInfo{}, err
	}
	return infoOf(commit), nil
}

func infoOf(commit *object.Commit) CommitInfo {
	info := CommitInfo{
		SHA:     shaOf(commit.Hash),
		Author:  Signature{commit.Author.Name, commit.Author.Email},
		Message: commit.Message,
		When:    commit.Committer.When.UTC(),
	}
	for _, parent := range commit.ParentHashes {
		info.Parents = append(info.Parents, shaOf(parent))
	}
	return info
}

// History yields a commit and then its first parents, back to the root or an error.
func (r *Repository) History(from SHA) iter.Seq2[CommitInfo, error] {
	return func(yield func(CommitInfo, error) bool) {
		commit, err := r.commit(from)
		for err == nil {
			if !yield(infoOf(commit), nil) || len(commit.ParentHashes) == 0 {
				return
			}
			commit, err = r.objects.commit(commit.ParentHashes[0])
		}
		yield(CommitInfo{}, err)
	}
}

// Log returns the first-parent commits after from, up to and including to, oldest
// first. The error is ErrUnrelated if from is "", unknown or not on that chain.
func (r *Repository) Log(from, to SHA) ([]CommitInfo, error) {
	var commits []CommitInfo
	for info, err := range r.History(to) {
		if err != nil {
			return nil, err
		}
		if info.SHA == from {
			slices.Reverse(commits)
			return commits, nil
		}
		commits = append(commits, info)
	}
	return nil, ErrUnrelated
}

// ancestors yields head and the commits behind it, nearest first, up to limit.
// It stops short at a commit that it cannot read.
func (o *objects) ancestors(limit int, head plumbing.Hash) iter.Seq[plumbing.Hash] {
	return func(yield func(plumbing.Hash) bool) {
		seen := map[plumbing.Hash]bool{}
		for queue := []plumbing.Hash{head}; len(queue) > 0 && len(seen) < limit; queue = queue[1:] {
			if seen[queue[0]] {
				continue
			}
			seen[queue[0]] = true
			commit, err := o.findCommit(queue[0])
			if err != nil || !yield(commit.Hash) {
				return
			}
			queue = append(queue, commit.ParentHashes...)
		}
	}
}

func (o *objects) descends(commit, from plumbing.Hash) bool {
	for hash := range o.ancestors(recentCommits, commit) {
		if hash == from {
			return true
		}
	}
	return false
}
