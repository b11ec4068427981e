package builtin_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"countersign/catalog"
)

const jobsQueue = `apiVersion: sqs.services.k8s.aws/v1alpha1
kind: Queue
metadata:
  name: jobs
  namespace: payments
spec:
  queueName: jobs
  kmsMasterKeyID: alias/jobs
  delaySeconds: "15"
  messageRetentionPeriod: "1209600"
  tags:
    cost-centre: "4711"
`

// readHandWritten reads a manifest as the payments team's, in dev, where a queue called orders already exists.
func readHandWritten(t testing.TB, templateName, name, manifest string) (*catalog.ManifestMatch, error) {
	t.Helper()
	return readBeside(t, templateName, name, manifest, lookupIn([]catalog.Resource{ordersAt(ordersARN)}))
}

func ordersAt(arn string) catalog.Resource {
	return catalog.Resource{Template: "aws-sqs-queue", Name: "orders", Exports: map[string]string{"arn": arn}}
}

func readBeside(
	t testing.TB, templateName, name, manifest string, lookup catalog.ResourceLookup,
) (*catalog.ManifestMatch, error) {
	t.Helper()
	templates, err := loadCatalog()
	if err != nil {
		t.Fatal(err)
	}
	template, _ := templates.Template(templateName)
	scope := catalog.Scope{
		Team: catalog.Team{Name: "payments", Namespace: "payments"}, Inputs: catalog.Answers{"name": name},
		Environment: catalog.Environment{Name: "dev", Variables: map[string]string{
			"account": "111122223333", "region": "eu-west-1", "oidc_provider": "oidc.example.com/id/1",
			"vpc":                  "vpc-0123456789abcdef0",
			"permissions_boundary": "arn:aws:iam::111122223333:policy/boundary", "gcp_project": "example-dev",
			"gcp_region":        "europe-west1",
			"postgres_provider": "default",
		}},
	}
	return template.ReadManifest(scope, []catalog.File{{Path: "manifest.yaml", Content: manifest}}, lookup)
}

const ordersARN = "arn:aws:sqs:eu-west-1:111122223333:orders"

func lostPaths(reading *catalog.ManifestMatch) (paths []string) {
	for _, setting := range reading.LostValues {
		paths = append(paths, setting.Path)
	}
	slices.Sort(paths)
	return paths
}

func TestAManifestIsReadHoweverItIsLaidOut(t *testing.T) {
	t.Parallel()
	for layout, manifest := range map[string]string{
		"plain":             jobsQueue,
		"comments":          "# Jobs.\n" + strings.ReplaceAll(jobsQueue, "\n", "  # why\n"),
		"CRLF":              strings.ReplaceAll(jobsQueue, "\n", "\r\n"),
		"document markers":  "---\n" + jobsQueue + "---\n",
		"byte order mark":   "\uFEFF" + jobsQueue,
		"no final newline":  strings.TrimSpace(jobsQueue),
		"no namespace":      strings.Replace(jobsQueue, "  namespace: payments\n", "", 1),
		"numbers, unquoted": strings.ReplaceAll(jobsQueue, `"`, ""),
		"copied from kubectl": strings.Replace(jobsQueue, "spec:",
			"  creationTimestamp: null\nstatus: {queueURL: x}\nspec:", 1),
		"flow style, in another order": `{spec: {tags: {cost-centre: "4711"}, messageRetentionPeriod: "1209600",
  delaySeconds: "15", kmsMasterKeyID: alias/jobs, queueName: jobs}, metadata: {namespace: payments, name: jobs},
  kind: Queue, apiVersion: sqs.services.k8s.aws/v1alpha1}`,
	} {
		t.Run(layout, func(t *testing.T) {
			reading := must(readHandWritten(t, "aws-sqs-queue", "jobs", manifest))(t)
			equal(t, catalog.Answers{
				"name": "jobs", "fifo": false, "dead_letter": false, "retention_seconds": int64(1209600),
			}, reading.Answers)
			equal(t, []string{"spec.delaySeconds", "spec.kmsMasterKeyID", "spec.tags.cost-centre"}, lostPaths(reading))
			equal(t, catalog.Lifecycle{}, reading.Lifecycle)
		})
	}
}

func renderedFacts(t *testing.T, reading *catalog.ManifestMatch) (facts string) {
	t.Helper()
	_, described, err := reading.AsRendered(catalog.File{Path: "manifest.yaml"})
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(described.Identities, described.Outputs, described.Exports, described.Watch)
}

