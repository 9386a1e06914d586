package e2e

import (
	"archive/zip"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"turnfold/replay/formats/sample"
)

func TestRevokingNeedsOnlyTheLinks(t *testing.T) {
	t.Parallel()
	for _, damaged := range []string{"archive.db", "sessions.db", "shares.db"} {
		t.Run(damaged, func(t *testing.T) {
			w := newWorld(t)
			w.write(oneTurn())
			link, other := w.share("s"), w.share("s")
			path := filepath.Join(w.data, damaged)
			sound, missing := os.ReadFile(path)
			must(t, os.WriteFile(path, []byte(strings.Repeat("not a database ", 1000)), 0o600))
			w.fails(damaged, "list")
			w.ok("revoke", link)
			if must(t, os.Remove(path)); missing == nil {
				must(t, os.WriteFile(path, sound, 0o600))
			}
			s := w.serve()
			equal(t, "the links", []int{s.statusOfLink(link), s.statusOfLink(other), len(w.links())}, []int{404, 200, 1})
			marks, err := filepath.Glob(filepath.Join(w.data, "*revoked*"))
			must(t, err)
			equal(t, "marks left", len(marks), 0)
		})
	}
}

func TestRestoredLinksArePausedUntilResumed(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	links := []string{w.share("s"), w.share("s"), w.share("s")}
	backup := filepath.Join(w.home, "backup")
	w.ok("backup", backup)
	equal(t, "the original", w.serve().statusOfLink(links[0]), http.StatusOK)
	w.env["TURNFOLD_DATA"] = backup
	s := w.serve()
	statuses := func() []int {
		return []int{s.statusOfLink(links[0]), s.statusOfLink(links[1]), s.statusOfLink(links[2])}
	}
	equal(t, "restored", statuses(), []int{404, 404, 404})
	holds(t, text(s.page("/shares").Find("#paused")), "3 links")
	w.ok("shares", "resume", links[1])
	equal(t, "one resumed", statuses(), []int{404, 200, 404})
	s.post("/shares/resume", "link", "all")
	s.stop()
	s = w.serve()
	equal(t, "all resumed", statuses(), []int{200, 200, 200})
}

func TestOnlyABackupOfTheFirstReleaseIsPaused(t *testing.T) {
	t.Parallel()
	fixture, err := zip.OpenReader(schema2)
	must(t, err)
	defer fixture.Close()
	w := newWorld(t)
	must(t, os.CopyFS(filepath.Join(w.home, "old"), fixture))
	for folder, paused := range map[string]bool{"data": false, "backup": true} {
		listed := w.ok("shares", "--json", "--data", filepath.Join(w.home, "old", folder))
		holds(t, listed, fmt.Sprint(`"paused": `, paused))
		lacks(t, listed, fmt.Sprint(`"paused": `, !paused))
	}
}

// bulkyChat has an image that does not compress, and so fills a connection's buffers.
func bulkyChat() *sample.Chat {
	noise := make([]byte, 4<<20)
	_, _ = rand.Read(noise)
	image := imageBlock(base64.StdEncoding.EncodeToString(append([]byte("\x89PNG\r\n\x1a\n"), noise...)))
	return sample.NewChat("bulky", longAgo).User([]object{{"type": "text", "text": "Look"}, image}).Answer("I see.")
}

func TestStalledDownloadsHoldUpNobodyAndSpaceIsGivenBack(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn(), bulkyChat())
	s := w.serve()
	bulky, small := w.share("bulky", "--content", "all"), w.share("s")
	for range 3 {
		stalled, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
		must(t, err)
		defer stalled.Close()
		fmt.Fprintf(stalled, "GET %s/export?format=json HTTP/1.1\r\nHost: x\r\n\r\n", pathOfLink(bulky))
		status := make([]byte, len("HTTP/1.1 200"))
		_, err = io.ReadFull(stalled, status)
		must(t, err)
		equal(t, "a download", string(status), "HTTP/1.1 200")
	}
	holds(t, s.asGuest(small+"/export?format=md").body, "The last chunk")
	isLarge := func() bool {
		info, err := os.Stat(filepath.Join(w.data, "shares.db"))
		must(t, err)
		return info.Size() > 200<<10
	}
	w.ok("revoke", small)
	equal(t, "shares.db is large", isLarge(), true)
	w.ok("revoke", bulky)
	equal(t, "shares.db is still large", isLarge(), false)
}

func TestAHungServerHoldsUpNoOtherLink(t *testing.T) {
	t.Parallel()
	var hung atomic.Int32
	team := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if _, _ = io.Copy(io.Discard, r.Body); r.Method == http.MethodPut && hung.Add(1) == 1 {
			<-r.Context().Done()
		}
		fmt.Fprintf(out, `{"token":%q}`, strings.Repeat("A", 26))
	}))
	t.Cleanup(team.Close)
	w := newWorld(t)
	chat := oneTurn()
	w.write(chat)
	s := w.serve()
	local := w.share("s", "--follow")
	w.share("s", "--follow", "--to", team.URL, "--token", "x")
	w.write(chat.User("Two").Answer("Yes."))
	eventually(t, "the server hangs", func() bool { return hung.Load() == 1 })
	w.write(chat.User("Three").Answer("Yes."))
	eventually(t, "the local link follows", func() bool { return s.sharedStates(local) == "answered answered answered" })
	for _, id := range []string{"1", "2"} {
		equal(t, "updating", s.previewWith("update", id).confirm().header.Get("Location"), "/shares?new="+id)
	}
	// Had anything waited for the hung upload, that would have timed out.
	lacks(t, s.errs.String(), "does not answer")
}

func TestSharesPageSaysWhatTheTeamServerDid(t *testing.T) {
	t.Parallel()
	w, team := newWorld(t), newTeam(t)
	w.write(oneTurn())
	s := w.serve()
	first := []string{"s", "--to", team.url, "--token", team.issue("old")}
	revoked, extended, stranded := w.share(first...), w.share(first...), w.share(first...)
	w.share("s", "--to", team.url, "--token", team.issue("new"))
	team.ok("revoke", revoked)
	team.ok("shares", "extend", extended, "--expires", "never")
	row := func(id int) string { return text(s.page("/shares").Find(fmt.Sprintf(`[data-link="%d"]`, id))) }
	holds(t, row(1), "no longer has this link")
	holds(t, row(2), "never expires")
	w.ok("revoke", extended)
	equal(t, "revoked with the earlier token", team.asGuest(extended).status, http.StatusNotFound)

	team.ok("publishers", "remove", "old")
	holds(t, row(3), "refused", "Drop without revoking")
	w.fails("--drop", "revoke", stranded)
	w.ok("revoke", stranded, "--drop")
	equal(t, "links", len(w.links()), 2)
}

func TestPublishedLinksUseTheSharePort(t *testing.T) {
	t.Parallel()
	w, team := newWorld(t), teamServer{newWorld(t).serve("--share-listen", "127.0.0.1:0")}
	w.write(oneTurn())
	token := team.issue("laptop")
	link, err := url.Parse(w.share("s", "--to", team.url, "--token", token))
	must(t, err)
	equal(t, "host", link.Host, regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(team.errs.String()))
	equal(t, "status", team.asGuest(link.String()).status, http.StatusOK)
	w.fails("serves only links", "share", "s", "--yes", "--to", "http://"+link.Host, "--token", token)
}
