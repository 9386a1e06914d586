package replay

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

const (
	damagedLinesListed = 20
	unknownTypesListed = 5
)

// These are far beyond any real session, and keep a crafted one from taking quadratic time.
const (
	// maxNames bounds the distinct commands, and the distinct models and tools.
	maxNames = 2000
	// maxLookBack is how many steps back a message can be continued or replaced.
	maxLookBack = 2000
)

var typeName = regexp.MustCompile(`^[\w$./:-]{1,60}( [\w.]{1,10})?$|^message without \w+$`)

// maxTurnsBefore keeps turn numbers from overflowing.
const maxTurnsBefore = 1 << 30

// TurnLoader returns a turn that the Builder has handed over.
type TurnLoader func(n int) *Turn

// Builder groups events into turns. Feeding it a session in any number of
// parts gives the same turns as feeding it all at once.
type Builder struct {
	Progress
	Ledger Ledger

	load   TurnLoader
	inHand map[int]*Turn
	calls  map[uint64]int
	spends map[uint64]int
	// retested says that TestRuns has changed since Summary was brought up to date.
	retested bool
}

// NewBuilder starts a session. The loader may be nil if Release is never called.
func NewBuilder(load TurnLoader) *Builder {
	return ResumeBuilder(Progress{Tip: -1}, Ledger{}, load)
}

// ResumeBuilder goes on from where an earlier Builder stopped.
func ResumeBuilder(progress Progress, ledger Ledger, load TurnLoader) *Builder {
	b := &Builder{Progress: progress, Ledger: ledger, load: load, inHand: map[int]*Turn{}}
	if b.Openers == nil {
		b.Openers = map[string]int{}
	}
	if b.Edits == nil {
		b.Edits = map[string][]Diff{}
	}
	b.indexLedger()
	return b
}

// Add takes the session's next event and returns the position of the turn that
// it went to, or -1 before the first turn.
func (b *Builder) Add(e *Event) int {
	step := Step{Kind: e.Kind, Seq: b.Summary.Events, At: e.At, Until: e.At, Withheld: e.Withheld}
	b.Summary.Events++
	if b.Summary.StartedAt == 0 {
		b.Summary.StartedAt = e.At
	}
	turn := b.turnFor(e)
	switch e.Kind {
	case Prompt, Shell, Task:
		turn = b.addOpener(e, step)
		b.trackOpener(turn, e, step)
	case Rejection:
		turn = b.addRejection(e, step)
	case Output:
		turn = b.addOutput(e, step)
		b.keepFindings(b.Work.Printed(turn.N, e.Text, e.outcome().ExitCode))
	case Message, Thinking:
		turn = b.addProse(turn, e, step)
	case Call, Result, Permission, Decision:
		turn = b.addToCall(turn, e, step)
	case Note, Compaction:
		b.addAside(turn, e, step)
	case End:
		turn = b.addEnd(turn, e, step)
	case Rewind:
		b.rewind(e)
	case Commands:
		b.advertise(e)
	case Spent:
		b.spend(turn, e)
	case About:
		b.addFacts(e.Facts)
	case Unknown:
		b.countUnknown(e.Text)
	case Damaged:
		b.Summary.Damaged++
		if e.Count > 0 && len(b.Summary.DamagedLines) < damagedLinesListed {
			b.Summary.DamagedLines = append(b.Summary.DamagedLines, e.Count)
		}
	case Dropped:
	}
	if turn == nil {
		return -1
	}
	return turn.N
}

func (b *Builder) countUnknown(name string) {
	s := &b.Summary
	s.Unknown++
	// The first release kept the whole record in place of a name.
	if typeName.MatchString(name) && len(s.UnknownTypes) < unknownTypesListed && !slices.Contains(s.UnknownTypes, name) {
		s.UnknownTypes = append(s.UnknownTypes, strings.Clone(name))
	}
}

// Release hands over, in order, the turns that may have changed since the last
// call, and brings Summary up to date. Later events load them again.
func (b *Builder) Release() []*Turn {
	changed := slices.SortedFunc(maps.Values(b.inHand), func(x, y *Turn) int { return x.N - y.N })
	b.Summary.Turns, b.Summary.LiveState, b.Summary.QuietState = 0, "", ""
	if turn := b.LastCounted(); turn != nil {
		b.Summary.Turns = turn.Number() - b.Summary.TurnsBefore
		b.Summary.LiveState, b.Summary.QuietState = turn.State(true), turn.State(false)
	}
	b.sumUpTests()
	clear(b.inHand)
	return changed
}

// LastCounted is the turn that gives the session its state, or nil.
func (b *Builder) LastCounted() *Turn {
	turn := b.turn(b.Tip)
	for turn != nil && !turn.Counts() {
		turn = b.turn(turn.Previous)
	}
	return turn
}

