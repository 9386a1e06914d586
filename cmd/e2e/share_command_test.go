package e2e

import (
	"net/http"
	"path"
	"regexp"
	"strings"
	"testing"

	"turnfold/replay/formats/sample"
)

func TestShareCommandAsks(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(sample.NewChat("s", longAgo).User("Deploy").Answer("Use postgres://app:" + "Zk83hfQp1x@db/app"))
	for _, w.input = range []string{"", "\n", "n\n", "yesterday\n"} {
		stdout, stderr, status := w.run("share", "s")
		equal(t, "output and status", []any{stdout, status}, []any{"", 1})
		holds(t, stderr, "Share it? [y/N] ", "nothing was shared")
	}
	equal(t, "links after declining", len(w.links()), 0)

	w.input = "Y\n"
	stdout, stderr, status := w.run("share", "s")
	equal(t, "status", status, 0)
	if !regexp.MustCompile(`^http://127\.0\.0\.1:7465/s/\w{26}\n$`).MatchString(stdout) {
		t.Errorf("standard output is %q, want only the link", stdout)
	}
	holds(t, stderr, `Sharing "Deploy"`, "1 turn (all)", "content: work", "to: This machine", "expires ", "redaction: 1 secret hidden", "Password in a URL")
	holds(t, stderr, "only on this machine", "--share-listen", "--to gist", "turnfold export")
	lacks(t, stderr, "Zk83hfQp1x", path.Base(strings.TrimSpace(stdout)))
	holds(t, w.ok("shares"), strings.TrimSpace(stdout), "Deploy", "work")

	_, stderr, _ = w.run("share", "s", "--yes", "--share-url", "https://links.example.com", "--hide", "mistyped")
	holds(t, stderr, "Warning: --hide hid nothing. Not found: “mistyped”")
	lacks(t, stderr, "Share it?", "only on this machine")
}

func TestShareCommandNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	for args, want := range map[string]string{
		"nope":                       `there is no session or file "nope"`,
		"s --turns 2":                "there is no turn 2: the session has 1 turn",
		"s --turns 3-1":              "the range ends before it starts",
		"s --content most":           "not one of messages, work or all",
		"s --expires 0d":             "write it as 45s, 12h, 30d or never",
		"s --expires 99999w":         "write it as 45s, 12h, 30d or never",
		"s --to example.com":         "is not a destination",
		"s --to ftp://example.com":   "is not a server's address",
		"s --to s3://":               "is not a bucket",
		"s --to s3://chats/../up":    "is not a bucket",
		"s --to gist --follow":       "a gist cannot follow",
		"s --turns 1,3":              "there is no turn 3",
		"s --with-output 1.2":        `no call in the chosen turns is "1.2"`,
		"s --with-output failed":     "no call failed",
		"s --token x":                "needs --to URL",
		"s --share-url http://x/a?":  "is not a server's address",
		"s --share-url http://u:p@x": "is not a server's address",
	} {
		w.fails(want, append([]string{"share", "--yes"}, strings.Fields(args)...)...)
	}
	w.fails("it may have been revoked", "revoke", "nope")
	equal(t, "links", len(w.links()), 0)
}

func TestShareListenerServesOnlyLinks(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	s := w.serve("--share-listen", "127.0.0.1:0")
	link := w.share("s")
	address, _, _ := strings.Cut(link, "/s/")
	if address == s.url {
		t.Fatalf("the link %s is not on the second listener", link)
	}
	holds(t, s.crawlShare(link), "The last chunk has no flag.")
	equal(t, "styles", s.asGuest(address+s.guestPage(link).Find(`[rel="stylesheet"]`).AttrOr("href", "")).status, http.StatusOK)
	equal(t, "under a tunnel's name", s.asGuest(link, header{"Host", "abc.tunnel.example"}).status, http.StatusOK)
	for _, path := range []string{"/", "/?token=" + ownerToken, "/sessions/s", "/shares",
		"/api/shares", "/s/../sessions/s", "/static/../sessions/s"} {
		r := s.asGuest(address+path, asOwner)
		equal(t, path, r.status, http.StatusNotFound)
		lacks(t, r.body, "uploads stall")
	}
}

func TestShareURLIsUsedByTheCommandToo(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	s := w.serve("--share-url", "https://links.example.com/chats/")
	link := w.share("s")
	token := path.Base(link)
	equal(t, "link", link, "https://links.example.com/chats/s/"+token)
	equal(t, "on the page", text(s.page("/shares").Find("[data-link] code")), link)
	equal(t, "listed", w.links()[0].URL, link)
	equal(t, "advice in the form", s.page("/sessions/s/share").Find("#reach").Length(), 0)
	for _, arrives := range []string{"/s/" + token, "/chats/s/" + token} {
		equal(t, "the chat's tab", s.guestPage(arrives).Find("#tabs a").AttrOr("href", ""), "/chats/s/"+token)
	}
	w.env["TURNFOLD_SHARE_URL"] = "https://other.example.com"
	holds(t, w.share("s"), "https://other.example.com/s/")
}

func TestSharingAForgottenFileSaysWhy(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	file := w.writeFile("s.jsonl", sample.NewChat("s", w.now()).User("Hi.").Answer("Hello.").Lines...)
	w.ok("index")
	w.ok("forget", "s")
	w.fails("was forgotten", "share", file, "--yes")
}
