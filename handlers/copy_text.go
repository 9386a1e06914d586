package handlers

import (
	"cmp"
	"net/http"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/store/library"
	"turnfold/store/share"
	"turnfold/views"
)

func sendPullRequest(r *sessionRequest) (reply, error) {
	return r.sendRedacted(func(export views.Export) (string, error) {
		link, err := r.linkToChat()
		if share.LocalOnly(link) {
			// No reviewer could open it.
			link = ""
		}
		return export.PullRequest(link), err
	}), nil
}

func sendContext(r *sessionRequest) (reply, error) {
	return r.sendRedacted(func(export views.Export) (string, error) {
		return export.Context(views.Context{Budget: views.DefaultBudget}), nil
	}), nil
}

func (r *sessionRequest) quotable() (*replay.Played, error) {
	if r.page.Guest {
		return r.exported("json")
	}
	result, err := r.server.Library.Export(r.Request().Context(), r.page.ID, library.ForQuoting(excerpt.Range{}, r.server.Now()))
	if err != nil {
		return nil, err
	}
	return result.Snapshot, nil
}

// sendRedacted replies with text that is made from a redacted copy of all that the reader may see.
func (r *sessionRequest) sendRedacted(write func(views.Export) (string, error)) reply {
	var text string
	compose := func() error {
		played, err := r.quotable()
		if err != nil {
			return err
		}
		text, err = write(views.NewExport(played, r.server.Prices.Cost, r.renderer.Clock.Location()))
		return cmp.Or(err, played.Err())
	}
	return reply{send: func() error {
		if err := r.inTurnIfGuest(compose); err != nil {
			return err
		}
		return r.String(http.StatusOK, text)
	}}
}

// inTurnIfGuest keeps a link's readers from going through many whole snapshots at once.
func (r *sessionRequest) inTurnIfGuest(do func() error) error {
	if !isGuest(r) {
		return do()
	}
	link, err := r.server.downloads.join(r.Param("token"))
	if err != nil {
		return err
	}
	defer r.server.downloads.leave(link)
	return link.writeInTurn(r.Request().Context(), do)
}

// linkToChat is the link that a guest holds, or the owner's best one that works, or "".
func (r *sessionRequest) linkToChat() (string, error) {
	if isGuest(r) {
		return share.URL(r.server.ShareURL, share.Link{Token: r.Param("token")}), nil
	}
	return r.server.Library.Links.WorkingURL(r.Request().Context(), r.page.ID)
}
