package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"turnfold/store"
	"turnfold/views"
)

type usageJSON struct {
	Name   string `json:"name,omitempty"`
	Tokens int64  `json:"tokens"`
	// CostUSD leaves out the models in Unpriced.
	CostUSD  *float64 `json:"cost_usd"`
	Unpriced []string `json:"unpriced,omitempty"`
}

type toolJSON struct {
	Name   string `json:"name"`
	Calls  int    `json:"calls"`
	Failed int    `json:"failed"`
}

func (a *app) usageCommand() *cobra.Command {
	var days uint16
	var asJSON bool
	command := &cobra.Command{
		Use: "usage [PATH...]", Short: "Show tokens and estimated cost by day, project and model",
		Example: "  turnfold usage --days 30",
		RunE: func(command *cobra.Command, paths []string) error {
			return a.upToDate(command, paths, func(ctx context.Context, d *data) error {
				report, err := d.Usage(ctx, store.LastDays(a.now(), int(days)), a.now().Location())
				if err != nil {
					return err
				}
				usage := views.NewUsage(report, d.prices.Cost)
				if asJSON {
					return a.json(usageAsJSON(usage))
				}
				return a.printUsage(usage)
			})
		},
	}
	command.Flags().Uint16Var(&days, "days", 0, "only the last `N` days")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func usageAsJSON(usage views.Usage) map[string]any {
	convert := func(rows ...views.UsageRow) []usageJSON {
		converted := make([]usageJSON, len(rows))
		for i, row := range rows {
			if converted[i] = (usageJSON{Name: row.Name, Tokens: row.Tokens, Unpriced: views.ModelNames(row.Unpriced)}); row.Priced {
				converted[i].CostUSD = &row.USD
			}
		}
		return converted
	}
	tools := make([]toolJSON, len(usage.Tools))
	for i, tool := range usage.Tools {
		tools[i] = toolJSON{tool.Name, tool.Calls, tool.Failed}
	}
	return map[string]any{
		"total": convert(views.UsageRow{Cost: usage.Total})[0], "days": convert(usage.Days...),
		"projects": convert(usage.Projects...), "models": convert(usage.Models...), "tools": tools,
	}
}

func (a *app) printUsage(usage views.Usage) error {
	var rows [][]string
	section := func(heading string, of ...views.UsageRow) {
		rows = append(rows, []string{heading, "TOKENS", "COST"})
		for _, row := range of {
			rows = append(rows, []string{shorten(row.Name, 40), views.Tokens(row.Tokens), cmp.Or(views.Dollars(row.Cost), "no price")})
		}
		rows = append(rows, []string{"", "", ""})
	}
	if len(usage.Days)+len(usage.Tools) == 0 {
		a.tell("No tokens or tool calls were recorded.")
		return nil
	}
	section("DAY", usage.Days...)
	section("PROJECT", usage.Projects...)
	section("MODEL", append(usage.Models, views.UsageRow{Name: "Total", Cost: usage.Total})...)
	rows = append(rows, []string{"TOOL", "CALLS", "FAILED"})
	for _, tool := range usage.Tools[:min(len(usage.Tools), 15)] {
		rows = append(rows, []string{shorten(tool.Name, 40), strconv.Itoa(tool.Calls), strconv.Itoa(tool.Failed)})
	}
	if err := a.table(rows); err != nil {
		return err
	}
	if usage.Total.Estimated {
		fmt.Fprintln(a.out, "\nCosts are estimates at list prices.")
	}
	if unpriced := usage.Total.Unpriced; len(unpriced) > 0 {
		fmt.Fprintf(a.out, "No price is known for %s. Add prices in %s\n", shorten(strings.Join(views.ModelNames(unpriced), ", "), 2000), a.inData("prices.tsv"))
	}
	return nil
}
