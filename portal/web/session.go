package web

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/gin-gonic/gin"

	"countersign/portal/auth"
	"countersign/views"
)

func (s *site) signInPage(c *gin.Context) {
	page := views.SignInPage{Frame: views.Frame{Accounts: s.Accounts.List()}, Next: localPath(c.Query("next"))}
	if err := render(c, http.StatusOK, views.SignIn(page)); err != nil {
		s.fail(c, err)
	}
}

func (s *site) signIn(c *gin.Context) {
	next := localPath(c.PostForm("next"))
	switch err := s.Accounts.SignIn(c.Writer, c.Request, c.PostForm("account")); {
	case errors.Is(err, auth.ErrSignedOut):
		c.Redirect(http.StatusSeeOther, views.SignInURL(next))
	case err != nil:
		s.fail(c, err)
	default:
		c.Redirect(http.StatusSeeOther, next)
	}
}

func (s *site) signOut(c *gin.Context) {
	if err := s.Auth.SignOut(c.Writer, c.Request); err != nil {
		s.fail(c, err)
		return
	}
	c.Redirect(http.StatusSeeOther, "/sign-in")
}

// localPath returns the address if it stays on this site, and the front page otherwise.
// Browsers read a backslash as a slash, and two slashes as the start of a host.
func localPath(address string) string {
	u, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") || strings.Contains(u.Path, `\`) {
		return "/"
	}
	return address
}
