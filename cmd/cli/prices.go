package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"turnfold/replay/price"
	"turnfold/store/prices"
	"turnfold/views"
)

// prices returns the prices in force, and tells of any file that had to be left out.
func (a *app) prices() price.Table {
	table := prices.Load(a.inData(""))
	for _, problem := range table.Problems {
		a.tell("turnfold: %s", problem)
	}
	return table
}

func (a *app) pricesCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "prices [MODEL...]", Short: "Show the prices that estimates use",
		Example: "  turnfold prices claude-opus-4-8\n  turnfold prices update",
		Args:    cobra.ArbitraryArgs,
		RunE:    func(_ *cobra.Command, models []string) error { return a.printPrices(models) },
	}
	command.AddCommand(a.updatePricesCommand())
	return command
}

func (a *app) printPrices(models []string) error {
	table := a.prices()
	shown := table
	if len(models) > 0 {
		shown.Models = map[string][]price.Row{}
	}
	for _, model := range models {
		if shown.Models[model] = table.Rows(model); shown.Models[model] == nil {
			return fmt.Errorf("no price is known for %s; run turnfold prices update, or add it in %s", model, a.inData(prices.OwnFile))
		}
	}
	var lines [][]string
	for _, cells := range shown.Cells() {
		line := make([]string, len(cells))
		for i, cell := range cells {
			line[i] = cmp.Or(cell, "-")
		}
		lines = append(lines, line)
	}
	a.tell("List prices of %s, in USD for a million tokens or a thousand searches.", table.Date)
	return a.table(lines)
}

func (a *app) updatePricesCommand() *cobra.Command {
	from := prices.Public
	command := &cobra.Command{
		Use: "update", Short: "Fetch the current list prices", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			table, err := prices.Update(command.Context(), a.inData(""), from, a.now())
			if err != nil {
				return err
			}
			a.tell("Saved the prices of %s in %s. A running server uses them once it is restarted.",
				views.Count(len(table.Models), "model"), a.inData(prices.ListFile))
			return nil
		},
	}
	command.Flags().StringVar(&from.GenAI, "genai-prices", from.GenAI, "read the data of genai-prices from this `URL` or file")
	command.Flags().StringVar(&from.Pi, "pi-ai", from.Pi, "read the npm package pi-ai from this `URL` or file")
	return command
}
