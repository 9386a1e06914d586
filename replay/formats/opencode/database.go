package opencode

import (
	"database/sql"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"turnfold/replay/formats/reader"
)

// A session's row is touched when a turn starts, and its messages alone after
// that. No turn is taken to last longer than this.
const longestTurn = 24 * time.Hour

// listed is a row of the session table.
type listed struct {
	description
	touched int64
	// recent says that it has one of the database's newest messages.
	recent bool
}

func claimsDatabase(db *sql.DB) (claimed bool, err error) {
	err = db.QueryRow(`SELECT count(*) = 3 FROM (
		SELECT name FROM pragma_table_info('session') WHERE name = 'slug'
		UNION ALL SELECT name FROM pragma_table_info('message') WHERE name = 'data'
		UNION ALL SELECT name FROM pragma_table_info('part') WHERE name = 'message_id')`).Scan(&claimed)
	return claimed, err
}

func readDatabase(db *sql.Tx, out *reader.Out) error {
	sessions, err := list(db)
	if err != nil {
		return err
	}
	stamps := out.Stamps()
	var lastRead int64
	for _, row := range sessions {
		lastRead = max(lastRead, min(stamps[row.id], row.touched))
	}
	for _, row := range sessions {
		stored, known := stamps[row.id]
		stamp := row.touched
		if !known || stamp > stored || row.recent || stamp > lastRead-longestTurn.Milliseconds() {
			stamp, err = newestWrite(db, row)
		}
		if err == nil && known && stamp <= stored {
			out.Keep(row.id)
		} else if err == nil {
			err = readSession(db, row, stamp, out)
		}
		if err != nil || out.Err() != nil {
			return err
		}
	}
	return nil
}

func list(db *sql.Tx) ([]listed, error) {
	var sessions []listed
	parents := map[string]string{}
	rows, err := db.Query(`SELECT id, coalesce(parent_id, ''), coalesce(title, ''), coalesce(directory, ''), coalesce(revert, ''),
		CAST(coalesce(time_updated, 0) AS INTEGER), id IN (SELECT session_id FROM message ORDER BY rowid DESC LIMIT 200)
		FROM session WHERE id IS NOT NULL`)
	err = each(rows, err, func() error {
		var row listed
		err := rows.Scan(&row.id, &row.parent, &row.title, &row.dir, &row.revert, &row.touched, &row.recent)
		sessions, parents[row.id] = append(sessions, row), row.parent
		return err
	})
	// A subagent's own subagents are totalled with the session at the top. The bound ends a cycle.
	for i := range sessions {
		for depth := 0; depth < 100 && parents[sessions[i].parent] != ""; depth++ {
			sessions[i].parent = parents[sessions[i].parent]
		}
	}
	return sessions, err
}

// newestWrite looks at several messages, since prompts queue behind the one being written.
func newestWrite(db *sql.Tx, row listed) (stamp int64, err error) {
	err = db.QueryRow(`SELECT CAST(coalesce(max(max(time_updated, coalesce((SELECT max(time_updated) FROM part WHERE message_id = newest.id), 0))), 0) AS INTEGER)
		FROM (SELECT id, time_updated FROM message WHERE session_id = ? ORDER BY time_created DESC, id DESC LIMIT 16) AS newest`, row.id).Scan(&stamp)
	return max(stamp, row.touched), err
}

func readSession(db *sql.Tx, row listed, stamp int64, out *reader.Out) error {
	partsOf, err := db.Prepare(`SELECT coalesce(data, '') FROM part WHERE message_id = ? ORDER BY id`)
	if err != nil {
		return err
	}
	defer func() { _ = partsOf.Close() }()
	s := newSession(row.description, out)
	messages, err := db.Query(`SELECT coalesce(id, ''), coalesce(data, '') FROM message WHERE session_id = ? ORDER BY time_created, id`, row.id)
	err = each(messages, err, func() error {
		var m message
		var data sql.RawBytes
		if err := messages.Scan(&m.id, &data); err != nil {
			return err
		}
		m.info = parse(data, out)
		parts, err := partsOf.Query(m.id)
		err = each(parts, err, func() error {
			var data sql.RawBytes
			err := parts.Scan(&data)
			if part := parse(data, out); part.Exists() {
				m.parts = append(m.parts, part)
			}
			return err
		})
		s.add(m)
		return err
	})
	s.finish()
	// Another write may yet come in the same millisecond, so a fresh stamp must not match.
	if s.head.UpdatedAt = stamp; time.Since(time.UnixMilli(stamp)).Abs() < time.Second {
		s.head.UpdatedAt--
	}
	out.Close(s.head)
	return err
}

// each calls visit for every row of a query, unless the query failed.
func each(rows *sql.Rows, err error, visit func() error) error {
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

func parse(data []byte, out *reader.Out) gjson.Result {
	text := reader.ValidText(data)
	if !jsontext.Value(data).IsValid(reader.Lenient...) {
		out.Damaged(0, text)
		return gjson.Result{}
	}
	return gjson.Parse(text)
}
