package reader

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Database describes an agent's SQLite database. Each chat's rows are copied out,
// archived and then read, so nothing else in the file, such as credentials, is ever kept.
type Database struct {
	Claims func(query Query) (bool, error)
	// Tables names those that are read, and those that only look as if they held chats. Any other that does is reported.
	Tables []string
	// Chats lists every chat with a stamp that changes when its rows do. It is given
	// the last stamps by id, and may repeat them. An empty stamp never counts as unchanged.
	Chats func(query Query, last map[string]string) ([]StampedChat, error)
	// Rows copies a chat's rows. Those that change most go last, so that a change costs the archive least.
	Rows func(query Query, id string, keep Keep) error
	// Read takes what Rows kept, in that order, and the database's path. A format whose chats have a Log sets NewLines instead.
	Read func(path string, rows []KeptRow, out *Out)
}

// Query runs SQL on one snapshot of the database. It may be called again from visit.
type Query func(sql string, arguments []any, visit func(Row) error) error

// Columns lists those of the wanted columns that a table has, since they come and go between versions. A missing table has none.
func (query Query) Columns(table string, wanted ...string) (present []string, err error) {
	err = query(`SELECT name FROM pragma_table_info(?)`, []any{table}, func(row Row) error {
		if slices.Contains(wanted, row.Text(0)) {
			present = append(present, row.Text(0))
		}
		return nil
	})
	return present, err
}

// Has says whether there is a table with all the given columns.
func (query Query) Has(table string, columns ...string) (has bool) {
	missing := len(columns)
	// A database that cannot be read fails the queries that follow too.
	_ = query(`SELECT name FROM pragma_table_info(?)`, []any{table}, func(row Row) error {
		if slices.Contains(columns, row.Text(0)) {
			missing--
		}
		has = missing == 0
		return nil
	})
	return has
}

// WithColumns makes a Database.Claims that looks for a table with all the given columns.
func WithColumns(table string, columns ...string) func(Query) (bool, error) {
	return func(query Query) (bool, error) {
		present, err := query.Columns(table, columns...)
		return len(present) == len(columns), err
	}
}

// Copy keeps some rows of a table, which may be missing. It takes only the named columns, which are separated by spaces.
func (query Query) Copy(keep Keep, table, columns, where string, arguments ...any) error {
	present, err := query.Columns(table, strings.Fields(columns)...)
	if len(present) == 0 {
		return err
	}
	return query(`SELECT `+strings.Join(present, ", ")+` FROM `+table+` WHERE `+where, arguments, keep.Into(table))
}

// Keep archives a row.
type Keep func(table string, row Row)

// Into keeps each row of a query under a table's name.
func (keep Keep) Into(table string) func(Row) error {
	return func(row Row) error {
		keep(table, row)
		return nil
	}
}

// Value keeps a row of one column, "value", for a piece that was taken out of a larger value.
func (keep Keep) Value(table, value string) {
	keep(table, Row{Columns: []string{"value"}, Values: []any{value}})
}

// StampedChat is a chat in a database.
type StampedChat struct {
	ID, Stamp string
	// Rows, if set, stands in for Database.Rows, and can use what was looked up for the list.
	Rows func(keep Keep) error
	// Log, if set, stands in for both, so that a change costs only its rows. It keeps those that bring a copy up to date, and
	// returns a mark of how far that is. It is given the copy's last mark, or "" to start one, and may return ErrRewritten.
	Log func(mark string, keep Keep) (next string, err error)
}

// ErrRewritten says that what has changed in a chat cannot be added to its copy, which must be made afresh.
var ErrRewritten = errors.New("the chat's rows do not follow those that are archived")

// Row is a row as the database gives it. It is good only during the visit.
type Row struct {
	Columns []string
	Values  []any
}

// Text is the value at a position, or "" if that is not text.
func (r Row) Text(position int) string {
	switch value := r.Values[position].(type) {
	case string:
		return value
	case []byte:
		return string(value)
	}
	return ""
}

// Int is the value at a position, or 0 if that is not an integer.
func (r Row) Int(position int) int64 {
	value, _ := r.Values[position].(int64)
	return value
}

// KeptRow is a row as it is archived: its columns by name.
type KeptRow struct {
	Table string
	Object
}

// RowOf reads a line of a chat's copy. The header has no Table.
func RowOf(line string) KeptRow {
	start, row, _ := strings.Cut(line, `,"row":`)
	return KeptRow{gjson.Get(start, "table").Str, Raw(row).Fields()}
}

// JSON parses a column that holds JSON. If it holds anything else, that is counted as damage.
func (r KeptRow) JSON(column string, out *Out) gjson.Result {
	value := r.Get(column)
	switch {
	case value.IsObject() || value.IsArray():
		return value
	case jsontext.Value(value.Str).IsValid(Lenient...):
		return gjson.Parse(value.Str)
	}
	out.Damaged(0)
	return gjson.Result{}
}
