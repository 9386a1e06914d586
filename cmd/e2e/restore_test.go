package e2e

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"turnfold/replay/formats/sample"
)

// filesIn maps the paths under a folder to their content.
func filesIn(t testing.TB, folder string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = string(fileBytes(t, filepath.Join(folder, path)))
		}
		return err
	}))
	return files
}

// writeWholeChat writes a chat with an image, a subagent, a long output in a side file, and files that no record names.
func (w *world) writeWholeChat() *sample.Chat {
	chat := sample.NewChat(sample.UUID("whole"), longAgo)
	image := sample.Object{
		"type": "image", "source": sample.Object{"type": "base64", "media_type": "image/png", "data": strings.Repeat("cGl4ZWxz", 9000)},
	}
	side := w.writeFile(filepath.Join(chat.ID, "tool-results", "b1.txt"), "the start", "spilledword")
	w.writeFile(filepath.Join(chat.ID, "tool-results", "page-1.jpg"), "unnamedword")
	w.writeFile(filepath.Join(chat.ID, "workflows", "scripts", "count.js"), "count()")
	chat.User([]sample.Object{{"type": "text", "text": "Explain promptword."}, image}).
		Think("thinkingword").Bash("make", spilledTo(side)).Answer("Done.")
	w.write(chat.Raw(sample.Object{"type": "from-the-future", "body": "unknownword"}),
		chat.Subagent("scout").User("Look.").Answer("subagentword"))
	return chat
}

func TestRestoreWritesTheSameBytesAndOverwritesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := w.writeWholeChat()
	original := filesIn(t, w.chats)
	w.ok("index")
	equal(t, "what is printed while the files are there", w.ok("restore", chat.ID), "")

	must(t, os.RemoveAll(filepath.Join(w.home, ".claude")))
	w.removeCache()
	elsewhere := filepath.Join(t.TempDir(), "new folder")
	w.ok("restore", chat.ID[:8], "--to", elsewhere)
	equal(t, "the files in the named folder", filesIn(t, elsewhere), original)

	w.writeFile(chat.ID+".jsonl", "something else")
	w.fails("another file is at", "restore", chat.ID)
	equal(t, "the files after a refusal", filesIn(t, w.chats), map[string]string{chat.ID + ".jsonl": "something else\n"})

	must(t, os.RemoveAll(w.chats))
	holds(t, w.ok("restore", chat.ID), chat.Path(w.chats))
	equal(t, "the files in the agent's folder", filesIn(t, w.chats), original)
	sessions := decoded[[]sessionJSON](w, "list", "--json")
	equal(t, "the sessions, and whether the first is archived", []any{len(sessions), sessions[0].Archived}, []any{1, false})
}

func TestRestoreFindsTheAgentsFolderOfToday(t *testing.T) {
	t.Parallel()
	old, w := newWorld(t), newWorld(t)
	chat := old.writeWholeChat()
	original := filesIn(t, old.chats)
	old.ok("index")
	old.ok("backup", w.data)
	must(t, os.RemoveAll(old.chats))
	w.ok("restore", chat.ID)
	equal(t, "the files on another machine", filesIn(t, w.chats), original)
}

func TestRestoreFromThePage(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := w.writeWholeChat()
	original := filesIn(t, w.chats)
	w.ok("index")
	must(t, os.RemoveAll(w.chats))
	s := w.serve()
	b := s.browse("/sessions/"+chat.ID, 1280)
	b.click("#archived button")
	b.awaitText("#restored", "claude --resume "+chat.ID)
	equal(t, "the files", filesIn(t, w.chats), original)
	w.write(chat.User("Resumed.").Answer("Yes."))
	b.awaitText("#turns", "Resumed.")
	b.awaitText("#restored", "claude --resume "+chat.ID)
	equal(t, "a second click", s.post("/sessions/"+chat.ID+"/restore").status, http.StatusSeeOther)
}

func TestADroppedChatIsRestoredOnlyToANamedFolder(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	content := strings.Join(sample.NewChat("s", longAgo).User("Dropped.").Answer("Done.").Lines, "\n")
	w.serve().drop("s.jsonl", content)
	w.fails("name a folder with --to", "restore", "s")
	folder := t.TempDir()
	w.ok("restore", "s", "--to", folder)
	equal(t, "the files", filesIn(t, folder), map[string]string{"s.jsonl": content})
}

func TestRestoreWritesTheFilesThatACodexForkGoesOnFrom(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	sessions := filepath.Join(w.home, ".codex", "sessions")
	write := func(name, base string) (id, path string) {
		id = sample.UUID(name)
		path = filepath.Join(sessions, "2026", "08", "25", "rollout-2026-08-25T10-00-00-"+id+".jsonl")
		content := fmt.Sprintf(`{"type":"session_meta","payload":{"id":%q,"base_instructions":{"text":%q},"history_base":{"thread_id":%q}}}
{"type":"event_msg","payload":{"type":"user_message","message":"Asked in the %s."}}
`, id, strings.Repeat("Be good. ", 5000), base, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(content), 0o600))
		return id, path
	}
	root, rootPath := write("root", "")
	fork, forkPath := write("fork", root)
	leaf, leafPath := write("fork's fork", fork)
	needed := filesIn(t, sessions)
	write("other fork", root)
	w.ok("index")

	must(t, os.RemoveAll(sessions))
	w.ok("restore", leaf)
	equal(t, "the files", filesIn(t, sessions), needed)

	archived := filepath.Join(w.home, ".codex", "archived_sessions", filepath.Base(rootPath))
	must(t, os.MkdirAll(filepath.Dir(archived), 0o700))
	must(t, os.Rename(rootPath, archived))
	must(t, os.RemoveAll(sessions))
	w.ok("index")
	equal(t, "what is written when Codex has moved the root", strings.Fields(w.ok("restore", leaf)), []string{leafPath, forkPath})

	must(t, os.RemoveAll(sessions))
	w.ok("forget", fork)
	written, told, _ := w.run("restore", leaf)
	equal(t, "what is written once the fork is forgotten", strings.Fields(written), []string{leafPath})
	holds(t, told, "It goes on from "+fork)
}

func TestAChatAndItsForkEachGetBackTheirOwnFiles(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := w.writeWholeChat()
	fork := sample.NewChat(sample.UUID("fork"), longAgo).User("Go on.").Answer("Done.")
	w.write(fork)
	must(t, os.CopyFS(filepath.Join(w.chats, fork.ID, "subagents"), os.DirFS(filepath.Join(w.chats, chat.ID, "subagents"))))
	original := filesIn(t, w.chats)
	for _, one := range []*sample.Chat{chat, fork} {
		w.ok("index")
		must(t, os.RemoveAll(filepath.Join(w.chats, one.ID)))
		must(t, os.Remove(one.Path(w.chats)))
		w.ok("restore", one.ID)
		equal(t, "the files", filesIn(t, w.chats), original)
	}
}

func TestABackupNoticesThatFilesOutsideItsFoldersAreGone(t *testing.T) {
	t.Parallel()
	old, w := newWorld(t), newWorld(t)
	old.writeArchive(1)
	old.ok("index")
	old.ok("backup", w.data)
	equal(t, "archived while the file is there", decoded[[]sessionJSON](w, "list", "--json")[0].Archived, false)
	must(t, os.RemoveAll(old.chats))
	equal(t, "archived once it is gone", decoded[[]sessionJSON](w, "list", "--json")[0].Archived, true)
}
