package redact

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

// surprise is how many more bits it takes to spell a token as words and numbers than as
// random characters. It is well below zero for a name, and about two a character for a key.
func surprise(token string) int {
	asName, length, inWord := 0, 0, 0
	var hasLower, hasUpper bool
	for i := range len(token) {
		b, previous := token[i], byteAt(token, i-1)
		continues := letters[b] && letters[previous] && (lowers[b] || uppers[previous])
		if !continues {
			if inWord == 1 || inWord == 2 {
				asName += shortWordCost
			}
			inWord = 0
		}
		switch {
		case !alnums[b]:
			continue
		case continues:
			asName += int(hexValue(pairCost[previous&31-1][b&31-1]))
			if lowers[b] && uppers[previous] && inWord > 1 {
				asName += switchCost + firstLetterCost // the last of several capitals began a word
			}
		case digits[b] && (digits[previous] || !alnums[previous]):
			asName += digitCost
		case digits[b]:
			asName += digitCost + switchCost
		case alnums[previous]:
			asName += firstLetterCost + switchCost
		default:
			asName += firstLetterCost
		}
		if length++; letters[b] {
			inWord++
		}
		hasLower, hasUpper = hasLower || lowers[b], hasUpper || uppers[b]
	}
	if hasLower && hasUpper {
		return asName - 6*length
	}
	return asName - 5*length
}

// looksRandom says whether a token is likelier generated than written, where nothing else says that it is a secret.
func looksRandom(token string) bool {
	if len(token) < shortestRandom || isHex(token) || isAlphabet(token) {
		return false
	}
	token = upTo(token, 128)
	length, hasDigit := alnums.count(token), digits.count(token) > 0
	switch mixedCase := lowers.count(token) > 0 && uppers.count(token) > 0; {
	case mixedCase && hasDigit:
		return length >= shortestRandom && surprise(token) >= 4+length/3
	case mixedCase:
		return length >= 14 && surprise(token) >= 10+length/2
	default:
		return length >= 20 && hasDigit && surprise(token) >= 10+length/2
	}
}

const shortestRandom = 12

// isAlphabet knows the lists of characters that encoders and generators hold.
func isAlphabet(token string) bool {
	token = upTo(token, 64)
	ascending := 0
	for i := 1; i < len(token); i++ {
		if token[i] == token[i-1]+1 {
			ascending++
		}
	}
	return ascending*3 > len(token)*2
}

var hexOrDash = classOf(decimals + "abcdefABCDEF-")

// isHex is true of hashes and UUIDs.
func isHex(token string) bool {
	if hasAnyPrefix(token, "0x", "0X") {
		token = token[2:]
	}
	return hexOrDash.all(token)
}
