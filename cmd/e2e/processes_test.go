//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

func TestProcessesStartTogetherOnAnEmptyFolder(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	delete(w.env, "TURNFOLD_TOKEN")
	w.writeArchive(8)
	children := []*child{w.child(), w.child(), w.child()}
	for round := range scaled(12) {
		w.data = filepath.Join(w.home, fmt.Sprint("data", round))
		addresses := make([]string, len(children))
		var running sync.WaitGroup
		for i, c := range children {
			running.Go(func() {
				for _, command := range []string{"open", "index"} {
					o, ended := c.run(command, "--data", w.data)
					if addresses[i] += o.Out; !ended || o.Status != 0 {
						t.Errorf("%s failed: %s", command, o.Errs)
					}
				}
			})
		}
		running.Wait()
		equal(t, "the addresses, with the owner's token", addresses[1:], []string{addresses[0], addresses[0]})
	}
	w.checkSameAsClean()
}

func TestTwoServersShareAFolder(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := w.writeArchive(4)[0]
	servers := []*server{w.spawn(os.Interrupt), w.spawn(os.Interrupt)}
	for turns := 5; turns < 10; turns++ {
		w.write(chat.User("One more question").Answer("One more answer."))
		link := w.ok("share", "chat-0", "--yes")
		for _, s := range servers {
			equal(t, "turns", s.page("/sessions/chat-0").Find("article").Length(), turns)
			equal(t, "a new link", s.statusOfLink(link), http.StatusOK)
		}
		w.ok("revoke", link)
		for _, s := range servers {
			equal(t, "a revoked link", s.statusOfLink(link), http.StatusNotFound)
		}
	}
	for _, s := range servers {
		s.stop()
		lacks(t, s.errs.String(), "level=", "stopped")
	}
	w.checkSameAsClean()
}
