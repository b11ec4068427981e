package workflow

import (
	"cmp"
	"fmt"
	"slices"

	"countersign/gitwriter"
	"countersign/policy"
	"countersign/portal/atlantis"
	"countersign/portal/internal/sliceutil"
	"countersign/portal/internal/textutil"
	"countersign/portal/proposal"
	"countersign/portal/rollout"
)

// MaxItems is the most items that one request can hold.
const MaxItems = 500

// CheckItemCount refuses more items than one request can hold. The refusal is about the given field.
func CheckItemCount(field string, count int) error {
	if count <= MaxItems {
		return nil
	}
	return InvalidField(field, fmt.Sprintf("A request can hold at most %d items, counting each part of a bundle. "+
		"Put the rest into another request.", MaxItems))
}

// Item is one action on one resource. A request holds one or more.
type Item struct {
	// Number is what messages and findings call it, from 1. In a preview, the parts of a bundle share their number.
	Number int
	Action Action
	// Resource is the id that the resource has, or will have.
	Resource string
	Template string
	Name     string
	Location string
	// Title reads like "Create SQS queue orders".
	Title      string
	Repository string
	// Service is the service that the resource belongs to afterwards, or "".
	Service string
	Terms   Terms
	// Effects are those of this item alone. If there are several items, Files leaves out the files that they share.
	Effects
	// Policy is the decision on this item alone.
	Policy policy.Decision
	// Landed says that all of the item's change is on the target branch.
	Landed bool
	// Progress is nil unless it has merged, and its resource has Kubernetes objects.
	Progress *Progress
}

// requestItem is an item of a stored request, with how far it has got.
type requestItem struct {
	*proposal.Proposal
	resourceID string
	// step is the step of the item's own change that is under way or comes next. After the last, it stays at that.
	step int
	// inStep says that the item is part of the request's current step.
	inStep bool
	// lastStep is the step of the request that completes the item.
	lastStep int
}

// items lists the request's items, in the requester's order.
func (req *loadedRequest) items() []requestItem {
	items := make([]requestItem, len(req.proposal.Items))
	for i, proposed := range req.proposal.Items {
		items[i] = requestItem{Proposal: proposed, resourceID: resourceID(proposed), step: 1}
	}
	for i, parts := range req.proposal.Parts {
		number := i + 1
		for _, part := range parts {
			item := &items[part.Item]
			item.lastStep = number
			if number < req.Step {
				item.step = min(part.Step+1, len(item.Change.Steps))
			}
			if number == req.Step {
				item.inStep = true
			}
		}
	}
	return items
}

// stepItems lists the items that are part of the current step.
func (req *loadedRequest) stepItems() []requestItem {
	return slices.DeleteFunc(req.items(), func(item requestItem) bool { return !item.inStep })
}

// pendingItems lists the items that the current step or a later one completes.
func (req *loadedRequest) pendingItems() []requestItem {
	return slices.DeleteFunc(req.items(), func(item requestItem) bool { return item.lastStep < req.Step })
}

// stepChange is what the item's step does to the repository.
func (item requestItem) stepChange() gitwriter.Step { return item.Change.Steps[item.step-1] }

// projects lists the Terraform projects that must be applied for the item's step.
func (item requestItem) projects() []atlantis.Project {
	return rollout.ProjectsOf(item.Proposal, item.step)
}

// itemFor returns the request's item for a resource, or nil.
func (req *loadedRequest) itemFor(resource string) *proposal.Proposal {
	found, _ := sliceutil.Find(req.proposal.Items, func(item *proposal.Proposal) bool {
		return resourceID(item) == resource
	})
	return found
}

// onlyItem is for the requests that never have several: Countersign's own, and the approval of a controller's plan.
func (req *loadedRequest) onlyItem() *proposal.Proposal { return req.proposal.Items[0] }

// describeItem says what an item does, without what depends on the moment.
func (p *Portal) describeItem(proposed *proposal.Proposal, decision policy.Decision) Item {
	subject := proposed.Subject()
	item := Item{
		Action: proposed.Action, Resource: resourceID(proposed), Template: subject.Template, Name: subject.Name,
		Location: subject.Location, Title: p.itemTitle(proposed), Repository: proposed.Change.Repository,
		Service: subject.Service, Terms: proposed.Terms, Effects: effectsOf(proposed), Policy: decision,
	}
	item.TransferTo = p.Company().Renames.Present(item.TransferTo)
	return item
}

// wholeEffects returns the effects of a request, given its items.
func wholeEffects(set *proposal.Set, items []Item) Effects {
	if len(items) == 1 {
		return items[0].Effects
	}
	whole := Effects{Summary: set.Summary, Files: set.Files, Steps: set.Steps, TransferTo: items[0].TransferTo}
	for _, item := range items {
		whole.HandEdits = append(whole.HandEdits, item.HandEdits...)
		whole.Data = append(whole.Data, item.Data...)
		whole.Destroys = append(whole.Destroys, item.Destroys...)
	}
	return whole
}

func (p *Portal) itemTitle(proposed *proposal.Proposal) string {
	subject := proposed.Subject()
	label := p.label(subject.Template, subject.Name)
	if proposed.PreviousTeam() != "" {
		return "Transfer " + label + " to team " + subject.Team
	}
	return textutil.Capitalise(string(proposed.Action)) + " " + label
}

// requestTitle reads like "Create SQS queue orders", or like "Create 3 resources: checkout, orders".
func (p *Portal) requestTitle(items []*proposal.Proposal) string {
	if len(items) == 1 {
		return p.itemTitle(items[0])
	}
	return summariseItems(items) + ": " + textutil.SomeOf(itemNames(items))
}

// summariseItems reads like "Create 3 resources".
func summariseItems(items []*proposal.Proposal) string {
	verb := commonValue(items, func(item *proposal.Proposal) string { return string(item.Action) })
	if items[0].PreviousTeam() != "" {
		verb = "transfer"
	}
	return fmt.Sprintf("%s %d resources", textutil.Capitalise(cmp.Or(verb, "change")), len(items))
}

func itemNames(items []*proposal.Proposal) []string {
	return sliceutil.SortedSet(sliceutil.Map(items, func(item *proposal.Proposal) string { return item.Subject().Name }))
}

// commonValue returns the value that all the items have, or "" if they differ.
func commonValue[T any](items []T, valueOf func(T) string) string {
	first := valueOf(items[0])
	if slices.ContainsFunc(items, func(item T) bool { return valueOf(item) != first }) {
		return ""
	}
	return first
}
