package web_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"countersign/portal/portaltest"
	"countersign/portal/web/urls"
	"countersign/portal/web/webtest"
	"countersign/portal/workflow"
)

func TestPostsFromAnotherSiteAreRefused(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	r := site.Submit(portaltest.Dev1, portaltest.Queue("orders"))
	for _, header := range [][2]string{
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"},
		{"Origin", "https://elsewhere.example"}, {"Origin", "null"},
	} {
		v := site.As(t, "secops1")
		v.Header.Set(header[0], header[1])
		request := v.Get(urls.Request(r.ID))
		for _, refused := range []*webtest.Page{
			request.Press("approve", nil), request.Press("cancel", nil), request.Press("sign-out", nil),
			request.Press("switch-admin", nil),
			v.Get(queueForm).Press("submit", queueValues("other")),
			v.Get(urls.Revise(r.ID)).Press("submit", queueValues("other")),
		} {
			refused.Is(http.StatusForbidden).Says("main", "another site")
			if refused.Has("resend") || refused.Header.Get("Set-Cookie") != "" {
				t.Errorf("with %v, the form is offered again or the session changes", header)
			}
		}
	}
	if now := site.Request(r.ID); len(now.Timeline) != len(r.Timeline) || requestCount(t, site) != 1 {
		t.Errorf("something changed: %+v", now.Timeline)
	}
}

func TestABodyOverTheLimitIsRefused(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	typed := queueValues("orders")
	typed.Set("in.description", strings.Repeat("a", 1<<20))
	site.As(t, "dev1").Get(queueForm).Press("submit", typed).Is(http.StatusRequestEntityTooLarge).Says("main", "1 MiB")
	if n := requestCount(t, site); n != 0 {
		t.Errorf("%d requests were made", n)
	}
}

func TestSigningInLeadsOnlyToThisSite(t *testing.T) {
	t.Parallel()
	v := webtest.New(t).Stranger(t)
	after := func(next string) string {
		return v.Post("/sign-in", url.Values{"account": {"dev1"}, "next": {next}}).Location()
	}
	for _, next := range []string{
		"", "https://elsewhere.example/", "//elsewhere.example", `/\elsewhere.example`, "/\t/elsewhere.example",
		"/%5Celsewhere.example",
		"javascript:alert(1)", "elsewhere.example", `/a/../\elsewhere.example`, `/a#/../\elsewhere.example`,
		"/\r\nSet-Cookie: a=b",
	} {
		if to := after(next); to != "/" {
			t.Errorf("%q leads to %q", next, to)
		}
	}
	if next := "/requests?q=a%2Fb&state=open"; after(next) != next {
		t.Errorf("%q leads to %q", next, after(next))
	}
}

func TestPagesForbidInlineCodeAndFraming(t *testing.T) {
	t.Parallel()
	v := webtest.New(t).As(t, "dev1")
	for _, path := range []string{"/", "/sign-in", "/nowhere"} {
		policy := v.Get(path).Header.Get("Content-Security-Policy")
		portaltest.Contains(t, policy, "default-src 'none'", "frame-ancestors 'none'")
		if strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %s", path, policy)
		}
	}
}

const markup = `"'></textarea></title><script>alert(1)</script><img src=x onerror=alert(1)>&amp;`

// assertNoInjection fails the test if the page has an element or an attribute that came from text.
func assertNoInjection(t *testing.T, page *webtest.Page) *webtest.Page {
	t.Helper()
	for n := range page.Root.Descendants() {
		active := func(a html.Attribute) bool {
			return strings.HasPrefix(a.Key, "on") || a.Key == "src" && !strings.HasPrefix(a.Val, "/static/") ||
				strings.HasPrefix(a.Val, "javascript:")
		}
		if slices.ContainsFunc(n.Attr, active) || n.Type == html.ElementNode && n.Data == "script" && n.FirstChild != nil {
			t.Errorf("the page has <%s %v>", n.Data, n.Attr)
		}
	}
	return page
}

