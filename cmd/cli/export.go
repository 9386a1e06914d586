package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"turnfold/replay/excerpt"
	"turnfold/replay/price"
	"turnfold/replay/redact"
	"turnfold/store/library"
	"turnfold/store/share"
	"turnfold/views"
)

type exportOptions struct {
	choices
	format, output, at string
	noRedact           bool
}

func (a *app) exportCommand() *cobra.Command {
	var o exportOptions
	command := &cobra.Command{
		Use: "export SESSION|FILE", Short: "Write a session as one HTML, Markdown or JSON file, redacted",
		Example: `  turnfold export 331fee09 -o chat.html
  turnfold export 331fee09 --format md --turns 2-5 --content messages
  turnfold export run.jsonl --format json --no-redact`,
		Args: takes("session or file"),
		RunE: func(command *cobra.Command, args []string) error { return a.export(command.Context(), args[0], o) },
	}
	o.bind(command.Flags(), "work, or all for json")
	command.Flags().StringVar(&o.format, "format", "", "html, md or json (default: as the output is named, or html)")
	command.Flags().StringVarP(&o.output, "output", "o", "", "write to this `file` and not to standard output")
	command.Flags().StringVar(&o.at, "at", "", "set the clock to this RFC 3339 `time`")
	command.Flags().BoolVar(&o.noRedact, "no-redact", false, "leave secrets and home folders in")
	return command
}

func (a *app) export(ctx context.Context, source string, o exportOptions) error {
	if named := strings.TrimPrefix(filepath.Ext(o.output), "."); o.format == "" && views.ExportTypes[named] != "" {
		o.format = named
	}
	if o.format = cmp.Or(o.format, "html"); views.ExportTypes[o.format] == "" {
		return fmt.Errorf("the format %q is not html, md or json", o.format)
	}
	chosen, err := o.parse(library.DefaultContent(o.format))
	if err != nil {
		return err
	}
	now := a.now()
	if o.at != "" {
		if now, err = time.Parse(time.RFC3339, o.at); err != nil {
			return fmt.Errorf("the time %q is not written as 2026-08-25T10:00:00Z", o.at)
		}
	}
	if o.noRedact && len(o.hide) > 0 {
		return errors.New("--hide is part of redaction, so it cannot go with --no-redact")
	}
	wanted := library.Export{Choices: chosen, Raw: o.noRedact, At: now}
	var result *redact.Result
	var prices price.Table
	path := source
	if isFile(source) {
		prices = a.prices()
		result, err = a.exportFile(ctx, source, o.session, wanted)
	} else {
		err = a.withData(ctx, nil, func(d *data) error {
			session, err := a.find(ctx, d, source)
			if err != nil {
				return err
			}
			prices, path = d.prices, session.Path
			if earlier, _ := d.EarlierVersions(ctx); earlier[session.ID] != nil {
				a.tell("Earlier versions hold something that this one lacks: %s", strings.Join(earlier[session.ID], ", "))
			}
			result, err = d.Export(ctx, session.ID, wanted)
			return err
		})
	}
	if err != nil {
		return err
	}
	export := views.NewExport(result.Snapshot, prices.Cost, a.now().Location())
	export.Note = views.ExportNote(string(chosen.Content), chosen.Turns.String(), !o.noRedact)
	if len(export.Turns) == 0 && result.Rewound+result.Doubtful > 0 {
		return errors.New("the chosen turns were rewound, or may have been; --content all with no --turns exports them")
	}
	a.tellExport(o, chosen, export, result)
	if export.Damaged > 0 {
		a.tell("turnfold: skipped %s", views.SkippedRecords(&export.Summary))
	}
	if o.output == "" || o.output == "-" {
		return a.document(o.format, func(w io.Writer) error { return export.Write(ctx, w, o.format) })
	}
	if sameFile(o.output, path) {
		return fmt.Errorf("%s is the transcript itself; choose another output", o.output)
	}
	return writeWhole(o.output, func(w io.Writer) error { return export.Write(ctx, w, o.format) })
}

// tellExport says what a file for people holds. Of JSON, which scripts ask for, it gives only warnings.
func (a *app) tellExport(o exportOptions, chosen share.Choices, export views.Export, result *redact.Result) {
	whole := chosen.Content == excerpt.All && chosen.Turns == excerpt.Range{}
	review := views.Review{Result: result, Turns: export.Summary.Turns, KeepsDoubtful: chosen.KeepDoubtful || whole}
	if o.format == "json" {
		a.tellMistyped(review)
		return
	}
	a.tell("Exporting %q", views.Title(&export.Session))
	a.tellExtent(chosen, review)
	if whole {
		a.tell("  any rewound turns are included; --turns 1- leaves them out")
	} else if o.content == "" {
		a.tell("  left out: tool output, thinking, images and subagents; --content all keeps them")
	}
	if !o.noRedact {
		a.tellFindings(review)
	}
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func (a *app) exportFile(ctx context.Context, path, id string, wanted library.Export) (*redact.Result, error) {
	file := library.File{Path: path, Data: a.inData(""), Home: a.home()}
	file.Choose = func(ids []string) (int, error) { return choose(path, ids, id) }
	result, orphan, err := wanted.OfFile(ctx, file)
	if orphan {
		a.tell("turnfold: the session that started this subagent is not beside it, so a secret that only it gives away is not hidden")
	}
	return result, err
}
