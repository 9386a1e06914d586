package e2e

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"turnfold/replay/formats/sample"
)

// tap clicks an element where it is, without scrolling to it.
func (b *tab) tap(selector string) {
	b.t.Helper()
	var at proto.Point
	eventually(b.t, selector+" is in reach", func() bool {
		centre, _ := b.try(fmt.Sprintf(`((element, box = element.getClientRects()[0], x = box.x + box.width / 2, y = box.y + box.height / 2) =>
			element.contains(document.elementFromPoint(x, y)) && x + " " + y)($(%q))`, selector))
		_, err := fmt.Sscan(centre, &at.X, &at.Y)
		return err == nil
	})
	must(b.t, b.Mouse.MoveTo(at))
	must(b.t, b.Mouse.Click(proto.InputMouseButtonLeft, 1))
}

func TestTheKeyboardReachesTheHeaderAndTheOutlineWithoutMovingTheChat(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(longChat("s", 120))
	s := w.serve()
	for _, width := range []int{desktop, phone} {
		b, r := s.read("/sessions/s/turn?number=70", width)
		seen := r.lookAfter(`scrollBy(0, 30)`)
		top := `Math.round($("#` + seen.Turn + `").getBoundingClientRect().top)`
		before := b.eval(top)
		focusIs := func(selector string) {
			t.Helper()
			b.await(fmt.Sprintf(`((one) => one.matches(%q) && one.getBoundingClientRect().top >= 0)(document.activeElement)`, selector))
			equal(t, "the turn's top, with the focus on "+selector, b.eval(top), before)
		}
		b.press("f", "x")
		focusIs("#find")
		b.eval(`$("#find").value = "", $("#find").blur()`)
		if width == desktop {
			b.press("/")
			focusIs("#search")
			b.eval(`$("#search").blur()`)
		}
		b.press("h")
		for range 6 {
			must(t, b.KeyActions().Press(input.ShiftLeft).Type(input.Tab).Do())
			focusIs("header *")
		}
		for stops := 0; b.eval(`!document.activeElement.matches("#turns *")`) == "true"; stops++ {
			if stops > 20 {
				t.Fatal("Tab does not lead into the chat")
			}
			must(t, b.Keyboard.Type(input.Tab))
			focusIs("main *")
			if width == desktop && b.eval(`document.activeElement.matches("#outline a")`) == "true" {
				seen.Last = b.eval(`document.activeElement.textContent`)
			}
		}
		if width == desktop {
			equal(t, "the outline's stop", seen.Last, "70 · Question 70")
		}
		b.press("t", "ArrowDown", "ArrowDown", "Enter")
		r.expect("the outline leads on", func(now sight) bool { return now.nearTop("turn-"+s.turnID(71), 20) })
	}
}

func TestTouchReachesTheHeaderAndAnyTurn(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(longChat("s", 300))
	s := w.serve()
	for _, width := range []int{phone, 1000} {
		b, r := s.read("/sessions/s/turn?number=250", width)
		if width == phone {
			b.tap("#unfold")
		}
		b.tap(`.density a[href*="everything"]`)
		b.await(`$("[data-fold][open]")`)
		at := func(number int) {
			r.expect(fmt.Sprint("turn ", number, " is at the top"), func(now sight) bool { return now.nearTop("turn-"+s.turnID(number), 20) })
		}
		at(250)
		b.tap("#show-rail")
		b.tap("#turn-number")
		b.press("2", "1", "3", "Enter")
		at(213)
		b.tap("#show-rail")
		b.tap("#outline [aria-current] + a")
		at(214)
		b.tap("#show-rail")
		b.tap(`#rail [href*="end=1"]`)
		r.expect("Last goes to the end", func(now sight) bool { return now.AtEnd && now.Last == "turn-"+s.turnID(300) })
	}
}

