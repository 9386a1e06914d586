package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"turnfold/store/search/words"
	"turnfold/store/why"
	"turnfold/views"
)

const hitsOfWhy = 10

type originJSON struct {
	sessionJSON
	Hits []originHitJSON `json:"hits"`
	// More counts the hits that are left out.
	More int `json:"more_hits,omitempty"`
}

type originHitJSON struct {
	In       string   `json:"in"`
	Snippet  string   `json:"snippet"`
	Turn     int      `json:"turn,omitempty"`
	URL      string   `json:"url"`
	Subagent string   `json:"subagent,omitempty"`
	Link     why.Link `json:"link"`
	Path     string   `json:"path,omitempty"`
	Ref      string   `json:"ref,omitempty"`
	Prompt   string   `json:"prompt"`
	Request  string   `json:"request,omitempty"`
	Rewound  bool     `json:"rewound,omitempty"`
}

func (a *app) whyCommand() *cobra.Command {
	query := why.Query{Hits: hitsOfWhy}
	var asJSON bool
	command := &cobra.Command{
		Use:   "why FILE[:LINE]|COMMIT|URL [FILTER...]",
		Short: "Find the turns that edited a file, wrote a line, made a commit or opened a pull request",
		Example: "  turnfold why src/cart.go\n  turnfold why src/cart.go:120\n  turnfold why a230dbf\n" +
			"  turnfold why https://github.com/acme/shop/pull/412",
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if query.Filter.Query, err = a.parseQuery(args[1:], nil); err != nil {
				return err
			}
			if len(query.Filter.Query.Terms) > 0 || strings.TrimSpace(args[0]) == "" || query.Limit < 1 {
				return errors.New("why takes one file, commit or pull request, then only filters, and a limit of 1 or more; see turnfold why --help")
			}
			query.Question, query.Dir = why.Parse(args[0]), a.dir
			// A file can be named like a hash.
			if info, err := os.Stat(filepath.Join(a.dir, args[0])); err == nil && !info.IsDir() && a.dir != "" {
				query.Question = why.Question{Path: args[0]}
			}
			return a.upToDate(command, nil, func(ctx context.Context, d *data) error { return a.printOrigins(ctx, d, query, asJSON) })
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	command.Flags().IntVar(&query.Limit, "limit", 50, "at most this many sessions")
	return command
}

func (a *app) printOrigins(ctx context.Context, d *data, query why.Query, asJSON bool) error {
	answer, err := d.Why(ctx, query)
	if err != nil {
		return err
	}
	if answer.Note != "" {
		defer a.tell("%s", answer.Note)
	}
	if more := answer.Sessions - len(answer.Matches); more > 0 {
		defer a.tell("%s more; raise --limit to see them.", views.Count(more, "session"))
	}
	described := []originJSON{}
	for _, match := range answer.Matches {
		origin := a.describeOrigin(d, match)
		if described = append(described, origin); !asJSON {
			a.printOrigin(match, origin)
		}
	}
	if asJSON {
		return a.json(described)
	}
	return nil
}

func (a *app) describeOrigin(d *data, match why.Match) originJSON {
	origin := originJSON{sessionJSON: d.describe(match.Session, a.now()), More: match.More}
	for _, hit := range match.Hits {
		found := originHitJSON{
			In: "tool call", Snippet: views.Deed(hit), Turn: hit.Number, URL: views.HitURL(d.ownerURL()+"/sessions/"+hit.Doer.ID, hit),
			Link: hit.Link, Path: hit.Path, Ref: hit.Ref, Prompt: hit.Prompt, Request: hit.Request, Rewound: hit.Turn.Abandoned,
		}
		if hit.Doer != match.Session {
			found.Subagent = hit.Doer.ID
		}
		origin.Hits = append(origin.Hits, found)
	}
	return origin
}

func (a *app) printOrigin(match why.Match, origin originJSON) {
	const width = 200
	fmt.Fprintf(a.out, "%s  %s  %s\n", origin.ID, localTime(match.Session.UpdatedAt), shorten(origin.Title, 70))
	for i, hit := range match.Hits {
		fmt.Fprintf(a.out, "  %s: %s\n", views.HitPlace(match, hit), words.Plain(views.Deed(hit)))
		for _, line := range views.HitLines(hit) {
			fmt.Fprintf(a.out, "    %-8s %s\n", line.Label+":", shorten(line.Text, width))
		}
		fmt.Fprintf(a.out, "    %s\n", origin.Hits[i].URL)
	}
	if match.More > 0 {
		fmt.Fprintf(a.out, "  and %s before those\n", views.Count(match.More, "turn"))
	}
}
