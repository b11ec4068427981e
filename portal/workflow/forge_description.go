package workflow

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"countersign/gitwriter/forge"
)

// fixedDescription is for Atlantis on Gitea, and never needs an edit. There an edit starts a new plan, during which
// Atlantis refuses to apply.
const fixedDescription = "Request %s merges once it is approved, here or [in Countersign](%s). " +
	"When it is ready for review, a comment says what it grants and how to approve it.\n\n" +
	"Countersign tells Atlantis when to apply. Do not do that yourself, and do not edit this pull request: " +
	"each edit makes Atlantis plan again.\n"

// mergeRequestText is the title and description. They say what the change is, and only the commit status says whether
// it is approved, so that no edit stands between an approval and the merge.
func (rc *reconciler) mergeRequestText() forge.Text {
	text := forge.Text{Title: rc.subjectLine(), PageURL: rc.portal.pageURL(rc.ID)}
	if rc.repo.hasAtlantisOnGitea() {
		text.Description = fmt.Sprintf(fixedDescription, rc.ID, text.PageURL)
		return text
	}
	text.Description = fmt.Sprintf(
		"Countersign merges this only if it is approved, here or on [its page](%s). That page shows where it stands.\n",
		text.PageURL)
	if rc.usesAtlantis() {
		text.Description += "\nCountersign tells Atlantis when to apply it. Do not do that yourself.\n"
	}
	text.Description += rc.portal.describe(rc.repo, rc.loadedRequest)
	return text
}

// describe writes a request's brief in Markdown. Whatever a person could have written goes inside a code fence.
func (p *Portal) describe(repo *repository, req *loadedRequest) string {
	var b strings.Builder
	// It leaves out who has approved, so that an approval does not have to edit the description.
	brief := p.briefWith(req, BriefSection{"Approvals needed", req.approvalLines(RequiredApprovals.neededLines)})
	section := func(heading string, lines ...string) {
		quoted, isCut := fence(strings.Join(lines, "\n"))
		fmt.Fprintf(&b, "\n### %s\n\n%s", heading, quoted)
		if isCut {
			fmt.Fprintf(&b, "\n**This is cut short.** Read the rest on [the request's page](%s) before you approve.\n",
				brief.URL)
		}
	}
	if via := Via(req.Via).Sentence(); via != "" {
		b.WriteString("\n" + via + "\n")
	}
	facts := []string{"Team:        " + brief.Team, "Environment: " + brief.Where}
	if len(brief.Accounts) > 0 {
		facts = append(facts, "Account:     "+strings.Join(brief.Accounts, ", "))
	}
	facts = append(facts, "Risk:        "+cmp.Or(string(brief.Risk), "none found"), "")
	section("Change", append(facts, brief.Changes...)...)
	if steps := len(req.proposal.Change.Steps); steps > 1 {
		fmt.Fprintf(&b, "\nThis merge request holds step %d of %d. **An approval covers all the steps**, "+
			"and [the request's page](%s) shows them.\n", req.Step, steps, brief.URL)
	}
	for _, s := range brief.Sections {
		section(s.Heading, s.Lines...)
	}
	b.WriteString(req.howToReview(repo))
	fmt.Fprintf(&b, "\nRequest `%s`, revision %d, change ID `%s`\n", req.ID, req.Revision, req.Digest)
	return b.String()
}

// howToReview says nothing until the branch holds the change that the code stands for.
func (req *loadedRequest) howToReview(repo *repository) string {
	binding := req.step.Thread.Binding
	if repo.reviews == nil || len(binding.Commits) == 0 || !req.state().underReview() || req.AwaitsPlan {
		return ""
	}
	return "\n### How to review\n\n" + howToApprove(binding, repo.reviews.ApprovesByComment()) +
		" To ask for changes, submit a review that does so, or start a comment with `countersign request-changes`." +
		" The requester is told of your comments.\n"
}

// triggers are what forges act on even inside a fence: mentions, references and the words that close issues.
var triggers = regexp.MustCompile(`(?i)[@#!]|\b(clos|fix|resolv|reopen|implement)`)

// fence quotes text so that it can neither end the fence nor act as a command.
// It is cut to stay within every forge's limit; the request's page has all of it.
func fence(text string) (quoted string, isCut bool) {
	const limit = 3000
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '`':
			return '\''
		case r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)):
			return -1
		}
		return r
	}, text)
	if runes := []rune(text); len(runes) > limit {
		text = string(runes[:limit]) + "…"
		isCut = true
	}
	// U+2060 shows as nothing, and breaks the word for a parser.
	text = triggers.ReplaceAllStringFunc(text, func(word string) string { return word[:1] + "\u2060" + word[1:] })
	return "```text\n " + strings.ReplaceAll(text, "\n", "\n ") + "\n```\n", isCut
}
