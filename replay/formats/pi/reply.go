package pi

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

var counts = reader.Counts{Input: "input", Output: "output", CacheRead: "cacheRead", CacheWrite: "cacheWrite", OfThatHour: "cacheWrite1h"}

func (e *entry) reply(m *message) {
	if m.model != "" && m.model != e.Model {
		e.Model = strings.Clone(m.model)
	}
	e.spend(m)
	for _, b := range e.out.Blocks(m.content) {
		switch {
		case b.Type == "toolCall":
			e.call(b)
		case b.Type != "text" && b.Type != "thinking":
			e.out.Unknown(b.Raw)
		case strings.TrimSpace(b.Text) == "":
		case b.Type == "text":
			final := strings.Contains(gjson.Get(b.Raw, "textSignature").Str, `"final_answer"`)
			e.emit(replay.Event{Kind: replay.Message, Text: b.Text, Final: final})
		default:
			e.emit(replay.Event{Kind: replay.Thinking, Text: b.Text})
		}
	}
	end := replay.Event{Kind: replay.End}
	switch m.stopReason {
	case "stop":
		end.Ending = replay.Clean
	case "aborted":
		end.Ending = replay.Stopped
	case "length":
		end.Ending, end.Text = replay.Errored, reader.OutputLimit
	case "error":
		end.Ending, end.Text = replay.Errored, reader.ErrorText(cmp.Or(m.failure, reader.RequestFailed))
	}
	if e.Busy = end.Ending == ""; !e.Busy {
		e.emit(end)
	}
}

// spend reads the usage of a reply, a summary, a tool that asked a model, or an entry of its own.
func (e *entry) spend(m *message) {
	usage := &replay.Usage{Model: cmp.Or(m.model, e.Model), Tokens: counts.Read(m.usage), USD: m.usage.Get("cost.total").Float()}
	if usage.Tokens.Total() == 0 && usage.USD == 0 {
		return
	}
	event := replay.Event{Kind: replay.Spent, Usage: usage}
	// A fork copies entries with their ids and times. An id alone is too short to be unique.
	if e.at != 0 {
		event.ID = "pi:" + e.id + ":" + strconv.FormatInt(e.at, 36) + ":" + m.sentAt.Raw
	}
	e.emit(event)
}
