package e2e

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"turnfold/replay/formats/sample"
	"turnfold/store"
)

var inUTC = header{"Cookie", "turnfold_zone=UTC"}

// matching lists, by id, the sessions that the page shows for a query.
func (s *server) matching(text string) string {
	s.t.Helper()
	ids := attributes(s.page("/?q="+url.QueryEscape(text), inUTC).Find("main [data-session]"), "data-session")
	return strings.Join(slices.Sorted(slices.Values(ids)), " ")
}

func idsOf(sessions []sessionJSON) string {
	var ids []string
	for _, session := range sessions {
		ids = append(ids, session.ID)
	}
	return strings.Join(slices.Sorted(slices.Values(ids)), " ")
}

// writeThreeProjects writes the sessions cart, pay and docs. Pay's subagent used another model, and edited a file.
func (w *world) writeThreeProjects() {
	cart, pay, docs := sample.NewChat("cart", longAgo), sample.NewChat("pay", longAgo.AddDate(0, 0, 2)),
		sample.NewChat("docs", longAgo.AddDate(0, 1, 0))
	cart.Dir, cart.Branch, cart.Model = "/work/shop", "main", "claude-opus-4-8"
	pay.Dir, pay.Branch = `C:\work\my ledger`, "queue"
	docs.Dir, docs.Branch = "/work/site", "main"
	helper := pay.Subagent("a1")
	helper.Dir, helper.Model = pay.Dir, "claude-haiku-4-5"
	w.write(
		cart.User("Fix the retry budget.").Edit("src/Cart.go", 1, "-a", "+b").Answer("The css was fine."),
		pay.User("Add a retry.").Fail("Overloaded"),
		helper.User("Look.").Edit(`C:\work\my ledger\pay\minicart.go`, 1, "-a", "+b").Answer("Found a zebra."),
		docs.User("Write the docs.").Bash("grep retry", "std::vec --force").Answer("Done."),
	)
}

func TestOneLanguageForTheListAndTheCommands(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.writeThreeProjects()
	s := w.serve()
	s.post("/sessions/docs/star", "starred", "1")
	for text, want := range map[string]string{
		"project:SHOP": "cart", `project:"my ledger"`: "pay", "project:shop project:site": "cart docs", "-project:shop": "docs pay", "project:s*": "cart docs",
		"project:sho": "", "agent:claude": "cart docs pay", "-agent:claude-code": "", "model:opus": "cart",
		"model:haiku": "pay", "-model:haiku": "cart docs",
		"branch:main -is:starred": "cart", "machine:" + store.ThisMachine(): "cart docs pay", "machine:elsewhere": "", "state:failed": "pay",
		"file:cart.go": "cart", "file:shop/src/cart.go": "cart", "file:/work/shop/src/Cart.go": "cart",
		"file:rc/cart.go": "", `file:pay\minicart.go`: "pay",
		"file:*.go": "cart pay", "file:src/": "cart", "-file:cart.go": "docs pay", "file:c_rt.go": "", "file:%": "", `project:"') OR 1 --"`: "",
		"retry": "cart docs pay", "retry -css": "docs pay", "-css": "docs pay", `"retry budget"`: "cart",
		"retry in:prompt": "cart pay", "retry in:tool": "docs",
		"tool:run": "docs", "tool:bash": "docs", "tool:edit": "cart pay", "-tool:Edit": "docs", "tool:claude-opus-4-8": "",
		"zebra": "pay", "retry branch:main": "cart docs", "std::vec --force": "docs", "on:2026-08": "cart pay", "after:2026-09": "docs",
	} {
		equal(t, "the list for "+text, s.matching(text), want)
		equal(t, "the command for "+text, idsOf(decoded[[]sessionJSON](w, "list", "--json", "--query", text)), want)
	}
	equal(t, "arguments", idsOf(decoded[[]sessionJSON](w, "list", "branch:main", "-project:shop", w.chats, "--json")), "docs")
	equal(t, "flags with arguments", idsOf(decoded[[]sessionJSON](w, "list", "--branch", "main", "model:opus", "--json")), "cart")
	equal(t, "search", idsOf(decoded[[]sessionJSON](w, "search", "retry", "-css", "branch:main", "--json")), "docs")
}

