package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"turnfold/store/share"
	"turnfold/views"
)

func (a *app) updateCommand() *cobra.Command {
	var yes bool
	var note string
	var hide, outputs []string
	var command *cobra.Command
	command = &cobra.Command{
		Use: "update LINK", Short: "Make a link show its session as it is now", Args: takes("link"),
		RunE: a.onLink(func(ctx context.Context, d *data, link share.Link) error {
			request, err := d.Links.RequestOf(ctx, link)
			if err != nil {
				return err
			}
			if link.Held {
				a.tell("%s: %s", link.URL, link.Notice())
			}
			if len(hide) > 0 && len(share.Words(hide...)) == 0 {
				return errors.New("--hide needs a text; to stop hiding one, update the link on the Shares page")
			}
			if command.Flags().Changed("note") {
				request.Note = strings.TrimSpace(note)
			}
			if slices.Contains(outputs, "") {
				request.Outputs = ""
			}
			request.Hide = append(request.Hide, hide...)
			request.Outputs = strings.Join(share.Words(append(outputs, request.Outputs)...), "\n")
			return a.updateLink(ctx, d, link, request, yes)
		}),
	}
	command.Flags().StringVar(&note, "note", "", "replace the note with this `text`; an empty one removes it")
	command.Flags().StringArrayVar(&outputs, "with-output", nil,
		"also add this `call`'s output, named as for turnfold share; an empty name removes those added before")
	command.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	command.Flags().StringArrayVar(&hide, "hide", nil, "also redact this `text`; may be repeated")
	return command
}

func (a *app) updateLink(ctx context.Context, d *data, link share.Link, request share.Request, yes bool) error {
	if _, err := a.find(ctx, d, link.SessionID); err != nil {
		return err
	}
	address, err := a.linkAddress(ctx, d.Links, "")
	if err != nil {
		return err
	}
	draft, err := d.Links.Prepare(ctx, link.SessionID, request)
	if err != nil {
		return err
	}
	a.tellDraft(draft, address, link.Expires)
	if err := a.confirm(ctx, yes); err != nil {
		return err
	}
	updated, err := d.Links.Update(ctx, link.Token, draft)
	switch {
	case err != nil:
		return err
	case updated.URL == link.URL:
		a.tell("Updated. The link is the same.")
	default:
		a.tell("Updated. %s", views.MovedGist)
		a.printLink(updated.URL)
	}
	return nil
}

func (a *app) extendCommand() *cobra.Command {
	var expires string
	command := &cobra.Command{
		Use: "extend LINK", Short: "Change when a link expires", Args: takes("link"),
		RunE: a.onLink(func(ctx context.Context, d *data, link share.Link) error {
			change := d.Links.ExpireAfter
			if expires == "" {
				change = d.Links.Extend
			}
			lifetime, err := share.ParseLifetime(cmp.Or(expires, link.To.UsualLifetime()))
			if err != nil {
				return err
			}
			changed, err := change(ctx, link, lifetime)
			if err != nil {
				return err
			}
			if a.tell("The link %s.", views.Clock{Time: a.now()}.Expiry(changed.Expires)); changed.URL != link.URL {
				a.tell("%s", views.SignedAgain)
				a.printLink(changed.URL)
			}
			return nil
		}),
	}
	command.Flags().StringVar(&expires, "expires", "", "how long from now: 45s, 12h, 30d or never (default: 30d, unless it would last longer)")
	return command
}
