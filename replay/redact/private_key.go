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

func privateKeyChecks() []keyword[check] {
	return []keyword[check]{{"private key-----", findPrivateKey}, {"private key block-----", findPrivateKey}, {"private-lines:", findPrivateKey}}
}

// findPrivateKey takes each line of a key as a secret of its own, so that the key
// is hidden whatever comes before each line, and where only some lines are shown.
// Either marker will do, since output is often cut at one end.
func findPrivateKey(s *search, start, end int) {
	marker := runStart(s.text, start, func(b byte) bool { return isUpper(b) || isDigit(b) || b == ' ' })
	var lines []string
	if !strings.HasPrefix(s.text[marker:], "END") {
		lines, s.keyEnd = keyLinesAfter(s.text, end)
	} else if marker > s.keyEnd+keyGap || s.keyEnd == 0 {
		lines = keyLinesBefore(s.text, marker)
	}
	if len(lines) > 0 {
		s.secrets = append(s.secrets, secret{rule: "Private key", value: strings.Join(lines, ""), lines: lines})
	}
}

func keyLinesAfter(text string, from int) (lines []string, end int) {
	end = from
	for at := from; at < min(len(text), end+keyGap); at++ {
		if strings.HasPrefix(text[at:], "-----END") {
			return withLastLines(lines, text[end:at]), at
		}
		run := text[at:runEnd(text, at, isBase64)]
		if line := keyLine(run); line != "" {
			lines, end = append(lines, line), at+len(run)
		}
		at += max(0, len(run)-1)
	}
	return lines, end
}

func keyLinesBefore(text string, marker int) (lines []string) {
	start, last := marker, 0
	for at := marker; at > max(0, start-keyGap); at-- {
		run := text[runStart(text, at, isBase64):at]
		if line := keyLine(run); line != "" {
			lines, start, last = append(lines, line), at-len(run), max(last, at)
		}
		at -= max(0, len(run)-1)
	}
	slices.Reverse(lines)
	return withLastLines(lines, strings.TrimRight(text[last:marker], "-"))
}

// keyLine returns a run of base64 without a diff's plus sign, or "" if it is no part of a key.
func keyLine(run string) string {
	line := strings.TrimLeft(run, "+")
	full := len(line) >= 60 && strings.Count(line, "/") < 8
	if len(line) < shortestKeyRow || !full && (!looksRandom(line) || strings.ToLower(line) == line) {
		return ""
	}
	return line
}

// withLastLines adds the short lines that come between a key's full ones and its end.
func withLastLines(lines []string, rest string) []string {
	if len(lines) == 0 {
		return nil
	}
	for row := range strings.Lines(rest) {
		row = strings.TrimRight(row, "\r\n\"', +")
		line := strings.TrimLeft(row[runStart(row, len(row), isBase64):], "+")
		if len(line) >= 4 && runEnd(line, 0, isDigit) < len(line) {
			lines = append(lines, line)
		}
	}
	return lines
}
