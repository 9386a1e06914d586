package replay_test

import (
	"strings"

	"turnfold/replay"
)

// The events that the tests of the turn rules are written in.

type events = []replay.Event

var (
	prompt     = typed("Fix it.")
	message    = replay.Event{Kind: replay.Message, Text: "Done."}
	thought    = replay.Event{Kind: replay.Thinking, Text: "Hm."}
	note       = replay.Event{Kind: replay.Note, Text: "Retrying."}
	compaction = replay.Event{Kind: replay.Compaction}
	printed    = replay.Event{Kind: replay.Output, Text: "ok"}
	shell      = replay.Event{Kind: replay.Shell, Text: "ls"}
	woken      = replay.Event{Kind: replay.Task, Text: "The build is over."}

	localCommand = replay.Event{Kind: replay.Prompt, Text: "/model", Local: true}
	interjection = replay.Event{Kind: replay.Prompt, Text: "And the docs.", MidTurn: true}
	notification = replay.Event{Kind: replay.Task, Text: "The build is over.", MidTurn: true}

	// A call and a todo are over at once. A question and a plan stay open until their result.
	call     = replay.Event{Kind: replay.Call, Tool: &replay.Tool{Kind: replay.ToolRead, NoResult: true}}
	todo     = replay.Event{Kind: replay.Call, Tool: &replay.Tool{Kind: replay.ToolTodo, NoResult: true}}
	question = started("question", replay.ToolQuestion)
	plan     = started("plan", replay.ToolPlan)

	ended     = replay.Event{Kind: replay.End, Ending: replay.Clean}
	mayBeOver = replay.Event{Kind: replay.End, Ending: replay.Likely}
	sentBack  = replay.Event{Kind: replay.End, Ending: replay.SentBack}
	stopped   = replay.Event{Kind: replay.End, Ending: replay.Stopped}
	errored   = replay.Event{Kind: replay.End, Ending: replay.Errored, Text: "Overloaded"}
	restarted = replay.Event{Kind: replay.End, Ending: replay.Orphaned}
)

func typed(text string) replay.Event { return replay.Event{Kind: replay.Prompt, Text: text} }

func started(id string, kind replay.ToolKind) replay.Event {
	return replay.Event{Kind: replay.Call, ID: id, Tool: &replay.Tool{Kind: kind}}
}

func running(id string) replay.Event { return started(id, replay.ToolRun) }

func result(id string) replay.Event { return replay.Event{Kind: replay.Result, ID: id} }

func permission(id string) replay.Event { return replay.Event{Kind: replay.Permission, ID: id} }

func decision(id string, denied bool) replay.Event {
	return replay.Event{Kind: replay.Decision, ID: id, Outcome: &replay.Outcome{Denied: denied}}
}

func play(session events) *replay.Played {
	return (&replay.Transcript{Head: replay.Head{Surface: replay.Main}, Events: session}).Play()
}

// stepNames calls a question, a plan and a to-do update so, and any other step by its kind.
func stepNames(turn *replay.Turn, positions ...int) string {
	names := make([]string, len(positions))
	for i, position := range positions {
		step := turn.Steps[position]
		names[i] = string(step.Kind)
		if step.Asks() || step.Tool == replay.ToolTodo {
			names[i] = string(step.Tool)
		}
	}
	return strings.Join(names, " ")
}
