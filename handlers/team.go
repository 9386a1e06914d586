package handlers

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"turnfold/store/db"
	"turnfold/store/library"
	"turnfold/store/share"
	"turnfold/store/share/signin"
	"turnfold/views"
)

// Team is what a server with sign-in has besides.
type Team struct {
	Provider *signin.Provider
	Library  *library.Team
	// NoPublic keeps every link to members, those that were made public before included.
	NoPublic bool

	codes loginCodes
}

// CallbackPath is where the provider sends browsers back to.
const CallbackPath = "/team/callback"

const teammateKey = "teammate"

var (
	errNoTeam     = echo.NewHTTPError(http.StatusNotFound)
	errNotAMember = echo.NewHTTPError(http.StatusUnauthorized,
		"This is for members of the team. Sign in, or send the token from turnfold login as Authorization: Bearer.")
)

// Policy is how this server can restrict its links.
func (s *Server) Policy() share.Policy {
	return share.Policy{Passwords: true, SignIn: s.Team != nil, NoPublic: s.Team != nil && s.Team.NoPublic}
}

// isTeamPage says whether the request is for one of the pages that members have.
func isTeamPage(c echo.Context) bool {
	path := c.Request().URL.Path
	return path == "/team" || strings.HasPrefix(path, "/team/")
}

// readerCookie is a cookie for the address that links have, under a path of it.
func (s *Server) readerCookie(name, value, path string, lasts time.Duration) *http.Cookie {
	return &http.Cookie{
		Name: name, Value: value, Path: pathOf(s.ShareURL) + path, MaxAge: int(lasts.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: s.readersUseTLS(),
	}
}

func (s *Server) readersUseTLS() bool { return strings.HasPrefix(s.ShareURL, "https:") }

const (
	memberCookie = "turnfold_member"
	// deleted is the lifetime that makes a browser drop a cookie.
	deleted = -time.Second
)

// tokenHolders is the store, or a read of it that is under way.
type tokenHolders interface {
	TeammateWith(ctx context.Context, token string, use share.TokenUse, now time.Time) (share.Teammate, error)
}

// teammateWith asks the store and the rules at every request, so that a removal or a narrower rule holds at once.
func (s *Server) teammateWith(c echo.Context, in tokenHolders, token string, use share.TokenUse) (share.Teammate, error) {
	if s.Team == nil || token == "" {
		return share.Teammate{}, db.ErrNotFound
	}
	who, err := in.TeammateWith(c.Request().Context(), token, use, s.Now())
	if err == nil && !s.Team.Provider.Admits(who.Identity) {
		return share.Teammate{}, db.ErrNotFound
	}
	return who, err
}

// reader returns the member who is asking, by their publisher token or their browser's cookie.
func (s *Server) reader(c echo.Context, in tokenHolders) (share.Teammate, error) {
	token, use := bearer(c), share.ToPublish
	if cookie, err := c.Cookie(memberCookie); err == nil && token == "" {
		token, use = cookie.Value, share.InBrowser
	}
	who, err := s.teammateWith(c, in, token, use)
	if errors.Is(err, db.ErrNotFound) {
		return who, errNotAMember
	}
	return who, err
}

func (s *Server) requireTeam(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if s.Team == nil {
			return errNoTeam
		}
		return next(c)
	}
}

func (s *Server) requireMember(next echo.HandlerFunc) echo.HandlerFunc {
	crossOrigin := protectionFor(s.ShareURL)
	return s.requireTeam(func(c echo.Context) error {
		if crossOrigin.Check(c.Request()) != nil {
			return errCrossOrigin
		}
		who, err := s.reader(c, s.Library.Links.Store)
		if err != nil {
			return err
		}
		c.Set(teammateKey, who)
		return next(c)
	})
}

func teammate(c echo.Context) share.Teammate { return c.Get(teammateKey).(share.Teammate) }

// wayIn is the page that offers what a refused request lacks, or nil.
func (s *Server) wayIn(c echo.Context, err error) *views.WayIn {
	here := c.Request().URL.RequestURI()
	switch {
	case errors.Is(err, errNoPassword), errors.Is(err, errWrongPassword), errors.Is(err, errTooManyGuesses):
		return &views.WayIn{
			Unlock: views.URL(c.Request().Context(), "/s/"+linkToken(c)+"/unlock"), Next: afterUnlocking(c),
			Failed: !errors.Is(err, errNoPassword),
		}
	case errors.Is(err, errNotAMember) && c.Request().Method == http.MethodGet:
		return &views.WayIn{SignIn: s.signInURL(here)}
	case errors.Is(err, errNotAMember):
		return &views.WayIn{SignIn: s.signInURL("/team")}
	}
	return nil
}

// asksForText says whether it is an agent that wants a link's Markdown, and has no use for a form.
func asksForText(c echo.Context) bool {
	return strings.HasSuffix(c.Request().URL.Path, ".md") && !strings.Contains(c.Request().Header.Get("Accept"), "text/html")
}
