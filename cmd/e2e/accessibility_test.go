package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"turnfold/replay/formats/sample"
)

// openEverything opens and loads every fold, however far down it is.
const openEverything = `($$("details:not(.menu)").forEach((d) => (d.open = true)), $$(".fallback").forEach((f) => htmx.trigger(f.parentElement, "fill", {}, false)), !$(".fallback"))`

const seriousViolations = `(await axe.run({preload: false, iframes: false})).violations.filter((v) => ["serious", "critical"].includes(v.impact))
	.map((v) => v.id + ": " + v.nodes.slice(0, 3).map((n) => n.html + " " + n.failureSummary)).join("\n")`

func TestEveryPageIsAccessibleAndFitsAPhone(t *testing.T) {
	t.Parallel()
	axe, err := os.ReadFile("../../.ci/node_modules/axe-core/axe.min.js")
	needs(t, err == nil, "axe-core was not found; install it with: npm ci --prefix .ci")
	w := newWorld(t)
	_, err = sample.Demo(w.chats, w.now())
	must(t, err)
	long := strings.Repeat("unbroken", 40)
	wide := sample.NewChat("wide", longAgo)
	wide.Dir, wide.Branch, wide.Model = "/"+long, long, long
	wide.User([]object{{"type": "text", "text": long}, imageBlock(pixel)}).Tool("mcp__"+long, object{long: long}, long).
		Bash(long, numbered("\x1b[3%dmcolour", 7)+numbered("%d", 50))
	wide.Edit(long+".go", 12345, "-// "+long, "+x := 'a' + f(1)").Ask(long, long, long)
	w.write(wide.Answer("# Head\n\n- [x] done\n\n|" + strings.Repeat(" column |", 12) + "\n|" + strings.Repeat("-|", 12) +
		"\n\n```\n" + long + "\n```\n> [link](https://example.com/) `" + long + "`"))
	w.write(deliveringChat().Compact("So far.").User(long).Bash("make "+long+"test", "ok").
		Bash("git commit", "[main def5678] "+long).Fail(long))
	w.writeFile(long[:200]+".json", "{}")
	s := w.serve()
	link := strings.TrimSpace(w.ok("share", "wide", "--yes"))
	pages := append([]string{
		"/", "/?q=is:needs-you", "/usage", "/search?q=unbroken", "/search", "/shares", "/skipped",
		"/missing", strings.TrimPrefix(link, s.url), "/s/unknown",
		"/sessions/wide/files", "/sessions/wide/summary", "/sessions/s/summary", "/search?q=cart.py:1", "/why?q=abc1234",
		"/sources", "/sessions/wide/share", "/sessions/wide/forget", "/sessions/" + sample.UUID("build") + "/subagents",
	}, attributes(s.page("/").Find("[data-session]"), "href")...)

	for theme, width := range map[string]int{"light": desktop, "dark": phone} {
		t.Run(theme, func(t *testing.T) {
			t.Parallel()
			onlyIfLong(t, theme == "light")
			b := newProfile(t).newTab(width)
			must(t, proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: theme}}}.Call(b))
			b.visit(s.url + "/?token=" + ownerToken)
			for _, page := range pages {
				b.visit(s.url + page)
				b.await(openEverything)
				_, err := proto.RuntimeEvaluate{Expression: string(axe)}.Call(b)
				must(t, err)
				equal(t, fmt.Sprint("violations on ", page), b.eval(seriousViolations), "")
				if width == phone {
					equal(t, "the width of "+page, b.eval(`document.documentElement.scrollWidth <= innerWidth`), "true")
				}
			}
		})
	}
}
