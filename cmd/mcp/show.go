package mcp

import (
	"context"
	"errors"

	"turnfold/replay/excerpt"
	"turnfold/store/library"
	"turnfold/views"
)

const usualBudget, mostBudget = 6000, 16000

type showInput struct {
	Session string `json:"session,omitempty" jsonschema:"its id, or the start of it. Without it, this project's latest, which may be the chat under way"`
	Turns   string `json:"turns,omitempty" jsonschema:"only these turns, as in 3, 2-5 or 2-"`
	Last    int    `json:"last,omitempty" jsonschema:"only so many of the last turns"`
	Budget  int    `json:"budget,omitempty" jsonschema:"at most about this many tokens: 6000 by default, and from 200 to 16000"`
	Summary bool   `json:"summary,omitempty" jsonschema:"give commits, checks and two lines for each turn"`
}

func (s *Server) show(ctx context.Context, in scope, input showInput) (reply, error) {
	wanted := views.Context{Last: input.Last, Budget: clamp(input.Budget, usualBudget, mostBudget), Summary: input.Summary}
	turns, err := excerpt.ParseRange(input.Turns)
	if err = errors.Join(err, wanted.Check()); err != nil {
		return reply{}, err
	}
	session, err := s.find(ctx, in, input.Session)
	if err != nil {
		return reply{}, err
	}
	result, err := s.Library.Export(ctx, session.ID, library.ForQuoting(turns, s.Now()))
	if err != nil {
		return reply{}, err
	}
	wanted.Turns = result.Total
	return reply{history: views.NewExport(result.Snapshot, s.Prices.Cost, s.Now().Location()).Context(wanted)}, result.Snapshot.Err()
}
