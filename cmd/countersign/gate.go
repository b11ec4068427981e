package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"countersign/cmd/countersign/client"
	"countersign/cmd/countersign/textfile"
	"countersign/portal/api"
	"countersign/portal/atlantis"
)

const maxPlanOutput = 16 << 20

func newGateCommand() *cobra.Command {
	var given api.Attempt
	cmd := &cobra.Command{
		Use: "gate", Short: "Exit 0 only if this apply is approved, for an Atlantis workflow or a CI job", Args: cobra.NoArgs,
		Long: "Exit 0 only if this very repository, commit, project and plan are approved.\n" +
			"Run it in the project's folder, just before the apply. It reads the rest from\n" +
			"Atlantis's or GitLab CI's variables, and a CI token from $" + client.TokenVariable + " or $" + client.TokenFileVariable + ".",
		Example: `  tofu show -no-color "$PLANFILE" | countersign gate`,
	}
	planFile := cmd.Flags().String("plan", "-", "the `file` that holds the plan as text; - is standard input")
	cmd.Flags().StringVar(&given.Repository, "repository", "", "the repository's `path` on the forge, such as acme/infra")
	cmd.Flags().StringVar(&given.Commit, "commit", "", "the whole `SHA` of the commit that was planned")
	cmd.Flags().StringVar(&given.Project, "project", "", "the project's `folder` in the repository")
	timeout := cmd.Flags().Duration("patience", 30*time.Second, "how long to keep trying a portal that is out of reach")
	return remoteCommand(cmd, func(ctx context.Context, r remote, _ []string) error {
		attempt, err := attemptHere(given)
		if err != nil {
			return err
		}
		if *planFile == "-" && r.interactive() {
			return exitWith(exitUsage, "Give the plan's text on standard input, or name its file with --plan.")
		}
		plan, err := readPlanText(r.in, *planFile)
		if err != nil {
			return err
		}
		attempt.Plan, attempt.Destroy, r.Patience = plan.Fingerprint, plan.Destroy, *timeout
		permit, err := client.Do[api.Permit](ctx, r.Client, client.Call{Method: http.MethodPost, Path: client.Path("gate"), Body: attempt, Repeatable: true})
		if err != nil {
			return err
		}
		if permit.Value.Request == "" {
			return exitWith(exitFailed, "%s did not answer as a portal does, so nothing is approved.", r.Server)
		}
		r.result(permit.JSON, func(p *printer) {
			if p.line("Approved as %s", requestPage(r.Server, permit.Value.Request)); !permit.Value.PlanApproved {
				p.line("The approvers read the change, and not this plan: %s.", plan.Counts)
			}
		})
		return nil
	})
}

// attemptHere fills in what the flags left out from Atlantis's variables, or else GitLab CI's.
func attemptHere(given api.Attempt) (api.Attempt, error) {
	var found api.Attempt
	if commit := os.Getenv("HEAD_COMMIT"); commit != "" && os.Getenv("BASE_REPO_NAME") != "" {
		found = api.Attempt{
			Repository: os.Getenv("BASE_REPO_OWNER") + "/" + os.Getenv("BASE_REPO_NAME"),
			Commit:     commit, Project: os.Getenv("REPO_REL_DIR"), Workspace: os.Getenv("WORKSPACE"),
		}
	} else {
		found = api.Attempt{
			Repository: os.Getenv("CI_PROJECT_PATH"),
			Commit:     os.Getenv("CI_COMMIT_SHA"), Project: folderWithin(os.Getenv("CI_PROJECT_DIR")), Workspace: os.Getenv("TF_WORKSPACE"),
		}
	}
	found.Repository, found.Commit, found.Project = cmp.Or(given.Repository, found.Repository), cmp.Or(given.Commit, found.Commit), cmp.Or(given.Project, found.Project)
	var missing []string
	for _, part := range [][2]string{{"--repository", found.Repository}, {"--commit", found.Commit}, {"--project", found.Project}} {
		if part[1] == "" {
			missing = append(missing, part[0])
		}
	}
	if len(missing) > 0 {
		return found, exitWith(exitUsage, "Neither Atlantis's nor GitLab CI's variables say what is applied. Give %s.", english.WordSeries(missing, "and"))
	}
	return found, nil
}

// folderWithin is the working folder as seen from a checkout, or "" if it is outside.
func folderWithin(checkout string) string {
	here, errHere := os.Getwd()
	here, errLinks := filepath.EvalSymlinks(here)
	root, errRoot := filepath.EvalSymlinks(checkout)
	folder, err := filepath.Rel(root, here)
	if checkout == "" || cmp.Or(errHere, errLinks, errRoot, err) != nil || !filepath.IsLocal(folder) {
		return ""
	}
	return filepath.ToSlash(folder)
}

func readPlanText(in io.Reader, file string) (atlantis.Plan, error) {
	text, err := textfile.Read(file, in, maxPlanOutput)
	if errors.Is(err, textfile.ErrTooLong) {
		return atlantis.Plan{}, exitWith(exitInvalid, "The plan's text is over the limit of 16 MiB.")
	} else if err != nil {
		return atlantis.Plan{}, exitWith(exitUsage, "The plan cannot be read: %v.", err)
	}
	plan, err := atlantis.ReadPlan(text)
	if err != nil {
		return plan, exitWith(exitInvalid, "The input cannot be approved, as %v. Give what tofu show -no-color PLANFILE prints; under Terragrunt, set TG_TF_FORWARD_STDOUT=true.", err)
	}
	return plan, nil
}

// printPlan shows a reviewer what their approval covers besides the files.
func printPlan(p *printer, plan *api.Plan) {
	if plan == nil {
		return
	}
	for _, project := range plan.Projects {
		p.heading("Plan for %s: %s", project.Dir, project.Counts)
		p.quote(cmp.Or(project.Text, "No changes."))
	}
}
