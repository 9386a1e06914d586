package droid

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

var counts = reader.Counts{Input: "inputTokens", Output: "outputTokens", CacheRead: "cacheReadTokens", CacheWrite: "cacheCreationTokens"}

type session struct {
	Head *replay.Head
	// Totalled says that the session's tokens have been counted.
	Totalled bool
	// Notice is the last thing that Droid told the user in this turn. If the turn fails, that is why.
	Notice string
	Model  string

	path string
}

// Record implements reader.Lines.
func (s *session) Record(line gjson.Result, out *reader.Out) {
	record := reader.Split(line)
	kind := record.Text("type")
	if s.Head == nil {
		id := reader.Stem(s.path)
		if kind == "session_start" {
			id = cmp.Or(record.Text("id"), id)
		}
		s.Head = reader.NewHead(agent, "Droid", id, record.Text("callingSessionId"))
		s.Head.CallID = strings.Clone(record.Text("callingToolUseId"))
	}
	chat := &reader.Chat{Head: s.Head, Out: out, At: reader.Time(record.Get("timestamp")), Tool: tools.Tool, Refine: refine}
	out.Touch(s.Head, chat.At)
	switch kind {
	case "session_start":
		start(chat, record)
	case "message":
		s.total(chat)
		s.message(chat, record.Text("id"), record.Raw("message").Fields())
	case "agent_turn_outcome":
		s.end(chat, record.Text("reason"))
	case "compaction_state":
		chat.Emit(replay.Event{Kind: replay.Compaction, Text: record.Text("summaryText")})
	case "todo_state", "session_end":
	default:
		out.Unknown(line.Raw)
	}
}

func start(chat *reader.Chat, header reader.Object) {
	facts := replay.Facts{Dir: header.Text("cwd"), Title: cmp.Or(header.Text("sessionTitle"), header.Text("title"))}
	if header.Raw("isSessionTitleManuallySet") == "true" {
		facts.TitleRank = replay.TitleChosen
	} else if facts.Title == "New Session" {
		facts.Title = ""
	}
	chat.About(facts)
	chat.Out.ExpectVersion(header.Get("version"), newestVersion)
}

func (s *session) total(chat *reader.Chat) {
	if s.Totalled {
		return
	}
	s.Totalled = true
	settings := chat.Out.SideJSON(s.Head, filepath.Dir(s.path), reader.Stem(s.path)+settingsSuffix)
	chat.SpendOverall(replay.Usage{Model: settings.Get("model").Str, Tokens: counts.Read(settings.Get("tokenUsage"))})
}

func (s *session) message(chat *reader.Chat, id string, message reader.Object) {
	blocks := chat.Out.Blocks(message.Get("content"))
	switch role, visibility := message.Text("role"), message.Text("visibility"); {
	case visibility == "llm_only":
		chat.Results(blocks)
	case visibility == "user_only":
		s.tell(chat, reader.JoinText(blocks))
	case role == "assistant":
		s.tell(chat, "")
		chat.UseModel(&s.Model, message.Text("modelId"))
		// Older versions record no outcome.
		if !chat.Reply(blocks) {
			chat.End(replay.Likely)
		}
	case role == "user":
		s.prompt(chat, id, chat.Results(blocks))
	default:
		chat.Out.Unread(role)
	}
}

// tell shows the notice that was held back, and holds the next.
func (s *session) tell(chat *reader.Chat, next string) {
	chat.Say(replay.Note, s.Notice)
	s.Notice = strings.Clone(next)
}

func (s *session) prompt(chat *reader.Chat, id string, blocks []reader.Block) {
	text, images := reader.TextAndImages(blocks)
	switch text = reader.Unwrap(text, "system-reminder", "system-notification"); {
	case text == "Request interrupted by user" || text == "Request cancelled by user":
		chat.End(replay.Stopped)
	case text != "" || len(images) > 0:
		s.tell(chat, "")
		chat.Prompt(id, text, images)
	}
}

func (s *session) end(chat *reader.Chat, reason string) {
	ending, isKnown := map[string]replay.Ending{
		"completed": replay.Clean, "cancelled": replay.Stopped, "permission_rejected": replay.Stopped, "process_exit": replay.Orphaned,
	}[reason]
	if isKnown {
		s.tell(chat, "")
		chat.End(ending)
		return
	}
	cause, _, _ := strings.Cut(s.Notice, "\n\n")
	chat.Fail(cmp.Or(cause, strings.ReplaceAll(reason, "_", " ")))
	s.Notice = ""
}
