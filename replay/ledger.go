package replay

import (
	"cmp"
	"slices"
	"strings"
)

func (s *Spend) tokens() Tokens {
	return Tokens{s.Input, s.Output, s.CacheRead, s.CacheWrite, s.CacheWriteHour}
}

func (s *Spend) add(other Spend) {
	s.Input += other.Input
	s.Output += other.Output
	s.CacheRead += other.CacheRead
	s.CacheWrite += other.CacheWrite
	s.CacheWriteHour += other.CacheWriteHour
	s.Searches += other.Searches
	s.USD += other.USD
}

func (l *Ledger) name(name string) int {
	if i := slices.Index(l.Names, name); i >= 0 {
		return i
	}
	if name != "" && len(l.Names) >= maxNames {
		return l.name("")
	}
	l.Names = append(l.Names, strings.Clone(name))
	return len(l.Names) - 1
}

// KindOf is the kind of one of the ledger's calls.
func (l *Ledger) KindOf(call CallRecord) ToolKind {
	return cmp.Or(ToolKind(l.Names[call.Kind]), ToolOther)
}

// Identity is the same for every copy of a call, or 0 if copies cannot be told.
// Ids alone collide between agents, but a copy keeps the time too.
func (c *CallRecord) Identity() uint64 {
	if c.Key == 0 || c.At == 0 {
		return 0
	}
	return c.Key ^ uint64(c.At)
}

// entry is one API message, however many ledgers hold it.
type entry struct {
	*Spend
	ledger int
	// billed says that a bill includes the message, and share is its part of the bill's cost.
	billed bool
	share  float64
}

// entriesOf lists every API message once: from the ledger that reports the most
// for it or, between equals, the first. It also lists them by payer, for those who have a bill.
func entriesOf(ledgers []Ledger) (entries []entry, byPayer map[uint64][]int) {
	count, byPayer := 0, map[uint64][]int{}
	for _, ledger := range ledgers {
		count += len(ledger.Spends)
		for _, bill := range ledger.Bills {
			byPayer[KeyOf(bill.Payer)] = nil
		}
	}
	delete(byPayer, 0)
	entries = make([]entry, 0, count)
	var byKey map[uint64]int
	if len(ledgers) > 1 {
		byKey = make(map[uint64]int, count)
	}
	for n, ledger := range ledgers {
		for i := range ledger.Spends {
			spend := &ledger.Spends[i]
			at, repeated := byKey[spend.Key]
			if !repeated {
				at, entries = len(entries), append(entries, entry{Spend: spend, ledger: n})
			} else if spend.outranks(entries[at].Spend) {
				entries[at] = entry{Spend: spend, ledger: n}
			}
			if spend.Key != 0 && byKey != nil {
				byKey[spend.Key] = at
			}
			if own, billed := byPayer[spend.Payer]; billed {
				byPayer[spend.Payer] = append(own, at)
			}
		}
	}
	return entries, byPayer
}

func (s *Spend) outranks(other *Spend) bool {
	more := s.tokens().Total() - other.tokens().Total()
	return more > 0 || more == 0 && s.Reported && !other.Reported
}

func (e *entry) usage(names []string) ModelUsage {
	usage := ModelUsage{Class: Class{Model: names[e.Model], Reported: true}, Tokens: e.tokens(), Searches: e.Searches, USD: e.USD}
	if e.share > 0 {
		usage.USD = e.share
	} else if !e.Reported {
		usage.Class = Class{Model: usage.Model, Tier: names[e.Tier], Above: e.Above, Day: DayOf(e.At)}
	}
	return usage
}

// EachSpend visits every API message of the ledgers once, and then what their bills include besides.
func EachSpend(ledgers []Ledger, visit func(ledger int, at int64, usage ModelUsage)) {
	entries, byPayer := entriesOf(ledgers)
	unseen := applyBills(ledgers, entries, byPayer)
	for _, e := range entries {
		visit(e.ledger, e.At, e.usage(ledgers[e.ledger].Names))
	}
	for _, rest := range unseen {
		visit(rest.ledger, rest.at, rest.ModelUsage)
	}
}

// Totals sums the ledgers by class, with each API message counted once.
func Totals(ledgers ...Ledger) []ModelUsage {
	var totals []ModelUsage
	at := map[Class]int{}
	EachSpend(ledgers, func(_ int, _ int64, usage ModelUsage) {
		if i, seen := at[usage.Class]; seen {
			totals[i].add(usage)
			return
		}
		at[usage.Class], totals = len(totals), append(totals, usage)
	})
	return totals
}
