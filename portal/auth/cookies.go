package auth

import (
	"net/http"
	"time"

	"countersign/portal"
)

const sessionLifetime = 12 * time.Hour

// cookies keeps a session's token in the browser. Everything else stays on the server.
type cookies struct {
	portal *portal.Portal
	secure bool
}

// name adds the prefix that keeps a sibling domain from planting the cookie.
func (c cookies) name(base string) string {
	if c.secure {
		return "__Host-" + base
	}
	return base
}

func (c cookies) set(w http.ResponseWriter, base, value string, lifetime time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: c.name(base), Value: value, Path: "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, Secure: c.secure, SameSite: http.SameSiteLaxMode,
	})
}

func (c cookies) get(r *http.Request, base string) string {
	cookie, err := r.Cookie(c.name(base))
	if err != nil {
		return ""
	}
	return cookie.Value
}

const sessionCookie = "countersign_session"

func (c cookies) start(w http.ResponseWriter, r *http.Request, actor portal.Actor) error {
	if err := c.portal.EndSession(r.Context(), c.get(r, sessionCookie)); err != nil {
		return err
	}
	token, err := c.portal.StartSession(r.Context(), actor, sessionLifetime)
	if err != nil {
		return err
	}
	c.set(w, sessionCookie, token, sessionLifetime)
	return nil
}

func (c cookies) actor(r *http.Request) (portal.Actor, error) {
	actor, err := c.portal.Session(r.Context(), c.get(r, sessionCookie))
	if portal.KindOf(err) == portal.NotFound {
		return portal.Actor{}, ErrSignedOut
	}
	return actor, err
}

// SignOut ends the browser's session.
func (c cookies) SignOut(w http.ResponseWriter, r *http.Request) error {
	c.set(w, sessionCookie, "", -time.Second)
	return c.portal.EndSession(r.Context(), c.get(r, sessionCookie))
}
