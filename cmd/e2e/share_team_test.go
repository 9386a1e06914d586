package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"strings"
	"testing"
	"time"

	"turnfold/store/share"
)

// teamServer is a server on a machine of its own, with no transcripts.
type teamServer struct{ *server }

func newTeam(t testing.TB) teamServer {
	t.Helper()
	return teamServer{newWorld(t).serve()}
}

func (s teamServer) issue(name string) string {
	s.t.Helper()
	return strings.TrimSpace(s.ok("publishers", "add", name))
}

func (s teamServer) api(token, method, address, body string) (int, share.Receipt) {
	s.t.Helper()
	r := s.send(method, "/api/shares"+address, strings.NewReader(body), withBearer(token))
	var receipt share.Receipt
	must(s.t, json.Unmarshal([]byte(r.body), &receipt))
	return r.status, receipt
}

func uploadOf(fields string) string {
	return `{"format":"turnfold/1","id":"s","agent":"claude-code",` + fields + `}`
}

var smallUpload = uploadOf(`"events":[{"kind":"prompt","text":"Hello"}]`)

func TestPublishingToATeamServer(t *testing.T) {
	t.Parallel()
	w, team := newWorld(t), newTeam(t)
	chat := oneTurn()
	w.write(chat)
	token := team.issue("laptop")
	w.fails("needs a publisher token", "share", "s", "--to", team.url)
	link := w.share("s", "--to", team.url, "--token", token, "--expires", "1h")
	equal(t, "link", link, team.url+"/s/"+path.Base(link))
	holds(t, text(team.guestPage(link).Find("main")), "The last chunk has no flag.", "without tool output")
	equal(t, "views", *w.links()[0].Views, 1)
	holds(t, text(team.page("/shares").Find("[data-link]")), "Why do uploads stall?", "by laptop")
	equal(t, "the server's own sessions", team.page("/").Find("[data-session]").Length(), 0)
	lacks(t, team.storedShares(), "upload.go:12", token)
	lacks(t, w.storedShares(), token)

	// A mistyped token must not replace the one that works.
	w.fails("token is unknown", "share", "s", "--yes", "--to", team.url, "--token", "typo")
	w.write(chat.User("And downloads?").Answer("They are fine."))
	w.ok("shares", "update", link, "--yes")
	equal(t, "states", team.sharedStates(link), "answered answered")
	team.pass(2 * time.Hour)
	equal(t, "expired", team.asGuest(link).status, http.StatusNotFound)
	w.ok("shares", "extend", link)
	equal(t, "extended", team.asGuest(link).status, http.StatusOK)
	w.ok("revoke", link)
	equal(t, "revoked", team.asGuest(link).status, http.StatusNotFound)

	second := w.share("s", "--to", team.url)
	team.ok("revoke", second)
	w.fails("no longer has this link", "shares", "update", second, "--yes")
	w.ok("revoke", second)
	third := w.share("s", "--to", team.url)
	w.ok("forget", "s")
	equal(t, "forgotten", team.asGuest(third).status, http.StatusNotFound)
	equal(t, "links left", len(w.links())+len(team.links()), 0)
	lacks(t, team.errs.String(), token, path.Base(link))
}

func TestPublishingFromTheFormAndFollowing(t *testing.T) {
	t.Parallel()
	w, team := newWorld(t), newTeam(t)
	chat := oneTurn()
	w.write(chat)
	s := w.serve()
	token := regexp.MustCompile(`tfp_\w+`).FindString(team.post("/publishers", "name", "laptop").body)
	lacks(t, team.asGuest("/shares", asOwner).body, token)
	holds(t, text(s.previewWith("to", "team", "server", team.url).Find("#problem")), "needs a publisher token")
	lacks(t, s.post("/sessions/s/share", "content", "work", "to", "team", "server", team.url, "token", token).body,
		token, "needs a publisher token")
	equal(t, "uploads before confirming", len(team.links()), 0)
	equal(t, "redirect", s.previewWith("to", "team", "server", team.url, "follow", "1").confirm().header.Get("Location"), "/shares?new=1")
	link := w.links()[0].URL
	equal(t, "on the publisher's machine", s.asGuest("/s/"+path.Base(link)).status, http.StatusNotFound)
	w.write(chat.User("And downloads?").Answer("They are fine."))
	eventually(t, "the link follows", func() bool { return team.sharedStates(link) == "answered answered" })

	team.post("/publishers/withdraw", "name", "laptop")
	again := parse(t, s.previewWith("to", "team", "server", team.url, "hide", "chunk").confirm().body)
	holds(t, text(again.Find("#warning")), "has been withdrawn")
	equal(t, "the words, still in the form", again.Find("#hide").Text(), "chunk")
	holds(t, s.post("/shares/revoke", "link", "1").body, "still works")

	eventually(t, "the failure to follow is logged", func() bool { return strings.Contains(s.errs.String(), "cannot keep links up to date") })
	lacks(t, s.errs.String(), token, path.Base(link))
	team.stop()
	w.fails("the session is forgotten, but "+link+" still works: cannot reach", "forget", "s")
	equal(t, "views of a link that is still listed", w.links()[0].Views, nil)
}

