package excerpt_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/replay/formats/formattest"
)

var levels = []excerpt.Content{excerpt.Messages, excerpt.Work, excerpt.All}

func TestSelectedTurnsReadAsTheOriginal(t *testing.T) {
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		transcript := session()
		for range 1 + random.IntN(40) {
			transcript.Events = append(transcript.Events, randomEvent(random))
		}
		if checkSelections(t, transcript, random); t.Failed() {
			t.Fatalf("seed %d: %s", seed, encoded(t, transcript))
		}
	}
}

func TestSelectedTurnsOfRealSessionsReadAsTheOriginal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	formattest.Corpus(t, func(name string, transcript *replay.Transcript) {
		if checkSelections(t, transcript, random); t.Failed() {
			t.Fatal(name)
		}
	})
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// randomEvent draws from few ids, so that events often collide, join and come late.
func randomEvent(random *rand.Rand) replay.Event {
	rarely := func() bool { return random.IntN(5) == 0 }
	openerID := func() string { return pick(random, "", "a", "b", "c", "d", "e", "f", "t2", "not safe") }
	callID := pick(random, "", "x", "y", "z")
	join := pick(random, "", "", replay.Append, replay.Replace)
	outcome := pick(random, nil, nil, &replay.Outcome{Failed: true}, &replay.Outcome{Denied: true})
	prompt := replay.Event{Kind: replay.Prompt, ID: openerID(), Text: pick(random, " go", " /review", " /Plan x"),
		MidTurn: rarely(), Local: rarely(), Advertised: rarely()}
	message := replay.Event{Kind: replay.Message, ID: callID, Text: pick(random, "words", "words", " "), Join: join, Final: rarely()}
	tool := &replay.Tool{
		Kind: pick(random, "", replay.ToolRun, replay.ToolTodo, replay.ToolQuestion, replay.ToolPlan, replay.ToolSubagent), NoResult: rarely(),
	}
	end := replay.Event{Kind: replay.End,
		Ending: pick(random, replay.Clean, replay.Clean, replay.Likely, replay.SentBack, replay.Stopped, replay.Errored, replay.Orphaned)}
	e := pick(random, prompt, prompt, prompt, message, message, end, end,
		replay.Event{Kind: replay.Prompt, Text: " more", Join: replay.Append},
		replay.Event{Kind: replay.Prompt, ID: openerID()},
		replay.Event{Kind: replay.Shell, ID: openerID(), Text: " ls", MidTurn: rarely()},
		replay.Event{Kind: replay.Task, ID: openerID(), Text: " done", MidTurn: rarely()},
		replay.Event{Kind: replay.Rejection, ID: openerID(), Text: " /review", Join: join},
		replay.Event{Kind: replay.Output, ID: openerID(), Text: "printed", Join: join},
		replay.Event{Kind: replay.Thinking, ID: callID, Text: "hm", Join: join},
		replay.Event{Kind: replay.Call, ID: callID, Tool: tool, Join: join},
		replay.Event{Kind: replay.Call, ID: callID, Tool: tool},
		replay.Event{Kind: replay.Result, ID: callID, Text: "out", Join: join, Outcome: outcome},
		replay.Event{Kind: pick(random, replay.Permission, replay.Decision), ID: callID, Outcome: outcome},
		replay.Event{Kind: pick(random, replay.Note, replay.Compaction, replay.Dropped), Text: "aside", Join: join},
		replay.Event{Kind: replay.Rewind, ID: openerID(), Count: 1 + random.IntN(2)},
		replay.Event{Kind: replay.Rewind, Doubtful: rarely()},
		replay.Event{Kind: replay.Commands, Names: []string{pick(random, "review", "plan")}, Join: join},
		replay.Event{Kind: replay.Spent, Usage: &replay.Usage{Tokens: replay.Tokens{Input: 1 + random.Int64N(99)}}},
	)
	if rarely() {
		e.Opener = openerID()
	}
	return e
}

