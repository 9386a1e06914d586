package handlers

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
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

// A browser sends a cookie to every port of its host, but only under the cookie's path. So the
// owner's cookie lives under a secret folder, such as /~3f9c…, which no other server can name.
var secretFolderForm = regexp.MustCompile(`^/~[0-9a-f]{16}(?:/|$)`)

// takeSecretFolder removes any such folder from the path, and keeps it for requireOwner to judge.
func takeSecretFolder(c echo.Context) {
	address := c.Request().URL
	if folder := secretFolderForm.FindString(address.Path); folder != "" {
		c.Set(secretFolderKey, strings.TrimSuffix(folder, "/"))
		address.Path, address.RawPath = "/"+address.Path[len(folder):], ""
	}
}

var errCrossOrigin = echo.NewHTTPError(http.StatusForbidden, "turnfold refuses changes that come from another site.")

func protectionFor(address string) *http.CrossOriginProtection {
	own, _ := url.Parse(address)
	protection := http.NewCrossOriginProtection()
	_ = protection.AddTrustedOrigin(own.Scheme + "://" + own.Host) // the URL was checked when it was given
	return protection
}

func (s *Server) requireOwner(next echo.HandlerFunc) echo.HandlerFunc {
	folder, cookieValue := "/~"+s.derive("secret folder")[:16], s.derive("cookie in a secret folder")
	root := pathOf(s.URL) + folder
	own, _ := url.Parse(s.URL)
	crossOrigin := protectionFor(s.URL)
	return func(c echo.Context) error {
		request := c.Request()
		host := (&url.URL{Host: request.Host}).Hostname()
		if !share.Loopback(host) && !strings.EqualFold(host, own.Hostname()) {
			return echo.NewHTTPError(http.StatusForbidden, fmt.Sprintf(
				"turnfold does not answer to the host %q. To use it under that name, start it with --url http://%s", host, request.Host))
		}
		if crossOrigin.Check(request) != nil {
			return errCrossOrigin
		}
		asked, _ := c.Get(secretFolderKey).(string)
		inFolder := same(asked, folder)
		// Another server on this host can add cookies of the same name.
		hasCookie := slices.ContainsFunc(request.CookiesNamed(ownerCookie), func(k *http.Cookie) bool { return same(k.Value, cookieValue) })
		signedIn := inFolder && hasCookie || s.Token != "" && same(bearer(c), s.Token)
		query := request.URL.Query()
		offered := query.Has("token") && (request.Method == http.MethodGet || request.Method == http.MethodHead)
		if offered && s.Token != "" && same(query.Get("token"), s.Token) {
			signedIn, inFolder = true, true
			c.SetCookie(&http.Cookie{
				Name: ownerCookie, Value: cookieValue, Path: root, MaxAge: cookieSeconds,
				HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: own.Scheme == "https" && !share.Loopback(host),
			})
		}
		if !signedIn {
			return errSignedOut
		}
		if inFolder {
			request = request.WithContext(views.WithRoot(request.Context(), root))
			c.SetRequest(request)
		}
		if offered {
			query.Del("token")
			withoutToken := url.URL{Path: views.URL(request.Context(), request.URL.Path), RawQuery: query.Encode()}
			return c.Redirect(http.StatusSeeOther, withoutToken.String())
		}
		c.Set(isOwnerKey, true)
		return next(c)
	}
}

const (
	isOwnerKey      = "owner"
	secretFolderKey = "secret folder"
	ownerCookie     = "turnfold_owner"
)

var errSignedOut = echo.NewHTTPError(http.StatusUnauthorized,
	"Run turnfold open, or open the address that turnfold printed when it started. It ends in ?token=, and signs this browser in.")
