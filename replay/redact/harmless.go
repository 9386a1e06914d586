package redact

import "strings"

// idPrefixes start the ids that services give to their objects, where those are as long as keys.
var idPrefixes = map[string]bool{
	"toolu": true, "srvtoolu": true, "tooluse": true, "call": true, "msg": true, "req": true, "resp": true, "chatcmpl": true, "cmpl": true,
	"gen": true, "run": true, "thread": true, "asst": true, "file": true, "ses": true, "prt": true, "evt": true, "user": true, "org": true,
	"dpl": true, "prj": true, "cs": true, "fc": true, "rs": true, "id": true,
	"pi": true, "ch": true, "sub": true, "price": true, "pm": true, "in": true, "txn": true, "seti": true, "card": true, "team": true,
	"session": true, "msgbatch": true, "ctc": true, "ws": true, "item": true, "conv": true, "proj": true, "batch": true, "job": true,
	"tmp": true,
}

// idStarts start mangled names, hashes, publishable keys and addresses.
var idStarts = prefixesOf(strings.Fields("_Z __Z sha1- sha256- sha384- sha512- pk_live_ pk_test_ bafy bc1 age1")...)

var joiners = classOf("_-")

// isID says whether a random-looking token is a name for something, and opens nothing.
func isID(text string, start, end int) bool {
	token := text[start:end]
	prefix := token[:letters.end(token, 0)]
	rest := token[joiners.end(token, len(prefix)):]
	joined := len(prefix) > 0 && len(prefix)+len(rest) < len(token) && lowers.all(prefix)
	switch {
	case joined && (idPrefixes[prefix] || len(prefix) <= 5 && token[len(prefix)] == '_' && len(rest) < 20 && alnums.all(rest)) &&
		!strings.Contains(token, "secret") && senseOf(prefix)&namesSecret == 0:
		return true
	case len(token) == 26 && token[0] == '0' && lowers.count(token) == 0, len(token) == 25 && token[0] == 'c' && uppers.count(token) == 0:
		return true // a ULID or a CUID
	case idStarts.starts(token),
		len(token) == 46 && strings.HasPrefix(token, "Qm"):
		return true
	}
	isFile := isFileName(text[start:dottedBytes.end(upTo(text, end+16), end)]) || strings.HasSuffix(text[:start], "tmp.")
	return isFile || labelledAsID(text, start)
}

var labelGap = classOf(" \t\"'`:=*(#")

// labelledAsID says whether the word before a value names an id or a hash.
func labelledAsID(text string, start int) bool {
	before := lastOf(text[:start], 40)
	end := labelGap.start(before, len(before))
	if tail := before[max(0, end-2):]; strings.HasPrefix(tail, "h1:") || strings.HasPrefix(tail, "?v=") {
		return true
	}
	word := wordBefore(before, digits.start(before, end))
	found := senseOf(word)
	if word == "content" || found&copula != 0 {
		return senseOf(wordBefore(before, max(0, end-len(word))))&namesID != 0
	}
	if found&namesToken != 0 && end >= len(word) {
		// A public key, or the token of the next page.
		return senseOf(wordBefore(before, max(0, end-len(word))))&harmless != 0
	}
	return found&namesID != 0
}

var extensionBytes = classOf(lowerLetters + decimals)

func isFileName(text string) bool {
	tail := lastOf(dots.trimRight(text), len(".xhtml"))
	extension := extensionBytes.start(tail, len(tail))
	return byteAt(tail, extension-1) == '.' && lowers.at(tail, extension)
}

// isBase64Run tells base64 with slashes in it from a path.
func isBase64Run(text string, start, end int) bool {
	token := upTo(text[start:end], 128)
	if byteAt(text, start-1) == '.' || byteAt(text, start-1) == '~' || strings.HasPrefix(token, "//") {
		return false
	}
	words := strings.Count(token, "/s/")
	for part := range strings.SplitSeq(token, "/") {
		if len(part) >= 3 && lowers.all(part[1:]) || len(part) >= 6 && surprise(part) < -2 {
			words++
		}
	}
	return len(token) >= 20 && words <= len(token)/56 && (words == 0 || token[0] != '/') && uppers.count(token) > len(token)/8
}

// longestKey is beyond any key with no label. Longer base64 is a file.
const longestKey = 1024

// publicStarts is how SSH public keys, images, PDF files, WebAssembly and fonts start in base64.
var publicStarts = prefixesOf(strings.Fields("AAAAB3Nza AAAAC3Nza AAAAE2Vj iVBORw0K /9j/ R0lGOD UklGR JVBERi AGFzbQ d09G")...)

// isPublicData knows pictures, certificates and public keys, and the later lines of those.
func (s *scanner) isPublicData(start, end int) bool {
	before := lastOf(s.text[:start], 48)
	continues := s.dataEnd > 0 && start-s.dataEnd <= 12 && strings.Contains(s.text[min(s.dataEnd, start):start], "\n")
	opensPublicBlock := s.hasBlocks && strings.Contains(before, "-----BEGIN") && !strings.Contains(before, "PRIVATE")
	isFile := end-start > longestKey || strings.HasSuffix(before, "base64,")
	if continues || opensPublicBlock || isFile || publicStarts.starts(s.text[start:end]) {
		s.dataEnd = end
		return true
	}
	return false
}
