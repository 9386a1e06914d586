package cli

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/views"
)

type sessionJSON struct {
	ID       string       `json:"id"`
	Agent    string       `json:"agent"`
	Title    string       `json:"title"`
	Project  string       `json:"project"`
	Branch   string       `json:"branch"`
	Models   []string     `json:"models"`
	Path     string       `json:"path"`
	Updated  *time.Time   `json:"updated"`
	State    replay.State `json:"state"`
	Archived bool         `json:"archived"`
	Starred  bool         `json:"starred"`
	Unread   bool         `json:"unread"`
	NeedsYou bool         `json:"needs_you"`
	Need     replay.Need  `json:"need,omitempty"`
	Outcome  string       `json:"outcome"`
	Machine  string       `json:"machine"`
	URL      string       `json:"url"`
	Totals   views.Totals `json:"totals"`
	Earlier  []string     `json:"earlier_versions,omitempty"`
}

func (d *data) describe(s *store.Session, now time.Time) sessionJSON {
	need := s.Need(now)
	return sessionJSON{
		ID: s.ID, Agent: s.Agent, Title: s.Title, Project: s.Project(), Branch: s.Branch, Models: append([]string{}, s.Models...), Path: s.Path,
		Updated: jsonTime(s.UpdatedAt), State: s.State(now), Archived: s.Archived, Starred: s.Starred,
		Totals: views.NewTotals(s.Turns, d.prices.Cost(s.Usage)),
		Unread: s.Unread(now), NeedsYou: need != "", Need: need, Outcome: views.Entry{Session: &s.Session, Needs: need}.Outcome(now).String(),
		Machine: s.MachineName(), URL: d.ownerURL() + "/sessions/" + s.ID,
	}
}

// upToDate runs show on the data folder, once what has changed has been read.
func (a *app) upToDate(command *cobra.Command, paths []string, show func(context.Context, *data) error) error {
	ctx := command.Context()
	return a.withData(ctx, paths, func(d *data) error {
		if err := a.refresh(ctx, d); err != nil {
			return err
		}
		return show(ctx, d)
	})
}

func (a *app) listCommand() *cobra.Command {
	var filter store.Filter
	var asJSON bool
	command := &cobra.Command{
		Use: "list [FILTER...] [PATH...]", Short: "List sessions: those that need you, those running, then the newest",
		Example: "  turnfold list project:voice-memos after:friday\n  turnfold list --state waiting --json\n  turnfold list --query 'retry -css'",
		RunE: func(command *cobra.Command, args []string) error {
			asked, paths, err := a.queryAndPaths(command, args)
			if err != nil {
				return err
			}
			filter.Query, filter.Now = asked, a.now()
			return a.upToDate(command, paths, func(ctx context.Context, d *data) error {
				sessions, err := d.List(ctx, filter)
				if err != nil {
					return err
				}
				if len(sessions) == 0 {
					if err := a.explainEmptyList(ctx, d, len(paths) > 0, asJSON); err != nil || !asJSON {
						return err
					}
				}
				return a.printSessions(ctx, d, sessions, asJSON)
			})
		},
	}
	flags := command.Flags()
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	addQueryFlags(command)
	flags.IntVar(&filter.Limit, "limit", 0, "at most this many")
	return command
}

// explainEmptyList tells a filter that matches nothing from having no sessions, for which it gives the cause as index does.
func (a *app) explainEmptyList(ctx context.Context, d *data, named, asJSON bool) error {
	facets, err := d.Facets(ctx)
	switch {
	case err != nil:
		return err
	case facets.Sessions == 0 && named:
		return a.reportIndexed(ctx, d, named)
	case asJSON:
	case facets.Sessions == 0:
		a.tell("No sessions. turnfold index says where it looks.")
	default:
		a.tell("No session matches these filters. Without them the list has %s.", views.Count(facets.Sessions, "session"))
	}
	return nil
}

func (a *app) printSessions(ctx context.Context, d *data, sessions []*store.Session, asJSON bool) error {
	earlier, err := d.EarlierVersions(ctx)
	if err != nil {
		return err
	}
	described := make([]sessionJSON, len(sessions))
	for i, s := range sessions {
		described[i] = d.describe(s, a.now())
		described[i].Earlier = earlier[s.ID]
	}
	if asJSON {
		return a.json(described)
	}
	return a.table(sessionRows(described))
}

// sessionRows puts what needs the user first, and then what is running, as the page does.
func sessionRows(sessions []sessionJSON) [][]string {
	var needing, running, rest [][]string
	for _, s := range sessions {
		group, state, title := &rest, views.StateName(s.State), shorten(s.Title, 50)
		project := shorten(s.Project, 24)
		if s.Machine != store.ThisMachine() {
			project = strings.TrimSpace(project + " on " + s.Machine)
		}
		switch {
		case s.NeedsYou:
			group, state = &needing, "needs you"
		case s.Archived:
			state = "archived"
		case s.State == replay.Running:
			group = &running
		}
		if s.Unread {
			title = "• " + title
		}
		updated := ""
		if s.Updated != nil {
			updated = localTime(s.Updated.UnixMilli())
		}
		*group = append(*group, []string{s.ID, updated, s.Agent, project, strconv.Itoa(s.Totals.Turns), state, title, shorten(s.Outcome, 60)})
	}
	return slices.Concat([][]string{{"ID", "UPDATED", "AGENT", "PROJECT", "TURNS", "STATE", "TITLE", "OUTCOME"}}, needing, running, rest)
}
