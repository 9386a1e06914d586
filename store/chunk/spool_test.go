package chunk_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/store/chunk"
	"turnfold/store/db"
)

func TestTapesReadBackInAnyOrderAndLeaveNoFile(t *testing.T) {
	dir := t.TempDir()
	for name, temporary := range map[string]string{"a file": dir, "no room for one": filepath.Join(dir, "missing")} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("TMPDIR", temporary)
			noise := rand.NewChaCha8([32]byte{})
			random := rand.New(noise)
			var spool chunk.Spool
			tapes, want := []*chunk.Tape{spool.NewTape(), spool.NewTape()}, make([][]replay.Event, 2)
			for i := range 600 {
				e := replay.Event{Kind: replay.Result, Text: fmt.Sprint(i), Images: []replay.Image{{Data: make([]byte, 1<<random.IntN(17))}}}
				_, _ = noise.Read(e.Images[0].Data)
				n := i / 7 % 2
				tapes[n].Add(&e)
				want[n] = append(want[n], e)
			}
			for n, tape := range tapes {
				for _, seq := range random.Perm(len(want[n])) {
					if got := tape.At(seq); got.Text != want[n][seq].Text || string(got.Images[0].Data) != string(want[n][seq].Images[0].Data) {
						t.Fatalf("event %d of tape %d differs: %v", seq, n, tape.Err())
					}
				}
			}
			if left, _ := os.ReadDir(dir); len(left) > 0 {
				t.Errorf("it left %v", left)
			}
		})
	}
}

func TestATapeReadsTheImagesThatItIsGivenKeysOf(t *testing.T) {
	spool := chunk.Spool{Image: func(key []byte) ([]byte, error) {
		if key[0] != 1 {
			return nil, db.ErrDamaged
		}
		return []byte("pixels"), nil
	}}
	tape := spool.NewTape()
	tape.Add(&replay.Event{Images: []replay.Image{{Key: []byte{1}}}})
	if diff := cmp.Diff([]replay.Image{{Data: []byte("pixels")}}, tape.At(0).Images); diff != "" {
		t.Error(diff)
	}
	if tape.Add(&replay.Event{Images: []replay.Image{{Key: []byte{2}}}}); !errors.Is(tape.Err(), db.ErrDamaged) {
		t.Errorf("a missing image gave %v", tape.Err())
	}
}

func TestALogThatLacksEventsFails(t *testing.T) {
	stored := chunk.Split([]replay.Event{{Kind: replay.Prompt, Text: "Go"}})[0]
	log := new(chunk.Reader).Log(2, func(int, []byte) (chunk.Chunk, error) { return stored, nil })
	if log.At(0).Text != "Go" || log.Err() != nil || log.At(1).Kind != "" || !errors.Is(log.Err(), db.ErrDamaged) {
		t.Errorf("got the error %v", log.Err())
	}
}
