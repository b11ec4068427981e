package gitwriter

import (
	"errors"
	"fmt"
)

var (
	// ErrNoChange means that a step would leave the tree as it is.
	ErrNoChange = errors.New("the step changes nothing")
	// ErrStale means that a branch is not where a push expected it.
	ErrStale = errors.New("the branch has moved")
	// ErrUnrelated means that a commit is not on the first-parent chain of another.
	ErrUnrelated = errors.New("the commit is not in the branch's history")
	// ErrUnknownCommit means that a commit is not in the clone.
	ErrUnknownCommit = errors.New("the commit has not been fetched")
	// ErrDamaged means that a read should be repeated after a Fetch.
	ErrDamaged = errors.New("the local clone is damaged, and the next fetch replaces it")
)

// StaleError is an ErrStale that names the branch.
type StaleError struct{ Branch string }

func (e *StaleError) Error() string { return fmt.Sprintf("branch %s has moved", e.Branch) }

func (e *StaleError) Unwrap() error { return ErrStale }

// PathError means that a path is unsafe, or holds something other than a readable file.
type PathError struct{ Path, Reason string }

func (e *PathError) Error() string { return fmt.Sprintf("cannot use %q: %s", e.Path, e.Reason) }

// OutdatedError means that an owned file is no longer what the change started from.
type OutdatedError struct{ Path string }

func (e *OutdatedError) Error() string {
	return fmt.Sprintf("%s has changed in the repository since this change was made", e.Path)
}

// EntryError means that a shared file cannot be edited safely.
type EntryError struct{ Path, Reason string }

func (e *EntryError) Error() string { return fmt.Sprintf("cannot edit %s: %s", e.Path, e.Reason) }

// RefusedError means that the remote declined a push or a merge, and a person must act.
type RefusedError struct{ Reason string }

func (e *RefusedError) Error() string { return "the remote refused: " + e.Reason }

// MismatchError means that a commit is not the step that it should be.
type MismatchError struct{ Reason string }

func (e *MismatchError) Error() string { return "the commit is not the change: " + e.Reason }
