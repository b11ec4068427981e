package serve

import (
	"testing"

	"countersign/cmd/countersign/internal/serve/config"
	"countersign/cmd/countersign/internal/serve/doctor"
	"countersign/gitwriter/forge/forgetest"
	"countersign/gitwriter/gittest"
	"countersign/portal/workflow"
)

func TestEachForgeGroupIsReadOnEachForge(t *testing.T) {
	t.Parallel()
	gitLab, gitHub := forgetest.NewGitLab(t, gittest.New(t)), forgetest.NewGitHub(t, gittest.New(t))
	gitLab.JoinGroup("acme/security", "member")
	repositories := []workflow.Repository{
		{Name: "infra", Forge: gitLab.NewForge()}, {Name: "stacks", Forge: gitHub.NewForge()},
	}
	naming := func(names ...string) []config.NamedGroup {
		return []config.NamedGroup{{Group: config.Group{ForgeGroups: names}, Key: "approvers.secops"}}
	}
	expectFindings(t, doctor.ForgeGroups(naming(), repositories))
	expectFindings(t, doctor.ForgeGroups(naming("acme/security"), repositories[:1]), "ok: 1 group can be read")
	expectFindings(t, doctor.ForgeGroups(naming("acme/security", "acme/absent"), repositories),
		"failed: For the repository infra, the group acme/absent does not exist",
		"warning: For the repository stacks, the group acme/security does not exist")
}
