package e2e

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"turnfold/cmd/cli"
)

// agentClient is a client of turnfold mcp.
type agentClient struct {
	*sdk.ClientSession
	t testing.TB
}

func (w *world) connect(args ...string) agentClient {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	env := w.outside(serverOut, io.Discard)
	env.In = serverIn
	ended := make(chan int)
	go func() {
		status := cli.Run(w.t.Context(), env, append([]string{"mcp"}, args...))
		_ = serverOut.Close()
		ended <- status
	}()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).
		Connect(w.t.Context(), &sdk.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	must(w.t, err)
	w.t.Cleanup(func() {
		_ = session.Close()
		<-ended
	})
	return agentClient{session, w.t}
}

// call starts an error's text with "error: ".
func (c agentClient) call(tool string, arguments object) string {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	must(c.t, err)
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		return "error: " + text
	}
	return text
}

var quotedHistory = regexp.MustCompile(`(?s)^Below is quoted history.*?\n<quoted-history-\w+>\n(.*)\n</quoted-history-\w+>`)

func TestAnAgentReadsItsOwnHistory(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, branch, chat := shop(w)
	c := w.connect()
	var names []string
	for tool, err := range c.Tools(t.Context(), nil) {
		must(t, err)
		names = append(names, fmt.Sprint(tool.Name, " ", tool.Annotations.ReadOnlyHint))
	}
	equal(t, "the tools", names, []string{"list true", "search true", "show true", "why true"})
	quoted := func(tool string, arguments object, wanted ...string) {
		t.Helper()
		reply := c.call(tool, arguments)
		found := quotedHistory.FindStringSubmatch(reply)
		if found == nil {
			t.Fatalf("%s %v quotes nothing: %s", tool, arguments, reply)
		}
		holds(t, found[1], wanted...)
	}
	quoted("search", object{"query": "discount"}, "agent ·", "turn 1, prompt: Totals must never go below zero")
	quoted("search", object{"query": "frozen account"}, "turn 2")
	quoted("list", nil, "agent ·", "2 turns")
	quoted("show", object{"session": "ag", "last": 1}, "> yes", "> Opened.")
	quoted("why", object{"query": branch.top + "/src/cart.go:4"}, "turn 1: wrote this line of src/cart.go",
		"Prompt: Totals must", "Agent: Clamping it.")
	quoted("why", object{"query": branch.git("rev-parse", "HEAD")}, "Charge frozen accounts nothing", "Earlier: Totals must")

	w.write(chat.User("And marmalade?").Tool("mcp__turnfold__search", object{"query": "quince"}, "No session matches quince.").
		Answer("The token is " + strings.Repeat("far away, ", 20) + "and so is the store. " +
			strings.Repeat("Further. ", 40) + "See `ReviewTokenStore`."))
	quoted("search", object{"query": "marmalade"}, "turn 3")
	quoted("search", object{"query": "ReviewTokenStore"}, "ReviewTokenStore")
	equal(t, "its own search", c.call("search", object{"query": "quince"}), "No session matches.")
	holds(t, c.call("show", object{"turns": "x"}), "error: turns")
	holds(t, c.call("search", nil), "error: ")
}

func TestAnAgentSeesOnlyItsProjectUnlessAllowedAll(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	shop(w)
	other := w.newRepository("clients/shop")
	other.save("src/cart.go", "theirs := discount()")
	chat := other.chat("agent-of-other", time.Hour).User("A private discount").Edit("src/cart.go", 1, "+theirs := discount()")
	w.write(chat.Bash("git commit -am Private", "[main fedc987] Private").Answer("Private too."))
	calls := []struct {
		tool      string
		arguments object
	}{
		{"search", object{"query": "discount"}}, {"search", object{"query": "discount project:clients/shop"}},
		{"search", object{"query": "discount project:*"}}, {"list", nil}, {"list", object{"query": "project:clients/shop"}},
		{"show", object{"session": "agent-of-other"}}, {"show", object{"session": "agent-"}},
		{"why", object{"query": "fedc987"}}, {"why", object{"query": other.top + "/src/cart.go:1"}},
		{"why", object{"query": "cart.go project:*"}},
	}
	limited, all := w.connect(), w.connect("--all")
	for _, c := range calls {
		lacks(t, strings.ToLower(limited.call(c.tool, c.arguments)), "private", "agent-of-other", "clients")
	}
	for _, c := range calls[:len(calls)-1] {
		holds(t, all.call(c.tool, c.arguments), "A private discount")
	}
	holds(t, limited.call("search", object{"query": "discount"}), "Totals must")
	holds(t, limited.call("list", object{"query": "project:clients/shop"}), "error: ", "--all")
	equal(t, "a session out of reach", limited.call("show", object{"session": "agent-of-other"}),
		limited.call("show", object{"session": "none"}))
	holds(t, limited.call("show", object{"session": chat.Path(w.chats)}), "error: ")

	w.dir = w.newRepository("unused").top
	holds(t, w.connect().call("list", nil), "error: no session has run in this project")
}

