package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// A small heap may grow to usualHeap between collections, and any by minHeadroom.
	usualHeap   = 38 << 20
	minHeadroom = 8 << 20
	// A large one may grow by its headroomShare.
	headroomShare = 4
)

// keepHeadroom paces the collector, unless the user has set GOGC. Indexing keeps little and allocates much, so by
// default it would run for every few megabytes of transcript, and then let a burst double the memory.
// It renews itself after each collection.
func keepHeadroom() {
	if os.Getenv("GOGC") != "" {
		return
	}
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	// The runtime's smallest goal is 4 MB times the percentage.
	live := max(int64(sample[0].Value.Uint64()), 4<<20)
	headroom := max(usualHeap-live, minHeadroom, live/headroomShare)
	debug.SetGCPercent(int(100 * headroom / live))
	runtime.AddCleanup(new([64]byte), func(struct{}) { keepHeadroom() }, struct{}{})
}