func TestASeamLeadsToItsFailuresAndAStepGivesItsLink(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := sample.NewChat("s", longAgo).User("Go.")
	for i := range 260 {
		c.Bash(fmt.Sprint("call ", i), map[bool]string{true: "Exit code 1\nIt broke.", false: "ok"}[i == 5 || i == 210])
	}
	w.write(c.Answer(strings.Repeat("Done.\n\n", 40)))
	s := w.serve()
	for _, address := range []string{s.url + "/sessions/s", w.share("s", "--content", "all")} {
		browser := newProfile(t)
		b := browser.newTab(desktop)
		browser.allowClipboard(b)
		b.visit(s.url + "/?token=" + ownerToken)
		b.visit(address)
		r := &reader{t: t, window: b}
		step := "step-" + b.eval(`$("article").dataset.turn`) + "-"
		for _, failure := range []string{"5", "210", "5", "210"} {
			// From the second time on, only a seam that sticks is in reach.
			b.tap(".seam .bad")
			r.expect("the failure is at the top", func(now sight) bool { return now.nearTop(step+failure, 50) })
			b.awaitText("#"+step+failure, "It broke.")
		}
		b.tap("#" + step + "212 > summary")
		b.tap("#" + step + "212 > .permalink")
		b.awaitText("#toast", "Link copied")
		link := b.eval(`navigator.clipboard.readText()`)
		holds(t, link, address+"?")
		b = browser.newTab(phone)
		b.visit(link)
		(&reader{t: t, window: b}).expect("the link opens its step", func(now sight) bool { return now.nearTop(step+"212", 90) })
	}
}

func TestSeamsGiveTheCostsThatTheHeaderAddsUp(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := longChat("s", 9).User("Delegate.")
	call := c.Call("Agent", object{"prompt": "Find it."})
	subagent := c.Subagent("a1").User("Find it.")
	c.Wait(time.Hour).Result(call, "Found.", false, object{"agentId": "a1"}).Answer("Done.").
		User("Once more.").Bash("ls", "ok").Answer("Done.")
	later := c.Subagent("a2").User("Again.")
	for range 20 {
		subagent.Bash("ls", "ok")
		later.Bash("ls", "ok").Bash("ls", "ok")
	}
	w.write(c, subagent.Answer("Found."), later.Answer("Found."))
	s := w.serve()
	page := s.page("/sessions/s")
	holds(t, text(page.Find("#facts")), "claude-sonnet-4-6")
	costs := slices.Concat(texts(page.Find(".cost")), texts(s.page("/sessions/s/turns?from=10").Find(".cost")))
	equal(t, "in an export", texts(parse(t, w.ok("export", "s", "--content", "all")).Find(".cost")), costs)
	var sum, total float64
	for _, cost := range costs {
		dollars, err := strconv.ParseFloat(strings.TrimPrefix(cost, "$"), 64)
		must(t, err)
		sum += dollars
	}
	_, err := fmt.Sscanf(text(page.Find("#facts [title]")), "$%f", &total)
	must(t, err)
	if len(costs) != 11 || math.Abs(sum-total) > 0.005*12 || costs[9] < "$0.30" || costs[10] < "$0.60" {
		t.Errorf("the turns cost %v, and the session $%v", costs, total)
	}
}

func TestAPageThatHasLostItsServerSaysSo(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := sample.NewChat("s", w.now()).User("Go.").Bash("make", "ok")
	w.write(c)
	s := w.serve()
	browser := newProfile(t)
	first, second, guest := browser.newTab(desktop), browser.newTab(desktop), newProfile(t).newTab(phone)
	first.visit(s.url + "/?token=" + ownerToken)
	second.visit(s.url + "/sessions/s")
	guest.visit(w.share("s", "--content", "all"))
	equal(t, "while it runs", second.eval(`$("#lost").textContent`), "")

	s.stop()
	first.awaitText("#lost", "turnfold is not answering")
	second.awaitText("#lost", "turnfold is not answering")
	for _, b := range []*tab{second, guest} {
		b.click("[data-fold] > summary")
		b.awaitText("#lost", "may be out of date")
	}

	w.write(c.Answer("Meanwhile."))
	w.serve("--listen", strings.TrimPrefix(s.url, "http://"))
	second.awaitText("#turns", "Meanwhile.")
	for _, b := range []*tab{second, guest} {
		b.awaitText(".steps", "make")
		b.await(`!$("#lost").textContent`)
	}
}
