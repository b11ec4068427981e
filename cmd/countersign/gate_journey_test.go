//go:build e2e

package main

import (
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sdk "code.gitea.io/sdk/gitea"

	"countersign/catalog"
	"countersign/catalog/tofutest"
	"countersign/cmd/countersign/client"
	"countersign/gitwriter"
	"countersign/gitwriter/forge"
	"countersign/gitwriter/forge/gitea/giteatest"
	"countersign/portal"
	"countersign/portal/api"
	"countersign/portal/atlantis"
	"countersign/portal/atlantis/atlantistest"
	. "countersign/portal/portaltest"
	"countersign/portal/web/browsertest"
)

// moto is a mock of AWS, for the account 012345670123.
type moto struct {
	t   *testing.T
	url string
}

func startMoto(t *testing.T) moto {
	address := freeAddress(t)
	_, port, _ := strings.Cut(address, ":")
	cmd := exec.CommandContext(t.Context(), "moto_server", "-H", "127.0.0.1", "-p", port)
	cmd.Env = append(os.Environ(), "MOTO_ACCOUNT_ID=012345670123", "AWS_EC2_METADATA_DISABLED=true")
	Must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // The context's end has killed it.
	m := moto{t: t, url: "http://" + address}
	const inIreland = "<CreateBucketConfiguration><LocationConstraint>eu-west-1</LocationConstraint></CreateBucketConfiguration>"
	if !Eventually(func() bool { return strings.Contains(m.call(http.MethodPut, "/state", "s3", inIreland), "state") }) {
		t.Fatal("moto did not start")
	}
	return m
}

