// Package price turns tokens into an estimated cost.
package price

import (
	_ "embed" // for the list prices
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"turnfold/replay"
)

// List prices in USD per million tokens as of August 2026, from models.dev and Anthropic's price page.
//
//go:embed prices.tsv
var listPrices string

var columns = []string{"model", "input", "output", "cache_read", "cache_write_5m", "cache_write_1h"}

// Providers and gateways decorate a model's name: us.anthropic.claude-x-v1:0, openai/gpt-5, claude-x[1m].
var (
	decoration = regexp.MustCompile(`^.*(/|anthropic\.)|(-v\d+:\d+|\[\w+\])$`)
	dateSuffix = regexp.MustCompile(`[-@]\d{4}-?\d{2}-?\d{2}$`)
)

type rate struct{ input, output, cacheRead, cacheWrite, cacheWriteHour float64 }

// Table holds prices by model.
type Table map[string]rate

// List returns the built-in prices. The result is shared and must not be changed.
var List = sync.OnceValue(func() Table {
	table, err := Table{}.With(strings.NewReader(listPrices))
	if err != nil {
		panic(err)
	}
	// A model that is listed only with its date is also known without it.
	for _, model := range slices.Sorted(maps.Keys(table)) {
		if undated := dateSuffix.ReplaceAllString(model, ""); table[undated] == (rate{}) {
			table[undated] = table[model]
		}
	}
	return table
})

// With returns a copy of t in which the rows of a tab-separated price file override its own.
func (t Table) With(file io.Reader) (Table, error) {
	rows := csv.NewReader(file)
	rows.Comma, rows.Comment, rows.FieldsPerRecord = '\t', '#', -1
	table := maps.Clone(t)
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return table, nil
		}
		if err != nil {
			return nil, fmt.Errorf("read prices: %w", err)
		}
		model := strings.ToLower(strings.TrimSpace(row[0]))
		if model == columns[0] || strings.TrimSpace(strings.Join(row, "")) == "" {
			continue
		}
		if table[model], err = parseRate(row); err != nil {
			line, _ := rows.FieldPos(0)
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
	}
}

func parseRate(row []string) (rate, error) {
	if len(row) < 3 {
		return rate{}, fmt.Errorf("want tab-separated columns: %s", strings.Join(columns, ", "))
	}
	var r rate
	for i, field := range []*float64{&r.input, &r.output, &r.cacheRead, &r.cacheWrite, &r.cacheWriteHour} {
		if i+1 >= len(row) || strings.TrimSpace(row[i+1]) == "" {
			continue
		}
		var err error
		if *field, err = strconv.ParseFloat(strings.TrimSpace(row[i+1]), 64); err != nil || !(*field >= 0 && *field < 1e9) {
			return rate{}, fmt.Errorf("%s is %q, want a price such as 1.25", columns[i+1], row[i+1])
		}
	}
	if r.cacheWriteHour == 0 {
		r.cacheWriteHour = 2 * r.input
	}
	return r, nil
}

func (t Table) rate(model string) (rate, bool) {
	model = strings.ToLower(model)
	if r, found := t[model]; found {
		return r, true
	}
	bare := decoration.ReplaceAllString(model, "")
	dashed := strings.NewReplacer(".", "-", "@", "-").Replace(bare)
	for _, name := range []string{bare, dashed, dateSuffix.ReplaceAllString(bare, "")} {
		if r, found := t[name]; found {
			return r, true
		}
	}
	return rate{}, false
}

// Cost totals usage, taking the cost that the files report and estimating the rest.
func (t Table) Cost(usage []replay.ModelUsage) replay.Cost {
	var cost replay.Cost
	for _, u := range usage {
		tokens := u.Tokens
		cost.Tokens += tokens.Total()
		r, known := t.rate(u.Model)
		switch {
		case u.Reported:
			cost.USD += u.USD
			cost.Priced = true
		case tokens.Total() == 0:
		case known:
			cost.USD += (float64(tokens.Input)*r.input + float64(tokens.Output)*r.output + float64(tokens.CacheRead)*r.cacheRead +
				float64(tokens.CacheWrite)*r.cacheWrite + float64(tokens.CacheWriteHour)*r.cacheWriteHour) / 1e6
			cost.Priced, cost.Estimated = true, true
		case !slices.Contains(cost.Unpriced, u.Model):
			cost.Unpriced = append(cost.Unpriced, u.Model)
		}
	}
	return cost
}
