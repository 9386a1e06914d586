package prices

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"turnfold/replay/price"
)

var genAIFields = []string{"input_mtok", "output_mtok", "cache_read_mtok", "cache_write_mtok", "cache_write_1h_mtok", "web_searches_kcount"}

func fetchGenAI(ctx context.Context, source string) (catalogue, error) {
	data, err := fetch(ctx, source)
	if err != nil {
		return nil, err
	}
	found, priced := catalogue{}, false
	for _, provider := range gjson.ParseBytes(data).Array() {
		id := provider.Get("id").Str
		for _, model := range provider.Get("models").Array() {
			l := listing{names: append([]string{model.Get("id").Str}, namesMatching(model.Get("match"))...), rows: genAIRows(model)}
			found[id], priced = append(found[id], l), priced || usable(l.rows)
		}
	}
	if !priced || !gjson.ValidBytes(data) {
		return nil, errors.New("it is not the data of genai-prices")
	}
	return found, nil
}

// namesMatching lists the names that a rule spells out. A prefix counts only as
// a whole name, or a model newer than the table would get an older one's price.
func namesMatching(rule gjson.Result) (names []string) {
	if name := cmp.Or(rule.Get("equals").Str, rule.Get("starts_with").Str, rule.Get("contains").Str); name != "" {
		return []string{name}
	}
	for _, alternative := range rule.Get("or").Array() {
		names = append(names, namesMatching(alternative)...)
	}
	return names
}

func genAIRows(model gjson.Result) (rows []price.Row) {
	var latest gjson.Result
	for _, period := range model.Get("prices").Array() {
		prices := period
		if period.Get("prices").Exists() {
			prices = period.Get("prices")
		}
		if from, applies := startOf(period); applies {
			// The first price that is known stands for all earlier ones.
			if len(rows) == 0 {
				from = 0
			}
			rows, latest = addLengths(rows, price.Row{From: from}, prices, gjson.Result{}), prices
		}
	}
	for _, variant := range model.Get("price_variants").Array() {
		when := variant.Get("when").Map()
		tier := price.TierName(cmp.Or(when["service_tier"].Str, when["speed"].Str))
		if from, applies := startOf(variant); applies && tier != "" && len(when) == 1 {
			rows = addLengths(rows, price.Row{Tier: tier, From: from}, variant.Get("prices"), latest)
		}
	}
	return rows
}

// startOf reads when some prices begin. Those for certain hours of the day do not apply.
func startOf(period gjson.Result) (from int64, applies bool) {
	constraint := period.Get("constraint")
	if !constraint.IsObject() {
		return 0, true
	}
	from, err := price.ParseDay(constraint.Get("start_date").Str)
	return from, err == nil
}

// addLengths adds a row for each length of prompt at which one of the prices changes.
func addLengths(rows []price.Row, row price.Row, prices, otherwise gjson.Result) []price.Row {
	fields, starts := make([]gjson.Result, len(genAIFields)), []int64{0}
	for i, name := range genAIFields {
		if fields[i] = prices.Get(name); !fields[i].Exists() {
			fields[i] = otherwise.Get(name)
		}
		for _, start := range fields[i].Get("tiers.#.start").Array() {
			starts = append(starts, start.Int())
		}
	}
	slices.Sort(starts)
	for _, start := range slices.Compact(starts) {
		at := func(field int) float64 { return priceAt(fields[field], start) }
		row.Rate = price.Rate{Input: at(0), Output: at(1), CacheRead: at(2), CacheWrite: at(3), CacheWriteHour: at(4), Search: at(5)}
		if start > 0 {
			row.Above = stepFor(start)
		}
		rows = addRow(rows, row)
	}
	return rows
}

func priceAt(field gjson.Result, length int64) float64 {
	value := field
	if field.IsObject() {
		value = field.Get("base")
	}
	for _, tier := range field.Get("tiers").Array() {
		if tier.Get("start").Int() <= length {
			value = tier.Get("price")
		}
	}
	if value.Type != gjson.Number {
		return price.Unstated
	}
	return value.Num
}
