package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gin-gonic/gin"

	"countersign/catalog"
	"countersign/portal/company"
	"countersign/portal/proposal"
	"countersign/portal/web/form"
	"countersign/portal/web/urls"
	"countersign/portal/workflow"
	"countersign/views"
)

// changeForm returns the handler of the form that edits, extends, transfers or deletes a resource.
func (s *site) changeForm(purpose form.Purpose) handler {
	return func(c *gin.Context, a workflow.Actor) error {
		base := workflow.Draft{Action: workflow.Update, Resource: c.Param("id")}
		if purpose == form.ToDelete {
			base.Action = workflow.Delete
		}
		wanted := base
		if purpose == form.ToEdit {
			wanted.From = c.Query("from")
			wanted.Terms.Manage = c.Query("manage") == "1"
		}
		restoring := wanted.From
		target, err := s.basketOfForm(c, a)
		if err != nil {
			return err
		}
		if item, editing := target.editedDraft(); editing && item.Resource == base.Resource {
			wanted = item
		}
		prefilled, err := s.Portal.Prefill(c.Request.Context(), a, wanted)
		if err != nil {
			return err
		}
		spec, err := s.fixedScopeSpec(c, a, purpose, prefilled)
		if err != nil {
			return err
		}
		if prefilled.Service == proposal.NoService {
			spec.Service = new("")
		} else {
			spec.Service = new(cmp.Or(prefilled.Service, spec.Resource.Service))
		}
		page := &views.FormPage{
			Frame:     s.frame(c, a, views.InventorySection),
			Action:    urls.WithQuery(c.Request.URL.EscapedPath(), "from", restoring),
			Restoring: restoring,
		}
		h := &formHandler{page: page, spec: spec, values: postedOrPrefilled(c, spec, prefilled.Inputs, ""), basket: target}
		s.opensNewRequest(c, a, h, base)

		// Only an edit posts every setting, so only an edit could undo a change that was made after it was opened.
		if purpose == form.ToEdit {
			page.Base = cmp.Or(target.edited.Draft.Base, prefilled.Base)
			if isPost(c) {
				page.Base = c.PostForm("base")
			}
			if page.Base == "" {
				return errUnreadable
			}
			s.allowResubmitAfterConflict(c, a, h, base)
		}
		return s.serveForm(c, a, h)
	}
}

// allowResubmitAfterConflict handles an edit that is refused because the resource has changed. The page says so and
// shows what the edit would now change. It also takes the resource's new version, so that submitting again works.
func (s *site) allowResubmitAfterConflict(c *gin.Context, a workflow.Actor, h *formHandler, base workflow.Draft) {
	submit := h.submit
	h.submit = func(f *form.Form) (string, error) {
		next, refusal := submit(f)
		if refusal == nil {
			return next, nil
		}
		current, err := s.Portal.Prefill(c.Request.Context(), a, base)
		if err == nil && current.Base != h.page.Base {
			h.page.Base = current.Base
			h.page.ChangedByOthers = true
		}
		return "", refusal
	}
}

// fixedScopeSpec describes the form for a draft whose team and environment are already decided.
func (s *site) fixedScopeSpec(
	c *gin.Context, a workflow.Actor, purpose form.Purpose, d workflow.Draft,
) (form.Spec, error) {
	ctx := c.Request.Context()
	template, err := s.Portal.TemplateOfferedOrHeld(ctx, a, d.Template)
	if err != nil && purpose.AsksSettings() {
		return form.Spec{}, err
	}
	if err != nil {
		// A resource can still be deleted after its template has left the catalog.
		template = &catalog.Template{Name: d.Template, Title: d.Template}
	}
	spec := form.Spec{
		Purpose:         purpose,
		Template:        template,
		Teams:           []string{d.Team},
		Environments:    []string{d.Environment},
		ScopeFixed:      true,
		FixedTransferTo: d.TransferTo,
		Terms:           d.Terms,
		FieldValues:     d.Fields,
		Now:             s.Portal.Now(),
	}
	if d.Location != "" {
		spec.Locations = map[string][]string{d.Environment: {d.Location}}
	}
	place := company.Place{Team: d.Team, Environment: d.Environment, Location: d.Location}
	if d.Action.Adds() {
		spec.Template = s.Portal.WithChoices(template, place)
		return spec, nil
	}
	spec.Existing = d.Inputs
	if purpose == form.ToTransfer {
		spec.TransferChoices, err = s.Portal.ReceivingTeams(ctx, a, d.Resource)
		if err != nil {
			return form.Spec{}, err
		}
		if len(spec.TransferChoices) == 0 && d.TransferTo == "" {
			return form.Spec{}, workflow.InvalidField("transfer_to", views.NoReceivingTeam)
		}
	}
	spec.Resource, err = s.Portal.Resource(ctx, a, d.Resource)
	if err != nil {
		return form.Spec{}, err
	}
	newTeam := cmp.Or(d.TransferTo, c.PostForm(form.TransferName))
	if slices.Contains(spec.TransferChoices, newTeam) {
		place.Team = newTeam
	}
	held, _ := template.Upgrade(spec.Resource.Version, spec.Resource.Inputs) // The preview reports a failure.
	spec.Template = s.Portal.WithChoices(template, place, held)
	if purpose == form.ToTransfer || purpose == form.ToExtend {
		spec.Missing = s.missingSettings(c, a, spec)
	}
	return spec, nil
}

// missingSettings finds the settings that a transfer or an extension cannot do without, by previewing it. Examples are
// an ID that the new team's manifest needs, and a field that a newer version of the template requires.
func (s *site) missingSettings(c *gin.Context, a workflow.Actor, spec form.Spec) []string {
	draft := workflow.Draft{Action: workflow.Update, Resource: spec.Resource.ID, Reason: "To find what is missing."}
	if spec.Purpose == form.ToTransfer && len(spec.TransferChoices) > 0 {
		chosen := c.PostForm(form.TransferName)
		draft.TransferTo = cmp.Or(spec.FixedTransferTo, chosen, spec.TransferChoices[0])
	}
	preview, err := s.Portal.Preview(c.Request.Context(), a, draft)
	if err != nil || preview.Checked {
		return nil // The form's own preview reports any failure.
	}
	var names []string
	for _, problem := range preview.Errors {
		// A path such as rules[0].ports belongs to the setting rules.
		name := problem.Field
		if end := strings.IndexAny(name, ".["); end >= 0 {
			name = name[:end]
		}
		names = append(names, name)
	}
	return names
}
