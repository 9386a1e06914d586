package redact

import (
	"slices"
	"strings"
)

var sentenceMarks = classOf(".?*")

// takePiece hides a piece of text if it looks enough like what the name would label.
func (s *scanner) takePiece(n name, start, end int, announced bool) bool {
	text := s.text
	if end-start < 7 || start < s.valueEnd && end > n.end {
		return false
	}
	start = sentenceMarks.end(text[:end], start)
	end = max(start, sentenceMarks.start(text, end))
	piece := text[start:end]
	if len(piece) < 7 || len(piece) < 16 && lowers.all(piece) || byteAt(text, end) == '(' || isURLEncoded(piece) {
		return false
	}
	if hasAnyPrefix(piece, "-", "//") && (!isScrambled(piece) || !isRightAfter(text, n, start)) {
		return false
	}
	// In user/password@host only the middle is secret.
	if user, rest, found := strings.Cut(piece, "/"); found && wordBytes.all(user) && surprise(user) < 4 && !strings.Contains(rest, "/") {
		start += len(user) + 1
		if at := strings.LastIndexByte(rest, '@'); at > 6 {
			end = start + at
		}
		piece = text[start:end]
	}
	inQuotes := quotes.at(text, start-1) && quotes.at(text, end)
	switch g := gradeOf(piece); {
	case g == standIn || !inQuotes && isCode(piece) || isFileName(piece) || labelledAsID(text, start):
		return false
	case announced && g != hexadecimal && n.sense&namesSecret != 0 && n.sense&ambiguous == 0 && isRightAfter(text, n, start) &&
		isAnnouncedKey(piece) && sensesIn(piece)&namesSecret == 0:
	case g == plainWords:
		return false
	case g == numbered:
		wordAndDigit := alnums.all(piece) && lowers.all(piece[:len(piece)-1]) && !isHex(piece)
		if !n.isPassword() || !announced || !wordAndDigit {
			return false
		}
	case g == hexadecimal:
		if !announced || n.sense&namesSecret == 0 || n.sense&ambiguous != 0 && quotes.at(text, n.end) {
			return false
		}
	case g == passwordLike:
		// In "ana / …" it comes second to a user's name.
		afterSlash := strings.HasSuffix(text[:start], " / ") || strings.HasSuffix(text[:start], " / `")
		isSecond := afterSlash && alnums.all(piece) && digits.count(piece) > 0
		if !isChosen(piece, n) && !isSecond || alnums.all(piece) && surprise(piece) < 16 && followsPlaceOrUser(text, start, n) {
			return false
		}
	case !hasRandomPart(piece) || isID(text, start, end) || s.isPublicData(start, end):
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

// followsPlaceOrUser says whether the word before a piece makes it the name of a host or an account.
func followsPlaceOrUser(text string, start int, n name) bool {
	before := lastOf(text[:start], 24)
	word := wordBefore(before, labelGap.start(before, len(before)))
	is := func(other string) bool { return len(word) == len(other) && strings.EqualFold(word, other) }
	return slices.ContainsFunc(placeWords, is) || n.sense&namesPassword == 0 && slices.ContainsFunc(otherPlaceWords, is)
}

// otherPlaceWords also lead to a password.
var placeWords, otherPlaceWords = strings.Fields("user username for from at in"), strings.Fields("on as to into")

// isURLEncoded says whether a piece is better judged once it is decoded.
func isURLEncoded(piece string) bool {
	return strings.Contains(piece, "%") && (strings.Contains(piece, "%20") || strings.Contains(piece, "%2F") || strings.Contains(piece, "%3D"))
}

// isChosen tells a password from the names with digits that also stand near a label.
func isChosen(piece string, n name) bool {
	if passwordSigns.count(piece) > 0 {
		return !isNotation(piece) || n.isPassword() && isScrambled(piece)
	}
	if !alnums.all(piece) {
		return n.isPassword() && !strings.ContainsAny(piece, "/.") && uppers.count(piece) > 0
	}
	if digits.count(piece) == 0 {
		return false
	}
	if lowers.count(piece) == 0 {
		return false
	}
	word := piece[:digits.start(piece, len(piece))]
	number := len(piece) - len(word)
	wordAndNumber := letters.all(word) && (uppers.count(word) <= 1 || number > 3 && !endsInSize(piece))
	firmLabel := n.sense&namesSecret != 0 && n.sense&ambiguous == 0
	return wordAndNumber && (firmLabel || number >= 3 && !isHex(piece)) || surprise(piece) >= 6
}

var gapMarks = classOf(" :`\"'")

// isRightAfter says whether only a verb or a scheme, such as "is" or "Bearer", lies between a name and a piece.
func isRightAfter(text string, n name, start int) bool {
	gap := text[min(n.end, start):start]
	between := gapMarks.trimRight(gap[gapMarks.end(gap, 0):])
	return blanks.index(gap) >= 0 && (between == "" || senseOf(between)&(copula|scheme) != 0)
}
