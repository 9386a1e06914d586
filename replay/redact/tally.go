package redact

import (
	"math"
	"strings"
)

// tally is a text with a count of what it is made of. The rules ask dozens of questions of a value, and this reads it once.
type tally struct {
	text                          string
	lowers, uppers, digits, signs int
	// marks has a bit for each other character that it holds.
	marks uint64
	// These are worked out when they are first asked for.
	cost   int
	graded grade
}

// weights says what each byte adds to a tally. The four counts share a word, and all that is not printable ASCII shares a mark.
var weights = func() (all [256]struct{ counts, mark uint64 }) {
	const marks = " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
	for b := range all {
		for i, c := range []*class{lowers, uppers, digits, passwordSigns} {
			if c[b] {
				all[b].counts = 1 << (16 * i)
			}
		}
		if !alnums[b] {
			all[b].mark = 1 << (strings.IndexByte(marks, byte(b)) + 1)
		}
	}
	return all
}()

func tallyOf(text string) *tally {
	t := &tally{text: text}
	t.count()
	return t
}

func (t *tally) count() {
	for at := 0; at < len(t.text); at += math.MaxUint16 {
		var counts, marks uint64
		for _, b := range []byte(upTo(t.text[at:], math.MaxUint16)) {
			counts, marks = counts+weights[b].counts, marks|weights[b].mark
		}
		t.lowers += int(uint16(counts))
		t.uppers += int(uint16(counts >> 16))
		t.digits += int(uint16(counts >> 32))
		t.signs += int(counts >> 48)
		t.marks |= marks
	}
}

// tallyOf keeps its last answer, since a value is weighed by each rule and each label that leads to it. The answer holds until the next.
func (s *scanner) tallyOf(text string) *tally {
	if s.last.text != text {
		s.last = tally{text: text}
		s.last.count()
	}
	return &s.last
}

// has says whether the text holds any of some marks.
func (t *tally) has(marks string) bool {
	if len(marks) == 1 {
		return t.marks&weights[marks[0]].mark != 0
	}
	return t.marks&bitsOf(marks) != 0
}

func bitsOf(marks string) (bits uint64) {
	for i := range len(marks) {
		bits |= weights[marks[i]].mark
	}
	return bits
}

func (t *tally) letters() int { return t.lowers + t.uppers }

func (t *tally) alnums() int { return t.lowers + t.uppers + t.digits }

func (t *tally) isAlnum() bool { return t.marks == 0 }

func (t *tally) isLower() bool { return t.lowers == len(t.text) }

func (t *tally) isMixedCase() bool { return t.lowers > 0 && t.uppers > 0 }
