package api

import (
	"github.com/danielgtaylor/huma/v2"

	"countersign/policy"
	"countersign/portal/internal/sliceutil"
	"countersign/portal/workflow"
)

// Item is one action on one resource. A request holds one or more.
type Item struct {
	Number     int             `json:"number" doc:"What messages call it, from 1. In a preview, a bundle's parts share one."`
	Action     workflow.Action `json:"action"`
	Resource   string          `json:"resource" doc:"The id that the resource has, or will have."`
	Template   string          `json:"template"`
	Name       string          `json:"name"`
	Location   string          `json:"location,omitempty"`
	Service    string          `json:"service,omitempty" doc:"The service that the resource belongs to afterwards."`
	Title      string          `json:"title"`
	Repository string          `json:"repository"`
	// Effects and Policy are nil for a request's only item, since the request's own say the same.
	*Effects
	Policy   *policy.Decision `json:"policy,omitempty" doc:"The decision on this item alone, if there are several."`
	Landed   bool             `json:"landed" doc:"All of its change is on the target branch."`
	Progress *Progress        `json:"progress,omitempty" doc:"How far it has got in its cluster, once merged."`
}

// TransformSchema keeps the members of Effects from being required, since a request's only item lacks them.
func (Item) TransformSchema(_ huma.Registry, schema *huma.Schema) *huma.Schema {
	schema.Required = []string{"number", "action", "resource", "template", "name", "title", "repository", "landed"}
	return schema
}

func itemsOf(items []workflow.Item) []Item {
	converted := sliceutil.Map(items, outlineOf)
	if len(items) == 1 {
		return converted
	}
	for i, item := range items {
		converted[i].Effects = new(effectsOf(item.Effects, item.Policy))
		converted[i].Policy = &item.Policy
	}
	return converted
}

func outlineOf(item workflow.Item) Item {
	return Item{
		Number:     item.Number,
		Action:     item.Action,
		Resource:   item.Resource,
		Template:   item.Template,
		Name:       item.Name,
		Location:   item.Location,
		Service:    item.Service,
		Title:      item.Title,
		Repository: item.Repository,
		Landed:     item.Landed,
		Progress:   progressOf(item.Progress),
	}
}

// workflowItems keeps nil, which means that no items were given, apart from an empty list.
func workflowItems(items []Draft) []workflow.Draft {
	if items == nil {
		return nil
	}
	return sliceutil.Map(items, Draft.workflowDraft)
}

// checkItemCount refuses a list of items that is empty or too long.
func checkItemCount(items []Draft) error {
	if items != nil && len(items) == 0 {
		return workflow.InvalidField("items", "The list of items is empty. Give at least one.")
	}
	return workflow.CheckItemCount("items", len(items))
}
