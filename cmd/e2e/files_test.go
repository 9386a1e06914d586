package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"turnfold/replay/formats/sample"
)

func writeTool(c *sample.Chat, path, content string) *sample.Chat {
	return c.Tool("Write", object{"file_path": c.Dir + "/" + path, "content": content}, "Created.")
}

// editingFamily writes new.go, has a subagent edit it, and edits it again.
func editingFamily() (parent, subagent *sample.Chat) {
	parent = writeTool(sample.NewChat("s", longAgo).User("One."), "new.go", "a\nb\n").Answer("Done.").User("Two.")
	call := parent.Call("Agent", object{"description": "Edit", "prompt": "Edit it."})
	subagent = parent.Subagent("a1").User("Edit it.").Edit("new.go", 1, " a", "-b", "+private").
		Edit("lib/sub.go", 4, "-x", "+y").Answer("Edited.")
	parent.Wait(time.Hour).Result(call, "Edited.", false, object{"agentId": "a1"})
	for i := range 4 {
		parent.Edit("new.go", 1, fmt.Sprint("+", i), " "+[]string{"a", "0", "1", "2"}[i])
	}
	parent.Edit("new.go", 6, "-private", "+c")
	parent.Result(parent.Call("Edit", object{"file_path": "never.go", "old_string": "a", "new_string": "b"}), "Not found.", true, nil)
	return parent.Answer("Done."), subagent
}

func TestFilesChangedIsTheNetDiff(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(editingFamily())
	s := w.serve()
	page := s.page(s.page("/sessions/s").Find(`.tabs a:contains("Files")`).AttrOr("href", ""))
	equal(t, "names", texts(page.Find(".file .path")), []string{"lib/sub.go", "new.go"})
	equal(t, "sizes", texts(page.Find(".file .tally")), []string{"1 edit +1 −1", "7 edits +6 −0"})
	equal(t, "the tree", texts(page.Find("#file-tree li summary, #file-tree a")), []string{"lib/", "sub.go", "new.go"})

	s.loadFolds(page.Selection)
	file := page.Find(".file").Last()
	equal(t, "the net diff", texts(file.Find(".net .line")), []string{"3", "2", "1", "0", "a", "c"})
	links := file.Find(".purpose a")
	equal(t, "links", slices.Compact(texts(links)), []string{"Turn 1", "Subagent · Turn 1", "Turn 2"})
	equal(t, "the edit in its turn", text(s.page(links.Eq(1).AttrOr("href", "")).Find("[data-fold][open] .call[open] ins")), "private")
	equal(t, "expanded with no script", s.page(page.Find(`[data-expand="all"]`).AttrOr("href", "")).Find(".file[open] .net").Length(), 2)

	const patch = "--- a/lib/sub.go\n+++ b/lib/sub.go\n@@ -4,1 +4,1 @@\n-x\n+y\n" +
		"--- /dev/null\n+++ b/new.go\n@@ -0,0 +1,6 @@\n+3\n+2\n+1\n+0\n+a\n+c\n"
	equal(t, "the patch", s.send(http.MethodGet, "/sessions/s/patch", nil, withBearer(ownerToken)).body, patch)

	type exported struct {
		Work struct{ Files []object }
	}
	equal(t, "the export", decoded[exported](w, "export", "s", "--format", "json").Work.Files, []object{
		{"path": "lib/sub.go", "added": 1.0, "removed": 1.0}, {"path": "new.go", "added": 6.0, "removed": 0.0},
	})
}

func TestSharedFilesComeFromWhatTheLinkHolds(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(editingFamily())
	s := w.serve()
	files := func(content string) string {
		return s.url + pathOfLink(w.share("s", "--content", content)) + "/files?open=1"
	}

	equal(t, "with subagents", texts(s.guestPage(files("all")).Find(".file .tally")), []string{"1 edit +1 −1", "7 edits +6 −0"})
	page := s.guestPage(files("work"))
	equal(t, "without", texts(page.Find(".file .tally")), []string{"6 edits in 2 parts +7 −1"})
	holds(t, text(page.Find(".file")), "cannot be composed", "no edit shows")
	equal(t, "with no calls", s.guestPage(files("messages")).Find(".file").Length(), 0)
}

