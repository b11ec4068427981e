package builtin_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheDocumentedJobAppliesEveryChangedFolderOrFails(t *testing.T) {
	_, script, _ := strings.Cut(string(must(os.ReadFile("../../docs/terraform.md"))(t)), "  script:\n    - |\n")
	script, _, _ = strings.Cut(script, "```")
	const tools = `set -e
terragrunt() { [ "$1" != apply ] || echo "terragrunt ${PWD##*/}"; }
tofu() { [ "$1" != apply ] || echo "tofu ${PWD##*/}"; }
countersign() { cat; }
git init -q .
git config user.name test; git config user.email test@example.com; git config commit.gpgsign false
git add .; git commit -qm before
eval "$CHANGE"
git add .; git commit -qm after
`
	for change, want := range map[string]string{
		"echo >> a/inputs.auto.tfvars; echo >> a/main.tf; echo >> b/main.tf": "terragrunt a\ntofu b\n",
		"rm b/main.tf":           "tofu b\n",
		"rm -r a":                "",
		"echo >> module/main.tf": "Cannot apply module",
	} {
		dir := t.TempDir()
		for _, file := range []string{"a/terragrunt.hcl", "a/inputs.auto.tfvars", "b/backend.tf", "b/main.tf", "module/main.tf"} {
			writeFile(t, filepath.Join(dir, file), "# "+file)
		}
		job := exec.CommandContext(t.Context(), "sh")
		job.Dir, job.Env, job.Stdin = dir, append(os.Environ(), "CI_PROJECT_DIR="+dir, "CHANGE="+change), strings.NewReader(tools+script)
		output, err := job.CombinedOutput()
		got, _, _ := strings.Cut(string(output), ":")
		if got != want || (err != nil) != strings.HasPrefix(want, "Cannot") {
			t.Errorf("%s: got %q and %v, want %q", change, output, err, want)
		}
	}
}
