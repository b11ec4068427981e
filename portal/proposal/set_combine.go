package proposal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"countersign/gitwriter"
	"countersign/portal/internal/textutil"
)

// Group is the items of a request that go to one repository.
type Group struct {
	// Applier has the repository as it is before any of the items.
	Applier
	// Items are indexes, in the order of building. Each was built on the repository as those before it leave it.
	Items []int
}

// Combine joins the items' changes. The groups land in the order given. All the items of a group land in one commit,
// after the steps that prepare any of them. If the requester can fix what is wrong, the error is an *InvalidError.
func Combine(ctx context.Context, items []*Proposal, groups []Group) (*Set, error) {
	if len(items) == 1 {
		return Alone(items[0]), nil
	}
	s := &Set{Items: items, Summary: summaryOf(items), Change: items[groups[0].Items[0]].Change}
	s.Change.Steps = nil
	for _, group := range groups {
		err := s.addGroup(ctx, group, len(groups) > 1)
		if clash, ok := errors.AsType[*gitwriter.OutdatedError](err); ok {
			return nil, invalid("", "Several items change %s, and one of them needs a step of its own first, "+
				"for example to protect its data. Split the request.", clash.Path)
		}
		if isRepositoryProblem(err) {
			return nil, invalid("", "These items cannot be merged together: %v. Split the request.", err)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(s.Steps) == 1 {
		s.Steps = nil
	}
	return s, nil
}

func summaryOf(items []*Proposal) string {
	const maxListed = 10
	var sentences []string
	for _, item := range items[:min(len(items), maxListed)] {
		sentences = append(sentences, item.Summary)
	}
	if more := len(items) - maxListed; more > 0 {
		sentences = append(sentences, fmt.Sprintf("And %d more.", more))
	}
	return strings.Join(sentences, " ")
}

// addGroup adds the steps of one repository.
func (s *Set) addGroup(ctx context.Context, group Group, nameRepository bool) error {
	own := s.Items[group.Items[0]].Change
	first, tree := len(s.Parts)+1, group.Repository.Tree
	var whole []gitwriter.FileDiff
	for _, parts := range s.schedule(group.Items) {
		step := s.joinParts(parts)
		if own.Repository != s.Change.Repository {
			step.Target = gitwriter.Target{Repository: own.Repository, Branch: own.Branch}
		}
		diffs, err := gitwriter.Apply(tree, step)
		if err != nil {
			return err
		}
		title := s.titleOf(parts)
		if nameRepository {
			title += " in the repository " + own.Repository
		}
		s.Parts = append(s.Parts, parts)
		s.Change.Steps = append(s.Change.Steps, step)
		s.Steps = append(s.Steps, Step{Title: title, Files: sortForReading(diffs)})
		tree = gitwriter.Overlay(tree, diffs)
		whole = append(whole, diffs...)
	}
	s.Files = append(s.Files, sortForReading(joinDiffs(whole))...)
	if first == len(s.Parts) {
		return nil
	}
	// Several steps interleave the items, which were built and checked one after the other.
	_, err := group.ApplyStep(ctx, s, first)
	return err
}

// schedule returns the parts of each step in one repository. Terraform's preparations get steps of their own, because
// something other than a cluster says when those have been applied.
func (s *Set) schedule(items []int) [][]Part {
	var kubernetes, terraform [][]Part
	var last []Part
	for _, i := range items {
		item := s.Items[i]
		preparations := &kubernetes
		if item.HasProjects() {
			preparations = &terraform
		}
		for step := 1; step < len(item.Change.Steps); step++ {
			if step > len(*preparations) {
				*preparations = append(*preparations, nil)
			}
			(*preparations)[step-1] = append((*preparations)[step-1], Part{Item: i, Step: step})
		}
		last = append(last, Part{Item: i, Step: len(item.Change.Steps)})
	}
	return append(slices.Concat(kubernetes, terraform), last)
}

// joinParts returns the step that does what the parts do in turn.
func (s *Set) joinParts(parts []Part) (step gitwriter.Step) {
	var diffs []gitwriter.FileDiff
	for _, part := range parts {
		own := s.Items[part.Item].Change.Steps[part.Step-1]
		step.Entries = append(step.Entries, own.Entries...)
		for _, file := range own.Files {
			diffs = append(diffs, gitwriter.FileDiff{Path: file.Path, Old: file.Old, New: file.New})
		}
	}
	for _, diff := range joinDiffs(diffs) {
		step.Files = append(step.Files, gitwriter.FileChange{Path: diff.Path, Old: diff.Old, New: diff.New})
	}
	return step
}

// titleOf says what a step does, as in "Merge the changes to orders, worker".
func (s *Set) titleOf(parts []Part) string {
	var names []string
	for _, part := range parts {
		if name := s.Items[part.Item].Subject().Name; !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if first := parts[0]; first.Step < len(s.Items[first.Item].Change.Steps) {
		return "Prepare " + textutil.SomeOf(names)
	}
	return "Merge the changes to " + textutil.SomeOf(names)
}

// DropSharedDiffs removes the diffs of shared files from an item of a set that has several. The set shows those once,
// and a copy in each item would grow with the square of their number.
func (p *Proposal) DropSharedDiffs() {
	isShared := func(diff gitwriter.FileDiff) bool { return diff.Shared }
	p.Files = slices.DeleteFunc(slices.Clone(p.Files), isShared)
	for i, step := range p.Steps {
		p.Steps[i].Files = slices.DeleteFunc(step.Files, isShared)
	}
}

// HasProjects reports whether Terraform applies the resource, before or after the change.
func (p *Proposal) HasProjects() bool { return len(p.Before().Projects)+len(p.After().Projects) > 0 }
