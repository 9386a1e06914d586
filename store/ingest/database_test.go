package ingest_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnfold/replay/formats"
	"turnfold/store/archive"
)

// openCode writes to a database as OpenCode does.
type openCode struct {
	*fixture
	db *sql.DB
	// now is in Unix milliseconds.
	now int64
}

func startOpenCode(t *testing.T) *openCode {
	o := &openCode{fixture: newFixture(t), now: 1_770_000_000_000}
	var err error
	o.db, err = sql.Open("sqlite", o.path("opencode.db"))
	o.must(err)
	t.Cleanup(func() { o.must(o.db.Close()) })
	o.exec(`PRAGMA journal_mode = WAL;
		CREATE TABLE session (id TEXT PRIMARY KEY, parent_id TEXT, slug TEXT, directory TEXT, title TEXT, revert TEXT, time_updated INTEGER);
		CREATE TABLE message (id TEXT PRIMARY KEY, session_id TEXT, time_created INTEGER, time_updated INTEGER, data TEXT);
		CREATE TABLE part (id TEXT PRIMARY KEY, message_id TEXT, time_updated INTEGER, data TEXT)`)
	return o
}

func (o *openCode) exec(query string, args ...any) {
	o.Helper()
	_, err := o.db.Exec(query, args...)
	o.must(err)
}

func (o *openCode) say(session, role, text string) {
	o.now++
	o.exec(`INSERT INTO message VALUES (?1, ?2, ?3, ?3, ?4); INSERT INTO part VALUES (?1, ?1, ?3, ?5)`, text, session, o.now,
		fmt.Sprintf(`{"role":%q,"time":{"created":%d},"finish":"stop","tokens":{"output":10}}`, role, o.now),
		fmt.Sprintf(`{"type":"text","text":%q}`, text))
}

func (o *openCode) turn(session, prompt string) {
	o.exec(`INSERT INTO session (id, time_updated) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET time_updated = ?2`, session, o.now)
	o.say(session, "user", prompt)
	o.say(session, "assistant", "Did "+prompt)
}

func (o *openCode) files() map[string]string {
	paths, err := filepath.Glob(o.path("*"))
	o.must(err)
	files := map[string]string{}
	for _, path := range paths {
		info, err := os.Stat(path)
		o.must(err)
		files[filepath.Base(path)] = fmt.Sprint(info.Size(), info.ModTime())
	}
	return files
}

func TestWatchingNoticesAWriteToTheJournalAlone(t *testing.T) {
	o := startOpenCode(t)
	o.indexer.Roots = []string{o.path("opencode.db")}
	o.turn("a", "one")
	o.run()
	o.await("a: one")
	before := o.files()["opencode.db"]
	o.turn("a", "two")
	o.await("a: one two")
	o.same(before, o.files()["opencode.db"])
}

func TestOnlyChangedSessionsOfADatabaseAreRead(t *testing.T) {
	o := startOpenCode(t)
	o.turn("old", "zero")
	o.now += (72 * time.Hour).Milliseconds()
	o.turn("a", "one")
	o.turn("b", "two")
	o.want("a: one", "b: two", "old: zero")
	revisions := func() []int64 { return []int64{o.session("old").Revision, o.session("a").Revision} }
	before := revisions()

	o.restart()
	o.exec(`UPDATE part SET data = '{"type":"text","text":"Streamed."}', time_updated = time_updated + 1 WHERE id = 'Did two'`)
	o.want("a: one", "b: two", "old: zero")
	o.same([]string{"prompt: two | Streamed. | answered"}, o.sketch("b"))
	o.same(before, revisions())

	o.say("old", "user", "back")
	o.want("a: one", "b: two", "old: zero back")
}

func TestSessionsThatLeaveADatabase(t *testing.T) {
	o := startOpenCode(t)
	o.turn("deleted", "one")
	o.turn("forgotten", "two")
	o.turn("kept", "three")
	o.index()
	o.forget("forgotten")
	o.exec(`DELETE FROM session WHERE id = 'deleted'`)
	o.turn("forgotten", "more")
	o.want("deleted: one (archived)", "kept: three")
	o.exec(`DELETE FROM session`)
	o.want("deleted: one (archived)", "kept: three (archived)")
}

