package copilot

import (
	"strconv"

	"github.com/tidwall/gjson"

	"turnfold/replay"
)

// An AI unit is a US cent.
const nanoUnitsPerDollar = 1e11

// meter turns running totals into amounts. Input tokens are recorded only at
// shutdown, and output alone would pass for the whole, so all usage waits until then.
type meter struct {
	// Totals is what the last shutdown reported, by model.
	Totals map[string]replay.Usage
	// Output is what messages have reported since then.
	Output int64
	// Compactions are paid for, but left out of the models' totals.
	Compactions []replay.Usage
}

func tokens(usage gjson.Result) replay.Tokens {
	t := replay.Tokens{
		Output:    usage.Get("outputTokens").Int(),
		CacheRead: usage.Get("cacheReadTokens").Int(), CacheWrite: usage.Get("cacheWriteTokens").Int(),
	}
	t.Input = max(usage.Get("inputTokens").Int()-t.CacheRead-t.CacheWrite, 0)
	return t
}

func dollars(nanoUnits gjson.Result) float64 { return nanoUnits.Float() / nanoUnitsPerDollar }

// settle emits what was spent since the last shutdown.
func (s *step) settle() {
	var reports []replay.Usage
	totals := map[string]replay.Usage{}
	for model, metrics := range s.data.Get("modelMetrics").ForEach {
		usage := replay.Usage{Model: model.Str, Tokens: tokens(metrics.Get("usage")), USD: dollars(metrics.Get("totalNanoAiu")), Summed: true}
		reports, totals[model.Str] = append(reports, usage), usage
	}
	if s.Meter.continuedBy(totals) {
		for i := range reports {
			reports[i] = less(reports[i], s.Meter.Totals[reports[i].Model])
		}
	}
	for i, usage := range append(reports, s.Meter.Compactions...) {
		if usage.Tokens.Total() > 0 {
			id := "copilot:" + s.id + ":" + strconv.FormatInt(s.at, 36) + ":" + strconv.Itoa(i)
			s.emit(replay.Event{Kind: replay.Spent, ID: id, Usage: &usage})
		}
	}
	s.Meter = meter{Totals: totals}
}

// continuedBy says whether totals include the earlier ones. Some versions carry
// them across a resume, and others start again from zero.
func (m *meter) continuedBy(totals map[string]replay.Usage) bool {
	var growth int64
	for model, earlier := range m.Totals {
		if t := less(totals[model], earlier).Tokens; min(t.Input, t.Output, t.CacheRead, t.CacheWrite) < 0 {
			return false
		}
	}
	for model, total := range totals {
		growth += total.Tokens.Output - m.Totals[model].Tokens.Output
	}
	return growth >= m.Output
}

func less(usage, earlier replay.Usage) replay.Usage {
	t := earlier.Tokens
	usage.Tokens.Add(replay.Tokens{Input: -t.Input, Output: -t.Output, CacheRead: -t.CacheRead, CacheWrite: -t.CacheWrite})
	usage.USD = max(usage.USD-earlier.USD, 0)
	return usage
}
