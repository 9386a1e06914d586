package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"turnfold/replay/formats/sample"
)

type object = sample.Object

// A picture of one pixel.
const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

func imageBlock(encoded string) object {
	return object{"type": "image", "source": object{"type": "base64", "media_type": "image/png", "data": encoded}}
}

func numbered(format string, count int) string {
	var lines strings.Builder
	for i := 1; i <= count; i++ {
		fmt.Fprintf(&lines, format+"\n", i)
	}
	return lines.String()
}

// longChat has turns that each ask and answer their own number.
func longChat(id string, turns int) *sample.Chat {
	c := sample.NewChat(id, longAgo)
	for i := 1; i <= turns; i++ {
		c.User(fmt.Sprint("Question ", i)).Bash(fmt.Sprint("step ", i), "ok").
			Answer(fmt.Sprint("Answer ", i, "\n\n", strings.Repeat("More.\n\n", 4)))
	}
	return c
}

// opened returns the page of the session s with every fold and call loaded.
func (s *server) opened() *goquery.Document {
	page := s.page("/sessions/s")
	s.loadFolds(page.Selection)
	return page
}

func TestToolViews(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := sample.NewChat("s", longAgo).User("Go.")
	c.Bash("make test", "Exit code 2\n\x1b[31mFAIL\x1b[0m\n10%\r100%")
	c.Edit("a.go", 41, " func f() {", "-\treturn limit > size", "+\treturn limit >= size")
	c.Read("b.py", 7, "def g():\n    pass\n")
	c.Tool("Write", object{"file_path": c.Dir + "/new.go", "content": "package a\n\nvar b = 1\n"}, "Created.")
	c.Tool("Grep", object{"pattern": "limit", "glob": "*.go"}, "a.go:42")
	c.Tool("WebFetch", object{"url": "https://example.com/a"}, "**Bold** page")
	c.Tool("TodoWrite", object{"todos": []object{{"content": "One", "status": "completed"},
		{"content": "Two", "status": "in_progress"}}}, "Noted.")
	c.Tool("mcp__db__query", object{"sql": "select 1"}, `{"rows":[1]}`)
	c.Result(c.Call("Bash", object{"command": "rm -rf /"}), "The user doesn't want to proceed with this tool use.", true, nil)
	c.Result(c.Call("Read", object{"file_path": "shot.png"}), []object{imageBlock(pixel), imageBlock(base64.StdEncoding.EncodeToString([]byte("<svg/>")))}, false, nil)
	c.Result(c.Call("ExitPlanMode", object{"plan": "# Steps"}), "User has approved your plan", false, nil)
	w.write(c.Answer("```go\nfunc main() {}\n```"))
	s := w.serve()

	equal(t, "calls before the fold is opened", s.page("/sessions/s").Find(".call").Length(), 0)
	page := s.opened()
	calls := page.Find(".call")
	equal(t, "seam", text(page.Find("[data-fold] > summary")), "10 tool calls · 2 failed Tests failed, edits since 2 files +4 −1 34s $0.15")
	equal(t, "summaries", texts(calls.Find("summary")), []string{
		"Bash Tests failed make test exit 2 2s",
		"Edit a.go +1 −1 2s", "Read b.py 2s", "Write new.go +3 −0 2s", "Grep limit 2s", "WebFetch https://example.com/a 2s",
		"TodoWrite 1 of 2 done · Two 2s", `db: query {"sql":"select 1"} 2s`, "Bash rm -rf / denied 2s", "Read shot.png 2s",
	})
	equal(t, "calls that stand out", texts(page.Find(".call.failed .target")), []string{"make test", "rm -rf /"})
	equal(t, "output", []string{text(calls.Eq(0).Find(".a1")), text(calls.Eq(0).Find("pre").Last())}, []string{"FAIL", "FAIL 100%"})
	equal(t, "diff numbers", attributes(calls.Eq(1).Find(".line"), "data-n"), []string{"41", "42", "42"})
	equal(t, "changed words", texts(calls.Eq(1).Find("mark")), []string{"="})
	equal(t, "highlighted in the diff", text(calls.Eq(1).Find("del .k")), "return")
	equal(t, "file read", []string{calls.Eq(2).Find(".line").AttrOr("data-n", ""), text(calls.Eq(2).Find(".line").First())},
		[]string{"7", "def g():"})
	equal(t, "file written", texts(calls.Eq(3).Find("ins")), []string{"package a", "", "var b = 1"})
	equal(t, "search", texts(calls.Eq(4).Find("pre")), []string{`{ "glob": "*.go" }`, "a.go:42"})
	equal(t, "web page", []string{calls.Eq(5).Find("[data-body] a").AttrOr("href", ""), text(calls.Eq(5).Find("strong"))},
		[]string{"https://example.com/a", "Bold"})
	equal(t, "checklist", texts(calls.Eq(6).Find("li")), []string{"☑ One", "▶ Two"})
	equal(t, "tidy JSON", calls.Eq(7).Find("pre").Last().Text(), "{\n  \"rows\": [\n    1\n  ]\n}")
	equal(t, "plan", []string{text(page.Find(".plan h3")), text(page.Find(".plan .verdict"))}, []string{"Steps", "✓ Approved"})
	equal(t, "highlighted prose", text(page.Find(".message pre .k")), "func")

	pictures := calls.Eq(9).Find("img[loading=lazy]")
	equal(t, "pictures", pictures.Length(), 1)
	source := pictures.AttrOr("src", "")
	equal(t, "picture", s.send(http.MethodGet, source, nil, asOwner).header.Get("Content-Type"), "image/png")
	equal(t, "SVG", s.send(http.MethodGet, strings.TrimSuffix(source, "0")+"1", nil, asOwner).status, http.StatusNotFound)
}

