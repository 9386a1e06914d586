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
func (t *subjectTable) findOrAdd(text string, hash uint64, subjects []subject) int32 {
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

// warm reads the slots of the next few texts together, so that their waits for memory overlap.
func (t *subjectTable) warm(hashes []uint64) {
	for _, hash := range hashes {
		t.warmth += t.slots[hash>>32&uint64(len(t.slots)-1)].tag
	}
}
