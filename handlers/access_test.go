package handlers

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/oauth2-proxy/mockoidc"

	"turnfold/store/share"
	"turnfold/store/share/signin"
)

// chatText is the title and the prompt of every link here, so no refusal may hold it.
const chatText = "marmalade"

const snapshotJSON = `{"format":"turnfold/1","id":"s","agent":"acp","events":[{"kind":"prompt","text":"` + chatText + ` jars"}]}`

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// securityTable reads "Who can reach what" as it stands in SECURITY.md: a row's name, then an actor's, to yes or no.
func securityTable(t *testing.T) map[string]map[string]bool {
	t.Helper()
	document, err := os.ReadFile("../SECURITY.md")
	check(t, err)
	_, section, _ := strings.Cut(string(document), "## Who can reach what")
	section, _, _ = strings.Cut(section, "\n## ")
	table, actors := map[string]map[string]bool{}, []string(nil)
	for line := range strings.Lines(section) {
		if !strings.HasPrefix(line, "| ") {
			continue
		}
		cells := strings.Split(strings.Trim(line, "| \n"), " | ")
		if actors == nil {
			actors = cells[1:]
			continue
		}
		table[cells[0]] = map[string]bool{}
		for i, actor := range actors {
			table[cells[0]][actor] = cells[1+i] == "yes"
		}
	}
	return table
}

// walk is a server with sign-in, and a way to come to it as each actor of that table.
type walk struct {
	t *testing.T
	*Server
	publisherToken string
	requests       int
}

// actor is what someone sends. Uploader is whose their own links are.
type actor struct {
	cookie, token string
	uploader      share.Uploader
}

func newWalk(t *testing.T) *walk {
	s, publisherToken, _ := guardedServer(t)
	provider, err := mockoidc.Run()
	check(t, err)
	t.Cleanup(func() { check(t, provider.Shutdown()) })
	rules := signin.Rules{Issuer: provider.Issuer(), Domains: []string{"example.com"}}
	s.Team = &Team{Provider: &signin.Provider{Rules: rules, ClientID: provider.ClientID, Now: time.Now}}
	s.Team.Library, err = s.Library.OpenTeam(t.Context())
	check(t, err)
	return &walk{t: t, Server: s, publisherToken: publisherToken}
}

func (w *walk) member(login string) actor {
	ctx, store := w.t.Context(), w.Library.Links.Store
	cookie, err := store.SignIn(ctx, signin.Identity{Issuer: w.Team.Provider.Issuer,
		Subject: login, Login: login, Domain: "example.com"}, time.Now())
	check(w.t, err)
	who, err := store.TeammateWith(ctx, cookie, share.InBrowser, time.Now())
	check(w.t, err)
	token, err := store.IssueToken(ctx, who.ID, time.Now())
	check(w.t, err)
	return actor{cookie, token, share.Uploader{Author: who.ID}}
}

// actor makes a new one each time, since some routes sign them out.
func (w *walk) actor(name string) actor {
	switch name {
	case "Member":
		return w.member("member@example.com")
	case "Removed member":
		const login = "removed@example.com"
		_ = w.Library.Links.Store.RestoreTeammate(w.t.Context(), login) // the first time, there is nobody
		removed := w.member(login)
		_, err := w.Library.Links.Store.RemoveTeammate(w.t.Context(), login)
		check(w.t, err)
		return removed
	case "Publisher":
		return actor{token: w.publisherToken, uploader: share.Uploader{Publisher: 1}}
	case "Owner":
		return actor{token: w.Token}
	}
	return actor{}
}

func (w *walk) upload(by share.Uploader, membersOnly, password bool) share.Link {
	link := share.Link{Uploader: by, Readers: share.Readers{MembersOnly: membersOnly}}
	if password {
		link.SetPassword()
	}
	check(w.t, w.Library.Links.Receive(w.t.Context(), &link, strings.NewReader(snapshotJSON), share.Quota{}))
	return link
}

