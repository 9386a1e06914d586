package e2e

import (
	"archive/zip"
	"net/http"
	"os"
	"testing"

	"turnfold/replay"
)

// The first release wrote it, so it must never be made again.
const shippedSchema = "testdata/schema-v0.1.zip"

func TestShippedSchemaOpens(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	fixture, err := zip.OpenReader(shippedSchema)
	must(t, err)
	defer fixture.Close()
	must(t, os.CopyFS(w.data, fixture))

	sessions := decoded[[]sessionJSON](w, "list", "--json")
	if len(sessions) != 1 {
		t.Fatalf("%d sessions are listed, want 1", len(sessions))
	}
	got := sessions[0]
	equal(t, "the session", []any{got.ID, got.Title, got.Project, got.Branch, got.Archived, got.Starred, got.Totals.Turns, *got.Totals.Tokens},
		[]any{"kept", "My own name", "voice-memos", "main", true, true, 2, int64(85_530)})
	for _, word := range []string{"stall", "chunkSize", "uploader", "own name"} {
		holds(t, w.ok("search", word), word)
	}

	whole := decoded[replay.Transcript](w, "export", "kept", "--format", "json", "--no-redact")
	played := whole.Play()
	opener := played.Events.Content(&played.Turns[0].Openers[0])
	equal(t, "the image", opener.Images[0].Data[:4], []byte("\x89PNG"))
	equal(t, "the subagent", played.Subagents[0].Title, "Find the uploader.")
	holds(t, w.ok("export", "kept", "--format", "md", "--content", "all"), "Why does it stall?", "grep -n chunkSize",
		"+last := n >= size", "The flag was never sent.", "It is in upload.go.")

	// It is a backup.
	w.ok("shares", "resume", "--all")
	s, links := w.serve(), decoded[[]linkJSON](w, "shares", "--json")
	for _, path := range []string{"/sessions/kept", pathOfLink(links[0].URL)} {
		page := s.page(path)
		equal(t, "states at "+path, attributes(page.Find("article"), "data-state"), []string{"answered", "answered"})
		holds(t, text(page.Selection), "My own name", "2 tool calls", "The flag was never sent.")
		equal(t, "the image at "+path, s.send(http.MethodGet, page.Find("article img").AttrOr("src", "/missing"),
			nil, asOwner).header.Get("Content-Type"), "image/png")
	}
	w.ok("revoke", links[0].URL)
	equal(t, "the link, revoked", s.statusOfLink(links[0].URL), http.StatusNotFound)
	checkSound(t, w.data)
}
