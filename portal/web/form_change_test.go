package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"countersign/catalog"
	"countersign/portal/company"
	"countersign/portal/portaltest"
	"countersign/portal/web/form"
	"countersign/portal/web/urls"
	"countersign/portal/web/webtest"
	"countersign/portal/workflow"
)

// withReason returns the values to type into a form: a reason, and these pairs of a name and a value.
func withReason(pairs ...string) url.Values {
	values := url.Values{"reason": {"It is needed."}}
	for i := 0; i < len(pairs); i += 2 {
		values.Set(pairs[i], pairs[i+1])
	}
	return values
}

// reviseOnlyReason submits a request's revision form with only a new reason, and fails the test unless that asks for
// the same change. It shows that the form can hold everything in the request.
func reviseOnlyReason(t *testing.T, site *webtest.Site, r *workflow.Request) *workflow.Request {
	t.Helper()
	form := site.As(t, "dev1").Get(urls.Revise(r.ID)).Is(http.StatusOK)
	after := submittedRequest(t, site, form.Press("submit", withReason("reason", r.Reason+" Really.")))
	if after.Digest != r.Digest || after.Revision != r.Revision+1 {
		t.Errorf("%s went from %+v to %+v, at revision %d", r.Title, r.Terms, after.Terms, after.Revision)
	}
	return after
}

func approveAndMerge(site *webtest.Site, r *workflow.Request) *workflow.Request {
	return site.Await(site.Approve(portaltest.SecOps2, r).ID, workflow.Merged)
}

func isOffered(page *webtest.Page, offer string) bool {
	return page.Has("offer:"+offer) && !page.Hidden("offer:"+offer)
}

func assertAbsent(t *testing.T, page *webtest.Page, ids ...string) {
	t.Helper()
	for _, id := range ids {
		if page.Has(id) {
			t.Errorf("the page has #%s: %.200s", id, page.Text(id))
		}
	}
}

func TestAnEditStartsFromTheResourceAndUndoesNothingUnseen(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	first := site.Land(portaltest.Dev1, portaltest.Queue("orders"))
	v, path, original := site.As(t, "dev1"), urls.Resource(first.Resource), site.File(portaltest.QueuePath("orders"))
	for _, form := range []string{"/edit", "/extend", "/transfer", "/delete"} {
		site.As(t, "dev2").Get(path + form).Is(http.StatusNotFound)
		site.As(t, "secops2").Get(path + form).Is(http.StatusForbidden)
	}
	form := v.Get(path+"/edit").Says("field:in.name", "orders", "AWS cannot rename").
		Says("verdict", "Nothing has changed yet")
	form.Press("submit", withReason()).Is(http.StatusUnprocessableEntity).Says("error-summary", "change nothing")

	site.Land(portaltest.Dev1, portaltest.Edit(first.Resource, catalog.Answers{"description": "Theirs."}))
	typed := withReason("in.retention_seconds", "600")
	refused := form.Press("submit", typed).Is(http.StatusConflict).Says("error-summary", "may undo").
		Says("changed-answers", "Theirs.", "600")
	assertKeeps(t, refused, "submit", typed)
	approveAndMerge(site,
		reviseOnlyReason(t, site,
			submittedRequest(t, site, refused.Press("submit", url.Values{"in.description": {"Theirs."}}))))

	approveAndMerge(site,
		submittedRequest(t, site,
			v.Get(path+"/edit?from="+first.ID).Says("changed-answers", "345600").Press("submit", withReason())))
	if restored := site.File(portaltest.QueuePath("orders")); restored != original {
		t.Errorf("restored to:\n%s", restored)
	}
}

