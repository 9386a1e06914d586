package handlers

import (
	"context"
	"fmt"
	"strconv"

	"github.com/labstack/echo/v4"

	"turnfold/store/db"
	"turnfold/store/share"
	"turnfold/views"
)

// confirmShare shares or downloads the preview that the owner saw. If it cannot, it shows the form again and says why.
func (s *Server) confirmShare(c echo.Context) error {
	form, link, err := s.readShareForm(c)
	if err != nil {
		return err
	}
	// An upload has its own limit, and its outcome must reach the page however long it takes.
	longTransfer(c).pause()
	click := fmt.Sprint(c.FormValue("preview"), form.ID, link.ID, form.ShareChoices, c.FormValue("download"), c.FormValue("another"))
	next, err := s.clicks.once(click, func() (string, error) { return s.usePreview(c, form, link) })
	if err == nil {
		return redirect(c, views.URL(c.Request().Context(), next))
	}
	if form.Warning, err = reasonOf(err); err != nil {
		return err
	}
	return s.previewShare(c, form, link)
}

// usePreview returns the path to go to next.
func (s *Server) usePreview(c echo.Context, form views.ShareForm, link share.Link) (next string, err error) {
	p := s.previews.find(c.FormValue("preview"))
	switch {
	case p == nil:
		return "", db.Refuse("nothing is shared yet, because that preview had lapsed. Check this one, and confirm again")
	case p.choices != form.ShareChoices || p.SessionID != form.ID || p.link.ID != link.ID:
		return "", db.Refuse("nothing is shared yet, because your choices changed. Check the new preview, and confirm again")
	case c.FormValue("download") == "html":
		return "/previews/" + p.id + "/export?format=html", nil
	case form.Format != "":
		return "/previews/" + p.id + "/export?format=" + form.Format, nil
	}
	// A second click makes the browser give up this request, and wait for its result in another.
	ctx := context.WithoutCancel(c.Request().Context())
	if err := s.signIn(c, p.To); err != nil {
		return "", err
	}
	before := link.URL
	if link.ID != 0 {
		// It may no longer be what its choices made.
		s.twins.Purge()
		link, err = s.Library.Links.Update(ctx, link.Token, p.Draft)
	} else {
		link, err = s.createOnce(ctx, form, p.Draft, c.FormValue("another") != "")
	}
	if err == nil && form.Remember {
		err = s.Library.Links.SetDefaults(ctx, share.Defaults{To: p.To, From: p.From})
	}
	if next = "/shares?new=" + strconv.FormatInt(link.ID, 10); before != "" && link.URL != before {
		next += "&done=moved"
	}
	return next, err
}

// twinKey is all that decides what a new link holds.
type twinKey struct {
	sessionID, basis string
	choices          views.ShareChoices
}

// twinOf finds the link that these choices have made already, if it still works and holds what the draft does.
// Going back to the form and confirming again would otherwise leave a second link that nobody knows of.
func (s *Server) twinOf(ctx context.Context, form views.ShareForm, draft *share.Draft) (share.Link, bool) {
	token, _ := s.twins.Get(twinKey{form.ID, draft.Basis(), form.ShareChoices})
	link, err := s.Library.Links.Link(ctx, token)
	unchanged := link.Follow || link.Updated == link.Created
	return link, err == nil && unchanged && !link.Expired(s.Now()) && !link.Revoking
}

func (s *Server) createOnce(ctx context.Context, form views.ShareForm, draft *share.Draft, another bool) (share.Link, error) {
	if twin, found := s.twinOf(ctx, form, draft); found && !another {
		return twin, nil
	}
	link, err := s.Library.Links.Create(ctx, draft)
	if err == nil {
		s.twins.Add(twinKey{form.ID, draft.Basis(), form.ShareChoices}, link.Token)
	}
	return link, err
}

// signIn takes the form's publisher token, if there is a team server.
func (s *Server) signIn(c echo.Context, to share.Destination) error {
	if to.Kind() != share.KindTeam {
		return nil
	}
	return s.Library.Links.SignIn(context.WithoutCancel(c.Request().Context()), string(to), c.Request().PostFormValue("token"))
}
