package search

import (
	"strings"

	"turnfold/replay"
	"turnfold/store/chunk"
	"turnfold/store/search/query"
	"turnfold/store/search/words"
)

// class is which of a chunk's documents a text is in. They weigh differently in ranking.
type class int

const (
	asked class = iota
	said
	edited
	worked
	// classes counts those of a chunk. A title is in none.
	classes
	titled = classes
)

// passage is the searchable text of one event, with any that continue it.
type passage struct {
	seq   int
	kind  replay.Kind
	class class
	// Only a query has the lines joined in text.
	lines lines
	text  string
	// isMarkdown says that a page shows other text than this.
	isMarkdown bool
}

func classOf(kind replay.Kind) class {
	switch kind {
	case replay.Prompt, replay.Shell, replay.Rejection:
		return asked
	case replay.Message, replay.Task, replay.End:
		return said
	default:
		return worked
	}
}

// field is the part of a session that in: knows a passage as.
func (p passage) field() query.Field {
	switch {
	case p.class == asked:
		return query.Prompt
	case p.kind == replay.Thinking:
		return query.Thinking
	case p.kind == replay.Call || p.kind == replay.Permission:
		return query.Input
	case p.kind == replay.Result || p.kind == replay.Output:
		return query.Output
	default:
		return query.Message
	}
}

// passageReader keeps its memory from one chunk to the next.
type passageReader struct {
	found []passage
	lines lines
}

// read gives a chunk's passages, whose text is in the chunk's own bytes. They last until the next call.
func (r *passageReader) read(events chunk.Chunk) []passage {
	r.found, r.lines = r.found[:0], r.lines[:0]
	continued := map[int][]string{}
	// The chunk's hash has been checked.
	_ = events.EachRaw(func(seq int, raw []byte) error {
		var e event
		if len(raw) == 0 {
			return nil
		}
		if _, err := e.UnmarshalMsg(raw); err != nil {
			return err
		}
		if paths := e.editedPaths(); paths != nil {
			r.found = append(r.found, passage{seq: seq, kind: e.kind(), class: edited, lines: paths})
		}
		start := len(r.lines)
		if r.lines.addEvent(&e); len(r.lines) == start {
			return nil
		}
		if i := r.continuedBy(&e); i >= 0 {
			continued[i] = append(continued[i], r.lines[start:].joined())
			return nil
		}
		r.found = append(r.found, passage{
			seq: seq, kind: e.kind(), class: classOf(e.kind()), lines: r.lines[start:], isMarkdown: e.isMarkdown(),
		})
		return nil
	})
	for i, rest := range continued {
		r.found[i].lines = lines{r.found[i].lines.joined() + strings.Join(rest, "")}
	}
	return r.found
}

// continuedBy finds the passage that an event goes on with, or returns -1.
func (r *passageReader) continuedBy(e *event) int {
	for i := len(r.found) - 1; replay.Join(e.Join) == replay.Append && i >= 0; i-- {
		if r.found[i].kind == e.kind() {
			return i
		}
		// Only prose goes on across other steps.
		if e.kind() != replay.Message && e.kind() != replay.Thinking {
			break
		}
	}
	return -1
}

const (
	// A text longer than longestPassage is looked through in stretches, since that takes two copies of each.
	longestPassage = 1 << 20
	// passageOverlap is far more than any phrase that is typed.
	passageOverlap = 16 << 10
)

// appendJoined appends the passage with its text, in several stretches if that is very long.
func (p passage) appendJoined(joined []passage) []passage {
	rest := p.lines.joined()
	for p.lines = nil; len(rest) > 2*longestPassage; {
		_, next := words.CutAfter(rest, longestPassage)
		end, _ := words.CutAfter(rest, next+passageOverlap)
		p.text = rest[:end]
		joined, rest = append(joined, p), rest[next:]
	}
	p.text = rest
	return append(joined, p)
}
