package formattest

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/replay/formats/reader"
	"turnfold/store/disk"
)

// CheckProperties tests what must hold for every transcript. A file that grows
// by lines is cut in the middle of each line and after it.
//
//  1. No banner or notice shows on a turn that the whole file shows without one.
//  2. An answer, once given, stays in view.
//  3. Reading the rest as an append gives what reading the whole file gives.
//  4. Every prompt, message and call appears once, and seams count their contents.
func CheckProperties(t testing.TB, path string) {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	copied := filepath.Join(t.TempDir(), filepath.Base(path))
	check(t, os.WriteFile(copied, data, 0o600))
	var whole formats.Memory
	position := ReadFrom(t, copied, formats.Position{}, &whole)
	if position.Format == "" {
		// An export or a database is read a chat at a time.
		whole.Transcripts, _ = disk.Load(t.Context(), copied)
	}
	finals := map[string]*replay.Played{}
	for _, transcript := range whole.Transcripts {
		finals[transcript.ID] = transcript.Play()
		checkEverythingOnce(t, finals[transcript.ID])
	}
	if position.Offset == 0 {
		return
	}
	grown := grow(t, copied, data, finals)
	if len(grown) != len(whole.Transcripts) {
		t.Fatalf("appending gave %d sessions, and reading whole %d", len(grown), len(whole.Transcripts))
	}
	for _, g := range grown {
		g.checkSameAsWhole(t)
	}
}

// ReadFrom reads what a file holds after a position, or all of it if that has no offset.
func ReadFrom(t testing.TB, path string, from formats.Position, into reader.Sink) formats.Position {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	file := formats.File{Path: path, Content: bytes.NewReader(data[from.Offset:])}
	var source *formats.Source
	if from.Offset > 0 {
		source, err = formats.Continue(file, from)
		check(t, err)
	} else if source, err = formats.Open(file); err != nil {
		return from // too little has been written to tell the format
	}
	defer source.Close()
	to, err := source.Read(t.Context(), into)
	if to.Offset == 0 && from.Offset == 0 && err != nil {
		return from // half a line can look like half a document
	}
	check(t, err)
	return to
}

func grow(t testing.TB, path string, data []byte, finals map[string]*replay.Played) map[string]*growing {
	t.Helper()
	file, err := os.Create(path)
	check(t, err)
	defer func() { check(t, file.Close()) }()
	var memory formats.Memory
	var position formats.Position
	sessions := map[string]*growing{}
	for line := range bytes.Lines(data) {
		for _, piece := range [][]byte{line[:len(line)/2], line[len(line)/2:]} {
			_, err := file.Write(piece)
			check(t, err)
			if position.Offset == 0 {
				memory, sessions = formats.Memory{}, map[string]*growing{}
			}
			position = ReadFrom(t, path, position, &memory)
			for _, transcript := range memory.Transcripts {
				if finals[transcript.ID] == nil {
					t.Fatalf("session %s appears only part-way through", transcript.ID)
				}
				if sessions[transcript.ID] == nil {
					sessions[transcript.ID] = newGrowing(transcript, finals[transcript.ID])
				}
				sessions[transcript.ID].advance(t)
			}
		}
	}
	return sessions
}

// growing is a session that is built as the store builds it: saved and resumed at each cut.
type growing struct {
	transcript *replay.Transcript
	final      *replay.Played
	progress   []byte
	ledger     replay.Ledger
	summary    replay.Summary
	turns      []*replay.Turn
	// answers holds the steps of each turn that have been its closing message.
	answers map[int][]int
	// late marks the turns that a record reached after the next opener.
	late map[int]bool
}

func newGrowing(transcript *replay.Transcript, final *replay.Played) *growing {
	g := &growing{transcript: transcript, final: final, answers: map[int][]int{}, late: map[int]bool{}}
	g.progress, _ = replay.NewBuilder(nil).MarshalMsg(nil)
	newest := -1
	for seq, n := range final.TurnOf {
		if newest = max(newest, n); n < newest && !final.Events.At(seq).Raw() {
			g.late[n] = true
		}
	}
	return g
}

