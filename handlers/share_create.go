package handlers

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"turnfold/replay/redact"
	"turnfold/store"
	"turnfold/store/share"
	"turnfold/views"
)

// showShareForm shows the choices with a preview of what they give. Changed
// choices are posted, so that the words to hide stay out of the address bar.
func (s *Server) showShareForm(c echo.Context) error {
	ctx := c.Request().Context()
	session, err := s.session(c)
	if err != nil {
		return err
	}
	form := views.ShareForm{Entry: s.entry(session), Content: string(redact.Work), Expires: "30d", Update: c.FormValue("update")}
	var link store.Link
	if form.Update != "" {
		if link, err = s.linkByID(c, form.Update); err != nil {
			return err
		}
		request, err := s.Sharing.RequestOf(ctx, link)
		if err != nil {
			return err
		}
		form.Content, form.Turns, form.Hide, form.Follow, form.Server = link.Content, link.Turns, strings.Join(request.Hide, "\n"), link.Follow, link.Server
	}
	if c.Request().Method == http.MethodPost {
		form.Content, form.Turns, form.Hide = c.FormValue("content"), c.FormValue("turns"), c.FormValue("hide")
		form.Expires, form.Follow = cmp.Or(c.FormValue("expires"), form.Expires), c.FormValue("follow") != ""
		if form.Update == "" {
			form.Server = strings.TrimSpace(c.FormValue("server"))
		}
	}
	if err := s.prepare(c, &form, link); err != nil {
		refusal, isRefusal := errors.AsType[*store.Refusal](err)
		if !isRefusal {
			return err
		}
		form.Problem = sentence(refusal.Reason)
	}
	if form.Servers, err = s.Sharing.Servers(ctx); err != nil {
		return err
	}
	form.LocalOnly = form.Server == "" && share.LocalOnly(s.ShareURL)
	return s.showPage(c, "Share", "", func(_ *store.View, frame views.Frame) (templ.Component, error) {
		return frame.Share(form), nil
	})
}

func (s *Server) prepare(c echo.Context, form *views.ShareForm, link store.Link) error {
	request := share.Request{Follow: form.Follow}
	var problems [4]error
	request.Content, problems[0] = redact.ParseContent(form.Content)
	request.Turns, problems[1] = redact.ParseRange(strings.TrimSpace(form.Turns))
	request.Lifetime, problems[2] = share.ParseLifetime(form.Expires)
	if form.Server != "" {
		request.Server, problems[3] = share.ParseAddress(form.Server)
	}
	if err := cmp.Or(problems[:]...); err != nil {
		return badRequest(err)
	}
	if token := c.Request().PostFormValue("token"); token != "" && request.Server != "" {
		if err := s.Sharing.Remember(c.Request().Context(), request.Server, token); err != nil {
			return err
		}
	}
	for line := range strings.Lines(form.Hide) {
		if word := strings.TrimSpace(line); word != "" {
			request.Hide = append(request.Hide, word)
		}
	}
	draft, err := s.Sharing.Prepare(c.Request().Context(), form.ID, request)
	if err != nil {
		return err
	}
	link.Content, link.Turns, link.Follow = string(request.Content), request.Turns.String(), request.Follow
	if link.ID == 0 && request.Lifetime > 0 {
		link.Expires = s.Now().Add(request.Lifetime).UnixMilli()
	}
	form.Preview, form.SharedTurns = s.previews.add(draft, link).id, draft.Played.Summary.Turns
	for _, finding := range draft.Findings {
		form.Findings = append(form.Findings, views.Finding(finding))
	}
	return nil
}

// createLink shares a preview, unless the choices have changed since it was made.
func (s *Server) createLink(c echo.Context) error {
	p, err := s.previews.get(c.FormValue("preview"))
	if err != nil {
		return err
	}
	ctx := c.Request().Context()
	if c.FormValue("choices") != views.ChoicesDigest(c.FormValue) {
		c.SetParamNames("id")
		c.SetParamValues(p.SessionID)
		return s.showShareForm(c)
	}
	var link store.Link
	if p.link.ID == 0 {
		link, err = s.Sharing.Create(ctx, p.Draft)
	} else {
		link, err = s.Sharing.Update(ctx, p.link.Token, p.Draft)
	}
	if err != nil {
		return err
	}
	s.previews.drop(p.id)
	return redirect(c, views.URL(ctx, "/shares", "new", strconv.FormatInt(link.ID, 10)))
}
