package redact

import "strings"

// takeFromPath looks at each part of a path or a URL.
func (s *scanner) takeFromPath(start, end int, vendorsOnly bool) {
	opens, asked := false, false
	for at := start; at < end && !s.stopsAt(at); at++ {
		from := at
		if at = nameBytes.end(s.text[:end], at); at-from < 10 {
			continue
		}
		if !asked {
			opens, asked = isCredentialURL(lastOf(s.text[:start], 40)) || isCredentialURL(upTo(s.text[start:end], 80)), true
		}
		s.takePathPart(from, at, opens, vendorsOnly)
	}
}

// takePathPart takes a random part for an id, unless it is as long as a key, or the address opens something.
func (s *scanner) takePathPart(start, end int, opens, vendorsOnly bool) {
	before, part := s.text[:start], s.text[start:end]
	// A key may hold slashes, and each of its parts would read it to its end.
	if start >= s.keyEnd {
		if vendor, keyEnd := s.vendorKey(start); keyEnd > 0 {
			s.add(vendor, start, keyEnd)
			s.keyEnd = keyEnd
			return
		}
	}
	asLongAsKey := len(part) >= 30 && alnums.all(part) && uppers.count(part) > 0
	switch {
	case strings.HasSuffix(before, "/s/") && len(part) == 26 && base32Bytes.all(part):
		s.add(linkKind, start, end) // an agent that ran turnfold has its output, which opens other sessions
	case vendorsOnly || isFileName(s.text[start:dottedBytes.end(upTo(s.text, end+6), end)]):
	case opens && (gradeOf(part) >= hexadecimal && (len(part) >= 16 || lowers.count(part) > 0) || len(part) >= 20 && isAnnouncedKey(part)):
		s.add(tokenKind, start, end)
	case asLongAsKey && tallyOf(part).looksRandom() && !holdsIDs(before) && !isID(s.text, start, end):
		s.add(randomKind, start, end)
	}
}

// holdsIDs knows the folders in which a long random name is a document's.
func holdsIDs(path string) bool {
	folder := wordBefore(path, len(path))
	return len(folder) == 1 && !digits.at(path, len(path)-2) || folder == "folders" || senseOf(folder)&(namesID|aboutLabel) != 0
}

var base32Bytes = classOf(upperLetters + "234567")

var credentialURLs = strings.Fields("hooks. webhook /hook /reset /verify /magic token/ key/ infura.io alchemy.com hc-ping")

func isCredentialURL(url string) bool {
	for _, word := range credentialURLs {
		if strings.Contains(url, word) {
			return true
		}
	}
	return false
}
