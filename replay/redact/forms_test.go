package redact_test

import (
	"cmp"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/replay/redact"
)

var (
	alphabets = map[byte]string{
		'a': alnum, 'h': hexDigits, 'd': "123456789", 'l': letters[26:], 'U': capitals, 'L': letters,
		'n': strings.ToLower(capitals), 'u': alnum + "-_", 'b': alnum + "+/", 'p': alnum + "!@#$%^&*",
	}
	blank  = regexp.MustCompile(`\{[ahdlULnubp]\d+\}`)
	unmark = strings.NewReplacer("«", "", "»", "")
)

// fill makes up the random parts of a form: {a36} is 36 letters and digits.
func (m maker) fill(form string) string {
	return blank.ReplaceAllStringFunc(strings.ReplaceAll(form, "⏎", "\n"), func(part string) string {
		n, _ := strconv.Atoi(part[2 : len(part)-1])
		return m.of(alphabets[part[1]], n)
	})
}

// sharedAs returns what a default link makes of a text in a prompt, an answer, a command or the named file.
func sharedAs(t *testing.T, place, text string) string {
	t.Helper()
	e := replay.Event{
		Kind: replay.Call, Tool: &replay.Tool{Kind: replay.ToolEdit, Diffs: []replay.Diff{{Path: "/srv/app/" + place, New: text}}},
	}
	switch place {
	case "prompt", "answer", "keep", "bash":
		e = replay.Event{Kind: replay.Message, Text: text}
	}
	snapshot, _ := mustSnapshot(t, session(e), excerpt.Selection{}, redact.Options{})
	if e.Tool != nil {
		return snapshot.Events[0].Tool.Diffs[0].New
	}
	return snapshot.Events[0].Text
}

// A row of the forms is a place and a text, in which «…» marks the secret. The place "keep" is for an innocent text.
// Each is tried with ten made-up values, and two may fail, since a random value can look like a name.
// TURNFOLD_FORMS names another file to measure on.
func TestForms(t *testing.T) {
	rows, err := os.ReadFile(cmp.Or(os.Getenv("TURNFOLD_FORMS"), "testdata/forms.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	tried, right := map[bool]int{}, map[bool]int{}
	for row := range strings.Lines(string(rows)) {
		place, form, _ := strings.Cut(strings.TrimSuffix(row, "\n"), "\t")
		// Each row has its own seed, so that adding one changes no other.
		m := maker{rand.New(rand.NewPCG(replay.KeyOf(row), 0))}
		var wrong []string
		for i := range 10 {
			marked := m.fill(strings.ReplaceAll(form, "{pw}", []string{"{l2}{U2}7{a9}", "Marigold{d4}!"}[i%2]))
			text := unmark.Replace(marked)
			got := sharedAs(t, place, text)
			if tried[place == "keep"]++; place == "keep" && got == text || place != "keep" && !holdsPartOfSecret(got, marked) {
				right[place == "keep"]++
			} else {
				wrong = append(wrong, got)
			}
		}
		if len(wrong) > 2 {
			t.Errorf("%s: %d of 10 are wrong, such as %q", place, len(wrong), wrong[0])
		}
	}
	t.Logf("%d of %d secrets hidden, %d of %d innocent texts kept", right[false], tried[false], right[true], tried[true])
}

func holdsPartOfSecret(text, marked string) bool {
	_, secret, _ := strings.Cut(marked, "«")
	secret, _, _ = strings.Cut(secret, "»")
	size := min(len(secret), 9)
	for at := max(0, len(secret)-24); at+size <= len(secret); at++ {
		if strings.Contains(text, secret[at:at+size]) {
			return true
		}
	}
	return false
}

func TestRandomTokensNeedNoLabel(t *testing.T) {
	m := newMaker()
	for length, least := range map[int]int{14: 900, 20: 980, 32: 995} {
		hidden := 0
		for range 1000 {
			if got := sharedAs(t, "prompt", "try "+m.of(alnum, length)); got == "try [REDACTED]" {
				hidden++
			}
		}
		if t.Logf("%d of 1000 tokens of %d characters are hidden", hidden, length); hidden < least {
			t.Errorf("want %d", least)
		}
	}
}

// A title or an output may be cut anywhere, and a failure of the redactor stops a share.
func TestFormsMayBeCutAnywhere(t *testing.T) {
	rows, err := os.ReadFile("testdata/forms.tsv")
	if err != nil {
		t.Fatal(err)
	}
	m := newMaker()
	for row := range strings.Lines(string(rows)) {
		_, form, _ := strings.Cut(row, "\t")
		text := unmark.Replace(m.fill(strings.ReplaceAll(form, "{pw}", "{a12}")))
		var cuts []string
		for at := range text {
			cuts = append(cuts, text[:at], text[at:])
		}
		redacted(t, redact.Options{}, cuts...)
	}
}