func TestDataIsDestroyedOnlyByChoiceAndName(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	id := site.Land(portaltest.Dev1,
		portaltest.Draft("aws-sqs-queue", catalog.Answers{"name": "orders", "dead_letter": true})).Resource
	v := site.As(t, "dev1")
	form := v.Get(urls.Resource(id) + "/edit")
	asked := form.Press("submit", withReason("in.dead_letter", "")).Is(http.StatusUnprocessableEntity).
		Says("error:terms.destroy", "orders-dlq").
		Says("verdict", "This would destroy data")
	if isOffered(form, "destroy") || !isOffered(asked, "destroy") {
		t.Error("the question is not asked exactly when data would go")
	}
	asked.Press("submit", withReason("terms.destroy", "true", "terms.confirm", "order")).
		Says("error:terms.confirm", "Type the resource's name")
	edit := reviseOnlyReason(t, site,
		submittedRequest(t, site, asked.Press("submit", withReason("terms.destroy", "true", "terms.confirm", "orders"))))
	v.Get(urls.Request(edit.ID)).Says("destroys", "orders-dlq").Press("cancel", nil).Is(http.StatusSeeOther)

	role := site.Land(portaltest.Dev1,
		portaltest.Role("worker", "sqs:SendMessage", portaltest.QueueARN("orders"))).Resource
	form = v.Get(urls.Resource(id)+"/delete").Says("consequences", "cannot be deleted", "worker", "orders-dlq")
	form.Press("submit", withReason()).Is(http.StatusUnprocessableEntity).Says("error-summary", "still needed")
	revoking := v.Get(urls.Resource(role)+"/delete").Says("grants", "What this revokes", "sqs:SendMessage").
		Says("consequences", "stores none")
	approveAndMerge(site, submittedRequest(t, site, revoking.Press("submit", withReason())))

	form.Press("submit", withReason("terms.confirm", "orders")).Is(http.StatusUnprocessableEntity).
		Says("error-summary", "would be left out")
	kept := submittedRequest(t, site, form.Press("submit", withReason()))
	assertAbsent(t, v.Get(urls.Request(kept.ID)).Says("overview", "stays in the cloud"), "destroys", "steps")
	revision := v.Get(urls.Revise(kept.ID))
	revision.Press("submit", withReason("terms.destroy", "true")).Says("error:terms.confirm", "Type the resource's name")
	r := reviseOnlyReason(t, site,
		submittedRequest(t, site, revision.Press("submit", withReason("terms.destroy", "true", "terms.confirm", "orders"))))

	reviewer, page := site.As(t, "secops2"), urls.Request(r.ID)
	reviewer.Get(page).Says("steps", "Step 1 of 2", "deletion-policy: delete").Says("approve", "destroying data").
		Press("approve", nil).Is(http.StatusSeeOther)
	site.AwaitThat(r.ID, "has merged a step", func(r *workflow.Request) bool {
		return portaltest.Count(r, workflow.EventStepMerged) == 1
	})
	assertAbsent(t, v.Get(page), "confirm-step")
	reviewer.Get(page).Says("steps", "Merged, not yet confirmed").Press("confirm-step", nil).Is(http.StatusSeeOther)
	site.Await(r.ID, workflow.Merged)
	v.Get(page).Says("steps", "Applied")
}

func TestALifetimeIsGivenExtendedAndEnded(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	v := site.As(t, "dev1")
	assertAbsent(t, v.Get(roleForm), "terms.on_expiry")
	form, typed := v.Get(queueForm),
		withReason("in.name", "orders", "terms.lifetime", "term", "terms.on_expiry", "destroy")
	form.Press("submit", typed).Is(http.StatusUnprocessableEntity).Says("error:terms.ttl", "how long")
	typed.Set("terms.ttl", "a week")
	form.Press("submit", typed).Says("error:terms.confirm_expiry", "Type the resource's name")
	typed.Set("terms.confirm_expiry", "orders")
	assertKeeps(t, form.Press("submit", typed).Says("error:terms.ttl", "cannot be read"), "submit", typed)
	r := approveAndMerge(site,
		reviseOnlyReason(t, site, submittedRequest(t, site, form.Press("submit", withValue(typed, "terms.ttl", "36h")))))
	v.Get(urls.Request(r.ID)).Says("particulars", "1 day and 12 hours after the merge", "destroyed")

	path := urls.Resource(r.Resource)
	for _, c := range []struct {
		form  string
		typed url.Values
		want  catalog.Lifetime
	}{
		{"/edit", withReason("in.description", "Edited."), catalog.Lifetime{TTL: "1d12h", Term: 1, OnExpiry: "destroy"}},
		{"/extend", withReason("terms.on_expiry", "retain"), catalog.Lifetime{TTL: "1d12h", Term: 2, OnExpiry: "retain"}},
		{"/extend", withReason("terms.lifetime", "none"), catalog.Lifetime{}},
	} {
		approveAndMerge(site,
			reviseOnlyReason(t, site, submittedRequest(t, site, v.Get(path+c.form).Press("submit", c.typed))))
		var got catalog.Lifetime
		if lifetime := site.Resource(r.Resource).Lifetime; lifetime != nil {
			got = *lifetime
		}
		if got != c.want {
			t.Errorf("%s with %v left the lifetime %+v", c.form, c.typed, got)
		}
	}
}

