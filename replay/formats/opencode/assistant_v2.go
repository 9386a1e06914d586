package opencode

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// asides start the pieces of a result that tell the model what its metadata tells us.
var asides = []string{"Exited with code ", "You will be notified automatically "}

func (s *session) assistantV2(m message) {
	s.announce(replay.Facts{Model: m.model()})
	// A reply that is under way, or that failed, may have no part yet.
	if m.info.Get("finish").Exists() && !m.info.Get("error").IsObject() {
		s.Out.Expect("content", len(m.parts) > 0 || m.info.Get("content").Exists())
	}
	var r reply
	for i, part := range m.parts {
		at := cmp.Or(reader.Time(part.Get("time.created")), m.created())
		if part.Get("type").Str == "tool" {
			s.call(m.callID(i), at, part.Get("name").Str, s.stateV2(part), &r)
		} else {
			s.part(part, "", at, &r)
		}
	}
	completed := reader.Time(m.info.Get("time.completed"))
	if retry := m.info.Get("retry.error"); retry.IsObject() && completed == 0 {
		s.Emit(replay.Event{Kind: replay.Note, At: m.created(), Text: "Retrying: " + errorText(retry)})
	}
	s.spend(m, nil)
	ending, cause := r.ending(m.info)
	s.busyUntil, s.unfinished, s.ended = completed, completed == 0, ending != "" && ending != replay.Likely
	if ending != "" {
		s.Emit(replay.Event{Kind: replay.End, At: completed, Ending: ending, Text: cause})
		s.busyUntil = 0
	}
	s.Out.Touch(s.Head, completed)
}

func (s *session) stateV2(part gjson.Result) callState {
	state := part.Get("state")
	c := callState{
		status: state.Get("status").Str, failure: errorText(state.Get("error")),
		input: state.Get("input"), metadata: state.Get("metadata"), endedAt: reader.Time(part.Get("time.completed")),
	}
	var texts []string
	for i, piece := range state.Get("content").Array() {
		c.images = s.appendPicture(c.images, piece)
		if text := piece.Get("text").Str; text != "" && (i == 0 || !reader.StartsWithAny(text, asides)) {
			texts = append(texts, text)
		}
	}
	c.output = strings.Join(texts, "\n")
	if c.metadata.Get("status").Str == "running" {
		// The other lines are instructions.
		c.output, _, _ = strings.Cut(c.output, "\n")
	}
	return c
}
