package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnfold/replay/formats/sample"
)

func (s *server) unread() []string {
	s.t.Helper()
	marked := attributes(s.page("/").Find("main .entry.new"), "data-session")
	equal(s.t, "the filter and the marks", s.listed("?q=is:unread"), marked)
	return marked
}

func TestUnreadOpensAtTheFirstUnseenTurn(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	old := sample.NewChat("old", longAgo).User("One.").Answer("1.").User("Two.").Answer("2.")
	w.write(old, sample.NewChat("untouched", longAgo).User("Go.").Answer("Done."))
	w.ok("index")
	w.write(old.User("Three.").Answer("3.").User("Four.").Answer("4."))
	w.write(sample.NewChat("new", w.now()).User("Go.").Answer("Done."), sample.NewChat("running", w.now()).User("Go.").Bash("ls", ""))
	s := w.serve()
	equal(t, "unread", s.unread(), []string{"new", "old"})
	holds(t, w.ok("list"), "• One.")

	address := s.send("GET", "/sessions/old", nil, asOwner, header{"Accept", "text/html"}).header.Get("Location")
	address, anchor, _ := strings.Cut(address, "#")
	holds(t, text(s.page(address).Find("#"+anchor)), "Three.")
	equal(t, "once it is read", s.send("GET", "/sessions/old", nil, asOwner, header{"Accept", "text/html"}).status, 200)
	s.stop()
	must(t, os.Remove(filepath.Join(w.data, "cache.db")))
	equal(t, "after a rebuild", w.serve().unread(), []string{"new"})
}

func TestWhatWasSeenWhileItRanStaysRead(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.ok("index")
	// Nothing marks the end of these turns, so only the clock ends them.
	w.write(sample.NewChat("seen", w.now()).User("Go.").Say("Done."), sample.NewChat("unseen", w.now()).User("Go.").Say("Done."))
	s := w.serve()
	s.page("/sessions/seen")
	w.pass(time.Hour)
	equal(t, "unread", s.unread(), []string{"unseen"})
}

func TestAnOldChatThatIsReadInSlicesIsNotUnread(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := sample.NewChat("large", longAgo).User("One.").Answer("1.")
	for range 34 {
		chat.Raw(object{"type": "file-history-snapshot", "snapshot": strings.Repeat(" ", 1<<20)})
	}
	w.write(chat.User("Two.").Answer("2."))
	s := w.serve()
	equal(t, "at first", s.unread(), []string{})
	w.write(chat.User("Three.").Answer("3."))
	eventually(t, "what comes later is unread", func() bool { return len(s.listed("?q=is:unread")) == 1 })
}
