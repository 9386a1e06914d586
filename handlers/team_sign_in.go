package handlers

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"turnfold/replay"
	"turnfold/store/db"
	"turnfold/store/share"
	"turnfold/store/share/signin"
	"turnfold/views"
)

const (
	// attemptCookie is followed by the attempt's state, so that several tabs can sign in at once.
	attemptCookie = "turnfold_sign_in_"
	attemptLasts  = 10 * time.Minute
	longestNext   = 2000
)

// pendingSignIn is kept by the browser, signed, so that strangers cost the server no memory.
type pendingSignIn struct {
	signin.Attempt
	// Next never goes to the provider, since it may be a link.
	Next    string
	Expires int64
}

// signInURL is whole, since the cookies must be those of the host that the provider sends browsers back to.
func (s *Server) signInURL(next string) string {
	return s.ShareURL + "/team/sign-in?" + url.Values{"next": {next}}.Encode()
}

// readerPath returns an address of a link or of the library. In place of any other, it returns the library's.
func readerPath(next string) string {
	address, err := url.Parse(next)
	if err != nil || len(next) > longestNext || strings.Contains(address.Path, `\`) {
		return "/team"
	}
	if clean := path.Clean(address.Path); strings.HasPrefix(clean, "/s/") || strings.HasPrefix(clean+"/", "/team/") {
		return (&url.URL{Path: clean, RawQuery: address.RawQuery}).String()
	}
	return "/team"
}

func (s *Server) startSignIn(c echo.Context) error {
	pending := pendingSignIn{signin.NewAttempt(), readerPath(c.QueryParam("next")), s.Now().Add(attemptLasts).Unix()}
	address, err := s.Team.Provider.URL(c.Request().Context(), pending.Attempt, c.QueryParam("anew") != "")
	if err != nil {
		return s.failSignIn(c, pending.Next, err)
	}
	encoded, _ := json.Marshal(pending) // it holds only strings and a number
	value := base64.RawURLEncoding.EncodeToString(encoded)
	c.SetCookie(s.readerCookie(attemptCookie+pending.State, value+"."+s.derive("sign-in "+value), CallbackPath, attemptLasts))
	return c.Redirect(http.StatusSeeOther, address)
}

// takePendingSignIn finds the attempt that this browser started, and ends it.
func (s *Server) takePendingSignIn(c echo.Context) (pending pendingSignIn, found bool) {
	cookie, err := c.Cookie(attemptCookie + c.QueryParam("state"))
	if err != nil {
		return pending, false
	}
	c.SetCookie(s.readerCookie(cookie.Name, "", CallbackPath, deleted))
	value, signature, _ := strings.Cut(cookie.Value, ".")
	encoded, err := base64.RawURLEncoding.DecodeString(value)
	if err != nil || !same(signature, s.derive("sign-in "+value)) || json.Unmarshal(encoded, &pending) != nil {
		return pendingSignIn{}, false
	}
	return pending, pending.State == c.QueryParam("state") && s.Now().Unix() < pending.Expires
}

func (s *Server) finishSignIn(c echo.Context) error {
	pending, found := s.takePendingSignIn(c)
	if !found {
		const lapsed = "That sign-in has lapsed, or was started in another browser."
		return s.showWayIn(c, http.StatusBadRequest, lapsed, views.WayIn{SignIn: s.signInURL(pending.Next), Failed: true})
	}
	if code := c.QueryParam("error"); code != "" {
		reason := strings.TrimRight(code+": "+c.QueryParam("error_description"), ":. ")
		return s.failSignIn(c, pending.Next, db.Refuse("the provider did not sign you in (%s)", replay.Label(reason)))
	}
	ctx, store := c.Request().Context(), s.Library.Links.Store
	who, err := s.Team.Provider.Finish(ctx, pending.Attempt, c.QueryParam("code"))
	if err != nil && who.Subject != "" {
		err = errors.Join(err, store.EndTokensOf(ctx, who))
	}
	if err != nil {
		return s.failSignIn(c, pending.Next, err)
	}
	token, err := store.SignIn(ctx, who, s.Now())
	if err != nil {
		return s.failSignIn(c, pending.Next, err)
	}
	c.SetCookie(s.readerCookie(memberCookie, token, "/", share.BrowserSession))
	return c.Redirect(http.StatusSeeOther, views.URL(ctx, pending.Next))
}

// failSignIn tells a refusal to the person, and any other cause to the log.
func (s *Server) failSignIn(c echo.Context, next string, err error) error {
	again := views.WayIn{SignIn: s.signInURL(next), Failed: true}
	if refusal, refused := errors.AsType[*db.Refusal](err); refused {
		again.SignIn, again.Another = again.SignIn+"&anew=1", true
		return s.showWayIn(c, http.StatusForbidden, sentence(refusal.Reason), again)
	}
	s.Log.Error("cannot sign someone in", "cause", err)
	return s.showWayIn(c, http.StatusBadGateway, "Signing in failed. Try again, or ask the server's owner: its log has the cause.", again)
}

func (s *Server) showWayIn(c echo.Context, status int, message string, way views.WayIn) error {
	return render(c, status, views.Frame{Clock: s.clock(c), Guest: true}.WayIn(way, message))
}

func (s *Server) signOut(c echo.Context) error {
	if cookie, err := c.Cookie(memberCookie); err == nil {
		if err := s.Library.Links.Store.EndToken(c.Request().Context(), cookie.Value); err != nil {
			return err
		}
	}
	c.SetCookie(s.readerCookie(memberCookie, "", "/", deleted))
	return redirect(c, views.URL(c.Request().Context(), "/team"))
}
