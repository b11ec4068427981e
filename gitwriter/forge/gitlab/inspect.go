package gitlab

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	sdk "gitlab.com/gitlab-org/api/client-go/v3"

	"countersign/gitwriter/forge"
	"countersign/gitwriter/forge/internal/hosted"
	"countersign/gitwriter/forge/internal/rest"
)

const branchRules = "Under Settings > Repository > Branch rules, "

func (a *api) Inspect(ctx context.Context, login string, report *hosted.Report) error {
	project, err := a.settings(ctx)
	if err != nil {
		return err
	}
	if err := a.inspectToken(ctx, report); err != nil {
		return err
	}
	if err := a.inspectProtection(ctx, project, login, report); err != nil {
		return err
	}
	switch {
	case project.MergeRequestsAccessLevel == sdk.DisabledAccessControl:
		report.Problem(forge.CheckMerging, "The project has merge requests turned off.", "Turn them on under Settings > General.")
	case project.MergeTrainsEnabled:
		report.Problem(forge.CheckMerging, "The project uses merge trains, which can refuse a direct merge.", "Turn them off under Settings > Merge requests. Countersign puts its merges in order itself.")
	case fastForwards(project):
		report.Method("fast-forward", false, "Under Settings > Merge requests, allow squashing.")
	case squashes(project):
		report.Method("squash", true, "")
	default:
		report.Method("merge commit", true, "")
	}
	return a.inspectApprovals(ctx, report)
}

func (a *api) inspectToken(ctx context.Context, report *hosted.Report) error {
	const notice = 30 * 24 * time.Hour
	token, _, err := a.client.PersonalAccessTokens.GetSinglePersonalAccessToken(sdk.WithContext(ctx))
	switch {
	case rest.Is(err, http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound):
		report.Warning(forge.CheckRights, "GitLab does not say what scopes the token has.", "Check that it has the scope api.")
	case err != nil:
		return err
	case !slices.Contains(token.Scopes, "api"):
		report.Problem(forge.CheckRights, "The token lacks the scope api, so it cannot open or merge merge requests.", "Make one with that scope.")
	case token.ExpiresAt != nil && time.Until(time.Time(*token.ExpiresAt)) < notice:
		report.Warning(forge.CheckRights, fmt.Sprintf("The token expires on %s.", token.ExpiresAt), "Rotate it, which keeps its account.")
	}
	return nil
}

func (a *api) inspectProtection(ctx context.Context, project *sdk.Project, login string, report *hosted.Report) error {
	rules, err := pages(func(page sdk.ListOptions) ([]*sdk.ProtectedBranch, *sdk.Response, error) {
		return a.client.ProtectedBranches.ListProtectedBranches(a.project, &sdk.ListProtectedBranchesOptions{ListOptions: page}, sdk.WithContext(ctx))
	})
	if rest.Is(err, http.StatusForbidden) {
		report.Warning(forge.CheckProtection, login+" may not read the branch rules.", "Make it a Maintainer.")
		return nil
	} else if err != nil {
		return err
	}
	// Of several rules that match, the most permissive counts.
	rules = slices.DeleteFunc(rules, func(rule *sdk.ProtectedBranch) bool { return !hosted.Matches(rule.Name, a.target) })
	var push, merge []*sdk.BranchAccessDescription
	for _, rule := range rules {
		push, merge = append(push, rule.PushAccessLevels...), append(merge, rule.MergeAccessLevels...)
	}
	if !report.Protection(len(rules) > 0, branchRules+"let Maintainers merge and no one push.") {
		return nil
	}
	report.Status(project.OnlyAllowMergeIfPipelineSucceeds, "Under Settings > Merge requests, turn on Pipelines must succeed.")
	members, err := pages(func(page sdk.ListOptions) ([]*sdk.ProjectMember, *sdk.Response, error) {
		return a.client.ProjectMembers.ListAllProjectMembers(a.project, &sdk.ListProjectMembersOptions{ListOptions: page}, sdk.WithContext(ctx))
	})
	if err != nil {
		return err
	}
	pushers, _ := allowed(push, members, login)
	report.Pushers(pushers, branchRules+"let no one push.")
	mergers, self := allowed(merge, members, login)
	report.Mergers(mergers, fmt.Sprintf("%slet only Maintainers merge, and keep that role to %s. A paid tier can name that account alone.", branchRules, login))
	if _, pusher := allowed(push, members, login); !self && !pusher {
		report.Problem(forge.CheckRights, fmt.Sprintf("%s may not merge into %s.", login, a.target), "Make it a Maintainer, and let Maintainers merge.")
	}
	return nil
}

// allowed names the others whom the grants let in, and says whether they may let login in.
func allowed(grants []*sdk.BranchAccessDescription, members []*sdk.ProjectMember, login string) (others []string, self bool) {
	byRole := func(grant *sdk.BranchAccessDescription) bool {
		return grant.UserID == 0 && grant.GroupID == 0 && grant.DeployKeyID == 0 && grant.AccessLevel > sdk.NoPermissions
	}
	if slices.ContainsFunc(grants, func(g *sdk.BranchAccessDescription) bool {
		return byRole(g) && g.AccessLevel <= sdk.DeveloperPermissions
	}) {
		others = []string{hosted.Writers}
	}
	for _, member := range members {
		granted := slices.ContainsFunc(grants, func(g *sdk.BranchAccessDescription) bool {
			return g.UserID == member.ID || (byRole(g) && member.AccessLevel >= g.AccessLevel)
		})
		if member.Username == login {
			self = granted
		} else if granted {
			others = append(others, member.Username)
		}
	}
	for _, grant := range grants {
		if grant.GroupID != 0 {
			others, self = append(others, "the group "+grant.AccessLevelDescription), true
		} else if grant.DeployKeyID != 0 {
			others = append(others, "the deploy key "+grant.AccessLevelDescription)
		}
	}
	return others, self
}

func (a *api) inspectApprovals(ctx context.Context, report *hosted.Report) error {
	rules, err := pages(func(page sdk.ListOptions) ([]*sdk.ProjectApprovalRule, *sdk.Response, error) {
		return a.client.Projects.GetProjectApprovalRules(a.project, &sdk.GetProjectApprovalRulesListsOptions{ListOptions: page}, sdk.WithContext(ctx))
	})
	if err != nil && !rest.Is(err, http.StatusForbidden, http.StatusNotFound) { // the Free tier has none
		return err
	}
	report.Approvals(slices.ContainsFunc(rules, func(rule *sdk.ProjectApprovalRule) bool {
		return rule.ApprovalsRequired > 0 && (len(rule.ProtectedBranches) == 0 ||
			slices.ContainsFunc(rule.ProtectedBranches, func(b *sdk.ProtectedBranch) bool { return hosted.Matches(b.Name, a.target) }))
	}), "Under Settings > Merge requests, remove the approval rules, unless you want both.")
	return nil
}
