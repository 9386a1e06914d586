package openclaw

import (
	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

const (
	eventsTable     = "transcript_events"
	windowsTable    = "session_windows"
	nodesTable      = "session_nodes"
	trajectoryTable = "trajectory_runtime_events"
	// childRow names a subagent's key and its session.
	childRow = "child"
)

func listChats(query reader.Query, _ map[string]string) ([]reader.StampedChat, error) {
	return query.Stamps(`SELECT w.session_id, 0, w.updated_at, w.transcript_updated_at, n.label, n.current_session_id,
			(SELECT max(seq) FROM transcript_events WHERE session_id = w.session_id) AS newest,
			(SELECT count(*) FROM session_windows WHERE parent_session_key = w.session_key)
		FROM session_windows w LEFT JOIN session_nodes n USING (session_key) WHERE newest IS NOT NULL ORDER BY w.created_at, w.session_id`)
}

// A key outlives resets, so a subagent's parent is the key's newest session at the time when the subagent began.
const selectWindow = `SELECT w.session_id, n.label, iif(n.current_session_id = w.session_id, w.session_key, NULL) AS session_key,
		(SELECT session_id FROM session_windows WHERE session_key = w.parent_session_key AND created_at <= w.created_at
			AND w.session_key LIKE '%:subagent:%' ORDER BY created_at DESC LIMIT 1) AS parent_id
	FROM session_windows w LEFT JOIN session_nodes n USING (session_key) WHERE w.session_id = ?`

const selectChildren = `SELECT session_key, session_id FROM session_windows
	WHERE parent_session_key = (SELECT session_key FROM session_windows WHERE session_id = ?) ORDER BY created_at`

// Only this table says that a run was stopped during a call.
const stoppedRuns = `session_id = ? AND CASE WHEN instr(event_json, '"session.ended"') AND json_valid(event_json)
	THEN event_json ->> 'type' = 'session.ended' AND event_json ->> '$.data.externalAbort' END ORDER BY seq`

func copyRows(query reader.Query, id string, keep reader.Keep) error {
	packed := "NULL"
	if query.Has(eventsTable, "event_zstd") {
		packed = "event_zstd"
	}
	events := `SELECT event_json, ` + packed + ` FROM transcript_events WHERE session_id = ? ORDER BY seq`
	err := query(events, []any{id}, func(row reader.Row) error {
		entry := row.Text(0)
		if entry == "" {
			// What cannot be unpacked is reported as damage, and the other entries are still read.
			entry, _ = reader.Unpack([]byte(row.Text(1)))
		}
		keep.Value(eventsTable, entry)
		return nil
	})
	if err != nil {
		return err
	}
	if err := query.Copy(keep, trajectoryTable, "run_id", stoppedRuns, id); err != nil {
		return err
	}
	if err := query(selectChildren, []any{id}, keep.Into(childRow)); err != nil {
		return err
	}
	return query(selectWindow, []any{id}, keep.Into(windowsTable))
}

func readRows(path string, rows []reader.KeptRow, out *reader.Out) {
	s := newSession(path)
	s.stopped, s.children = map[string]bool{}, map[string]string{}
	var window reader.KeptRow
	for _, row := range rows {
		switch row.Table {
		case trajectoryTable:
			s.stopped[row.Text("run_id")] = true
		case childRow:
			s.children[row.Text("session_key")] = row.Text("session_id")
		case windowsTable:
			window = row
		}
	}
	s.id, s.parent = window.Text("session_id"), window.Text("parent_id")
	for _, row := range rows {
		if row.Table != eventsTable {
			continue
		}
		if entry := row.JSON("value", out); entry.IsObject() {
			s.Record(entry, out)
		}
	}
	if out.Last != nil {
		s.enter("", out)
		out.Last.ResumeID = window.Text("session_key")
		if label := window.Text("label"); label != "" {
			out.Emit(out.Last, replay.Event{Kind: replay.About, Facts: &replay.Facts{Title: label, TitleRank: replay.TitleChosen}})
		}
	}
}
