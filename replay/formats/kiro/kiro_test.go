package kiro_test

import (
	"path/filepath"
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
)

func line(kind, id, block string) string {
	return `{"version":"v1","kind":"` + kind + `","data":{"message_id":"` + id + `","content":[` + block + `]}}`
}

func TestCompletingTheLastToDoEmptiesTheList(t *testing.T) {
	step := func(id, input, tasks string) []string {
		return []string{
			line("AssistantMessage", "c"+id, `{"kind":"toolUse","data":{"toolUseId":"`+id+`","name":"todo_list","input":`+input+`}}`),
			line("ToolResults", "r"+id, `{"kind":"toolResult","data":{"toolUseId":"`+id+`","content":[{"kind":"json","data":{"tasks":`+tasks+`}}]}}`),
		}
	}
	lines := append(step("1", `{}`, `[{"task_description":"Read"}]`), step("2", `{"completed_task_ids":["1"]}`, `[]`)...)
	calls := formattest.Calls(formattest.Session(t, formattest.Write(t, "s.jsonl", lines...)))
	formattest.Equal(t, [][]replay.Todo{calls[0].Tool.Todos, calls[1].Tool.Todos},
		[][]replay.Todo{{{Text: "Read"}}, {{Text: "Read", Status: "completed"}}})
}

func TestToDosAndAnInterruption(t *testing.T) {
	path := formattest.Write(t, "s.jsonl", line("Prompt", "u", `{"kind":"text","data":"Plan"}`),
		line("AssistantMessage", "c", `{"kind":"toolUse","data":{"toolUseId":"t","name":"todo_list","input":{"__tool_use_purpose":"Tick"}}}`),
		line("ToolResults", "r", `{"kind":"toolResult","data":{"toolUseId":"t","content":[`+
			`{"kind":"json","data":{"tasks":[{"task_description":"Read","completed":true}]}}]}}`))
	formattest.WriteIn(t, filepath.Dir(path), "s.json", `{"title":"Mine","session_state":{"conversation_metadata":{"user_turn_metadatas":[`+
		`{"message_ids":["u","c","r",null],"end_reason":"Cancelled"}]}}}`)
	session := formattest.Session(t, path)
	formattest.Want(t, session, "prompt: Plan | [1 calls] | interrupted")
	tool := formattest.Calls(session)[0].Tool
	formattest.Equal(t, []any{session.Title, tool.Purpose, tool.Todos},
		[]any{"Mine", "Tick", []replay.Todo{{Text: "Read", Status: "completed"}}})
}
