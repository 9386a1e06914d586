package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"turnfold/replay/formats/sample"
)

// topTurn is the prompt of the first turn below the page's header.
const topTurn = `$$("#turns > article").find((turn) => turn.getBoundingClientRect().bottom > 140).querySelector(".typed").textContent`

func TestScrollingOutlineAndHistory(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(longChat("s", 60))
	s := w.serve()
	b := s.browse("/sessions/s", desktop)
	b.await(`(scrollTo(0, 1e6), $$("article").length >= 30)`)

	// The outline is still following the scroll, so a point that was measured for a click may be another turn's by then.
	b.eval(`$("#outline a:nth-child(25)").focus({preventScroll: true})`)
	b.press("Enter")
	b.await(topTurn + ` == "Question 25" && $("#outline [aria-current]").textContent == "25 · Question 25"`)
	b.press("o")
	b.awaitText("[data-fold][open]", "step 25")
	b.visit(s.url + "/usage")
	b.eval(`history.back()`)
	b.await(topTurn + ` == "Question 25"`)
	b.awaitText("[data-fold][open]", "step 25")

	// The turns before load as the reader scrolls up, and the page does not jump.
	b.visit(s.url + s.page("/sessions/s?end=1").Find("a.when").First().AttrOr("href", ""))
	b.await(`$$("article").length > 10`)
	b.await(topTurn + ` == "Question 51"`)
	b.await(`(scrollTo(0, 0), $("article").dataset.n == 0)`)
	equal(t, "order", b.eval(`$$("article").every((turn, i) => turn.dataset.n == i)`), "true")
}

func TestKeysAndDensities(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(longChat("older", 12), sample.NewChat("newer", longAgo.Add(time.Hour)).User("Go.").
		Say("Midway.").Bash("ls", "listing").Answer("Done."))
	s := w.serve()
	b := s.browse("/", desktop)
	b.press("j", "j", "Enter")
	b.awaitText("h1", "Question 1")
	b.await(`document.readyState == "complete"`)
	b.press("j", "j", "j", "k")
	b.await(topTurn + ` == "Question 3"`)
	b.press("?")
	b.awaitText("dialog[open]", "Newer or older session")
	b.press("?", "[")
	b.awaitText("h1", "Go.")

	lacks(t, b.eval(`$("#turns").innerText`), "Midway.")
	b.click(`.density a[href*="messages"]`)
	b.awaitText("#turns", "Midway.")
	lacks(t, b.eval(`$("#turns").innerText`), "listing")
	b.click(`.density a[href*="everything"]`)
	b.awaitText("#turns", "listing")
	b.press("]")
	b.awaitText("#turns", "step 1")
	equal(t, "remembered", b.eval(`$(".density [aria-current]").textContent`), "Everything")
}

func TestControlsInBrowser(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(sample.NewChat("s", longAgo).User("Go.").Bash("make all", "ok").Answer("Use **this**:\n\n```sh\nls -l\n```"))
	s := w.serve()
	browser := newProfile(t)
	b := browser.newTab(desktop)
	must(t, proto.EmulationSetTimezoneOverride{TimezoneID: "Asia/Tokyo"}.Call(b))
	browser.allowClipboard(b)
	b.visit(s.url + "/sessions/s?view=everything&token=" + ownerToken)
	holds(t, b.eval(`$("article time").textContent`), "Aug 25", "19:00")

	b.awaitText("#turns", "ok")
	copies := func(button, want string) {
		b.click(button)
		b.await(fmt.Sprintf(`await navigator.clipboard.readText() == %q`, want))
	}
	copies(".call .command .copy", "make all")
	copies(".message .block .copy", "ls -l")
	copies(".message > * > .copy", "Use **this**:\n\n```sh\nls -l\n```")
	b.click(".menu > summary")
	copies("#resume .copy", "cd /home/dev/voice-memos && claude --resume s")
	b.click(".star button")
	b.await(`$(".star [aria-pressed=true]") && $("#recent .starred")`)

	must(t, proto.EmulationSetEmulatedMedia{Media: "print"}.Call(b))
	equal(t, "what prints", b.eval(`["nav", "#outline", ".tools", "h1", "article"].map((s) => $(s).checkVisibility())`), "false,false,false,true,true")
	must(t, proto.EmulationSetEmulatedMedia{}.Call(b))

	dropped := strings.Join(sample.NewLog("dropped").Prompt("From a file.").Lines, "\n")
	b.eval(fmt.Sprintf(`((data) => (data.items.add(new File([%q], "log.jsonl")), dispatchEvent(new DragEvent("drop", {dataTransfer: data}))))(new DataTransfer())`, dropped))
	b.awaitText("h1", "From a file.")

	b.visit(s.url + "/")
	b.click("#choose-project")
	b.click(`#menu-project a[href$="gateway"]`)
	b.await(`location.search.endsWith("gateway") && $$("[data-session]").length == 1`)
}

func TestReadableWithoutScript(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(sample.NewChat("s", longAgo).User("Go.").Bash("make all", "the output").Answer("Done."))
	s := w.serve()
	b := newProfile(t).newTab(phone)
	must(t, proto.EmulationSetScriptExecutionDisabled{Value: true}.Call(b))
	b.visit(s.url + "/?token=" + ownerToken)
	for _, selector := range []string{"[data-session]", "[data-fold] > summary", ".fallback", ".call > summary", ".call .fallback"} {
		b.await(fmt.Sprintf(`$(%q).checkVisibility()`, selector))
		b.eval(fmt.Sprintf(`$(%q).click()`, selector))
	}
	b.awaitText("main", "the output")
	equal(t, "htmx", b.eval(`typeof htmx`), "undefined")
}

func TestHomeAndEndGoPastWhatIsLoaded(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(longChat("s", 200))
	b := w.serve().browse("/sessions/s/turn?number=100", desktop)
	b.await(topTurn + ` == "Question 100"`)
	b.press("End")
	b.awaitText("#turns", "Question 200")
	b.await(`document.readyState == "complete"`)
	b.press("Home")
	b.await(topTurn + ` == "Question 1"`)
}
