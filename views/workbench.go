package views

import (
	"net/url"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/policy"
)

// WorkbenchSection is only in the demo.
const WorkbenchSection Section = "/workbench"

// ReplaceCaseOp is followed by the name of the case that may be written over.
const ReplaceCaseOp = "replace:"

// WorkbenchURL is a template's authoring page.
func WorkbenchURL(template string) string {
	return string(WorkbenchSection) + "/" + url.PathEscape(template)
}

// WorkbenchPage is a folder of templates and, unless Template is nil, one of them being tried.
type WorkbenchPage struct {
	Frame
	// Folder and PolicyFolder are "" for what is shipped.
	Folder, PolicyFolder string
	// Version differs after each load, and Problems are what did not load.
	Version   string
	Problems  []string
	Templates []*catalog.Template

	Template *catalog.Template
	Form     *Form
	// Rendered and Decision are nil until the answers get that far. Failure then says why, unless the form does.
	Rendered *catalog.Rendered
	Input    string
	Decision *policy.Decision
	Failure  string

	CanSave bool
	Case    string
	// Saving is nil unless a case was to be saved.
	Saving *Saving
}

// Saving is how saving a case went.
type Saving struct {
	// Refusal is "" if it was saved.
	Refusal string
	Exists  bool
}

func (p WorkbenchPage) lede() string {
	if p.Folder == "" {
		return "These are the shipped templates. To work on your own, start the demo with --catalog FOLDER."
	}
	return "Save a file in " + p.Folder + ", and this page follows."
}

func (p WorkbenchPage) testCommand() string {
	command := "countersign template test " + p.Folder
	if p.PolicyFolder != "" {
		command += " --policies " + p.PolicyFolder
	}
	return command
}

func (p WorkbenchPage) files() (files []gitwriter.FileDiff) {
	for _, file := range p.Rendered.Files {
		files = append(files, gitwriter.FileDiff{Path: file.Path, New: &file.Content})
	}
	return files
}

func (p WorkbenchPage) outlook() look {
	switch {
	case p.Failure != "" && p.Rendered == nil:
		return look{"The template fails", "bad", "cross-circle"}
	case p.Failure != "":
		return look{"The policy fails", "bad", "cross-circle"}
	case p.Decision == nil:
		return look{"Waiting for your answers", "quiet", "pencil"}
	case len(p.Decision.Deny) > 0:
		return look{"Policy does not allow this", "bad", "cross-circle"}
	case len(p.Decision.Warn) > 0:
		return look{"Passes policy, with " + count(len(p.Decision.Warn), "warning"), "warn", "alert"}
	}
	return look{"Passes policy", "good", "check-circle"}
}
