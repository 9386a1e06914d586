package cli

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"
)

func (a *app) publishersCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "publishers", Short: "On a team server, list who may publish, and issue or withdraw their tokens", Args: cobra.NoArgs,
		Example: "  turnfold publishers add laptop\n  turnfold publishers remove laptop",
		RunE: a.inStore(func(ctx context.Context, d *data, _ []string) error {
			publishers, err := d.Links.Store.Publishers(ctx)
			if err != nil {
				return err
			}
			rows := [][]string{{"NAME", "SINCE", "LINKS"}}
			for _, p := range publishers {
				rows = append(rows, []string{p.Name, localTime(p.Created), strconv.Itoa(p.Links)})
			}
			return a.table(rows)
		}),
	}
	command.AddCommand(&cobra.Command{
		Use: "add NAME", Short: "Issue a token, and print it this once", Args: takes("name"),
		RunE: a.inStore(func(ctx context.Context, d *data, args []string) error {
			token, err := d.Links.AddPublisher(ctx, args[0])
			if err == nil {
				fmt.Fprintln(a.out, token)
			}
			return err
		}),
	}, &cobra.Command{
		Use: "remove NAME", Short: "Withdraw a token; its links stay until they expire or you revoke them", Args: takes("name"),
		RunE: a.inStore(func(ctx context.Context, d *data, args []string) error {
			return d.Links.Store.DeletePublisher(ctx, args[0])
		}),
	})
	return command
}
