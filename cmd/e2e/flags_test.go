package e2e

import (
	"strings"
	"testing"
)

func TestVersionHelpAndCompletions(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	holds(t, w.ok("--version"), "turnfold version "+"v1.2.3")
	for _, command := range []string{"", "serve", "index", "list", "search", "usage", "export", "share", "shares",
		"revoke", "publishers", "forget", "restore", "backup", "open", "autostart"} {
		holds(t, w.ok(append(strings.Fields(command), "--help")...), "Examples:\n  turnfold ")
	}
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		holds(t, w.ok("completion", shell), "__complete")
	}
	holds(t, w.ok("__complete", "exp"), "export")
	holds(t, w.ok("__complete", "export", "--format", ""), "html\nmd\njson\n")
	holds(t, w.ok("__complete", "share", "--content", ""), "messages\nwork\nall\n")
	w.fails("did you mean turnfold search?", "serach")
}

func TestVariablesStandInForServerFlags(t *testing.T) {
	t.Parallel()
	for variable, want := range map[string]string{
		"TURNFOLD_LISTEN": "cannot listen on odd (--listen)", "TURNFOLD_SHARE_LISTEN": "cannot listen on odd (--share-listen)",
		"TURNFOLD_URL": `"odd" is not a server's address`, "TURNFOLD_SHARE_URL": `"odd" is not a server's address`,
		"TURNFOLD_NO_OPEN": "must be true or false", "TURNFOLD_DEMO": "must be true or false",
	} {
		w := newWorld(t)
		w.env["TURNFOLD_LISTEN"] = "127.0.0.1:0"
		w.env[variable] = "odd"
		w.fails(want, "serve")
	}
	w := newWorld(t)
	w.env["TURNFOLD_LISTEN"], w.env["TURNFOLD_URL"] = "overridden", "https://chats.example.com"
	equal(t, "the address", w.start().url, "https://chats.example.com")
}
