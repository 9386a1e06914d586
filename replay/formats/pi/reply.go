package pi

import (
	"cmp"
	"strconv"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/kit"
)

func (e *entry) reply(m *message) {
	e.spend(m)
	for _, b := range m.blocks() {
		switch {
		case b.kind == "toolCall":
			e.call(b)
		case b.kind != "text" && b.kind != "thinking":
			e.out.Unknown(b.raw)
		case strings.TrimSpace(b.text) == "":
		case b.kind == "text":
			e.emit(replay.Event{Kind: replay.Message, Text: b.text, Final: strings.Contains(b.signature, `"final_answer"`)})
		default:
			e.emit(replay.Event{Kind: replay.Thinking, Text: b.text})
		}
	}
	end := replay.Event{Kind: replay.End}
	switch m.stopReason {
	case "stop":
		end.Ending = replay.Clean
	case "aborted":
		end.Ending = replay.Stopped
	case "length":
		end.Ending, end.Text = replay.Errored, "The reply reached the output limit."
	case "error":
		end.Ending, end.Text = replay.Errored, kit.ErrorText(cmp.Or(m.failure, "The request failed."))
	}
	if e.Busy = end.Ending == ""; !e.Busy {
		e.emit(end)
	}
}

func (e *entry) spend(m *message) {
	usage := &replay.Usage{Model: m.model}
	for key, value := range m.usage.ForEach {
		switch key.Str {
		case "input":
			usage.Tokens.Input = value.Int()
		case "output":
			usage.Tokens.Output = value.Int()
		case "cacheRead":
			usage.Tokens.CacheRead = value.Int()
		case "cacheWrite":
			usage.Tokens.CacheWrite = value.Int()
		case "cost":
			usage.USD = value.Get("total").Float()
		}
	}
	if usage.Tokens.Total() == 0 {
		return
	}
	event := replay.Event{Kind: replay.Spent, Usage: usage}
	// A fork copies entries with their ids and times. An id alone is too short to be unique.
	if e.at != 0 {
		event.ID = "pi:" + e.id + ":" + strconv.FormatInt(e.at, 36) + ":" + m.sentAt.Raw
	}
	e.emit(event)
}
