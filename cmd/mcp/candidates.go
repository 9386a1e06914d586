package mcp

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/store/search"
	"turnfold/store/search/query"
)

// mostRedacting bounds the memory that one call takes.
const mostRedacting = 4

// candidate is a session and its redacted copy.
type candidate struct {
	session *store.Session
	played  *replay.Played
}

// candidates gives up to so many sessions whose redacted copies meet the query's filter, the likeliest first.
// It asks the store only for what a session must have, since what rules one out may be hidden in it.
func (s *Server) candidates(ctx context.Context, in scope, asked query.Query, most int) (found []candidate, err error) {
	rough := asked.Except(func(c query.Condition) bool { return c.Negated && namesInSession[c.Key] != nil })
	rough.Terms = asked.Wanted()
	for after := (store.Cursor{}); len(found) < most; {
		wanted := most - len(found)
		sessions, err := s.likeliest(ctx, rough, after, wanted)
		if err != nil || len(sessions) == 0 {
			return found, err
		}
		isLast := len(rough.Terms) > 0 || len(sessions) < wanted
		after = sessions[len(sessions)-1].Cursor()
		redacted, err := s.redactAll(ctx, slices.DeleteFunc(sessions, func(session *store.Session) bool { return !in.holds(session) }))
		if err != nil {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(redacted, func(c candidate) bool { return !meetsNames(c.played, asked.Filter) })...)
		if isLast {
			break
		}
	}
	return found, nil
}

// likeliest gives the best matches or, if there is no term to find, the newest sessions after some.
func (s *Server) likeliest(ctx context.Context, rough query.Query, after store.Cursor, limit int) ([]*store.Session, error) {
	if len(rough.Terms) == 0 {
		return s.Library.List(ctx, store.Filter{Query: rough, Now: s.Now(), After: after, Limit: limit})
	}
	found, err := s.Library.Search(ctx, search.Query{Query: rough, Now: s.Now(), Limit: limit})
	var sessions []*store.Session
	for _, match := range found.Matches {
		sessions = append(sessions, match.Session)
	}
	return sessions, err
}

func (s *Server) redactAll(ctx context.Context, sessions []*store.Session) ([]candidate, error) {
	redacted := make([]candidate, len(sessions))
	var redacting errgroup.Group
	redacting.SetLimit(min(runtime.GOMAXPROCS(0), mostRedacting))
	for i, session := range sessions {
		redacting.Go(func() error {
			played, err := s.redacted(ctx, session)
			redacted[i] = candidate{session, played}
			return err
		})
	}
	return redacted, redacting.Wait()
}
