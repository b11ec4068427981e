package auth

import (
	"net/http"
	"time"
)

// cookies sets and reads cookies that scripts and other sites cannot use.
type cookies struct{ secure bool }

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

func (c cookies) clear(w http.ResponseWriter, base string) { c.set(w, base, "", -time.Second) }

func (c cookies) get(r *http.Request, base string) string {
	cookie, err := r.Cookie(c.name(base))
	if err != nil {
		return ""
	}
	return cookie.Value
}
