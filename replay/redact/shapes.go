package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

func isUpper(b byte) bool  { return 'A' <= b && b <= 'Z' }
func isLower(b byte) bool  { return 'a' <= b && b <= 'z' }
func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLetter(b byte) bool { return isUpper(b) || isLower(b) }
func isAlnum(b byte) bool  { return isLetter(b) || isDigit(b) }
func isWord(b byte) bool   { return isAlnum(b) || b == '_' }
func isBase64(b byte) bool { return isAlnum(b) || b == '+' || b == '/' || b == '=' }
func isToken(b byte) bool  { return isBase64(b) || b == '_' || b == '-' || b == '.' || b == '~' }

// byteAt is 0 outside the text.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

// runEnd and runStart find the ends of the run of bytes in a class around position at.
func runEnd(text string, at int, in func(byte) bool) int {
	for at < len(text) && in(text[at]) {
		at++
	}
	return at
}

func runStart(text string, at int, in func(byte) bool) int {
	for at > 0 && in(text[at-1]) {
		at--
	}
	return at
}

// pattern compiles on first use, to keep it out of the program's start.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// looksRandom tells a generated token from words: it has a digit, or changes
// case more often than a name does.
func looksRandom(token string) bool {
	humps := 0
	for i := range len(token) {
		if isDigit(token[i]) {
			return true
		}
		if isUpper(token[i]) && isLower(byteAt(token, i-1)) {
			humps++
		}
	}
	return humps >= 3 && humps*7 >= len(token)
}

var (
	standIn = pattern(`(?i)^(?:\$[a-z_]+$|\$[{(]|\$\d$|[<\[{(].*[>\]})]$|<[a-z]|\{\{|%[a-z_]+%$|%(?:\(\w+\))?[sqv]$|#\{|x+$|\*+$)|` +
		`\*\*\*|\.\.\.|…|•••|redacted|\$\{`)
	// sampleWords make a value a stand-in only if it has no digit, since a real password may hold them too.
	sampleWords = pattern(`(?i)^your|xxxxx|placeholder|example|[_-]here$|[_-]your[_-]`)
	variable    = pattern(`^\$[A-Z_][A-Z0-9_]*$`)
	literal     = pattern(`(?i)^(?:true|false|null|nil|none|undefined|yes|no|on|off|str|string|int|bool|boolean|number|any|required|optional)[,;]?$`)
	// code is a call, an index or a member of something, or the name of a constant.
	code = pattern(`^[&*!]?[A-Za-z_][A-Za-z_]*(?:(?:\??\.|::|->)[A-Za-z_]\w*)*(?:[(\[](?:$|["'$]|[\w.]*(?:[)\]]|$)))|` +
		`^[&*!]?[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]+\d{0,2})+[!)}\]]*$|^[A-Z]+(?:_[A-Z]+)+$`)
	constantName = pattern(`^[A-Z]+(?:_[A-Z]+)+$`)
	filePath     = pattern(`^(?:~|\.{1,2})?(?:/[a-z.][a-z0-9_.-]*)+/?$|^(?:~|\.{1,2}|/Users|/home)/|^[A-Za-z]:\\`)
)

// isQuoted says whether the value after a label is a string and so no code.
func isQuoted(label string) bool {
	return strings.HasSuffix(label, `"`) || strings.HasSuffix(label, "'")
}

// isStandIn says whether a value only marks where a secret would go.
func isStandIn(value string) bool {
	isSample := sampleWords().MatchString(value) && !strings.ContainsAny(value, "0123456789")
	return isSample || standIn().MatchString(value) || variable().MatchString(value) || literal().MatchString(value) || filePath().MatchString(value)
}

var ordinaryPasswords = []string{
	"admin123", "changeme", "database", "default", "development", "docker", "localhost", "mariadb", "mongodb",
	"password", "passwd", "postgres", "postgresql", "production", "rabbitmq", "secret", "testing", "username",
}

// isOrdinary says whether a value is likely to occur in text that has nothing to do with it.
func isOrdinary(value string) bool {
	return len(value) < 6 || constantName().MatchString(value) || slices.Contains(ordinaryPasswords, strings.ToLower(value))
}
