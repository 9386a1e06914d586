package replay

import (
	"slices"
	"strings"
)

// Total sums the tokens of every rate.
func (t Tokens) Total() int64 {
	return t.Input + t.Output + t.CacheRead + t.CacheWrite + t.CacheWriteHour
}

// Add adds other to t.
func (t *Tokens) Add(other Tokens) {
	t.Input += other.Input
	t.Output += other.Output
	t.CacheRead += other.CacheRead
	t.CacheWrite += other.CacheWrite
	t.CacheWriteHour += other.CacheWriteHour
}

func (s Spend) tokens() Tokens {
	return Tokens{s.Input, s.Output, s.CacheRead, s.CacheWrite, s.CacheWriteHour}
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

// EachSpend visits every API message of the ledgers once: in the ledger that
// reports the most for it or, between equals, the first.
func EachSpend(ledgers []Ledger, visit func(ledger int, at int64, usage ModelUsage)) {
	largest := map[uint64]*Spend{}
	if len(ledgers) > 1 {
		for _, ledger := range ledgers {
			for i := range ledger.Spends {
				spend := &ledger.Spends[i]
				if best := largest[spend.Key]; spend.Key != 0 && (best == nil || spend.tokens().Total() > best.tokens().Total()) {
					largest[spend.Key] = spend
				}
			}
		}
	}
	for n, ledger := range ledgers {
		reported := slices.ContainsFunc(ledger.Spends, func(s Spend) bool { return s.USD > 0 })
		for i := range ledger.Spends {
			spend := &ledger.Spends[i]
			if best := largest[spend.Key]; best == nil || best == spend {
				visit(n, spend.At, ModelUsage{Usage{ledger.Names[spend.Model], spend.tokens(), spend.USD}, reported})
			}
		}
	}
}

// Totals sums the ledgers by model, with each API message counted once.
func Totals(ledgers ...Ledger) []ModelUsage {
	var totals []ModelUsage
	EachSpend(ledgers, func(_ int, _ int64, usage ModelUsage) { totals = AddUsage(totals, usage) })
	return totals
}

// AddUsage adds usage to its model's entry in totals.
func AddUsage(totals []ModelUsage, usage ModelUsage) []ModelUsage {
	for i := range totals {
		if totals[i].Model == usage.Model && totals[i].Reported == usage.Reported {
			totals[i].Tokens.Add(usage.Tokens)
			totals[i].USD += usage.USD
			return totals
		}
	}
	return append(totals, usage)
}

// With returns the sum of u and more.
func (u Usages) With(more Usages) Usages {
	sum := slices.Clone(u)
	for _, usage := range more {
		sum = AddUsage(sum, usage)
	}
	return sum
}

// Cost is what some usage comes to.
type Cost struct {
	Tokens int64
	USD    float64
	// Priced says that some of the usage has a cost, and Estimated that some of
	// that comes from list prices.
	Priced, Estimated bool
	// Unpriced names the models that USD leaves out.
	Unpriced []string
}
