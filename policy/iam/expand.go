package iam

import (
	"slices"
	"strings"

	"countersign/policy/iam/actions"
)

// expand lists the table's actions that a lower-case pattern matches. A
// wildcard in the service is left alone: it is a risk of its own.
func expand(pattern string) []actions.Action {
	prefix, _, _ := strings.Cut(pattern, ":")
	service, known := actions.Lookup(prefix)
	if !known {
		return nil
	}
	if !hasWildcard(pattern) {
		i, found := slices.BinarySearchFunc(service.Actions, pattern, func(a actions.Action, lower string) int { return strings.Compare(a.Lower, lower) })
		if !found {
			return nil
		}
		return service.Actions[i : i+1 : i+1]
	}
	var matched []actions.Action
	for _, action := range service.Actions {
		if match(pattern, action.Lower) {
			matched = append(matched, action)
		}
	}
	return matched
}

func spansServices(pattern string) bool {
	prefix, _, _ := strings.Cut(pattern, ":")
	return hasWildcard(prefix)
}

// takesNoResource is true if AWS allows all that a lower-case pattern grants only on *.
func takesNoResource(pattern string) bool {
	if routine.contains(pattern) {
		return true
	}
	matched := expand(pattern)
	return len(matched) > 0 && !slices.ContainsFunc(matched, func(a actions.Action) bool { return len(a.Targets) > 0 })
}

// takes reports whether the pattern can match a resource of a kind that the action works on.
func (a arn) takes(action actions.Action) bool {
	if len(action.Targets) == 0 {
		return hasWildcard(a.service)
	}
	if a.computed {
		return true
	}
	ownerless := onlyWildcards(a.region + a.account)
	return slices.ContainsFunc(action.Targets, func(target string) bool {
		switch target {
		case "s3-bucket":
			return match(a.service, "s3") && ownerless && !strings.Contains(a.resource, "/")
		case "s3-object":
			return match(a.service, "s3") && ownerless && strings.ContainsAny(a.resource, "/*?")
		case "s3":
			return match(a.service, "s3") && a.account != ""
		}
		return target == "*" || match(a.service, target)
	})
}

// Reaches is like the function, and also wants one of the grant's actions to work on
// a resource of that service: s3:GetObject on * reaches every bucket, but no queue.
func (g Grant) Reaches(resourceARN string) bool {
	parts := arnParts(resourceARN)
	if len(parts) < 6 {
		return Reaches(g.Resource, resourceARN)
	}
	anything := arn{service: parts[2], region: "*", account: "*", resource: "*"}
	return Reaches(g.Resource, resourceARN) && slices.ContainsFunc(g.Actions, func(pattern string) bool {
		matched := expand(strings.ToLower(pattern))
		return len(matched) == 0 || slices.ContainsFunc(matched, anything.takes)
	})
}
