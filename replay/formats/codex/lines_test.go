package codex_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
)

// Ids in the order of time.
const (
	parentID = "01900000-0001-7000-8000-000000000000"
	turn1    = "01900000-0002-7000-8000-000000000000"
	childID  = "01900000-0003-7000-8000-000000000000"
	turn2    = "01900000-0004-7000-8000-000000000000"
	turn3    = "01900000-0005-7000-8000-000000000000"
)

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func line(kind, members string) string {
	return `{"timestamp":"2026-05-01T10:00:00.000Z","type":"` + kind + `","payload":{` + members + `}}`
}

func meta(id, more string) string {
	return line("session_meta", `"id":"`+id+`","cwd":"/src/shop"`+more)
}

func event(kind, more string) string { return line("event_msg", `"type":"`+kind+`"`+more) }

func item(kind, more string) string { return line("response_item", `"type":"`+kind+`"`+more) }

func completed(kind, more string) string {
	return event("item_completed", `,"item":{"type":"`+kind+`"`+more+`}`)
}

func started(id string) string { return event("task_started", `,"turn_id":"`+id+`"`) }

var done = event("task_complete", `,"last_agent_message":null`)

func userItem(text string) string {
	return item("message", `,"role":"user","content":[{"type":"input_text","text":`+quote(text)+`}]`)
}

func replyItem(text, phase string) string {
	return item("message", `,"role":"assistant","phase":"`+phase+`","content":[{"type":"output_text","text":`+quote(text)+`}]`)
}

func replyEvent(text string) string { return event("agent_message", `,"message":`+quote(text)) }

// prompt and reply write both records of a message.
func prompt(text string) string {
	return userItem(text) + "\n" + event("user_message", `,"message":`+quote(text))
}

func reply(text, phase string) string { return replyEvent(text) + "\n" + replyItem(text, phase) }

func exchange(id, asked, answer string) string {
	return started(id) + "\n" + prompt(asked) + "\n" + reply(answer, "final_answer") + "\n" + done
}

func call(id, name, arguments string) string {
	return item("function_call", `,"call_id":"`+id+`","name":"`+name+`","arguments":`+quote(arguments))
}

func custom(name, input string) string {
	return item("custom_tool_call", `,"call_id":"c","name":"`+name+`","input":`+quote(input))
}

func output(id, text string) string {
	return item("function_call_output", `,"call_id":"`+id+`","output":`+quote(text))
}

// tokens reports input tokens, half of them cached, and a tenth as many of output.
func tokens(total, last int) string {
	counts := func(n int) string {
		return fmt.Sprintf(`{"input_tokens":%d,"cached_input_tokens":%d,"output_tokens":%d}`, n, n/2, n/10)
	}
	return event("token_count", `,"info":{"total_token_usage":`+counts(total)+`,"last_token_usage":`+counts(last)+`}`)
}

func read(t *testing.T, lines ...string) *replay.Played {
	t.Helper()
	return formattest.Session(t, formattest.Write(t, "rollout.jsonl", slices.Insert(lines, 0, meta(parentID, ""))...))
}

func spent(session *replay.Played) (total replay.Tokens) {
	for _, usage := range session.Usage {
		total.Add(usage.Tokens)
	}
	return total
}
