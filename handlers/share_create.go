package handlers

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"turnfold/replay/excerpt"
	"turnfold/replay/redact"
	"turnfold/store/db"
	"turnfold/store/share"
	"turnfold/views"
)

// showShareForm shows the choices with a preview of what they give. Changed
// choices are posted, so that the words to hide stay out of the address bar.
func (s *Server) showShareForm(c echo.Context) error {
	form, link, err := s.readShareForm(c)
	if err != nil {
		return err
	}
	return s.previewShare(c, form, link)
}

// confirmShare shares the preview that the owner saw. If it cannot, it shows the form again and says why.
func (s *Server) confirmShare(c echo.Context) error {
	ctx := c.Request().Context()
	form, link, err := s.readShareForm(c)
	if err != nil {
		return err
	}
	switch p := s.previews.find(c.FormValue("preview"), true); {
	case p == nil:
		form.Warning = "That preview had lapsed or been used already. Here is a new one."
	case p.choices != form.ShareChoices || p.SessionID != form.ID || p.link.ID != link.ID:
		form.Warning = "Nothing is shared yet, because your choices changed. Check the new preview, and confirm again."
	default:
		made, err := s.sharePreview(c, p)
		if err == nil {
			return redirect(c, views.URL(ctx, "/shares", "new", strconv.FormatInt(made.ID, 10)))
		}
		if form.Warning, err = reasonOf(err); err != nil {
			return err
		}
	}
	return s.previewShare(c, form, link)
}

func (s *Server) sharePreview(c echo.Context, p *preview) (share.Link, error) {
	if err := s.signIn(c, p.Server); err != nil {
		return share.Link{}, err
	}
	if p.link.ID != 0 {
		return s.Library.Links.Update(c.Request().Context(), p.link.Token, p.Draft)
	}
	return s.Library.Links.Create(c.Request().Context(), p.Draft)
}

// signIn takes the form's publisher token, if there is a team server.
func (s *Server) signIn(c echo.Context, server string) error {
	if server == "" {
		return nil
	}
	return s.Library.Links.SignIn(c.Request().Context(), server, c.Request().PostFormValue("token"))
}

// readShareForm also returns the link that the form updates, if any.
func (s *Server) readShareForm(c echo.Context) (form views.ShareForm, link share.Link, err error) {
	session, err := s.Library.Find(c.Request().Context(), c.Param("id"))
	if err != nil {
		return form, link, err
	}
	form = views.ShareForm{Entry: s.entry(session), Update: c.FormValue("update")}
	form.Content, form.Expires = string(excerpt.Work), share.DefaultLifetime
	if form.Update != "" {
		if link, err = s.linkByID(c, form.Update); err != nil {
			return form, link, err
		}
		request, err := s.Library.Links.RequestOf(c.Request().Context(), link)
		if err != nil {
			return form, link, err
		}
		form.Content, form.Turns, form.Hide, form.Follow, form.Server = link.Content, link.Turns, strings.Join(request.Hide, "\n"), link.Follow, link.Server
	}
	if c.Request().Method == http.MethodPost {
		field := func(name string) string { return strings.TrimSpace(strings.ReplaceAll(c.FormValue(name), "\r", "")) }
		form.Content, form.Turns, form.Hide, form.Follow = field("content"), field("turns"), field("hide"), field("follow") != ""
		if form.Update == "" {
			form.Expires, form.Server = cmp.Or(field("expires"), form.Expires), field("server")
		}
	}
	return form, link, nil
}

func (s *Server) previewShare(c echo.Context, form views.ShareForm, link share.Link) (err error) {
	if form.Problem, err = reasonOf(s.prepare(c, &form, link)); err != nil {
		return err
	}
	if form.Servers, err = s.Library.Links.Servers(c.Request().Context()); err != nil {
		return err
	}
	form.LocalOnly = form.Server == "" && share.LocalOnly(s.ShareURL)
	return s.showPage(c, "Share", "", func(_ context.Context, frame views.Frame) (templ.Component, error) {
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
	var problems [4]error
	request.Content, problems[0] = excerpt.ParseContent(choices.Content)
	request.Turns, problems[1] = excerpt.ParseRange(choices.Turns)
	request.Lifetime, problems[2] = share.ParseLifetime(choices.Expires)
	if choices.Server != "" {
		request.Server, problems[3] = share.ParseAddress(choices.Server)
	}
	for line := range strings.Lines(choices.Hide) {
		if word := strings.TrimSpace(line); word != "" {
			request.Hide = append(request.Hide, word)
		}
	}
	return request, cmp.Or(problems[:]...)
}

func (s *Server) prepare(c echo.Context, form *views.ShareForm, link share.Link) error {
	ctx := c.Request().Context()
	request, err := requestFrom(form.ShareChoices)
	if err != nil {
		return badRequest(err)
	}
	if err := s.signIn(c, request.Server); err != nil {
		return err
	}
	draft, err := s.Library.Links.Prepare(ctx, form.ID, request)
	if err != nil {
		return err
	}
	link.Content, link.Turns, link.Follow = string(request.Content), request.Turns.String(), request.Follow
	if link.ID == 0 {
		link.Expires = share.Expiry(s.Now(), request.Lifetime)
	}
	form.Preview, form.SharedTurns = s.previews.add(draft, link, form.ShareChoices).id, draft.Played.Summary.Turns
	form.Secrets = redact.CountSecrets(draft.Findings)
	for _, finding := range draft.Findings {
		form.Findings = append(form.Findings, views.Finding{Rule: finding.Kind, Hint: finding.Hint(), Count: finding.Count})
	}
	return nil
}
