//go:build linux

package main

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/replay/formats/reader"
	"turnfold/store/disk"
)

const (
	tinySessions = 20_000
	manyCalls    = 5_000
	idleFor      = time.Minute
)

func (b *bench) indexing() {
	took, peak := b.run("data", "index", b.archive)
	row("Archive, fully searchable", "%s, peak %d MB", ratio(took, b.j, "J"), peak)
	row("Disk, as a share of the source", "%.3f", float64(size(filepath.Join(b.work, "data")))/float64(size(b.archive)))
	unchanged := median(5, func() time.Duration { took, _ := b.run("data", "index", b.archive); return took })
	row("index with nothing changed", "%s", ratio(unchanged, b.j, "J"))
	took, peak = b.run("giant-data", "index", b.giant)
	row("The giant session, indexed", "%s, peak %d MB", ratio(took, b.giantJ, "J"), peak)
}

func (b *bench) coldStart() {
	s := b.serve("cold", b.archive)
	for list := ""; !strings.Contains(list, "data-session"); {
		list, _ = s.get("/", false)
	}
	row("Cold start to a list with sessions on it", "%s", round(time.Since(s.started)))
	for s.busyWith("Reading transcripts") {
		time.Sleep(25 * time.Millisecond)
	}
	row("Archive, every session browsable", "%s", ratio(time.Since(s.started), b.j, "J"))
	s.stop()

	b.listed()

	s = b.serve("busy", b.archive)
	defer s.stop()
	var times []time.Duration
	for i := 0; i == 0 || s.busyWith(`id="progress"`); i++ {
		if sessions := s.sessions(); len(sessions) > 0 {
			times = append(append(times, s.time("/")), s.read(sessions[i%len(sessions)], 2)...)
		}
		time.Sleep(20 * time.Millisecond)
	}
	if len(times) > 0 {
		row("Server time while indexing, p95", "%s, of %d requests", round(percentile(times, 95)), len(times))
	}
}

// listed pages through a new server's list to its end. It misses those that move up the list meanwhile, as they are read.
func (b *bench) listed() {
	s := b.serve("listed", b.archive)
	defer s.stop()
	pageThrough := func() (sessions int) {
		for next := []string{"/"}; len(next) > 0; {
			page, _ := s.get(next[0], true)
			sessions, next = sessions+len(links(sessionLink, page)), links(lazyLink, page)
		}
		return sessions
	}
	listed := 0
	for listed == 0 {
		listed = pageThrough()
	}
	took := time.Since(s.started)
	s.awaitIdle()
	row("Archive, the list paged through to its end", "%s, for %d of %d sessions", ratio(took, b.j, "J"), listed, pageThrough())
}

// shapes measures workloads that are unlike an ordinary archive.
func (b *bench) shapes() {
	dir := filepath.Join(b.work, "one-turn")
	generateOneTurn(dir, manyCalls)
	s := b.serve("one-turn-data", dir)
	s.awaitIdle()
	session := s.sessions()[0]
	times := append(s.read(session, 60), s.read(session+"?view=messages", 60)...)
	row("One turn of 5,000 calls: pages and folds, p95", "%s", round(percentile(times, 95)))
	s.stop()

	dir = filepath.Join(b.work, "tiny")
	generateTiny(dir, tinySessions)
	took, peak := b.run("tiny-data", "index", dir)
	row("20,000 tiny sessions, fully searchable", "%s, peak %d MB", ratio(took, jqTime(dir), "J"), peak)
	s = b.serve("tiny-data", dir)
	defer s.stop()
	s.awaitIdle()
	row("20,000 tiny sessions: the list; a search", "%s; %s", round(median(21, func() time.Duration { return s.time("/") })),
		round(median(21, func() time.Duration { return s.time("/search?q=the") })))
	s.filters()
	time.Sleep(2 * time.Second)
	before := s.cpuTime()
	time.Sleep(idleFor)
	row("CPU when idle, watching them", "%.2f%%", 100*(s.cpuTime()-before).Seconds()/idleFor.Seconds())
}

// discard is a sink that keeps nothing.
type discard struct{ formats.SideFiles }

func (discard) Open(replay.Head) (reader.Log, error) { return discard{}, nil }
func (discard) Title(_, _ string) error              { return nil }
func (discard) Add(*replay.Event) error              { return nil }
func (discard) Close(replay.Head) error              { return nil }

func timeReaders(dir string) {
	bytes, times := map[string]int64{}, map[string]time.Duration{}
	eachFile(dir, func(path string, size int64) {
		format := ""
		took := median(3, func() time.Duration {
			return timed(func() { format = readOnce(path) })
		})
		bytes[format], times[format] = bytes[format]+size, times[format]+took
	})
	delete(bytes, "")
	for _, format := range slices.Sorted(maps.Keys(bytes)) {
		row("Reader: "+format, "%.0f MB/s, on %.1f MB", float64(bytes[format])/1e6/times[format].Seconds(), float64(bytes[format])/1e6)
	}
}

// readOnce returns the file's format, or "" if it cannot be read whole.
func readOnce(path string) string {
	content, _, err := disk.Open(path)
	if err != nil {
		return ""
	}
	defer content.Close()
	source, err := formats.Open(formats.File{Path: path, Content: content})
	if err != nil {
		return ""
	}
	defer source.Close()
	position, err := source.Read(context.Background(), discard{})
	if err != nil {
		return ""
	}
	return position.Format
}
