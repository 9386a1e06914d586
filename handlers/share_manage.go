package handlers

import (
	"context"
	"slices"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"turnfold/store/db"
	"turnfold/store/share"
	"turnfold/views"
)

func (s *Server) showLinks(c echo.Context) error { return s.linksPage(c, views.Links{}) }

func (s *Server) linksPage(c echo.Context, page views.Links) error {
	ctx := c.Request().Context()
	links, err := s.Library.Links.List(ctx)
	if err != nil {
		return err
	}
	publishers, err := s.Library.Links.Store.Publishers(ctx)
	if err != nil {
		return err
	}
	names := map[int64]string{}
	for _, p := range publishers {
		names[p.ID] = p.Name
		page.Publishers = append(page.Publishers, views.Publisher{Name: p.Name, Created: p.Created, Links: p.Links})
	}
	for _, link := range links {
		id, address := strconv.FormatInt(link.ID, 10), share.URL(s.ShareURL, link)
		page.Links = append(page.Links, views.SharedLink{
			ID: id, Token: link.Token, URL: address, Title: link.Title, SessionID: link.SessionID, Publisher: names[link.Publisher], Uploaded: link.Publisher != 0,
			Content: link.Content, Turns: link.Turns, Follow: link.Follow, Created: link.Created, Updated: link.Updated, Expires: link.Expires, Views: link.Views,
			New: id == c.QueryParam("new"), Expired: link.Expired(s.Now()), LocalOnly: link.Server == "" && share.LocalOnly(address),
		})
	}
	return s.showPage(c, "Shares", "/shares", func(_ context.Context, frame views.Frame) (templ.Component, error) {
		return frame.Links(page), nil
	})
}

// linkByID lets the owner's forms and URLs name a link without its token.
func (s *Server) linkByID(c echo.Context, id string) (share.Link, error) {
	links, err := s.Library.Links.Store.Links(c.Request().Context())
	if i := slices.IndexFunc(links, func(l share.Link) bool { return l.ID == int64(number(id)) }); i >= 0 {
		return links[i], nil
	}
	if err == nil {
		err = &db.Refusal{Reason: "that link has been revoked"}
	}
	return share.Link{}, err
}

func (s *Server) backToLinks(c echo.Context, err error) error {
	if err != nil {
		return err
	}
	return redirect(c, views.URL(c.Request().Context(), "/shares"))
}

func (s *Server) extendLink(c echo.Context) error {
	lifetime, err := share.ParseLifetime(c.FormValue("expires"))
	if err != nil {
		return badRequest(err)
	}
	link, err := s.linkByID(c, c.FormValue("link"))
	if err == nil {
		_, err = s.Library.Links.Extend(c.Request().Context(), link, lifetime)
	}
	return s.backToLinks(c, err)
}

func (s *Server) revokeLink(c echo.Context) error {
	link, err := s.linkByID(c, c.FormValue("link"))
	if err == nil {
		err = s.Library.Links.Revoke(c.Request().Context(), link)
	}
	return s.backToLinks(c, err)
}

func (s *Server) addPublisher(c echo.Context) error {
	token, err := s.Library.Links.AddPublisher(c.Request().Context(), c.FormValue("name"))
	if err != nil {
		return err
	}
	return s.linksPage(c, views.Links{NewToken: token, Server: s.URL})
}

func (s *Server) withdrawPublisher(c echo.Context) error {
	return s.backToLinks(c, s.Library.Links.Store.DeletePublisher(c.Request().Context(), c.FormValue("name")))
}