func TestATransferNamesBothTeams(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	form := site.As(t, "dev1").
		Get(urls.Resource(site.Land(portaltest.Dev1, portaltest.Queue("orders")).Resource) + "/transfer")
	refused := form.Press("submit", withReason()).Is(http.StatusUnprocessableEntity).
		Says("error:terms.transfer_to", "Choose the team")
	if summary := refused.Text("error-summary"); strings.Contains(summary, "change nothing") {
		t.Errorf("one mistake is reported twice: %s", summary)
	}
	form.Press("submit", withReason("reason", "")).Says("error-summary", "Choose the team", "Give a reason")
	form.Press("submit", withReason("terms.transfer_to", "nobody")).Says("error:terms.transfer_to", "search")
	r := reviseOnlyReason(t, site,
		submittedRequest(t, site, form.Press("submit", withReason("terms.transfer_to", "search"))))
	assertAbsent(t, site.As(t, "dev2").Get(urls.Request(r.ID)).Says("particulars", "from team payments to team search").
		Says("approve", "Approve"), "resource")
}

func TestOnlyAPossibleTransferIsOffered(t *testing.T) {
	t.Parallel()
	site := webtest.New(t, portaltest.OwnAccounts)
	page := urls.Resource(site.Land(portaltest.Dev1, portaltest.Queue("orders")).Resource)
	assertAbsent(t, site.As(t, "dev1").Get(page), "transfer")
	site.As(t, "dev1").Get(page+"/transfer").Says("main", "No team can receive it")

	adminPageAfter := func(change func(*company.Definition)) *webtest.Page {
		site.ChangeCompany(change)
		site.Portal.SetCompany(site.Options.Company)
		return site.As(t, "admin").Get("/admin")
	}
	section := adminPageAfter(func(c *company.Definition) { c.Teams = c.Teams[1:] }).
		Says("without-team", "No team can receive it", "add team payments back").Text("without-team")
	if strings.Contains(section, "Request a transfer") {
		t.Errorf("a transfer to another account is offered: %s", section)
	}
	adminPageAfter(func(c *company.Definition) {
		c.Teams[0].Environments["dev"].Variables["account"] = portaltest.PaymentsDev
	}).Says("without-team", "Request a transfer")
	site.As(t, "admin").Get(page+"/transfer").Is(http.StatusOK).Says("main", "search")
}

func TestACopyFollowsItsEnvironment(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	id := site.Land(portaltest.Dev1, portaltest.Role("worker", "sqs:SendMessage", portaltest.QueueARN("orders"))).Resource
	site.As(t, "dev2").Get(roleForm + "?from=" + id).Is(http.StatusNotFound)
	form, typed := site.As(t, "dev1").Get(roleForm+"?from="+id).Says("manifest", "staging/payments"),
		withReason("in.description", "Live.")
	form = form.Press("copy-to-prod", typed).Is(http.StatusOK)
	assertKeeps(t, form, "submit", typed)
	r := submittedRequest(t, site, form.Press("submit", nil))
	reached := r.Policy.Access.Added[0].Resource
	if r.Environment != "prod" || !strings.HasSuffix(reached, ":777788889999:orders") {
		t.Errorf("the role in %s reaches %s", r.Environment, reached)
	}
}

func TestANameInAManifestLeadsToItsImport(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Push(map[string]string{"dev/legacy.yaml": "apiVersion: iam.services.k8s.aws/v1alpha1\nkind: Role\nmetadata: " +
		"{name: legacy, namespace: payments}\n" +
		"spec: {name: legacy, path: /old/, permissionsBoundary: 'arn:aws:iam::111122223333:policy/workload-boundary'}\n"})
	v, typed := site.As(t, "dev1"), withReason("in.name", "legacy", "in.service_account", "legacy")
	assertAbsent(t, v.Get(roleForm), "import-this")
	form := v.Get(roleForm).Press("submit", typed).Is(http.StatusConflict).Press("import-this", nil).
		Says("manifest", "dev/legacy.yaml", "/old/")
	if r := reviseOnlyReason(t, site, submittedRequest(t, site, form.Press("submit", nil))); r.Action != workflow.Import {
		t.Errorf("it is a request to %s", r.Action)
	}

	id := approveAndMerge(site,
		submittedRequest(t, site,
			v.Get(queueForm+"?action=import").Press("submit", withReason("in.name", "orders")))).Resource
	if !site.Resource(id).Observed {
		t.Fatal("an import manages at once")
	}
	managing := v.Get(urls.Resource(id)+"/edit?manage=1").Says("particulars", "no longer only observed")
	approveAndMerge(site, reviseOnlyReason(t, site, submittedRequest(t, site, managing.Press("submit", withReason()))))
	if site.Resource(id).Observed {
		t.Error("it is still observed")
	}
}

