package redact_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/replay/formats/formattest"
	"turnfold/replay/redact"
)

// longLog makes up each event when it is read. Only its last gives away the password that all hold.
type longLog struct {
	length, bytes int
	// failAt, unless it is 0, is the read that fails.
	reads, failAt int
	err           error
}

func (l *longLog) Len() int   { return l.length }
func (l *longLog) Err() error { return l.err }

func (l *longLog) At(seq int) *replay.Event {
	if l.reads++; l.reads == l.failAt {
		l.err = errors.New("the disk failed")
	}
	switch {
	case l.err != nil:
		return &replay.Event{}
	case seq == l.length-1:
		return &replay.Event{Kind: replay.Prompt, Text: "DB_PASSWORD=marigold42"}
	case seq%2 == 0:
		return &replay.Event{Kind: replay.Prompt, Text: "try marigold42"}
	}
	text := fmt.Sprintf("marigold42 API_TOKEN=f00d%dcafe17 me%d@corp.io /home/user%d/ %s", seq, seq, seq, strings.Repeat(" ", l.bytes))
	return &replay.Event{Kind: replay.Message, Text: text}
}

// watchedTape keeps no event.
type watchedTape struct {
	replay.Tape
	watch func(*replay.Event)
}

func (t watchedTape) Add(e *replay.Event) { t.watch(e) }

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestALateSecretIsHiddenEarlyWithoutHoldingTheText(t *testing.T) {
	const events, each = 401, 100_000
	before, written := liveBytes(), 0
	part, err := excerpt.Take(replay.Play(replay.Head{}, &longLog{length: events, bytes: each}, nil, replay.TurnsOnly), whole)
	if err != nil {
		t.Fatal(err)
	}
	tape := watchedTape{formattest.InMemory(), func(e *replay.Event) {
		if written++; strings.Contains(e.Text, "marigold42") {
			t.Errorf("event %d holds the password", written)
		}
		if written != events {
			return
		}
		if held := liveBytes() - before; held > events/2*each/3 {
			t.Errorf("%d bytes are held", held)
		}
	}}
	if _, err := redact.Prepare(t.Context(), part, redact.Options{}, func() replay.Tape { return tape }); err != nil || written != events {
		t.Errorf("got the error %v after %d events", err, written)
	}
}

func TestAnyFailedReadGivesNoSnapshot(t *testing.T) {
	for failAt := 1; ; failAt++ {
		log := &longLog{length: 5, failAt: failAt}
		part, err := excerpt.Take(replay.Play(replay.Head{}, log, nil, replay.WithDeeds),
			excerpt.Selection{Turns: excerpt.Range{First: 1, Last: 1}})
		if err != nil {
			continue
		}
		result, err := redact.Prepare(t.Context(), part, redact.Options{}, formattest.InMemory)
		if (result == nil) != (log.err != nil) || !errors.Is(err, log.err) {
			t.Fatalf("with read %d failing, got the error %v", failAt, err)
		}
		if log.err == nil {
			return
		}
	}
}
