package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// report is a call and its result as the interface describes them. End events,
// paginated items and the items of `codex exec` share their field names.
type report struct {
	tool    *replay.Tool
	output  string
	images  []replay.Image
	outcome *replay.Outcome
}

func statusOf(item reader.Object) replay.Outcome {
	status, exitCode := item.Text("status"), int(item.Get("exit_code").Int())
	if status == "declined" {
		return replay.Outcome{Failed: true, Denied: true}
	}
	return replay.Outcome{ExitCode: exitCode, Failed: status == "failed" || exitCode != 0 || item.Get("success").Type == gjson.False}
}

func printed(item reader.Object) string {
	return cmp.Or(item.Text("aggregated_output"), item.Text("stdout")+item.Text("stderr"))
}

func commandReport(item reader.Object) report {
	tool := &replay.Tool{Name: "shell", Kind: replay.ToolRun, Target: commandLine(item.Get("command")), Dir: reader.WorkingFolder(item)}
	return report{tool: tool, output: printed(item), outcome: reader.Notable(statusOf(item))}
}

func changeReport(item reader.Object) report {
	outcome := statusOf(item)
	var paths []string
	for key, change := range item.Get("changes").ForEach {
		fields := reader.Split(change)
		diff := replay.Diff{Path: cmp.Or(fields.Text("move_path"), fields.Text("path"), key.Str), Patch: hunksOf(fields.Text("unified_diff"))}
		switch fields.Text("type") {
		case "add":
			diff.New, diff.Whole = fields.Text("content"), true
		case "delete":
			diff.Old, diff.Whole = fields.Text("content"), true
		}
		// `codex exec` gives only the paths.
		if paths = append(paths, diff.Path); diff.Whole || diff.Patch != "" {
			outcome.Diffs = append(outcome.Diffs, diff)
		}
	}
	slices.SortFunc(outcome.Diffs, func(a, b replay.Diff) int { return strings.Compare(a.Path, b.Path) })
	tool := &replay.Tool{Name: patchTool, Kind: replay.ToolEdit, Target: strings.Join(paths, ", ")}
	return report{tool: tool, output: printed(item), outcome: reader.Notable(outcome)}
}

func hunksOf(unified string) string {
	unified, _, _ = strings.Cut(unified, "\n\nMoved to: ")
	return cmp.Or(reader.Hunks(unified), unified)
}

func mcpReport(item reader.Object) report {
	invocation, result := item, item.Get("result")
	if nested := item.Get("invocation"); nested.Exists() {
		invocation = reader.Split(nested)
	}
	failure := cmp.Or(result.Get("Err").Str, item.Get("error").Get("message").Str)
	if ok := result.Get("Ok"); ok.Exists() {
		result = ok
	}
	outcome := statusOf(item)
	outcome.Failed = outcome.Failed || failure != "" || result.Get("isError").Bool()
	texts, images := partsOf(result.Get("content"))
	tool := &replay.Tool{
		Name: "mcp__" + invocation.Text("server") + "__" + invocation.Text("tool"),
		Kind: replay.ToolOther, Input: reader.Rest(invocation.Get("arguments")),
	}
	return report{tool, cmp.Or(failure, strings.Join(texts, "\n")), images, reader.Notable(outcome)}
}
