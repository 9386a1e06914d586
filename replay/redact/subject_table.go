package redact

import "math/bits"

// subjectTable finds a subject's position by its text. With a secret every few bytes, a map took an eighth of the time.
type subjectTable struct {
	// slots holds half of a text's hash and its subject's position, which is never 0.
	slots []struct{ tag, position uint32 }
	// warmth keeps the compiler from dropping the reads of warm.
	warmth uint32
}

// newSubjectTable has room for so many subjects, and never grows.
func newSubjectTable(most int) subjectTable {
	return subjectTable{slots: make([]struct{ tag, position uint32 }, 1<<bits.Len(uint(most+most/4+1)))}
}

// findOrAdd gives a new text the position that follows the subjects.
func (t *subjectTable) findOrAdd(text string, subjects []subject) int32 {
	hash := hashOf(text)
	for at := hash >> 32; ; at++ {
		slot := &t.slots[at&uint64(len(t.slots)-1)]
		if slot.position == 0 {
			slot.tag, slot.position = uint32(hash), uint32(len(subjects))
			return int32(slot.position)
		}
		if slot.tag == uint32(hash) && subjects[slot.position].text == text {
			return int32(slot.position)
		}
	}
}

const warmedAtOnce = 16

// warm reads the slots of the next few hits together, so that their waits for memory overlap.
func (t *subjectTable) warm(hits []hit, copies string) {
	var places [warmedAtOnce]uint64
	for i := range hits {
		places[i] = hashOf(hits[i].text.in(copies)) >> 32
	}
	for _, at := range places[:len(hits)] {
		t.warmth += t.slots[at&uint64(len(t.slots)-1)].tag
	}
}
