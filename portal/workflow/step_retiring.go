package workflow

import (
	"context"
	"reflect"
	"slices"
	"time"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/portal/internal/sliceutil"
)

// retireWait is how long a controller gets to act on the step that prepares objects for their removal.
// Flux and Argo CD look for new commits at least every three minutes by default.
const retireWait = 10 * time.Minute

// isRetiring reports whether the current step prepares Kubernetes objects for their removal, as by disabling a login.
// The controller must act on that step first, because it no longer updates an object that is being deleted.
func (item requestItem) isRetiring() bool {
	written, err := item.stepRecord()
	removing := written.Stage == catalog.Retire || written.Stage == catalog.RetireAndDestroy
	return err == nil && removing && len(written.Objects) > 0 && len(written.Projects) == 0
}

// changesACKSpec reports whether the step under way gives ACK something to do, such as lifting a server's deletion
// protection. ACK, too, no longer updates an object that is being deleted.
func (item requestItem) changesACKSpec() bool {
	return slices.ContainsFunc(item.stepChange().Files, func(file gitwriter.FileChange) bool {
		if file.Old == nil || file.New == nil {
			return false
		}
		// What cannot be read has no objects.
		before, _ := catalog.ObjectsOf(catalog.File{Path: file.Path, Content: *file.Old})
		after, _ := catalog.ObjectsOf(catalog.File{Path: file.Path, Content: *file.New})
		sameToACK := func(a, b catalog.Object) bool {
			return !a.Ref().IsACK() || reflect.DeepEqual(a.Body["spec"], b.Body["spec"])
		}
		return len(before) == len(after) && !slices.EqualFunc(before, after, sameToACK)
	})
}

// needsNoConfirmation reports whether the next step is safe even if the cluster has missed this one, because this one
// decides nothing about data. Where no cluster is connected, no approver has to confirm such a step.
func (req *loadedRequest) needsNoConfirmation() bool {
	return sliceutil.All(req.stepItems(), requestItem.needsNoConfirmation)
}

func (item requestItem) needsNoConfirmation() bool {
	written, err := item.stepRecord()
	if err != nil || written.Stage != catalog.Retire || !item.isRetiring() {
		return false
	}
	wasProtected := item.Before().Stage == catalog.Live && len(item.HandEdits) == 0
	return wasProtected && !slices.ContainsFunc(item.stepChange().Files, dropsObjects)
}

func dropsObjects(file gitwriter.FileChange) bool {
	if file.Old == nil || file.New == nil {
		return file.New == nil
	}
	// The portal wrote both, so they can be read.
	before, _ := catalog.ObjectsOf(catalog.File{Path: file.Path, Content: *file.Old})
	after, _ := catalog.ObjectsOf(catalog.File{Path: file.Path, Content: *file.New})
	return len(after) < len(before)
}

// awaitRetiring confirms the merged step once Flux or Argo CD has had time to apply it.
func (rc *reconciler) awaitRetiring(ctx context.Context) error {
	wait := &waitError{after: 5 * time.Second, reason: rc.portal.explainStepWait(rc.loadedRequest)}
	resource, err := rc.portal.db.Read(ctx).Resource(rc.stepItems()[0].resourceID)
	if err != nil {
		return err
	}
	if resource.ChangedAt != nil && rc.portal.now().Sub(*resource.ChangedAt) < retireWait {
		return wait
	}
	return rc.update(ctx, func(t *transition) error {
		return t.confirm(system, "No cluster is connected, and Flux or Argo CD has had ten minutes to apply it.")
	})
}
