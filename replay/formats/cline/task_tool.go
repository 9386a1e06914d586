package cline

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// beside lists what any call may carry that is of no interest, or is its result.
const beside = "tool isOutsideWorkspace isProtected operationIsLocatedInWorkspace content diffStats originalContent startLineNumbers"

var (
	shownEdit = reader.Shape{Kind: replay.ToolEdit, Target: "path", Skip: beside + " diff batchDiffs"}
	shownList = reader.Shape{Kind: replay.ToolSearch, Target: "path", Skip: beside}
	shownWeb  = reader.Shape{Kind: replay.ToolWeb, Target: "path", Skip: beside}
)

// shownTools describes tools as the user is shown them, and historyTools as the model calls them.
var shownTools = reader.Shapes{
	"editedExistingFile": shownEdit, "appliedDiff": shownEdit, "newFileCreated": shownEdit,
	"searchAndReplace": shownEdit, "insertContent": shownEdit, "fileDeleted": shownEdit,
	"listFilesTopLevel": shownList, "listFilesRecursive": shownList, "listCodeDefinitionNames": shownList,
	"webFetch": shownWeb, "webSearch": shownWeb,
	"readFile":       {Kind: replay.ToolRead, Target: "path", Skip: beside + " batchFiles"},
	"searchFiles":    {Kind: replay.ToolSearch, Target: "regex", Skip: beside},
	"codebaseSearch": {Kind: replay.ToolSearch, Target: "query", Skip: beside},
	"updateTodoList": {Kind: replay.ToolTodo, Skip: beside},
	"newTask":        {Kind: replay.ToolSubagent, Target: "mode", Body: "content", Skip: beside},
	"switchMode":     {Target: "mode", Purpose: "reason", Skip: beside},
}

var historyTools = reader.WithUsual(reader.Shapes{
	"write_to_file": reader.Edit, "replace_in_file": reader.Edit, "apply_diff": reader.Edit, "apply_patch": reader.Edit,
	"insert_content": reader.Edit, "search_and_replace": reader.Edit, "list_code_definition_names": reader.List,
	"update_todo_list": reader.Todo, "ask_followup_question": reader.Question,
	"new_task":     {Kind: replay.ToolSubagent, Target: "mode", Body: "message context"},
	"use_mcp_tool": {Target: "tool_name", Purpose: "server_name"},
})

// shownTool describes the call in a record, or is nil if that is of another kind.
func shownTool(kind, text string) *replay.Tool {
	fields := reader.Inner(gjson.Result{Type: gjson.String, Str: text})
	switch kind {
	case "tool":
		return fileTool(fields)
	case "command":
		return &replay.Tool{Name: "execute_command", Kind: replay.ToolRun, Target: strings.TrimSuffix(text, "REQ_APP")}
	case "use_mcp_server":
		return &replay.Tool{
			Name: cmp.Or(fields.Get("toolName").Str, kind), Kind: replay.ToolOther,
			Target: reader.First(fields, "uri", "serverName"), Input: fields.Get("arguments").String(),
		}
	case "browser_action_launch", "browser_action", "use_subagents", "new_task", "report_bug":
		return &replay.Tool{Name: kind, Kind: replay.ToolOther, Target: replay.Label(cmp.Or(fields.Get("action").Str, text)), Input: text}
	case "task_progress":
		return &replay.Tool{Name: kind, Kind: replay.ToolTodo, Todos: reader.Todos(fields), NoResult: true}
	case "followup":
		options := append(reader.Options(fields.Get("options")), reader.Options(fields.Get("suggest"))...)
		question := replay.Question{Text: cmp.Or(fields.Get("question").Str, text), Options: options}
		return &replay.Tool{Name: "ask_followup_question", Kind: replay.ToolQuestion, Questions: []replay.Question{question}}
	}
	return nil
}

func fileTool(fields gjson.Result) *replay.Tool {
	object := reader.Split(fields)
	name := object.Text("tool")
	tool := shownTools.Tool(name, fields)
	if tool.Kind == replay.ToolEdit {
		tool.Diffs = diffsOf(tool.Target, cmp.Or(object.Text("diff"), object.Text("content")), name == "newFileCreated")
	}
	var paths []string
	for _, file := range append(object.Get("batchFiles").Array(), object.Get("batchDiffs").Array()...) {
		paths = append(paths, file.Get("path").Str)
		if tool.Kind == replay.ToolEdit {
			tool.Diffs = append(tool.Diffs, diffsOf(file.Get("path").Str, reader.First(file, "content", "diffs.0.content"), false)...)
		}
	}
	tool.Target = cmp.Or(strings.Join(paths, ", "), tool.Target)
	return tool
}

func historyTool(name string, input gjson.Result) *replay.Tool {
	tool := historyTools.Tool(name, gjson.Parse(reader.Split(input).Without("task_progress", "requires_approval", "diff", "line_count")))
	if diff := input.Get("diff").Str; diff != "" {
		tool.Diffs = diffsOf(tool.Target, diff, false)
	}
	return tool
}

// diffsOf reads a change, which is a patch of either kind, blocks to search for and replace, or the whole file.
func diffsOf(path, change string, isNew bool) []replay.Diff {
	var patched replay.Tool
	switch {
	case change == "":
		return nil
	case strings.Contains(change[:min(len(change), 100)], reader.PatchStart) && reader.DescribePatch(&patched, change):
		return patched.Diffs
	case reader.StartsWithAny(change, []string{"@@ ", "--- ", "Index: ", "====="}) && reader.Hunks(change) != "":
		return []replay.Diff{{Path: path, Patch: reader.Hunks(change)}}
	}
	if diffs := reader.Replacements(path, change); len(diffs) > 0 && !isNew {
		return diffs
	}
	return []replay.Diff{{Path: path, New: change, Whole: true}}
}
