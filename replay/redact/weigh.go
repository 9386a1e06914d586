package redact

import (
	"strings"
)

// accepts weighs how a value looks against how firmly it is tied to its name.
func (s *scanner) accepts(n name, v value, t *tally, g grade, how link) bool {
	content := t.text
	switch {
	case n.sense&ambiguous != 0 && n.sense&namesPassword == 0:
		return s.acceptsAsKey(n, t, g, how)
	case g >= hexadecimal:
		return true
	case n.sense&ambiguous != 0 && (how < assigned && !n.flag || n.constant && how != glued):
		return false // PASS: TestName
	case numberBytes.all(content):
		return digits.all(content) && len(content) >= 4 && n.sense&namesPassword != 0 && (how >= assigned || v.quoted || n.flag)
	case n.sense&namesPassword == 0:
		return s.acceptsAsToken(n, v, t, g, how) && !isReference(n, v, t, how)
	case v.quoted:
		return s.acceptsLiteral(n, v, g, how) && !isReference(n, v, t, how)
	}
	return s.acceptsBare(n, v, g, how) && !isReference(n, v, t, how)
}

// acceptsAsToken is wary, since in a parser a token is a plain word, and no secret.
func (s *scanner) acceptsAsToken(n name, v value, t *tally, g grade, how link) bool {
	specific := n.constant || n.end-n.start > len("token")
	firm := how >= assigned && (v.quoted || n.constant && (how == glued || endsLine(s.text, v.end)))
	return len(t.text) >= 8 && (specific && firm || g == numbered && t.digits > 1 && (how >= assigned || n.flag))
}

// acceptsAsKey judges the value of a name such as "key", which most often names an entry in a map.
func (s *scanner) acceptsAsKey(n name, t *tally, g grade, how link) bool {
	content, before := t.text, byteAt(s.text, n.start-1)
	firm := n.constant || n.flag || before == '?' || before == '&'
	prefixed := how >= assigned && !strings.EqualFold(s.text[n.start:n.end], "key")
	if n.constant && how == glued && strings.HasSuffix(s.text[:n.end], "_AUTH") {
		return len(content) >= 8 && !isPredicate(content) && !isCode(content)
	}
	switch g {
	case random:
		return firm || t.hasRandomPart() || prefixed && t.has(".:")
	case hexadecimal:
		return firm || prefixed || how >= assigned && !quotes[before]
	case passwordLike:
		return how >= assigned && (firm || t.signs > 0 || prefixed && len(content) >= 14 && t.surprise() >= 8)
	default:
		return false
	}
}

func (s *scanner) acceptsLiteral(n name, v value, g grade, how link) bool {
	switch {
	case how == spaced:
		return s.text[v.start-1] != '`' || g == numbered || isRareWord(s.text[v.start:v.end])
	case how == listed && n.flag:
		return s.text[v.start] != '-' && !strings.Contains(s.text[v.start:v.end], " ") && senseOf(s.text[v.start:v.end]) == 0
	case how == listed && s.text[n.end] == '(':
		// setPassword("…") gives one, and getpass("…") or secret("…") asks for one.
		function := s.text[n.start:n.end]
		return sensesIn(function)&qualifier != 0 || hasAnyPrefix(function, "set", "Set", "with", "With", "password")
	case how == listed && quotes.at(s.text, n.end) && byteAt(s.text, n.end+1) != ')':
		// It is a pair of arguments, and not two names in a list.
		if byteAt(s.text, n.start-2) == '(' && letters.at(s.text, n.start-3) && isRareWord(s.text[v.start:v.end]) {
			return true
		}
		return byteAt(s.text, v.next) == ')' && byteAt(s.text, dottedBytes.start(s.text, n.start-1)-2) != ',' &&
			(n.constant || strings.Contains(lastOf(s.text[:n.start], 8), "(")) || g == numbered
	}
	return true
}

// acceptsBare judges words with no quotes after a name for a password.
func (s *scanner) acceptsBare(n name, v value, g grade, how link) bool {
	text, content := s.text, s.text[v.start:v.end]
	next := byteAt(text, v.end)
	switch how {
	case spaced:
		return n.flag && senseOf(content) == 0 && len(content) > 4 && !isPredicate(content) ||
			v.next == v.end && endsLine(text, v.next) && isDirective(text, n) && !isPredicate(content) ||
			isInNetrc(text, n) || !alnums[text[n.end-1]] && isRareWord(content) && endsLine(text, v.end) ||
			(strings.HasSuffix(text[:n.start], "with ") || strings.HasSuffix(text[:n.start], "and ")) && isRareWord(content)
	case listed:
		return (g == numbered || isRareWord(content)) && endsLine(text, v.next)
	case glued:
		isArgument := next == ')' || next == ',' && !alnums.at(text, v.end+1)
		return n.constant || g == numbered || !isArgument
	default:
		ends := endsLine(text, phraseEnd(text, v.end)) || next == '.' && endsLine(text, v.end+1) && !isPredicate(content)
		// In YAML's braces, where a variable of a program would seldom be one long word.
		ends = ends || (next == ',' || next == '}') && isRareWord(content) && (n.constant || !endsLine(text, v.end+1))
		return ends && (n.constant || !strings.HasSuffix(content, "ed")) || g == numbered && alnums.all(content) && len(content) > 6
	}
}

// isReference says whether a value is the name of a variable, a field or a type.
func isReference(n name, v value, t *tally, how link) bool {
	content, senses := t.text, sensesIn(t.text)
	switch {
	case t.lowers == 0 && t.digits == 0 && (t.has("_") || senses&namesSecret != 0):
		return true
	case v.quoted:
		if _, found := foreignLabel(content, letters.end(content, 0)); found != 0 {
			return true
		}
		if n.sense&namesPassword == 0 && senseOf(wordBefore(content, len(content)))&namesToken != 0 && t.surprise() < 0 {
			return true // it names an entry in storage
		}
		// "password": "Password" is a caption, and PASSWORD = "password" a field's name.
		return senses&namesSecret != 0 && (letters.all(content) && wordEnd(content, 0) == len(content) || senses&(aboutLabel|filler) != 0)
	case how == glued && n.constant:
		return isCode(content) && (t.has("([") || senses&(namesSecret|notValue) != 0)
	case n.constant && t.isLower():
		return false
	}
	return senses&namesSecret != 0 && t.digits == 0 || isCode(content) && (how != glued || senses != 0) ||
		how != glued && t.digits == 0 && (t.has("_") || senses&notValue != 0)
}
