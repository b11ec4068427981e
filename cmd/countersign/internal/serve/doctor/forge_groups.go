package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/sync/errgroup"

	"countersign/cmd/countersign/internal/serve/config"
	"countersign/gitwriter/forge"
	"countersign/portal/workflow"
)

// groupsReadAtOnce lets a company with a group for each team be checked within the time limit.
const groupsReadAtOnce = 8

// ForgeGroups reads each of the forge_groups with each repository's credential, as a review there would.
func ForgeGroups(groups []config.NamedGroup, repositories []workflow.Repository) Check {
	keys := map[string]string{}
	for _, group := range groups {
		for _, name := range group.ForgeGroups {
			keys[name] = group.Key + ".forge_groups"
		}
	}
	names := slices.Sorted(maps.Keys(keys))
	hosted := slices.DeleteFunc(slices.Clone(repositories), func(repository workflow.Repository) bool {
		_, hasReviews := repository.Forge.(forge.ReviewReader)
		return !hasReviews
	})
	return newCheck("forge groups", func(ctx context.Context, r *report) {
		if len(names) == 0 || len(hosted) == 0 {
			return
		}
		for i, failures := range readGroups(ctx, names, hosted) {
			message := strings.Join(failures, "\n")
			fix := fmt.Sprintf("Check %s, and let Countersign's account read the group, as docs/guides/forges.md says.",
				keys[names[i]])
			switch {
			case len(failures) == len(hosted):
				r.fail(message, fix)
			case len(failures) > 0: // A company with two forges may have the group on only one.
				r.warn(message, fix)
			}
		}
		if len(r.findings) == 0 {
			r.pass("The members of %s can be read.", english.Plural(len(names), "group", ""))
		}
	})
}

// readGroups returns, for each group, one sentence for each repository whose credential cannot read it.
func readGroups(ctx context.Context, names []string, hosted []workflow.Repository) [][]string {
	failures := make([][]string, len(names))
	var reading errgroup.Group
	reading.SetLimit(groupsReadAtOnce)
	for i, name := range names {
		reading.Go(func() error {
			for _, repository := range hosted {
				if _, err := repository.Forge.(forge.ReviewReader).InGroup(ctx, "", "anyone", name); err != nil {
					failures[i] = append(failures[i], fmt.Sprintf("For the repository %s, %v.", repository.Name, err))
				}
			}
			return nil
		})
	}
	_ = reading.Wait() // The failures are collected, not returned.
	return failures
}
