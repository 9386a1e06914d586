package redact

import "strings"

var (
	tokenBytes = classOf(alphanumeric + "_-+/")
	// chunkBytes make up a password that stands on its own.
	chunkBytes = classOf(alphanumeric + "_-+/!@#$%^&*.?~")
	// prefixEnds may stand between a vendor's prefix and its key.
	prefixEnds = classOf(".~:")
)

// findTokens finds the secrets that have no label. With vendorsOnly, a random look is not enough.
func (s *scanner) findTokens(vendorsOnly bool) {
	text := s.text
	for at := 0; at < len(text) && !s.stopsAt(at); {
		end := chunkBytes.end(text, at)
		if end-at >= 7 && (vendorsOnly || !s.takeLonePassword(at, end)) {
			for chunk, tokenEnd := text[:end], at; at < end && !s.stopsAt(at); at++ {
				// A key may end before its token does, and the rest is not measured again.
				start := at
				tokenEnd = tokenBytes.end(chunk, max(at, tokenEnd))
				if at = tokenEnd; at-start >= shortestRandom || prefixEnds.at(text, at) && at > start {
					at = s.takeToken(start, at, vendorsOnly)
				}
			}
		}
		at = max(at, end+1)
	}
}

// takeToken judges a run of letters, digits and joiners, and returns where it ends.
func (s *scanner) takeToken(start, end int, vendorsOnly bool) int {
	text := s.text
	for start < end && (text[start] == '-' || text[start] == '+') {
		start++ // a flag's dash, or a diff's mark
	}
	if vendor, keyEnd := s.vendorKey(start); keyEnd > 0 {
		s.add(vendor, start, keyEnd)
		return keyEnd
	}
	token := text[start:end]
	if len(token) < shortestRandom || lowers.all(token) {
		return end
	}
	t, padded := s.tallyOf(token), end
	for padded < end+2 && byteAt(text, padded) == '=' && !alnums.at(text, padded+1) {
		padded++
	}
	if !vendorsOnly && s.takeBase64(t, start, padded) {
		return padded
	}
	switch {
	case t.has("/") && !isBase64Run(text, start, padded):
		s.takeFromPath(start, end, vendorsOnly)
	case isPrefixedHex(token):
		s.add(tokenKind, start, end)
	case vendorsOnly:
	case s.isFound(start, padded) && !prefixEnds.at(text, padded):
		s.isPublicData(start, padded) // which notes that the next line goes on with it
	case len(token) >= 32 && hexDigits.all(token) && followsAccountID(text, start, end):
		s.add(tokenKind, start, end)
	case t.hasRandomPart() && !isCrossedOut(token) && !isID(text, start, padded) && !s.isPublicData(start, padded):
		start, padded = withDottedParts(text, start, padded)
		s.add(randomKind, start, padded)
		return padded
	}
	return end
}

// isPrefixedHex knows the keys that look like a hash but say what they are: key_…, live_…, or …-us12.
func isPrefixedHex(token string) bool {
	if len(token) < 28 || len(token) > 128 {
		return false
	}
	if hexDigits.end(token, 0) == 32 {
		return strings.HasPrefix(token[32:], "-us") && digits.all(token[35:])
	}
	start := hexOrDash.start(token, len(token))
	if token[min(start, len(token)-1)] != '-' && byteAt(token, start-1) != '_' {
		start += strings.IndexByte(token[start:], '-') + 1
	}
	if len(token)-start < 24 || digits.index(token[start:]) < 0 {
		return false
	}
	prefix := token[:start]
	senses := sensesIn(prefix)
	says := senses&namesSecret != 0 || hasAnyPrefix(prefix, "live_", "access-", "cs_", "ck_") || strings.Contains(prefix, "_live_")
	return says && senses&(harmless|namesID) == 0
}

// hasRandomPart also finds a key behind a long prefix of words.
func (t *tally) hasRandomPart() bool {
	if t.isAlnum() {
		return t.looksRandom()
	}
	token, longest := t.text, ""
	for at := 0; at < len(token); at++ {
		start := at
		if at = alnums.end(token, at); at-start > len(longest) {
			longest = token[start:at]
		}
	}
	if len(longest) >= shortestRandom && tallyOf(longest).looksRandom() {
		return true
	}
	// Its joiners may be random too.
	head := upTo(token, 64)
	return len(token) >= 20 && len(longest) > 6 && !hexDigits.all(longest) && surprise(head) > len(head)*3/4
}

// withDottedParts extends a key over the parts that dots or a tilde join to it.
func withDottedParts(text string, start, end int) (int, int) {
	if b := byteAt(text, start-1); b == '.' || b == '~' {
		from := max(0, start-12)
		if prefix := from + alnums.start(text[from:], start-1-from); prefix < start-1 && !chunkBytes.at(text, prefix-1) {
			start = prefix
		}
	}
	for next := joinedPartEnd(text, end); next > end; next = joinedPartEnd(text, end) {
		end = next
	}
	return start, end
}

// joinedPartEnd passes over one such part at the end of a key, if there is one.
func joinedPartEnd(text string, end int) int {
	if b := byteAt(text, end); b != '.' && b != '~' {
		return end
	}
	part := text[end+1 : nameBytes.end(upTo(text, end+65), end+1)]
	if surprise(part) <= 0 && !isAnnouncedKey(part) {
		return end
	}
	return nameBytes.end(text, end+1+len(part))
}
