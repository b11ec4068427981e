// Package gittest gives tests a real bare repository, and changes it as a
// person with the git program would. It ignores the user's git configuration.
package gittest

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"countersign/gitwriter"
)

// Remote is a bare repository. Its methods are safe for concurrent use.
type Remote struct {
	Path string
	t    testing.TB
}

// New makes a repository whose branch main has one commit, holding README.md.
func New(t testing.TB) *Remote {
	t.Helper()
	r := At(t, t.TempDir())
	r.Git("init", "--quiet", "--bare", "--template=", "--initial-branch=main")
	r.Git("config", "receive.autogc", "false") // it would outlive the test
	tree := r.must(nil, "100644 blob "+r.blob("# Infrastructure\n")+"\tREADME.md\n", "mktree")
	r.Git("update-ref", "refs/heads/main", r.Git("commit-tree", "-m", "Start", tree))
	return r
}

// At wraps an existing bare repository.
func At(t testing.TB, path string) *Remote { return &Remote{Path: path, t: t} }

// Commit writes files to a branch, which starts from main if it does not exist.
func (r *Remote) Commit(branch string, files map[string]string) gitwriter.SHA {
	r.t.Helper()
	var index strings.Builder
	for _, path := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(&index, "100644 %s\t%s\x00", r.blob(files[path]), path)
	}
	return r.commit(branch, index.String())
}

// CommitMode writes one file with a mode: 100755 for a program, 120000 for a symlink.
func (r *Remote) CommitMode(branch, path, mode, content string) gitwriter.SHA {
	r.t.Helper()
	return r.commit(branch, fmt.Sprintf("%s %s\t%s\x00", mode, r.blob(content), path))
}

// Remove deletes files from a branch.
func (r *Remote) Remove(branch string, paths ...string) gitwriter.SHA {
	r.t.Helper()
	var index strings.Builder
	for _, path := range paths {
		fmt.Fprintf(&index, "0 %040d\t%s\x00", 0, path)
	}
	return r.commit(branch, index.String())
}

// Read returns a file of a branch or a commit, and whether it exists.
func (r *Remote) Read(branch, path string) (string, bool) {
	content, err := r.run(nil, "", "cat-file", "blob", branch+":"+path)
	return content, err == nil
}

// Head returns the commit of a branch, or "" if there is no such branch.
func (r *Remote) Head(branch string) gitwriter.SHA {
	out, _ := r.run(nil, "", "rev-parse", "--quiet", "--verify", "refs/heads/"+branch)
	return gitwriter.SHA(strings.TrimSpace(out))
}

// Branches returns the names of all branches, sorted.
func (r *Remote) Branches() []string {
	r.t.Helper()
	return strings.Fields(r.Git("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"))
}

// Git runs git in the repository, and returns its output without the space around it.
func (r *Remote) Git(args ...string) string {
	r.t.Helper()
	return r.must(nil, "", args...)
}

// Hook installs a hook. A script without a "#!" line runs under sh.
func (r *Remote) Hook(name, script string) {
	r.t.Helper()
	if !strings.HasPrefix(script, "#!") {
		script = "#!/bin/sh\n" + script
	}
	dir := filepath.Join(r.Path, "hooks")
	r.Git("config", "core.hooksPath", "hooks") // over any that the user has set
	if err := os.MkdirAll(dir, 0o755); err != nil {
		r.t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, name), []byte(script+"\n"), 0o755); err != nil {
		r.t.Fatal(err)
	}
}

// commit applies index lines to the branch, and starts again if another writer came first.
func (r *Remote) commit(branch, index string) gitwriter.SHA {
	r.t.Helper()
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(r.t.TempDir(), "index")}
	var err error
	for range 200 {
		old := string(r.Head(branch))
		parent := old
		if parent == "" {
			parent = string(r.Head("main"))
		}
		r.must(env, "", "read-tree", parent)
		r.must(env, index, "update-index", "-z", "--index-info")
		commit := r.Git("commit-tree", "-m", "Edit by hand", "-p", parent, r.must(env, "", "write-tree"))
		if _, err = r.run(nil, "", "update-ref", "refs/heads/"+branch, commit, old); err == nil {
			return gitwriter.SHA(commit)
		}
	}
	r.t.Fatal(err)
	return ""
}

func (r *Remote) blob(content string) string {
	r.t.Helper()
	return r.must(nil, content, "hash-object", "-w", "--stdin")
}

func (r *Remote) must(env []string, input string, args ...string) string {
	r.t.Helper()
	out, err := r.run(env, input, args...)
	if err != nil {
		r.t.Fatal(err)
	}
	return strings.TrimSpace(out)
}

func (r *Remote) run(env []string, input string, args ...string) (string, error) {
	cmd := exec.Command("git", args...) //nolint:noctx // the test's context ends before its cleanups, which may use git
	cmd.Dir = r.Path
	cmd.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "GIT_DIR=.", "LC_ALL=C",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_AUTHOR_NAME=Outsider", "GIT_AUTHOR_EMAIL=outsider@example.com",
		"GIT_COMMITTER_NAME=Outsider", "GIT_COMMITTER_EMAIL=outsider@example.com",
	}, env...)
	cmd.Stdin = strings.NewReader(input)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, &stderr)
	}
	return string(out), nil
}
