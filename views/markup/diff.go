package markup

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

var (
	hunkStart = regexp.MustCompile(`^@@ -(\d+)(?:,\d+)? \+(\d+)`)
	diffWord  = regexp.MustCompile(`[\pL\pN_]+|\s+|.`)
)

// DiffLines parses unified hunks. A removed line has its old number, and any other its new one.
func DiffLines(patch string) []Line {
	var lines []Line
	var before, after int
	next := func(number *int) int {
		if *number == 0 {
			return 0
		}
		*number++
		return *number - 1
	}
	for _, text := range splitLines(patch) {
		switch {
		case strings.HasPrefix(text, "@@"):
			before, after = 0, 0
			if start := hunkStart.FindStringSubmatch(text); start != nil {
				before, _ = strconv.Atoi(start[1])
				after, _ = strconv.Atoi(start[2])
			}
			if len(lines) > 0 {
				lines = append(lines, Line{Sign: '@'})
			}
		case strings.HasPrefix(text, `\`):
		case strings.HasPrefix(text, "+"):
			lines = append(lines, Line{Sign: '+', Number: next(&after), Text: text[1:]})
		case strings.HasPrefix(text, "-"):
			lines = append(lines, Line{Sign: '-', Number: next(&before), Text: text[1:]})
		default:
			next(&before)
			lines = append(lines, Line{Sign: ' ', Number: next(&after), Text: strings.TrimPrefix(text, " ")})
		}
	}
	return lines
}

// markChangedWords pairs each run of removed lines with the added lines after it.
func markChangedWords(lines []Line) {
	for i := 0; i < len(lines); {
		removed, added := i, i
		for added < len(lines) && lines[added].Sign == '-' {
			added++
		}
		for i = added; i < len(lines) && lines[i].Sign == '+'; i++ {
			if partner := removed + i - added; partner < added {
				compareWords(&lines[partner], &lines[i])
			}
		}
		i = max(i, removed+1)
	}
}

// compareWords marks nothing where most of a line changed, as that would be noise.
func compareWords(before, after *Line) {
	if len(before.Text) > maxLineLength || len(after.Text) > maxLineLength {
		return
	}
	// With a word to a line, a line diff is a word diff.
	oldWords, newWords := diffWord.ReplaceAllString(before.Text, "$0\n"), diffWord.ReplaceAllString(after.Text, "$0\n")
	var removed, added []span
	shift, lost := 0, 0
	for _, edit := range udiff.Lines(oldWords, newWords) {
		start, end := edit.Start-strings.Count(oldWords[:edit.Start], "\n"), edit.End-strings.Count(oldWords[:edit.End], "\n")
		size := len(edit.New) - strings.Count(edit.New, "\n")
		if end > start {
			removed = append(removed, span{start, end})
		}
		if size > 0 {
			added = append(added, span{start + shift, start + shift + size})
		}
		shift, lost = shift+size-(end-start), lost+end-start
	}
	indent := len(before.Text) - len(strings.TrimSpace(before.Text))
	if kept := len(before.Text) - lost - indent; kept*3 >= max(len(before.Text), len(after.Text))-indent {
		before.changed, after.changed = removed, added
	}
}
