package redact

// looksRandom says whether a token is likelier generated than written, where nothing else says that it is a secret.
func looksRandom(token string) bool {
	if len(token) < shortestRandom || isHex(token) || isAlphabet(token) {
		return false
	}
	token = upTo(token, 128)
	length, hasDigit := alnums.count(token), digits.index(token) >= 0
	switch mixedCase := lowers.index(token) >= 0 && uppers.index(token) >= 0; {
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
