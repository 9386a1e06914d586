package e2e

import (
	"bytes"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func fileBytes(t testing.TB, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}

func TestUnusableDatabaseIsReportedAndKept(t *testing.T) {
	t.Parallel()
	const page = 4096
	rewrite := func(change func([]byte) []byte) func(*testing.T, string) {
		return func(t *testing.T, path string) { must(t, os.WriteFile(path, change(fileBytes(t, path)), 0o600)) }
	}
	for name, scenario := range map[string]struct {
		spoil func(*testing.T, string)
		want  string
	}{
		"not a database": {rewrite(func([]byte) []byte { return bytes.Repeat([]byte("text "), page) }), "is damaged"},
		"cut short":      {rewrite(func(b []byte) []byte { return b[:3*page+100] }), "is damaged"},
		"overwritten":    {rewrite(func(b []byte) []byte { return append(b[:page], bytes.Repeat([]byte{0xff}, len(b)-page)...) }), "is damaged"},
		"newer":          {func(t *testing.T, path string) { query(t, path, `PRAGMA user_version = 999; SELECT 1`) }, "was written by a newer turnfold"},
	} {
		for _, file := range []string{"archive.db", "shares.db"} {
			t.Run(file+" "+name, func(t *testing.T) {
				t.Parallel()
				w := newWorld(t)
				w.writeArchive(1)
				w.ok("index")
				path := filepath.Join(w.data, file)
				scenario.spoil(t, path)
				before := fileBytes(t, path)
				for _, args := range [][]string{{"index"}, {"list"}, {"--no-open", "--listen", "127.0.0.1:0"}} {
					w.fails(path+" "+scenario.want, args...)
				}
				equal(t, "the bytes are the same", bytes.Equal(fileBytes(t, path), before), true)
			})
		}
	}
}

func TestBackupWhileTheServerWrites(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chats := w.writeArchive(scaled(40))
	link := w.ok("share", "chat-0", "--yes")
	s := w.serve()
	var backups []string
	for range 4 {
		for _, chat := range chats {
			w.write(chat.User("One more question").Answer("One more answer."))
		}
		backups = append(backups, filepath.Join(t.TempDir(), "new folder"))
		w.ok("backup", backups[len(backups)-1])
	}
	w.fails("exists already", "backup", backups[0])
	s.stop()
	must(t, os.RemoveAll(w.chats))
	for _, backup := range backups {
		checkSound(t, backup)
		equal(t, "sessions", len(decoded[[]sessionJSON](w, "list", "--json", "--data", backup)), len(chats))
		w.ok("shares", "resume", "--all", "--data", backup)
		equal(t, "the link", w.serve("--data", backup).statusOfLink(link), http.StatusOK)
	}
}

func TestOnlyTheOwnerCanReadTheData(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no file modes")
	}
	w := newWorld(t)
	w.writeArchive(1)
	delete(w.env, "TURNFOLD_TOKEN")
	w.start()
	w.ok("share", "chat-0", "--yes")
	w.ok("backup", filepath.Join(w.data, "copy"))
	modes := map[string]fs.FileMode{}
	must(t, fs.WalkDir(os.DirFS(w.data), ".", func(name string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		if err == nil {
			modes[name] = info.Mode().Perm()
		}
		return err
	}))
	equal(t, "modes", modes, map[string]fs.FileMode{
		".": 0o700, "token": 0o600, "copy": 0o700, "copy/archive.db": 0o600, "copy/shares.db": 0o600, "copy/token": 0o600,
		"archive.db": 0o600, "archive.db-wal": 0o600, "archive.db-shm": 0o600, "cache.db": 0o600, "cache.db-wal": 0o600, "cache.db-shm": 0o600,
		"shares.db": 0o600, "shares.db-wal": 0o600, "shares.db-shm": 0o600,
	})
}
