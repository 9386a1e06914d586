package formattest

import (
	"context"

	"turnfold/replay"
	"turnfold/replay/excerpt"
)

// InMemory makes tapes for a test.
func InMemory() replay.Tape { return new(replay.EventList) }

// Excerpt plays a transcript in as little detail as the product does, and chooses part of it.
func Excerpt(t *replay.Transcript, s excerpt.Selection) (*excerpt.Excerpt, error) {
	return excerpt.Take(play(t, s.Needs()), s)
}

func play(t *replay.Transcript, detail replay.Detail) *replay.Played {
	var subagents []*replay.Played
	for _, subagent := range t.Subagents {
		subagents = append(subagents, play(subagent, replay.TurnsOnly))
	}
	return replay.Play(t.Head, new(replay.EventList(t.Events)), subagents, detail)
}

// Take returns an excerpt as a transcript in memory.
func Take(t *replay.Transcript, s excerpt.Selection) (*replay.Transcript, excerpt.Report, error) {
	part, err := Excerpt(t, s)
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
