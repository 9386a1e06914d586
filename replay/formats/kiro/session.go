package kiro

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

type session struct {
	Head *replay.Head
	// Ends holds the endings that are still to come, by the id of each turn's last message.
	Ends map[string]ending
	// Todos is the newest list, and Completing says that the newest reply ticks some of it off.
	Todos      []replay.Todo
	Completing bool

	path string
}

type ending struct {
	Reason string
	At     int64
}

// Record implements reader.Lines.
func (s *session) Record(line gjson.Result, out *reader.Out) {
	record := reader.Split(line)
	data := record.Raw("data").Fields()
	id := data.Text("message_id")
	chat := &reader.Chat{Head: s.Head, Out: out, At: cmp.Or(reader.Time(data.Get("meta").Get("timestamp")), s.Ends[id].At), Tool: describe}
	if s.Head == nil {
		s.begin(chat)
		if version := record.Text("version"); version != newestVersion {
			out.Unread("version " + version)
		}
	}
	switch kind := record.Text("kind"); kind {
	case "Prompt":
		text, images := reader.TextAndImages(out.Blocks(data.Get("content")))
		chat.Prompt(id, text, images)
	case "AssistantMessage":
		s.Completing = len(s.Todos) > 0 && strings.Contains(line.Raw, `"completed_task_ids"`)
		if !chat.Reply(out.Blocks(data.Get("content"))) {
			chat.End(replay.Clean)
		}
	case "ToolResults":
		for _, block := range data.Raw("content").Items() {
			s.result(chat, block.Fields().Raw("data").Fields())
		}
	case "Compaction":
		chat.Emit(replay.Event{Kind: replay.Compaction, Text: data.Text("summary")})
	case "Clear":
	default:
		out.Unread(kind)
	}
	s.end(chat, id)
}

func (s *session) begin(chat *reader.Chat) {
	s.Head, s.Ends = reader.NewHead(agent, "Kiro CLI", reader.Stem(s.path), ""), map[string]ending{}
	chat.Head = s.Head
	side := chat.Out.SideJSON(s.Head, filepath.Dir(s.path), s.Head.ID+".json")
	state := side.Get("session_state")
	model := state.Get("rts_model_state.model_info.model_id").Str
	chat.About(replay.Facts{Dir: side.Get("cwd").Str, Title: side.Get("title").Str, Model: model})
	for _, turn := range state.Get("conversation_metadata.user_turn_metadatas").Array() {
		// A message that was never finished has no id.
		last := ""
		for _, id := range turn.Get("message_ids").Array() {
			last = cmp.Or(id.Str, last)
		}
		if last != "" {
			s.Ends[strings.Clone(last)] = ending{strings.Clone(turn.Get("end_reason").Str), reader.Time(turn.Get("end_timestamp"))}
		}
	}
}

func (s *session) end(chat *reader.Chat, id string) {
	switch s.Ends[id].Reason {
	case "Cancelled", "ToolUseRejected":
		chat.End(replay.Stopped)
	case "Error":
		chat.Fail("")
	}
	delete(s.Ends, id)
}
