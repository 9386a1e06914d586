package formats_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/formats/native"
	"turnfold/replay/formats/sample"
	"turnfold/replay/price"
	"turnfold/store/disk"
	"turnfold/views"
)

// FuzzReaders starts from a file of every format, and from the small ones under TURNFOLD_CORPUS.
func FuzzReaders(f *testing.F) {
	demo := f.TempDir()
	if _, err := sample.Demo(demo, time.Date(2026, 8, 25, 10, 0, 0, 0, time.UTC)); err != nil {
		f.Fatal(err)
	}
	corpus := os.Getenv("TURNFOLD_CORPUS")
	for _, root := range []string{"testdata/seeds", demo, corpus} {
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
			content, err := os.ReadFile(path)
			if err != nil || len(content) > 32<<10 {
				return nil //nolint:nilerr // a folder is no seed
			}
			if sessions, err := disk.Load(f.Context(), path); len(sessions) > 0 {
				for seed := range uint64(4) {
					f.Add(content, seed)
				}
			} else if root != corpus {
				f.Errorf("the seed %s gives no session: %v", path, err)
			}
			return nil
		})
	}
	path := filepath.Join(f.TempDir(), "chat.jsonl")
	f.Fuzz(func(t *testing.T, content []byte, seed uint64) {
		if err := os.WriteFile(path, scramble(content, seed), 0o600); err != nil {
			t.Fatal(err)
		}
		sessions, _ := disk.Load(t.Context(), path)
		for _, session := range sessions {
			checkShown(t, session)
		}
	})
}

// scramble swaps JSON values for others, as changing bytes mostly gives what no reader is even handed. Seed 0 changes nothing.
func scramble(content []byte, seed uint64) []byte {
	var records []any
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	for record := any(nil); decoder.Decode(&record) == nil; record = nil {
		records = append(records, record)
	}
	if seed == 0 || len(records) == 0 {
		return content
	}
	values := []any{nil, "", " ", "/", "<", 0, -1, 1e18, json.Number("1e999"), true, []any{}, []any{nil}, map[string]any{}}
	var setters []func(any)
	var visit func(any)
	found := func(value any, set func(any)) {
		// A copy, so that no value comes to hold itself.
		encoded, _ := json.Marshal(value)
		values, setters = append(values, json.RawMessage(encoded)), append(setters, set)
		visit(value)
	}
	visit = func(value any) {
		switch value := value.(type) {
		case []any:
			for i := range value {
				found(value[i], func(by any) { value[i] = by })
			}
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				found(value[key], func(by any) { value[key] = by })
			}
		}
	}
	odd := len(values)
	visit(records)
	random := rand.New(rand.NewPCG(seed, 0))
	for range 1 + random.IntN(1+len(setters)/8) {
		setters[random.IntN(len(setters))](values[random.IntN([]int{odd, len(values)}[random.IntN(2)])])
	}
	var out bytes.Buffer
	for _, record := range records {
		_ = json.NewEncoder(&out).Encode(record)
	}
	return out.Bytes()
}

// checkShown fails unless every step has one place at each density, each export
// can be written, and the JSON reads back as the same turns.
func checkShown(t *testing.T, session *replay.Transcript) {
	export := views.NewExport(session.Play(), price.List().Cost, time.UTC)
	for _, turn := range export.Turns {
		for _, density := range []replay.Density{replay.Answers, replay.Messages, replay.Everything} {
			for _, live := range []bool{false, true} {
				checkEachStepOnce(t, turn.LayOut(replay.Display{Live: live, Surface: replay.Main, Density: density}))
			}
		}
	}
	var out bytes.Buffer
	for _, format := range []string{"html", "md", "json"} {
		out.Reset()
		if err := export.Write(t.Context(), &out, format); err != nil {
			t.Fatalf("export as %s: %v", format, err)
		}
	}
	back, err := native.Decode(&out)
	if err != nil {
		t.Fatalf("read the export back: %v", err)
	}
	if diff := cmp.Diff(states(export.Played), states(back.Play())); diff != "" {
		t.Errorf("states, read back (-want +got):\n%s", diff)
	}
}

func checkEachStepOnce(t *testing.T, r replay.Layout) {
	places := slices.Clone(r.Markers)
	for _, row := range r.Rows {
		if row.Fold == nil {
			places = append(places, row.Step)
		} else {
			places = append(places, row.Fold.Steps...)
		}
	}
	slices.Sort(places)
	if len(places) != len(r.Steps) || len(slices.Compact(places)) != len(r.Steps) {
		t.Errorf("turn %s has %d steps, and shows %v", r.ID, len(r.Steps), places)
	}
}

func states(session *replay.Played) (states []replay.State) {
	for _, turn := range session.Turns {
		states = append(states, turn.State(false))
	}
	return states
}
