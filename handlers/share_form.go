package handlers

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"turnfold/replay/excerpt"
	"turnfold/store/db"
	"turnfold/store/share"
	"turnfold/views"
)

// showShareForm shows the choices for a link or an export, with a preview of what they give. Changed
// choices are posted, and kept under an id, so that the words to hide stay out of the address bar.
func (s *Server) showShareForm(c echo.Context) error {
	form, link, err := s.readShareForm(c)
	if err != nil {
		return err
	}
	return s.previewShare(c, form, link)
}

// readShareForm also returns the link that the form updates, if any.
func (s *Server) readShareForm(c echo.Context) (form views.ShareForm, link share.Link, err error) {
	ctx := c.Request().Context()
	session, err := s.Library.Find(ctx, c.Param("id"))
	if err != nil {
		return form, link, err
	}
	form = views.ShareForm{Entry: s.entry(session), Update: c.FormValue("update"), FormID: cmp.Or(c.QueryParam("form"), rand.Text())}
	form.Content, form.Expires = string(excerpt.Work), share.DefaultLifetime
	form.PrivatePage, form.FindingsPage = number(c.FormValue("private-page")), number(c.FormValue("findings-page"))
	if form.Update != "" {
		if link, err = s.linkByID(c, form.Update); err != nil {
			return form, link, err
		}
		request, err := s.Library.Links.RequestOf(ctx, link)
		if err != nil {
			return form, link, err
		}
		if link.Held {
			form.Warning = sentence(link.Notice())
		}
		form.Content, form.Turns, form.Follow, form.Server = link.Content, link.Turns, link.Follow, link.Server
		form.Hide, form.Show, form.Doubtful = strings.Join(request.Hide, "\n"), strings.Join(request.Show, " "), request.KeepDoubtful
	} else if format := c.FormValue("format"); format == "html" || format == "md" {
		form.Format = format
	}
	key := form.ID + " " + form.Update + " " + form.FormID
	if c.Request().Method == http.MethodPost {
		readChoices(c, &form)
		s.choices.Add(key, form.ShareChoices)
	} else if kept, found := s.choices.Get(key); found {
		form.ShareChoices = kept
	} else if c.QueryParam("form") != "" {
		form.Warning = "turnfold no longer has the choices that you made here. Check them again."
	}
	return form, link, nil
}

func readChoices(c echo.Context, form *views.ShareForm) {
	field := func(name string) string { return strings.TrimSpace(c.FormValue(name)) }
	lists := c.Request().PostForm
	form.Content, form.Turns, form.Doubtful = field("content"), field("turns"), field("doubtful") != ""
	form.Hide = strings.Join(share.Words(slices.Concat(lists["hide"], lists["also"])...), "\n")
	form.Show = strings.Join(slices.Sorted(slices.Values(lists["show"])), " ")
	if form.Format != "" {
		return
	}
	if form.Follow = field("follow") != ""; form.Update == "" {
		form.Expires, form.Server = cmp.Or(field("expires"), form.Expires), field("server")
	}
}

func (s *Server) previewShare(c echo.Context, form views.ShareForm, link share.Link) (err error) {
	ctx := c.Request().Context()
	if form.Problem, err = reasonOf(s.prepare(c, &form, link)); err != nil {
		return err
	}
	if form.Servers, err = s.Library.Links.Servers(ctx); err != nil {
		return err
	}
	if form.Standing, err = s.Library.Links.StandingWords(ctx); err != nil {
		return err
	}
	form.LocalOnly = form.Format == "" && form.Server == "" && share.LocalOnly(s.ShareURL)
	return s.showPage(c, form.Verb(), "", func(_ context.Context, frame views.Frame) (templ.Component, error) {
		return frame.Share(form), nil
	})
}

// reasonOf words a refusal for the form, and passes any other error on.
func reasonOf(err error) (string, error) {
	if refusal, isRefusal := errors.AsType[*db.Refusal](err); isRefusal {
		return sentence(refusal.Reason), nil
	}
	return "", err
}

func requestFrom(choices views.ShareChoices) (share.Request, error) {
	request := share.Request{Follow: choices.Follow}
	request.Hide, request.Show, request.KeepDoubtful = share.Words(choices.Hide), strings.Fields(choices.Show), choices.Doubtful
	var problems [4]error
	request.Content, problems[0] = excerpt.ParseContent(choices.Content)
	request.Turns, problems[1] = excerpt.ParseRange(choices.Turns)
	request.Lifetime, problems[2] = share.ParseLifetime(choices.Expires)
	if choices.Server != "" {
		request.Server, problems[3] = share.ParseAddress(choices.Server)
	}
	return request, cmp.Or(problems[:]...)
}

func (s *Server) prepare(c echo.Context, form *views.ShareForm, link share.Link) error {
	ctx, links := c.Request().Context(), s.Library.Links
	request, err := requestFrom(form.ShareChoices)
	if err != nil {
		return badRequest(err)
	}
	if link.ID == 0 {
		link.Expires = share.Expiry(s.Now(), request.Lifetime)
	} else if before, err := links.RequestOf(ctx, link); err != nil {
		return err
	} else if before.Turns == request.Turns && before.KeepDoubtful == request.KeepDoubtful {
		request.Pin = before.Pin
	}
	if err := s.signIn(c, request.Server); err != nil {
		return err
	}
	draft, err := links.Prepare(ctx, form.ID, request)
	if err != nil {
		return err
	}
	link.Content, link.Turns, link.Follow = string(request.Content), request.Turns.String(), request.Follow
	link.Updated = s.Now().UnixMilli()
	form.Preview = s.previews.add(draft, link, form.ShareChoices).id
	form.Review = views.Review{Result: draft.Result, Turns: draft.Played.Summary.Turns, KeepsDoubtful: request.KeepDoubtful}
	return nil
}
