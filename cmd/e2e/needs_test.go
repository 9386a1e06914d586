package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"turnfold/replay/formats/sample"
)

// outcomes maps each session under a heading of the list to what its row says of it.
func (s *server) outcomes(heading string) map[string]string {
	found := map[string]string{}
	s.page("/").Find(heading).NextUntil("h2").Find("[data-session]").Each(func(_ int, row *goquery.Selection) {
		found[row.AttrOr("data-session", "")] = text(row.Find(".outcome"))
	})
	return found
}

func TestWhatNeedsTheUser(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := func(id string, ago time.Duration) *sample.Chat {
		return sample.NewChat(id, w.now().Add(-ago)).User("Go.")
	}
	plan, stalled, busy, delegating := chat("plan", time.Hour), chat("stalled", 5*time.Minute),
		chat("busy", time.Minute), chat("delegating", 5*time.Minute)
	plan.Call("ExitPlanMode", object{"plan": "## Plan\n\nSplit the table."})
	stalled.Call("Bash", object{"command": "git push --force"})
	busy.Call("Read", object{"file_path": busy.Dir + "/a.go"})
	delegating.Call("Agent", object{"description": "Look around"})
	w.write(plan, stalled, busy, delegating,
		chat("question", time.Hour).Ask("Which?", "", "A"), chat("asks", time.Hour).Answer("Done.\n\nShould I push it?"),
		chat("failed", time.Hour).Fail("API Error: 529"), chat("offer", time.Hour).Answer("Done. Want me to also add docs?"),
		chat("old", 8*24*time.Hour).Ask("Which?", "", "A"), chat("answered", time.Hour).Answer("Shall I?").User("Yes.").Answer("Done."))
	permission := sample.NewLog("permission").Prompt("Go.").Call("c", "rm -r build")
	permission.AskPermission("c")
	w.writeFile("acp.jsonl", permission.Lines...)
	s := w.serve()

	want := map[string]string{
		"question": "Asks: Which?", "asks": "Asks: Should I push it?",
		"plan": "Plan to approve: Split the table.", "failed": "Failed: API Error: 529",
		"stalled": "May need approval: git push --force", "permission": "Needs approval: rm -r build",
	}
	equal(t, "Needs you", s.outcomes("#needs-you"), want)
	equal(t, "Running", s.outcomes("#running"), map[string]string{"busy": "Read a.go", "delegating": "Agent Look around"})
	equal(t, "each once", len(s.listed("")), 11)
	equal(t, "the filters", []int{len(s.listed("?q=is:needs-you")), len(s.listed("?q=-is:needs-you")), len(s.listed("?q=agent:goose"))},
		[]int{6, 5, 1})
	equal(t, "the tab", text(s.page("/sessions/offer").Find("title")), "(6) Go. · turnfold")
	for _, session := range decoded[[]sessionJSON](w, "list", "--json") {
		equal(t, "JSON of "+session.ID, []any{session.NeedsYou, session.URL}, []any{want[session.ID] != "", s.url + "/sessions/" + session.ID})
	}
	holds(t, strings.Split(w.ok("list"), "\n")[6], "needs you")

	cursor := s.send("GET", "/changes", nil, asOwner).body
	w.pass(3 * time.Minute)
	equal(t, "a call that stalls", s.outcomes("#needs-you")["busy"], "May need approval: Read a.go")
	equal(t, "pages hear of it", s.send("GET", "/changes", nil, asOwner).body != cursor, true)
}

func TestADismissalLastsUntilTheNextOccasion(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := sample.NewChat("s", w.now().Add(-time.Hour)).User("Go.").Answer("Shall I start?")
	w.write(chat)
	s := w.serve()
	need := s.page("/").Find("[name=need]").AttrOr("value", "")
	equal(t, "where it leads", s.post("/dismiss", "need", need, "back", "//elsewhere.test/").header.Get("Location"), "/")
	s.stop()
	must(t, os.Remove(filepath.Join(w.data, "cache.db")))
	w.write(chat.Local("/model", "Set."))
	s = w.serve()
	equal(t, "after a rebuild", []any{s.listed("?q=is:needs-you"), s.listed("")}, []any{[]string{}, []string{"s"}})

	w.write(chat.User("Yes.").Answer("Which branch?"))
	eventually(t, "it needs the user again", func() bool { return len(s.listed("?q=is:needs-you")) == 1 })
	s.post("/dismiss", "need", need)
	equal(t, "after a click on a stale page", s.listed("?q=is:needs-you"), []string{"s"})
}

func TestManyNeedsLeaveRoomForTheRest(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for i := range 65 {
		w.write(sample.NewChat(fmt.Sprint("s", i), w.now().Add(-time.Duration(1+i)*time.Hour)).User("Go.").Answer("Shall I?"))
	}
	s := w.serve()
	page := s.page("/")
	equal(t, "on top, and the way to the others", []any{page.Find(".row.needs").Length(), text(page.Find(".others"))}, []any{10, "55 more"})
	equal(t, "the next page", s.follow(page.Find("[data-more]")).Find(".row").Length(), 35)
	equal(t, "drawn again", s.page("/?shown=60", asFragment).Find(".row").Length(), 60)
	equal(t, "all of them", s.page(page.Find(".others").AttrOr("href", "")).Find(".row.needs").Length(), 65)
}

func TestRowsTellTheOutcome(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := sample.NewChat("s", longAgo).User("/mode").Interrupt().User("Export to CSV.").Edit("a.go", 1, "-a", "+b", "+c").Answer("Begun.")
	fork := chat.Parent
	chat.User("Try this.").Edit("a.go", 1, "-b").Answer("Tried.").Parent = fork
	chat.User("Finish.").Bash("git commit -m x", "[main 91ac3f0] x").Bash("gh pr create", "https://github.com/a/b/pull/412")
	subagent := chat.Subagent("a1").User("Help.").Edit("b.go", 1, "+d").Answer("Helped.")
	chat.Bash("pytest", "Exit code 1\n1 failed, 2 passed in 1s").Say("## Result\n\nIt **streams** now.\n\n" + strings.Repeat("More. ", 20_000))
	w.write(chat, subagent)
	s := w.serve()
	// The answer is by now in a part of the session that an append does not read.
	w.write(chat.End())
	w.ok("index")
	row := s.page("/").Find(".row")
	equal(t, "the row", texts(row.Find(".title, .outcome, .agent, .did > span")),
		[]string{"Export to CSV.", "It streams now.", "CC", "+3 −1", "1 commit · PR 412", "tests failed"})
	holds(t, text(s.page("/sessions/s").Find("#recent-s")), "It streams now.", "+3 −1", "PR 412", "tests failed")
}
