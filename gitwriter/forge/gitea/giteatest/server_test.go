//go:build e2e

package giteatest

import "testing"

func TestDataOutlivesARestart(t *testing.T) {
	s := Start(t)
	s.CreateUser("dev")
	s.CreateOrganisation("acme")
	s.CreateTeam("acme", "payments", "dev").Remove("dev")
	id, _ := s.CreateOAuth2Application("portal", true, "http://127.0.0.1/callback")
	r := s.CreateRepository("acme", "infra", "dev")
	r.Protect("dev")
	r.AddWebhook(s.URL+"/nowhere", "secret")
	if s.Stop(); s.answers() {
		t.Fatal("it still answers")
	}
	s.Restart()
	if branch, _, err := s.As("dev").GetRepoBranch("acme", "infra", "main"); err != nil || !branch.Protected || id == "" || s.Token("dev") == "" {
		t.Fatalf("%+v, %v", branch, err)
	}
}
