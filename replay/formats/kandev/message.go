package kandev

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

var harnessTypes = []string{"status", "error", "script_execution", "log", "progress"}

type message struct {
	id, kind, content string
	byUser            bool
	// at is when it was created, and changedAt when it last changed, where that is recorded.
	at, changedAt int64
	metadata      gjson.Result
}

func newMessage(row reader.KeptRow, out *reader.Out) message {
	out.Expect("content", row.Has("content"))
	m := message{
		id: row.Text("id"), kind: cmp.Or(row.Text("type"), "message"), content: row.Get("content").String(),
		byUser: row.Text("author_type") == "user", at: timeOf(row.Get("created_at")), changedAt: timeOf(row.Get("updated_at")),
	}
	if row.Get("metadata").String() != "" {
		m.metadata = row.JSON("metadata", out)
	}
	return m
}

func (m message) fromHarness() bool { return slices.Contains(harnessTypes, m.kind) }

func (m message) status() string { return m.metadata.Get("status").Str }

// awaitsAnswer says whether it is a question that is open. The agent may have ended its turn, and the user can still answer.
func (m message) awaitsAnswer() bool {
	return m.kind == "clarification_request" && m.status() == "pending"
}

func (m message) ending() (ending replay.Ending, cause string) {
	switch {
	case !m.fromHarness():
		return "", ""
	case m.metadata.Get("cancelled").Bool():
		return replay.Stopped, ""
	case m.kind == "error", m.metadata.Get("variant").Str == "error":
		return replay.Errored, reader.ErrorText(cmp.Or(m.content, reader.RequestFailed))
	}
	return "", ""
}

func (c *chat) read(m message, midTurn bool) {
	head := c.speaker(m)
	c.Out.Touch(c.Head, max(m.at, m.changedAt))
	switch {
	case m.byUser:
		c.prompt(m, midTurn)
	case m.kind == "message", m.kind == "content":
		c.UseModel(&c.model, m.metadata.Get("model").Str)
		c.Out.Emit(head, replay.Event{Kind: replay.Message, At: m.at, Text: m.content})
	case m.kind == "thinking":
		c.Out.Emit(head, replay.Event{Kind: replay.Thinking, At: m.at, Text: cmp.Or(m.metadata.Get("thinking").Str, m.content)})
	case m.kind == "permission_request":
		c.permission(m)
	case m.kind == "clarification_request":
		c.question(m)
	case strings.HasPrefix(m.kind, "tool_"), m.kind == "todo", m.kind == "agent_plan":
		c.call(head, m)
	case m.metadata.Get("variant").Str == "warning":
		c.Emit(replay.Event{Kind: replay.Note, At: m.at, Text: m.content})
	case !m.fromHarness():
		c.Out.Unread(m.kind)
	}
}

func (c *chat) prompt(m message, midTurn bool) {
	prompt := replay.Event{Kind: replay.Prompt, Text: m.content}
	for _, file := range m.metadata.Get("attachments").Array() {
		before := len(prompt.Images)
		if file.Get("type").Str == "image" {
			prompt.Images = reader.AppendImage(prompt.Images, file.Get("data").Str)
		}
		if len(prompt.Images) == before {
			prompt.Text += "\n\n" + reader.Attached(file.Get("name").Str)
		}
	}
	prompt.ID, prompt.At, prompt.MidTurn = m.id, m.at, midTurn
	c.Emit(prompt)
}
