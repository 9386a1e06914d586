package cursoreditor

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// saved is what is kept of a chat between its rows.
type saved struct {
	Session *replay.Head
	Time    int64
	Model   string
	// Placed says that the project's folder is known, and Replied that the turn has something of the agent's.
	Placed, Replied bool

	folder string
}

// chat reads one row.
type chat struct {
	*saved
	reader.Chat
	// join is Replace for a message that may be in the log more than once.
	join replay.Join
}

// Record implements reader.Lines.
func (s *saved) Record(record gjson.Result, out *reader.Out) {
	c := &chat{saved: s, Chat: reader.Chat{Head: s.Session, Out: out, At: s.Time}}
	switch row := reader.RowOf(record.Raw); {
	case row.Table == openingRow:
		c.begin(row.Text("id"), reader.Split(reader.Inner(row.Get("value"))))
	case s.Session == nil:
	case row.Table == bubbleRow:
		c.bubble(row)
	case row.Table == statusRow:
		c.finish(reader.Split(reader.Inner(row.Get("value"))))
	}
	s.Session, s.Time = c.Head, c.At
}

func (c *chat) begin(id string, about reader.Object) {
	parent := reader.First(about.Get("subagentInfo"), "rootParentConversationId", "parentComposerId")
	head := reader.NewHead("cursor", "Cursor", id, parent)
	c.Head, c.At, head.InEditor = head, reader.Time(about.Get("createdAt")), true
	c.About(replay.Facts{Title: cmp.Or(about.Text("name"), about.Text("chatTitle"))})
	c.place(reader.First(about.Get("workspaceIdentifier"), "uri.path", "uri.fsPath"))
	c.place(c.Out.WorkspaceFolder(head, c.folder))
	// That is the model chosen last, and messages may name others.
	if model := about.Get("modelConfig").Get("modelName").Str; model != "default" {
		c.Model = model
	}
}

func (c *chat) place(folder string) {
	if !c.Placed && folder != "" {
		c.Placed = true
		c.About(replay.Facts{Dir: reader.FromURI(folder)})
	}
}

func (c *chat) bubble(row reader.KeptRow) {
	bubble := reader.Split(row.JSON("value", c.Out))
	// Times tie and go backwards, and are no guide to the order.
	c.At = max(c.At, cmp.Or(reader.Time(bubble.Get("createdAt")), reader.Time(bubble.Get("timingInfo").Get("clientRpcSendTime"))))
	c.place(bubble.Get("workspaceUris").Get("0").Str)
	if model := cmp.Or(bubble.Get("modelInfo").Get("modelName").Str, bubble.Text("modelType")); model != "" && model != "default" {
		c.Model = model
	}
	id := cmp.Or(bubble.Text("bubbleId"), bubble.Text("id"))
	switch kind := bubble.Get("type").String(); kind {
	case "1", "user":
		c.Out.Expect("text", bubble.Has("text") || kind == "user")
		if isPrompt(bubble) {
			c.Replied = false
			c.Prompt(id, cmp.Or(bubble.Text("text"), "[image]"), nil)
		}
	case "2", "ai":
		c.reply(id, bubble, row)
	default:
		if bubble != nil {
			c.Out.Unread("message " + kind)
		}
	}
}

func isPrompt(bubble reader.Object) bool {
	kind := bubble.Get("type").String()
	return (kind == "1" || kind == "user") && (strings.TrimSpace(bubble.Text("text")) != "" || len(bubble.Raw("images")) > len("[]"))
}

func (c *chat) reply(id string, bubble reader.Object, row reader.KeptRow) {
	if !c.Replied {
		c.Replied = true
		c.About(replay.Facts{Model: c.Model})
	}
	if row.Get("live").Bool() {
		c.join = replay.Replace
	}
	c.say(replay.Thinking, id, bubble.Raw("thinking").Fields().Text("text"))
	c.say(replay.Message, id, bubble.Text("text"))
	if call := reader.Split(reader.Inner(row.Get("call"))); call.Text("name") != "" {
		c.call(cmp.Or(id, call.Text("toolCallId")), call, row)
	}
	tokens := reader.Counts{Input: "inputTokens", Output: "outputTokens"}.Read(bubble.Get("tokenCount"))
	c.Spend(id, replay.Usage{Model: c.Model, Tokens: tokens, Summed: true})
	if failure := bubble.Get("errorDetails"); failure.IsObject() {
		c.Fail(cmp.Or(failureText(failure), failure.Get("message").Str))
	} else if bubble.Get("turnDurationMs").Int() > 0 {
		c.End(replay.Clean)
	}
}

func (c *chat) say(kind replay.Kind, id, text string) {
	if c.join == "" {
		c.Say(kind, text)
	} else if strings.TrimSpace(text) != "" {
		c.Emit(replay.Event{Kind: kind, ID: id, Join: c.join, Text: text})
	}
}

func failureText(failure gjson.Result) string {
	return reader.First(reader.Inner(failure.Get("error")), "details.detail", "details.title")
}

// finish applies the chat's status, which speaks for its last turn alone.
func (c *chat) finish(status reader.Object) {
	for _, key := range timeFields {
		c.Out.Touch(c.Head, reader.Time(status.Get(key)))
	}
	c.Head.Activity = ""
	if status.Get("unfinishedRunAt").Int() > 0 && status.Get("hasBlockingPendingActions").Bool() {
		c.Head.Activity = replay.Blocked
	}
	if ending := endingOf(status); ending == replay.Stopped || ending != "" && c.Replied {
		c.End(ending)
	}
}

func endingOf(status reader.Object) replay.Ending {
	// A running turn is saved as aborted, in case the editor never comes back to it.
	if status.Get("unfinishedRunAt").Int() > 0 {
		return ""
	}
	return map[string]replay.Ending{"aborted": replay.Stopped, "completed": replay.Clean}[status.Text("status")]
}
