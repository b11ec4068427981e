package web

import (
	"github.com/gin-gonic/gin"

	"countersign/portal/transport"
	"countersign/portal/workflow"
	"countersign/views"
)

func (s *site) showEvidence(c *gin.Context, a workflow.Actor) error {
	query, err := transport.ParseQuery[transport.EvidenceQuery](c.Request.URL.Query())
	if err != nil {
		return err
	}
	page := views.EvidencePage{
		Frame:        s.frame(c, a, views.AuditSection),
		Filter:       query.EvidenceFilter(),
		Teams:        s.Portal.Teams(),
		Environments: s.Portal.Environments(),
		Now:          s.Portal.Now(),
		CSVURL:       exportURL(c, "/audit/report/export"),
	}
	page.Rows, err = s.Portal.EvidenceReport(c.Request.Context(), a, page.Filter, 0, c.Query("cursor"))
	page.Refusal = firstBadField(err)
	return renderSearch(c, views.Evidence(page), err)
}

func (s *site) exportEvidence(c *gin.Context, a workflow.Actor) error {
	query, err := transport.ParseQuery[transport.EvidenceQuery](c.Request.URL.Query())
	if err != nil {
		return err
	}
	export, err := s.Portal.ExportEvidence(c.Request.Context(), a, query.EvidenceFilter())
	return s.download(c, export, err)
}
