package opencode

import (
	"fmt"
	"slices"
	"time"

	"turnfold/replay/formats/reader"
)

// A session's row is touched when a turn starts, and its messages alone after
// that. No turn is taken to last longer than this.
const longestTurn = 24 * time.Hour

// listed is a row of the session table.
type listed struct {
	id      string
	touched int64
	// recent says that it has one of the database's newest messages.
	recent bool
}

func claimsDatabase(query reader.Query) (claimed bool, err error) {
	err = query(`SELECT count(*) FROM (
		SELECT name FROM pragma_table_info('session') WHERE name = 'slug'
		UNION ALL SELECT name FROM pragma_table_info('message') WHERE name = 'data'
		UNION ALL SELECT name FROM pragma_table_info('part') WHERE name = 'message_id')`, nil, func(row reader.Row) error {
		claimed = row.Int(0) == 3
		return nil
	})
	return claimed, err
}

// listChats looks into a session's messages only if they can have changed.
func listChats(query reader.Query, last map[string]string) ([]reader.StampedChat, error) {
	var sessions []listed
	var lastRead int64
	err := query(`SELECT id, CAST(time_updated AS INTEGER), id IN (SELECT session_id FROM message ORDER BY rowid DESC LIMIT 200)
		FROM session WHERE id IS NOT NULL`, nil, func(row reader.Row) error {
		session := listed{row.Text(0), row.Int(1), row.Int(2) == 1}
		sessions, lastRead = append(sessions, session), max(lastRead, min(timeIn(last[session.id]), session.touched))
		return nil
	})
	if err != nil {
		return nil, err
	}
	chats := make([]reader.StampedChat, len(sessions))
	for i, session := range sessions {
		stamp := last[session.id]
		settled := stamp != "" && !session.recent && session.touched <= min(timeIn(stamp), lastRead-longestTurn.Milliseconds())
		if !settled {
			if stamp, err = stampOf(query, session); err != nil {
				return nil, err
			}
		}
		chats[i] = reader.StampedChat{ID: session.id, Stamp: stamp}
	}
	return chats, nil
}

// stampOf is the time of the newest write, and the count of messages, which an undo lowers.
// It looks at several messages, since prompts queue behind the one being written.
func stampOf(query reader.Query, session listed) (stamp string, err error) {
	err = query(`SELECT CAST(max(max(time_updated, coalesce((SELECT max(time_updated) FROM part WHERE message_id = newest.id), 0))) AS INTEGER),
			(SELECT count(*) FROM message WHERE session_id = ?1)
		FROM (SELECT id, time_updated FROM message WHERE session_id = ?1 ORDER BY time_created DESC, id DESC LIMIT 16) AS newest`,
		[]any{session.id}, func(row reader.Row) error {
			// Another write may yet come in the same millisecond, so a fresh session gets no stamp.
			if newest := max(row.Int(0), session.touched); time.Since(time.UnixMilli(newest)).Abs() >= time.Second {
				stamp = fmt.Sprint(newest, " ", row.Int(1))
			}
			return nil
		})
	return stamp, err
}

func timeIn(stamp string) (millis int64) {
	_, _ = fmt.Sscan(stamp, &millis) // no stamp is the earliest time
	return millis
}

func copyRows(query reader.Query, id string, keep func(table string, row reader.Row)) error {
	into := func(table string) func(reader.Row) error {
		return func(row reader.Row) error {
			keep(table, row)
			return nil
		}
	}
	err := query(`SELECT * FROM message WHERE session_id = ? ORDER BY time_created, id`, []any{id}, func(row reader.Row) error {
		keep("message", row)
		return query(`SELECT * FROM part WHERE message_id = ? ORDER BY id`, []any{row.Values[slices.Index(row.Columns, "id")]}, into("part"))
	})
	if err != nil {
		return err
	}
	// A subagent's own subagents are totalled with the session at the top. The bound ends a cycle.
	err = query(`WITH RECURSIVE above (id, depth) AS (
			SELECT parent_id, 1 FROM session WHERE id = ?
			UNION ALL SELECT parent_id, depth + 1 FROM session JOIN above USING (id) WHERE depth < 100)
		SELECT id FROM above WHERE id IS NOT NULL ORDER BY depth DESC LIMIT 1`, []any{id}, into("top_session"))
	if err != nil {
		return err
	}
	return query(`SELECT * FROM session WHERE id = ?`, []any{id}, into("session"))
}

func readRows(rows []reader.KeptRow, out *reader.Out) {
	var about description
	var newest int64
	for _, row := range rows {
		newest = max(newest, row.Get("time_updated").Int())
		switch row.Table {
		case "top_session":
			about.parent = row.Text("id")
		case "session":
			about.id, about.title, about.dir, about.revert = row.Text("id"), row.Get("title").String(), row.Text("directory"), row.Get("revert").String()
		}
	}
	s := newSession(about, out)
	for i, row := range rows {
		if row.Table != "message" {
			continue
		}
		m := message{id: row.Text("id"), info: row.JSON("data", out)}
		for _, row := range rows[i+1:] {
			if row.Table != "part" {
				break
			}
			if part := row.JSON("data", out); part.Exists() {
				m.parts = append(m.parts, part)
			}
		}
		s.add(m)
	}
	s.finish()
	s.head.UpdatedAt = newest
}
