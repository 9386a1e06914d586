package views

import (
	"strings"
	"testing"
	"time"

	"turnfold/replay"
	"turnfold/replay/price"
)

func TestMarkdownShowsWhatOpenedATurnThoughItsTextIsWithheld(t *testing.T) {
	session := replay.Transcript{Events: []replay.Event{
		{Kind: replay.Task, Task: &replay.TaskInfo{Source: "Teammate"}, Withheld: true},
		{Kind: replay.Message, Text: "On it.", Final: true},
	}}
	var file strings.Builder
	if err := NewExport(session.Play(), price.List().Cost, time.UTC).Write(t.Context(), &file, "md"); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(file.String(), "> Teammate · not shared\n\nOn it.") {
		t.Errorf("the turn has no opener:\n%s", &file)
	}
}
