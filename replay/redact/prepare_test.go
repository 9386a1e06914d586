package redact_test

import (
	"context"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/replay/formats/formattest"
	"turnfold/replay/redact"
)

// prepared is a result with its snapshot in memory.
type prepared struct {
	*redact.Result
	Snapshot *replay.Transcript
}

func prepare(ctx context.Context, t *replay.Transcript, s excerpt.Selection, o redact.Options) (*prepared, error) {
	part, err := formattest.Excerpt(t, s)
	if err != nil {
		return nil, err
	}
	result, err := redact.Prepare(ctx, part, o, formattest.InMemory)
	if err != nil {
		return nil, err
	}
	snapshot, err := result.Snapshot.Transcript()
	return &prepared{result, snapshot}, err
}
