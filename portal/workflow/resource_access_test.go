package workflow_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"countersign/catalog"
	. "countersign/portal/portaltest"
	"countersign/portal/workflow"
)

func accessTo(t testing.TB, w *World, a workflow.Actor, id string) []workflow.Access {
	t.Helper()
	list, err := w.Portal.ResourceAccess(t.Context(), a, id)
	Must(t, err)
	return slices.Concat(list.Known, list.Unknown)
}

// wantAccess compares everything that SecOps are shown, as lines of the form "level kind name, through, flags".
func wantAccess(t *testing.T, w *World, id string, want ...string) {
	t.Helper()
	var got []string
	for _, entry := range accessTo(t, w, SecOps2, id) {
		parts := append([]string{fmt.Sprintf("%s %s %s", entry.Level, entry.Kind, entry.Name)}, entry.Through...)
		if entry.Wildcard {
			parts = append(parts, "wildcard")
		}
		if entry.OtherAccount {
			parts = append(parts, "other account")
		}
		if entry.ExpiresAt != nil {
			parts = append(parts, "expires")
		}
		got = append(got, strings.Join(parts, ", "))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("access to %s: -want +got:\n%s", w.Resource(id).Name, diff)
	}
}

func object(kind, name, spec string) string {
	group, kind, _ := strings.Cut(kind, " ")
	return fmt.Sprintf("---\napiVersion: %s/v1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\n", group, kind, name, spec)
}

func allowing(action, resource string) string {
	return fmt.Sprintf(`{"Effect": "Allow", "Action": %q, "Resource": %q}`, action, resource)
}

func policyOf(statements ...string) string {
	return `'{"Version": "2012-10-17", "Statement": [` + strings.Join(statements, ", ") + `]}'`
}

func ackRole(name string, statements ...string) string {
	return object("iam.services.k8s.aws Role", name, "inlinePolicies: {a: "+policyOf(statements...)+"}")
}

