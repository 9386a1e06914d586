//go:build unix

package ingest_test

import (
	"os"
	"syscall"
	"testing"

	"turnfold/store/disk"
)

func TestLinksAreFollowedOnce(t *testing.T) {
	f, elsewhere := newFixture(t), newFixture(t)
	f.write("a/s.jsonl", chat("s", "one"))
	elsewhere.write("t.jsonl", chat("t", "two"))
	for link, target := range map[string]string{
		"0-again": f.path("a"), "0-file.jsonl": f.path("a/s.jsonl"), "out": elsewhere.root,
		"a/up": f.root, "self": f.path("self"), "dangling.jsonl": f.path("nowhere"),
	} {
		f.must(os.Symlink(target, f.path(link)))
	}
	f.want("s: one", "t: two")
	f.same(f.path("a/s.jsonl"), f.session("s").Path)
}

func TestLinkMadeWhileWatchingDoublesNothing(t *testing.T) {
	f := newFixture(t)
	f.write("a/s.jsonl", chat("s", "one"))
	f.run()
	f.await("s: one")
	f.must(os.Symlink(f.path("a"), f.path("again")))
	f.must(os.Symlink(f.path("a/s.jsonl"), f.path("latest.jsonl")))
	f.write("t.jsonl", chat("t", "two"))
	f.await("s: one", "t: two")
	f.append("t.jsonl", chat("t", "more"))
	f.await("s: one", "t: two more")
}

func TestNamedPipeIsRefused(t *testing.T) {
	f := newFixture(t)
	f.must(syscall.Mkfifo(f.path("pipe.jsonl"), 0o600))
	f.write("s.jsonl", chat("s", "one"))
	f.want("s: one")
	f.same(map[string]string{"pipe.jsonl": disk.ErrNotRegular.Error()}, f.problems())
}

func TestUnreadableFileKeepsItsTurnsAndIsReadOnceMended(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root can read any file")
	}
	f := newFixture(t)
	f.write("a/s.jsonl", chat("s", "one"))
	f.index()
	f.append("a/s.jsonl", chat("s", "two"))
	f.must(os.Chmod(f.path("a/s.jsonl"), 0))
	f.want("s: one")
	f.same(map[string]string{"s.jsonl": "permission denied"}, f.problems())

	f.must(os.Chmod(f.path("a"), 0))
	f.want("s: one")
	f.same(1, len(f.indexer.Progress().Folders))

	f.must(os.Chmod(f.path("a"), 0o700))
	f.must(os.Chmod(f.path("a/s.jsonl"), 0o600))
	f.want("s: one two")
	f.same(0, len(f.problems()))
}
