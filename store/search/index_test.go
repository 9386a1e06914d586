package search

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/store/search/query"
	"turnfold/store/search/segment"
)

type fixture struct {
	*testing.T
	*Index
}

func newFixture(t *testing.T) fixture {
	t.Parallel()
	cache, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "cache.db"), nil, nil)
	f := fixture{t, &Index{Cache: cache}}
	f.must(err)
	t.Cleanup(func() { _ = cache.Close() })
	return f
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// put replaces a session. With no events, it only removes it.
func (f fixture) put(id string, events ...replay.Event) {
	f.must(f.Cache.Write(f.Context(), func(b *store.Batch) error {
		if err := b.Unmirror(id); err != nil || len(events) == 0 {
			return err
		}
		laidOut, err := store.LayOutMirror(&replay.Transcript{Head: replay.Head{ID: id, Agent: "test"}, Events: events}, 1, 1)
		if err == nil {
			_, err = b.Mirror(laidOut)
		}
		return err
	}))
}

// exact lists the sessions that match exactly.
func (f fixture) exact(text string) (ids []string) {
	asked, err := query.Parse(text, time.Now())
	f.must(err)
	found, err := store.Get(f.Context(), f.Cache, func(t *store.Tx) (Results, error) {
		return f.Search(t, Query{Query: asked, Now: time.Now(), Limit: 100, Hits: 1})
	})
	f.must(err)
	for _, match := range found.Matches {
		if !match.Loose {
			ids = append(ids, match.Session.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

// stored counts the segments, and lists the words in them that start so.
func (f fixture) stored(start string) (segments int, words []string) {
	f.must(f.Cache.Read(f.Context(), func(t *store.Tx) error {
		v, err := f.catalogue.view(t)
		if err != nil {
			return err
		}
		segments = len(v.segments)
		return v.find([]segment.Lookup{segment.Starting(start)}, func(_ placedSegment, word []byte, _ segment.Postings) {
			words = append(words, string(word))
		})
	}))
	slices.Sort(words)
	return segments, slices.Compact(words)
}

func TestTheIndexFollowsChangesAndKeepsNoDroppedWord(t *testing.T) {
	f := newFixture(t)
	random := rand.New(rand.NewPCG(1, 2))
	held := map[string]string{}
	for step := range 120 {
		id, word := fmt.Sprint("s", random.IntN(40)), fmt.Sprintf("own%03d", step)
		gone := held[id]
		if random.IntN(4) == 0 {
			f.put(id)
			delete(held, id)
		} else {
			f.put(id, replay.Event{Kind: replay.Prompt, Text: "shared " + word})
			held[id] = word
		}
		// Two processes may index one cache.
		var both errgroup.Group
		both.Go(func() error { return f.IndexAll(f.Context()) })
		both.Go(func() error { return (&Index{Cache: f.Cache}).IndexAll(f.Context()) })
		f.must(both.Wait())

		if diff := cmp.Diff(slices.Sorted(maps.Keys(held)), f.exact("shared")); diff != "" {
			t.Fatalf("step %d: %s", step, diff)
		}
		if gone != "" && len(f.exact(gone)) > 0 {
			t.Fatalf("step %d: %s is still found", step, gone)
		}
		if segments, _ := f.stored("own"); segments > 8 {
			t.Fatalf("step %d: there are %d segments", step, segments)
		}
		if step%20 == 19 {
			f.must(f.DropDeletedWords(t.Context()))
			if _, words := f.stored("own"); !slices.Equal(words, slices.Sorted(maps.Values(held))) {
				t.Fatalf("step %d: the index has %v, and the sessions %v", step, words, held)
			}
		}
	}
}

func TestASegmentIsNotSavedOnceItsTextIsGone(t *testing.T) {
	f := newFixture(t)
	f.put("s", replay.Event{Kind: replay.Prompt, Text: "forgotten"})
	jobs, err := store.Get(t.Context(), f.Cache, func(t *store.Tx) ([]*job, error) { return nextJobs(t, true) })
	f.must(err)
	for _, want := range []bool{true, false} {
		current, err := store.Get(t.Context(), f.Cache, jobs[0].isCurrent)
		if f.must(err); current != want {
			t.Errorf("the job is current: %v, want %v", current, want)
		}
		f.put("s")
	}
}

func TestAPhraseIsFoundAnywhereInAGiantOutput(t *testing.T) {
	f := newFixture(t)
	filler := strings.Repeat("log ", longestPassage/4-2)
	output := filler + "across the first seam " + filler + filler + "at the very end"
	f.put("s", replay.Event{Kind: replay.Prompt, Text: "go"}, replay.Event{Kind: replay.Result, Text: output})
	f.must(f.IndexAll(f.Context()))
	for phrase, want := range map[string]int{`"across the first seam"`: 1, `"the very end"`: 1, `"the first end"`: 0} {
		if got := len(f.exact(phrase)); got != want {
			t.Errorf("%s finds %d sessions, want %d", phrase, got, want)
		}
	}
}

// Search names the fields of an event for itself.
func TestEveryTextOfAnEventIsRead(t *testing.T) {
	encoded, err := (&replay.Event{
		Kind: replay.Call, Join: replay.Append, Text: "a", Task: &replay.TaskInfo{Result: "b"},
		Outcome: &replay.Outcome{Answers: []replay.Answer{{Text: "c"}}, Diffs: []replay.Diff{{Patch: "d", Old: "e", New: "f"}}},
		Tool: &replay.Tool{
			Kind: replay.ToolEdit, Name: "g", Target: "h", Purpose: "i", Body: "j", Input: `{"key":"k"}`,
			Diffs: []replay.Diff{{Patch: "l", Old: "m", New: "n", Path: "o"}}, Todos: []replay.Todo{{Text: "p"}},
			Questions: []replay.Question{{Text: "q", Options: []replay.Option{{Label: "r", Description: "s"}}}},
		},
	}).MarshalMsg(nil)
	var e event
	if err == nil {
		_, err = e.UnmarshalMsg(encoded)
	}
	var read lines
	read.addEvent(&e)
	const want = "call append [h o] [a b c d e f g h i j key k l m n o p q r s] <nil>"
	if got := fmt.Sprint(e.Kind, " ", e.Join, " ", e.editedPaths(), read, err); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
