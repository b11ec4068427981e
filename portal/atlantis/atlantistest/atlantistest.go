// Package atlantistest posts on a forge what Atlantis 0.47 does, with its default templates. Tests say when, and with what output.
package atlantistest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"countersign/gitwriter"
	"countersign/gitwriter/forge"
	"countersign/portal/atlantis"
)

// Account is the stand-in's login.
const Account = "atlantis-bot"

// Forge is where the stand-in posts.
type Forge interface {
	PostStatus(commit gitwriter.SHA, status forge.CommitStatus)
	PostComment(number int64, login, body string)
}

// Job is one project of a merge request, at one commit.
type Job struct {
	Forge   Forge
	Number  int64
	Commit  gitwriter.SHA
	Project atlantis.Project
	// As is who posts, if not Account.
	As string
}

func (j Job) login() string {
	if j.As != "" {
		return j.As
	}
	return Account
}

func (j Job) status(name string, state forge.StatusState, description string) {
	j.Forge.PostStatus(j.Commit, forge.CommitStatus{Context: "atlantis/" + name, State: state, Description: description, Creator: j.login()})
}

func (j Job) projectStatus(command string, state forge.StatusState, description string) {
	name := j.Project.Name
	if name == "" {
		name = j.Project.Dir + "/default"
	}
	j.status(strings.ToLower(command)+": "+name, state, description)
}

// Begin says that "Plan" or "Apply" is in progress.
func (j Job) Begin(command string) {
	j.status(strings.ToLower(command), forge.StatusPending, command+" in progress...")
	j.projectStatus(command, forge.StatusPending, command+" in progress...")
}

func (j Job) end(command string, state forge.StatusState, description, body, overall string) {
	heading := fmt.Sprintf("dir: `%s` workspace: `default`", j.Project.Dir)
	if j.Project.Name != "" {
		heading = fmt.Sprintf("project: `%s` %s", j.Project.Name, heading)
	}
	j.Begin(command)
	j.projectStatus(command, state, description)
	j.Forge.PostComment(j.Number, j.login(), "Ran "+command+" for "+heading+"\n\n"+body)
	j.status(strings.ToLower(command), state, overall)
}

var (
	sign    = regexp.MustCompile(`(?m)^  ([-+~])`)
	summary = regexp.MustCompile(`Plan: \d+ to [^.]*\.|No changes\. Your infrastructure matches the configuration\.`)
)

// Planned reports a plan, given what the program printed.
func (j Job) Planned(output string) {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, ": Refreshing state...") })
	body := "```diff\n" + sign.ReplaceAllString(strings.TrimSpace(strings.Join(lines, "\n")), "$1") + "\n```\n"
	if len(lines) > 12 {
		body = "<details><summary>Show Output</summary>\n\n" + body + "</details>\n"
	}
	body += "\n* :arrow_forward: To **apply** this plan, comment:\n  ```shell\n  atlantis apply -d " + j.Project.Dir + "\n  ```\n" + summary.FindString(output)
	j.end("Plan", forge.StatusSuccess, summary.FindString(output), body, "1/1 projects planned successfully.")
}

// PlanFailed reports an error of the program.
func (j Job) PlanFailed(output string) {
	j.end("Plan", forge.StatusFailure, "Plan failed.", "**Plan Error**\n```\nrunning 'tofu plan': exit status 1\n"+output+"\n```", "1/1 projects failed to plan.")
}

// Locked reports that another merge request has the project.
func (j Job) Locked(holder int64) {
	body := fmt.Sprintf("**Plan Failed**: This project is currently locked by an unapplied plan from pull #%d. To continue, delete the lock from #%[1]d "+
		"or apply that plan and merge the pull request.\n\nOnce the lock is released, comment `atlantis plan` here to re-plan.", holder)
	j.end("Plan", forge.StatusFailure, "Plan failed.", body, "1/1 projects failed to plan.")
}

// Applied reports an apply, given what the program printed.
func (j Job) Applied(output string) {
	j.end("Apply", forge.StatusSuccess, "Apply succeeded.", "```diff\n"+strings.TrimSpace(output)+"\n```", "1/1 projects applied successfully.")
}

// ApplyFailed reports an error of the program, or of a step before it.
func (j Job) ApplyFailed(output string) {
	j.end("Apply", forge.StatusFailure, "Apply failed.", "**Apply Error**\n```\nrunning 'tofu apply': exit status 1\n"+output+"\n```", "0/1 projects applied successfully.")
}

// FoundNothing turns everything green, as Atlantis does where no project matches.
func (j Job) FoundNothing() {
	j.status("plan", forge.StatusSuccess, "0/0 projects planned successfully.")
	j.status("policy_check", forge.StatusSuccess, "0/0 projects had policies checked successfully.")
	j.status("apply", forge.StatusSuccess, "0/0 projects applied successfully.")
}
