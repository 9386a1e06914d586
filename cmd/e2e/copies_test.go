package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"turnfold/replay/formats/sample"
)

func (w *world) titles() (titles []string) {
	for _, session := range decoded[[]sessionJSON](w, "list", "--json") {
		titles = append(titles, fmt.Sprint(session.Title, ", turns: ", session.Totals.Turns))
	}
	return titles
}

func TestForgettingCoversEveryCopyAndLeavesNoBytes(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.writeArchive(3)
	chat := w.writeWholeChat()
	short := fileBytes(t, chat.Path(w.chats))
	w.write(chat.User("Explain cutword.").Answer("Done.").Title("titleword"))
	s := w.serve()
	s.post("/sessions/"+chat.ID+"/name", "name", "nameword")
	s.drop("copy.jsonl", string(fileBytes(t, chat.Path(w.chats))))
	s.drop("export.json", w.ok("export", chat.ID, "--format", "json", "--no-redact"))
	links := []string{w.share(chat.ID, "--content", "all")}
	must(t, os.WriteFile(chat.Path(w.chats), short, 0o600))
	must(t, os.Rename(w.chats, w.chats+"-renamed"))
	links = append(links, w.share(chat.ID, "--content", "all"))
	equal(t, "the sessions", len(w.titles()), 4)

	words := []string{"promptword", "thinkingword", "spilledword", "unnamedword", "unknownword",
		"subagentword", "cutword", "titleword", "nameword", "cGl4ZWxzcGl4ZWxz"}
	holds(t, w.storedAnywhere(), words...)
	w.ok("forget", chat.ID)
	lacks(t, w.storedAnywhere(), words...)
	for _, link := range links {
		equal(t, "a link", s.statusOfLink(link), http.StatusNotFound)
	}
	s.stop()
	w.removeCache()
	equal(t, "the sessions once all is read again", len(w.titles()), 3)
	lacks(t, w.storedAnywhere(), words...)
}

func TestAnEarlierVersionIsOnItsSessionsPageAndInSearch(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := w.writeWholeChat()
	w.ok("index")
	path := chat.Path(w.chats)
	must(t, os.WriteFile(path, []byte(strings.ReplaceAll(string(fileBytes(t, path)), "thinkingword", "[pruned]")), 0o600))
	s := w.serve()
	equal(t, "the list", w.titles(), []string{"Explain promptword., turns: 1"})
	earlier := decoded[[]sessionJSON](w, "search", "--json", "thinkingword")[0].Hits[0].Version
	equal(t, "the earlier versions", decoded[[]sessionJSON](w, "list", "--json")[0].Earlier, []string{earlier})
	w.fails("forget "+chat.ID+" to do that", "forget", earlier)
	equal(t, "where its page offers to forget", s.page("/sessions/"+earlier).Find("a.danger").AttrOr("href", ""),
		"/sessions/"+chat.ID+"/forget")
	holds(t, w.ok("export", earlier, "--format", "json", "--no-redact"), "thinkingword", "spilledword")
	holds(t, s.send(http.MethodGet, "/search?q=thinkingword", nil, asOwner).body, "/sessions/"+earlier)
	link := s.page("/sessions/"+chat.ID).Find("#versions a").AttrOr("href", "/missing")
	holds(t, link, "/sessions/"+earlier)
	holds(t, text(s.page(link).Find("main")), "This is an earlier version", "thinkingword")
}

func TestASideFileThatComesLateOrIsLeftBehind(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := sample.NewChat(sample.UUID("late"), longAgo)
	name := filepath.Join(chat.ID, "tool-results", "b1.txt")
	w.write(chat.User("Build it.").Bash("make", spilledTo(filepath.Join(w.chats, name))).Answer("Built."))
	w.ok("index")
	w.writeFile(name, "lateword")
	holds(t, w.ok("search", "lateword"), "lateword")

	moved := chat.Path(filepath.Dir(w.chats))
	must(t, os.Rename(chat.Path(w.chats), moved))
	must(t, os.RemoveAll(w.chats))
	w.removeCache()
	holds(t, w.ok("export", chat.ID, "--format", "json", "--no-redact"), "lateword")
	equal(t, "the list", w.titles(), []string{"Build it., turns: 1"})
}

