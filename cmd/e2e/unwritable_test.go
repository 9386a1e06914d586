//go:build unix

package e2e

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// readOnly makes the data folder read-only for child processes, until its result is called.
func (w *world) readOnly() (undo func()) {
	// Root ignores modes, so its children become another user.
	if os.Geteuid() == 0 {
		w.env[childUser] = "65534"
	}
	setModes := func(root string, mode fs.FileMode) {
		must(w.t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, mode) }))
	}
	setModes(filepath.Dir(w.home), 0o755)
	setModes(w.data, 0o555)
	undo = func() { setModes(w.data, 0o777) }
	w.t.Cleanup(undo)
	return undo
}

func TestStoredSessionsStayReadableWhenNothingCanBeWritten(t *testing.T) {
	t.Parallel()
	for name, scenario := range map[string]struct {
		block  func(*world)
		advice string
	}{
		"a full disk":        {func(w *world) { w.env[childFileLimit] = "0" }, "full"},
		"a read-only folder": {func(w *world) { w.readOnly() }, "check its permissions"},
	} {
		for _, state := range []string{"closed", "crashed"} {
			t.Run(name+", "+state, func(t *testing.T) {
				t.Parallel()
				w := newWorld(t)
				chat := w.writeArchive(2)[0]
				var link string
				if state == "closed" {
					link = w.ok("share", "chat-0", "--yes")
				} else {
					link = w.crashAfterSharing()
				}
				w.write(chat.User("A question that cannot be stored").Answer("No."))
				scenario.block(w)

				c := w.child()
				for want, args := range map[string][]string{"chat-1": {"list"}, "Question 3 of 0": {"export", "chat-0", "--format", "md"}} {
					o, _ := c.run(args...)
					equal(t, "the status of "+args[0], o.Status, 0)
					holds(t, o.Out, want)
					holds(t, o.Errs, "showing what was stored before", scenario.advice)
				}
				for _, args := range [][]string{{"index"}, {"share", "chat-0", "--yes"}} {
					o, _ := c.run(args...)
					equal(t, "the status and output of "+args[0], outcome{Status: o.Status, Out: o.Out}, outcome{Status: 1})
					holds(t, o.Errs, w.data, scenario.advice)
				}

				s := w.spawn(os.Interrupt)
				equal(t, "turns", s.page("/sessions/chat-0").Find("article").Length(), 4)
				equal(t, "the link", s.statusOfLink(link), http.StatusOK)
				eventually(t, "the list tells of the failure", func() bool { return strings.Contains(text(s.page("/").Selection), scenario.advice) })

				revoked, _ := c.run("revoke", link)
				if name == "a full disk" {
					equal(t, "revoking, and the link", []int{revoked.Status, s.statusOfLink(link)}, []int{0, http.StatusNotFound})
				} else {
					equal(t, "the status of revoke", revoked.Status, 1)
					holds(t, revoked.Errs, w.data, scenario.advice)
				}

				delete(w.env, "TURNFOLD_TOKEN")
				s = w.spawn(os.Interrupt)
				eventually(t, "a server with no token says so", func() bool { return strings.Contains(s.errs.String(), "only until turnfold stops") })
			})
		}
	}
}

// crashAfterSharing leaves a link and its sessions in the write-ahead logs alone.
func (w *world) crashAfterSharing() (link string) {
	var out output
	holder := w.command("program", "--no-open", "--listen", "127.0.0.1:0")
	holder.Stdout = &out
	must(w.t, holder.Start())
	eventually(w.t, "the server starts", func() bool { return out.String() != "" })
	link = w.ok("share", "chat-0", "--yes")
	must(w.t, holder.Process.Kill())
	_ = holder.Wait()
	return link
}

func TestServerRecoversOnceItCanWrite(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.writeArchive(1)
	link := w.ok("share", "chat-0", "--yes")
	undo := w.readOnly()
	s := w.spawn(os.Interrupt)
	equal(t, "the link", s.statusOfLink(link), http.StatusOK)
	undo()
	// It runs as the server's user, who could not write to another's new log at once.
	revoked, _ := w.child().run("revoke", link)
	equal(t, "the status of revoke", revoked.Status, 0)
	equal(t, "the link, revoked by another process", s.statusOfLink(link), http.StatusNotFound)
	if answer := s.post("/sessions/chat-0/star", "starred", "on"); answer.status != http.StatusSeeOther {
		t.Errorf("starring: status %d: %s\n%s", answer.status, text(parse(t, answer.body).Find("main")), s.errs)
	}
}

func TestDiskFillsWhileIndexing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.writeArchive(scaled(160))
	for _, limit := range []string{"0", "10000", "100000", "300000"} {
		w.env[childFileLimit] = limit
		o, _ := w.child().run("index")
		equal(t, "the status", o.Status, 1)
		holds(t, o.Errs, ".db", "full")
	}
	w.checkSameAsClean()
}
