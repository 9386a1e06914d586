//go:build unix

package e2e

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"turnfold/replay/formats/formattest"
	"turnfold/replay/formats/sample"
)

func chatAbout(name string) *sample.Chat {
	return sample.NewChat(sample.UUID(name), longAgo).User(name).Answer("Done with " + name + ".")
}

func wantLittle(t *testing.T, what string, sent []byte) {
	t.Helper()
	if len(sent) > 30<<10 {
		t.Errorf("%s took %d bytes", what, len(sent))
	}
}

func TestFedSessionsCarryTheirMachine(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	box := w.newMachine("devbox")
	w.write(chatAbout("home"))
	box.write(chatAbout("away"))
	w.add(box)
	w.wantRows("home 1", "devbox: away 1")
	equal(t, "machine:devbox", w.rows("machine:devbox"), []string{"devbox: away 1"})
	equal(t, "all but it", w.rows("--query", "-machine:devbox"), []string{"home 1"})
	equal(t, "one project on both", len(w.rows("project:voice-memos")), 2)
	equal(t, "a hit's machine", decoded[[]sessionJSON](w, "search", "--json", "away")[0].Machine, "devbox")
	holds(t, w.ok("list"), "voice-memos on devbox")
	holds(t, w.ok("usage", "--by", "machine"), "devbox")
	if _, err := os.Stat(box.data); err == nil {
		t.Error("the feed made a data folder")
	}
}

func TestOnlyWhatHasChangedIsSent(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	box := w.newMachine("devbox")
	log := chatAbout("log").User("More.").Bash("make", noise(1))
	document := sample.Object{"sessionId": "doc", "projectHash": "p", "startTime": longAgo}
	messages := []sample.Object{{"id": "1", "type": "user", "content": "document"}, {"id": "2", "type": "gemini", "content": noise(2)}}
	rewrite := func(updated string) {
		document["lastUpdated"], document["messages"] = updated, messages
		encoded, err := json.Marshal(document)
		must(t, err)
		path := filepath.Join(box.home, ".gemini", "tmp", "p", "chats", "session-1.json")
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, append([]byte(`{"sessionId":"doc","projectHash":"p","kind":"main",`), encoded[1:]...), 0o600))
	}
	box.write(log)
	rewrite("2026")
	w.add(box)
	box.sent()

	box.write(log.Answer("Made."))
	messages = append(messages, sample.Object{"id": "3", "type": "user", "content": "again"})
	rewrite("2026-08-25T10:00:00Z")
	w.ok("index")
	wantLittle(t, "an append and a rewrite", box.sent())
	w.wantRows("devbox: log 2", "devbox: document 2")

	w.removeCache()
	must(t, os.Remove(log.Path(box.chats)))
	w.ok("index")
	wantLittle(t, "a deleted cache", box.sent())
	w.wantRows("devbox: log 2 archived", "devbox: document 2")
}

