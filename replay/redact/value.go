package redact

import (
	"strings"
	"unicode/utf8"
)

// longestValue bounds a value with a label. The check for random tokens has no such bound.
const longestValue = 2048

// value is a literal, or a run of characters that may be one.
type value struct {
	start, end int
	// next is where the text goes on, after any closing quote.
	next   int
	quoted bool
}

var (
	bareBytes = printableBut("\"'`")
	// plainBytes never end a value.
	plainBytes = printableBut("\"'`<&;,")
	// closers end a sentence, a list or a call more often than they end a password.
	closers    = classOf(".,;:)]}*|\\")
	otherPairs = [...][2]string{{"“", "”"}, {"‘", "’"}, {"«", "»"}, {"「", "」"}, {"„", "“"}}
)

// valueAt reads the value that starts at a position.
func valueAt(text string, at int) value {
	if v, found := literalAt(text, at); found {
		return v
	}
	text = upTo(text, at+longestValue)
	end := plainBytes.end(text, at)
	for end < len(text) && !endsValue(text, end) {
		if b := text[end]; b >= 0xc3 && b <= 0xd3 && end+1 < len(text) {
			end += 2 // an accented, Greek or Cyrillic letter
			continue
		}
		if !bareBytes[text[end]] {
			break
		}
		end = plainBytes.end(text, end+1)
	}
	v := value{start: at, end: max(at, closers.start(text, end)), next: end}
	if v.end < end && text[v.end] == '*' && byteAt(text, v.end+1) != '*' {
		v.end++
	}
	return v
}

// endsValue knows the marks that a password may hold, where they start something else.
func endsValue(text string, at int) bool {
	switch text[at] {
	case '<':
		return byteAt(text, at+1) == '/'
	case '&':
		return startsPair(text, at+1)
	case ';', ',':
		return startsPair(text, at+1) || !bareBytes.at(text, at+1)
	}
	return false
}

// startsPair says whether another name=value starts here, as in a query or a connection string.
func startsPair(text string, at int) bool {
	text = upTo(text, at+32)
	end := wordBytes.end(text, at)
	if byteAt(text, end) == ' ' {
		end = wordBytes.end(text, end+1)
	}
	return end > at && byteAt(text, end) == '='
}

// literalAt reads a string in quotes, with a prefix such as Python's b or SQL's N.
func literalAt(text string, at int) (value, bool) {
	if quotes.at(text, at+1) && strings.IndexByte("bBrRuNLE@", text[at]) >= 0 {
		at++
	}
	var opening, closing string
	if quotes.at(text, at) {
		opening, closing = text[at:at+1], text[at:at+1]
	} else if byteAt(text, at) >= utf8.RuneSelf {
		for _, pair := range otherPairs {
			if strings.HasPrefix(text[at:], pair[0]) {
				opening, closing = pair[0], pair[1]
			}
		}
	}
	if opening == "" {
		return value{}, false
	}
	start := at + len(opening)
	length := strings.Index(upTo(text[start:], longestValue), closing)
	if length < 0 || strings.Contains(text[start:start+length], "\n") {
		return value{}, false
	}
	return value{start: start, end: start + length, next: start + length + len(closing), quoted: true}, true
}

var sigils, openers = classOf("&*!:@$"), classOf("([{<")

// isCode says whether text with no quotes is a call, an index, a member or a type.
func isCode(text string) bool {
	text = text[sigils.end(text, 0):]
	end := wordBytes.end(text, 0)
	if end == 0 {
		return !alnums.at(text, 1) || openers.index(text) >= 0
	}
	rest := text[end:]
	if rest == "" || digits[text[0]] || digits.count(text[:end]) > 2 && !endsInSize(text[:end]) {
		return false
	}
	if len(rest) > 1 && rest[0] == '.' {
		return !digits[rest[1]] && isMember(rest)
	}
	return rest == "?" || openers[rest[0]] || codeOperators.starts(rest)
}

var codeOperators = prefixesOf("::", "->", "?.", "!(")

// isMember says whether what follows a dot is a method or a field, and no part of a key.
func isMember(rest string) bool {
	end := dottedBytes.end(rest, 0)
	return byteAt(rest, end) == '(' || digits.count(rest) < 3 || surprise(upTo(rest, end)) < 0
}

// isMessage tells a caption or an error from a pass phrase.
func isMessage(text string) bool {
	if text[0] == ' ' || strings.IndexByte(" :.?", text[len(text)-1]) >= 0 {
		return true
	}
	senses := sensesIn(text)
	if uppers[text[0]] && senses&(namesSecret|filler) != 0 {
		return true
	}
	return senses&namesSecret != 0 && senses&filler != 0 || senses&namesPassword != 0 && senses&notValue != 0
}

// endsLine says whether only a comment or a closing mark follows.
func endsLine(text string, at int) bool {
	next := blanks.end(upTo(text, at+80), at)
	b := byteAt(text, next)
	return b == 0 || b == '\n' || b == '\r' || b == '<' || b == '|' || b == '#' && next > at || quotes[b] && next == at
}

// withInnerQuotes extends a literal over a quote that was escaped before the text was decoded.
func withInnerQuotes(text string, v value) value {
	if !v.quoted || v.end == v.start || !quotes[text[v.end]] {
		return v
	}
	for range 3 {
		end := chunkBytes.end(upTo(text, v.next+64), v.next)
		if end == v.next || byteAt(text, end) != text[v.end] || hasAnyPrefix(text[v.next:], "+", ".") {
			break
		}
		v.end, v.next = end, end+1
	}
	return v
}