func checkSelections(t *testing.T, transcript *replay.Transcript, random *rand.Rand) {
	t.Helper()
	before, original := encoded(t, transcript), transcript.Play()
	ranges := []excerpt.Range{{}}
	var numbers []int
	for _, turn := range original.Turns {
		if turn.Counts() {
			numbers = append(numbers, turn.Number())
		}
	}
	if len(numbers) > 0 {
		a, b := pick(random, numbers...), pick(random, numbers...)
		ranges = append(ranges, excerpt.Range{First: a}, excerpt.Range{First: min(a, b), Last: max(a, b)})
		listed, err := excerpt.ParseRange(fmt.Sprintf("%d,%d,%d%s", a, b, pick(random, numbers...), pick(random, "", "-")))
		if err != nil {
			t.Fatal(err)
		}
		ranges = append(ranges, listed)
	}
	for _, turns := range ranges {
		for _, content := range levels {
			for _, keepRewound := range []bool{false, true} {
				s := excerpt.Selection{Turns: turns, Content: content, KeepRewound: keepRewound}
				selected := mustSelect(t, transcript, s).Play()
				if diff := cmp.Diff(outline(original, expectedTurns(original, s)), outline(selected, selected.Turns)); diff != "" {
					t.Errorf("%+v (-original +selected):\n%s", s, diff)
					return
				}
				counted := slices.DeleteFunc(slices.Clone(selected.Turns), func(turn *replay.Turn) bool { return !turn.Counts() })
				if selected.Summary.Turns != len(counted) {
					t.Errorf("%+v counts %d turns of %d", s, selected.Summary.Turns, len(counted))
				}
				if turns == (excerpt.Range{}) && content == excerpt.Work && keepRewound {
					if diff := cmp.Diff(deeds(original), deeds(selected)); diff != "" {
						t.Errorf("%+v delivered (-original +selected):\n%s", s, diff)
					}
				}
				if turns == (excerpt.Range{}) && tokens(selected) != tokens(original) {
					t.Errorf("%+v has %d tokens of %d", s, tokens(selected), tokens(original))
				}
			}
		}
	}
	if encoded(t, transcript) != before {
		t.Error("Select changed its input")
	}
}

func expectedTurns(played *replay.Played, s excerpt.Selection) (turns []*replay.Turn) {
	for _, s.Turns = range s.Turns.Runs() {
		turns = append(turns, expectedRun(played, s)...)
	}
	return turns
}

func expectedRun(played *replay.Played, s excerpt.Selection) (turns []*replay.Turn) {
	counted, inside := 0, false
	for _, turn := range played.Turns {
		ended := s.Turns.Last > 0 && counted >= s.Turns.Last && (!inside || !turn.Aside || turn.Rejected)
		inside = !ended
		if turn.Counts() {
			counted = turn.Number()
		}
		if !ended && counted >= s.Turns.First && (s.KeepRewound || !turn.Abandoned && !turn.Doubtful) {
			turns = append(turns, turn)
		}
	}
	return turns
}

// outline is all of the turns that must not depend on the selection, under both clocks.
func outline(played *replay.Played, turns []*replay.Turn) (lines []string) {
	for _, turn := range turns {
		for _, live := range []bool{false, true} {
			r := turn.LayOut(replay.Display{Live: live, Surface: played.Surface})
			line := fmt.Sprint(turn.ID, " ", r.State, " ", r.Reason, r.Notice, r.Abandoned, r.Closing, r.Markers, r.Permissions)
			if turn.Counts() {
				line += fmt.Sprint(" #", turn.Number())
			}
			for _, row := range r.Rows {
				if line += fmt.Sprint(" | ", row.Step); row.Fold != nil {
					line += fmt.Sprint(row.Fold.Steps, row.Fold.ToolCalls, row.Fold.Messages, row.Fold.Failed)
				}
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func deeds(played *replay.Played) (text string) {
	for _, turn := range played.Turns {
		for _, step := range slices.Concat(turn.Openers, turn.Steps) {
			for _, deed := range step.Deeds {
				if deed.Ref != "" || deed.Result != "" {
					text += fmt.Sprintln(turn.ID, deed.Kind, deed.Ref, deed.Result)
				}
			}
		}
	}
	return text
}

func tokens(played *replay.Played) (total int64) {
	for _, usage := range played.Usage {
		total += usage.Tokens.Total()
	}
	return total
}

func session(events ...replay.Event) *replay.Transcript {
	return &replay.Transcript{Head: replay.Head{ID: "s", Agent: "test", Surface: replay.Main}, Events: events}
}

func mustSelect(t testing.TB, transcript *replay.Transcript, s excerpt.Selection) *replay.Transcript {
	t.Helper()
	selected, err := formattest.Select(transcript, s)
	if err != nil {
		t.Fatal(err)
	}
	return selected
}

func encoded(t testing.TB, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
