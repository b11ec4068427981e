package proposal

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"countersign/catalog"
	"countersign/policy"
	"countersign/portal/internal/textutil"
)

// setExceptions puts the exceptions in the record, so that approvals are bound to them and they survive the loss of the
// database.
func (b *builder) setExceptions() error {
	if b.Action == Delete {
		return nil
	}
	carriedOver := ActiveExceptions(b.proposal.Before().Exceptions, b.Now)
	var asked []catalog.Exception
	for _, e := range b.Terms.Exceptions {
		e = catalog.Exception{
			Rule: strings.TrimSpace(e.Rule), Until: strings.TrimSpace(e.Until), Argument: strings.TrimSpace(e.Argument),
		}
		sameRule := func(other catalog.Exception) bool { return other.Rule == e.Rule }
		if slices.ContainsFunc(asked, sameRule) {
			return invalid("exceptions", "Ask for one exception for each rule.")
		}
		if err := b.checkException(e); err != nil {
			return err
		}
		carriedOver = slices.DeleteFunc(carriedOver, sameRule)
		asked = append(asked, e)
	}
	all := slices.Concat(carriedOver, asked)
	slices.SortFunc(all, func(a, b catalog.Exception) int { return cmp.Compare(a.Rule, b.Rule) })
	b.proposal.Record.Exceptions = all
	b.proposal.Terms.Exceptions = asked
	return nil
}

func (b *builder) checkException(e catalog.Exception) error {
	kind, hasCredential := policy.FindCredential(e.Rule + " " + e.Argument)
	switch {
	case e.Rule == "":
		return invalid("exceptions", "Name the rule that the exception is for.")
	case e.Argument == "":
		return invalid("exceptions", "Say why the rule should not apply: SecOps decide on your argument.")
	case len(e.Rule) > 200 || len(e.Argument) > 4000 || !textutil.Storable(e.Rule+e.Argument):
		return invalid("exceptions", "The argument must be text of at most 4,000 bytes, and the rule's id of at most 200.")
	case hasCredential:
		return invalid("exceptions",
			"The argument seems to hold a credential (%s). Remove it, and rotate it if it is real.", kind)
	case e.End().IsZero():
		return invalid("exceptions", "Give the exception's last day as YYYY-MM-DD.")
	case !e.End().After(b.Now) || e.End().After(b.Now.AddDate(1, 0, 1)):
		return invalid("exceptions", "An exception's last day must be from today to a year ahead.")
	}
	return nil
}

// ActiveExceptions returns the exceptions that have not ended yet.
func ActiveExceptions(exceptions []catalog.Exception, now time.Time) []catalog.Exception {
	return slices.DeleteFunc(slices.Clone(exceptions), func(e catalog.Exception) bool { return !e.End().After(now) })
}

// Granted tells policy what the resource was like when its earlier exceptions were granted, so that they cover nothing
// new. It returns nil if the change carries over no exception. Before holds the resource's objects as the repository
// has them.
func (p *Proposal) Granted(before []policy.Object) *policy.Granted {
	var granted policy.Granted
	for _, held := range p.After().Exceptions {
		askedAgain := slices.ContainsFunc(p.Terms.Exceptions, func(asked catalog.Exception) bool {
			return asked.Rule == held.Rule
		})
		if !askedAgain {
			granted.Rules = append(granted.Rules, held.Rule)
		}
	}
	if len(granted.Rules) == 0 {
		return nil
	}
	granted.Lifetime = Describe(p.Before(), catalog.Environment{}).Lifetime
	granted.Objects = slices.Clone(before)
	for _, edit := range p.HandEdits {
		if edit.Shared {
			continue
		}
		granted.Objects = slices.DeleteFunc(granted.Objects, func(o policy.Object) bool { return o.Path == edit.Path })
		if edit.Old == nil {
			continue
		}
		// If the approved file cannot be parsed, the exception covers nothing in it.
		written, _ := catalog.ObjectsOf(catalog.File{Path: edit.Path, Content: *edit.Old})
		granted.Objects = append(granted.Objects, PolicyObjects(written)...)
	}
	return &granted
}
