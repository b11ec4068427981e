// Package demo is the made-up company that "countersign demo" runs for, and that many tests use.
//
// This file has its people, teams and environments. repository.go creates its git repository, with a few resources,
// and requests.go opens its sample requests.
package demo

import (
	"time"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/policy"
	"countersign/portal/company"
	"countersign/portal/workflow"
)

// The repository's name in the portal, and its target branch.
const (
	Repository = "infra"
	Branch     = "main"
)

// Author is the author of the portal's commits.
var Author = gitwriter.Signature{Name: "Countersign", Email: "countersign@example.com"}

// Teams are the company's teams.
var Teams = []catalog.Team{{Name: "payments", Namespace: "payments"}, {Name: "search", Namespace: "search"}}

// Environments use the account numbers that AWS keeps for documentation.
var Environments = []catalog.Environment{
	environment("dev", "111122223333"),
	environment("staging", "555555555555"),
	environment("prod", "777788889999"),
}

// Company returns the teams and environments, with Accounts as their only members.
func Company() *company.Company {
	c := company.Plain(Teams, Environments)
	c.Members = workflow.MembersAmong(Accounts)
	c.Emergency = company.Emergency{
		OnCall: onCallGroup, Templates: []string{"kubernetes-namespace-access", "aws-account-access"},
		MaxLifetime: 4 * time.Hour,
	}
	return c
}

// Accounts are the people whom a visitor can sign in as.
var Accounts = []workflow.Actor{
	dev1,
	dev2,
	{Person: person("secops1", []string{"payments"}, []string{policy.SecOps})},
	secops2,
	{Person: person("admin", nil, nil), Admin: true},
	{Person: person("auditor", nil, nil), Auditor: true},
	onCallFor("payments"),
}

var (
	dev1    = workflow.Actor{Person: person("dev1", []string{"payments"}, nil)}
	secops2 = workflow.Actor{Person: person("secops2", nil, []string{policy.SecOps})}
	dev2    = workflow.Actor{Person: person("dev2", []string{"search"}, nil)}
)

var onCallGroup = company.Membership{Groups: []string{"on-call"}}

func onCallFor(teams ...string) workflow.Actor {
	return workflow.Actor{Person: person("oncall", teams, nil), OnCall: onCallGroup.Groups}
}

func person(name string, teams, groups []string) workflow.Person {
	return workflow.Person{ID: "demo|" + name, Name: name, Email: name + "@example.com", Teams: teams, Groups: groups}
}

// environment sets every variable that a shipped template needs.
func environment(name, account string) catalog.Environment {
	const yandexSubnets = "ru-central1-a=e9bexamplesubnet0001,ru-central1-b=e2lexamplesubnet0002," +
		"ru-central1-d=fl8examplesubnet0003"
	const permissionSet = "arn:aws:sso:::permissionSet/ssoins-0123456789abcdef/ps-000000000000000"
	return catalog.Environment{Name: name, Variables: map[string]string{
		"account":              account,
		"region":               "eu-west-1",
		"oidc_provider":        "oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE" + account,
		"permissions_boundary": "arn:aws:iam::" + account + ":policy/workload-boundary",
		"postgres_provider":    "shared-postgres",
		"mysql_provider":       "shared-mysql",

		"vpc":                  "vpc-0123456789abcdef0",
		"private_subnets":      "subnet-0123456789abcdef0,subnet-0123456789abcdef1",
		"rds_subnet_group":     "private",
		"ec2_image":            "ami-0123456789abcdef0",
		"ec2_instance_profile": "session-manager",
		"launch_template":      "workers",
		"dns_zone":             name + ".example.com",
		"dns_zone_id":          "ZEXAMPLE" + account,

		"state_bucket":           "example-terraform-state-" + account,
		"terragrunt_modules":     "https://git.example.com/platform/modules.git",
		"terragrunt_modules_ref": "v1.0.0",

		"identity_center_account": "123456789012",
		"permission_sets":         "ReadOnly,Developer,Administrator",
		"permission_set_arns": "ReadOnly=" + permissionSet + "1,Developer=" + permissionSet + "2,Administrator=" +
			permissionSet + "3",

		"gcp_project": "example-" + name,
		"gcp_region":  "europe-west1",

		"yandex_folder":                    "b1gexample" + account[:10],
		"yandex_network":                   "enpexamplenetwork001",
		"yandex_subnets":                   yandexSubnets,
		"yandex_kms_key":                   "abjexamplekey0000001",
		"yandex_database_security_group":   "enpexamplegroup00001",
		"yandex_kubernetes_security_group": "enpexamplegroup00002",
		"yandex_cluster_account":           "ajeexampleaccount001",
		"yandex_node_account":              "ajeexampleaccount002",

		"image_registry":   "registry.example.com",
		"chart_repository": "oci://registry.example.com/charts",
		"preview_domain":   "preview." + name + ".example.com",
	}}
}

// BenchmarkDatabasePrefix starts the name of each PostgreSQL database that the benchmark makes for a demo.
const BenchmarkDatabasePrefix = "countersign_benchmark_"
