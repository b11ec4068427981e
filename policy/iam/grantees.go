package iam

import (
	"slices"
	"strings"

	"countersign/policy/access"
)

// rulesByGrantee gathers the statements that bear on each identity or principal, by its name in words.
func (c *contents) rulesByGrantee(u *universe) map[string]rules {
	byGrantee := map[string]rules{}
	for _, d := range c.documents {
		switch d.Type {
		case Inline, Managed:
			for _, grantee := range c.grantees(d.holders, d.Source) {
				for _, s := range d.Statements {
					byGrantee[grantee] = append(byGrantee[grantee], rule{s, u.of(s), limitWords(s)})
				}
			}
		case Resource:
			addPrincipals(byGrantee, d, u)
		case Trust:
		}
	}
	return byGrantee
}

// grantees names the identities that gain what some keys hold or, if none is known, what holds it.
func (c *contents) grantees(holders []string, source Source) []string {
	var identities, policies []string
	for _, key := range holdersOf(holders, c.links) {
		if strings.HasPrefix(key, "policy/") {
			policies = append(policies, "whoever has "+c.words(key))
		} else {
			identities = append(identities, c.words(key))
		}
	}
	if len(identities) == 0 {
		identities = policies
	}
	if len(identities) == 0 {
		return []string{"whoever has " + strings.TrimPrefix(source.Name+" of "+source.Object, " of ")}
	}
	return slices.Compact(slices.Sorted(slices.Values(identities)))
}

// addPrincipals reads a resource's own policy, in which * means that resource.
func addPrincipals(byGrantee map[string]rules, d Document, u *universe) {
	var named []Principal
	for _, s := range d.Statements {
		if s.allows() {
			named = append(named, admitted(s)...)
		}
	}
	for i, principal := range named {
		if slices.Index(named, principal) < i {
			continue
		}
		grantee := principalWords(principal)
		for _, s := range d.Statements {
			applies := slices.Contains(admitted(s), principal) && s.allows() ||
				!s.allows() && !s.NotPrincipal && (slices.Contains(s.Principals, principal) || slices.Contains(s.Principals, anyone))
			if !applies {
				continue
			}
			if slices.Contains(s.Resources, "*") {
				s.Resources = []string{d.Object}
			}
			byGrantee[grantee] = append(byGrantee[grantee], rule{s, u.of(s), limitWords(s)})
		}
	}
}

var anyone = Principal{"AWS", "*"}

// admitted reads NotPrincipal as anyone, whose exceptions the condition names.
func admitted(s Statement) []Principal {
	if s.NotPrincipal {
		return []Principal{anyone}
	}
	return s.Principals
}

// attachments lists the managed policies that are attached, and whose statements are not in the change.
func (c *contents) attachments() []access.Scope {
	var scopes []access.Scope
	for _, id := range c.identities {
		for _, policy := range id.ManagedPolicies {
			if c.defines(policy) {
				continue
			}
			scope := access.Scope{Service: "AWS", Resource: policy, Level: access.Unknown, Verb: "do what is allowed by", Target: policy}
			if administrative.MatchString(policy) {
				scope.Level = access.Admin
			}
			for _, scope.Grantee = range c.grantees(id.holders, Source{Object: id.Object}) {
				scopes = append(scopes, scope)
			}
		}
	}
	return scopes
}

func compareAttachments(side *access.Side, ours, theirs *contents) {
	kept := theirs.attachments()
	for _, scope := range ours.attachments() {
		if !slices.Contains(kept, scope) {
			side.Grant(scope, "managed policy")
		}
	}
}
