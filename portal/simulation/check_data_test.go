package simulation

import (
	"path"
	"slices"
	"strings"

	"countersign/catalog"
	. "countersign/portal/portaltest"
	"countersign/portal/workflow"
)

const protectedData = "services.k8s.aws/deletion-policy: retain"

func (s *simulation) unprotectedQueues() []string {
	now := s.filesAt(s.head())
	return slices.DeleteFunc(manifestsIn(now), func(file string) bool {
		return !isQueue(file) || strings.Contains(now[file], protectedData)
	})
}

// checkData checks that a queue loses its protection only if somebody chose to destroy its data.
func (s *simulation) checkData(c *commit) {
	destroyChosen := func(file string) bool {
		request := s.tracked(c.request)
		if request == nil {
			// The commit need not change the record, if an earlier delete left that as this one wants it.
			name := strings.TrimSuffix(strings.TrimPrefix(path.Base(file), queueTemplate+"-"), ".yaml")
			record := c.before[catalog.RecordPath("dev", queueTemplate, name)]
			return strings.Contains(lifetimeIn(record), catalog.ExpiryDestroy)
		}
		return slices.ContainsFunc(request.items(), func(item workflow.Draft) bool {
			return item.Terms.Destroy && path.Base(file) == manifestName(queueTemplate, item.Terms.Confirm)
		})
	}
	for _, file := range c.changed() {
		last := c.after[file]
		if last == "" {
			last = c.before[file]
		}
		if isQueue(file) && !strings.Contains(last, protectedData) && !destroyChosen(file) {
			s.t.Errorf("guarantee 7: %s exposes or destroys the data of %s, which nobody chose", c.sha, file)
		}
	}
}

// checkDataWarning checks that the request's page warned of destroying data exactly if the removed manifest was
// unprotected.
func (s *simulation) checkDataWarning(c *commit, seen workflow.Item) {
	last := manifestOf(c.before, seen.Template, seen.Name)
	if seen.Template != queueTemplate || last == "" || manifestOf(c.after, seen.Template, seen.Name) != "" {
		return
	}
	if destroyed := !strings.Contains(last, protectedData); destroyed != (len(seen.Destroys) > 0) {
		s.t.Errorf("guarantee 9: the page of %s said that it destroys %q, and %s removes:\n%s", c.request,
			seen.Destroys, c.sha, last)
	}
}

// checkRemoved checks what the inventory says about each removed resource against the manifests in git.
func (s *simulation) checkRemoved() {
	page, err := s.Portal.Resources(s.t.Context(), Admin, workflow.ResourceFilter{
		Filter: workflow.Filter{Limit: 200}, Removed: true,
	})
	Must(s.t, err)
	for _, row := range page.Items {
		s.stats.add("removed resources")
		r := s.Resource(row.ID)
		removal := s.tip
		if manifestOf(removal.after, r.Template, r.Name) != "" {
			s.t.Errorf("guarantee 9: %s is removed and %s, and a manifest still defines it", r.Name, r.Status)
			continue
		}
		for removal != nil && manifestOf(removal.before, r.Template, r.Name) == "" {
			removal = removal.parent
		}
		// Only a delete in the portal says what became of the data.
		if removal == nil || slices.Contains(s.byHand, removal.sha) {
			continue
		}
		last := manifestOf(removal.before, r.Template, r.Name)
		if kept := strings.Contains(last, protectedData); kept != (len(r.Kept) > 0) {
			s.t.Errorf("guarantee 9: %s is said to have kept %q, and %s removed:\n%s", r.Name, r.Kept, removal.sha, last)
		}
	}
}
