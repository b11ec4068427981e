package web

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strconv"

	"github.com/gin-gonic/gin"

	"countersign/catalog"
	"countersign/portal"
	"countersign/portal/web/form"
	"countersign/views"
)

var errNoTeam = &problem{http.StatusForbidden, "You cannot request this", "None of your teams may use this template. Sign in as a member of one that may, or ask your platform team."}

func (s *site) newRequest(c *gin.Context, a portal.Actor) error {
	t, err := s.Portal.Template(a, c.Param("name"))
	if err != nil {
		return err
	}
	ctx, spec := c.Request.Context(), form.Spec{Fields: t.Fields}
	page := &views.FormPage{Frame: s.frame(c, a, views.CatalogSection), Template: t, Nonce: cmp.Or(c.PostForm("nonce"), rand.Text())}
	if spec.Teams, spec.Environments = s.Portal.Choices(a, t); len(spec.Teams) == 0 || len(spec.Environments) == 0 {
		if c.Request.Method == http.MethodPost {
			return errNoTeam
		}
		return render(c, http.StatusOK, views.CannotRequest(page.Frame, t))
	}
	draft := func(f *form.Form) portal.Draft {
		return portal.Draft{
			Action: portal.Create, Template: t.Name, Team: f.Team.Value(), Environment: f.Environment.Value(),
			Inputs: f.Inputs, Reason: f.Reason.Value(),
		}
	}
	return s.edit(c, editor{
		page: page, spec: spec, initial: form.Prefill(spec, nil, ""),
		preview: func(f *form.Form) (*portal.Preview, error) { return s.Portal.Preview(ctx, a, draft(f)) },
		submit: func(f *form.Form) (*portal.Request, error) {
			// The same form sent twice is one request. Sent again with other answers, it is another.
			key := sha256.Sum256([]byte(page.Nonce + t.Name + c.Request.PostForm.Encode()))
			return s.Portal.Submit(ctx, a, draft(f), fmt.Sprintf("form-%x", key))
		},
	})
}

func (s *site) revise(c *gin.Context, a portal.Actor) error {
	ctx, id := c.Request.Context(), c.Param("id")
	// Read first, so that a revision in between makes the form stale, not the answers.
	r, err := s.Portal.Request(ctx, a, id)
	if err != nil {
		return err
	}
	draft, err := s.Portal.Reopen(ctx, a, id)
	if err != nil {
		return err
	}
	spec := form.Spec{Teams: []string{draft.Team}, Environments: []string{draft.Environment}, Placed: true}
	page := &views.FormPage{Frame: s.frame(c, a, views.RequestsSection), Template: &catalog.Template{}, Revising: r, Revision: r.Revision}
	if draft.Action != portal.Delete {
		if page.Template, err = s.Portal.Template(a, draft.Template); err != nil {
			return err
		}
		spec.Fields = page.Template.Fields
	}
	if draft.Action == portal.Update {
		spec.Existing = draft.Inputs
	}
	if c.Request.Method == http.MethodPost {
		if page.Revision, err = strconv.Atoi(c.PostForm("revision")); err != nil || page.Revision < 1 {
			return errUnreadable
		}
	}
	amendment := func(f *form.Form) portal.Amendment {
		return portal.Amendment{Inputs: f.Inputs, Whole: true, Reason: new(f.Reason.Value()), Revision: page.Revision}
	}
	preview := func(f *form.Form) (*portal.Preview, error) { return s.Portal.PreviewRevision(ctx, a, id, amendment(f)) }
	submit := func(f *form.Form) (*portal.Request, error) {
		revised, refusal := s.Portal.Revise(ctx, a, id, amendment(f))
		if portal.KindOf(refusal) != portal.Conflict {
			return revised, refusal
		}
		now, err := s.Portal.Request(ctx, a, id)
		if err != nil || now.Revision == page.Revision {
			return nil, refusal
		}
		// Having been told, they may submit again on top of the newer revision.
		page.Revision, page.Overtaken = now.Revision, true
		if again, err := preview(f); err == nil && again.Digest == now.Digest && f.Reason.Value() == now.Reason {
			return now, nil // It was their own double click.
		}
		return nil, refusal
	}
	return s.edit(c, editor{page: page, spec: spec, initial: form.Prefill(spec, draft.Inputs, draft.Reason), preview: preview, submit: submit})
}
