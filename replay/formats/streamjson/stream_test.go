package streamjson_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/replay/formats/formattest"
)

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func line(kind, members string) string {
	return `{"type":"` + kind + `","session_id":"s",` + members + `}`
}

var start = line("system", `"subtype":"init","cwd":"/src/shop","model":"opus[1m]","slash_commands":["review"]`)

func user(text, more string) string {
	return line("user", `"message":{"content":`+quote(text)+`}`+more)
}

func said(text, more string) string {
	return line("assistant", `"message":{"model":"opus","content":[{"type":"text","text":`+quote(text)+`}]}`+more)
}

func called(id, name, more string) string {
	return line("assistant", `"message":{"content":[{"type":"tool_use","id":"`+id+`","name":"`+name+`","input":{"prompt":"Count"}}]}`+more)
}

func returned(id, text, more string) string {
	return line("user", `"message":{"content":[{"type":"tool_result","tool_use_id":"`+id+`","content":`+quote(text)+`}]}`+more)
}

func result(text, more string) string {
	return line("result", `"subtype":"success","result":`+quote(text)+more)
}

func notified(call, summary string) string {
	return line("system", `"subtype":"task_notification","task_id":"t","status":"completed","tool_use_id":"`+call+`","summary":"`+summary+`"`)
}

func read(t *testing.T, lines ...string) *replay.Played {
	t.Helper()
	return formattest.Session(t, formattest.Write(t, "out.jsonl", lines...))
}

func TestTurns(t *testing.T) {
	answered := strings.Join([]string{start, user("go", ""), said("ok", ""), result("ok", "")}, "\n")
	for name, c := range map[string]struct{ lines, want []string }{
		"deltas and the result repeat the answer": {
			[]string{start, line("stream_event", `"event":{"delta":{"text":"ok"}}`), said("ok", ""), result("ok", "")},
			[]string{"ok | answered"},
		},
		"a result alone is the answer": {[]string{result("ok", "")}, []string{"ok | answered"}},
		"a JSON array is the same stream": {
			[]string{"[" + start + "," + said("ok", "") + "," + result("ok", "") + "]"}, []string{"ok | answered"},
		},
		"a notification between turns opens one": {
			[]string{
				answered, notified("c", "Build done"),
				user("<task-notification><task-id>t</task-id><tool-use-id>c</tool-use-id><status>completed</status></task-notification>", ""),
				start, said("It built.", ""), result("It built.", ""),
			},
			[]string{"prompt: go | ok | answered", "task: Build done | It built. | answered"},
		},
		"a notification that no work follows opens none": {
			[]string{answered, notified("c", "Build done")}, []string{"prompt: go | ok | answered"},
		},
		"a notification inside a turn stays there": {
			[]string{start, user("go", ""), notified("c", "Build done"), said("ok", ""), result("ok", "")},
			[]string{"prompt: go | [] | ok | answered"},
		},
		"a mistyped command is no good run": {
			[]string{start, user("/revew 12", ""), result("Unknown command: /revew", `,"num_turns":0`),
				start, result("Unknown skill: deploy", `,"num_turns":0`)},
			[]string{
				"command: /revew 12 | empty: /revew isn't a command this agent recognizes, so it returned no output",
				"command: /deploy | empty: /deploy isn't a command this agent recognizes, so it returned no output",
			},
		},
		"an advertised command with no output": {
			[]string{start, user("/review", ""), result("", "")}, []string{"command: /review | empty: /review ran but produced no output"},
		},
		"a local command": {
			[]string{start, user("/cost", ""), user("<local-command-stdout>$1</local-command-stdout>", ""), result("$1", `,"num_turns":0`)},
			[]string{"command: /cost | output: $1 | local"},
		},
		"an error under the subtype success": {
			[]string{start, user("go", ""), result("Credit balance is too low", `,"is_error":true`)},
			[]string{"prompt: go | failed: Credit balance is too low"},
		},
		"a limit": {
			[]string{start, user("go", ""), line("result", `"subtype":"error_max_turns"`)},
			[]string{"prompt: go | failed: The run reached its limit of turns."},
		},
		"an interruption is no failure": {
			[]string{start, user("go", ""), user("[Request interrupted by user]", ""), line("result", `"subtype":"error_during_execution"`)},
			[]string{"prompt: go | interrupted"},
		},
		"injected text is no prompt, and a hook keeps the answer": {
			[]string{start, user("go", ""), user("A skill's body", `,"isSynthetic":true`), said("ok", ""), user("Stop hook feedback:\ntest", ""), said("Tested.", ""), result("Tested.", "")},
			[]string{"prompt: go | ok | [] | Tested. | answered"},
		},
		"a logged prompt and its echo are one": {
			[]string{
				`{"direction":"sent","message":{"type":"user","message":{"content":"go"}}}`, `{"direction":"received","message":` + start + `}`,
				user("go", `,"isReplay":true`), said("ok", ""), result("ok", ""),
			},
			[]string{"prompt: go | ok | answered"},
		},
		"a permission prompt waits": {
			[]string{start, user("go", ""), called("c", "Bash", ""), `{"type":"control_request","request_id":"r","request":{"subtype":"can_use_tool","tool_use_id":"c"}}`},
			[]string{"prompt: go | [1 calls] | waiting"},
		},
	} {
		t.Run(name, func(t *testing.T) { formattest.Want(t, read(t, c.lines...), c.want...) })
	}
}

