package catalog

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"countersign/catalog/internal/tree"
)

// Stamp remembers, from one reading of an ACK object to the next, which generation its report is on.
type Stamp struct {
	Generation int64 `json:"generation"`
	// Report is a hash of the object's status.
	Report  string `json:"report"`
	Current bool   `json:"current"`
}

// Dated holds back a status of ACK's, which names no generation, until it is known to follow the last change of spec.
// Before is the stamp of the reading before, and changed says that the manifest has changed since.
func (s Status) Dated(object map[string]any, before Stamp, changed bool) (Status, Stamp) {
	o := observed(object)
	if !strings.HasSuffix(apiGroup(o.text("apiVersion")), ".services.k8s.aws") {
		return s, Stamp{}
	}
	stamp := Stamp{Report: HashContent(tree.JSON(o.at("status")))[:16]}
	stamp.Generation, _ = o.number("metadata", "generation")
	switch renewed := stamp.Report != before.Report; {
	case stamp.Generation <= 1:
		stamp.Current = true
	case stamp.Generation == before.Generation:
		// ACK need not answer a change of annotations, which leaves the generation as it is.
		stamp.Current = before.Current || renewed
	default:
		written := WrittenAt(object)
		inTime := !s.Since.Before(written) || !o.lastWrite(observed.writesStatus).Before(written)
		// Times are in whole seconds, so they alone cannot order a report and a change that follow closely.
		stamp.Current = inTime && (renewed || !changed)
	}
	if !stamp.Current && o.text("metadata", "deletionTimestamp") == "" {
		s.State, s.Message = StatePending, notSeenYet
	}
	return s, stamp
}

// WrittenAt is when an object was created, or last changed by anyone but its controller.
func WrittenAt(object map[string]any) time.Time {
	o := observed(object)
	managers := o.managers()
	written := o.lastWrite(func(manager observed) bool {
		isController := slices.ContainsFunc(managers, func(other observed) bool {
			return other.text("manager") == manager.text("manager") && other.owns([]string{"status"})
		})
		return !isController && (manager.owns([]string{"spec"}) || o.at("spec") == nil)
	})
	if created, _ := time.Parse(time.RFC3339, o.text("metadata", "creationTimestamp")); created.After(written) {
		return created
	}
	return written
}

func (o observed) lastWrite(counts func(manager observed) bool) (last time.Time) {
	for _, manager := range o.managers() {
		if at, _ := time.Parse(time.RFC3339, manager.text("time")); at.After(last) && counts(manager) {
			last = at
		}
	}
	return last
}

var gitCommit = regexp.MustCompile(`(?:^|sha1:)([0-9a-f]{40})$`)

// Revisions lists the git commits that Argo CD or Flux last worked from for an object.
func Revisions(object map[string]any) (commits []string) {
	o := observed(object)
	several, _ := o.at("status", "sync", "revisions").([]any)
	for _, revision := range slices.Concat(several, []any{o.at("status", "sync", "revision"), o.at("status", "lastAttemptedRevision")}) {
		if found := gitCommit.FindStringSubmatch(tree.TextAt(revision)); found != nil {
			commits = append(commits, found[1])
		}
	}
	return commits
}
