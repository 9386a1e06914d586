package handlers

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"turnfold/store/db"
	"turnfold/store/share"
	"turnfold/views"
)

const (
	unlockedCookie = "turnfold_unlocked"
	unlockedLasts  = 30 * 24 * time.Hour
	guessBurst     = 10
	guessEvery     = time.Minute
)

var (
	errNoPassword = echo.NewHTTPError(http.StatusUnauthorized,
		"This link needs its password. Enter it in a browser, or send it in the header "+share.PasswordHeader+".")
	errWrongPassword  = echo.NewHTTPError(http.StatusUnauthorized, "That is not the password.")
	errTooManyGuesses = echo.NewHTTPError(http.StatusTooManyRequests, "Too many wrong passwords were tried from here. Wait a minute.")
	errSignInIsOff    = echo.NewHTTPError(http.StatusForbidden,
		"This link is for members of a team, and its server now runs without sign-in.")
)

// linkToken is the token in the path, which may end in .md.
func linkToken(c echo.Context) string { return strings.TrimSuffix(c.Param("token"), ".md") }

// admit stands before everything that a link serves.
func (s *Server) admit(c echo.Context, snapshot *share.Snapshot, password string) error {
	link := &snapshot.Link
	if link.Expired(s.Now()) || link.To != share.Here || link.Paused {
		return db.ErrNotFound
	}
	if link.MembersOnly && s.Team == nil {
		return errSignInIsOff
	}
	if s.needsMember(link) {
		if _, err := s.reader(c, snapshot); err != nil {
			return err
		}
	}
	if link.PasswordHash == "" || s.isUnlocked(c, link) {
		return nil
	}
	if password == "" {
		return errNoPassword
	}
	return s.guests.guess(link.Token+" "+clientOf(c), s.Now(), func() bool { return link.HasPassword(password) })
}

func (s *Server) needsMember(link *share.Link) bool { return link.MembersOnly || s.Policy().NoPublic }

// unlockedValue cannot be guessed, so whoever has entered the password is past the limit on guesses.
func (s *Server) unlockedValue(link *share.Link) string {
	return s.derive("unlocked " + link.Token + " " + link.PasswordHash)
}

func (s *Server) isUnlocked(c echo.Context, link *share.Link) bool {
	cookies := c.Request().CookiesNamed(unlockedCookie)
	return slices.ContainsFunc(cookies, func(cookie *http.Cookie) bool { return same(cookie.Value, s.unlockedValue(link)) })
}

// guess counts wrong guesses. Past the limit it refuses the right one too, or the answer would still tell them apart.
func (g *guests) guess(guesser string, now time.Time, isRight func() bool) error {
	g.init()
	g.guessing.Lock()
	defer g.guessing.Unlock()
	limiter, known := g.guesses.Get(guesser)
	if known && limiter.TokensAt(now) < 1 {
		return errTooManyGuesses
	}
	if isRight() {
		return nil
	}
	if !known {
		limiter = rate.NewLimiter(rate.Every(guessEvery), guessBurst)
		g.guesses.Add(guesser, limiter)
	}
	limiter.AllowN(now, 1)
	return errWrongPassword
}

// clientOf is what limits are counted by. One IPv6 client has a whole /64 to choose from.
func clientOf(c echo.Context) string {
	address, err := netip.ParseAddr(c.RealIP())
	if err != nil || address.Unmap().Is4() {
		return c.RealIP()
	}
	return netip.PrefixFrom(address, 64).Masked().String()
}

func (s *Server) unlock(c echo.Context) error {
	request := c.Request()
	request.Body = http.MaxBytesReader(c.Response(), request.Body, 8<<10)
	// The form is read first, so that a slow client holds no connection to the store.
	password := request.PostFormValue("password")
	var link share.Link
	err := s.Library.Links.Store.ReadLink(request.Context(), linkToken(c), func(snapshot *share.Snapshot) error {
		link = snapshot.Link
		return s.admit(c, snapshot, password)
	})
	if err != nil {
		return err
	}
	// A cookie's path ends at a slash, so the Markdown needs one of its own.
	for _, ending := range []string{"", ".md"} {
		c.SetCookie(s.readerCookie(unlockedCookie, s.unlockedValue(&link), "/s/"+link.Token+ending, unlockedLasts))
	}
	return c.Redirect(http.StatusSeeOther, views.URL(request.Context(), afterUnlocking(c)))
}

// afterUnlocking is the page of the link that the reader first asked for.
func afterUnlocking(c echo.Context) string {
	next, link := c.Request().URL.RequestURI(), "/s/"+linkToken(c)
	if c.Request().Method == http.MethodPost {
		next = c.Request().PostFormValue("next")
	}
	if next = readerPath(next); strings.HasPrefix(next, link) {
		return next
	}
	return link
}
