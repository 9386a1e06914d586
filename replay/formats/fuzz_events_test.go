package formats_test

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/replay/formats/formattest"
)

// FuzzEvents feeds the builder sequences that no reader writes, and that an upload can hold.
func FuzzEvents(f *testing.F) {
	random := rand.NewChaCha8([32]byte{})
	for range 200 {
		seed := make([]byte, 400)
		_, _ = random.Read(seed)
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, choices []byte) {
		session := &replay.Transcript{Head: replay.Head{ID: "s", Agent: "acp", Surface: replay.Main}, Events: []replay.Event{}}
		for c := chooser(choices); len(c) > 0; {
			session.Events = append(session.Events, c.event())
		}
		checkShown(t, session)
		whole := session.Play()
		ids := map[string]bool{}
		for n, turn := range whole.Turns {
			if turn.N != n || ids[turn.ID] {
				t.Fatalf("the turn at %d has the position %d and the id %q, after %v", n, turn.N, turn.ID, ids)
			}
			ids[turn.ID] = true
		}
		if diff := cmp.Diff(whole.Turns, buildInSittings(t, session.Events), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("turns, built an event at a time (-want +got):\n%s", diff)
		}
		for _, selection := range []excerpt.Selection{{Content: excerpt.Messages}, {Content: excerpt.All, KeepRewound: true}} {
			if part, err := formattest.Select(session, selection); err == nil {
				checkShown(t, part)
			}
		}
	})
}

// buildInSittings saves and restores the builder after every event, as the store may.
func buildInSittings(t *testing.T, events []replay.Event) (turns []*replay.Turn) {
	load := func(n int) *replay.Turn { return new(*turns[n]) }
	builder := replay.NewBuilder(load)
	for i := range events {
		builder.Add(&events[i])
		for _, turn := range builder.Release() {
			if turn.N == len(turns) {
				turns = append(turns, nil)
			}
			turns[turn.N] = turn
		}
		var progress replay.Progress
		saved, saveErr := builder.MarshalMsg(nil)
		if _, err := progress.UnmarshalMsg(saved); errors.Join(saveErr, err) != nil {
			t.Fatal(saveErr, err)
		}
		builder = replay.ResumeBuilder(progress, builder.Ledger, load)
	}
	return turns
}

// chooser spends a byte on each choice.
type chooser []byte

func pick[T any](c *chooser, options ...T) T {
	if len(*c) == 0 {
		return options[0]
	}
	choice := int((*c)[0])
	*c = (*c)[1:]
	return options[choice%len(options)]
}

func (c *chooser) event() replay.Event {
	ids := []string{"", "", "a", "b", "t1", "t2", "a-3", "not safe"}
	diffs := []replay.Diff{{Path: "a.go", Old: "a\n", New: "b\n"}, {Patch: "@@\n-"}}
	flags := pick(c, 0, 0, 0, 0, 1, 2, 4, 8, 16, 31)
	return replay.Event{
		Kind: pick(c, replay.Prompt, replay.Shell, replay.Task, replay.Rejection, replay.Output,
			replay.Message, replay.Thinking, replay.Call, replay.Result,
			replay.Permission, replay.Decision, replay.Note, replay.Compaction, replay.End, replay.Rewind,
			replay.Commands, replay.Spent, replay.About, replay.Damaged, "other"),
		ID: pick(c, ids...), Opener: pick(c, ids...), At: pick[int64](c, 0, 1787652000000, -1, 1<<62),
		Text: pick(c, "Hello", "", "/cmd", "/cmd now", "/", "```"), Join: pick(c, "", "", replay.Append, replay.Replace, "other"),
		MidTurn: flags&1 != 0, Local: flags&2 != 0, Advertised: flags&4 != 0, Final: flags&8 != 0, Withheld: flags&16 != 0,
		Ending: pick(c, "", replay.Clean, replay.Likely, replay.SentBack, replay.Stopped, replay.Errored, replay.Orphaned, "other"),
		Count:  pick(c, 0, 1, 2, -1, 1<<30), Names: pick(c, nil, []string{"cmd", ""}), Images: pick(c, nil, nil, []replay.Image{{}}),
		Tool: pick(c, nil, &replay.Tool{}, &replay.Tool{Kind: replay.ToolEdit, Diffs: diffs},
			&replay.Tool{Kind: replay.ToolQuestion, Questions: []replay.Question{{}}},
			&replay.Tool{Kind: replay.ToolQuestion}, &replay.Tool{Kind: replay.ToolPlan}, &replay.Tool{Kind: replay.ToolTodo, NoResult: true},
			&replay.Tool{Kind: replay.ToolSubagent}, &replay.Tool{Kind: replay.ToolRead}, &replay.Tool{Kind: "other kind"}),
		Outcome: pick(c, nil, &replay.Outcome{Failed: true}, &replay.Outcome{Denied: true},
			&replay.Outcome{Diffs: diffs, Subagent: "s", Answers: []replay.Answer{{}}}),
		Task:  pick(c, nil, &replay.TaskInfo{CallID: "a"}),
		Usage: pick(c, nil, &replay.Usage{USD: 1e308}, &replay.Usage{Tokens: replay.Tokens{Input: 1 << 62, Output: -1}}),
	}
}
