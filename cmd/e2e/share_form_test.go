package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

// shareForm is the form for the session "s", as the server last drew it.
type shareForm struct {
	*server
	*goquery.Document
	fields []string
}

func (s *server) previewWith(fields ...string) shareForm {
	s.t.Helper()
	fields = append([]string{"content", "work"}, fields...)
	return shareForm{s, parse(s.t, s.post("/sessions/s/share", fields...).body), fields}
}

func (f shareForm) confirm(changed ...string) response {
	f.t.Helper()
	fields := append([]string{"preview", f.Find(`[name="preview"]`).AttrOr("value", "")}, f.fields...)
	return f.post(f.Find("#confirm").AttrOr("formaction", ""), append(fields, changed...)...)
}

func TestPreviewIsExactlyWhatIsShared(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := oneTurn()
	w.write(chat)
	s := w.serve()
	form := s.previewWith("hide", "chunk\r\nflag\r\n")
	equal(t, "the download's form", form.Find("#download").AttrOr("formaction", ""), form.Find("#confirm").AttrOr("formaction", "none"))
	equal(t, "summary", text(form.Find("#tally b")), "1 turn · 2 secrets hidden")
	holds(t, text(form.Find("#hidden h2")), "Hidden 2 secrets")
	preview := form.Find("iframe").AttrOr("src", "")
	seen, seenFile := s.page(preview), s.asGuest(preview+"/export?format=json", asOwner).body
	download := s.asGuest(form.confirm("download", "html").header.Get("Location"), asOwner).body
	holds(t, download, "The last [REDACTED] has no [REDACTED].")
	lacks(t, download, "upload.go:12")

	w.write(chat.User("Something private").Answer("Noted."))
	s.awaitOwnerSees("Noted.")
	equal(t, "redirect", form.confirm().header.Get("Location"), "/shares?new=1")
	link := w.links()[0].URL
	equal(t, "turns", texts(s.guestPage(link).Find("#heading, article")), texts(seen.Find("#heading, article")))
	equal(t, "download", s.asGuest(link+"/export?format=json").body, seenFile)
	lacks(t, s.crawlShare(link), "Something private")

	equal(t, "a second click", form.confirm().header.Get("Location"), "/shares?new=1")
	equal(t, "links after a second click", len(w.links()), 1)
}

func TestChangedChoicesArePreviewedAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	s := w.serve()
	for name, value := range map[string]string{"content": "messages", "turns": "1", "hide": "chunk", "expires": "1h", "follow": "1"} {
		again := parse(t, s.previewWith().confirm(name, value).body)
		holds(t, text(again.Find("#warning")), "Nothing is shared yet")
		equal(t, "previews after changing "+name, again.Find("iframe").Length(), 1)
	}
	early := s.previewWith().confirm("download", "html", "hide", "chunk")
	holds(t, text(parse(t, early.body).Find("#warning")), "your choices changed")
	reloaded := s.page(parse(t, early.body).Find("#confirm").AttrOr("formaction", ""))
	equal(t, "the words after a reload", reloaded.Find("[name=hide]").Text()+reloaded.Find("[name=hide]").AttrOr("value", ""), "chunk")
	wrong := s.previewWith("turns", "7")
	equal(t, "problem", text(wrong.Find("#problem")), "There is no turn 7: the session has 1 turn.")
	equal(t, "ways to go on", wrong.Find("#confirm, iframe, #download").Length(), 0)

	form := s.previewWith()
	w.ok("forget", "s")
	equal(t, "confirming a forgotten session", form.confirm().status, http.StatusNotFound)
	equal(t, "links", len(w.links()), 0)
}

