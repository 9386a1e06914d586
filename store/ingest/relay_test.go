package ingest_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
	"turnfold/replay/formats/sample"
	"turnfold/store"
	"turnfold/store/archive"
	"turnfold/store/search/query"
)

const drivenID = "0a1b2c3d-0000-4000-8000-000000000001"

// driven is a chat that kandev keeps as "k", and that Claude Code keeps too.
type driven struct{ *fixture }

func (d driven) exec(script string, arguments ...any) {
	formattest.Exec(d, d.path("kandev.db"), script, arguments...)
	d.put("kandev.db", "", os.O_APPEND)
}

func (d driven) turn(prompt string) {
	d.exec(sample.KandevRow, prompt, "user", "message", prompt, "{}")
	d.exec(sample.KandevRow, prompt, "agent", "message", "Did "+prompt+".", "{}")
}

func (d driven) start() {
	d.exec(sample.KandevTables + `UPDATE tasks SET is_ephemeral = 1; UPDATE task_sessions SET tokens_out = 7`)
	d.turn("one")
	d.exec(sample.KandevRow, "one", "agent", "tool_call", "", `{"tool_call_id":"c","normalized":{"kind":"subagent_task","subagent_task":{"prompt":"Look"}}}`)
	d.exec(sample.KandevRow, "one", "agent", "message", "Looked.", `{"parent_tool_call_id":"c"}`)
}

func (d driven) link()   { d.exec(`INSERT INTO executors_running VALUES ('k', ?, '{}')`, drivenID) }
func (d driven) unlink() { d.exec(`DELETE FROM executors_running`) }

func (d driven) original() {
	d.write(drivenID+".jsonl", strings.Replace(chat(drivenID, "one"), `"content":"one"`,
		`"content":"<kandev-system>Hi</kandev-system>one"`, 1))
}

func (d driven) chat(id string) archive.Chat {
	found, err := archive.Get(d.Context(), d.cache.Archive, func(t archive.Tx) (archive.Chat, error) {
		chat, _, err := t.Resolve(id)
		return chat, err
	})
	d.must(err)
	return found
}

// arrivals has the steps of each order, where an index follows each space.
var arrivals = []string{"sl o", "o sl", "slo", "s o l", "o s l", "so l", "sl u o", "s l u o", "o sl u", "sl r o", "s o r l u"}

func arrive(t *testing.T, order string) driven {
	d := driven{newFixture(t)}
	steps := map[rune]func(){'s': d.start, 'l': d.link, 'u': d.unlink, 'o': d.original, 'r': d.rebuild, ' ': d.index}
	for _, step := range order + " " {
		steps[step]()
	}
	return d
}

func TestARelayedChatAndItsOriginalAreOneSession(t *testing.T) {
	for _, order := range arrivals {
		t.Run(order, func(t *testing.T) {
			d := arrive(t, order)
			id := d.chat("k").ID
			d.same(id, d.chat(drivenID).ID)
			d.want(id + ": one")
			d.unlink()
			d.turn("two")
			d.append(drivenID+".jsonl", chat(drivenID, "two"))
			for range 2 {
				d.want(id + ": one two")
				d.same([]any{int64(20), "claude-code", replay.Quick}, []any{d.tokens(id), d.session(id).Agent, d.session(id).Surface})
				d.same([]string{"one two"}, d.earlier(id))
				d.rebuild()
			}
			d.forget(id)
			d.turn("three")
			d.want()
			d.same(0, len(read(d.fixture, func(t *store.Tx) ([]*store.Session, error) { return t.AtPath(d.path("kandev.db")) })))
		})
	}
}

func TestALateLinkKeepsTheStarAndTheName(t *testing.T) {
	d := arrive(t, "so")
	key := d.chat("k").Key
	d.must(d.cache.Write(d.Context(), func(b *store.Batch) error {
		d.must(b.Star(key, true))
		return b.Rename(key, "Mine")
	}))
	d.link()
	d.want(drivenID + ": one")
	d.same([]any{true, "Mine"}, []any{d.session(drivenID).Starred, d.session(drivenID).Title})
}

func TestForgettingCoversTheHalfThatComesLater(t *testing.T) {
	d := arrive(t, "sl")
	d.forget("k")
	d.original()
	d.want()

	d = arrive(t, "o")
	d.forget(drivenID)
	d.start()
	d.link()
	d.want()
}

