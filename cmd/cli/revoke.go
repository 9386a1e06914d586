package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"turnfold/store/db"
	"turnfold/store/library"
	"turnfold/store/share"
)

// withLinks runs use on the links alone, which works whatever state the sessions are in.
func (a *app) withLinks(ctx context.Context, use func(*share.Service) error) error {
	return library.WithLinks(ctx, a.inData(""), a.now, use)
}

type revokeOptions struct {
	token string
	drop  bool
}

func (a *app) revokeCommand() *cobra.Command {
	var o revokeOptions
	command := &cobra.Command{
		Use: "revoke LINK", Short: "End a link and delete its snapshot", Args: takes("link"),
		Example: "  turnfold revoke LINK     its URL or its token, as `turnfold shares` lists it",
		RunE:    func(command *cobra.Command, args []string) error { return a.revoke(command.Context(), args[0], o) },
	}
	command.Flags().StringVar(&o.token, "token", "",
		"the publisher `token` for a team server's link, if it is not kept here (TURNFOLD_PUBLISH_TOKEN)")
	command.Flags().BoolVar(&o.drop, "drop", false, "take a link off the list without asking its destination, where it may go on working")
	return command
}

func (a *app) revoke(ctx context.Context, named string, o revokeOptions) error {
	found := false
	err := a.withLinks(ctx, func(links *share.Service) error {
		link, err := links.Link(ctx, named)
		if found = err == nil; !found {
			return err
		}
		links.PublisherToken = cmp.Or(o.token, a.getenv("TURNFOLD_PUBLISH_TOKEN"))
		return a.endLink(ctx, links, link, o.drop)
	})
	if found || !db.IsFault(err) && !errors.Is(err, db.ErrDamaged) {
		return err
	}
	if markErr := library.MarkRevoked(a.inData(""), named); markErr != nil {
		return errors.Join(err, markErr)
	}
	a.tell("turnfold: %v", err)
	a.tell("The link is marked as revoked, and this data folder will not serve it again. " +
		"One that is kept elsewhere works until turnfold can read its links again.")
	return nil
}

func (a *app) endLink(ctx context.Context, links *share.Service, link share.Link, drop bool) error {
	if drop && link.To != share.Here {
		if err := links.Store.Drop(ctx, link); err != nil {
			return err
		}
		a.tell("Dropped the link from the list. If %s still has it, it can now be ended only there.", link.To.Name())
		return nil
	}
	err := links.Revoke(ctx, link)
	if err == nil {
		a.tell("Revoked the link to %q.", link.Title)
	} else if link.To != share.Here {
		err = errors.Join(err, errors.New("if that destination or your access to it is gone for good, --drop takes the link off the list"))
	}
	return err
}
