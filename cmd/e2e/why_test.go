package e2e

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnfold/replay/formats/sample"
)

// checkout is a worktree of a real repository.
type checkout struct {
	*world
	top string
}

func (w *world) newRepository(name string) checkout {
	_, err := exec.LookPath("git")
	needs(w.t, err == nil, "git was not found")
	c := checkout{w, filepath.Join(w.home, name)}
	must(w.t, os.MkdirAll(c.top, 0o700))
	c.git("init", "-q", "-b", "main")
	return c
}

func (c checkout) git(args ...string) string {
	c.t.Helper()
	command := exec.Command("git", append([]string{"-C", c.top, "-c", "user.name=Dev", "-c", "user.email=dev@example.com"}, args...)...)
	command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	output, err := command.CombinedOutput()
	if err != nil {
		c.t.Fatalf("git %s: %v: %s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (c checkout) save(name string, lines ...string) {
	must(c.t, os.MkdirAll(filepath.Dir(filepath.Join(c.top, name)), 0o700))
	must(c.t, os.WriteFile(filepath.Join(c.top, name), []byte(strings.Join(lines, "\n")+"\n"), 0o600))
}

func (c checkout) commit(message string) (output string) {
	c.git("add", "-A")
	return c.git("commit", "-m", message)
}

func (c checkout) chat(id string, ago time.Duration) *sample.Chat {
	chat := sample.NewChat(id, c.now().Add(-ago))
	chat.Dir = c.top
	return chat
}

// why lists each hit as "session turn link".
func (w *world) why(args ...string) string {
	w.t.Helper()
	var found []string
	for _, session := range decoded[[]struct {
		ID   string `json:"id"`
		Hits []struct {
			Turn int    `json:"turn"`
			Link string `json:"link"`
		} `json:"hits"`
	}](w, append([]string{"why", "--json"}, args...)...) {
		for _, hit := range session.Hits {
			found = append(found, fmt.Sprint(session.ID, " ", hit.Turn, " ", strings.Fields(hit.Link)[0]))
		}
	}
	return strings.Join(found, "; ")
}

// shop is a repository in whose worktree an agent has added two checks to cart.go, and committed each.
func shop(w *world) (main, branch checkout, chat *sample.Chat) {
	main = w.newRepository("shop")
	main.save("src/cart.go", "package cart", "", "func Total() int {", "\treturn sum()", "}")
	main.commit("Start")
	branch = checkout{w, filepath.Join(w.home, "elsewhere")}
	main.git("worktree", "add", "-q", "-b", "limits", branch.top)

	chat = branch.chat("agent", 5*time.Minute).User("Totals must never go below zero, whatever the discount.").Say("Clamping it.")
	chat.Edit("src/cart.go", 3, " func Total() int {", "+\tif sum() < minimumTotal {", "+\t\treturn 0", "+\t}", " \treturn sum()", " }")
	first := []string{"package cart", "", "func Total() int {", "\tif sum() < minimumTotal {", "\t\treturn 0", "\t}"}
	branch.save("src/cart.go", append(first, "\treturn sum()", "}")...)
	chat.Bash("git commit -am 'Clamp totals at zero'", branch.commit("Clamp totals at zero")).Answer("Clamped.")

	chat.User("yes").Edit("src/cart.go", 5, " \t\treturn 0", " \t}", "+\tif isFrozen(account) {",
		"+\t\treturn 0", "+\t}", " \treturn sum()", " }")
	branch.save("src/cart.go", append(first, "\tif isFrozen(account) {", "\t\treturn 0", "\t}", "\treturn sum()", "}")...)
	chat.Bash("git commit -am 'Charge frozen accounts nothing'", branch.commit("Charge frozen accounts nothing"))
	w.write(chat.Bash("gh pr create --fill", openedRequest).Answer("Opened."))
	w.dir = main.top
	w.ok("index")
	return main, branch, chat
}

func TestWhyFindsACommitByAnyLengthAndAPullRequest(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, branch, _ := shop(w)
	hash := branch.git("rev-parse", "HEAD~1")
	for _, typed := range []string{hash, hash[:4], strings.ToUpper(hash[:12]), "https://github.com/acme/app/commit/" + hash} {
		equal(t, typed, w.why(typed), "agent 1 committed")
	}
	for _, typed := range []string{openedRequest, openedRequest + "/files#diff-1", "#9"} {
		equal(t, typed, w.why(typed), "agent 2 opened")
	}
	for _, typed := range []string{openedRequest + "1", "https://github.com/other/app/pull/9", branch.git("rev-parse", "main")} {
		equal(t, typed, w.why(typed), "")
	}
	w.dir = branch.top
	equal(t, "HEAD", w.why("HEAD"), "agent 2 committed")
}

func TestWhyStillFindsALineAfterARebaseOrSquash(t *testing.T) {
	t.Parallel()
	for way, made := range map[string]string{"rebase": "agent 2 committed", "squash": "agent 2 committed; agent 2 opened; agent 1 committed"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			main, branch, _ := shop(w)
			main.save("src/cart.go", "// Package cart adds up.", "// It is by hand.",
				"package cart", "", "func Total() int {", "\treturn sum()", "}")
			main.commit("Document")
			if way == "rebase" {
				branch.git("rebase", "main")
				main.git("merge", "--ff-only", "limits")
			} else {
				main.git("merge", "--squash", "limits")
				main.commit("Limits (#9)\n\n* Clamp totals at zero\n\n* Charge frozen accounts nothing")
			}
			main.git("worktree", "remove", branch.top)
			for line, want := range map[int]string{1: "", 5: "", 6: "agent 1 wrote", 7: "agent 1 wrote",
				9: "agent 2 wrote", 10: "agent 2 wrote", 12: ""} {
				equal(t, fmt.Sprint("line ", line), w.why(fmt.Sprint("src/cart.go:", line)), want)
			}
			equal(t, "the new commit", w.why(main.git("rev-parse", "HEAD")), made)
			holds(t, w.ok("why", "src/cart.go:9"), "if isFrozen(account) {", "Prompt:  yes",
				"Earlier: Totals must never go below zero", "/sessions/agent?")

			main.git("mv", "src/cart.go", "src/total.go")
			main.commit("Rename")
			w.dir = filepath.Join(main.top, "src")
			equal(t, "after a rename", w.why("total.go:6"), "agent 1 wrote")
		})
	}
}

