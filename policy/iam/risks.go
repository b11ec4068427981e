package iam

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// A review gathers the risks of one change.
type review struct {
	account string
	risks   []Risk
}

func (r *review) add(at Place, severity Severity, code, format string, args ...any) {
	r.risks = append(r.risks, Risk{Place: at, Code: code, Severity: severity, Message: fmt.Sprintf(format, args...)})
}

func (r *review) document(d Document) {
	for i, s := range d.Statements {
		if !s.allows() || r.negations(d.Source, i, s) {
			continue
		}
		for n := range s.Actions {
			r.action(d, i, s, n)
		}
		if d.grantsToIdentity() {
			// In a resource's own policy, * means that resource alone.
			r.resources(d.at(i, "resources"), s)
		}
		for _, principal := range s.Principals {
			r.principal(d.at(i, "principals"), s, principal)
		}
	}
}

func (r *review) negations(source Source, i int, s Statement) bool {
	const format = "Allow with %s grants everything that it does not list."
	if s.NotAction {
		r.add(source.at(i, "actions"), Critical, "negated_allow", format, "NotAction")
	}
	if s.NotResource {
		r.add(source.at(i, "resources"), Critical, "negated_allow", format, "NotResource")
	}
	if s.NotPrincipal {
		r.add(source.at(i, "principals"), Critical, "negated_allow", format, "NotPrincipal")
	}
	return s.NotAction || s.NotResource || s.NotPrincipal
}

func (r *review) action(d Document, i int, s Statement, n int) {
	at, pattern, spelt := d.at(i, "actions"), s.Actions[n], s.spelt[n]
	service, name, _ := strings.Cut(pattern, ":")
	switch {
	case hasWildcard(service):
		r.add(at, Critical, "wildcard_action", "%s allows actions in any service.", quote(spelt))
	case hasWildcard(name) && !hasWord(name):
		r.add(at, Critical, "wildcard_action", "%s allows all or most actions in %s.", quote(spelt), service)
	case d.grantsToIdentity():
		r.power(at, s, pattern, spelt)
	case d.Type == Resource:
		r.sharing(at, s, pattern, spelt)
	}
}

// power reports what an action lets a role do beyond using a resource.
func (r *review) power(at Place, s Statement, pattern, spelt string) {
	if name, ok := escalating.reachedBy(pattern); ok {
		r.add(at, Critical, "escalation", "%s lets its holder gain permissions that nobody approved.", naming(spelt, name))
		return
	}
	if name, ok := passesRole.reachedBy(pattern); ok {
		r.otherRoles(at, s, "pass_role", naming(spelt, name)+" hands the permissions of %s to an AWS service.")
	} else if strings.HasPrefix(pattern, "iam:") && !readsIAM.contains(pattern) {
		r.add(at, High, "changes_iam", "%s can change IAM.", quote(spelt))
	}
	if name, ok := assumesRole.reachedBy(pattern); ok {
		r.otherRoles(at, s, "assume_role", naming(spelt, name)+" gives its holder the permissions of %s.")
	}
	if name, ok := readsSecret.reachedBy(pattern); ok {
		r.secrets(at, s, naming(spelt, name), name)
	}
	r.sharing(at, s, pattern, spelt)
}

// naming quotes an action as typed, with the action that a wildcard in it reaches.
func naming(spelt, reached string) string {
	if hasWildcard(spelt) {
		return fmt.Sprintf("%s includes %s, which", quote(spelt), reached)
	}
	return quote(spelt)
}

func (r *review) otherRoles(at Place, s Statement, code, format string) {
	for _, resource := range s.Resources {
		if hasWildcard(resource) || strings.Contains(resource, "${") {
			r.add(at, Critical, "escalation", format, "any role that matches "+quote(resource))
		} else {
			r.add(at, High, code, format, quote(resource))
		}
	}
}

func (r *review) secrets(at Place, s Statement, subject, action string) {
	at.Element = "resources"
	for _, resource := range s.Resources {
		parsed, _ := parseARN(resource)
		// Secrets Manager ends each secret's ARN with six random characters.
		many := hasWildcard(strings.TrimSuffix(parsed.resource, "-??????"))
		if many && strings.HasPrefix(action, parsed.service+":") {
			r.add(at, High, "broad_secret_read", "%s can read the secrets behind everything that matches %s.", subject, quote(resource))
		}
	}
}

