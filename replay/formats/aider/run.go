package aider

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// askingCommands go to the model. Aider then records their text again, as if it had been typed.
var askingCommands = []string{"/ask", "/architect", "/code", "/context", "/help"}

type history struct {
	out    *reader.Out
	folder string
	// begun counts the sessions so far that have each start and first prompt.
	begun map[uint64]uint64
}

// run is one start of Aider. Of what comes before its first prompt only the model is read, since the command line there can hold keys.
type run struct {
	reader.Chat
	*history
	heading, model string
	start          int64
	prompts, calls int
	undone         map[string]bool
	turn
}

func (h *history) readRun(text string, isLast bool) {
	heading, rest, _ := strings.Cut(text, "\n")
	r := run{Chat: reader.Chat{Out: h.out}, history: h, heading: strings.TrimSpace(heading), start: startOf(heading), undone: undoneIn(rest)}
	for who, piece := range pieces(rest) {
		switch {
		case who == user:
			r.prompt(piece)
		case who == harness:
			r.learnModel(piece)
			if r.Head != nil {
				r.hear(piece)
			}
		case r.Head != nil:
			r.answer(piece)
		}
	}
	if r.Head == nil {
		return
	}
	if r.closeTurn(); isLast {
		h.out.Touch(r.Head, h.out.Modified)
	} else {
		r.Head.Activity = replay.Gone
	}
	h.out.Close(r.Head)
}

func (r *run) learnModel(message string) {
	for _, prefix := range []string{"Model: ", "Main model: "} {
		if rest, found := strings.CutPrefix(message, prefix); found {
			r.model, _, _ = strings.Cut(rest, " ")
		}
	}
}

// begin names the session by what stays the same if its project moves.
func (r *run) begin(prompt string) {
	key := replay.KeyOf(r.heading + prompt)
	id := fmt.Sprintf("%016x", key+r.begun[key])
	r.begun[key]++
	r.Head = reader.NewHead(agent, "Aider", id, "")
	r.Emit(replay.Event{Kind: replay.About, At: r.start, Facts: &replay.Facts{Dir: r.folder, Model: r.model}})
}

func (r *run) prompt(text string) {
	isRememberedAnswer := strings.Contains(text, "? (Y)es/(N)o") && !strings.Contains(text, "\n")
	if isRememberedAnswer || text == "<blank>" || text == "" {
		return
	}
	if text == r.repeats {
		r.repeats = ""
		return
	}
	if r.Head == nil {
		r.begin(text)
	}
	r.closeTurn()
	r.prompts++
	event := replay.Event{Kind: replay.Prompt, ID: "turn-" + strconv.Itoa(r.prompts), Text: text}
	switch command, rest, _ := strings.Cut(text, " "); {
	case command == "/run" && rest != "":
		event.Kind, event.Text = replay.Shell, rest
	case strings.HasPrefix(text, "!"):
		event.Kind, event.Text = replay.Shell, strings.TrimSpace(text[1:])
	case slices.Contains(askingCommands, command) && rest != "":
		event.Advertised, r.repeats = true, strings.TrimSpace(rest)
	default:
		event.Local = strings.HasPrefix(text, "/")
	}
	r.local = event.Local || event.Kind == replay.Shell
	r.Emit(event)
}
