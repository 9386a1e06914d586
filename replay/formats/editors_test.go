package formats_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay/formats"
	"turnfold/replay/formats/formattest"
	"turnfold/replay/formats/reader"
	"turnfold/store/disk"
	"turnfold/store/ingest"
)

var twoTurns = []formattest.Turn{
	{Prompt: "Build it", Output: "no rule", Answer: "It fails."}, {Prompt: "Again", Output: "no", Answer: "Still."},
}

func TestEveryEditorsChatReadsTheSame(t *testing.T) {
	for _, editor := range formattest.Agents {
		t.Run(editor.Name, func(t *testing.T) {
			session := formattest.Session(t, editor.Write(t, filepath.Join(t.TempDir(), editor.Folders[0]), twoTurns))
			formattest.Want(t, session,
				"prompt: Build it | [1 calls, 1 failed] | It fails. | answered", "prompt: Again | [1 calls, 1 failed] | Still. | answered")
			call := formattest.Calls(session)[0]
			got := []any{session.Agent, session.ID, session.Dir, session.Unknown, call.Tool.Target, call.Outcome.ExitCode}
			if diff := cmp.Diff([]any{editor.Agent, formattest.EditorChat, formattest.EditorProject, 0, "make", 2}, got); diff != "" {
				t.Error(diff)
			}
			if !strings.HasSuffix(call.Text, "no rule") {
				t.Errorf("the output is %q", call.Text)
			}
			if live := formattest.Sketch(session, true); !strings.HasSuffix(live[1], "answered") {
				t.Errorf("while the session is live, its last turn is %q", live[1])
			}
		})
	}
}

func TestEveryEditorIsLookedForOnEachSystem(t *testing.T) {
	for _, editor := range formattest.Agents {
		for i, system := range []string{"linux", "darwin", "windows"} {
			env := reader.Env{Home: t.TempDir(), System: system, Disk: disk.FS{}, Getenv: func(string) string { return "" }}
			path := editor.Write(t, filepath.Join(env.Home, editor.Folders[i]), twoTurns)
			found := slices.ContainsFunc(formats.Roots(env), func(root string) bool { return strings.HasPrefix(path, root) })
			for folder := filepath.Dir(path); folder != env.Home; folder = filepath.Dir(folder) {
				found = found && formats.WorthEntering(folder)
			}
			if !found || !formats.Candidate(path) {
				t.Errorf("%s on %s: %s is not found", editor.Name, system, path)
			}
		}
	}
}

func BenchmarkEditors(b *testing.B) {
	output := strings.Repeat("src/upload.go:41:\tif err := flush(\"chunk\"); err != nil {\n", 100)
	answer := strings.Repeat("The last chunk never sent its flag, so the server kept waiting. ", 15)
	turns := make([]formattest.Turn, 4000)
	for i := range turns {
		turns[i] = formattest.Turn{Prompt: fmt.Sprint("Why does upload ", i, " stall?"), Output: output, Answer: answer}
	}
	for _, editor := range formattest.Agents {
		b.Run(editor.Name, func(b *testing.B) {
			formattest.Speed(b, editor.Write(b, filepath.Join(b.TempDir(), editor.Folders[0]), turns))
		})
	}
}

// BenchmarkLookingForAbsentAgents is what start-up pays on a machine that has none.
func BenchmarkLookingForAbsentAgents(b *testing.B) {
	env := reader.Env{Home: b.TempDir(), Disk: disk.FS{}, Getenv: func(string) string { return "" }}
	for b.Loop() {
		if found := ingest.FilesAt(ingest.Resolve(formats.Roots(env))); len(found) > 0 {
			b.Fatal(found)
		}
	}
}
