package redact

import (
	"slices"
	"strings"
)

// betterleaks reads a few MB a second, and words such as "key" are everywhere.
// So it is shown only the text around a keyword that has a possible secret near it.
const (
	shortestToken = 8
	// tokenReach is how far after its keyword a secret may start.
	tokenReach = 64
	// lookBack lets a rule see the whole name that its keyword is part of.
	lookBack      = 48
	longestWindow = 4 << 10
)

type window struct{ start, end int }

func (v *vendorRules) checks() []keyword[check] {
	var checks []keyword[check]
	for word, ids := range v.keywords {
		look := nearToken
		switch {
		case slices.Contains(ids, "generic-password"):
			look = nearPassword
		case slices.Contains(ids, "curl-auth-user"):
			look = nearCurl
		case slices.Contains(ids, "generic-api-key"):
			look = nearAssignedToken
		}
		checks = append(checks, keyword[check]{word, look})
	}
	return checks
}

func nearToken(s *search, start, end int) {
	// Deep inside a blob of base64, a keyword is there by chance.
	if at, tokenEnd := s.nextToken(start, end+tokenReach); at >= 0 && (start-at < lookBack || tokenEnd-at < longestWindow) {
		// The keyword may be in a name that looks random itself, with the secret after it.
		if tokenEnd < end+tokenReach {
			_, nextEnd := s.nextToken(tokenEnd, end+tokenReach)
			tokenEnd = max(tokenEnd, nextEnd)
		}
		s.show(min(at, start), tokenEnd)
	}
}

// nearAssignedToken serves the commonest keywords, whose rules all read "name = value".
func nearAssignedToken(s *search, start, end int) {
	nameEnd := min(len(s.text), end+40)
	operator := strings.IndexAny(s.text[end:nameEnd], "=:,>|")
	if operator < 0 {
		return
	}
	from := runEnd(s.text, end+operator, func(b byte) bool { return strings.IndexByte("=:,>|`'\" \t\r\n", b) >= 0 })
	if to := runEnd(s.text[:min(len(s.text), from+reach)], from, isToken); to-from >= shortestToken && mayBeSecret(s.text[from:to]) {
		s.show(start, to)
	}
}

// A password may look like anything.
func nearPassword(s *search, start, end int) {
	next := strings.TrimLeft(s.text[runEnd(s.text, end, isLetter):], " \t'\"")
	if s.text[end-1] == '(' || strings.HasPrefix(next, "=") || strings.HasPrefix(next, ":") {
		s.show(start, s.lineEnd(end))
	}
}

func nearCurl(s *search, start, end int) {
	command := s.text[end:min(len(s.text), end+512)]
	for _, flag := range []string{" -u", " --user", "-H ", "--header"} {
		if at := strings.LastIndex(command, flag); at >= 0 {
			s.show(start, s.lineEnd(end+at))
		}
	}
}

func (s *search) lineEnd(from int) int {
	return runEnd(s.text[:min(len(s.text), from+320)], from, func(b byte) bool { return b != '\n' })
}

// nextToken finds the first random-looking token that reaches from, or starts
// between there and limit. It returns -1 if there is none.
func (s *search) nextToken(from, limit int) (start, end int) {
	if s.tokenAt <= from && from < s.tokenEnd {
		return s.tokenAt, s.tokenEnd // a long one holds keywords by chance, and is measured once
	}
	for start = runStart(s.text, from, isToken); start < min(limit, len(s.text)); start = end + 1 {
		end = runEnd(s.text, start, isToken)
		if end > from && end-start >= shortestToken && mayBeSecret(s.text[start:end]) {
			if start <= from {
				s.tokenAt, s.tokenEnd = start, end
			}
			return start, end
		}
	}
	return -1, -1
}

// mayBeSecret passes over words and most names, and leaves the rest to the rules.
func mayBeSecret(token string) bool {
	return looksRandom(token) || len(token) >= 20 && runEnd(token, 0, isLetter) == len(token) || hasAdjacentCapitals(token)
}

// hasAdjacentCapitals is true of a random run of letters, and of few names in mixed case.
func hasAdjacentCapitals(token string) bool {
	for i := 1; i < len(token); i++ {
		if isUpper(token[i]) && isUpper(token[i-1]) {
			return strings.ToUpper(token) != token
		}
	}
	return false
}

// show adds a window. It ends at a space where it can, since a rule takes the
// end of its text for the end of a secret.
func (s *search) show(start, end int) {
	start = max(0, start-lookBack)
	end = runEnd(s.text[:min(len(s.text), end+256)], end, func(b byte) bool { return b > ' ' })
	end = runEnd(s.text[:min(len(s.text), end+reach)], end, isToken)
	if n := len(s.windows); n > 0 {
		last := &s.windows[n-1]
		if start >= last.start && start <= last.end && (end <= last.end || end-last.start <= longestWindow) {
			last.end = max(last.end, end)
			return
		}
	}
	s.windows = append(s.windows, window{start, end})
}
