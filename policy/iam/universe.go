package iam

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"countersign/policy/access"
	"countersign/policy/iam/actions"
)

// A universe holds every action that a change names, the most powerful first.
// A set of them is a big.Int, with a bit for each.
type universe struct {
	actions []actions.Action
	// matched and taken remember the actions of each pattern, and of each kind of resource.
	matched map[string]*big.Int
	taken   map[arn]*big.Int
}

func newUniverse(documents []Document) *universe {
	u := &universe{matched: map[string]*big.Int{}, taken: map[arn]*big.Int{}}
	patterns, seen := map[string]bool{}, map[string]bool{}
	add := func(found ...actions.Action) {
		for _, action := range found {
			if !seen[action.Lower] {
				u.actions, seen[action.Lower] = append(u.actions, action), true
			}
		}
	}
	for _, d := range documents {
		if d.Type == Trust {
			continue
		}
		for _, s := range d.Statements {
			if s.NotAction {
				add(unlisted("*"))
			}
			for n, pattern := range s.Actions {
				if patterns[pattern] {
					continue
				}
				patterns[pattern] = true
				if found := expand(pattern); len(found) > 0 {
					add(found...)
				} else {
					add(unlisted(s.spelt[n]))
				}
			}
		}
	}
	slices.SortFunc(u.actions, func(a, b actions.Action) int {
		return cmp.Or(cmp.Compare(slices.Index(access.Levels, a.Level), slices.Index(access.Levels, b.Level)), cmp.Compare(a.Lower, b.Lower))
	})
	return u
}

// unlisted stands for a pattern that spans services, or that matches nothing in the table.
func unlisted(pattern string) actions.Action {
	action := actions.Action{Name: pattern, Lower: strings.ToLower(pattern), Level: access.Unknown, Targets: []string{"*"}}
	if spansServices(pattern) {
		action.Level = access.Admin
	}
	return action
}

func (u *universe) where(test func(actions.Action) bool) *big.Int {
	set := new(big.Int)
	for i := len(u.actions) - 1; i >= 0; i-- {
		if test(u.actions[i]) {
			set.SetBit(set, i, 1)
		}
	}
	return set
}

// of is the set of actions that a statement applies to.
func (u *universe) of(s Statement) *big.Int {
	set := new(big.Int)
	for _, pattern := range s.Actions {
		if u.matched[pattern] == nil {
			word := longestWord(pattern) // which rules most actions out quickly
			u.matched[pattern] = u.where(func(a actions.Action) bool { return strings.Contains(a.Lower, word) && match(pattern, a.Lower) })
		}
		set.Or(set, u.matched[pattern])
	}
	if s.NotAction {
		// A Deny leaves something of any pattern that overlaps its exceptions, so it does not deny that pattern.
		set.AndNot(u.where(func(a actions.Action) bool {
			return s.allows() || !hasWildcard(a.Lower) || !slices.ContainsFunc(s.Actions, func(p string) bool { return intersects(p, a.Lower) })
		}), set)
	}
	return set
}

func longestWord(pattern string) string {
	words := strings.FieldsFunc(pattern, func(r rune) bool { return r == '*' || r == '?' || r == ':' })
	return slices.MaxFunc(append(words, ""), func(a, b string) int { return len(a) - len(b) })
}

// sortOut gives each of a statement's resources the actions that work on it: ListBucket
// to the bucket, GetObject to its objects. An action that works on none goes to all.
func (u *universe) sortOut(set *big.Int, resources []string) map[string]*big.Int {
	byResource, strays := map[string]*big.Int{}, new(big.Int).Set(set)
	for _, resource := range resources {
		parsed, _ := parseARN(resource)
		kind := parsed.kind()
		if u.taken[kind] == nil {
			u.taken[kind] = u.where(kind.takes)
		}
		byResource[resource] = new(big.Int).And(set, u.taken[kind])
		strays.AndNot(strays, u.taken[kind])
	}
	for _, own := range byResource {
		own.Or(own, strays)
	}
	return byResource
}
