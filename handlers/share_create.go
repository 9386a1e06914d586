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
	click := fmt.Sprint(c.FormValue("preview"), form.ID, link.ID, form.ShareChoices, c.FormValue("download"))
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
	if err := s.signIn(c, p.Server); err != nil {
		return "", err
	}
	if link.ID != 0 {
		link, err = s.Library.Links.Update(ctx, link.Token, p.Draft)
	} else {
		link, err = s.Library.Links.Create(ctx, p.Draft)
	}
	return "/shares?new=" + strconv.FormatInt(link.ID, 10), err
}

// signIn takes the form's publisher token, if there is a team server.
func (s *Server) signIn(c echo.Context, server string) error {
	if server == "" {
		return nil
	}
	return s.Library.Links.SignIn(context.WithoutCancel(c.Request().Context()), server, c.Request().PostFormValue("token"))
}
