package zed

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

type thread struct {
	reader.Chat
	model string
	// usage holds a count for each prompt, by its id, and spent adds up those that have been counted.
	usage reader.Object
	spent replay.Tokens
}

func readRows(_ string, rows []reader.KeptRow, out *reader.Out) {
	var listed, rest reader.KeptRow
	for _, row := range rows {
		switch row.Table {
		case threadsTable:
			listed = row
		case threadRow:
			rest = row
		}
	}
	details := reader.Inner(rest.Get("value"))
	parent := cmp.Or(listed.Text("parent_id"), details.Get("subagent_context.parent_thread_id").Str)
	head := reader.NewHead(agent, "Zed", listed.Text("id"), parent)
	t := &thread{
		Chat:  reader.Chat{Head: head, Out: out, Tool: tools.Tool, At: reader.Time(listed.Get("created_at"))},
		model: details.Get("model.model").Str, usage: reader.Split(details.Get("request_token_usage")),
	}
	folder, _, _ := strings.Cut(listed.Text("folder_paths"), "\n")
	t.About(replay.Facts{Title: listed.Text("summary"), Dir: cmp.Or(folder, rest.Text("folder")), Branch: rest.Text("branch"), Model: t.model})
	// Messages have no times.
	t.At = 0
	for _, row := range rows {
		if row.Table == messageRow {
			t.message(row.JSON("value", out))
		}
	}
	t.At = reader.Time(listed.Get("updated_at"))
	t.spendRest(reader.AnthropicCounts.Read(details.Get("cumulative_token_usage")))
	out.Touch(head, t.At)
}

func (t *thread) message(message gjson.Result) {
	switch kind, value := variant(reader.Raw(message.Raw)); {
	case kind == "User":
		t.prompt(value.Fields())
	case kind == "Agent":
		t.reply(value.Fields())
	case kind == "Compaction":
		t.Emit(replay.Event{Kind: replay.Compaction, Text: value.Fields().Text("Summary")})
	case kind == "Resume", !message.Exists():
	case message.Get("role").Exists():
		t.oldMessage(reader.Split(message))
	default:
		t.Out.Unread(kind)
	}
}

// variant splits a value of one of Rust's enums, which is a name alone or an object of one member.
func variant(value reader.Raw) (name string, content reader.Raw) {
	for name, content := range reader.Members(string(value)) {
		return name, content
	}
	return value.Text(), ""
}

func (t *thread) prompt(message reader.Object) {
	t.Out.Expect("content", message.Has("content"))
	text, images := t.content(message.Raw("content").Items())
	id := message.Text("id")
	t.Prompt(id, text, images)
	tokens := reader.AnthropicCounts.Read(t.usage.Get(id))
	t.spent.Add(tokens)
	t.Spend(t.Head.ID+id, replay.Usage{Model: t.model, Tokens: tokens})
}

// content names what is mentioned, and leaves out the copy of it that the model was sent.
func (t *thread) content(parts []reader.Raw) (text string, images []replay.Image) {
	var texts []string
	for _, part := range parts {
		switch kind, value := variant(part); kind {
		case "Text":
			texts = append(texts, value.Text())
		case "Mention":
			uri := value.Fields().Get("uri")
			texts = append(texts, "@"+reader.FromURI(cmp.Or(uri.Str, reader.First(uri, "*.abs_path", "*.name", "*.url"))))
		case "Image":
			images = reader.AppendImage(images, value.Fields().Text("source"))
		default:
			t.Out.Unread(kind)
		}
	}
	return strings.Join(texts, ""), images
}

func (t *thread) reply(message reader.Object) {
	t.Out.Expect("content", message.Has("content"))
	var calls []reader.Object
	for _, part := range message.Raw("content").Items() {
		switch kind, value := variant(part); kind {
		case "Text":
			t.Say(replay.Message, value.Text())
		case "Thinking":
			t.Say(replay.Thinking, value.Fields().Text("text"))
		case "ToolUse":
			calls = append(calls, value.Fields())
			t.call(calls[len(calls)-1])
		case "RedactedThinking":
		default:
			t.Out.Unread(kind)
		}
	}
	var results []reader.Raw
	for _, result := range reader.Members(string(message.Raw("tool_results"))) {
		results = append(results, result)
	}
	t.finish(len(calls) > 0, results)
}

// oldMessage reads the form before version 0.3.
func (t *thread) oldMessage(message reader.Object) {
	blocks := t.Out.Blocks(message.Get("segments"))
	switch role, text := message.Text("role"), reader.JoinText(blocks); {
	case role == "assistant":
		t.Reply(slices.DeleteFunc(blocks, func(b reader.Block) bool { return b.Type == "RedactedThinking" }))
		calls := message.Raw("tool_uses").Items()
		for _, call := range calls {
			t.call(call.Fields())
		}
		t.finish(len(calls) > 0, message.Raw("tool_results").Items())
	case role == "user" && text != "" && !message.Get("is_hidden").Bool():
		t.Prompt("m"+string(message.Raw("id")), text, nil)
	default:
		// The first versions put results in a message of the user's.
		t.finish(true, message.Raw("tool_results").Items())
	}
}

// spendRest counts what the thread's total has beyond its prompts' counts, which are each of one call to the model.
func (t *thread) spendRest(total replay.Tokens) {
	t.Spend(t.Head.ID, replay.Usage{Model: t.model, Summed: true, Tokens: reader.Beyond(total, t.spent)})
}
