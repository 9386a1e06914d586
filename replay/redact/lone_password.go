package redact

import (
	"slices"
	"strings"
)

// takeLonePassword hides a word that has capitals, digits and signs as passwords must, and that no notation explains.
func (s *scanner) takeLonePassword(start, end int) bool {
	if end-start > 40 {
		return false
	}
	start = sentenceMarks.end(s.text[:end], start)
	chunk := sentenceMarks.trimRight(s.text[start:end])
	if len(chunk) < 8 || passwordSigns.index(chunk) < 0 || uppers.index(chunk) < 0 || digits.index(chunk) < 0 || lowers.count(chunk) < 2 {
		return false
	}
	next := byteAt(s.text, end)
	inCode := next == '(' || next == '=' || next == '[' || byteAt(s.text, start-1) == '\\' || strings.Contains(chunk, "0-9")
	if inCode || isNotation(chunk) || isStandIn(chunk) {
		return false
	}
	// A name with one digit that ends a sentence, as in "Try OAuth2!", is not enough.
	name := strings.TrimRight(chunk, "!")
	if wordBytes.all(name) && (digits.count(name) < 2 && digits.at(name, len(name)-1) || endsInSize(name)) {
		return false
	}
	s.add(likelyKind, start, start+len(chunk))
	return true
}

// isNotation knows the other uses of a password's signs: addresses, versions, references, escapes and operators.
func isNotation(chunk string) bool {
	sign := firmSigns.index(chunk)
	switch {
	case sign < 0:
		return isArithmetic(chunk)
	case strings.ContainsAny(chunk, "/.") && surprise(chunk) < 12 || isAddress(chunk) || strings.Contains(chunk, "&&"):
		return true
	}
	before, after := chunk[:sign], chunk[sign+1:]
	switch {
	case sign == 0 && nameBytes.all(after):
		return true
	case chunk[sign] == '!' && (len(after) == 1 && lowers.all(after) || uppers.at(after, 0) && len(after) <= 4 && digits.all(after[1:])):
		return true
	case !nameBytes.all(after):
		return false
	}
	switch chunk[sign] {
	case '#':
		return slices.Contains(referenceWords, strings.ToLower(before)) ||
			digits.count(after) < 3 && digits.count(before) < 2 && surprise(chunk) < 8
	case '@':
		atHost := lowers.all(before) && lowers.at(after, 0) && uppers.count(after) == 0
		atVersion := len(after) < 3 || strings.Contains(before, "-") || hexDigits.all(after) && !digits.all(after)
		return atHost || atVersion
	case '$':
		return after != "" && digits.count(chunk) < 3 && surprise(chunk) < 4
	}
	return false
}

// isArithmetic is true unless operators join a capitalised word to a number, stand last, or stand in something random.
func isArithmetic(chunk string) bool {
	sign := passwordSigns.index(chunk)
	before, after := chunk[:sign], chunk[sign+1:]
	isCapitalised := len(before) > 4 && uppers[before[0]] && uppers.count(before) == 1
	switch {
	case sign == 0 || chunk[sign] == '%' && hexDigits.at(after, 0) && hexDigits.at(after, 1) && !digits.all(after):
		return true
	case strings.ContainsAny(chunk, "+/_.") || strings.Contains(chunk, "0x") || strings.Contains(chunk, "**"):
		return true
	case after == "":
		return false
	case isCapitalised && digits.at(after, 0) && (digits.all(after) || digits.count(before) > 1):
		return len(after) < 3 && digits.count(before) < 2
	}
	return len(chunk) < 12 || passwordSigns.count(chunk) > 3 || surprise(chunk) < 14
}

// firmSigns are the signs in passwords that are no operators.
var firmSigns = classOf("!@#$")

var referenceWords = strings.Fields("issue issues pr bug ticket order build fixes")
