package mcp

import (
	"context"
	"fmt"
	"strings"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/store/library"
	"turnfold/store/search"
	"turnfold/store/search/query"
)

// spareCandidates make up for those that match only in what is hidden.
const spareCandidates = 10

// matching judges and ranks sessions by their redacted copies, so that no query can confirm a guess at a secret.
// The index knows the secrets, so it only names the sessions that are worth redacting.
func (s *Server) matching(ctx context.Context, in scope, text string, limit int) (reply, error) {
	asked, err := s.parse(ctx, in, text)
	if err != nil {
		return reply{}, err
	}
	most := limit + spareCandidates
	if len(asked.Terms) == 0 {
		most = limit + 1
	}
	candidates, err := s.candidates(ctx, in, asked, most)
	if err != nil {
		return reply{}, err
	}
	var found []string
	if len(asked.Terms) > 0 && len(candidates) > 0 {
		found, err = s.ranked(ctx, candidates, asked.TermsOnly(), limit+1)
	} else {
		for _, c := range candidates {
			found = append(found, s.heading(c.session, c.played))
		}
	}
	return listing(strings.Join(found[:min(len(found), limit)], "\n"), len(found) > limit), err
}

// ranked describes the candidates whose redacted copies match the terms.
func (s *Server) ranked(ctx context.Context, candidates []candidate, asked query.Query, limit int) (found []string, err error) {
	var copies []*replay.Transcript
	headings := map[string]string{}
	for _, c := range candidates {
		snapshot, err := c.played.Transcript()
		if err != nil {
			return nil, err
		}
		snapshot.ID, snapshot.UpdatedAt, headings[c.session.ID] = c.session.ID, c.session.UpdatedAt, s.heading(c.session, c.played)
		copies = append(copies, withoutOwnCalls(snapshot))
	}
	err = library.AmongOnly(ctx, copies, func(only *library.Library) error {
		matches, err := s.matchesIn(ctx, only, asked, limit)
		for _, match := range matches {
			found = append(found, headings[match.Session.ID]+passagesOf(match))
		}
		return err
	})
	return found, err
}

// matchesIn lists the newest first if there is nothing to rank by.
func (s *Server) matchesIn(ctx context.Context, only *library.Library, asked query.Query, limit int) (matches []search.Match, err error) {
	if len(asked.Wanted()) > 0 {
		found, err := only.Search(ctx, search.Query{Query: asked, Now: s.Now(), Limit: limit, Hits: hitsOfSearch})
		return found.Matches, err
	}
	sessions, err := only.List(ctx, store.Filter{Query: asked, Now: s.Now(), Limit: limit})
	for _, session := range sessions {
		matches = append(matches, search.Match{Session: session})
	}
	return matches, err
}

// withoutOwnCalls empties the calls to turnfold, or an agent would find its own searches, and what they quoted.
func withoutOwnCalls(t *replay.Transcript) *replay.Transcript {
	own := map[string]bool{}
	for i := range t.Events {
		e := &t.Events[i]
		if e.Tool != nil && strings.Contains(e.Tool.Name, "turnfold") {
			own[e.ID], e.Tool = true, &replay.Tool{}
		}
		if own[e.ID] {
			e.Text = ""
		}
	}
	for _, subagent := range t.Subagents {
		withoutOwnCalls(subagent)
	}
	return t
}

func passagesOf(match search.Match) string {
	var lines strings.Builder
	if match.Loose {
		lines.WriteString("A close match, and not an exact one.\n")
	}
	for _, hit := range match.Hits {
		where := fmt.Sprintf("turn %d, %s", max(hit.Turn, 1), hit.In())
		if hit.Subagent {
			where = "a subagent's " + hit.In()
		}
		lines.WriteString("- " + where + ": " + strings.Join(hit.Snippet, "") + "\n")
	}
	return lines.String()
}
