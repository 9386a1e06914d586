package ingest_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"turnfold/replay/formats"
	"turnfold/replay/formats/formattest"
)

// upgrade adds the tables of OpenCode 2, and copies the sessions as it does.
const upgrade = `
CREATE TABLE session_v2 AS SELECT * FROM session;
CREATE TABLE session_part (message_id, session_id, ordinal, time_updated, data);
CREATE TABLE session_message AS SELECT m.id, session_id, m.data ->> 'role' AS type, time_created AS seq, time_created, m.time_updated,
	json_set(m.data, '$.text', p.data ->> 'text', '$.content', json_array(json(p.data))) AS data FROM message m JOIN part p ON message_id = m.id;`

func (o *openCode) turnV2(session, prompt string) {
	o.exec(`DELETE FROM session_v2 WHERE id = ?1; INSERT INTO session_v2 (id, time_updated) VALUES (?1, ?2)`, session, o.now+1)
	for _, role := range []string{"user", "assistant"} {
		o.now++
		const data = `{"time":{"created":%d},"text":%q,"content":[{"type":"text","text":"Did %[2]s"}],"finish":"stop","tokens":{"output":10}}`
		o.exec(`INSERT INTO session_message (id, session_id, type, seq, time_created, time_updated, data) VALUES (?1, ?2, ?3, ?4, ?4, ?4, ?5)`,
			role+prompt, session, role, o.now, fmt.Sprintf(data, o.now, prompt))
	}
}

func TestAnUpgradedDatabaseHasEachSessionOnce(t *testing.T) {
	o := startOpenCode(t)
	o.turn("deleted", "zero")
	o.turn("continued", "one")
	o.turn("left", "two")
	o.index()
	o.exec(`DELETE FROM session WHERE id = 'deleted';` + upgrade)
	o.turnV2("continued", "more")
	o.turnV2("new", "three")
	for range 2 {
		o.want("continued: one more", "deleted: zero (archived)", "left: two", "new: three")
		o.same([]any{int64(20), 0, 0}, []any{o.tokens("continued"), len(o.earlier("continued")), len(o.problems())})
		o.rebuild()
	}
}

func TestNewChatTablesAreNamed(t *testing.T) {
	o := startOpenCode(t)
	o.turn("a", "one")
	o.exec(`CREATE TABLE session_v3 (id, title); CREATE TABLE auth_sessions (token); CREATE TABLE event (data);
		INSERT INTO auth_sessions VALUES (1); INSERT INTO event VALUES (1)`)
	o.want("a: one")
	o.same(map[string]string{}, o.problems())
	o.exec(`INSERT INTO session_v3 VALUES ('b', 'New')`)
	o.turn("a", "two")
	o.want("a: one two")
	o.same(map[string]string{"opencode.db": formats.ErrNewTables.Error() + ": session_v3"}, o.problems())
}

func TestAFileWhoseMessagesGiveNoTurnIsNamed(t *testing.T) {
	f := newFixture(t)
	f.write("a.jsonl", `{"type":"session.start","data":{"sessionId":"s"}}`+"\n")
	f.want()
	f.same(map[string]string{}, f.problems())
	f.append("a.jsonl", `{"type":"user.message","data":{"words":"Fix it"}}`+"\n"+`{"type":"assistant.message","data":{"words":"It works"}}`+"\n")
	f.want()
	f.same(map[string]string{"a.jsonl": formats.ErrNoTurns.Error()}, f.problems())
}

func TestADatabasesSpilledOutputMayComeLateAndGo(t *testing.T) {
	o := startOpenCode(t)
	o.turn("a", "one")
	o.exec(`INSERT INTO part VALUES ('call', 'Did one', 1, ?)`,
		`{"type":"tool","tool":"bash","state":{"status":"completed","output":"start","metadata":{"truncated":true,"outputPath":"/o/tool-output/t1"}}}`)
	output := func() string {
		o.index()
		return strings.TrimSpace(formattest.Calls(o.played("a"))[0].Text)
	}
	o.same("start", output())
	o.write("tool-output/t1", "start and end")
	o.same("start and end", output())
	o.must(os.Remove(o.path("tool-output/t1")))
	o.turn("a", "two")
	o.same("start and end", output())
	o.rebuild()
	o.same("start and end", output())
}

func TestChatsThatMovedToAnotherTableAreNamed(t *testing.T) {
	for table, change := range map[string]string{
		"entry":      `CREATE TABLE entry AS SELECT *, 1 AS added FROM message; DELETE FROM message`,
		"message_v3": `ALTER TABLE message RENAME TO message_v3`,
	} {
		o := startOpenCode(t)
		o.turn("a", "one")
		o.exec(change)
		o.index()
		o.same(map[string]string{"opencode.db": formats.ErrNewTables.Error() + ": " + table}, o.problems())
	}
}
