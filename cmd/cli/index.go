package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"turnfold/store"
	"turnfold/views"
)

const skipsListed = 20

func (a *app) indexCommand() *cobra.Command {
	return &cobra.Command{
		Use: "index [PATH...]", Short: "Read transcripts once, make them searchable, and exit",
		Example: "  turnfold index\n  turnfold index ~/Downloads/conversations.json",
		RunE: func(command *cobra.Command, paths []string) error {
			ctx := command.Context()
			return a.withData(ctx, paths, func(d *data) error {
				if err := d.indexer.Once(ctx); err != nil {
					return err
				}
				return d.Sessions.Read(ctx, func(v *store.View) error { return a.reportIndexed(d, v, len(paths) > 0) })
			})
		},
	}
}

func (a *app) reportIndexed(d *data, v *store.View, named bool) error {
	facets, facetsErr := v.Facets()
	files, filesErr := v.Problems()
	sessions, sessionsErr := v.WithSkips()
	if err := errors.Join(facetsErr, filesErr, sessionsErr); err != nil {
		return err
	}
	var skips []string
	for _, file := range files {
		skips = append(skips, file.Path+": "+file.Problem)
	}
	for _, session := range sessions {
		skips = append(skips, "in "+session.Path+": "+views.SkippedRecords(&session.Summary))
	}
	for _, skip := range skips[:min(len(skips), skipsListed)] {
		a.tell("Skipped %s", skip)
	}
	if len(skips) > skipsListed {
		a.tell("…and %d more, which the page /skipped lists", len(skips)-skipsListed)
	}
	if facets.Sessions == 0 && named && len(files) > 0 {
		return errors.New("no session could be read")
	}
	if a.tell("%s indexed.", views.Count(facets.Sessions, "session")); facets.Sessions == 0 {
		for _, path := range d.searched {
			a.tell("  looked in %s", path)
		}
	}
	return nil
}

func (a *app) forgetCommand() *cobra.Command {
	return &cobra.Command{
		Use: "forget SESSION", Short: "Remove a session for good, and revoke its links",
		Long:    "Removes a session and its subagents from the store, revokes its links, and keeps it from being\nindexed again. The agent's own file is left alone.",
		Example: "  turnfold forget 331fee09", Args: takes("session"),
		RunE: a.inStore(func(ctx context.Context, d *data, args []string) error {
			session, err := a.find(ctx, d, args[0])
			if err != nil {
				return err
			}
			revoked, err := d.Forget(ctx, session)
			if err == nil {
				a.tell("Forgot %s (%s), and revoked %s.", session.ID, views.Title(&session.Session), views.Count(revoked, "link"))
			}
			return err
		}),
	}
}

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use: "backup FOLDER", Short: "Write a consistent copy of the databases, even while the server runs",
		Example: "  turnfold backup ~/backups/turnfold-2026-08\n  turnfold --data ~/backups/turnfold-2026-08     read it", Args: takes("folder"),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			if _, err := os.Stat(a.inData("sessions.db")); err != nil {
				return fmt.Errorf("there is nothing to back up: %w", err)
			}
			return a.withData(ctx, nil, func(d *data) error {
				err := d.Sessions.Backup(ctx, filepath.Join(args[0], "sessions.db"))
				if err == nil {
					err = d.Shares.Backup(ctx, filepath.Join(args[0], "shares.db"))
				}
				if err == nil {
					a.tell("Wrote sessions.db and shares.db to %s", args[0])
				}
				return err
			})
		},
	}
}