func TestPublisherReachesOnlyItsOwnLinks(t *testing.T) {
	t.Parallel()
	team := newTeam(t)
	team.write(oneTurn())
	mine, theirs := team.issue("mine"), team.issue("theirs")
	team.fails("already", "publishers", "add", "mine")
	team.fails("needs a name", "publishers", "add", " ")
	_, upload := team.api(theirs, http.MethodPost, "", smallUpload)
	owners := path.Base(team.share("s"))
	for _, method := range []string{http.MethodGet, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		status := func(token, link string) int {
			status, _ := team.api(token, method, "/"+link+"?expires=1", uploadOf(`"events":[{"kind":"prompt","text":"Replaced"}]`))
			return status
		}
		got := []int{status(mine, upload.Token), status(mine, owners), status(mine, "unknown"), status("", upload.Token),
			status(upload.Token, upload.Token), status(ownerToken, upload.Token)}
		equal(t, method, got, []int{403, 403, 410, 401, 401, 401})
	}
	equal(t, "titles", []string{text(team.guestPage(upload.URL).Find("h1")), text(team.guestPage("/s/" + owners).Find("h1"))},
		[]string{"Hello", "Why do uploads stall?"})

	team.ok("publishers", "remove", "theirs")
	status, _ := team.api(theirs, http.MethodDelete, "/"+upload.Token, "")
	equal(t, "a withdrawn token", status, http.StatusUnauthorized)
	status, _ = team.api(team.issue("theirs"), http.MethodDelete, "/"+upload.Token, "")
	equal(t, "a new token under the old name", status, http.StatusForbidden)
	equal(t, "its link", team.asGuest(upload.URL).status, http.StatusOK)
	team.pass(30 * oneDay)
	equal(t, "its link after the usual lifetime", team.asGuest(upload.URL).status, http.StatusNotFound)
}

type endlessSpaces struct{}

func (endlessSpaces) Read(p []byte) (int, error) { return copy(p, strings.Repeat(" ", len(p))), nil }

func TestMalformedUploadsAreRefused(t *testing.T) {
	t.Parallel()
	team := newTeam(t)
	token := team.issue("ci")
	for body, want := range map[string]string{
		"":                             "damaged or cut short",
		smallUpload[:60]:               "damaged or cut short",
		"[]":                           "damaged or cut short",
		uploadOf(`"events":"none"`):    "damaged or cut short",
		`{"format":"turnfold/2"}`:      "this turnfold reads turnfold/1",
		uploadOf(`"title":"No event"`): "lacks its",
		uploadOf(`"events":[{"kind":"spent","usage":{"usd":1e308}}]`):                "a cost is out of range",
		uploadOf(`"events":[]` + strings.Repeat(`,"subagents":[{"id":"a"`, 20_000)):  "damaged or cut short",
		uploadOf(`"events":[` + strings.Repeat(`{},`, 1_000_001) + `{}]`):            "more than 1000000 items",
		uploadOf(`"events":[],"subagents":[` + strings.Repeat(`{},`, 2_000) + `{}]`): "more than 2000 subagents",
	} {
		status, receipt := team.api(token, http.MethodPost, "", body)
		equal(t, fmt.Sprintf("%.80s", body), status, http.StatusBadRequest)
		holds(t, receipt.Error, want)
	}
	for _, query := range []string{"?expires=-1", "?expires=999999999999999999", "?content=%3Cb%3E", "?turns=x"} {
		status, _ := team.api(token, http.MethodPost, query, smallUpload)
		equal(t, query, status, http.StatusBadRequest)
	}
	// With no length declared, only counting can stop it.
	huge := io.LimitReader(endlessSpaces{}, share.MaxUpload+1)
	equal(t, "too large", team.send(http.MethodPost, "/api/shares", huge, withBearer(token)).status, http.StatusRequestEntityTooLarge)
	equal(t, "links", len(team.links()), 0)
}

const hostileText = `"\"'><script>alert(1)</script><img src=x onerror=alert(1)>\n\n[x](javascript:alert(1)) ![x](http://127.0.0.1:1/x)"`

