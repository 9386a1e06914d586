package db

import (
	"strings"
	"sync"
)

// Row pairs the name of each column with its value, for a statement with too many to match up by eye.
type Row [][2]any

// Names lists the columns, for SQL.
func (r Row) Names() string { return r.list("") }

func (r Row) list(prefix string) string {
	names := make([]string, len(r))
	for i, column := range r {
		names[i] = prefix + column[0].(string)
	}
	return strings.Join(names, ", ")
}

// Marks has a question mark for each column.
func (r Row) Marks() string { return "?" + strings.Repeat(", ?", len(r)-1) }

// Values lists those of some rows, as the arguments of a statement.
func Values(rows ...Row) []any {
	count := 0
	for _, row := range rows {
		count += len(row)
	}
	values := make([]any, 0, count)
	for _, row := range rows {
		for _, column := range row {
			values = append(values, column[1])
		}
	}
	return values
}

// These hold each table's statement, since every call for a table names the same columns.
var replaces, upserts sync.Map

// Replace adds a row, in place of any that has its key.
func (t *Tx) Replace(table string, row Row) error {
	query, built := replaces.Load(table)
	if !built {
		query = "REPLACE INTO " + table + " (" + row.Names() + ") VALUES (" + row.Marks() + ")"
		replaces.Store(table, query)
	}
	return t.Exec(query.(string), Values(row)...)
}

// Upsert adds a row or, if its key is there, updates the changing columns. The key is the first of the fixed ones.
func (t *Tx) Upsert(table string, fixed, changing Row) error {
	query, built := upserts.Load(table)
	if !built {
		query = "INSERT INTO " + table + " (" + fixed.Names() + ", " + changing.Names() + ")" +
			" VALUES (" + fixed.Marks() + ", " + changing.Marks() + ") ON CONFLICT (" + fixed[:1].Names() + ")" +
			" DO UPDATE SET (" + changing.Names() + ") = (" + changing.list("excluded.") + ")"
		upserts.Store(table, query)
	}
	return t.Exec(query.(string), Values(fixed, changing)...)
}
