package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path"
	"strings"
	"testing"
	"time"

	"turnfold/replay/formats/sample"
)

const oneDay = 24 * time.Hour

func (s *server) sharedStates(link string) string {
	s.t.Helper()
	return strings.Join(attributes(s.guestPage(link).Find("article"), "data-state"), " ")
}

// awaitOwnerSees waits until the server has read text into the session "s".
func (s *server) awaitOwnerSees(text string) {
	s.t.Helper()
	eventually(s.t, "the owner sees "+text, func() bool { return strings.Contains(s.asGuest("/sessions/s", asOwner).body, text) })
}

func TestLinkIsFrozenUntilUpdated(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := sample.NewChat("s", w.now()).User("Ship Bluebird").Bash("make", "ok")
	w.write(chat)
	s := w.serve()
	link := w.share("s", "--hide", "bluebird", "--expires", "12h")
	expires := w.links()[0].Expires

	w.write(chat.Answer("Shipped Bluebird to Falcon."))
	s.awaitOwnerSees("Shipped")
	w.pass(time.Hour)
	equal(t, "state", s.sharedStates(link), "running")
	holds(t, text(s.guestPage(link).Find("article")), "Still working when this was shared")
	lacks(t, s.crawlShare(link), "Shipped")

	w.fails("nothing was shared", "shares", "update", link)
	equal(t, "state after declining", s.sharedStates(link), "running")
	w.ok("shares", "update", link, "--yes")
	holds(t, text(s.guestPage(link).Find("article")), "Shipped [REDACTED] to Falcon.")
	w.ok("shares", "update", link, "--yes", "--hide", "falcon")
	holds(t, text(s.guestPage(link).Find("article")), "Shipped [REDACTED] to [REDACTED].")
	lacks(t, w.storedShares(), "Falcon", "falcon", "Bluebird", "bluebird")
	equal(t, "expiry", w.links()[0].Expires, expires)
}

func TestLinkFollowsItsSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := sample.NewChat("s", w.now()).User("Ship it").Answer("Shipped.")
	w.write(chat)
	s := w.serve()
	link := w.share("s", "--follow", "--hide", "bluebird")
	w.write(chat.User("Now Bluebird").Bash("make", "private output"))
	eventually(t, "the link follows", func() bool { return s.sharedStates(link) == "answered running" })
	reachable := s.crawlShare(link)
	holds(t, reachable, "Now [REDACTED]")
	lacks(t, reachable, "Bluebird", "private output")

	w.pass(time.Hour)
	eventually(t, "the link sees the session go quiet", func() bool { return s.sharedStates(link) == "answered no_closing" })
}

func TestLinkDoesNotFollowIntoAnotherChat(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	id := sample.UUID("overwritten")
	chat := sample.NewChat(id, longAgo).User("Why do uploads stall?").Answer("A flag.")
	w.write(chat)
	s := w.serve()
	link := w.share(id, "--follow")
	other := sample.NewChat(id, longAgo.Add(oneDay)).User("Draft my resignation").Answer("Dear all,")
	must(t, os.WriteFile(chat.Path(w.chats), []byte(strings.Join(other.Lines, "\n")+"\n"), 0o600))
	eventually(t, "the link stops following", func() bool { return !strings.Contains(s.asGuest(link).body, "follows the session") })
	equal(t, "title", text(s.guestPage(link).Find("h1")), "Why do uploads stall?")
}

func TestLinkExpiresAndIsExtended(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	s := w.serve()
	brief, usual, lasting := w.share("s", "--expires", "12h"), w.share("s"), w.share("s", "--expires", "never")
	statuses := func() []int {
		return []int{s.asGuest(brief).status, s.asGuest(usual).status, s.asGuest(lasting).status}
	}
	equal(t, "at first", statuses(), []int{200, 200, 200})
	w.pass(30*oneDay - time.Hour)
	equal(t, "just short of 30 days", statuses(), []int{404, 200, 200})
	w.pass(time.Hour)
	equal(t, "after 30 days", statuses(), []int{404, 404, 200})
	equal(t, "expired on the page", attributes(s.page("/shares").Find(".expired"), "data-link"), []string{"2", "1"})

	w.ok("shares", "extend", usual, "--expires", "2d")
	equal(t, "extended by the command", statuses(), []int{404, 200, 200})
	equal(t, "status", s.post("/shares/extend", "link", "3", "expires", "sooner:1h").status, http.StatusSeeOther)
	w.pass(oneDay)
	equal(t, "shortened on the page", statuses(), []int{404, 200, 404})
	eventually(t, "a link that expired 30 days ago is deleted", func() bool { return len(w.links()) == 2 })
	w.fails("it may have been revoked", "shares", "extend", brief)
}

