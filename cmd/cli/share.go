package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"turnfold/replay/excerpt"
	"turnfold/store"
	"turnfold/store/share"
)

type shareOptions struct {
	choices
	expires, to, token, shareURL, from, note string
	follow, remember, yes                    bool
	public, password                         bool
	// fromGiven tells an empty name from none.
	fromGiven bool
}

func (a *app) shareCommand() *cobra.Command {
	var o shareOptions
	command := &cobra.Command{
		Use: "share [SESSION|FILE]", Short: "Make a read-only link to a redacted snapshot",
		Example: `  turnfold share                          this project's latest session
  turnfold share --to gist --remember     and later links go there too
  turnfold share 331fee09 --turns 2-5 --with-output failed --note "Why does this hang?"
  turnfold share 331fee09 --to s3://team-chats/links --expires 12h`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			o.fromGiven = command.Flags().Changed("from")
			if slices.Contains(args, "") {
				return errors.New("the SESSION is empty; leave it out to share this project's latest")
			}
			return a.share(command.Context(), strings.Join(args, ""), o)
		},
	}
	flags := command.Flags()
	o.bind(flags, string(excerpt.Work))
	flags.StringVar(&o.to, "to", "",
		"`where` it goes: here, gist, s3://BUCKET/PREFIX or a team server's URL (default: here, or as remembered)")
	flags.BoolVar(&o.remember, "remember", false, "make this destination and name those of later links")
	flags.StringVar(&o.note, "note", "", "`text` for the reader, redacted like the rest")
	flags.StringVar(&o.from, "from", "", "your `name`, for the reader (default: git's user.name, or as remembered)")
	flags.StringVar(&o.expires, "expires", "", "how long the link works: 45s, 12h, 30d or never (default: 30d, or 7d in a bucket)")
	flags.BoolVar(&o.password, "password", false, "make a strong password, without which the link shows nothing")
	flags.BoolVar(&o.public, "public", false, "on a server with sign-in, let readers in who are not members")
	flags.BoolVar(&o.follow, "follow", false, "share later messages too, while a server runs")
	flags.StringVar(&o.token, "token", "", "your publisher `token` for a team server, needed once (TURNFOLD_PUBLISH_TOKEN)")
	flags.StringVar(&o.shareURL, "share-url", "", "`URL` that the link starts with (TURNFOLD_SHARE_URL; default: as the server last ran)")
	flags.BoolVarP(&o.yes, "yes", "y", false, "do not ask")
	return command
}

// request fills in what the flags leave open.
func (o shareOptions) request(defaults share.Defaults) (request share.Request, err error) {
	request.To, request.Follow, request.Public, request.WithPassword = defaults.To, o.follow, o.public, o.password
	if request.Choices, err = o.parse(excerpt.Work); err != nil {
		return request, err
	}
	if request.From, request.Note = defaults.From, strings.TrimSpace(o.note); o.fromGiven {
		request.From = strings.TrimSpace(o.from)
	}
	if o.to != "" {
		if request.To, err = share.ParseDestination(o.to); err != nil {
			return request, err
		}
	}
	if o.token != "" && request.To.Kind() != share.KindTeam {
		return request, errors.New("--token is for a team server, so it needs --to URL")
	}
	request.Lifetime, err = share.ParseLifetime(cmp.Or(o.expires, request.To.UsualLifetime()))
	return request, err
}

func (a *app) share(ctx context.Context, source string, o shareOptions) error {
	var paths []string
	if isFile(source) {
		paths = []string{source}
	}
	return a.withData(ctx, paths, func(d *data) error {
		address, err := a.linkAddress(ctx, d.Links, o.shareURL)
		if err != nil {
			return err
		}
		draft, err := a.draftToShare(ctx, d, source, o)
		if err != nil {
			return err
		}
		a.tellDraft(draft, address, draft.Expires)
		if err := a.confirm(ctx, o.yes); err != nil {
			return err
		}
		link, err := d.Links.Create(ctx, draft)
		if err != nil {
			return err
		}
		if a.printLink(share.URL(address, link)); link.Password != "" {
			a.tell("Password: %s", link.Password)
		}
		if link.To == share.Here && share.LocalOnly(address) {
			a.tellReach()
		}
		if !o.remember {
			return nil
		}
		a.tell("Later links go there too, unless --to says otherwise.")
		return d.Links.SetDefaults(ctx, share.Defaults{To: draft.To, From: draft.From})
	})
}

func (a *app) draftToShare(ctx context.Context, d *data, source string, o shareOptions) (*share.Draft, error) {
	defaults, err := d.Links.Defaults(ctx)
	if err != nil {
		return nil, err
	}
	request, err := o.request(defaults)
	if err != nil {
		return nil, err
	}
	session, err := a.sessionToShare(ctx, d, source, o.session)
	if err != nil {
		return nil, err
	}
	if request.To.Kind() == share.KindTeam {
		if err := d.Links.SignIn(ctx, string(request.To), cmp.Or(o.token, a.getenv("TURNFOLD_PUBLISH_TOKEN"))); err != nil {
			return nil, err
		}
	}
	return d.Links.Prepare(ctx, session.ID, request)
}

func (a *app) linkAddress(ctx context.Context, links *share.Service, flag string) (string, error) {
	if address := cmp.Or(flag, a.getenv("TURNFOLD_SHARE_URL")); address != "" {
		return share.ParseAddress(address)
	}
	return links.Address(ctx)
}

func (a *app) sessionToShare(ctx context.Context, d *data, source, id string) (*store.Session, error) {
	if !isFile(source) {
		return a.findOrLatest(ctx, d, source)
	}
	if err := d.Refresh(ctx); err != nil {
		return nil, err
	}
	sessions, withheld, err := d.InFile(ctx)
	if err != nil {
		return nil, err
	}
	if len(sessions) == 0 && withheld {
		return nil, fmt.Errorf("the session in %s was forgotten, so it gets no link; `turnfold export` can still make a file of it", source)
	}
	if len(sessions) > 0 && sessions[0].Parent == "" {
		sessions = slices.DeleteFunc(sessions, func(s *store.Session) bool { return s.Parent != "" })
	}
	ids := make([]string, len(sessions))
	for i, session := range sessions {
		ids[i] = session.Head.ID
	}
	i, err := choose(source, ids, id)
	if err != nil {
		return nil, err
	}
	return sessions[i], nil
}
