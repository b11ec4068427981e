package workflow

import (
	"slices"
	"strings"
	"time"

	"countersign/policy"
	"countersign/portal/internal/sliceutil"
	"countersign/portal/store"
)

// Each may… method returns a refusal, or nil if the actor may. The pages ask the same methods to decide which buttons
// to show.

// Permissions says what the viewer may do with a request now.
type Permissions struct {
	Approve bool
	// WhyNotApprove explains a false Approve on an unfinished request.
	WhyNotApprove string
	// ApprovesFor says which groups their approval can count for, if there are several.
	ApprovesFor string
	// Reject says that they may reject it. RequestChanges also needs a request that its team can still revise.
	Reject         bool
	RequestChanges bool
	Withdraw       bool
	Revise         bool
	Cancel         bool
	// Retry checks policy again and resumes. It discards commits that others pushed to the branch.
	Retry bool
	// Confirm says that a merged step has been applied, so that the next may start.
	Confirm bool
	// Assign says that they may assign it to themselves, and Release that it is assigned to them.
	Assign, Unassign bool
	Comment          bool
	// ReviewEmergency and EndEmergency are what SecOps do once emergency access has merged.
	ReviewEmergency, EndEmergency bool
}

func (req *loadedRequest) permissions(a Actor) Permissions {
	whyNotApprove := req.mayApprove(a)
	can := Permissions{
		Approve:        whyNotApprove == nil,
		Reject:         req.mayReview(a) == nil,
		RequestChanges: req.mayAskForChanges(a) == nil,
		Withdraw:       req.mayWithdraw(a) == nil,
		Assign:         whyNotApprove == nil && !req.isAssignedTo(a),
		Unassign:       req.isAssignedTo(a),
		Revise:         req.mayRevise(a) == nil,
		Cancel:         req.mayCancel(a) == nil,
		Retry:          req.mayRetry(a) == nil,
	}
	if can.Approve {
		can.ApprovesFor = req.tally().describeApproval(a.Person)
	}
	if whyNotApprove != nil && !req.state().Finished() {
		can.WhyNotApprove = whyNotApprove.Error()
	}
	return can
}

// maySee allows the request's team, SecOps, admins, and every group that policy has named for any of its revisions.
func (req *loadedRequest) maySee(r store.Reader, a Actor) error {
	if a.SeesAllTeams() || a.InTeam(req.Team) {
		return nil
	}
	approvers, err := r.Parties(req.ID, store.RoleApprover)
	if err == nil && (a.Machine || !sliceutil.Overlap(approvers, a.approverGroups())) {
		return errNoRequest()
	}
	return err
}

// mayComment allows those who see the request, unless they see it only as an auditor.
func (req *loadedRequest) mayComment(r store.Reader, a Actor) error {
	if !a.Auditor {
		return nil
	}
	a.Auditor = false
	err := req.maySee(r, a)
	if KindOf(err) == NotFound {
		return Refuse(Forbidden, ReasonNotTeamMember, "Auditors can read requests, but cannot comment on them.")
	}
	return err
}

// parties copies maySee and mayApprove into rows, so that lists can be filtered in SQL. The test
// TestListsAgreeWithPermissions checks that the two give the same answers.
func (t *transition) parties(tally tally) []store.Party {
	var parties []store.Party
	add := func(role store.Role, names []string) {
		for _, name := range names {
			parties = append(parties, store.Party{RequestID: t.ID, Role: role, Party: name})
		}
	}
	add(store.RoleApprover, t.requiredGroups())
	awaited := t.portal.awaitedGroups(t.loadedRequest)
	if t.emergency.awaitsReview(t.state(), t.step) {
		awaited = []string{policy.SecOps}
	}
	if len(awaited) == 0 {
		return parties
	}
	add(store.RoleAwaited, awaited)
	add(store.RoleExcused, t.barredReviewers())
	if t.state() == Open {
		for _, approver := range tally.approvers() {
			add(store.RoleExcused, approver.aliases())
		}
	}
	return parties
}

