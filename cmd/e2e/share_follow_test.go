package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"turnfold/replay/formats/sample"
)

func TestFollowingLinkKeepsItsTurnsAndTitle(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := oneTurn()
	afterFirst := chat.Parent
	w.write(chat.User("mark-chosen").Answer("Yes."))
	s := w.serve()
	second, whole := w.share("s", "--turns", "2", "--follow"), w.share("s", "--follow")
	s.post("/sessions/s/name", "name", "mark-renamed")
	chat.Parent = afterFirst
	w.write(chat.User("mark-replacement").Answer("No."))
	eventually(t, "the links follow", func() bool {
		return strings.Contains(s.asGuest(whole).body, "mark-replacement") && strings.Contains(s.asGuest(second).body, "withdrawn")
	})
	lacks(t, s.crawlShare(second), "mark-")
	lacks(t, s.crawlShare(whole), "mark-chosen", "mark-renamed")
	w.fails("nothing to share", "shares", "update", second, "--yes")
}

func TestFollowingLinkSendsOnlyFinishedSteps(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := sample.NewChat("s", w.now()).User("Go").Bash("echo mark-finished", "ok")
	chat.Call("Bash", object{"command": "echo mark-unfinished"})
	w.write(chat)
	s := w.serve()
	shared := s.crawlShare(w.share("s", "--follow"))
	holds(t, shared, "mark-finished")
	lacks(t, shared, "mark-unfinished")
}

func TestFollowingLinkReadsAsLiveUntilItEnds(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := sample.NewChat("s", w.now().Add(-time.Minute))
	for range 14 {
		chat.User("Again").Answer("Done.")
	}
	w.write(chat.User("The newest").Bash("make", "ok"))
	w.serve()
	link := w.share("s", "--follow")
	reader := newProfile(t).newTab(desktop)
	reader.visit(link)
	reader.awaitText("#turns > article:last-of-type", "Working…")
	reader.await(`scrollY > 0`)
	w.ok("revoke", link)
	reader.awaitText("#ended", "expired or been revoked")
	equal(t, "still following", reader.eval(`"live" in $("#turns").dataset || $("#turns").innerText.includes("Working…")`), "false")
}

func TestARangeOnASmallPhoneOverPlainHTTP(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := oneTurn()
	for _, word := range []string{"two", "three", "four", "five"} {
		chat.User(word).Edit("a.go", 1, "+"+word).Answer("```\ncode " + word + "\n```")
	}
	w.write(chat)
	s := w.serve()
	link := w.share("s", "--turns", "2-4")
	equal(t, "numbers", texts(s.guestPage(link).Find("#outline a")), []string{"2 · two", "3 · three", "4 · four"})

	reader := newProfile(t).newTab(320)
	must(t, proto.EmulationSetTimezoneOverride{TimezoneID: "Asia/Kolkata"}.Call(reader))
	// Only a secure context has it, as 127.0.0.1 is.
	_, err := reader.EvalOnNewDocument(`delete Navigator.prototype.clipboard`)
	must(t, err)
	reader.visit(link)
	equal(t, "it fits", reader.eval(`document.documentElement.scrollWidth <= innerWidth`), "true")
	reader.awaitText(".expiry", w.links()[0].Expires.In(time.FixedZone("", 5*3600+1800)).Format("15:04"))
	reader.eval(`addEventListener("copy", (event) => (window.copied = event.target.value))`)
	reader.click(`[aria-label="Copy code"]`)
	reader.await(`window.copied || $("#toast").textContent`)
	holds(t, reader.eval(`window.copied ?? $("#toast").textContent`), "code two")
}

func TestExtendingNeverShortensUnasked(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	s := w.serve()
	link := w.share("s", "--expires", "never")
	equal(t, "the menu's default", s.page("/shares").Find(".link option[selected]").AttrOr("value", ""), "never")
	s.post("/shares/extend", "link", "1", "expires", "30d")
	w.ok("shares", "extend", link)
	equal(t, "expiry", w.links()[0].Expires, nil)
	s.post("/shares/extend", "link", "1", "expires", s.page("/shares").Find(`[label="Shorten to"] option`).AttrOr("value", ""))
	w.pass(2 * time.Hour)
	equal(t, "the link, shortened on purpose", s.asGuest(link).status, http.StatusNotFound)
}
