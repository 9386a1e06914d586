package chatgpt

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// An export names pictures and keeps their bytes in other files.
const imageMark = "[Image]"

func (c *conversation) message(node reader.Node) {
	message := node.Message
	at := reader.Time(message.Get("create_time"))
	role := message.Get("author.role").Str
	if !message.IsObject() || !node.Opens && (node.Hidden || role == "user") {
		return
	}
	if content := message.Get("content"); !content.Exists() || content.Get("content_type").Str == "text" {
		c.Out.Expect("parts", content.Get("parts").Exists())
	}
	switch {
	case node.Opens:
		c.call = nil
		c.Emit(replay.Event{Kind: replay.Prompt, ID: node.ID, At: at, Text: typed(message)})
	case role == "assistant":
		c.assistant(node.ID, message, at)
	case role == "tool":
		c.result(node.ID, message, at)
	default:
		c.Out.Unknown(message.Raw)
	}
}

func typed(message gjson.Result) string {
	text := textOf(message.Get("content"))
	for _, file := range message.Get("metadata.attachments").Array() {
		if !strings.HasPrefix(reader.First(file, "mime_type", "mimeType"), "image/") {
			text += "\n\n" + reader.Attached(file.Get("name").Str)
		}
	}
	return strings.TrimPrefix(text, "\n\n")
}

func textOf(content gjson.Result) string {
	var parts []string
	for _, part := range content.Get("parts").Array() {
		if text := cmp.Or(part.Str, part.Get("text").Str); text != "" {
			parts = append(parts, text)
		} else if part.Get("content_type").Str == "image_asset_pointer" {
			parts = append(parts, imageMark)
		}
	}
	return cmp.Or(strings.Join(parts, "\n\n"), reader.First(content, "text", "result"))
}

func (c *conversation) assistant(id string, message gjson.Result, at int64) {
	content, metadata := message.Get("content"), message.Get("metadata")
	c.UseModel(&c.model, metadata.Get("model_slug").Str)
	switch kind, recipient := content.Get("content_type").Str, cmp.Or(message.Get("recipient").Str, "all"); {
	case recipient != "all":
		c.startCall(id, recipient, textOf(content), at)
	case kind == "thoughts":
		for _, thought := range content.Get("thoughts").Array() {
			text := strings.TrimSpace(thought.Get("summary").Str + "\n\n" + thought.Get("content").Str)
			c.Emit(replay.Event{Kind: replay.Thinking, At: at, Text: text})
		}
	case kind == "reasoning_recap":
		c.Emit(replay.Event{Kind: replay.Thinking, At: at, Text: content.Get("content").Str})
	case kind == "text", kind == "multimodal_text":
		c.call = nil
		c.Emit(replay.Event{Kind: replay.Message, At: at, Text: cited(textOf(content), metadata)})
	case kind == "code":
		c.Emit(replay.Event{Kind: replay.Message, At: at, Text: "````\n" + textOf(content) + "\n````"})
	default:
		c.Out.Unknown(message.Raw)
	}
	switch finish := metadata.Get("finish_details.type").Str; {
	case finish == "interrupted":
		c.Emit(replay.Event{Kind: replay.End, At: at, Ending: replay.Stopped})
	case finish == "max_tokens":
		c.Emit(replay.Event{Kind: replay.End, At: at, Ending: replay.Errored, Text: reader.OutputLimit})
	case message.Get("end_turn").Bool():
		c.Emit(replay.Event{Kind: replay.End, At: at, Ending: replay.Clean})
	}
}
