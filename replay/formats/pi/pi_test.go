package pi_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/replay/formats/formattest"
	"turnfold/replay/formats/pi"
	"turnfold/replay/formats/reader"
	"turnfold/store/disk"
)

const header = `{"type":"session","version":3,"id":"s1","timestamp":"2026-05-01T10:00:00Z","cwd":"/src/shop"}`

// entry makes entry n, a child of entry parent, written n seconds in.
func entry(n, parent int, members string) string {
	parentID := fmt.Sprintf(`"e%d"`, parent)
	if parent == 0 {
		parentID = "null"
	}
	return fmt.Sprintf(`{"id":"e%d","parentId":%s,"timestamp":"2026-05-01T10:%02d:%02dZ",%s}`, n, parentID, n/60, n%60, members)
}

func chain(entries ...string) []string {
	lines := []string{header}
	for i, members := range entries {
		lines = append(lines, entry(i+1, i, members))
	}
	return lines
}

func message(members string) string { return `"type":"message","message":{` + members + `}` }
func user(text string) string       { return message(fmt.Sprintf(`"role":"user","content":%q`, text)) }

func reply(text, stop string) string {
	return message(fmt.Sprintf(`"role":"assistant","content":[{"type":"text","text":%q}],"stopReason":%q,"model":"m",`+
		`"usage":{"input":1,"output":2,"cacheRead":3,"cacheWrite":4,"cost":{"total":0.25}}`, text, stop))
}

func call(name, arguments string) string {
	return message(`"role":"assistant","stopReason":"toolUse","content":[{"type":"toolCall","id":"` +
		name + `","name":"` + name + `","arguments":` + arguments + `}]`)
}

func result(name, text, more string) string {
	return message(fmt.Sprintf(`"role":"toolResult","toolCallId":%q,"toolName":%[1]q,"content":[{"type":"text","text":%q}]%s`, name, text, more))
}

