package atif

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// step is one step, split in a single pass over its members.
type step struct {
	raw, id, source, model string
	text, reasoning        string
	images                 []replay.Image
	at                     int64
	copied, last           bool
	message                gjson.Result
	calls, results         []gjson.Result
	metrics, extra         gjson.Result
}

func split(value gjson.Result, last bool) step {
	s := step{raw: value.Raw, last: last}
	for key, value := range value.ForEach {
		switch key.Str {
		case "step_id":
			s.id = value.String()
		case "source":
			s.source = value.Str
		case "model_name":
			s.model = value.Str
		case "message":
			s.text, s.images = contentOf(value)
			s.message = value
		case "reasoning_content":
			s.reasoning = value.Str
		case "timestamp":
			s.at = timeOf(value)
		case "is_copied_context":
			s.copied = value.Bool()
		case "tool_calls":
			s.calls = value.Array()
		case "observation":
			s.results = value.Get("results").Array()
		case "metrics":
			s.metrics = value
		case "extra":
			s.extra = value
		}
	}
	return s
}

// timeOf takes a time with no zone, as Python writes them, for UTC.
func timeOf(value gjson.Result) int64 {
	return cmp.Or(reader.Time(value), reader.Time(gjson.Result{Type: gjson.String, Str: value.Str + "Z"}))
}

// contentOf reads a string or a list of parts. A picture in another file is only named.
func contentOf(content gjson.Result) (string, []replay.Image) {
	if !content.IsArray() {
		return content.String(), nil
	}
	var texts []string
	var images []replay.Image
	for _, part := range content.ForEach {
		switch path := part.Get("source.path").Str; {
		case strings.HasPrefix(path, "data:"):
			images = reader.AppendImage(images, path)
		case path != "":
			texts = append(texts, "["+part.Get("type").Str+": "+path+"]")
		default:
			texts = append(texts, cmp.Or(part.Get("text").Str, part.Str))
		}
	}
	return strings.Join(texts, "\n\n"), images
}

func (s *session) step(st step) {
	if st.copied {
		s.copied, s.continues = append(s.copied, st), true
		return
	}
	s.At = st.at
	if s.Out.Expect("message", st.message.Exists() || len(st.calls)+len(st.results) > 0); st.message.Exists() {
		s.Out.ExpectContent(st.message)
	}
	s.recap(st.source == "user")
	switch st.source {
	case "user":
		s.prompt(st)
	case "agent":
		s.agentStep(st)
	case "system":
		s.systemStep(st)
	default:
		s.Out.Unknown(st.raw)
	}
	s.spendStep(st)
}

func (s *session) prompt(st step) {
	text := typed(st.text)
	if text == "" && len(st.images) == 0 {
		return
	}
	event := replay.Event{Kind: replay.Prompt, Text: text, Images: st.images}
	if st.id != "" {
		event.ID = "step-" + st.id
	}
	s.worked = false
	s.Emit(event)
}

// recap shows copied steps as one compaction. If the agent goes straight on, the first copied prompt is its task.
func (s *session) recap(promptFollows bool) {
	if len(s.copied) == 0 {
		return
	}
	task := slices.IndexFunc(s.copied, func(st step) bool { return st.source == "user" })
	var texts []string
	for i, st := range s.copied {
		if i == task && !promptFollows && !s.worked {
			s.prompt(st)
		} else if st.source != "system" {
			texts = append(texts, st.text)
		}
	}
	s.copied = nil
	s.Emit(replay.Event{Kind: replay.Compaction, Text: strings.Join(texts, "\n\n")})
}

// systemStep shows only what the harness did. Its instructions to the model are kept raw.
func (s *session) systemStep(st step) {
	for _, result := range st.results {
		for _, reference := range result.Get("subagent_trajectory_ref").Array() {
			id := s.subagentID(reference)
			target := reader.First(reference, "extra.summary", "trajectory_path", "trajectory_id", "session_id")
			s.Emit(replay.Event{Kind: replay.Call, ID: id, Tool: &replay.Tool{Name: "Subagent", Kind: replay.ToolSubagent, Target: target}})
			s.Emit(replay.Event{Kind: replay.Result, ID: id, Outcome: &replay.Outcome{Subagent: id}})
		}
	}
	if st.extra.Get("context_management").Exists() || strings.HasPrefix(st.text, "Performed context summarization") {
		s.Emit(replay.Event{Kind: replay.Compaction, Text: st.text})
	}
}

func (s *session) subagentID(reference gjson.Result) string {
	name := reader.First(reference, "trajectory_id", "session_id")
	if path := reference.Get("trajectory_path").Str; path != "" {
		name = reader.Stem(path)
	}
	return subagentHead(s.top(), name).ID
}
