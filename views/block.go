package views

import (
	"context"
	"io"
	"strings"

	"github.com/a-h/templ"
	"github.com/dustin/go-humanize"

	"turnfold/replay"
	"turnfold/views/markup"
)

const (
	outputLines = 16
	tailLines   = 10
	// bytesPerLine bounds an excerpt whose lines are long.
	bytesPerLine = 160
	// wholeLines is the most that a page shows even when asked for everything.
	wholeLines = 10_000
	// slack keeps a few lines from being hidden behind a link that is as tall.
	slack = 6
	// diffsPerCall is how many of a call's changes stand before the link to the rest.
	diffsPerCall = 40
)

// excerpt is text with its middle cut out. The middle is empty if it all fits. The rest is cut off after a search hit.
type excerpt struct{ head, middle, tail, rest string }

func cutText(text string, head, tail int) excerpt {
	end := prefixLength(text, head)
	if prefixLength(text[end:], tail+slack) == len(text)-end {
		return excerpt{head: text}
	}
	start := max(end, startOfLast(text, tail))
	return excerpt{head: text[:end], middle: text[end:start], tail: text[start:]}
}

func prefixLength(text string, lines int) int {
	text = text[:replay.RuneStart(text, lines*bytesPerLine)]
	end := 0
	for range lines {
		next := strings.IndexByte(text[end:], '\n')
		if next < 0 {
			return len(text)
		}
		end += next + 1
	}
	return end
}

// amountOf says how much text is hidden.
func amountOf(text string) string {
	if lines := strings.Count(text, "\n"); lines >= slack {
		return Count(lines, "more line")
	}
	return humanize.Bytes(uint64(len(text))) + " more"
}

func (s *Renderer) headLines(p Place, usual int) int {
	if s.Whole || s.focused(p) {
		return wholeLines
	}
	return usual
}

func (s *Renderer) cut(p Place, text string, head, tail int) excerpt {
	cut := cutText(text, s.headLines(p, head), tail)
	if cut.middle == "" {
		return cut
	}
	if at := s.soughtIn(p, func() string { return text }); at >= len(cut.head) {
		return cutAround(text, head, at)
	}
	return cut
}

// block is code or output as HTML. Its middle is drawn only by an export, and is nil if nothing was cut.
type block struct {
	head, tail string
	// hidden says how much the middle is, and rest how much follows the tail.
	hidden, rest string
	middle       templ.Component
}

func deferred(render func() string) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error { return pre(render()).Render(ctx, w) })
}

func (e excerpt) block(render, renderMiddle func(string) string) block {
	b := block{head: render(e.head)}
	if e.middle != "" {
		b.hidden, b.tail, b.middle = amountOf(e.middle), render(e.tail), deferred(func() string { return renderMiddle(e.middle) })
	}
	b.rest = when(e.rest != "", amountOf(e.rest))
	return b
}

func (s *Renderer) terminal(p Place, text string, head int) block {
	return s.cut(p, strings.Trim(text, "\r\n"), head, tailLines).block(markup.Terminal, markup.Terminal)
}

func (s *Renderer) code(p Place, text, language string) block {
	highlight := func(part string) string { return markup.Code(part, s.affordable(language, len(part))) }
	return s.cut(p, text, 40, tailLines).block(highlight, func(part string) string { return markup.Code(part, "") })
}

// data draws JSON tidied, and anything else as output.
func (s *Renderer) data(p Place, text string) block {
	if tidy, isJSON := markup.Tidy(text); isJSON {
		return s.code(p, tidy, "json")
	}
	return s.terminal(p, text, outputLines)
}

func (s *Renderer) listing(p Place, lines []markup.Line, path string, head int) block {
	end, tail, rest := fitting(lines, s.headLines(p, head)), 0, 0
	if fitting(lines[end:], tailLines+slack) == len(lines)-end {
		end = len(lines)
	} else if at := s.soughtLine(p, lines); at >= end {
		until := min(len(lines), at+linesAroundHit)
		end, rest, lines = fitting(lines, head), len(lines)-until, lines[:until]
		tail = until - max(end+1, at-linesAroundHit)
	} else if last := lines[max(end+1, len(lines)-tailLines):]; fitting(last, tailLines) == len(last) {
		tail = len(last)
	}
	draw := func(part []markup.Line) string { return markup.Listing(part, s.affordable(path, 40*len(part))) }
	b := block{head: draw(lines[:end]), rest: when(rest > 0, Count(rest, "more line"))}
	if middle := lines[end : len(lines)-tail]; len(middle) > 0 {
		b.hidden, b.tail = Count(len(middle), "more line"), draw(lines[len(lines)-tail:])
		b.middle = deferred(func() string { return markup.Listing(middle, "") })
	}
	return b
}

func (s *Renderer) diffsShown(p Place, diffs []replay.Diff) []replay.Diff {
	if len(diffs) <= diffsPerCall+slack || s.showsAll(p) {
		return diffs
	}
	return diffs[:diffsPerCall]
}

// fitting counts the lines that fit in the room of limit ordinary ones.
func fitting(lines []markup.Line, limit int) int {
	room := limit * bytesPerLine
	for i, line := range lines {
		if room -= len(line.Text); i == limit || room < 0 {
			return i
		}
	}
	return len(lines)
}

// affordable returns the language, unless an export has highlighted its fill.
func (s *Renderer) affordable(language string, size int) string {
	if s.served() {
		return language
	}
	s.export.highlighted += size
	return when(s.export.highlighted < exportHighlightBytes, language)
}
