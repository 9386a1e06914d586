package redact

import "strings"

// codeKinds are the words before "code" that make it one that opens something.
var codeKinds = strings.Fields("recovery backup access activation unlock door license licence emergency")

// takeCode hides a code that is read off and typed in, as "recovery code" also names a part of a program.
func (s *scanner) takeCode(at int) {
	text := upTo(s.text, at+nearBytes)
	for words := 0; words < 7 && at < len(text); at++ {
		start := at
		if at = nameBytes.end(text, at); isTypedCode(text[start:at]) && isAnnounced(text, start) {
			s.add(passwordKind, start, at)
			s.takeSiblings(passwordKind, start, at)
			return
		}
		if at > start {
			words++
		}
	}
}

// isAnnounced says whether a colon, a verb, a label or a line break leads up to a position.
func isAnnounced(text string, at int) bool {
	before := strings.TrimRight(lastOf(text[:at], 32), " `\"'*-")
	last := byteAt(before, len(before)-1)
	return last == ':' || last == '=' || last == '\n' || letters[last] && senseOf(wordBefore(before, len(before)))&(copula|namesCode) != 0
}

// isTypedCode is true of a long number, and of groups of one length that are no words.
func isTypedCode(text string) bool {
	first, _, grouped := strings.Cut(text, "-")
	if !grouped {
		return len(text) >= 6 && digits.all(text)
	}
	for group := range strings.SplitSeq(text, "-") {
		if len(group) != len(first) || len(group) < 4 {
			return false
		}
	}
	return digits.count(text) > 0 || lowers.count(text) == 0
}

var listGap = classOf(" \t\r\n,\"'`")

// takeSiblings hides the rest of a list that starts with a secret: the items that are just as long, and no words.
func (s *scanner) takeSiblings(k kind, start, end int) {
	for length := end - start; length >= 8 && end >= s.listEnd; {
		near := upTo(s.text, end+40)
		start = listGap.end(near, end)
		if hasAnyPrefix(near[start:], "- ", "* ") {
			start = listGap.end(near, start+1)
		}
		end = nameBytes.end(upTo(s.text, start+length+1), start)
		if item := s.text[start:end]; len(item) != length || !isTypedCode(item) && gradeOf(item) != hexadecimal {
			return
		}
		s.add(k, start, end)
		s.listEnd = end
	}
}
