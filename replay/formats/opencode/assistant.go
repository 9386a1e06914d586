package opencode

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

var limits = map[string]string{
	"length":         reader.OutputLimit,
	"content-filter": "The provider's content filter stopped the reply.",
	"error":          "The provider reported an error.",
}

// reply is what a message's parts say about how it ended.
type reply struct {
	called, refused bool
	steps           []gjson.Result
}

func (s *session) assistant(m message) {
	completed := reader.Time(m.info.Get("time.completed"))
	s.busyUntil, s.unfinished = completed, completed == 0 && !m.info.Get("error").IsObject() && m.info.Get("finish").Str != "stop"
	if s.shell != nil {
		s.userCommand(m)
		return
	}
	s.announce(replay.Facts{Dir: m.info.Get("path.cwd").Str, Model: m.model()})
	if m.info.Get("summary").Type == gjson.True {
		s.compaction(m)
		return
	}
	var r reply
	for i, part := range m.parts {
		s.part(part, m.callID(i), cmp.Or(reader.Time(reader.Member(part, "time").Get("start")), m.created()), &r)
	}
	s.spend(m, r.steps)
	if ending, cause := r.ending(m.info); ending != "" {
		s.Emit(replay.Event{Kind: replay.End, At: completed, Ending: ending, Text: cause})
	}
	s.Out.Touch(s.Head, max(completed, m.created()))
}

func (s *session) part(part gjson.Result, id string, at int64, r *reply) {
	switch part.Get("type").Str {
	case "text":
		s.Out.Expect("text", part.Get("text").Exists())
		if !injected(part) {
			s.Emit(replay.Event{Kind: replay.Message, At: at, Text: part.Get("text").Str})
		}
	case "reasoning":
		s.Emit(replay.Event{Kind: replay.Thinking, At: max(at, reader.Time(part.Get("time.end"))), Text: part.Get("text").Str})
	case "file":
		if images := appendImage(nil, part); len(images) > 0 {
			s.Emit(replay.Event{Kind: replay.Message, At: at, Images: images})
		}
	case "tool":
		state := stateV1(reader.Member(part, "state"))
		s.call(id, cmp.Or(state.startedAt, at), part.Get("tool").Str, state, r)
	case "retry":
		s.Emit(replay.Event{Kind: replay.Note, At: at, Text: "Retrying: " + errorText(part.Get("error"))})
	case "step-finish":
		r.steps = append(r.steps, part)
	case "step-start", "snapshot", "patch": // hashes of OpenCode's own snapshots
	default:
		s.Out.Unknown(part.Raw)
	}
}

func (s *session) call(id string, at int64, name string, state callState, r *reply) {
	call := tools.Tool(name, state.input)
	result, returned := s.resultOf(call, state)
	s.Emit(replay.Event{Kind: replay.Call, ID: id, At: at, Tool: call})
	if result.ID = id; returned {
		s.Emit(result)
	}
	r.called, r.refused = true, r.refused || stopsTurn(state.failure)
}

func (r *reply) ending(info gjson.Result) (ending replay.Ending, cause string) {
	finish, failure := info.Get("finish").Str, info.Get("error")
	switch {
	case failure.Get("name").Str == "MessageAbortedError", failure.Get("type").Str == "aborted", r.refused:
		return replay.Stopped, ""
	case failure.IsObject():
		return replay.Errored, errorText(failure)
	case limits[finish] != "":
		return replay.Errored, limits[finish]
	// Some providers say "stop" after calling a tool, and OpenCode goes on.
	case r.called || finish == "tool-calls":
		return "", ""
	case finish == "stop":
		return replay.Clean, ""
	case info.Get("time.completed").Exists():
		return replay.Likely, ""
	}
	return "", ""
}

func errorText(failure gjson.Result) string {
	if failure.Get("name").Str == "MessageOutputLengthError" {
		return limits["length"]
	}
	return reader.First(failure, "data.message", "message", "name", "type")
}

func (s *session) compaction(m message) {
	var summary []string
	for _, part := range m.parts {
		if part.Get("type").Str == "text" {
			summary = append(summary, part.Get("text").Str)
		}
	}
	event := replay.Event{Kind: replay.Compaction, At: m.created(), Text: strings.Join(summary, "\n\n")}
	if failure := m.info.Get("error"); failure.IsObject() {
		event.Kind, event.Text = replay.Note, "Compaction failed: "+errorText(failure)
	}
	s.Emit(event)
	s.spend(m, nil)
}

func (s *session) userCommand(m message) {
	opener := *s.shell
	s.shell = nil
	for _, part := range m.parts {
		state := part.Get("state")
		if opener.Text = state.Get("input.command").Str; opener.Text == "" {
			s.Out.Unknown(part.Raw)
			continue
		}
		s.open(opener)
		if output, returned := s.resultOf(&replay.Tool{Kind: replay.ToolRun}, stateV1(state)); returned {
			output.Kind = replay.Output
			s.Emit(output)
		}
	}
}
