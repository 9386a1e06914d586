package redact

import "strings"

// grade is how much a value looks like a secret. The lower it is, the more its surroundings must say.
type grade uint8

const (
	// standIn only marks where a secret would go, or is code that fetches one.
	standIn grade = iota
	// plainWords is words, a name or a number.
	plainWords
	// numbered is words with a few digits or signs, as both utf8_text and hunter2 are.
	numbered
	hexadecimal
	passwordLike
	random
)

var (
	passwordSigns = classOf("!@#$%^&*")
	pathBytes     = classOf(alphanumeric + "_-./~@")
	numberBytes   = classOf(decimals + ".,:_-+TZ%")
	maskBytes     = classOf("xX*#._-?")
)

func gradeOf(value string) grade {
	switch {
	case isStandIn(value):
		return standIn
	case numberBytes.all(value) && len(value) < 32:
		return plainWords
	case hasAnyPrefix(value, "0x", "#") && len(value) <= 10 && isHex(strings.TrimPrefix(value, "#")):
		return standIn // a constant or a colour
	case isHex(value) && len(value) >= 16:
		return hexadecimal
	case isHex(value) && digits.count(value) > 0:
		return numbered
	case looksRandom(value):
		return random
	case looksLikePassword(value):
		return passwordLike
	case digits.count(value)+passwordSigns.count(value) > 0:
		return numbered
	}
	return plainWords
}

// looksLikePassword is true of what people choose, and of short generated values, but of few names.
func looksLikePassword(value string) bool {
	letterCount, digitCount := letters.count(value), digits.count(value)
	if len(value) < 7 || letterCount < 3 || strings.Contains(value, " ") || isAddress(value) {
		return false
	}
	switch signs := passwordSigns.count(value); {
	case signs > 0 && digitCount > 0, passwordSigns.count(value[1:len(value)-1]) > 0 && uppers.count(value) > 0:
		return true
	case !alnums.all(value):
		wordsAndYear := uppers[value[0]] && lowers[value[1]] && digits.all(lastOf(value, 4))
		return wordsAndYear || digitCount > 0 && surprise(value) > 8 || lowers.count(value) == 0 && surprise(value) > 20
	case digitCount == 0:
		return len(value) >= 10 && surprise(value) >= 12
	}
	return digitCount >= 2 && !endsInSize(value) || surprise(value) >= 10
}

// endsInSize is true of base64, SHA256 and PBKDF2x512.
func endsInSize(value string) bool {
	start := max(0, digits.index(value))
	switch value[start:digits.end(value, start)] {
	case "16", "32", "64", "128", "256", "384", "512", "509", "25519", "2048", "4096", "365", "401", "403", "404", "500":
		return true
	}
	return false
}

// isAddress is true of ana@site.test and react@18.2.
func isAddress(value string) bool {
	_, host, found := strings.Cut(value, "@")
	return found && dottedBytes.all(host) && strings.Contains(host, ".")
}

func isStandIn(value string) bool {
	if value == "" || maskBytes.all(value) || isPath(value) {
		return true
	}
	first, last := value[0], value[len(value)-1]
	switch {
	case first == '$' && (len(value) == 1 || isVariable(value[1:])),
		first == '<' && (last == '>' || letters.at(value, 1) && !strings.ContainsAny(value, decimals)),
		first == '[' && last == ']', first == '{' && last == '}', first == '(' && last == ')',
		first == '%' && (last == '%' || len(value) <= 3 || value[1] == '('),
		first == '!' && letters.all(value[1:]), first == '@' && last == '@', first == '_' && last == '_' && digits.count(value) == 0:
		return !isScrambled(value)
	}
	for i := range len(value) {
		if markStarts[value[i]] && hasAnyPrefix(value[i:], "${", "$(", "{{", "#{", "***", "...", "…", "••", "://") {
			return true
		}
	}
	return isCrossedOut(value) || isSample(value)
}

var markStarts, crosses = classOf("${#*.:\xe2"), classOf("xX")

// isCrossedOut asks more of a long value, which may hold a few x in a row by chance.
func isCrossedOut(value string) bool {
	enough := min(8, max(5, len(value)/4))
	for at := enough - 1; at < len(value); at += enough {
		if crosses[value[at]] && crosses.end(value, at)-crosses.start(value, at) >= enough {
			return true
		}
	}
	return false
}

// isSample needs a value with no digit, since a real password may hold such a word too.
func isSample(value string) bool {
	return digits.count(value) == 0 && (sensesIn(value)&sample != 0 || strings.HasPrefix(value, "your")) &&
		(len(value) < 20 || !isAnnouncedKey(value))
}

func isVariable(name string) bool {
	name = strings.TrimPrefix(name, "env:")
	return dottedBytes.all(name) && (digits.count(name) == 0 || lowers.count(name) == 0 || uppers.count(name) == 0)
}

func isPath(value string) bool {
	if hasAnyPrefix(value, "~/", "./", "../") || letters[value[0]] && strings.HasPrefix(value[1:], `:\`) {
		return true
	}
	if strings.IndexByte(value, '/') < 0 {
		return false
	}
	rootedOrFile := value[0] == '/' || strings.Contains(lastOf(value, 6), ".")
	return rootedOrFile && pathBytes.all(value) && !looksRandom(value)
}
