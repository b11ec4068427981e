package auth

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"countersign/portal"
)

// Accounts lets anyone be one of a fixed set of people. It is for the demo only.
type Accounts struct {
	sessions
	actors []portal.Actor
}

// NewAccounts offers these actors, by name.
func NewAccounts(p *portal.Portal, actors []portal.Actor) *Accounts {
	return &Accounts{sessions: sessions{portal: p, realm: "demo"}, actors: actors}
}

// List returns the accounts on offer.
func (a *Accounts) List() []portal.Actor { return a.actors }

// SignIn starts a session as the named account.
func (a *Accounts) SignIn(w http.ResponseWriter, r *http.Request, name string) error {
	actor, err := a.named(name)
	if err != nil {
		return err
	}
	return a.start(w, r, actor, nil)
}

// Session implements Provider.
func (a *Accounts) Session(r *http.Request) (portal.Actor, error) {
	return a.holder(r.Context(), a.browserToken(r))
}

// Bearer implements Provider. It also takes tokens of the form demo-NAME.
func (a *Accounts) Bearer(ctx context.Context, bearer string) (portal.Actor, error) {
	if name, ok := strings.CutPrefix(bearer, "demo-"); ok {
		return a.named(name)
	}
	if token, ours := a.commandLineToken(bearer); ours {
		return a.holder(ctx, token)
	}
	return portal.Actor{}, ErrSignedOut
}

// SignOut implements Provider.
func (a *Accounts) SignOut(w http.ResponseWriter, r *http.Request) (string, error) {
	_, err := a.end(w, r)
	return "/sign-in", err
}

func (a *Accounts) holder(ctx context.Context, token portal.Token) (portal.Actor, error) {
	session, err := a.open(ctx, token)
	if err != nil {
		return portal.Actor{}, err
	}
	return a.named(session.Actor.Name)
}

func (a *Accounts) named(name string) (portal.Actor, error) {
	i := slices.IndexFunc(a.actors, func(actor portal.Actor) bool { return actor.Name == name })
	if i < 0 {
		return portal.Actor{}, ErrSignedOut
	}
	actor := a.actors[i]
	actor.ConfirmedAt = time.Now()
	return actor, nil
}
