package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"turnfold/store/share"
	"turnfold/views"
)

// tellDraft prints what would be shared, and where.
func (a *app) tellDraft(draft *share.Draft, address string, expires int64) {
	a.tell("Sharing %q", views.Title(&draft.Snapshot.Session))
	terms := views.TermsOf(draft.To.Kind(), draft.To == share.Here && share.LocalOnly(address))
	terms = views.Readers{MembersOnly: draft.MembersOnly, HasPassword: draft.WithPassword}.Narrow(terms)
	a.tell("  to: %s", views.DestinationName(draft.To.Kind(), string(draft.To)))
	a.tell("    who can read it: %s", terms.Readers)
	a.tell("    when it ends: %s", terms.Ends)
	a.tell("    what it cannot do: %s", terms.Cannot)
	if a.tell("  %s", views.Clock{Time: a.now()}.Expiry(expires)); draft.Temporary {
		a.tell("    %s", views.TemporaryCredentials)
	}
	if sharing := draft.Snapshot.Sharing; sharing != nil && sharing.From != "" {
		a.tell("  from: %s (--from changes that)", sharing.From)
	}
	if sharing := draft.Snapshot.Sharing; sharing != nil && sharing.Note != "" {
		a.tell("  note: %s", sharing.Note)
	}
	review := views.Review{Result: draft.Result, Turns: draft.Snapshot.Summary.Turns, KeepsDoubtful: draft.KeepDoubtful}
	if a.tellExtent(draft.Choices, review); draft.Follow {
		a.tell("  follows the session: later messages are shared too, redacted but unseen")
	}
	a.tellFindings(review)
}

// confirm asks, unless yes is set.
func (a *app) confirm(ctx context.Context, yes bool) error {
	if yes {
		return nil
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
		return ctx.Err()
	case line := <-answer:
		if line != "y" && line != "yes" {
			return errors.New("nothing was shared; answer y, or pass --yes")
		}
		return nil
	}
}

func (a *app) printLink(address string) {
	// A signed address can be long.
	fmt.Fprintln(a.out, shorten(address, 1<<14))
}

func (a *app) tellReach() {
	a.tell("This link works only on this machine, while turnfold runs. To reach a teammate:")
	a.tell("  - share it --to gist, --to s3://BUCKET/PREFIX or --to a team server's URL; --remember keeps the choice")
	a.tell("  - open links to the local network on the Shares page, or run turnfold --share-listen :7466")
	a.tell("  - send a redacted file: turnfold export SESSION -o chat.html")
}
