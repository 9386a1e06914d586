package cline

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

var sessionTools = reader.WithUsual(reader.Shapes{
	"run_commands":      {Kind: replay.ToolRun, Skip: "commands"},
	"read_files":        {Kind: replay.ToolRead, Target: "path file_paths"},
	"editor":            reader.Edit,
	"search_codebase":   {Kind: replay.ToolSearch, Target: "queries"},
	"fetch_web_content": reader.Web,
	"spawn_agent":       {Kind: replay.ToolSubagent, Body: "task"},
	"skills":            {Target: "skill"},
})

// sessionTool also describes the tools that take a list of commands, files or addresses.
func sessionTool(name string, input gjson.Result) *replay.Tool {
	tool := sessionTools.Tool(name, input)
	switch name {
	case "run_commands":
		tool.Target = listed(input.Get("commands"), "command", "\n")
	case "read_files":
		tool.Target = cmp.Or(tool.Target, listed(input.Get("files"), "path", ", "))
	case "fetch_web_content":
		tool.Target = listed(input.Get("requests"), "url", ", ")
	case "editor":
		if len(tool.Diffs) == 1 && tool.Diffs[0].Old == "" && input.Get("insert_line").Type != gjson.Number {
			tool.Diffs[0].Whole = true
		}
	}
	return tool
}

func listed(list gjson.Result, key, separator string) string {
	var items []string
	for _, item := range list.Array() {
		words := []string{cmp.Or(item.Str, item.Get(key).Str)}
		for _, argument := range item.Get("args").Array() {
			words = append(words, argument.Str)
		}
		items = append(items, strings.Join(words, " "))
	}
	return strings.Join(items, separator)
}

// refine reads a result that is a report, or a list with one for each thing that was asked.
func (s *session) refine(result *replay.Event, block reader.Block) {
	content := reader.Inner(block.Content)
	if block.Name == "spawn_agent" {
		result.Text = cmp.Or(content.Get("text").Str, result.Text)
		return
	}
	var outputs []string
	outcome := replay.Outcome{Failed: block.IsError}
	for _, item := range content.Array() {
		report := reader.Split(item)
		if !report.Has("success") {
			return
		}
		output, images := reader.TextAndImages(reader.Blocks(report.Get("result")))
		failure := report.Text("error")
		if code, exited := strings.CutPrefix(failure, "Command exited with code "); exited {
			outcome.ExitCode, _ = strconv.Atoi(code)
			output, failure = strings.TrimLeft(strings.TrimPrefix(output, "["+failure+"]"), "\n"), ""
		}
		outcome.Failed = outcome.Failed || !report.Get("success").Bool()
		s.aborted = s.aborted || strings.HasSuffix(failure, "was aborted")
		outputs, result.Images = append(outputs, cmp.Or(output, failure)), append(result.Images, images...)
	}
	result.Text, result.Outcome = strings.Join(outputs, "\n"), reader.Notable(outcome)
}
