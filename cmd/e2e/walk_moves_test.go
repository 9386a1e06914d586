//go:build unix

package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"turnfold/views"
)

// walk moves through a session as a reader would, and checks after each move where the reader is.
type walk struct {
	*reader
	random *rand.Rand
	server *server
	chat   *growingChat
	// base is the session's address.
	base  string
	guest bool
	// earlier and later are what the history holds on each side.
	earlier, later []sight
	// linked is the id of the step that the last link led to.
	linked string
}

func newWalk(t *testing.T, random *rand.Rand, browser window, guest bool) *walk {
	world := newWorld(t)
	w := &walk{reader: &reader{t: t, window: browser}, random: random, chat: newGrowingChat(world, random), guest: guest}
	w.server = world.serve()
	address := w.server.url + "/sessions/s?token=" + ownerToken
	if guest {
		address = world.share("s", "--content", "all")
	}
	browser.open(address)
	w.expect("the session opens", func(s sight) bool { return s.Turn != "" && (guest || s.AtEnd) })
	w.base = w.do(`location.origin + location.pathname`)
	return w
}

func (w *walk) run(rounds int) {
	moves := map[string]func(){
		"scroll": w.scroll, "scroll again": w.scroll, "toggle": w.toggle, "toggle again": w.toggle, "reload": w.reload, "leave": w.leave,
		"tab": w.changeTab, "density": w.changeDensity, "outline": w.jumpByOutline, "number": w.jumpByNumber, "link": w.followLink,
		"back": w.back, "forward": w.forward,
	}
	if !w.guest {
		moves["grow"], moves["follow"] = w.grow, w.follow
	}
	names := slices.Repeat(slices.Sorted(maps.Keys(moves)), rounds)
	w.random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	for _, name := range names {
		w.t.Logf("%s, from %s", name, w.sight)
		moves[name]()
	}
}

func (w *walk) scroll() {
	distance := (200 + w.random.IntN(2500)) * (2*w.random.IntN(2) - 1)
	landed := w.lookAfter(fmt.Sprintf(`scrollBy(0, %d)`, distance))
	w.expect("what loads moves nothing", landed.sameStep)
}

// toggle opens or closes something in view, or shows the rest of a long text.
func (w *walk) toggle() {
	clicked := w.do(fmt.Sprintf(`((line) => {
		const choices = $$("#turns summary, #turns a.gap[hx-get]").filter((one) => {
			const box = one.getBoundingClientRect();
			return one.checkVisibility() && box.top >= line - 1 && box.bottom < innerHeight;
		});
		const chosen = choices[%d %% choices.length], top = chosen?.getBoundingClientRect().top;
		window.clicked = () => !chosen?.matches("summary") || Math.abs(chosen.getBoundingClientRect().top - top) <= 2;
		chosen?.click();
		return chosen?.closest("[id]").id;
	})(%s)`, w.random.IntN(1000), headerBottom))
	w.expect(clicked+" stays where it was clicked", func(s sight) bool { return s.AtEnd || w.do(`clicked()`) == "true" })
}

func (w *walk) reload() {
	before := w.sight
	w.navigate(`location.reload()`)
	w.expect("a reload shows the same", before.same)
}

func (w *walk) leave() {
	before := w.sight
	w.later = nil
	w.navigate(fmt.Sprintf(`location.assign(%q)`, w.base+"/subagents"))
	w.navigate(`history.back()`)
	w.expect("Back shows the same", before.same)
}

// changeTab leaves two entries in the history that the walk does not go back over.
func (w *walk) changeTab() {
	before := w.sight
	w.earlier, w.later = nil, nil
	w.navigate(fmt.Sprintf(`$("#tabs [href$=%s]").click()`, []string{"files", "summary"}[w.random.IntN(2)]))
	w.navigate(`$("#tabs a").click()`)
	w.expect("the Chat tab shows the same", before.same)
}

func (w *walk) push() sight {
	w.earlier, w.later = append(w.earlier, w.sight), nil
	return w.sight
}

func (w *walk) changeDensity() {
	before := w.push()
	w.navigate(fmt.Sprintf(`$$(".density a:not([aria-current])")[%d].click()`, w.random.IntN(2)))
	// A link sets its step a little below the top, and that one is the reader's until they move on.
	atLink := before
	if before.nearTop(w.linked, 110) {
		atLink.Step = w.linked
	}
	w.expect("another density keeps the step", func(now sight) bool { return before.sameStepOrEnd(now) || atLink.sameStep(now) })
}

