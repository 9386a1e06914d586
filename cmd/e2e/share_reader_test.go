package e2e

import (
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"turnfold/replay/formats/sample"
)

func TestAReaderLearnsWhoSharedItAndWhy(t *testing.T) {
	t.Parallel()
	w, team := newWorld(t), newTeam(t)
	w.write(deliveringChat())
	s := w.serve()
	args := []string{"s", "--from", "Ana <b>Lima", "--note", "See Globex.\nDB_PASSWORD=Zk83hfQp1x", "--hide", "globex"}
	for _, link := range []string{w.share(args...), w.share(append(args, "--to", team.url, "--token", team.issue("laptop"))...)} {
		w.ok("shares", "update", link, "--yes")
		page := s.guestPage(link)
		equal(t, "the sharer", texts(page.Find("#sharer > *")), []string{"Shared by Ana <b>Lima", "See [REDACTED]. DB_PASSWORD=[REDACTED]"})
		holds(t, page.Find(`[property="og:description"]`).AttrOr("content", ""), "1 turn · 1 file changed · 1 commit", "Shared by Ana")
		markdown := s.asGuest(link + ".md")
		equal(t, "headers", []string{markdown.header.Get("Content-Type"), markdown.header.Get("Content-Disposition")},
			[]string{"text/markdown; charset=utf-8", ""})
		holds(t, markdown.body, "Shared by Ana", "Commit abc1234")
		lacks(t, s.crawlShare(link)+markdown.body+w.storedShares(), "Globex", "Zk83hfQp1x")
		w.ok("revoke", link+".md")
		equal(t, "Markdown, once revoked", s.asGuest(link+".md").status, http.StatusNotFound)
		lacks(t, s.asGuest(link).body, "og:")
	}
	w.fails("up to 2000 characters", "share", "s", "--yes", "--note", strings.Repeat("x", 2001))
}

func TestALinkBearsGitsNameUntilAnotherIsRemembered(t *testing.T) {
	t.Parallel()
	_, err := exec.LookPath("git")
	needs(t, err == nil, "git was not found; install it")
	w := newWorld(t)
	w.write(oneTurn())
	s := w.serve()
	must(t, os.WriteFile(filepath.Join(w.home, ".gitconfig"), []byte("[user]\n\tname = Ana Lima\n"), 0o600))
	sharer := func(args ...string) string { return text(s.guestPage(w.share(append(args, "s")...)).Find("#sharer")) }
	got := []string{sharer(), sharer("--from", "A."), sharer(), sharer("--from", "", "--remember"), sharer()}
	equal(t, "names", got, []string{"Shared by Ana Lima", "Shared by A.", "Shared by Ana Lima", "", ""})
}

func TestFindingWithinALink(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := sample.NewChat("s", longAgo).User("A private start").Answer("Yes.")
	for range 30 {
		chat.User("Go on").Answer("More.")
	}
	w.write(chat.User("Last").Bash("grep -r Café<b>", "unshared output").Answer("Globex is done."))
	s := w.serve()
	link := w.share("s", "--turns", "2-", "--hide", "globex")
	hits := func(query string) []string {
		return texts(s.guestPage(link + "/find?q=" + url.QueryEscape(query)).Find(".hit span"))
	}
	equal(t, "a command", hits("cafe grep"), []string{"grep -r Café<b>"})
	for _, absent := range []string{"private", "unshared", "globex", `"done is"`, ""} {
		equal(t, "hits for "+absent, len(hits(absent)), 0)
	}
	equal(t, "at most", len(hits(".")) <= 50, true)

	reader := newProfile(t).newTab(desktop)
	reader.visit(link)
	reader.press("f")
	reader.press(strings.Split("grep", "")...)
	reader.awaitText(".search .popup", "turn 32")
	reader.click(".hit")
	reader.awaitText(".call[open]", "Its output was not shared.")
}
