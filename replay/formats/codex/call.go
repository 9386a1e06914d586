package codex

import (
	"cmp"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// call is what a result needs to know of its call.
type call struct {
	Kind replay.ToolKind `json:",omitempty"`
	Done bool            `json:",omitempty"`
	// Questions maps ids to questions, since answers come by id.
	Questions map[string]string `json:",omitempty"`
	// Outcome is what events have reported ahead of the result.
	Outcome replay.Outcome `json:",omitzero"`
	// Printed is the whole output that they gave. Command hashes what a script runs.
	Printed string `json:",omitempty"`
	Command uint64 `json:",omitempty"`
}

func (s *step) callOf(id string) *call { return s.Turn.Calls[replay.KeyOf(id)] }

func (s *step) startCall(id, name string, arguments gjson.Result) {
	tool := Tool(name, arguments)
	s.locate(tool)
	c := s.describeCall(id, tool)
	if c.Kind == replay.ToolQuestion {
		c.Questions = map[string]string{}
		for _, question := range arguments.Get("questions").ForEach {
			c.Questions[question.Get("id").Str] = question.Get("question").Str
		}
	}
	if name == scriptTool {
		s.Turn.Script, c.Command = strings.Clone(id), replay.KeyOf(tool.Target)
	}
}

// locate leaves out a working folder that is the session's own, and makes a
// patch's paths absolute, as they are in the report of it.
func (s *step) locate(tool *replay.Tool) {
	dir := s.Dir
	if strings.HasPrefix(tool.Input, "{") {
		input := gjson.Parse(tool.Input)
		if workdir := input.Get("workdir").Str; workdir == dir {
			tool.Input = reader.Rest(input, "workdir")
		} else if workdir != "" {
			dir = workdir
		}
	}
	for i := range tool.Diffs {
		if diff := &tool.Diffs[i]; path.IsAbs(dir) && !path.IsAbs(diff.Path) {
			if tool.Target == diff.Path {
				tool.Target = path.Join(dir, diff.Path)
			}
			diff.Path = path.Join(dir, diff.Path)
		}
	}
}

// describeCall starts a call, or updates it if the turn has it already.
func (s *step) describeCall(id string, tool *replay.Tool) *call {
	if tool.Kind == replay.ToolRun && s.Cwd != s.Dir && tool.Dir == "" {
		tool.Dir = s.Cwd
	}
	if tool.Kind != replay.ToolRun || tool.Dir == s.Dir {
		tool.Dir = ""
	}
	event := replay.Event{Kind: replay.Call, ID: id, Tool: tool}
	if c := s.callOf(id); c != nil && id != "" {
		event.Join = replay.Replace
		s.emit(event)
		return c
	}
	s.work(event)
	if s.Turn.Calls == nil {
		s.Turn.Calls = map[uint64]*call{}
	}
	c := &call{Kind: tool.Kind}
	s.Turn.Calls[replay.KeyOf(id)] = c
	return c
}

func (s *step) finishCall(result replay.Event) {
	if c := s.callOf(result.ID); c != nil {
		outcome := c.Outcome
		merge(&outcome, result.Outcome)
		c.interpret(&result, &outcome)
		if c.Printed != "" && (result.Text == "" || isCut(result.Text)) {
			result.Text = c.Printed
		}
		if c.Command != 0 && outcome.Background {
			s.await(c.Command, result.ID)
		}
		*c, result.Outcome = call{Done: true}, reader.Notable(outcome)
	}
	if result.ID == s.Turn.Script {
		s.Turn.Script = ""
	}
	s.emit(result)
}

// await notes a script whose command is still running, so that the report of its end can be the script's result.
func (t *thread) await(command uint64, script string) {
	if t.Running == nil {
		t.Running = map[uint64]string{}
	}
	t.Running[command] = strings.Clone(script)
}

// interpret reads the results that are structured for the model.
func (c *call) interpret(result *replay.Event, outcome *replay.Outcome) {
	if c.Kind != replay.ToolQuestion && c.Kind != replay.ToolSubagent {
		return
	}
	if !gjson.Valid(result.Text) {
		outcome.Failed = true
		return
	}
	reply := gjson.Parse(result.Text)
	for id, answer := range reply.Get("answers").ForEach {
		text := strings.ReplaceAll(textOf(answer.Get("answers"), ", "), "user_note: ", "")
		outcome.Answers = append(outcome.Answers, replay.Answer{Question: cmp.Or(c.Questions[id.Str], id.Str), Text: text})
	}
	outcome.Subagent = cmp.Or(reply.Get("agent_id").Str, outcome.Subagent)
	outcome.Background, result.Text = c.Kind == replay.ToolSubagent, ""
}

// reported takes the interface's account of some work. That adds to the call
// or the script that did it, and is a call of its own only if there is neither.
func (s *step) reported(item reader.Object, turnID string, describe func(reader.Object) report) {
	id := cmp.Or(item.Text("call_id"), item.Text("id"))
	c := s.callOf(id)
	if c == nil && s.Turn.Script != "" {
		c = s.callOf(s.Turn.Script)
	}
	if item.Text("source") == "user_shell" || c != nil && c.Done {
		return
	}
	r := describe(item)
	command := replay.KeyOf(r.tool.Target)
	switch script, outlived := s.Running[command]; {
	case outlived && (c == nil || c.Command != 0 && c.Command != command):
		delete(s.Running, command)
		s.emit(replay.Event{Kind: replay.Result, ID: script, Text: r.output, Outcome: cmp.Or(r.outcome, &replay.Outcome{})})
	case c != nil:
		merge(&c.Outcome, r.outcome)
		c.Printed += r.output
	case s.Turn.Opened && (turnID == "" || turnID == s.Turn.ID):
		// Any other is of a process that outlived its turn.
		s.showReport(id, r, true)
	}
}

func (s *step) showReport(id string, r report, finished bool) {
	s.describeCall(id, r.tool)
	if finished && !r.tool.NoResult {
		s.emit(replay.Event{Kind: replay.Result, ID: id, Text: r.output, Images: r.images, Outcome: r.outcome})
	}
}

func merge(into, other *replay.Outcome) {
	if other != nil {
		into.Failed, into.Denied = into.Failed || other.Failed, into.Denied || other.Denied
		into.ExitCode, into.Background = cmp.Or(other.ExitCode, into.ExitCode), other.Background
		into.Job = cmp.Or(other.Job, into.Job)
		into.Diffs = append(into.Diffs, other.Diffs...)
	}
}
