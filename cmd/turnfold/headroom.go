package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// usualMemory is what the runtime may take while little is live.
	usualMemory = 47 << 20
	// Beyond that, it may take a quarter more than is live, and minHeadroom for garbage and its own needs.
	minHeadroom = 19 << 20
	// Turning the percentage off would also end the collections that give an idle server's memory back.
	farPercent = 1000
)

// keepHeadroom paces the collector by memory, unless the user has set its pace. Indexing keeps little and allocates much,
// so by default it would run for every few megabytes of transcript, and then let a burst double the memory.
func keepHeadroom() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(farPercent)
		renewLimit()
	}
}

// renewLimit runs again after each collection.
func renewLimit() {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(sample)
	live := int64(sample[0].Value.Uint64() + sample[1].Value.Uint64())
	debug.SetMemoryLimit(max(usualMemory, live+live/4+minHeadroom))
	runtime.AddCleanup(new([64]byte), func(struct{}) { renewLimit() }, struct{}{})
}
