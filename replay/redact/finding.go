package redact

import (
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
	// TurnID and Turn are the id and number of the turn where it first stands. They are empty outside any turn.
	TurnID string
	Turn   int
	// Subagent is the Head.ID of the subagent that the turn is in, if any.
	Subagent string

	// subagent and event are as in the field where it first stands.
	subagent, event int
	before, after   string
}

// Hint is the text's length, and at most four of its characters.
func (f Finding) Hint() string {
	if f.Kind == HomeKind {
		return "shown as " + homeMark
	}
	runes := []rune(f.Text)
	hint := english.Plural(len(runes), "character", "")
	if shown := min(4, len(runes)/5); shown > 0 {
		hint = string(runes[:shown]) + "… (" + hint + ")"
	}
	return hint
}

// CanShow says whether Options.Show applies. Home folders are always hidden, and a word to hide can be taken off its list.
func (f Finding) CanShow() bool { return f.Kind != HomeKind && f.Kind != WordKind }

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
func (f Finding) Context() (before, after string) { return f.before, f.after }

// quote keeps a copy of what stands around the finding.
func (f *Finding) quote(text string, start, end int, hidden []span) {
	from := max(0, start-contextBytes)
	from += strings.LastIndexByte(text[from:start], '\n') + 1
	to := lineEnd(text, end, contextBytes)
	for from < start && !utf8.RuneStart(text[from]) {
		from++
	}
	for to > end && to < len(text) && !utf8.RuneStart(text[to]) {
		to--
	}
	hidden = hidden[sort.Search(len(hidden), func(i int) bool { return hidden[i].end > from }):]
	f.before, f.after = masked(text, from, start, hidden), masked(text, end, to, hidden)
}

// masked is a stretch of text with a mark for each span that reaches into it.
func masked(text string, from, to int, spans []span) string {
	var done strings.Builder
	for _, s := range spans {
		if s.start >= to {
			break
		}
		if s.end > from {
			done.WriteString(text[from:max(from, s.start)])
			done.WriteString(s.mark())
			from = min(to, s.end)
		}
	}
	done.WriteString(text[from:to])
	return done.String()
}
