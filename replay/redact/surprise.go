package redact

import "sync"

// pairCost gives, in hexadecimal, the bits that it takes to say that a letter (column) follows
// another (row) inside a word. It was counted over the words in the source of Go's standard library.
var pairCost = [26]string{
	"9544875b5b6353b5b34366876a", "3657378b35828847b546388949", "385738735b4478278563589a7b", "4764267937a57647a44747876a",
	"474355697b955385733486758b", "476543892ba46736b4554a8a6b", "575827644ba56436b446589b98", "2986289b3b976838b4645b8b79",
	"5645555bba944246a543b5b7b5", "3b7826bb5b7b6636b8272bbbbb", "476617583b766466873567787b", "388527793b839737b855579b4a",
	"257629983b865843b8464aba9b", "484336384a6676478832668b7a", "6644756b6b644254b3444558ab", "386738864b748934a354599a7b",
	"8b7887866bb6979685550bbbb9", "376526693b665537b544568b5b", "484827743b6667548742497a59", "396827842b967946b34559775a",
	"5556456b4bb44274b333a9b7b8", "288717793b887857b877a8a8a9", "277638743ba67436b3478979bb", "443434874b976873a86297977b",
	"775759984bb54452b623a96b88", "478819984bb88658b779966b65",
}

// What the other steps in a name cost, in bits.
const (
	firstLetterCost = 5
	digitCost       = 4
	// A name changes between letters and digits, or starts a new word, far less often than chance does.
	switchCost    = 3
	shortWordCost = 3
)

// What a random character costs, in bits.
const mixedCost, oneCaseCost = 6, 5

// longWord is the fewest letters that a word usually has.
const longWord = 3

// stepCost is what it takes to say that b follows previous in a name, after inWord letters of a word, and how many there are then.
func stepCost(previous, b byte, inWord int) (cost, next int) {
	if letters[b] && letters[previous] && (lowers[b] || uppers[previous]) {
		cost = int(hexValue(pairCost[previous&31-1][b&31-1]))
		if lowers[b] && uppers[previous] && inWord > 1 {
			cost += switchCost + firstLetterCost // the last of several capitals began a word
		}
		return cost, min(inWord+1, longWord)
	}
	if inWord > 0 && inWord < longWord {
		cost = shortWordCost
	}
	if alnums[b] && alnums[previous] && (letters[b] || letters[previous]) {
		cost += switchCost
	}
	switch {
	case letters[b]:
		return cost + firstLetterCost, 1
	case digits[b]:
		return cost + digitCost, 0
	}
	return cost, 0
}

// symbols is the characters that a name is scored in. The first stands for all others.
const symbols = " " + alphanumeric

const costBits = 5

// costTable holds stepCost's answers, since random text makes its branches slow.
type costTable struct {
	symbol [256]uint8
	// steps has a byte for each count of letters: the cost, and above that the next count. So no read waits for the one before.
	steps [64][64]uint32
}

var costs = sync.OnceValue(func() *costTable {
	var t costTable
	for i := range len(symbols) {
		t.symbol[symbols[i]] = uint8(i)
		for j := range len(symbols) {
			for inWord := range longWord + 1 {
				cost, next := stepCost(symbols[i], symbols[j], inWord)
				t.steps[i][j] |= uint32(cost|next<<costBits) << (8 * inWord)
			}
		}
	}
	return &t
})

// surprise is how many more bits it takes to spell a token as words and numbers than as
// random characters. It is well below zero for a name, and about two a character for a key.
func (t *tally) surprise() int {
	if t.isMixedCase() {
		return t.costAsName() - mixedCost*t.alnums()
	}
	return t.costAsName() - oneCaseCost*t.alnums()
}

func surprise(token string) int { return tallyOf(token).surprise() }

func (t *tally) costAsName() int {
	if t.cost == 0 {
		t.cost = costAsName(t.text)
	}
	return t.cost
}

// costAsName is about four bits a character for a name, six for random letters in one case, and eight for a mix.
func costAsName(token string) int {
	t, asName := costs(), 0
	var previous uint8
	var inWord uint32
	for i := range len(token) {
		symbol := t.symbol[token[i]]
		step := t.steps[previous%64][symbol%64] >> (8 * inWord % 32)
		asName, previous, inWord = asName+int(step%(1<<costBits)), symbol, step>>costBits%4
	}
	return asName
}
