package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"turnfold/replay/formats/sample"
)

func reviewedChat() *sample.Chat {
	return sample.NewChat("s", longAgo).User("Mail ana@globex.io about it. DB_PASSWORD=Tr0ub4dor-x9 works.").
		Answer("I wrote to ana@globex.io.")
}

func TestPreviewListsFindingsAndKeepsTheChoices(t *testing.T) {
	t.Parallel()
	for _, width := range []int{desktop, phone} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			const previewed = `$("iframe").contentDocument.body.innerText`
			w := newWorld(t)
			w.write(reviewedChat())
			s := w.serve()
			b := s.browse("/sessions/s/share", width)
			b.awaitText("#hidden", "DB_PASSWORD=Tr0ub4dor-x9 works")
			b.click("#private li label")
			b.await(previewed + `.includes("I wrote to [REDACTED]")`)
			b.click(`#hidden [name="show"]`)
			b.await(previewed + `.includes("Tr0ub4dor-x9")`)
			b.click("#hide")
			b.eval(`$("#hide").setSelectionRange(99, 99)`)
			b.press("Enter", "G", "l", "b", "x")
			b.click("#share-turns")
			b.awaitText("#mistyped", "Glbx")
			const inView = `$$("#mistyped, #confirm").map((e) => e.getBoundingClientRect()).every((box) => box.top > 0 && box.bottom <= innerHeight)`
			equal(t, "the warning and the button are in view", b.eval(inView), "true")

			address := b.eval("location.href")
			lacks(t, address, "globex", "Glbx")
			b.visit(s.url + "/shares")
			b.visit(address)
			equal(t, "the words", b.eval(`$("#hide").value`), "ana@globex.io\nGlbx")
			b.click("#confirm")
			b.await(`$(".link.new")`)
			w.ok("shares", "update", w.links()[0].URL, "--yes")
			shared := s.crawlShare(w.links()[0].URL)
			holds(t, shared, "Tr0ub4dor-x9")
			lacks(t, shared, "globex")
		})
	}
}

func TestPreviewPagesThousandsOfFindings(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var settings strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&settings, "DB_PASSWORD=Tr0ub4dor-%04d-x\n", i)
	}
	w.write(sample.NewChat("s", longAgo).User(settings.String()).Answer("Done."))
	s := w.serve()
	last := s.previewWith("findings-page", "59")
	equal(t, "rows", last.Find("#hidden li").Length(), 50)
	holds(t, text(last.Find("#hidden li").Last()), "Tr0ub4dor-2999-x")
	id := last.Find(`#hidden [name="show"]`).Last().AttrOr("value", "")
	first := s.previewWith("show", id)
	equal(t, "what is shown on another page", attributes(first.Find("#shown-elsewhere input"), "value"), []string{id})
	holds(t, text(first.Find("#tally")), "2,999 secrets hidden, 1 shown")
	_, said, _ := w.run("share", "s", "--yes")
	holds(t, said, "and 2981 more")
	lacks(t, said, "Tr0ub4dor")
}

func TestDoubtfulTurnsWaitToBeIncluded(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := sample.NewChat("s", longAgo).User("mark-doubtful").Answer("Noted.")
	chat.Parent = ""
	w.write(chat.User("Start again").Answer("Fine."))
	s := w.serve()
	form := s.previewWith()
	holds(t, text(form.Find("#tally")), "1 turn that may have been rewound")
	equal(t, "the box", form.Find("#doubtful").Length(), 1)
	lacks(t, s.crawlShare(w.share("s")), "mark-doubtful")
	w.fails("include doubtful turns", "share", "s", "--yes", "--turns", "1")
	holds(t, s.asGuest(w.share("s", "--include-doubtful")).body, "mark-doubtful")
}

