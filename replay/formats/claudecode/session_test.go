package claudecode_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
	"turnfold/replay/formats/sample"
	"turnfold/replay/price"
)

func read(t *testing.T, c *sample.Chat) *replay.Played {
	t.Helper()
	return formattest.Session(t, formattest.Write(t, "s.jsonl", c.Lines...))
}

func TestTitles(t *testing.T) {
	caveat := "<local-command-caveat>Caveat: The messages below…</local-command-caveat>"
	base := func() *sample.Chat {
		return chat().User(caveat, meta).Local("/clear", "").User("Real prompt").Answer("Yes.")
	}
	summarised := func(c *sample.Chat, leaf string) *sample.Chat {
		return c.Raw(object{"type": "summary", "summary": "Summary", "leafUuid": leaf})
	}
	own := base()
	for want, c := range map[string]*sample.Chat{
		"Real prompt": summarised(base(), "in another file"),
		"Summary":     summarised(own, own.Parent),
		"Generated":   summarised(base().Title("Generated"), own.Parent),
		"Chosen":      base().Raw(object{"type": "custom-title", "customTitle": "Chosen", "sessionId": "s"}).Title("Generated"),
	} {
		if got := read(t, c).Title; got != want {
			t.Errorf("the title is %q, want %q", got, want)
		}
	}
}

func TestTokensCountOncePerMessage(t *testing.T) {
	c := chat().User("Go.")
	for _, output := range []int{9, 159, 9} {
		usage := object{"input_tokens": 1000, "output_tokens": output, "cache_creation_input_tokens": 3000,
			"cache_creation": object{"ephemeral_1h_input_tokens": 2000}}
		c.Record("assistant", object{"message": object{"id": "msg_1", "model": "claude-sonnet-4-5",
			"usage": usage, "content": []object{text(fmt.Sprint(output))}}})
	}
	usage := read(t, c).Usage
	if diff := cmp.Diff(replay.Tokens{Input: 1000, Output: 159, CacheWrite: 1000, CacheWriteHour: 2000}, usage[0].Tokens); diff != "" {
		t.Error(diff)
	}
	// The one-hour write costs twice the input price.
	if got, want := price.List().Cost(usage).USD, (1000*3+159*15+1000*3.75+2000*6)/1e6; math.Abs(got-want) > 1e-9 {
		t.Errorf("the cost is %v, want %v", got, want)
	}
}

func TestSubagentLayouts(t *testing.T) {
	dir, id := t.TempDir(), sample.UUID("parent")
	parent := sample.NewChat(id, chat().At).User("Go.")
	for _, errand := range []string{"Nested.", "Beside.", "Inline one.", "Inline two."} {
		parent.Call("Task", object{"prompt": errand})
	}
	// Old sidechains have no agent id, and interleave.
	one, two := parent.Subagent("1"), parent.Subagent("2")
	old := object{"agentId": nil}
	one.User("Inline one.", old)
	two.User("Inline two.", old).Record("assistant", object{"agentId": nil, "message": object{"content": "2"}})
	one.Record("assistant", object{"agentId": nil, "message": object{"content": "1"}})
	parent.Lines = append(parent.Lines, one.Lines[0], two.Lines[0], two.Lines[1], one.Lines[1])
	formattest.WriteIn(t, dir, id+"/subagents/workflows/agent-n.jsonl", parent.Subagent("n").User("Nested.").Answer("n").Lines...)
	formattest.WriteIn(t, dir, "agent-b.jsonl", parent.Subagent("b").User("Beside.").Answer("b").Lines...)
	formattest.WriteIn(t, dir, "agent-w.jsonl", parent.Subagent("w").User("Warmup").Answer("Ready.").Lines...)
	formattest.WriteIn(t, dir, "agent-other.jsonl", chat().Subagent("other").User("Another session's.").Lines...)
	// A compaction's file replays the parent's messages, whose tokens must not count twice.
	compactor := parent.Subagent("acompact-1").User("Summarise.").Answer("Summary.")
	formattest.WriteIn(t, dir, id+"/subagents/agent-acompact-1.jsonl", append(compactor.Lines, parent.Lines[1])...)

	session := formattest.Session(t, formattest.WriteIn(t, dir, id+".jsonl", parent.Answer("Done.").Lines...))
	formattest.Want(t, session, "prompt: Go. | [4 calls] | Done. | answered")
	var started []string
	for _, call := range formattest.Calls(session) {
		for _, subagent := range session.Subagents {
			if subagent.StartedBy(&call) {
				started = append(started, formattest.Sketch(subagent, false)...)
			}
		}
	}
	want := turns("prompt: Nested. | n | answered", "prompt: Beside. | b | answered",
		"prompt: Inline one. | 1 | answered", "prompt: Inline two. | 2 | answered")
	if diff := cmp.Diff(want, started); diff != "" {
		t.Error(diff)
	}
	// Five of the parent's messages and one each from three subagents and the warm-up.
	if got := session.Usage[0].Tokens.Output; got != 9*220 {
		t.Errorf("%d output tokens, want %d", got, 9*220)
	}
}

