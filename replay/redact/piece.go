package redact

import "strings"

var sentenceMarks = classOf(".?*")

// takePiece hides a piece of text if it looks enough like what the name would label.
func (s *scanner) takePiece(n name, start, end int, announced bool) bool {
	text := s.text
	if end-start < 7 || start < s.valueEnd && end > n.end {
		return false
	}
	start = sentenceMarks.end(text[:end], start)
	end = max(start, sentenceMarks.start(text, end))
	if end-start < 7 || byteAt(text, end) == '(' {
		return false
	}
	t := s.tallyOf(text[start:end])
	if end-start < 16 && t.isLower() || t.isURLEncoded() {
		return false
	}
	if (text[start] == '-' || strings.HasPrefix(t.text, "//")) && (!isRightAfter(text, n, start) || !t.isScrambled()) {
		return false
	}
	if t.has("/") {
		start, end = withoutUser(text, start, end)
		t = s.tallyOf(text[start:end])
	}
	piece, g := t.text, t.grade()
	isKey := announced && len(piece) >= 16 && g != standIn && g != hexadecimal && n.isFirm() && isRightAfter(text, n, start) &&
		isAnnouncedKey(piece) && sensesIn(piece)&namesSecret == 0
	inQuotes := quotes.at(text, start-1) && quotes.at(text, end)
	switch {
	case !isKey && !suitsName(text, n, t, start, announced),
		!inQuotes && !t.isAlnum() && isCode(piece), t.has(".") && isFileName(piece), labelledAsID(text, start),
		!isKey && g == random && s.isPublicData(start, end):
		return false
	}
	kind := n.kind()
	if n.sense&namesSecret == 0 {
		kind = likelyKind
	}
	s.add(kind, start, end)
	s.takeSiblings(kind, start, end)
	return true
}

// withoutUser narrows user/password@host to its middle.
func withoutUser(text string, start, end int) (int, int) {
	user, rest, _ := strings.Cut(text[start:end], "/")
	if !wordBytes.all(user) || surprise(user) >= 4 || strings.Contains(rest, "/") {
		return start, end
	}
	start += len(user) + 1
	if at := strings.LastIndexByte(rest, '@'); at > 6 {
		end = start + at
	}
	return start, end
}

// suitsName weighs how a piece looks against what the name near it says.
func suitsName(text string, n name, t *tally, start int, announced bool) bool {
	piece := t.text
	switch t.grade() {
	case numbered:
		return n.isPassword() && announced && t.isAlnum() && lowers.all(piece[:len(piece)-1]) && !isHex(piece)
	case hexadecimal:
		return announced && n.sense&namesSecret != 0 && (n.sense&ambiguous == 0 || !quotes.at(text, n.end))
	case passwordLike:
		// In "ana / …" it comes second to a user's name.
		afterSlash := strings.HasSuffix(text[:start], " / ") || strings.HasSuffix(text[:start], " / `")
		isSecond := afterSlash && t.isAlnum() && t.digits > 0
		return (isSecond || t.isChosen(n)) && (!t.isAlnum() || t.surprise() >= 16 || !followsPlaceOrUser(text, start, n))
	case random:
		return t.hasRandomPart() && !isID(text, start, start+len(piece))
	default:
		return false
	}
}

// followsPlaceOrUser says whether the word before a piece makes it the name of a host or an account.
func followsPlaceOrUser(text string, start int, n name) bool {
	before := lastOf(text[:start], 24)
	word := wordBefore(before, labelGap.start(before, len(before)))
	return isAnyOf(word, placeWords) || n.sense&namesPassword == 0 && isAnyOf(word, otherPlaceWords)
}

// otherPlaceWords also lead to a password.
var placeWords, otherPlaceWords = strings.Fields("user username for from at in"), strings.Fields("on as to into")

// isURLEncoded says whether a piece is better judged once it is decoded.
func (t *tally) isURLEncoded() bool {
	for rest := t.text; t.has("%"); {
		at := strings.IndexByte(rest, '%')
		if at < 0 {
			break
		}
		if rest = rest[at+1:]; hasAnyPrefix(rest, "20", "2F", "3D") {
			return true
		}
	}
	return false
}

// isChosen tells a password from the names with digits that also stand near a label.
func (t *tally) isChosen(n name) bool {
	switch {
	case t.signs > 0:
		return !t.isNotation() || n.isPassword() && t.isScrambled()
	case !t.isAlnum():
		return n.isPassword() && !t.has("/.") && t.uppers > 0
	case t.digits == 0 || t.lowers == 0:
		return false
	}
	piece := t.text
	number := len(piece) - digits.start(piece, len(piece))
	wordAndNumber := number == t.digits && (t.uppers <= 1 || number > 3 && !endsInSize(piece))
	return wordAndNumber && (n.isFirm() || number >= 3 && !isHex(piece)) || t.surprise() >= 6
}

var gapMarks = classOf(" :`\"'")

// isRightAfter says whether only a verb or a scheme, such as "is" or "Bearer", lies between a name and a piece.
func isRightAfter(text string, n name, start int) bool {
	gap := text[min(n.end, start):start]
	between := gapMarks.trimRight(gap[gapMarks.end(gap, 0):])
	return blanks.index(gap) >= 0 && (between == "" || senseOf(between)&(copula|scheme) != 0)
}
