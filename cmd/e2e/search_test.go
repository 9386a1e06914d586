package e2e

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"turnfold/replay/formats/sample"
)

func (s *server) results(query string) *goquery.Selection {
	s.t.Helper()
	return s.page("/search?q="+url.QueryEscape(query), asFragment).Find("[data-match]")
}

// found lists the exact matches.
func (s *server) found(query string) []string {
	s.t.Helper()
	return attributes(s.results(query).Not("[data-loose]"), "data-match")
}

func TestSearch(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	filler := strings.Repeat("padding words ", 20_000)
	a := sample.NewChat("a", longAgo).Title("Quarterly report").User("Le CAFÉ est fermé in Straße").Think("pondering")
	a.Bash("vim cmd/main.go", "\x1b[31mcrimson\x1b[0m headword "+filler+" midword "+filler+" tailword")
	a.Tool("mcp__x__y", object{"note": "first\nescaped"}, `{"log":"one\nreturned"}`).Edit("x.cpp", 1, "+// in C++ set retry_limit = 3 => ok").Answer("The **connection** reset twice. 数据库连接失败")
	b := sample.NewChat("b", longAgo.Add(time.Hour)).User("go to the main road, reset the connection, limit the retry, plain c").
		Bash("ls", "quarterly 据数").Answer("Done.")
	w.write(a, b)
	w.writeFile("acp.jsonl", sample.NewLog("c").Prompt("Hi.").Say("strea", "med wo", "rd").Stop("end_turn").Lines...)
	s := w.serve()

	for query, want := range map[string]string{
		"cafe": "a", "café": "a", "FERME": "a", "strasse": "a", "conn": "a b", "onnection": "", `"conn"`: "",
		"main.go": "a", "main.g": "a", "c++": "a", "retry_limit": "a", "limit": "a b", "数据": "a", "连接": "a", "据数": "b", "库": "a",
		`"connection reset"`: "a", `"connection res`: "a", "connection reset": "a b", "=>": "a",
		"crimson": "a", "headword": "a", "midword": "a", "tailword": "a", "escaped": "a", "returned": "a", "pondering": "a", "streamed": "c",
		"headword crimson": "a", "headword road": "", "quarterly": "a b", "quarterly twice": "a",
	} {
		equal(t, query, strings.Join(slices.Sorted(slices.Values(s.found(query))), " "), want)
	}
	for _, query := range []string{`"`, `""`, "*", "a*", "AND", "NEAR(", "x OR", "words:", "-", "^",
		`\`, "'; DROP", "\x00", "\xff", "%", strings.Repeat("é ", 500)} {
		s.found(query)
	}

	page := s.page("/search?q=caf+ferme")
	equal(t, "marks", texts(page.Find(".hit mark")), []string{"CAF", "fermé"})
	hit := s.page("/search?q=midword").Find(".hit")
	holds(t, text(hit), "output …", "padding words midword padding")
	holds(t, text(s.page(hit.AttrOr("href", "")).Find("[data-fold][open] .call[open]")), "midword")
	holds(t, w.ok("search", "retry_limit"), "Quarterly report", "set retry_limit = 3")
	equal(t, "JSON", decoded[[]sessionJSON](w, "search", "--json", "road")[0].Hits[0].In, "prompt")
}

func TestSearchPagesAndKeepsUp(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for i := range 30 {
		w.write(sample.NewChat(fmt.Sprint("s", i), longAgo).User("Go.").Answer("common"))
	}
	growing := sample.NewChat("live", w.now()).User("Go.").Say("earlier")
	w.write(growing)
	s := w.serve()
	matches := 0
	for page := s.page("/search?q=common"); ; page = s.follow(page.Find("[data-more]")) {
		if matches += page.Find("[data-match]").Length(); page.Find("[data-more]").Length() == 0 {
			break
		}
	}
	equal(t, "matches", matches, 30)
	w.write(growing.Answer("later"))
	eventually(t, "an appended line is found", func() bool { return len(s.found("earlier later")) == 1 })
}

func TestSearchInBrowserReachesUnloadedTurns(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := longChat("s", 40).User("Last.")
	for i := range 150 {
		c.Bash(fmt.Sprint("call ", i), "ok")
	}
	c.Bash("cat log", numbered("line %d", 300)+"the needle\n"+numbered("line %d", 300)).Answer("Done.")
	w.write(c, sample.NewChat("other", longAgo).User("Another needle."))
	b := w.serve().browse("/sessions/s", desktop)

	b.press("/", "n", "e", "e", "d")
	b.await(`$$(".side .popup [data-match]").length == 2`)
	b.press("Escape", "f", "n", "e", "e", "d", "l", "e")
	b.await(`$$(".top .popup mark").map((m) => m.textContent) == "needle"`)
	b.press("ArrowDown", "Enter")
	b.await(`CSS.highlights.get("found")?.size == 1`)
	b.await(`((box) => box.top > 100 && box.bottom < innerHeight)([...CSS.highlights.get("found")][0].getBoundingClientRect())`)
	b.eval(`$("article:last-of-type").scrollIntoView()`)
	b.awaitText("article:last-of-type .steps", "call 0")
}

func TestSearchKeepsCompactionsApart(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(sample.NewChat("s", w.now()).User("One.").Answer("First.").Compact("Ends on gamma").
		User("Two.").Answer("Second.").Compact("Then delta"))
	s := w.serve()
	equal(t, "hits for the first summary's last words", len(s.found(`"on gamma"`)), 1)
	equal(t, "hits across both summaries", len(s.found(`"gammaThen delta"`)), 0)
}
