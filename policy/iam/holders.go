package iam

import (
	"cmp"
	"slices"
	"strings"
)

// IdentityKeys names the roles, users and groups that the objects define or
// attach to, and the account's own managed policies, which join one resource's
// statements to another's role. A key reads role/orders-worker: lower case, with
// no path or account. Resources that share a key belong in each other's Related.
func IdentityKeys(objects []Object) []string { return collect(objects).identityKeys() }

func (c *contents) identityKeys() []string {
	return slices.Compact(slices.Sorted(slices.Values(c.keys)))
}

// A link says that its holders may do whatever its sources allow: a role and
// the policies attached to it, or users and their groups.
type link struct{ holders, sources []string }

// key takes a name or an ARN. IAM's names are unique whatever their path and case.
func key(noun, name string) string {
	return noun + "/" + strings.ToLower(name[strings.LastIndex(name, "/")+1:])
}

func keys(noun string, names ...string) []string {
	var found []string
	for _, name := range names {
		if name != "" && !strings.Contains(name, ":aws:policy/") {
			found = append(found, key(noun, name))
		}
	}
	return found
}

// mentioned reads the fields role, roles, roleRef and roleRefs, and likewise for other nouns.
func mentioned(noun string, spec map[string]any) []string {
	var found []string
	for _, suffix := range []string{"", "s", "Ref", "Refs"} {
		for _, value := range list(spec[noun+suffix]) {
			found = append(found, keys(noun, cmp.Or(text(value), referenced(value)))...)
		}
	}
	return found
}

// addHolders returns the keys of whoever holds an object's documents. names are
// what the object is called, in the cloud and by other objects.
func (c *contents) addHolders(kind string, names []string, spec map[string]any) []string {
	var own []string
	if kind == "Role" || kind == "User" || kind == "Group" || kind == "Policy" {
		own = keys(strings.ToLower(kind), names...)
	}
	users, groups := mentioned("user", spec), mentioned("group", spec)
	holders := slices.Concat(own, mentioned("role", spec), users, groups)
	policies := keys("policy", attachedPolicies(spec)...)
	c.keys = slices.Concat(c.keys, holders, policies)
	c.links = append(c.links, link{own, own}, link{holders, policies})
	if strings.HasSuffix(kind, "Membership") {
		c.links = append(c.links, link{users, groups})
	}
	return holders
}

// holdersOf follows links from some keys to everyone who gains what those hold.
func holdersOf(start []string, links []link) []string {
	found := slices.Clone(start)
	for i := 0; i < len(found); i++ {
		for _, l := range links {
			if !slices.Contains(l.sources, found[i]) {
				continue
			}
			for _, holder := range l.holders {
				if !slices.Contains(found, holder) {
					found = append(found, holder)
				}
			}
		}
	}
	return found
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(s string) bool { return slices.Contains(b, s) })
}
