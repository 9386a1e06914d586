package redact

import "strings"

const (
	// nearBytes and nearWords bound how far from its label a value may be.
	nearBytes = 120
	nearWords = 12
)

// pieceBytes make up the pieces of a line that are weighed one at a time.
var pieceBytes = printableBut("\"'`()[]{}<>,;|=:\\")

// takeNear hides what looks like a secret around a label, where no syntax ties the two.
func (s *scanner) takeNear(n name) {
	if n.sense&ambiguous != 0 && (n.end-n.start > len("secrets") || n.constant && n.sense&namesPassword != 0) {
		return
	}
	s.takeAfter(n)
	if n.sense&namesPassword == 0 || n.sense&ambiguous != 0 {
		return
	}
	// "Use … as the password."
	at, done := n.start, s.backEnd
	s.backEnd = n.end
	for range 5 {
		from := max(done, at-nearBytes/2)
		if from >= at {
			return
		}
		end := at
		for ; end > from && !pieceBytes[s.text[end-1]]; end-- {
			if s.text[end-1] == '\n' {
				return
			}
		}
		if at = from + pieceBytes.start(s.text[from:], end-from); !pieceBytes.at(s.text, at-1) && s.takePiece(n, at, end, false) {
			return
		}
	}
}

// takeAfter weighs the pieces that follow a name on its line, and on the next if this one leads up to that.
func (s *scanner) takeAfter(n name) {
	text, limit := s.text, min(len(s.text), n.end+nearBytes)
	done := &s.nearEnd.weak
	if n.sense&(namesPassword|ambiguous) == namesPassword {
		done = &s.nearEnd.password
	} else if n.sense&(namesToken|ambiguous) == namesToken {
		done = &s.nearEnd.token
	}
	at, words, lines := max(n.end, *done), 0, 0
	// A hash needs to be announced, since the line may as well name a commit.
	announced := true
	for at < limit && words < nearWords {
		if b := text[at]; !pieceBytes[b] {
			if b == '\n' {
				if lines++; lines > 3 || n.sense&namesSecret == 0 || !leadsOn(text[:at], n, words) {
					break
				}
			}
			announced = announced || b == ':' || b == '=' || quotes[b]
			at++
			continue
		}
		if n.sense&ambiguous == 0 && blanks.at(text, at-1) && s.takeGenerated(n, at) {
			at = s.valueEnd
			break
		}
		end := pieceBytes.end(upTo(text, at+longestValue), at)
		piece, senses := text[at:end], sense(0)
		if s.takePiece(n, at, end, announced) {
			if at = end; n.sense&namesSecret != 0 {
				break
			}
		}
		if len(piece) <= longestWord {
			senses = senseOf(strings.TrimRight(piece, "."))
		}
		announced = senses&(copula|namesSecret) != 0 || !alnums[piece[0]] && len(piece) < 3 || senses&signsIn != 0 && announced
		if at, words = end, words+1; text[end-1] == '.' && len(piece) > 2 {
			break
		}
	}
	*done = max(*done, at)
}

// leadsOn says whether a line leaves its value to the next: after a colon, a fence or a continuation.
func leadsOn(before string, n name, words int) bool {
	before = strings.TrimRight(lastOf(before, 16), " \t\r*")
	last := byteAt(before, len(before)-1)
	return strings.IndexByte(":=\n\\({[|>", last) >= 0 || strings.Contains(before, "```") || strings.HasSuffix(before, ">-") ||
		strings.HasSuffix(before, "：") || words <= 3 && n.sense&namesPassword != 0 && senseOf(wordBefore(before, len(before)))&(copula|notValue|namesSecret) != 0
}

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
	if len(piece) < 7 || isURLEncoded(piece) || piece[0] == '-' || lowers.all(piece) || byteAt(text, end) == '(' || strings.HasPrefix(piece, "//") {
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
	case g < numbered || !inQuotes && isCode(piece) || isFileName(piece) || labelledAsID(text, start):
		return false
	case g == numbered:
		if n.sense&namesPassword == 0 || n.sense&ambiguous != 0 || !announced || !alnums.all(piece) || !lowers.all(piece[:len(piece)-1]) || isHex(piece) {
			return false
		}
	case g == hexadecimal:
		if !announced || n.sense&namesSecret == 0 || n.sense&ambiguous != 0 && quotes.at(text, n.end) {
			return false
		}
	case g == passwordLike:
		if !isChosen(piece, n) || alnums.all(piece) && surprise(piece) < 16 && followsPlaceOrUser(text, start, n) {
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
	return true
}

// followsPlaceOrUser says whether the word before a piece makes it the name of a host or an account.
func followsPlaceOrUser(text string, start int, n name) bool {
	before := lastOf(text[:start], 24)
	switch strings.ToLower(wordBefore(before, labelGap.start(before, len(before)))) {
	case "user", "username", "for", "from", "at", "in":
		return true
	case "on", "as", "to", "into":
		return n.sense&namesPassword == 0
	}
	return false
}

// isURLEncoded says whether a piece is better judged once it is decoded.
func isURLEncoded(piece string) bool {
	return strings.Contains(piece, "%20") || strings.Contains(piece, "%2F") || strings.Contains(piece, "%3D")
}

// isChosen tells a password from the names with digits that also stand near a label.
func isChosen(piece string, n name) bool {
	if passwordSigns.count(piece) > 0 {
		return !isNotation(piece)
	}
	if !alnums.all(piece) {
		return n.sense&namesPassword != 0 && n.sense&ambiguous == 0 && !strings.ContainsAny(piece, "/.") && uppers.count(piece) > 0
	}
	if digits.count(piece) == 0 {
		return false
	}
	wordAndNumber := lowers.count(piece) > 0 && letters.all(piece[:digits.start(piece, len(piece))]) && (uppers.count(piece) <= 1 || !endsInSize(piece) && digits.count(piece) > 3)
	return wordAndNumber && (n.sense&namesSecret != 0 && n.sense&ambiguous == 0 || digits.count(piece) >= 3 && !isHex(piece)) || surprise(piece) >= 6 && lowers.count(piece) > 0
}
