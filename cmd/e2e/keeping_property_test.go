//go:build unix

package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"turnfold/replay/formats/sample"
)

// TestNothingIsLostDoubledOrUnforgotten does to files and to turnfold what users and agents do, in random order.
func TestNothingIsLostDoubledOrUnforgotten(t *testing.T) {
	t.Parallel()
	for seed := range uint64(scaled(8)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			h := &history{world: newWorld(t), random: rand.New(rand.NewPCG(seed, 10)), files: map[string]*liveFile{}}
			t.Cleanup(func() {
				if t.Failed() {
					t.Log(strings.Join(h.steps, "\n"))
				}
			})
			for step := 0; step < 30 && !t.Failed(); step++ {
				h.act()
				h.check()
			}
			checkSound(t, h.data)
		})
	}
}

// keptChat is what must be true of one chat.
type keptChat struct {
	*sample.Chat
	// words holds a word from each prompt and each side file that was ever written.
	words              []string
	starred, forgotten bool
}

// liveFile is a transcript on the disk: the lines of each of its turns.
type liveFile struct {
	chat  *keptChat
	turns []string
}

type history struct {
	*world
	random *rand.Rand
	all    []*keptChat
	files  map[string]*liveFile
	// written lists every state that a file has had.
	written []liveFile
	steps   []string
	server  *server
}

func (h *history) note(format string, args ...any) {
	h.steps = append(h.steps, strings.ReplaceAll(fmt.Sprintf(format, args...), h.home, ""))
}

func (h *history) act() {
	if len(h.files) == 0 || len(h.all) < 4 && h.random.IntN(4) == 0 {
		h.startChat()
		return
	}
	paths := slices.Sorted(maps.Keys(h.files))
	path := paths[h.random.IntN(len(paths))]
	actions := []func(string){
		h.append, h.append, h.append, h.rewrite, h.rewrite, h.truncate, h.truncate, h.move, h.move, h.copy, h.copy,
		h.drop, h.drop, h.delete, h.star, h.forget, h.kill, h.kill, h.deleteCache, h.setCacheBack,
	}
	actions[h.random.IntN(len(actions))](path)
}

func (h *history) startChat() {
	chat := &keptChat{Chat: sample.NewChat(sample.UUID(fmt.Sprint("chat", len(h.all))), longAgo)}
	path := chat.Path(h.chats)
	h.all, h.files[path] = append(h.all, chat), &liveFile{chat: chat}
	h.append(path)
}

func (h *history) newWord(chat *keptChat) string {
	word := fmt.Sprintf("w%xq", h.random.Uint64())
	chat.words = append(chat.words, word)
	return word
}

// newTurn keeps its long output in a side file, as Claude Code does.
func (h *history) newTurn(path string) string {
	chat := h.files[path].chat
	chat.Lines = nil
	chat.User("Explain " + h.newWord(chat))
	if h.random.IntN(3) == 0 {
		word := h.newWord(chat)
		side := filepath.Join(filepath.Dir(path), chat.ID, "tool-results", fmt.Sprint(len(chat.words), ".txt"))
		must(h.t, sample.Append(side, "the whole output", word))
		chat.Bash("make", spilledTo(side))
	}
	return strings.Join(chat.Answer("Done.").Lines, "\n") + "\n"
}

