package share

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"turnfold/replay"
	"turnfold/store/chunk"
	"turnfold/store/db"
)

func TestABackupsLinksArePausedUntilResumed(t *testing.T) {
	f := newFixture(t, "first")
	link, revoked := f.share(Request{Follow: true}), f.share(Request{})
	must(t, MarkRevoked(f.path(), revoked.Token))
	path := filepath.Join(t.TempDir(), "shares.db")
	must(t, f.Store.Backup(t.Context(), path))
	if f.current(link).Paused {
		t.Error("making a backup paused the link in use")
	}
	f.Store = openStore(t, path)
	if _, err := f.Link(t.Context(), revoked.Token); !errors.Is(err, db.ErrNotFound) || !f.current(link).Paused {
		t.Errorf("the revoked link gave %v, and the other is %+v", err, f.current(link))
	}
	f.say("second")
	f.follow(link)
	f.expect(link, "!second")
	must(t, f.Store.Resume(t.Context(), link))
	f.follow(link)
	f.expect(link, "second")
}

// The tests of the whole program upgrade a real folder of the first release.
func TestALinkOfAnEarlierSchemaOpensWhole(t *testing.T) {
	path, token := filepath.Join(t.TempDir(), "shares.db"), strings.Repeat("A", 26)
	earlier, err := db.Open(t.Context(), path, db.Options{Migrations: migrations()[:3]})
	must(t, err)
	head, _ := (&replay.Head{ID: "s"}).MarshalMsg(nil)
	packed := db.Compress(chunk.Split([]replay.Event{{Kind: replay.Prompt, Text: "from before"}})[0].Records, nil)
	const insertLink = `INSERT INTO links (id, token, session_id, publisher, server, url, title, content, turns, follow,
		created, updated, expires, revision, was_live) VALUES (1, ?, 's', 0, '', '', 'A title', 'work', '', 0, 1, 1, 0, 1, 0)`
	must(t, earlier.Write(t.Context(), func(tx *db.Tx) error {
		return errors.Join(tx.Exec(insertLink, token), tx.Exec(insertHead, 1, 0, head), tx.Exec(insertChunk, 1, 0, 0, packed))
	}))
	must(t, earlier.Close())

	store := openStore(t, path)
	links, err := store.Links(t.Context())
	if must(t, err); len(links) != 1 || links[0].Restricted() || links[0].Paused || links[0].To != Here {
		t.Fatalf("got %+v", links)
	}
	if all := served(t, store, token); !strings.Contains(all, "from before") {
		t.Errorf("got %s", all)
	}
}
