package ingest_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"turnfold/replay"
	"turnfold/store"
)

func TestUnchangedFileIsNotReadAgain(t *testing.T) {
	f := newFixture(t)
	f.write("s.jsonl", chat("s", "one"))
	f.want("s: one")
	// Only a read could notice this change, which keeps the size and the time.
	f.must(os.WriteFile(f.path("s.jsonl"), []byte(chat("s", "two")), 0o600))
	f.must(os.Chtimes(f.path("s.jsonl"), f.clock, f.clock))
	f.want("s: one")
	f.restart()
	f.want("s: one")
}

func TestAppendIsReadFromItsOffset(t *testing.T) {
	f := newFixture(t)
	f.write("s.jsonl", chat("s", "one"))
	f.want("s: one")
	// A small log is read whole when it first grows.
	f.append("s.jsonl", chat("s", "two"))
	f.want("s: one two")
	edition := f.session("s").Edition
	f.restart()
	f.append("s.jsonl", chat("s", "three"))
	f.want("s: one two three")
	f.same(edition, f.session("s").Edition)
}

func TestEditBeforeAnAppendIsNoticed(t *testing.T) {
	f := newFixture(t)
	padding := strings.Repeat("\n", 8<<10)
	f.write("s.jsonl", chat("s", "first")+padding+chat("s", "one")+padding)
	f.want("s: first one")
	f.write("s.jsonl", chat("s", "first")+padding+chat("s", "two")+padding+chat("s", "three"))
	f.want("s: first two three")
	f.same([]string{"first one"}, f.earlier("s"))
}

func TestAppendsEqualACleanIndex(t *testing.T) {
	f := newFixture(t)
	var whole string
	for i := range 200 {
		whole += strings.ReplaceAll(chat("s", fmt.Sprint("p", i)), "Did", strings.Repeat("word ", 200))
	}
	// The pieces end in the middle of lines, and one holds more turns than are kept in memory.
	for size := 50; whole != ""; size *= 2 {
		size = min(size, len(whole))
		f.append("s.jsonl", whole[:size])
		whole = whole[size:]
		f.index()
		if size%3 == 0 || size == 6400 {
			f.restart()
		}
	}
	stored := func(f *fixture) []any {
		session := f.session("s")
		turns := read(f, func(v *store.Tx) ([]*replay.Turn, error) { return v.Turns(session, 0, session.AllTurns) })
		return []any{f.list(), session.Session, turns, f.played("s").Events.Log, f.problems()}
	}
	clean := indexing(t, f.root)
	clean.index()
	f.same(200, clean.session("s").Turns)
	f.same(stored(clean), stored(f))
}

func TestRewriteKeepsLostTurnsAndTheUsersMarks(t *testing.T) {
	f := newFixture(t)
	f.write("s.jsonl", chat("s", "one", "two"))
	f.index()
	session := f.session("s")
	f.must(f.cache.Write(t.Context(), func(b *store.Batch) error {
		f.must(b.Star(session.Key, true))
		return b.Rename(session.Key, "Mine")
	}))
	f.write("s.jsonl", chat("s", "one", "three", "four"))
	f.want("s: one three four")
	f.same([]string{"one two"}, f.earlier("s"))
	f.rebuild()
	f.want("s: one three four")
	f.same([]string{"one two"}, f.earlier("s"))
	f.same([]any{true, "Mine"}, []any{f.session("s").Starred, f.session("s").Title})

	f.write("s.jsonl", "\n"+chat("s", "one", "two", "three", "four"))
	f.want("s: one two three four")
	f.same([]string{}, f.earlier("s"))
	f.same([]any{true, "Mine"}, []any{f.session("s").Starred, f.session("s").Title})
}

func TestLosingAFileLosesNoTurns(t *testing.T) {
	for name, lose := range map[string]func(f *fixture){
		"deleted":        func(f *fixture) { f.must(os.Remove(f.path("a/s.jsonl"))) },
		"folder deleted": func(f *fixture) { f.must(os.RemoveAll(f.root)) },
		"folder is now a file": func(f *fixture) {
			f.must(os.RemoveAll(f.path("a")))
			f.write("a", "")
		},
		"emptied":     func(f *fixture) { f.write("a/s.jsonl", "") },
		"overwritten": func(f *fixture) { f.write("a/s.jsonl", "not a chat") },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.write("a/s.jsonl", chat("s", "one"))
			f.index()
			lose(f)
			f.want("s: one (archived)")
			f.restart()
			f.want("s: one (archived)")
			f.same([]string{"prompt: one | Did one. | answered"}, f.sketch("s"))

			f.must(os.RemoveAll(f.path("a")))
			f.write("a/s.jsonl", chat("s", "one", "two"))
			f.want("s: one two")
		})
	}
}