func TestOnlyADatabasesChatRowsAreSent(t *testing.T) {
	t.Parallel()
	const planted = "made-up-token-7f3a9c"
	w := newWorld(t)
	box := w.newMachine("devbox")
	path := filepath.Join(box.home, ".local", "share", "opencode", "opencode.db")
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	agent, err := sql.Open("sqlite", path)
	must(t, err)
	defer agent.Close()
	run := func(statements string, args ...any) {
		_, err := agent.Exec(statements, args...)
		must(t, err)
	}
	run(`PRAGMA journal_mode = WAL; CREATE TABLE account (token TEXT); INSERT INTO account VALUES (?);
		CREATE TABLE session (id TEXT PRIMARY KEY, parent_id TEXT, slug TEXT, directory TEXT, title TEXT, revert TEXT, time_updated INTEGER);
		CREATE TABLE message (id TEXT PRIMARY KEY, session_id TEXT, time_created INTEGER, time_updated INTEGER, data TEXT);
		CREATE TABLE part (id TEXT PRIMARY KEY, message_id TEXT, time_updated INTEGER, data TEXT)`, planted)
	now := longAgo.UnixMilli()
	turn := func(session, answer string) {
		for _, said := range [][2]string{{"user", session}, {"assistant", answer}} {
			now++
			run(`REPLACE INTO session (id, time_updated) VALUES (?1, ?2); INSERT INTO message VALUES (?2, ?1, ?2, ?2, ?3); INSERT INTO part VALUES (?2, ?2, ?2, ?4)`,
				session, now, fmt.Sprintf(`{"role":%q,"time":{"created":%d},"finish":"stop"}`, said[0], now), fmt.Sprintf(`{"type":"text","text":%q}`, said[1]))
		}
	}
	turn("growing", noise(1))
	turn("resting", noise(2))
	turn("deleted", "Soon gone.")
	turn("unwanted", "Not for keeping.")
	box.writeFile("credentials.json", `{"token":"`+planted+`"}`)
	w.add(box)
	_, stream, _ := bytes.Cut(box.sent(), zstdMagic)
	decoder, err := zstd.NewReader(io.MultiReader(bytes.NewReader(zstdMagic), bytes.NewReader(stream)))
	must(t, err)
	defer decoder.Close()
	wire, _ := io.ReadAll(decoder) // the stream has no end
	holds(t, string(wire), "Soon gone.")
	lacks(t, string(wire), planted)
	w.checkSameAs(box)

	w.ok("forget", "unwanted")
	turn("growing", "A little more.")
	turn("unwanted", "Nor this.")
	run(`DELETE FROM session WHERE id = 'deleted'`)
	w.ok("index")
	wantLittle(t, "a new turn", box.sent())
	w.wantRows("devbox: growing 2", "devbox: resting 1", "devbox: deleted 1 archived")
	lacks(t, w.storedAnywhere(), planted, "Not for keeping.", "Nor this.")
}

func TestAFedChatGoesOnInASecondFile(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	box := w.newMachine("devbox")
	for n := range rollouts {
		box.writeRollout(n)
	}
	w.add(box)
	w.wantThread()
}

func TestASideFileThatComesLateIsFed(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	box := w.newMachine("devbox")
	side := func(name string) string { return spilledTo(filepath.Join(box.chats, "s/tool-results", name)) }
	box.write(sample.NewChat("s", longAgo).User("Spill.").Bash("make", side("a.txt")).Bash("make", side("b.txt")).Answer("Spilled."))
	w.add(box)
	box.writeFile("s/tool-results/a.txt", "It came while nothing listened.")
	s := w.serve()
	s.awaitPage("/sessions/s/export?format=json", "body", "It came while nothing listened.")
	box.writeFile("s/tool-results/b.txt", "It came live.")
	s.awaitPage("/sessions/s/export?format=json", "body", "It came live.")
}

