// Package formattest helps to test readers.
package formattest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/store/disk"
)

// Write saves the lines as a file in a new folder, and returns its path.
func Write(t testing.TB, name string, lines ...string) string {
	t.Helper()
	return WriteIn(t, t.TempDir(), name, lines...)
}

// WriteIn saves the lines as a file under dir, and returns its path.
func WriteIn(t testing.TB, dir, name string, lines ...string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	return path
}

// Sessions reads a file and plays its sessions.
func Sessions(t testing.TB, path string) []*replay.Played {
	t.Helper()
	transcripts, err := disk.Load(t.Context(), path)
	check(t, err)
	played := make([]*replay.Played, len(transcripts))
	for i, transcript := range transcripts {
		played[i] = transcript.Play()
	}
	return played
}

// Session reads a file that must hold one session, and checks the properties on it.
func Session(t testing.TB, path string) *replay.Played {
	t.Helper()
	sessions := Sessions(t, path)
	if len(sessions) != 1 {
		t.Fatalf("%s holds %d sessions, want 1", path, len(sessions))
	}
	CheckProperties(t, path)
	return sessions[0]
}

// Want fails unless the session, once quiet, sketches as the given turns.
func Want(t testing.TB, session *replay.Played, turns ...string) {
	t.Helper()
	if diff := cmp.Diff(turns, Sketch(session, false)); diff != "" {
		t.Errorf("turns (-want +got):\n%s", diff)
	}
}

// Sketch writes each turn on a line: its opener, each row, and its state.
//
//	prompt: Fix it | [2 calls, 1 messages, 1 failed] | Fixed. | answered
func Sketch(session *replay.Played, live bool) []string {
	var lines []string
	for _, turn := range session.Turns {
		r := turn.LayOut(replay.Display{Live: live, Surface: session.Surface})
		var parts []string
		for i := range turn.Openers {
			parts = append(parts, string(turn.Opener)+": "+session.Events.Content(&turn.Openers[i]).Text)
		}
		for i := range turn.Outputs {
			parts = append(parts, "output: "+session.Events.Content(&turn.Outputs[i]).Text)
		}
		for _, row := range r.Rows {
			parts = append(parts, sketchRow(session, turn, row))
		}
		for range r.Markers {
			parts = append(parts, "compacted")
		}
		lines = append(lines, strings.Join(append(parts, sketchState(session, r)), " | "))
	}
	return lines
}

func sketchRow(session *replay.Played, turn *replay.Turn, row replay.Row) string {
	if fold := row.Fold; fold != nil {
		var counts []string
		for i, count := range []int{fold.ToolCalls, fold.Messages, fold.Failed} {
			if count > 0 {
				counts = append(counts, fmt.Sprint(count, " ", []string{"calls", "messages", "failed"}[i]))
			}
		}
		return "[" + strings.Join(counts, ", ") + "]"
	}
	step := &turn.Steps[row.Step]
	switch step.Kind {
	case replay.Message:
		return session.Events.Content(step).Text
	case replay.Call:
		return "<" + string(step.Tool) + ">"
	default:
		return "user: " + session.Events.Content(step).Text
	}
}

func sketchState(session *replay.Played, r replay.Layout) string {
	state := string(r.State)
	switch {
	case r.State == replay.Failed:
		state += ": " + session.Events.At(r.EndSeq).Text
	case r.Notice != nil:
		first, _, _ := strings.Cut(r.Notice.Command+r.Notice.Advice, ".")
		state += ": " + first
	}
	if r.Abandoned {
		state += " (rewound)"
	}
	return state
}

// Calls returns the session's tool calls in order.
func Calls(session *replay.Played) []replay.Content {
	var calls []replay.Content
	for _, turn := range session.Turns {
		for i := range turn.Steps {
			if turn.Steps[i].Kind == replay.Call {
				calls = append(calls, session.Events.Content(&turn.Steps[i]))
			}
		}
	}
	return calls
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
