package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

func (w *world) change(database, statement string) {
	w.t.Helper()
	query(w.t, filepath.Join(w.data, database), statement+`; SELECT 1`)
}

func TestTheCacheMendsItselfFromTheArchive(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(*world){
		"deleted": (*world).removeCache,
		"not a database": func(w *world) {
			must(w.t, os.WriteFile(filepath.Join(w.data, "cache.db"), []byte("This is no database, however long it is."), 0o600))
		},
		"cut short":           func(w *world) { must(w.t, os.Truncate(filepath.Join(w.data, "cache.db"), 40_000)) },
		"by a newer turnfold": func(w *world) { w.change("cache.db", `PRAGMA user_version = 999`) },
		"misread by older readers": func(w *world) {
			w.change("cache.db", `UPDATE versions SET stamp = 'older'; UPDATE files SET stamp = 'older'; UPDATE sessions SET own_title = 'Misread'`)
		},
		"misread and damaged": func(w *world) {
			w.change("cache.db", `UPDATE versions SET stamp = 'older'; UPDATE chunk_data SET data = x'ff00ff'`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.writeArchive(3)
			w.writeWholeChat()
			s := w.serve()
			s.post("/sessions/chat-1/star", "starred", "1")
			s.post("/sessions/chat-2/name", "name", "My own name")
			s.stop()
			must(t, os.RemoveAll(w.chats))
			before := w.contents(w.data)
			spoil(w)
			equal(t, "what is shown", w.contents(w.data), before)
			holds(t, w.ok("search", "spilledword"), "spilledword")
		})
	}
}

func TestDamagedEventsAreReadAgainWhenOpened(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.writeArchive(2)
	w.ok("index")
	must(t, os.RemoveAll(w.chats))
	w.change("cache.db", `UPDATE chunk_data SET data = x'ff00ff'`)
	s := w.serve()
	holds(t, text(s.page("/sessions/chat-0").Find("article")), "Question 3 of 0", "An answer.")
	holds(t, w.ok("search", "question"), "chat-0", "chat-1")
}

func TestOneDamagedSessionStopsNoCommand(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chats := w.writeArchive(3)
	link := w.ok("share", "chat-1", "--yes")
	must(t, os.Remove(chats[1].Path(w.chats)))
	w.ok("index")
	w.change("archive.db", `UPDATE pieces SET data = x'ff00ff' WHERE id IN (SELECT piece FROM version_pieces
		WHERE version IN (SELECT version FROM holdings JOIN chats ON chat = key WHERE id IN ('chat-1', 'chat-2')))`)
	w.change("cache.db", `UPDATE versions SET stamp = 'older'`)

	_, told, status := w.run("index")
	equal(t, "the status of index", status, 0)
	holds(t, told, "chat-1.jsonl", "damaged")
	lacks(t, told, "chat-2")
	holds(t, w.ok("export", "chat-1", "--format", "md"), "Question 3 of 1")
	w.fails("damaged", "restore", "chat-1")
	w.ok("revoke", link)
	w.ok("backup", filepath.Join(t.TempDir(), "backup"))
	w.ok("forget", "chat-1")

	// The agent still had the other one, so the archive has it whole again.
	original := fileBytes(t, chats[2].Path(w.chats))
	must(t, os.RemoveAll(w.chats))
	w.ok("restore", "chat-2")
	equal(t, "the restored file", fileBytes(t, chats[2].Path(w.chats)), original)
}