// chatGPTExport has a conversation for each count, with that many turns.
func chatGPTExport(t testing.TB, turns ...int) string {
	var conversations []sample.Object
	for i, count := range turns {
		mapping, last := sample.Object{}, any(nil)
		for n := range 2 * count {
			id := fmt.Sprintf("message%dof%d", n, i)
			mapping[id] = sample.Object{"id": id, "parent": last, "message": sample.Object{
				"id": id, "author": sample.Object{"role": []string{"user", "assistant"}[n%2]}, "create_time": 1_780_000_000 - 100*i + n,
				"recipient": "all", "content": sample.Object{"content_type": "text", "parts": []string{"Text of " + id}},
			}}
			last = id
		}
		conversations = append(conversations, sample.Object{
			"id": fmt.Sprint("talk-", i), "title": fmt.Sprint("Talk ", i), "mapping": mapping,
			"current_node": last, "create_time": 1_780_000_000 - 100*i,
		})
	}
	export, err := json.Marshal(conversations)
	must(t, err)
	return string(export)
}

func TestMonthlyExportsGiveOneSessionAChat(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.serve()
	s.drop("conversations.json", chatGPTExport(t, 1, 1))
	s.drop("conversations.json", chatGPTExport(t, 3, 1, 1))
	s.drop("conversations.json", chatGPTExport(t, 2, 1))
	equal(t, "the list", w.titles(), []string{"Talk 0, turns: 3", "Talk 1, turns: 1", "Talk 2, turns: 1"})

	w.ok("forget", "talk-1")
	holds(t, s.drop("conversations.json", chatGPTExport(t, 4, 2, 1)).body, "a chat that you forgot")
	equal(t, "the list", w.titles(), []string{"Talk 0, turns: 4", "Talk 2, turns: 1"})
	lacks(t, w.storedAnywhere(), "message0of1", "message2of1")
}

func TestARenamedLogCountsOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	log := sample.NewLog("session-1").Prompt("Fix the upload.").Say("Fixed.")
	path := w.writeFile("first.jsonl", log.Lines...)
	before := w.titles()
	must(t, os.Rename(path, filepath.Join(w.chats, "second.jsonl")))
	equal(t, "the list", w.titles(), before)
	equal(t, "the sessions", len(before), 1)
}

func (b *tab) choose(paths ...string) {
	must(b.t, b.element("#upload input").SetFiles(paths))
}

func TestDroppingSeveralFilesAndBringingOneBack(t *testing.T) {
	t.Parallel()
	w, outside := newWorld(t), newWorld(t)
	small := sample.NewChat("small", longAgo).User("A small one.").Answer("Done.")
	large := sample.NewChat("large", longAgo).User("A large one.")
	for i := range scaled(400) {
		large.Bash(fmt.Sprint("step ", i), strings.Repeat(sample.UUID(fmt.Sprint(i))+"\n", 1000))
	}
	outside.write(small, large.Answer("Done."))
	b := w.serve().browse("/", 1280)
	b.choose(small.Path(outside.chats), large.Path(outside.chats), outside.writeFile("notes.txt", "Buy milk."))
	b.awaitText("#dropped li:nth-child(1) a", "A small one.")
	b.awaitText("#dropped li:nth-child(2) a", "A large one.")
	b.awaitText("#dropped li:nth-child(3) .failure", "transcript")
	b.click("#dropped form button")

	w.ok("forget", "small")
	b.choose(small.Path(outside.chats))
	b.awaitText("#dropped .notice", "You forgot this chat")
	equal(t, "the sessions before the answer", len(w.titles()), 1)
	b.click("[data-bring-back]")
	b.await(`location.pathname.endsWith("/sessions/small")`)
	equal(t, "the sessions after it", len(w.titles()), 2)
}

func TestVersionsAndCopiesCostLittleMoreThanOneFile(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := sample.NewChat(sample.UUID("costly"), longAgo)
	for i := range 500 {
		chat.User(sample.UUID(fmt.Sprint("question", i))).Answer(sample.UUID(fmt.Sprint("answer", i)))
	}
	lines := slices.Clone(chat.Lines)
	archived := func() int {
		w.ok("index")
		size, err := strconv.Atoi(query(t, filepath.Join(w.data, "archive.db"), `SELECT sum(length(data)) FROM pieces`))
		must(t, err)
		return size
	}
	path := w.writeFile(chat.ID+".jsonl", lines...)
	one := archived()
	for i := range 10 {
		must(t, os.Remove(path))
		lines = slices.Delete(lines, 50*i, 50*i+1)
		w.writeFile(chat.ID+".jsonl", lines...)
		archived()
	}
	w.writeFile(filepath.Join("copy", chat.ID+".jsonl"), lines...)
	if all := archived(); all > one*3/2 {
		t.Errorf("ten rewrites and a copy take %d bytes, and the file alone %d", all, one)
	}
	equal(t, "the sessions", len(w.titles()), 1)
}

