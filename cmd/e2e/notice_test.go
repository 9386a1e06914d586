package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"turnfold/replay/formats/sample"
)

const (
	resend       = " Try resending your request as a normal message, without the leading slash."
	noOutput     = "The agent finished without producing any output."
	unrecognised = "/pr-fixup isn't a command this agent recognizes, so it returned no output." + resend
	anyNotice    = `[id^="empty-turn-"]`
)

func TestEmptyTurnNotice(t *testing.T) {
	t.Parallel()
	log := func() *sample.Log { return sample.NewLog("s").Commands("commit") }
	quick := sample.NewChat("s", longAgo).Subagent("aside_question-1").User("Which port?").Think("Hm.").End()
	config := `{"format":"turnfold/1","id":"s","agent":"acp","surface":"config","events":[{"kind":"prompt","text":"Hi"},{"kind":"end","ending":"clean"}]}`
	for name, scenario := range map[string]struct {
		lines  []string
		state  string
		notice []string
	}{
		"an unadvertised command": {log().Prompt("/pr-fixup").Stop("end_turn").Lines, "empty", []string{unrecognised}},
		"an advertised command": {
			log().Prompt("  /COMMIT all ").Stop("end_turn").Lines, "empty", []string{"/COMMIT ran but produced no output." + resend},
		},
		"one advertised after the prompt": {
			log().Prompt("/late").Commands("late").Stop("end_turn").Lines, "empty", []string{"/late ran but produced no output." + resend},
		},
		"one advertised after the end": {
			log().Prompt("/pr-fixup").Stop("end_turn").Commands("pr-fixup").Lines, "empty", []string{unrecognised},
		},
		"a plain prompt": {
			log().Prompt("Hello?").Chunks("agent_thought", "Hm.").Stop("end_turn").Lines, "empty", []string{noOutput},
		},
		"a slash alone":   {log().Prompt("/ commit").Stop("end_turn").Lines, "empty", []string{noOutput}},
		"a text response": {log().Prompt("/pr-fixup").Say("Done.").Stop("end_turn").Lines, "answered", nil},
		"a tool call": {
			log().Prompt("/pr-fixup").Call("c", "ls").Finish("c", "completed", "").Stop("end_turn").Lines, "no_closing", nil,
		},
		"an ending that is read twice":      {log().Prompt("Hello?").Stop("end_turn").Stop("end_turn").Lines, "empty", []string{noOutput}},
		"an orphan":                         {log().Prompt("/pr-fixup").Connect().Lines, "cut_off", nil},
		"a quick chat":                      {quick.Lines, "empty", nil},
		"a config chat":                     {[]string{config}, "empty", nil},
		"a turn that has not ended, so far": {log().Prompt("/pr-fixup").Lines, "running", nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.writeFile("chat.jsonl", scenario.lines...)
			s := w.serve()
			page := s.page(s.page("/").Find("[data-session]").AttrOr("href", ""))
			equal(t, "state", attributes(page.Find("article"), "data-state"), []string{scenario.state})
			equal(t, "notices", texts(page.Find(anyNotice)), scenario.notice)
		})
	}
}

func TestNoticeInBrowser(t *testing.T) {
	t.Parallel()
	for _, width := range []int{desktop, phone} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			w := newWorld(t)
			log := sample.NewLog("s").Prompt("/pr-fixup")
			w.writeFile("chat.jsonl", log.Lines...)
			s := w.serve()
			b := s.browse("/sessions/s", width)
			b.awaitText("article", "Working…")

			written := len(log.Lines)
			w.writeFile("chat.jsonl", log.Stop("end_turn").Stop("end_turn").Lines[written:]...)
			check := func() {
				b.awaitText(anyNotice, unrecognised)
				equal(t, "notices", b.eval(`$$('`+anyNotice+`').map((n) => n.id + " " + n.role)`), "empty-turn-t1 status")
				equal(t, "colour", b.eval(`getComputedStyle($(".notice")).backgroundColor`), "rgb(255, 245, 223)")
				equal(t, "it fits", b.eval(`$(".notice").getBoundingClientRect().right <= innerWidth && $(".notice").offsetWidth > 300`), "true")
				equal(t, "buttons in it", b.eval(`$$(".notice button, .notice a").length`), "0")
			}
			check()
			w.pass(time.Hour)
			b.visit(s.url + "/sessions/s")
			check()
			b.visit(strings.TrimSpace(w.ok("share", "s", "--yes")))
			check()
		})
	}
}
