package kandev

import (
	"cmp"
	"slices"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

var (
	succeeded = []string{"complete", "completed", "success"}
	failed    = []string{"error", "failed", "cancelled"}
)

type startedCall struct {
	head *replay.Head
	tool *replay.Tool
	at   int64
	// result is nil until the call has come back.
	result *replay.Event
}

// call reads a row that holds both a call and, in time, its result.
func (c *chat) call(head *replay.Head, m message) {
	id := cmp.Or(m.metadata.Get("tool_call_id").Str, m.id)
	tool, output, outcome := describe(m)
	started := startedCall{head: head, tool: tool, at: m.at}
	tool.NoResult = m.status() == "" && (tool.Kind == replay.ToolTodo || tool.Kind == replay.ToolPlan)
	c.Out.Emit(head, replay.Event{Kind: replay.Call, ID: id, At: m.at, Tool: tool})
	if hasFailed := slices.Contains(failed, m.status()); hasFailed || slices.Contains(succeeded, m.status()) {
		outcome.Failed = outcome.Failed || hasFailed
		output = cmp.Or(output, m.metadata.Get("result").String())
		started.result = &replay.Event{Kind: replay.Result, ID: id, At: max(m.at, m.changedAt), Text: output, Outcome: &outcome}
		c.Out.Emit(head, *started.result)
	}
	c.calls[id] = started
}

// permission comes after its call's row, which may already hold the result.
func (c *chat) permission(m message) {
	id := cmp.Or(m.metadata.Get("tool_call_id").Str, m.id)
	started, known := c.calls[id]
	head := cmp.Or(started.head, c.Head)
	if !known {
		tool := &replay.Tool{Name: m.content, Kind: replay.ToolOther, Input: reader.Rest(m.metadata.Get("action_details"))}
		c.Out.Emit(head, replay.Event{Kind: replay.Call, ID: id, At: m.at, Tool: tool})
	}
	request := replay.Event{Kind: replay.Permission, ID: id, At: m.at}
	for _, option := range m.metadata.Get("options").Array() {
		request.Names = append(request.Names, option.Get("name").Str)
	}
	c.Out.Emit(head, request)
	decision := replay.Event{Kind: replay.Decision, ID: id, At: max(m.at, m.changedAt)}
	switch m.status() {
	case "", "pending":
		return
	case "approved":
		decision.Text = "Approved"
	case "rejected":
		decision.Text, decision.Outcome = "Denied", &replay.Outcome{Denied: true}
	default:
		decision.Text = "Not answered"
	}
	c.Out.Emit(head, decision)
}

func (c *chat) question(m message) {
	asked, response := m.metadata.Get("question"), m.metadata.Get("response")
	question := replay.Question{Text: cmp.Or(asked.Get("prompt").Str, m.content), Options: reader.Options(asked.Get("options"))}
	labels := map[string]string{}
	for _, option := range asked.Get("options").Array() {
		labels[option.Get("option_id").Str] = option.Get("label").Str
	}
	tool := &replay.Tool{Name: "ask_user_question", Kind: replay.ToolQuestion, Questions: []replay.Question{question}}
	c.Emit(replay.Event{Kind: replay.Call, ID: m.id, At: m.at, Tool: tool})
	if m.status() == "" || m.awaitsAnswer() {
		return
	}
	var chosen []string
	for _, id := range response.Get("selected_options").Array() {
		chosen = append(chosen, cmp.Or(labels[id.Str], id.Str))
	}
	if typed := response.Get("custom_text").Str; typed != "" {
		chosen = append(chosen, typed)
	}
	outcome := &replay.Outcome{Denied: m.status() != "answered"}
	if len(chosen) > 0 {
		outcome.Answers = []replay.Answer{{Question: question.Text, Text: strings.Join(chosen, ", ")}}
	}
	c.Emit(replay.Event{Kind: replay.Result, ID: m.id, At: max(m.at, m.changedAt), Outcome: outcome})
}