// save writes a file's turns, and then a line that is cut short.
func (h *history) save(path, partial string) {
	file := h.files[path]
	must(h.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(h.t, os.WriteFile(path, []byte(strings.Join(file.turns, "")+partial), 0o600))
	later := longAgo.Add(time.Duration(len(h.written)) * time.Minute)
	must(h.t, os.Chtimes(path, later, later))
	h.written = append(h.written, liveFile{file.chat, slices.Clone(file.turns)})
}

func (h *history) append(path string) {
	h.note("append to %s", path)
	h.files[path].turns = append(h.files[path].turns, h.newTurn(path))
	h.save(path, "")
}

func (h *history) rewrite(path string) {
	file := h.files[path]
	if len(file.turns) == 0 {
		h.append(path)
		return
	}
	at := h.random.IntN(len(file.turns))
	h.note("rewrite turn %d of %s", at, path)
	file.turns[at] = h.newTurn(path)
	h.save(path, "")
}

func (h *history) truncate(path string) {
	file, partial := h.files[path], ""
	if len(file.turns) > 0 {
		keep := h.random.IntN(len(file.turns))
		file.turns, partial = file.turns[:keep], file.turns[keep][:h.random.IntN(2)*40]
	}
	h.note("truncate %s to %d turns and %q", path, len(file.turns), partial)
	h.save(path, partial)
}

func (h *history) elsewhere(path string) string {
	return filepath.Join(filepath.Dir(h.chats), fmt.Sprint("project-", len(h.steps)), filepath.Base(path))
}

// move leaves the side files behind.
func (h *history) move(path string) {
	to := h.elsewhere(path)
	h.note("move %s to %s", path, to)
	must(h.t, os.Mkdir(filepath.Dir(to), 0o700))
	must(h.t, os.Rename(path, to))
	h.files[to] = h.files[path]
	delete(h.files, path)
}

func (h *history) copy(path string) {
	to := h.elsewhere(path)
	h.note("copy %s to %s", path, to)
	h.files[to] = &liveFile{h.files[path].chat, slices.Clone(h.files[path].turns)}
	h.save(to, "")
}

// drop leaves its server running, so that two processes index from then on.
func (h *history) drop(string) {
	file := h.written[h.random.IntN(len(h.written))]
	h.note("drop %d turns of %s", len(file.turns), file.chat.ID)
	h.startServer()
	if answer := h.server.drop("copy.jsonl", strings.Join(file.turns, "")); answer.status >= http.StatusInternalServerError {
		h.t.Fatalf("the drop failed: %s", answer.body)
	}
}

func (h *history) startServer() {
	if h.server == nil {
		h.server = h.start()
	}
}

func (h *history) stopServer() {
	if h.server != nil {
		h.server.stop()
	}
	h.server = nil
}

func (h *history) delete(path string) {
	h.note("delete %s", path)
	must(h.t, os.RemoveAll(filepath.Join(filepath.Dir(path), h.files[path].chat.ID)))
	must(h.t, os.Remove(path))
	delete(h.files, path)
}

func (h *history) star(path string) {
	if chat := h.files[path].chat; !chat.forgotten {
		h.note("star %s", chat.ID)
		h.startServer()
		h.server.post("/sessions/"+chat.ID+"/star", "starred", "1")
		chat.starred = true
	}
}

func (h *history) forget(path string) {
	if chat := h.files[path].chat; !chat.forgotten {
		h.note("forget %s", chat.ID)
		h.ok("forget", chat.ID)
		chat.forgotten = true
	}
}

func (h *history) kill(path string) {
	h.stopServer()
	[]func(string){h.append, h.rewrite, h.copy}[h.random.IntN(3)](path)
	h.note("kill while indexing")
	c := h.child()
	c.killWithin(h.random, 15*time.Millisecond)
	c.run("index")
	c.end()
}

func (h *history) deleteCache(string) {
	h.note("delete the cache")
	h.stopServer()
	h.removeCache()
}

// setCacheBack is what a kill between the archive's commit and the cache's leaves.
func (h *history) setCacheBack(path string) {
	h.stopServer()
	cache := filepath.Join(h.data, "cache.db")
	query(h.t, cache, `PRAGMA wal_checkpoint(TRUNCATE); SELECT 1`)
	before := fileBytes(h.t, cache)
	[]func(string){h.append, h.rewrite, h.delete, h.forget}[h.random.IntN(4)](path)
	h.note("index, and set the cache back")
	h.ok("index")
	h.removeCache()
	must(h.t, os.WriteFile(cache, before, 0o600))
}

func (h *history) check() {
	want, got := map[string]bool{}, map[string]bool{}
	for _, session := range decoded[[]sessionJSON](h.world, "list", "--json") {
		got[session.ID] = session.Starred
	}
	for _, chat := range h.all {
		if chat.forgotten {
			h.fails("", "export", chat.ID)
			lacks(h.t, h.storedAnywhere(), chat.words...)
			continue
		}
		want[chat.ID] = chat.starred
		h.checkHolds(chat)
	}
	equal(h.t, "the listed sessions and their stars", got, want)
}

// checkHolds fails unless the chat shows each of its words, or search leads to a version of it that does.
func (h *history) checkHolds(chat *keptChat) {
	shown := h.ok("export", chat.ID, "--format", "json", "--no-redact")
	for _, word := range chat.words {
		if strings.Contains(shown, word) {
			continue
		}
		found := decoded[[]sessionJSON](h.world, "search", "--json", word)
		if len(found) != 1 || found[0].ID != chat.ID || len(found[0].Hits) == 0 {
			h.t.Fatalf("%s of %s is lost: search finds %+v", word, chat.ID, found)
		}
		holds(h.t, h.ok("export", found[0].Hits[0].Version, "--format", "json", "--no-redact"), word)
	}
}
