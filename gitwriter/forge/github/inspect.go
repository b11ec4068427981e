package github

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	sdk "github.com/google/go-github/v93/github"

	"countersign/gitwriter/forge"
	"countersign/gitwriter/forge/internal/hosted"
	"countersign/gitwriter/forge/internal/rest"
)

func (a *api) Inspect(ctx context.Context, login string, report *hosted.Report) error {
	if err := a.inspectRights(ctx, report); err != nil {
		return err
	}
	g, err := a.guard(ctx)
	if err != nil {
		return err
	}
	switch method, err := a.method(ctx, g.rules); {
	case err != nil:
		return err
	case len(g.rules.MergeQueue) > 0:
		report.Problem(forge.CheckMerging, "The branch has a merge queue, which refuses direct merges.", "Turn it off. Countersign puts its merges in order itself.")
	case method == "":
		report.Problem(forge.CheckMerging, "The repository's settings and rulesets have no merge method in common.", "Allow squash merging in both.")
	default:
		report.Method(string(method), method != "rebase", "Allow squash merging.")
	}
	protected := g.protected || len(g.rules.PullRequest)+len(g.rules.Update)+len(g.required) > 0
	if !report.Protection(protected, fmt.Sprintf("Under Settings > Branches, require a pull request and %s, and let only %s push.", forge.StatusContext, login)) {
		return nil
	}
	report.Status(slices.Contains(g.required, forge.StatusContext), "Add it to the branch's required status checks.")
	return a.inspectProtection(ctx, login, g.rules, report)
}

func (a *api) inspectRights(ctx context.Context, report *hosted.Report) error {
	if a.app != nil {
		installed, err := a.app.describe(ctx)
		if err != nil {
			return err
		}
		if p := installed.GetPermissions(); p.GetContents() != "write" || p.GetPullRequests() != "write" || p.GetStatuses() != "write" || p.GetChecks() == "" {
			report.Problem(forge.CheckRights, "The App lacks a permission.", "Let it write Contents, Pull requests and Commit statuses, and read Checks.")
		}
		return nil
	}
	head, err := a.BranchHead(ctx, a.target)
	if err == nil {
		_, err = a.Statuses(ctx, head)
	}
	if err == nil {
		_, err = a.PullsFrom(ctx, a.target)
	}
	if rest.Is(err, http.StatusForbidden) {
		report.Problem(forge.CheckRights, err.Error(), "The token must reach pull requests, statuses and check runs. Use an App, or a classic token with the scope repo.")
		return nil
	}
	return err
}

// exposure is who can get round one layer of protection, or all layers together.
type exposure struct {
	pushers, mergers, exempt []string
	approvals                bool
}

func (a *api) inspectProtection(ctx context.Context, login string, rules sdk.BranchRules, report *hosted.Report) error {
	classic, _, err := a.client.Repositories.GetBranchProtection(ctx, a.owner, a.name, a.target)
	hidden := rest.Is(err, http.StatusForbidden, http.StatusNotFound) && !rest.Answer(err).Says("not protected")
	if err != nil && !rest.Is(err, http.StatusForbidden, http.StatusNotFound) {
		return err
	}
	if hidden && len(rules.Update) == 0 {
		report.Warning(forge.CheckMergers, login+" may not read the branch's protection, so who else may push, merge or override it is unknown.", "Let it read Administration, or check by hand under Settings > Branches.")
		return nil
	}
	e := classicExposure(classic, login)
	for _, rule := range rules.PullRequest {
		p := rule.Parameters
		e.pushers, e.approvals = nil, e.approvals || p.RequiredApprovingReviewCount > 0 || p.RequireCodeOwnerReview || p.RequireLastPushApproval
	}
	if len(rules.Update) > 0 {
		e.pushers, e.mergers = nil, nil // but for those who may bypass the ruleset
	}
	bypassers, known, err := a.bypassers(ctx, rules)
	if err != nil {
		return err
	}
	report.Pushers(e.pushers, "Require a pull request before merging, with no exceptions.")
	report.Approvals(e.approvals, "Require no approving reviews, unless you want both.")
	if !known {
		report.Warning(forge.CheckOverride, login+" may not see who can bypass the branch's rulesets.", "Check by hand, under Settings > Rules, that it alone can.")
		if len(e.mergers) == 0 {
			return nil
		}
	} else {
		report.Override(append(e.exempt, bypassers...), "Do not allow bypassing the branch's protection or its rulesets.")
	}
	report.Mergers(e.mergers, fmt.Sprintf("Restrict who can push to the branch to %s.", login))
	return nil
}

// classicExposure reads a classic protection rule, which may be nil.
func classicExposure(classic *sdk.Protection, login string) exposure {
	e := exposure{mergers: []string{hosted.Writers}}
	if r := classic.GetRestrictions(); r != nil {
		e.mergers = othersAmong(r.Users, r.Teams, r.Apps, login)
	}
	e.pushers = e.mergers
	if reviews := classic.GetRequiredPullRequestReviews(); reviews != nil {
		e.pushers, e.approvals = nil, reviews.RequiredApprovingReviewCount > 0 || reviews.RequireCodeOwnerReviews || reviews.RequireLastPushApproval
		if b := reviews.BypassPullRequestAllowances; b != nil {
			e.pushers = othersAmong(b.Users, b.Teams, b.Apps, login)
		}
	}
	if classic != nil && (classic.EnforceAdmins == nil || !classic.EnforceAdmins.Enabled) {
		e.exempt = []string{"the repository's administrators"}
	}
	return e
}

func othersAmong(users []*sdk.User, teams []*sdk.Team, apps []*sdk.App, login string) []string {
	return slices.DeleteFunc(slices.Concat(
		hosted.Map(users, (*sdk.User).GetLogin),
		hosted.Map(teams, func(team *sdk.Team) string { return "the team " + team.GetSlug() }),
		hosted.Map(apps, func(app *sdk.App) string { return app.GetSlug() + "[bot]" }),
	), func(name string) bool { return strings.EqualFold(name, login) })
}

// bypassers names the others who may bypass the rulesets. GitHub shows them only to who may edit those.
func (a *api) bypassers(ctx context.Context, rules sdk.BranchRules) (names []string, known bool, err error) {
	ids := slices.Concat(
		hosted.Map(rules.Update, func(r *sdk.UpdateBranchRule) int64 { return r.RulesetID }),
		hosted.Map(rules.PullRequest, func(r *sdk.PullRequestBranchRule) int64 { return r.RulesetID }),
		hosted.Map(rules.RequiredStatusChecks, func(r *sdk.RequiredStatusChecksBranchRule) int64 { return r.RulesetID }),
	)
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		ruleset, _, err := a.client.Repositories.GetRuleset(ctx, a.owner, a.name, id, true)
		if err != nil && !rest.Is(err, http.StatusForbidden, http.StatusNotFound) {
			return nil, false, err
		}
		if ruleset == nil || ruleset.BypassActors == nil {
			return nil, false, nil
		}
		for _, actor := range ruleset.BypassActors {
			if actor.ActorType != nil && (a.app == nil || *actor.ActorType != "Integration" || actor.GetActorID() != a.app.signer.AppID()) {
				names = append(names, fmt.Sprintf("%s %d (ruleset %s)", *actor.ActorType, actor.GetActorID(), ruleset.Name))
			}
		}
	}
	return names, true, nil
}
