package iam

import (
	"slices"

	"countersign/policy/access"
	"countersign/policy/iam/actions"
)

// mistakes reports the actions that AWS accepts and ignores. In a Deny, they leave a hole.
func (r *review) mistakes(d Document, i int, s Statement) {
	for n, pattern := range s.Actions {
		matched := expand(pattern)
		switch {
		case spansServices(pattern):
		case len(matched) == 0:
			r.unknown(d.at(i, "actions"), pattern, s.spelt[n])
		case d.grantsToIdentity() && !s.NotAction && !s.NotResource && len(s.arns) > 0:
			r.misdirected(d.at(i, "resources"), s, s.spelt[n], matched)
		}
	}
}

func (r *review) unknown(at Place, pattern, spelt string) {
	if meant, found := actions.Suggest(pattern); found {
		r.add(at, access.Medium, "misspelt_action", "AWS has no action %s. Did you mean %s?", access.Quote(spelt), meant)
	} else {
		r.add(at, access.Medium, "unknown_action", "%s matches no known action. If AWS has added it lately, what it allows has not been checked.", access.Quote(spelt))
	}
}

func (r *review) misdirected(at Place, s Statement, spelt string, matched []actions.Action) {
	for _, resource := range s.arns {
		if slices.ContainsFunc(matched, resource.takes) || len(matched[0].Targets) == 0 && resource.breadth() == everything {
			return
		}
	}
	needs := "another kind of resource"
	switch targets := matched[0].Targets; {
	case len(targets) == 0:
		needs = "the resource *, in a statement of its own"
	case slices.Contains(targets, "s3-object"):
		needs = "objects, such as arn:aws:s3:::my-bucket/*"
	case slices.Contains(targets, "s3-bucket"):
		needs = "the bucket itself, such as arn:aws:s3:::my-bucket"
	}
	r.add(at, access.Low, "no_effect", "%s has no effect on this statement's resources. It needs %s.", access.Quote(spelt), needs)
}
