package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	headroom = 12 << 20
	// A heap beyond smallHeap may about double, as Go's do by default.
	smallHeap = 32 << 20
)

// keepHeadroom lets a small heap grow by headroom between collections. Indexing keeps little and
// allocates much, so by default the collector would run for every few megabytes of transcript,
// and then let a burst double the memory. It renews itself after each collection, unless the user has set GOGC.
func keepHeadroom() {
	if os.Getenv("GOGC") != "" {
		return
	}
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(int64(sample[0].Value.Uint64()), headroom/4)
	debug.SetGCPercent(int(100 * max(headroom, live-smallHeap) / live))
	runtime.AddCleanup(new([64]byte), func(struct{}) { keepHeadroom() }, struct{}{})
}
