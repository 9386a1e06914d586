package redact

import (
	"strings"
	"unicode/utf8"
)

// name is an identifier or a word that holds a label, as DB_PASSWORD does.
type name struct {
	start, end int
	sense      sense
	// flag says that it starts with a dash, and constant that it is in capitals.
	flag, constant bool
}

// isPassword says that the name can mean nothing else.
func (n name) isPassword() bool { return n.sense&(namesPassword|ambiguous) == namesPassword }

// isFirm says that it surely names a secret.
func (n name) isFirm() bool { return n.sense&namesSecret != 0 && n.sense&ambiguous == 0 }

func (n name) kind() kind {
	if n.sense&namesPassword != 0 {
		return passwordKind
	}
	return tokenKind
}

// leads finds all that findLabelled follows: labels, the other endings that labelSense knows, a call, -u and whatever is not ASCII.
var leads = sieveOf(namesSecret|namesService|signsIn|startsCommand|namesCode, "by", "passe", "phrase", "(", "-u", "\x80")

// secretStores follow the name in a command that reads a secret on its standard input.
var secretStores = prefixesOf(" put ", " set ", " create ")

// findLabelled finds values by the words before them.
func (s *scanner) findLabelled() {
	text := s.text
	for at, lead := 0, -1; at < len(text) && !s.stopsAt(at); {
		if at > lead && text[at] < utf8.RuneSelf {
			lead = leads.next(text, at)
			at += uppers.start(text[at:], lowers.start(text[at:], lead-at))
		}
		start := at
		var found sense
		switch b := byteAt(text, at); {
		case letters[b]:
			at = wordEnd(text, at)
			found = labelSense(text, start, at, senseOfLetters(text[start:at]))
			if byteAt(text, at) == '(' && s.takeFromKnownCall(at) {
				found &^= signsIn | namesToken
			}
			s.afterOtherWord(start, at, found)
		case b >= utf8.RuneSelf:
			at, found = foreignLabel(text, at)
			start = letters.start(text, start)
		default:
			at++
		}
		if found&namesService != 0 {
			found = namesToken | ambiguous
		}
		if found&signsIn != 0 {
			s.afterSignIn(start, at)
		}
		if found&namesSecret != 0 && start >= max(s.valueEnd, s.nameEnd) {
			n, isLabel := nameAround(text, start, at, found)
			if strings.HasSuffix(text[:n.end], "-stdin") || secretStores.starts(text[n.end:]) {
				s.takePiped(n)
			}
			if at = max(at, n.end); isLabel {
				s.afterLabel(n)
			}
		}
	}
}

// afterOtherWord follows the words that lead to a secret without being a label.
func (s *scanner) afterOtherWord(start, end int, found sense) {
	switch text := s.text; {
	case found&startsCommand != 0:
		s.takeFromKnownCommand(start, end)
	case end == start+1 && text[start]|' ' == 'u' && (byteAt(text, start-1) == '-' || byteAt(text, start-1) == '/'):
		s.takeAfterUserFlag(end)
	case found&namesCode != 0 && isAnyOf(wordBefore(text, start), codeKinds):
		s.takeCode(end)
	}
}

// labelSense takes a word's sense in the vocabulary. It also knows the labels that are written as one word,
// such as PGPASSWORD, or as several. Their endings must be among the leads.
func labelSense(text string, start, end int, listed sense) sense {
	word := text[start:end]
	if len(word) < 2 {
		return 0
	}
	if (word == "BY" || word == "by") && isIdentifiedBy(lastOf(text[:start], 96)) {
		return namesPassword
	}
	if word == "PIN" || word == "SSHPASS" {
		return namesPassword // in lower case they are a verb and a command
	}
	if listed != 0 || len(word) < 4 {
		return listed
	}
	endsIn := func(suffix string) bool {
		return word[len(word)-2]|' ' == suffix[len(suffix)-2] && strings.EqualFold(lastOf(word, len(suffix)), suffix)
	}
	switch word[len(word)-1] | ' ' {
	case 'd', 't':
		if endsIn("password") || endsIn("passwd") || endsIn("pwd") || endsIn("secret") ||
			endsIn("passwort") || endsIn("kennwort") || endsIn("wachtwoord") {
			return namesPassword
		}
	case 'n':
		if endsIn("token") {
			return namesToken
		}
	case 's', 'w':
		if endsIn("pw") || endsIn("pass") {
			return namesPassword
		}
	case 'y', 'h':
		if endsIn("key") && senseOf(word[:len(word)-3])&qualifier != 0 || endsIn("auth") && senseOf(word[:len(word)-4])&qualifier != 0 {
			return namesToken
		}
	case 'e':
		before := wordBefore(text, start)
		if endsIn("passe") && strings.EqualFold(before, "de") || endsIn("phrase") && (before == "seed" || senseOf(before)&qualifier != 0) {
			return namesPassword
		}
	}
	return 0
}

// isIdentifiedBy says whether text leads up to the BY of SQL's IDENTIFIED BY.
func isIdentifiedBy(text string) bool {
	return strings.Contains(lastOf(text, 48), "IDENTIFIED ") ||
		strings.Contains(lastOf(text, 48), "identified ") && (strings.Contains(text, "user ") || strings.Contains(text, "grant "))
}

// nameAround reads the whole name that a label is part of. The last label in it decides its sense.
func nameAround(text string, start, end int, found sense) (n name, isLabel bool) {
	const reach = 64
	from := max(0, start-reach)
	n = name{start: from + nameBytes.start(text[from:], start-from), end: nameBytes.end(upTo(text, end+reach), end)}
	before := senseOf(wordBefore(text, start))
	described, followed, previous := false, false, found
	for word, rest := firstWord(text[end:n.end]); word != ""; word, rest = firstWord(rest) {
		listed := senseOfLetters(word)
		switch next := labelSense(word, 0, len(word), listed); {
		case next&namesSecret != 0 && next&ambiguous == 0:
			found, before, described, followed = next, previous, false, false
		case next&namesSecret != 0 && previous&qualifier != 0 && found&ambiguous != 0:
			found, described, followed = next&^ambiguous, false, false
		case next&namesSecret != 0:
			// SECRET_KEY and password_salt keep their first sense.
			described, followed = false, false
		default:
			described, followed = described || next&aboutLabel != 0, true
		}
		previous = listed
	}
	whole, word := text[n.start:n.end], text[start:end]
	n.sense, n.flag, n.constant = found, whole[0] == '-', !lowers.at(text, end-1) && lowers.index(whole) < 0 && uppers.index(whole) >= 0
	switch {
	case before&qualifier != 0, found&namesPassword != 0 && n.start < start && n.constant && word != "PIN":
		n.sense &^= ambiguous
	case followed && !n.constant, word == "PIN" && n.end-n.start > len(word):
		n.sense |= ambiguous
	}
	if byteAt(text, n.start-1) == ':' && digits.at(text, n.start-2) && byteAt(text, n.end) == ':' {
		return n, false // a part of an ARN
	}
	// In a sentence, "the wrong password" may still have its value beside it.
	return n, !described && (before&harmless == 0 || n.start == start && found&namesPassword != 0)
}
