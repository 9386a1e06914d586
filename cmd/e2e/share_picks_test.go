package e2e

import (
	"strings"
	"testing"

	"turnfold/replay/formats/sample"
)

// fourTurns has a failure in its third.
func fourTurns() *sample.Chat {
	chat := sample.NewChat("s", longAgo).User("First").Bash("env", "other output").Answer("One.").
		User("Second, private").Answer("Two.").User("Third")
	chat.Bash("ls", "other output").Result(chat.Call("Bash", sample.Object{"command": "make upload"}),
		"panic: DB_PASSWORD=Zk83hfQp1x timed out", true, nil)
	return chat.Answer("Three.").User("Fourth").Answer("Four.")
}

func TestPickedTurnsKeepTheirNumbers(t *testing.T) {
	t.Parallel()
	w, team := newWorld(t), newTeam(t)
	w.write(fourTurns())
	s := w.serve()
	link := w.share("s", "--turns", "4, 1,3", "--to", team.url, "--token", team.issue("laptop"))
	page := s.guestPage(link)
	equal(t, "the outline", texts(page.Find("#outline a[data-for]")), []string{"1 · First", "3 · Third", "4 · Fourth"})
	equal(t, "the gap", texts(page.Find(".skipped")), []string{"1 turn not shared"})
	holds(t, text(page.Find("main")), "3 turns", "turns 1, 3–4")
	lacks(t, s.crawlShare(link), "Second, private", "Two.")
}

func TestOneCallsOutputCanBeAdded(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(fourTurns())
	s := w.serve()
	for _, name := range []string{"failed", "3.2", "make up"} {
		stdout, stderr, _ := w.run("share", "s", "--yes", "--with-output", name, "--content", "messages")
		holds(t, stderr, "with the output of call 3.2: Bash · make upload")
		holds(t, s.asGuest(strings.TrimSpace(stdout)+".md").body, "DB_PASSWORD=[REDACTED] timed out", "the output of 1 call is added")
	}
	link := w.share("s", "--with-output", "failed")
	w.ok("shares", "update", link, "--yes")
	jump := s.asGuest(s.guestPage(link).Find("#sharer a").AttrOr("href", "")).header.Get("Location")
	holds(t, text(s.guestPage(jump).Find(".call[open]")), "timed out")
	lacks(t, s.crawlShare(link)+w.storedShares(), "other output", "Zk83hfQp1x")
	holds(t, w.ok("export", "s", "--format", "md", "--with-output", "1.1"), "other output")
}

func TestPickingInThePreview(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(fourTurns())
	s := w.serve()
	b := s.browse("/sessions/s/share", desktop)
	inPreview := func(selector string) string {
		return `$("iframe").contentDocument.querySelector(` + "`" + selector + "`)"
	}
	press := func(selector, wantTurns string) {
		t.Helper()
		b.await(inPreview(selector))
		shown := b.eval(`$("iframe").id`)
		b.eval(inPreview(selector) + ".click()")
		b.await(`$("iframe").id != "` + shown + `"`)
		equal(t, "turns after pressing "+selector, b.eval(`$("#share-turns").value`), wantTurns)
	}
	press("#pick-2 input", "1,3-")
	press(".left-out #pick-2 input", "")
	press("#pick-3 button", "3")
	press("#pick-1 input", "1,3")
	b.await(inPreview("#pick-3"))
	b.eval(inPreview("article:has(> #pick-3) [data-fold] > summary") + ".click()")
	b.await(inPreview(".call.failed"))
	b.eval(`(` + inPreview(".call.failed") + `.scrollIntoView(), ` + inPreview(".call.failed > summary") + ".click())")
	press(".call.failed [data-output] button", "1,3")
	b.awaitText("#outputs", "make upload")
	b.await(inPreview(".call[open]") + `.innerText.includes("timed out")`)
	b.click("#note")
	b.press(strings.Split("Why?", "")...)
	b.await(inPreview("#sharer") + `.innerText.includes("Why?")`)
	b.click("#confirm")
	b.await(`$(".link.new code")`)
	all := s.crawlShare(b.eval(`$(".link.new code").textContent`))
	holds(t, all, "timed out", "Why?", "One.")
	lacks(t, all, "other output", "Second, private", "Four.", "data-turns=")

	b.eval(`history.back()`)
	b.awaitText("#twin", "already")
	b.click("#confirm")
	b.await(`$(".link.new code")`)
	equal(t, "links after going back and confirming", len(w.links()), 1)
}
