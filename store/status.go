package store

import (
	"database/sql"
	"fmt"
	"time"

	"turnfold/replay"
	"turnfold/store/archive"
	"turnfold/store/db"
)

// activity is what the agent's process says of a row of sessions, or is empty. A subagent ends with its parent's process.
const activity = `coalesce((SELECT activity FROM statuses
	WHERE statuses.own_id = coalesce(parent_id, sessions.own_id) AND statuses.agent = sessions.agent AND statuses.machine = sessions.machine
	AND until >= own_updated AND (parent_id IS NULL OR activity IN ('gone', 'away'))), ` + blockedInRelay + `, '')`

// stateAfter is replay.Session.State for a row of sessions, given the time after which a record keeps it live.
func stateAfter(liveFrom string) string {
	return `iif(archived, final_state, CASE ` + activity + stateByActivity +
		` ELSE iif(updated > ` + liveFrom + `, live_state, quiet_state) END)`
}

// stateByActivity is the cases in which the agent's word wins over the clock.
// They are found by asking Session.State, which alone has the rule.
var stateByActivity = func() (cases string) {
	for _, said := range []replay.Activity{replay.Busy, replay.Blocked, replay.Idle, replay.Gone, replay.Away} {
		stateOf := func(live, quiet replay.State) replay.State {
			session := replay.Session{Head: replay.Head{Activity: said}, Summary: replay.Summary{LiveState: live, QuietState: quiet}}
			return session.State(time.Time{})
		}
		column := string(stateOf("live_state", "quiet_state"))
		for _, recorded := range []replay.State{replay.Waiting, replay.Running} {
			column = fmt.Sprintf("replace(%s, '%s', '%s')", column, recorded, stateOf(recorded, recorded))
		}
		cases += fmt.Sprintf(" WHEN '%s' THEN %s", said, column)
	}
	return cases
}()

// AgentID is a session as its agent names it.
type AgentID struct{ Agent, ID string }

// Status is what an agent's process says of a session.
type Status struct {
	Activity replay.Activity
	// Until is the time of the newest record that it holds for, in Unix milliseconds.
	Until int64
}

// Statuses returns a machine's as they were last saved.
func (t *Tx) Statuses(machine archive.Machine) (map[AgentID]Status, error) {
	statuses := map[AgentID]Status{}
	const query = `SELECT agent, own_id, activity, until FROM statuses WHERE machine = ?`
	err := t.SQL.Each(query, db.Args(string(machine)), func(rows *sql.Rows) error {
		var id AgentID
		var status Status
		err := rows.Scan(&id.Agent, &id.ID, &status.Activity, &status.Until)
		statuses[id] = status
		return err
	})
	return statuses, err
}

// RunningOn lists a machine's sessions that count as running at now.
func (t *Tx) RunningOn(machine archive.Machine, now time.Time) ([]AgentID, error) {
	query := `SELECT agent, own_id FROM sessions WHERE machine <> '' AND machine = ?1 AND parent_id IS NULL AND ` + stateAfter("?2") + ` = ?3`
	return db.Collect(t.SQL, query, db.Args(string(machine), now.Add(-replay.LiveFor).UnixMilli(), string(replay.Running)),
		func(rows *sql.Rows, id *AgentID) error { return rows.Scan(&id.Agent, &id.ID) })
}

// SaveStatus sets a session's status, or removes it if it is the zero one. Open pages draw its last turn again.
func (b *Batch) SaveStatus(machine archive.Machine, id AgentID, status Status) (err error) {
	if status == (Status{}) {
		err = b.SQL.Exec(`DELETE FROM statuses WHERE own_id = ? AND agent = ? AND machine = ?`, id.ID, id.Agent, string(machine))
	} else {
		err = b.SQL.Exec(`REPLACE INTO statuses VALUES (?, ?, ?, ?, ?)`, id.Agent, id.ID, string(machine), string(status.Activity), status.Until)
	}
	if err != nil {
		return err
	}
	const touch = `UPDATE sessions SET revision = ?1 WHERE (own_id = ?2 OR parent_id = ?2) AND agent = ?3 AND machine = ?4 RETURNING key`
	keys, err := db.Collect(b.SQL, touch, db.Args(b.revision, id.ID, id.Agent, string(machine)), db.ScanOne[int64])
	if err != nil {
		return err
	}
	for _, key := range keys {
		err := b.SQL.Exec(`UPDATE turns SET revision = ?1 WHERE id = (SELECT max(id) FROM turns
			WHERE id >= ?2 << 32 AND id < (?2 + 1) << 32 AND state <> 'local' AND NOT abandoned)`, b.revision, key)
		if err != nil {
			return err
		}
	}
	return nil
}
