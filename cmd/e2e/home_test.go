package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"turnfold/replay/formats/sample"
)

func TestASessionGoesFromRunningToNeedingTheUserToAnswered(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	b := w.serve().browse("/", desktop)
	b.eval(`window.sameDocument = true`)
	chat := sample.NewChat("s", w.now()).User("Ship it.")
	call := chat.Call("Bash", object{"command": "make test"})
	w.write(chat)
	b.awaitText("#running + .row", "make test")

	w.write(chat.Result(call, "ok", false, nil).Answer("It passes. Shall I deploy?"))
	b.awaitText("#needs-you + .row", "Asks: Shall I deploy?")
	b.await(`document.title === "(1) Sessions · turnfold" && $("link[rel=icon]").href.endsWith("count=1") && !$("#running")`)

	w.write(chat.User("Yes.").Answer("Deployed."))
	b.awaitText(".row:not(.needs)", "Deployed.")
	b.await(`document.title === "Sessions · turnfold" && !$("#needs-you") && $(".row .new")`)

	w.write(chat.User("Again.").Fail("API Error: 529"))
	b.click(".row.needs .dismiss button")
	b.await(`document.title === "Sessions · turnfold" && !$("#needs-you") && window.sameDocument`)

	b.click(".row .entry")
	b.awaitText("main", "Deployed.")
	w.write(chat.User("Once more.").Answer("Done at last."))
	b.awaitText("#recent-s:not(.new)", "Done at last.")
}

// recordNotifications lists in storage, which all tabs share, the notifications that any of them makes.
const recordNotifications = `window.Notification = class extends Notification {
	constructor(title, options) { super(title, options); localStorage.made = (localStorage.made ?? "") + options.body + "|" }
}`

func TestEachOccasionIsNotifiedOnceFromTheBackground(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := sample.NewChat("s", w.now().Add(-time.Minute)).User("Go.").Answer("Shall I start?")
	w.write(chat)
	s, p := w.serve(), newProfile(t)
	var tabs []*tab
	for range 2 {
		b := p.newTab(desktop)
		// A private window refuses notifications, so its answer is stood in for.
		_, err := b.EvalOnNewDocument(recordNotifications + `; Object.defineProperty(Notification, "permission", {value: "granted"});
			Notification.requestPermission = async () => "granted"`)
		must(t, err)
		b.visit(s.url + "/?token=" + ownerToken)
		tabs = append(tabs, b)
	}
	tabs[1].click("[data-notify]")
	tabs[1].await(`$("[data-notify][aria-pressed=true]") && Object.keys(localStorage).some((key) => key.endsWith("told"))`)
	for _, b := range tabs {
		b.eval(`(Object.defineProperty(document, "hidden", {value: true}), document.dispatchEvent(new Event("visibilitychange")))`)
	}
	_, err := p.Page(proto.TargetCreateTarget{})
	must(t, err)

	w.write(chat.User("Yes.").Answer("Which branch?"))
	tabs[0].await(`localStorage.made`)
	w.write(chat.Local("/model", "Set."), sample.NewChat("other", w.now()).User("Go.").Fail("Overloaded"))
	for _, b := range tabs {
		b.await(`document.title.startsWith("(2)") && localStorage.made.includes("Overloaded")`)
	}
	equal(t, "notifications", tabs[0].eval(`localStorage.made`), "Asks: Which branch?|Failed: Overloaded|")
}

func TestTheEmptyPageStartsTheDemoApart(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.serve()
	b := s.browse("/", desktop)
	b.click("#nothing-found button")
	for _, shown := range []string{"May need approval", "Asks:", "Running", "PR 412", "tests failed", "client-a/backend"} {
		b.awaitText("#list", shown)
	}
	b.await(`$$("#list .new").length === 2 && !$("#unread")`)
	equal(t, "the user's own sessions", w.ok("list", "--json"), "[]\n")
	equal(t, "a stranger", []int{s.send("GET", "/demo/", nil).status, s.send("POST", "/demo", nil).status}, []int{401, 401})
	b.click("#recent .progress a")
	b.awaitText("#nothing-found", "No chats yet")
}

func TestTheNoticeOfSkipsStaysAwayUntilThereIsANewKind(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	drifted := func(id, kind string) *sample.Chat { return sample.NewChat(id, longAgo).User("Go.").Record(kind, nil) }
	w.write(drifted("a", "hologram"))
	s := w.serve()
	holds(t, text(s.page("/").Find("#unread")), "hologram")
	s.post("/skipped/dismiss")
	w.write(drifted("b", "hologram"))
	w.ok("index")
	page := s.page("/")
	equal(t, "notices, and links to what was skipped",
		[]int{page.Find("#unread").Length(), page.Find(`nav [href="/skipped"]`).Length()}, []int{0, 1})
	w.write(drifted("c", "telepathy"))
	w.ok("index")
	holds(t, text(s.page("/").Find("#unread")), "telepathy")
}

func TestAStarredSubagentIsUnderStarred(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := sample.NewChat("s", longAgo).User("Go.")
	w.write(chat, chat.Subagent("a1").User("Help.").Answer("Helped."))
	s := w.serve()
	address := s.page("/sessions/s/subagents").Find(`main a[href*="a1"]`).AttrOr("href", "")
	s.post(address+"/star", "starred", "1")
	equal(t, "starred, and all", [][]string{s.listed("?starred=1"), s.listed("")},
		[][]string{{strings.TrimPrefix(address, "/sessions/")}, {"s"}})
}

func TestSlipsAreNamedInPlainWords(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.fails(`unknown command "lsit"; did you mean turnfold list?`, "lsit")
	w.fails(`unknown command "frobnicate"`, "frobnicate", "--no-open", "--listen", "127.0.0.1:0")
	w.write(sample.NewChat("s", longAgo).User("Go.").Answer("Done."))
	export := w.ok("export", "s", "--format", "json")
	for i, content := range []string{export[:len(export)/2], strings.Replace(export, `"turns": [`, `"turns": ]`, 1)} {
		path := fmt.Sprintf("%s/cut%d.json", w.home, i)
		must(t, os.WriteFile(path, []byte(content), 0o600))
		_, stderr, _ := w.run("export", path)
		holds(t, stderr, "damaged or cut short")
		lacks(t, stderr, "jsontext", "EOF")
	}
}
