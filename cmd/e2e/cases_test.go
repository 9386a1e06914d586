package e2e

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
)

// expectation is a NAME.want.json in testdata/cases.
type expectation struct {
	// At is the clock. Without it the session is long quiet.
	At time.Time
	// JSON holds fields that the JSON export must have.
	JSON map[string]any
	// Visible text is outside every closed fold, Folded text inside one, and Absent text nowhere.
	Visible, Folded, Absent []string
}

// Each case goes from its file through the store to the served page and the exports.
func TestCases(t *testing.T) {
	wants, err := filepath.Glob("testdata/cases/*.want.json")
	if err != nil || len(wants) == 0 {
		t.Fatalf("found %d cases: %v", len(wants), err)
	}
	for _, path := range wants {
		file := strings.TrimSuffix(path, ".want.json") + ".jsonl"
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			want := expectation{At: time.Now().AddDate(10, 0, 0)}
			data, err := os.ReadFile(path)
			must(t, err)
			must(t, json.Unmarshal(data, &want))
			w := newWorld(t)
			w.pass(time.Until(want.At))
			s := w.serve(file)
			id := s.page("/").Find("[data-session]").AttrOr("data-session", "")

			exported := decoded[map[string]any](w, "export", id, "--format", "json")
			compareFields(t, "from the store", exported, want.JSON)
			compareFields(t, "from the file", decoded[map[string]any](w, "export", file, "--format", "json"), want.JSON)
			want.checkText(t, parse(t, w.ok("export", id, "--content", "all")))

			page := s.page("/sessions/" + id)
			checkTurnsMatch(t, page, exported)
			s.loadFolds(page.Selection)
			want.checkText(t, page)
		})
	}
}

// loadFolds fills in every lazy part, as opening it would.
func (s *server) loadFolds(within *goquery.Selection) {
	for lazy := within.Find("[data-lazy]"); lazy.Length() > 0; lazy = within.Find("[data-lazy]") {
		lazy.First().ReplaceWithSelection(s.follow(lazy.First()).Find("body").Contents())
	}
}

func compareFields(t *testing.T, path string, got, want any) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name, value := range want {
			compareFields(t, path+"."+name, fields[name], value)
		}
	case []any:
		items, _ := got.([]any)
		equal(t, path+": length", len(items), len(want))
		for i := range min(len(items), len(want)) {
			compareFields(t, fmt.Sprintf("%s[%d]", path, i), items[i], want[i])
		}
	case float64:
		if number, ok := got.(float64); !ok || math.Abs(number-want) > 0.0005 {
			t.Errorf("%s is %v, want %v", path, got, want)
		}
	default:
		equal(t, path, got, want)
	}
}

func checkTurnsMatch(t *testing.T, page *goquery.Document, exported map[string]any) {
	t.Helper()
	var ids, states, notices []string
	for _, item := range exported["turns"].([]any) {
		turn := item.(map[string]any)
		ids, states = append(ids, turn["id"].(string)), append(states, turn["state"].(string))
		if notice, ok := turn["notice"].(map[string]any); ok {
			notices = append(notices, notice["text"].(string))
			equal(t, "the notice's id", notice["id"], any("empty-turn-"+turn["id"].(string)))
		}
	}
	equal(t, "turn ids", attributes(page.Find("article"), "data-turn"), ids)
	equal(t, "states", attributes(page.Find("article"), "data-state"), states)
	equal(t, "notices", texts(page.Find(`[id^="empty-turn-"]`)), notices)
}

func (want expectation) checkText(t *testing.T, page *goquery.Document) {
	t.Helper()
	main := page.Find("main").Clone()
	main.Find("aside, .menu").Remove()
	whole := text(main)
	main.Find("details:not([open]) > :not(summary)").Remove()
	holds(t, text(main), want.Visible...)
	lacks(t, text(main), want.Folded...)
	holds(t, whole, want.Folded...)
	lacks(t, whole, want.Absent...)
}
