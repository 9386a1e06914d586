package e2e

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"turnfold/replay/formats/formattest"
	"turnfold/replay/formats/sample"
)

func (s *server) listed(query string) []string {
	s.t.Helper()
	return attributes(s.page("/"+query).Find("main [data-session]"), "data-session")
}

func TestListGroupsAndFilters(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	other := sample.NewChat("other", longAgo.Add(13*time.Hour+30*time.Minute))
	other.Dir, other.Branch, other.Model = `C:\work\ledger\.claude\worktrees\12`, "queue", "claude-opus-4-8"
	w.write(
		sample.NewChat("running", w.now()).User("Go."),
		sample.NewChat("waiting", longAgo.AddDate(0, 0, -3)).User("Go.").Ask("Which?", "", "A"),
		sample.NewChat("silent", longAgo).User("Go.").Bash("ls", ""),
		other.User("Go.").Answer("Done."),
	)
	must(t, os.Chtimes(w.writeFile("acp.jsonl", sample.NewLog("acp").Prompt("Go.").Say("Done.").Stop("end_turn").Lines...),
		longAgo, longAgo.AddDate(0, 0, -9)))
	s := w.serve()
	s.post("/sessions/silent/star", "starred", "1")

	for query, want := range map[string]string{
		"": "running other silent waiting acp", "?project=ledger": "other", "?branch=queue": "other", "?model=claude-opus-4-8": "other",
		"?agent=goose+(ACP)": "acp", "?starred=1": "silent", "?state=running": "running",
		"?state=waiting": "waiting", "?state=unanswered": "silent",
		"?from=2026-08-20&to=2026-08-23": "waiting", "?project=ledger&starred=1": "",
	} {
		equal(t, query, strings.Join(s.listed(query), " "), want)
	}
	equal(t, "a bad date", s.send(http.MethodGet, "/?from=someday", nil, asOwner).status, http.StatusBadRequest)
	equal(t, "projects on offer", texts(s.page("/").Find("#menu-project a")), []string{"Any project", "voice-memos", "gateway", "ledger"})
	days := func(zone string) int {
		return s.page("/?from=2026-08-24&to=2026-08-27", header{"Cookie", "turnfold_zone=" + zone}).Find("#list h2").Length()
	}
	equal(t, "days in two zones", []int{days("UTC"), days("Asia/Tokyo")}, []int{1, 2})
	equal(t, "the command", decoded[[]sessionJSON](w, "list", "--state", "waiting", "--json")[0].ID, "waiting")
}

func TestListPages(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for i := range 120 {
		w.write(sample.NewChat(fmt.Sprint("s", i), longAgo.Add(time.Duration(i/7)*time.Second)).User("Go."))
	}
	s := w.serve()
	seen, headings := map[string]int{}, 0
	for page := s.page("/"); ; page = s.follow(page.Find("[data-more]")) {
		for _, id := range attributes(page.Find("[data-session]"), "data-session") {
			seen[id]++
		}
		if headings += page.Find(".row").Siblings().Filter("h2").Length(); page.Find("[data-more]").Length() == 0 {
			break
		}
	}
	equal(t, "sessions, and headings", []int{len(seen), seen["s70"], headings}, []int{120, 1, 1})
}

func TestStarAndNameSurviveARereadAndARestart(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := func() *sample.Chat { return sample.NewChat("s", longAgo).Title("Its own").User("Go.").Answer("Done.") }
	w.write(chat())
	s := w.serve()
	s.post("/sessions/s/star", "starred", "1")
	s.post("/sessions/s/name", "name", "Zebra <b>")
	s.stop()
	rewritten := chat().User("More.").Answer("Yes.")
	must(t, os.WriteFile(rewritten.Path(w.chats), []byte("\n"+strings.Join(rewritten.Lines, "\n")), 0o600))

	s = w.serve()
	page := s.page("/sessions/s")
	equal(t, "the page", []any{text(page.Find("h1")), page.Find("article").Length(), s.listed("?starred=1")},
		[]any{"Zebra <b>", 2, []string{"s"}})
	equal(t, "resume", text(page.Find("#resume code")), "cd /home/dev/voice-memos && claude --resume s")
	holds(t, w.ok("search", "zebra"), "Zebra <b>")
	equal(t, "its export", decoded[object](w, "export", "s", "--format", "json")["title"], any("Zebra <b>"))
	s.post("/sessions/s/name", "name", " ")
	equal(t, "its own title", text(s.page("/sessions/s").Find("h1")), "Its own")
}

