package db

import (
	"strings"
	"sync"
)

// Row pairs the name of each column with its value. The first is the key.
type Row [][2]any

// upserts holds each table's statement, since every call for a table names the same columns.
var upserts sync.Map

// Upsert adds a row or, if its key is there, updates the columns that it names.
func (t *Tx) Upsert(table string, row Row) error {
	query, built := upserts.Load(table)
	if !built {
		names, updates := make([]string, len(row)), make([]string, len(row))
		for i, column := range row {
			names[i] = column[0].(string)
			updates[i] = names[i] + " = excluded." + names[i]
		}
		query = "INSERT INTO " + table + " (" + strings.Join(names, ", ") + ") VALUES (?" + strings.Repeat(", ?", len(row)-1) +
			") ON CONFLICT (" + names[0] + ") DO UPDATE SET " + strings.Join(updates[1:], ", ")
		upserts.Store(table, query)
	}
	values := make([]any, len(row))
	for i, column := range row {
		values[i] = column[1]
	}
	return t.Exec(query.(string), values...)
}
