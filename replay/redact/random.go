package redact

import "strings"

// looksRandom says whether a token is likelier generated than written, where nothing else says that it is a secret.
func (t *tally) looksRandom() bool {
	if t.alnums() < shortestRandom || t.digits == 0 && !t.isMixedCase() || isHex(t.text) {
		return false
	}
	if len(t.text) > 128 {
		t = tallyOf(t.text[:128])
	}
	switch length := t.alnums(); {
	case t.isMixedCase() && t.digits > 0:
		return length >= shortestRandom && t.surprise() >= 4+length/3 && !isAlphabet(t.text)
	case t.isMixedCase():
		return length >= 14 && t.surprise() >= 10+length/2 && !isAlphabet(t.text)
	default:
		return length >= 20 && t.digits > 0 && t.surprise() >= 10+length/2 && !isAlphabet(t.text)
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
	if byteAt(token, 0) == '0' && byteAt(token, 1)|' ' == 'x' {
		token = token[2:]
	}
	return hexOrDash.all(token)
}

// isScrambled tells a generated password from the variable or the expression that its first sign suggests.
func (t *tally) isScrambled() bool {
	return len(t.text) >= 10 && len(t.text) <= 64 && t.uppers >= 2 && t.lowers >= 2 && !t.has(".") && chunkBytes.all(t.text) &&
		t.surprise() >= 12 && sensesIn(t.text)&namesSecret == 0
}
