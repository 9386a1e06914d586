package redact

import (
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"

	"turnfold/replay"
)

// Finding is one thing in a snapshot that its owner should look at.
type Finding struct {
	// Kind is readable, as in "Anthropic API key".
	Kind string
	// Text is the thing itself. Where others may see, show its Hint.
	Text string
	// Count is the number of places where it stands.
	Count int
	// Shown says that the owner chose not to hide it.
	Shown bool

	// place is around where it first stands, which is from start to end of that.
	place      *place
	start, end int32
}

// place is a copy of a stretch of a field. Findings that stand close together share one.
type place struct {
	text string
	// offset is where the text starts in its field. The hidden spans count from the field's start.
	offset int
	hidden []span
	// subagent and event are as in the field.
	subagent, event int
	turn            TurnRef
}

// TurnRef names the turn where a finding first stands. It is empty outside any turn.
type TurnRef struct {
	ID     string
	Number int
	// Subagent is the Head.ID of the subagent that the turn is in, if any.
	Subagent string
}

// Turn is where the finding first stands.
func (f Finding) Turn() TurnRef {
	if f.place == nil {
		return TurnRef{}
	}
	return f.place.turn
}

// Hint is the text's length, and at most four of its characters.
func (f Finding) Hint() string {
	if f.Kind == HomeKind || f.Kind == RestKind || f.Kind == DenseKind {
		return "shown as " + f.Text
	}
	runes := []rune(f.Text)
	hint := english.Plural(len(runes), "character", "")
	if shown := min(4, len(runes)/5); shown > 0 {
		hint = string(runes[:shown]) + "… (" + hint + ")"
	}
	return hint
}

// CanShow says whether Options.Show applies. Home folders and unsearched text are always hidden,
// and a word to hide can be taken off its list.
func (f Finding) CanShow() bool {
	return f.Kind != HomeKind && f.Kind != WordKind && f.Kind != RestKind && f.Kind != DenseKind
}

// CountSecrets counts what was hidden, other than home folders.
func CountSecrets(findings []Finding) (secrets int) {
	for _, f := range findings {
		if f.Count > 0 && !f.Shown && f.Kind != HomeKind {
			secrets++
		}
	}
	return secrets
}

// ID depends on the text alone, so it holds as the session grows and the selection changes.
func (f Finding) ID() string { return idOf(f.Text) }

func idOf(text string) string { return strconv.FormatUint(replay.KeyOf(text), 36) }

// contextBytes is how much is quoted on each side of a finding.
const contextBytes = 60

// Context is the rest of the line around the finding's first place, cut short, with other secrets hidden.
func (f Finding) Context() (before, after string) {
	if f.place == nil {
		return "", ""
	}
	text, start, end := f.place.text, int(f.start), int(f.end)
	from := max(0, start-contextBytes)
	from += strings.LastIndexByte(text[from:start], '\n') + 1
	to := lineEnd(text, end, contextBytes)
	for from < start && !utf8.RuneStart(text[from]) {
		from++
	}
	for to > end && to < len(text) && !utf8.RuneStart(text[to]) {
		to--
	}
	return f.place.masked(from, start), f.place.masked(end, to)
}

// masked is a stretch of the text with a mark for each span that reaches into it.
func (p *place) masked(from, to int) string {
	var done strings.Builder
	for _, s := range spansOver(p.hidden, p.offset+from, p.offset+to) {
		done.WriteString(p.text[from:max(from, s.start-p.offset)])
		done.WriteString(s.mark())
		from = min(to, s.end-p.offset)
	}
	done.WriteString(p.text[from:to])
	return done.String()
}

// spansOver picks those that reach into a stretch, from spans that are in order and apart.
func spansOver(spans []span, from, to int) []span {
	spans = spans[sort.Search(len(spans), func(i int) bool { return spans[i].end > from }):]
	return spans[:sort.Search(len(spans), func(i int) bool { return spans[i].start >= to })]
}

// quoter gives the findings of one text their places. It must be closed after the last.
type quoter struct {
	field  field
	text   string
	hidden []span
	// open is the place that may still grow, and end where it ends so far.
	open *place
	end  int
}

func (q *quoter) quote(f *Finding, start, end int) {
	// One byte more shows whether the context would end inside a character.
	from, to := max(0, start-contextBytes), min(len(q.text), end+contextBytes+1)
	if q.open == nil || from < q.open.offset || from > q.end || to-q.open.offset > math.MaxInt32 {
		q.close()
		q.open, q.end = &place{offset: from, subagent: q.field.subagent, event: q.field.event}, to
	}
	f.place, f.start, f.end, q.end = q.open, int32(start-q.open.offset), int32(end-q.open.offset), max(q.end, to)
}

func (q *quoter) close() {
	p := q.open
	if p == nil {
		return
	}
	p.text, p.hidden = q.text[p.offset:q.end], spansOver(q.hidden, p.offset, q.end)
	// A small part must not keep the whole in memory.
	if len(p.text) < len(q.text)/2 {
		p.text, p.hidden = strings.Clone(p.text), slices.Clone(p.hidden)
	}
}
