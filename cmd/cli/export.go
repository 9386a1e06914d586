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
	"github.com/spf13/pflag"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/replay/price"
	"turnfold/store/disk"
	"turnfold/store/library"
	"turnfold/store/share"
	"turnfold/views"
)

// choices are the flags that export and share have in common.
type choices struct {
	turns, content, session string
	hide                    []string
}

func (c *choices) bind(flags *pflag.FlagSet, content excerpt.Content) {
	flags.StringVar(&c.turns, "turns", "", "only these turns, as in 3, 2-5 or 2-")
	flags.StringVar(&c.content, "content", string(content), "messages, work (also tool calls and diffs) or all (also output, thinking, images, subagents)")
	flags.StringVar(&c.session, "session", "", "which `session`, where FILE holds several")
	flags.StringArrayVar(&c.hide, "hide", nil, "also redact this `text`; may be repeated")
}

func (c *choices) selection() (selection excerpt.Selection, err error) {
	if selection.Turns, err = excerpt.ParseRange(c.turns); err == nil {
		selection.Content, err = excerpt.ParseContent(c.content)
	}
	return selection, err
}

type exportOptions struct {
	choices
	format, output, at string
	noRedact           bool
}

func (a *app) exportCommand() *cobra.Command {
	var o exportOptions
	command := &cobra.Command{
		Use: "export SESSION|FILE", Short: "Write a session as one HTML, Markdown or JSON file, redacted",
		Example: "  turnfold export 331fee09 -o chat.html\n  turnfold export 331fee09 --format md --turns 2-5 --content messages\n  turnfold export run.jsonl --format json --no-redact",
		Args:    takes("session or file"),
		RunE:    func(command *cobra.Command, args []string) error { return a.export(command.Context(), args[0], o) },
	}
	o.bind(command.Flags(), excerpt.All)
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
	selection, err := o.selection()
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
	wanted := library.Export{Selection: selection, Hide: o.hide, Raw: o.noRedact, At: now}
	var transcript *replay.Transcript
	var prices price.Table
	path := source
	if isFile(source) {
		prices = a.prices()
		transcript, err = a.exportFile(ctx, source, o.session, wanted)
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
			transcript, err = d.Export(ctx, session.ID, wanted)
			return err
		})
	}
	if err != nil {
		return err
	}
	export := views.NewExport(transcript, prices.Cost, a.now().Location())
	if export.Damaged > 0 {
		a.tell("turnfold: skipped %s", views.SkippedRecords(&export.Summary))
	}
	if o.output == "" || o.output == "-" {
		return a.document(o.format, func(w io.Writer) error { return export.Write(ctx, w, o.format) })
	}
	if sameFile(o.output, path) {
		return fmt.Errorf("%s is the transcript itself; choose another output", o.output)
	}
	file, err := os.OpenFile(o.output, os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(export.Write(ctx, file, o.format), file.Close())
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// exportFile does without the data folder.
func (a *app) exportFile(ctx context.Context, path, id string, wanted library.Export) (*replay.Transcript, error) {
	transcripts, err := disk.Load(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %s", path, disk.Cause(err))
	}
	ids := make([]string, len(transcripts))
	for i, t := range transcripts {
		ids[i] = t.ID
	}
	i, err := choose(path, ids, id)
	if err != nil {
		return nil, err
	}
	return wanted.Of(ctx, share.Original{Transcript: transcripts[i]}, a.home())
}
