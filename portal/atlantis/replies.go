package atlantis

import (
	"regexp"
	"slices"
	"strings"
)

// reply is what Atlantis said at once, in however many comments.
type reply struct {
	// first and last are the comments' ids.
	first, last int64
	body        string
}

// section is the part of a reply that is about one project.
type section struct {
	Project
	workspace string
	reply     int64
	body      string
}

const projectWords = "(?:project: `([^`]*)` )?dir: `([^`]*)` workspace: `([^`]*)`"

var (
	cutOff    = regexp.MustCompile("(?:\n```)?(?:\n</details>)?(?:\n<br>)?\n+\\*\\*Warning\\*\\*: Output length greater than max comment size\\. Continued in next comment\\.\\s*$")
	continued = regexp.MustCompile("^Continued (?:\\w+ output )?from previous comment\\.\n(?:<details><summary>Show Output</summary>\n\n)?(?:```(?:diff)?\n)?")

	oneProject   = regexp.MustCompile("^Ran \\w+ for " + projectWords + "\n")
	amongSeveral = regexp.MustCompile("(?m)^### \\d+\\. " + projectWords + "$")

	refusal = regexp.MustCompile("^(?:```\n)?(?:\\*\\*)?(?:(?:Plan|Apply) (?:Error|Failed)|Error:)")
	failure = regexp.MustCompile(`(?m)^\*\*(?:Plan|Apply) (?:Error|Failed)\*\*`)
	fenced  = regexp.MustCompile("(?ms)^```(?:diff)?\n(.*?)^```$")
	lock    = regexp.MustCompile(`(?m)^\*\*Plan Failed\*\*: This project is currently locked by an unapplied plan from pull [#!](\d{1,18})`)
	acted   = regexp.MustCompile(`(?m)^Apply complete!|^\S.*: (?:Creating|Modifying|Destroying|Importing)\.\.\.`)
)

// replies lists, oldest first, the whole replies that began after a comment.
func (t Thread) replies(after int64) (replies []reply) {
	var open *reply
	for _, comment := range t.Comments {
		if !t.isOwn(comment.Author) {
			continue
		}
		body := strings.ReplaceAll(comment.Body, "\r", "")
		if start := continued.FindString(body); start != "" && open != nil {
			open.body += body[len(start):]
		} else {
			open = &reply{first: comment.ID, body: body}
		}
		open.last = comment.ID
		if end := cutOff.FindStringIndex(open.body); end != nil {
			open.body = open.body[:end[0]]
			continue
		}
		if open.first > after {
			replies = append(replies, *open)
		}
		open = nil
	}
	return replies
}

func (r reply) sections(command Command) (sections []section) {
	if !strings.HasPrefix(r.body, "Ran "+command.title()+" for ") {
		return nil
	}
	headings := oneProject.FindAllStringSubmatchIndex(r.body, 1)
	if headings == nil {
		headings = amongSeveral.FindAllStringSubmatchIndex(r.body, -1)
	}
	for i, at := range headings {
		end := len(r.body)
		if i+1 < len(headings) {
			end = headings[i+1][0]
		}
		project := Project{Dir: r.body[at[4]:at[5]]}
		if at[2] >= 0 {
			project.Name = r.body[at[2]:at[3]]
		}
		sections = append(sections, section{Project: project, workspace: r.body[at[6]:at[7]], reply: r.last, body: r.body[at[1]:end]})
	}
	return sections
}

func (s section) isAbout(p Project) bool { return s.Project == p && s.workspace == Workspace }

// output is what the program printed, without Atlantis's words around it.
func (s section) output() string {
	var output strings.Builder
	for _, block := range fenced.FindAllStringSubmatch(s.body, -1) {
		output.WriteString(block[1])
	}
	return output.String()
}

// complaint gives the gist of a failure, in one line.
func complaint(body string) string {
	const limit = 600
	lines := strings.Split(failure.ReplaceAllString(body, ""), "\n")
	for i, line := range lines {
		lines[i] = strings.Trim(line, " │╷╵`:*")
	}
	// What comes before the program's own error is the command that was run.
	start := slices.IndexFunc(lines, func(line string) bool {
		return strings.HasPrefix(line, "Error") || strings.HasPrefix(line, "countersign: ")
	})
	lines = slices.DeleteFunc(lines[max(start, 0):], func(line string) bool {
		return strings.HasPrefix(line, "<details>") || line == "</details>" || line == "---"
	})
	gist := []rune(strings.Join(strings.Fields(strings.Join(lines, " ")), " "))
	if len(gist) > limit {
		return string(gist[:limit]) + "…"
	}
	return string(gist)
}
