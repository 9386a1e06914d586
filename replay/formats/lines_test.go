package formats_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"turnfold/replay/formats/formattest"
	"turnfold/replay/formats/sample"
)

// A short line is lent to the reader and a long one is given, and each is checked by another validator.
func TestALineReadsAlikeAtAnyLength(t *testing.T) {
	for _, size := range []int{10, 255 << 10, 256 << 10, 900 << 10} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			filler := strings.Repeat("x", size)
			c := sample.NewChat("s", time.Unix(1.8e9, 0))
			c.User("Go.").Bash("first", filler+" é").Bash("second", filler+" BAD").Say(filler + " lost")
			cutShort := len(c.Lines) - 1
			c.Answer("Done.")
			c.Lines[cutShort] = c.Lines[cutShort][:len(c.Lines[cutShort])-2]
			for i, line := range c.Lines {
				c.Lines[i] = strings.ReplaceAll(line, "BAD", "\xff")
			}
			session := formattest.Session(t, formattest.Write(t, "s.jsonl", c.Lines...))
			var ends []string
			for _, call := range formattest.Calls(session) {
				ends = append(ends, call.Tool.Target+":"+strings.TrimPrefix(call.Text, filler))
			}
			formattest.Equal(t, ends, []string{"first: é", "second: \uFFFD"})
			formattest.Equal(t, session.DamagedLines, []int{cutShort + 1})
		})
	}
}
