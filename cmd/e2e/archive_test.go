package e2e

import (
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"turnfold/replay/formats/sample"
)

// writeArchive writes the sessions chat-0, chat-1 and so on, every fourth with a subagent.
func (w *world) writeArchive(sessions int) []*sample.Chat {
	chats := make([]*sample.Chat, sessions)
	for i := range chats {
		chats[i] = sample.NewChat(fmt.Sprint("chat-", i), longAgo.Add(time.Duration(i)*time.Hour))
		for turn := range 4 {
			chats[i].User(fmt.Sprintf("Question %d of %d", turn, i)).
				Bash("make", strings.Repeat(sample.UUID(fmt.Sprint(i, turn))+"\n", 10)).Answer("An **answer**.")
		}
		if w.write(chats[i]); i%4 == 0 {
			w.write(chats[i].Subagent(fmt.Sprint("scout", i)).User("Look around.").Answer("Nothing here."))
		}
	}
	return chats
}

// contents is what the commands show of a data folder.
func (w *world) contents(data string) (shown []string) {
	w.t.Helper()
	for _, command := range []string{
		"list --json", "usage --json", "search --json --limit 1000 question", "export chat-0 --format json --no-redact --at 2030-01-01T00:00:00Z",
	} {
		shown = append(shown, ofHistory.ReplaceAllString(w.ok(append(strings.Fields(command), "--data", data)...), ""))
	}
	return shown
}

// ofHistory matches what depends on a store's past: where it was last served, and what came after its first run.
var ofHistory = regexp.MustCompile(`127\.0\.0\.1:\d+|"unread": \w+`)

// checkSameAsClean fails unless the store is sound, and shows what a new one would.
func (w *world) checkSameAsClean() {
	w.t.Helper()
	equal(w.t, "the store against a clean index", w.contents(w.data), w.contents(w.t.TempDir()))
	checkSound(w.t, w.data)
}

func checkSound(t testing.TB, data string) {
	t.Helper()
	for _, name := range []string{"archive.db", "cache.db", "shares.db"} {
		equal(t, "the integrity of "+name, query(t, filepath.Join(data, name), `PRAGMA integrity_check`), "ok")
	}
}

// query runs SQL on a database, and returns the first value that it gives.
func query(t testing.TB, path, statement string) (value string) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	must(t, err)
	defer db.Close()
	must(t, db.QueryRow(statement).Scan(&value))
	return value
}

// pathOfLink is the part of a printed link that any server on its data folder serves.
func pathOfLink(link string) string {
	_, token, _ := strings.Cut(strings.TrimSpace(link), "/s/")
	return "/s/" + token
}

func (s *server) statusOfLink(link string) int {
	s.t.Helper()
	return s.send(http.MethodGet, pathOfLink(link), nil).status
}

func (w *world) removeCache() {
	w.t.Helper()
	for _, suffix := range []string{"", "-wal", "-shm"} {
		must(w.t, os.RemoveAll(filepath.Join(w.data, "cache.db"+suffix)))
	}
}

// spilledTo is what Claude Code records of an output that it saved in a side file.
func spilledTo(path string) string {
	return "<persisted-output>\nOutput too large (90KB). Full output saved to: " + path +
		"\n\nPreview (first 2KB):\nthe start\n...\n</persisted-output>"
}

// The release with schema 2 wrote it, so it must never be made again. It holds a data
// folder, a backup of that, two of the transcripts, and the links and tokens that were printed.
const schema2 = "testdata/schema-2.zip"