func TestSubagentsInADatabaseAreTotalledAtTheTop(t *testing.T) {
	o := startOpenCode(t)
	o.turn("top", "one")
	o.turn("child", "two")
	o.turn("grandchild", "three")
	o.exec(`UPDATE session SET parent_id = CASE id WHEN 'child' THEN 'top' WHEN 'grandchild' THEN 'child' END`)
	o.want("top: one")
	o.turn("top", "four")
	o.want("top: one four")
	o.same(int64(40), o.tokens("top"))
}

func TestDamagedRowCostsOnlyItself(t *testing.T) {
	o := startOpenCode(t)
	o.turn("a", "one")
	o.turn("a", "two")
	o.exec(`UPDATE part SET data = '{"type":' WHERE id = 'Did one'`)
	o.want("a: one two")
	o.same(1, o.session("a").Damaged)
}

func TestReadingADatabaseChangesNoFile(t *testing.T) {
	o := startOpenCode(t)
	o.turn("a", "one")
	before := o.files()
	o.want("a: one")
	o.same(before, o.files())

	o.turn("a", "two")
	o.must(o.db.Close())
	before = o.files()
	o.want("a: one two")
	o.same(before, o.files())
	o.same(1, len(before))
}

func TestAnotherProgramsDatabaseIsRefused(t *testing.T) {
	o := startOpenCode(t)
	o.exec(`DROP TABLE part`)
	o.want()
	o.same(map[string]string{"opencode.db": formats.ErrNotTranscript.Error()}, o.problems())
}

func TestUndoingInADatabaseLeavesOneSession(t *testing.T) {
	o := startOpenCode(t)
	o.turn("a", "one")
	var undone []string
	for i := range 3 {
		prompt := fmt.Sprint("try", i)
		o.turn("a", prompt)
		o.want("a: one " + prompt)
		o.exec(`DELETE FROM message WHERE id IN (?1, 'Did ' || ?1)`, prompt)
		undone = append([]string{"one " + prompt}, undone...)
	}
	o.turn("a", "last")
	o.want("a: one last")
	o.same(undone, o.earlier("a"))
	o.rebuild()
	o.same(undone, o.earlier("a"))
}

func TestUncommittedRowsAreNeverRead(t *testing.T) {
	o := startOpenCode(t)
	o.db.SetMaxOpenConns(1)
	o.turn("a", "one")
	// With so small a cache, the transaction spills into the database's own file.
	o.exec(`PRAGMA journal_mode = DELETE; PRAGMA cache_size = 1; BEGIN`)
	for i := range 300 {
		o.turn("uncommitted", fmt.Sprint(strings.Repeat("long ", 100), i))
	}
	o.index()
	o.exec(`ROLLBACK`)
	o.want("a: one")
}

func TestAJournalWithoutItsIndexIsReadWithoutWriting(t *testing.T) {
	o, copied := startOpenCode(t), &openCode{fixture: newFixture(t)}
	o.turn("a", "one")
	for _, name := range []string{"opencode.db", "opencode.db-wal"} {
		content, err := os.ReadFile(o.path(name))
		o.must(err)
		copied.write(name, string(content))
	}
	before := copied.files()
	copied.want("a: one")
	copied.same(before, copied.files())
}

func TestADatabasesOtherTablesAreNotCopied(t *testing.T) {
	o := startOpenCode(t)
	o.exec(`CREATE TABLE account (token TEXT); INSERT INTO account VALUES ('made-up-token')`)
	o.turn("a", "one")
	o.index()
	content, err := o.cache.Archive.Content(o.Context(), archive.ByID(o.session("a").Version))
	o.must(err)
	rows, err := io.ReadAll(content.From(o.Context(), 0))
	o.must(err)
	o.same([]bool{true, false}, []bool{bytes.Contains(rows, []byte("Did one")), bytes.Contains(rows, []byte("made-up-token"))})
}
