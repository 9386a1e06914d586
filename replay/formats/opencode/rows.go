package opencode

import (
	"path/filepath"

	"github.com/tidwall/gjson"

	"turnfold/replay/formats/reader"
)

// sessionColumns leaves out the address of a session's share, and its settings.
const sessionColumns = `id parent_id fork_session_id directory title version revert model time_created time_updated time_idle
	cost tokens_input tokens_output tokens_reasoning tokens_cache_read tokens_cache_write`

func copyRows(query reader.Query, from schema, id string, keep reader.Keep) error {
	copyMessages := copyV2
	if from == v1 {
		copyMessages = copyV1
	}
	if err := copyMessages(query, id, keep); err != nil {
		return err
	}
	// A subagent's own subagents are totalled with the session at the top. The bound ends a cycle.
	err := query(`WITH RECURSIVE above (id, depth) AS (
			SELECT parent_id, 1 FROM `+from.sessions+` WHERE id = ?
			UNION ALL SELECT parent_id, depth + 1 FROM `+from.sessions+` JOIN above USING (id) WHERE depth < 100)
		SELECT id FROM above WHERE id IS NOT NULL ORDER BY depth DESC LIMIT 1`, []any{id}, keep.Into("top_session"))
	if err != nil {
		return err
	}
	return query.Copy(keep, from.sessions, sessionColumns, `id = ?`, id)
}

func copyV1(query reader.Query, id string, keep reader.Keep) error {
	const messages = `SELECT id, time_created, time_updated, data FROM message WHERE session_id = ? ORDER BY time_created, id`
	return query(messages, []any{id}, func(row reader.Row) error {
		keep(v1.messages, row)
		return query(`SELECT id, time_updated, data FROM part WHERE message_id = ? ORDER BY id`, []any{row.Values[0]}, keep.Into(v1.parts))
	})
}

func copyV2(query reader.Query, id string, keep reader.Keep) error {
	const pictures = `mime LIKE 'image/%' AND hash IN (SELECT hash FROM blob_ref WHERE session_id = ?) ORDER BY time_created, hash`
	if err := query.Copy(keep, "blob", "hash mime data", pictures, id); err != nil {
		return err
	}
	if err := query.Copy(keep, v2.messages, "id type seq time_created time_updated data", `session_id = ? ORDER BY seq`, id); err != nil {
		return err
	}
	return query.Copy(keep, v2.parts, "message_id ordinal type time_updated data", `session_id = ? ORDER BY message_id, ordinal`, id)
}

func readRows(path string, rows []reader.KeptRow, out *reader.Out) {
	var about description
	var newest int64
	var totals reader.KeptRow
	for _, row := range rows {
		newest = max(newest, row.Get("time_updated").Int())
		switch row.Table {
		case "top_session":
			about.parent = row.Text("id")
		case v1.sessions, v2.sessions:
			about.id, about.title, about.dir = row.Text("id"), row.Get("title").String(), row.Text("directory")
			about.revert, totals = row.Get("revert").String(), row
		}
	}
	s := newSession(about, out)
	s.folder = filepath.Dir(path)
	if totals.Table == v2.sessions {
		s.readV2(rows)
		s.spendRest(totals)
	} else {
		s.readV1(rows)
	}
	s.finish()
	s.Head.UpdatedAt = newest
}

func (s *session) readV1(rows []reader.KeptRow) {
	for i, row := range rows {
		if row.Table != v1.messages {
			continue
		}
		m := message{id: row.Text("id"), info: row.JSON("data", s.Out)}
		for _, row := range rows[i+1:] {
			if row.Table != v1.parts {
				break
			}
			if part := row.JSON("data", s.Out); part.Exists() {
				m.parts = append(m.parts, part)
			}
		}
		s.add(m)
	}
}

func (s *session) readV2(rows []reader.KeptRow) {
	parts := map[string][]gjson.Result{}
	s.pictures = map[string]string{}
	for _, row := range rows {
		switch row.Table {
		case v2.parts:
			if id, part := row.Text("message_id"), row.JSON("data", s.Out); part.Exists() {
				parts[id] = append(parts[id], part)
			}
		case "blob":
			s.pictures["media:"+row.Text("hash")] = row.Get("data").Get("base64").Str
		}
	}
	for _, row := range rows {
		if row.Table != v2.messages {
			continue
		}
		m := message{row.Text("id"), row.JSON("data", s.Out), parts[row.Text("id")]}
		// A reply's parts are either rows of their own or inside it.
		if len(m.parts) == 0 {
			m.parts = m.info.Get("content").Array()
		}
		if m.info.Exists() {
			s.addV2(row.Text("type"), m)
		}
	}
}
