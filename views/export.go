package views

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"time"

	"turnfold/replay"
)

// ExportTypes gives the media type of each export format.
var ExportTypes = map[string]string{"html": "text/html; charset=utf-8", "md": "text/markdown; charset=utf-8", "json": "application/json"}

// Export is a whole session, with its clock frozen, ready to be written in any format.
type Export struct {
	*replay.Played
	// Note tells the reader of HTML or Markdown what was left out.
	Note  string
	cost  replay.Cost
	price func([]replay.ModelUsage) replay.Cost
	// clock is in no year, so that every time shows its date.
	clock Clock
}

// NewExport prices a session for export.
func NewExport(played *replay.Played, price func([]replay.ModelUsage) replay.Cost, zone *time.Location) Export {
	return Export{Played: played, cost: price(played.Usage), price: price, clock: Clock{time.Time{}.In(zone)}}
}

// Write writes the session in one of ExportTypes.
func (e Export) Write(ctx context.Context, w io.Writer, format string) (err error) {
	buffered := bufio.NewWriterSize(stoppable{ctx, w}, 64<<10)
	switch format {
	case "json":
		err = e.writeJSON(buffered)
	case "md":
		e.writeMarkdown(buffered)
	default:
		err = e.writeHTML(ctx, buffered)
	}
	if err := cmp.Or(e.Err(), err); err != nil {
		return err
	}
	return buffered.Flush()
}

// ExportNote says what a file holds, or is "" for a whole session.
func ExportNote(content, turns string, redacted bool) string {
	if content == "all" && turns == "" {
		return ""
	}
	return dotted("An excerpt", TurnRange(turns), ContentNames[content], when(redacted, "redacted"))
}

// stoppable fails once its context has ended.
type stoppable struct {
	ctx context.Context
	io.Writer
}

func (s stoppable) Write(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.Writer.Write(p)
}
