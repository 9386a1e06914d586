package e2e

import (
	"testing"

	"turnfold/replay/formats/sample"
)

// The tests fail in api, where an earlier turn left the shell, and then pass in web.
func chatInFolders(root, api string) *sample.Chat {
	chat := sample.NewChat("s", longAgo)
	chat.Dir = root
	chat.User("Look around").Bash("ls", "").Answer("Seen.")
	chat.Dir = api
	chat.User("<bash-input>ls</bash-input>").User("<bash-stdout>a.py</bash-stdout>")
	return chat.User("Test both").Bash("pytest | tail -1", "1 failed in 1s").Bash("cd ../web && pytest", "2 passed in 1s").Answer("Done.")
}

func TestAPassClearsNoFailureInAnotherFolder(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(chatInFolders("/home/dev/shop", "/home/dev/shop/api"))
	s := w.serve()
	const names = "#summary-checks .check code.name"
	want := []string{"pytest in api", "pytest in web"}
	equal(t, "the checks", texts(s.page("/sessions/s/summary").Find(names)), want)
	for _, content := range []string{"work", "all"} {
		link := w.share("s", "--content", content, "--turns", "2")
		equal(t, "a link's checks with "+content, texts(s.guestPage(link+"/summary").Find(names)), want)
	}
	holds(t, text(s.page("/").Find("body")), "tests failed")
	lacks(t, text(s.page("/sessions/s").Find("body")), "tests passed")
	holds(t, w.ok("export", "s", "--format", "json"), `"passed"`)
	holds(t, text(parse(t, w.ok("export", "s", "--format", "html")).Find(".call .purpose")), "in api")
}

func TestACommandsFolderIsRedactedAndChosenLikeTheRest(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	// From the session's folder, the path has neither /home nor the whole of the word to hide.
	w.write(chatInFolders("/home", "/home/marisol/acme/corp/api"))
	for _, content := range []string{"work", "all"} {
		for _, format := range []string{"json", "html", "md"} {
			exported := w.ok("export", "s", "--format", format, "--content", content, "--hide", "Acme Corp")
			lacks(t, exported, "marisol")
			lacks(t, exported, "acme")
		}
	}
	lacks(t, w.ok("export", "s", "--format", "json", "--content", "messages"), "corp/api")
}
