package share

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnfold/replay"
	"turnfold/store/archive"
	"turnfold/store/db"
)

// fixture is a data folder's links, made from one session that a test can add to.
type fixture struct {
	*Service
	t       *testing.T
	dir     string
	now     time.Time
	session *replay.Transcript
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFixture(t *testing.T, prompts ...string) *fixture {
	f := &fixture{t: t, dir: t.TempDir(), now: time.UnixMilli(1_800_000_000_000), session: &replay.Transcript{Head: replay.Head{ID: "s"}}}
	private, err := archive.Open(t.Context(), filepath.Join(f.dir, "archive.db"))
	must(t, err)
	t.Cleanup(func() { must(t, private.Close()) })
	f.Service = &Service{Store: openStore(t, f.path()), Private: private, Now: func() time.Time { return f.now }, Find: f.find}
	f.Read = func(ctx context.Context, id string, _ replay.Detail, use func(Original) error) error {
		original, err := f.find(ctx, id)
		if err != nil {
			return err
		}
		return use(original)
	}
	f.say(prompts...)
	return f
}

func openStore(t *testing.T, path string) *Store {
	store, err := OpenStore(t.Context(), path)
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return store
}

func (f *fixture) path() string { return filepath.Join(f.dir, "shares.db") }

func (f *fixture) find(context.Context, string) (Original, error) {
	if f.session == nil {
		return Original{}, db.ErrNotFound
	}
	played := f.session.Play()
	return Original{Session: new(played.Session), Revision: int64(len(f.session.Events)), Played: played}, nil
}

// say adds an answered turn for each prompt.
func (f *fixture) say(prompts ...string) {
	for _, prompt := range prompts {
		f.add(replay.Event{Kind: replay.Prompt, Text: prompt}, replay.Event{Kind: replay.Message, Text: "Done", Final: true},
			replay.Event{Kind: replay.End, Ending: replay.Clean})
	}
}

func (f *fixture) add(events ...replay.Event) { f.session.Events = append(f.session.Events, events...) }

func (f *fixture) draft(request Request) *Draft {
	f.t.Helper()
	draft, err := f.Prepare(f.t.Context(), "s", request)
	must(f.t, err)
	return draft
}

func (f *fixture) share(request Request) Link {
	f.t.Helper()
	link, err := f.Create(f.t.Context(), f.draft(request))
	must(f.t, err)
	return link
}

func (f *fixture) current(link Link) Link {
	f.t.Helper()
	link, err := f.Link(f.t.Context(), link.Token)
	must(f.t, err)
	return link
}

// follow does what a server does every second.
func (f *fixture) follow(link Link) {
	f.t.Helper()
	must(f.t, f.refresh(f.t.Context(), link.Token))
}

// served is all that a link holds.
func served(t *testing.T, store *Store, token string) string {
	t.Helper()
	played, err := store.Copy(t.Context(), token)
	must(t, err)
	transcript, err := played.Transcript()
	must(t, err)
	encoded, err := json.Marshal(transcript)
	must(t, err)
	return string(encoded)
}

// expect checks what a link holds. It must lack the texts that start with "!".
func (f *fixture) expect(link Link, texts ...string) {
	f.t.Helper()
	all := served(f.t, f.Store, link.Token)
	for _, text := range texts {
		if text, lacks := strings.CutPrefix(text, "!"); strings.Contains(all, text) == lacks {
			f.t.Errorf("holding %q is %t in %s", text, lacks, all)
		}
	}
}

// onDisk says whether the bytes of shares.db or its log hold the text.
func (f *fixture) onDisk(text string) bool {
	for _, suffix := range []string{"", "-wal"} {
		if content, _ := os.ReadFile(f.path() + suffix); strings.Contains(string(content), text) {
			return true
		}
	}
	return false
}

func (f *fixture) rows(table string) int {
	f.t.Helper()
	count, err := db.Get(f.t.Context(), f.Store.db, func(tx *db.Tx) (int, error) {
		return db.First(tx, `SELECT count(*) FROM `+table, nil, db.ScanOne[int])
	})
	must(f.t, err)
	return count
}