func TestWhyTellsAFileFromItsNamesakes(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	main, branch, _ := shop(w)
	other := w.newRepository("other")
	main.save("cart.go", "top")
	other.save("src/cart.go", "other")
	inSubfolder := checkout{w, filepath.Join(main.top, "src")}.chat("subfolder", time.Hour)
	parent := main.chat("parent", 2*time.Hour).User("Look").Answer("Seen.").User("Have someone write the top file for us")
	call := parent.Call("Task", object{"description": "Write", "prompt": "Write it"})
	subagent := parent.Subagent("a1").User("Write it").Edit("cart.go", 1, "+top").Answer("Written.")
	w.write(inSubfolder.User("Tidy").Edit("cart.go", 1, "-a", "+b").Answer("Done."), subagent,
		parent.Wait(time.Minute).Result(call, "Written.", false, object{"agentId": "a1"}).Answer("Done."),
		other.chat("other", time.Hour).User("Other").Edit("src/cart.go", 1, "+other").Answer("Done."))

	const inShop = "agent 2 edited; agent 1 edited; subfolder 1 edited"
	equal(t, "from the main worktree", w.why("src/cart.go"), inShop)
	equal(t, "from another", w.why(filepath.Join(branch.top, "src", "cart.go")), inShop)
	equal(t, "in the other repository", w.why("../other/src/cart.go"), "other 1 edited")
	equal(t, "a subagent's", w.why("cart.go"), "parent 2 edited")
	equal(t, "a short line with no neighbour", w.why("cart.go:1"), "parent 2 wrote")
	holds(t, w.ok("why", "cart.go"), "turn 2, a subagent", "Have someone write the top file")
	main.git("worktree", "remove", branch.top)
	equal(t, "once the worktree is gone", w.why("src/cart.go"), inShop)
	w.dir = w.home
	equal(t, "by its ending, with a filter", w.why("src/cart.go", "project:other"), "other 1 edited")
	w.fails("is a folder", "why", "shop")
}

