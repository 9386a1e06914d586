package handlers

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"turnfold/store/share"
	"turnfold/views"
)

// Browsers keep no cookie for longer than 400 days.
const cookieSeconds = 400 * 24 * 60 * 60

func (s *Server) derive(purpose string) string {
	mac := hmac.New(sha256.New, []byte(s.Token))
	mac.Write([]byte(purpose))
	return hex.EncodeToString(mac.Sum(nil))
}

func same(a, b string) bool { return hmac.Equal([]byte(a), []byte(b)) }

func bearer(c echo.Context) string {
	scheme, token, _ := strings.Cut(c.Request().Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return token
}

func (s *Server) requireOwner(next echo.HandlerFunc) echo.HandlerFunc {
	// Cookies ignore ports, so the cookie is not the token, and two servers on one host name theirs apart.
	cookieName, cookieValue := "turnfold_"+s.derive("cookie name")[:8], s.derive("cookie")
	own, _ := url.Parse(s.URL)
	crossOrigin := http.NewCrossOriginProtection()
	_ = crossOrigin.AddTrustedOrigin(own.Scheme + "://" + own.Host) // the URL was checked when it was given
	return func(c echo.Context) error {
		request := c.Request()
		host := (&url.URL{Host: request.Host}).Hostname()
		if !share.Loopback(host) && !strings.EqualFold(host, own.Hostname()) {
			return echo.NewHTTPError(http.StatusForbidden, fmt.Sprintf(
				"turnfold does not answer to the host %q. To use it under that name, start it with --url http://%s", host, request.Host))
		}
		if crossOrigin.Check(request) != nil {
			return echo.NewHTTPError(http.StatusForbidden, "turnfold refuses changes that come from another site.")
		}
		cookie, _ := c.Cookie(cookieName)
		signedIn := cookie != nil && same(cookie.Value, cookieValue) || s.Token != "" && same(bearer(c), s.Token)
		query := request.URL.Query()
		offered := query.Has("token") && (request.Method == http.MethodGet || request.Method == http.MethodHead)
		if offered && s.Token != "" && same(query.Get("token"), s.Token) {
			signedIn = true
			c.SetCookie(&http.Cookie{
				Name: cookieName, Value: cookieValue, Path: views.URL(request.Context(), "/"), MaxAge: cookieSeconds,
				HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: own.Scheme == "https" && !share.Loopback(host),
			})
		}
		if !signedIn {
			c.Response().Header().Set("WWW-Authenticate", "Bearer")
			return echo.NewHTTPError(http.StatusUnauthorized, "Open the address that turnfold printed when it started. It ends in ?token=, and signs this browser in.")
		}
		if offered {
			query.Del("token")
			return c.Redirect(http.StatusSeeOther, (&url.URL{Path: views.URL(request.Context(), request.URL.Path), RawQuery: query.Encode()}).String())
		}
		c.Set(isOwnerKey, true)
		return next(c)
	}
}

const isOwnerKey = "owner"
