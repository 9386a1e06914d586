package claudeai

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

var tools = reader.WithUsual(reader.Shapes{
	"bash_tool":                   {Kind: replay.ToolRun, Target: "command", Purpose: "description"},
	"repl":                        {Kind: replay.ToolRun, Target: "code"},
	"view":                        {Kind: replay.ToolRead, Target: "path", Purpose: "description"},
	"create_file":                 {Kind: replay.ToolEdit, Target: "path", Purpose: "description"},
	"str_replace":                 {Kind: replay.ToolEdit, Target: "path", Purpose: "description"},
	"artifacts":                   {Kind: replay.ToolEdit, Target: "id", Purpose: "title"},
	"launch_extended_search_task": {Kind: replay.ToolWeb, Target: "command"},
	"conversation_search":         {Kind: replay.ToolSearch, Target: "query"},
	"project_knowledge_search":    {Kind: replay.ToolSearch, Target: "query"},
})

// call numbers the calls that have no id, as in most exports.
func (c *conversation) call(id string, at int64, tool *replay.Tool) string {
	c.calls++
	id = cmp.Or(id, "call-"+strconv.Itoa(c.calls))
	c.Emit(replay.Event{Kind: replay.Call, ID: id, At: at, Tool: tool})
	return id
}

func (c *conversation) result(block gjson.Result, at int64) {
	name := block.Get("name").Str
	if len(c.awaited) == 0 {
		c.awaited = []string{c.call("", at, tools.Tool(name, gjson.Result{}))}
	}
	i := max(slices.Index(c.awaited, block.Get("tool_use_id").Str), 0)
	result := replay.Event{Kind: replay.Result, ID: c.awaited[i], At: at, Outcome: &replay.Outcome{Failed: block.Get("is_error").Bool()}}
	c.awaited = slices.Delete(c.awaited, i, i+1)
	var parts []string
	for _, part := range block.Get("content").Array() {
		text := strings.TrimSpace(part.Get("title").Str + "\n" + part.Get("url").Str + "\n" + part.Get("text").Str)
		parts = append(parts, cmp.Or(text, part.String()))
	}
	result.Text = strings.Join(parts, "\n\n")
	if report := gjson.Parse(result.Text); name == "bash_tool" && report.Get("returncode").Exists() {
		result.Text, result.Outcome.ExitCode = report.Get("stdout").Str+report.Get("stderr").Str, int(report.Get("returncode").Int())
		result.Outcome.Failed = result.Outcome.Failed || result.Outcome.ExitCode != 0
	}
	c.Emit(result)
}