// awaitedGroups lists the groups whose approval, or confirmation of a step, would move the request on now.
func (p *Portal) awaitedGroups(req *loadedRequest) []string {
	switch {
	case p.awaitsConfirmer(req):
		return req.confirmers()
	case req.state() != Open || req.AwaitsPlan || len(req.decision.Deny) > 0:
		return nil
	}
	return req.tally().awaitedGroups()
}

// mayChange refuses once it is too late for anyone to change the request.
func (req *loadedRequest) mayChange() error {
	if req.state().Finished() {
		return Refuse(Conflict, ReasonRequestFinished, "This request is already %s, and cannot change.", req.State)
	}
	if req.state() == Applying {
		return Refuse(Conflict, ReasonRequestMerging, "This request is being applied, and cannot change now.")
	}
	if req.merging() {
		return Refuse(Conflict, ReasonRequestMerging, "This request is being merged, and cannot change now.")
	}
	return nil
}

func (req *loadedRequest) mayCancel(a Actor) error {
	if !a.InTeam(req.Team) && !req.isAdminsOwnTransfer(a) && !req.isAdminsOwnImport(a) {
		return Refuse(Forbidden, ReasonNotTeamMember, "Only members of the request's team can revise or cancel it.")
	}
	if req.bySystem() && !req.state().Finished() {
		return Refuse(Forbidden, ReasonAutomaticRequest,
			"Countersign made this request, and only SecOps can stop it. To keep a resource that has expired, "+
				"ask for more time on its page.")
	}
	return req.mayChange()
}

func (req *loadedRequest) mayRevise(a Actor) error {
	if err := req.mayCancel(a); err != nil {
		return err
	}
	if req.asksForOwnAccess() && a.ID != req.authors[0].ID {
		return errNotOwnAccess()
	}
	if req.emergency != nil {
		return Refuse(Conflict, ReasonNotRevisable, "Emergency access cannot be revised. Cancel it, and make a new request.")
	}
	if !req.partlyMerged() {
		return nil
	}
	return Refuse(Conflict, ReasonNotRevisable,
		"Part of this request has merged, so it cannot be revised. Cancel it, and make a new one.")
}

func (req *loadedRequest) mayRetry(a Actor) error {
	if !a.InTeam(req.Team) && !a.Admin && !req.isReviewer(a) {
		return Refuse(Forbidden, ReasonNotTeamMember, "Only the request's team, its approvers and admins can retry it.")
	}
	if err := req.mayChange(); err != nil {
		return err
	}
	stuck := req.state().underReview() && (req.Blocked || req.applyState.Locked || len(req.decision.Deny) > 0)
	if req.state() != Failed && !stuck {
		return Refuse(Conflict, ReasonNothingToRetry,
			"This request has not failed and is not blocked, so there is nothing to retry.")
	}
	return nil
}

// isReviewer holds for the groups that policy names, and for SecOps, who may stop any request.
func (req *loadedRequest) isReviewer(a Actor) bool {
	return !a.Machine && sliceutil.Overlap(a.approverGroups(), append(req.requiredGroups(), policy.SecOps))
}

func (req *loadedRequest) requiredGroups() []string {
	return sliceutil.Map(req.decision.Approvals, func(r policy.Requirement) string { return r.Group })
}

// mayReview allows rejecting the request. Every other kind of review starts with this check.
func (req *loadedRequest) mayReview(a Actor) error {
	switch {
	case a.Machine:
		return Refuse(Forbidden, ReasonPersonRequired, "A CI token can request, but never review. A person must do that.")
	case slices.ContainsFunc(req.authors, a.isSamePerson):
		return Refuse(Forbidden, ReasonOwnRequest, "You wrote or revised this request, so someone else must review it.")
	case slices.ContainsFunc(req.grantees(), a.isSamePerson):
		return Refuse(Forbidden, ReasonOwnRequest, "This request is about your own access, so someone else must review it.")
	case req.isAuthor(a.Person), req.barsUnconfirmedGroup(a):
		return Refuse(Forbidden, ReasonOwnRequest,
			"Your team's pipeline made this request and no person is known behind it, "+
				"so someone outside the team must review it.")
	case !req.isReviewer(a):
		return req.errOtherGroup()
	}
	return req.mayChange()
}

