package iam

import (
	"slices"

	"countersign/policy/access"
)

// A half is one of two permissions that escalate only together.
type half struct {
	at      Place
	action  string
	holders []string
}

func (c *contents) halves(set actionSet) []half {
	var found []half
	for _, d := range c.documents {
		holders := d.holders
		if len(holders) == 0 {
			holders = c.keys // it could be anyone's
		}
		for i, s := range d.Statements {
			if !d.grantsToIdentity() || !s.allows() {
				continue
			}
			if granted, ok := set.grantedBy(s); ok {
				found = append(found, half{d.at(i, "actions"), granted.action.name, holders})
			}
		}
	}
	return found
}

// passRoleWithCompute looks across documents, since a role holds their sum: all
// of the change's, and those elsewhere that grant to the same identity.
func (r *review) passRoleWithCompute(now, related *contents) {
	const danger = "iam:PassRole together with %s lets its holder run any code as the role that is passed."
	passes, computes := now.halves(passesRole), now.halves(createsCompute)
	if len(computes) > 0 && len(passes) > 0 {
		for _, pass := range passes {
			r.add(pass.at, access.High, "escalation", danger, computes[0].action)
		}
		return
	}
	const elsewhere = danger + " %s grants %s to the same identity."
	otherPasses, otherComputes := related.halves(passesRole), related.halves(createsCompute)
	links := slices.Concat(now.links, related.links)
	for _, pass := range passes {
		if other, ok := heldWith(pass, otherComputes, links); ok {
			r.add(pass.at, access.High, "escalation", elsewhere, other.action, other.at.Path, other.action)
		}
	}
	for _, compute := range computes {
		if other, ok := heldWith(compute, otherPasses, links); ok {
			r.add(compute.at, access.High, "escalation", elsewhere, compute.action, other.at.Path, other.action)
		}
	}
	// The change may hold neither half, and still be what brings them together.
	for _, pass := range otherPasses {
		_, already := heldWith(pass, otherComputes, related.links)
		if other, ok := heldWith(pass, otherComputes, links); ok && !already {
			r.add(Source{}.whole(), access.High, "escalation", danger+" The change gives one identity both, from %s and %s.", other.action, pass.at.Path, other.at.Path)
		}
	}
}

// heldWith finds one of the others that some identity holds together with h.
func heldWith(h half, others []half, links []link) (half, bool) {
	holders := holdersOf(h.holders, links)
	for _, other := range others {
		if overlap(holders, holdersOf(other.holders, links)) {
			return other, true
		}
	}
	return half{}, false
}
