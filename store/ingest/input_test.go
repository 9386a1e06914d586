package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"turnfold/replay"
	"turnfold/replay/formats"
)

func utf16(order unicode.Endianness) func(string) string {
	return func(text string) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		return encoded
	}
}

func TestFilesAsTheyCome(t *testing.T) {
	document := "[\n" + `{"uuid":"s","chat_messages":[{"sender":"human","text":"café"},{"sender":"assistant","text":"Did café."},` + "\n" +
		`{"sender":"human","text":"two"},{"sender":"assistant","text":"Did two."}]}]` + "\n"
	for name, vary := range map[string]func(string) string{
		"BOM":             func(s string) string { return "\uFEFF" + s },
		"UTF-16LE":        utf16(unicode.LittleEndian),
		"UTF-16BE":        utf16(unicode.BigEndian),
		"CRLF":            strings.NewReplacer("\n", "\r\n").Replace,
		"blank lines":     func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", "\n \n\n") },
		"no last newline": strings.TrimSpace,
		"lone surrogate":  strings.NewReplacer(`"uuid"`, `"preview":"cut \ud83d","uuid"`).Replace,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.write("my chats é/s.jsonl", vary(chat("s", "café")))
			f.want("s: café")
			f.write("my chats é/s.jsonl", vary(chat("s", "café", "two")))
			f.want("s: café two")
			f.write("conversations.json", vary(document))
			f.want("s: café two", "s~2: café two")
			for _, id := range []string{"s", "s~2"} {
				f.same([]string{"prompt: café | Did café. | answered", "prompt: two | Did two. | answered"}, f.sketch(id))
				f.same(0, f.session(id).Damaged)
			}
		})
	}
}

func TestLoneSurrogateCostsOnlyItself(t *testing.T) {
	f := newFixture(t)
	f.write("s.jsonl", strings.Replace(chat("s", "one"), "Did one", `a\ud83d b\ud83d\u00e9 c\ude00`, 1))
	f.index()
	f.same([]string{"prompt: one | a\uFFFD b\uFFFDé c\uFFFD. | answered"}, f.sketch("s"))
}

func TestLongestLineIsReadAndALongerOneIsMarked(t *testing.T) {
	padded := func(prompt string, size int) string {
		line, _, _ := strings.Cut(chat("s", prompt), "\n")
		return line[:len(line)-1] + `,"pad":"` + strings.Repeat("x", size-len(line)-len(`,"pad":""`)) + "\"}\n"
	}
	f := newFixture(t)
	f.write("s.jsonl", padded("fits", formats.MaxLine))
	f.append("s.jsonl", padded("overflows", formats.MaxLine+10))
	f.append("s.jsonl", chat("s", "after"))
	f.want("s: fits after")
	f.same([]int{2}, f.session("s").DamagedLines)
}

func TestDeepNestingIsRefused(t *testing.T) {
	f := newFixture(t)
	deep := strings.Repeat("[", 1<<20) + strings.Repeat("]", 1<<20)
	f.write("s.jsonl", chat("s", "one")+`{"type":"user","message":`+deep+"}\n"+chat("s", "two"))
	f.write("arrays.json", deep)
	f.write("objects.json", strings.Repeat(`{"mapping":`, 1<<17))
	f.write("conversations.json", `[{"uuid":"c","chat_messages":`+deep+`}]`)
	f.want("s: one two")
	f.same([]int{3}, f.session("s").DamagedLines)
	f.same(3, len(f.problems()))
	for name, cause := range f.problems() {
		if len(cause) > 300 {
			t.Errorf("the cause for %s is %d bytes long", name, len(cause))
		}
	}
}

func TestBadFilesNeverStopTheOthers(t *testing.T) {
	f := newFixture(t)
	// What comes before the cut in an export is kept.
	list := []string{"half: Hi"}
	for i := range 8 {
		id := fmt.Sprint("s", i)
		f.write(id+".jsonl", chat(id, "one"))
		f.write(id+"-cut.json", `[{"uuid":"half","chat_messages":[{"sender":"human","text":"Hi"}]},{"uuid":`)
		list = append(list, id+": one")
	}
	f.write("package.json", `{"name":"app"}`)
	f.write("empty.jsonl", "")
	f.write("cut.zip", "PK\x03\x04")
	f.write("opencode.db", "SQLite format 3\x00"+strings.Repeat("garbage", 1000))
	f.want(list...)
	problems := f.problems()
	f.same(11, len(problems))
	for name, cause := range map[string]string{"s3-cut.json": "cut short", "package.json": "not a transcript",
		"cut.zip": "zip", "opencode.db": "database"} {
		if !strings.Contains(problems[name], cause) {
			t.Errorf("%s: got %q, want a mention of %q", name, problems[name], cause)
		}
	}
}

func TestGiantTextsKeepTheirPlaces(t *testing.T) {
	giant := strings.Repeat("word ", 17<<20/5)
	f := newFixture(t)
	f.write("s.jsonl", strings.ReplaceAll(chat("s", "one", "two"), "Did ", giant))
	f.index()
	var texts []string
	for _, e := range f.played("s").Events.OfKind(replay.Prompt, replay.Message) {
		texts = append(texts, strings.Replace(e.Text, giant, "Did ", 1))
	}
	f.same([]string{"one", "Did one.", "two", "Did two."}, texts)
}
