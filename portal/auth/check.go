package auth

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-jose/go-jose/v4"
	"golang.org/x/oauth2"

	"countersign/policy"
)

// Level says how a check came out.
type Level string

const (
	Passed  Level = "ok"
	Warning Level = "warning"
	Failed  Level = "failed"
)

// Finding is the outcome of one check.
type Finding struct {
	// Subject is "sign-in", or "CI issuer" and its name.
	Subject string
	Level   Level
	Message string
	// Fix is empty if the check passed.
	Fix string
}

const signInSubject = "sign-in"

// Check asks each issuer whether the options can work. It needs no database.
func (o OIDCOptions) Check(ctx context.Context) []Finding {
	provider, err := newOIDC(o)
	if err != nil {
		return []Finding{{signInSubject, Failed, err.Error(), "Correct the configuration."}}
	}
	ciIssuers := provider.access.Load().ci
	findings := make([][]Finding, 1+len(ciIssuers))
	var checks sync.WaitGroup
	checks.Go(func() { findings[0] = provider.checkSignIn(ctx) })
	for i, ci := range ciIssuers {
		checks.Go(func() { findings[1+i] = []Finding{ci.check(ctx, "CI issuer "+ci.url)} })
	}
	checks.Wait()
	return slices.Concat(findings...)
}

func (o *OIDC) checkSignIn(ctx context.Context) []Finding {
	findings := []Finding{o.issuer.check(ctx, signInSubject)}
	add := func(level Level, message, fix string) {
		findings = append(findings, Finding{signInSubject, level, message, fix})
	}
	if secOps := o.options.Approvers[policy.SecOps]; len(secOps.Groups)+len(secOps.Emails) == 0 {
		add(Warning, "Nobody is in the approver group secops, which approves whatever policy gives to no other group.",
			"Give secops some groups or emails.")
	}
	if o.options.ClientSecret == "" && len(o.options.ExternalGroups[policy.SecOps]) == 0 {
		add(Warning, "Without a client secret, an approval on the forge or in Slack counts only within 15 minutes of "+
			"the approver's last check with the provider.",
			"Register a confidential client, or give secops some forge_groups or slack_groups.")
	}
	if findings[0].Level == Failed {
		return findings
	}
	d := o.issuer.cached.Load()
	if _, ok := parseSafeURL(d.Endpoint().AuthURL); !ok {
		add(Failed, "The provider has no sign-in page on https.", "Correct the provider's own public URL.")
	}
	if len(d.Challenges) > 0 && !slices.Contains(d.Challenges, "S256") {
		add(Warning, "The provider does not offer PKCE with S256.", "Turn it on at the provider.")
	}
	if slices.Contains(d.Scopes, oidc.ScopeOfflineAccess) && !slices.Contains(o.scopes(d), oidc.ScopeOfflineAccess) {
		add(Warning, "Without a refresh token, approvers may have to pass through the provider every 15 minutes.",
			"Add the scope offline_access, unless the provider gives refresh tokens without it.")
	}
	return append(findings, o.checkClient(ctx, d))
}

// checkClient redeems a made-up code. A provider that knows the client blames the code.
func (o *OIDC) checkClient(ctx context.Context, d *discovery) Finding {
	_, err := o.oauthConfig(d).
		Exchange(o.issuer.context(ctx), rand.Text(), oauth2.VerifierOption(oauth2.GenerateVerifier()))
	switch refusal, refused := asTokenRefusal(err); {
	case err == nil:
		return Finding{signInSubject, Failed, "The provider gave tokens for a made-up code.", "Use another provider."}
	case !refused:
		return Finding{
			signInSubject, Failed, "The token endpoint gave no usable answer: " + o.errorForLog(err),
			"Check that this server can reach " + d.Endpoint().TokenURL + ".",
		}
	case isClientRejected(refusal):
		return Finding{
			signInSubject, Failed, "The provider does not accept the client's id or secret: " + o.errorForLog(err),
			"Copy both from the provider again. The secret may have expired.",
		}
	case isCodeRejected(refusal):
		return Finding{Subject: signInSubject, Level: Passed, Message: fmt.Sprintf(
			"The provider refused a made-up code, and did not object to the client. Only a real sign-in proves the secret. "+
				"It asks for %q, and needs the redirect URI %s.", strings.Join(o.scopes(d), " "), o.options.PublicURL+CallbackPath)}
	case refusal.ErrorCode == "unauthorized_client", refusal.ErrorCode == "unsupported_grant_type":
		return Finding{signInSubject, Failed,
			"The provider does not let this client use the authorization code flow: " + o.errorForLog(err),
			"Check the client's id, allow that flow for it, and give it the redirect URI " +
				o.options.PublicURL + CallbackPath + "."}
	default:
		return Finding{signInSubject, Warning,
			"The provider's answer does not show whether it accepts the client: " + o.errorForLog(err),
			"Sign in once to find out."}
	}
}

// isCodeRejected also knows Gitea's answer to a code that it did not issue.
func isCodeRejected(refusal *oauth2.RetrieveError) bool {
	return refusal.ErrorCode == "invalid_grant" || refusal.ErrorDescription == "client is not authorized"
}

func (i *issuer) check(ctx context.Context, subject string) Finding {
	err := i.checkKeys(ctx)
	if err == nil {
		return Finding{Subject: subject, Level: Passed, Message: "The keys of " + i.url + " can be read."}
	}
	fix := "Check the address, and that this server can read it without signing in."
	if mismatch, ok := errors.AsType[*oidc.IssuerMismatchError](err); ok {
		fix = fmt.Sprintf("Write the issuer exactly as the provider does: %q.", cleanText(mismatch.Discovered, maxDetail))
	} else if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		fix = "Give the CA bundle that signed the issuer's certificate, and check that the certificate is current and " +
			"names this host."
	}
	return Finding{subject, Failed, "The keys of " + i.url + " cannot be read: " + errorForLog(err), fix}
}

func (i *issuer) checkKeys(ctx context.Context) error {
	if i.keysFile != "" {
		_, err := readKeys(i.keysFile)
		return err
	}
	d, err := i.discover(ctx, 0)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.KeysURL, nil)
	if err != nil {
		return err
	}
	response, err := i.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var set struct {
		Keys []json.RawMessage `json:"keys"`
	}
	if response.StatusCode != http.StatusOK || json.NewDecoder(response.Body).Decode(&set) != nil ||
		!slices.ContainsFunc(set.Keys, isPublicKey) {
		return fmt.Errorf("%s answers %s, with no keys that can check a signature", d.KeysURL, response.Status)
	}
	return nil
}

func isPublicKey(raw json.RawMessage) bool {
	var key jose.JSONWebKey
	return key.UnmarshalJSON(raw) == nil && key.IsPublic()
}
