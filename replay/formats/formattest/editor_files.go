package formattest

import (
	"path/filepath"
	"strings"
	"testing"
)

func writeVSCode(asLog bool) func(testing.TB, string, []Turn) string {
	return func(t testing.TB, folder string, turns []Turn) string {
		folder = filepath.Join(folder, "workspaceStorage", "abc")
		WriteIn(t, folder, "workspace.json", `{"folder":"file://`+EditorProject+`"}`)
		WriteIn(t, folder, "another.extension/state.json", decoy)
		requests := each(turns, `{"requestId":"request_$N","timestamp":$AT000,"modelId":"copilot/big","message":{"text":"$PROMPT"},
		"response":[{"kind":"toolInvocationSerialized","toolId":"run_in_terminal","toolCallId":"c$N","isConfirmed":{"type":1},
		"toolSpecificData":{"commandLine":{"original":"make"},"terminalCommandState":{"exitCode":2}}},{"value":"$ANSWER"}],
		"modelState":{"value":1},"result":{"metadata":{
		"toolCallRounds":[{"toolCalls":[{"id":"c$N__vscode-1","name":"run_in_terminal","arguments":"{\"command\":\"make\"}"}]}],
		"toolCallResults":{"c$N__vscode-1":{"content":[{"value":"$OUTPUT"}]}}}}}`)
		start := `{"version":3,"responderUsername":"GitHub Copilot","sessionId":"` + EditorChat + `","creationDate":1,"requests":[`
		if !asLog {
			return WriteIn(t, folder, "chatSessions/"+EditorChat+".json", start+strings.Join(requests, ",")+"]}")
		}
		lines := []string{`{"kind":0,"v":` + start + `]}}`}
		for _, request := range requests {
			lines = append(lines, `{"kind":2,"k":["requests"],"v":[`+request+`]}`)
		}
		return WriteIn(t, folder, "chatSessions/"+EditorChat+".jsonl", lines...)
	}
}

func writeClineSession(t testing.TB, folder string, turns []Turn) string {
	WriteIn(t, folder, "settings/providers.json", decoy)
	name := "sessions/1780000000000_abcde/1780000000000_abcde"
	WriteIn(t, folder, name+".json", `{"version":1,"cwd":"`+EditorProject+`"}`)
	messages := each(turns, `{"id":"u$N","role":"user","ts":$AT000,"content":[{"type":"text","text":"<user_input mode=\"act\">$PROMPT</user_input>"}]},
		{"id":"c$N","role":"assistant","content":[{"type":"tool_use","id":"c$N","name":"run_commands","input":{"commands":["make"]}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"c$N",
		"content":[{"result":"$OUTPUT","error":"Command exited with code 2","success":false}]}]},
		{"id":"a$N","role":"assistant","content":[{"type":"text","text":"$ANSWER"}]}`)
	return WriteIn(t, folder, name+".messages.json",
		`{"version":1,"agent":"lead","sessionId":"`+EditorChat+`","messages":[`+strings.Join(messages, ",")+`]}`)
}

func writeClineTask(t testing.TB, folder string, turns []Turn) string {
	WriteIn(t, folder, "settings/mcp_settings.json", decoy)
	folder = filepath.Join(folder, "tasks", EditorChat)
	WriteIn(t, folder, "checkpoints/copy.json", decoy)
	history := each(turns, `{"role":"user","ts":$AT002,"content":[{"type":"text","text":"<task>\n$PROMPT\n</task>"},
		{"type":"text","text":"<environment_details>\n# Current Working Directory (`+EditorProject+`) Files\n</environment_details>"}]},
		{"role":"assistant","ts":$AT003,"content":[{"type":"text","text":"<execute_command>\n<command>make</command>\n</execute_command>"}]},
		{"role":"user","ts":$AT005,"content":[{"type":"text","text":"[execute_command for 'make'] Result:"},
		{"type":"text","text":"Command failed with exit code 2.\nOutput:\n$OUTPUT"}]}`)
	shown := each(turns, `{"ts":$AT000,"type":"say","say":"user_feedback","text":"$PROMPT"},
		{"ts":$AT001,"type":"say","say":"api_req_started","text":"{}"},{"ts":$AT003,"type":"ask","ask":"command","text":"make"},
		{"ts":$AT004,"type":"say","say":"api_req_started","text":"{}"},{"ts":$AT006,"type":"say","say":"completion_result","text":"$ANSWER"}`)
	WriteIn(t, folder, "api_conversation_history.json", "["+strings.Join(history, ",")+"]")
	return WriteIn(t, folder, "ui_messages.json", "["+strings.Replace(strings.Join(shown, ","), "user_feedback", "task", 1)+"]")
}

