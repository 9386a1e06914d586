package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"turnfold/replay/formats/sample"
)

func TestSummaryShowsWhatWasDeliveredAndLeadsToIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := deliveringChat().User("Again").Compact("So far.").Bash("pytest", "3 passed in 1s").Answer("## Result\n\nAll **green**, see `a_b`.")
	w.write(chat.Local("/cost", "$1").User("Stop").Say("Starting.").Interrupt())
	s := w.serve()
	page := s.open(s.page("/sessions/s").Find(`#tabs a:contains("Summary")`))
	equal(t, "the figures", texts(page.Find(".figures dd a")), []string{"+1 −1", "1", "#9", "passed", "3"})
	equal(t, "the commit", texts(page.Find(`[data-kind="commit"] > *`)), []string{"abc1234", "Round <b>acmeword</b>", "turn 1"})
	equal(t, "the checks", texts(page.Find(".check summary .meta")), []string{"2 runs, 1 failed", "1 run · edits since"})
	equal(t, "the turns", texts(page.Find(".gist .name, .gist .reply")),
		[]string{"Fix it", "Done.", "Again", "Result · All green, see a_b.", "Stop", "Interrupted. Starting."})
	holds(t, text(page.Find("#summary-context .caption")), "1 compaction, dashed, in turn 2")
	equal(t, "the cost", texts(page.Find(".cost .name")), []string{"Cache reads", "Cache writes", "Input", "Output"})

	for link, call := range map[string]string{`[data-kind="commit"] a`: "git commit", ".runs a:contains('1 failed')": "pytest | tail"} {
		holds(t, text(s.open(page.Find(link)).Find(".call[open]")), call)
	}
}

func TestSummaryOfALongSessionComesInPages(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := sample.NewChat("s", longAgo)
	for n := 1; n <= 130; n++ {
		chat.User(fmt.Sprint("Prompt ", n)).Bash("pytest", "1 passed in 1s").Answer(fmt.Sprint("Answer ", n))
	}
	w.write(chat)
	s := w.serve()
	page := s.page("/sessions/s/summary")
	rest := s.open(page.Find("#summary-turns .fallback"))
	equal(t, "the turns", []int{page.Find(".gist").Length(), rest.Find(".gist").Length()}, []int{100, 30})
	equal(t, "the last", text(rest.Find(".reply").Last()), "Answer 130")
	equal(t, "the runs", s.open(page.Find(".check .fallback")).Find(".item a").Length(), 130)
}

func TestSharedSummaryHasOnlyWhatTheLinkHolds(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := deliveringChat().User("Second").Bash("cargo test", "test result: ok. 7 passed; 0 failed")
	call := chat.Call("Task", object{"description": "Look", "prompt": "Look around"})
	subagent := chat.Subagent("a1").User("Look around").Edit("secret.go", 1, "-a", "+b").Answer("Seen.")
	w.write(chat.Result(call, "Seen.", false, object{"agentId": "a1"}).Answer("Again done."), subagent)
	s := w.serve()
	shown := func(args ...string) string {
		link := w.share(append(args, "s")...)
		return text(s.guestPage(link+"/summary").Find("#summary")) + s.asGuest(link+"/pull-request").body
	}
	holds(t, shown("--content", "all"), "abc1234", "#9", "pytest", "7 passed", "2 files", "Subagents took")
	lacks(t, shown("--content", "all", "--hide", "acmeword"), "acmeword")
	lacks(t, shown("--content", "all", "--turns", "2"), "abc1234", "#9", "pytest", "Fix it", "2 files")
	lacks(t, shown("--content", "work"), "passed in 1s", "test result", "2 files", "Subagents took")
	lacks(t, shown("--content", "messages"), "abc1234", "pytest", "cargo", "go vet", "file")
}

func TestPullRequestTextIsShortRedactedAndInert(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const secret = "kq7Zp2mXw9Lr4Tv8"
	chat := deliveringChat()
	fork := chat.Parent
	chat.User("A prompt that was taken back, and is private").Edit("b.py", 1, "-a", "+b").Answer("taken back").Parent = fork
	chat.User("Now log in to the database for me, @alice").Bash("cat .env", "DB_PASSWORD="+secret).Edit("c.py", 1, "-a", "+b")
	chat.Answer("Logged in with " + secret + ". Fixes #12.\n\n```go\n" + strings.Repeat("code()\n", 900) + "```")
	w.write(chat.User("push").Answer("Pushed."))
	s := w.serve()
	copied := func() string { return s.send(http.MethodGet, "/sessions/s/pull-request", nil, asOwner).body }
	body := copied()
	holds(t, body, "> Fix it", "- Now log in", "Logged in with [REDACTED", "code()\n…\n```\n", "*Last turn:* Pushed.", `abc1234 Round \<b\>`,
		"pytest: **failed** (1 failed, 2 passed in 1s), edits since")
	lacks(t, body, secret, "taken back", "@alice", "#12", "/s/")
	equal(t, "it is about 2 KB", len(body) < 2200, true)

	local := w.share("s")
	lacks(t, copied()+s.asGuest(local+"/pull-request").body, "/s/")
}

func TestPullRequestTextHasALinkThatOthersCanOpen(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(deliveringChat())
	s := w.serve("--share-url", "https://links.example.com")
	copied := func() string { return s.send(http.MethodGet, "/sessions/s/pull-request", nil, asOwner).body }
	link := w.share("s")
	holds(t, copied(), link)
	w.ok("revoke", link)
	lacks(t, copied(), "/s/")
}

func TestSummaryFollowsARunningSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := sample.NewChat("s", w.now()).User("Fix it").Bash("pytest", "1 failed in 1s")
	w.write(chat)
	b := w.serve().browse("/sessions/s/summary", phone)
	b.awaitText(".gist .reply", "Working…")
	b.click(".check summary")
	w.write(chat.Bash("pytest", "1 passed in 1s").Bash("git commit", "[main abc1234] Fix").Answer("Fixed."))
	b.awaitText(".gist .reply", "Fixed.")
	b.awaitText("#summary-commits", "abc1234")
	equal(t, "the runs in view", b.eval(`$$(".check[open] .runs a").length`), "2")
}

// open gets the page that a link leads to, as a browser with no script would.
func (s *server) open(link *goquery.Selection) *goquery.Document {
	s.t.Helper()
	return s.page(link.AttrOr("href", "/no-link"))
}
