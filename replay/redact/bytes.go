package redact

import "strings"

// class is a set of bytes.
type class [256]bool

const (
	lowerLetters = "abcdefghijklmnopqrstuvwxyz"
	upperLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	decimals     = "0123456789"
	alphanumeric = lowerLetters + upperLetters + decimals
)

var (
	lowers      = classOf(lowerLetters)
	uppers      = classOf(upperLetters)
	digits      = classOf(decimals)
	letters     = classOf(lowerLetters + upperLetters)
	alnums      = classOf(alphanumeric)
	hexDigits   = classOf(decimals + "abcdefABCDEF")
	wordBytes   = classOf(alphanumeric + "_")
	nameBytes   = classOf(alphanumeric + "_-")
	dottedBytes = classOf(alphanumeric + "_-.")
	base64Bytes = classOf(alphanumeric + "+/=")
	blanks      = classOf(" \t")
	quotes      = classOf("\"'`")
)

func classOf(members string) *class {
	var c class
	for i := range len(members) {
		c[members[i]] = true
	}
	return &c
}

// printableBut is the visible ASCII characters, less some.
func printableBut(others string) *class {
	var c class
	for b := byte('!'); b <= '~'; b++ {
		c[b] = strings.IndexByte(others, b) < 0
	}
	return &c
}

// at says whether the byte at i is a member. Outside the text none is.
func (c *class) at(text string, i int) bool { return uint(i) < uint(len(text)) && c[text[i]] }

// end and start find the ends of the run of members around position at.
func (c *class) end(text string, at int) int {
	for at < len(text) && c[text[at]] {
		at++
	}
	return at
}

func (c *class) start(text string, at int) int {
	for at > 0 && c[text[at-1]] {
		at--
	}
	return at
}

func (c *class) all(text string) bool { return c.end(text, 0) == len(text) }

func (c *class) trimRight(text string) string { return text[:c.start(text, len(text))] }

// index finds the first member, or returns -1.
func (c *class) index(text string) int {
	for i := range len(text) {
		if c[text[i]] {
			return i
		}
	}
	return -1
}

func (c *class) count(text string) (n int) {
	for i := range len(text) {
		if c[text[i]] {
			n++
		}
	}
	return n
}

// byteAt is 0 outside the text.
func byteAt(text string, i int) byte {
	if uint(i) >= uint(len(text)) {
		return 0
	}
	return text[i]
}

// upTo and lastOf bound how far a check reads, which keeps a scan linear.
func upTo(text string, end int) string { return text[:min(len(text), end)] }

func lastOf(text string, n int) string { return text[max(0, len(text)-n):] }

// lineEnd looks no further than limit bytes on.
func lineEnd(text string, at, limit int) int {
	if i := strings.IndexByte(upTo(text[at:], limit), '\n'); i >= 0 {
		return at + i
	}
	return min(len(text), at+limit)
}

// lastIndex looks forwards first, which is many times faster where the word is missing.
func lastIndex(text, word string) int {
	if !strings.Contains(text, word) {
		return -1
	}
	return strings.LastIndex(text, word)
}

// isAnyOf compares ASCII words in any case.
func isAnyOf(word string, list []string) bool {
	for _, other := range list {
		if len(word) == len(other) && strings.EqualFold(word, other) {
			return true
		}
	}
	return false
}

// prefixList is for a list that is long, or asked about for every token. Most texts are ruled out by their first two bytes.
type prefixList struct {
	first, second class
	prefixes      []string
}

func prefixesOf(prefixes ...string) *prefixList {
	p := &prefixList{prefixes: prefixes}
	for _, prefix := range p.prefixes {
		p.first[prefix[0]], p.second[prefix[1]] = true, true
	}
	return p
}

func (p *prefixList) starts(text string) bool {
	return p.first.at(text, 0) && p.second.at(text, 1) && hasAnyPrefix(text, p.prefixes...)
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(text) >= len(prefix) && text[0] == prefix[0] && text[:len(prefix)] == prefix {
			return true
		}
	}
	return false
}
