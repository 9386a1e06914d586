package e2e

import (
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"testing"

	"turnfold/replay/formats/sample"
)

// markedChat writes the session "s". Each thing in it that a share may leave out has a mark of its own.
func markedChat(w *world) {
	const imageStart = "\x89PNG\r\n\x1a\n"
	image := func(mark string) sample.Object {
		data := base64.StdEncoding.EncodeToString([]byte(imageStart + mark))
		return sample.Object{"type": "image", "source": sample.Object{"type": "base64", "media_type": "image/png", "data": data}}
	}
	chat := sample.NewChat("s", longAgo).Title("mark-title").User("mark-first-prompt").
		Bash("mark-first-call", "ok").Answer("mark-first-answer")
	beforeRewind := chat.Parent
	chat.User("mark-rewound").Answer("mark-rewound")
	chat.Parent = beforeRewind
	chat.User([]sample.Object{{"type": "text", "text": "mark-prompt"}, image("mark-pasted-image")}).Think("mark-thinking").Say("mark-message")
	chat.Bash("mark-command", "Exit code 1\nmark-output").Edit("mark-path.go", 1, "-old", "+mark-diff")
	chat.Result(chat.Call("Read", sample.Object{"file_path": "shot.png"}), []sample.Object{image("mark-tool-image")}, false, nil)
	call := chat.Call("Task", sample.Object{"description": "Look around", "prompt": "mark-subagent-prompt"})
	subagent := chat.Subagent("a1").User("mark-subagent-prompt").Bash("ls", "mark-subagent-output").Answer("mark-subagent-answer")
	chat.Result(call, "mark-subagent-answer", false, sample.Object{"agentId": "a1"}).Compact("mark-compaction").Answer("mark-answer")
	chat.Local("/context", "mark-local-output")
	chat.User("<bash-input>env</bash-input>").User("<bash-stdout>mark-shell-output</bash-stdout><bash-stderr></bash-stderr>")
	chat.User("<task-notification><task-id>b1</task-id><status>completed</status><summary>Build ended</summary><result>mark-task-output</result></task-notification>")
	chat.Answer("Built.").User("mark-last-prompt").Answer("mark-last-answer")
	w.write(chat, subagent, sample.NewChat("other", longAgo).User("mark-other-session").Answer("mark-other-session"))
}

var (
	proseMarks  = []string{"mark-prompt", "mark-message", "mark-answer"}
	workMarks   = []string{"mark-command", "mark-path", "mark-diff"}
	outputMarks = []string{"mark-output", "mark-thinking", "mark-subagent-prompt", "mark-subagent-output", "mark-subagent-answer",
		"mark-local-output", "mark-shell-output", "mark-task-output", "mark-pasted-image", "mark-tool-image"}
	outsideMarks = []string{"mark-title", "mark-first-prompt", "mark-first-answer", "mark-last-prompt", "mark-last-answer"}
	everyMark    = slices.Concat(proseMarks, workMarks, outputMarks, outsideMarks,
		[]string{"mark-first-call", "mark-compaction", "mark-rewound", "mark-other-session"})
)

func marksIn(text string) []string {
	marks := slices.DeleteFunc(slices.Clone(everyMark), func(mark string) bool { return !strings.Contains(text, mark) })
	slices.Sort(marks)
	return marks
}

func TestShareHoldsOnlyWhatWasChosen(t *testing.T) {
	t.Parallel()
	for choices, marks := range map[string][]string{
		"--content messages":        slices.Concat(proseMarks, outsideMarks),
		"":                          slices.Concat(proseMarks, outsideMarks, workMarks, []string{"mark-first-call"}),
		"--content all":             slices.Concat(proseMarks, outsideMarks, workMarks, outputMarks, []string{"mark-first-call", "mark-compaction"}),
		"--content all --turns 2-3": slices.Concat(proseMarks, workMarks, outputMarks),
		"--content all --turns 4":   {"mark-last-answer", "mark-last-prompt"},
	} {
		t.Run(choices, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			markedChat(w)
			s := w.serve()
			link := w.share(append(strings.Fields(choices), "s")...)
			slices.Sort(marks)
			equal(t, "marks in shares.db", marksIn(w.storedShares()), marks)
			// Wider links to the same session lie beside it in the store, and must not show through.
			w.share("s", "--content", "all")
			w.share("other")
			equal(t, "marks that a reader can reach", marksIn(s.crawlShare(link)), marks)
		})
	}
}

func TestShareKeepsSeamsAndCountsItsOwnTurns(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	markedChat(w)
	s := w.serve()
	messages := s.guestPage(w.share("s", "--content", "messages"))
	seams := texts(messages.Find("[data-fold] > summary"))
	equal(t, "folds", len(seams), 2)
	holds(t, seams[0], "1 tool call", "not shared")
	holds(t, text(messages.Selection), "An image was not shared.")
	holds(t, seams[1], "4 tool calls · 1 message · 1 failed")
	equal(t, "the facts", text(messages.Find("#facts"))+" · shared", text(s.page("/sessions/s").Find("#facts")))

	link := w.share("s", "--turns", "4")
	ranged := s.guestPage(link)
	equal(t, "title", text(ranged.Find("h1")), "mark-last-prompt")
	equal(t, "title for link previews", ranged.Find(`[property="og:title"]`).AttrOr("content", ""), "mark-last-prompt")
	holds(t, text(ranged.Find("#facts")), "1 turn · 26k tok")
	holds(t, text(ranged.Find("#remarks")), "Read-only snapshot · turn 4")
	first := s.page("/sessions/s").Find("article").AttrOr("data-turn", "")
	equal(t, "a turn outside the range", s.asGuest(link+"/turns/"+first+"/steps/o0/raw?field=text").status, http.StatusNotFound)
}

func TestShareOfASubagentLeadsNowhereElse(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	markedChat(w)
	s := w.serve()
	whole := w.share("s", "--content", "all")
	id := strings.TrimPrefix(s.page("/sessions/s/subagents").Find(`main a[href*="a1"]`).AttrOr("href", ""), "/sessions/")
	link := w.share(id)
	equal(t, "marks", marksIn(s.crawlShare(link)), []string{"mark-subagent-answer", "mark-subagent-prompt"})
	w.ok("forget", "s")
	equal(t, "after its parent is forgotten", []int{s.asGuest(link).status, s.asGuest(whole).status}, []int{404, 404})
}