func TestStandingWordsAreHiddenEverywhere(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := oneTurn()
	w.write(chat)
	s := w.serve()
	following := w.share("s", "--follow")
	s.post("/shares/words", "words", "last chunk\r\n")
	equal(t, "the list", w.ok("shares", "hide", "Nowhere Inc"), "last chunk\nNowhere Inc\n")
	eventually(t, "the following link hides them", func() bool { return !strings.Contains(s.asGuest(following).body, "last chunk") })
	lacks(t, s.crawlShare(w.share("s"))+w.ok("export", "s")+w.ok("export", chat.Path(w.chats), "--format", "json"), "last chunk")
	equal(t, "warnings about a standing word", s.previewWith().Find("#mistyped").Length(), 0)
	equal(t, "the list", w.ok("shares", "hide", "--remove", "last chunk"), "Nowhere Inc\n")
	holds(t, w.ok("export", "s"), "last chunk")
}

func TestExportGoesThroughThePreview(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	s := w.serve()
	equal(t, "the menu", s.page("/sessions/s").Find(`.menu a[href*="/share?format="]`).Length(), 2)
	lacks(t, s.asGuest("/sessions/s/export?format=html", asOwner).body, "upload.go:12")
	holds(t, s.asGuest("/sessions/s/export?format=json", asOwner).body, "upload.go:12")
	file := s.asGuest(s.previewWith("format", "md", "hide", "chunk").confirm().header.Get("Location"), asOwner)
	holds(t, file.header.Get("Content-Disposition")+file.body, ".md", "without tool output", "REDACTED")
	lacks(t, file.body, "upload.go:12", "chunk")
	equal(t, "links", len(w.links()), 0)
	_, said, _ := w.run("export", "s", "--hide", "chunk", "--hide", "chnuk")
	holds(t, said, "1 secret hidden", "left out: tool output", "--content all", "chnuk")
}

func TestASubagentAloneIsCheckedAgainstItsParent(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	parent := sample.NewChat("s", longAgo).User("Look").Bash("cat .env", "DB_PASSWORD=marigold42").Answer("Done.")
	subagent := parent.Subagent("a1").User("Try it").Answer("I got in with marigold42 at once.")
	w.write(parent, subagent)
	file := subagent.Path(w.chats)
	link := w.share(file)
	for _, shared := range []string{w.ok("export", file), w.serve().asGuest(pathOfLink(link)).body} {
		holds(t, shared, "I got in with [REDACTED]")
	}
}

func TestEveryActionIsSafeToClickTwice(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	s := w.serve()
	form := s.previewWith()
	var clicks sync.WaitGroup
	for range 4 {
		clicks.Go(func() { equal(t, "creating", form.confirm().header.Get("Location"), "/shares?new=1") })
	}
	clicks.Wait()
	equal(t, "links", len(w.links()), 1)
	issue := func() string {
		return text(parse(t, s.post("/publishers", "name", "ci", "form", "1").body).Find("#new-token code"))
	}
	first := issue()
	holds(t, first, "tfp_")
	equal(t, "the token, on a second click", issue(), first)
	for _, path := range []string{"/shares/revoke", "/shares/revoke", "/publishers/withdraw", "/publishers/withdraw"} {
		equal(t, path, s.post(path, "link", "1", "name", "ci").status, http.StatusSeeOther)
	}

	kept := w.share("s")
	w.share("s")
	b := s.browse("/shares", desktop)
	b.click(".link button.danger")
	b.await(`$("#done")`)
	// With its animation held at the start, this is the page as the second click finds it.
	const covered = `((button) => {
		button.style.animationName = "none"; button.offsetTop; button.style.animationName = "";
		button.getAnimations()[0].pause();
		const box = button.getBoundingClientRect();
		return document.elementFromPoint(box.x + 5, box.y + 5) != button;
	})($(".link button.danger"))`
	equal(t, "the next link's button takes no click", b.eval(covered), "true")
	equal(t, "the next link", s.asGuest(kept).status, http.StatusOK)
}

func TestAFindingOfOneCharacterIsWordedSo(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	_, said, _ := w.run("share", "s", "--yes", "--hide", "y")
	holds(t, said, "1 character")
	lacks(t, said, "1 characters")
}
