package ingest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"turnfold/store/ingest"
)

func TestWatchingNoticesChanges(t *testing.T) {
	f := newFixture(t)
	f.write("a/s.jsonl", chat("s", "one"))
	f.run()
	f.await("s: one")
	f.append("a/s.jsonl", chat("s", "two"))
	f.await("s: one two")
	f.write("new/deep/t.jsonl", chat("t", "one"))
	f.await("s: one two", "t: one")
	f.move("new", "moved")
	f.append("moved/deep/t.jsonl", chat("t", "two"))
	f.await("s: one two", "t: one two")
	f.append("moved/deep/t.jsonl", chat("t", "three"))
	f.await("s: one two", "t: one two three")
	f.must(os.RemoveAll(f.path("a")))
	f.await("s: one two (archived)", "t: one two three")
}

func TestWatchingNoticesRootsThatAppearLater(t *testing.T) {
	f := newFixture(t)
	f.indexer.Roots = []string{f.path("first.jsonl"), f.path("home/.agent/projects")}
	f.write("first.jsonl", chat("first", "one"))
	f.write("home/.agent/settings.json", "{}")
	f.run()
	f.await("first: one")
	f.write("outside.jsonl", chat("outside", "one"))
	f.write("home/.agent/outside.jsonl", chat("outside", "one"))
	f.write("home/.agent/projects/p/s.jsonl", chat("s", "one"))
	f.await("first: one", "s: one")
	f.append("first.jsonl", chat("first", "two"))
	f.await("first: one two", "s: one")
}

func TestProgressCountsEachFileOnceWhileTheCacheIsMadeAfresh(t *testing.T) {
	const files = 60
	f := newFixture(t)
	for n := range files {
		f.write(fmt.Sprint(n, ".jsonl"), chat(fmt.Sprint("s", n), "one"))
	}
	f.index()
	f.close()
	f.must(os.Remove(filepath.Join(f.data, "cache.db")))
	f.restart()
	read := 0
	f.indexer.OnProgress = func(p ingest.Progress) {
		if read = max(read, p.Read); p.Files != 0 && p.Files != files {
			t.Errorf("progress is %d of %d", p.Read, p.Files)
		}
	}
	f.index()
	f.same(files, read)
}
