package redact

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"
)

// takeBase64 says whether a token is encoded text, and hides it if that holds a secret.
func (s *scanner) takeBase64(t *tally, start, end int) bool {
	token := strings.TrimRight(s.text[start:end], "=")
	if s.nested || !startsAsText(token) || uppers.index(upTo(token, 12)) < 0 {
		return false
	}
	encoding := base64.RawStdEncoding
	if t.has("-_") {
		encoding = base64.RawURLEncoding
	}
	// Its start rules out nearly every other token.
	var head [9]byte
	if n, err := encoding.Decode(head[:], []byte(upTo(token, 12))); err != nil || !isText(head[:n]) {
		return false
	}
	decoded, err := encoding.DecodeString(token)
	if err != nil || !isText(decoded) || !utf8.Valid(decoded) || len(decoded) < 24 && alnums.count(string(decoded))*3 < len(decoded)*2 {
		return false
	}
	text := strings.TrimSpace(string(decoded))
	inner := scanner{cancelCheck: cancelCheck{cancelled: s.cancelled}, copies: s.copies, text: text, nested: true}
	inner.findAll(prose)
	user, password, isPair := strings.Cut(inner.text, ":")
	isPassword := bareBytes.all(password) && len(password) >= 4 && !strings.Contains(password, "/") && !digits.all(password)
	if isPair && pathBytes.all(user) && isPassword {
		inner.add(passwordKind, len(user)+1, len(inner.text))
	} else if bareBytes.all(inner.text) && (gradeOf(inner.text) >= passwordLike || s.inKubernetesSecret(start)) {
		inner.add(passwordKind, 0, len(inner.text))
	}
	if len(inner.hits) > 0 {
		s.add(encodedKind, start, end)
	}
	for _, h := range inner.hits {
		if h.reach != nowhereElse {
			// It has no place of its own, and is hidden wherever it stands decoded.
			h.start, h.end = int32(start), int32(start)
			s.hits = append(s.hits, h)
		}
	}
	return true
}

// textStarts are the characters that start a group of four whose first byte is ASCII text.
var textStarts = classOf(upperLetters[2:] + "abcdef")

func startsAsText(token string) bool {
	return textStarts.at(token, 0) && textStarts.at(token, 4) && textStarts.at(token, 8)
}

func isText(data []byte) bool {
	for i, b := range data {
		if b < ' ' && b != '\n' && b != '\r' && b != '\t' || b >= 0x7f && i < 9 {
			return false
		}
	}
	return true
}

func (s *scanner) inKubernetesSecret(at int) bool {
	return strings.Contains(lastOf(s.text[:at], 512), "kind: Secret")
}