// writeCowork writes the chat twice, as the app does, and returns the app's own log.
func writeCowork(t testing.TB, folder string, turns []Turn) string {
	WriteIn(t, folder, "local_1.json", `{"title":"","userSelectedFolders":["`+EditorProject+`"],"remoteMcpServersConfig":"`+EditorToken+`"}`)
	WriteIn(t, folder, "local_1/.claude/.claude.json", decoy)
	WriteIn(t, folder, "local_1/outputs/made.json", decoy)
	const prompt = `{"type":"user","uuid":"u$N",$IN,"message":{"content":"$PROMPT"}}`
	const work = `{"type":"assistant","uuid":"c$N",$IN,"message":{"content":[
		{"type":"tool_use","id":"c$N","name":"Bash","input":{"command":"make"}}]}}` + "\n" +
		`{"type":"user","uuid":"r$N",$IN,"message":{"content":[
		{"type":"tool_result","tool_use_id":"c$N","is_error":true,"content":"Exit code 2\n$OUTPUT"}]}}` + "\n" +
		`{"type":"assistant","uuid":"a$N",$IN,"message":{"stop_reason":"end_turn","content":[{"type":"text","text":"$ANSWER"}]}}`
	own := strings.ReplaceAll(prompt+"\n"+work, "$IN",
		`"isSidechain":false,"sessionId":"`+EditorChat+`","timestamp":$AT000,"cwd":"/sessions/a"`)
	WriteIn(t, folder, "local_1/.claude/projects/-sessions-a/"+EditorChat+".jsonl", each(turns, own)...)
	audit := strings.Replace(prompt, "$IN", `"session_id":"app","_audit_timestamp":$AT000`, 1) + "\n" + strings.ReplaceAll(
		`{"type":"system","subtype":"init","cwd":"/sessions/a",$IN}`+"\n"+prompt+"\n"+work+"\n"+`{"type":"result","subtype":"success",$IN}`,
		"$IN", `"session_id":"`+EditorChat+`","_audit_timestamp":$AT000`)
	return WriteIn(t, folder, "local_1/audit.jsonl", each(turns, audit)...)
}

func writeAntigravity(t testing.TB, folder string, turns []Turn) string {
	WriteIn(t, folder, "brain/"+EditorChat+"/scratch/made.json", decoy)
	return WriteIn(t, folder, "brain/"+EditorChat+"/.system_generated/logs/transcript.jsonl", each(turns,
		`{"step_index":$N0,"source":"USER_EXPLICIT","type":"USER_INPUT","created_at":$AT,"content":"<USER_REQUEST>\n$PROMPT\n</USER_REQUEST>"}`+"\n"+
			`{"step_index":$N1,"source":"MODEL","type":"PLANNER_RESPONSE",
		"tool_calls":[{"name":"run_command","args":{"CommandLine":"\"make\"","Cwd":"\"`+EditorProject+`\""}}]}`+"\n"+
			`{"step_index":$N2,"source":"MODEL","type":"RUN_COMMAND","content":"\tThe command failed with exit code: 2\n\t\t\tOutput:\n\t\t\t$OUTPUT"}`+"\n"+
			`{"step_index":$N3,"source":"MODEL","type":"PLANNER_RESPONSE","content":"$ANSWER"}`)...)
}
