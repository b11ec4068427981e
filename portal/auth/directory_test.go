package auth_test

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"testing"
	"time"

	"countersign/policy"
	"countersign/portal/auth"
	"countersign/portal/auth/oidctest"
	"countersign/portal/portaltest"
	"countersign/portal/workflow"
)

const days = 24 * time.Hour

func memberOf(groups ...string) workflow.ExternalGroups {
	return func(_ context.Context, group string) (bool, error) { return slices.Contains(groups, group), nil }
}

// withForgeGroup names acme/security on the forge for SecOps.
func withForgeGroup(o *auth.OIDCOptions) {
	o.ExternalGroups = map[string]map[policy.Channel][]string{"secops": {policy.ChannelForge: {"acme/security"}}}
}

func (s *site) expectRoles(
	account workflow.ExternalAccount, groups workflow.ExternalGroups, want string,
) workflow.Actor {
	s.t.Helper()
	a, err := s.portal().ActorFor(s.t.Context(), account, groups)
	must(s.t, err)
	if roles(a) != want || !s.Portal.GroupsAreConfirmed(a) {
		s.t.Fatalf("want the confirmed roles %q, got %+v", want, a)
	}
	return a
}

func (s *site) expectSignInNeeded(account workflow.ExternalAccount, groups workflow.ExternalGroups) {
	s.t.Helper()
	_, err := s.portal().ActorFor(s.t.Context(), account, groups)
	s.expectRefusal(err, workflow.ReasonGroupsUnconfirmed, "Sign in at "+s.URL+"/sign-in")
}

func (s *site) approveFrom(
	account workflow.ExternalAccount, groups workflow.ExternalGroups, r *workflow.Request,
) error {
	a, err := s.portal().ActorFor(s.t.Context(), account, groups)
	if err != nil {
		return err
	}
	_, err = s.Portal.Review(s.t.Context(), a, r.ID, workflow.Approve, r.Digest, "From the forge.")
	return err
}

func TestALinkedApproverIsConfirmedDaysAfterTheirLastVisit(t *testing.T) {
	s, account := newSite(t, portaltest.New(t)), forgeAccount("7", "login")
	b := s.link("approver", account)
	own := s.submit(s.actor(b), "own")
	s.Advance(20 * days)
	s.expectSignedOut(b)
	s.expectRoles(account, nil, "payments secops")
	s.Advance(20 * days)
	s.expectRoles(account, nil, "payments secops")

	first, second := s.submit(portaltest.Dev1, "first"), s.submit(portaltest.Dev1, "second")
	s.expectRefusal(s.approveFrom(account, nil, own), workflow.ReasonOwnRequest, "You wrote")
	must(t, s.approveFrom(account, nil, first))
	s.expectReviews(first, "Sent on the merge request by login (account 7 at https://forge.test).\n\nFrom the forge.")

	s.idp.SetQuirks(oidctest.Quirks{Down: true})
	s.Advance(overdue)
	if err := s.approveFrom(account, nil, second); workflow.KindOf(err) != workflow.Unavailable {
		t.Errorf("while the provider is down, got %v", err)
	}

	s.idp.SetQuirks(oidctest.Quirks{})
	s.idp.Set("approver", oidctest.Person("approver", "payments-devs"))
	s.Advance(overdue)
	s.expectRefusal(s.approveFrom(account, nil, second), workflow.ReasonNotApprover, "not a member")

	s.idp.Set("approver", oidctest.Person("approver", "audit"))
	s.restart(func(o *auth.OIDCOptions) { o.Auditors = auth.Members{Groups: []string{"audit"}} })
	s.Advance(overdue)
	s.expectRefusal(s.approveFrom(account, nil, second), workflow.ReasonNotApprover, "not a member")

	s.idp.Set("approver", oidctest.Person("approver", "sales"))
	s.Advance(overdue)
	s.expectSignInNeeded(account, nil)
	s.expectReviews(second)
}

func TestAReviewFromSomeoneWhoHasJustLeftTheGroupDoesNotCount(t *testing.T) {
	s, account := newSite(t, portaltest.New(t)), forgeAccount("7", "login")
	s.link("approver", account)
	r := s.submit(portaltest.Dev1, "orders")
	s.Advance(overdue)
	s.expectRoles(account, nil, "payments secops")

	s.idp.Set("approver", oidctest.Person("approver", "payments-devs"))
	s.Advance(10 * time.Second)
	s.expectRefusal(s.approveFrom(account, nil, r), workflow.ReasonNotApprover, "not a member")
	s.expectReviews(r)
}