func TestAnImportKeepsTheManifestsNamesAndRegion(t *testing.T) {
	t.Parallel()
	const deadLetters = `  redrivePolicy: '{"maxReceiveCount":"3",` +
		`"deadLetterTargetArn":"arn:aws:sqs:eu-west-1:111122223333:jobs-dead"}'
---
apiVersion: sqs.services.k8s.aws/v1alpha1
kind: Queue
metadata: {name: dead, namespace: payments}
spec: {queueName: jobs-dead}
`
	for name, c := range map[string]struct {
		manifest   string
		answers    catalog.Answers
		has, lacks []string
	}{
		"another name in AWS": {
			manifest: strings.Replace(jobsQueue, "queueName: jobs", "queueName: Acme_Jobs", 1),
			has:      []string{"111122223333:Acme_Jobs", "111122223333/Acme_Jobs", "Queue payments/jobs"},
			lacks:    []string{":jobs"},
		},
		"FIFO": {
			manifest: strings.Replace(jobsQueue, "queueName: jobs", "queueName: acme-jobs.fifo\n  fifoQueue: \"true\"", 1),
			answers:  catalog.Answers{"fifo": true}, has: []string{"111122223333:acme-jobs.fifo"},
			lacks: []string{":jobs", ".fifo.fifo"},
		},
		"another region": {
			manifest: strings.Replace(jobsQueue, "spec:", "  annotations: {services.k8s.aws/region: us-east-1}\nspec:", 1),
			has:      []string{"sqs:us-east-1:"}, lacks: []string{"eu-west-1"},
		},
		"a dead-letter queue with a name of its own": {
			manifest: jobsQueue + deadLetters, answers: catalog.Answers{"dead_letter": true, "max_receives": int64(3)},
			has: []string{"111122223333:jobs-dead", "Queue payments/dead"}, lacks: []string{"dlq"},
		},
		"a dead-letter queue in another file": {
			manifest: jobsQueue + strings.Split(deadLetters, "---")[0], lacks: []string{"dlq", "dead"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			reading := must(readHandWritten(t, "aws-sqs-queue", "jobs", c.manifest))(t)
			for field, want := range c.answers {
				equal(t, want, reading.Answers[field])
			}
			facts := renderedFacts(t, reading)
			isIn := func(text string) bool { return strings.Contains(facts, text) }
			if len(reading.ExtraObjects) > 0 || slices.ContainsFunc(c.lacks, isIn) || len(slices.DeleteFunc(c.has, isIn)) > 0 {
				t.Errorf("extra objects %v, and described as %s", reading.ExtraObjects, facts)
			}
		})
	}
}

func TestAnImportListsNothingThatItsManifestLacks(t *testing.T) {
	t.Parallel()
	reading := must(readHandWritten(t, "postgres-database", "ledger", `apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Database
metadata: {name: ledger, namespace: payments}
spec: {providerConfigRef: {kind: ClusterProviderConfig, name: default}, forProvider: {}}
`))(t)
	facts := renderedFacts(t, reading)
	if !strings.Contains(facts, "PostgreSQL database ledger") || strings.Contains(facts, "user") {
		t.Errorf("described as %s", facts)
	}
	// The template renders only the database while it observes, but this file can still drop it.
	equal(t, catalog.Lifecycle{}, reading.Lifecycle)
	equal(t, catalog.Answers{"name": "ledger"}, reading.Answers)
}

func TestAnUnrelatedObjectIsReportedAsExtra(t *testing.T) {
	t.Parallel()
	reading := must(readHandWritten(t, "aws-sqs-queue", "jobs",
		jobsQueue+"---\n"+strings.ReplaceAll(jobsQueue, "jobs", "emails")))(t)
	if len(reading.ExtraObjects) != 1 || reading.ExtraObjects[0].Name != "emails" ||
		reading.Answers["dead_letter"] != false {
		t.Errorf("answers %v, extra objects %v", reading.Answers, reading.ExtraObjects)
	}
	if _, err := readHandWritten(t, "aws-s3-bucket", "jobs", jobsQueue); !errors.Is(err, catalog.ErrOtherKind) {
		t.Errorf("a queue is read as a bucket: %v", err)
	}
}

func TestAValueThatTheFormRefusesIsNotReadAsAnAnswer(t *testing.T) {
	t.Parallel()
	reading := must(readHandWritten(t, "aws-sqs-queue", "jobs", strings.Replace(jobsQueue, "1209600", "30", 1)))(t)
	if len(reading.Unsupported) != 1 || reading.Unsupported[0].Name != "retention_seconds" ||
		reading.Answers["retention_seconds"] != nil {
		t.Errorf("answers %v, unsupported %v", reading.Answers, reading.Unsupported)
	}
	// Moving objects to colder storage has an age, as deleting them does.
	reading = must(readHandWritten(t, "gcp-storage-bucket", "logs", `apiVersion: storage.cnrm.cloud.google.com/v1beta1
kind: StorageBucket
metadata: {name: logs, namespace: payments}
spec:
  lifecycleRule:
    - {action: {type: AbortIncompleteMultipartUpload}, condition: {age: 7}}
    - {action: {type: SetStorageClass}, condition: {age: 30}}
`))(t)
	equal(t, catalog.Answers{"name": "logs"}, reading.Answers)
	equal(t, []string{"spec.lifecycleRule[1]"}, lostPaths(reading))
}

