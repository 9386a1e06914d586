package copilot

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// An AI unit is a US cent.
const nanoUnitsPerDollar = 1e11

// leastDollars is above what rounding leaves of a total once its parts are taken away.
const leastDollars = 1e-9

// meter turns running totals into amounts. Newer versions record each request. In older ones input
// tokens are recorded only at shutdown, and output alone would pass for the whole, so all usage waits until then.
type meter struct {
	// Totals is what the last shutdown reported, by model.
	Totals map[string]replay.Usage
	// Output is what messages have reported since then.
	Output int64
	// Recorded is what the records of single requests have reported since then, by model.
	Recorded map[string]replay.Usage
	// Compactions are paid for, but left out of the models' totals.
	Compactions []replay.Usage
}

var counts = reader.Counts{
	Input: "inputTokens", Output: "outputTokens", CacheRead: "cacheReadTokens", CacheWrite: "cacheWriteTokens", InputHasCache: true,
}

func dollars(nanoUnits gjson.Result) float64 { return nanoUnits.Float() / nanoUnitsPerDollar }

func requestUsage(request gjson.Result) replay.Usage {
	model := strings.Clone(request.Get("model").Str)
	return replay.Usage{Model: model, Tokens: counts.Read(request), USD: dollars(request.Get("copilotUsage.totalNanoAiu"))}
}

// spend goes by the event's id and time, which a fork's copy keeps.
func (s *step) spend(part int, usage replay.Usage) {
	if usage.Tokens.Total() > 0 || usage.USD >= leastDollars {
		id := "copilot:" + s.id + ":" + strconv.FormatInt(s.at, 36) + ":" + strconv.Itoa(part)
		s.emit(replay.Event{Kind: replay.Spent, ID: id, Usage: &usage})
	}
}

func (s *step) record(request gjson.Result) {
	usage := requestUsage(request)
	if !usage.Plausible() {
		return
	}
	if s.Meter.Recorded == nil {
		s.Meter.Recorded = map[string]replay.Usage{}
	}
	sum := s.Meter.Recorded[usage.Model]
	sum.Tokens.Add(usage.Tokens)
	sum.USD += usage.USD
	s.Meter.Recorded[usage.Model] = sum
	s.spend(0, usage)
}

func (s *step) spendOnCompaction(usage replay.Usage) {
	if len(s.Meter.Recorded) == 0 {
		s.Meter.Compactions = append(s.Meter.Compactions, usage)
		return
	}
	s.spend(0, usage)
}

// emitUnrecorded emits what was spent since the last shutdown, and is in no record.
func (s *step) emitUnrecorded() {
	var reports []replay.Usage
	totals := map[string]replay.Usage{}
	for model, metrics := range s.data.Get("modelMetrics").ForEach {
		usage := replay.Usage{
			Model: model.Str, Tokens: counts.Read(metrics.Get("usage")), USD: dollars(metrics.Get("totalNanoAiu")), Summed: true,
		}
		reports, totals[model.Str] = append(reports, usage), usage
	}
	if s.Meter.continuedBy(totals) {
		for i := range reports {
			reports[i] = less(reports[i], s.Meter.Totals[reports[i].Model])
		}
	}
	for i, usage := range reports {
		if recorded, found := s.Meter.Recorded[usage.Model]; found {
			reports[i] = unrecorded(usage, recorded)
		}
	}
	for i, usage := range append(reports, s.Meter.Compactions...) {
		s.spend(i, usage)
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

// unrecorded is what a total has beyond its records. If they gave no cost, its cost is theirs too.
func unrecorded(total, recorded replay.Usage) replay.Usage {
	rest := less(total, recorded)
	if t := rest.Tokens; min(t.Input, t.Output, t.CacheRead, t.CacheWrite) < 0 {
		return replay.Usage{}
	}
	rest.Settles = recorded.USD == 0 && rest.USD > 0
	return rest
}
