package e2e

import (
	"flag"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"testing"
)

var long = flag.Bool("long", false, "run every variant of a test, at its full size")

// scaled is a quarter of full, or all of it under -long.
func scaled(full int) int {
	if *long {
		return full
	}
	return max(full/4, 1)
}

// onlyIfLong skips a variant of a test that has another.
func onlyIfLong(t testing.TB, isVariant bool) {
	t.Helper()
	if isVariant && !*long {
		t.Skip("it runs with -long")
	}
}

// atExit holds what must be cleaned up after the last test.
var atExit []func()

func TestMain(m *testing.M) {
	// Every command leaves garbage and keeps little, so the collector would hardly stop.
	debug.SetGCPercent(400)
	status := m.Run()
	tellSkipped()
	for _, cleanUp := range atExit {
		cleanUp()
	}
	os.Exit(status)
}

// needs skips a test that lacks a tool, and fails it in CI, which installs them all.
func needs(t testing.TB, found bool, advice string) {
	t.Helper()
	if !found && os.Getenv("CI") != "" {
		t.Fatal(advice)
	} else if !found {
		skip(t, advice)
	}
}

// skipped holds the reasons for which tests were skipped.
var skipped sync.Map

func skip(t testing.TB, advice string) {
	t.Helper()
	skipped.Store(advice, true)
	t.Skip(advice)
}

// tellSkipped writes to the terminal, if there is one, since go test drops what a passing package prints.
func tellSkipped() {
	out := os.Stderr
	if terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil {
		defer terminal.Close()
		out = terminal
	}
	for advice := range skipped.Range {
		fmt.Fprintln(out, "Some tests were skipped:", advice)
	}
}
