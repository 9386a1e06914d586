package vscode

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

func (r *response) carousel(part reader.Object, id string) {
	tool := &replay.Tool{Name: "ask_questions", Kind: replay.ToolQuestion}
	var answers []replay.Answer
	given := part.Raw("data").Fields()
	for _, item := range part.Get("questions").Array() {
		question := replay.Question{Text: reader.First(item, "message.value", "message", "title"), Options: reader.Options(item.Get("options"))}
		tool.Questions = append(tool.Questions, question)
		if answer := chosen(given.Get(item.Get("id").Str)); answer != "" {
			answers = append(answers, replay.Answer{Question: question.Text, Text: answer})
		}
	}
	r.ask(id, tool, part.Get("isUsed").Bool() || len(answers) > 0, replay.Event{Outcome: &replay.Outcome{Answers: answers}})
}

// chosen words an answer, which is text, or the values that were picked with any text beside them.
func chosen(answer gjson.Result) string {
	if !answer.IsObject() && !answer.IsArray() {
		return answer.String()
	}
	var values []string
	for _, value := range answer.ForEach {
		if text := chosen(value); text != "" {
			values = append(values, text)
		}
	}
	return strings.Join(values, ", ")
}

// confirmation reads a message with buttons. Pressing one sends the next request.
func (r *response) confirmation(part reader.Object, id string) {
	title, body := text(part.Raw("title")), cmp.Or(text(part.Raw("message")), text(part.Raw("content")))
	tool := &replay.Tool{Name: part.Text("kind"), Kind: replay.ToolPlan, Target: title, Body: body}
	if tool.Name != "planReview" {
		question := replay.Question{Text: strings.TrimSpace(title + "\n\n" + body), Options: reader.Options(part.Get("buttons"))}
		tool = &replay.Tool{Name: tool.Name, Kind: replay.ToolQuestion, Questions: []replay.Question{question}}
	}
	state := part.Text("state")
	answered := part.Get("isUsed").Bool() || state != "" && state != "pending"
	r.ask(id, tool, answered, replay.Event{Text: cmp.Or(state, r.next.Text("confirmation"))})
}

func (r *response) ask(id string, tool *replay.Tool, answered bool, answer replay.Event) {
	r.add(replay.Event{Kind: replay.Call, ID: id, Tool: tool})
	if r.asks = !answered && r.next == nil; !r.asks {
		answer.Kind, answer.ID = replay.Result, id
		r.add(answer)
	}
}
