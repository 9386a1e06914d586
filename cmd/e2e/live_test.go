package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"turnfold/replay/formats/sample"
)

// picture is what a reader can see of a session, and the ids and states of its turns.
const picture = `[document.title, $("#heading").innerText, $("#tabs").innerText, $("#remarks").innerText, $("#turns").innerText, $("#outline").innerText,
	...$$("#turns article").map((turn) => turn.dataset.turn + " " + turn.dataset.state)].join("\n")`

// caughtUp is true when nothing that is open waits to be loaded.
const caughtUp = `!$$(".fallback, .htmx-request").some((element) => element.checkVisibility())`

func eventfulChat(at time.Time) *sample.Chat {
	c := sample.NewChat("s", at).User("One.").Think("Hm.").Say("Looking.").
		Bash("ls", "Exit code 1").Edit("a.go", 1, "-a", "+b").Title("Titled")
	c.Local("/cost", "$1").Queued("Also this.").Say("Asking.").Ask("Which?", "A", "A", "B").Answer("First **answer**.")
	fork := c.Parent
	c.User("Two.").Answer("Second.").Local("/model", "Set.").Parent = fork
	c.User("Two, again.").Compact("So far.").Bash("pwd", "/").End()
	c.Lines = append(c.Lines, "{damaged")
	return c.User(sample.Notification("", "completed", "Built")).Think("Nothing to say.").End().User("Last.").Fail("Overloaded")
}

func TestLivePageEqualsAReloadedOne(t *testing.T) {
	t.Parallel()
	for _, density := range []string{"answers", "everything"} {
		t.Run(density, func(t *testing.T) {
			t.Parallel()
			onlyIfLong(t, density == "answers")
			w := newWorld(t)
			lines := eventfulChat(w.now()).Lines
			w.writeFile("s.jsonl", lines[0])
			s := w.serve()
			path := "/sessions/s?view=" + density
			live, reloaded := s.browse(path, desktop), s.browse(path, desktop)
			live.eval(`window.neverReloaded = true`)
			for i, line := range lines[1:] {
				before := s.page(path).Find("#turns").AttrOr("data-revision", "")
				w.writeFile("s.jsonl", line)
				eventually(t, "the line is read", func() bool { return s.page(path).Find("#turns").AttrOr("data-revision", "") != before })
				reloaded.visit(s.url + path)
				var got, want string
				for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
					reloaded.eval(`scrollTo(0, 1e6)`)
					reloaded.await(caughtUp)
					if got, want = live.eval(picture), reloaded.eval(picture); got == want {
						break
					}
				}
				if equal(t, fmt.Sprint("the page after line ", i+2), got, want); t.Failed() {
					return
				}
			}
			equal(t, "the same page", live.eval(`window.neverReloaded`), "true")
		})
	}
}

func TestLiveKeepsTheReadersPlace(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := longChat("s", 8)
	c.At = w.now()
	w.write(c.User("Now.").Bash("first", "selected output"))
	s := w.serve()
	b := s.browse("/sessions/s", desktop)
	const atEnd = `innerHeight + scrollY >= document.documentElement.scrollHeight - 2`
	b.await(`scrollY > 0 && ` + atEnd)

	b.click("article:last-of-type [data-fold] > summary")
	b.click("article:last-of-type .call > summary")
	b.awaitText("article:last-of-type", "selected output")
	b.eval(`getSelection().selectAllChildren($$(".call pre").at(-1)), scrollTo(0, 300)`)
	w.write(c.Bash("second", "ok").Answer(strings.Repeat("Long.\n\n", 30)))
	b.awaitText("article:last-of-type", "Long.")
	b.eval(`$("article:last-of-type").scrollIntoView(), 0`)
	b.awaitText("article:last-of-type .steps", "second")
	equal(t, "selection and open folds", b.eval(`[getSelection(), $$("details[open]").length]`), "selected output,2")

	b.eval(`getSelection().empty(), scrollTo(0, 300)`)
	w.write(c.User("Unfollowed."))
	b.awaitText("#turns", "Unfollowed.")
	equal(t, "scroll position", b.eval(`scrollY`), "300")

	b.eval(`scrollTo(0, 1e6)`)
	w.write(c.Answer(strings.Repeat("Longer.\n\n", 60) + "Followed."))
	b.awaitText("#turns", "Followed.")
	b.await(atEnd)
}

func TestAnOpenCallFollowsItsSubagentAndARewrittenFile(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	at := w.now()
	chat := func(output string) (*sample.Chat, string) {
		c := sample.NewChat("s", at).User("Go.").Bash("ls", output)
		return c, c.Call("Task", sample.Object{"prompt": "Dig."})
	}
	c, call := chat("old output")
	w.write(c)
	b := w.serve().browse("/sessions/s?view=everything", desktop)
	b.awaitText("#turns", "old output")
	b.await(`$("[data-awaits-subagent]")`)

	w.writeFile("s/subagents/agent-a.meta.json", `{"toolUseId":"`+call+`"}`)
	w.writeFile("s/subagents/agent-a.jsonl", c.Subagent("a").User("Dig.").Answer("Dug it up.").Lines...)
	b.awaitText("#turns", "Dug it up.")

	rewritten, _ := chat("newer output")
	must(t, os.Rename(w.writeFile("s.tmp", rewritten.Lines...), w.writeFile("s.jsonl")))
	b.awaitText("#turns", "newer output")
}

func TestAQuietSessionSettlesByItself(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := sample.NewChat("s", w.now()).User("Go.").Bash("ls", "")
	w.write(c)
	s := w.serve()
	b := s.browse("/", desktop)
	w.pass(time.Until(c.At) + 10*time.Minute - 5*time.Second)
	b.visit(s.url + "/sessions/s")
	b.awaitText("article", "TURN FINISHED · NO CLOSING MESSAGE")
	b.await(`!$(".dot.running")`)
}

func TestTenTabsFollowAndSurviveARestart(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	id := sample.UUID("followed")
	c := sample.NewChat(id, w.now()).User("Go.")
	w.write(c)
	s := w.serve()
	browser := newProfile(t)
	list := browser.newTab(desktop)
	list.visit(s.url + "/?token=" + ownerToken)
	var tabs []*tab
	for range 10 {
		b := browser.newTab(desktop)
		b.visit(s.url + "/sessions/" + id)
		tabs = append(tabs, b)
	}
	expect := func(text string) {
		for _, b := range tabs {
			b.awaitText("#turns", text)
		}
	}
	w.write(c.Say("Before."), sample.NewChat("new", w.now()).User("A new session."))
	expect("Before.")
	list.awaitText("#list", "A new session.")
	tabs[0].awaitText("#recent", "A new session.")

	s.stop()
	// Rewritten with fewer turns, so that the page must drop what it has.
	must(t, os.Remove(c.Path(w.chats)))
	w.write(sample.NewChat(id, w.now()).User("Rewritten.").Answer("After."))
	w.serve("--listen", strings.TrimPrefix(s.url, "http://"))
	expect("After.")
	lacks(t, tabs[0].eval(`$("#turns").innerText`), "Before.")
}
