package replay

import "slices"

// Detail is how much a Player works out. The turns and their steps are the same at every level.
type Detail int

// The levels of detail, each of which holds the one before.
const (
	TurnsOnly Detail = iota
	// WithDeeds adds commits, pull requests and checks.
	WithDeeds
	// InFull adds tokens, costs and the sizes of edits.
	InFull
)

// Player makes a Played from events as they go by, and keeps none.
type Player struct {
	detail  Detail
	builder *Builder
	events  IndexedLog
	turnOf  []int
	newest  int64
	// lean and its tool are the event in hand, less what the detail has no use for.
	lean Event
	tool Tool
}

// NewPlayer starts a session.
func NewPlayer(detail Detail) *Player { return &Player{detail: detail, builder: NewBuilder(nil)} }

// Add takes the next event.
func (p *Player) Add(e *Event) {
	if p.detail < InFull {
		e = p.trim(e)
	}
	last := p.builder.last()
	p.turnOf, p.newest = append(p.turnOf, p.builder.Add(e)), max(p.newest, e.At)
	p.events.index(e)
	if last != nil && last != p.builder.last() {
		// Steps are most of a session's memory, and a third of that is room to grow.
		last.Steps = slices.Clone(last.Steps)
	}
}

func (p *Player) trim(e *Event) *Event {
	p.lean = *e
	p.lean.Usage, p.lean.Bill = nil, nil
	if e.Tool != nil {
		if p.tool = *e.Tool; p.detail == TurnsOnly {
			p.tool = Tool{Kind: e.Tool.Kind, NoResult: e.Tool.NoResult}
		}
		p.tool.Diffs, p.lean.Tool = nil, &p.tool
	}
	if e.Outcome != nil && len(e.Outcome.Diffs) > 0 {
		p.lean.Outcome = new(*e.Outcome)
		p.lean.Outcome.Diffs = nil
	}
	return &p.lean
}

// Finish returns the session. The log holds the events that were added.
func (p *Player) Finish(head Head, log Log, subagents []*Played) *Played {
	played := &Played{Recorded: head, Events: p.events, Subagents: subagents, TurnOf: p.turnOf, ledgers: make([]Ledger, 1)}
	if played.Turns = p.builder.Release(); p.detail == InFull {
		played.ledgers[0] = p.builder.Ledger
	}
	played.Head, played.Summary, played.Events.Log = head, p.builder.Summary, log
	played.UpdatedAt = max(head.UpdatedAt, p.newest)
	for _, subagent := range subagents {
		played.ledgers = append(played.ledgers, subagent.ledgers...)
		played.UpdatedAt = max(played.UpdatedAt, subagent.UpdatedAt)
	}
	played.Usage = Totals(played.ledgers...)
	return played
}

// Play groups a log into turns.
func Play(head Head, log Log, subagents []*Played, detail Detail) *Played {
	player := NewPlayer(detail)
	for _, e := range All(log) {
		player.Add(e)
	}
	return player.Finish(head, log, subagents)
}
