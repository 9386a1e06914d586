package redact

import "strings"

// looksRandom says whether a token is likelier generated than written, where nothing else says that it is a secret.
func looksRandom(token string) bool {
	if len(token) < shortestRandom || isHex(token) || isAlphabet(token) {
		return false
	}
	token = upTo(token, 128)
	length, hasDigit := alnums.count(token), digits.index(token) >= 0
	switch mixedCase := lowers.index(token) >= 0 && uppers.index(token) >= 0; {
	case mixedCase && hasDigit:
		return length >= shortestRandom && costAsName(token)-mixedCost*length >= 4+length/3
	case mixedCase:
		return length >= 14 && surprise(token) >= 10+length/2
	default:
		return length >= 20 && hasDigit && surprise(token) >= 10+length/2
	}
}

const shortestRandom = 12

// readsAsNoName is the test for a value that a prefix or a label has announced. There the doubt goes the
// other way: it is a key unless it reads as words, since one random key in a thousand does not look random.
func readsAsNoName(token string) bool {
	token = upTo(token, 128)
	length, cost := 0, 0
	for at := 0; at < len(token); at++ {
		start := at
		if at = alnums.end(token, at); !isShortWord(token[start:at]) {
			length, cost = length+at-start, cost+costAsName(token[start:at])
		}
	}
	return length >= 10 && cost >= 8+length*9/2
}

// isShortWord is true of the abbreviations and numbers in a name, such as cfg, HTTP and v2, however they are spelt.
func isShortWord(part string) bool {
	return len(part) < 8 && (part == "" || digits.all(part[wordEnd(part, 0):]))
}

// isAnnouncedKey says whether a value that follows a label is long enough, and strange enough, to be a key.
func isAnnouncedKey(value string) bool {
	return len(value) >= 16 && tokenBytes.all(strings.TrimRight(value, "=")) && readsAsNoName(value) && !isAlphabet(value)
}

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

// isScrambled tells a generated password from the variable or the expression that its first sign suggests.
func isScrambled(value string) bool {
	return len(value) >= 10 && len(value) <= 64 && chunkBytes.all(value) && !strings.Contains(value, ".") &&
		uppers.count(value) >= 2 && lowers.count(value) >= 2 && surprise(value) >= 12 && sensesIn(value)&namesSecret == 0
}
