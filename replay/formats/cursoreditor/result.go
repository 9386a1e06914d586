package cursoreditor

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

func (c *chat) output(tool *replay.Tool, call, result reader.Object, returned gjson.Result) string {
	if failure := reader.Inner(call.Get("error")); failure.String() != "" {
		return cmp.Or(reader.First(failure, "modelVisibleErrorMessage", "clientVisibleErrorMessage"), failure.String())
	}
	for _, key := range []string{"output", "contents", "resultForModel", "markdown", "result"} {
		if result.Has(key) {
			return result.Get(key).String()
		}
	}
	switch tool.Kind {
	case replay.ToolSearch:
		if found := c.matches(result); found != "" {
			return found
		}
	case replay.ToolEdit, replay.ToolTodo, replay.ToolQuestion, replay.ToolSubagent, replay.ToolRun, replay.ToolPlan:
		return ""
	default:
	}
	return cmp.Or(returned.String(), call.Get("additionalData").Get("topFiles").Raw)
}

// matches lists what a search found, as grep would.
func (c *chat) matches(result reader.Object) string {
	var lines strings.Builder
	for folder, found := range result.Get("success").Get("workspaceResults").ForEach {
		c.place(folder.Str)
		for _, raw := range reader.Raw(found.Get("content.matches").Raw).Items() {
			file := raw.Fields()
			for _, raw := range file.Raw("matches").Items() {
				match := raw.Fields()
				lines.WriteString(file.Text("file") + ":" + string(match.Raw("lineNumber")) + ":" + match.Text("content") + "\n")
			}
		}
	}
	for _, found := range result.Raw("codeResults").Items() {
		block := found.Fields().Raw("codeBlock").Fields()
		fmt.Fprintf(&lines, "%s\n%s\n\n", block.Text("relativeWorkspacePath"), block.Text("contents"))
	}
	for _, folder := range result.Get("directories").Array() {
		for _, file := range folder.Get("files.#.relPath").Array() {
			fmt.Fprintln(&lines, file.Str)
		}
	}
	return lines.String()
}

// diffs reads an edit as it was applied: the file before and after, or hunks that have two characters before each line.
func diffs(tool *replay.Tool, result reader.Object, row reader.KeptRow) []replay.Diff {
	if row.Has("after") && (row.Has("before") || !result.Has("beforeContentId")) {
		text := func(column string) string { return strings.TrimPrefix(row.Text(column), " ") }
		return []replay.Diff{reader.Change(tool.Target, text("before"), text("after"))}
	}
	var patch strings.Builder
	for _, chunk := range result.Get("diff").Get("chunks").Array() {
		number := func(key string) int64 { return chunk.Get(key).Int() }
		fmt.Fprintf(&patch, "@@ -%d,%d +%d,%d @@\n", number("oldStart"), number("oldLines"), number("newStart"), number("newLines"))
		for line := range strings.SplitSeq(chunk.Get("diffString").Str, "\n") {
			line += "  "[min(len(line), 2):]
			patch.WriteString(line[:1] + line[2:] + "\n")
		}
	}
	if patch.Len() == 0 {
		return nil
	}
	return []replay.Diff{{Path: tool.Target, Patch: patch.String()}}
}

// answers words the options that were picked, which a result names by their ids.
func answers(arguments gjson.Result, result reader.Object) (given []replay.Answer) {
	byID := func(list gjson.Result, id string) gjson.Result {
		at := slices.IndexFunc(list.Array(), func(item gjson.Result) bool { return item.Get("id").Str == id })
		return list.Get(strconv.Itoa(at))
	}
	for _, answer := range result.Get("answers").Array() {
		question := byID(arguments.Get("questions"), answer.Get("questionId").Str)
		var picked []string
		for _, id := range answer.Get("selectedOptionIds").Array() {
			picked = append(picked, cmp.Or(byID(question.Get("options"), id.Str).Get("label").Str, id.Str))
		}
		text := strings.TrimSpace(strings.Join(picked, ", ") + " " + answer.Get("freeformText").Str)
		given = append(given, replay.Answer{Question: reader.First(question, "question", "prompt"), Text: text})
	}
	return given
}
