package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/go-rod/rod/lib/proto"

	"turnfold/replay/formats/sample"
)

// read opens a session's page, and waits until it is at rest.
func (s *server) read(path string, width int) (*tab, *reader) {
	s.t.Helper()
	b := s.browse(path, width)
	r := &reader{t: s.t, window: b}
	r.expect("the page opens", func(now sight) bool { return now.Turn != "" })
	return b, r
}

// turnID is the id of the turn with a number in the session s.
func (s *server) turnID(number int) string {
	s.t.Helper()
	_, id, _ := strings.Cut(s.send("GET", fmt.Sprintf("/sessions/s/turn?number=%d", number), nil, asOwner).header.Get("Location"), "#turn-")
	return id
}

func holding(words string) func(int, *goquery.Selection) bool {
	return func(_ int, one *goquery.Selection) bool { return strings.Contains(one.Text(), words) }
}

func TestAFollowedAnswerIsThereAfterAReload(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := longChat("s", 24)
	c.At = w.now()
	w.write(c.User("Now."))
	b, r := w.serve().read("/sessions/s", desktop)
	w.write(c.Answer(strings.Repeat("Long.\n\n", 40) + "The answer."))
	b.awaitText("#turns", "The answer.")
	for _, move := range []string{`location.reload()`, `$("#tabs a").click()`, `history.back()`} {
		if move == `history.back()` {
			r.navigate(`$('#tabs a[href$="/summary"]').click()`)
		}
		r.navigate(move)
		b.awaitText("#turns", "The answer.")
		r.expect(move+" shows the answer", func(now sight) bool { return now.AtEnd })
	}
}

func TestASubagentLeadsBackToItsCallAndIsReadInPlace(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := longChat("s", 40).User("Delegate.")
	call := c.Call("Agent", object{"description": "Look", "prompt": "Find it."})
	c.Result(call, "The report of the call.", false, object{"agentId": "a1"}).Answer(strings.Repeat("Done.\n\n", 40))
	subagent := c.Subagent("a1").User("Find it.")
	for i := range 130 {
		subagent.Bash(fmt.Sprint("look ", i), numbered("seen %d", 9))
	}
	inner := subagent.Call("Agent", object{"description": "Deeper", "prompt": "Dig."})
	w.write(c, subagent.Result(inner, "Dug.", false, object{"agentId": "a2"}), c.Subagent("a2").User("Dig.").Answer("Dug."))
	s := w.serve()
	own := s.page("/sessions/s/subagents").Find(".sheet .entry")
	innermost := s.page(own.FilterFunction(holding("Dig.")).AttrOr("href", ""))
	equal(t, "the caller of a subagent's subagent",
		text(s.page(innermost.Find(".parent").AttrOr("href", "")).Find(".call[open] .target")), "Deeper")

	b, r := s.read(own.FilterFunction(holding("Find it.")).AttrOr("href", ""), desktop)
	r.navigate(`$(".parent").click()`)
	step := "step-" + s.turnID(41) + "-0"
	r.expect("the call is at the top", func(now sight) bool { return now.nearTop(step, 60) })

	// Its file lacks a closing message, so the call's report shows even where no link asks for it.
	holds(t, text(s.page("/sessions/s/turns/"+s.turnID(41)+"/steps/0", asFragment).Find(".report")), "The report of the call.")

	b.click(".subagent [data-fold] > summary")
	b.await(`(scrollTo(0, scrollY + $(".subagent .steps > :last-child").getBoundingClientRect().top), $$(".subagent .call").length == 131)`)
	b.eval(`($$(".subagent .call")[119].open = true)`)
	b.awaitText(".subagent .call[open]", "seen 9")
	deep := r.lookAfter(`scrollBy(0, $(".subagent .call[open]").getBoundingClientRect().top - 40)`)
	r.navigate(`location.reload()`)
	r.expect("step 120 of the subagent is where it was", deep.same)
}

func TestWhatIsExpandedStaysThroughUpdatesAndAReload(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := sample.NewChat("s", w.now()).User(numbered("typed %d.", 100))
	for i := range 130 {
		c.Bash(fmt.Sprint("call ", i+1), numbered(fmt.Sprint("of ", i+1, ": %d."), 80))
	}
	w.write(c)
	s := w.serve()
	b, r := s.read("/sessions/s?turn="+s.turnID(1)+"&step=119", desktop)
	b.await(`$(".opener a.gap").click() ?? true`)
	b.awaitText(".opener", "typed 100.")
	b.eval(`$$(".call").find((call) => call.textContent.includes("call 121")).open = true`)
	b.click(".call[open] a.gap")
	b.awaitText("#turns", "of 121: 40.")
	seen := r.lookAfter(`scrollBy(0, -300)`)
	stays := func(what string) {
		r.expect(what+" moves nothing", seen.same)
		holds(t, b.eval(`$("#turns").innerText`), "typed 100.", "of 120: 40.", "of 121: 40.")
	}
	w.write(c.Bash("more", "ok"))
	b.awaitText(".seam", "131 tool calls")
	stays("an update")
	r.navigate(`location.reload()`)
	stays("a reload")
}

