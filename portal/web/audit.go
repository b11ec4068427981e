package web

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/gin-gonic/gin"

	"countersign/portal/transport"
	"countersign/portal/web/urls"
	"countersign/portal/workflow"
	"countersign/views"
)

func (s *site) searchAuditLog(c *gin.Context, a workflow.Actor) error {
	ctx := c.Request.Context()
	kinds, err := s.Portal.AuditKinds(ctx, a)
	if err != nil {
		return err
	}
	query, err := transport.ParseQuery[transport.AuditQuery](c.Request.URL.Query())
	if err != nil {
		return err
	}
	page := views.AuditPage{
		Frame:  s.frame(c, a, views.AuditSection),
		Filter: query.AuditFilter(),
		Kinds:  kinds,
		Teams:  s.Portal.Teams(),
		CSVURL: urls.WithQuery(exportURL(c, "/audit/export"), "format", "csv"),
	}
	page.Events, err = s.Portal.AuditLog(ctx, a, page.Filter, 0, c.Query("cursor"))
	page.Refusal = firstBadField(err)
	return renderSearch(c, views.Audit(page), err)
}

func (s *site) exportAuditLog(c *gin.Context, a workflow.Actor) error {
	query, err := transport.ParseQuery[transport.AuditQuery](c.Request.URL.Query())
	if err != nil {
		return err
	}
	export, err := s.Portal.ExportAudit(c.Request.Context(), a, c.Query("format"), query.AuditFilter())
	return s.download(c, export, err)
}

// renderSearch takes the error of a search. If a filter was refused, the page is still drawn, because it says which.
func renderSearch(c *gin.Context, page templ.Component, err error) error {
	switch {
	case err == nil:
		return render(c, http.StatusOK, page)
	case firstBadField(err) != nil:
		return render(c, http.StatusUnprocessableEntity, page)
	}
	return err
}

// exportURL is the address that exports all the pages of the present search.
func exportURL(c *gin.Context, path string) string {
	return urls.WithQuery(path+"?"+c.Request.URL.Query().Encode(), "cursor", "")
}

// download takes the results of starting an export.
func (s *site) download(c *gin.Context, export *workflow.AuditExport, err error) error {
	if err != nil {
		return err
	}
	if err := transport.Download(c.Writer, export.Filename, export.ContentType, export.Stream); err != nil {
		s.logFailure(c, err) // It is too late for an error page.
	}
	return nil
}