func TestEachOfTheAgentsChatsUnderOneDriverKeepsItsTurns(t *testing.T) {
	const secondID = "0a1b2c3d-0000-4000-8000-000000000002"
	d := arrive(t, "sl o")
	d.exec(`UPDATE executors_running SET resume_token = ?`, secondID)
	d.turn("two")
	d.write(secondID+".jsonl", chat(secondID, "two"))
	d.want(secondID+": two", "k: one")
	d.same([]string{"one two"}, d.earlier("k"))
}

func TestAQuestionInTheRelayLeavesTheOriginalWaiting(t *testing.T) {
	d := arrive(t, "slo")
	prompt, _, _ := strings.Cut(chat(drivenID, "two"), "\n")
	d.append(drivenID+".jsonl", prompt+"\n")
	d.exec(sample.KandevRow, "two", "user", "message", "two", "{}")
	d.exec(sample.KandevRow, "two", "agent", "permission_request", "Run rm?", "{}")
	d.exec(`UPDATE task_session_turns SET completed_at = NULL WHERE id = 'two'`)
	state := func() replay.State {
		d.index()
		return d.session(d.chat("k").ID).State(time.Now())
	}
	d.same(replay.Waiting, state())
	d.exec(`UPDATE task_session_messages SET metadata = '{"status":"approved"}' WHERE type = 'permission_request'`)
	d.same(replay.CutOff, state())
}

func TestKandevIsFollowedAsItStreams(t *testing.T) {
	d := arrive(t, "s")
	d.turn("two")
	d.want("k: one two")
	d.exec(`UPDATE task_session_messages SET content = content || ' And more.' WHERE content = 'Did two.'`)
	d.index()
	d.same("prompt: two | Did two. And more. | answered", d.sketch("k")[1])
}

// holds says whether any file of the store, or anything unpacked from its archive, has the text.
func (f *fixture) holds(text string) bool {
	versions, err := archive.Get(f.Context(), f.cache.Archive, archive.Tx.Transcripts)
	f.must(err)
	var all strings.Builder
	for _, version := range versions {
		content, err := f.cache.Archive.Content(f.Context(), archive.ByID(version.ID))
		f.must(err)
		_, err = io.Copy(&all, content.From(f.Context(), 0))
		f.must(err)
	}
	paths, err := filepath.Glob(filepath.Join(f.data, "*"))
	f.must(err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		f.must(err)
		all.Write(data)
	}
	return strings.Contains(all.String(), text)
}

func TestOnlyChatColumnsAreKept(t *testing.T) {
	const token = "made-up-token"
	o := startOpenCode(t)
	o.turn("a", "first")
	o.exec(upgrade + `CREATE TABLE credential (value); INSERT INTO credential VALUES ('made-up-token');
		ALTER TABLE session ADD share_url DEFAULT 'made-up-token'; ALTER TABLE session_v2 ADD share_url DEFAULT 'made-up-token';
		ALTER TABLE part ADD api_key DEFAULT 'made-up-token'; ALTER TABLE session_message ADD api_key DEFAULT 'made-up-token';`)
	o.turnV2("b", "second")
	d := driven{o.fixture}
	d.start()
	d.exec(`CREATE TABLE secrets (value); INSERT INTO secrets VALUES (?1); INSERT INTO executors_running VALUES ('k', '', ?1);
		UPDATE tasks SET metadata = ?1; UPDATE task_sessions SET agent_profile_snapshot = ?1, metadata = ?1`, `{"env":"`+token+`"}`)
	d.want("a: first", "b: second", "k: one")
	d.same([]bool{true, true, false}, []bool{d.holds("Did one."), d.holds("Did second"), d.holds(token)})
}

func TestARecordedStateDoesNotOutliveItsSource(t *testing.T) {
	for kind, state := range map[string]replay.State{"permission_request": replay.Waiting, "thinking": replay.Running} {
		d := arrive(t, "s")
		d.exec(sample.KandevRow, "two", "user", "message", "two", "{}")
		d.exec(sample.KandevRow, "two", "agent", kind, "Run rm?", "{}")
		d.exec(`UPDATE task_session_turns SET completed_at = NULL WHERE id = 'two'; UPDATE task_sessions SET state = 'RUNNING'`)
		inState := func() []any {
			d.index()
			listed := read(d.fixture, func(t *store.Tx) ([]*store.Session, error) {
				return t.List(store.Filter{Now: time.Now(), Query: query.Query{}.With(query.State, string(state))})
			})
			return []any{d.session(d.chat("k").ID).State(time.Now()), len(listed)}
		}
		d.same([]any{state, 1}, inState())
		d.must(os.Remove(d.path("kandev.db")))
		d.same([]any{replay.CutOff, 0}, inState())
	}
}
