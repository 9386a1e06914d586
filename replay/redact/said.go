package redact

import "strings"

var (
	// spokenBytes make up the words of most languages.
	spokenBytes = classOf(alphanumeric + "_-." + everyByte[0x80:])
	// ownerWords go on to say what a password is for.
	ownerWords = prefixesOf(
		" for ", " of ", " on ", " to ", " für ", " vom ", " van ", " voor ", " de ", " du ", " del ", " do ", " da ", " para ",
	)
)

// takeSaid hides a plain word that a sentence gives as the password: "the password for the box is swordfish."
func (s *scanner) takeSaid(n name) {
	text := upTo(s.text, n.end+nearBytes)
	if n.sense&namesPassword == 0 || n.end < s.saidEnd {
		return
	}
	// A secret may also be simplicity.
	at, firm := n.end, n.sense&ambiguous == 0 && !strings.EqualFold(s.text[n.start:n.end], "secret")
	for words := 0; words < 6 && byteAt(text, at) == ' '; words++ {
		end := spokenBytes.end(text, at+1)
		if byteAt(text, end) == '(' {
			end += strings.IndexByte(text[end:], ')') + 1
		}
		word := text[at+1 : end]
		at, s.saidEnd = end, end
		if senseOf(word)&copula == 0 && byteAt(text, end) != ':' {
			continue
		}
		if byteAt(text, at) == ':' {
			at++
		}
		v := valueAt(s.text, blanks.end(text, at))
		t := s.tallyOf(s.text[v.start:v.end])
		if len(t.text) < 4 || !firm && t.digits <= 3 && (!v.quoted || n.sense&ambiguous != 0) || t.grade() == standIn {
			continue
		}
		if isSaid(s.text, v, t, word, words, ownerWords.starts(text[n.end:])) {
			if !v.quoted {
				v.end = phraseEnd(s.text, v.end)
			}
			s.add(passwordKind, v.start, v.end)
			s.valueEnd = v.end
			return
		}
	}
}

// isSaid judges what follows a verb that came some words after the label.
func isSaid(text string, v value, t *tally, verb string, words int, namesOwner bool) bool {
	content := t.text
	speaksOfLabel := words == 0 && verb != "as" || verb == "is" && namesOwner
	switch {
	case speaksOfLabel && t.signs > 0 && chunkBytes.all(content) && (t.isScrambled() || t.looksLikePassword()):
		return true
	case namesOwner && senseOf(verb)&copula != 0 && verb != "to" && verb != "as" && t.isAlnum() && t.looksLikePassword():
		return true
	case namesOwner && words == 1 && senseOf(verb)&copula == 0 && isRareWord(content):
		return endsLine(text, v.end) // a terminal's prompt: "password for ana: …"
	case sensesIn(content)&namesSecret != 0 && t.digits == 0, isCode(content), senseOf(content) != 0:
		return false
	case v.quoted:
		return !isMessage(content) && !strings.Contains(content, "_") && (words < 2 || verb != "to" && verb != "as")
	case digits.all(content):
		return verb != "to" || words == 0
	}
	ends := v.next > v.end || endsLine(text, phraseEnd(text, v.end)) || hasAnyPrefix(text[v.end:], " and ", " for ", " but ", " (")
	if strings.Count(content, "-") >= 2 && nameBytes.all(content) && t.lowers > 8 {
		return ends && words == 0 && sensesIn(content)&(filler|notValue|copula) == 0
	}
	return ends && speaksOfLabel && t.isAlnum() && len(content) >= 6 && !isPredicate(content) && !endsInSize(content)
}
