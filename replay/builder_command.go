package replay

import (
	"slices"
	"strings"
)

func (b *Builder) addRejection(e *Event, step Step) *Turn {
	turn := b.last()
	justOpened := turn != nil && turn.Command != "" && !turn.AgentRan && !turn.Closed
	if e.Join == Append {
		if justOpened && turn.Rejected && turn.Label == "/"+turn.Command {
			turn.Openers[0].extend(step)
		}
		return turn
	}
	if !justOpened || turn.Ending != "" || len(turn.Outputs) > 0 || !strings.EqualFold(turn.Command, commandName(e.Text)) {
		// A mistyped command makes a poor title, so it opens as a local one.
		opener := *e
		opener.Local = true
		turn = b.open(ByCommand, &opener)
		turn.Openers = append(turn.Openers, step)
	}
	if b.Behind > 0 {
		b.current().Closed, b.Behind = true, 0
	}
	turn.Rejected, turn.Ending, turn.EndSeq = true, Clean, step.Seq
	return turn
}

func (b *Builder) addOutput(e *Event, step Step) *Turn {
	turn := b.last()
	if turn == nil || turn.Opener != ByCommand && turn.Opener != ByShell {
		turn = b.open(ByNothing, &Event{ID: e.ID, At: e.At})
	}
	turn.Handled = true
	turn.Outputs = appendOrJoin(turn.Outputs, e, step)
	return turn
}

func (b *Builder) advertise(e *Event) {
	if e.Join == Replace {
		b.Commands = nil
	}
	for _, name := range e.Names {
		name = strings.ToLower(strings.TrimPrefix(name, "/"))
		if at, known := slices.BinarySearch(b.Commands, name); !known && len(b.Commands) < maxNames {
			b.Commands = slices.Insert(b.Commands, at, strings.Clone(name))
		}
	}
	if turn := b.last(); turn != nil && (turn.Ending == "" || turn.Ending == Likely) {
		turn.Listed = b.listed(turn.Command)
	}
}

func (b *Builder) listed(command string) bool {
	_, found := slices.BinarySearch(b.Commands, strings.ToLower(command))
	return found
}
