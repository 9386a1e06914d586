package replay

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// Spending is where a session's tokens went. What only a bill shows is in no turn.
type Spending struct {
	// ByTurn has the usage of each turn, by position. A subagent's goes to the turn that was under way.
	ByTurn []Usages
	// Subagents is their part of it.
	Subagents Usages
	// Contexts lists the session's own requests whose length is known, in order.
	Contexts []ContextSize
}

// ContextSize is the length of one request's prompt, and the positions of its turn and its event.
type ContextSize struct {
	Turn, Seq int
	Tokens    int64
}

// SpendingOf shares out the ledgers of a session and of its subagents among a run of its turns.
// The last that counts takes what subagents spent after it, so a part of a session needs the turn that follows too.
func SpendingOf(turns []*Turn, own, subagents []Ledger) Spending {
	ledgers := slices.Concat(own, subagents)
	entries, byPayer := entriesOf(ledgers)
	applyBills(ledgers, entries, byPayer)
	counted := slices.DeleteFunc(slices.Clone(turns), (*Turn).local)
	var s Spending
	first := 0
	if len(turns) > 0 {
		first, s.ByTurn = turns[0].N, make([]Usages, turns[len(turns)-1].N+1)
	}
	s.Contexts = make([]ContextSize, 0, len(entries))
	for _, e := range entries {
		usage, n := e.usage(ledgers[e.ledger].Names), e.Turn
		isOwn := e.ledger < len(own)
		if !isOwn {
			s.Subagents = s.Subagents.with(usage)
		}
		if !isOwn || n < 0 {
			n = turnAt(counted, e.At)
		} else if e.Context > 0 {
			s.Contexts = append(s.Contexts, ContextSize{n, e.Seq, e.Context})
		}
		if n >= first && n < len(s.ByTurn) {
			s.ByTurn[n] = s.ByTurn[n].with(usage)
		}
	}
	slices.SortFunc(s.Contexts, func(a, b ContextSize) int { return cmp.Compare(a.Seq, b.Seq) })
	return s
}

// Spending is where the tokens of a session in memory went.
func (p *Played) Spending() Spending { return SpendingOf(p.Turns, p.ledgers[:1], p.ledgers[1:]) }

// TurnFinder gives the position of the turn that was under way at a time, or -1.
func TurnFinder(turns []*Turn) func(at int64) int {
	counted := slices.DeleteFunc(slices.Clone(turns), (*Turn).local)
	return func(at int64) int { return turnAt(counted, at) }
}

// turnAt is the position of the turn that was under way at a time, or -1.
func turnAt(turns []*Turn, at int64) int {
	after := sort.Search(len(turns), func(i int) bool { return turns[i].At > at })
	if at == 0 || after == 0 {
		return -1
	}
	return turns[after-1].N
}

func (u Usages) with(usage ModelUsage) Usages {
	for i := range slices.Backward(u) {
		if u[i].Class == usage.Class {
			u[i].add(usage)
			return u
		}
	}
	return append(u, usage)
}

// AgentTime is how long the agent was at the turn, less the time that its questions waited. It is 0 with no clock.
func (t *Turn) AgentTime() time.Duration {
	var end, waited int64
	for i := range t.Steps {
		step := &t.Steps[i]
		if step.Kind == Call || step.Kind == Message || step.Kind == Thinking {
			end = max(end, step.Until)
		}
		if step.Asks() {
			waited += step.Until - step.At
		}
	}
	if t.At == 0 {
		return 0
	}
	return time.Duration(max(end-t.At-waited, 0)) * time.Millisecond
}