// mayAskForChanges also needs a request that its team can still revise.
func (req *loadedRequest) mayAskForChanges(a Actor) error {
	if err := req.mayReview(a); err != nil {
		return err
	}
	if req.bySystem() || req.partlyMerged() || req.emergency != nil {
		return Refuse(Conflict, ReasonNotRevisable,
			"Nobody can revise this request. Approve it, reject it, or leave a comment.")
	}
	return nil
}

// errNotApprover is the refusal for someone who may not see the request. Any other would reveal its approvers.
func errNotApprover() error {
	return Refuse(Forbidden, ReasonNotApprover, "You are not one of this request's approvers.")
}

func (req *loadedRequest) errOtherGroup() error {
	groups := req.requiredGroups()
	if len(groups) == 0 {
		return Refuse(Forbidden, ReasonNotApprover, "Policy approves this request by itself. Only SecOps can stop it.")
	}
	slices.Sort(groups)
	return Refuse(Forbidden, ReasonNotApprover, "This request needs approval from %s, and you are not a member.",
		strings.Join(sliceutil.Map(slices.Compact(groups), GroupLabel), " and "))
}

// mayApprove allows an approval only if it would count toward a required approval now.
func (req *loadedRequest) mayApprove(a Actor) error {
	if err := req.mayReview(a); err != nil {
		return err
	}
	if !sliceutil.Overlap(a.approverGroups(), req.requiredGroups()) {
		return req.errOtherGroup()
	}
	tally := req.tally()
	switch {
	case !req.state().underReview():
		return Refuse(Conflict, ReasonWrongState, "It cannot be approved while it is %s. %s", req.State, req.Cause)
	case len(req.decision.Deny) > 0:
		return Refuse(Conflict, ReasonPolicyDenied, "Policy denies this request, so it cannot be approved. %s",
			req.decision.Deny[0].Message)
	case req.AwaitsPlan:
		return Refuse(Conflict, ReasonAwaitingPlan,
			"It cannot be approved before it has been planned, as an approval covers the plan.")
	case slices.ContainsFunc(tally.approvers(), a.isSamePerson):
		return errAlreadyApproved
	case tally.complete():
		return Refuse(Conflict, ReasonApprovalNotNeeded, "It already has every approval that it needs.")
	}
	if err := tally.checkChannel(a.Person); err != nil {
		return err
	}
	if !tally.wouldCount(a.Person) {
		return Refuse(Conflict, ReasonApprovalNotNeeded, "Your approval is not needed now. %s", req.explainOpen())
	}
	return nil
}

var errAlreadyApproved = Refuse(Conflict, ReasonAlreadyApproved,
	"You have approved this change. Each person counts toward one required approval.")

func (req *loadedRequest) mayWithdraw(a Actor) error {
	if _, reviewed := req.reviewBy(a.Person); !reviewed || a.Machine {
		return req.refuseWithdrawal()
	}
	return req.mayChange()
}

func (req *loadedRequest) refuseWithdrawal() error {
	message := "You have no review of this request to withdraw."
	if takesForgeReviews := req.step.Thread.Binding.Code != ""; takesForgeReviews && req.state().underReview() {
		message += " An approval on the merge request counts once Countersign has read it. " +
			"To stop one that it has not read yet, ask for changes here."
	}
	return Refuse(Forbidden, ReasonNoReview, "%s", message)
}

// membershipLifetime is how recently the identity provider must have confirmed an approver's groups.
const membershipLifetime = 15 * time.Minute

func checkGroupsConfirmed(a Actor, now time.Time) error {
	if now.Sub(a.ConfirmedAt) > membershipLifetime {
		return Refuse(Unconfirmed, ReasonGroupsUnconfirmed,
			"Approving needs your groups confirmed within the last 15 minutes. Sign in again, then approve.")
	}
	return nil
}
