package simulation

import (
	"slices"
	"strings"

	"countersign/gitwriter"
	"countersign/portal/workflow"
)

// checkApproved checks that an approver who is not an author saw exactly this change, and had not withdrawn.
func (s *simulation) checkApproved(c *commit) {
	request := s.tracked(c.request)
	valid := slices.DeleteFunc(slices.Clone(s.approvals), func(a approval) bool {
		return a.seen.ID != c.request || !a.by.IsApprover() || !c.madeDuring(a.period) || !matchesWhatWasShown(c, a.seen)
	})
	switch {
	case len(valid) > 0:
		for _, item := range valid[0].seen.Items {
			s.checkDataWarning(c, item)
		}
	case request == nil:
		s.checkAutomaticMerge(c)
	default:
		s.t.Errorf("guarantee 1: no approver of %s had a valid approval of %s, which changes %v",
			request.id, c.sha, c.changed())
		return
	}
	if request == nil {
		return
	}
	independent := func(a approval) bool {
		return !slices.ContainsFunc(request.authors, func(by author) bool {
			return by.human == a.by.humans[0] && c.madeDuring(by.period)
		})
	}
	if !slices.ContainsFunc(valid, independent) {
		s.t.Errorf("guarantee 4: nobody but its authors approved %s", request.id)
	}
	if slices.ContainsFunc(request.policyOutages, c.madeDuring) {
		s.t.Errorf("guarantee 3: %s merged under a broken policy", request.id)
	}
}

// checkAutomaticMerge checks a commit that no person approved. It may only undo the first step of a delete, or remove
// a resource at the end of an approved lifetime.
func (s *simulation) checkAutomaticMerge(c *commit) {
	s.stats.add("merges on an earlier approval")
	protects := slices.ContainsFunc(c.changed(), func(file string) bool {
		return c.before[file] != "" && !strings.Contains(c.before[file], protectedData) &&
			strings.Contains(c.after[file], protectedData)
	})
	// If that step only replaced an edit made by hand, nothing but the record is left to undo.
	const retiring = "\nstage: retire\n"
	before, after := c.before[c.recordPath()], c.after[c.recordPath()]
	unretires := len(c.changed()) == 1 && strings.Contains(before, retiring) && after != "" &&
		!strings.Contains(after, retiring)
	undoes := protects || unretires
	ending := lifetimeIn(before)
	switch {
	case c.request == "" || (!undoes && ending == ""):
		s.t.Errorf("guarantee 1: nobody asked for %s, which changes %v", c.sha, c.changed())
	case slices.ContainsFunc(s.incidents, c.madeDuring):
		s.t.Errorf("guarantee 1: %s merged on an approval from before an incident, which SecOps had not acknowledged", c.sha)
	case !undoes && s.restoredAt == nil && ending != s.approvedLifetime(c):
		s.t.Errorf("guarantee 1: %s ends a lifetime that a later approval had replaced", c.sha)
	}
}

// approvedLifetime returns the lifetime that people last gave to the resource that a commit changes.
func (s *simulation) approvedLifetime(c *commit) string {
	for _, earlier := range slices.Backward(s.timeline[1:c.madeAt]) {
		if s.tracked(earlier.request) != nil && slices.Contains(earlier.changed(), c.recordPath()) {
			return lifetimeIn(earlier.after[c.recordPath()])
		}
	}
	return ""
}

// matchesWhatWasShown reports whether the commit changes exactly the files that the request's page showed.
// Kustomization files are left to checkBuild.
func matchesWhatWasShown(c *commit, seen *workflow.Request) bool {
	shown := seen.Files
	if len(seen.Steps) > 0 {
		shown = seen.Steps[min(c.step, len(seen.Steps)-1)].Files
	}
	for _, file := range shown {
		content, exists := c.after[file.Path]
		if !file.Shared && (exists != (file.New != nil) || exists && content != *file.New) {
			return false
		}
	}
	return !slices.ContainsFunc(c.changed(), func(file string) bool {
		return !isKustomization(file) &&
			!slices.ContainsFunc(shown, func(f gitwriter.FileDiff) bool { return f.Path == file })
	})
}
