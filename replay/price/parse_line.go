package price

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// line is a line of a file that holds something.
type line struct {
	number int
	cells  []string
	// starts is where each cell begins, if spaces separate them.
	starts []int
}

func splitLines(text string) (lines []line, err error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	for i, raw := range strings.Split(text, "\n") {
		// Excel may name its separator on a line of its own.
		if start := strings.TrimLeft(raw, " \t\""); strings.HasPrefix(start, "#") || strings.HasPrefix(start, "sep=") {
			continue
		}
		l := line{number: i + 1}
		if err := l.split(raw); err != nil {
			return nil, fmt.Errorf("line %d: %w", l.number, err)
		}
		if len(l.cells) > 0 {
			lines = append(lines, l)
		}
	}
	return lines, nil
}

// split cuts at tabs, or else at the semicolons or commas that spreadsheets save, or else at spaces.
func (l *line) split(raw string) (err error) {
	if strings.ContainsRune(raw, 0) {
		return errors.New("this is not text; save the file as tab-separated text in UTF-8")
	}
	raw, _, _ = strings.Cut(raw, " #")
	first, _, _ := strings.Cut(strings.TrimSpace(raw), ",")
	switch {
	case strings.Contains(strings.TrimSpace(raw), "\t"):
		l.cells, err = splitAt(raw, '\t')
	case strings.Contains(raw, ";"):
		l.cells, err = splitAt(raw, ';')
	case strings.Contains(raw, ",") && len(strings.Fields(first)) <= 1:
		l.cells, err = splitAt(raw, ',')
	default:
		l.splitAtSpaces(raw)
	}
	for i, cell := range l.cells {
		l.cells[i] = strings.TrimSpace(cell)
	}
	if remark := slices.IndexFunc(l.cells, func(cell string) bool { return strings.HasPrefix(cell, "#") }); remark >= 0 {
		l.cells = l.cells[:remark]
	}
	for len(l.cells) > 0 && l.cells[len(l.cells)-1] == "" {
		l.cells = l.cells[:len(l.cells)-1]
	}
	return err
}

func splitAt(raw string, separator rune) ([]string, error) {
	if !strings.Contains(raw, `"`) {
		return strings.Split(raw, string(separator)), nil
	}
	cells := csv.NewReader(strings.NewReader(raw))
	cells.Comma, cells.TrimLeadingSpace = separator, separator != '\t'
	record, err := cells.Read()
	if err != nil {
		return nil, errors.New("its quotation marks do not pair up")
	}
	return record, nil
}

func (l *line) splitAtSpaces(raw string) {
	at := 0
	for _, cell := range strings.FieldsFunc(raw, unicode.IsSpace) {
		at += strings.Index(raw[at:], cell)
		l.cells, l.starts = append(l.cells, cell), append(l.starts, utf8.RuneCountInString(raw[:at]))
		at += len(cell)
	}
}

// checkAlignedWith notices a cell that was left blank among spaces, which would shift those after it.
func (l *line) checkAlignedWith(header line) error {
	last := len(l.starts) - 1
	if last < 1 || len(l.starts) >= len(header.starts) {
		return nil
	}
	if l.starts[last] >= header.starts[last+1] && l.starts[1] <= header.starts[1]+len(header.cells[1]) {
		return fmt.Errorf("%s does not stand under %s; write - in a column that you leave empty", l.cells[last], header.cells[last])
	}
	return nil
}
