package redact

import "strings"

// takeLonePassword hides a word that has capitals, digits and signs as passwords must, and that no notation explains.
func (s *scanner) takeLonePassword(start, end int) bool {
	if end-start > 40 {
		return false
	}
	start = sentenceMarks.end(s.text[:end], start)
	chunk := sentenceMarks.trimRight(s.text[start:end])
	if len(chunk) < 8 {
		return false
	}
	t := s.tallyOf(chunk)
	if t.signs == 0 || t.uppers == 0 || t.digits == 0 || t.lowers < 2 {
		return false
	}
	next := byteAt(s.text, end)
	inCode := next == '(' || next == '=' || next == '[' || byteAt(s.text, start-1) == '\\' || t.has("-") && strings.Contains(chunk, "0-9")
	if inCode || t.isNotation() || t.isStandIn() {
		return false
	}
	// A name with one digit that ends a sentence, as in "Try OAuth2!", is not enough.
	name := strings.TrimRight(chunk, "!")
	if wordBytes.all(name) && (t.digits < 2 && digits.at(name, len(name)-1) || endsInSize(name)) {
		return false
	}
	if !s.isFound(start, start+len(chunk)) {
		s.add(likelyKind, start, start+len(chunk))
	}
	return true
}

// isNotation knows the other uses of a password's signs: addresses, versions, references, escapes and operators.
func (t *tally) isNotation() bool {
	chunk := t.text
	sign := firmSigns.index(chunk)
	switch {
	case sign < 0:
		return t.isArithmetic()
	case t.has("/.") && t.surprise() < 12 || t.isAddress() || t.has("&") && strings.Contains(chunk, "&&"):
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
		return isAnyOf(before, referenceWords) ||
			digits.count(after) < 3 && digits.count(before) < 2 && t.surprise() < 8
	case '@':
		atHost := lowers.all(before) && lowers.at(after, 0) && uppers.count(after) == 0
		atVersion := len(after) < 3 || strings.Contains(before, "-") || hexDigits.all(after) && !digits.all(after)
		return atHost || atVersion
	case '$':
		return after != "" && t.digits < 3 && t.surprise() < 4
	}
	return false
}

// isArithmetic is true unless operators join a capitalised word to a number, stand last, or stand in something random.
func (t *tally) isArithmetic() bool {
	chunk := t.text
	sign := passwordSigns.index(chunk)
	before, after := chunk[:sign], chunk[sign+1:]
	isCapitalised := len(before) > 4 && uppers[before[0]] && uppers.count(before) == 1
	switch {
	case sign == 0 || chunk[sign] == '%' && hexDigits.at(after, 0) && hexDigits.at(after, 1) && !digits.all(after):
		return true
	case t.has("+/_.") || strings.Contains(chunk, "0x") || strings.Contains(chunk, "**"):
		return true
	case after == "":
		return false
	case isCapitalised && digits.at(after, 0) && (digits.all(after) || digits.count(before) > 1):
		return len(after) < 3 && digits.count(before) < 2
	}
	return len(chunk) < 12 || t.signs > 3 || t.surprise() < 14
}

// firmSigns are the signs in passwords that are no operators.
var firmSigns = classOf("!@#$")

var referenceWords = strings.Fields("issue issues pr bug ticket order build fixes")
