package openclaw

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/pi"
	"turnfold/replay/formats/reader"
)

const newestVersion = 4

// abort is how Pi would have recorded a run that was stopped.
var abort = gjson.Parse(`{"type":"message","message":{"role":"assistant","content":[],"stopReason":"aborted"}}`)

var tools = reader.WithUsual(reader.Shapes{
	"exec":           reader.Run,
	"update_plan":    reader.Todo,
	"sessions_spawn": {Kind: replay.ToolSubagent, Target: "label", Body: "task"},
})

type session struct {
	Pi reader.Lines
	// Run is the id that the messages of the newest turn share.
	Run string

	// A database tells these: the session's id and its parent's, the runs that were stopped, and the subagents' ids by key.
	id, parent string
	stopped    map[string]bool
	children   map[string]string

	fork reader.Fork
	// message is the one that is being read.
	message reader.Object
}

func newSession(path string) *session {
	s := &session{Pi: pi.Format.NewLines(path)}
	s.fork = reader.Fork{Name: agent, Title: agentName, Amend: s.amend}
	return s
}

// Record implements reader.Lines.
func (s *session) Record(line gjson.Result, out *reader.Out) {
	out.Fork = &s.fork
	entry := reader.Split(line)
	if entry.Text("type") == "session" {
		s.header(entry, out)
		return
	}
	message := entry.Raw("message").Fields()
	run := message.Raw("__openclaw").Fields().Text("runId")
	isPrompt := message.Text("role") == "user"
	if isPrompt {
		run = strings.TrimSuffix(message.Text("idempotencyKey"), ":user")
	}
	if run != "" && run != s.Run && out.Last != nil {
		s.enter(run, out)
		// A subagent's report starts a run with no prompt.
		if strings.HasPrefix(run, "announce:") && !isPrompt {
			task := reader.Task("Subagent", "A subagent reported back", "")
			task.ID, task.At, task.Task.Status = entry.Text("id"), reader.Time(entry.Get("timestamp")), "completed"
			out.Emit(out.Last, task)
		}
	}
	s.message = message
	s.Pi.Record(line, out)
	s.message = nil
}

func (s *session) header(entry reader.Object, out *reader.Out) {
	id := `"` + s.id + `"`
	if s.id == "" {
		id = cmp.Or(string(entry.Raw("id")), id)
	}
	s.Pi.Record(gjson.Parse(`{"id":`+id+`,`+entry.Only("type", "timestamp", "cwd")[1:]), out)
	if s.parent != "" && out.Last != nil {
		out.Last.Surface, out.Last.Parent = replay.Subagent, s.parent
	}
	out.ExpectVersion(entry.Get("version"), newestVersion)
}

// enter ends one run and starts the next.
func (s *session) enter(run string, out *reader.Out) {
	if s.stopped[s.Run] {
		s.Pi.Record(abort, out)
	}
	s.Run = strings.Clone(run)
}

func (s *session) amend(event *replay.Event) {
	switch event.Kind {
	case replay.Prompt:
		if _, task, found := strings.Cut(event.Text, "\n[Subagent Task]\n"); found && strings.HasPrefix(event.Text, "[Subagent Context]") {
			task, _, _ = strings.Cut(task, "\n\nBegin. Execute the assigned task")
			event.Text = strings.TrimSpace(task)
		}
	case replay.Message:
		// This is a copy of what was sent to a channel, or a stock sentence in place of a missing answer.
		if s.message.Text("model") == "delivery-mirror" {
			event.Kind = replay.Note
		}
	case replay.End:
		if s.message.Get("openclawAbort").Get("aborted").Bool() {
			event.Ending = replay.Stopped
		}
	case replay.Call:
		event.Tool = describe(event.Tool)
	case replay.Result:
		s.amendResult(event)
	default:
	}
}

// describe shapes the tools that Pi lacks. Many are called through one tool that names them.
func describe(tool *replay.Tool) *replay.Tool {
	if tool.Kind != replay.ToolOther {
		return tool
	}
	name, input := tool.Name, gjson.Parse(tool.Input)
	if inner := input.Get("id").Str; name == "tool_call" && inner != "" {
		name, input = inner[strings.LastIndexByte(inner, ':')+1:], input.Get("args")
	}
	if _, known := tools[name]; !known && name == tool.Name {
		return tool
	}
	return tools.Tool(name, input)
}

func (s *session) amendResult(result *replay.Event) {
	details := s.message.Raw("details").Fields()
	if inner := details.Raw("result").Fields(); s.message.Text("toolName") == "tool_call" && inner.Has("content") {
		result.Text, details = reader.JoinText(reader.Blocks(inner.Get("content"))), inner.Raw("details").Fields()
	}
	switch status := details.Text("status"); {
	case details.Has("childSessionKey"):
		result.Outcome = &replay.Outcome{Background: true, Subagent: s.children[details.Text("childSessionKey")]}
	case status == "running":
		result.Outcome = &replay.Outcome{Background: true}
	case details.Get("exitCode").Int() != 0:
		result.Outcome = reader.Exit(string(details.Raw("exitCode")))
		reader.TakeExit(result, "(Command exited with code ")
	case status == "error", status == "failed":
		result.Outcome = &replay.Outcome{Failed: true}
	}
}