// call gives "" if there is no answer. Moto reads the region and the service from the signature, which it does not check.
func (m moto) call(method, path, service, body string) string {
	request, err := http.NewRequestWithContext(m.t.Context(), method, m.url+path, strings.NewReader(body))
	Must(m.t, err)
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=test/20260101/eu-west-1/"+service+"/aws4_request, SignedHeaders=host, Signature=0")
	if service == "sqs" {
		request.Header.Set("X-Amz-Target", "AmazonSQS.ListQueues")
		request.Header.Set("Content-Type", "application/x-amz-json-1.0")
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	Must(m.t, err)
	return response.Status + string(answer) + response.Header.Get("Location")
}

func (m moto) hasQueue(name string) bool {
	listed := m.call(http.MethodPost, "/", "sqs", "{}")
	Contains(m.t, listed, "200 OK")
	return strings.Contains(listed, "/012345670123/"+name)
}

// standIn does what Atlantis would, with the workflow of docs/terraform.md.
type standIn struct {
	*company
	shell    *tofutest.Shell
	checkout string
	job      atlantistest.Job
}

func (s *standIn) PostStatus(commit gitwriter.SHA, status forge.CommitStatus) {
	_, _, err := s.Gitea.As(status.Creator).CreateStatus("acme", "infra", string(commit), sdk.CreateStatusOption{
		Context: status.Context, State: sdk.StatusState(status.State), Description: status.Description,
	})
	Must(s.t, err)
}

func (s *standIn) PostComment(number int64, login, body string) {
	_, _, err := s.Gitea.As(login).CreateIssueComment("acme", "infra", number, sdk.CreateIssueCommentOption{Body: body})
	Must(s.t, err)
}

func (s *standIn) dir() string { return filepath.Join(s.checkout, s.job.Project.Dir) }

func (s *standIn) plan(number int64) {
	var pull *sdk.PullRequest
	if !Eventually(func() bool {
		pull, _, _ = s.Gitea.As(bot).GetPullRequest("acme", "infra", number)
		return pull != nil && pull.Head != nil
	}) {
		s.t.Fatalf("there is no pull request %d", number)
	}
	s.job.Number, s.job.Commit = number, gitwriter.SHA(pull.Head.Sha)
	s.shell.Run(s.checkout, "git", "fetch", "-q", strings.Replace(s.Repository.URL(), "://", "://"+atlantistest.Account+":"+giteatest.Password+"@", 1), pull.Head.Ref)
	s.shell.Run(s.checkout, "git", "checkout", "-q", pull.Head.Sha)
	Contains(s.t, s.shell.Run(s.checkout, "cat", "atlantis.yaml"), "name: "+s.job.Project.Name, "dir: "+s.job.Project.Dir)
	if _, err := os.Stat(filepath.Join(s.dir(), ".terraform")); err != nil {
		s.shell.Run(s.dir(), "tofu", "init", "-input=false")
	}
	s.job.Planned(s.shell.Run(s.dir(), "tofu", "plan", "-input=false", "-no-color", "-out=plan"))
	// Once for both tries at the gate, as each start of the provider takes seconds.
	tofutest.Write(s.t, filepath.Join(s.dir(), "plan.txt"), s.shell.Run(s.dir(), "tofu", "show", "-no-color", "plan"))
}

// apply returns what the workflow printed, and whether it passed.
func (s *standIn) apply() (string, bool) {
	printed, err := s.shell.Try(s.dir(), "env", "BASE_REPO_OWNER=acme", "BASE_REPO_NAME=infra", "WORKSPACE=default",
		"HEAD_COMMIT="+string(s.job.Commit), "REPO_REL_DIR="+s.job.Project.Dir, client.ServerVariable+"="+s.URL, client.TokenVariable+"="+s.Pipeline,
		"sh", "-c", "countersign gate < plan.txt && tofu apply -input=false -no-color plan")
	if err != nil {
		s.job.ApplyFailed(printed)
	} else {
		s.job.Applied(printed)
	}
	return printed, err == nil
}

func (s *standIn) applyWhenTold() {
	if !Eventually(func() bool {
		comments, _, _ := s.Gitea.As(bot).ListIssueComments("acme", "infra", s.job.Number, sdk.ListIssueCommentOptions{})
		return len(comments) > 0 && comments[len(comments)-1].Body == "atlantis apply" && comments[len(comments)-1].Poster.UserName == bot
	}) {
		s.t.Fatal("the portal never said atlantis apply")
	}
	if printed, passed := s.apply(); !passed {
		s.t.Fatal(printed)
	}
}

func TestFromTheAPIThroughAPlanAndAnApplyToAMerge(t *testing.T) {
	c, aws := newCompany(t), startMoto(t)
	const second = "second-approver"
	for _, login := range []string{atlantistest.Account, second} {
		c.Gitea.CreateUser(login)
	}
	c.Gitea.CreateTeam("acme", "oncall", second)
	c.Repository.Grant(atlantistest.Account, sdk.AccessModeWrite)
	c.Repository.AddWebhook(c.URL+"/webhooks/infra", webhookSecret)
	c.Configuration = strings.NewReplacer(
		"[aws-sqs-queue]", "[terraform-sqs-queue]", "region: eu-west-1", "region: eu-west-1, state_bucket: state", `["acme:secops"]`, `["acme:secops", "acme:oncall"]`,
		"    forge: gitea\n", "    forge: gitea\n    atlantis: {account: "+atlantistest.Account+"}\n",
	).Replace(c.Configuration)
	server := c.NewReplica().Start().Ready()
	stand := &standIn{company: c, shell: tofutest.New(t, aws.url), checkout: t.TempDir()}
	stand.job = atlantistest.Job{Forge: stand, Project: atlantis.Project{Dir: "terraform/dev/sqs-queue-orders", Name: "dev-sqs-queue-orders"}}
	stand.shell.Run(stand.checkout, "git", "init", "-q")

	pipeline := client.New(client.Server(c.URL), c.Pipeline)
	await := func(id string, met func(api.Request) bool) (r api.Request) {
		t.Helper()
		if !Eventually(func() bool {
			answer, err := pipeline.Request(t.Context(), id)
			r = answer.Value
			return err == nil && met(r)
		}) {
			t.Fatalf("it is %s: %s", r.State, r.Standing)
		}
		return r
	}
	plan := func(number int64, draft api.Draft) api.Request {
		answer, err := client.Do[api.Request](t.Context(), pipeline, client.Call{Method: http.MethodPost, Path: client.Path("requests"), Body: draft})
		Must(t, err)
		stand.plan(number)
		return await(answer.Value.ID, func(r api.Request) bool { return r.Plan != nil })
	}
	merged := func(r api.Request) bool { return r.State == portal.Merged && r.Bypass == "" }

	r := plan(1, api.Draft{Template: "terraform-sqs-queue", Team: "payments", Environment: "dev", Inputs: catalog.Answers{"name": "orders"}, Reason: "Checkout needs it."})
	if printed, passed := stand.apply(); passed || !strings.Contains(printed, "is open, and not applying") || aws.hasQueue("orders") || r.Plan.Add != 1 {
		t.Fatalf("before any approval of %+v, an apply printed:\n%s", r.Plan, printed)
	}
	reviewer := c.open(browsertest.Start(t), approver, "/requests/"+r.ID)
	reviewer.AwaitText("#plan", "aws_sqs_queue.this will be created")
	reviewer.Inspect("plan")
	reviewer.Follow("#approve")
	stand.applyWhenTold()
	if await(r.ID, merged); !aws.hasQueue("orders") {
		t.Fatal("the queue does not exist")
	}

	r = plan(2, api.Draft{Action: portal.Delete, Resource: r.Resource, Reason: "Done with.", Terms: api.Terms{Destroy: new(true), Confirm: new("orders")}})
	reviewer.Go("/requests/" + r.ID)
	reviewer.AwaitText("#plan", "1 to destroy")
	reviewer.Inspect("plan-destroys")
	reviewer.Follow("#approve")
	form := url.Values{"op": {"approve"}, "digest": {r.Digest}, "plan": {r.Plan.Fingerprint}}
	press, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+"/requests/"+r.ID, strings.NewReader(form.Encode()))
	Must(t, err)
	press.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if status := statusOf(c.SignIn(second), press); status != http.StatusSeeOther {
		t.Fatalf("the second approval, which destroying needs, gives %d", status)
	}
	stand.applyWhenTold()
	await(r.ID, merged)
	files, pulls := strings.TrimSpace(c.Clone(c.Repository).Git("ls-tree", "-r", "--name-only", "main")), len(c.PullRequests(c.Repository))
	if aws.hasQueue("orders") || files != "README.md\natlantis.yaml" || pulls != 3 {
		t.Errorf("after %d pull requests the queue exists, or these files do:\n%s", pulls, files)
	}
}
