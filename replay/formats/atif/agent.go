package atif

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/codex"
	"turnfold/replay/formats/reader"
)

// finishers are the calls by which an agent says that it is done, and answerArguments where they hold its answer.
var (
	finishers       = []string{"finish", markComplete, "complete_task", "attempt_completion", "final_answer"}
	answerArguments = []string{"message", "result", "answer", "final_thought"}
)

type call struct {
	id, name  string
	arguments gjson.Result
	results   []gjson.Result
}

func (s *session) agentStep(st step) {
	s.worked = true
	if st.reasoning != "" {
		s.Emit(replay.Event{Kind: replay.Thinking, Text: st.reasoning})
	}
	text, calls := callsOf(st)
	message := replay.Event{Kind: replay.Message, Text: text, Images: st.images}
	var answer string
	finishing := slices.IndexFunc(calls, func(c call) bool { return slices.Contains(finishers, c.name) })
	if finishing >= 0 {
		answer = reader.First(calls[finishing].arguments, answerArguments...)
	}
	// A finishing call with no text of its own leaves the step's message as the last word.
	if finishing < 0 || answer != "" && strings.TrimSpace(answer) != strings.TrimSpace(text) {
		s.Emit(message)
		message = replay.Event{Kind: replay.Message, Text: answer, Final: true}
	}
	for i, c := range calls {
		tool := toolOf(c.name, c.arguments)
		if i == finishing {
			tool.Input = reader.Rest(c.arguments, answerArguments...)
		}
		// Only the last step's silence can mean that a call never came back.
		tool.NoResult = len(c.results) == 0 && (i == finishing || !st.last || len(st.results) > 0)
		s.Emit(replay.Event{Kind: replay.Call, ID: c.id, Tool: tool})
		if len(c.results) > 0 {
			s.Emit(s.resultOf(c))
		}
	}
	if finishing >= 0 {
		s.Emit(message)
	}
}

// callsOf returns a step's prose, and its calls with their results.
func callsOf(st step) (string, []call) {
	text, calls := st.text, []call(nil)
	for _, value := range st.calls {
		fields := value.Map()
		calls = append(calls, call{id: fields["tool_call_id"].Str, name: fields["function_name"].Str, arguments: fields["arguments"]})
	}
	if len(calls) == 0 {
		text, calls = callsInText(text)
	}
	if len(calls) == 0 && len(st.results) > 0 {
		calls = []call{{name: "Observation"}}
	}
	for i, result := range st.results {
		id := result.Get("source_call_id").Str
		owner := slices.IndexFunc(calls, func(c call) bool { return id != "" && c.id == id })
		if owner < 0 {
			// One screen of output may answer several commands.
			owner = max(len(calls)-len(st.results)+i, 0)
		}
		calls[owner].results = append(calls[owner].results, result)
	}
	for i := range calls {
		calls[i].id = cmp.Or(calls[i].id, "step-"+st.id+"-"+strconv.Itoa(i))
	}
	return text, calls
}

func (s *session) resultOf(c call) replay.Event {
	event := replay.Event{Kind: replay.Result, ID: c.id}
	var outcome replay.Outcome
	var texts []string
	for _, result := range c.results {
		fields := result.Map()
		text, images := contentOf(fields["content"])
		texts, event.Images = append(texts, text), append(event.Images, images...)
		outcome.Failed = outcome.Failed || fields["extra"].Get("is_error").Bool() || fields["extra"].Get("tool_result_is_error").Bool()
		if reference := fields["subagent_trajectory_ref"].Get("0"); reference.Exists() {
			outcome.Subagent = s.subagentID(reference)
		}
	}
	event.Text = strings.Join(texts, "\n")
	if s.Head.AgentName == codex.Format.Name {
		return codex.ResultEvent(c.id, gjson.Result{Type: gjson.String, Str: event.Text})
	}
	event.Text, outcome.ExitCode = plainOutput(event.Text)
	outcome.Failed = outcome.Failed || outcome.ExitCode > 0
	event.Outcome = reader.Notable(outcome)
	return event
}
