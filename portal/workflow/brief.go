package workflow

import (
	"context"
	"fmt"
	"slices"

	"countersign/catalog"
	"countersign/policy"
	"countersign/portal/company"
	"countersign/portal/internal/sliceutil"
	"countersign/portal/internal/textutil"
	"countersign/portal/proposal"
)

// Brief is what a reviewer needs to know about a request when they read of it outside Countersign: on the merge
// request, in chat or in a mail. Any text in it may hold what users typed.
type Brief struct {
	// Seen is what a review that is based on this brief is bound to.
	Seen  Seen
	Title string
	URL   string
	State State
	// Status says in a sentence or two what the request is waiting for, or how it ended.
	Status string
	Team   string
	// Where is the environment, with the location if there is one.
	Where string
	// Accounts lists the cloud accounts or projects that the request changes, as far as they are known.
	Accounts []string
	Risk     Risk
	// Changes has a sentence for each item.
	Changes []string
	// Sections has the rest. None of them is empty.
	Sections []BriefSection
	// Incomplete says that the request grants more than Sections can list.
	Incomplete bool
	// Awaited lists the requirements toward which an approval would count now.
	Awaited []policy.Requirement
}

// BriefSection is a heading with its lines of plain text.
type BriefSection struct {
	Heading string   `json:"heading"`
	Lines   []string `json:"lines"`
}

const reasonHeading = "Reason"

// AllSections returns the changes as a section, and then the other sections.
func (b Brief) AllSections() []BriefSection {
	return append([]BriefSection{{"Changes", b.Changes}}, b.Sections...)
}

// Brief returns the brief of a request.
func (b Backend) Brief(ctx context.Context, id string) (Brief, error) {
	req, err := b.portal.readRequest(ctx, id)
	if err != nil {
		return Brief{}, err
	}
	return b.portal.brief(req), nil
}

func (p *Portal) brief(req *loadedRequest) Brief {
	return p.briefWith(req, BriefSection{"Approvals", req.approvalLines(RequiredApprovals.progressLines)})
}

// briefWith returns a brief whose last section is approvals.
func (p *Portal) briefWith(req *loadedRequest, approvals BriefSection) Brief {
	brief := Brief{
		Seen:  req.current(),
		Title: req.Title, URL: p.pageURL(req.ID),
		State: req.state(), Status: explainState(req.summaryRow(), req.Cause, req.Obstacle),
		Team: req.Team, Where: company.Where(req.Environment, req.Location), Accounts: p.accountsOf(req),
		Risk:    Risks[req.Risk],
		Changes: sliceutil.Map(req.proposal.Items, func(item *proposal.Proposal) string { return item.Summary }),
	}
	sections := []BriefSection{
		{reasonHeading, []string{req.authors[0].Name + ": " + req.reason}},
		{"Request fields", req.fieldLines()},
		{"Risks", req.riskLines()},
		{"Access", req.accessLines()},
		{"Plan", req.planLines()},
		{"Policy", req.policyLines()},
		approvals,
	}
	brief.Sections = slices.DeleteFunc(sections, func(s BriefSection) bool { return len(s.Lines) == 0 })
	brief.Incomplete = req.decision.Access.Truncated
	if req.state() == Open {
		awaited := p.awaitedGroups(req)
		brief.Awaited = slices.DeleteFunc(slices.Clone(req.decision.Approvals), func(r policy.Requirement) bool {
			return !slices.Contains(awaited, r.Group)
		})
	}
	return brief
}

// accountsOf reads each item's account from its record. If its template names none, it gives those of the team.
func (p *Portal) accountsOf(req *loadedRequest) []string {
	var accounts []string
	for _, item := range req.proposal.Items {
		record := item.Subject()
		named := accountsIn(record.Variables)
		if len(named) == 0 {
			// A place that is no longer configured has no variables.
			place, _ := p.Company().ResolveExisting(record.Team, *record)
			named = accountsIn(place.Variables)
		}
		accounts = append(accounts, named...)
	}
	return sliceutil.SortedSet(accounts)
}

func accountsIn(variables map[string]string) (accounts []string) {
	for _, name := range catalog.AccountVariables {
		if variables[name] != "" {
			accounts = append(accounts, textutil.Printable(variables[name]))
		}
	}
	return accounts
}

func (req *loadedRequest) riskLines() (lines []string) {
	if req.decision.DestroysData() {
		lines = append(lines, "High: The change destroys data.")
	}
	if len(req.decision.Waived) > 0 {
		lines = append(lines, "High: The change relies on an exception.")
	}
	for _, risk := range req.decision.Access.Risks {
		lines = append(lines, textutil.Capitalise(string(risk.Severity))+": "+risk.Message)
	}
	return lines
}

func (req *loadedRequest) planLines() []string {
	if req.plan == nil {
		return nil
	}
	return slices.DeleteFunc([]string{req.plan.String() + ".", req.planWarning()}, func(s string) bool { return s == "" })
}

// accessLines says what the request grants and takes away.
func (req *loadedRequest) accessLines() []string {
	lines := req.decision.Access.In(tenseOf(req.state())).Sentences()
	if req.decision.Access.Truncated {
		// First, since a long section is cut short.
		return append([]string{"There is more than can be listed."}, lines...)
	}
	return lines
}

func (req *loadedRequest) policyLines() []string {
	var lines []string
	for _, denial := range req.decision.Deny {
		lines = append(lines, fmt.Sprintf("Denied (%s): %s", denial.Rule, req.findingText(denial)))
	}
	for _, waived := range req.decision.Waived {
		lines = append(lines, fmt.Sprintf("Exception (%s): %s", waived.Rule, req.findingText(waived)))
	}
	for _, warning := range req.decision.Warn {
		lines = append(lines, fmt.Sprintf("Warning (%s): %s", warning.Rule, req.findingText(warning)))
	}
	if len(lines) == 0 {
		return []string{"No denials or warnings."}
	}
	return lines
}

// findingText is a finding's message, with the name of its item if there are several.
func (req *loadedRequest) findingText(finding policy.Finding) string {
	if finding.Item == 0 {
		return finding.Message
	}
	return req.proposal.Items[finding.Item-1].Subject().Name + ": " + finding.Message
}

func (req *loadedRequest) approvalLines(linesOf func(RequiredApprovals) []string) (lines []string) {
	if req.AwaitsPlan {
		return []string{"Decided once there is a plan."}
	}
	if req.decision.Automatic != "" {
		return []string{"Automatic, by the rule " + req.decision.Automatic}
	}
	for _, required := range req.tally().required {
		lines = append(lines, linesOf(required)...)
	}
	return lines
}

// neededLines says what is required, and why.
func (s RequiredApprovals) neededLines() []string {
	lines := []string{fmt.Sprintf("%d from %s", s.Count, GroupLabel(s.Group))}
	for _, reason := range s.ListReasons() {
		lines = append(lines, "  - "+reason.Text)
	}
	if len(s.Channels) > 0 {
		lines = append(lines, "  - It can be approved only "+ChannelLabel(s.Channels...)+".")
	}
	return lines
}

// progressLines also says who has approved.
func (s RequiredApprovals) progressLines() []string {
	lines := s.neededLines()
	lines[0] = fmt.Sprintf("%d of %s", len(s.FilledBy), lines[0])
	for _, person := range s.FilledBy {
		lines = append(lines, "  Approved by "+person.Name+" "+ChannelLabel(person.Channel()))
	}
	return lines
}
