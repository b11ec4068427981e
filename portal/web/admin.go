package web

import (
	"net/http"
	"strconv"

	"github.com/gin-gonic/gin"

	"countersign/portal/workflow"
	"countersign/views"
)

func (s *site) showAdmin(c *gin.Context, a workflow.Actor) error {
	// The jobs come first. The workflow gives them only to admins, so nobody else can make the checks run.
	jobs, err := s.Portal.StuckJobs(c.Request.Context(), a)
	if err != nil {
		return err
	}
	page := views.AdminPage{Frame: s.frame(c, a, views.AdminSection), Jobs: jobs, Retried: c.Query("retried") != ""}
	if wantsFragment(c) {
		return render(c, http.StatusOK, views.StuckJobs(page))
	}
	page.WithoutTeam, err = s.Portal.Resources(c.Request.Context(), a, workflow.ResourceFilter{WithoutTeam: true})
	if err != nil {
		return err
	}
	page.Transferable = map[string]bool{}
	for _, resource := range page.WithoutTeam.Items {
		teams, err := s.Portal.ReceivingTeams(c.Request.Context(), a, resource.ID)
		if err != nil {
			return err
		}
		page.Transferable[resource.ID] = len(teams) > 0
	}
	if s.Checks != nil {
		page.Checks = s.Checks(c.Request.Context())
	}
	return render(c, http.StatusOK, views.Admin(page))
}

func (s *site) retryJob(c *gin.Context, a workflow.Actor) error {
	id, err := strconv.ParseInt(c.PostForm("job"), 10, 64)
	if err != nil {
		return errUnreadable
	}
	if err := s.Portal.RetryJob(c.Request.Context(), a, id); err != nil {
		return err
	}
	return redirect(c, string(views.AdminSection)+"?retried=1")
}