func TestLongOutputShowsHeadAndTail(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.writeFile("s/tool-results/big.txt", strings.TrimSpace(numbered("line %d.", 500)))
	w.write(sample.NewChat("s", longAgo).User(numbered("typed %d.", 100)).Bash("seq", "<persisted-output>\nFull output saved to: /x/big.txt\n\nPreview\n</persisted-output>").Answer("Done."))
	s := w.serve()
	page := s.opened()
	output := page.Find(".call .block").Last()
	holds(t, text(output), "line 1.", "line 16.Show 474 more linesline 491.", "line 500.")
	holds(t, text(s.follow(output.Find(".gap")).Selection), "line 1.", "line 250.", "line 500.")
	equal(t, "what is copied", s.send(http.MethodGet, output.Find(".copy").AttrOr("data-copy", ""), nil, asOwner).body,
		numbered("line %d.", 500))
	holds(t, text(s.follow(page.Find(".opener .gap")).Selection), "typed 100.")
	holds(t, w.ok("export", "s", "--content", "all"), "line 250.", "typed 100.")
}

// Following links alone, as a browser without script does, reaches everything once.
func TestLongSessionAndHugeFoldArePaged(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := longChat("s", 35).User("Many.")
	for i := range 250 {
		c.Say(fmt.Sprint("note ", i)).Bash(fmt.Sprint("call ", i), "ok")
	}
	w.write(c.Answer("Done."))
	s := w.serve()

	var prompts []string
	var last *goquery.Selection
	for address := "/sessions/s"; address != ""; {
		page := s.page(address)
		if count := page.Find("article").Length(); count > 10 {
			t.Errorf("%s has %d turns", address, count)
		}
		prompts, last = append(prompts, texts(page.Find(".opener .typed"))...), page.Find("article").Last()
		address = page.Find(`[data-more="later"] a`).AttrOr("href", "")
	}
	equal(t, "prompts", prompts, append(strings.Split(strings.TrimSpace(numbered("Question %d", 35)), "\n"), "Many."))

	var calls []string
	for _, address := range attributes(last.Find(".fallback"), "href") {
		page := s.page(address)
		equal(t, "a whole page", page.Find("html > head > title").Length(), 1)
		calls = append(calls, texts(page.Find(".call .target"))...)
	}
	equal(t, "calls", []any{len(calls), calls[249]}, []any{250, "call 249"})

	permalink := last.Find("a.when").AttrOr("href", "")
	_, anchor, _ := strings.Cut(permalink, "#")
	holds(t, text(s.page(permalink).Find("#"+anchor)), "Many.", "Done.")
	rows := s.page(strings.Replace(permalink, "?", "?view=messages&", 1)).Find("#" + anchor)
	equal(t, "messages at first", rows.Find(".message").Length(), 30)
	for _, rest := range rows.Find(`[id^="rows-"]`).EachIter() {
		rest.ReplaceWithSelection(s.follow(rest).Find("body").Contents())
	}
	equal(t, "messages in the end", rows.Find(".message").Length(), 251)
}

