package markup

import "strings"

// MaxMarkdown is the longest text that is rendered as Markdown, in bytes.
const MaxMarkdown = 256 << 10

const (
	maxNesting = 24
	maxIndent  = 160
	maxCells   = 50_000
	// maxPairs bounds the work of matching delimiters, which is quadratic within a paragraph.
	maxPairs = 40_000_000
)

// affordable estimates the work that goldmark, which has no deadline, would do on source.
func affordable(source string) bool {
	if len(source) > MaxMarkdown {
		return false
	}
	var pairs, cells, delimiters, columns int
	for line := range strings.Lines(source) {
		content := strings.TrimLeft(line, " \t")
		if content == "" || content == "\n" || content == "\r\n" {
			delimiters, columns = 0, 0
			continue
		}
		if len(line)-len(content) > maxIndent || nesting(content) > maxNesting {
			return false
		}
		// Every row of a table is padded to its widest.
		columns = max(columns, strings.Count(line, "|"))
		cells += columns
		for i := range len(content) {
			if strings.IndexByte("*_[]`~<(", content[i]) >= 0 {
				delimiters++
				pairs += delimiters + len(content)/16
			}
		}
	}
	return pairs <= maxPairs && cells <= maxCells
}

// nesting counts the quote and list markers that a line starts with.
func nesting(line string) (depth int) {
	for {
		line = strings.TrimLeft(line, " \t")
		rest := strings.TrimLeft(line, "0123456789")
		switch {
		case strings.HasPrefix(line, ">"):
			line = line[1:]
		case len(rest) > 1 && strings.IndexByte("-+*.)", rest[0]) >= 0 && (rest[1] == ' ' || rest[1] == '\t'):
			line = rest[2:]
		default:
			return depth
		}
		depth++
	}
}
