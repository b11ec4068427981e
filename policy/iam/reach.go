package iam

import (
	"maps"
	"slices"
	"strings"

	"countersign/policy/manifest"
)

// Grant is a resource pattern, and the actions that are allowed on it, as they were typed.
type Grant struct {
	Resource string   `json:"resource"`
	Actions  []string `json:"actions"`
}

// Grants lists the resource patterns that the objects' identity policies allow
// something on. It leaves out the actions that AWS allows only on *, since they
// reach no resource. NotAction and NotResource count as *.
func Grants(objects []Object) []Grant {
	actions := map[string][]string{}
	for _, d := range collect(manifest.Resources(objects)).documents {
		for _, s := range d.Statements {
			if d.grantsToIdentity() && s.allows() {
				s.addGrants(actions)
			}
		}
	}
	grants := []Grant{}
	for _, resource := range slices.Sorted(maps.Keys(actions)) {
		grants = append(grants, Grant{resource, slices.Compact(slices.Sorted(slices.Values(actions[resource])))})
	}
	return grants
}

func (s Statement) addGrants(actions map[string][]string) {
	resources, spelt := s.Resources, s.spelt
	if s.NotResource {
		resources = []string{"*"}
	}
	if s.NotAction {
		spelt = []string{"*"}
	}
	for _, action := range spelt {
		unscoped := takesNoResource(strings.ToLower(action))
		for _, resource := range resources {
			if !unscoped || !onlyWildcards(resource) {
				actions[resource] = append(actions[resource], action)
			}
		}
	}
}

// Reaches reports whether a resource pattern could match the resource with that
// ARN, or anything inside it: a bucket's objects, a table's indexes, a function's
// versions. Policy variables count as wildcards.
func Reaches(pattern, arn string) bool {
	pattern = policyVariable.ReplaceAllString(pattern, "*")
	if strings.HasPrefix(pattern, "arn:") {
		pattern = manifest.Expression.ReplaceAllString(pattern, "*")
	}
	if intersects(pattern, arn) {
		return true
	}
	// Compared part by part, lest a * for the region swallow the name and match only what follows it.
	p, t := arnParts(pattern), arnParts(arn)
	if len(p) < 6 || len(t) < 6 {
		return false
	}
	for i := range 5 {
		if !intersects(strings.ToLower(p[i]), strings.ToLower(t[i])) {
			return false
		}
	}
	switch t[2] {
	case "iam", "rds":
		return intersects(strings.ToLower(p[5]), strings.ToLower(t[5]))
	case "sqs", "sns", "kms", "ec2", "route53":
		return intersects(p[5], t[5])
	case "secretsmanager":
		return intersects(p[5], t[5]) || intersects(p[5], t[5]+"-??????")
	case "s3":
		return intersects(p[5], t[5]) || intersects(p[5], t[5]+"/*")
	}
	return intersects(p[5], t[5]) || intersects(p[5], t[5]+"/*") || intersects(p[5], t[5]+":*")
}

// intersects reports whether some text matches both of two patterns with * and ?.
func intersects(a, b string) bool {
	if !hasWildcard(a) && !hasWildcard(b) {
		return a == b
	}
	// Row i says, for each j, whether a[:i] and b[:j] can spell the same text.
	row, above := make([]bool, len(b)+1), make([]bool, len(b)+1)
	for i := 0; i <= len(a); i++ {
		for j := 0; j <= len(b); j++ {
			starA, starB := i > 0 && a[i-1] == '*', j > 0 && b[j-1] == '*'
			switch {
			case starA || starB:
				row[j] = i > 0 && above[j] || j > 0 && row[j-1]
			case i > 0 && j > 0:
				row[j] = above[j-1] && (a[i-1] == b[j-1] || a[i-1] == '?' || b[j-1] == '?')
			default:
				row[j] = i == j
			}
		}
		if !slices.Contains(row, true) {
			return false
		}
		row, above = above, row
	}
	return above[len(b)]
}
