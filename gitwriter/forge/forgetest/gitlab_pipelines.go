package forgetest

import (
	"net/http"
	"slices"

	"countersign/gitwriter"
	"countersign/gitwriter/forge"
)

type pipeline struct {
	id     int64
	commit gitwriter.SHA
	// external says that a posted status made it, as the commit had none.
	external bool
}

var gitlabStates = map[forge.StatusState]string{
	forge.StatusPending: "pending", forge.StatusSuccess: "success", forge.StatusFailure: "failed", forge.StatusSkipped: "skipped",
}

func (g *gitLab) statusOf(p *pipeline) string {
	if p == nil {
		return ""
	}
	status := "success"
	for _, s := range g.latest(p.commit) {
		switch {
		case s.pipeline != p.id:
		case s.State == forge.StatusPending:
			return "running"
		case s.State == forge.StatusFailure && !s.Optional:
			status = "failed"
		}
	}
	return status
}

// post puts a status into the pipeline that it names, or else the commit's newest.
func (g *gitLab) post(s *status) (refusal string) {
	var into *pipeline
	for _, p := range g.pipelines {
		if p.commit == s.commit && (s.pipeline == 0 || s.pipeline == p.id) {
			into = p
		}
	}
	if into == nil || (s.job && into.external) {
		into = &pipeline{id: g.nextID(), commit: s.commit, external: !s.job}
		g.pipelines = append(g.pipelines, into)
	}
	s.pipeline = into.id
	latest := g.latest(s.commit)
	switch i := slices.IndexFunc(latest, func(old *status) bool {
		return old.pipeline == s.pipeline && old.Context == s.Context && old.Creator == s.Creator && old.State == forge.StatusPending
	}); {
	case i < 0:
		g.addStatus(s)
	case s.State == forge.StatusPending:
		return "Cannot transition status via :enqueue from :pending"
	default:
		s.ID, s.Created = latest[i].ID, latest[i].Created
		*latest[i] = *s
	}
	g.headPipelines[s.commit] = into
	return ""
}

func (g *gitLab) createStatus(c call) answer {
	pipeline, _ := c.fields["pipeline_id"].(float64)
	s := &status{commit: gitwriter.SHA(c.PathValue("sha")), pipeline: int64(pipeline), CommitStatus: forge.CommitStatus{
		Context: c.text("name"), Description: c.text("description"), URL: c.text("target_url"), Creator: c.login,
	}}
	for state, word := range gitlabStates {
		if word == c.text("state") {
			s.State = state
		}
	}
	if s.State == "" || len([]rune(s.Description)) > 255 {
		return refuse(http.StatusBadRequest, "state or description does not have a valid value")
	}
	if refusal := g.post(s); refusal != "" {
		return refuse(http.StatusBadRequest, refusal)
	}
	return created(object{"id": s.ID})
}

func (g *gitLab) listStatuses(c call) answer {
	var found []object
	for _, s := range g.latest(gitwriter.SHA(c.PathValue("sha"))) {
		found = append(found, object{
			"id": s.ID, "name": s.Context, "status": gitlabStates[s.State], "description": s.Description, "target_url": s.URL,
			"allow_failure": s.Optional, "pipeline_id": s.pipeline, "created_at": s.Created, "author": object{"username": s.Creator},
		})
	}
	return c.page(found)
}
