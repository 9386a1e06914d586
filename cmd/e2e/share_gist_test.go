//go:build unix

package e2e

import (
	"os"
	"path"
	"strings"
	"testing"

	"turnfold/replay/formats/sample"
)

func TestAGistIsMadeUpdatedAndDeleted(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	hub, chat := w.withGitHub(), deliveringChat()
	w.write(chat)
	made := w.okApart("share", "s", "--yes", "--to", "gist", "--remember", "--from", "Ana", "--note", "Ask @bob, DB_PASSWORD=Zk83hfQp1x")
	holds(t, made.Errs, "to: Secret gist", "unlisted, not private", "GitHub has no expiry")
	gist := hub.at(made.Out)
	equal(t, "public", gist.Public, false)
	holds(t, gist.Description, "1 turn · 1 file changed · 1 commit")
	holds(t, gist.text(), "**Shared by Ana**", "REDACTED", "- Commit abc1234 · Round", "<"+openedRequest+">", "## Turn 1", "<details>")
	lacks(t, gist.text()+made.Errs, "Zk83hfQp1x")
	lacks(t, gist.text(), "@bob", "· Round <b>")

	w.write(chat.User("And downloads?").Answer("They are fine."))
	holds(t, w.okApart("shares", "update", made.Out, "--yes").Errs, "The link is the same")
	holds(t, hub.at(made.Out).history, "## Turn 2")

	moved := w.okApart("shares", "update", made.Out, "--yes", "--hide", "downloads").Out
	equal(t, "the gist whose history has the word", hub.at(made.Out).URL, "")
	holds(t, hub.at(moved).history, "They are fine.", "Shared by Ana")
	lacks(t, hub.at(moved).history, "downloads")

	second := w.okApart("share", "s", "--yes").Out
	holds(t, hub.at(second).history, "Shared by Ana")
	w.okApart("revoke", second)
	w.okApart("forget", "s")
	equal(t, "gists and links left", []int{len(hub.gists), len(w.linksApart())}, []int{0, 0})
}

func TestAGistsTrueStateIsListed(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	hub := w.withGitHub()
	w.write(oneTurn())
	s := w.spawn(os.Interrupt)
	s.awaitIndexed()
	holds(t, text(s.previewWith("to", "gist").Find(".terms")), "unlisted, not private")
	equal(t, "gists before confirming", hub.made, 0)
	s.previewWith("to", "gist", "expires", "never").confirm()
	link := text(s.page("/shares").Find(".link code"))
	hub.change(func() { hub.gists[path.Base(link)].Public = true })
	holds(t, text(s.page("/shares").Find(".link")), "Secret gist", "made public")
	hub.change(func() { clear(hub.gists) })
	holds(t, text(s.page("/shares").Find(".link.expired")), "no longer has this link", "Remove from the list")
	s.post("/shares/revoke", "link", "1")

	link = w.okApart("share", "s", "--yes", "--to", "gist", "--expires", "1s").Out
	eventually(t, "the server deletes the expired gist", func() bool { return hub.at(link).URL == "" })
	holds(t, text(s.page("/shares").Find(".link.expired")), "expired", "deleted")
	s.stop()
	w.failsApart("its file has been deleted", "shares", "extend", link)

	link = w.okApart("share", "s", "--yes", "--to", "gist", "--expires", "1s").Out
	hub.change(func() { hub.down = true })
	eventually(t, "the list owns up", func() bool { return strings.Contains(w.linksApart()[0].Trouble, "expired but still works") })
	hub.change(func() { hub.down = false })
	equal(t, "gone, once it was listed again", []any{w.linksApart()[0].Gone, hub.at(link).URL}, []any{true, ""})
}

func TestAGistIsNotCalledRevokedUntilItIsGone(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	hub := w.withGitHub()
	w.write(oneTurn())
	link := w.okApart("share", "s", "--yes", "--to", "gist").Out
	for token, want := range map[string]string{"bob": "another account's", "unscoped": "gh auth refresh",
		"expired": "gh auth login", "": "gh auth login"} {
		w.env["GH_TOKEN"] = token
		w.failsApart(want, "revoke", link)
	}
	equal(t, "being revoked", w.linksApart()[0].Revoking, true)
	w.env["GH_TOKEN"] = "ana"
	equal(t, "links and gists, once it can be deleted", []int{len(w.linksApart()), len(hub.gists)}, []int{0, 0})

	w.env["PATH"] = t.TempDir()
	w.failsApart("not on turnfold's PATH", "share", "s", "--yes", "--to", "gist")
}

func TestALongGistIsSplitBetweenTurns(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	hub := w.withGitHub()
	words := func(kilobytes int) string { return strings.Repeat("It goes on and on.\n\n", kilobytes*50) }
	chat := sample.NewChat("s", longAgo).User("One").Answer(words(300)).User("Two").Answer(words(300)).User("Three").Answer(words(1100))
	w.write(chat)
	w.failsApart("one turn is over 1 MB", "share", "s", "--yes", "--to", "gist")
	files := hub.at(w.okApart("share", "s", "--yes", "--to", "gist", "--turns", "1-2").Out).Files
	equal(t, "files", len(files), 2)
	equal(t, "how the second starts", strings.HasPrefix(files["continued-02.md"].Content, "## Turn 2"), true)
}
