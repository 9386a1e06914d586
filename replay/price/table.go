// Package price turns tokens into an estimated cost.
package price

import (
	_ "embed" // for the list prices
	"maps"
	"strings"
	"sync"

	"turnfold/replay"
)

// listPrices is written by .ci/prices.
//
//go:embed prices.tsv
var listPrices string

// Fast is the tier that makers call fast or priority.
const Fast = "fast"

// Unstated is a price that a row leaves to its default.
const Unstated = -1

// Rate is in USD for a million tokens, or a thousand web searches.
type Rate struct{ Input, Output, CacheRead, CacheWrite, CacheWriteHour, Search float64 }

// Row is what a model costs in one tier, for prompts above a length, from a day on.
type Row struct {
	Rate
	Tier        string
	Above, From int64
}

// Table holds prices by model. It is shared, and must not be changed.
type Table struct {
	// Models is keyed by Key. Each has a row of the standard tier for any length.
	Models map[string][]Row
	// Date is when the list prices were fetched, as in 2027-01-04.
	Date string
	// Problems says which files of prices were left out, and why.
	Problems []string
}

// Key is the spelling that a model has in a table. Gateways differ on dots and dashes.
func Key(model string) string { return strings.ReplaceAll(strings.ToLower(model), ".", "-") }

// TierName is the spelling that a tier has in a table. The standard one is empty.
func TierName(tier string) string {
	switch tier = strings.ToLower(tier); tier {
	case "priority":
		return Fast
	case "standard", "default":
		return ""
	}
	return tier
}

// List returns the built-in prices.
var List = sync.OnceValue(func() Table {
	table, err := Parse(listPrices)
	if err != nil {
		panic(err)
	}
	return Table{}.With(table)
})

// With returns a table in which the models of other replace those of t.
func (t Table) With(other Table) Table {
	merged := Table{Models: make(map[string][]Row, len(t.Models)+len(other.Models)), Date: max(t.Date, other.Date), Problems: t.Problems}
	maps.Copy(merged.Models, t.Models)
	for model, rows := range other.Models {
		var listed Rate
		if len(t.Models) > 0 {
			listed = standardRow(t.Rows(model), replay.Class{}).Rate
		}
		complete := make([]Row, len(rows))
		for i, row := range rows {
			row.Rate = row.completedFrom(listed)
			complete[i] = row
		}
		merged.Models[model] = complete
	}
	return merged
}

// completedFrom fills in what a rate leaves out. Cache prices keep the ratio to input that they have in listed.
func (r Rate) completedFrom(listed Rate) Rate {
	if listed.Input == 0 {
		listed = Rate{Input: 1, CacheRead: 1, CacheWrite: 1, CacheWriteHour: 2}
	}
	fill := func(price *float64, otherwise float64) {
		if *price == Unstated {
			*price = otherwise
		}
	}
	scale := r.Input / listed.Input
	fill(&r.CacheRead, scale*listed.CacheRead)
	fill(&r.CacheWrite, scale*listed.CacheWrite)
	fill(&r.CacheWriteHour, 2*r.Input)
	fill(&r.Search, listed.Search)
	return r
}

// Rows returns a model's prices, whichever route and date its name has, or nil.
func (t Table) Rows(model string) []Row {
	if rows := t.Models[Key(model)]; rows != nil {
		return rows
	}
	if strings.HasSuffix(model, ":free") {
		return []Row{{}}
	}
	undated := replay.ModelName(model)
	for _, name := range []string{replay.DatedModelName(model), undated, strings.TrimSuffix(undated, "-latest")} {
		if rows := t.Models[Key(name)]; rows != nil {
			return rows
		}
	}
	return nil
}
