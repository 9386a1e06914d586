package redact

import "strings"

const (
	// nearBytes and nearWords bound how far from its label a value may be.
	nearBytes = 120
	nearWords = 12
)

// pieceBytes make up the pieces of a line that are weighed one at a time.
var pieceBytes = printableBut("\"'`()[]{}<>,;|=:\\")

var dots = classOf(".")

// takeNear hides what looks like a secret around a label, where no syntax ties the two.
func (s *scanner) takeNear(n name) {
	if n.sense&ambiguous != 0 && (n.end-n.start > len("secrets") || n.constant && n.sense&namesPassword != 0) {
		return
	}
	if n.isPassword() {
		s.takeBefore(n)
	}
	s.takeAfter(n)
}

// takeBefore reads "Use … as the password."
func (s *scanner) takeBefore(n name) {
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
		if end < n.start && end <= s.nearEnd.password {
			return // an earlier label has had the rest weighed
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
	if n.isPassword() {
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
			announced = announced || b == '\n' || b == ':' || b == '=' || quotes[b]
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
			senses = senseOf(dots.trimRight(piece))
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
	isCaption := words <= 3 && n.sense&ambiguous == 0 && senseOf(wordBefore(before, len(before)))&(copula|notValue|namesSecret) != 0
	return isCaption || strings.IndexByte(":=\n\\({[|>", last) >= 0 || strings.Contains(before, "```") ||
		strings.HasSuffix(before, ">-") || strings.HasSuffix(before, "：")
}
