package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"turnfold/store"
	"turnfold/store/search/query"
	"turnfold/store/usage"
	"turnfold/views"
)

const (
	toolsPrinted    = 15
	sessionsPrinted = 10
)

func (a *app) usageCommand() *cobra.Command {
	var by string
	var asJSON bool
	command := &cobra.Command{
		Use: "usage [FILTER...] [PATH...]", Short: "Show tokens and estimated cost by day, project, model, agent and session",
		Example: "  turnfold usage --days 30\n  turnfold usage on:last-month project:ledger --by model",
		RunE: func(command *cobra.Command, args []string) error {
			split := query.Key(by)
			if split != "" && !slices.Contains(usage.Keys, split) {
				return fmt.Errorf("--by takes project, model, agent or machine, and not %q", by)
			}
			asked, paths, err := a.queryAndPaths(command, args)
			if err != nil {
				return err
			}
			return a.upToDate(command, paths, func(ctx context.Context, d *data) error {
				report, err := d.Usage(ctx, store.Filter{Query: asked, Now: a.now()}, cmp.Or(split, query.Project))
				if err != nil {
					return err
				}
				if asJSON {
					return a.json(usageAsJSON(report, split))
				}
				return a.printUsage(report, split)
			})
		},
	}
	command.Flags().Uint16("days", 0, "only the last `N` days")
	command.Flags().StringVar(&by, "by", "", "split each day by this `key`: project, model, agent or machine")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	addQueryFlags(command)
	return command
}

// usageLines is the command's table, whose sections share their columns.
type usageLines [][]string

func (l *usageLines) section(columns ...string) {
	if len(*l) > 0 {
		*l = append(*l, []string{"", "", ""})
	}
	*l = append(*l, columns)
}

func (l *usageLines) amount(name string, amount usage.Amount) {
	tokens := "" // none were recorded, which is not 0
	if amount.Tokens > 0 {
		tokens = views.Tokens(amount.Tokens)
	}
	*l = append(*l, []string{name, tokens, views.Price(amount.Cost)})
}

func (l *usageLines) named(indent string, key query.Key, rows []usage.Row) {
	for _, row := range rows {
		l.amount(indent+shorten(views.UsageName(key, row.Name), 40), row.Amount)
	}
}

func (l *usageLines) calls(name string, calls usage.Calls) {
	*l = append(*l, []string{shorten(name, 40), strconv.Itoa(calls.Count), strconv.Itoa(calls.Failed)})
}

func usageTable(report usage.Report, split query.Key) (lines usageLines) {
	lines.section("DAY", "TOKENS", "COST")
	for _, day := range slices.Backward(report.Days) {
		lines.amount(day.From.Format(time.DateOnly), day.Amount)
		if split != "" {
			lines.named("· ", split, day.Parts())
		}
	}
	lines.section("SESSION", "TOKENS", "COST")
	for _, row := range report.Costliest[:min(len(report.Costliest), sessionsPrinted)] {
		lines.amount(row.SessionID+" "+shorten(row.Name, 30), row.Amount)
	}
	for _, key := range []query.Key{query.Machine, query.Agent, query.Project, query.Model} {
		if rows := report.By[key]; key != query.Machine || len(rows) > 1 {
			lines.section(strings.ToUpper(string(key)), "TOKENS", "COST")
			lines.named("", key, rows)
		}
	}
	lines.amount("Total", report.Total)
	if before := report.Previous; before != nil && len(before.Unpriced) == 0 && !before.Priced {
		lines = append(lines, []string{views.PreviousName(before.Period), "0", "$0.00"})
	} else if before != nil {
		lines.amount(views.PreviousName(before.Period), before.Amount)
	}
	lines.section("KIND OF TOOL", "CALLS", "FAILED")
	for _, kind := range report.Tools {
		lines.calls(views.ToolKindName(kind.Name), kind.Calls)
	}
	lines.section("TOOL", "CALLS", "FAILED")
	tools := report.ToolsByName()
	for _, tool := range tools[:min(len(tools), toolsPrinted)] {
		lines.calls(tool.Name, tool.Calls)
	}
	return lines
}

func (a *app) printUsage(report usage.Report, split query.Key) error {
	if len(report.Days)+len(report.Tools) == 0 {
		a.tell("No tokens or tool calls were recorded.")
		return nil
	}
	if err := a.table(usageTable(report, split)); err != nil {
		return err
	}
	total := report.Total
	if total.Prompt > 0 {
		fmt.Fprintf(a.out, "\n%s, with %s of input read from cache.\n",
			views.Count(report.Sessions, "session"), views.Percent(total.CacheShare()))
	}
	if total.Estimated {
		fmt.Fprintln(a.out, "Costs are estimates at list prices.")
	}
	if len(total.Unpriced) > 0 {
		models := shorten(strings.Join(views.ModelNames(total.Unpriced), ", "), 2000)
		fmt.Fprintf(a.out, "No price is known for %s. Add prices in %s\n", models, a.inData("prices.tsv"))
	}
	return nil
}
