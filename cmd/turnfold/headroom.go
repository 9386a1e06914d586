package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const headroom = 20 << 20

// keepHeadroom lets the heap grow by at least headroom between collections.
// Indexing keeps little and allocates much, so by default the collector would
// run for every few megabytes of transcript. It renews itself after each collection.
func keepHeadroom() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(100*headroom/max(live[0].Value.Uint64(), headroom/5), 100)))
	runtime.AddCleanup(new([64]byte), func(struct{}) { keepHeadroom() }, struct{}{})
}
