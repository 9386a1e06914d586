package continuedev

import (
	"cmp"
	"io"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// untitled lists what a session is called until it has a title.
var untitled = []string{"Untitled Session", "New Session"}

type session struct {
	reader.Chat
	id, model string
	facts     replay.Facts
	prompts   int
	// calls holds those that have not come back, by id.
	calls   map[string]*replay.Tool
	counted replay.Tokens
	total   gjson.Result
}

func readSession(path string, body io.Reader, out *reader.Out) error {
	s := session{Chat: reader.Chat{Out: out, Tool: tools.Tool}, id: reader.Stem(path), calls: map[string]*replay.Tool{}}
	err := reader.Walk(body, out, []string{"history"}, s.member)
	switch {
	case err != nil:
		return err
	case s.Head == nil:
		return reader.ErrEmpty
	}
	s.About(s.facts)
	// The total also has blank replies and subagents. Its own count of the cache cannot be trusted.
	total := replay.Tokens{Input: s.total.Get("promptTokens").Int() - s.counted.CacheRead, Output: s.total.Get("completionTokens").Int()}
	s.Spend("", replay.Usage{Model: s.model, Tokens: reader.Beyond(total, s.counted), Summed: true, Delegated: true})
	return nil
}

func (s *session) member(key string, value gjson.Result) {
	switch key {
	case "sessionId":
		s.id = value.Str
	case "title":
		if !slices.Contains(untitled, value.Str) {
			s.facts.Title = value.Str
		}
	case "workspaceDirectory":
		s.facts.Dir = reader.FromURI(value.Str)
	case "usage":
		s.total = value
	case "history":
		if s.Head == nil {
			s.Head = reader.NewHead(agent, "Continue", s.id, "")
		}
		s.item(reader.Split(value))
	}
}

func (s *session) item(item reader.Object) {
	message := item.Raw("message").Fields()
	s.Out.Touch(s.Head, 0)
	blocks := s.Out.Blocks(message.Get("content"))
	switch role := message.Text("role"); role {
	case "user":
		s.prompt(blocks)
	case "assistant":
		s.reply(item, message, blocks)
	case "thinking":
		s.Say(replay.Thinking, reader.JoinText(blocks))
	case "tool":
		s.result(message.Text("toolCallId"), "done", reader.JoinText(blocks))
	case "system":
	default:
		s.Out.Unread(role)
	}
	if summary := item.Text("conversationSummary"); summary != "" {
		s.Emit(replay.Event{Kind: replay.Compaction, Text: summary})
	}
}

func (s *session) prompt(blocks []reader.Block) {
	text, images := reader.TextAndImages(blocks)
	for _, block := range blocks {
		if block.Type == "imageUrl" {
			images = reader.AppendImage(images, gjson.Get(block.Raw, "imageUrl.url").Str)
		}
	}
	s.prompts++
	s.Prompt("turn-"+strconv.Itoa(s.prompts), text, images)
}

func (s *session) reply(item, message reader.Object, blocks []reader.Block) {
	usage := message.Get("usage")
	tokens := reader.OpenAICounts.Read(usage)
	s.model = cmp.Or(usage.Get("model").Str, s.model)
	s.counted.Add(tokens)
	s.Spend("", replay.Usage{Model: s.model, Tokens: tokens})
	s.Say(replay.Thinking, item.Get("reasoning").Get("text").Str)
	text := reader.JoinText(blocks)
	// The command line saves a summary as a reply too.
	if text != item.Text("conversationSummary") {
		s.Say(replay.Message, text)
	}
	states := item.Raw("toolCallStates").Items()
	if only := item.Raw("toolCallState"); states == nil && only.Fields() != nil {
		states = []reader.Raw{only}
	}
	for _, state := range states {
		s.call(state.Fields())
	}
	// The editors save a blank reply before they ask the model.
	if len(states) == 0 && text != "" {
		s.End(replay.Clean)
	}
}
