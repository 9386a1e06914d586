package droid_test

import (
	"path/filepath"
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
)

func message(role, visibility, blocks string) string {
	return `{"type":"message","id":"","parentId":"p","timestamp":"2026-07-04T12:00:00Z","message":{"role":"` + role +
		`","visibility":"` + visibility + `","modelId":"big","content":[` + blocks + `]}}`
}

func text(role, visibility, words string) string {
	return message(role, visibility, `{"type":"text","text":"`+words+`"}`)
}

func outcome(reason string) string {
	return `{"type":"agent_turn_outcome","turnId":"t","reason":"` + reason + `"}`
}

func TestASession(t *testing.T) {
	path := formattest.Write(t, "a-b.jsonl", `{"type":"session_start","id":"s","title":"Mine","isSessionTitleManuallySet":true,"version":2}`,
		text("user", "llm_only", "Context"), text("user", "", "<system-reminder>Date</system-reminder>Edit"),
		message("assistant", "", `{"type":"tool_use","id":"e","name":"Edit","input":{"file_path":"a","old_str":"x","new_str":"y"}}`),
		message("user", "", `{"type":"tool_result","tool_use_id":"e","content":"{\"success\":true,\"file_path\":\"a\",\"diffLines\":[`+
			`{\"type\":\"removed\",\"content\":\"x\",\"lineNumber\":{\"old\":7}},{\"type\":\"added\",\"content\":\"y\",\"lineNumber\":{\"new\":7}}]}"}`),
		text("assistant", "", "Done."), outcome("completed"),
		text("user", "", "Fail"), text("user", "user_only", `Error: 400\n\nTry this`), outcome("model_request_rejected"),
		text("user", "", "Stop"), outcome("cancelled"))
	formattest.WriteIn(t, filepath.Dir(path), "a-b.settings.json", `{"model":"big","tokenUsage":{"inputTokens":9,"cacheReadTokens":2}}`)
	session := formattest.Session(t, path)
	formattest.Want(t, session, "prompt: Edit | [1 calls] | Done. | answered",
		"prompt: Fail | failed: Error: 400", "prompt: Stop | interrupted")
	formattest.Equal(t, []any{session.Agent, session.Title}, []any{"droid", "Mine"})
	formattest.Equal(t, formattest.Calls(session)[0].Tool.Diffs, []replay.Diff{{Path: "a", Patch: "@@ -7,1 +7,1 @@\n-x\n+y\n"}})
	formattest.Equal(t, formattest.Spent(session), []replay.Usage{{Model: "big", Tokens: replay.Tokens{Input: 9, CacheRead: 2}}})
}

func TestASubagentNamesItsCaller(t *testing.T) {
	session := formattest.Session(t, formattest.Write(t, "c.jsonl",
		`{"type":"session_start","id":"c","title":"Look","callingSessionId":"s","callingToolUseId":"call"}`, text("user", "", "Look")))
	formattest.Equal(t, []any{session.Surface, session.Parent, session.CallID}, []any{replay.Subagent, "s", "call"})
}