func (w *walk) expectTurnAtTop(id string) {
	w.expect("turn "+id+" is at the top", func(s sight) bool { return s.nearTop("turn-"+id, 20) })
}

func (w *walk) jumpByOutline() {
	w.push()
	w.do(`$("#show-rail").checkVisibility() && $("#show-rail").click()`)
	w.await(`$("#outline [aria-current]")?.checkVisibility()`)
	w.expectTurnAtTop(w.do(fmt.Sprintf(`((links) => {
		const link = links[links.findIndex((one) => one.ariaCurrent) + %d] ?? links[0];
		link.click();
		return link.dataset.for;
	})($$("#outline [data-for]"))`, (1+w.random.IntN(20))*(2*w.random.IntN(2)-1))))
	equal(w.t, "the outline covers the chat", w.do(`$("#rail").matches(":popover-open")`), "false")
}

func (w *walk) jumpByNumber() {
	w.push()
	n := w.random.IntN(len(w.chat.turns))
	w.navigate(fmt.Sprintf(`($("#turn-number").value = %d, $("#rail button").click())`, n+1))
	w.expectTurnAtTop(w.chat.turns[n])
}

// followLink goes to a step of one of the long turns.
func (w *walk) followLink() {
	w.push()
	n := (1+w.random.IntN(10))*longEvery - 1
	turn, step := w.chat.turns[n], fmt.Sprint(w.random.IntN(w.chat.steps[n]))
	link := views.PlaceURL(w.base, turn, step)
	w.do(fmt.Sprintf(`setTimeout(() => document.body.appendChild(Object.assign(document.createElement("a"), {href: %q})).click())`, link))
	w.linked = "step-" + turn + "-" + step
	w.expect("the linked step is at the top", func(s sight) bool {
		return s.nearTop(w.linked, 110) && w.do(fmt.Sprintf(`$("#%s").open`, w.linked)) != "false"
	})
}

func (w *walk) back()    { w.travel("back", &w.earlier, &w.later, w.jumpByOutline) }
func (w *walk) forward() { w.travel("forward", &w.later, &w.earlier, w.back) }

// travel first makes the move that gives it somewhere to go, if need be.
func (w *walk) travel(way string, towards, behind *[]sight, prepare func()) {
	if len(*towards) == 0 {
		prepare()
	}
	want := (*towards)[len(*towards)-1]
	*towards, *behind = (*towards)[:len(*towards)-1], append(*behind, w.sight)
	// Two entries can show the same place, so the place alone does not tell that the browser has moved.
	left := w.do(`history.state.key`)
	w.do(`setTimeout(() => history.` + way + `())`)
	w.await(fmt.Sprintf(`history.state?.key && history.state.key != %q`, left))
	w.expect(way+" finds "+want.String(), want.sameStepOrEnd)
}

// grow adds to the running turn, or ends it and starts another.
func (w *walk) grow() {
	before := w.sight
	if w.random.IntN(2) == 0 {
		w.chat.answer()
		w.chat.prompt()
	}
	w.chat.work(1 + w.random.IntN(12))
	// The title tells that the page has heard, so no earlier one may start with it.
	title := fmt.Sprintf("Grown to turn %d, step %d.", len(w.chat.turns), w.chat.steps[len(w.chat.turns)-1])
	w.server.write(w.chat.Title(title))
	w.await(fmt.Sprintf(`document.title.startsWith(%q)`, title))
	if before.AtEnd {
		w.expect("a reader at the end follows", func(s sight) bool {
			return s.AtEnd && strings.HasSuffix(s.Last, w.chat.turns[len(w.chat.turns)-1])
		})
	} else {
		w.expect("an update moves nothing", func(s sight) bool { return before.sameStep(s) || before.NearEnd && s.AtEnd })
	}
}

func (w *walk) follow() {
	// A link to the present address adds nothing to the history.
	if w.do(`location.href == $("#rail [href*=end]").href`) == "false" {
		w.push()
	}
	w.navigate(`$("#rail [href*=end]").click()`)
	w.expect("Last goes to the end", func(s sight) bool { return s.AtEnd })
	w.grow()
}