func TestSubagentsAndTasks(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := sample.NewChat("s", longAgo).User("Go.")
	call := c.Call("Agent", object{"description": "Look", "prompt": "Find it."})
	c.Result(call, "Launched.", false, object{"agentId": "a1", "status": "async_launched"}).Answer("Started.")
	c.User(sample.Notification(call, "completed", "Looked")).Answer("Found.")
	w.write(c, c.Subagent("a1").User("Find it.").Bash("rg it", "here").Answer("It is here."),
		c.Subagent("aside_question-1").User("Which port?").Answer("80"))
	s := w.serve()

	equal(t, "the list", attributes(s.page("/").Find("[data-session]"), "data-session"), []string{"s"})
	page := s.opened()
	holds(t, text(page.Find(".call .subagent article")), "Find it.", "rg it", "It is here.")
	holds(t, text(page.Find("#facts")), "2 turns", "100k tok")
	own := s.page(page.Find(".subagent .jump").AttrOr("href", ""))
	equal(t, "its parent", text(s.page(own.Find(".parent").AttrOr("href", "")).Find(".call[open] > summary .target")), "Look")
	equal(t, "the task's call", text(s.page(page.Find(".task .jump").AttrOr("href", "")).
		Find("[data-fold][open] .call[open] > summary .target")), "Look")
	equal(t, "all subagents", slices.Sorted(slices.Values(texts(s.page("/sessions/s/subagents").Find(".sheet .title")))),
		[]string{"Find it.", "Which port?"})
	holds(t, text(parse(t, w.ok("export", "s", "--content", "all")).Find("main")), "It is here.", "Side question · Which port?")
}

func TestDamageIsReportedAndCostsOneLine(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := sample.NewChat("s", longAgo).User("Go.").Raw(object{"type": "novelty"})
	c.Lines = append(c.Lines, `{"type":"assistant","mess`)
	w.write(c.Answer("Done."))
	file, err := os.OpenFile(c.Path(w.chats), os.O_APPEND|os.O_WRONLY, 0)
	must(t, err)
	_, err = file.WriteString(`{"type":"us`)
	must(t, err)
	must(t, file.Close())
	notes := w.writeFile("notes.json", `{"not":"a chat"}`)
	s := w.serve()

	page := s.page("/sessions/s")
	equal(t, "the turn", attributes(page.Find("article"), "data-state"), []string{"answered"})
	holds(t, text(page.Find("#remarks")), "Skipped 1 damaged line (line 3)", "last line, which was cut short")
	holds(t, text(s.page(s.page("/").Find(`a[href="/skipped"]`).AttrOr("href", "")).Find("main")), notes, "not a transcript", "1 damaged line (3) · 1 record of an unknown type")
	_, stderr, _ := w.run("index")
	holds(t, stderr, notes+": it is not a transcript", "1 damaged line (3)")
	holds(t, w.ok("export", c.Path(w.chats)), "Skipped 1 damaged line")
}

func TestDemoShowsEveryState(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.serve("--demo")
	var states []string
	for _, address := range attributes(s.page("/").Find("[data-session]"), "href") {
		states = append(states, attributes(s.page(address).Find("article"), "data-state")...)
	}
	equal(t, "states", slices.Compact(slices.Sorted(slices.Values(states))),
		[]string{"answered", "cut_off", "empty", "failed", "interrupted", "local", "no_closing", "running", "waiting"})
	if _, err := os.Stat(filepath.Join(w.data, "sessions.db")); err == nil {
		t.Error("the demo wrote to the data folder")
	}
}

func TestALongRewindShowsEachTurnOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := sample.NewChat("s", w.now().Add(-24*time.Hour)).User("First.").Answer("Kept.")
	fork := c.Parent
	for range 230 {
		c.User("More.").Answer("Gone.")
	}
	c.Parent = fork
	w.write(c.User("Again.").Answer("Kept."))
	s := w.serve()
	for _, start := range [][2]string{{"/sessions/s", "later"}, {"/sessions/s?end=1", "earlier"}} {
		var positions, labels []string
		for page := s.page(start[0]); ; {
			positions = append(positions, attributes(page.Find("article"), "data-n")...)
			labels = append(labels, texts(page.Find(".rewound > summary"))...)
			more := page.Find(`[data-more="` + start[1] + `"] a`)
			if more.Length() == 0 {
				break
			}
			page = s.page(more.AttrOr("href", ""))
		}
		slices.Sort(positions)
		slices.Sort(labels)
		equal(t, "turns drawn, and distinct ones", []int{len(positions), len(slices.Compact(positions))}, []int{232, 232})
		equal(t, "labels", labels, []string{"Rewound · 199 turns", "Rewound · 31 turns"})
	}
}
