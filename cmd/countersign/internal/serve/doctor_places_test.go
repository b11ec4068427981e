package serve

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"countersign/catalog"
	shippedtemplates "countersign/catalog/builtin"
	"countersign/cmd/countersign/internal/serve/config"
	"countersign/cmd/countersign/internal/serve/doctor"
	"countersign/portal/company"
	"countersign/portal/demo"
	. "countersign/portal/portaltest"
)

func TestVariablesAreCheckedForEachTeamAndLocation(t *testing.T) {
	t.Parallel()
	folder, err := fs.Sub(shippedtemplates.FS, "aws-sqs-queue")
	Must(t, err)
	queue, err := catalog.LoadTemplate(folder, "aws-sqs-queue")
	Must(t, err)
	c, err := demo.Company().With(func(c *company.Definition) {
		AddLocations(&c.Environments[2])
		c.Environments[2].Locations[0].Variables = nil
		c.Teams[1].Layer = company.Layer{Key: "teams.search", Variables: map[string]string{"account": ""}}
	})
	Must(t, err)
	everywhere := func(*catalog.Template, string, string) bool { return true }
	expectFindings(t, doctor.Catalog([]*catalog.Template{queue}, c, everywhere),
		"failed: dev for team search, staging for team search, prod for team search, nothing sets account",
		"failed: prod/use1, nothing sets region")
}

func TestAValueThatAnOfferedTemplateRefusesIsAMistakeInTheFile(t *testing.T) {
	t.Parallel()
	write := func(account, catalog string) string {
		text := strings.Replace(sevenLines, "{groups: payments}",
			"{groups: payments, environments: {prod: {variables: {account: "+account+"}}}}", 1)
		file := filepath.Join(t.TempDir(), "countersign.yaml")
		Must(t, os.WriteFile(file, []byte(text+"catalog: "+catalog), 0o600))
		return file
	}
	const mistake = "teams.payments.environments.prod.variables.account: the template aws-sqs-queue cannot use " +
		"this value; correct it (The 12-digit ID of the AWS account)"
	_, err := loadSetup(write("2222", "{templates: aws-sqs-queue}"))
	Contains(t, fmt.Sprint(err), ":3: "+mistake)
	_, err = loadSetup(write("2222", "{templates: mysql-database}"))
	Must(t, err)

	// A reloaded file that follows a branch is checked against the catalog that is in use.
	running, err := loadSetup(write("222222222222", "{templates: aws-sqs-queue}"))
	Must(t, err)
	running.Catalog.Git = &config.Git{}
	Must(t, running.checkAgainstFollowedCatalog(running.Config))
	reloaded, err := loadSetup(write("2222", "{git: {url: rules.git}}"))
	Must(t, err)
	Contains(t, fmt.Sprint(running.checkAgainstFollowedCatalog(reloaded.Config)), mistake, "line 3")
}