func TestABadQueryIsShownWithItsCause(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.writeThreeProjects()
	s := w.serve()
	for _, path := range []string{"/", "/usage"} {
		answer := s.send(http.MethodGet, path+"?q=retry+after:someday", nil, asOwner)
		page := parse(t, answer.body)
		equal(t, "the status", answer.status, http.StatusBadRequest)
		equal(t, "the box", attributes(page.Find("#query"), "value"), []string{"retry after:someday"})
		holds(t, text(page.Find("#query-problem")), `"someday" is not one like`)
	}
	w.fails(`state: takes running`, "list", "state:bored")
}

func TestAStateMatchesOnlySessionsThatAreInIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(
		sample.NewChat("exit", longAgo).Local("exit", "Bye!"), sample.NewChat("model", longAgo).Local("model", "Set model to opus"),
		sample.NewChat("silent", longAgo).User("Go.").Bash("ls", ""), sample.NewChat("done", longAgo).User("Go.").Answer("Done."),
		sample.NewChat("running", w.now()).User("Go."),
	)
	other := newWorld(t)
	other.write(sample.NewChat("frozen", other.now()).User("Go on."))
	w.writeFile("frozen.json", other.ok("export", "frozen", "--format", "json"))
	s := w.serve()
	equal(t, "unanswered", s.matching("state:unanswered"), "silent")
	equal(t, "running", s.matching("state:running"), "running")
	equal(t, "the rest", s.matching("-state:unanswered -state:running"), "done exit frozen model")
}

func TestADateMatchesASessionThatWasActiveThen(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const day = 24 * time.Hour
	long := sample.NewChat("long", longAgo).User("Go.").Answer("Done.")
	w.write(long)
	w.ok("index")
	// It is resumed on the 27th and the 31st, and its subagent alone works on the 29th.
	w.write(long.Wait(2 * day).User("More.").Answer("Done."))
	w.ok("index")
	w.write(long.Subagent("a1").Wait(2*day).User("Look.").Answer("Seen."), long.Wait(4*day).User("Last.").Answer("Done."))
	s := w.serve()
	for text, want := range map[string]string{
		"on:2026-08-24": "", "on:2026-08-25": "long", "on:2026-08-26": "", "on:2026-08-27": "long", "on:2026-08-28": "", "on:2026-08-29": "long",
		"on:2026-08-31": "long", "before:2026-08-26": "long", "before:2026-08-25": "",
		"after:2026-09": "", "-on:2026-08-27": "", "-on:2026-08-26": "long",
	} {
		equal(t, text, s.matching(text), want)
	}
	equal(t, "the released parameters", s.page("/?from=2026-08-25&to=2026-08-25", inUTC).Find("main [data-session]").Length(), 1)
}

func TestEditedFilesFollowTheSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := sample.NewChat("s", longAgo).User("Go.").Edit("one.go", 1, "+a")
	found := func(file string) string { return idsOf(decoded[[]sessionJSON](w, "list", "--json", "file:"+file)) }
	w.write(chat)
	equal(t, "at first", []string{found("one.go"), found("Übung.go")}, []string{"s", ""})
	w.write(chat.Edit("Übung.go", 1, "+a").Answer("Done.").User("More.").Read("read.go", 1, "a"))
	equal(t, "after an append", []string{found("one.go"), found("übung.go"), found("read.go")}, []string{"s", "s", ""})
}

func TestTheShellCompletesTheLanguage(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.writeThreeProjects()
	hostile := sample.NewChat("hostile", longAgo)
	hostile.Branch = "q$(reboot)"
	w.write(hostile.User("Go."))
	w.ok("index")
	for typed, want := range map[string]string{
		"list pro": "project:", "usage project:l": `project:"my ledger"`, "search -model:op": "-model:claude-opus-4-8", "list after:fri": "after:friday",
		"list file:ca": "file:Cart.go", "list file:src/c": "file:src/Cart.go", "list --project sh": "shop", "list --state unans": "unanswered",
		"list branch:q": "branch:queue",
	} {
		offered, _, _ := strings.Cut(w.ok(append([]string{"__completeNoDesc"}, strings.Fields(typed)...)...), "\n:")
		equal(t, typed, offered, want)
	}
}