func (r *review) sharing(at Place, s Statement, pattern, spelt string) {
	name, ok := sharing.reachedBy(pattern)
	// A bucket's settings are out of reach of a statement about its objects.
	reachesSettings := slices.ContainsFunc(s.Resources, func(resource string) bool {
		return !strings.HasPrefix(name, "s3:") || !strings.Contains(resource, "/")
	})
	if ok && reachesSettings {
		r.add(at, High, "shares_resource", "%s lets its holder open the resource to others.", naming(spelt, name))
	}
}

func (r *review) resources(at Place, s Statement) {
	scoped := slices.IndexFunc(s.Actions, func(action string) bool { return !unscoped.contains(action) })
	if scoped < 0 {
		return
	}
	for _, resource := range s.Resources {
		switch parsed, _ := parseARN(resource); parsed.breadth() {
		case everything:
			r.add(at, Critical, "wildcard_resource", "%s allows %s on every resource of its kind.", quote(resource), quote(s.spelt[scoped]))
		case loose:
			r.add(at, High, "broad_resource", "%s can match resources that belong to others.", quote(resource))
		case narrow:
		}
	}
}

var (
	// administrative matches AWS's own policies that grant all of a service, or more.
	administrative = regexp.MustCompile(`(?i):aws:policy/.*(?:admin|poweruser|fullaccess)`)
	unbounded      = regexp.MustCompile(`(?i):aws:policy/AdministratorAccess$`)
)

func (r *review) identity(id Identity) {
	at := Source{Path: id.Path, Object: id.Object}.whole()
	if (id.Kind == "Role" || id.Kind == "User") && (id.Boundary == "" || unbounded.MatchString(id.Boundary)) {
		r.add(at, Critical, "no_boundary", "%s has no permissions boundary that limits it.", id.Object)
	}
	for _, policy := range id.ManagedPolicies {
		if administrative.MatchString(policy) {
			r.add(at, Critical, "admin_policy", "The managed policy %s grants administrative access.", quote(policy))
		} else {
			r.add(at, High, "managed_policy", "The managed policy %s grants permissions that can change without review here.", quote(policy))
		}
	}
}

// removedDenies reports each Deny that no longer holds in full. One that goes
// with its role or queue widens nothing, but a managed policy binds others.
func (r *review) removedDenies(old, now *contents) {
	for _, d := range old.documents {
		if !now.objects[d.Object] && d.Type != Managed {
			continue
		}
		for _, s := range d.Statements {
			if s.Effect == "Deny" && !stillDenied(d, s, now.documents) {
				r.add(d.whole(), High, "removed_deny", "The change removes or narrows a Deny of %s.", quote(strings.Join(s.spelt, ", ")))
			}
		}
	}
}

func stillDenied(from Document, old Statement, documents []Document) bool {
	var actions []string
	for _, d := range documents {
		if d.Object != from.Object || d.Type != from.Type {
			continue
		}
		for _, s := range d.Statements {
			if !deniesInSameScope(s, old) {
				continue
			}
			if old.NotAction && coversAll(old.Actions, s.Actions) {
				return true
			}
			actions = append(actions, s.Actions...)
		}
	}
	return !old.NotAction && coversAll(actions, old.Actions)
}

// deniesInSameScope reports whether s denies its actions wherever old denied its own.
func deniesInSameScope(s, old Statement) bool {
	wider, narrower := s.Resources, old.Resources
	if old.NotResource {
		wider, narrower = narrower, wider
	}
	return s.Effect == "Deny" && s.NotAction == old.NotAction && s.NotResource == old.NotResource && s.NotPrincipal == old.NotPrincipal &&
		coversAll(wider, narrower) && slices.Equal(s.Principals, old.Principals) &&
		(len(s.Conditions) == 0 || reflect.DeepEqual(s.Conditions, old.Conditions))
}

func coversAll(patterns, items []string) bool {
	return !slices.ContainsFunc(items, func(item string) bool { return !covered(patterns, item) })
}
