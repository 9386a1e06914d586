package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnfold/cmd/cli"
)

const day = 24 * time.Hour

func TestLinksBelongToTheMemberUntilTheyAreRemoved(t *testing.T) {
	t.Parallel()
	team := newSignInServer(t)
	laptop, cookie := team.member("ada@example.com")
	laptop.write(oneTurn())
	link, stderr, _ := laptop.run("share", "s", "--yes", "--to", team.url)
	link = strings.TrimSpace(link)
	holds(t, stderr, "who can read it: Members of the team")
	equal(t, "for a holder", team.asGuest(link).status, http.StatusUnauthorized)
	holds(t, team.asGuest(link, cookie).body, "Why do uploads stall?", "ada@example.com")

	laptop.ok("logout", team.url)
	laptop.fails("turnfold login", "show", link)
	laptop.fails("turnfold login", "shares", "update", link, "--yes")
	page, wait := laptop.startLogin(team.url)
	team.asGuest(team.send(http.MethodPost, page, nil, cookie).header.Get("Location"))
	holds(t, wait(), "status 0")
	laptop.ok("shares", "update", link, "--yes", "--hide", "stall")
	equal(t, "views, of members only", *laptop.links()[0].Views, 1)
	holds(t, laptop.ok("show", link), "Why do uploads")
	equal(t, "after an update, for a holder", team.asGuest(link).status, http.StatusUnauthorized)

	colleague := team.signIn("bo@example.com")
	team.ok("members", "remove", "Ada@Example.com")
	equal(t, "her browser", team.asGuest(link, cookie).status, http.StatusUnauthorized)
	laptop.fails("turnfold login", "share", "s", "--yes", "--to", team.url)
	renamed, recreated := account("ada@example.com"), account("ada@example.com")
	renamed.Email, recreated.Subject = "lovelace@example.com", "new"
	holds(t, team.trySignIn(renamed).body, "has been removed")
	holds(t, team.trySignIn(recreated).body, "has been removed")
	equal(t, "her link, for the team", team.asGuest(link, colleague).status, http.StatusOK)
	holds(t, team.ok("members"), "ada@example.com", "removed")

	team.post("/members/restore", "login", "ada@example.com")
	equal(t, "her old cookie", team.asGuest(link, cookie).status, http.StatusUnauthorized)
	equal(t, "a new one", team.asGuest(link, team.signIn("ada@example.com")).status, http.StatusOK)
	team.post("/members/remove", "login", "ada@example.com", "revoke", "1")
	equal(t, "her link, revoked", team.asGuest(link, colleague).status, http.StatusNotFound)

	team.ok("members", "remove", "never@example.com")
	holds(t, team.trySignIn(account("never@example.com")).body, "has been removed")
}

func TestSignInsLapse(t *testing.T) {
	t.Parallel()
	team := newSignInServer(t, "--allow-group", "contractors")
	laptop, cookie := team.member("ada@example.com")
	laptop.write(oneTurn())
	back, attempt := team.toProviderAndBack(account("bo@example.com"), "/team")
	team.pass(day + time.Minute)
	holds(t, team.asGuest(back, attempt).body, "has lapsed")
	equal(t, "a browser, after a day", team.asGuest("/team", cookie).status, http.StatusUnauthorized)
	laptop.share("s", "--to", team.url)
	team.pass(30 * day)
	laptop.fails("turnfold login", "share", "s", "--yes", "--to", team.url)
	cookie = team.signIn("ada@example.com")
	laptop.share("s", "--to", team.url)

	contractor := cookiesOf(team.trySignIn(account("cy@other.example", "contractors")))
	equal(t, "in the group", team.asGuest("/team", contractor).status, http.StatusOK)
	equal(t, "signing in, out of it", team.trySignIn(account("cy@other.example")).status, http.StatusForbidden)
	equal(t, "the earlier sign-in", team.asGuest("/team", contractor).status, http.StatusUnauthorized)

	equal(t, "signing out from another site",
		team.send("POST", "/team/sign-out", nil, cookie, header{"Origin", "https://other.example"}).status, 403)
	backup := filepath.Join(team.home, "backup")
	team.ok("backup", backup)
	team = team.restart()
	equal(t, "after a restart", team.asGuest("/team", cookie).status, http.StatusOK)
	team = team.restart("--data", backup)
	equal(t, "in a backup", team.asGuest("/team", cookie).status, http.StatusUnauthorized)
	team = team.restart("--allow-domain", "other.example")
	equal(t, "under a narrower rule", team.asGuest("/team", cookie).status, http.StatusUnauthorized)
}