// send comes from a new address each time, so that no limit hides what a route does.
func (w *walk) send(handler http.Handler, method, path string, as actor, password string) *httptest.ResponseRecorder {
	body := snapshotJSON
	if strings.HasPrefix(path, "/s/") {
		body = "password=" + password
	}
	request, answer := httptest.NewRequest(method, w.URL+path, strings.NewReader(body)), httptest.NewRecorder()
	w.requests++
	request.RemoteAddr = fmt.Sprintf("10.%d.%d.1:4000", w.requests>>8&255, w.requests&255)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set(share.PasswordHeader, password)
	if as.token != "" {
		request.Header.Set("Authorization", "Bearer "+as.token)
	}
	if as.cookie != "" {
		request.Header.Set("Cookie", memberCookie+"="+as.cookie)
	}
	handler.ServeHTTP(answer, request)
	return answer
}

// target is a row of the table, with the link and the password that go with it.
type target struct{ row, token, password string }

func (w *walk) linkTargets() (targets []target) {
	for kind, membersOnly := range map[string]bool{"A public link": false, "A team link": true} {
		open, locked := w.upload(share.Uploader{Publisher: 99}, membersOnly, false), w.upload(share.Uploader{Publisher: 99}, membersOnly, true)
		targets = append(targets, target{kind, open.Token, ""},
			target{kind + " with a password, given it", locked.Token, locked.Password},
			target{"Any link with a password, without it", locked.Token, ""}, target{"Any link with a password, without it", locked.Token, "wrong"})
	}
	return targets
}

// targetsOf goes by a route's path and not by its own mark, so that a wrong mark fails too.
func (w *walk) targetsOf(r route, as actor, links []target) []target {
	switch path := r.path; {
	case strings.HasPrefix(path, "/s/"):
		return links
	case strings.HasPrefix(path, "/api/shares/"):
		var targets []target
		for _, kind := range [][2]bool{{false, false}, {false, true}, {true, false}} {
			own, other := w.upload(as.uploader, kind[0], kind[1]), w.upload(share.Uploader{Author: 99}, kind[0], kind[1])
			targets = append(targets, target{"Upload; update or revoke their own links", own.Token, ""},
				target{"Update or revoke another's link through the API", other.Token, other.Password})
		}
		return targets
	case path == "/api/shares":
		return []target{{row: "Upload; update or revoke their own links"}}
	case strings.Contains(path, "/static/"), slices.Contains([]string{"/healthz", "/team/sign-in", CallbackPath}, path):
		return []target{{row: "Static files, `/healthz`, and starting to sign in"}}
	case path == "/api/login" && r.method == http.MethodGet:
		return []target{{row: "Static files, `/healthz`, and starting to sign in"}}
	case path == "/api/login" && r.method == http.MethodPost:
		return []target{{row: "A publisher token, without a code from a member's browser"}}
	case strings.HasPrefix(path, "/team"), path == "/api/login":
		return []target{{row: "The library; `turnfold login` and `logout`"}}
	}
	return []target{{"The owner's sessions and Shares page, which lists and revokes every link", links[0].token, ""}}
}

// ways lists how an actor comes to a route: a member has both a browser and a token, and neither is taken for the other.
func ways(as actor, r route) []actor {
	browser, script := actor{cookie: as.cookie}, actor{token: as.token}
	switch {
	case as.cookie == "", strings.HasPrefix(r.path, "/api/"):
		return []actor{script}
	case r.path == "/team/login", r.path == "/team/sign-out":
		return []actor{browser}
	}
	return []actor{browser, script}
}

