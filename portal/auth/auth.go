// Package auth finds out who is calling. What they may do is the portal's business.
package auth

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"countersign/portal"
)

// ErrSignedOut means that the call carries no valid session or token.
var ErrSignedOut = errors.New("not signed in")

// Provider identifies callers.
type Provider interface {
	// Session identifies a browser by its cookie.
	Session(r *http.Request) (portal.Actor, error)
	// Bearer identifies an API client by its token.
	Bearer(ctx context.Context, token string) (portal.Actor, error)
	// SignOut ends the browser's session.
	SignOut(w http.ResponseWriter, r *http.Request) error
}

// BearerToken takes the token from an Authorization header.
func BearerToken(header string) (string, bool) {
	scheme, token, _ := strings.Cut(strings.TrimSpace(header), " ")
	token = strings.TrimSpace(token)
	return token, strings.EqualFold(scheme, "Bearer") && token != ""
}
