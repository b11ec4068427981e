package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"countersign/cmd/countersign/doctor"
	. "countersign/portal/portaltest"
)

// TestTheManualsExamplesLoad makes no call: their hosts are made up.
func TestTheManualsExamplesLoad(t *testing.T) {
	for name, value := range map[string]string{
		"OIDC_CLIENT_SECRET": "made-up", "FORGE_TOKEN": "made-up", "FORGE_WEBHOOK_SECRET": "made-up", "SMTP_PASSWORD": "made-up",
		"DATABASE_URL": "postgres://countersign@db.example.com/countersign", "SECOPS_SLACK_URL": "https://chat.example.com/hook",
		"TICKETS_URL": "https://tickets.example.com/hook", "TICKETS_SECRET": "whsec_bWFkZS11cC1tYWRlLXVwLW1hZGUtdXAtbWFkZS11cA==",
	} {
		t.Setenv(name, value)
	}
	manual, err := os.ReadFile("../../docs/configuration.md")
	Must(t, err)
	examples := regexp.MustCompile("(?s)```yaml\n(public_url:.*?)```").FindAllSubmatch(manual, -1)
	if len(examples) < 2 {
		t.Fatalf("found %d examples", len(examples))
	}
	for i, example := range examples {
		file := filepath.Join(t.TempDir(), fmt.Sprint("example-", i+1, ".yaml"))
		Must(t, os.WriteFile(file, example[1], 0o600))
		s, err := loadSite(file)
		Must(t, err)
		repositories, err := s.openRepositories(t.TempDir())
		Must(t, err)
		closeRepositories(repositories)
		if found := doctor.Run(t.Context(), doctor.Catalog(s.templates.Templates(), s.PortalOptions().Environments, s.Offered)); doctor.Tally(found, doctor.Failed) > 0 {
			t.Errorf("example %d: %+v", i+1, found)
		}
	}
}
