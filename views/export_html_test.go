package views

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"turnfold/replay"
	"turnfold/replay/price"
)

func TestDeeplyNestedSubagentsAreEachDrawnOnceAndNotDeep(t *testing.T) {
	const count = 100
	member := func(n int) *replay.Transcript {
		return &replay.Transcript{Head: replay.Head{ID: fmt.Sprint("a", n)}, Events: []replay.Event{
			{Kind: replay.Prompt, Text: "Go"},
			{Kind: replay.Call, ID: "c", Tool: &replay.Tool{Kind: replay.ToolSubagent}},
			{Kind: replay.Result, ID: "c", Outcome: &replay.Outcome{Subagent: fmt.Sprint("a", n+1)}},
			{Kind: replay.Message, Text: fmt.Sprintf("answer %d.", n), Final: true},
		}}
	}
	session := member(0)
	for n := 1; n <= count; n++ {
		session.Subagents = append(session.Subagents, member(n))
	}
	var file strings.Builder
	if err := NewExport(session.Play(), price.List().Cost, time.UTC).Write(t.Context(), &file, "html"); err != nil {
		t.Fatal(err)
	}
	page := file.String()
	for n := range count + 1 {
		if drawn := strings.Count(page, fmt.Sprintf("<p>answer %d.", n)); drawn != 1 {
			t.Errorf("answer %d is drawn %d times", n, drawn)
		}
	}
	depth, deepest := 0, 0
	for _, tag := range regexp.MustCompile(`</?details`).FindAllString(page, -1) {
		if depth++; tag[1] == '/' {
			depth -= 2
		}
		deepest = max(deepest, depth)
	}
	links := regexp.MustCompile(`href="#([^"]+)">Its turns are further down`).FindAllStringSubmatch(page, -1)
	if deepest > 3*deepestSubagent || len(links) == 0 {
		t.Errorf("folds nest %d deep, and %d links lead on", deepest, len(links))
	}
	for _, link := range links {
		if !strings.Contains(page, ` id="`+link[1]+`"`) {
			t.Errorf("nothing is at #%s", link[1])
		}
	}
}
