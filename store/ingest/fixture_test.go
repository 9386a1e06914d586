package ingest_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
	"turnfold/store"
	"turnfold/store/archive"
	"turnfold/store/ingest"
	"turnfold/store/search"
)

// fixture is a folder of transcripts and the store that indexes it.
type fixture struct {
	*testing.T
	root, data string
	cache      *store.Cache
	indexer    *ingest.Indexer
	// clock gives each write a later time, however coarse the file system's is.
	clock time.Time
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	return indexing(t, ingest.Real(t.TempDir()))
}

func indexing(t *testing.T, root string) *fixture {
	t.Helper()
	f := &fixture{T: t, root: root, data: t.TempDir(), clock: time.Now().Add(-time.Hour)}
	f.restart()
	t.Cleanup(f.close)
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) close() {
	if f.cache != nil {
		f.must(errors.Join(f.cache.Close(), f.cache.Archive.Close()))
	}
	f.cache = nil
}

func (f *fixture) restart() {
	f.Helper()
	f.close()
	kept, err := archive.Open(f.Context(), filepath.Join(f.data, "archive.db"))
	f.must(err)
	f.cache, err = store.Open(f.Context(), filepath.Join(f.data, "cache.db"), kept, nil)
	f.must(err)
	f.indexer = &ingest.Indexer{Cache: f.cache, Search: &search.Index{Cache: f.cache}, Roots: []string{f.root}}
}

// rebuild deletes the cache, and derives it again.
func (f *fixture) rebuild() {
	f.Helper()
	f.close()
	f.must(os.Remove(filepath.Join(f.data, "cache.db")))
	f.restart()
	f.index()
}

func (f *fixture) forget(id string) {
	f.Helper()
	f.must(f.cache.Write(f.Context(), func(b *store.Batch) error {
		chat, _, err := b.Archive.Resolve(id)
		f.must(err)
		return b.Forget(chat)
	}))
	f.must(f.indexer.Clean(f.Context()))
}

// earlier sketches each of the session's earlier versions by its prompts.
func (f *fixture) earlier(id string) (versions []string) {
	f.Helper()
	session := f.session(id)
	for _, other := range read(f, func(t *store.Tx) ([]store.OtherVersion, error) { return t.OtherVersions(session) }) {
		transcript, err := f.indexer.Replay(f.Context(), other.ID, session.Head.ID)
		f.must(err)
		var prompts []string
		for _, turn := range transcript.Play().Turns {
			prompts = append(prompts, turn.Label)
		}
		versions = append(versions, strings.Join(prompts, " "))
	}
	return versions
}

func (f *fixture) index() {
	f.Helper()
	f.must(f.indexer.Once(f.Context()))
}

func (f *fixture) run() {
	ctx, cancel := context.WithCancel(f.Context())
	var running sync.WaitGroup
	running.Go(func() { f.indexer.Run(ctx) })
	f.Cleanup(func() { cancel(); running.Wait() })
}

func (f *fixture) path(name string) string { return filepath.Join(f.root, name) }

func (f *fixture) write(name, content string)  { f.put(name, content, os.O_TRUNC) }
func (f *fixture) append(name, content string) { f.put(name, content, os.O_APPEND) }

func (f *fixture) put(name, content string, mode int) {
	f.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o700))
	file, err := os.OpenFile(f.path(name), os.O_CREATE|os.O_WRONLY|mode, 0o600)
	f.must(err)
	_, err = file.WriteString(content)
	f.must(err)
	f.must(file.Close())
	f.clock = f.clock.Add(time.Second)
	f.must(os.Chtimes(f.path(name), f.clock, f.clock))
}

func (f *fixture) move(from, to string) {
	f.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(to)), 0o700))
	f.must(os.Rename(f.path(from), f.path(to)))
}

func read[T any](f *fixture, query func(*store.Tx) (T, error)) (result T) {
	f.Helper()
	f.must(f.cache.Read(f.Context(), func(v *store.Tx) (err error) {
		result, err = query(v)
		return err
	}))
	return result
}

func (f *fixture) session(id string) *store.Session {
	f.Helper()
	return read(f, func(v *store.Tx) (*store.Session, error) { return v.Session(id) })
}

func (f *fixture) played(id string) *replay.Played {
	f.Helper()
	session := f.session(id)
	return read(f, func(v *store.Tx) (*replay.Transcript, error) { return v.Transcript(session) }).Play()
}

func (f *fixture) sketch(id string) []string { return formattest.Sketch(f.played(id), false) }

// problems maps the base names of skipped files to the causes.
func (f *fixture) problems() map[string]string {
	causes := map[string]string{}
	for _, source := range read(f, (*store.Tx).Problems) {
		causes[filepath.Base(source.Path)] = source.Cause
	}
	return causes
}

// list gives each listed session as its id, its prompts and whether it is archived.
func (f *fixture) list() []string {
	f.Helper()
	return read(f, func(v *store.Tx) (lines []string, err error) {
		sessions, err := v.List(store.Filter{})
		for _, session := range sessions {
			outlines, err := v.Outlines(session, 0, session.AllTurns)
			if err != nil {
				return nil, err
			}
			line := session.ID + ":"
			for _, outline := range outlines {
				line += " " + outline.Label
			}
			if session.Archived {
				line += " (archived)"
			}
			lines = append(lines, line)
		}
		slices.Sort(lines)
		return lines, err
	})
}

// want indexes, and fails unless the list is then as given.
func (f *fixture) want(list ...string) {
	f.Helper()
	f.index()
	f.same(list, f.list())
}

func (f *fixture) same(want, got any) {
	f.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		f.Fatalf("(-want +got):\n%.3000s", diff)
	}
}

// await returns once a running indexer has made the list as given.
func (f *fixture) await(list ...string) {
	f.Helper()
	for {
		changed := f.cache.Changed()
		if slices.Equal(list, f.list()) {
			return
		}
		select {
		case <-changed:
		case <-time.After(time.Minute):
			f.same(list, f.list())
		}
	}
}

// chat is a Claude Code session with a turn for each prompt. Each turn takes 10 tokens.
func chat(id string, prompts ...string) string {
	var lines strings.Builder
	for _, prompt := range prompts {
		fmt.Fprintf(&lines, `{"type":"user","isSidechain":false,"sessionId":%[1]q,"uuid":"u-%[2]s","timestamp":"2026-01-01T10:00:00Z","message":{"content":%[2]q}}
{"type":"assistant","isSidechain":false,"sessionId":%[1]q,"uuid":"a-%[2]s","timestamp":"2026-01-01T10:00:01Z","message":{"id":"m-%[2]s","model":"big","usage":{"output_tokens":10},"content":[{"type":"text","text":"Did %[2]s."}]}}
`, id, prompt)
	}
	return lines.String()
}

// subagent is one of the session s.
func subagent(id, prompt string) string {
	return strings.ReplaceAll(chat("s", prompt), `"isSidechain":false`, `"isSidechain":true,"agentId":"`+id+`"`)
}
