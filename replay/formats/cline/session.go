package cline

import (
	"cmp"
	"io"
	"path/filepath"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

const (
	newestVersion = 1
	finishingTool = "submit_and_exit"
)

var counts = reader.Counts{
	Input: "inputTokens", Output: "outputTokens", CacheRead: "cacheReadTokens", CacheWrite: "cacheWriteTokens", InputHasCache: true,
}

type session struct {
	reader.Chat
	model string
	spent replay.Usage
	// said is the turn's newest message, which the finishing call may repeat.
	said string
	// finishing is the id of that call, and aborted says that the user has just stopped a command.
	finishing string
	aborted   bool
}

func readSession(path string, body io.Reader, out *reader.Out) error {
	about, messages, err := reader.Gather(body, out, "messages", "sessionId", "origin", "version")
	if err != nil || len(messages) == 0 {
		return cmp.Or(err, reader.ErrEmpty)
	}
	id, parent := about.Text("sessionId"), about.Get("origin").Get("parentThreadId").Str
	// A subagent's id starts with that of the session at the top.
	if top, _, isChild := strings.Cut(id, "__"); isChild {
		parent = top
	}
	s := &session{Chat: reader.Chat{Head: reader.NewHead(agent, agentName, id, parent), Out: out, Tool: sessionTool}}
	s.Refine = s.refine
	manifest := out.SideJSON(s.Head, filepath.Dir(path), strings.TrimSuffix(filepath.Base(path), messagesSuffix)+".json")
	s.About(replay.Facts{Title: manifest.Get("metadata.title").Str, TitleRank: replay.TitleSummarised, Dir: manifest.Get("cwd").Str})
	out.ExpectVersion(about.Get("version"), newestVersion)
	for _, message := range messages {
		s.message(message)
	}
	// The session's own total also has the replies that were thrown away and asked for again.
	total := manifest.Get("metadata.usage")
	s.Spend(id, replay.Usage{Model: s.model, Summed: true, Tokens: reader.Beyond(counts.Read(total), s.spent.Tokens)})
	return out.Err()
}

func (s *session) message(message reader.Object) {
	s.At = cmp.Or(reader.Time(message.Get("ts")), s.At)
	blocks, metadata := s.Out.Blocks(message.Get("content")), message.Get("metadata")
	switch role := message.Text("role"); {
	case metadata.Get("displayRole").Str == "error":
		s.Fail(reader.JoinText(blocks))
	case metadata.Get("displayOnly").Bool():
		s.Say(replay.Note, reader.JoinText(blocks))
	case role == "assistant":
		s.reply(message, blocks)
	case role != "user":
		s.Out.Unread(role)
	case metadata.Get("userRunSpan").Raw != "0":
		s.input(message.Text("id"), blocks)
	}
}

func (s *session) input(id string, blocks []reader.Block) {
	if len(blocks) == 1 && s.finishing != "" && blocks[0].ID == s.finishing {
		return
	}
	text, images := reader.TextAndImages(s.Results(blocks))
	if s.aborted {
		s.aborted = false
		s.End(replay.Stopped)
	}
	if text == "" && len(images) == 0 {
		return
	}
	event := replay.Event{Kind: replay.Prompt, ID: id, Images: images}
	event.Text, event.Advertised = typed(text)
	s.said = ""
	s.Emit(event)
}

// typed takes a prompt out of its <user_input> or <user_command>.
func typed(text string) (_ string, isCommand bool) {
	opening, rest, _ := strings.Cut(text, ">")
	tag, attributes, _ := strings.Cut(strings.TrimPrefix(opening, "<"), " ")
	end := strings.LastIndex(rest, "</"+tag+">")
	if tag != "user_input" && tag != "user_command" || end < 0 {
		return text, false
	}
	inner, isCommand := typed(rest[:end])
	if _, name, named := strings.Cut(attributes, `slash="`); named {
		name, _, _ = strings.Cut(name, `"`)
		return strings.TrimSpace("/" + name + " " + inner), true
	}
	return inner, isCommand
}

// reply is saved whole, so one that calls nothing has ended its turn.
func (s *session) reply(message reader.Object, blocks []reader.Block) {
	s.model = cmp.Or(message.Get("modelInfo").Get("id").Str, s.model)
	metrics := message.Get("metrics")
	usage := replay.Usage{Model: s.model, Tokens: counts.Read(metrics), USD: metrics.Get("cost").Num}
	s.spent.Tokens.Add(usage.Tokens)
	// A fork copies messages with their ids and times.
	s.Spend(agent+message.Text("id")+string(message.Raw("ts")), usage)

	var summary string
	if last := len(blocks) - 1; last >= 0 && blocks[last].Name == finishingTool {
		s.finishing, summary, blocks = blocks[last].ID, blocks[last].Input.Get("summary").Str, blocks[:last]
	}
	calls := s.Reply(blocks)
	if last := len(blocks) - 1; last >= 0 {
		s.said = blocks[last].Text
	}
	if strings.TrimSpace(summary) != strings.TrimSpace(s.said) {
		s.Say(replay.Message, summary)
	}
	if !calls {
		s.End(replay.Clean)
	}
}