func TestMarkupStaysText(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	dev, reviewer := site.As(t, "dev1"), site.As(t, "secops2")
	typed := url.Values{
		"in.name": {markup}, "in.description": {markup}, "in.retention_seconds": {markup},
		"environment": {markup}, "reason": {markup},
	}
	assertKeeps(t, assertNoInjection(t, dev.Get(queueForm).Press("submit", typed).Is(http.StatusUnprocessableEntity)),
		"submit", typed)
	assertKeeps(t, assertNoInjection(t, site.Stranger(t).Post(queueForm, typed)), "resend", typed)

	typed = url.Values{"in.name": {"orders"}, "in.description": {markup}, "reason": {markup + "\u202e"}}
	assertNoInjection(t, dev.Get(queueForm).Press("preview-button", typed)).Says("manifest", "<script>alert(1)</script>")
	path := dev.Get(queueForm).Press("submit", typed).Location()
	page := reviewer.Get(path).Press("request-changes", url.Values{"comment": {markup}}).Follow()
	assertNoInjection(t, page).Says("overview", markup+"U+202E").Says("answers", markup).Says("activity", markup).
		Says("standing", markup)
	assertKeeps(t, assertNoInjection(t, dev.Get(path+"/revise")), "submit", typed)

	escaped := url.QueryEscape(markup)
	for _, path := range []string{
		"/?q=%&category=%", "/requests?q=%&team=%", "/approvals?state=%", "/templates/%", "/requests/%", "/sign-in?next=/%",
	} {
		assertNoInjection(t, dev.Get(strings.ReplaceAll(path, "%", escaped)))
	}
}

func TestAReadmeCannotRunCode(t *testing.T) {
	t.Parallel()
	assertNoInjection(t, webtest.New(t, useTestCatalog(t)).As(t, "dev1").Get("/templates/everything")).
		Says("main", "Some bold text")
}

func TestAnotherTeamCannotActOnARequest(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	r := site.Submit(portaltest.Dev1, portaltest.Queue("orders"))
	v := site.As(t, "dev2")
	for _, op := range []string{"cancel", "retry", "comment", "approve", "reject", "withdraw", "load"} {
		typed := url.Values{"op": {op}, "digest": {r.Digest}, "comment": {"Mine."}}
		assertKeeps(t, v.Post(urls.Request(r.ID), typed).Is(http.StatusNotFound), "resend", typed)
	}
	v.Post(urls.Revise(r.ID),
		url.Values{"op": {"submit"}, "revision": {"1"}, "in.name": {"other"}, "reason": {"Mine."}}).Is(http.StatusNotFound)
	if now := site.Request(r.ID); now.State != workflow.Open || len(now.Timeline) != len(r.Timeline) {
		t.Errorf("it is %s after %+v", now.State, now.Timeline)
	}
}

func TestTypedTextCannotReverseWhatApproversRead(t *testing.T) {
	t.Parallel()
	const reversing = "see \u202eevil"
	site := webtest.New(t)
	draft := portaltest.Role("reader", "s3:GetObject", "arn:aws:s3:::a\u202eb/*")
	draft.Reason, draft.Inputs["description"] = reversing, reversing
	r := site.Submit(portaltest.Dev1, draft)
	reviewer := site.As(t, "secops2")
	reviewer.Get(urls.Request(r.ID)).Press("add-comment", url.Values{"comment": {reversing}}).Follow().
		Says("activity", "see U+202Eevil")
	reviewer.Get(urls.Request(r.ID)).Press("approve", url.Values{"comment": {reversing}}).Follow()
	r = site.Await(r.ID, workflow.Merged)
	tomorrow := time.Now().UTC().AddDate(0, 0, 1).Format(time.DateOnly)
	review := reviewer.Post("/access-reviews", url.Values{"title": {reversing}, "deadline": {tomorrow}}).Location()
	for _, path := range []string{
		review, urls.Request(r.ID), urls.Request(r.ID) + "/activity", urls.Resource(r.Resource),
		"/audit", "/audit/export?format=csv",
		"/audit/report?from=2000-01-01&to=2999-01-01", "/audit/report/export?from=2000-01-01&to=2999-01-01",
	} {
		for n := range reviewer.Get(path).Is(http.StatusOK).Root.Descendants() {
			if strings.Contains(n.Data, "\u202e") {
				t.Errorf("%s shows %q", path, n.Data)
			}
		}
	}
}