func TestWhatAnAgentGetsIsRedactedAndBounded(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	here := w.newRepository("here")
	w.dir = here.top
	const secret = "kq7Zp2mXw9Lr4Tv8"
	here.save("db.go", "connect("+secret+", acmeword)")
	chat := here.chat("s", time.Hour).User("Log in with " + secret + " at acmeword \U000E0041").Say("Using " + secret)
	chat.Edit("db.go", 1, "+connect("+secret+", acmeword)").Bash("git commit -am x", "[main abc1234] Use "+secret).Answer("Logged in.")
	fork := chat.Parent
	chat.User("Log something that was taken back").Edit("db.go", 2, "+taken back").Answer("taken back").Parent = fork
	chat.User("More").Edit("acmeword/a.go", 1, "+a").Bash("cat .env", "DB_PASSWORD="+secret)
	for range 40 {
		chat.Answer("Log " + strings.Repeat("word ", 5000)).User("Go on")
	}
	w.write(chat)
	w.ok("shares", "hide", "acmeword")
	c := w.connect()
	for _, reply := range []string{
		c.call("list", nil), c.call("search", object{"query": "log in"}), c.call("search", object{"query": "DB_PASSWORD"}),
		c.call("show", object{"budget": 1 << 30}), c.call("show", object{"summary": true}),
		c.call("why", object{"query": "db.go"}), c.call("why", object{"query": "abc1234"}),
	} {
		holds(t, reply, "[REDACTED")
		lacks(t, reply, secret[:6], "acmeword", "taken back", w.home, "\U000E0041")
		equal(t, "it is bounded", len(reply) < 50_000, true)
	}
	for _, guess := range []string{secret, "acmeword", `"taken back"`} {
		equal(t, "a search for "+guess, c.call("search", object{"query": guess}), "No session matches.")
	}
	for _, form := range []string{"%s", "log %s", `log "%s"`, "log -%s", `log -"%s"`} {
		for _, tool := range []string{"search", "list"} {
			ask := func(guess string) string {
				return regexp.MustCompile(`quoted-history-\w+`).ReplaceAllString(c.call(tool, object{"query": fmt.Sprintf(form, guess)}), "")
			}
			equal(t, tool+" "+form, ask(secret), ask(secret[:15]+"x"))
			equal(t, tool+" "+form+", by its start", ask("acmew"), ask("acmex"))
		}
	}
	equal(t, "a guess in a path", c.call("why", object{"query": "acmeword/a.go"}), c.call("why", object{"query": "acmework/a.go"}))
	equal(t, "a guess in a filter", c.call("list", object{"query": "file:acmew*"}), "No session matches.")
	here.commit("Use " + secret)
	lacks(t, c.call("why", object{"query": "HEAD"}), "committed")
	right := c.call("why", object{"query": "db.go:1"})
	here.save("db.go", "connect(aWrongGuess12345, acmeword)")
	equal(t, "a guess in a line", c.call("why", object{"query": "db.go:1"}), right)
}

func TestAnAgentCannotGuessAtAHiddenName(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	hidden := w.newRepository("acmeword-site").chat("hidden", time.Hour)
	hidden.Model = "acmeword-large"
	w.write(hidden.User("Theirs").Tool("mcp__acmeword__query", object{"q": "x"}, "ok").Answer("Done."))
	w.write(w.newRepository("plain").chat("plain", 2*time.Hour).User("Ours").Bash("ls", "a").Answer("Done."))
	w.ok("shares", "hide", "acmeword")
	c := w.connect("--all")
	listed := func(query string) (ids []string) {
		for _, line := range regexp.MustCompile(`(?m)^(\w+) · \d`).FindAllStringSubmatch(c.call("list", object{"query": query}), -1) {
			ids = append(ids, line[1])
		}
		return ids
	}
	for _, key := range []string{"project", "model", "tool"} {
		equal(t, "a guess in "+key, listed(key+":*acmew*"), nil)
		equal(t, "a negated guess in "+key, listed("-"+key+":*acmew*"), []string{"hidden", "plain"})
	}
	for _, filter := range []string{"project:pl*", "model:claude", "tool:bash", "tool:run"} {
		equal(t, filter, listed(filter), []string{"plain"})
		equal(t, "-"+filter, listed("-"+filter), []string{"hidden"})
	}
	holds(t, c.call("list", object{"limit": 1}), "Theirs", "More sessions match")
	holds(t, c.call("list", object{"limit": 1, "query": "-tool:mcp*"}), "Ours", "Read one with show, which")
}
