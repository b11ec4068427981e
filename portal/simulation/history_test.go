package simulation

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"countersign/gitwriter"
	. "countersign/portal/portaltest"
)

// files holds the content of a commit, by path.
type files map[string]string

// commit is one on the target's first-parent line.
type commit struct {
	sha gitwriter.SHA
	// request is the one that its trailer names.
	request       string
	before, after files
	// earlier are the commits below it.
	earlier []gitwriter.SHA
}

func (c commit) changed() []string {
	paths := slices.Concat(slices.Collect(maps.Keys(c.before)), slices.Collect(maps.Keys(c.after)))
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return c.before[path] == c.after[path] })
}

func (c commit) isIn(p period) bool {
	return slices.Contains(c.earlier, p.from) && !slices.Contains(c.earlier, p.to)
}

// openRemote reads without the portal's own code, and without a process for each file.
func (s *simulation) openRemote() *git.Repository {
	remote, err := git.PlainOpen(s.Remote.Path)
	Must(s.t, err)
	return remote
}

func (s *simulation) head() gitwriter.SHA {
	main, err := s.openRemote().Reference(plumbing.Main, false)
	Must(s.t, err)
	return gitwriter.SHA(main.Hash().String())
}

func (s *simulation) readCommit(sha gitwriter.SHA) *object.Commit {
	found, err := s.openRemote().CommitObject(plumbing.NewHash(string(sha)))
	Must(s.t, err)
	return found
}

func (s *simulation) filesAt(sha gitwriter.SHA) files { return s.filesOf(s.readCommit(sha)) }

func (s *simulation) filesOf(c *object.Commit) files {
	all := files{}
	each, err := c.Files()
	Must(s.t, err)
	Must(s.t, each.ForEach(func(file *object.File) (err error) {
		all[file.Name], err = file.Contents()
		return err
	}))
	return all
}

var requestTrailer = regexp.MustCompile(`(?m)^Countersign-Request: (\S+)$`)

// history lists the target's commits after the first, oldest first.
func (s *simulation) history() (commits []commit) {
	line := []*object.Commit{s.readCommit(s.head())}
	for line[0].NumParents() > 0 {
		parent, err := line[0].Parent(0)
		Must(s.t, err)
		line = slices.Insert(line, 0, parent)
	}
	last := commit{sha: gitwriter.SHA(line[0].Hash.String()), after: s.filesOf(line[0])}
	for _, c := range line[1:] {
		last = commit{sha: gitwriter.SHA(c.Hash.String()), before: last.after, after: s.filesOf(c), earlier: append(slices.Clip(last.earlier), last.sha)}
		if trailer := requestTrailer.FindStringSubmatch(c.Message); trailer != nil {
			last.request = trailer[1]
		}
		commits = append(commits, last)
	}
	return commits
}

func isManifest(file string) bool { return strings.HasPrefix(path.Base(file), "aws-") }

func isQueue(file string) bool { return strings.HasPrefix(path.Base(file), "aws-sqs-queue-") }

func manifestsIn(all files) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(file string) bool { return !isManifest(file) })
}
