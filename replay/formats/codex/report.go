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

func statusOf(item object) replay.Outcome {
	status, exitCode := item.text("status"), int(item.get("exit_code").Int())
	if status == "declined" {
		return replay.Outcome{Failed: true, Denied: true}
	}
	return replay.Outcome{ExitCode: exitCode, Failed: status == "failed" || exitCode != 0 || item.get("success").Type == gjson.False}
}

func printed(item object) string {
	return cmp.Or(item.text("aggregated_output"), item.text("stdout")+item.text("stderr"))
}

func commandReport(item object) report {
	tool := &replay.Tool{Name: "shell", Kind: replay.ToolRun, Target: commandLine(item.get("command"))}
	return report{tool: tool, output: printed(item), outcome: unlessPlain(statusOf(item))}
}

func changeReport(item object) report {
	outcome := statusOf(item)
	var paths []string
	for key, change := range item.get("changes").ForEach {
		fields := split(change)
		diff := replay.Diff{Path: cmp.Or(fields.text("move_path"), fields.text("path"), key.Str), Patch: hunksOf(fields.text("unified_diff"))}
		switch fields.text("type") {
		case "add":
			diff.New, diff.Whole = fields.text("content"), true
		case "delete":
			diff.Old, diff.Whole = fields.text("content"), true
		}
		// `codex exec` gives only the paths.
		if paths = append(paths, diff.Path); diff.Whole || diff.Patch != "" {
			outcome.Diffs = append(outcome.Diffs, diff)
		}
	}
	slices.SortFunc(outcome.Diffs, func(a, b replay.Diff) int { return strings.Compare(a.Path, b.Path) })
	tool := &replay.Tool{Name: patchTool, Kind: replay.ToolEdit, Target: strings.Join(paths, ", ")}
	return report{tool: tool, output: printed(item), outcome: unlessPlain(outcome)}
}

func hunksOf(unified string) string {
	hunks, _, _ := strings.Cut(unified[max(strings.Index(unified, "@@"), 0):], "\n\nMoved to: ")
	return hunks
}

func mcpReport(item object) report {
	invocation, result := item, item.get("result")
	if nested := item.get("invocation"); nested.Exists() {
		invocation = split(nested)
	}
	failure := cmp.Or(result.Get("Err").Str, item.get("error").Get("message").Str)
	if ok := result.Get("Ok"); ok.Exists() {
		result = ok
	}
	outcome := statusOf(item)
	outcome.Failed = outcome.Failed || failure != "" || result.Get("isError").Bool()
	texts, images := partsOf(result.Get("content"))
	tool := &replay.Tool{
		Name: "mcp__" + invocation.text("server") + "__" + invocation.text("tool"),
		Kind: replay.ToolOther, Input: reader.Rest(invocation.get("arguments")),
	}
	return report{tool, cmp.Or(failure, strings.Join(texts, "\n")), images, unlessPlain(outcome)}
}
