package handlers

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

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
	trouble, err := reasonOf(s.switchNetwork(c))
	if err != nil {
		return err
	}
	form.Warning = cmp.Or(trouble, form.Warning)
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
	form.PrivatePage, form.FindingsPage = number(c.FormValue("private-page")), number(c.FormValue("findings-page"))
	if form.Update == "" {
		form.ShareChoices, err = s.usualChoices(ctx, c.FormValue("format"))
	} else if link, err = s.linkByID(c, form.Update); err == nil {
		err = s.fillFromLink(ctx, &form, link)
	}
	if err != nil {
		return form, link, err
	}
	if c.Request().Method == http.MethodPost {
		readChoices(c, &form)
		s.addPickedOutput(c, &form)
		s.choices.Add(formKey(form), form.ShareChoices)
	} else if kept, found := s.choices.Get(formKey(form)); found {
		form.ShareChoices = kept
	} else if c.QueryParam("form") != "" {
		form.Warning = "turnfold no longer has the choices that you made here. Check them again."
	}
	return form, link, nil
}

func formKey(form views.ShareForm) string { return form.ID + " " + form.Update + " " + form.FormID }

func (s *Server) fillFromLink(ctx context.Context, form *views.ShareForm, link share.Link) error {
	request, err := s.Library.Links.RequestOf(ctx, link)
	if form.ShareChoices = choicesOf(request); link.Held {
		form.Warning = sentence(link.Notice())
	}
	return err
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
	form.Network, form.LocalOnly = s.network(), form.To == share.KindHere && s.localOnly()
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

func (s *Server) prepare(c echo.Context, form *views.ShareForm, link share.Link) error {
	ctx, links := c.Request().Context(), s.Library.Links
	request, err := requestFrom(form.ShareChoices)
	if err != nil {
		return badRequest(err)
	}
	if request.Updates = link.ID != 0; request.Updates {
		before, err := links.RequestOf(ctx, link)
		if err != nil {
			return err
		}
		if before.Turns == request.Turns && before.KeepDoubtful == request.KeepDoubtful {
			request.Pin = before.Pin
		}
	}
	if err := s.signIn(c, request.To); err != nil {
		return err
	}
	draft, err := links.Prepare(ctx, form.ID, request)
	form.OffersDoubtful = draft != nil && draft.Doubtful > 0
	if err != nil {
		return err
	}
	if !request.Updates {
		link.Expires = draft.Expires
	}
	form.MembersOnly, form.OffersPublic = draft.MembersOnly, draft.Policy.SignIn && !draft.Policy.NoPublic
	if draft.Temporary {
		form.Ends = draft.Expires
	}
	link.Content, link.Turns, link.Follow = string(request.Content), request.Turns.String(), request.Follow
	link.Updated = s.Now().UnixMilli()
	// From here on the form names the calls by their keys.
	if keys := draft.OutputKeys(); keys != form.Outputs {
		form.Outputs = keys
		s.choices.Add(formKey(*form), form.ShareChoices)
	}
	form.OpenTurn = cmp.Or(form.OpenTurn, turnNear(draft.Snapshot, number(c.FormValue("near-turn"))))
	form.Preview = s.previews.add(draft, link, form.ShareChoices).id
	form.Review = views.Review{Result: draft.Result, Turns: draft.Snapshot.Summary.Turns, KeepsDoubtful: request.KeepDoubtful}
	if request.Updates || form.Format != "" {
		return nil
	}
	if twin, found := s.twinOf(ctx, *form, draft); found {
		form.Twin = strconv.FormatInt(twin.ID, 10)
	}
	form.Links, err = links.Store.CountWorking(ctx, form.ID, s.Now())
	return err
}
