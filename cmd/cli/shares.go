package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"turnfold/store/share"
	"turnfold/views"
)

type linkJSON struct {
	URL     string     `json:"url"`
	Session string     `json:"session"`
	Title   string     `json:"title"`
	Content string     `json:"content"`
	Turns   string     `json:"turns"`
	Follow  bool       `json:"follow"`
	Created *time.Time `json:"created"`
	Updated *time.Time `json:"updated"`
	Expires *time.Time `json:"expires"`
	Expired bool       `json:"expired"`
	Views   *int       `json:"views"`
}

// onLink is the body of a command whose argument is a link or its token.
func (a *app) onLink(do func(ctx context.Context, d *data, link share.Link) error) func(*cobra.Command, []string) error {
	return a.inStore(func(ctx context.Context, d *data, args []string) error {
		link, err := d.Links.Link(ctx, args[0])
		if err != nil {
			return err
		}
		return do(ctx, d, link)
	})
}

func (a *app) sharesCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "shares", Short: "List, update and extend links", Args: cobra.NoArgs,
		Example: "  turnfold shares\n  turnfold shares update LINK --hide \"Acme Corp\"\n  turnfold shares extend LINK --expires 7d",
		RunE:    a.inStore(func(ctx context.Context, d *data, _ []string) error { return a.printLinks(ctx, d, asJSON) }),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	command.AddCommand(a.updateCommand(), a.extendCommand())
	return command
}

func (a *app) printLinks(ctx context.Context, d *data, asJSON bool) error {
	address, err := a.linkAddress(ctx, d, "")
	if err != nil {
		return err
	}
	links, err := d.Links.List(ctx)
	if err != nil {
		return err
	}
	described, rows := []linkJSON{}, [][]string{{"LINK", "CREATED", "EXPIRY", "VIEWS", "CONTENT", "TURNS", "TITLE"}}
	for _, l := range links {
		link := linkJSON{share.URL(address, l), l.SessionID, l.Title, l.Content, l.Turns, l.Follow, jsonTime(l.Created), jsonTime(l.Updated), jsonTime(l.Expires), l.Expired(a.now()), nil}
		viewed, turns := "?", cmp.Or(l.Turns, "all")
		if l.Views >= 0 {
			link.Views, viewed = &l.Views, strconv.Itoa(l.Views)
		}
		if l.Follow {
			turns += ", follows"
		}
		described = append(described, link)
		rows = append(rows, []string{link.URL, localTime(l.Created), views.Clock{Time: a.now()}.Expiry(l.Expires), viewed, l.Content, turns, shorten(l.Title, 50)})
	}
	switch {
	case asJSON:
		return a.json(described)
	case len(links) == 0:
		a.tell("Nothing is shared.")
		return nil
	}
	return a.table(rows)
}

func (a *app) updateCommand() *cobra.Command {
	var yes bool
	var hide []string
	command := &cobra.Command{
		Use: "update LINK", Short: "Make a link show its session as it is now", Args: takes("link"),
		RunE: a.onLink(func(ctx context.Context, d *data, link share.Link) error {
			request, err := d.Links.RequestOf(ctx, link)
			if err != nil {
				return err
			}
			request.Hide = append(request.Hide, hide...)
			if _, err := a.find(ctx, d, link.SessionID); err != nil {
				return err
			}
			draft, err := a.confirmedDraft(ctx, d, link.SessionID, request, yes, views.Clock{Time: a.now()}.Expiry(link.Expires))
			if err == nil {
				_, err = d.Links.Update(ctx, link.Token, draft)
			}
			if err == nil {
				a.tell("Updated. The link is the same.")
			}
			return err
		}),
	}
	command.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	command.Flags().StringArrayVar(&hide, "hide", nil, "also redact this `text`; may be repeated")
	return command
}

func (a *app) extendCommand() *cobra.Command {
	var expires string
	command := &cobra.Command{
		Use: "extend LINK", Short: "Change when a link expires", Args: takes("link"),
		RunE: a.onLink(func(ctx context.Context, d *data, link share.Link) error {
			lifetime, err := share.ParseLifetime(expires)
			if err == nil {
				link, err = d.Links.Extend(ctx, link, lifetime)
			}
			if err == nil {
				a.tell("The link %s.", views.Clock{Time: a.now()}.Expiry(link.Expires))
			}
			return err
		}),
	}
	command.Flags().StringVar(&expires, "expires", share.DefaultLifetime, "how long from now: 45s, 12h, 30d or never")
	return command
}

func (a *app) revokeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "revoke LINK", Short: "End a link and delete its snapshot", Args: takes("link"),
		Example: "  turnfold revoke LINK     its URL or its token, as `turnfold shares` lists it",
		RunE: a.onLink(func(ctx context.Context, d *data, link share.Link) error {
			err := d.Links.Revoke(ctx, link)
			if err == nil {
				a.tell("Revoked the link to %q.", link.Title)
			}
			return err
		}),
	}
}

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
