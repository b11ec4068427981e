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
	cookies
	actors []portal.Actor
}

// NewAccounts offers these actors, by name.
func NewAccounts(p *portal.Portal, actors []portal.Actor) *Accounts {
	return &Accounts{cookies: cookies{portal: p}, actors: actors}
}

// List returns the accounts on offer.
func (a *Accounts) List() []portal.Actor { return a.actors }

// SignIn starts a session as the named account.
func (a *Accounts) SignIn(w http.ResponseWriter, r *http.Request, name string) error {
	actor, err := a.named(name)
	if err != nil {
		return err
	}
	return a.start(w, r, actor)
}

// Session implements Provider.
func (a *Accounts) Session(r *http.Request) (portal.Actor, error) {
	actor, err := a.actor(r)
	if err != nil {
		return portal.Actor{}, err
	}
	return a.named(actor.Name)
}

// Bearer implements Provider for tokens of the form demo-NAME.
func (a *Accounts) Bearer(_ context.Context, token string) (portal.Actor, error) {
	name, ok := strings.CutPrefix(token, "demo-")
	if !ok {
		return portal.Actor{}, ErrSignedOut
	}
	return a.named(name)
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
