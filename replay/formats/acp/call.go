package acp

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/claudecode"
	"turnfold/replay/formats/reader"
)

var toolKinds = map[string]replay.ToolKind{
	"read": replay.ToolRead, "edit": replay.ToolEdit, "delete": replay.ToolEdit, "move": replay.ToolEdit,
	"search": replay.ToolSearch, "execute": replay.ToolRun, "fetch": replay.ToolWeb,
}

// call holds what updates leave out, and the output so far.
type call struct {
	Name, Kind string `json:",omitempty"`
	// Exact says that the target came from the arguments, which a title must not overwrite.
	Exact            bool           `json:",omitempty"`
	Output, Terminal string         `json:",omitempty"`
	Images           []replay.Image `json:",omitempty"`
	Done, Failed     bool           `json:",omitempty"`
	// Stale says that the call is from an earlier turn, so that its id may be used again.
	Stale bool `json:",omitempty"`
}

type option struct{ Name, Kind string }

func (s step) toolCall(update reader.Object, announces bool) {
	event := replay.Event{Kind: replay.Call, ID: update.Text("toolCallId"), Join: replay.Replace}
	c := s.Calls[event.ID]
	if c == nil || announces && (c.Stale || c.Done) {
		s.work()
		c, event.Join, s.Streaming = &call{}, "", ""
		s.Calls[event.ID] = c
	}
	diffs, blocks := splitContent(update.Raw("content"))
	if event.Tool = c.describe(update, diffs); event.Join == "" || update.Has("title") || update.Has("rawInput") || len(event.Tool.Diffs) > 0 {
		s.emit(event)
	}
	grew := c.collect(update, blocks)
	status := update.Text("status")
	ends := status == "completed" || status == "failed" || status == "cancelled"
	if ends && !c.Done || c.Done && (grew || status == "failed" && !c.Failed) {
		c.Done, c.Failed = true, c.Failed || ends && status != "completed"
		inOutput := gjson.Get(string(update.Raw("rawOutput")), "exit_code").Int()
		exitCode := int(max(inOutput, update.Get("_meta").Get("terminal_exit.exit_code").Int()))
		result := replay.Event{Kind: replay.Result, ID: event.ID, Text: cmp.Or(c.Output, c.Terminal), Images: c.Images}
		if c.Failed || exitCode != 0 {
			result.Outcome = &replay.Outcome{Failed: c.Failed, ExitCode: exitCode}
		}
		s.emit(result)
		c.Output, c.Terminal, c.Images = "", "", nil
	}
}

// describe returns the fields of the call that the update sets.
func (c *call) describe(update reader.Object, diffs []replay.Diff) *replay.Tool {
	c.Name = cmp.Or(reader.First(update.Get("_meta"), "claudeCode.toolName", "goose.toolCall.toolName"), update.Text("name"), c.Name)
	c.Kind = cmp.Or(update.Text("kind"), c.Kind)
	input, title := update.Get("rawInput"), update.Text("title")
	tool := &replay.Tool{}
	switch {
	case update.Get("_meta").Get("claudeCode").Exists() && input.IsObject() && input.Raw != "{}":
		tool = claudecode.Tool(c.Name, input)
	case !c.Exact:
		tool = c.genericTool(input)
		tool.Target = cmp.Or(tool.Target, update.Get("locations").Get("0.path").Str)
	}
	c.Exact = c.Exact || tool.Target != ""
	if !c.Exact {
		tool.Target = title
	}
	if len(diffs) > 0 {
		tool.Diffs, tool.Kind = diffs, replay.ToolEdit
		if !c.Exact {
			tool.Target, c.Exact = diffs[0].Path, true
		}
	}
	return tool
}

func (c *call) genericTool(input gjson.Result) *replay.Tool {
	tool := &replay.Tool{Name: c.Name, Kind: toolKinds[c.Kind]}
	if c.Name == "" && tool.Kind != "" {
		tool.Name = strings.ToUpper(c.Kind[:1]) + c.Kind[1:]
	}
	if plan := input.Get("plan").Str; c.Kind == "switch_mode" && plan != "" {
		return &replay.Tool{Name: cmp.Or(c.Name, "Plan"), Kind: replay.ToolPlan, Body: plan}
	}
	for _, name := range []string{"command", "pattern", "query", "url", "file_path", "path"} {
		if tool.Target = input.Get(name).Str; tool.Target != "" {
			if name == "command" && tool.Kind == "" {
				tool.Kind = replay.ToolRun
			}
			if name == "command" {
				tool.Dir = reader.WorkingFolder(reader.Split(input))
			}
			tool.Input = reader.Rest(input, name)
			return tool
		}
	}
	tool.Input = reader.Rest(input)
	return tool
}

// collect gathers the call's output, and reports whether the update brought any.
func (c *call) collect(update reader.Object, blocks []gjson.Result) bool {
	c.Terminal += reader.First(update.Get("_meta"), "terminal_output_delta.data", "terminal_output.data")
	text, images := contentOf(blocks, "\n")
	text = unfenced(text)
	if text == "" && len(images) == 0 && update.Has("rawOutput") {
		raw := update.Get("rawOutput")
		text = reader.First(raw, "formatted_output", "aggregated_output", "output", "stdout", "content", "0.text")
		if text == "" && !raw.Get("exit_code").Exists() {
			text = raw.String()
		}
	}
	if text == "" && len(images) == 0 {
		return false
	}
	c.Output, c.Images = reader.Unwrap(text, "system-reminder"), images
	return true
}

func (s step) askPermission(params gjson.Result) request {
	toolCall := reader.Split(params.Get("toolCall"))
	asked := request{Call: toolCall.Text("toolCallId"), Options: map[string]option{}}
	// The request repeats its call, with a title and content that are meant for the dialog.
	if c := s.Calls[asked.Call]; c == nil || c.Stale || !c.Exact {
		s.toolCall(toolCall, c == nil || c.Stale)
		s.Calls[asked.Call].Output = ""
	}
	event := replay.Event{Kind: replay.Permission, ID: asked.Call}
	for _, offered := range params.Get("options").Array() {
		asked.Options[offered.Get("optionId").Str] = option{offered.Get("name").Str, offered.Get("kind").Str}
		event.Names = append(event.Names, offered.Get("name").Str)
	}
	s.emit(event)
	return asked
}

// decide records the option taken. With none, the request was cancelled.
func (s step) decide(asked request, optionID string) {
	chosen := asked.Options[optionID]
	event := replay.Event{Kind: replay.Decision, ID: asked.Call, Text: cmp.Or(chosen.Name, optionID, "Cancelled")}
	if optionID == "" || strings.HasPrefix(chosen.Kind, "reject") {
		event.Outcome = &replay.Outcome{Denied: true}
	}
	s.emit(event)
}
