package views

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"turnfold/replay"
	"turnfold/store/search/query"
	"turnfold/store/usage"
)

// A table shows usageRowsInView rows, and up to mostRows once it is opened.
const (
	usageRowsInView = 6
	mostRows        = 100
)

const toolsOfAKind = 8

// Usage is the usage page.
type Usage struct {
	usage.Report
	Filter FilterBar
	// Split is what the chart's bars are split by.
	Split       query.Key
	WantsTokens bool
	// Problems says which files of prices were left out, and why.
	Problems  []string
	PriceFile string
}

// UsageName names a row of usage, whose name may be empty.
func UsageName(key query.Key, name string) string {
	if key == query.Model {
		return cmp.Or(name, "unnamed model")
	}
	return cmp.Or(name, "no "+string(key))
}

// Price writes a cost in a table.
func Price(cost replay.Cost) string { return cmp.Or(Dollars(cost), "no price") }

// Percent rounds a share, though never to none or all.
func Percent(share float64) string {
	switch {
	case share > 0 && share < 0.005:
		return "<1%"
	case share >= 0.995 && share < 1:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// PreviousName names the period that usage is compared with.
func PreviousName(p query.Period) string {
	switch days := p.Days(); {
	case p.IsWhole(query.Year):
		return p.From.Format("2006")
	case p.IsWhole(query.Month):
		return p.From.Format("January 2006")
	case days == 1 && p.IsWhole(query.Day):
		return "The day before"
	case days < 2:
		return "The " + Count(max(int(math.Round(p.Until.Sub(p.From).Hours())), 1), "hour") + " before"
	default:
		return "The " + Count(days, "day") + " before"
	}
}

// ToolKindName names a kind of tool.
func ToolKindName(kind string) string {
	return cmp.Or(map[replay.ToolKind]string{
		replay.ToolRun: "Commands", replay.ToolRead: "Reading", replay.ToolEdit: "Editing", replay.ToolSearch: "Searching",
		replay.ToolWeb:  "Web",
		replay.ToolTodo: "To-do lists", replay.ToolQuestion: "Questions", replay.ToolPlan: "Plans", replay.ToolSubagent: "Subagents",
		replay.ToolOther: "Other",
	}[replay.ToolKind(kind)], kind)
}

// inTokens says that the chart and the rows' bars measure tokens, and not cost.
func (u *Usage) inTokens() bool { return u.WantsTokens || u.Total.USD <= 0 }

func (u *Usage) measure(a usage.Amount) float64 {
	if u.inTokens() {
		return float64(max(a.Tokens, 0))
	}
	return max(a.USD, 0)
}

// written writes an amount in the page's measure.
func (u *Usage) written(a usage.Amount) string {
	if u.inTokens() {
		return Tokens(a.Tokens)
	}
	return cmp.Or(Dollars(a.Cost), when(a.Tokens == 0, "$0.00"), "no price")
}

// change compares the period with the one before.
func (u *Usage) change() string {
	if u.Previous == nil || u.measure(u.Previous.Amount) == 0 {
		return ""
	}
	switch change := u.measure(u.Total)/u.measure(u.Previous.Amount) - 1; {
	case math.Abs(change) < 0.005:
		return "the same"
	case change < 0:
		return "down " + Percent(-change)
	case change >= 9:
		return fmt.Sprintf("%.0f times as much", change+1)
	default:
		return fmt.Sprintf("up %.0f%%", 100*change)
	}
}

// ranked puts rows, which come dearest first, in the order of the page's measure.
func (u *Usage) ranked(rows []usage.Row) []usage.Row {
	if !u.inTokens() {
		return rows
	}
	return slices.SortedStableFunc(slices.Values(rows), func(a, b usage.Row) int { return cmp.Compare(b.Tokens, a.Tokens) })
}

// urlWith is the page's address with another chart.
func (u *Usage) urlWith(ctx context.Context, split query.Key, tokens bool) string {
	return URL(ctx, "/usage", "q", u.Filter.Text, "by", when(split != query.Project, string(split)), "measure", when(tokens, "tokens"))
}

func sessionsURL(ctx context.Context, q query.Query) string { return URL(ctx, "/", "q", q.String()) }

// usageLine is a row of a table of usage. Share is of the table's largest.
type usageLine struct {
	Link
	usage.Amount
	share float64
}

type usageTable struct {
	id, heading, column string
	lines               []usageLine
	// unlisted counts the rows that there is no room for.
	unlisted int
}

func (u *Usage) table(id, heading, column string, rows []usage.Row, link func(int) Link) usageTable {
	table := usageTable{id: id, heading: heading, column: column, unlisted: max(len(rows)-mostRows, 0)}
	largest := math.SmallestNonzeroFloat64
	for _, row := range rows {
		largest = max(largest, u.measure(row.Amount))
	}
	for i, row := range first(rows, mostRows) {
		table.lines = append(table.lines, usageLine{link(i), row.Amount, u.measure(row.Amount) / largest})
	}
	return table
}

func (u *Usage) tables(ctx context.Context) []usageTable {
	tables := []usageTable{u.table("sessions", "Costliest sessions", "Session", u.Costliest, func(i int) Link {
		return Link{cmp.Or(u.Costliest[i].Name, "Untitled session"), SessionURL(ctx, u.Costliest[i].SessionID)}
	})}
	for _, key := range usage.Keys {
		rows, column := u.ranked(u.By[key]), strings.ToUpper(string(key[:1]))+string(key[1:])
		if key == query.Machine && len(rows) < 2 && u.Split != key {
			continue
		}
		tables = append(tables, u.table(string(key)+"s", column+"s", column, rows, func(i int) Link {
			return Link{UsageName(key, rows[i].Name), sessionsURL(ctx, u.Filter.Query.With(key, rows[i].Name))}
		}))
	}
	return tables
}

// barTable has the chart's values, newest first.
func (u *Usage) barTable(ctx context.Context) usageTable {
	var rows []usage.Row
	var links []Link
	for _, bar := range slices.Backward(u.Bars) {
		if bar.Tokens != 0 || bar.USD != 0 {
			rows = append(rows, usage.Row{Amount: bar.Amount})
			links = append(links, Link{bar.Describe(u.Filter.Now), sessionsURL(ctx, u.during(bar.Period))})
		}
	}
	return u.table("", "", "Period", rows, func(i int) Link { return links[i] })
}

func (u *Usage) during(period query.Period) query.Query { return u.Filter.Query.During(period) }

func failedCalls(calls usage.Calls) string {
	return when(calls.Failed > 0, fmt.Sprintf("%d (%s)", calls.Failed, Percent(float64(calls.Failed)/float64(calls.Count))))
}

func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }
