package display

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/policy"
	"countersign/policy/access"
	"countersign/portal/web/format"
	"countersign/portal/workflow"
)

const (
	// maxOpenItems is the most items that all start expanded on a request's page. In a basket none do, because they
	// would push the rest of its form out of sight.
	maxOpenItems = 3
	// itemsInFull is how many items have their settings and files on one page. The others link to theirs.
	itemsInFull = 25
	// warningsPerRule is how many warnings of one rule a summary shows before it collapses the rest.
	warningsPerRule = 3
	// permissionsShown is how many permissions of one kind a summary shows before it collapses the rest.
	permissionsShown = 20
)

// Item is one of a request's items, ready to draw.
type Item struct {
	workflow.Item
	Change Change
	// InFull says that the page has its settings and files, and Open that they start expanded.
	InFull, Open bool
	// Errors are what stops it from being submitted.
	Errors []string

	// kind is its template's title.
	kind string
}

// Items lays out items. Each one's change takes the team and the request from base. Chosen is the number of an item
// that the reader has asked to see, or 0.
func Items(items []workflow.Item, base Change, templates map[string]*catalog.Template, chosen int) []Item {
	if chosen > len(items) {
		chosen = 0
	}
	list := make([]Item, len(items))
	for i, item := range items {
		change := base
		change.Effects = item.Effects
		change.Action = item.Action
		change.Decision = item.Policy
		change.Terms = item.Terms
		change.IDPrefix = fmt.Sprintf("item-%d-", i+1)
		change.ItemTitle = item.Title
		kind := item.Template
		if template := templates[item.Template]; template != nil {
			change.Fields = template.Fields
			kind = template.Title
		}
		list[i] = Item{
			Item: item, Change: change, kind: kind,
			InFull: i/itemsInFull == max(0, chosen-1)/itemsInFull,
			Open:   (base.Request != nil && len(items) <= maxOpenItems) || i+1 == chosen,
		}
	}
	return list
}

// Flags point out what a reader must not miss about an item, even if they do not expand it.
func (item Item) Flags() (flags []Badge) {
	c := item.Change
	flag := func(applies bool, tone Tone, label string) {
		if applies {
			flags = append(flags, Badge{Label: label, Tone: tone})
		}
	}
	hasRisk := func(severity access.Severity) bool {
		return slices.ContainsFunc(c.Decision.Access.Risks, func(risk access.Risk) bool { return risk.Severity == severity })
	}
	flag(len(c.Decision.Deny) > 0, Bad, "Denied")
	flag(len(c.Destroys) > 0, Bad, "Destroys data")
	flag(c.DestroysOnExpiry() && c.LifetimeText() != "", Bad, "Destroys data on expiry")
	flag(hasRisk(access.High), Bad, "High risk")
	flag(hasRisk(access.Medium) && !hasRisk(access.High), Warn, "Medium risk")
	flag(len(c.ExceptionsUsed()) > 0, Warn, "Exception")
	flag(len(c.HandEdits) > 0, Warn, "Undoes hand edits")
	flag(len(c.HandWritten.Losses()) > 0, Warn, "Loses settings")
	flag(len(c.Warnings()) > 0, Warn, format.Count(len(c.Warnings()), "warning"))
	flag(c.TransferTo != "", Info, "Moves to team "+c.TransferTo)
	flag(c.Terms.Manage, Info, "Becomes managed")
	flag(c.LifetimeText() != "" || c.Expiry != nil, Info, "Lifetime")
	flag(c.Upgrade != nil, Info, "Upgrade")
	flag(c.grantsAccess(), Quiet, "Grants access")
	return flags
}

// Status says how far an item has got. Its label is "" until part of the request has merged.
func (item Item) Status() Badge {
	r := item.Change.Request
	switch {
	case item.Progress != nil && item.Progress.Watched:
		return ProgressBadge(item.Progress)
	case item.Landed:
		return StateBadge(workflow.Merged)
	case r == nil || r.StepsMerged == 0:
		return Badge{}
	case r.State.Finished():
		return Badge{"Not merged", Quiet, "ban"}
	}
	return Badge{"Not merged yet", Quiet, "circle"}
}