func TestARewriteThatOnlyDropsWhatNoTurnShows(t *testing.T) {
	t.Parallel()
	for name, scenario := range map[string]struct {
		from, to string
		listed   int
	}{"tokens": {`"usage"`, `"other"`, 1}, "the project": {`"cwd"`, `"other"`, 1}, "an unknown record": {"unknownword", "", 0}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			chat := w.writeWholeChat()
			w.ok("index")
			original := string(fileBytes(t, chat.Path(w.chats)))
			must(t, os.WriteFile(chat.Path(w.chats), []byte(strings.ReplaceAll(original, scenario.from, scenario.to)), 0o600))
			equal(t, "the earlier versions", len(decoded[[]sessionJSON](w, "list", "--json")[0].Earlier), scenario.listed)

			_, told, _ := w.run("restore", chat.ID)
			folder := t.TempDir()
			w.ok("restore", regexp.MustCompile(`\S+~v\d+`).FindString(told), "--to", folder)
			equal(t, "the original is back", string(fileBytes(t, chat.Path(folder))) == original, true)
		})
	}
}

// geminiChat is a log whose first line alone has its id.
func geminiChat(id, kind string, prompts ...string) []string {
	lines := []string{fmt.Sprintf(`{"sessionId":%q,"projectHash":"p","kind":%q}`, id, kind)}
	for i, prompt := range prompts {
		lines = append(lines,
			fmt.Sprintf(`{"id":"u%[1]d","timestamp":"2026-01-01T10:0%[1]d:00Z","type":"user","content":[{"text":%[2]q}]}`, i, prompt),
			fmt.Sprintf(`{"id":"g%[1]d","timestamp":"2026-01-01T10:0%[1]d:30Z","type":"gemini","content":"Did %[2]s"}`, i, prompt))
	}
	return lines
}

func TestACopyThatHasLostItsIDOrItsParent(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	id, helper := sample.UUID("gemini"), sample.UUID("helper")
	w.chats = filepath.Join(w.home, ".gemini", "tmp", "app", "chats")
	lines, helperLines := geminiChat(id, "main", "one", "two", "three"), geminiChat(helper, "subagent", "look")
	path := w.writeFile("session-2026-01-01T10-00-"+id[:8]+".jsonl", lines...)
	w.writeFile(filepath.Join(id, helper+".jsonl"), helperLines...)
	s := w.serve()
	keepFrom := func(line int) { must(t, os.WriteFile(path, []byte(strings.Join(lines[line:], "\n")+"\n"), 0o600)) }

	keepFrom(3)
	s.drop(helper+".jsonl", strings.Join(geminiChat(helper, "subagent", "look", "more"), "\n"))
	equal(t, "the list", w.titles(), []string{"two, turns: 2"})
	s.stop()
	w.removeCache()
	holds(t, w.ok("export", id, "--format", "json"), "Did three", "Did more")

	w.ok("forget", id)
	keepFrom(5)
	holds(t, w.serve().drop(helper+".jsonl", strings.Join(helperLines, "\n")).body, "You forgot this chat")
	equal(t, "the sessions once it is forgotten", len(w.titles()), 0)
}

func TestForgettingTheLastChatThatAFileNames(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.chats = filepath.Join(w.home, ".codex")
	ids := []string{sample.UUID("first"), sample.UUID("second")}
	for i, id := range ids {
		w.writeFile(filepath.Join("sessions", "rollout-2026-01-01T10-00-00-"+id+".jsonl"),
			fmt.Sprintf(`{"timestamp":"2026-01-01T10:00:00Z","type":"session_meta","payload":{"id":%q,"cwd":"/app"}}`, id),
			fmt.Sprintf(`{"timestamp":"2026-01-01T10:00:01Z","type":"event_msg","payload":{"type":"user_message","message":"Question %d"}}`, i))
		w.writeFile("session_index.jsonl", fmt.Sprintf(`{"id":%q,"thread_name":"nameword%d","updated_at":"2026-01-01T10:01:00Z"}`, id, i))
	}
	holds(t, w.ok("list"), "nameword0", "nameword1")
	for i, id := range ids {
		w.ok("forget", id)
		w.ok("index")
		lacks(t, w.storedAnywhere(), fmt.Sprint("nameword", i))
	}
}

func TestAForgottenChatLeavesOtherTabs(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.writeArchive(1)
	s := w.serve()
	b := s.browse("/sessions/chat-0", 1280)
	s.post("/sessions/chat-0/forget")
	b.await(`document.querySelector("h1") && !document.body.textContent.includes("Question")`)
}