func TestToolResults(t *testing.T) {
	dir := t.TempDir()
	formattest.WriteIn(t, dir, "s/tool-results/big.txt", "the whole output")
	secret := formattest.WriteIn(t, dir, "secret.txt", "not this")
	linked := os.Symlink(secret, filepath.Join(dir, "s", "tool-results", "link.txt")) == nil
	spilled := func(path string) string {
		return "<persisted-output>\nFull output saved to: " + path + "\n\nPreview\n</persisted-output>"
	}
	for name, c := range map[string]struct {
		output  string
		failed  bool
		text    string
		outcome replay.Outcome
	}{
		"spilled output is included":   {output: spilled("/elsewhere/s/tool-results/big.txt"), text: "the whole output\n"},
		"a path outside is not read":   {output: spilled(secret), text: "Full output saved to: " + secret + "\n\nPreview"},
		"nor is a link that leads out": {output: spilled("/x/link.txt"), text: "Full output saved to: /x/link.txt\n\nPreview"},
		"a reminder is taken off":      {output: "code\n<system-reminder>\nBeware.\n</system-reminder>\n", text: "code"},
		"a report loses its tags":      {output: "<status>running</status>\n\n<stdout>\nok\n</stdout>", text: "status: running\nstdout: \nok\n"},
		"a subagent's report loses its frame": {
			output: "  <notes>Bash</notes>\n[Subagent hand-back] The report follows:\n  Two:\n  \n    a.go\nagentId: a1 (to continue)\n<usage>1</usage>",
			text:   "Two:\n\n  a.go", outcome: replay.Outcome{Subagent: "agent-a1"}},
		"an error is unwrapped": {
			output: "<tool_use_error>No such file.</tool_use_error>", failed: true, text: "No such file.", outcome: replay.Outcome{Failed: true},
		},
		"an exit code is read": {output: "Exit code 2\nboom", failed: true, text: "boom", outcome: replay.Outcome{Failed: true, ExitCode: 2}},
		"a denial keeps the user's reason": {
			output: "The user doesn't want to proceed with this tool use. The user provided the following reason for the rejection:  use pnpm",
			failed: true, text: "use pnpm", outcome: replay.Outcome{Failed: true, Denied: true}},
	} {
		t.Run(name, func(t *testing.T) {
			if !linked {
				t.Skip("this system allows no symbolic links")
			}
			script := chat().User("Go.")
			script.Result(script.Call("Bash", object{"command": "x"}), c.output, c.failed, nil)
			call := formattest.Calls(formattest.Sessions(t, formattest.WriteIn(t, dir, "s.jsonl", script.Lines...))[0])[0]
			if diff := cmp.Diff([]any{c.text, c.outcome}, []any{call.Text, call.Outcome}); diff != "" {
				t.Error(diff)
			}
		})
	}
}
