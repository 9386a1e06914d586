package words

import "encoding/binary"

// Eight bytes are tested at once: adding to a 7-bit byte carries into its high bit if it is at least some value.
const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
	// smallBits tell a small letter from its capital.
	smallBits = 0x20 * eachByte
)

// within sets the high bit of each byte that is from first to last, which are ASCII.
func within(eight, first, last uint64) uint64 {
	low := eight &^ highBits
	return (low + (0x80-first)*eachByte) &^ (low + (0x7f-last)*eachByte) &^ eight & highBits
}

// gathered moves the high bit of each byte into the top byte. No other bit may be set.
func gathered(high uint64) uint64 { return high * 0x0002040810204081 & (0xff << 56) }

// capitalsIn gives the bits that would lower the capitals among eight bytes of a word.
func capitalsIn(eight uint64) uint64 { return eight >> 1 &^ (eight | eight>>2) & smallBits }

// firstBytes has the masks that keep so many of sixteen bytes.
var firstBytes = func() (masks [17][2]uint64) {
	for count := range masks {
		masks[count] = [2]uint64{1<<(8*count) - 1, 1<<(8*max(count-8, 0)) - 1}
	}
	return masks
}()

// sixteen reads up to that many bytes, from text that has padding after it.
func sixteen(text []byte, count int32) (low, high uint64) {
	window, mask := (*[16]byte)(text), &firstBytes[min(uint32(count), 16)]
	return binary.LittleEndian.Uint64(window[:8]) & mask[0], binary.LittleEndian.Uint64(window[8:]) & mask[1]
}
