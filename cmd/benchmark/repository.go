package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"

	"countersign/catalog"
	"countersign/catalog/builtin"
	"countersign/gitwriter"
	"countersign/portal/demo"
	"countersign/portal/proposal"
)

// resourcesPerFolder leaves room for the measures under the shipped quota of 500.
const (
	resourcesPerFolder = 250
	resourcesPerCommit = 10
)

// history is the size of a generated repository.
type history struct{ resources, commits int }

// usualHistory is the history of the main benchmark's companies.
func usualHistory(resources int) history {
	return history{resources, max(1, resources/resourcesPerCommit)}
}

func (h history) String() string {
	return fmt.Sprintf("%d resources, %d commits", h.resources, h.commits)
}

// generatedCompany is a generated company with enough teams for its resources. The demo's two teams come first.
type generatedCompany struct{ teams []catalog.Team }

func newCompany(resources int) generatedCompany {
	c := generatedCompany{teams: slices.Clone(demo.Teams)}
	for len(c.teams)*len(demo.Environments)*resourcesPerFolder < resources {
		name := fmt.Sprintf("team-%03d", len(c.teams))
		c.teams = append(c.teams, catalog.Team{Name: name, Namespace: name})
	}
	return c
}

func (c generatedCompany) teamAndEnvironment(i int) (catalog.Team, catalog.Environment) {
	return c.teams[i%len(c.teams)], demo.Environments[i/len(c.teams)%len(demo.Environments)]
}

// resourceName spreads the names over the alphabet, so that sorting by name differs from the order of the rows.
func resourceName(i int) string {
	words := []string{
		"billing", "orders", "images", "ledger", "refunds", "sessions", "catalog", "exports", "mail", "tokens", "alerts",
	}
	return fmt.Sprintf("%s-%06d", words[i%len(words)], i)
}

// answersOf returns the template and settings of resource number i. Of every five, two are queues, two are roles and
// one is a database user.
func answersOf(i int, environment catalog.Environment) (template string, inputs catalog.Answers) {
	name := resourceName(i)
	switch i % 5 {
	case 0, 1:
		return "aws-sqs-queue", catalog.Answers{"name": name, "dead_letter": i%5 == 0}
	case 2, 3:
		return "aws-iam-role", roleAnswers(name, environment, resourceName(i-2))
	default:
		return "postgres-user", userAnswers(name)
	}
}

func roleAnswers(name string, environment catalog.Environment, queue string) catalog.Answers {
	arn := "arn:aws:sqs:eu-west-1:" + environment.Variables["account"] + ":" + queue
	statement := map[string]any{"actions": []any{"sqs:ReceiveMessage", "sqs:DeleteMessage"}, "resources": []any{arn}}
	return catalog.Answers{"name": name, "service_account": name, "statements": []any{statement}}
}

func userAnswers(name string) catalog.Answers {
	return catalog.Answers{"name": name, "database": "products", "access": "read"}
}

// generateRepository renders each resource with the shipped templates, and packs the history as a forge would.
func generateRepository(ctx context.Context, remote string, size history) error {
	if err := os.MkdirAll(remote, 0o700); err != nil {
		return err
	}
	err := git(ctx, remote, "init", "--quiet", "--bare", "--template=", "--initial-branch="+demo.Branch).Run()
	if err != nil {
		return err
	}
	if err := git(ctx, remote, "config", "receive.autogc", "false").Run(); err != nil {
		return err
	}
	err = fastImport(ctx, remote, func(stream io.Writer) error { return writeHistory(ctx, stream, size) })
	if err != nil {
		return err
	}
	return git(ctx, remote, "repack", "-adfq").Run()
}

func writeHistory(ctx context.Context, stream io.Writer, size history) error {
	templates, err := catalog.Load(builtin.FS)
	if err != nil {
		return err
	}
	c := newCompany(size.resources)
	listed := map[string][]string{} // the sorted entries of each kustomization file
	for i := range size.resources {
		if i%(size.resources/size.commits) == 0 {
			startCommit(stream, demo.Branch, "")
		}
		team, environment := c.teamAndEnvironment(i)
		name, inputs := answersOf(i, environment)
		template, _ := templates.Template(name)
		proposed, err := proposal.Build(ctx, proposal.Draft{
			Action: proposal.Create, Template: template, Team: team, Environment: environment,
			Inputs: inputs, Repository: demo.Repository, Branch: demo.Branch, Tree: proposal.Files{},
		})
		if err != nil {
			return fmt.Errorf("render %s: %w", resourceName(i), err)
		}
		step := proposed.Change.Steps[0]
		for _, file := range step.Files {
			writeFile(stream, file.Path, *file.New)
		}
		for _, entry := range step.Entries {
			if entry.Op == gitwriter.OpSet {
				writeFile(stream, entry.Path, entry.Seed)
				continue
			}
			if at, found := slices.BinarySearch(listed[entry.Path], entry.Value); !found {
				listed[entry.Path] = slices.Insert(listed[entry.Path], at, entry.Value)
				writeFile(stream, entry.Path, kustomization(listed[entry.Path]))
			}
		}
	}
	return nil
}

func kustomization(items []string) string {
	return "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources:\n  - " +
		strings.Join(items, "\n  - ") + "\n"
}

func git(ctx context.Context, repository string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--git-dir", repository}, args...)...)
	cmd.Stderr = os.Stderr
	return cmd
}

// fastImport runs git fast-import on the commands that write produces.
func fastImport(ctx context.Context, repository string, write func(io.Writer) error) error {
	cmd := git(ctx, repository, "fast-import", "--quiet")
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	// All four steps run even after an error, so that git always exits.
	stream := bufio.NewWriter(pipe)
	writeErr := write(stream)
	flushErr := stream.Flush()
	closeErr := pipe.Close()
	waitErr := cmd.Wait()
	return cmp.Or(writeErr, flushErr, closeErr, waitErr)
}

// startCommit continues the branch, or starts it at from.
func startCommit(stream io.Writer, branch, from string) {
	const message = "Add resources\n"
	fmt.Fprintf(stream, "commit %s\ncommitter %s <%s> %d +0000\ndata %d\n%s",
		path.Join("refs/heads", branch), demo.Author.Name, demo.Author.Email, time.Now().Unix(), len(message), message)
	if from != "" {
		fmt.Fprintf(stream, "from refs/heads/%s^0\n", from)
	}
}

func writeFile(stream io.Writer, path, content string) {
	fmt.Fprintf(stream, "M 100644 inline %s\ndata %d\n%s\n", path, len(content), content)
}
