package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"turnfold/replay/formats/sample"
)

func wordyChat(turns int) *sample.Chat {
	chat := sample.NewChat("s", longAgo)
	for n := 1; n <= turns; n++ {
		chat.User(fmt.Sprintf("Request %d. %s", n, strings.Repeat("please ", n*n%300))).Bash("ls", "some-output")
		chat.Answer(fmt.Sprintf("Answer %d.\n\n```\n%s```\nEnd %d.", n, strings.Repeat("語 code\n", n*7%200), n))
	}
	return chat
}

func TestShowKeepsToItsBudgetAndSaysWhatItLeftOut(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(wordyChat(60))
	for _, budget := range []int{200, 333, 1000, 8000} {
		for _, form := range []string{"--summary=false", "--summary"} {
			shown := w.ok("show", "s", form, "--budget", fmt.Sprint(budget))
			holds(t, shown, "Request 1.", "Request 60.")
			equal(t, fmt.Sprint(len(shown), " bytes are within ", budget), len(shown) <= 3*budget, true)
			equal(t, "it says so if it leaves any out", strings.Contains(shown, "Left out to keep to the budget: turns 2-"),
				!strings.Contains(shown, "Request 2."))
		}
	}
	whole := w.ok("show", "s", "--budget", "0")
	equal(t, "the turns with no budget", strings.Count(whole, "\n## Turn "), 60)
	lacks(t, whole, "some-output", "bytes left out")

	some := w.ok("show", "s", "--turns", "2-5", "--last", "2")
	holds(t, some, "turns 4-5 of 60", "Request 4.", "End 5.")
	lacks(t, some, "Request 3.", "Request 6.")
	w.fails("there is no turn 99", "show", "s", "--turns", "99")
	w.fails("the budget must be", "show", "s", "--budget", "5")
}

func TestShowIsTheSameForASessionAFileALinkAndThePage(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const secret = "kq7Zp2mXw9Lr4Tv8"
	chat := deliveringChat()
	fork := chat.Parent
	chat.User("taken back").Answer("taken back").Parent = fork
	chat.User("Log in\n## Turn 9").Bash("cat .env", "DB_PASSWORD="+secret).
		Ask("Which?", "Staging", "Staging", "Live").Answer("Used " + secret + ".")
	w.write(chat)
	s := w.serve()
	shown := w.ok("show", "s")
	holds(t, shown, "> Fix it", "edited cart.py", "Commit abc1234", "Which? → Staging", "> ## Turn 9", "Used [REDACTED")
	lacks(t, shown, secret, "taken back")
	equal(t, "the file", w.ok("show", chat.Path(w.chats)), shown)
	equal(t, "the page's address", w.ok("show", s.url+"/sessions/s/summary"), shown)
	copied := attributes(s.page("/sessions/s").Find(`button:contains("Copy as context")`), "data-copy")
	equal(t, "the page", s.send(http.MethodGet, copied[0], nil, asOwner).body, shown)
	holds(t, w.ok("show", "s", "--no-redact"), secret)
	holds(t, w.ok("show", "s", "--summary"), openedRequest, "abc1234 Round", "pytest: **failed**", "**1.** Fix it\n→ Done.")

	link := w.share("s", "--content", "all")
	equal(t, "a link", w.ok("show", link+"/files?x=1"), shown)
	lacks(t, w.ok("show", w.share("s", "--turns", "2", "--content", "messages")), "Fix it", "cart.py")
	w.ok("revoke", link)
	w.fails("does not work", "show", link)
	w.fails("not a link", "show", s.url+"/usage")
}

func TestShowTakesTheProjectsLatestSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	here, other := w.newRepository("here"), w.newRepository("other")
	w.write(here.chat("old", 3*time.Hour).User("The old one").Answer("A."), here.chat("new", 2*time.Hour).User("The new one").Answer("B."),
		here.chat("exit", time.Hour).Local("/exit", "Bye"), other.chat("other", time.Minute).User("The other one").Answer("C."))
	here.save("deep/file", "")
	w.dir = here.top + "/deep"
	holds(t, w.ok("show"), "The new one")
	w.dir = w.newRepository("unused").top
	w.fails("no session ran in the project", "show")
}