// InHand counts the turns that Release would return.
func (b *Builder) InHand() int { return len(b.inHand) }

func (b *Builder) turn(n int) *Turn {
	if n < 0 {
		return nil
	}
	turn := b.inHand[n]
	if turn == nil {
		turn = b.load(n)
		b.inHand[n] = turn
	}
	return turn
}

func (b *Builder) last() *Turn { return b.turn(b.Summary.AllTurns - 1) }

// current is the turn that the agent is at: the last, unless that was a command typed during its work.
func (b *Builder) current() *Turn { return b.turn(b.Summary.AllTurns - 1 - b.Behind) }

// turnFor sends a late event to its own turn. A local turn takes none, since
// that would renumber the turns after it.
func (b *Builder) turnFor(e *Event) *Turn {
	if n, late := b.Openers[e.Opener]; late && !b.turn(n).local() {
		return b.turn(n)
	}
	return b.current()
}

// resumeWork returns the turn that the agent's step goes to, and undoes its ending.
func (b *Builder) resumeWork(turn *Turn, step Step) *Turn {
	if turn == nil {
		turn = b.open(ByNothing, &Event{At: step.At})
	}
	if turn.Ending == Errored {
		// The agent got past the error, which stays on record as a step.
		turn.Steps = append(turn.Steps, Step{Kind: Note, Seq: turn.EndSeq})
	}
	turn.Ending, turn.AgentRan, turn.Overtaken = "", true, false
	return turn
}

func (b *Builder) addProse(turn *Turn, e *Event, step Step) *Turn {
	step.Key, step.Ends = KeyOf(e.ID), e.Final
	if earlier := turn.joined(e, step); earlier != nil {
		earlier.extend(step)
		earlier.Ends = earlier.Ends || e.Final
		return turn
	}
	if blank(e.Text) && len(e.Images) == 0 && !e.Withheld {
		return turn
	}
	turn = b.resumeWork(turn, step)
	turn.Steps = append(turn.Steps, step)
	if turn.Reply == 0 {
		turn.Reply = KeyOf(e.Text)
	}
	return turn
}

func (b *Builder) addAside(turn *Turn, e *Event, step Step) {
	switch {
	case turn != nil:
		turn.Steps = appendOrJoin(turn.Steps, e, step)
	case e.Kind == Compaction:
		b.Lead = appendOrJoin(b.Lead, e, step)
	}
}

func appendOrJoin(steps []Step, e *Event, step Step) []Step {
	if n := len(steps); e.Join == Append && n > 0 && steps[n-1].Kind == e.Kind {
		steps[n-1].extend(step)
		return steps
	}
	return append(steps, step)
}

func (b *Builder) addEnd(turn *Turn, e *Event, step Step) *Turn {
	final := e.Ending == Stopped || e.Ending == Errored
	if turn == nil {
		if !final {
			return nil
		}
		turn = b.open(ByNothing, &Event{At: e.At})
	}
	if turn.Ending == Errored && e.Ending != Errored && turn.Handled && !turn.AgentRan {
		// Undoing the error would make the turn local, and renumber those after it.
		return turn
	}
	if e.Ending == Stopped {
		b.doubtTitle(turn)
	}
	undecided := turn.Ending == "" || turn.Ending == Likely
	switch {
	case e.Ending == SentBack:
		turn.markEnd()
		turn.Ending = ""
	case e.Ending == Clean && undecided:
		turn.markEnd()
		fallthrough
	case final, turn.Ending == "":
		turn.Ending, turn.EndSeq = e.Ending, step.Seq
	}
	return turn
}

func (b *Builder) addFacts(facts *Facts) {
	if facts == nil {
		return
	}
	s := &b.Summary
	if !blank(facts.Title) && max(facts.TitleRank, TitleSummarised) >= s.TitleRank {
		s.Title, s.TitleRank = Label(facts.Title), max(facts.TitleRank, TitleSummarised)
	}
	// Agents change folder as they work; the first one names the project.
	if s.Dir == "" {
		s.Dir = strings.Clone(facts.Dir)
		b.Work.Root = s.Dir
	}
	if facts.Branch != "" {
		s.Branch = strings.Clone(facts.Branch)
	}
	if s.AllTurns == 0 && facts.TurnsBefore > 0 {
		s.TurnsBefore = min(facts.TurnsBefore, maxTurnsBefore)
	}
	if s.AllTurns > 0 && facts.TurnsSkipped > 0 {
		b.Skipped = min(facts.TurnsSkipped, maxTurnsBefore-s.TurnsBefore)
	}
	b.usedModel(facts.Model)
}

func (b *Builder) usedModel(model string) {
	if model != "" && len(b.Summary.Models) < maxNames && !slices.Contains(b.Summary.Models, model) {
		b.Summary.Models = append(b.Summary.Models, strings.Clone(model))
	}
}
