package api

import (
	"context"
	"net/http"

	"countersign/portal"
	"countersign/portal/atlantis"
)

// Plan is what Atlantis will do in the cloud.
type Plan struct {
	Fingerprint string `json:"fingerprint" doc:"An approval names it, as plan."`
	atlantis.Counts
	Warning  string        `json:"warning,omitempty" doc:"Set if it destroys something although the request chose to keep its data."`
	Applied  bool          `json:"applied"`
	Projects []ProjectPlan `json:"projects" nullable:"false"`
}

// ProjectPlan is the part of a plan in one root module.
type ProjectPlan struct {
	Dir string `json:"dir"`
	atlantis.Counts
	Destroyed []string `json:"destroyed" nullable:"false" doc:"The addresses of what it destroys or replaces."`
	Text      string   `json:"text" doc:"Empty if it changes nothing."`
}

func planOf(p *portal.Plan) *Plan {
	if p == nil {
		return nil
	}
	return &Plan{
		Fingerprint: p.Fingerprint, Counts: p.Total(), Warning: p.Warning, Applied: p.Applied,
		Projects: each(p.Projects, func(p portal.ProjectPlan) ProjectPlan {
			return ProjectPlan{Dir: p.Dir, Counts: p.Counts, Destroyed: list(p.Destroyed), Text: p.Text}
		}),
	}
}

// Attempt is an apply that is about to run.
type Attempt struct {
	Repository string `json:"repository" doc:"Its path on the forge, or its name in the portal."`
	Commit     string `json:"commit"`
	Project    string `json:"project" doc:"The root module's folder."`
	Workspace  string `json:"workspace,omitempty"`
	Plan       string `json:"plan" doc:"The fingerprint of this project's plan, as countersign gate works it out."`
	Destroy    int    `json:"destroy" doc:"How many resources the plan destroys."`
}

// Permit lets an attempt go ahead.
type Permit struct {
	Request      string `json:"request"`
	PlanApproved bool   `json:"plan_approved" doc:"False where the plan was made after the approval."`
}

func (s *server) registerGate() {
	route(s, operation(http.MethodPost, "/gate", "gate", "Ask whether an apply is approved", http.StatusForbidden, http.StatusServiceUnavailable),
		func(ctx context.Context, a portal.Actor, in *struct{ Body Attempt }) (Permit, error) {
			permit, err := s.Portal.Gate(ctx, a, portal.Attempt(in.Body))
			return Permit(permit), err
		})
}
