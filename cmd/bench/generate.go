//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"

	"turnfold/replay/formats/sample"
)

const vocabulary = 200_000

// writer makes up text whose words follow Zipf's law, so that no two sessions repeat each other.
type writer struct {
	*rand.Rand
	zipf *rand.Zipf
}

func newWriter(seed int) writer {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	return writer{random, rand.NewZipf(random, 1.25, 2, vocabulary)}
}

func (w writer) word() string {
	n := w.zipf.Uint64()
	if named := map[uint64]string{12: "test", 60_000: "waveform"}[n]; named != "" {
		return named
	}
	var word []byte
	for n += 80; n > 0; n /= 80 {
		word = append(word, "bcdfghklmnprstvz"[n%16], "aeiou"[n%80/16])
	}
	return string(word)
}

func (w writer) lines(count int, format string) string {
	var text strings.Builder
	for range count {
		words := make([]any, strings.Count(format, "%s"))
		for i := range words {
			words[i] = w.word()
		}
		fmt.Fprintf(&text, format+"\n", words...)
	}
	return text.String()
}

const (
	proseLine = "The %s %s is `%s`, so %s %s the %s %s."
	codeLine  = "\tif %s, err := %s.%s(%s); err != nil { // %s"
)

func (w writer) call(c *sample.Chat) {
	switch path := w.word() + "/" + w.word() + ".go"; w.IntN(4) {
	case 0:
		c.Read(path, 1, w.lines(1+w.IntN(120), codeLine))
	case 1:
		code := func() string { return strings.TrimSpace(w.lines(1, codeLine)) }
		c.Edit(path, 10, " "+code(), "-"+code(), "+"+code())
	default:
		c.Bash("go test ./"+path, w.lines(1+w.IntN(30), "ok  %s/%s  %s %s"))
	}
	// Hooks report their progress around every call.
	hook := sample.Object{"type": "hook_progress", "hookEvent": "PostToolUse", "command": "scripts/format.sh"}
	c.Record("progress", sample.Object{"data": hook})
}

func (w writer) turn(c *sample.Chat, calls int) {
	c.User(w.lines(1+w.IntN(3), proseLine)).Think(w.lines(3, proseLine))
	for i := range calls {
		if i%3 == 0 {
			c.Say(w.lines(1, proseLine))
		}
		w.call(c)
	}
	answer := w.lines(2+w.IntN(8), "- "+proseLine)
	if w.IntN(4) == 0 {
		answer += "\n```go\n" + w.lines(6, codeLine) + "```\n"
	}
	c.Answer(answer)
}

func newChat(name string, age int) *sample.Chat {
	c := sample.NewChat(sample.UUID(name), time.Now().Add(-time.Duration(24+age)*time.Hour))
	c.Dir = fmt.Sprint("/home/dev/project", age%40)
	return c
}

func (w writer) fill(dir string, c *sample.Chat, bytes int) (written int) {
	for written < bytes {
		w.turn(c, w.IntN(20))
		for _, line := range c.Lines {
			written += len(line) + 1
		}
		check(c.Flush(dir))
	}
	return written
}

func generateSession(dir, name string, bytes int) { newWriter(0).fill(dir, newChat(name, 1000), bytes) }

// generateArchive writes sessions whose sizes spread from 20 KB to 2.5 MB.
func generateArchive(dir string, bytes int) {
	for n := 1; bytes > 0; n++ {
		w := newWriter(n)
		c := newChat(fmt.Sprint(n), n)
		bytes -= w.fill(filepath.Join(dir, filepath.Base(c.Dir)), c, 20_000<<min(w.IntN(8), w.IntN(8)))
	}
}

func generateTiny(dir string, count int) {
	for n := range count {
		c := newChat(fmt.Sprint("tiny", n), n%5000)
		newWriter(n).turn(c, 0)
		check(c.Flush(filepath.Join(dir, filepath.Base(c.Dir))))
	}
}

func generateOneTurn(dir string, calls int) {
	c := newChat("one turn", 0)
	newWriter(0).turn(c, calls)
	check(c.Flush(dir))
}
