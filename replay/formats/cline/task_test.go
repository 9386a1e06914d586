package cline_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/replay/formats/formattest"
	"turnfold/store/disk"
)

// task writes records, each given as its type, its kind and its text.
func task(t *testing.T, extension string, records ...string) string {
	for i, record := range records {
		words := strings.SplitN(record+" ", " ", 3)
		records[i] = fmt.Sprintf(`{"ts":%d,"type":%[2]q,%[2]q:%q,"text":%q}`, 1780000000000+i, words[0], words[1], strings.TrimSpace(words[2]))
	}
	return formattest.Write(t, extension+"/tasks/t1/ui_messages.json", "["+strings.Join(records, ",")+"]")
}

func TestATaskAsItWasShown(t *testing.T) {
	session := formattest.Session(t, task(t, "saoudrizwan.claude-dev",
		"say task Fix it", `say api_req_started {"tokensIn":3,"cacheReads":20,"cost":0.5}`,
		`ask followup {"question":"Which?","options":["A","B"]}`, "say user_feedback B", "say api_req_started {}",
		`say tool {"tool":"editedExistingFile","path":"a","content":"------- SEARCH\nx\n=======\ny\n+++++++ REPLACE"}`,
		`say api_req_started {"request":"[replace_in_file for 'a'] Result:\n\nSaved"}`,
		"ask command rm aREQ_APP", "say user_feedback Keep it",
		`say api_req_started {"request":"[execute_command for 'rm a'] Result:\n\nThe user denied this operation."}`,
		"say completion_result Fixed.HAS_CHANGES", "ask completion_result", "ask resume_completed_task",
		"say user_feedback Story", `say api_req_started {"cancelReason":"user_cancelled"}`, "say text Once", "ask resume_task",
		"say user_feedback Retry", "say api_req_started {}", `ask api_req_failed {"message":"Overloaded"}`,
		"say user_feedback Plan", "say api_req_started {}", `ask plan_mode_respond {"response":"A plan."}`,
		"say user_feedback Go", "say api_req_started {}", "ask command make"))
	formattest.Want(t, session,
		"prompt: Fix it | <question> | [2 calls, 1 failed] | user: Keep it | Fixed. | answered", "prompt: Story | Once | interrupted",
		"prompt: Retry | failed: Overloaded", "prompt: Plan | A plan. | answered", "prompt: Go | [1 calls] | waiting")
	calls := formattest.Calls(session)
	formattest.Equal(t, []any{calls[0].Outcome.Answers, calls[1].Tool.Diffs, calls[1].Text, calls[2].Tool.Target, calls[2].Outcome.Denied},
		[]any{[]replay.Answer{{Question: "Which?", Text: "B"}}, []replay.Diff{{Path: "a", Old: "x\n", New: "y\n"}}, "Saved", "rm a", true})
	formattest.Equal(t, formattest.Spent(session), []replay.Usage{{Tokens: replay.Tokens{Input: 3, CacheRead: 20}, USD: 0.5}})
	formattest.Equal(t, []any{session.Agent, session.ID, len(formats.Resume(session.Head))}, []any{"cline", "t1", 0})
}

func TestRooCodesTask(t *testing.T) {
	for folder, agent := range map[string]string{"moved": "roo-code", "kilocode.kilo-code": "kilo-code"} {
		path := task(t, folder, "say text Fix it", `say api_req_started {"apiProtocol":"openai","tokensIn":30,"cacheReads":20}`,
			`say api_req_started {"request":"[execute_command for 'ls'] Result:\n\nThe tool execution failed"}`,
			`ask tool {"tool":"appliedDiff","path":"a","diff":"<<<<<<< SEARCH\n:start_line:3\n-------\nx\n=======\n>>>>>>> REPLACE"}`,
			"say api_req_started {}", "say completion_result Done.", `ask tool {"tool":"finishTask"}`)
		formattest.WriteIn(t, filepath.Dir(path), "history_item.json", `{"workspace":"/p","parentTaskId":"t0"}`)
		session := formattest.Session(t, path)
		formattest.Want(t, session, "prompt: Fix it | [2 calls, 1 failed] | Done. | answered")
		formattest.Equal(t, []any{session.Agent, session.Dir, session.Parent,
			formattest.Calls(session)[1].Tool.Diffs, formattest.Spent(session)[0].Tokens},
			[]any{agent, "/p", "t0", []replay.Diff{{Path: "a", Old: "x\n"}}, replay.Tokens{Input: 10, CacheRead: 20}})
	}
}

func TestTheModelsViewIsReadWhereNothingElseIsLeft(t *testing.T) {
	path := formattest.Write(t, "tasks/t1/api_conversation_history.json", `[
		{"role":"user","content":[{"type":"text","text":"<task>\nRead\n</task>"}]},
		{"role":"assistant","content":[{"type":"text","text":"<thinking>Hm</thinking>\nOn it.\n<read_file>\n<path>a</path>\n</read_file>"}]},
		{"role":"user","content":[{"type":"text","text":"[read_file for 'a'] Result:\n<task>\nno prompt\n</task>"}]},
		{"role":"assistant","content":[{"type":"tool_use","id":"1","name":"attempt_completion","input":{"result":"Read."}}]},
		{"role":"user","content":[{"type":"text","text":"[attempt_completion] Result: Done"},{"type":"text","text":"<feedback>\nMore\n</feedback>"}]}]`)
	session := formattest.Session(t, path)
	formattest.Want(t, session, "prompt: Read | [1 calls, 1 messages] | Read. | answered", "prompt: More | cut_off")
	formattest.Equal(t, []any{formattest.Calls(session)[0].Tool.Target, formats.Needless(path, disk.SizeOf)}, []any{"a", false})
	formattest.WriteIn(t, filepath.Dir(path), "ui_messages.json", `[{"ts":1}]`)
	formattest.Equal(t, formats.Needless(path, disk.SizeOf), true)
}
