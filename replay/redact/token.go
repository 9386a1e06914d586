package redact

import "strings"

var (
	tokenBytes = classOf(alphanumeric + "_-+/")
	// chunkBytes make up a password that stands on its own.
	chunkBytes = classOf(alphanumeric + "_-+/!@#$%^&*.?~")
)

// findTokens finds the secrets that have no label. With vendorsOnly, a random look is not enough.
func (s *scanner) findTokens(vendorsOnly bool) {
	text := s.text
	for at := 0; at < len(text) && !s.stopsAt(at); {
		end := chunkBytes.end(text, at)
		if end-at >= 8 && (vendorsOnly || !s.takeLonePassword(at, end)) {
			for chunk := text[:end]; at < end && !s.stopsAt(at); at++ {
				start := at
				if at = tokenBytes.end(chunk, at); at-start >= shortestRandom || byteAt(chunk, at) == '.' && at > start {
					at = s.takeToken(start, at, vendorsOnly)
				}
			}
		}
		at = max(at, end+1)
	}
}

// takeLonePassword hides a word that has capitals, digits and signs as passwords must, and that no notation explains.
func (s *scanner) takeLonePassword(start, end int) bool {
	if end-start > 40 {
		return false
	}
	start = sentenceMarks.end(s.text[:end], start)
	chunk := strings.TrimRight(s.text[start:end], ".?*")
	if len(chunk) < 8 || passwordSigns.count(chunk) == 0 || uppers.count(chunk) == 0 || lowers.count(chunk) < 2 || digits.count(chunk) == 0 {
		return false
	}
	next := byteAt(s.text, end)
	if isNotation(chunk) || isStandIn(chunk) || next == '(' || next == '=' || next == '[' || next == ']' && strings.Contains(chunk, "0-9") || byteAt(s.text, start-1) == '\\' {
		return false
	}
	// A name with one digit that ends a sentence, as in "Try OAuth2!", is not enough.
	name := strings.TrimRight(chunk, "!")
	if wordBytes.all(name) && (digits.count(name) < 2 && digits.at(name, len(name)-1) || endsInSize(name)) {
		return false
	}
	s.add(likelyKind, start, start+len(chunk))
	return true
}

// isNotation knows the other uses of a password's signs: addresses, versions, references, escapes and operators.
func isNotation(chunk string) bool {
	sign := firmSigns.index(chunk)
	switch {
	case sign < 0:
		return isArithmetic(chunk)
	case strings.ContainsAny(chunk, "/.") && surprise(chunk) < 12 || isAddress(chunk) || strings.Contains(chunk, "&&"):
		return true
	}
	before, after := chunk[:sign], chunk[sign+1:]
	switch {
	case sign == 0 && nameBytes.all(after):
		return true
	case chunk[sign] == '!' && (len(after) == 1 && lowers.all(after) || uppers.at(after, 0) && len(after) <= 4 && digits.all(after[1:])):
		return true
	case !nameBytes.all(after):
		return false
	}
	switch chunk[sign] {
	case '#':
		return referenceWords[strings.ToLower(before)] || digits.count(after) < 3 && digits.count(before) < 2 && surprise(chunk) < 8
	case '@':
		return uppers.count(chunk) == 0 && letters.all(before) && lowers.at(after, 0) || len(after) < 3 || strings.Contains(before, "-") || hexDigits.all(after) && !digits.all(after)
	case '$':
		return after != "" && digits.count(chunk) < 3 && surprise(chunk) < 4
	}
	return false
}

// isArithmetic is true unless operators join a capitalised word to a number, stand last, or stand in something random.
func isArithmetic(chunk string) bool {
	sign := passwordSigns.index(chunk)
	before, after := chunk[:sign], chunk[sign+1:]
	switch {
	case sign == 0 || chunk[sign] == '%' && hexDigits.at(after, 0) && hexDigits.at(after, 1) && !digits.all(after):
		return true
	case strings.ContainsAny(chunk, "+/_.") || strings.Contains(chunk, "0x") || strings.Contains(chunk, "**"):
		return true
	case after == "":
		return false
	case uppers[chunk[0]] && sign > 4 && uppers.count(before) == 1 && digits.at(after, 0) && (digits.all(after) || digits.count(before) > 1):
		return len(after) < 3 && digits.count(before) < 2
	}
	return len(chunk) < 12 || passwordSigns.count(chunk) > 3 || surprise(chunk) < 14
}

