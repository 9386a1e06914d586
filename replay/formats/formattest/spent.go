package formattest

import (
	"slices"

	"turnfold/replay"
)

// Spent totals a session's tokens and reported cost by model.
func Spent(session *replay.Played) (totals []replay.Usage) {
	for _, usage := range session.Usage {
		i := slices.IndexFunc(totals, func(total replay.Usage) bool { return total.Model == usage.Model })
		if i < 0 {
			i, totals = len(totals), append(totals, replay.Usage{Model: usage.Model})
		}
		totals[i].Tokens.Add(usage.Tokens)
		totals[i].Searches += usage.Searches
		totals[i].USD += usage.USD
	}
	return totals
}
