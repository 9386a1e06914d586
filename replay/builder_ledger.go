package replay

import (
	"math"
	"slices"
	"time"
)

// ledgerWindow is how many of the newest API messages and calls can still be added to.
const ledgerWindow = 4096

// maxBills bounds the work of totalling. Bills are running totals, so the oldest can go.
const maxBills = 256

// Plausible says whether the figures could be real. One that overflows would spoil every total that it joins.
func (u *Usage) Plausible() bool {
	const limit = 1 << 40
	if u == nil {
		return false
	}
	t := u.Tokens
	counts := []int64{t.Input, t.Output, t.CacheRead, t.CacheWrite, t.CacheWriteHour, u.Searches}
	return math.Abs(u.USD) < limit && slices.Min(counts) > -limit && slices.Max(counts) < limit
}

// Plausible says whether all the bill's figures could be real.
func (b *Bill) Plausible() bool {
	return b != nil && len(b.Models) <= maxNames && !slices.ContainsFunc(b.Models, func(u Usage) bool { return !u.Plausible() })
}

// spend keeps the largest report of each API message, since counts grow as it streams.
func (b *Builder) spend(turn *Turn, e *Event) {
	if e.Bill.Plausible() {
		kept := b.Ledger.Bills[max(len(b.Ledger.Bills)-maxBills+1, 0):]
		b.Ledger.Bills = append(slices.Clip(kept), e.Bill.clone())
	}
	if !e.Usage.Plausible() {
		return
	}
	u, t := e.Usage, e.Usage.Tokens
	b.usedModel(u.Model)
	spend := Spend{
		Key: KeyOf(e.ID), Payer: KeyOf(u.Payer), At: e.At, Model: b.Ledger.name(u.Model), Tier: b.Ledger.name(u.Tier), Above: u.above(),
		Input: t.Input, Output: t.Output, CacheRead: t.CacheRead, CacheWrite: t.CacheWrite, CacheWriteHour: t.CacheWriteHour,
		Searches: u.Searches, USD: u.USD, Reported: u.USD > 0 || u.Settles || turn != nil && b.Settled == turn.N+1,
		Turn: -1, Seq: b.Summary.Events - 1,
	}
	if turn != nil && !u.Delegated && (e.At == 0 || e.At >= turn.At) {
		spend.Turn, spend.Context = turn.N, u.prompt()
	}
	if u.Settles || u.USD > 0 && t.Total() == 0 {
		b.markPaid(turn)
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

// markPaid marks the messages so far, and the rest of the turn's, as paid for.
func (b *Builder) markPaid(turn *Turn) {
	for i := range b.Ledger.Spends {
		b.Ledger.Spends[i].Reported = true
	}
	if turn != nil {
		b.Settled = turn.N + 1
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
	b.Sealed, b.Parts = append(b.Sealed, condense(part.Spends, l.Bills)...), b.Parts+1
	return part, true
}

// condense adds up the spends of each hour that no price and no bill tells apart.
func condense(spends []Spend, bills []Bill) []Spend {
	type likeness struct {
		payer       uint64
		hour, above int64
		model, tier int
		nextBill    int
		reported    bool
	}
	var sums []Spend
	at := map[likeness]int{}
	for _, s := range spends {
		nextBill := slices.IndexFunc(bills, func(bill Bill) bool { return bill.Until >= s.At })
		like := likeness{s.Payer, s.At / time.Hour.Milliseconds(), s.Above, s.Model, s.Tier, nextBill, s.Reported}
		i, seen := at[like]
		if !seen {
			s.Key, at[like] = 0, len(sums)
			sums = append(sums, s)
			continue
		}
		sums[i].add(s)
	}
	return sums
}

// Usage totals the session's own API messages. A bill brings in its subagents'
// too, so the total of a family is that of its ledgers, and not a sum of these.
func (b *Builder) Usage() Usages {
	whole := b.Ledger
	if len(b.Sealed) > 0 {
		whole.Spends = slices.Concat(b.Sealed, whole.Spends)
	}
	return Totals(whole)
}