// firmSigns are the signs in passwords that are no operators.
var firmSigns = classOf("!@#$")

var referenceWords = map[string]bool{"issue": true, "issues": true, "pr": true, "bug": true, "ticket": true, "order": true, "build": true, "fixes": true}

// takeToken judges a run of letters, digits and joiners, and returns where it ends.
func (s *scanner) takeToken(start, end int, vendorsOnly bool) int {
	text := s.text
	for start < end && (text[start] == '-' || text[start] == '+') {
		start++ // a flag's dash, or a diff's mark
	}
	if vendor, keyEnd := vendorKey(text, start); vendor != "" {
		s.add(vendor, start, keyEnd)
		return keyEnd
	}
	token := text[start:end]
	if len(token) < shortestRandom || lowers.all(token) {
		return end
	}
	padded := end
	for padded < end+2 && byteAt(text, padded) == '=' && !alnums.at(text, padded+1) {
		padded++
	}
	if !vendorsOnly && s.takeBase64(start, padded) {
		return padded
	}
	switch {
	case strings.Contains(token, "/") && !isBase64Run(text, start, padded):
		s.takeFromPath(start, end, vendorsOnly)
	case isPrefixedHex(token):
		s.add(tokenKind, start, end)
	case vendorsOnly:
	case hasRandomPart(token) && !isID(text, start, padded) && !s.isPublicData(start, padded):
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
	prefix := token[:start]
	senses := sensesIn(prefix)
	says := senses&namesSecret != 0 || hasAnyPrefix(prefix, "live_", "access-", "cs_", "ck_") || strings.Contains(prefix, "_live_")
	return says && len(token)-start >= 24 && senses&(harmless|namesID) == 0 && digits.count(token[start:]) > 0
}

// hasRandomPart also finds a key behind a long prefix of words.
func hasRandomPart(token string) bool {
	if alnums.all(token) {
		return looksRandom(token)
	}
	longest := ""
	for at := 0; at < len(token); at++ {
		start := at
		if at = alnums.end(token, at); at-start > len(longest) {
			longest = token[start:at]
		}
	}
	return looksRandom(longest) || len(token) >= 20 && !hexDigits.all(longest) && len(longest) > 6 && surprise(upTo(token, 64)) > min(len(token), 64)*3/4
}

// withDottedParts extends a key over the parts that dots or a tilde join to it.
func withDottedParts(text string, start, end int) (int, int) {
	if b := byteAt(text, start-1); b == '.' || b == '~' {
		from := max(0, start-12)
		if prefix := from + alnums.start(text[from:], start-1-from); prefix < start-1 && !chunkBytes.at(text, prefix-1) {
			start = prefix
		}
	}
	for byteAt(text, end) == '.' || byteAt(text, end) == '~' {
		next := nameBytes.end(text, end+1)
		if surprise(upTo(text[end:next], 64)) <= 0 {
			break
		}
		end = next
	}
	return start, end
}

// takeFromPath looks at each part of a path or a URL. A random one is an id, unless the address is a credential.
func (s *scanner) takeFromPath(start, end int, vendorsOnly bool) {
	text := s.text[:end]
	opens := isCredentialURL(lastOf(text[:start], 40) + upTo(text[start:], 80))
	for at := start; at < end && !s.stopsAt(at); at++ {
		from := at
		if at = nameBytes.end(text, at); at-from < 16 {
			continue
		}
		if vendor, keyEnd := vendorKey(s.text, from); vendor != "" {
			s.add(vendor, from, keyEnd)
		} else if part := text[from:at]; strings.HasSuffix(text[:from], "/s/") && len(part) == 26 && base32Bytes.all(part) {
			s.add("turnfold link", from, at) // an agent that ran turnfold has its output, which opens other sessions
		} else if opens && !vendorsOnly && gradeOf(part) >= hexadecimal && !isFileName(upTo(s.text[from:], at-from+5)) {
			s.add(tokenKind, from, at)
		}
	}
}

var base32Bytes = classOf(upperLetters + "234567")

func isCredentialURL(url string) bool {
	for _, word := range [...]string{"hooks.", "webhook", "/hook", "/reset", "/invite", "/verify", "/magic", "token/", "key/", "infura.io", "alchemy.com", "hc-ping"} {
		if strings.Contains(url, word) {
			return true
		}
	}
	return false
}
