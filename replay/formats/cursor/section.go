package cursor

import (
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// indent sets off a call's arguments and a result's output in the text form.
const indent = "  "

// freeText lists the arguments that run over many lines. Only the first is
// indented, so any of the rest may look like another argument.
var freeText = []string{"contents", "old_string", "new_string", "command", "plan", "prompt", "patch"}

// afterFreeText lists the other arguments of the tools that take free text.
var afterFreeText = []string{
	"path", "replace_all", "description", "working_directory", "block_until_ms", "required_permissions", "is_background",
	"timeout", "name", "overview", "todos", "subagent_type", "model", "readonly",
}

// parseArguments turns "  key: value" lines into a JSON object, and returns the prose after them.
func parseArguments(lines []string) (arguments gjson.Result, prose []string) {
	var keys []string
	var values [][]string
	for i, line := range lines {
		last := len(keys) - 1
		key, value, found := strings.Cut(strings.TrimPrefix(line, indent)+" ", ": ")
		isKey := found && strings.HasPrefix(line, indent) && !strings.ContainsAny(key, " \t\"'") && !slices.Contains(keys, key)
		inText := last >= 0 && slices.Contains(freeText, keys[last])
		if isKey && (!inText || mayFollow(keys[last], key)) {
			keys, values = append(keys, key), append(values, []string{strings.TrimSuffix(value, " ")})
			continue
		}
		if last < 0 || !inText && line != "" && !strings.HasPrefix(line, indent) {
			prose = lines[i:]
			break
		}
		values[last] = append(values[last], line)
	}
	members := make([]string, len(keys))
	for i, key := range keys {
		value := strings.TrimRight(strings.Join(values[i], "\n"), "\n")
		if slices.Contains(freeText, key) || !gjson.Valid(value) || gjson.Parse(value).Type == gjson.String {
			value = quote(value)
		}
		members[i] = quote(key) + ":" + value
	}
	return gjson.Parse("{" + strings.Join(members, ",") + "}"), prose
}

// mayFollow keeps the lines of a file, such as "  name: x" in YAML, from being read as arguments.
func mayFollow(text, key string) bool {
	switch text {
	case "contents", "old_string", "new_string":
		return slices.Contains([]string{"path", "old_string", "new_string", "replace_all"}, key)
	}
	return slices.Contains(afterFreeText, key)
}

func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // the text is valid UTF-8
	return string(quoted)
}

// splitOutput separates a result's output from any prose after it.
func splitOutput(lines []string) (output string, prose []string) {
	if len(lines) > 0 && lines[0] != "" && !strings.HasPrefix(lines[0], indent) {
		return strings.TrimRight(strings.Join(lines, "\n"), "\n"), nil
	}
	var kept []string
	for _, line := range lines {
		text, indented := strings.CutPrefix(line, indent)
		if !indented && line != "" {
			break
		}
		kept = append(kept, text)
	}
	return strings.Trim(strings.Join(kept, "\n"), "\n"), lines[len(kept):]
}

// thinkingEnd guesses where thinking stops, since nothing marks it. Its own
// paragraphs have a blank line between them, and the message follows without one.
// Where that gives no answer it errs towards showing text, unless a call follows.
func thinkingEnd(lines []string, callFollows bool) int {
	for i := 1; i < len(lines); i++ {
		before, line := lines[i-1], lines[i]
		if before != "" && line != "" && strings.ContainsAny(before[len(before)-1:], ".!?") &&
			!strings.ContainsAny(line[:1], " \t-`") && !strings.HasPrefix(line, "* ") && !unicode.IsDigit(rune(line[0])) {
			return i
		}
	}
	if callFollows {
		return len(lines)
	}
	end := 1
	for end < len(lines) && strings.HasPrefix(lines[end], indent) {
		end++
	}
	return end
}