func read(t *testing.T, lines []string) *replay.Played {
	t.Helper()
	return formattest.Session(t, formattest.Write(t, "2026_s1.jsonl", lines...))
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTurns(t *testing.T) {
	run := []string{user("Go"), call("bash", `{"command":"ls"}`), result("bash", "a", "")}
	notice := `"type":"custom_message","customType":"ci","display":true,"content":"Build passed"`
	for name, c := range map[string]struct{ lines, want []string }{
		"steering joins the turn": {
			chain(append(run, user("Faster"), reply("Done", "stop"))...),
			[]string{"prompt: Go | [1 calls] | user: Faster | Done | answered"},
		},
		"a prompt long after a result does not": {
			append(chain(run...), entry(600, 3, user("Back")), entry(601, 600, reply("Hi", "stop"))),
			[]string{"prompt: Go | [1 calls] | no_closing", "prompt: Back | Hi | answered"},
		},
		"endings": {
			chain(user("A"), reply("Half", "aborted"), user("B"), reply("Long", "length"), user("C"), reply("", "stop"), user("D"),
				message(`"role":"assistant","content":[],"stopReason":"error","errorMessage":"429 {\"error\":{\"message\":\"Slow down\"}}"`)),
			[]string{
				"prompt: A | Half | interrupted", "prompt: B | Long | failed: The reply reached the output limit.",
				"prompt: C | empty: The agent finished without producing any output", "prompt: D | failed: 429 Slow down",
			},
		},
		"the user's own command": {
			chain(message(`"role":"bashExecution","command":"ls","output":"a","exitCode":0`)),
			[]string{"shell: ls | output: a | local"},
		},
		"expansions are undone": {
			chain(user("<skill name=\"pdf\" location=\"/s\">\nRules\n</skill>\n\nform.pdf"), reply("Filled", "stop"),
				user("<file name=\"/a.go\">\npackage a\n</file>\nReview"), reply("Fine", "stop")),
			[]string{"command: /skill:pdf form.pdf | Filled | answered", "prompt: @/a.go Review | Fine | answered"},
		},
		"extensions": {
			chain(user("A"), `"type":"custom_message","display":false,"content":"Secret"`,
				reply("B", "stop"), notice, notice, reply("Good", "stop")),
			[]string{"prompt: A | B | answered", "task: Build passed | local", "task: Build passed | Good | answered"},
		},
		"a compaction repeats nothing": {
			chain(user("A"), reply("B", "stop"), `"type":"compaction","summary":"S","retainedTail":[{"role":"user","content":"A"}]`),
			[]string{"prompt: A | B | compacted | answered"},
		},
		"a branch from a metadata entry": {
			append(chain(user("A"), reply("1", "stop"), `"type":"model_change"`, user("B"), reply("2", "stop")),
				entry(6, 3, `"type":"branch_summary","summary":"Tried B"`), entry(7, 6, user("C")), entry(8, 7, reply("3", "stop"))),
			[]string{"prompt: A | 1 | answered", "prompt: B | 2 | compacted | answered (rewound)", "prompt: C | 3 | answered"},
		},
		"back to the first branch": {
			append(chain(user("A"), reply("1", "stop")), entry(3, 0, user("B")), entry(4, 3, reply("2", "stop")),
				entry(5, 2, user("C")), entry(6, 5, reply("3", "stop"))),
			[]string{"prompt: A | 1 | answered", "prompt: B | 2 | answered (rewound)", "prompt: C | 3 | answered"},
		},
		"a missing parent is no rewind": {
			append(chain(user("A"), reply("1", "stop")), entry(4, 3, user("B")), entry(5, 4, reply("2", "stop"))),
			[]string{"prompt: A | 1 | answered", "prompt: B | 2 | answered"},
		},
		"version 1": {
			[]string{header, "{" + user("A") + "}", "{" + reply("1", "stop") + "}", "{" + user("B") + "}", "{" + reply("2", "stop") + "}"},
			[]string{"prompt: A | 1 | answered", "prompt: B | 2 | answered"},
		},
		"--mode json": {
			[]string{
				header, `{"type":"message_start","message":{"role":"user","content":"A"}}`, `{"type":"message_end","message":{"role":"user","content":"A"}}`,
				`{"type":"message_end","message":{"role":"assistant","content":[{"type":"text","text":"1"}],"stopReason":"stop"}}`,
			},
			[]string{"prompt: A | 1 | answered"},
		},
	} {
		t.Run(name, func(t *testing.T) { formattest.Want(t, read(t, c.lines), c.want...) })
	}
}

func TestTools(t *testing.T) {
	calls := formattest.Calls(read(t, chain(user("Go"),
		call("bash", `{"command":"make"}`), result("bash", "oops\n\nCommand exited with code 2", `,"isError":true`),
		call("edit", `{"path":"a.go","oldText":"b","newText":"c\nd"}`),
		result("edit", "Replaced", `,"details":{"diff":"    ...\n  1 a\n- 9 b\n+ 9 c\n+10 d\n 10 \n    ...\n+31 e\n 30 f"}`),
	)))
	equal(t, calls[0], replay.Content{
		ID: "bash", Text: "oops", Tool: replay.Tool{Name: "bash", Kind: replay.ToolRun, Target: "make"},
		Outcome: replay.Outcome{Failed: true, ExitCode: 2},
	})
	equal(t, calls[1].Tool.Diffs, []replay.Diff{{Path: "a.go", Patch: "@@ -8,3 +8,4 @@\n a\n-b\n+c\n+d\n \n@@ -30,1 +31,2 @@\n+e\n f\n"}})
}

func TestSession(t *testing.T) {
	s := read(t, chain(user("A"), reply("1", "stop"), `"type":"session_info","name":"Carts"`, `"type":"novel"`, user("B"), reply("2", "stop")))
	equal(t, []any{s.ID, s.Title, s.Dir, s.Unknown, s.Turns[1].ID}, []any{"s1", "Carts", "/src/shop", 1, "e5"})
	equal(t, formattest.Spent(s), []replay.Usage{{Model: "m", USD: 0.5,
		Tokens: replay.Tokens{Input: 2, Output: 4, CacheRead: 6, CacheWrite: 8}}})
	equal(t, formats.Resume(s.Head), []string{"pi", "--session", "s1"})
}

func TestAForkSharesItsHistorysCost(t *testing.T) {
	lines := chain(user("A"), reply("1", "stop"))
	path := formattest.Write(t, "s.jsonl", append(append(lines, `{"type":"session","id":"s2","cwd":"/"}`), lines[1:]...)...)
	sessions, err := disk.Load(t.Context(), path)
	if err != nil || len(sessions) != 2 {
		t.Fatalf("got %d sessions: %v", len(sessions), err)
	}
	sessions[0].Subagents = sessions[1:]
	equal(t, sessions[0].Play().Usage[0].USD, 0.25)
}

func TestRoots(t *testing.T) {
	variables := map[string]string{}
	env := reader.Env{Home: "home", Getenv: func(name string) string { return variables[name] }}
	equal(t, pi.Format.Roots(env), []string{filepath.FromSlash("home/.pi/agent/sessions")})
	variables["PI_CODING_AGENT_DIR"], variables["PI_CODING_AGENT_SESSION_DIR"] = "~/pi", "chats"
	equal(t, pi.Format.Roots(env), []string{filepath.FromSlash("home/pi/sessions"), "chats"})
}

func TestUsageOutsideReplies(t *testing.T) {
	const usage = `"usage":{"input":100,"cost":{"total":1}}`
	session := read(t, chain(message(`"role":"system"`), user("Go"), reply("", "toolUse"), call("ask", `{}`), result("ask", "", ","+usage),
		`"type":"context_edit"`, `"type":"compaction","summary":"So far",`+usage, `"type":"usage","model":"small",`+usage))
	equal(t, formattest.Spent(session), []replay.Usage{
		{Model: "m", Tokens: replay.Tokens{Input: 201, Output: 2, CacheRead: 3, CacheWrite: 4}, USD: 2.25},
		{Model: "small", Tokens: replay.Tokens{Input: 100}, USD: 1},
	})
	equal(t, session.Unknown, 0)
}

func TestSpilledOutput(t *testing.T) {
	for name, want := range map[string]bool{"pi-bash-0123456789abcdef.log": true, "id_rsa": false} {
		preview := "3\n\n[Showing lines 3-3 of 3. Full output: " + formattest.Write(t, name, "1", "2", "3") + "]\n\nCommand exited with code 2"
		got := formattest.Calls(read(t, chain(user("Go"), call("bash", `{}`), result("bash", preview, `,"isError":true`))))[0]
		equal(t, []any{got.Text == "1\n2\n3", got.Outcome.ExitCode}, []any{want, 2})
	}
}

func TestANewerVersionIsReported(t *testing.T) {
	equal(t, read(t, []string{`{"type":"session","version":4,"id":"s1","cwd":"/"}`, entry(1, 0, user("Go"))}).UnknownTypes, []string{"version 4"})
}