func TestAFormAsksOnlyWhatApplies(t *testing.T) {
	t.Parallel()
	site := webtest.New(t, useTestCatalog(t))
	form := site.As(t, "dev1").Get("/templates/lease").Says("help:terms.lifetime", "default is 7 days")
	assertAbsent(t, form, "in.lease_id")
	hiddenByTheScript := typedAndHidden(withReason("in.name", "usual"), "in.password_secret", "hidden")
	if r := submittedRequest(t, site, form.Press("submit", hiddenByTheScript)); r.Lifetime.TTL != "7d" ||
		len(r.Inputs) != 1 {
		t.Errorf("it has the lifetime %+v and the answers %v", r.Lifetime, r.Inputs)
	}
	form.Press("submit", withReason("in.name", "half", "in.user", "app")).Says("error:in.user", "together with Secret")
	if r := reviseOnlyReason(t, site,
		submittedRequest(t, site,
			form.Press("submit", withReason("in.name", "lasting", "terms.lifetime", "none")))); r.Lifetime != nil {
		t.Errorf("it has the lifetime %+v", r.Lifetime)
	}

	importing := form.Press("import-instead", withReason("in.name", "found"))
	importing.Press("submit", nil).Says("error:in.lease_id", "required")
	assertAbsent(t, importing.Press("create-instead", nil), "in.lease_id")
	r := approveAndMerge(site, submittedRequest(t, site, importing.Press("submit", withReason("in.lease_id", "l-1"))))
	assertKeeps(t, site.As(t, "dev1").Get(urls.Resource(r.Resource)+"/edit"), "submit", url.Values{
		"in.lease_id": {"l-1"}, "in.renewing": {"true"},
	})
}

func TestATeamStillEditsWhatItMayNoLongerRequest(t *testing.T) {
	t.Parallel()
	site := webtest.New(t, useTestCatalog(t))
	id := site.Land(portaltest.Dev1, portaltest.Draft("lease", catalog.Answers{"name": "old"})).Resource
	site.Restart(func() {
		lease, _ := site.Options.Catalog.Template("lease")
		lease.Teams = []string{"nobody"}
		site.Start()
	})

	v := site.As(t, "dev1")
	v.Get("/templates/lease").Is(http.StatusNotFound)
	form := v.Get(urls.Resource(id) + "/edit").Is(http.StatusOK)
	reviseOnlyReason(t, site,
		submittedRequest(t, site, form.Press("submit", withReason("in.user", "app", "in.password_secret", "app-login"))))
	_, err := site.Portal.TemplateOfferedOrHeld(t.Context(), portaltest.Dev2, "lease")
	portaltest.Refused(t, err, workflow.NotFound, "no such template")
}

func TestAnExceptionIsOfferedWhileADenialNeedsIt(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	name := form.MemberName(form.ExceptionName, "iam.wildcard_resource")
	typed := withReason("in.name", "monitor", "in.service_account", "monitor", "in.statements.0.actions",
		"sqs:GetQueueAttributes", "in.statements.0.resources", "*")
	denied := site.As(t, "dev1").Get(roleForm).Press("submit", typed).Is(http.StatusUnprocessableEntity).
		Says("verdict", "Ask for an exception")
	denied.Press("submit", withReason(name+".ask", "true")).Says("error:"+name+".argument", "Say why").
		Says("verdict", "Denied")
	argued := withReason(name+".ask", "true", name+".argument", "It watches every queue.")
	assertKeeps(t, denied.Press("submit", withValue(argued, name+".until", "2020-01-01")).
		Says("error:"+name+".ask", "from today"), "submit", argued)
	r := reviseOnlyReason(t, site, submittedRequest(t, site, denied.Press("submit", argued)))
	site.As(t, "secops2").Get(urls.Request(r.ID)).Says("approve", "with the exception").
		Says("exception-0", "iam.wildcard_resource", r.Policy.Waived[0].Message, "every queue",
			r.Exceptions[0].End().AddDate(0, 0, -1).Format("2 Jan 2006"))

	narrowed := site.As(t, "dev1").Get(urls.Revise(r.ID)).
		Press("preview-button", withReason("in.statements.0.resources", portaltest.QueueARN("orders")))
	assertKeeps(t, narrowed, "submit", argued)
	if isOffered(narrowed, name) || !isOffered(denied, name) {
		t.Error("the exception is not offered exactly while it is needed")
	}
	r = submittedRequest(t, site, narrowed.Press("submit", nil))
	if len(r.Exceptions) > 0 {
		t.Errorf("it still asks for %v", r.Exceptions)
	}
	wild := denied.Press("submit", withReason("in.statements.0.actions", "*"))
	if wild.Has("offer:" + form.MemberName(form.ExceptionName, "iam.wildcard_action")) {
		t.Error("an exception is offered to a rule that allows none")
	}
}
