package simulation

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"countersign/catalog"
	"countersign/portal/workflow"
)

// checkExpiry moves the clock past every lifetime while nobody acts. Each expired resource must then be removed, or
// SecOps must be notified. One that nobody has touched must be removed without them, unless an incident is open.
func (s *simulation) checkExpiry() {
	s.faults.set(healthy)
	s.refreshUntilSuccess()
	if s.random.IntN(2) == 0 {
		s.acknowledgeIncidents()
	}
	untouched := s.mergeAccess()
	before := s.filesAt(s.head())
	s.refreshUntilSuccess()
	lifetimeOf := func(r workflow.Resource, all files) string {
		return lifetimeIn(all[catalog.RecordPath(r.Environment, r.Template, r.Name)])
	}
	due := slices.DeleteFunc(s.resources(), func(r workflow.Resource) bool { return lifetimeOf(r, before) == "" })
	for range due {
		s.stats.add("lifetimes left to end")
	}
	incidentOpen := len(s.Incidents()) > 0
	s.advancePastLifetimes()
	ended := s.fastForwardUntil(func() bool {
		now := s.filesAt(s.head())
		due = slices.DeleteFunc(due, func(r workflow.Resource) bool {
			excused := (incidentOpen || r.ID != untouched.Resource) && s.secOpsWereNotified(r.ID)
			// The lifetime differs if the resource was removed, or if an extension merged meanwhile.
			return excused || lifetimeOf(r, now) != lifetimeOf(r, before)
		})
		return len(due) == 0
	})
	if !ended {
		s.t.Fatalf("guarantee 10: %s has expired and is still there; SecOps were told: %t", due[0].Name,
			s.secOpsWereNotified(due[0].ID))
	}
}

// mergeAccess takes a request for temporary access to its merge. It asks a second time if the first becomes outdated.
// That is right when it would create the root kustomization, and a waiting request adds files below that first.
func (s *simulation) mergeAccess() *workflow.Request {
	var r *workflow.Request
	for range 2 {
		r = s.requestAccess()
		s.fastForwardUntil(func() bool {
			r = s.Request(r.ID)
			return r.State == workflow.Merged || r.State == workflow.Outdated
		})
		if r.State != workflow.Outdated {
			break
		}
		s.stats.add("last requests outdated")
	}
	if r.State != workflow.Merged {
		s.t.Fatalf("guarantee 5: %s does not merge: %s", r.ID, r.Explanation)
	}
	return r
}

// lifetimeIn returns the lines of a resource record that hold its lifetime, or "" if it has none.
func lifetimeIn(record string) string { return lifetimeLines.FindString(record) }

var lifetimeLines = regexp.MustCompile(`(?m)^lifetime:\n(?: .*\n)+`)

func (s *simulation) secOpsWereNotified(resource string) bool {
	overdue := func(n workflow.Notification) bool {
		return n.Resource == resource && strings.Contains(n.Text, "expired")
	}
	asked := func(n workflow.Notification) bool {
		return n.Resource == resource && strings.Contains(n.Note, "has ended")
	}
	return slices.ContainsFunc(s.Mailbox.Received("secops", workflow.NotifyAlert), overdue) ||
		slices.ContainsFunc(s.Mailbox.Received("secops", workflow.NotifyReviewRequested), asked)
}

// expired lists the resources that have outlived their lifetime.
func (s *simulation) expired() []workflow.Resource {
	soon := s.Portal.Now().Add(time.Minute)
	return slices.DeleteFunc(s.resources(), func(r workflow.Resource) bool {
		return r.ExpiresAt == nil || r.ExpiresAt.After(soon)
	})
}
