package replay

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A turn's id goes into URLs and element ids.
var safeID = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

func (b *Builder) addOpener(e *Event, step Step) *Turn {
	turn := b.last()
	if e.Join == Append && turn != nil && len(turn.Openers) > 0 && len(turn.Steps) == 0 {
		turn.Openers[len(turn.Openers)-1].extend(step)
		return turn
	}
	kind := openerKind(e)
	if e.MidTurn {
		turn = b.current()
	}
	switch {
	case e.Kind == Prompt && blank(e.Text) && len(e.Images) == 0 && !e.Withheld && !e.MidTurn:
		// The format marks that a turn began, and not what was asked.
		return b.open(ByNothing, e)
	case kind == ByTask && turn.underWay() && turn.Opener == ByTask && len(turn.Steps) == 0:
		b.remember(e.ID, turn)
	case e.MidTurn && turn.underWay():
		turn.Steps = append(turn.Steps, step)
		b.remember(e.ID, turn)
		return turn
	default:
		turn = b.open(kind, e)
	}
	turn.Openers = append(turn.Openers, step)
	return turn
}

func openerKind(e *Event) OpenerKind {
	name := commandName(e.Text)
	switch {
	case e.Kind == Task:
		return ByTask
	case e.Kind == Shell:
		return ByShell
	// A prompt may well start with a path.
	case name != "" && (e.Advertised || !strings.Contains(name, "/")):
		return ByCommand
	}
	return ByPrompt
}

func (b *Builder) open(kind OpenerKind, e *Event) *Turn {
	if current := b.current(); kind == ByCommand && e.Kind == Prompt && e.Local && current.owesReply() {
		b.last().Closed = b.Behind > 0
		current.Overtaken = true
		b.Behind++
	} else {
		b.closeTurns()
	}
	turn := &Turn{
		N: b.Summary.AllTurns, Previous: b.Tip, ID: b.newTurnID(e.ID), Opener: kind,
		Label: Label(e.Text), Mark: KeyOf(strings.TrimSpace(e.Text)), At: e.At, Lead: b.Lead,
		Handled: e.Local || kind == ByShell, Proven: e.Advertised, Aside: b.Behind > 0, Before: b.Summary.TurnsBefore,
	}
	if kind == ByShell {
		turn.Label = "!" + turn.Label
	}
	if kind == ByPrompt || kind == ByCommand {
		turn.Command = strings.Clone(commandName(e.Text))
		turn.Listed = b.listed(turn.Command)
	}
	if previous := b.turn(b.Tip); previous != nil {
		turn.Before, turn.Skipped = previous.Number()+b.Skipped, b.Skipped
		b.Summary.TurnsBefore, b.Skipped = b.Summary.TurnsBefore+b.Skipped, 0
	}
	b.inHand[turn.N], b.Tip, b.Lead = turn, turn.N, nil
	b.Summary.AllTurns++
	b.remember(turn.ID, turn)
	b.remember(e.ID, turn)
	b.describe(turn)
	return turn
}

// closeTurns ends the last turn, and the one at work behind it.
func (b *Builder) closeTurns() {
	if last := b.last(); last != nil {
		last.Closed, b.current().Closed = true, true
	}
	b.Behind, b.Early = 0, nil
	clear(b.Edits)
}

func (b *Builder) newTurnID(id string) string {
	switch {
	case id == "":
		id = "t" + strconv.Itoa(b.Summary.AllTurns+1)
	case !safeID.MatchString(id):
		id = strconv.FormatUint(KeyOf(id), 36)
	}
	for unique, n := id, 2; ; n++ {
		if _, taken := b.Openers[unique]; !taken {
			return strings.Clone(unique)
		}
		unique = id + "-" + strconv.Itoa(b.Summary.AllTurns+n)
	}
}

func (b *Builder) remember(openerID string, turn *Turn) {
	if openerID != "" {
		b.Openers[strings.Clone(openerID)] = turn.N
	}
}

// describe takes the session's identity and fallback title from its first turns.
func (b *Builder) describe(turn *Turn) {
	s := &b.Summary
	if turn.N == 0 {
		s.FirstPrompt = turn.Mark
		s.Origin = turn.Mark ^ KeyOf(turn.ID+strconv.FormatInt(turn.At, 10))
	}
	if s.TitleRank > 0 || b.Titled || turn.Label == "" {
		return
	}
	b.Titled = !turn.Handled
	if b.Titled || s.Title == "" {
		s.Title = turn.Label
	}
}

// doubtTitle lets the next prompt title a session that began with a slip: a few words, stopped before anything came of them.
func (b *Builder) doubtTitle(stopped *Turn) {
	const fewWords = 3
	if stopped.Label == b.Summary.Title && !stopped.hasOutput() && len(strings.Fields(stopped.Label)) <= fewWords && stopped.Before == 0 {
		b.Titled = false
	}
}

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

// rewind abandons the turns between the tip and the target, and restores the
// target's own line if that had been rewound before.
func (b *Builder) rewind(e *Event) {
	if e.Doubtful {
		for turn := b.turn(b.Tip); turn != nil && !turn.Doubtful; turn = b.turn(turn.Previous) {
			turn.Doubtful = true
		}
		return
	}
	target, known := b.Openers[e.ID]
	if e.ID == "" {
		target, known = b.Tip, true
		for left := e.Count; left > 0 && target >= 0; target = b.turn(target).Previous {
			if !b.turn(target).local() {
				left--
			}
		}
	}
	if !known || target == b.Tip {
		return
	}
	b.closeTurns()
	for from, to := b.Tip, target; from != to; {
		if from > to {
			b.abandon(b.turn(from), true)
			from = b.turn(from).Previous
		} else {
			b.abandon(b.turn(to), false)
			to = b.turn(to).Previous
		}
	}
	b.Tip = target
}

func (b *Builder) abandon(turn *Turn, abandoned bool) {
	sign := 1
	if turn.Abandoned = abandoned; abandoned {
		sign = -1
	}
	for i := range turn.Steps {
		b.Summary.countLines(turn.Steps[i].Changes, sign)
	}
	for step, deed := range turn.Deeds() {
		b.noteTests(turn, step, deed)
	}
}
