package formats_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"turnfold/replay/formats"
	"turnfold/replay/formats/formattest"
)

const exchange = `{"type":"user","uuid":"u1","parentUuid":null,"sessionId":"s","message":{"content":"Hello"}}
{"type":"assistant","uuid":"a1","parentUuid":"u1","sessionId":"s","message":{"content":[{"type":"text","text":"Hi."}]}}
`

func save(t *testing.T, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func zstdOf(text string) []byte {
	encoder, _ := zstd.NewWriter(nil)
	return encoder.EncodeAll([]byte(text), nil)
}

func TestZstdIsToldByContent(t *testing.T) {
	for _, name := range []string{"chat.jsonl.zst", "chat"} {
		formattest.Want(t, formattest.Sessions(t, save(t, name, zstdOf(exchange)))[0], "prompt: Hello | Hi. | answered")
	}
}

func TestBadZstdIsRefused(t *testing.T) {
	whole := zstdOf(exchange)
	bomb := append(zstdOf(exchange), bytes.Repeat(zstdOf(strings.Repeat("x", 1<<20)), 4000)...)
	for name, c := range map[string]struct {
		content []byte
		want    error
	}{
		"bomb":        {bomb, formats.ErrBomb},
		"huge window": {[]byte("\x28\xb5\x2f\xfd\x00\xa0\x09\x00\x00x"), zstd.ErrWindowSizeExceeded},
		"bad sum":     {append(whole[:len(whole)-4], 0, 0, 0, 0), zstd.ErrCRCMismatch},
	} {
		if _, err := formats.Load(t.Context(), save(t, "chat.jsonl.zst", c.content)); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestCandidate(t *testing.T) {
	for path, want := range map[string]bool{
		"a.jsonl": true, "a.JSON": true, "a.jsonl.zst": true, "export.zip": true,
		"a.tar.zst": false, "a.png": false, "agent-1.meta.json": false,
	} {
		if got := formats.Candidate(path); got != want {
			t.Errorf("Candidate(%q) = %v", path, got)
		}
	}
}
