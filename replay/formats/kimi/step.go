package kimi

import (
	"cmp"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

var tools = reader.WithUsual(reader.Shapes{
	"ReadMediaFile": reader.Read,
	"TodoList":      reader.Todo,
	"ExitPlanMode":  {Kind: replay.ToolPlan, Body: "plan"},
	"Skill":         {Target: "skill"},
})

// step reads one event of the agent's loop.
func (l *log) step(chat *reader.Chat, raw reader.Raw) {
	event := raw.Fields()
	switch event.Text("type") {
	case "content.part":
		chat.Reply(chat.Out.Blocks(("[" + event.Raw("part") + "]").Parse()))
	case "tool.call":
		tool := tools.Tool(event.Text("name"), reader.Inner(event.Get("args")))
		if tool.Kind == replay.ToolPlan {
			tool.Body = cmp.Or(tool.Body, event.Get("display").Get("plan").Str)
		}
		chat.Emit(replay.Event{Kind: replay.Call, ID: event.Text("toolCallId"), Tool: tool})
	case "tool.result":
		l.result(chat, event.Text("toolCallId"), event.Raw("result").Fields())
	case "step.end":
		if model := event.Text("model"); model != "" && model != l.Model {
			l.Model = strings.Clone(model)
		}
		l.emitUsage(chat)
	case "step.begin":
	default:
		chat.Out.Unknown(string(raw))
	}
}

func (l *log) spawned(record reader.Object) {
	folder, _ := placeOf(l.path)
	if l.Started == nil {
		l.Started = map[string]replay.Outcome{}
	}
	l.Started[strings.Clone(record.Text("parentToolCallId"))] = replay.Outcome{
		Subagent: idOf(folder, record.Text("subagentId")), Background: record.Raw("runInBackground") == "true",
	}
}

func (l *log) result(chat *reader.Chat, id string, result reader.Object) {
	outcome := l.Started[id]
	delete(l.Started, id)
	outcome.Failed = result.Raw("isError") == "true"
	event := replay.Event{Kind: replay.Result, ID: id}
	event.Text, event.Images = reader.TextAndImages(reader.Blocks(result.Get("output")))
	if strings.HasPrefix(event.Text, `{"answers":`) {
		outcome.Answers = reader.Answers(reader.Raw(event.Text).Fields().Raw("answers"))
	}
	if event.Outcome = reader.Notable(outcome); outcome.Failed {
		reader.TakeExit(&event, "Command failed with exit code: ")
	}
	chat.Emit(event)
}
