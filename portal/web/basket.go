package web

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/gin-gonic/gin"

	"countersign/catalog"
	"countersign/portal/basket"
	"countersign/portal/company"
	"countersign/portal/web/form"
	"countersign/portal/web/urls"
	"countersign/portal/workflow"
	"countersign/views"
)

func (s *site) baskets() basket.Service { return basket.New(s.Portal) }

// checkAndSubmit ends a handler by sending the person to a page that previews a draft's items, lets them edit or
// remove some, asks for the reason and the request fields, and submits the request.
func (s *site) checkAndSubmit(c *gin.Context, a workflow.Actor, d workflow.Draft) error {
	return s.startBasket(c, a, basket.Of(d))
}

func (s *site) startBasket(c *gin.Context, a workflow.Actor, b basket.Basket) error {
	id, err := s.baskets().Start(c.Request.Context(), a, b)
	if err != nil {
		return err
	}
	return redirect(c, urls.Basket(id))
}

// reviseItems revises a request by way of a basket.
func (s *site) reviseItems(c *gin.Context, a workflow.Actor, r *workflow.Request) error {
	draft, err := s.Portal.DraftOf(c.Request.Context(), a, r.ID)
	if err != nil {
		return err
	}
	b := basket.Of(draft)
	b.Revises = r.ID
	b.Revision = r.Revision
	return s.startBasket(c, a, b)
}

// unsubmittedBaskets returns none for a fragment, which does not show them.
func (s *site) unsubmittedBaskets(c *gin.Context, a workflow.Actor) []basket.Summary {
	if wantsFragment(c) {
		return nil
	}
	baskets, err := s.baskets().Unsubmitted(c.Request.Context(), a)
	if err != nil {
		s.logFailure(c, err) // The page is still worth showing without them.
	}
	return baskets
}

func (s *site) showBasket(c *gin.Context, a workflow.Actor) error {
	b, err := s.baskets().Get(c.Request.Context(), a, c.Param("id"))
	if err != nil {
		return err
	}
	if b.Request != "" {
		return redirect(c, urls.Request(b.Request))
	}
	return s.renderBasket(c, a, b, nil)
}

// actOnBasket saves the reason and the request fields whichever button was pressed, so that they are never lost.
func (s *site) actOnBasket(c *gin.Context, a workflow.Actor) error {
	ctx := c.Request.Context()
	op, target, _ := strings.Cut(c.PostForm("op"), ":")
	b, err := s.baskets().Get(ctx, a, c.Param("id"))
	switch {
	case err != nil:
		return err
	case b.Request != "" && op == "submit":
		return redirect(c, urls.Request(b.Request))
	case op == "discard":
		if err := s.baskets().Discard(ctx, a, b.ID); err != nil {
			return err
		}
		return redirect(c, "/requests")
	}
	typed := basket.Basket{Reason: c.PostForm("reason"), Fields: form.PostedFields(c.Request.PostForm)}
	b, err = s.baskets().Change(ctx, a, b.ID, func(b *basket.Basket) {
		// A tab in which they were left alone must not undo what was typed in another. But what is submitted is always
		// what the page showed.
		if op == "submit" || typed.JustificationID() != c.PostForm("justification") {
			b.Reason = typed.Reason
			b.Fields = typed.Fields
		}
		if op == "remove" {
			b.Remove(target)
		}
	})
	if err != nil {
		return err
	}
	if op != "submit" {
		return redirect(c, basketButtonTarget(b, op, target, c.PostForm("template")))
	}
	id, refusal := s.baskets().Submit(ctx, a, b, c.PostForm("items"))
	switch {
	case refusal == nil:
		return redirect(c, urls.Request(id))
	case workflow.KindOf(refusal) == workflow.Unconfirmed:
		return refusal
	}
	return s.renderBasket(c, a, b, refusal)
}

// basketButtonTarget is where a button of the basket's page leads.
func basketButtonTarget(b basket.Basket, op, target, template string) string {
	index := b.Index(target)
	switch {
	case op == "add" && template != "":
		var last workflow.Draft
		if len(b.Items) > 0 {
			last = b.Items[len(b.Items)-1].Draft
		}
		return urls.WithQuery(urls.Template(template), basketParam, b.ID, "location", last.Location, "service", last.Service)
	case op == "edit" && index >= 0:
		return urls.WithQuery(formOfItem(b.Items[index].Draft), basketParam, b.ID, itemParam, target)
	case op == "leave":
		return string(views.RequestsSection)
	case op == "show" && index >= 0:
		return urls.AtItem(urls.Basket(b.ID), index+1)
	}
	return urls.Basket(b.ID)
}

func formOfItem(d workflow.Draft) string {
	switch d.Action {
	case workflow.Update:
		return urls.Resource(d.Resource) + "/edit"
	case workflow.Delete:
		return urls.Resource(d.Resource) + "/delete"
	case workflow.Import:
		return urls.WithQuery(urls.Template(d.Template), "action", string(workflow.Import))
	default:
		return urls.Template(d.Template)
	}
}

// renderBasket draws the basket with its preview. Refusal is why it could not be submitted, or nil.
func (s *site) renderBasket(c *gin.Context, a workflow.Actor, b basket.Basket, refusal error) error {
	page := views.BasketPage{Frame: s.frame(c, a, views.RequestsSection), Basket: b, Preview: &workflow.Preview{}}
	page.Here = urls.Basket(b.ID)
	page.Offered = slices.DeleteFunc(slices.Clone(page.Templates), func(t *catalog.Template) bool {
		return b.Team != "" && !s.mayRequest(a, t, b.Team, b.Environment)
	})
	if len(b.Items) > 0 {
		if preview, err := s.baskets().Preview(c.Request.Context(), a, b); err != nil {
			page.PreviewFailure = s.describeError(c, err).message
		} else {
			page.Preview = preview
		}
	}
	values := url.Values{"reason": {b.Reason}}
	for name, value := range b.Fields {
		values.Set(company.FieldPrefix+name, value)
	}
	page.Questions = form.ReadJustification(s.Portal.Company().RequestFields, values, b.Environment)

	status := http.StatusOK
	problems := page.Preview.Errors
	if refusal != nil {
		described := s.describeError(c, refusal)
		status = described.status
		page.Refusal = described.message
		if refused := fieldErrorsOf(refusal); len(refused) > 0 {
			problems = refused
			page.FieldsExplainRefusal = true
		}
	}
	page.Items = s.itemList(c, a, itemsOfBasket(b, page.Preview), b.Team, nil)
	page.AddErrors(problems)
	return render(c, status, views.Basket(page))
}

// itemsOfBasket falls back to what the drafts say if there is no preview, so that the items can still be removed.
func itemsOfBasket(b basket.Basket, preview *workflow.Preview) []workflow.Item {
	if len(preview.Items) == len(b.Items) {
		return preview.Items
	}
	var items []workflow.Item
	for i, item := range b.Items {
		d := item.Draft
		name := cmp.Or(form.Text(d.Inputs["name"]), d.Resource, "Item "+strconv.Itoa(i+1))
		items = append(items, workflow.Item{Number: i + 1, Action: d.Action, Template: d.Template, Name: name, Title: name})
	}
	return items
}
