package codex_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
)

func TestTheAppsContextIsTakenOffAPrompt(t *testing.T) {
	for sent, want := range map[string]string{
		"\n# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request:\nCentre it\n":             "Centre it",
		"<in-app-browser-context source=\"x\">\n- URL\n</in-app-browser-context>\n\n## My request:\nBlue": "Blue",

		"# Notes\n\n## My request:\nAs written": "# Notes\n\n## My request:\nAs written",
	} {
		formattest.Want(t, read(t, exchange(turn1, sent, "Done.")), "prompt: "+want+" | Done. | answered")
	}
}

func TestMarkersAreTakenOutOfAnAnswer(t *testing.T) {
	for written, want := range map[string]string{
		"Yes. \uE200cite\uE202turn2view0\uE201":                        "Yes.",
		`Up. :codex-file-citation{path="/q3.pdf" purpose="source"}`:    "Up. (`/q3.pdf`)",
		"Pushed.\n\n::git-push{cwd=\"/src\"}":                          "Pushed.",
		"Write `:codex-file-citation{path=\"a\"}` to cite a document.": "Write `:codex-file-citation{path=\"a\"}` to cite a document.",
	} {
		formattest.Want(t, read(t, exchange(turn1, "Go", written)), "prompt: Go | "+want+" | answered")
	}
}

func TestAScriptShowsItsPlainWholeOutput(t *testing.T) {
	ran := completed("CommandExecution", `,"id":"exec-1","command":["bash","-lc","make"],"exit_code":2,"aggregated_output":"all of it\n"`)
	printed := func(text string) string {
		return item("custom_tool_call_output", `,"call_id":"c","output":[{"text":"Script completed\nWall time 0.1 seconds\nOutput:\n"},{"text":`+quote(text)+`}]`)
	}
	for name, lines := range map[string][]string{
		"printed as JSON":     {printed(`{"wall_time_seconds":0.1,"exit_code":2,"output":"all of it\n"}`)},
		"cut for the model":   {ran, printed("Warning: truncated output (original token count: 9)\n\n{\"output\":\"all")},
		"outlives its script": {printed(`{"wall_time_seconds":0.1,"session_id":7,"output":""}`), ran},
	} {
		script := custom("exec", `text(await tools.exec_command({"cmd": "make"}));`)
		calls := formattest.Calls(read(t, started(turn1), prompt("Go"), script, strings.Join(lines, "\n"), done))
		got := []any{len(calls), calls[0].Tool, calls[0].Text, calls[0].Outcome}
		want := []any{
			1, replay.Tool{Name: "exec_command", Kind: replay.ToolRun, Target: "make"}, "all of it\n", replay.Outcome{Failed: true, ExitCode: 2},
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
