package kandev

import (
	"cmp"

	"turnfold/replay"
)

// speaker is the session that a message belongs to. A subagent's steps are kept among its parent's.
func (c *chat) speaker(m message) *replay.Head {
	id := m.metadata.Get("parent_tool_call_id").Str
	started := c.calls[id]
	if id == "" || started.tool == nil || started.tool.Kind != replay.ToolSubagent {
		return c.Head
	}
	if c.subagents[id] == nil {
		head := *c.Head
		head.ID, head.Parent, head.CallID, head.Surface = c.Head.ID+"-"+id, c.Head.ID, id, replay.Subagent
		// The session's state tells nothing of a subagent in the background.
		head.Activity = ""
		c.subagents[id] = &head
		c.Out.Emit(&head, replay.Event{Kind: replay.About, Facts: &replay.Facts{Title: started.tool.Target, TitleRank: replay.TitleGenerated}})
		c.Out.Emit(&head, replay.Event{Kind: replay.Prompt, ID: id, At: started.at, Text: started.tool.Body})
	}
	return c.subagents[id]
}

// endSubagents gives each the ending and the report that its call has.
func (c *chat) endSubagents() {
	for id, head := range c.subagents {
		result := c.calls[id].result
		if result == nil || result.Outcome.Background {
			continue
		}
		if result.Outcome.Failed {
			c.Out.Emit(head, replay.Event{Kind: replay.End, Ending: replay.Errored, Text: cmp.Or(result.Text, "The subagent failed.")})
		} else {
			c.Out.Emit(head, replay.Event{Kind: replay.Message, At: head.UpdatedAt, Text: result.Text})
			c.Out.Emit(head, replay.Event{Kind: replay.End, Ending: replay.Clean})
		}
	}
}