func (g *growing) advance(t testing.TB) {
	t.Helper()
	if g.summary.Events == len(g.transcript.Events) {
		return
	}
	var progress replay.Progress
	_, err := progress.UnmarshalMsg(g.progress)
	check(t, err)
	builder := replay.ResumeBuilder(progress, g.ledger, func(n int) *replay.Turn { return g.turns[n] })
	for i := g.summary.Events; i < len(g.transcript.Events); i++ {
		builder.Add(&g.transcript.Events[i])
	}
	for _, turn := range builder.Release() {
		if turn.N == len(g.turns) {
			g.turns = append(g.turns, turn)
		}
		if !g.late[turn.N] {
			g.checkCut(t, turn)
		}
	}
	g.progress, _ = builder.MarshalMsg(nil)
	g.ledger, g.summary = builder.Ledger, builder.Summary
}

func (g *growing) checkCut(t testing.TB, turn *replay.Turn) {
	t.Helper()
	if turn.N >= len(g.final.Turns) {
		t.Fatalf("turn %s appears only part-way through", turn.ID)
	}
	flagged := func(r replay.Layout) bool { return r.State == replay.NoClosing || r.Notice != nil }
	now := turn.LayOut(replay.Display{Live: true, Surface: g.final.Surface})
	if final := g.final.Turns[turn.N].LayOut(replay.Display{Surface: g.final.Surface}); flagged(now) && !flagged(final) {
		t.Errorf("after event %d, turn %s is %s, and in the whole file %s", len(g.transcript.Events), turn.ID, now.State, final.State)
	}
	for _, step := range g.answers[turn.N] {
		if !turn.Abandoned && !slices.Contains(now.Rows, replay.Row{Step: step}) {
			t.Errorf("after event %d, an answer of turn %s is no longer in view", len(g.transcript.Events), turn.ID)
		}
	}
	g.answers[turn.N] = slices.Compact(slices.Sorted(slices.Values(append(g.answers[turn.N], now.Closing...))))
}

func (g *growing) checkSameAsWhole(t testing.TB) {
	t.Helper()
	got := []any{g.turns, g.summary, replay.Usages(replay.Totals(g.ledger)), new(replay.EventList(g.transcript.Events))}
	want := []any{g.final.Turns, g.final.Summary, g.final.Usage, g.final.Events.Log}
	if len(g.transcript.Events) > 0 && !reflect.DeepEqual(got, want) {
		t.Errorf("session %s differs when read as appends (-whole +appended):\n%.3000s", g.transcript.ID, cmp.Diff(want, got))
	}
}

func checkEverythingOnce(t testing.TB, session *replay.Played) {
	t.Helper()
	for _, density := range []replay.Density{replay.Answers, replay.Messages} {
		shown := map[int]int{}
		show := func(step replay.Step) {
			for _, seq := range step.Seqs() {
				shown[seq]++
			}
		}
		for _, turn := range session.Turns {
			for _, opener := range turn.Openers {
				show(opener)
			}
			for _, row := range turn.LayOut(replay.Display{Density: density}).Rows {
				if row.Fold == nil {
					show(turn.Steps[row.Step])
					continue
				}
				for _, step := range row.Fold.Steps {
					show(turn.Steps[step])
				}
				checkSeam(t, session, turn, row.Fold)
			}
		}
		for seq, e := range replay.All(session.Events) {
			said := (e.Kind == replay.Prompt || e.Kind == replay.Message) && strings.TrimSpace(e.Text) != ""
			if (said || e.Kind == replay.Call) && shown[seq] != 1 {
				t.Errorf("%s %d (%.40q) of session %s appears %d times", e.Kind, seq, e.Text, session.ID, shown[seq])
			}
		}
	}
}

func checkSeam(t testing.TB, session *replay.Played, turn *replay.Turn, fold *replay.Fold) {
	t.Helper()
	var calls, messages, failed int
	for _, i := range fold.Steps {
		switch session.Events.At(turn.Steps[i].Seq).Kind {
		case replay.Message:
			messages++
		case replay.Call, replay.Result, replay.Permission:
			calls++
			c := session.Events.Content(&turn.Steps[i])
			if c.Outcome.Failed || c.Outcome.Denied || c.Decision != nil && c.Decision.Outcome != nil && c.Decision.Outcome.Denied {
				failed++
			}
		default:
		}
	}
	if calls != fold.ToolCalls || messages != fold.Messages || failed != fold.Failed {
		t.Errorf("a seam of turn %s says %+v over %d calls, %d messages and %d failed", turn.ID, fold.Seam, calls, messages, failed)
	}
}