// hostileUploads have @ for that text.
var hostileUploads = map[string]string{
	"markup": `"agent_name":@,"surface":@,"events":[{"kind":"about","facts":{"title":@,"title_rank":3,"dir":@,"branch":@,"model":@}},{"kind":"prompt","id":@,"text":@,"images":[{"data":"PHN2ZyBvbmxvYWQ9YWxlcnQoMSk+"}]},
			{"kind":"call","id":@,"tool":{"name":@,"kind":@,"target":@,"input":@,"todos":[{"text":@,"status":@}],"diffs":[{"path":@,"patch":@}]}},{"kind":"result","id":@,"text":@},{"kind":"message","text":@},{"kind":"task","text":@,"task":{"status":@,"call_id":@}},{"kind":@}]`,
	"paths as ids":       `"events":[{"kind":"prompt","id":"../../../shares","text":"A"},{"kind":"thinking","text":"B"},{"kind":"prompt","id":"..","text":"A"},{"kind":"thinking","text":"B"}]`,
	"extreme numbers":    `"frozen_at":-1,"updated_at":9223372036854775807,"events":[{"kind":"prompt","text":"A","at":-9223372036854775808},{"kind":"spent","usage":{"usd":-1,"tokens":{"input":-5,"output":9223372036854775807}}},{"kind":"rewind","count":-3},{"kind":"message","text":"B","at":9223372036854775807},{"kind":"rewind","count":999999}]`,
	"missing payloads":   `"events":[{"kind":"result"},{"kind":"call"},{"kind":"task"},{"kind":"spent"},{"kind":"about"},{"kind":"decision"},{"kind":"permission"},{"kind":"output","join":"append"},{"kind":"message","join":"replace","opener":"x"},{"kind":"end"},null],"subagents":[null,{}]`,
	"a subagent's loop":  `"events":[{"kind":"call","id":"c","tool":{"kind":"subagent"}}],"subagents":[{"id":"s","call_id":"c","events":[{"kind":"call","id":"c","tool":{"kind":"subagent"}}]}]`,
	"another's parent":   `"events":[],"subagents":[{"id":"b","parent":"s","events":[{"kind":"prompt","text":"Intruder"}]}]`,
	"another's subagent": `"parent":"s","leaf":"x","events":[{"kind":"prompt","text":"Intruder"}]`,
}

func TestHostileUploadsAreHarmless(t *testing.T) {
	t.Parallel()
	team := newTeam(t)
	token := team.issue("ci")
	_, victim := team.api(team.issue("victim"), http.MethodPost, "", uploadOf(`"events":[{"kind":"prompt","text":"Victim"}],"subagents":[{"id":"a","events":[{"kind":"prompt","text":"Victim"}]}]`))
	before := team.asGuest(victim.URL + "/export?format=json").body
	for name, fields := range hostileUploads {
		status, receipt := team.api(token, http.MethodPost, "", uploadOf(strings.ReplaceAll(fields, "@", hostileText)))
		if status == http.StatusOK {
			team.guestPage(receipt.URL)
			lacks(t, team.crawlShare(receipt.URL), "Victim", "image/svg")
			for _, part := range []string{"?view=everything", "/files", "/export?format=html"} {
				equal(t, name+": live markup", team.guestPage(receipt.URL+part).
					Find(`script:not([src]), [onerror], [href^="javascript"], img[src^="http"]`).Length(), 0)
			}
		} else {
			equal(t, name+": "+receipt.Error, status, http.StatusBadRequest)
		}
		equal(t, name+": another publisher's link", team.asGuest(victim.URL+"/export?format=json").body, before)
	}
	equal(t, "live markup for the owner", team.page("/shares").Find(`script:not([src]), [onerror]`).Length(), 0)
	lacks(t, team.errs.String(), "panic", "failed")
}

func TestPublisherDistrustsItsServer(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	serving := func(handle http.HandlerFunc) string {
		mock := httptest.NewServer(handle)
		t.Cleanup(mock.Close)
		return mock.URL
	}
	answering := func(token, link string) string {
		return serving(func(out http.ResponseWriter, _ *http.Request) { fmt.Fprintf(out, `{"token":%q,"url":%q}`, token, link) })
	}
	publish := []string{"share", "s", "--yes", "--token", "x", "--to"}
	elsewhere := serving(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") })
	w.fails("status 307", append(publish, serving(http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP))...)
	w.fails("did not answer as a turnfold server does", append(publish, answering("../x", ""))...)
	w.fails("has already", append(publish, answering(path.Base(w.share("s")), ""))...)

	first, second := strings.Repeat("A", 26), strings.Repeat("B", 26)
	named, unnamed := "https://links.example.com/s/"+first, answering(second, "http://192.0.2.2:7465/s/"+second)
	equal(t, "a public name", w.ok(append(publish, answering(first, named))...), named+"\n")
	equal(t, "a container's address", w.ok(append(publish, unnamed)...), unnamed+"/s/"+second+"\n")
}
