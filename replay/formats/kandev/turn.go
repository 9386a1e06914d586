package kandev

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

type turn struct {
	open bool
	// orphan marks a turn that was still open when kandev resumed the session.
	orphan      bool
	completedAt int64
	messages    []message
}

// groupTurns leaves out turns with no message. A message whose turn is missing joins the one before it.
func groupTurns(turnRows, messageRows []reader.KeptRow, out *reader.Out) []*turn {
	rows := map[string]reader.KeptRow{}
	for _, row := range turnRows {
		rows[row.Text("id")] = row
	}
	var turns []*turn
	byID := map[string]*turn{}
	for _, row := range messageRows {
		id, m := row.Text("turn_id"), newMessage(row, out)
		if turnRow, known := rows[id]; byID[id] == nil && (known || len(turns) == 0 || m.byUser) {
			started, completed := turnRow.Text("started_at"), turnRow.Text("completed_at")
			byID[id] = &turn{
				open: completed == "", orphan: completed != "" && completed == started, completedAt: timeOf(turnRow.Get("completed_at")),
			}
			turns = append(turns, byID[id])
		}
		t := cmp.Or(byID[id], turns[len(turns)-1])
		t.messages = append(t.messages, m)
	}
	return turns
}

func (c *chat) readTurn(t *turn, isLast bool) {
	// The rows of the agent's start can come before the prompt.
	first := slices.IndexFunc(t.messages, func(m message) bool { return m.byUser || !m.fromHarness() })
	if first >= 0 && !t.messages[first].byUser {
		c.Emit(replay.Event{Kind: replay.Prompt, ID: t.messages[first].id, At: t.messages[first].at})
	}
	var end replay.Event
	for i, m := range t.messages {
		if first >= 0 && i < first {
			continue
		}
		if ending, cause := m.ending(); ending != "" {
			end = replay.Event{Kind: replay.End, At: m.at, Ending: ending, Text: cause}
			c.Emit(end)
		} else if first >= 0 {
			c.read(m, i > first)
		}
		if !m.fromHarness() {
			end = replay.Event{}
		}
	}
	if ending, cause := c.ending(t, isLast); end.Ending == "" && ending != "" && (first >= 0 || ending == replay.Errored) {
		c.Emit(replay.Event{Kind: replay.End, At: t.completedAt, Ending: ending, Text: cause})
	}
}

// ending believes the session's state over a turn that was left open.
func (c *chat) ending(t *turn, isLast bool) (ending replay.Ending, cause string) {
	state := c.session.Text("state")
	switch {
	case isLast && state == "FAILED":
		return replay.Errored, errorText(c.session.Get("error_message"))
	case t.orphan, t.open && !isLast:
		return replay.Orphaned, ""
	case t.open && state == "CANCELLED":
		return replay.Stopped, ""
	case t.open && state == "COMPLETED":
		return replay.Clean, ""
	case t.open, isLast && state == "WAITING_FOR_INPUT" && t.messages[len(t.messages)-1].awaitsAnswer():
		return "", ""
	}
	return replay.Clean, ""
}

// errorText takes the cause out of a JSON-RPC error.
func errorText(failure gjson.Result) string {
	if message, detail := failure.Get("message").Str, reader.First(failure, "data.error", "data.details", "data.message"); detail != "" {
		return message + ": " + detail
	}
	return reader.ErrorText(cmp.Or(failure.String(), "The agent failed."))
}
