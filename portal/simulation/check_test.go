package simulation

import (
	"path"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/portal"
	. "countersign/portal/portaltest"
)

// smuggled is what outsiders push to requests' branches.
const smuggled = "dev/payments/smuggled.txt"

const unprotectedData = "deletion-policy: delete"

func (s *simulation) isHeldBack(r *portal.Request) bool {
	return strings.Contains(r.Standing, "may not be protected")
}

func (s *simulation) files() []string {
	return strings.Fields(s.Remote.Git("ls-tree", "-r", "--name-only", "main"))
}

func isQueue(file string) bool { return strings.HasPrefix(path.Base(file), "aws-sqs-queue-") }

func (s *simulation) unprotected() []string {
	return slices.DeleteFunc(s.files(), func(file string) bool { return !isQueue(file) || !strings.Contains(s.File(file), unprotectedData) })
}

func (s *simulation) check() {
	merges := map[string]int{}
	for _, commit := range strings.Fields(s.Remote.Git("rev-list", "--first-parent", "--min-parents=1", "--reverse", "main")) {
		changed := strings.Fields(s.Remote.Git("diff", "--name-only", "--no-renames", commit+"^", commit))
		if len(changed) == 1 && strings.HasPrefix(changed[0], "notes/") {
			continue
		}
		id := s.Remote.Git("log", "-1", "--format=%(trailers:key=Countersign-Request,valueonly)", commit)
		s.checkCommit(commit, changed, id, merges[id])
		merges[id]++
	}
	s.checkRequests(merges)
	s.checkFiles()
	s.checkInventory()
}

func (s *simulation) checkCommit(commit string, changed []string, id string, step int) {
	e := s.entry(id)
	for _, file := range changed {
		before, _ := s.Remote.Read(commit+"^", file)
		_, stays := s.Remote.Read(commit, file)
		if isQueue(file) && !stays && strings.Contains(before, unprotectedData) && (e == nil || !e.draft.Terms.Destroy) {
			s.t.Errorf("guarantee 7: %s destroys %s, which nobody chose", commit, file)
		}
	}
	if e == nil {
		// The portal's own requests only ever put protection back.
		added := s.Remote.Git("diff", "-U0", commit+"^", commit, "--", "dev")
		if id == "" || len(changed) != 2 || !strings.Contains(added, "+    services.k8s.aws/deletion-policy: retain") {
			s.t.Errorf("guarantee 1: nobody asked for %s, which changes %v", commit, changed)
		}
		return
	}
	seen := slices.DeleteFunc(slices.Clone(e.approvals), func(a approval) bool { return !s.isAsSeen(commit, changed, a.seen, step) })
	if len(seen) == 0 {
		s.t.Errorf("guarantee 1: no approver of %s saw %s, which changes %v", id, commit, changed)
	} else if !slices.ContainsFunc(seen, func(a approval) bool { return a.by.Reviews() && !slices.Contains(e.authors, a.by.ID) }) {
		s.t.Errorf("guarantee 4: nobody but its authors approved %s", id)
	}
}

// isAsSeen compares owned files whole. In a shared one, each changed line must be the resource's own or part of a new file.
func (s *simulation) isAsSeen(commit string, changed []string, seen *portal.Request, step int) bool {
	files := seen.Files
	if len(seen.Steps) > 0 {
		files = seen.Steps[min(step, len(seen.Steps)-1)].Files
	}
	for _, file := range files {
		if content, exists := s.Remote.Read(commit, file.Path); !file.Shared && (exists != (file.New != nil) || exists && content != *file.New) {
			return false
		}
	}
	return !slices.ContainsFunc(changed, func(file string) bool {
		if path.Base(file) != "kustomization.yaml" {
			return !slices.ContainsFunc(files, func(f gitwriter.FileDiff) bool { return f.Path == file })
		}
		return slices.ContainsFunc(strings.Split(s.Remote.Git("diff", "-U0", commit+"^", commit, "--", file), "\n"), func(line string) bool {
			return (line[0] == '+' || line[0] == '-') && strings.Contains(line, " aws-") && !strings.HasSuffix(line, seen.Template+"-"+seen.Name+".yaml")
		})
	})
}

func (s *simulation) checkRequests(merges map[string]int) {
	for _, e := range s.requests {
		r := s.Request(e.id)
		if told := Count(r, portal.EventMerged) + Count(r, portal.EventStepMerged); told != merges[e.id] || told > max(len(r.Steps), 1) || r.Bypass != "" {
			s.t.Errorf("guarantee 5: %s merged %d times, and its timeline is %+v", e.id, merges[e.id], r.Timeline)
		}
	}
	leftBehind := func(branch string) bool {
		_, foreign := s.Remote.Read(branch, smuggled)
		return branch != "main" && !foreign
	}
	if !Eventually(func() bool { return !slices.ContainsFunc(s.Remote.Branches(), leftBehind) }) {
		s.t.Errorf("guarantee 5: branches are left among %v", s.Remote.Branches())
	}
	if s.Events(); s.host == nil {
		return
	}
	opened := map[string]int{}
	for _, mr := range s.host.Requests() {
		if opened[mr.Branch]++; opened[mr.Branch] > 1 {
			s.t.Errorf("guarantee 5: %s has a second merge request", mr.Branch)
		}
	}
	if effects := s.host.Effects(); len(effects) > 0 {
		s.t.Errorf("guarantee 2: on the forge, users' text %v", effects)
	}
}

func (s *simulation) checkFiles() {
	for _, file := range s.files() {
		if !strings.HasPrefix(path.Base(file), "aws-") {
			continue
		}
		content := s.File(file)
		objects, err := catalog.ParseObjects(file, content)
		if err != nil || len(objects) != 1 {
			s.t.Fatalf("guarantee 2: %s holds %d objects: %v", file, len(objects), err)
		}
		if strings.Contains(file, "broken") || strings.Contains(content, `"*"`) && !isQueue(file) {
			s.t.Errorf("guarantee 3: policy did not pass %s", file)
		}
		if !isQueue(file) && strings.Contains(content, "deletion-policy: retain") {
			s.t.Errorf("guarantee 7: the access in %s would outlive it", file)
		}
		if listed := strings.Count(s.File("dev/payments/kustomization.yaml"), path.Base(file)); listed != 1 {
			s.t.Errorf("guarantee 6: %s is listed %d times", file, listed)
		}
	}
}

func (s *simulation) checkInventory() {
	inventory := func() []portal.Resource {
		page, err := s.Portal.Resources(s.t.Context(), Admin, portal.ResourceFilter{})
		Must(s.t, err)
		return page.Items
	}
	before := inventory()
	s.Stop()
	s.LoseDatabase()
	s.Start()
	if diff := cmp.Diff(before, inventory()); diff != "" {
		s.t.Errorf("guarantee 6: rebuilt from git, the inventory differs:\n%s", diff)
	}
}