func TestFormUpdatesALink(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	s := w.serve()
	link := w.share("s", "--content", "all", "--hide", "chunk", "--turns", "1")
	holds(t, s.crawlShare(link), "upload.go:12")
	form := s.page(s.page("/shares").Find(`a[href*="update="]`).AttrOr("href", ""))
	equal(t, "kept choices", []string{form.Find(`[name="content"]:checked`).AttrOr("value", ""), form.Find("#share-turns").AttrOr("value", ""), form.Find("#hide").Text()}, []string{"all", "1", "chunk"})

	equal(t, "redirect", s.previewWith("update", "1", "content", "messages").confirm().header.Get("Location"), "/shares?new=1")
	equal(t, "links", len(w.links()), 1)
	lacks(t, s.crawlShare(link)+w.storedShares(), "upload.go:12", "grep -r")
}

func TestShareReadAndRevokeInBrowser(t *testing.T) {
	t.Parallel()
	for _, width := range []int{desktop, phone} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			const previewed = `$("iframe").contentDocument.body.innerText`
			w := newWorld(t)
			w.write(oneTurn())
			s := w.serve()
			owner := s.browse("/sessions/s", width)
			owner.click(`a[href$="/share"]`)
			owner.await(previewed + `.includes("The last chunk")`)
			owner.awaitText("#reach", "only on this machine")
			owner.click("#hide")
			owner.press(strings.Split("chunk", "")...)
			owner.click("#share-turns")
			owner.await(previewed + `.includes("The last [REDACTED]")`)
			owner.click("#confirm")
			owner.await(`$(".link.new code")`)
			link := owner.eval(`$(".link.new code").textContent`)

			reader := newProfile(t).newTab(width)
			reader.visit(link)
			reader.awaitText("article", "The last [REDACTED] has no flag.")
			reader.click("[data-fold] > summary")
			reader.click(".call > summary")
			reader.awaitText(".call", "Its output was not shared.")
			reader.click(`.density a[href$="everything"]`)
			reader.await(`location.search.includes("everything") && $("[data-fold]").innerText.includes("grep -r flag")`)
			equal(t, "it fits", reader.eval(`document.documentElement.scrollWidth <= innerWidth`), "true")
			equal(t, "the owner's controls", reader.eval(`$$("nav, form[method=post]").length`), "0")
			for _, address := range reader.requested() {
				if !strings.HasPrefix(address, link) && !strings.Contains(address, "/static/") {
					t.Errorf("the reader asked for %s", address)
				}
			}

			owner.click(".link button.danger")
			owner.awaitText("main", "Nothing is shared.")
			reader.visit(link)
			reader.awaitText("main", "This link does not work.")
			equal(t, "status", reader.eval(`performance.getEntriesByType("navigation")[0].responseStatus`), "404")
		})
	}
}

func TestFollowingLinkGrowsInBrowser(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := oneTurn()
	w.write(chat)
	w.serve()
	reader := newProfile(t).newTab(desktop)
	reader.visit(w.share("s", "--follow"))
	w.write(chat.User("And downloads?").Answer("They are fine."))
	reader.awaitText("#turns", "They are fine.")
	equal(t, "turns", reader.eval(`$$("article").length`), "2")
}

func TestPublishingInBrowser(t *testing.T) {
	t.Parallel()
	w, team := newWorld(t), newTeam(t)
	w.write(oneTurn())
	token := strings.Split(team.issue("laptop"), "")
	b := w.serve().browse("/sessions/s/share", desktop)
	b.click("#to-team")
	b.awaitText("#problem", "team server's address")
	b.click("#server")
	b.press(strings.Split(team.url, "")...)
	b.click(`[name="token"]`)
	// The form is drawn again while the token is being typed.
	b.press(token[:9]...)
	b.awaitText("#problem", "needs a publisher token")
	b.press(append(token[9:], "Enter")...)
	b.click("#confirm")
	b.awaitText(".link.new", team.url+"/s/")
	equal(t, "state", team.sharedStates(b.eval(`$(".link.new code").textContent`)), "answered")
}

func TestTheKeyboardCanPassThePreviewBy(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(longChat("s", 40))
	b := w.serve().browse("/sessions/s/share", desktop)
	b.eval(`$("#preview .skip").focus()`)
	b.press("Enter")
	b.await(`document.activeElement.id == "confirm"`)
}
