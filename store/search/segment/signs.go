package segment

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

const (
	// With signsInSlot signs for each 64 bits, about one absent sign in sixty passes.
	signsInSlot = 6
	bitsInSign  = 4
	// While it is built, a filter has room for a sign in every eight bytes of text.
	bytesForSlot = 8 * signsInSlot
	slotsInBlock = blockSize / 8
)

// Signs is a Bloom filter of which words follow which in each text, and of its punctuation.
// Common words are in nearly every text, so only these can rule one out for a phrase.
// A sign's slots for all the texts are side by side, so a query reads eight bytes for each text and sign.
type Signs struct {
	FirstBlock int
	// Spread is how many slots the signs were spread over, before they were wrapped around Slots.
	Spread, Slots int
}

// saltOf gives a sign other bits in each text, so that it does not pass for the same other one in all.
func saltOf(text int) uint64 { return uint64(2*text+1) * 0x9e3779b97f4a7c15 }

func (s *Signs) slot(sign uint64, text int) int { return (slotOf(sign, s.Spread) + text) % s.Slots }

// Block is the one that MayHold needs.
func (s *Signs) Block(sign uint64, text int) int {
	return s.FirstBlock + s.slot(sign, text)/slotsInBlock
}

// MayHold is false only if the text at some position lacks the sign.
func (s *Signs) MayHold(block []byte, sign uint64, text int) bool {
	at := 8 * (s.slot(sign, text) % slotsInBlock)
	return at+8 > len(block) || bitsOf(sign*saltOf(text))&^binary.LittleEndian.Uint64(block[at:]) == 0
}

type signsBuilder struct {
	spread int
	slots  []uint64
}

func (b *signsBuilder) reset(texts, bytes int) {
	b.spread = bytes/bytesForSlot + 1
	b.slots = slices.Grow(b.slots[:0], b.spread+texts)[:b.spread+texts]
	clear(b.slots)
}

func (b *signsBuilder) add(signs []uint64, text int) {
	slots, spread, salt := b.slots[text:], b.spread, saltOf(text)
	for _, sign := range signs {
		slots[slotOf(sign, spread)] |= bitsOf(sign * salt)
	}
}

// finish makes the filter as small as the number of its signs allows, and appends its blocks.
func (b *signsBuilder) finish(blocks [][]byte) (Signs, [][]byte) {
	set := 0
	for _, slot := range b.slots {
		set += bits.OnesCount64(slot)
	}
	all := float64(64 * len(b.slots))
	count := -all * math.Log(1-float64(set)/all) / bitsInSign
	signs := Signs{FirstBlock: len(blocks), Spread: b.spread, Slots: int(min(count/signsInSlot+1, float64(len(b.slots))))}
	kept := b.slots[:signs.Slots]
	for wrapped := range slices.Chunk(b.slots[signs.Slots:], signs.Slots) {
		for i, slot := range wrapped {
			kept[i] |= slot
		}
	}
	encoded := make([]byte, 0, 8*len(kept))
	for _, slot := range kept {
		encoded = binary.LittleEndian.AppendUint64(encoded, slot)
	}
	return signs, slices.AppendSeq(blocks, slices.Chunk(encoded, blockSize))
}
