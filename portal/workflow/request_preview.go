package workflow

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"countersign/catalog"
	"countersign/policy"
	"countersign/portal/internal/textutil"
)

// Preview shows what submitting the draft would do, and stores nothing.
func (p *Portal) Preview(ctx context.Context, a Actor, d Draft) (*Preview, error) {
	assessed, err := p.assessDraft(ctx, a, d, asLastSeen)
	return p.previewOf(d, assessed, err)
}

// previewOf takes the results of assessing a draft. One that was refused before rendering becomes an invalid preview.
func (p *Portal) previewOf(d Draft, a *assessment, err error) (*Preview, error) {
	if refusal, ok := errors.AsType[*Error](err); ok && (refusal.Kind == Invalid || refusal.Kind == Denied) {
		preview := &Preview{Errors: refusal.Fields, Policy: policy.Undecided()}
		if refusal.Policy != nil {
			preview.Policy = *refusal.Policy
		}
		drafts, _ := d.items() // If that fails, the refusal says why.
		for i, draft := range drafts {
			item := p.outlineItem(draft)
			item.Number = i + 1
			preview.Items = append(preview.Items, item)
		}
		return preview, nil
	}
	if err != nil {
		return nil, err
	}
	preview := &Preview{Valid: a.refusal() == nil, Errors: a.fieldErrors(), Policy: policy.Undecided()}
	preview.Unchanged = slices.ContainsFunc(a.problems, func(p problem) bool { return p.reason == ReasonNoChange })
	preview.Items = p.previewItems(a)
	if a.proposal != nil {
		preview.Checked = true
		preview.Policy = a.shownDecision()
		preview.Digest = a.proposal.Change.Digest()
		preview.Effects = wholeEffects(a.proposal, preview.Items)
	}
	keptDataExists := slices.ContainsFunc(a.decision.Warn, func(f policy.Finding) bool { return f.Rule == "data-exists" })
	template := a.items[0].draft.Template
	isOneResource := len(a.items) == 1 && a.sources[0].part == nil
	isPersonal := template != nil && template.ForRequester
	preview.CanImport = isOneResource && !isPersonal &&
		(a.importable || keptDataExists && template != nil && template.Importable)
	return preview, nil
}

func (p *Portal) previewItems(a *assessment) []Item {
	items := make([]Item, len(a.items))
	for i, s := range a.items {
		switch {
		case a.proposal != nil:
			items[i] = p.describeItem(a.built[i], a.itemDecisions[i])
			items[i].Expiry = a.expiries[i]
		case a.built[i] != nil:
			items[i] = p.describeItem(a.built[i], policy.Undecided())
		default:
			items[i] = p.outlineItem(Draft{
				Action: s.draft.Action, Template: s.templateName(), Location: s.draft.Environment.Location,
				Inputs: catalog.Answers{"name": s.name()},
			})
		}
		items[i].Number = a.sources[i].position + 1
	}
	return items
}

// outlineItem describes an item that did not render. Nothing in it has been checked, so it shortens what was typed.
func (p *Portal) outlineItem(d Draft) Item {
	short := func(typed string) string { return Shorten(typed, 100) }
	name, _ := d.Inputs["name"].(string)
	item := Item{
		Action: Action(short(string(cmp.Or(d.Action, Create)))), Resource: short(d.Resource), Template: short(d.Template),
		Name: short(name), Location: short(d.Location), Service: short(d.Service), Policy: policy.Undecided(),
	}
	item.Title = strings.TrimSpace(textutil.Capitalise(string(item.Action)) + " " + p.label(item.Template, item.Name))
	return item
}
