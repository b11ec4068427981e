package portal

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"countersign/catalog"
	"countersign/portal/inventory"
	"countersign/portal/store"
)

// store keeps the rows whose files have not changed meanwhile, and settles their resources.
func (l *Lookout) store(ctx context.Context, tx store.Tx, compared []store.Object) error {
	if current, err := tx.Lookout(l.environment); err != nil || current.Holder != l.holder {
		return cmp.Or(err, ErrNotLookout)
	}
	rows, err := tx.ObjectsOf(slices.Compact(slices.Sorted(slices.Values(mapSlice(compared, func(o store.Object) string { return o.ResourceID })))))
	if err != nil {
		return err
	}
	var saved []store.Object
	var unsettled []string
	for _, next := range compared {
		i := slices.IndexFunc(rows, func(o store.Object) bool { return o.ResourceID == next.ResourceID && refOf(o) == refOf(next) })
		if i < 0 || rows[i].CommitSHA != next.CommitSHA || rows[i] == next {
			continue
		}
		if rows[i].Due || rows[i].Problem != next.Problem || rows[i].Finding != next.Finding {
			unsettled = append(unsettled, next.ResourceID)
		}
		rows[i], saved = next, append(saved, next)
	}
	resources, err := tx.ResourcesByID(unsettled)
	if err := cmp.Or(err, tx.SaveObjects(saved)); err != nil {
		return err
	}
	for i := range resources {
		own := slices.DeleteFunc(slices.Clone(rows), func(o store.Object) bool { return o.ResourceID != resources[i].ID })
		if err := l.portal.settleStatus(ctx, tx, &resources[i], own); err != nil {
			return err
		}
	}
	return tx.SaveResources(resources...)
}

// foundObject is a row with its finding read.
type foundObject struct {
	store.Object
	objectFinding
}

func (p *Portal) settleStatus(ctx context.Context, tx store.Tx, resource *store.Resource, rows []store.Object) error {
	var objects []foundObject
	departing := []catalog.ObjectRef{}
	for _, row := range rows {
		o := foundObject{Object: row}
		if err := decode(row.Finding, &o.objectFinding); err != nil {
			return err
		}
		if row.Departing && o.Away && !row.Due && row.Problem == "" {
			// Whatever later takes its name is not this resource's.
			if err := tx.RemoveObject(row); err != nil {
				return err
			}
			continue
		}
		if objects = append(objects, o); row.Departing {
			departing = append(departing, refOf(row))
		}
	}
	before := *resource
	resource.Departing = encode(departing)
	sumUp(resource, objects)
	return p.announceStatus(ctx, tx, resource, before)
}

// sumUp gives a resource the status that follows from all its objects.
func sumUp(resource *store.Resource, objects []foundObject) {
	report := &resource.Report
	report.Outputs, report.PendingPlan, report.Stuck = nil, "", false
	status, message, synced := syncOf(objects, report.Arrived)
	if resource.Synced = synced; synced {
		report.Arrived = true
		status, message = healthOf(objects)
		gatherOutputs(report, objects)
	}
	if status != inventory.StatusUnknown {
		report.Stuck = slices.ContainsFunc(objects, foundObject.isStuck)
	}
	switch {
	case resource.Removed && synced:
		status, message = inventory.StatusGone, ""
	case resource.Removed || resource.Status == inventory.StatusDeleting:
		status = inventory.StatusDeleting
	}
	resource.Status, resource.StatusMessage = status, printable(message)
}

func (o foundObject) isStuck() bool {
	return !o.Due && o.Gap == gapRemains && o.Going && o.Status.State == catalog.StateFailed
}

func firstObject(objects []foundObject, is func(foundObject) bool) (foundObject, bool) {
	if i := slices.IndexFunc(objects, is); i >= 0 {
		return objects[i], true
	}
	return foundObject{}, false
}

