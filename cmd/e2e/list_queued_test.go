package e2e

import (
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"turnfold/replay/formats/sample"
)

// holdIndexing keeps any server from storing what it reads, until release is called.
func (w *world) holdIndexing() (release func()) {
	w.t.Helper()
	cache, err := sql.Open("sqlite", filepath.Join(w.data, "cache.db")+"?_txlock=immediate")
	must(w.t, err)
	lock, err := cache.Begin()
	must(w.t, err)
	return sync.OnceFunc(func() {
		must(w.t, lock.Rollback())
		must(w.t, cache.Close())
	})
}

// writeBacklog writes so many chats, and returns their ids, newest first.
func (w *world) writeBacklog(count int) (ids []string) {
	w.t.Helper()
	for i := range count {
		at := longAgo.Add(-time.Duration(i) * time.Hour)
		chat := sample.NewChat(sample.UUID(fmt.Sprint("backlog", i)), at).User(fmt.Sprint("Task ", i)).Answer("Done")
		w.write(chat)
		must(w.t, os.Chtimes(chat.Path(w.chats), at, at))
		ids = append(ids, chat.ID)
	}
	return ids
}

// everyRow pages through a list to its end.
func (s *server) everyRow(address string) (ids []string) {
	s.t.Helper()
	for more := true; more; {
		page := s.page(address, asFragment)
		ids = append(ids, attributes(page.Find(".row [data-session]"), "data-session")...)
		address, more = page.Find(".more").Attr("hx-get")
	}
	return ids
}

func (s *server) awaitScanned() {
	s.t.Helper()
	eventually(s.t, "the folders are scanned", func() bool {
		return strings.Contains(s.send(http.MethodGet, "/changes", nil, asOwner).body, "-true-")
	})
}

func TestSessionsAreListedBeforeTheyAreRead(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	known := sample.NewChat(sample.UUID("known"), longAgo.Add(time.Hour)).User("Read already").Answer("Done")
	w.write(known)
	w.ok("index")
	ids := w.writeBacklog(90)
	w.write(known.Subagent("helper").User("Look around").Answer("Seen"))
	for _, id := range []string{known.ID, ids[3]} {
		content, err := os.ReadFile(filepath.Join(w.chats, id+".jsonl"))
		must(t, err)
		copied := w.writeFile("copies/"+id+".jsonl", strings.TrimSpace(string(content)))
		must(t, os.Chtimes(copied, longAgo.AddDate(-1, 0, 0), longAgo.AddDate(-1, 0, 0)))
	}
	release := w.holdIndexing()
	s := w.start()
	defer release()
	s.awaitScanned()

	all := slices.Concat([]string{known.ID}, ids)
	equal(t, "the list", s.everyRow("/"), all)
	holds(t, text(s.page("/").Find("#row-"+ids[0])), "Task 0", "voice-memos", "Started: August 25")
	equal(t, "by project and agent", s.everyRow("/?q=project:voice*+agent:claude"), all)
	for _, asked := range []string{"project:other", "-agent:claude-code", "is:starred", "absentword"} {
		equal(t, asked, s.everyRow("/?q="+asked), nil)
	}

	tab := s.browse("/", 1440)
	tab.awaitText("#queued", "Still to be read")
	release()
	tab.await(`!document.querySelector(".queued")`)
	s.awaitIndexed()
	equal(t, "the list, once read", s.everyRow("/"), all)
}

func TestAQueuedSessionOpensBeforeItsTurn(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.ok("index")
	ids := w.writeBacklog(600)
	release := w.holdIndexing()
	s := w.start()
	defer release()
	s.awaitScanned()
	equal(t, "the list", s.everyRow("/"), ids)

	release()
	holds(t, text(s.page("/sessions/"+ids[599]).Find("article")), "Task 599", "Done")
	s.awaitIndexed()
	equal(t, "the list, once read", s.everyRow("/"), ids)
}

func TestNothingIsListedUnreadOnceAChatIsForgotten(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	ids := w.writeBacklog(1)
	w.ok("index")
	w.ok("forget", ids[0])
	must(t, os.Rename(w.chats, w.chats+"-moved"))
	w.writeBacklog(20)
	release := w.holdIndexing()
	s := w.start()
	defer release()
	s.awaitScanned()
	equal(t, "the list", s.everyRow("/"), nil)
}