func TestFileCutDownToNoTurnKeepsItsPlace(t *testing.T) {
	f := newFixture(t)
	f.write("s.jsonl", chat("s", "one"))
	f.index()
	f.write("s.jsonl", `{"type":"system","subtype":"informational","isSidechain":false,"sessionId":"s","uuid":"x","content":"Hi"}`+"\n")
	f.index()
	f.same(1, len(f.list()))
	f.append("s.jsonl", chat("s", "one", "two"))
	f.want("s: one two")
}

func TestMovedFileStaysOneSession(t *testing.T) {
	f := newFixture(t)
	f.write("a/s.jsonl", chat("s", "one"))
	f.index()
	f.move("a/s.jsonl", "b/s.jsonl")
	f.want("s: one")
	f.restart()
	f.move("b", "c")
	f.append("c/s.jsonl", chat("s", "two"))
	f.want("s: one two")
	f.same(f.path("c/s.jsonl"), f.session("s").Path)
}

func TestFileCopiedAndThenDeletedStaysOneSession(t *testing.T) {
	f := newFixture(t)
	f.write("a/s.jsonl", chat("s", "one"))
	f.index()
	// A move between disks, or compressing a file, leaves both for a moment.
	f.write("b/s.jsonl", chat("s", "one"))
	f.want("s: one")
	f.must(os.Remove(f.path("a/s.jsonl")))
	f.want("s: one")
	f.append("b/s.jsonl", chat("s", "two"))
	f.want("s: one two")
}

func TestFilesThatSwapNamesStayTwoSessions(t *testing.T) {
	f := newFixture(t)
	f.write("a.jsonl", chat("a", "one"))
	f.write("b.jsonl", chat("b", "another"))
	f.index()
	f.move("a.jsonl", "c.jsonl")
	f.move("b.jsonl", "a.jsonl")
	f.move("c.jsonl", "b.jsonl")
	f.want("a: one", "b: another")
}

func TestClashingIDsGetASuffix(t *testing.T) {
	f := newFixture(t)
	f.write("a/s.jsonl", chat("s", "one"))
	f.index()
	f.write("b/s.jsonl", chat("s", "other"))
	f.want("s: one", "s~2: other")
	f.append("b/s.jsonl", chat("s", "more"))
	f.write("a/s.jsonl", "\n"+chat("s", "one"))
	f.want("s: one", "s~2: other more")
	f.must(os.Remove(f.path("a/s.jsonl")))
	f.write("c/s.jsonl", chat("s", "third"))
	f.want("s: one (archived)", "s~2: other more", "s~3: third")
}

func TestForgottenSessionStaysForgotten(t *testing.T) {
	f := newFixture(t)
	f.write("a/s.jsonl", chat("s", "secret"))
	f.write("a/s/subagents/agent-x.jsonl", subagent("x", "dig"))
	f.write("a/t.jsonl", chat("t", "kept"))
	f.index()
	f.forget("s")
	f.want("t: kept")
	f.append("a/s.jsonl", chat("s", "more"))
	f.write("a/s/subagents/agent-y.jsonl", subagent("y", "later"))
	f.want("t: kept")
	f.move("a", "b")
	f.want("t: kept")
	f.restart()
	f.append("b/s.jsonl", chat("s", "again"))
	f.want("t: kept")
	f.write("c/s.jsonl", chat("s", "unrelated"))
	f.want("s: unrelated", "t: kept")
}

func TestDroppedCopyJoinsItsSession(t *testing.T) {
	f, dropped := newFixture(t), newFixture(t)
	f.write("s.jsonl", chat("s", "one"))
	f.index()
	dropped.write("upload", chat("s", "one", "two"))
	_, err := f.indexer.Drop(t.Context(), dropped.path("upload"), dropped.path("s.jsonl"))
	f.must(err)
	f.want("s: one two")
	f.append("s.jsonl", chat("s", "two", "three"))
	f.want("s: one two three")
	f.same([]any{f.path("s.jsonl"), 0}, []any{f.session("s").Path, len(f.earlier("s"))})
}
