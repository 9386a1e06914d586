package views

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"turnfold/replay"
)

// Usage is a report with its costs worked out.
type Usage struct {
	Total replay.Cost
	// Days is newest first. Projects and Models are dearest first, and Tools most used first.
	Days, Projects, Models []UsageRow
	Tools                  []ToolRow
	// Problems says which files of prices were left out, and why.
	Problems []string
}

// UsageRow is the usage of one day, project or model.
type UsageRow struct {
	Name string
	replay.Cost
}

// ToolRow is the use of one tool.
type ToolRow struct {
	Name string
	replay.ToolUse
}

// NewUsage prices and sorts a report.
func NewUsage(report replay.Report, price func([]replay.ModelUsage) replay.Cost) Usage {
	rows := func(groups map[string]replay.Usages, unnamed string) []UsageRow {
		var rows []UsageRow
		for name, usage := range groups {
			rows = append(rows, UsageRow{cmp.Or(name, unnamed), price(usage)})
		}
		slices.SortFunc(rows, func(a, b UsageRow) int {
			return cmp.Or(cmp.Compare(b.USD, a.USD), cmp.Compare(b.Tokens, a.Tokens), cmp.Compare(a.Name, b.Name))
		})
		return rows
	}
	u := Usage{Total: price(report.Total), Days: rows(report.Days, ""), Projects: rows(report.Projects, "no project"), Models: rows(report.Models, "unnamed model")}
	slices.SortFunc(u.Days, func(a, b UsageRow) int { return cmp.Compare(b.Name, a.Name) })
	for _, name := range slices.Sorted(maps.Keys(report.Tools)) {
		u.Tools = append(u.Tools, ToolRow{name, report.Tools[name]})
	}
	slices.SortStableFunc(u.Tools, func(a, b ToolRow) int { return b.Calls - a.Calls })
	return u
}

// MostFailing lists the tools that failed, most failures first.
func (u Usage) MostFailing() []ToolRow {
	failing := slices.DeleteFunc(slices.Clone(u.Tools), func(t ToolRow) bool { return t.Failed == 0 })
	slices.SortStableFunc(failing, func(a, b ToolRow) int { return b.Failed - a.Failed })
	return failing
}

const (
	fewestBars   = 30
	mostBars     = 366
	heatMapWeeks = 53
)

// chartDay is a day in a chart, with its share of the largest.
type chartDay struct {
	UsageRow
	date  time.Time
	share float64
}

// lastDays returns count days that end on the last one with usage, oldest first.
func (u Usage) lastDays(count int, measure func(replay.Cost) float64) []chartDay {
	last := u.Days[0].day()
	byName := make(map[string]replay.Cost, len(u.Days))
	for _, day := range u.Days {
		byName[day.Name] = day.Cost
	}
	days, largest := make([]chartDay, count), 0.0
	for i := range days {
		date := last.AddDate(0, 0, i+1-count)
		name := date.Format(time.DateOnly)
		days[i] = chartDay{UsageRow{name, byName[name]}, date, measure(byName[name])}
		largest = max(largest, days[i].share)
	}
	for i := range days {
		days[i].share /= cmp.Or(largest, 1)
	}
	return days
}

func byTokens(cost replay.Cost) float64 { return float64(cost.Tokens) }

// measure is cost where there is any, and otherwise tokens.
func (u Usage) measure(cost replay.Cost) float64 {
	if u.Total.Priced {
		return cost.USD
	}
	return byTokens(cost)
}

// barDays spans the period or, for all time, the days that have usage.
func (u Usage) barDays(period int) []chartDay {
	span := u.Days[0].day().Sub(u.Days[len(u.Days)-1].day())
	return u.lastDays(min(cmp.Or(period, max(int(span.Hours()/24)+1, fewestBars)), mostBars), u.measure)
}

func (row UsageRow) day() time.Time {
	day, _ := time.Parse(time.DateOnly, row.Name)
	return day
}

// heatDays starts on a Monday, so that each column is a week.
func (u Usage) heatDays() []chartDay {
	last := u.Days[0].day()
	return u.lastDays((heatMapWeeks-1)*7+(int(last.Weekday())+6)%7+1, byTokens)
}

func (day chartDay) heat() int {
	level := 0
	for _, threshold := range []float64{0, 0.06, 0.25, 0.55} {
		if day.share > threshold {
			level++
		}
	}
	return level
}

func (row UsageRow) describe() string {
	return dotted(row.Name, when(row.Tokens > 0, Tokens(row.Tokens)+" tok"), Dollars(row.Cost))
}

func peak(days []chartDay) chartDay {
	return slices.MaxFunc(days, func(a, b chartDay) int { return cmp.Compare(a.share, b.share) })
}

func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }
