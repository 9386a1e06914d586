package codex

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// loneCall matches a script that only calls one tool and prints its result.
var loneCall = regexp.MustCompile(`^\s*text\(await tools\.(\w+)\((.*)\)\);?\s*$`)

// describeScript makes what it can of JavaScript that calls other tools: the
// commands and patches that it passes as plain literals.
func describeScript(input gjson.Result) *replay.Tool {
	script := input.Str
	if only := loneCall.FindStringSubmatch(script); only != nil && only[1] != scriptTool && gjson.Valid(only[2]) {
		return Tool(only[1], gjson.Parse(only[2]))
	}
	tool := tools.Tool(scriptTool, input)
	var commands []string
	for _, invocation := range strings.Split(script, "tools.exec_command(")[1:] {
		_, value, _ := strings.Cut(invocation, "cmd")
		if value = strings.TrimLeft(strings.TrimPrefix(value, `"`), ": "); strings.HasPrefix(value, `"`) {
			commands = append(commands, gjson.Parse(value).Str)
		}
	}
	if at := strings.Index(script, `"`+reader.PatchStart); at >= 0 {
		reader.DescribePatch(tool, gjson.Parse(script[at:]).Str)
	}
	if len(commands) > 0 {
		tool.Kind, tool.Target = replay.ToolRun, strings.Join(commands, "\n")
	}
	tool.Target = cmp.Or(tool.Target, replay.Label(script))
	return tool
}

// plainPart unwraps a tool's result that a script printed as JSON, and adds how it ended to outcome.
func plainPart(text string, outcome *replay.Outcome) string {
	if text == "{}" {
		return ""
	}
	if !strings.HasPrefix(text, "{") || !strings.Contains(text, `"wall_time_seconds"`) || !gjson.Valid(text) {
		return text
	}
	result := reader.Split(gjson.Parse(text))
	if !result.Has("output") {
		return text
	}
	status := statusOf(result)
	status.Background = result.Has("session_id") && !result.Has("exit_code")
	merge(outcome, &status)
	return result.Text("output")
}

// isCut says whether Codex shortened an output for the model.
func isCut(text string) bool {
	return strings.HasPrefix(text, "Warning: truncated output") || strings.HasPrefix(text, "Total output lines: ") ||
		strings.Contains(text, " tokens truncated…")
}
