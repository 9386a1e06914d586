package vscode_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/replay/formats/formattest"
	"turnfold/store/disk"
)

const done = `"modelState":{"value":1},"result":{}`

func request(prompt, parts, rest string) string {
	return fmt.Sprintf(`{"requestId":"request_%[1]s","timestamp":1780000000000,"message":{"text":%[1]q},"response":[%s],%s}`, prompt, parts, rest)
}

func export(t *testing.T, requests ...string) string {
	return formattest.Write(t, "chat.json", `{"responderUsername":"GitHub Copilot","requests":[`+strings.Join(requests, ",")+`]}`)
}

func call(tool, id, rest string) string {
	return fmt.Sprintf(`{"kind":"toolInvocationSerialized","toolId":%q,"toolCallId":%q,%s}`, tool, id, rest)
}

func TestEndings(t *testing.T) {
	formattest.Want(t, formattest.Session(t, export(t,
		request("a", `{"value":"See "},{"kind":"inlineReference","inlineReference":{"path":"/p/x.go"}},{"value":" now."}`, `"result":{}`),
		request("b", `{"kind":"thinking","value":""}`, `"isCanceled":true`),
		request("c", ``, `"result":{"errorDetails":{"code":"canceled","message":"Canceled"}}`),
		request("d", ``, `"modelState":{"value":3},"result":{"errorDetails":{"message":"Rate limited"}}`),
		request("e", ``, `"confirmation":"Try Again",`+done),
		request("f", `{"value":"Seen."}`, `"isSystemInitiated":true,`+done),
		request("g", call("run_in_terminal", "1", `"toolSpecificData":{"command":"rm x"}`), `"modelState":{"value":4}`),
	)),
		"prompt: a | See `x.go` now. | answered", "prompt: b | interrupted", "prompt: c | interrupted", "prompt: d | failed: Rate limited",
		"prompt: Try Again | empty: The agent finished without producing any output",
		"task: f | Seen. | answered", "prompt: g | [1 calls] | waiting")
}

func TestCallsFindTheirArgumentsAndResults(t *testing.T) {
	const allowed, fence = `"isConfirmed":true`, `{"value":"\n` + "```" + `\n"}`
	edited := func(path string) string {
		return fence + `,{"kind":"textEditGroup","uri":{"path":"` + path + `"},"edits":[[{"text":"new\n"}],[]]},` + fence
	}
	session := formattest.Session(t, export(t, request("a", strings.Join([]string{
		call("copilot_readFile", "x", allowed), call("copilot_readFile", "y", `"isConfirmed":{"type":5}`),
		call("copilot_replaceString", "z", allowed), edited("/p/a.go"), edited("/p/b.go"), `{"value":"Done."}`,
	}, ","), `"completionTokens":70,"modelId":"copilot/auto","result":{"usage":{"promptTokens":900,"completionTokens":5},"metadata":{
		"resolvedModel":"big","toolCallRounds":[{"toolCalls":[
			{"id":"1","name":"read_file","arguments":"{\"filePath\":\"one\"}"},{"id":"2","name":"read_file","arguments":"{\"filePath\":\"two\"}"},
			{"id":"3","name":"replace_string_in_file","arguments":"{\"filePath\":\"/p/a.go\",\"oldString\":\"old\",\"newString\":\"new\"}"}]}],
		"toolCallResults":{"1":{"content":[{"value":{"node":{"children":[{"text":"a \"text\": b"},{"text":"c","lineBreakBefore":true}]}}}]}}}}`)))
	formattest.Want(t, session, "prompt: a | [4 calls, 1 failed] | Done. | answered")
	calls := formattest.Calls(session)
	formattest.Equal(t, []any{calls[0].Tool.Target, calls[0].Text, calls[1].Tool.Target, calls[1].Outcome.Denied},
		[]any{"one", "a \"text\": b\nc", "two", true})
	formattest.Equal(t, append(calls[2].Tool.Diffs, calls[3].Tool.Diffs...),
		[]replay.Diff{{Path: "/p/a.go", Old: "old", New: "new"}, {Path: "/p/b.go", New: "new"}})
	formattest.Equal(t, formattest.Spent(session), []replay.Usage{{Model: "big", Tokens: replay.Tokens{Input: 900, Output: 70}}})
}

func TestQuestionsAndSubagents(t *testing.T) {
	const asked = `{"kind":"questionCarousel","questions":[{"id":"q","title":"Which?","options":[{"label":"A"}]}]`
	path := export(t,
		request("a", call("vscode_askQuestions", "0",
			`"isConfirmed":true`)+","+asked+`,"data":{"q":{"selectedValue":"A"}}},{"value":"OK."}`, done),
		request("b", call("runSubagent", "s", `"toolSpecificData":{"kind":"subagent","description":"Scout","prompt":"Look","result":"Found."}`)+","+
			call("copilot_findFiles", "f", `"subAgentInvocationId":"s"`)+`,{"value":"Good."}`, done),
		request("c", `{"kind":"confirmation","title":"Continue?","buttons":["Yes","No"]}`, done))
	session := formattest.Session(t, path)
	formattest.Want(t, session, "prompt: a | <question> | OK. | answered",
		"prompt: b | [1 calls] | Good. | answered", "prompt: c | <question> | waiting")
	formattest.Equal(t, formattest.Calls(session)[0].Outcome.Answers, []replay.Answer{{Question: "Which?", Text: "A"}})
	formattest.Want(t, session.Subagents[0], "prompt: Look | [1 calls] | Found. | answered")
}

func TestALogOfChangesBuildsTheChat(t *testing.T) {
	session := formattest.Session(t, formattest.Write(t, "x.jsonl",
		`{"kind":0,"v":{"version":3,"creationDate":1,"sessionId":"s","requests":[`+request("undone", ``, done)+`]}}`,
		`{"kind":2,"k":["requests"],"i":0,"v":[`+request("a", `{"value":"Half"}`, `"isCanceled":true`)+`]}`,
		`{"kind":3,"k":["requests",0,"isCanceled"]}`,
		`{"kind":1,"k":["inputState","inputText"],"v":"a draft"}`,
		`{"kind":1,"k":["requests",7,"result"],"v":{}}`,
		`{"kind":1,"k":["requ`,
		`{"kind":2,"k":["requests",0,"response"],"i":0,"v":[{"value":"Whole."}]}`,
		`{"kind":1,"k":["requests",0,"modelState"],"v":{"value":1}}`,
		`{"kind":1,"k":["customTitle"],"v":"Named"}`,
		`{"kind":2,"k":["requests"],"v":[{"requestId"`))
	formattest.Equal(t, formattest.Sketch(session, true), []string{"prompt: a | Whole. | answered"})
	formattest.Equal(t, []any{session.ID, session.Title, session.DamagedLines}, []any{"s", "Named", []int{6}})
}

func TestAChatWithNoRequestIsEmpty(t *testing.T) {
	_, err := disk.Load(t.Context(), export(t))
	formattest.Equal(t, errors.Is(err, formats.ErrEmpty), true)
}

func TestAPromptMayBeOnlyInItsParts(t *testing.T) {
	parts := `{"requestId":"1","message":{"parts":[{"text":"Explain "},{"text":"#file:a.go"}]},"response":[{"value":"So."}],` + done + `}`
	formattest.Want(t, formattest.Session(t, export(t, parts)), "prompt: Explain #file:a.go | So. | answered")
}
