package handlers

import (
	"context"

	"github.com/labstack/echo/v4"

	"turnfold/store/share"
	"turnfold/views"
)

// addUploaders lists the publishers and members on the Shares page, and returns their names.
func (s *Server) addUploaders(ctx context.Context, page *views.Links) (map[share.Uploader]string, error) {
	names := map[share.Uploader]string{}
	publishers, err := s.Library.Links.Store.Publishers(ctx)
	if err != nil {
		return nil, err
	}
	for _, p := range publishers {
		names[share.Uploader{Publisher: p.ID}] = p.Name
		page.Publishers = append(page.Publishers, views.Publisher{Name: p.Name, Created: p.Created, Links: p.Links})
	}
	members, err := s.Library.Links.Store.Teammates(ctx)
	for _, m := range members {
		names[share.Uploader{Author: m.ID}] = m.Login
		member := views.Member{Login: m.Login, SignedIn: m.SignedIn, Links: m.Links, Bytes: m.Bytes, Removed: m.Removed}
		page.Members = append(page.Members, member)
	}
	if s.Team != nil {
		page.TeamURL = s.ShareURL + "/team"
	}
	return names, err
}

func (s *Server) removeMember(c echo.Context) error {
	ctx, store := context.WithoutCancel(c.Request().Context()), s.Library.Links.Store
	_, err := store.RemoveTeammate(ctx, c.FormValue("login"))
	if err == nil && c.FormValue("revoke") != "" {
		_, err = store.RevokeLinksOf(ctx, c.FormValue("login"))
	}
	return s.backToLinks(c, "", err)
}

func (s *Server) restoreMember(c echo.Context) error {
	return s.backToLinks(c, "", s.Library.Links.Store.RestoreTeammate(c.Request().Context(), c.FormValue("login")))
}