func TestDeadLinksLookAlike(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	s := w.serve()
	revoked, expired := w.share("s"), w.share("s", "--expires", "1h")
	s.guestPage(revoked)
	s.guestPage(expired)
	w.ok("revoke", revoked+"?turn=x#y")
	w.pass(time.Hour)
	for _, part := range []string{"", "/export?format=json", "/outline", "/no/such/part"} {
		get := func(link string) string {
			r := s.asGuest(link + part)
			equal(t, "status", r.status, http.StatusNotFound)
			r.header.Del("Date")
			return fmt.Sprint(r.header, r.body)
		}
		unknown := get("/s/" + strings.Repeat("A", 26))
		holds(t, unknown, "This link does not work.")
		equal(t, "revoked"+part, get(revoked), unknown)
		equal(t, "expired"+part, get(expired), unknown)
	}
}

func TestMissesAreLimited(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	s := w.serve()
	link := w.share("s")
	misses := 0
	for misses < 100 && s.asGuest(fmt.Sprint("/s/guess", misses)).status == http.StatusNotFound {
		misses++
	}
	if misses < 30 || misses == 100 {
		t.Errorf("%d misses were allowed, want about 30", misses)
	}
	// The limit lets one more through now and then.
	eventually(t, "a miss is told to wait", func() bool {
		r := s.asGuest("/s/guess")
		return r.status == http.StatusTooManyRequests && r.header.Get("Retry-After") == "60"
	})
	equal(t, "a working link", s.asGuest(link).status, http.StatusOK)
	equal(t, "another client of a local proxy", s.asGuest("/s/guess", header{"X-Forwarded-For", "192.0.2.7"}).status, http.StatusNotFound)
}

func TestLinkHeadersViewsAndLogs(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	s := w.serve()
	link := w.share("s")
	token := path.Base(link)
	// Each character of base 32 holds five bits.
	if len(token)*5 < 128 || path.Base(w.share("s")) == token {
		t.Errorf("the token %s is short or repeats", token)
	}
	for _, address := range []string{link, link, link + "/outline", link + "/export?format=md", link + "/export?format=pdf", link + "x"} {
		h := s.asGuest(address).header
		got := []string{
			h.Get("X-Robots-Tag"), h.Get("Cache-Control"), h.Get("Referrer-Policy"), h.Get("X-Content-Type-Options"), h.Get("Set-Cookie"),
		}
		equal(t, address, got, []string{"noindex", "no-store", "no-referrer", "nosniff", ""})
	}
	equal(t, "HEAD", s.send(http.MethodHead, link, nil).status, http.StatusOK)
	equal(t, "POST", s.send(http.MethodPost, link, nil).status, http.StatusMethodNotAllowed)
	holds(t, text(s.page("/shares").Find(`[data-link="1"] .meta`)), "work · all turns", "2 views")
	s.guestPage(link)
	s.stop()
	equal(t, "views, with the one just before the server stopped", *w.links()[1].Views, 3)
	lacks(t, s.errs.String(), token, ownerToken)
}

func TestRevokingAndForgettingDeleteTheSnapshot(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(s *server, link string){
		"revoke":             func(s *server, link string) { s.ok("revoke", path.Base(link)) },
		"revoke on the page": func(s *server, _ string) { s.post("/shares/revoke", "link", "1") },
		"forget":             func(s *server, _ string) { s.ok("forget", "s") },
		"forget on the page": func(s *server, _ string) { s.post("/sessions/s/forget") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.write(oneTurn(), sample.NewChat("other", longAgo).User("Hello").Answer("Hi."))
			s := w.serve()
			link, other := w.share("s"), w.share("other")
			s.guestPage(link)
			holds(t, w.storedShares(), "uploads stall", "has no flag")
			end(s, link)
			equal(t, "statuses", []int{s.asGuest(link).status, s.asGuest(other).status}, []int{404, 200})
			equal(t, "links", len(w.links()), 1)
			lacks(t, w.storedShares(), "uploads stall", "has no flag", path.Base(link))
		})
	}
}

func TestLinkOutlivesItsFileAndARestart(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := oneTurn()
	w.write(chat)
	link := w.share(chat.Path(w.chats))
	must(t, os.Remove(chat.Path(w.chats)))
	equal(t, "state", w.serve().sharedStates("/s/"+path.Base(link)), "answered")
}
