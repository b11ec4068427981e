package portal

import (
	"context"
	"errors"
	"slices"
	"time"

	"countersign/gitwriter"
	"countersign/gitwriter/forge"
)

const (
	// longestTrain bounds how long its first request waits for the checks of the others.
	longestTrain = 50
	// trainPause follows a train that was refused, so that the request at fault is found by merging each alone.
	trainPause = time.Minute
)

// car is another approved request that has passed its last check, to merge in the same push.
type car struct {
	*work
	message string
}

// mergeOnForge merges the cleared request and, where the adapter can chain commits, those that wait behind it.
func (w *work) mergeOnForge(ctx context.Context, base gitwriter.SHA, message string) (gitwriter.SHA, error) {
	chainer, chains := w.repo.Forge.(forge.Chainer)
	if chains && time.Now().After(w.repo.singleFileUntil) {
		if cars := w.couple(ctx, base); len(cars) > 0 {
			if landed, err := w.mergeTrain(ctx, chainer, base, slices.Insert(cars, 0, car{w, message})); !errors.Is(err, forge.ErrChainBroken) {
				return landed, err
			}
			w.repo.singleFileUntil = time.Now().Add(trainPause)
		}
	}
	return w.repo.Forge.Merge(ctx, w.ref(), forge.Order{Base: base, Step: w.change(), Message: message, When: w.portal.now()})
}

// mergeTrain returns the first car's commit. The index finishes the others when it meets theirs.
func (w *work) mergeTrain(ctx context.Context, chainer forge.Chainer, base gitwriter.SHA, train []car) (gitwriter.SHA, error) {
	links := mapSlice(train, func(c car) forge.Link { return forge.Link{Ref: c.ref(), Step: c.change(), Message: c.message} })
	landed, err := chainer.MergeChain(ctx, base, w.portal.now(), links)
	if err == nil {
		return landed[0], nil
	}
	nothingMerged := errors.Is(err, forge.ErrChainBroken) || errors.Is(err, forge.ErrBaseMoved)
	for _, c := range train[1:] {
		// Its own job takes it from here.
		_, failure := w.portal.change(ctx, c.ID, func(t *transition) error {
			if t.woken = true; nothingMerged {
				t.release()
			}
			return nil
		})
		if failure != nil {
			return "", failure
		}
	}
	return "", err
}

// couple puts waiting requests through the checks that this one has passed. Any that meets
// an obstacle or an error is left as it was, for its own job to meet the same and report it.
func (w *work) couple(ctx context.Context, base gitwriter.SHA) (cars []car) {
	waiting, err := w.portal.db.Read(ctx).StepsToMerge(w.Repository, string(Approved), longestTrain-1)
	if err != nil || len(waiting) == 0 {
		return nil
	}
	var branches []string
	for _, step := range waiting {
		branches = append(branches, step.Branch)
	}
	heads, err := w.repo.Git.Fetch(ctx, branches...)
	if err != nil {
		return nil
	}
	touched := w.change().Paths()
	owned := ownedPaths(w.change())
	for _, step := range waiting {
		d, err := w.portal.docket(ctx, step.RequestID)
		if err != nil || overlap(touched, ownedPaths(d.change())) || overlap(owned, d.change().Paths()) {
			continue
		}
		next := &work{docket: d, portal: w.portal, repo: w.repo}
		if next.mr.Head = heads[d.step.Branch]; !next.mayFollow(base) {
			continue
		}
		if message, err := next.clear(ctx); err == nil {
			cars = append(cars, car{next, message})
			touched, owned = append(touched, d.change().Paths()...), append(owned, ownedPaths(d.change())...)
		}
	}
	return cars
}

// mayFollow holds if its branch is exactly the approved change, and that still applies to the target.
func (w *work) mayFollow(base gitwriter.SHA) bool {
	if w.state() != Approved || w.step.Landed != "" || w.step.Announced != w.Digest || !w.isPublished() {
		return false
	}
	_, err := gitwriter.Apply(w.repo.Git.Tree(base), w.change())
	return err == nil && w.repo.Git.Verify(w.mr.Head, w.change()) == nil
}

func ownedPaths(step gitwriter.Step) []string {
	return mapSlice(step.Files, func(file gitwriter.FileChange) string { return file.Path })
}
