package words

import (
	"math/bits"
	"strings"
)

// pairedStart is how much of the second word a pair holds, so that a word that is half typed has the pair of the whole one.
const pairedStart = 4

// after makes a sign of two things in a row. It is 0 if nothing is known of the first.
func after(first, second uint64) uint64 {
	high, low := bits.Mul64(first, second^0xe7037ed1a0b428db)
	return high ^ low
}

// joins is 1 for the hashes of the commonest words, and by chance for a few others. Such a word stands beside
// most others somewhere in a long text, so it gives a sign with both its neighbours too.
var joins = func() (table [1 << 12]uint8) {
	for word := range strings.FieldsSeq("a an and are as at be by for from i in is it not of on or that the this to was we with you") {
		piece := Piece{text: append([]byte(word), make([]byte, 16)...)}
		table[piece.token(0, int32(len(word))).Hash%uint64(len(table))] = 1
	}
	return table
}()

// mayEndDash is true of the bytes before a word that followsDash has to look at.
var mayEndDash = [256]bool{'-': true, '`': true, '*': true}

// followsDash finds a flag. Every negated word of a query is looked for as one, beside its neighbour.
func followsDash(before []byte) bool {
	at := len(before) - 1
	for at > 0 && isHidden(before[at]) {
		at--
	}
	return before[at] == '-'
}