func TestEveryoneReachesExactlyWhatTheSecurityPageSays(t *testing.T) {
	w, table, walked := newWalk(t), securityTable(t), map[string]int{}
	links, handlers := w.linkTargets(), map[string]http.Handler{"main": w.Handler(), "share": w.ShareHandler()}
	for name := range table["A public link"] {
		as := w.actor(name)
		for _, r := range w.routes() {
			for listener, handler := range handlers {
				if r.method != http.MethodGet {
					as = w.actor(name)
				}
				for _, to := range w.targetsOf(r, as, links) {
					allowed, listed := table[to.row][name]
					if walked[to.row]++; !listed {
						t.Fatalf("SECURITY.md has no row %q", to.row)
					}
					if name == "Stranger" {
						to.token = "A-GUESSED-TOKEN"
					}
					served := listener == "main" || !strings.HasPrefix(r.path, "/api/") && !strings.HasPrefix(to.row, "The owner's")
					w.try(handler, r, to, as, fmt.Sprintf("%s, on the %s port, %s", name, listener, to.row), allowed && served)
				}
				if r.method != http.MethodGet {
					as = w.actor(name)
				}
			}
		}
	}
	if len(walked) != len(table) || len(table["A public link"]) != 6 {
		t.Errorf("the table is %v, and the rows walked are %v", table, walked)
	}
}

func (w *walk) try(handler http.Handler, r route, to target, as actor, what string, allowed bool) {
	paths := []string{routeParameter.ReplaceAllString(r.path, cmp.Or(to.token, "x"))}
	if r.path == "/s/:token" {
		paths = append(paths, paths[0]+".md")
	}
	for _, path := range paths {
		for _, method := range slices.Compact([]string{r.method, strings.Replace(r.method, "GET", "HEAD", 1)}) {
			for _, way := range ways(as, r) {
				got := w.send(handler, method, path+"?q=jars", way, to.password)
				shown := strings.Contains(fmt.Sprint(got.Header(), got.Body), chatText)
				// A made-up turn or session is not found by someone who is let in, either.
				refused := got.Code == http.StatusUnauthorized || got.Code == http.StatusForbidden
				mustShow := method == "GET" && slices.Contains([]string{"/s/:token", "/s/:token/export",
					"/s/:token/find", "/team", "/team/search"}, r.path)
				hidden := refused || got.Code == http.StatusNotFound && (to.token == "A-GUESSED-TOKEN" || strings.Contains(what, "share port"))
				if allowed && (refused || got.Code >= 500 || mustShow && !shown) || !allowed && (!hidden || shown) {
					w.t.Errorf("%s: %s %s: status %d, shows the chat: %t; allowed: %t", what, method, r.path, got.Code, shown, allowed)
				}
			}
		}
	}
}

func TestAMembersCookieAndTokenAreNotEachOther(t *testing.T) {
	w := newWalk(t)
	as, handler := w.actor("Member"), w.Handler()
	for path, way := range map[string]actor{
		"/api/shares": {token: as.cookie}, "/api/shares?": {cookie: as.cookie}, "/team": {cookie: as.token}, "/team/login": {token: as.token},
	} {
		if got := w.send(handler, "GET", path, way, "").Code; got != http.StatusUnauthorized && got != http.StatusForbidden {
			t.Errorf("GET %s with %+v: status %d", path, way, got)
		}
	}
}

func TestOnlyANamedProxySaysWhoIsGuessing(t *testing.T) {
	for proxy, wantLimited := range map[string]bool{"172.17.0.1:4000": false, "172.18.0.1:4000": true} {
		w := newWalk(t)
		_, docker, _ := net.ParseCIDR("172.17.0.0/16")
		w.Proxies = []*net.IPNet{docker}
		handler, link, limited := w.Handler(), w.upload(share.Uploader{Publisher: 1}, false, true), false
		for i := range 2 * guessBurst {
			request, answer := httptest.NewRequest(http.MethodGet, "/s/"+link.Token, nil), httptest.NewRecorder()
			request.RemoteAddr = proxy
			request.Header.Set("X-Forwarded-For", fmt.Sprint("192.0.2.", i))
			request.Header.Set(share.PasswordHeader, "wrong")
			handler.ServeHTTP(answer, request)
			limited = limited || answer.Code == http.StatusTooManyRequests
		}
		if limited != wantLimited {
			t.Errorf("readers behind %s were limited as one: %t", proxy, limited)
		}
	}
}
