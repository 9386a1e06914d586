package netdiff

import (
	"regexp"
	"strconv"
	"strings"

	"turnfold/replay"
)

var hunkHeader = regexp.MustCompile(`^@@ -(\d{1,9})(?:,\d+)? \+(\d{1,9})`)

// hunk replaces one stretch of text.
type hunk struct {
	old, new string
	// line is where it starts once the hunks above it are applied, or 0 if that is unknown.
	line int
	// body is its lines with their signs. It is empty for a replacement, which can start and end inside a line.
	body string
}

func hunksOf(diff replay.Diff) []hunk {
	if diff.Patch == "" {
		return []hunk{{old: diff.Old, new: diff.New}}
	}
	var hunks []hunk
	shift := 0
	for _, text := range strings.Split("\n"+strings.TrimSuffix(diff.Patch, "\n"), "\n@@") {
		header, body, found := strings.Cut(text, "\n")
		if !found {
			continue
		}
		h := parseHunk(body + "\n")
		if numbers := hunkHeader.FindStringSubmatch("@@" + header); numbers != nil {
			oldStart, _ := strconv.Atoi(numbers[1])
			newStart, _ := strconv.Atoi(numbers[2])
			// Tools disagree on the number of an empty side.
			if h.line = max(oldStart+shift, 1); h.old == "" {
				h.line = max(newStart, 1)
			}
		}
		shift += countLines(h.new) - countLines(h.old)
		hunks = append(hunks, h)
	}
	return hunks
}

func parseHunk(body string) hunk {
	var before, after []byte
	var previous byte
	for line := range strings.Lines(body) {
		sign, text := line[0], line[1:]
		if !strings.ContainsRune(`+- \`, rune(sign)) {
			sign, text = ' ', line
		}
		switch {
		case sign != '\\':
			if sign != '+' {
				before = append(before, text...)
			}
			if sign != '-' {
				after = append(after, text...)
			}
		case previous == '-':
			before = before[:len(before)-1]
		case previous == '+':
			after = after[:len(after)-1]
		case previous == ' ':
			before, after = before[:len(before)-1], after[:len(after)-1]
		}
		previous = sign
	}
	return hunk{old: string(before), new: string(after), body: body}
}

func countLines(text string) int { return strings.Count(terminated(text), "\n") }

func terminated(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// lineOffset is where the text goes on after n lines.
func lineOffset(text string, n int) int {
	offset := 0
	for line := range strings.Lines(text) {
		if n--; n < 0 {
			break
		}
		offset += len(line)
	}
	return offset
}
