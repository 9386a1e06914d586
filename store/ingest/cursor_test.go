package ingest_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"turnfold/replay/formats/formattest"
	"turnfold/store"
	"turnfold/store/archive"
)

// cursor writes a chat as Cursor's editor does.
type cursor struct {
	*fixture
	bubbles int
}

func (c *cursor) put(key, value string) {
	path := c.path("state.vscdb")
	formattest.Exec(c, path, formattest.CursorTables+`INSERT INTO cursorDiskKV VALUES (?1, ?2)`, key, value)
	c.clock = c.clock.Add(time.Second)
	c.must(os.Chtimes(path, c.clock, c.clock))
}

func (c *cursor) bubble(n int, members string) {
	c.bubbles = max(c.bubbles, n+1)
	c.put(fmt.Sprint("bubbleId:c:", n), fmt.Sprintf(`{"bubbleId":"%d",%s}`, n, members))
}

// save writes the chat's own row, and indexes. The last turn must then read as it does in a fresh copy.
func (c *cursor) save(status string) {
	c.Helper()
	listed := make([]string, c.bubbles)
	for n := range listed {
		listed[n] = fmt.Sprintf(`{"bubbleId":"%d"}`, n)
	}
	c.put("composerData:c", fmt.Sprintf(`{"status":%q,"fullConversationHeadersOnly":[%s]}`, status, strings.Join(listed, ",")))
	c.index()
	followed, fresh := c.played("c"), formattest.Sessions(c, c.path("state.vscdb"))[0]
	last := len(fresh.Turns) - 1
	c.same(formattest.Sketch(fresh, true)[last:], formattest.Sketch(followed, true)[last:])
	c.same(formattest.Calls(fresh), formattest.Calls(followed))
}

func (c *cursor) versions() int {
	versions, err := archive.Get(c.Context(), c.cache.Archive, archive.Tx.Transcripts)
	c.must(err)
	return len(versions)
}

func asks(text string) string { return fmt.Sprintf(`"type":1,"text":%q`, text) }
func says(text string) string { return fmt.Sprintf(`"type":2,"text":%q`, text) }

func runs(status string) string {
	return `"type":2,"toolFormerData":{"name":"run_terminal_cmd","params":"{\"command\":\"make\"}","result":"ok","status":"` + status + `"}`
}

func TestARunningCursorChatIsOnlyAddedTo(t *testing.T) {
	c := &cursor{fixture: newFixture(t)}
	for n := 0; n < 20; n += 4 {
		c.bubble(n, asks(fmt.Sprint("Turn", n)))
		c.save("generating")
		c.bubble(n+1, runs("loading"))
		c.bubble(n+2, runs("loading"))
		c.save("generating")
		c.bubble(n+2, runs("completed"))
		c.bubble(n+3, says("Ha"))
		c.save("generating")
		c.bubble(n+1, runs("error"))
		c.bubble(n+3, says("Half way."))
		c.save("completed")
		c.save("completed")
	}
	c.same(1, c.versions())
	want := c.sketch("c")
	c.same("prompt: Turn0 | [2 calls, 1 failed] | Half way. | answered", want[0])
	c.rebuild()
	c.same(want, c.sketch("c"))

	c.bubble(0, asks("Edited"))
	c.save("completed")
	c.want("c: Edited Turn4 Turn8 Turn12 Turn16")
	c.same(2, c.versions())
}

func TestACursorChatIsCopiedAfreshIfItsStampIsBehindTheArchive(t *testing.T) {
	c := &cursor{fixture: newFixture(t)}
	c.bubble(0, asks("One"))
	c.save("generating")
	sources, err := archive.Get(c.Context(), c.cache.Archive, func(t archive.Tx) ([]archive.Source, error) {
		return t.SourcesAt(c.path("state.vscdb"))
	})
	c.must(err)
	c.bubble(1, says("Done."))
	c.save("generating")
	// As after a crash between two writes.
	c.must(c.cache.Write(c.Context(), func(b *store.Batch) error { return b.Archive.SetStamp(sources[0].ID, sources[0].Stamp) }))
	c.save("completed")
	c.same([]string{"prompt: One | Done. | answered"}, c.sketch("c"))
}

func TestAnyChangeToACursorChatReadsAsAFreshCopy(t *testing.T) {
	c, random := &cursor{fixture: newFixture(t)}, rand.New(rand.NewPCG(1, 2))
	c.bubble(0, asks("First"))
	for step := range 60 {
		text := fmt.Sprint("Step ", step)
		members := []string{asks(text), says(text), says(text), says(""), says(text) + `,"turnDurationMs":1`, runs("loading"), runs("completed")}
		if step%10 == 9 {
			members = []string{runs("cancelled"), `"type":2,"errorDetails":{"message":"Limit"}`}
		}
		back := []int{0, 0, 0, 0, 1, 1, 2, 20}[random.IntN(8)]
		c.bubble(max(c.bubbles-back, 1), members[random.IntN(len(members))])
		c.save([]string{"generating", "generating", "generating", "completed", "aborted"}[random.IntN(5)])
	}
}

func TestAForgottenOrEmptyCursorChatIsPassedOver(t *testing.T) {
	c := &cursor{fixture: newFixture(t)}
	c.put("composerData:c", `{}`)
	c.want()
	c.bubble(0, asks("One"))
	c.save("generating")
	c.forget("c")
	for _, key := range []string{"a setting", "another"} {
		c.put(key, "1")
		c.want()
		c.same(true, read(c.fixture, func(t *store.Tx) (bool, error) { return t.Withheld(c.path("state.vscdb")) }))
	}
	c.same(0, c.versions())
}
