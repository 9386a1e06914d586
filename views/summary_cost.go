package views

import (
	"cmp"
	"maps"
	"slices"

	"turnfold/replay"
	"turnfold/replay/price"
)

const costliestTurns, costliestModels = 3, 4

// costRow is a part of the cost. Its share is from 0 to 1.
type costRow struct {
	name, count, dollars string
	share                float64
}

// costByKind measures by tokens where dollars are unknown.
func (s *Summary) costByKind(total replay.Cost) (rows []costRow) {
	parts, priced := s.Prices.Split(s.Session.Usage)
	for _, part := range parts {
		cost := replay.Cost{Tokens: part.Count, USD: part.USD, Priced: priced}
		rows = append(rows, costRowOf(part.Name, cost, total, priced))
	}
	return rows
}

// costByModel is empty for a session of one model.
func (s *Summary) costByModel(total replay.Cost) (rows []costRow) {
	usages := map[string]replay.Usages{}
	for _, usage := range s.Session.Usage {
		if name := replay.ModelName(usage.Model); usage.Tokens.Total() > 0 || usage.USD > 0 {
			usages[name] = append(usages[name], usage)
		}
	}
	if len(usages) < 2 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(usages)) {
		rows = append(rows, costRowOf(ModelNames([]string{name})[0], s.Prices.Cost(usages[name]), total, total.USD > 0))
	}
	slices.SortStableFunc(rows, func(a, b costRow) int { return cmp.Compare(b.share, a.share) })
	return rows[:min(len(rows), costliestModels)]
}

func costRowOf(name string, cost, total replay.Cost, inDollars bool) costRow {
	share := float64(cost.Tokens) / float64(total.Tokens)
	if inDollars {
		share = cost.USD / total.USD
	}
	return costRow{name, when(cost.Tokens > 0, Tokens(cost.Tokens)), Dollars(cost), share}
}

// costliest lists the turns that cost the most, where there are too many to see that at a glance.
func (s *Summary) costliest() []*replay.Turn {
	if s.Session.Turns <= 2*costliestTurns {
		return nil
	}
	costs, pricer := make([]replay.Cost, len(s.Turns)), s.Prices.Pricer()
	dearer := func(a, b *replay.Turn) int {
		return cmp.Or(cmp.Compare(costs[b.N].USD, costs[a.N].USD), cmp.Compare(costs[b.N].Tokens, costs[a.N].Tokens), a.N-b.N)
	}
	var turns []*replay.Turn
	for _, turn := range s.Turns {
		for _, usage := range s.Spending.ByTurn[turn.N] {
			pricer.Add(&costs[turn.N], usage)
		}
		costs[turn.N].USD = price.Rounded(costs[turn.N].USD)
		if at, _ := slices.BinarySearchFunc(turns, turn, dearer); at < costliestTurns && costs[turn.N].Tokens > 0 {
			turns = slices.Insert(turns[:min(len(turns), costliestTurns-1)], at, turn)
		}
	}
	return turns
}

func (s *Summary) subagentsCost() string { return amount(s.Prices.Cost(s.Spending.Subagents)) }

func (s *Summary) turnCost(turn *replay.Turn) string {
	return amount(s.Prices.Cost(s.Spending.ByTurn[turn.N]))
}

// amount is in dollars, or else in tokens.
func amount(cost replay.Cost) string {
	if cost.USD > 0 {
		return Dollars(cost)
	}
	return when(cost.Tokens > 0, Tokens(cost.Tokens)+" tok")
}
