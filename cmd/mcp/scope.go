package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"turnfold/store"
	"turnfold/store/db"
	"turnfold/store/search/query"
)

const maxQuery = 2000

// scope is the label of the only project that a call may see, or "" for all.
type scope string

const onlyThisProject = "only this project's sessions are within reach, unless the user starts turnfold mcp with --all"

// scope is worked out for each call, since a new namesake changes a project's label.
func (s *Server) scope(ctx context.Context) (scope, error) {
	if s.All {
		return "", nil
	}
	label, err := s.Library.ProjectOf(ctx, s.Dir)
	if errors.Is(err, db.ErrNotFound) || err == nil && label == "" {
		return "", errors.New("no session has run in this project, and " + onlyThisProject)
	}
	return scope(label), err
}

// holds takes a listed session.
func (in scope) holds(session *store.Session) bool {
	return in == "" || session.ProjectLabel == string(in)
}

// parse reads a query, and narrows it to the scope.
func (s *Server) parse(ctx context.Context, in scope, text string) (query.Query, error) {
	if len(text) > maxQuery {
		return query.Query{}, fmt.Errorf("a query can have at most %d bytes", maxQuery)
	}
	asked, err := query.Parse(text, s.Now())
	if err != nil {
		return asked, err
	}
	if in == "" {
		return s.withoutHiddenNames(ctx, asked)
	}
	wanted, unwanted := asked.Filter.Values(query.Project)
	isOwn := func(name string) bool { return len(query.Project.Pick([]string{name}, []string{string(in)})) > 0 }
	if slices.ContainsFunc(unwanted, isOwn) || slices.ContainsFunc(wanted, func(name string) bool { return !isOwn(name) }) {
		return query.Query{}, errors.New(onlyThisProject)
	}
	asked, err = s.withoutHiddenNames(ctx, asked)
	return asked.With(query.Project, string(in)), err
}

// find takes an id or its start. It answers alike for a session that is out of reach and for one that does not exist.
func (s *Server) find(ctx context.Context, in scope, id string) (*store.Session, error) {
	if id == "" {
		return s.Library.Latest(ctx, s.Dir)
	}
	everything, err := s.parse(ctx, in, "")
	if err != nil {
		return nil, err
	}
	sessions, err := s.Library.List(ctx, store.Filter{Query: everything, Now: s.Now(), IDStart: id})
	if err != nil {
		return nil, err
	}
	sessions = slices.DeleteFunc(sessions, func(session *store.Session) bool { return !in.holds(session) })
	if exact := slices.IndexFunc(sessions, func(session *store.Session) bool { return session.ID == id }); exact >= 0 {
		return sessions[exact], nil
	}
	switch {
	case len(sessions) == 1:
		return sessions[0], nil
	case len(sessions) > 1:
		return nil, errors.New("several sessions start with that; give more of the id")
	case in != "":
		return nil, errors.New("this project has no such session, and " + onlyThisProject)
	}
	return nil, errors.New("there is no such session; list and search give the ids")
}
