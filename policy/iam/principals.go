package iam

import (
	"slices"
	"strings"
)

// exactOperators fail when their key is absent, unlike ForAllValues and IfExists.
var exactOperators = []string{"StringEquals", "StringEqualsIgnoreCase", "StringLike"}

func (r *review) principal(at Place, s Statement, p Principal) {
	if hasWildcard(p.ID) {
		r.add(at, Critical, "wildcard_principal", "The principal %s admits anyone, in any AWS account.", quote(p.ID))
		return
	}
	account := accountOf(p.ID)
	if account != "" && account != r.account {
		r.add(at, High, "foreign_account", "The policy trusts another AWS account, %s.", account)
		r.risks[len(r.risks)-1].Account = account
	}
	switch p.Type {
	case "AWS":
		if at.Type == Trust && account == r.account && (p.ID == account || strings.HasSuffix(p.ID, ":root")) {
			r.add(at, Medium, "whole_account", "Any role or user in account %s whose own policy allows it can assume this role.", account)
		}
	case "Federated":
		r.federation(at, s, p.ID)
	case "CanonicalUser":
		r.add(at, High, "foreign_account", "The policy trusts the canonical user %s, whose account is unknown.", quote(p.ID))
	case "Service":
		if at.Type == Resource && !slices.ContainsFunc(s.Conditions, limitsSource) {
			r.add(at, High, "unlimited_service", "%s is admitted on behalf of any AWS customer, since no condition names aws:SourceArn or aws:SourceAccount.", quote(p.ID))
		}
	}
}

func limitsSource(c Condition) bool {
	keys := []string{"aws:sourcearn", "aws:sourceaccount", "aws:sourceowner", "aws:sourceorgid"}
	positive := slices.Contains(exactOperators, c.Operator) || c.Operator == "ArnEquals" || c.Operator == "ArnLike"
	return positive && slices.Contains(keys, strings.ToLower(c.Key)) && !slices.ContainsFunc(c.Values, func(value string) bool {
		source, isARN := parseARN(value)
		return onlyWildcards(value) || isARN && hasWildcard(source.account)
	})
}

func (r *review) federation(at Place, s Statement, provider string) {
	if strings.Contains(provider, ":saml-provider/") {
		r.add(at, High, "saml_trust", "The policy trusts whomever the identity provider %s vouches for.", quote(provider))
		return
	}
	if _, issuer, ok := strings.Cut(provider, ":oidc-provider/"); ok {
		provider = issuer
	}
	switch {
	case !pins(s, provider+":sub"):
		r.add(at, Critical, "open_oidc_trust", "The policy trusts tokens from %s without requiring an exact subject.", quote(provider))
	case !pins(s, provider+":aud"):
		r.add(at, Medium, "any_audience", "The policy accepts tokens from %s without requiring an exact audience.", quote(provider))
	}
}

// pins reports whether the statement holds only when key has one of some fixed values.
func pins(s Statement, key string) bool {
	return slices.ContainsFunc(s.Conditions, func(c Condition) bool {
		return strings.EqualFold(c.Key, key) &&
			slices.Contains(exactOperators, strings.TrimPrefix(c.Operator, "ForAnyValue:")) &&
			!slices.ContainsFunc(c.Values, func(value string) bool {
				return value == "" || hasWildcard(value) || strings.Contains(value, "${")
			})
	})
}
