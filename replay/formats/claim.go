package formats

import (
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay/formats/reader"
)

// claim finds the format of a file that starts with start.
func claim(start string) (*reader.Format, shape) {
	if name, isRows := strings.CutPrefix(start, rowsHeader); isRows {
		format := named(gjson.Parse(name).Str)
		if format != nil && format.Database != nil && format.Database.Read == nil {
			return format, asLines
		}
		return format, asRows
	}
	for _, format := range table {
		if format.ClaimsDocument != nil && format.ClaimsDocument(start) {
			return format, asDocument
		}
	}
	for line := range strings.Lines(start) {
		line = strings.TrimLeft(line, linePadding)
		if !strings.HasPrefix(line, "{") {
			continue
		}
		for _, format := range table {
			if format.ClaimsRecord != nil && format.ClaimsRecord(gjson.Parse(line)) {
				return format, asLines
			}
		}
	}
	return nil, asLines
}

// forkOf returns the fork of a format that owns a file, or else the format. The query is nil but for a database.
func forkOf(format *reader.Format, path string, query reader.Query) *reader.Format {
	for _, other := range table {
		if other.Forked != nil && other.Forked.Owns(format, path, query) {
			return other
		}
	}
	return format
}
