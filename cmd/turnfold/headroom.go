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
	// minRoom is the least garbage that may gather between collections.
	minRoom = 8 << 20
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
	live := bytesOf("/gc/heap/live")
	// The limit covers the runtime's own needs and the gaps between objects too. If they ate into the room, it would collect without end.
	overhead := bytesOf("/memory/classes/total") -
		bytesOf("/memory/classes/heap/objects", "/memory/classes/heap/free", "/memory/classes/heap/released")
	// A collection's cost goes by the objects that hold pointers, and hardly by long texts.
	room := max(minRoom, live/4, bytesOf("/gc/scan/heap")*3/2)
	debug.SetMemoryLimit(max(usualMemory, overhead+live+room))
	runtime.AddCleanup(new([64]byte), func(struct{}) { renewLimit() }, struct{}{})
}

// bytesOf sums some of the runtime's metrics.
func bytesOf(names ...string) (total int64) {
	for _, name := range names {
		sample := []metrics.Sample{{Name: name + ":bytes"}}
		metrics.Read(sample)
		total += int64(sample[0].Value.Uint64())
	}
	return total
}
