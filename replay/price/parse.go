package price

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// columns is the order of a file that has no header.
var columns = []string{"model", "input", "output", "cache_read", "cache_write_5m", "cache_write_1h", "web_search", "tier", "above", "from"}

const dateLine = "# List prices of "

// Parse reads a file of prices. It takes all of it or none, since a file that
// is wrong in one place may not mean what it seems to in another.
func Parse(text string) (Table, error) {
	table := Table{Models: map[string][]Row{}}
	if rest, dated := strings.CutPrefix(text, dateLine); dated {
		table.Date, _, _ = strings.Cut(rest, ".")
	}
	lines, err := splitLines(text)
	if err != nil {
		return Table{}, err
	}
	header, names := line{}, columns
	if at := slices.IndexFunc(lines, isHeader); at >= 0 && !slices.ContainsFunc(lines[:at], holdsPrice) {
		// What stands above the header is a title.
		lines = lines[at:]
	}
	firstLines := map[string]int{}
	for _, l := range lines {
		if isHeader(l) {
			header = l
			names, err = columnsOf(l)
		} else if err = l.checkAlignedWith(header); err == nil {
			err = table.addLine(l, names, firstLines)
		}
		if err != nil {
			return Table{}, fmt.Errorf("line %d: %w", l.number, err)
		}
	}
	if err := table.checkComplete(firstLines); err != nil {
		return Table{}, err
	}
	return table, nil
}

func columnName(cell string) string {
	return strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(cell))
}

func isHeader(l line) bool {
	return len(l.cells) > 1 && slices.ContainsFunc(l.cells, func(cell string) bool { return strings.EqualFold(cell, "model") })
}

func holdsPrice(l line) bool {
	isPrice := func(cell string) bool {
		_, err := parsePrice(cell)
		return err == nil
	}
	return len(l.cells) >= 3 && isPrice(l.cells[1]) && isPrice(l.cells[2])
}

func columnsOf(header line) (names []string, err error) {
	for _, cell := range header.cells {
		name := columnName(cell)
		if slices.Contains(columns, name) && slices.Contains(names, name) {
			return nil, fmt.Errorf("the column %s is there twice", name)
		}
		names = append(names, name)
	}
	if !slices.Contains(names, "input") || !slices.Contains(names, "output") {
		return nil, errors.New("the header needs the columns input and output")
	}
	return names, nil
}

func (t Table) addLine(l line, names []string, firstLines map[string]int) error {
	model, row, err := parseRow(l.cells, names)
	if err != nil {
		return err
	}
	rows := t.Models[model]
	same := slices.IndexFunc(rows, func(r Row) bool { return r.Tier == row.Tier && r.Above == row.Above && r.From == row.From })
	switch {
	case rows == nil:
		firstLines[model] = l.number
	case same >= 0 && rows[same] != row:
		return fmt.Errorf("%s has another price further up; keep one of the two", model)
	case same >= 0:
		return nil
	}
	t.Models[model] = append(rows, row)
	return nil
}

// checkComplete makes sure that every message of a listed model has a price.
func (t Table) checkComplete(firstLines map[string]int) error {
	first := ""
	for model, rows := range t.Models {
		complete := slices.ContainsFunc(rows, func(r Row) bool { return r.Tier == "" && r.Above == 0 && r.From == 0 })
		if !complete && (first == "" || firstLines[model] < firstLines[first]) {
			first = model
		}
	}
	if first != "" {
		return fmt.Errorf("line %d: %s also needs a row with nothing under tier, above and from", firstLines[first], first)
	}
	return nil
}
