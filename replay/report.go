package replay

import (
	"cmp"
	"time"
)

// Account is one session's ledger, with what usage is grouped by.
type Account struct {
	Ledger
	Project string
	// At dates the entries that have no time of their own.
	At int64
}

// Report is the usage of many sessions, with shared history counted once.
type Report struct {
	// Days is keyed by date, as in 2026-08-25, and Models by ModelName.
	Days, Projects, Models map[string]Usages
	Total                  Usages
	Tools                  map[string]ToolUse
}

// ToolUse counts the calls to one tool.
type ToolUse struct{ Calls, Failed int }

// NewReport sums what the accounts spent from since on, by the days of zone.
// History that several share goes to the first.
func NewReport(accounts []Account, since time.Time, zone *time.Location) Report {
	ledgers := make([]Ledger, len(accounts))
	for i, account := range accounts {
		ledgers[i] = account.Ledger
	}
	type group struct {
		day, project string
		Class
	}
	var groups []group
	sums := map[group]*ModelUsage{}
	from := since.UnixMilli()
	// No zone changes its date within a quarter of an hour, and formatting is slow.
	quarter, day := int64(-1), ""
	EachSpend(ledgers, func(i int, at int64, usage ModelUsage) {
		if at = cmp.Or(at, accounts[i].At); at < from {
			return
		}
		if q := at / (15 * time.Minute).Milliseconds(); q != quarter {
			quarter, day = q, time.UnixMilli(at).In(zone).Format(time.DateOnly)
		}
		g := group{day, accounts[i].Project, usage.Class}
		if sums[g] == nil {
			groups, sums[g] = append(groups, g), &ModelUsage{Class: usage.Class}
		}
		sums[g].add(usage)
	})
	r := Report{Days: map[string]Usages{}, Projects: map[string]Usages{}, Models: map[string]Usages{}, Tools: map[string]ToolUse{}}
	for _, g := range groups {
		usage, model := *sums[g], ModelName(g.Model)
		r.Days[g.day], r.Projects[g.project] = append(r.Days[g.day], usage), append(r.Projects[g.project], usage)
		r.Models[model], r.Total = append(r.Models[model], usage), append(r.Total, usage)
	}
	r.countTools(accounts, from)
	return r
}

func (r *Report) countTools(accounts []Account, from int64) {
	// Call ids alone collide between agents, but a copy keeps the time as well.
	seen := map[uint64]bool{}
	for _, account := range accounts {
		for _, call := range account.Calls {
			name, identity := account.Names[call.Tool], call.Key^uint64(call.At)
			if name == "" || seen[identity] || cmp.Or(call.At, account.At) < from {
				continue
			}
			seen[identity] = call.Key != 0 && call.At != 0
			use := r.Tools[name]
			if use.Calls++; call.Failed {
				use.Failed++
			}
			r.Tools[name] = use
		}
	}
}