func TestABrowserAndALinkShareOneRefreshToken(t *testing.T) {
	s, account := newSite(t, portaltest.New(t)), forgeAccount("7", "login")
	b := s.link("approver", account)
	cookies, portal := s.cookies(b), s.portal()
	for range 2 {
		s.Advance(overdue)
		before := s.idp.Calls("/token")
		var calls sync.WaitGroup
		for range 3 {
			calls.Go(func() {
				if _, err := s.session(cookies); err != nil {
					t.Error(err)
				}
			})
			calls.Go(func() {
				if _, err := portal.ActorFor(t.Context(), account, nil); err != nil {
					t.Error(err)
				}
			})
		}
		calls.Wait()
		if got := s.idp.Calls("/token") - before; got != 1 {
			t.Errorf("%d refreshes", got)
		}
	}

	// Signing out anywhere gives up the refresh token, and signing in gives a new one.
	later := s.signIn("approver")
	b.Post(s.URL+"/sign-out", url.Values{})
	s.Advance(overdue)
	s.expectSignInNeeded(account, nil)
	later.Get(s.URL + "/sign-in")
	s.Advance(days)
	s.expectRoles(account, nil, "payments secops")

	// The database alone does not open it. If the provider were asked with these, the error would be an outage.
	for _, secret := range []string{"another", ""} {
		s.restart(func(o *auth.OIDCOptions) { o.ClientSecret = secret })
		s.Advance(overdue)
		s.expectSignInNeeded(account, nil)
	}
}

func TestAGroupOnTheForgeConfirmsButNeverGrants(t *testing.T) {
	s := newSite(t, portaltest.New(t), withForgeGroup)
	account, devs, inSecurity := forgeAccount("7", "login"), forgeAccount("8", "dev"), memberOf("acme/security")
	s.link("approver", account)
	s.link("dev", devs)
	r := s.submit(portaltest.Dev1, "orders")
	s.expectRoles(devs, inSecurity, "payments")

	// The provider confirms them, but they have left the group on the forge, or that cannot be read.
	s.expectRoles(account, nil, "payments")
	s.expectRefusal(s.approveFrom(account, memberOf(), r), workflow.ReasonGroupsUnconfirmed, "“acme/security”")
	broken := func(context.Context, string) (bool, error) { return true, errors.New("the forge is down") }
	if err := s.approveFrom(account, broken, r); workflow.KindOf(err) != workflow.Unavailable {
		t.Errorf("while the forge is down, got %v", err)
	}

	// It stands in for the provider, but only for its own approver group.
	s.idp.SetQuirks(oidctest.Quirks{Down: true})
	s.Advance(overdue)
	s.expectRoles(account, inSecurity, "secops")
	pipeline := workflow.Actor{
		Person: workflow.Person{ID: "ci|1", Name: "pipeline", Teams: []string{"payments"}, Machine: true},
	}
	s.expectRefusal(s.approveFrom(account, inSecurity, s.submit(pipeline, "by-pipeline")),
		workflow.ReasonOwnRequest, "Your team's pipeline")
	must(t, s.approveFrom(account, inSecurity, r))

	// What the provider says comes first.
	s.idp.SetQuirks(oidctest.Quirks{})
	s.idp.Set("approver", oidctest.Person("approver", "payments-devs"))
	s.Advance(overdue)
	s.expectRoles(account, inSecurity, "payments")
	s.idp.Set("approver", oidctest.Person("approver", "security"))
	s.Advance(overdue)
	s.expectRoles(account, inSecurity, "secops")
	s.idp.Set("approver", nil)
	for range 2 {
		s.Advance(overdue)
		s.expectSignInNeeded(account, inSecurity)
	}
}

func TestAProviderWithoutRefreshTokensNeedsAGroupOrASignIn(t *testing.T) {
	s, account := newSite(t, portaltest.New(t)), forgeAccount("7", "login")
	s.idp.SetQuirks(oidctest.Quirks{NoRefresh: true})
	s.link("approver", account)
	inSecurity := memberOf("acme/security")
	s.expectRoles(account, inSecurity, "payments secops")
	s.Advance(overdue)
	s.expectSignInNeeded(account, inSecurity)

	withForgeGroup(&s.options)
	must(t, s.auth.(*auth.OIDC).Reload(s.options))
	s.Advance(29 * days)
	s.expectRoles(account, inSecurity, "secops")
	s.Advance(days)
	s.expectSignInNeeded(account, inSecurity)
}

func TestTheProvidersOwnAccountsNeedNoLink(t *testing.T) {
	s := newSite(t, portaltest.New(t))
	s.restart(func(o *auth.OIDCOptions) { o.Forges = []string{s.idp.URL} })
	s.idp.Set("42", oidctest.Person("approver", "security"))
	account := workflow.ExternalAccount{Channel: policy.ChannelForge, Service: s.idp.URL + "/", ID: "42", Name: "dev"}
	_, err := s.portal().ActorFor(t.Context(), account, nil)
	s.expectRefusal(err, workflow.ReasonAccountNotLinked,
		"does not know this account yet. Sign in with it at "+s.URL+"/sign-in")

	b := s.signIn("42")
	s.expect(b.Get(s.URL+workflow.LinkedAccountsPath), http.StatusOK, "needs no link")
	s.expectRefusal(s.portal().ClaimLink(t.Context(), account, s.linkCode(s.signIn("dev"))),
		workflow.ReasonAlreadyLinked, "needs no link")
	want := s.actor(b)
	s.Advance(3 * days)
	if got := s.expectRoles(account, nil, "secops"); got.ID != want.ID || got.Email != want.Email {
		t.Errorf("acts as %+v, and signed in as %+v", got, want)
	}
	s.expectNotLinked(forgeAccount("42", "approver"))
}
