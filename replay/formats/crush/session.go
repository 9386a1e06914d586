package crush

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// subagentMark stands in a subagent's id, between those of the message and the call that started it.
const subagentMark = "$$"

var untitled = []string{"New Session", "Untitled Session", "New Agent Session"}

type session struct {
	reader.Chat
	model string
	// calls holds those that have not come back, by id.
	calls map[string]call
}

func readRows(path string, rows []reader.KeptRow, out *reader.Out) {
	if len(rows) < 2 || rows[len(rows)-1].Table != sessionsTable {
		return
	}
	messages, own := rows[:len(rows)-1], rows[len(rows)-1]
	head := reader.NewHead(agent, "Crush", own.Text("id"), own.Text("parent_session_id"))
	_, head.CallID, _ = strings.Cut(head.ID, subagentMark)
	s := session{
		Chat:  reader.Chat{Head: head, Out: out, At: reader.Time(messages[0].Get("created_at")), Tool: tools.Tool},
		calls: map[string]call{},
	}
	var facts replay.Facts
	if folder := filepath.Dir(path); filepath.Base(folder) == dataFolder {
		facts.Dir = reader.FolderOf(folder)
	}
	if title := own.Text("title"); !slices.Contains(untitled, title) {
		facts.Title = title
	}
	s.About(facts)
	if reply := slices.IndexFunc(messages, func(row reader.KeptRow) bool { return row.Text("model") != "" }); reply >= 0 {
		s.SpendOverall(replay.Usage{Model: messages[reply].Text("model"), USD: own.Get("own_cost").Float()})
	}
	for _, message := range messages {
		s.message(message)
	}
}

func (s *session) message(row reader.KeptRow) {
	s.At = reader.Time(row.Get("created_at"))
	s.Out.Touch(s.Head, s.At)
	parts := reader.Raw(row.JSON("parts", s.Out).Raw).Items()
	s.UseModel(&s.model, row.Text("model"))
	switch role := row.Text("role"); {
	case role == "user":
		s.prompt(row.Text("id"), parts)
	case row.Get("is_summary_message").Bool():
		s.Emit(replay.Event{Kind: replay.Compaction, Text: textOf(parts)})
	case role == "assistant", role == "tool":
		s.At = cmp.Or(reader.Time(row.Get("finished_at")), s.At)
		for _, part := range parts {
			s.part(row, part)
		}
	case role != "system":
		s.Out.Unread(role)
	}
}

func split(part reader.Raw) (kind string, data reader.Object) {
	fields := part.Fields()
	return fields.Text("type"), fields.Raw("data").Fields()
}

func textOf(parts []reader.Raw) string {
	var text strings.Builder
	for _, part := range parts {
		if kind, data := split(part); kind == "text" {
			text.WriteString(data.Text("text"))
		}
	}
	return text.String()
}

func (s *session) prompt(id string, parts []reader.Raw) {
	var images []replay.Image
	for _, part := range parts {
		switch kind, data := split(part); {
		case kind == "shell_command":
			s.Emit(replay.Event{Kind: replay.Shell, ID: id, Text: data.Text("command")})
			s.Emit(replay.Event{Kind: replay.Output, Text: data.Text("output"), Outcome: reader.Exit(string(data.Raw("exit_code")))})
			return
		case kind == "binary" && strings.HasPrefix(data.Text("MIMEType"), "image/"):
			images = reader.AppendImage(images, data.Text("Data"))
		case kind == "image_url":
			images = reader.AppendImage(images, data.Text("url"))
		}
	}
	s.Prompt(id, textOf(parts), images)
}

func (s *session) part(row reader.KeptRow, part reader.Raw) {
	switch kind, data := split(part); kind {
	case "text":
		s.Out.Expect("text", data.Has("text"))
		s.Say(replay.Message, data.Text("text"))
	case "reasoning":
		s.Say(replay.Thinking, data.Text("thinking"))
	case "tool_call":
		id := data.Text("id")
		s.calls[id] = call{s.Call(id, data.Text("name"), data.Get("input")), row.Text("id")}
	case "tool_result":
		s.result(data)
	case "finish":
		s.finish(data)
	default:
		s.Out.Unread(kind)
	}
}

func (s *session) finish(data reader.Object) {
	switch data.Text("reason") {
	case "end_turn":
		s.End(replay.Clean)
	case "canceled", "permission_denied":
		s.End(replay.Stopped)
	case "max_tokens":
		s.Fail(reader.OutputLimit)
	case "error":
		s.Fail(strings.Trim(data.Text("message")+": "+data.Text("details"), ": "))
	}
}
