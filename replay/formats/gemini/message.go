package gemini

import (
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// message is one record, split in a single pass. Only those with an id are messages proper.
type message struct {
	raw, id, kind, model                      string
	at                                        int64
	content, display, thoughts, calls, tokens gjson.Result
	session, rewindTo                         string
	update                                    gjson.Result
}

func splitMessage(record gjson.Result) *message {
	m := &message{raw: record.Raw}
	for key, value := range record.ForEach {
		switch key.Str {
		case "id":
			m.id = value.Str
		case "type":
			m.kind = value.Str
		case "model":
			m.model = value.Str
		case "timestamp":
			m.at = reader.Time(value)
		case "content":
			m.content = value
		case "displayContent":
			m.display = value
		case "thoughts":
			m.thoughts = value
		case "toolCalls":
			m.calls = value
		case "tokens":
			m.tokens = value
		case "sessionId":
			m.session = value.Str
		case "$rewindTo":
			m.rewindTo = value.Str
		case "$set":
			m.update = value
		}
	}
	return m
}

// parts is a message's content, sorted by kind.
type parts struct {
	texts, thoughts  []string
	images           []replay.Image
	calls, responses []gjson.Result
}

// splitParts reads a string, a part, or a list of either.
func splitParts(content gjson.Result) parts {
	var p parts
	for _, part := range content.Array() {
		text, thought := part.Str, false
		for key, value := range part.ForEach {
			switch key.Str {
			case "text":
				text = value.Str
			case "thought":
				thought = value.Bool()
			case "functionCall":
				p.calls = append(p.calls, value)
			case "functionResponse":
				p.responses = append(p.responses, value)
			case "inlineData":
				if strings.HasPrefix(value.Get("mimeType").Str, "image/") {
					p.images = reader.AppendImage(p.images, value.Get("data").Str)
				}
			}
		}
		if thought {
			p.thoughts = append(p.thoughts, text)
		} else if text != "" {
			p.texts = append(p.texts, text)
		}
	}
	return p
}

func (p parts) text() string { return strings.Join(p.texts, "") }
