//go:build unix

package e2e

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// The chats in it.
const (
	archivedChat  = "11111111-1111-4111-8111-111111111111"
	rewrittenChat = "22222222-2222-4222-8222-222222222222"
	forgottenChat = "33333333-3333-4333-8333-333333333333"
	liveChat      = "44444444-4444-4444-8444-444444444444"
	droppedChat   = "55555555-5555-4555-8555-555555555555"
)

type oldWorld struct {
	*world
	Link, EarlierLink, Publisher, Token string
}

func newOldWorld(t *testing.T, folder string) *oldWorld {
	w := &oldWorld{world: newWorld(t)}
	fixture, err := zip.OpenReader(schema2)
	must(t, err)
	defer fixture.Close()
	unpacked := t.TempDir()
	must(t, os.CopyFS(unpacked, fixture))
	must(t, json.Unmarshal(fileBytes(t, filepath.Join(unpacked, "facts.json")), w))
	must(t, os.CopyFS(w.data, os.DirFS(filepath.Join(unpacked, folder))))
	must(t, os.CopyFS(w.chats, os.DirFS(filepath.Join(unpacked, "chats"))))
	return w
}

func (w *oldWorld) checkUpgraded() {
	t := w.t
	listed := map[string]string{}
	for _, s := range decoded[[]sessionJSON](w.world, "list", "--json") {
		listed[s.ID] = fmt.Sprint(s.Title, ", starred ", s.Starred)
	}
	equal(t, "the list", listed, map[string]string{
		archivedChat: "My own name, starred true", rewrittenChat: "First question, starred true",
		liveChat: "A question that stays, starred false", droppedChat: "A dropped question, starred false",
	})
	holds(t, w.ok("export", archivedChat, "--format", "json", "--no-redact"), "iVBORw0KGgo", "lastchunk", "spilledoutput", "scoutedfile")
	holds(t, w.ok("search", "cutaway"), "cutaway")
	holds(t, w.ok("export", rewrittenChat+"~2", "--format", "md"), "cutaway")
	holds(t, w.ok("export", rewrittenChat, "--format", "md"), "Another way")
	w.fails("", "export", forgottenChat)
	lacks(t, w.storedAnywhere(), "regrettable")
	if _, err := os.Stat(filepath.Join(w.data, "sessions.db")); !os.IsNotExist(err) {
		t.Errorf("sessions.db is still there: %v", err)
	}
	checkSound(t, w.data)
}

func TestSchema2Upgrades(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{"data", "backup"} {
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			w := newOldWorld(t, folder)
			w.checkUpgraded()
			w.removeCache()
			must(t, os.RemoveAll(w.chats))
			w.checkUpgraded()

			if folder == "backup" {
				w.ok("shares", "resume", "--all")
			}
			s := w.serve()
			holds(t, text(s.guestPage(w.EarlierLink).Selection), "cutaway")
			holds(t, text(s.page("/sessions/"+rewrittenChat).Find("#versions")), "1 earlier version")
			w.ok("forget", rewrittenChat)
			equal(t, "the earlier version's link, once forgotten", s.statusOfLink(w.EarlierLink), http.StatusNotFound)

			// An update redacts afresh, with the words that the link was told to hide.
			form := s.page("/shares").Find(`a[href*="update="]`).AttrOr("href", "/missing")
			holds(t, s.send(http.MethodGet, form, nil, asOwner).body, "Zanzibar")
			shared := s.crawlShare(s.url + w.Link)
			holds(t, shared, "about the flag", "spilledoutput")
			lacks(t, shared, "Zanzibar")

			publisher := newWorld(t)
			publisher.writeArchive(1)
			holds(t, publisher.share("chat-0", "--to", s.url, "--token", w.Publisher), s.url)
		})
	}
}

func TestUpgradeKeepsTheTokenAndPricesAndABackupHasThem(t *testing.T) {
	t.Parallel()
	w := newOldWorld(t, "data")
	backup := filepath.Join(t.TempDir(), "backup")
	w.ok("backup", backup)
	usage := w.ok("usage", "--json")
	delete(w.env, "TURNFOLD_TOKEN")
	w.data, w.env["TURNFOLD_DATA"] = backup, backup
	w.checkUpgraded()
	equal(t, "usage at the user's own prices", w.ok("usage", "--json"), usage)
	equal(t, "the prices", strings.Contains(string(fileBytes(t, filepath.Join(backup, "prices.tsv"))), "1000000"), true)
	equal(t, "the old token", w.start().send(http.MethodGet, "/", nil, header{"Authorization", "Bearer " + w.Token}).status, http.StatusOK)
}

func TestUpgradeSurvivesKills(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 3))
	start := time.Now()
	newOldWorld(t, "data").ok("index")
	whole := time.Since(start)
	for range scaled(16) {
		w := newOldWorld(t, "data")
		for range 2 {
			c := w.child()
			c.killWithin(random, whole)
			if o, _ := c.run("index"); o.Status != 0 {
				t.Fatalf("the upgrade failed after a kill: %s", o.Errs)
			}
			c.end()
		}
		w.checkUpgraded()
	}
}

func TestUpgradeSurvivesAFullDisk(t *testing.T) {
	t.Parallel()
	for _, limit := range []string{"0", "20000", "60000", "120000", "200000", "300000"} {
		w := newOldWorld(t, "data")
		w.env[childFileLimit] = limit
		if o, _ := w.child().run("index"); o.Status != 0 || limit == "0" {
			holds(t, o.Errs, "full")
		}
		w.checkUpgraded()
	}
}