func TestArchiveAndForget(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	gone, kept := sample.NewChat("gone-1", longAgo).User("Aardvark").Answer("Done."),
		sample.NewChat("kept-1", longAgo).User("Buffalo").Answer("Done.")
	w.write(gone, kept)
	w.ok("index")
	must(t, os.Remove(gone.Path(w.chats)))
	s := w.serve(gone.Path(w.chats))
	equal(t, "only what was named", s.listed(""), []string{"gone-1"})
	holds(t, text(s.page("/sessions/gone-1").Find("main")), "Aardvark", "Archived: its agent no longer has it")

	s.post("/sessions/gone-1/forget")
	w.ok("forget", "kept")
	w.write(kept.User("More.").Answer("Yes."))
	equal(t, "sessions", w.ok("list", "--json"), "[]\n")
	s.stop()
	files, err := filepath.Glob(filepath.Join(w.data, "sessions.db*"))
	must(t, err)
	for _, file := range files {
		stored, err := os.ReadFile(file)
		must(t, err)
		lacks(t, strings.ToLower(string(stored)), "aardvark", "buffalo")
	}
}

func TestNothingFoundSaysWhereItLooked(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.env["CLAUDE_CONFIG_DIR"] = filepath.Join(w.home, "elsewhere")
	holds(t, text(w.serve().page("/").Find("#nothing-found")), filepath.Join(w.home, "elsewhere", "projects")+" does not exist",
		"turnfold PATH", "turnfold --demo")
}

func TestMessagesNameTheCause(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer busy.Close()
	notes := w.writeFile("notes.txt", "Buy milk.")
	w.write(sample.NewChat("ab1", longAgo).User("Go."), sample.NewChat("ab2", longAgo).User("Go."))

	w.fails(busy.Addr().String()+" is already in use", "--no-open", "--listen", busy.Addr().String())
	w.fails("notes.txt: it is not a transcript", "--no-open", "--listen", "127.0.0.1:0", notes)
	w.fails("notes.txt: it is not a transcript", "export", notes)
	w.fails("cannot read "+filepath.Join(w.home, "missing"), "index", filepath.Join(w.home, "missing"))
	w.fails(`several sessions start with "ab"`, "export", "ab")
	w.fails(`no session or file "zz"`, "export", "zz")
	w.fails("not html, md or json", "export", "ab1", "--format", "pdf")
	w.fails("is the transcript itself", "export", "ab1", "-o", filepath.Join(w.chats, "ab1.jsonl"))
}

func (s *server) drop(name, content string) response {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, err := form.CreateFormFile("file", name)
	must(s.t, err)
	_, err = part.Write([]byte(content))
	must(s.t, err)
	must(s.t, form.Close())
	return s.send(http.MethodPost, "/import", &body, asOwner, header{"Content-Type", form.FormDataContentType()})
}

func TestADroppedFileReplacesNoSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(sample.NewChat("s", longAgo).User("Original.").Answer("Done."))
	s := w.serve(w.chats)
	dropped := strings.Join(sample.NewChat("s", longAgo).User("Dropped.").Lines, "\n")
	for range 2 {
		equal(t, "where it opens", s.drop("../../s.jsonl", dropped).header.Get("Location"), "/sessions/s~2")
	}
	holds(t, s.drop("notes.txt", "Buy milk.").body, "notes.txt: it is not a transcript")
	s.stop()
	s = w.serve(w.chats)
	equal(t, "titles", texts(s.page("/").Find("main .title")), []string{"Original.", "Dropped."})
}

func TestJSONExportReadsBackAsTheSameSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, err := sample.Demo(w.chats, w.now())
	must(t, err)
	for _, session := range decoded[[]sessionJSON](w, "list", "--json") {
		file := filepath.Join(w.home, "export.json")
		w.ok("export", session.ID, "-o", file)
		first, err := os.ReadFile(file)
		must(t, err)
		page := w.ok("export", session.ID, "--content", "all")
		// The clock is frozen, so a running turn stays running.
		equal(t, "JSON of "+session.Title, w.ok("export", file, "--format", "json", "--at", "2100-01-01T00:00:00Z"), string(first))
		equal(t, "HTML of "+session.Title, w.ok("export", file, "--content", "all", "--at", "2100-01-01T00:00:00Z"), page)
	}
}

func TestAPrefixMeansASessionBeforeItsSubagents(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	kimi := formattest.Terminals[slices.IndexFunc(formattest.Terminals, func(e formattest.Editor) bool { return e.Name == "Kimi Code" })]
	main := kimi.Write(t, w.editorFolder(kimi), editorTurns)
	formattest.WriteIn(t, filepath.Dir(filepath.Dir(main)), "agent-0/wire.jsonl", `{"type":"turn.prompt","input":[{"type":"text","text":"Childword"}]}`)
	holds(t, w.ok("show", formattest.EditorChat[:8]), "promptword")
	holds(t, w.ok("show", formattest.EditorChat+"-a"), "Childword")
}
