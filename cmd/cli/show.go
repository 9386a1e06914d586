package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/replay/redact"
	"turnfold/store"
	"turnfold/store/disk"
	"turnfold/store/library"
	"turnfold/views"
)

type showOptions struct {
	views.Context
	turns, session string
	noRedact       bool
}

var (
	webAddress = regexp.MustCompile(`^https?://`)
	// The address of one of the owner's pages names its session.
	ownPage = regexp.MustCompile(`^https?://[^?#]*/sessions/([^/?#]+)`)
)

func (a *app) showCommand() *cobra.Command {
	var o showOptions
	command := &cobra.Command{
		Use: "show [SESSION|FILE|LINK]", Short: "Print a session's prompts and answers, to hand it to another agent",
		Long: "Prints each turn's prompt and closing message as redacted Markdown. " +
			"With no argument it takes this project's latest session.\n" +
			"To keep to the budget it keeps the first request and the latest turns, and says what it left out.",
		Example: `  turnfold show | pbcopy
  turnfold show 331fee09 --turns 2-5
  turnfold show run.jsonl --summary
  turnfold show LINK --budget 2000`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.show(command.Context(), append(args, "")[0], o)
		},
	}
	flags := command.Flags()
	flags.StringVar(&o.turns, "turns", "", "only these turns, as in 3, 2-5 or 2-")
	flags.IntVar(&o.Last, "last", 0, "only the last `N` turns")
	flags.IntVar(&o.Budget, "budget", views.DefaultBudget, "at most about this many `tokens`; 0 for no limit")
	flags.BoolVar(&o.Summary, "summary", false, "commits, checks, and two lines for each turn")
	flags.StringVar(&o.session, "session", "", "which `session`, where FILE holds several")
	flags.BoolVar(&o.noRedact, "no-redact", false, "leave secrets and home folders in")
	return command
}

func (a *app) show(ctx context.Context, source string, o showOptions) error {
	turns, err := excerpt.ParseRange(o.turns)
	if err = errors.Join(err, o.Check()); err != nil {
		return err
	}
	wanted := library.ForQuoting(turns, a.now())
	wanted.Raw = o.noRedact
	if page := ownPage.FindStringSubmatch(source); page != nil {
		source = page[1]
	}
	var result *redact.Result
	switch {
	case webAddress.MatchString(source):
		result, o.Link, err = a.exportLink(ctx, source, wanted)
	case source != "" && isFile(source):
		result, err = a.exportFile(ctx, source, o.session, wanted)
	default:
		err = a.withData(ctx, nil, func(d *data) error {
			session, err := a.findOrLatest(ctx, d, source)
			if err == nil {
				result, err = d.Export(ctx, session.ID, wanted)
			}
			return err
		})
	}
	if err != nil {
		return err
	}
	o.Turns = result.Total
	text := views.NewExport(result.Snapshot, a.prices().Cost, a.now().Location()).Context(o.Context)
	if err := result.Snapshot.Err(); err != nil {
		return err
	}
	return a.document("md", func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// findOrLatest is find, or with no prefix the latest session of the project that the user is in.
func (a *app) findOrLatest(ctx context.Context, d *data, prefix string) (*store.Session, error) {
	if prefix != "" {
		return a.find(ctx, d, prefix)
	}
	if err := a.refresh(ctx, d); err != nil {
		return nil, err
	}
	return d.Latest(ctx, a.dir)
}

func (a *app) exportLink(ctx context.Context, link string, wanted library.Export) (part *redact.Result, whole *replay.Played, err error) {
	content, err := library.FetchLink(ctx, a.inData(""), link, strings.TrimSpace(a.getenv("TURNFOLD_LINK_PASSWORD")))
	if err != nil {
		return nil, nil, err
	}
	transcript, err := disk.LoadExport(ctx, content)
	if err != nil {
		return nil, nil, fmt.Errorf("that link gave no chat: %w", err)
	}
	whole = transcript.Play()
	part, err = wanted.OfLink(ctx, whole)
	return part, whole, err
}
