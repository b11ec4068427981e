package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"countersign/catalog"
	"countersign/portal/api"
	"countersign/portal/demo"
)

// scale is how many times the usual size a company is.
type scale int

func (s scale) teams() int     { return 25 * int(s) }
func (s scale) items() int     { return 5 * int(s) }
func (s scale) resources() int { return 250 * int(s) }
func (s scale) merges() int    { return 200 * int(s) }

// Each team has this many applications, and each of those has four hand-written manifests.
const applicationsPerTeam = 20

// The quarter in which the past requests merged.
const quarterFrom, quarterTo = "2025-01-01", "2025-03-31"

func (s scale) company() generatedCompany {
	return newCompany(s.teams() * len(demo.Environments) * resourcesPerFolder)
}

func configPath(dir string) string { return filepath.Join(dir, "countersign.yaml") }

// generate fills a demo's data folder. It returns the id of a queue that one role of each team can reach.
func (s scale) generate(ctx context.Context, binary, dir string) (queue string, err error) {
	if err := generateRepository(ctx, remotePath(dir), usualHistory(s.resources())); err != nil {
		return "", err
	}
	c := s.company()
	if err := fastImport(ctx, remotePath(dir), c.writeManifests); err != nil {
		return "", err
	}
	if err := c.writeConfig(configPath(dir)); err != nil {
		return "", err
	}
	p, err := startPortal(ctx, binary, dir, "--config", configPath(dir))
	if err != nil {
		return "", err
	}
	merged, err := p.submitAndMerge("dev-payments", []api.Draft{queueDraft("shared-events")})
	p.stop()
	if err != nil {
		return "", err
	}
	return merged[0].Resource, s.fillQuarter(ctx, dir, merged[0].ID)
}

// writeConfig writes JSON, which is also YAML.
func (c generatedCompany) writeConfig(file string) error {
	type team struct {
		Groups []string `json:"groups"`
	}
	type environment struct {
		Name      string            `json:"name"`
		Variables map[string]string `json:"variables"`
	}
	config := struct {
		Teams        map[string]team `json:"teams"`
		Environments []environment   `json:"environments"`
	}{Teams: map[string]team{}}
	for _, t := range c.teams {
		config.Teams[t.Name] = team{Groups: []string{t.Name}}
	}
	for _, e := range demo.Environments {
		config.Environments = append(config.Environments, environment{e.Name, e.Variables})
	}
	text, err := json.MarshalIndent(config, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(file, text, 0o600)
}

const (
	handWrittenQueue = `apiVersion: sqs.services.k8s.aws/v1alpha1
kind: Queue
metadata:
  name: %[2]s
  namespace: %[1]s
  annotations: {services.k8s.aws/deletion-policy: retain}
spec:
  queueName: %[2]s
  messageRetentionPeriod: "86400"
`
	handWrittenRole = `apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata: {name: %[2]s, namespace: %[1]s}
spec:
  name: %[2]s
  permissionsBoundary: arn:aws:iam::111122223333:policy/workload-boundary
  assumeRolePolicyDocument: '{"Version": "2012-10-17", "Statement": {"Effect": "Allow", "Action": "sts:AssumeRole",
    "Principal": {"Service": "lambda.amazonaws.com"}}}'
  inlinePolicies:
    send: '{"Version": "2012-10-17", "Statement": {"Effect": "Allow", "Action": "sqs:SendMessage",
      "Resource": "arn:aws:sqs:eu-west-1:111122223333:%[3]s"}}'
`
	handWrittenConfigMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: %[2]s, namespace: %[1]s}\n" +
		"data: {log_level: info}\n"
)

// writeManifests commits two queues, a role and a ConfigMap for each application. A team's last role has a wildcard.
func (c generatedCompany) writeManifests(stream io.Writer) error {
	startCommit(stream, demo.Branch, demo.Branch)
	files := []string{"config.yaml", "events.yaml", "jobs.yaml", "role.yaml"}
	for _, team := range c.teams {
		for i := range applicationsPerTeam {
			name := fmt.Sprintf("%s-app-%02d", team.Name, i)
			sendsTo := name + "-jobs"
			if i == applicationsPerTeam-1 {
				sendsTo = "shared-*"
			}
			folder := fmt.Sprintf("clusters/dev/%s/%s/", team.Name, name)
			writeFile(stream, folder+"kustomization.yaml", kustomization(files))
			writeFile(stream, folder+"config.yaml", fmt.Sprintf(handWrittenConfigMap, team.Namespace, name))
			writeFile(stream, folder+"events.yaml", fmt.Sprintf(handWrittenQueue, team.Namespace, name+"-events"))
			writeFile(stream, folder+"jobs.yaml", fmt.Sprintf(handWrittenQueue, team.Namespace, name+"-jobs"))
			writeFile(stream, folder+"role.yaml", fmt.Sprintf(handWrittenRole, team.Namespace, name, sendsTo))
		}
	}
	return nil
}

// fillQuarter stores copies of a merged request, spread over the quarter and the teams.
func (s scale) fillQuarter(ctx context.Context, dir, merged string) error {
	start, err := time.Parse(time.DateOnly, quarterFrom)
	if err != nil {
		return err
	}
	return s.company().copyRequest(ctx, dir, merged, s.merges(), start, 90*24*time.Hour)
}

// newItems returns queues, each followed by a role that refers to it. The last item's name is lastName.
func (s scale) newItems(team string) (items []api.Draft, lastName string) {
	for i := range s.items() {
		name := fmt.Sprintf("%s-new-%d", team, i)
		item := api.Draft{Template: "aws-sqs-queue", Inputs: catalog.Answers{"name": name}}
		if i%2 == 1 {
			item.Template = "aws-iam-role"
			item.Inputs["service_account"] = name
			item.Inputs["access"] = []map[string]string{{"resource": lastName, "level": "consume"}}
		}
		items = append(items, item)
		lastName = name
	}
	return items, lastName
}
