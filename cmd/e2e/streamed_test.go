package e2e

import (
	"strings"
	"testing"

	"turnfold/replay/formats/sample"
)

func TestASessionFileIsShownBeforeItsStream(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := sample.NewChat(sample.UUID("streamed"), longAgo).User("Promptword.").Answer("Done.")
	w.write(chat)
	// A logger's clock puts the stream after the file.
	const said = `{"type":"assistant","session_id":"ID","timestamp":"2026-08-25T11:00:00Z","message":{"content":[{"type":"text","text":"Done."}]}}`
	w.writeFile("run.jsonl", strings.Replace(said, "ID", chat.ID, 1))
	equal(t, "sessions", len(decoded[[]struct{}](w, "list", "--json")), 1)
	page := text(w.serve().page("/sessions/" + chat.ID).Find("body"))
	holds(t, page, "Promptword.")
	lacks(t, strings.ToLower(page), "earlier version")
}
