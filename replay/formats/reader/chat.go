package reader

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
)

// NewHead identifies a session. One that has a parent is a subagent.
func NewHead(agent, agentName, id, parent string) *replay.Head {
	head := &replay.Head{ID: strings.Clone(cmp.Or(id, agent)), Agent: agent, AgentName: agentName, Surface: replay.Main}
	if parent != "" {
		head.Surface, head.Parent = replay.Subagent, strings.Clone(parent)
	}
	return head
}

// Chat says what happens in one session. A reader of lines saves the Head, and makes a Chat for each record.
type Chat struct {
	Head *replay.Head
	Out  *Out
	// At is the time of the record that is being read, or 0.
	At int64
	// Tool normalises a call, as Shapes.Tool does.
	Tool func(name string, input gjson.Result) *replay.Tool
	// Refine, if set, corrects what was made of a result's block: its exit code, say, or its diff.
	Refine func(result *replay.Event, block Block)
}

// Emit sends an event, at the record's time unless it has its own.
func (c *Chat) Emit(event replay.Event) {
	event.At = cmp.Or(event.At, c.At)
	c.Out.Emit(c.Head, event)
}

// About tells what is known of the session. A title with no rank counts as generated.
func (c *Chat) About(facts replay.Facts) {
	if facts.Title != "" {
		facts.TitleRank = cmp.Or(facts.TitleRank, replay.TitleGenerated)
	}
	if facts != (replay.Facts{}) {
		c.Emit(replay.Event{Kind: replay.About, Facts: &facts})
	}
}

// UseModel makes a model the current one, and tells of it if that is a change.
func (c *Chat) UseModel(current *string, model string) {
	if model != "" && model != *current {
		*current = strings.Clone(model)
		c.About(replay.Facts{Model: model})
	}
}

// Prompt opens a turn.
func (c *Chat) Prompt(id, text string, images []replay.Image) {
	c.Emit(replay.Event{Kind: replay.Prompt, ID: id, Text: text, Images: images})
}

// Say sends a message, thinking or a note, unless it is blank.
func (c *Chat) Say(kind replay.Kind, text string) {
	if strings.TrimSpace(text) != "" {
		c.Emit(replay.Event{Kind: kind, Text: text})
	}
}

// Call starts a tool call, whose input may be JSON inside a string.
func (c *Chat) Call(id, name string, input gjson.Result) *replay.Tool {
	tool := c.Tool(name, Inner(input))
	c.Emit(replay.Event{Kind: replay.Call, ID: id, Tool: tool})
	return tool
}

// Result ends a tool call.
func (c *Chat) Result(id, text string, outcome replay.Outcome) {
	c.Emit(replay.Event{Kind: replay.Result, ID: id, Text: text, Outcome: Notable(outcome)})
}

// End records how the turn stopped.
func (c *Chat) End(ending replay.Ending) { c.Emit(replay.Event{Kind: replay.End, Ending: ending}) }

// Fail ends the turn on an error, whose cause may be unknown.
func (c *Chat) Fail(cause string) {
	c.Emit(replay.Event{Kind: replay.End, Ending: replay.Errored, Text: ErrorText(cmp.Or(strings.TrimSpace(cause), RequestFailed))})
}

// Spend reports what an API message cost, unless all its figures are zero, which means unknown. The id is unique across sessions, or empty.
func (c *Chat) Spend(id string, usage replay.Usage) {
	if usage.Tokens.Total() > 0 || usage.USD > 0 {
		c.Emit(replay.Event{Kind: replay.Spent, ID: id, Usage: &usage})
	}
}

// SpendOverall reports a session's total, ahead of its first prompt.
// It is dated just before that, so that no one turn seems to have cost it.
// A subagent's is not, since it belongs to the turn of its parent that was under way.
func (c *Chat) SpendOverall(usage replay.Usage) {
	earlier := *c
	if usage.Summed = true; c.Head.Parent == "" {
		earlier.At = max(c.At-1, 0)
	}
	earlier.Spend("", usage)
}
