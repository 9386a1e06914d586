package cli

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"turnfold/store/library"
	"turnfold/views"
)

const problemsListed = 5

func (a *app) sourcesCommand() *cobra.Command {
	var all, asJSON bool
	command := &cobra.Command{
		Use: "sources", Short: "List the folders and machines that chats come from, and add or remove one", Args: cobra.NoArgs,
		Example: "  turnfold sources\n  turnfold sources add ~/logs\n  turnfold sources add devbox\n  turnfold sources remove devbox",
		RunE: func(command *cobra.Command, _ []string) error {
			return a.upToDate(command, nil, func(ctx context.Context, d *data) error {
				sources, err := d.Sources(ctx)
				switch {
				case err != nil:
					return err
				case asJSON:
					return a.json(describeSources(sources, a.now()))
				}
				return a.printSources(sources, all)
			})
		},
	}
	command.Flags().BoolVar(&all, "all", false, "also list the usual folders of agents that are not here")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	command.AddCommand(a.addSourceCommand(), &cobra.Command{
		Use: "remove NAME", Short: "Stop reading a machine or an added folder; its sessions stay", Args: takes("machine or folder"),
		RunE: a.inStore(func(ctx context.Context, d *data, args []string) error {
			name, err := d.RemoveSource(ctx, args[0])
			if err == nil {
				a.tell("%s is no longer read. Its sessions stay, until you forget them.", name)
			}
			return err
		}),
	})
	return command
}

func (a *app) printSources(sources []library.Source, all bool) error {
	listed := slices.DeleteFunc(slices.Clone(sources), func(s library.Source) bool { return !all && s.IsUnused() })
	rows := [][]string{{"SOURCE", "KIND", "SESSIONS", "LAST ACTIVE", "LAST CONTACT", "STATE"}}
	for _, s := range listed {
		rows = append(rows, []string{
			s.Name, cmp.Or(s.Command, string(s.Kind)), strconv.Itoa(s.Sessions),
			timeOrDash(s.Updated), timeOrDash(s.LastContact(a.now())), s.State(),
		})
	}
	if err := a.table(rows); err != nil {
		return err
	}
	for _, s := range listed {
		a.tellDuplicates(s)
		if s.Contact.Problem != "" {
			a.tell("%s: %s", s.Name, s.Contact.Problem)
		}
		for _, problem := range s.Problems[:min(len(s.Problems), problemsListed)] {
			a.tell("Skipped %s: %s", problem.Path, problem)
		}
		if more := len(s.Problems) - problemsListed; more > 0 {
			a.tell("…and %d more in %s, which --json lists", more, s.Name)
		}
	}
	if unused := len(sources) - len(listed); unused > 0 {
		a.tell("Not on this machine: %s. --all lists them.", views.Count(unused, "usual folder"))
	}
	return nil
}

func (a *app) tellDuplicates(s library.Source) {
	if s.Duplicates > 0 {
		a.tell("%s: %s", s.Name, views.DuplicatesNote(s.Duplicates))
	}
}

func timeOrDash(millis int64) string {
	if millis == 0 {
		return "-"
	}
	return localTime(millis)
}

type sourceJSON struct {
	Name        string             `json:"name"`
	Kind        library.SourceKind `json:"kind"`
	Command     string             `json:"command,omitempty"`
	Version     string             `json:"version,omitempty"`
	State       string             `json:"state"`
	Sessions    int                `json:"sessions"`
	Duplicates  int                `json:"duplicates"`
	Updated     *time.Time         `json:"updated"`
	LastContact *time.Time         `json:"last_contact"`
	Problems    []problemJSON      `json:"problems"`
}

type problemJSON struct {
	Path  string `json:"path,omitempty"`
	Cause string `json:"cause"`
}

func describeSources(sources []library.Source, now time.Time) []sourceJSON {
	described := make([]sourceJSON, len(sources))
	for i, s := range sources {
		problems := []problemJSON{}
		if s.Contact.Problem != "" {
			problems = append(problems, problemJSON{Cause: s.Contact.Problem})
		}
		for _, problem := range s.Problems {
			problems = append(problems, problemJSON{problem.Path, problem.String()})
		}
		described[i] = sourceJSON{
			Name: s.Name, Kind: s.Kind, Command: s.Command, Version: s.Contact.Version, State: s.State(), Sessions: s.Sessions,
			Duplicates: s.Duplicates, Updated: jsonTime(s.Updated), LastContact: jsonTime(s.LastContact(now)), Problems: problems,
		}
	}
	return described
}