func TestSizesOfManyEditsFollowThePage(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := sample.NewChat("s", longAgo).User("Go.")
	for i := range 400 {
		c.Edit(fmt.Sprint("f", i%4), 5, fmt.Sprint("-", i/4), fmt.Sprint("+", i/4+1))
	}
	w.write(c.Answer("Done."))
	s := w.serve()
	overview := s.page("/sessions/s/files").Find(".overview")
	holds(t, text(overview), "4 files count the lines")
	holds(t, text(s.page(overview.Find(".meta a").AttrOr("href", "")).Find(".overview")), "4 files +4 −4")
	s.browse("/sessions/s/files", desktop).awaitText(".overview", "4 files +4 −4")
	holds(t, text(s.page("/sessions/s/files").Find(".overview")), "4 files +4 −4")
}

func TestFilesChangedFollowsASubagent(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := sample.NewChat("s", w.now()).User("Go.")
	c.Result(c.Call("Agent", object{"prompt": "Edit it."}), "Launched.", false, object{"agentId": "a1", "status": "async_launched"})
	subagent := c.Subagent("a1").User("Edit it.")
	w.write(c, subagent)
	s := w.serve()
	b := s.browse("/sessions/s", desktop)

	w.write(writeTool(subagent, "a.go", "first\n"))
	b.click(`.tabs a[href$="/files"]`)
	b.await(`$(".net")?.innerText.includes("first")`)
	b.click(".after summary")
	b.awaitText(".after", "Subagent")

	w.write(subagent.Edit("a.go", 1, "-first", "+second").Edit("b.go", 3, "-x", "+y"))
	b.awaitText(".overview", "2 files +2 −1")
	b.await(`$(".net").innerText.trim() == "second" && $$(".after details[open] .purpose").length == 2`)
}

func TestFilesChangedOnAPhone(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := sample.NewChat("s", longAgo).User("Go.")
	const folder = "a/very/long/folder/that/fills/the/whole/row/of/a/phone/"
	for i := range 4 {
		writeTool(c, fmt.Sprint(folder, "name", i, ".txt"), strings.Repeat("line\n", 100))
	}
	w.write(c.Edit("z.go", 7, "-old", "+new").Answer("Done."))
	b := w.serve().browse("/sessions/s/files", phone)
	b.await(`document.documentElement.scrollWidth <= innerWidth && !$(".file[open]")`)
	b.await(`$$(".file strong").every((name) => name.getBoundingClientRect().right < innerWidth && name.offsetHeight < 24)`)

	b.click(`[data-expand="all"]`)
	b.await(`$$(".file[open]").length == 5 && $(".file:first-child .net")`)
	b.eval(`scrollTo(0, 1000)`)
	b.await(`Math.abs($(".file > summary").getBoundingClientRect().top - $("header").getBoundingClientRect().bottom) < 2 && $(".file").getBoundingClientRect().top < -100`)
	b.click(`[data-expand="none"]`)
	b.click("#file-tree summary")
	b.click("#file-tree > details > ul > li:last-child > a")
	b.click(".file[open] .after summary")

	profile{t, b.Browser()}.allowClipboard(b)
	for _, button := range []string{".file[open] .copy.patch", ".file[open] .diff .copy"} {
		b.await(fmt.Sprintf(`getComputedStyle($(%q)).opacity == "1"`, button))
		b.eval(`await navigator.clipboard.writeText("")`)
		b.click(button)
		b.await(`await navigator.clipboard.readText() == "--- a/z.go\n+++ b/z.go\n@@ -7,1 +7,1 @@\n-old\n+new\n"`)
	}
}