func TestSignInTakesOnlyItsOwnBrowsersAnswer(t *testing.T) {
	t.Parallel()
	team, ada := newSignInServer(t), account("ada@example.com")
	back, attempt := team.toProviderAndBack(ada, "/s/TOKEN?turn=2")
	equal(t, "in another browser", team.asGuest(back).status, http.StatusBadRequest)
	equal(t, "with a forged cookie", team.asGuest(back, header{"Cookie", attempt[1] + "0"}).status, http.StatusBadRequest)
	equal(t, "where it leads", team.asGuest(back, attempt).header.Get("Location"), "/s/TOKEN?turn=2")
	equal(t, "a second time", team.asGuest(back, attempt).status, http.StatusBadGateway)
	holds(t, team.errs.String(), "invalid_grant")
	lacks(t, team.asGuest("/team/sign-in?next=/s/TOKEN").header.Get("Location"), "TOKEN")

	for _, next := range []string{"https://other.example/", "//other.example",
		`/s/..\..\other.example`, "/s/../shares", "javascript:alert(1)"} {
		equal(t, next, team.asGuest(team.toProviderAndBack(ada, next)).header.Get("Location"), "/team")
	}
	back, attempt = team.toProviderAndBack(ada, "/team")
	holds(t, team.asGuest(back+"&error=access_denied&error_description="+url.QueryEscape("<b>No</b>"), attempt).body,
		"access_denied: &lt;b&gt;No")

	must(t, team.provider.Server.Close())
	team = team.restart()
	equal(t, "with the provider down", team.asGuest("/team/sign-in").status, http.StatusBadGateway)
	holds(t, team.errs.String(), "cannot read the configuration")
}

func TestLoginFromAnotherMachine(t *testing.T) {
	t.Parallel()
	team, w := newSignInServer(t), newWorld(t)
	cookie := team.signIn("ada@example.com")
	in, typed := io.Pipe()
	defer typed.Close()
	page, wait := w.startLogin(team.url, func(env *cli.Env) { env.In = in })
	code := text(parse(t, team.send(http.MethodPost, page, strings.NewReader("elsewhere=1"), cookie, asForm).body).Find("pre"))
	equal(t, "the code alone", team.send(http.MethodPost, "/api/login?verifier=guess&code="+code, nil).status, http.StatusUnauthorized)
	fmt.Fprintf(typed, "mistyped\n %s \n", code)
	holds(t, wait(), "That code is wrong", "Signed in as ada@example.com", "status 0")

	w.fails("has no sign-in", "login", newTeam(t).url, "--no-open")
	w.fails("has not signed in", "logout", "http://127.0.0.1:1")
}

func TestPublicLinksAndForbiddingThem(t *testing.T) {
	t.Parallel()
	team := newSignInServer(t)
	laptop, cookie := team.member("ada@example.com")
	laptop.write(oneTurn())
	team.write(oneTurn())
	public, own := laptop.share("s", "--to", team.url, "--public"), team.share("s")
	equal(t, "public", team.asGuest(public).status, http.StatusOK)
	equal(t, "the owner's own", team.asGuest(own).status, http.StatusUnauthorized)
	// The first release sends no word about readers.
	token := team.issue("ci")
	_, released := team.api(token, http.MethodPost, "", uploadOf(`"events":[{"kind":"prompt","text":"Hi"}]`))
	equal(t, "a released publisher's", team.asGuest(released.URL).status, http.StatusUnauthorized)

	team = team.restart("--forbid-public")
	equal(t, "made public before", team.asGuest(public).status, http.StatusUnauthorized)
	equal(t, "that one, for a member", team.asGuest(public, cookie).status, http.StatusOK)
	laptop.fails("allows no public links", "share", "s", "--yes", "--to", team.url, "--public")
	team.fails("allows no public links", "share", "s", "--yes", "--public")
	status, _ := team.api(token, http.MethodPost, "?readers=anyone", uploadOf(`"events":[]`))
	equal(t, "through the API", status, http.StatusBadRequest)

	for name := range team.env {
		if strings.Contains(name, "OIDC") || strings.Contains(name, "ALLOW") {
			delete(team.env, name)
		}
	}
	team = team.restart()
	equal(t, "a team link, with sign-in off", team.asGuest("/s/"+path.Base(own), cookie).status, http.StatusForbidden)
	equal(t, "the library", team.asGuest("/team", cookie).status, http.StatusNotFound)
	status, _ = team.api(token, http.MethodPost, "?readers=members", uploadOf(`"events":[]`))
	equal(t, "a link that was previewed for members", status, http.StatusBadRequest)
}

func TestSignInNeedsAWholeConfiguration(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for flags, want := range map[string]string{
		"--allow-domain example.com":                                  "need --oidc-issuer",
		"--oidc-issuer http://id.example --oidc-client-id a":          "must be an https://",
		"--oidc-issuer http://127.0.0.1:1 --allow-group a":            "needs --oidc-client-id",
		"--oidc-issuer http://127.0.0.1:1 --oidc-client-id a":         "anyone with an account",
		"--oidc-issuer http://127.0.0.1:1 --allow-domain *.a.example": "not an e-mail domain",
		"--quota-size lots":                                           "such as 500MB",
		"--quota-links 1.5":                                           "must be a number",
		"--trusted-proxy docker":                                      "172.17.0.1",
	} {
		w.fails(want, append([]string{"--no-open", "--listen", "127.0.0.1:0"}, strings.Fields(flags)...)...)
	}
}
