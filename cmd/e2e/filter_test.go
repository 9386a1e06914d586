package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"
)

// awaitFiltered waits until the box and the rows both are as given.
func (b *tab) awaitFiltered(box, ids string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`document.readyState == "complete" && $("#query").value == %q && $("#query").defaultValue == %[1]q &&
		$$("main [data-session]").map((row) => row.dataset.session).sort().join(" ") == %q`, box, ids))
}

func (b *tab) typeText(text string) { b.press(strings.Split(text, "")...) }

func TestTheControlsAgreeWithTheRows(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.writeThreeProjects()
	b := w.serve().browse("/", desktop)

	b.click("#choose-project")
	b.press("ArrowDown", "ArrowDown", "ArrowDown")
	equal(t, "arrow keys only move", b.eval(`document.activeElement.innerText + location.search`), "shop")
	b.press("Enter")
	b.awaitFiltered("project:shop", "cart")
	b.awaitText("#choose-project", "shop")
	b.eval(`history.back()`)
	b.awaitFiltered("", "cart docs pay")
	b.awaitText("#choose-project", "Project")

	b.click("#choose-time")
	b.eval(`$("[name=from]").focus()`)
	b.typeText("09012026")
	equal(t, "a date that is being typed", b.eval(`$("[name=from]").value + location.search`), "2026-09-01")
	b.click("h1")
	b.awaitFiltered("after:2026-09-01", "docs")
	b.eval(`history.back()`)
	b.awaitFiltered("", "cart docs pay")
	equal(t, "the date after going back", b.eval(`$("[name=from]").value`), "")

	b.click("#query")
	b.typeText("bra")
	b.await(`$$("#query-suggestions li").length == 1`)
	b.press("Tab")
	b.awaitText("#query-suggestions", "branch:queue")
	b.press("ArrowDown", "Enter")
	equal(t, "completed", b.eval(`$("#query").value`), "branch:main ")
	b.click("h1")
	b.awaitFiltered("branch:main", "cart docs")
}

func TestASessionsSideColumnStaysFiltered(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.writeThreeProjects()
	s := w.serve()
	b := s.browse("/?branch=main", desktop)
	beside := func(path, ids string) {
		t.Helper()
		b.await(fmt.Sprintf(`document.readyState == "complete" && location.pathname.endsWith(%q) &&
			$$("#recent [data-session]").map((row) => row.dataset.session).sort().join(" ") == %q`, path, ids))
	}
	b.click(`main a[href*="/sessions/docs"]`)
	beside("/docs", "cart docs")
	b.press("]")
	beside("/cart", "cart docs")
	b.click(`.tabs a[href*="/files"]`)
	beside("/cart/files", "cart docs")
	must(t, b.Reload())
	beside("/cart/files", "cart docs")
	s.post("/sessions/docs/name", "name", "Renamed")
	b.awaitText("#recent", "Renamed")
	beside("/cart/files", "cart docs")
	b.click("#list-filter a:last-child")
	beside("/cart/files", "cart docs pay")
}

func TestFiltersWorkWithoutScript(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.writeThreeProjects()
	s := w.serve()
	b := newProfile(t).newTab(phone)
	must(t, proto.EmulationSetScriptExecutionDisabled{Value: true}.Call(b))
	b.visit(s.url + "/?token=" + ownerToken)
	b.eval(`$("#choose-more").click()`)
	b.eval(`$('#menu-more a[href$="main"]').click()`)
	b.awaitFiltered("branch:main", "cart docs")
	b.eval(`($("[name=to]").value = "2026-08-31", $(".dates button").click())`)
	b.awaitFiltered("before:2026-09-01 branch:main", "cart")
}

func TestFiltersAndUsageAreAccessible(t *testing.T) {
	t.Parallel()
	axe, err := os.ReadFile("../../.ci/node_modules/axe-core/axe.min.js")
	needs(t, err == nil, "axe-core was not found; install it with: npm ci --prefix .ci")
	w := newWorld(t)
	w.writeSpenders()
	s := w.serve()
	b := s.browse("/", phone)
	for page, opener := range map[string]string{
		"/usage?q=on:2026": "#choose-time", "/usage?q=on:2026-08&by=model": "#days summary", "/?q=state:odd": "#choose-more", "/": "#query",
	} {
		b.visit(s.url + page)
		b.click(opener)
		b.await(`$("details[open], #query-suggestions li") /* ` + page + ` */`)
		_, err := proto.RuntimeEvaluate{Expression: string(axe)}.Call(b)
		must(t, err)
		equal(t, "violations on "+page, b.eval(`(await axe.run({preload: false})).violations.map((v) => v.id + ": " + v.nodes[0].html).join()`), "")
		equal(t, "the width of "+page, b.eval(`document.documentElement.scrollWidth <= innerWidth`), "true")
	}
}
