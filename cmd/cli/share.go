package cli

import (
	"bufio"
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
	"turnfold/views"
)

type shareOptions struct {
	choices
	expires, to, token, shareURL string
	follow, yes                  bool
}

func (a *app) shareCommand() *cobra.Command {
	var o shareOptions
	command := &cobra.Command{
		Use: "share SESSION|FILE", Short: "Make a read-only link to a redacted snapshot",
		Example: "  turnfold share 331fee09\n  turnfold share 331fee09 --turns 2-5 --content messages --expires 12h\n  turnfold share 331fee09 --to https://turnfold.example.com",
		Args:    takes("session or file"),
		RunE:    func(command *cobra.Command, args []string) error { return a.share(command.Context(), args[0], o) },
	}
	flags := command.Flags()
	o.bind(flags, string(excerpt.Work))
	flags.StringVar(&o.expires, "expires", share.DefaultLifetime, "how long the link works: 45s, 12h, 30d or never")
	flags.BoolVar(&o.follow, "follow", false, "share later messages too, while a server runs")
	flags.StringVar(&o.to, "to", "", "publish to the team server at this `URL`")
	flags.StringVar(&o.token, "token", "", "your publisher `token` there, needed once (TURNFOLD_PUBLISH_TOKEN)")
	flags.StringVar(&o.shareURL, "share-url", "", "`URL` that the link starts with (TURNFOLD_SHARE_URL; default: as the server last ran)")
	flags.BoolVarP(&o.yes, "yes", "y", false, "do not ask")
	return command
}

func (a *app) share(ctx context.Context, source string, o shareOptions) (err error) {
	request := share.Request{Follow: o.follow}
	if request.Choices, err = o.parse(excerpt.Work); err != nil {
		return err
	}
	if request.Lifetime, err = share.ParseLifetime(o.expires); err != nil {
		return err
	}
	if o.to != "" {
		if request.Server, err = share.ParseAddress(o.to); err != nil {
			return err
		}
	}
	if o.token != "" && o.to == "" {
		return errors.New("--token is for a team server, so it needs --to URL")
	}
	var paths []string
	if isFile(source) {
		paths = []string{source}
	}
	return a.withData(ctx, paths, func(d *data) error {
		address, err := a.linkAddress(ctx, d.Links, o.shareURL)
		if err != nil {
			return err
		}
		session, err := a.sessionToShare(ctx, d, source, o.session)
		if err != nil {
			return err
		}
		if request.Server != "" {
			if err := d.Links.SignIn(ctx, request.Server, cmp.Or(o.token, a.getenv("TURNFOLD_PUBLISH_TOKEN"))); err != nil {
				return err
			}
		}
		draft, err := a.confirmedDraft(ctx, d, session.ID, request, o.yes, "expires: "+o.expires)
		if err != nil {
			return err
		}
		link, err := d.Links.Create(ctx, draft)
		if err == nil {
			a.printLink(share.URL(address, link), link.Server == "")
		}
		return err
	})
}

func (a *app) linkAddress(ctx context.Context, links *share.Service, flag string) (string, error) {
	if address := cmp.Or(flag, a.getenv("TURNFOLD_SHARE_URL")); address != "" {
		return share.ParseAddress(address)
	}
	return links.Address(ctx)
}

func (a *app) sessionToShare(ctx context.Context, d *data, source, id string) (*store.Session, error) {
	if !isFile(source) {
		return a.find(ctx, d, source)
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

// confirmedDraft prints what would be shared, and asks unless yes is set.
func (a *app) confirmedDraft(ctx context.Context, d *data, sessionID string, request share.Request, yes bool, expiry string) (*share.Draft, error) {
	draft, err := d.Links.Prepare(ctx, sessionID, request)
	if err != nil {
		return nil, err
	}
	a.tell("Sharing %q", views.Title(&draft.Played.Session))
	review := views.Review{Result: draft.Result, Turns: draft.Played.Summary.Turns, KeepsDoubtful: request.KeepDoubtful}
	a.tellExtent(request.Choices, review)
	a.tell("  %s", expiry)
	if request.Follow {
		a.tell("  follows the session: later messages are shared too, redacted but unseen")
	}
	if request.Server != "" {
		a.tell("  uploads to %s", request.Server)
	}
	a.tellFindings(review)
	if yes {
		return draft, nil
	}
	fmt.Fprint(a.errs, "Share it? [y/N] ")
	answer := make(chan string, 1)
	go func() {
		line, err := bufio.NewReader(a.in).ReadString('\n')
		if err != nil {
			// No Enter ended the prompt's line.
			fmt.Fprintln(a.errs)
		}
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case line := <-answer:
		if line != "y" && line != "yes" {
			return nil, errors.New("nothing was shared; answer y, or pass --yes")
		}
		return draft, nil
	}
}

func (a *app) printLink(link string, servedHere bool) {
	fmt.Fprintln(a.out, shorten(link, 2000))
	if servedHere && share.LocalOnly(link) {
		a.tell("This link works only on this machine, while turnfold runs. To reach a teammate:")
		a.tell("  - run turnfold --share-listen :7466, adding --share-url URL behind a tunnel")
		a.tell("  - publish to a team server: turnfold share SESSION --to URL")
		a.tell("  - send a redacted file: turnfold export SESSION -o chat.html")
	}
}
