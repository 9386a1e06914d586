package atif

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay/formats/claudecode"
	"turnfold/replay/formats/codex"
	"turnfold/replay/formats/reader"
)

// markComplete is what Terminus calls its flag when it is recorded as a call.
const markComplete = "mark_task_complete"

// taskFrames are what OpenHands and Terminus put around the task, after pages of instructions.
var taskFrames = [][2]string{
	{"- NEW TASK DESCRIPTION ---------------------\n", "\n--------------------- END OF NEW TASK DESCRIPTION"},
	{"\nTask Description:\n", "\nCurrent terminal state:"},
}

// typed takes off what harnesses add to a prompt, which converters leave in.
func typed(text string) string {
	for _, frame := range taskFrames {
		_, rest, _ := strings.Cut(text, frame[0])
		if end := strings.LastIndex(rest, frame[1]); end >= 0 {
			return strings.TrimSpace(rest[:end])
		}
	}
	text, _ = claudecode.Typed([]reader.Block{{Text: text}})
	return strings.TrimSpace(codex.Typed(text))
}

// callsInText finds the calls of a model that has to write them into its reply.
func callsInText(text string) (string, []call) {
	reply := strings.TrimSpace(text)
	if strings.HasPrefix(reply, "{") && gjson.Get(reply, "analysis").Exists() && gjson.Get(reply, "commands").IsArray() {
		return terminusReply(gjson.Parse(reply))
	}
	prose, rest, found := strings.Cut(text, "<function=")
	if !found || prose != "" && !strings.HasSuffix(prose, "\n") {
		return text, nil
	}
	var calls []call
	for invocation := range strings.SplitSeq(rest, "<function=") {
		name, body, _ := strings.Cut(invocation, ">")
		arguments := map[string]string{}
		for _, parameter := range strings.Split(body, "<parameter=")[1:] {
			key, value, _ := strings.Cut(parameter, ">")
			arguments[key], _, _ = strings.Cut(value, "</parameter>")
		}
		encoded, _ := json.Marshal(arguments)
		calls = append(calls, call{name: name, arguments: gjson.ParseBytes(encoded)})
	}
	return strings.TrimSpace(prose), calls
}

func terminusReply(reply gjson.Result) (string, []call) {
	var calls []call
	for _, command := range reply.Get("commands").ForEach {
		calls = append(calls, call{name: "bash_command", arguments: command})
	}
	if reply.Get("task_complete").Bool() {
		calls = append(calls, call{name: markComplete})
	}
	return strings.TrimSpace(reply.Get("analysis").Str + "\n\n" + reply.Get("plan").Str), calls
}

// plainOutput takes the harness's lines off a command's output, and reads its exit code from them.
func plainOutput(text string) (output string, exitCode int) {
	if at := strings.LastIndex(text, "[The command completed with exit code "); at >= 0 && strings.HasSuffix(text, "]") {
		code, _, _ := strings.Cut(text[at+len("[The command completed with exit code "):], ".")
		exitCode, _ = strconv.Atoi(code)
		return strings.TrimRight(text[:at], "\n"), exitCode
	}
	if strings.HasPrefix(text, "<returncode>") {
		code, _ := reader.Tagged(text, "returncode")
		exitCode, _ = strconv.Atoi(code)
		if output, found := reader.Tagged(text, "output"); found {
			return strings.Trim(output, "\n"), exitCode
		}
	}
	if screen, found := strings.CutPrefix(text, "New Terminal Output:\n"); found {
		return strings.Trim(screen, "\n"), 0
	}
	return text, exitCode
}
