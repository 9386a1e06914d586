package cline_test

import (
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/replay/formats/formattest"
)

func TestASession(t *testing.T) {
	const name = "1780000000000_abcde"
	folder := t.TempDir()
	manifest := formattest.WriteIn(t, folder, name+"/"+name+".json", `{"metadata":{"usage":{"inputTokens":50,"cacheReadTokens":20,"outputTokens":9}}}`)
	formattest.WriteIn(t, folder, name+"/agent_1.messages.json", `{"version":1,"agent":"subagent","sessionId":"s__agent_1","messages":[
		{"role":"user","content":"Count"},{"role":"assistant","content":"One."}]}`)
	session := formattest.Session(t, formattest.WriteIn(t, folder, name+"/"+name+".messages.json", `{"version":1,"agent":"lead","sessionId":"s","messages":[
		{"role":"user","content":"<user_input mode=\"yolo\"><user_command slash=\"review\">it</user_command></user_input>"},
		{"role":"user","content":"[SYSTEM] Finish.","metadata":{"userRunSpan":0}},
		{"role":"assistant","content":[{"type":"tool_use","id":"1","name":"spawn_agent","input":{"task":"Count"}}],
			"modelInfo":{"id":"big"},"metrics":{"inputTokens":30,"cacheReadTokens":20,"outputTokens":4}},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"1","name":"spawn_agent","content":"{\"text\":\"One.\"}"}]},
		{"id":"a","role":"assistant","content":"Fine."},
		{"id":"b","role":"assistant","content":[{"type":"tool_use","id":"2","name":"submit_and_exit","input":{"summary":"Fine."}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"2","content":"Recorded"}]},
		{"role":"user","content":"Wait"},
		{"role":"assistant","content":[{"type":"tool_use","id":"3","name":"run_commands","input":{"commands":["cd a",{"command":"sleep","args":["9"]}]}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"3","content":[{"error":"Command was aborted","success":false}]}]},
		{"role":"user","content":"Again"},{"role":"assistant","content":"Refused","metadata":{"displayRole":"error"}}]}`))
	formattest.Want(t, session,
		"command: /review it | [1 calls] | Fine. | answered", "prompt: Wait | [1 calls, 1 failed] | interrupted",
		"prompt: Again | failed: Refused")
	calls := formattest.Calls(session)
	formattest.Equal(t, []any{calls[0].Text, session.Subagents[0].StartedBy(&calls[0]), calls[1].Tool.Target},
		[]any{"One.", true, "cd a\nsleep 9"})
	formattest.Equal(t, formattest.Spent(session), []replay.Usage{{Model: "big", Tokens: replay.Tokens{Input: 30, CacheRead: 20, Output: 9}}})
	formattest.Equal(t, []any{formats.Resume(session.Head), formats.Candidate(manifest)}, []any{[]string{"cline", "--id", "s"}, false})
}