// syncOf says what keeps the cluster from holding the files. Arrived says that it once did.
func syncOf(objects []foundObject, arrived bool) (status, message string, synced bool) {
	const pending, failed, drifted = string(catalog.StatePending), string(catalog.StateFailed), string(catalog.StateDrifted)
	if o, ok := firstObject(objects, func(o foundObject) bool { return o.Problem != "" }); ok {
		return inventory.StatusUnknown, o.Problem, false
	}
	if o, ok := firstObject(objects, func(o foundObject) bool { return o.Due }); ok {
		return pending, fmt.Sprintf("Countersign has yet to read %s from the cluster.", refOf(o.Object)), false
	}
	if o, ok := firstObject(objects, func(o foundObject) bool { return o.Gap == gapUnwritten }); ok {
		return drifted, fmt.Sprintf("The manifest of %s was removed outside Countersign.", refOf(o.Object)), false
	}
	short, isShort := firstObject(objects, func(o foundObject) bool { return o.Gap != "" })
	// An Application that cannot sync this very change is why the other objects do not come.
	blocker, isBlocked := firstObject(objects, func(o foundObject) bool {
		return o.isStuck() || o.Fresh && o.Status.State == catalog.StateFailed
	})
	switch {
	case isShort && isBlocked:
		return failed, blocker.says(), false
	case isShort && arrived:
		return drifted, short.hasStrayed(), false
	case isShort:
		return pending, short.isAwaited(), false
	case len(objects) > 0 && !slices.ContainsFunc(objects, func(o foundObject) bool { return o.Written || o.Fresh || o.Away }):
		return pending, fmt.Sprintf("%s has not changed in the cluster since the merge.", refOf(objects[0].Object)), false
	}
	return "", "", true
}

func (o foundObject) isAwaited() string {
	switch name := refOf(o.Object).String(); {
	case o.Gap == gapMissing:
		return name + " is not in the cluster yet."
	case o.Gap == gapDiffers:
		return fmt.Sprintf("%s does not have the change to %s yet.", name, o.Field)
	case o.Gap == gapBehind:
		return name + " is still at an earlier commit."
	case o.Going:
		return name + " is being deleted."
	default:
		return name + " is still in the cluster. Argo CD or Flux removes it only if pruning is on."
	}
}

func (o foundObject) hasStrayed() string {
	switch name := refOf(o.Object).String(); o.Gap {
	case gapMissing:
		return name + " is no longer in the cluster."
	case gapDiffers:
		return fmt.Sprintf("%s was changed in the cluster: %s is not as its file says.", name, o.Field)
	default:
		return o.isAwaited()
	}
}

// says gives the controller's own words.
func (o foundObject) says() string {
	return fmt.Sprintf("%s: %s", refOf(o.Object), cmp.Or(o.Status.Message, "Its controller reports it "+string(o.Status.State)+"."))
}

// healthOf is the worst that a controller reports.
func healthOf(objects []foundObject) (status, message string) {
	for _, state := range []catalog.State{catalog.StateFailed, catalog.StateDrifted, catalog.StatePending} {
		if o, ok := firstObject(objects, func(o foundObject) bool { return o.Status.State == state }); ok {
			return string(state), o.says()
		}
	}
	return string(catalog.StateReady), ""
}

// gatherOutputs names the object in a label that several objects have.
func gatherOutputs(report *store.Report, objects []foundObject) {
	uses := map[string]int{}
	for _, o := range objects {
		for _, output := range o.Status.Outputs {
			uses[output.Label]++
		}
	}
	for _, o := range objects {
		report.PendingPlan = cmp.Or(report.PendingPlan, o.Status.PendingPlan)
		for _, output := range o.Status.Outputs {
			if uses[output.Label] > 1 {
				output.Label += " of " + o.Name
			}
			report.Outputs = append(report.Outputs, store.Output{Label: printable(output.Label), Value: printable(output.Value)})
		}
	}
}
