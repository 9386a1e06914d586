package formats

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"turnfold/replay/formats/reader"
)

// ErrNewTables is a sign that an agent has changed where in its database it keeps its chats.
var ErrNewTables = errors.New("it has tables that this turnfold does not read")

// How tables of chats are named, and their columns for what is said.
var (
	chatTable      = regexp.MustCompile(`(?i)(^|_)(session|message|part|turn|chat|conversation|thread)s?(_?v?\d+)?$|(session|message).*_v\d+$`)
	contentColumns = []string{"data", "content", "text", "body", "payload", "parts", "title"}
)

// checkTables names the tables that hold chats and are not read. It looks at none of their values.
func checkTables(database *reader.Database, query reader.Query) error {
	var unread []string
	const tables = `SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0 ORDER BY name`
	err := query(tables, nil, func(row reader.Row) error {
		name := row.Text(0)
		if slices.Contains(database.Tables, name) {
			return nil
		}
		if suspect, err := holdsChats(database, query, name); !suspect {
			return err
		}
		return query(`SELECT 1 FROM "`+strings.ReplaceAll(name, `"`, `""`)+`" LIMIT 1`, nil, func(reader.Row) error {
			unread = append(unread, name)
			return nil
		})
	})
	if err != nil || len(unread) == 0 {
		return err
	}
	return fmt.Errorf("%w: %s", ErrNewTables, strings.Join(unread, ", "))
}

// holdsChats says whether a table has a column for what is said, and either a chat table's name or all the columns of a known one.
func holdsChats(database *reader.Database, query reader.Query, name string) (suspect bool, err error) {
	if content, err := query.Columns(name, contentColumns...); len(content) == 0 {
		return false, err
	}
	if chatTable.MatchString(name) {
		return true, nil
	}
	const covers = `SELECT 1 WHERE EXISTS (SELECT 1 FROM pragma_table_info(?1))
		AND NOT EXISTS (SELECT name FROM pragma_table_info(?1) EXCEPT SELECT name FROM pragma_table_info(?2))`
	for _, known := range database.Tables {
		err := query(covers, []any{known, name}, func(reader.Row) error {
			suspect = true
			return nil
		})
		if err != nil || suspect {
			return suspect, err
		}
	}
	return false, nil
}
