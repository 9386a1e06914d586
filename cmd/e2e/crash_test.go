//go:build unix

package e2e

import (
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"
)

// killWithin kills the child at a random moment in the given time.
func (c *child) killWithin(random *rand.Rand, limit time.Duration) {
	time.AfterFunc(time.Duration(random.Float64()*float64(limit)), c.kill)
}

func TestKilledWhileIndexing(t *testing.T) {
	t.Parallel()
	w, random := newWorld(t), rand.New(rand.NewPCG(1, 1))
	chats := w.writeArchive(scaled(80))
	start := time.Now()
	w.ok("index", "--data", t.TempDir())
	whole := time.Since(start)
	for round := range scaled(12) {
		if round%3 == 0 {
			must(t, os.RemoveAll(w.data))
		}
		c := w.child()
		c.killWithin(random, whole)
		for ended := true; ended; {
			for _, chat := range chats[:len(chats)/4] {
				w.write(chat.User("One more question").Answer("One more answer."))
			}
			var o outcome
			if o, ended = c.run("index"); o.Status != 0 {
				t.Fatalf("index failed after a kill: %s", o.Errs)
			}
		}
		if round%3 == 2 {
			w.checkSameAsClean()
		}
	}
}

func TestKilledWhileSharingAndRevoking(t *testing.T) {
	t.Parallel()
	w, random := newWorld(t), rand.New(rand.NewPCG(2, 2))
	w.writeArchive(1)
	acknowledged := map[string]int{}
	for range scaled(12) {
		c := w.child()
		shareTwoRevokeOne := func() bool {
			var link string
			for range 2 {
				o, ended := c.run("share", "chat-0", "--yes")
				if !ended {
					return false
				} else if o.Status != 0 {
					t.Fatalf("share failed: %s", o.Errs)
				}
				link = strings.TrimSpace(o.Out)
				acknowledged[link] = http.StatusOK
			}
			// Until the revocation is acknowledged, either state is right.
			delete(acknowledged, link)
			o, ended := c.run("revoke", link)
			if ended {
				acknowledged[link] = http.StatusNotFound
			}
			equal(t, "revoke's status", o.Status, 0)
			return ended
		}
		shareTwoRevokeOne()
		start := time.Now()
		shareTwoRevokeOne()
		for c.killWithin(random, time.Since(start)); shareTwoRevokeOne(); {
			continue
		}
	}
	checkSound(t, w.data)
	s := w.serve()
	for link, want := range acknowledged {
		// The server answers a run of dead links with 429.
		if got := s.statusOfLink(link); got != want && (want == http.StatusOK || got != http.StatusTooManyRequests) {
			t.Errorf("%s: status %d, want %d", link, got, want)
		}
	}
	// A link that was stored but never acknowledged must be whole too.
	for _, link := range decoded[[]linkJSON](w, "shares", "--json") {
		equal(t, "turns behind a listed link", s.page(pathOfLink(link.URL)).Find("article").Length(), 4)
	}
}
