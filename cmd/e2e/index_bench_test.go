package e2e

import (
	"os"
	"testing"
)

// BenchmarkIndex is for profiling. cmd/bench measures the built program.
func BenchmarkIndex(b *testing.B) {
	corpus := os.Getenv("TURNFOLD_CORPUS")
	if corpus == "" {
		b.Skip("set TURNFOLD_CORPUS to a folder of transcripts")
	}
	for b.Loop() {
		newWorld(b).ok("index", corpus)
	}
}
