package markup

import (
	"regexp"
	"strconv"
	"strings"
)

// Agents number the lines of a file that they read.
var lineNumber = regexp.MustCompile(`^ *(\d{1,9})(?:→|\t|\| ?|: |:$)`)

// Line is one line of a file or a diff.
type Line struct {
	// Sign is '+', '-', ' ', or '@' for the gap between hunks.
	Sign byte
	// Number is 0 where it is unknown.
	Number int
	Text   string

	changed []span
}

type span struct{ start, end int }

// FileLines splits a file's text, and takes off the numbers that a read tool put on it.
func FileLines(text string) []Line {
	raw := splitLines(text)
	lines := make([]Line, len(raw))
	numbered := 0
	for i, line := range raw {
		lines[i] = Line{Sign: ' ', Text: line}
		if prefix := lineNumber.FindStringSubmatch(line[:min(len(line), 20)]); prefix != nil {
			lines[i].Number, _ = strconv.Atoi(prefix[1])
			lines[i].Text = line[len(prefix[0]):]
			numbered++
		}
	}
	if numbered*2 <= len(raw) {
		for i, line := range raw {
			lines[i] = Line{Sign: ' ', Text: line}
		}
	}
	return lines
}

// Listing draws lines with their numbers and signs, which CSS shows so that copying skips them.
func Listing(lines []Line, language string) string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		if line.Sign != '@' {
			texts[i] = line.Text
		}
	}
	markChangedWords(lines)
	var out strings.Builder
	for i, tokens := range tokenise(texts, language) {
		line, tag := lines[i], "span"
		switch line.Sign {
		case '@':
			out.WriteString(`<span class="line gap">` + "\n</span>")
			continue
		case '+':
			tag = "ins"
		case '-':
			tag = "del"
		}
		out.WriteString("<" + tag + ` class="line"`)
		if line.Number > 0 {
			out.WriteString(` data-n="` + strconv.Itoa(line.Number) + `"`)
		}
		out.WriteByte('>')
		writeMarked(&out, tokens, line.changed)
		out.WriteString("\n</" + tag + ">")
	}
	return out.String()
}

// writeMarked splits tokens where a changed stretch begins or ends.
func writeMarked(out *strings.Builder, tokens []token, changed []span) {
	at := 0
	for _, t := range tokens {
		for t.text != "" {
			size, marked := len(t.text), len(changed) > 0 && changed[0].start <= at
			if marked {
				size = min(size, changed[0].end-at)
			} else if len(changed) > 0 {
				size = min(size, changed[0].start-at)
			}
			if marked && at == changed[0].start {
				out.WriteString("<mark>")
			}
			writeToken(out, token{t.class, t.text[:size]})
			t.text, at = t.text[size:], at+size
			if marked && at == changed[0].end {
				out.WriteString("</mark>")
				changed = changed[1:]
			}
		}
	}
}
