package codex

import (
	"cmp"
	"regexp"
	"slices"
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
	var commands, dirs []string
	for _, invocation := range strings.Split(script, "tools.exec_command(")[1:] {
		if command := literalOf(invocation, "cmd"); command != "" {
			commands, dirs = append(commands, command), append(dirs, literalOf(invocation, "workdir"))
		}
	}
	if at := strings.Index(script, `"`+reader.PatchStart); at >= 0 {
		reader.DescribePatch(tool, gjson.Parse(script[at:]).Str)
	}
	if len(commands) > 0 {
		tool.Kind = replay.ToolRun
		tool.Target, tool.Dir = asOneCommand(commands, dirs)
	}
	tool.Target = cmp.Or(tool.Target, replay.Label(script))
	return tool
}

// literalOf reads the first member of that name in some JavaScript, if it is a plain string.
func literalOf(source, name string) string {
	for {
		_, after, found := strings.Cut(source, name)
		value, isMember := strings.CutPrefix(strings.TrimPrefix(after, `"`), ":")
		if value = strings.TrimLeft(value, " "); isMember && strings.HasPrefix(value, `"`) {
			return gjson.Parse(value).Str
		}
		if source = after; !found {
			return ""
		}
	}
}

// asOneCommand joins a script's commands. If their folders differ, it says so as a shell would.
func asOneCommand(commands, dirs []string) (command, dir string) {
	if !slices.ContainsFunc(dirs, func(dir string) bool { return dir != dirs[0] }) {
		return strings.Join(commands, "\n"), dirs[0]
	}
	for i, dir := range dirs {
		if dir != "" {
			commands[i] = "(cd '" + strings.ReplaceAll(dir, "'", `'"'"'`) + "'\n" + commands[i] + "\n)"
		}
	}
	return strings.Join(commands, "\n"), ""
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