func TestFedSessionsAreKeptForgottenAndRestored(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	box := w.newMachine("devbox")
	kept, unwanted := chatAbout("kept"), chatAbout("unwanted")
	side := box.writeFile(kept.ID+"/tool-results/big.txt", "All of the output.")
	box.write(kept.User("Spill.").Bash("make", spilledTo(side)).Answer("Spilled."), unwanted)
	original := fileBytes(t, kept.Path(box.chats))
	w.add(box)

	// It is longer than a slice, none of which is kept.
	w.ok("forget", unwanted.ID)
	box.write(unwanted.User("A secret plan.").Raw(sample.Object{"type": "file-history-snapshot", "snapshot": strings.Repeat("long ", 1<<20)}))
	must(t, os.Remove(kept.Path(box.chats)))
	must(t, os.Remove(side))
	w.ok("index")
	w.wantRows("devbox: kept 2 archived")
	lacks(t, w.storedAnywhere(), "Done with unwanted", "A secret plan.")

	holds(t, w.ok("restore", kept.ID), "devbox:"+side)
	equal(t, "the file on its machine", fileBytes(t, kept.Path(box.chats)), original)
	equal(t, "the side file", string(fileBytes(t, side)), "All of the output.\n")
	equal(t, "a second restore writes", w.ok("restore", kept.ID), "")
	equal(t, "the files here", w.source(filepath.Dir(w.chats)).Sessions, 0)

	box.goAway()
	w.fails("cannot be reached (No route to host); turnfold restore --to", "restore", kept.ID)
	folder := t.TempDir()
	w.ok("restore", kept.ID, "--to", folder)
	equal(t, "the file here", fileBytes(t, kept.Path(folder)), original)

	before, backup := w.exports(), filepath.Join(t.TempDir(), "backup")
	w.ok("backup", backup)
	w.env["TURNFOLD_DATA"] = backup
	_, said, status := w.run("index")
	equal(t, "index with a machine away", status, 0)
	holds(t, said, "devbox: No route to host")
	equal(t, "the backup's sessions", w.exports(), before)
	holds(t, before[kept.ID], "All of the output.")
	away := w.source("devbox")
	equal(t, "the machine", fmt.Sprint(away.State, away.Sessions, away.LastContact != nil, away.Problems), "away1 true [{ No route to host}]")
}

func TestACursorChatIsFedAsWhatItGains(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	box := w.newMachine("devbox")
	cursor := formattest.Editors[slices.IndexFunc(formattest.Editors, func(e formattest.Editor) bool { return e.Name == "Cursor" })]
	path := filepath.Join(box.editorFolder(cursor), "globalStorage", "state.vscdb")
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	var listed []string
	say := func(kind int, text string) {
		id := fmt.Sprint(len(listed))
		listed = append(listed, `{"bubbleId":"`+id+`"}`)
		formattest.Exec(t, path, formattest.CursorTables+`INSERT INTO cursorDiskKV VALUES ('bubbleId:c:' || ?1, ?2), ('composerData:c', ?3)`, id,
			fmt.Sprintf(`{"bubbleId":%q,"type":%d,"text":%q}`, id, kind, text), `{"fullConversationHeadersOnly":[`+strings.Join(listed, ",")+`]}`)
	}
	archived, err := sql.Open("sqlite", filepath.Join(w.data, "archive.db"))
	must(t, err)
	defer archived.Close()
	say(1, "cursor")
	say(2, noise(1))
	w.add(box)
	var stamp string
	must(t, archived.QueryRow(`SELECT stamp FROM sources`).Scan(&stamp))
	box.sent()

	say(1, "Again.")
	w.ok("index")
	wantLittle(t, "a new message", box.sent())
	w.wantRows("devbox: cursor 2")
	var versions int
	must(t, archived.QueryRow(`SELECT count(*) FROM versions`).Scan(&versions))
	equal(t, "versions", versions, 1)

	// A cut can leave the stamp behind the archive.
	_, err = archived.Exec(`UPDATE sources SET stamp = ?`, stamp)
	must(t, err)
	say(1, "Once more.")
	w.ok("index")
	w.wantRows("devbox: cursor 3")
}

func TestAMachineFeedsTheChatsThatAreKeptInItsProjects(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	box := w.newMachine("devbox")
	project := filepath.Join(box.home, "shop")
	box.workIn(project)
	formattest.WriteIn(t, project, aiderHistory, aiderRun("10", "Firstword"))
	formattest.WriteIn(t, box.home, "unknown/"+aiderHistory, aiderRun("10", "Strangeword"))
	w.add(box)
	equal(t, "Aider's sessions", w.rows("agent:aider"), []string{"devbox: Firstword 1"})

	formattest.WriteIn(t, project, aiderHistory, aiderRun("10", "Firstword"), aiderRun("11", "Secondword"))
	w.ok("index")
	equal(t, "after another run", w.rows("agent:aider"), []string{"devbox: Firstword 1", "devbox: Secondword 1"})
}
