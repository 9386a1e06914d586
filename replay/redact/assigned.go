package redact

import "strings"

// afterLabel looks for the value of a name: assigned to it, in its column, or failing that near it.
func (s *scanner) afterLabel(n name) {
	s.takeSecondArgument(n)
	at, how := linkAfter(s.text, n)
	if how != unlinked && s.takeAssigned(n, at, how) {
		return
	}
	if n.sense&ambiguous == 0 {
		s.takeColumn(n)
	}
	s.takeSaid(n)
	s.takeNear(n)
}

// takeAssigned hides the value at a position if it can be one, and says whether the search is over.
func (s *scanner) takeAssigned(n name, at int, how link) bool {
	text := s.text
	if end := letters.end(upTo(text, at+longestWord), at); byteAt(text, end) == ' ' || byteAt(text, end) == ':' {
		if senses := senseOf(text[at:end]); senses&scheme != 0 || how == spaced && senses != 0 {
			return false // the value comes after it
		}
	}
	if how >= assigned && s.takeGenerated(n, at) {
		return true
	}
	v := withInnerQuotes(text, valueAt(text, unwrapped(text, at)))
	content := text[v.start:v.end]
	if len(content) > 64 {
		s.nameEnd = v.start + len(content) - 32 // or each label inside it would read it again
	}
	if len(content) < 3 {
		return false
	}
	t := s.tallyOf(content)
	looksLikeCode := !v.quoted && (content[0] == '-' || how != glued && isCode(text[v.start:v.next]))
	if looksLikeCode && !t.isScrambled() && !isKeyArgument(n, content) {
		return false
	}
	senses := senseOf(content)
	if !v.quoted && how >= assigned && n.isPassword() && t.isLower() && senses&filler == 0 {
		if end := phraseEnd(text, v.end); end > v.end {
			s.add(passwordKind, v.start, end)
			return true
		}
	}
	if senses&notValue != 0 {
		return how >= assigned && endsLine(text, v.end) || strings.HasPrefix(text[v.end:], ",") && quotes.at(text, n.end)
	}
	g := t.grade()
	if isDollarWord(content) && (how == glued && n.constant && !v.quoted || text[v.start-1] == '\'') {
		g = numbered
	}
	if g != standIn && g != hexadecimal && g != random && (n.sense&ambiguous == 0 || n.constant && how == glued) &&
		(how >= assigned || n.flag) && (isAnnouncedKey(content) || isKeyArgument(n, content)) && sensesIn(content)&namesSecret == 0 {
		g = random
	}
	switch {
	case how == listed && !v.quoted && text[blanks.start(text, v.start)-1] != '|':
		return false
	case g == standIn:
		return how >= assigned
	case v.quoted && t.has(" "):
		describesToken := n.sense&namesPassword == 0 && (how < assigned || sensesIn(content)&namesToken != 0)
		if n.sense&ambiguous != 0 && !isAppPassword(content) || describesToken || isMessage(content) {
			return false
		}
	case n.sense&namesPassword == 0 && t.has("=") && strings.Contains(strings.TrimRight(content, "="), "=") && g < random,
		n.sense&ambiguous != 0 && startsPair(content, 0):
		return false // a cookie, whose own value is judged
	case !s.accepts(n, v, t, g, how):
		return false
	}
	s.add(n.kind(), v.start, v.end)
	s.valueEnd = v.end
	return true
}

var phraseEnds = classOf(".,;")

// takeGenerated hides a generated password up to the next space, although it holds brackets and commas as code does.
func (s *scanner) takeGenerated(n name, at int) bool {
	if n.sense&namesPassword == 0 {
		return false
	}
	end := bareBytes.end(upTo(s.text, at+48), at)
	run := phraseEnds.trimRight(s.text[at:end])
	if len(run) < 10 || bareBytes.at(s.text, end) || !alnums[run[0]] || chunkBytes.all(run) {
		return false
	}
	if t := s.tallyOf(run); t.uppers < 2 || t.lowers < 2 || t.has("=/") || t.surprise() < 4+len(run)/2 || sensesIn(run)&namesSecret != 0 {
		return false
	}
	// A bracket that closes at the very end was opened before the label.
	if last := run[len(run)-1]; last == ')' && !strings.Contains(run, "(") {
		run = run[:len(run)-1]
	}
	s.add(passwordKind, at, at+len(run))
	s.valueEnd = at + len(run)
	return true
}

// isKeyArgument lets a flag's value hold a dot, which elsewhere would make it code.
func isKeyArgument(n name, value string) bool {
	return n.flag && !isFileName(value) && isAnnouncedKey(strings.Replace(value, ".", "-", 1))
}

// isDollarWord is true of $uperSecret, since the variables of a shell are in one case.
func isDollarWord(value string) bool {
	return value[0] == '$' && lowers[value[1]] && alnums.all(value[1:]) && uppers.count(value) > 0
}

var wrappers = []string{
	"[]byte(", "Buffer.from(", "String::from(", "Some(", "SecretStr(", "<![CDATA[", "<<", "Field(default=", "Field(",
	"MD5(", "md5(", "SHA1(", "SHA2(", "crypt(", "PASSWORD(",
}

// wrapperMarks follow the name that a wrapper starts with.
var wrapperMarks = classOf("[(<.:*")

// unwrapped passes over what holds a literal, as in []byte("…") and **…**.
func unwrapped(text string, at int) int {
	if !wrapperMarks.at(text, alnums.end(upTo(text, at+longestWord), at)) {
		return at
	}
	for _, wrapper := range wrappers {
		if byteAt(text, at) == wrapper[0] && strings.HasPrefix(text[at:], wrapper) {
			return at + len(wrapper)
		}
	}
	if strings.HasPrefix(text[at:], "**") && alnums.at(text, at+2) {
		return at + 2
	}
	return at
}
