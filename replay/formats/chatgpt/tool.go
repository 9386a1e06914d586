package chatgpt

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// kinds goes by the part of a tool's name before the dot.
var kinds = map[string]replay.ToolKind{
	"python": replay.ToolRun, "python_user_visible": replay.ToolRun, "container": replay.ToolRun,
	"web": replay.ToolWeb, "browser": replay.ToolWeb,
	"file_search": replay.ToolSearch, "myfiles_browser": replay.ToolSearch,
}

// call gathers the tool messages that answer it, which can be several.
type call struct {
	id, family string
	answered   bool
	failed     bool
}

func familyOf(name string) string {
	family, _, _ := strings.Cut(name, ".")
	return family
}

func (c *conversation) startCall(id, name, input string, at int64) {
	c.call = &call{id: id, family: familyOf(name)}
	tool := toolOf(name, input)
	// The results of most tools are left out of an export, or hidden.
	tool.NoResult = tool.Kind != replay.ToolRun
	c.Emit(replay.Event{Kind: replay.Call, ID: id, At: at, Tool: tool})
}

func toolOf(name, input string) *replay.Tool {
	tool := &replay.Tool{Name: name, Kind: cmp.Or(kinds[familyOf(name)], replay.ToolOther)}
	arguments := gjson.Parse(input)
	switch {
	case !arguments.IsObject() || strings.HasPrefix(name, "python"):
		tool.Target = input
	case name == "canmore.create_textdoc":
		return reader.Shape{Kind: replay.ToolEdit, Target: "name"}.Tool(name, arguments)
	default:
		var command []string
		for _, word := range arguments.Get("cmd").Array() {
			command = append(command, word.Str)
		}
		tool.Target = cmp.Or(strings.Join(command, " "),
			reader.First(arguments, "search_query.0.q", "open.0.ref_id", "queries.0", "query", "prompt"))
		tool.Input = input
	}
	return tool
}

func (c *conversation) result(id string, message gjson.Result, at int64) {
	name, content := message.Get("author.name").Str, message.Get("content")
	text := strings.TrimSpace(strings.ReplaceAll(textOf(content), "<<ImageDisplayed>>", imageMark))
	if url := content.Get("url").Str; url != "" {
		text = url + "\n" + text
	}
	if c.call == nil || c.call.answered && c.call.family != familyOf(name) {
		// The first reasoning models gave their thoughts as a nameless tool's.
		if message.Get("metadata.finished_text").Exists() {
			c.Emit(replay.Event{Kind: replay.Thinking, At: at, Text: text})
			return
		}
		if text == "" {
			return
		}
		c.startCall(id, name, "", at)
	}
	status := message.Get("metadata.aggregate_result.status").Str
	c.call.failed = c.call.failed || content.Get("content_type").Str == "system_error" || strings.HasPrefix(status, "failed")
	result := replay.Event{Kind: replay.Result, ID: c.call.id, At: at, Text: text, Outcome: &replay.Outcome{Failed: c.call.failed}}
	if c.call.answered {
		result.Join, result.Text = replay.Append, "\n\n"+text
	}
	c.call.answered = true
	c.Emit(result)
	// A picture is often the whole answer.
	if content.Get("parts.0.metadata.dalle").IsObject() || content.Get("parts.0.metadata.generation").IsObject() {
		c.Emit(replay.Event{Kind: replay.Message, At: at, Text: "[Generated image]"})
	}
}
