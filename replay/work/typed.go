package work

import (
	"slices"
	"strings"
)

// Opener is the Step of a Place that is its turn's opener.
const Opener = -1

// Typed notes a command that the user ran to open a turn. Its output comes in parts, like a background run's.
func (t *Tracker) Typed(turn int, command, dir string) {
	if command = abridge(command); prospectOf(command) != nothing {
		run := Run{Place: Place{turn, Opener}, Command: strings.Clone(command), Dir: strings.Clone(dir)}
		t.Background = appendBounded(t.Background, run, maxBackground)
	}
}

// Printed reads more of what that command printed. A code of 0 is no success, since most agents record none.
func (t *Tracker) Printed(turn int, output string, code int) []Finding {
	at := slices.IndexFunc(t.Background, func(run Run) bool { return run.Place == Place{turn, Opener} })
	if at < 0 {
		return nil
	}
	run := &t.Background[at]
	if !run.Exit.Known {
		run.Exit = Exit{Known: code != 0, Code: code, Ended: true}
	}
	return t.hear(run, output)
}
