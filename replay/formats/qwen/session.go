package qwen

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

var counts = reader.Counts{
	Input: "promptTokenCount", Output: "candidatesTokenCount", CacheRead: "cachedContentTokenCount", InputHasCache: true,
}

type session struct {
	Head   *replay.Head
	Trail  reader.Trail
	Branch string
	// Busy says that the agent owes a reply.
	Busy bool
	// Failures holds the causes of the failed requests that are still to come, by the record that each followed.
	Failures map[string]string

	path string
}

// record is one line, being read.
type record struct {
	*session
	reader.Object
	chat reader.Chat
}

// Record implements reader.Lines.
func (s *session) Record(line gjson.Result, out *reader.Out) {
	r := record{session: s, Object: reader.Split(line)}
	r.chat = reader.Chat{Head: s.Head, Out: out, At: reader.Time(r.Get("timestamp")), Tool: tools.Tool}
	if s.Head == nil {
		r.begin()
	}
	out.Touch(s.Head, r.chat.At)
	if branch := r.Text("gitBranch"); branch != "" && branch != s.Branch {
		s.Branch = strings.Clone(branch)
		r.chat.About(replay.Facts{Branch: branch})
	}
	switch r.Text("type") {
	case "user":
		r.prompt()
	case "assistant":
		r.reply()
	case "tool_result":
		r.results()
	case "system":
		r.system(r.Get("systemPayload"))
	default:
		out.Unknown(line.Raw)
	}
	id := r.Text("uuid")
	s.Trail.Mark(id, s.Trail.Current)
	if cause, failed := s.Failures[id]; failed {
		delete(s.Failures, id)
		r.fail(cause)
	}
}

func (r *record) begin() {
	id, folder, name := cmp.Or(r.Text("sessionId"), reader.Stem(r.path)), filepath.Dir(r.path), reader.Stem(r.path)
	if subagent := r.Text("agentId"); subagent != "" && r.Raw("isSidechain") == "true" {
		r.Head = reader.NewHead(agent, "Qwen Code", subagent, id)
		r.Head.CallID = strings.Clone(r.chat.Out.SideJSON(r.Head, folder, name+".meta.json").Get("toolUseId").Str)
	} else {
		r.Head = reader.NewHead(agent, "Qwen Code", id, "")
		telemetry, _ := r.chat.Out.SideFile(r.Head, folder, name+telemetrySuffix)
		r.Failures = failuresIn(telemetry)
	}
	r.chat.Head = r.Head
	r.chat.About(replay.Facts{Dir: r.Text("cwd")})
}

// parts splits the record's message.
func (r *record) parts() (parts []reader.Object) {
	list := r.Raw("message").Fields().Raw("parts")
	r.chat.Out.Expect("parts", list != "")
	for _, part := range list.Items() {
		parts = append(parts, part.Fields())
	}
	return parts
}

func textAndImages(parts []reader.Object) (text string, images []replay.Image) {
	var texts []string
	for _, part := range parts {
		if text := part.Text("text"); text != "" {
			texts = append(texts, text)
		}
		if inline := part.Raw("inlineData").Fields(); strings.HasPrefix(inline.Text("mimeType"), "image/") {
			images = reader.AppendImage(images, inline.Text("data"))
		}
	}
	return strings.Join(texts, "\n\n"), images
}

var wakers = map[string]string{
	"notification": "Background task", "cron": "Schedule", "goal_runtime": "Goal",
	"agent_mention": "Another agent", "agent_message": "Another agent",
}

func (r *record) prompt() {
	text, images := textAndImages(r.parts())
	payload, subtype := r.Get("systemPayload"), r.Text("subtype")
	shown := payload.Get("displayText").Str
	event := replay.Event{Kind: replay.Prompt, Text: cmp.Or(shown, reader.Unwrap(text, "system-reminder")), Images: images}
	if source, wakes := wakers[subtype]; wakes {
		result, _ := reader.Tagged(text, "result")
		event = reader.Task(source, cmp.Or(shown, replay.Label(text)), result)
		event.Task.Status, event.Task.CallID = payload.Get("backgroundTask.status").Str, payload.Get("backgroundTask.toolUseId").Str
	}
	event.MidTurn = r.Busy && (subtype == "mid_turn_user_message" || event.Kind == replay.Task)
	r.open(event)
	r.Busy = true
}

func (r *record) open(event replay.Event) {
	if event.ID = r.Text("uuid"); !event.MidTurn {
		r.Trail.Open(event.ID)
	}
	r.chat.Emit(event)
}

func (r *record) reply() {
	usage := r.Get("usageMetadata")
	tokens := counts.Read(usage)
	// Providers differ in whether the reply's count includes its thinking. The total does.
	tokens.Output += max(usage.Get("totalTokenCount").Int()-tokens.Total(), 0)
	r.chat.Spend(r.Text("uuid"), replay.Usage{Model: r.Text("model"), Tokens: tokens})
	r.Busy = false
	for _, part := range r.parts() {
		switch call := part.Raw("functionCall").Fields(); {
		case call != nil:
			r.Busy = true
			r.chat.Call(call.Text("id"), call.Text("name"), call.Get("args"))
		case part.Raw("thought") == "true":
			r.chat.Say(replay.Thinking, part.Text("text"))
		default:
			r.chat.Out.Expect("text", part.Has("text") || part.Has("inlineData") || part.Has("thoughtSignature"))
			r.chat.Say(replay.Message, part.Text("text"))
		}
	}
	if !r.Busy {
		r.chat.End(replay.Clean)
	}
}