func TestWhoCanReachABucketAndAQueue(t *testing.T) {
	t.Parallel()
	w := New(t)
	bucket := w.Land(Dev1, Draft("aws-s3-bucket", catalog.Answers{"name": "payslips"})).Resource
	queue := w.Land(Dev1, Queue("orders")).Resource
	bucketARN := "arn:aws:s3:::payslips"
	for _, output := range w.Resource(bucket).Outputs {
		if strings.HasPrefix(output.Value, "arn:") {
			bucketARN = output.Value
		}
	}
	wantAccess(t, w, queue)
	worker := w.Land(Dev1, With(Draft("aws-iam-role", catalog.Answers{
		"name": "worker", "service_account": "app", "access": []any{map[string]any{"resource": "orders", "level": "consume"}},
	}), fourHours))
	const ack, aws = "iam.services.k8s.aws ", "arn:aws:iam::aws:policy/"
	w.Push(map[string]string{
		"dev/roles.yaml": ackRole("pasted", allowing("s3:GetObject", bucketARN+"/2027/*")) +
			ackRole("prefix", allowing("s3:PutObject", "arn:aws:s3:::pay*")) +
			ackRole("star", allowing("sqs:*", "*")) +
			ackRole("denied", allowing("s3:*", "*"), `{"Effect": "Deny", "Action": "s3:*", "Resource": "*"}`) +
			ackRole("neighbour", allowing("s3:GetObject", bucketARN+"-old/*"), allowing("sqs:*", QueueARN("orders2"))) +
			ackRole("other-region", allowing("sqs:*", "arn:aws:sqs:us-east-1:111122223333:orders")) +
			object(ack+"Role", "attached", "policyRefs: [{from: {name: shared}}]") +
			object(ack+"Role", "auditor", "policies: ['"+aws+"AmazonS3ReadOnlyAccess']") +
			object(ack+"Role", "vendor", "policies: ['arn:aws:iam::111122223333:policy/console-made']"),
		"dev/policy.yaml": object(ack+"Policy", "shared",
			"name: shared-send, policyDocument: "+policyOf(allowing("sqs:SendMessage", QueueARN("orders")))),
		"dev/public.yaml": object("s3.aws.upbound.io BucketPolicy", "site", "forProvider: {policy: "+policyOf(
			`{"Effect": "Allow", "Principal": "*", "Action": "s3:GetObject", "Resource": "`+bucketARN+`/*"}`,
			`{"Effect": "Allow", "Principal": {"AWS": "999988887777"}, "Action": "s3:ListBucket", "Resource": "`+bucketARN+`"}`,
		)+"}"),
		"dev/main.tf": `resource "aws_iam_role_policy" "ci" {
  role   = "ci"
  policy = jsonencode({ Version = "2012-10-17", Statement = [
    { Effect = "Allow", Action = "sqs:PurgeQueue", Resource = "arn:aws:sqs:${var.region}:111122223333:orders" },
    { Effect = "Allow", Action = "s3:GetObject", Resource = var.bucket },
    { Effect = "Allow", Action = "s3:*", Resource = aws_s3_bucket.another.arn },
  ] })
}
`,
		"dev/chart.yaml": "apiVersion: iam.services.k8s.aws/v1alpha1\nkind: Role\n{{ include \"role\" . }}\n",
		"prod/roles.yaml": ackRole("prod-admin", allowing("*", "*")) +
			ackRole("prod-namesake", allowing("sqs:*", "arn:aws:sqs:*:*:orders")) +
			ackRole("prod-reader", allowing("s3:GetObject", bucketARN+"/*")),
	})
	const vendor = "unknown role vendor, the policy console-made, wildcard"
	const chart = "unknown unknown IAM in a file that cannot be parsed, wildcard"
	check := func() {
		t.Helper()
		wantAccess(t, w, bucket,
			"write role prefix, wildcard", "read public anyone",
			"read role auditor, the policy AmazonS3ReadOnlyAccess, wildcard", "read role pasted",
			"read role prod-reader, other account", "list account 999988887777",
			chart, "unknown role ci, wildcard", vendor)
		wantAccess(t, w, queue,
			"admin role star, wildcard", "write role attached, the policy shared-send", "write role ci",
			"write role worker, expires", chart, vendor)
	}
	check()
	wantAccess(t, w, worker.Resource, "assume service account payments/app, expires", chart, vendor)
	entry := accessTo(t, w, Dev1, queue)[3]
	if entry.Resource != worker.Resource || entry.Request != worker.ID || entry.HandWritten ||
		!slices.Contains(entry.Actions, "sqs:ReceiveMessage") {
		t.Errorf("the worker's access is %+v", entry)
	}

	// An inventory from before there were bindings gets them when it is upgraded.
	w.Stop()
	w.Exec("DELETE FROM bindings; UPDATE repositories SET format = 3")
	w.Start()
	Must(t, w.Portal.Refresh(t.Context()))
	check()
}

