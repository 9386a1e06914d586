package formats

import (
	"context"
	"io"

	"turnfold/replay"
)

// glanceBytes leaves room for an agent's instructions, and for pictures in the first prompt.
const glanceBytes = 4 << 20

// Glance reads a file only as far as its first prompt, and returns that much of its session.
// It is nil for a subagent, and for a file that must be read further to tell.
func Glance(ctx context.Context, file File) *replay.Session {
	file.Content, file.Once = io.LimitReader(file.Content, glanceBytes), true
	source, err := Open(file)
	if err != nil {
		return nil
	}
	defer source.Close()
	ctx, enough := context.WithCancel(ctx)
	defer enough()
	var memory Memory
	builder := replay.NewBuilder(nil)
	memory.Divert = func(of *replay.Transcript, event *replay.Event) {
		if of == memory.Transcripts[0] && of.Parent == "" && !builder.Titled {
			builder.Add(event)
		} else {
			enough()
		}
	}
	_, _ = source.Read(ctx, &memory) // it is cut short on purpose
	if builder.Summary.AllTurns == 0 {
		return nil
	}
	return &replay.Session{Head: memory.Transcripts[0].Head, Summary: builder.Summary}
}
