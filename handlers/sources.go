package handlers

import (
	"context"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"turnfold/views"
)

// showSources only shows. Adding a machine runs a command, which is for the terminal alone.
func (s *Server) showSources(c echo.Context) error {
	return s.showPage(c, "Sources", "/sources", func(ctx context.Context, frame views.Frame) (templ.Component, error) {
		sources, err := s.Library.Sources(ctx)
		var page views.Sources
		for _, source := range sources {
			shown := views.Source{
				Name: source.Name, Kind: string(source.Kind), Command: source.Command, State: source.State(),
				Version: source.Contact.Version, Connected: source.Contact.Connected, Failure: source.Contact.Problem,
				Sessions: source.Sessions, Duplicates: source.Duplicates, Updated: source.Updated, LastContact: source.Contact.At,
			}
			for _, problem := range source.Problems {
				shown.Problems = append(shown.Problems, views.Folder{Path: problem.Path, Finding: problem.String()})
			}
			switch {
			case source.IsMachine():
				page.Machines = append(page.Machines, shown)
			case source.IsUnused():
				page.Unused = append(page.Unused, source.Name)
			default:
				page.Folders = append(page.Folders, shown)
			}
		}
		if isFragment(c) {
			return frame.SourceLists(page), err
		}
		return frame.Sources(page), err
	})
}
