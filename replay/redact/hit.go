package redact

import (
	"math"
	"slices"
)

// hit is a secret at the place where it was found. A text can hold one every few bytes,
// so it is small and has no pointer for the collector to follow.
type hit struct {
	start, end int32
	// text is what stands there, decoded. Whole is the secret that it is a line of, if it spans several.
	text, whole copied
	reach       reach
	kind        kind
}

// copied is a stretch of some copies.
type copied struct{ start, end int32 }

func (c copied) in(copies string) string { return copies[c.start:c.end] }

func (c copied) length() int32 { return c.end - c.start }

// copies holds the texts of hits end to end, so that they do not keep the text around them in memory.
type copies []byte

func (c *copies) add(text string) copied {
	start := len(*c)
	checkLength(start + len(text))
	if len(text) > cap(*c)-start {
		*c = slices.Grow(*c, start+len(text))
	}
	*c = append(*c, text...)
	return copied{int32(start), int32(len(*c))}
}

// checkLength fails the redaction of a text whose positions do not fit in 32 bits.
func checkLength(length int) {
	if length > math.MaxInt32 {
		panic("redact: a text is too long")
	}
}

// hitList is what a text gave away.
type hitList struct {
	hits   []hit
	copies string
}
