package mcp

import (
	"context"
	"fmt"
	"strings"
	"time"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/store"
	"turnfold/store/library"
	"turnfold/views"
)

// redacted copies a whole session, since the only sign that a word is a secret may be far from it.
func (s *Server) redacted(ctx context.Context, session *store.Session) (*replay.Played, error) {
	result, err := s.Library.Export(ctx, session.ID, library.ForQuoting(excerpt.Range{}, s.Now()))
	if err != nil {
		return nil, fmt.Errorf("reading the session %s: %w", session.ID, err)
	}
	return result.Snapshot, nil
}

// heading takes only the id, the time and the state from the unredacted session.
func (s *Server) heading(session *store.Session, played *replay.Played) string {
	facts := []string{
		session.ID, time.UnixMilli(session.UpdatedAt).In(s.Now().Location()).Format("2006-01-02 15:04"), played.Project(), played.Branch,
		played.Agent, views.Count(played.Summary.Turns, "turn"), views.StateName(session.State(s.Now())),
	}
	var line []string
	for _, fact := range facts {
		if fact != "" {
			line = append(line, replay.Label(fact))
		}
	}
	return "## " + views.Title(&played.Session) + "\n" + strings.Join(line, " · ") + "\n"
}

func clamp(asked, usual, most int) int {
	if asked <= 0 {
		return usual
	}
	return min(asked, most)
}
