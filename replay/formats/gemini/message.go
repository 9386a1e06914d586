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
	update, patch                             gjson.Result
}

func splitMessage(record gjson.Result) *message {
	o := reader.Split(record)
	return &message{
		raw: record.Raw, id: o.Text("id"), kind: o.Text("type"), model: o.Text("model"), at: reader.Time(o.Get("timestamp")),
		content: o.Get("content"), display: o.Get("displayContent"), thoughts: o.Get("thoughts"),
		calls: o.Get("toolCalls"), tokens: o.Get("tokens"),
		session: o.Text("sessionId"), rewindTo: o.Text("$rewindTo"), update: o.Get("$set"), patch: o.Get("$patch"),
	}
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
		for key, value := range reader.Members(part.Raw) {
			switch key {
			case "text":
				text = value.Text()
			case "thought":
				thought = value.Parse().Bool()
			case "functionCall":
				p.calls = append(p.calls, value.Parse())
			case "functionResponse":
				p.responses = append(p.responses, value.Parse())
			case "inlineData":
				if strings.HasPrefix(value.Parse().Get("mimeType").Str, "image/") {
					p.images = reader.AppendImage(p.images, value.Parse().Get("data").Str)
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
