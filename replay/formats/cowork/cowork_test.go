package cowork_test

import (
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
)

func line(session, members string) string {
	return `{` + members + `,"session_id":"` + session + `","_audit_timestamp":"2026-04-08T07:10:50Z"}`
}

func TestTheAuditLog(t *testing.T) {
	const (
		first = `"type":"user","uuid":"1","message":{"content":"<uploaded_files>\n<file><file_path>/u/a.pdf</file_path></file>\n</uploaded_files>\nSum up"}`
		init  = `"type":"system","subtype":"init","cwd":"/sessions/a"`
		call  = `"type":"assistant","message":{"content":[{"type":"tool_use","id":"c","name":"Bash","input":{"command":"rm a"}}]}`
		asked = `"type":"system","subtype":"permission_request","tool_name":"Bash"`
	)
	folder := t.TempDir()
	formattest.WriteIn(t, folder, "local_1.json", `{"title":"Named","userSelectedFolders":["/docs"]}`)
	session := formattest.Session(t, formattest.WriteIn(t, folder, "local_1/audit.jsonl",
		line("app", first), line("cli", init), line("cli", first+`,"isReplay":true`), line("cli", call), line("cli", asked),
		line("cli", `"type":"system","subtype":"permission_response","tool_name":"Bash","granted":false`),
		line("cli", `"type":"result","subtype":"success","uuid":"r1","result":"Left it.","total_cost_usd":1,"modelUsage":{"big":{"outputTokens":5,"costUSD":1}}`),
		line("app", `"type":"user","uuid":"2","message":{"content":"More"}`), line("cli", init),
		line("cli", `"type":"result","subtype":"success","uuid":"r2","is_error":true,"result":"Limit","total_cost_usd":2,`+
			`"modelUsage":{"big":{"outputTokens":9,"costUSD":2}}`),
		line("app", `"type":"user","uuid":"3","message":{"content":"Again"}`), line("cli", call), line("cli", asked)))
	formattest.Want(t, session, "prompt: Sum up\n\n[a.pdf] | [1 calls, 1 failed] | Left it. | answered",
		"prompt: More | failed: Limit", "prompt: Again | [1 calls] | waiting")
	formattest.Equal(t, []any{session.Agent, session.ID, session.Title, session.Dir, session.Unknown},
		[]any{"cowork", "cli", "Named", "/docs", 0})
	formattest.Equal(t, formattest.Spent(session), []replay.Usage{{Model: "big", Tokens: replay.Tokens{Output: 14}, USD: 3}})
}