func TestATeamSeesOnlyTheOutlineOfAnotherTeamsAccess(t *testing.T) {
	t.Parallel()
	w := New(t)
	theirs := Role("indexer", "sqs:ReceiveMessage", QueueARN("ord*"))
	theirs.Team = "search"
	role := w.Land(Dev2, theirs)
	queue := w.Land(Dev1, Queue("orders")).Resource
	w.Push(map[string]string{"dev/search/secret-project/main.tf": "module \"a\" {\n  source = \"./secret-iam\"\n}\n"})
	want := []workflow.Access{
		{Kind: "role", Name: "indexer", Level: "read", Team: "search", Wildcard: true},
		{Kind: "unknown", Name: "IAM of team search", Level: "unknown", Team: "search"},
	}
	if diff := cmp.Diff(want, accessTo(t, w, Dev1, queue)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	all := accessTo(t, w, SecOps2, queue)
	if all[0].Request != role.ID || all[0].Pattern != QueueARN("ord*") || !strings.Contains(all[1].Name, "secret-iam") {
		t.Errorf("SecOps see %+v", all)
	}
	_, err := w.Portal.ResourceAccess(t.Context(), Dev2, queue)
	Refused(t, err, workflow.NotFound, "no such resource")
}

func TestAWildcardStopsAtATeamsOwnAccount(t *testing.T) {
	t.Parallel()
	w := New(t, OwnAccounts)
	queue := w.Land(Dev1, Queue("orders")).Resource
	w.Push(map[string]string{
		"dev/search/role.yaml":   ackRole("theirs", allowing("sqs:*", "*")),
		"dev/payments/role.yaml": ackRole("ours", allowing("sqs:SendMessage", "*")),
	})
	wantAccess(t, w, queue, "write role ours, wildcard")
}

func cloudName(w *World, id, kind string) string {
	for _, file := range w.Resource(id).Files {
		for _, claim := range catalog.Claims(file.Path, file.Content) {
			if name, found := strings.CutPrefix(claim.Key, kind+"//"); found {
				return name
			}
		}
	}
	return ""
}

func TestWhoCanReachADatabaseAndATopic(t *testing.T) {
	t.Parallel()
	w := New(t)
	database := w.Land(Dev1, Draft("postgres-database", catalog.Answers{"name": "orders"})).Resource
	name := cloudName(w, database, "postgres-database")
	user := w.Land(Dev1, Draft("postgres-user", catalog.Answers{"name": "reports", "database": name, "access": "read"}))
	topic := w.Land(Dev1, Draft("gcp-pubsub-topic", catalog.Answers{"name": "events"})).Resource
	account := w.Land(Dev1, Draft("gcp-service-account", catalog.Answers{"name": "sender", "topics": []any{"events"}}))
	const sql, member = "postgresql.sql.crossplane.io ", "iam.cnrm.cloud.google.com IAMPolicyMember"
	grant := func(role, provider string) string {
		return object(sql+"Grant", role, fmt.Sprintf(
			"providerConfigRef: {name: %s}, forProvider: {role: %s, database: %s, privileges: [SELECT]}", provider, role, name))
	}
	onProject := func(who, role, project string) string {
		return object(member, who, fmt.Sprintf(
			"member: 'user:%s', role: roles/%s, resourceRef: {kind: Project, external: %s}", who, role, project))
	}
	w.Push(map[string]string{
		"dev/sql.yaml": grant("analysts", "shared-postgres") + grant("elsewhere", "another-server") +
			object(sql+"Role", "dba", "forProvider: {privileges: {superUser: true}}"),
		"prod/sql.yaml": grant("in-prod", "shared-postgres"),
		"dev/main.tf": fmt.Sprintf(`resource "postgresql_grant_role" "a" {
  role       = "etl"
  grant_role = "analysts"
}
resource "google_pubsub_topic_iam_member" "a" {
  topic  = %q
  role   = "roles/pubsub.viewer"
  member = "allUsers"
}
`, cloudName(w, topic, "gcp-pubsub-topic")),
		"projects.yaml": onProject("operator", "pubsub.admin", "example-dev") +
			onProject("logger", "logging.admin", "example-dev") + onProject("stranger", "owner", "example-prod"),
	})
	var got []string
	for _, entry := range accessTo(t, w, Dev1, database) {
		if entry.Kind == "login" {
			got = append(got, fmt.Sprint(entry.Level, " ", entry.Name, entry.Through))
		}
	}
	want := []string{
		"admin dba[]", "admin " + strings.Replace(name, "_", "_user_", 1) + "[]", "read analysts[]",
		"read etl[the login analysts]",
		"read " + cloudName(w, user.Resource, "postgres-role") + "[]",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	sender := cloudName(w, account.Resource, "gcp-service-account") + "@example-dev.iam.gserviceaccount.com"
	wantAccess(t, w, topic, "admin person operator, wildcard", "write service account "+sender, "read public allUsers")
}

func TestPeopleAreShownWhereTheirAccessLeads(t *testing.T) {
	t.Parallel()
	w := New(t)
	queue := w.Land(Dev1, Queue("orders")).Resource
	w.Land(Dev1, Role("worker", "sqs:SendMessage", QueueARN("orders")))
	grant := func(template string, inputs catalog.Answers) string {
		return w.Land(Dev1, With(Draft(template, inputs), fourHours)).Resource
	}
	grant("kubernetes-namespace-access", catalog.Answers{"name": "look", "role": "view"})
	wantAccess(t, w, queue, "write role worker")
	edit := grant("kubernetes-namespace-access", catalog.Answers{"name": "debug", "role": "edit"})
	account := grant("aws-account-access", catalog.Answers{"name": "console", "permission_set": "ReadOnly"})
	wantAccess(t, w, edit, "write person dev1@example.com, expires")
	wantAccess(t, w, account, "assume person dev1@example.com, the permission set ReadOnly, expires")
	wantAccess(t, w, queue,
		"write person dev1@example.com, the namespace payments, the role worker, expires", "write role worker",
		"unknown person dev1@example.com, the permission set ReadOnly, wildcard, expires")
}

func TestTerraformThatRefersToAResourceOrHidesItsIAM(t *testing.T) {
	t.Parallel()
	w := New(t)
	bucket := w.Land(Dev1, Draft("terragrunt-s3-bucket", catalog.Answers{"name": "invoices"})).Resource
	w.Land(Dev1, Draft("terragrunt-bucket-access", catalog.Answers{"name": "reader", "bucket": "invoices"}))
	queue := w.Land(Dev1, TerraformQueue("jobs")).Resource
	w.Push(map[string]string{
		path.Dir(w.Resource(queue).Files[0].Path) + "/extra.tf": `resource "aws_iam_role_policy" "a" {
  role   = "beside"
  policy = jsonencode({ Version = "2012-10-17", Statement = [
    { Effect = "Allow", Action = "sqs:SendMessage", Resource = aws_sqs_queue.this.arn },
  ] })
}
`,
	})
	wantAccess(t, w, queue, "write role beside")
	// The shipped modules say that they hide nothing, so they are not listed as unknown.
	wantAccess(t, w, bucket, "read policy reader")
	w.Push(map[string]string{"dev/ci/main.tf": "module \"ci\" {\n  source = \"./iam\"\n}\n"})
	wantAccess(t, w, bucket, "read policy reader", `unknown unknown the module "./iam", wildcard`)
}

func TestWhoCanReachThroughOwnPoliciesNetworkRulesAndMySQL(t *testing.T) {
	t.Parallel()
	w := New(t)
	queue, other := w.Land(Dev1, Queue("orders")).Resource, w.Land(Dev1, Queue("other")).Resource
	opened := strings.NewReplacer(`"Deny"`, `"Allow"`, `"Principal": "*"`, `"Principal": {"AWS": "999988887777"}`,
		QueueARN("orders"), "*").Replace(w.File(QueuePath("orders")))
	group := w.Land(Dev1, Draft("aws-security-group", catalog.Answers{
		"name": "db", "inbound": []any{map[string]any{"port": 5432, "cidr": "10.1.0.0/16"}},
	})).Resource
	database := w.Land(Dev1, Draft("mysql-database", catalog.Answers{"name": "orders"})).Resource
	grant := func(user, database string) string {
		return object("mysql.sql.crossplane.io Grant", user,
			fmt.Sprintf("forProvider: {user: %s, database: '%s', privileges: [SELECT]}", user, database))
	}
	w.Push(map[string]string{QueuePath("orders"): opened, "dev/sql.yaml": grant("wide", "ord%") + grant("not", "inv%")})
	wantAccess(t, w, queue, "admin account 999988887777")
	wantAccess(t, w, other)
	wantAccess(t, w, group, "connect network 10.1.0.0/16")
	var logins []string
	for _, entry := range accessTo(t, w, Dev1, database) {
		if entry.Kind == "login" {
			logins = append(logins, entry.Name+" "+entry.Pattern)
		}
	}
	if want := []string{cloudName(w, database, "mysql-user") + " ", "wide ord*"}; !slices.Equal(logins, want) {
		t.Errorf("the logins are %q, and not %q", logins, want)
	}

	// A queue that was deleted keeps its messages, and whatever gave access to them.
	w.Push(map[string]string{"dev/role.yaml": ackRole("reader", allowing("sqs:ReceiveMessage", QueueARN("oth*")))})
	w.Land(Dev1, Removal(other))
	wantAccess(t, w, other, "read role reader, wildcard", "unknown unknown any policy or grant that was left on its data")
}