func TestEachResultEndsATurnWithoutPrompts(t *testing.T) {
	session := read(t, start, said("one", ""), result("one", ""), start, said("two", `,"uuid":"u2"`), result("two", ""))
	if len(session.Turns) != 2 || session.Turns[1].ID != "u2" || session.Title != "one" || session.Dir != "/src/shop" {
		t.Errorf("%q in %q has the turns %q", session.Title, session.Dir, formattest.Sketch(session, false))
	}
	if got := strings.Join(formats.Resume(session.Head), " "); got != "claude --resume s" {
		t.Errorf("the command is %q", got)
	}
}

func TestInlineSubagent(t *testing.T) {
	const inside = `,"parent_tool_use_id":"a"`
	session := read(t, start, user("go", ""), called("a", "Agent", ""), user("Count", inside),
		called("c", "Bash", inside), returned("c", "7", inside),
		notified("a", "Count"), returned("a", "Seven.", `,"tool_use_result":{"agentId":"x"}`), said("ok", ""), result("ok", ""))
	formattest.Want(t, session, "prompt: go | [1 calls] | ok | answered")
	if len(session.Subagents) != 1 || !session.Subagents[0].StartedBy(&formattest.Calls(session)[0]) {
		t.Fatalf("the call started none of %d subagents", len(session.Subagents))
	}
	formattest.Want(t, session.Subagents[0], "prompt: Count | [1 calls] | Seven. | answered")
}

func TestTokensAndCost(t *testing.T) {
	fragment := func(id, more string) string {
		return line("assistant", `"message":{"id":"`+id+`","model":"opus","content":"ok","usage":{"input_tokens":100,"output_tokens":1}}`+more)
	}
	totals := func(requests int) string {
		return result("ok", fmt.Sprintf(`,"total_cost_usd":%d,"usage":{"input_tokens":100,"output_tokens":50},`+
			`"modelUsage":{"opus[1m]":{"inputTokens":%d,"outputTokens":%d,"costUSD":%[1]d}}`, requests, 100*requests, 50*requests))
	}
	for name, c := range map[string]struct {
		lines  []string
		tokens int64
		usd    float64
	}{
		"before the result":          {[]string{fragment("m1", ""), fragment("m1", "")}, 101, 0},
		"a running total":            {[]string{fragment("m1", ""), totals(1), fragment("m2", ""), totals(2)}, 300, 2},
		"a second process":           {[]string{fragment("m1", ""), totals(1), start, fragment("m2", ""), totals(1)}, 300, 2},
		"a subagent is in the total": {[]string{fragment("m1", ""), fragment("m2", `,"parent_tool_use_id":"a"`), totals(2)}, 300, 2},
		"a result with zeroed figures": {
			[]string{fragment("m1", ""), totals(1), result("", `,"total_cost_usd":0`), fragment("m2", ""), totals(2)}, 300, 2,
		},
		"a cost and no models": {
			[]string{fragment("m1", ""), result("", `,"total_cost_usd":1`), fragment("m2", ""), result("", `,"total_cost_usd":1.5`)}, 202, 1.5,
		},
	} {
		t.Run(name, func(t *testing.T) {
			usage := read(t, append([]string{start}, c.lines...)...).Usage
			if len(usage) != 1 || usage[0].Model != "opus" || usage[0].Tokens.Total() != c.tokens || math.Abs(usage[0].USD-c.usd) > 1e-9 {
				t.Errorf("got %+v, want %d tokens and $%v for one model", usage, c.tokens, c.usd)
			}
		})
	}
}

func TestSessionFileIsNotAStream(t *testing.T) {
	session := read(t, `{"type":"user","uuid":"u","parentUuid":null,"sessionId":"disk","session_id":"s","message":{"content":"go"}}`)
	if session.ID != "disk" {
		t.Errorf("the session is %q", session.ID)
	}
}

func TestRunAndItsSessionFileArePaidForOnce(t *testing.T) {
	reply := func(id string, output int) string {
		return fmt.Sprintf(`"message":{"id":%q,"model":"opus","content":"ok","usage":{"input_tokens":10,"output_tokens":%d}}`, id, output)
	}
	run := read(t, start, line("assistant", reply("m1", 1)), line("assistant", reply("m2", 1)),
		result("ok", `,"total_cost_usd":0.5,"modelUsage":{"opus":{"inputTokens":20,"outputTokens":10,"costUSD":0.5}}`))
	file := read(t, `{"type":"assistant","uuid":"a","parentUuid":null,`+reply("m1", 5)+`}`, `{"type":"assistant","uuid":"b","parentUuid":"a",`+reply("m2", 5)+`}`)
	reported := func(sessions ...*replay.Played) (usd float64) {
		var ledgers []replay.Ledger
		for _, session := range sessions {
			ledgers = append(ledgers, session.Ledger())
		}
		for _, usage := range replay.Totals(ledgers...) {
			usd += usage.USD
		}
		return usd
	}
	if alone, both := reported(run), reported(run, file); alone != 0.5 || both != 0 {
		t.Errorf("the run costs $%v alone, and adds $%v to its session file's estimate", alone, both)
	}
}
