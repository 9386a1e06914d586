package redact

import (
	"slices"
	"strings"
)

const (
	// keyGap is the most that may lie between two lines of a key: a diff's
	// marks, line numbers, a file's name from grep, or the key's own headers.
	keyGap         = 160
	shortestKeyRow = 16
)

var markerBytes = classOf(upperLetters + decimals + " ")

// findPrivateKeys takes each line of a key as a secret of its own, so that the key
// is hidden whatever comes before each line, and where only some lines are shown.
// Either marker will do, since output is often cut at one end.
func (s *scanner) findPrivateKeys() {
	if s.hasBlocks = strings.Contains(s.text, "-----"); !s.hasBlocks && !strings.Contains(s.text, "-Lines:") {
		return
	}
	for _, marker := range [...]string{"PRIVATE KEY-----", "PRIVATE KEY BLOCK-----", "Private-Lines:"} {
		for at, done, read := 0, 0, 0; s.cancelled() == nil; {
			i := strings.Index(s.text[at:], marker)
			if i < 0 {
				break
			}
			start := markerBytes.start(s.text, at+i)
			var lines []span
			if at += i + len(marker); !strings.HasPrefix(s.text[start:], "END") {
				lines, at, read = keyLinesAfter(s.text, at, read)
			} else if done == 0 || start > done+keyGap {
				lines = keyLinesBefore(s.text, done, start)
			}
			s.addKey(lines)
			done = at
		}
	}
}

func (s *scanner) addKey(lines []span) {
	first := len(s.hits)
	for _, line := range lines {
		r := everywhere
		if line.end-line.start < 8 {
			r = nowhereElse
		}
		s.hits = append(s.hits, s.hitAt(line.start, line.end, keyKind, r))
	}
	// The copies of the lines stand end to end.
	for i := first; i < len(s.hits); i++ {
		s.hits[i].whole = copied{s.hits[first].text.start, s.hits[len(s.hits)-1].text.end}
	}
}

// keyLinesAfter passes over what was read for the marker before, and says how far it read itself.
func keyLinesAfter(text string, marker, readBefore int) (lines []span, end, at int) {
	end = marker
	for at = max(marker, readBefore); at < min(len(text), end+keyGap) && !strings.HasPrefix(text[at:], "-----BEGIN"); at++ {
		if strings.HasPrefix(text[at:], "-----END") {
			return withLastLines(lines, text[:at], end), at, at
		}
		runEnd := base64Bytes.end(text, at)
		if line, found := keyLine(text, at, runEnd); found {
			lines, end = append(lines, line), runEnd
		}
		at = max(at, runEnd-1)
	}
	return lines, end, at
}

func keyLinesBefore(text string, limit, marker int) (lines []span) {
	start, last := marker, 0
	for at := marker; at > max(limit, start-keyGap); at-- {
		runStart := base64Bytes.start(text, at)
		if line, found := keyLine(text, runStart, at); found {
			lines, start, last = append(lines, line), runStart, max(last, at)
		}
		at = min(at, runStart+1)
	}
	slices.Reverse(lines)
	return withLastLines(lines, strings.TrimRight(text[:marker], "-"), last)
}

// keyLine takes a run of base64, without a diff's plus sign, if it can be part of a key.
func keyLine(text string, start, end int) (span, bool) {
	line := strings.TrimLeft(text[start:end], "+")
	full := len(line) >= 60 && strings.Count(line, "/") < 8
	return span{start: end - len(line), end: end}, len(line) >= shortestKeyRow && (full || tallyOf(line).looksRandom())
}

// withLastLines adds the short lines that come between a key's full ones and the end of text.
func withLastLines(lines []span, text string, at int) []span {
	if len(lines) == 0 {
		return nil
	}
	for row := range strings.Lines(text[min(at, len(text)):]) {
		content := strings.TrimRight(row, "\r\n\"', +")
		line := strings.TrimLeft(content[base64Bytes.start(content, len(content)):], "+")
		if len(line) >= 4 && !digits.all(line) {
			lines = append(lines, span{start: at + len(content) - len(line), end: at + len(content)})
		}
		at += len(row)
	}
	return lines
}
