package redact

import "strings"

// accepts weighs how a value looks against how firmly it is tied to its name.
func (s *scanner) accepts(n name, v value, g grade, how link) bool {
	content := s.text[v.start:v.end]
	switch {
	case n.sense&ambiguous != 0 && n.sense&namesPassword == 0:
		return s.acceptsAsKey(n, content, g, how)
	case g >= hexadecimal:
		return true
	case n.sense&ambiguous != 0 && (how < assigned && !n.flag || n.constant && how != glued):
		return false // PASS: TestName
	case numberBytes.all(content):
		return digits.all(content) && len(content) >= 4 && n.sense&namesPassword != 0 && (how >= assigned || v.quoted || n.flag)
	case isReference(n, v, content, how):
		return false
	case n.sense&namesPassword == 0:
		// In a parser a token is a plain word, and no secret.
		specific := n.constant || n.end-n.start > len("token")
		firm := v.quoted && how >= assigned || how == glued && n.constant
		return len(content) >= 8 && (specific && firm || g == numbered && digits.count(content) > 1 && (how >= assigned || n.flag))
	case v.quoted:
		return s.acceptsLiteral(n, v, g, how)
	}
	return s.acceptsBare(n, v, g, how)
}

// acceptsAsKey judges the value of a name such as "key", which most often names an entry in a map.
func (s *scanner) acceptsAsKey(n name, content string, g grade, how link) bool {
	before := byteAt(s.text, n.start-1)
	firm := n.constant || n.flag || before == '?' || before == '&'
	prefixed := how >= assigned && !strings.EqualFold(s.text[n.start:n.end], "key")
	switch g {
	case random:
		return firm || hasRandomPart(content) || prefixed && strings.ContainsAny(content, ".:")
	case hexadecimal:
		return firm || prefixed || how >= assigned && !quotes[before]
	case passwordLike:
		return how >= assigned && (firm || passwordSigns.count(content) > 0 || prefixed && len(content) >= 14 && surprise(content) >= 8)
	default:
		return false
	}
}

func (s *scanner) acceptsLiteral(n name, v value, g grade, how link) bool {
	switch {
	case how == spaced:
		return s.text[v.start-1] != '`' || g == numbered
	case how == listed && s.text[n.end] == '(':
		// setPassword("…") gives one, and getpass("…") or secret("…") asks for one.
		return sensesIn(s.text[n.start:n.end])&qualifier != 0 || hasAnyPrefix(s.text[n.start:n.end], "set", "Set", "with", "With", "password")
	case how == listed && quotes.at(s.text, n.end):
		// It is a pair of arguments, and not two names in a list.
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
			isDirective(text, n) && endsLine(text, v.next) && v.next == v.end && !isPredicate(content)
	case listed:
		return g == numbered && endsLine(text, v.next)
	case glued:
		return n.constant || g == numbered || next == ',' && alnums.at(text, v.end+1) || next != ',' && next != ')' && (next != '<' || !uppers[content[0]] || n.sense&ambiguous == 0)
	default:
		ends := endsLine(text, phraseEnd(text, v.end)) || next == '.' && endsLine(text, v.end+1) && !isPredicate(content)
		// In YAML's braces, where a variable of a program would seldom be one long word.
		ends = ends || (next == ',' || next == '}') && len(content) > 6 && lowers.all(content) && !isPredicate(content) && !endsLine(text, v.end+1)
		return ends && (n.constant || !strings.HasSuffix(content, "ed")) || g == numbered && alnums.all(content) && len(content) > 6
	}
}

// isReference says whether a value is the name of a variable, a field or a type.
func isReference(n name, v value, content string, how link) bool {
	senses := sensesIn(content)
	switch {
	case lowers.count(content) == 0 && digits.count(content) == 0 && (strings.Contains(content, "_") || senses&namesSecret != 0):
		return true
	case v.quoted:
		if _, found := foreignLabel(content, letters.end(content, 0)); found != 0 {
			return true
		}
		// "password": "Password" is a caption, and PASSWORD = "password" a field's name.
		return senses&namesSecret != 0 && (letters.all(content) && wordEnd(content, 0) == len(content) || senses&(aboutLabel|filler) != 0)
	case how == glued && n.constant:
		return isCode(content) && (strings.ContainsAny(content, "([") || senses&(namesSecret|notValue) != 0)
	case n.constant && lowers.all(content):
		return false
	}
	return senses&namesSecret != 0 && digits.count(content) == 0 || isCode(content) && (how != glued || senses != 0) ||
		how != glued && digits.count(content) == 0 && (strings.Contains(content, "_") || senses&notValue != 0)
}

// isDirective says whether a name starts a line of configuration, as in "requirepass …", and no sentence.
func isDirective(text string, n name) bool {
	before := strings.TrimRight(lastOf(text[:n.start], 40), " \t")
	first := before == "" || strings.HasSuffix(before, "\n")
	return first && lowers[text[n.start]] || n.constant && (first || strings.HasSuffix(before, "ENV") || strings.HasSuffix(before, "setenv"))
}

// isPredicate says whether a word is likelier to describe a password than to be one.
func isPredicate(word string) bool {
	if senseOf(word) != 0 {
		return true
	}
	for _, ending := range [...]string{"ed", "ing", "ly", "able", "ible", "ive", "tion", "less", "ous", "ent", "ant"} {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return false
}

// phraseEnd extends a value over a pass phrase, or an app password in groups, that fills the rest of its line.
func phraseEnd(text string, end int) int {
	at, words := end, 0
	for ; byteAt(text, at) == ' ' && lowers.at(text, at+1) && words < 24; words++ {
		next := lowers.end(upTo(text, at+16), at+1)
		if senseOf(text[at+1:next])&(filler|notValue|copula) != 0 {
			return end
		}
		at = next
	}
	if words < 3 || !endsLine(text, at) {
		return end
	}
	return at
}