// SummaryText says what a change does. For several items it counts them, as in "Create: 2 × SQS queue, 1 × IAM role."
func (c Change) SummaryText() string {
	if len(c.Items) == 0 {
		return c.Summary
	}
	var sentences []string
	for _, action := range []workflow.Action{workflow.Create, workflow.Import, workflow.Update, workflow.Delete} {
		counts := map[string]int{}
		for _, item := range c.Items {
			if item.Action == action {
				counts[item.kind]++
			}
		}
		var kinds []string
		for _, kind := range slices.Sorted(maps.Keys(counts)) {
			kinds = append(kinds, fmt.Sprintf("%d × %s", counts[kind], kind))
		}
		if kinds != nil {
			sentences = append(sentences, format.Capitalize(string(action))+": "+strings.Join(kinds, ", ")+".")
		}
	}
	return strings.Join(sentences, " ")
}

// Repositories lists the repositories that items go to, each once.
func Repositories(items []workflow.Item) (names []string) {
	for _, item := range items {
		if !slices.Contains(names, item.Repository) {
			names = append(names, item.Repository)
		}
	}
	return names
}

// PartlyMergedText says how far a request has got, if some of its items have merged and others have not.
func PartlyMergedText(r *workflow.Request) string {
	var landed, waiting []workflow.Item
	for _, item := range r.Items {
		if item.Landed {
			landed = append(landed, item)
		} else {
			waiting = append(waiting, item)
		}
	}
	if len(landed) == 0 || len(waiting) == 0 {
		return ""
	}
	rest := "Still to merge"
	if r.State.Finished() {
		rest = "Not merged"
	}
	describe := func(items []workflow.Item) string {
		return format.Count(len(items), "item") + " in " + english.WordSeries(Repositories(items), "and")
	}
	return fmt.Sprintf("Merged: %s. %s: %s.", describe(landed), rest, describe(waiting))
}

// FilesBesideItems leaves out of a list of diffs those that one of the change's items shows exactly.
func (c Change) FilesBesideItems(files []gitwriter.FileDiff) []gitwriter.FileDiff {
	type diff struct {
		path, before, after string
		isNew, isDeleted    bool
	}
	keyOf := func(f gitwriter.FileDiff) diff {
		return diff{f.Path, textOf(f.Old), textOf(f.New), f.Old == nil, f.New == nil}
	}
	shown := map[diff]bool{}
	for _, item := range c.Items {
		ofItem := item.Files
		if len(item.Steps) > 0 {
			ofItem = nil
		}
		for _, step := range item.Steps {
			ofItem = append(ofItem, step.Files...)
		}
		for _, f := range ofItem {
			shown[keyOf(f)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(f gitwriter.FileDiff) bool { return shown[keyOf(f)] })
}

// AboutItems returns a decision's findings, each with the name of its item in front if the change has several.
func (c Change) AboutItems(findings []policy.Finding) []policy.Finding {
	named := slices.Clone(findings)
	for i, f := range named {
		if f.Item >= 1 && f.Item <= len(c.Items) {
			item := c.Items[f.Item-1]
			named[i].Message = fmt.Sprintf("Item %d (%s): %s", f.Item, cmp.Or(item.Name, item.Title), f.Message)
		}
	}
	return named
}

// CountShown says how many of a list of permissions to show at once. Only a summary of several items collapses any.
func (c Change) CountShown(permissions int) int {
	if len(c.Items) <= 1 {
		return permissions
	}
	return min(permissions, permissionsShown)
}

// SplitWarnings separates the warnings to show from those that only repeat a rule for yet another item.
func (c Change) SplitWarnings() (shown, repeats []policy.Finding) {
	counts := map[string]int{}
	for _, warning := range c.AboutItems(c.Warnings()) {
		counts[warning.Rule]++
		if len(c.Items) > 0 && counts[warning.Rule] > warningsPerRule {
			repeats = append(repeats, warning)
		} else {
			shown = append(shown, warning)
		}
	}
	return shown, repeats
}
