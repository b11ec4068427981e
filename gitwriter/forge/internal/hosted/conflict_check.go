package hosted

import (
	"context"
	"errors"
	"time"

	"countersign/gitwriter/forge"
)

// A forge checks every open merge request for conflicts after each merge, so in a queue each merge waits for that. The
// pause stays the same, because the wait shrinks with the queue, and the last one says little about the next.
const (
	conflictCheckPatience = 10 * time.Second
	conflictCheckPause    = 400 * time.Millisecond
)

// ErrChecking says that the forge will not merge, perhaps only until it has checked for conflicts.
var ErrChecking = NotReady(Checking.Reason)

// awaitConflictCheck calls try. If ref is about to merge, it repeats that while it gives ErrChecking, within a limit.
func awaitConflictCheck(ctx context.Context, ref forge.Ref, try func() error) error {
	deadline := time.Now().Add(conflictCheckPatience)
	for {
		err := try()
		if !errors.Is(err, ErrChecking) || !ref.AboutToMerge || time.Now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(conflictCheckPause):
		}
	}
}
