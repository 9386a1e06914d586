package replay

import (
	"regexp"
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
	b.nameSession(turn)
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

// nameSession takes the session's identity and fallback title from its first turns.
func (b *Builder) nameSession(turn *Turn) {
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
