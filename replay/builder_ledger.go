package replay

import (
	"math"
	"slices"
)

// ledgerWindow is how many of the newest API messages and calls can still be added to.
const ledgerWindow = 4096

// Plausible says whether the figures could be real. One that overflows would spoil every total that it joins.
func (u *Usage) Plausible() bool {
	const limit = 1 << 40
	if u == nil {
		return false
	}
	t := u.Tokens
	counts := []int64{t.Input, t.Output, t.CacheRead, t.CacheWrite, t.CacheWriteHour}
	return math.Abs(u.USD) < limit && slices.Min(counts) > -limit && slices.Max(counts) < limit
}

// spend keeps the largest report of each API message, since counts grow as it streams.
func (b *Builder) spend(e *Event) {
	if !e.Usage.Plausible() {
		return
	}
	t := e.Usage.Tokens
	b.usedModel(e.Usage.Model)
	spend := Spend{
		Key: KeyOf(e.ID), At: e.At, Model: b.Ledger.name(e.Usage.Model), USD: e.Usage.USD,
		Input: t.Input, Output: t.Output, CacheRead: t.CacheRead, CacheWrite: t.CacheWrite, CacheWriteHour: t.CacheWriteHour,
	}
	i, repeated := b.spends[spend.Key]
	switch {
	case !repeated || spend.Key == 0:
		b.spends[spend.Key] = len(b.Ledger.Spends)
		b.Ledger.Spends = append(b.Ledger.Spends, spend)
	case t.Total() >= b.Ledger.Spends[i].tokens().Total():
		b.Ledger.Spends[i] = spend
	}
}

func (b *Builder) indexLedger() {
	b.calls, b.spends = make(map[uint64]int, len(b.Ledger.Calls)), make(map[uint64]int, len(b.Ledger.Spends))
	for i, call := range b.Ledger.Calls {
		b.calls[call.Key] = i
	}
	for i, spend := range b.Ledger.Spends {
		b.spends[spend.Key] = i
	}
}

// Seal hands over the older part of the ledger once that has grown long, so that
// the Builder of a huge session stays small. Calls that have not come back stay.
func (b *Builder) Seal() (part Ledger, due bool) {
	l := &b.Ledger
	if len(l.Spends) < 2*ledgerWindow && len(l.Calls) < 3*ledgerWindow {
		return part, false
	}
	oldSpends, oldCalls := max(len(l.Spends)-ledgerWindow, 0), max(len(l.Calls)-ledgerWindow, 0)
	part = Ledger{Names: slices.Clone(l.Names), Spends: l.Spends[:oldSpends]}
	var open []CallRecord
	for _, call := range l.Calls[:oldCalls] {
		if call.Open && len(open) < ledgerWindow {
			open = append(open, call)
		} else {
			part.Calls = append(part.Calls, call)
		}
	}
	l.Spends, l.Calls = slices.Clone(l.Spends[oldSpends:]), append(open, l.Calls[oldCalls:]...)
	b.indexLedger()
	b.Sealed, b.Parts = b.Sealed.With(Totals(part)), b.Parts+1
	return part, true
}

// Usage totals the session's own API messages.
func (b *Builder) Usage() Usages { return b.Sealed.With(Totals(b.Ledger)) }
