package replay

import (
	"cmp"
	"time"
)

// Played is a session grouped into turns. Its text stays in its log.
type Played struct {
	Session
	// Recorded is the head as it was given, before its events and subagents had their say.
	Recorded  Head
	Turns     []*Turn
	Events    IndexedLog
	Subagents []*Played
	// TurnOf gives each event's turn, or -1.
	TurnOf []int

	ledgers []Ledger
}

// Family lists the session, and then its subagents.
func (p *Played) Family() []*Played { return append([]*Played{p}, p.Subagents...) }

// Err is the first failure to read the events of the session or a subagent.
func (p *Played) Err() error {
	err := p.Events.Err()
	for _, subagent := range p.Subagents {
		err = cmp.Or(err, subagent.Err())
	}
	return err
}

// Freeze stops the clock of the session and its subagents at now, unless it has stopped already.
func (p *Played) Freeze(now time.Time) {
	p.FrozenAt = cmp.Or(p.FrozenAt, now.UnixMilli())
	p.Recorded.FrozenAt = p.FrozenAt
	for _, subagent := range p.Subagents {
		subagent.Freeze(now)
	}
}

// Ledger lists the session's own API messages and tool calls.
func (p *Played) Ledger() Ledger { return p.ledgers[0] }

// Transcript reads the whole session into memory.
func (p *Played) Transcript() (*Transcript, error) {
	t := &Transcript{Head: p.Recorded, Events: make([]Event, p.Events.Len())}
	for seq, e := range All(p.Events) {
		t.Events[seq] = *e
	}
	for _, subagent := range p.Subagents {
		inner, err := subagent.Transcript()
		if err != nil {
			return nil, err
		}
		t.Subagents = append(t.Subagents, inner)
	}
	return t, p.Events.Err()
}
