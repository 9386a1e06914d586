package e2e

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"turnfold/replay/formats/sample"
)

// ranked lists what a search finds, in order, with how each loose match differs.
func (s *server) ranked(query string) string {
	s.t.Helper()
	return strings.Join(s.results(query).Map(func(_ int, match *goquery.Selection) string {
		return strings.TrimSpace(match.AttrOr("data-match", "") + " " + text(match.Find(".looseness")))
	}), " | ")
}

func TestSearchForgives(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tokens := sample.NewChat("tokens", longAgo).User("Reviewers get logged out.").
		Edit("src/MyStatCard.tsx", 1, "+new ReviewTokenStore(parseHTTPHeader)")
	tokens.Answer("The cause is in `retry_budget()`, which is **never** reset. See [the guide](https://example.com/x) first.")
	ports := sample.NewChat("ports", longAgo).User("The daemon keeps crashing. Проверь соединение.")
	ports.Bash("git checkout -b fix", "listen EADDRINUSE: address already in use :::3000").Answer("Freed the colour service's port.")
	far := sample.NewChat("far", longAgo).User("Go.").Bash("cat notes", "walrus "+strings.Repeat("padding ", 500)+"narwhal").Answer("Done.")
	w.write(tokens, ports, far, sample.NewChat("crashed", longAgo.Add(time.Hour)).User("It crashed.").Answer("Done."))
	s := w.serve()

	for query, want := range map[string]string{
		"TokenStore":        "tokens ≈ “ReviewTokenStore” for “tokenstore”",
		"httpheader":        "tokens ≈ “parseHTTPHeader” for “httpheader”",
		"StatCard.tsx":      "tokens ≈ “MyStatCard” for “statcard”",
		"RetryBudget":       "tokens ≈ “retry budget” for “retrybudget”",
		"oken":              "",
		"crashing":          "ports | crashed ≈ “crashed” for “crashing”",
		"crashed":           "crashed | ports ≈ “crashing” for “crashed”",
		"deamon":            "ports ≈ “daemon” for “deamon”",
		"color":             "ports ≈ “colour” for “color”",
		"соеденение":        "ports ≈ “соединение” for “соеденение”",
		"daemon kubernetes": "ports ≈ without “kubernetes”",
		"walrus narwhal":    "far ≈ the words are far apart",

		"EADDRINUSE: address already in use :::8080": "ports ≈ without “8080”",
		`"in retry_budget(), which is never reset."`: "tokens",
		`"see the guide first"`:                      "tokens",
		"example.com/x":                              "tokens",
		`"TokenStore"`:                               "",
		`"deamon"`:                                   "",
		`"crashing" nothing`:                         "ports ≈ without “nothing”",
		"crashed -daemon":                            "crashed",
		`crashed -"keeps crashing"`:                  "crashed",
		"git checkout -b fix":                        "ports",
		"in:prompt daemon":                           "ports",
		"in:output daemon":                           "",
		"in:input EADDRINUSE":                        "",
		"in:output EADDRINUSE":                       "ports",
		"file:MyStatCard.tsx":                        "tokens",
		"crashed after:" + w.now().Format("2006-01"): "",
	} {
		equal(t, query, s.ranked(query), want)
	}
	holds(t, text(s.page("/search?q=crashing").Find("#results")), "1 session with an exact match, and 1 other", "Close matches")
	equal(t, "a passage", text(s.results("never reset").Find(".hit span")),
		"The cause is in retry_budget(), which is never reset. See the guide first.")
	holds(t, w.ok("search", "deamon"), "close match: “daemon” for “deamon”")
}

func TestSearchRanksByWhereAndHowOften(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	// The newest would come first among equals.
	at := func(hours int) time.Time { return longAgo.Add(time.Duration(hours) * time.Hour) }
	w.write(
		sample.NewChat("title", at(0)).Title("Ledger").User("Go.").Answer("Done."),
		sample.NewChat("edit", at(1)).User("Go.").Edit("ledger.go", 1, "+x").Answer("Done."),
		sample.NewChat("message", at(2)).User("Go.").Answer("The ledger."),
		sample.NewChat("output", at(3)).User("Go.").Bash("ls", "ledger").Answer("Done."),
		sample.NewChat("together", at(0)).User("Go.").Answer("Raised the retry budget.").User("More.").Answer("Done."),
		sample.NewChat("separate", at(1)).User("Go.").Answer("Added a retry.").User("More.").Answer("Over budget."),
	)
	s := w.serve()
	equal(t, "by field", s.found("ledger"), []string{"title", "edit", "message", "output"})
	equal(t, "in one message", s.found("budget retry"), []string{"together", "separate"})
}