func TestAMessageBeingReadStaysWhenItIsFolded(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := sample.NewChat("s", w.now()).User("Go.").Bash("ls", "ok").Say(numbered("Paragraph %d.\n", 90))
	w.write(c)
	b, r := w.serve().read("/sessions/s", desktop)
	seen := r.lookAfter(`scrollTo(0, 900)`)
	w.write(c.Bash("pwd", "/"))
	b.awaitText(".seam", "2 tool calls")
	r.expect("the message is where it was", seen.sameStep)
}

func TestALinkToWhatIsNotThereSaysSo(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := longChat("s", 12).Local("/model", "Set.")
	fork := c.Parent
	c.User("Withdrawn.").Answer("Yes.").Parent = fork
	w.write(c.User("Thirteenth.").Answer("Yes."))
	s := w.serve()
	holds(t, text(s.page("/sessions/s?turn=none").Find("#missing")), "a turn that is not here")
	holds(t, text(s.page("/sessions/s?step=99&turn="+s.turnID(3)).Find("article .notice")), "a step that this turn does not have")
	for number, want := range map[int]string{0: "Question 1", 12: "Question 12", 13: "Thirteenth.", 999: "Thirteenth."} {
		id := s.turnID(number)
		equal(t, fmt.Sprint("turn ", number), text(s.page("/sessions/s?turn="+id).Find("#turn-"+id+" .typed")), want)
	}
}

func TestTheListAndFilesChangedKeepTheirPlace(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chats := make([]*sample.Chat, 330)
	for i := range chats {
		chats[i] = sample.NewChat(fmt.Sprint("c", i), longAgo.Add(-time.Duration(i)*time.Hour)).User(fmt.Sprint("Chat ", i)).Answer("Done.")
	}
	for i := range 40 {
		chats[300].Edit(fmt.Sprintf("f%02d.go", i), 1, strings.Split(strings.TrimSpace(numbered("+line %d", 600)), "\n")...)
	}
	w.write(chats...)
	b := w.serve().browse("/", desktop)
	r := &reader{t: t, window: b}
	top := func(selector string) string {
		return fmt.Sprintf(`Math.round($(%q).getBoundingClientRect().top)`, selector)
	}
	const row = `#list [data-session="c300"]`
	b.await(fmt.Sprintf(`(scrollTo(0, 1e6), $(%q))`, row))
	b.await(`(+new URLSearchParams(location.search).get("shown") >= $$("#list [data-session]").indexOf($('` + row + `')))`)
	b.click(row)
	b.click(`#tabs [href$="files"]`)
	b.await(`$$(".file").length == 40 && document.readyState == "complete"`)
	for _, file := range []string{".file:nth-child(20)", ".file:nth-child(21)"} {
		b.click(file + " > summary")
		b.click(file + " a.gap")
		b.awaitText(file, "line 550")
	}
	b.eval(`scrollBy(0, 700)`)
	before := b.eval(top(".file:nth-child(22)"))
	for _, away := range []string{`history.back()`, `$("#tabs [href$=files]").click()`} {
		r.navigate(`$("#tabs a").click()`)
		r.navigate(away)
		b.await(top(".file:nth-child(22)") + ` == ` + before + ` && $$(".file[open]").length == 2`)
	}

	r.navigate(`history.go(-4)`)
	b.await(`Math.abs(` + top(row) + ` - 425) < 30`)
	// The row at the top of the window moves to the head of the list, and the page does not go with it.
	before = b.eval(top(row))
	var first int
	_, err := fmt.Sscanf(b.eval(`$$("#list [data-session]").find((row) => row.getBoundingClientRect().bottom > 0).dataset.session`), "c%d", &first)
	must(t, err)
	chats[first].At = w.now()
	w.write(chats[first].User("Again.").Answer("Done."))
	b.await(fmt.Sprintf(`$("#list [data-session]").dataset.session == "c%d"`, first))
	b.await(top(row) + ` == ` + before)
}

func TestTheFirstFrameShowsTheRightPlace(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(longChat("s", 35))
	b, r := w.serve().read("/sessions/s", desktop)
	_, err := b.EvalOnNewDocument(`requestAnimationFrame(() => (window.firstScroll = scrollY))`)
	must(t, err)
	must(t, proto.NetworkEnable{}.Call(b))
	must(t, proto.NetworkSetCacheDisabled{CacheDisabled: true}.Call(b))
	r.navigate(`location.search = "end=1"`)
	b.await(`"firstScroll" in window`)
	equal(t, "the first frame is at the end", b.eval(`firstScroll > 0 && firstScroll == scrollY`), "true")
}

func TestRenamingAndLeavingTheShareFormKeepThePlace(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(longChat("s", 90))
	b := w.serve().browse("/sessions/s/turn?number=50", desktop)
	b.await(topTurn + ` == "Question 50"`)
	// The harness's own click would scroll to the header.
	b.eval(`($(".menu > summary").click(), $("#name").value = "Renamed", $("#name").focus())`)
	b.press("Enter")
	b.awaitText("h1", "Renamed")
	b.await(topTurn + ` == "Question 50" && !$(".menu[open]")`)

	b.eval(`$('header a[href$="/share"]').click()`)
	b.click("header [data-resume]")
	b.await(topTurn + ` == "Question 50"`)
}