func TestWhyTracesWhatAPersonOrACommandDid(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	repository := w.newRepository("shop")
	w.dir = repository.top
	chat := repository.chat("s", time.Minute).User("Add a limit").
		Edit("limit.py", 1, "+name = 'the daily limit'", "+limit = compute(name)").Answer("Added.")
	repository.save("limit.py", `name = "the daily limit"`, "limit = compute( name )")
	repository.commit("By hand, and formatted")
	repository.save("made.txt", "made by a command")
	chat.User("Generate it").Bash("make-it > made.txt && git add -A && git commit -m Generate", repository.commit("Generate"))
	w.write(chat.Answer("Done."))
	equal(t, "a formatted line", w.why("limit.py:1"), "s 1 wrote")
	equal(t, "a person's commit", w.why("HEAD~1"), "s 1 wrote")
	equal(t, "a command's line", w.why("made.txt:1"), "s 2 committed")
	_, said, _ := w.run("why", "limit.py:3")
	holds(t, said, "does not have so many lines")
}

func TestWhyCountsLinesOfAFileThatIsElsewhere(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := sample.NewChat("s", longAgo).User("One").Edit("far.go", 10, " a", "+first", " b").Answer("Done.")
	w.write(chat.User("Two").Edit("far.go", 1, " top", "-gone", "+second", "+third").Answer("Done."))
	for line, want := range map[int]string{1: "", 3: "s 2 wrote", 11: "", 12: "s 1 wrote"} {
		equal(t, fmt.Sprint("line ", line), w.why(fmt.Sprint("far.go:", line)), want)
	}
}

func TestWhyListsManySessionsInPages(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for n := range 30 {
		w.write(sample.NewChat(fmt.Sprint("s", n), longAgo).User(fmt.Sprint("Change ", n)).Edit("busy.go", 1, "+x").Answer("Done."))
	}
	s := w.serve()
	found := s.page("/search?q=busy.go")
	first := s.open(found.Find("#origins .all"))
	rest := s.open(first.Find(".more a"))
	equal(t, "the sessions", []int{found.Find(".origin").Length(), first.Find(".origin").Length(), rest.Find(".origin").Length()},
		[]int{3, 25, 5})
}

func TestTheSearchBoxAnswersWhy(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	main, branch, _ := shop(w)
	hash := branch.git("rev-parse", "HEAD")
	main.git("merge", "--squash", "limits")
	main.commit("Limits (#9)")
	main.git("worktree", "remove", branch.top)
	s := w.serve()
	for typed, call := range map[string]string{
		hash: "Charge frozen", openedRequest: "gh pr create", "cart.go": "isFrozen",
		"src/cart.go:4": "minimumTotal", main.git("rev-parse", "HEAD"): "gh pr create",
	} {
		step := s.page("/search?q=" + url.QueryEscape(typed)).Find("#origins .step").First()
		holds(t, text(s.open(step).Find(".call[open]")), call)
	}
	holds(t, text(s.page("/why?q=cart.go:4").Find(".origin")), "Totals must never go below zero", "Clamping it.")
	equal(t, "a mere word", s.page("/search?q=totals").Find("#origins").Length(), 0)
}

func TestWhyLooksPastLaterEditsAndBriefWords(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	here := w.newRepository("shop")
	w.dir = here.top
	const name = "my src/the cart.go"
	first := here.chat("first", 3*time.Hour).User("Write it")
	w.write(first.Edit(name, 1, "+for range items {", "+sum += price", "+}", "+return sum", "+}").Answer("Done."))
	second := here.chat("second", 2*time.Hour).User("Use the quantity").Answer("Shall I?").User("go ahead")
	second.Edit(name, 2, "-sum += price", "+sum += price * quantity").Edit(name, 4, "+if sum > 100 {", "+sum -= 10", "+}", " return sum")
	w.write(second.Bash("git commit -am Quantity", "[main abc1234] Quantity").Answer("Done."))
	here.save(name, "for range items {", "sum += price * quantity", "}", "if sum > 100 {", "sum -= 10", "}", "return sum", "}")
	here.commit("Quantity")
	w.write(w.newRepository("other").chat("other", time.Hour).User("Open it").Bash("gh pr create --fill", openedRequest).Answer("Opened."))

	equal(t, "the loop's brace", w.why(name+":3"), "first 1 wrote")
	equal(t, "the later brace", w.why(name+":6"), "second 2 wrote")
	holds(t, w.ok("why", name+":2"), "Earlier: Use the quantity")
	equal(t, "a brief subject", w.why("HEAD"), "second 2 committed")
	equal(t, "another repository's number", w.why("#9"), "")
	w.dir = w.home
	holds(t, w.ok("why", "#9"), "Address: "+openedRequest)
	holds(t, text(w.serve().page("/search?q="+url.QueryEscape(name+":2")).Find("#origins")), "Use the quantity")
}
