package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// signIn returns what a browser is given: the secret folder, and the cookie for it.
func (s *server) signIn() (folder string, cookie header) {
	s.t.Helper()
	given, err := http.ParseSetCookie(s.asGuest("/?token=" + ownerToken).header.Get("Set-Cookie"))
	must(s.t, err)
	return given.Path, header{"Cookie", given.Name + "=" + given.Value}
}

func TestOwnerTokenIsExchangedForACookie(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	s := w.serve()
	folder, signedIn := s.signIn()
	r := s.asGuest("/sessions/s?view=messages&token=" + ownerToken)
	equal(t, "redirect", []any{r.status, r.header.Get("Location")}, []any{http.StatusSeeOther, folder + "/sessions/s?view=messages"})
	cookie, err := http.ParseSetCookie(r.header.Get("Set-Cookie"))
	must(t, err)
	equal(t, "cookie", []any{cookie.HttpOnly, cookie.SameSite, cookie.Secure, cookie.MaxAge},
		[]any{true, http.SameSiteLaxMode, false, 400 * 24 * 60 * 60})
	lacks(t, cookie.String(), ownerToken)
	equal(t, "with the cookie", s.asGuest(folder+"/sessions/s", signedIn).status, http.StatusOK)
	for name, r := range map[string]response{
		"the cookie alone":             s.asGuest("/sessions/s", signedIn),
		"the cookie in another folder": s.asGuest("/~0123456789abcdef/sessions/s", signedIn),
		"the folder alone":             s.asGuest(folder + "/sessions/s"),
		"a wrong token":                s.asGuest("/?token=wrong"),
		"an empty token":               s.asGuest("/?token=", withBearer("")),
		"the cookie as a token":        s.asGuest("/?token="+cookie.Value, withBearer(cookie.Value)),
		"the token as a cookie":        s.asGuest(folder, header{"Cookie", cookie.Name + "=" + ownerToken}),
		"a write with it in URL ":      s.send(http.MethodPost, "/sessions/s/forget?token="+ownerToken, nil),
	} {
		equal(t, name, []any{r.status, r.header.Get("Set-Cookie")}, []any{http.StatusUnauthorized, ""})
		lacks(t, r.body, "uploads stall", folder)
	}

	s.stop()
	equal(t, "after a restart", w.serve().asGuest(folder, signedIn).status, http.StatusOK)
	w.env["TURNFOLD_TOKEN"] = "another"
	equal(t, "after the token changes", w.start().asGuest(folder, signedIn).status, http.StatusUnauthorized)
}

func TestOwnerTokenIsMadeOnceAndKeptPrivate(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	delete(w.env, "TURNFOLD_TOKEN")
	w.start().stop()
	saved, err := os.ReadFile(filepath.Join(w.data, "token"))
	must(t, err)
	s, token := w.start(), strings.TrimSpace(string(saved))
	equal(t, "length and status", []int{len(token), s.asGuest("/", withBearer(token)).status}, []int{26, http.StatusOK})
	for name, mode := range map[string]os.FileMode{"": 0o700, "token": 0o600, "archive.db": 0o600, "shares.db": 0o600} {
		info, err := os.Stat(filepath.Join(w.data, name))
		if must(t, err); runtime.GOOS != "windows" {
			equal(t, "mode of "+name, info.Mode().Perm(), mode)
		}
	}
}

func TestOwnerRoutesCheckTheHost(t *testing.T) {
	t.Parallel()
	s := newWorld(t).serve()
	for host, status := range map[string]int{"localhost:1": 200, "[::1]:1": 200, "rebound.example": 403,
		"localhost.example": 403, "127.0.0.1.example": 403} {
		equal(t, host, s.asGuest("/", asOwner, header{"Host", host}).status, status)
	}
	holds(t, s.asGuest("/", asOwner, header{"Host", "box.example:8080"}).body, "--url http://box.example:8080")
}

func TestCrossOriginWritesAreRefused(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	s := w.serve()
	link := w.share("s")
	folder, signedIn := s.signIn()
	revoke := func(from header) int {
		return s.send(http.MethodPost, folder+"/shares/revoke", strings.NewReader("link=1"), signedIn, asForm, from).status
	}
	// Another port on this machine is the same site, so SameSite does not stop it.
	for _, from := range []header{{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"},
		{"Origin", "http://127.0.0.1:1"}, {"Origin", "null"}} {
		equal(t, from[1], revoke(from), http.StatusForbidden)
	}
	equal(t, "the link", s.asGuest(link).status, http.StatusOK)
	equal(t, "from its own page", revoke(header{"Origin", s.url}), http.StatusSeeOther)
}

func TestContentSecurityPolicy(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	s := w.serve()
	preview := s.page("/sessions/s/share").Find("iframe").AttrOr("src", "")
	for address, ancestors := range map[string]string{"/": "none", "/sessions/s": "none", "/shares": "none",
		"/missing": "none", w.share("s"): "none", preview: "self"} {
		r := s.asGuest(address, asOwner)
		policy := r.header.Get("Content-Security-Policy")
		holds(t, policy, "default-src 'none'", "script-src 'self';", "img-src 'self';", "base-uri 'none'", "frame-ancestors '"+ancestors+"'")
		lacks(t, policy, "unsafe", "*", "data:")
		equal(t, "inline code in "+address, parse(t, r.body).Find("script:not([src]), style, [style]").Length(), 0)
	}
}
