package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"flag"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats/sample"
)

// Once a schema has shipped, its fixture must never be made again: add another beside it.
var updateSchema = flag.Bool("update-schema", false, "write "+shippedSchema+" again")

const shippedSchema = "testdata/schema-v0.1.zip"

func TestShippedSchemaOpens(t *testing.T) {
	t.Parallel()
	if *updateSchema {
		writeSchemaFixture(t)
	}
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
	holds(t, w.ok("export", "kept", "--format", "md"), "Why does it stall?", "grep -n chunkSize", "+last := n >= size", "The flag was never sent.", "It is in upload.go.")

	s, links := w.serve(), decoded[[]linkJSON](w, "shares", "--json")
	for _, path := range []string{"/sessions/kept", pathOfLink(links[0].URL)} {
		page := s.page(path)
		equal(t, "states at "+path, attributes(page.Find("article"), "data-state"), []string{"answered", "answered"})
		holds(t, text(page.Selection), "My own name", "2 tool calls", "The flag was never sent.")
		equal(t, "the image at "+path, s.send(http.MethodGet, page.Find("article img").AttrOr("src", "/missing"), nil, asOwner).header.Get("Content-Type"), "image/png")
	}
	w.ok("revoke", links[0].URL)
	equal(t, "the link, revoked", s.statusOfLink(links[0].URL), http.StatusNotFound)
	checkSound(t, w.data)
}

func writeSchemaFixture(t *testing.T) {
	w := newWorld(t)
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))
	chat := sample.NewChat("kept", longAgo).User([]sample.Object{
		{"type": "text", "text": "Why does it stall?"},
		{"type": "image", "source": sample.Object{"type": "base64", "media_type": "image/png", "data": base64.StdEncoding.EncodeToString(picture.Bytes())}},
	})
	chat.Bash("grep -n chunkSize upload.go", "12:const chunkSize = 4").Edit("upload.go", 41, "-last := n > size", "+last := n >= size").Answer("The flag was never sent.")
	w.write(chat.User("Thanks.").Answer("You are welcome."), chat.Subagent("scout").User("Find the uploader.").Answer("It is in upload.go."))
	s := w.serve()
	s.post("/sessions/kept/star", "starred", "on")
	s.post("/sessions/kept/name", "name", "My own name")
	s.stop()
	w.ok("share", "kept", "--yes", "--content", "all", "--expires", "never")
	must(t, os.RemoveAll(w.chats))
	w.ok("index")
	query(t, filepath.Join(w.data, "sessions.db"), `UPDATE sessions SET path = replace(path, '`+w.home+`', '/home/dev'); SELECT 1`)
	query(t, filepath.Join(w.data, "shares.db"), `DELETE FROM settings; SELECT 1`)
	backup := t.TempDir()
	w.ok("backup", backup)
	lacks(t, string(fileBytes(t, filepath.Join(backup, "sessions.db")))+string(fileBytes(t, filepath.Join(backup, "shares.db"))), w.home)

	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	must(t, archive.AddFS(os.DirFS(backup)))
	must(t, archive.Close())
	must(t, os.WriteFile(shippedSchema, packed.Bytes(), 0o644))
}
