package web

import (
	"net/http"
	"slices"

	"github.com/a-h/templ"
	"github.com/gin-gonic/gin"

	"countersign/catalog"
	"countersign/portal/transport"
	"countersign/portal/web/urls"
	"countersign/portal/workflow"
	"countersign/views"
)

func (s *site) listResources(c *gin.Context, a workflow.Actor) error {
	ctx := c.Request.Context()
	query, err := transport.ParseQuery[transport.ResourceQuery](c.Request.URL.Query())
	if err != nil {
		return err
	}
	page := views.InventoryPage{
		ListFrame: s.listFrame(c, a, views.InventorySection, query.Filter()), Query: query.ResourceFilter(),
	}
	page.InvalidRecords, err = s.Portal.InvalidRecords(ctx, a)
	if err != nil {
		return err
	}
	page.SkippedFiles, err = s.Portal.SkippedFiles(ctx, a)
	if err != nil {
		return err
	}
	status := http.StatusOK
	page.Resources, err = s.Portal.Resources(ctx, a, page.Query)
	if err != nil {
		described := s.describeError(c, err)
		status = described.status
		page.Failure = described.message
	}
	return renderPageOrFragment(c, status, views.Inventory(page), views.InventoryUpdate(page))
}

func (s *site) showResource(c *gin.Context, a workflow.Actor) error {
	ctx, id := c.Request.Context(), c.Param("id")
	// The fingerprint is read before the resource, so that a change in between is sent twice and not missed.
	fingerprint, err := s.Portal.ResourceFingerprint(ctx, a, id)
	if err != nil {
		return err
	}
	if wantsFragment(c) && c.Query(urls.SeenParam) == fingerprint {
		return render(c, http.StatusOK, templ.NopComponent)
	}
	resource, err := s.Portal.Resource(ctx, a, id)
	if err != nil {
		return err
	}
	history, err := s.Portal.ResourceHistory(ctx, resource)
	if err != nil {
		return err
	}
	page := views.ResourcePage{
		Frame:       s.frame(c, a, views.InventorySection),
		Now:         s.Portal.Now(),
		Resource:    resource,
		History:     history,
		Fingerprint: fingerprint,
	}
	if template := s.templateOrNil(c, a, resource.Template); template != nil {
		page.Fields = template.Fields
	}
	page.ReceivingTeams, err = s.Portal.ReceivingTeams(ctx, a, id)
	if err != nil {
		return err
	}
	page.Access, err = s.Portal.ResourceAccess(ctx, a, id)
	if err != nil {
		return err
	}
	if !resource.Removed {
		page.Env, err = s.services().EnvOf(ctx, a, id)
		if err != nil {
			return err
		}
	}
	return renderPageOrFragment(c, http.StatusOK, views.Resource(page), views.ResourceUpdate(page))
}

// templateOrNil returns nil if the catalog no longer has the template. Pages then label settings by their names.
func (s *site) templateOrNil(c *gin.Context, a workflow.Actor, name string) *catalog.Template {
	template, _ := s.Portal.TemplateOfferedOrHeld(c.Request.Context(), a, name)
	return template
}

func (s *site) showGraph(c *gin.Context, a workflow.Actor) error {
	frame, err := s.listFrameFromQuery(c, a, views.InventorySection)
	if err != nil {
		return err
	}
	// A graph is always of one team: by default the actor's own, or else the first that they may see.
	if teams := slices.Concat(a.Teams, frame.Teams); frame.Filter.Team == "" && len(teams) > 0 {
		frame.Filter.Team = teams[0]
	}
	graph, err := s.Portal.Graph(c.Request.Context(), a, frame.Filter)
	if err != nil {
		return err
	}
	page := views.GraphPage{ListFrame: frame, Graph: graph}
	return renderPageOrFragment(c, http.StatusOK, views.Graph(page), views.GraphUpdate(page))
}

func (s *site) listExceptions(c *gin.Context, a workflow.Actor) error {
	frame, err := s.listFrameFromQuery(c, a, views.InventorySection)
	if err != nil {
		return err
	}
	exceptions, err := s.Portal.Exceptions(c.Request.Context(), a, frame.Filter)
	if err != nil {
		return err
	}
	page := views.ExceptionsPage{ListFrame: frame, Exceptions: exceptions}
	return renderPageOrFragment(c, http.StatusOK, views.Exceptions(page), views.ExceptionsUpdate(page))
}
