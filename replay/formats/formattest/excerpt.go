package formattest

import (
	"context"

	"turnfold/replay"
	"turnfold/replay/excerpt"
)

// InMemory makes tapes for a test.
func InMemory() replay.Tape { return new(replay.EventList) }

// Take returns an excerpt as a transcript in memory.
func Take(t *replay.Transcript, s excerpt.Selection) (*replay.Transcript, excerpt.Report, error) {
	part, err := excerpt.Take(t.Play(), s)
	if err != nil {
		return nil, excerpt.Report{}, err
	}
	played, err := part.Record(context.Background(), InMemory)
	if err != nil {
		return nil, excerpt.Report{}, err
	}
	selected, err := played.Transcript()
	return selected, part.Report(), err
}

// Select is Take without its report.
func Select(t *replay.Transcript, s excerpt.Selection) (*replay.Transcript, error) {
	selected, _, err := Take(t, s)
	return selected, err
}
