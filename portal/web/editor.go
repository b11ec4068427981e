package web

import (
	"errors"
	"net/http"
	"net/url"
	"slices"

	"github.com/gin-gonic/gin"

	"countersign/catalog"
	"countersign/policy"
	"countersign/portal"
	"countersign/portal/web/form"
	"countersign/views"
)

// editor is what differs between the form of a new request and that of a revision.
type editor struct {
	page    *views.FormPage
	spec    form.Spec
	initial url.Values
	preview func(*form.Form) (*portal.Preview, error)
	submit  func(*form.Form) (*portal.Request, error)
}

// edit shows the form, its preview, or the outcome of submitting it.
func (s *site) edit(c *gin.Context, e editor) error {
	values := e.initial
	if c.Request.Method == http.MethodPost {
		values = c.Request.PostForm
	}
	f, err := form.Read(e.spec, values)
	if err != nil {
		return err
	}
	page, status := e.page, http.StatusOK
	page.Form = &f.Form

	var refusal error
	submitting := values.Get("op") == "submit" && !wantsFragment(c)
	if submitting {
		refusal = errIncomplete
		if !f.HasErrors() {
			var r *portal.Request
			if r, refusal = e.submit(f); refusal == nil {
				return redirect(c, views.RequestURL(r.ID))
			}
		}
		if portal.KindOf(refusal) == portal.Unconfirmed {
			return refusal
		}
		p := s.explain(c, refusal)
		status, page.Refusal = p.status, p.message
	}

	if page.Preview, err = e.preview(f); err != nil {
		page.Preview, page.Unavailable = nil, s.explain(c, err).message
	}
	report(f, page, refusal)
	if !submitting {
		f.HushBlanks()
	}
	if wantsFragment(c) {
		return render(c, status, views.PreviewUpdate(*page))
	}
	return render(c, status, views.RequestForm(*page))
}

var errIncomplete = &problem{status: http.StatusUnprocessableEntity, message: "Some answers need correcting."}

// report puts errors beside their fields: the refusal's if it names any, as it saw the repository last, or else the preview's.
func report(f *form.Form, page *views.FormPage, err error) {
	var (
		fields  []catalog.FieldError
		denials []policy.Finding
	)
	if refusal, ok := errors.AsType[*portal.Error](err); ok && len(refusal.Fields) > 0 {
		fields, page.Itemised = refusal.Fields, true
		if refusal.Policy != nil {
			denials = refusal.Policy.Deny
		}
	} else if page.Preview != nil {
		fields, denials, page.Itemised = page.Preview.Errors, page.Preview.Policy.Deny, errors.Is(err, errIncomplete)
	}
	denied := make([]catalog.FieldError, len(denials))
	for i, denial := range denials {
		denied[i] = catalog.FieldError{Field: denial.Field, Message: views.DenialText(denial)}
	}
	_, badAnswers := page.Template.Check(f.Inputs)
	for _, e := range fields {
		if slices.Contains(badAnswers, e) {
			f.Report(e, form.FromAnswers)
		} else if !slices.Contains(denied, e) {
			f.Report(e, form.FromRequest)
		}
	}
	for _, e := range denied {
		f.Report(e, form.FromPolicy)
	}
}