func TestSearchPagesThroughExactThenLooseMatches(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for i := range 40 {
		w.write(sample.NewChat(fmt.Sprint("s", i), longAgo).User("Go.").Answer([]string{"migrated", "migrating migrating"}[i%2]))
	}
	s := w.serve()
	seen, order := map[string]bool{}, ""
	for page := s.page("/search?q=migrated"); ; page = s.follow(page.Find("[data-more]")) {
		for _, element := range page.Find("[data-match], h2.found").EachIter() {
			if id, isMatch := element.Attr("data-match"); isMatch {
				seen[id] = true
			}
			order += map[bool]string{true: "~", false: "="}[element.Is("[data-loose], h2")]
		}
		if page.Find("[data-more]").Length() == 0 {
			break
		}
	}
	equal(t, "sessions", len(seen), 40)
	equal(t, "exact ones, a heading, loose ones", order, strings.Repeat("=", 20)+strings.Repeat("~", 21))
}

func TestSearchOpensWithTheHitInView(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	weak := numbered("command %d was not run; nothing found", 400)
	c := longChat("s", 30).User(numbered("prompt line %d", 200) + "the walrus sings\n" + numbered("prompt line %d", 50))
	c.Bash("make", weak+"sh: cc: command not found\n"+weak)
	c.Bash("cat log", numbered("line %d", 12_000)+"a deep narwhal\n"+numbered("line %d", 3000))
	c.Edit("big.go", 1, numbered("+row %d", 12_000)+"+a deep manatee\n"+strings.TrimSpace(numbered("+row %d", 300)))
	c.Bash("cat wide", strings.Repeat("wide ", 600)+"dugong")
	w.write(c.Answer(numbered("Paragraph %d.\n", 80) + "The **otter** is `here`, in [the atlas](https://example.com/beluga).\n\n" +
		strings.Repeat("| wide_column_heading ", 30) + "| last |\n" + strings.Repeat("|---", 31) +
		"|\n" + strings.Repeat("| x ", 30) + "| orca |"))
	s := w.serve()
	b := s.browse("/", phone)
	for query, want := range map[string]string{
		`"command not found"`: "command not found", "narwhal": "narwhal", "deep manatee": "deep manatee",
		"walrus": "walrus", "dugong": "dugong", "otter is here": "otter is here", "orca": "orca", "beluga": "the atlas",
	} {
		b.visit(s.url + "/search?q=" + url.QueryEscape(query))
		b.click("#results a.entry")
		b.await(fmt.Sprintf(`((range) => range?.toString() == %q && ((box) => document.elementFromPoint(box.left + 2, box.top + 4) == range.startContainer.parentElement)(
			range.getClientRects()[0]))([...CSS.highlights.get("found") ?? []][0])`, want))
	}

	hit := decoded[[]sessionJSON](w, "search", "--json", "narwhal")[0].Hits[0]
	equal(t, "the turn", hit.Turn, 31)
	_, path, _ := strings.Cut(hit.URL, "/sessions/")
	holds(t, text(s.page("/sessions/"+path).Find(".call[open]")), "a deep narwhal", "more lines")
}

func TestASubagentsHitCountsForItsParent(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	parent := longChat("s", 2).User("Find the leak.")
	call := parent.Call("Task", object{"prompt": "Look around."})
	subagent := parent.Subagent("a1").User("Look around.").Answer("It is the walrus.")
	w.write(parent.Wait(time.Hour).Result(call, "Found it.", false, object{"agentId": "a1"}).
		Answer("Done.").User("Thanks.").Answer("Bye."), subagent)
	s := w.serve()
	equal(t, "sessions", s.ranked("walrus"), "s")
	equal(t, "with a word of each", s.ranked("walrus leak"), "s ≈ the words are far apart")
	hit := s.results("walrus").Find(".hit")
	holds(t, text(hit), "turn 3 · subagent message")
	holds(t, text(s.page(hit.AttrOr("href", "")).Find("article")), "It is the walrus.")
	equal(t, "JSON", decoded[[]sessionJSON](w, "search", "--json", "walrus")[0].Hits[0].Subagent, "agent-a1")
}

func TestSearchHasMenusAndExplainsABadQuery(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(sample.NewChat("old", longAgo).User("A walrus.").Answer("Yes."), sample.NewChat("new", w.now()).User("A walrus.").Answer("Yes."))
	s := w.serve()
	today := s.page(s.page("/search?q=walrus").Find("#menu-time a:contains('Today')").AttrOr("href", ""))
	equal(t, "today's", attributes(today.Find("#results [data-match]"), "data-match"), []string{"new"})

	b := s.browse("/search?q=walrus+after:someday", desktop)
	b.awaitText("#results .failure", "someday")
	equal(t, "the box", b.eval(`$("#search").value`), "walrus after:someday")
}

func TestSearchFindsTextWithNoWordInAnyOldSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(sample.NewChat("old", longAgo).User("Go.").Bash("rm -rf x | grep -v y", "task #1 > for }): %s").Answer("Done."))
	for i := range 100 {
		w.write(sample.NewChat(fmt.Sprint("new", i), longAgo.Add(time.Hour)).User("Step 1 for v and s.").Answer("Done, }) ): rf."))
	}
	s := w.serve()
	for _, query := range []string{"#1", "%s", "-v", "|", "}):", "> for", "-rf"} {
		equal(t, query, s.found(query), []string{"old"})
	}
}