func roleWith(statements ...string) string {
	return `apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata: {name: worker, namespace: payments}
spec:
  name: worker
  assumeRolePolicyDocument: |
    {"Version": "2012-10-17", "Statement": {"Effect": "Allow", "Action": "sts:AssumeRole",
      "Principal": {"AWS": "arn:aws:iam::444455556666:root"}}}
  inlinePolicies:
    mine: '{"Version": "2012-10-17", "Statement": [` + strings.Join(statements, ",") + `]}'
`
}

func statement(actions, rest string) string {
	return `{"Effect": "Allow", "Action": ` + actions + `, "Resource": "` + ordersARN + `"` + rest + `}`
}

func TestAPolicyIsReadIntoTheInputThatExpressesItExactly(t *testing.T) {
	t.Parallel()
	for field, manifest := range map[string]string{
		"access":      roleWith(statement(`["sqs:SendMessage", "sqs:GetQueueUrl", "sqs:GetQueueAttributes"]`, "")),
		"statements":  roleWith(statement(`"sqs:SendMessage"`, ""), statement(`["sqs:PurgeQueue", "sqs:TagQueue"]`, "")),
		"policy_json": roleWith(statement(`"sqs:SendMessage"`, `, "Condition": {"Bool": {"aws:SecureTransport": "true"}}`)),
	} {
		t.Run(field, func(t *testing.T) {
			reading := must(readHandWritten(t, "aws-iam-role", "worker", manifest))(t)
			if len(reading.Answers) != 3 || reading.Answers[field] == nil ||
				reading.Answers["trusted_account"] != "444455556666" {
				t.Errorf("read %v", reading.Answers)
			}
			equal(t, []string(nil), lostPaths(reading))
		})
	}
}

func TestReadingAManifestAgainFollowsTheResourcesThatItNames(t *testing.T) {
	t.Parallel()
	manifest := "# Only this test reads it.\n" +
		roleWith(statement(`["sqs:SendMessage", "sqs:GetQueueUrl", "sqs:GetQueueAttributes"]`, ""))
	here, elsewhere := ordersAt(ordersARN), ordersAt(strings.Replace(ordersARN, "eu-west-1", "us-east-1", 1))
	for _, c := range []struct {
		existing []catalog.Resource
		field    string
	}{
		{nil, "statements"},
		{[]catalog.Resource{here}, "access"},
		{[]catalog.Resource{elsewhere}, "statements"},
		{[]catalog.Resource{here}, "access"},
		{nil, "statements"},
	} {
		first := must(readBeside(t, "aws-iam-role", "worker", manifest, lookupIn(c.existing)))(t)
		again := must(readBeside(t, "aws-iam-role", "worker", manifest, lookupIn(c.existing)))(t)
		if len(first.Answers) != 3 || first.Answers[c.field] == nil {
			t.Errorf("beside %v, read %v", c.existing, first.Answers)
		}
		equal(t, first.Answers, again.Answers)
		equal(t, first.Overrides, again.Overrides)
		equal(t, []string(nil), lostPaths(again))
	}
	errDown := errors.New("the database is down")
	failing := func(catalog.Reference) (catalog.Resource, bool, error) { return catalog.Resource{}, false, errDown }
	if _, err := readBeside(t, "aws-iam-role", "worker", manifest, failing); !errors.Is(err, errDown) {
		t.Errorf("with a lookup that fails, got %v", err)
	}
}

func manyStatements(count int) string {
	var statements []string
	for i := range count {
		statements = append(statements, statement(fmt.Sprintf(`["sqs:Action%d", "sqs:SendMessage"]`, i), ""))
	}
	return roleWith(statements...)
}

func TestAPolicyTooLongToSearchIsStillReadWhole(t *testing.T) {
	t.Parallel()
	reading := must(readHandWritten(t, "aws-iam-role", "worker", manyStatements(150)))(t)
	equal(t, []string(nil), lostPaths(reading))
}

func BenchmarkReadManifest(b *testing.B) {
	for _, c := range []struct{ label, template, name, manifest string }{
		{"queue", "aws-sqs-queue", "jobs", jobsQueue},
		{"role with 5 statements", "aws-iam-role", "worker", manyStatements(5)},
		{"role with 150 statements", "aws-iam-role", "worker", manyStatements(150)},
	} {
		b.Run(c.label, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				neverRead := fmt.Sprintf("# %d\n%s", i, c.manifest)
				if _, err := readHandWritten(b, c.template, c.name, neverRead); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
