package redact

import "strings"

// grade is how much a value looks like a secret. The lower it is, the more its surroundings must say.
type grade uint8

const (
	// standIn only marks where a secret would go, or is code that fetches one.
	standIn grade = iota + 1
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

func gradeOf(value string) grade { return tallyOf(value).grade() }

func (t *tally) grade() grade {
	if t.graded == 0 {
		t.graded = t.judge()
	}
	return t.graded
}

func (t *tally) judge() grade {
	value := t.text
	switch hex := isHex(value); {
	case t.isStandIn():
		return standIn
	case t.lowers == 0 && len(value) < 32 && numberBytes.all(value):
		return plainWords
	case len(value) <= 10 && (hex && strings.HasPrefix(value, "0x") || value[0] == '#' && isHex(value[1:])):
		return standIn // a constant or a colour
	case hex && len(value) >= 16:
		return hexadecimal
	case hex && t.digits > 0:
		return numbered
	case t.looksRandom():
		return random
	case t.looksLikePassword():
		return passwordLike
	case t.digits+t.signs > 0:
		return numbered
	}
	return plainWords
}

// looksLikePassword is true of what people choose, and of short generated values, but of few names.
func (t *tally) looksLikePassword() bool {
	value := t.text
	if len(value) < 7 || t.letters() < 3 || t.has(" ") || t.isAddress() {
		return false
	}
	switch {
	case t.signs > 0 && (t.digits > 0 || t.uppers > 0 && passwordSigns.index(value[1:len(value)-1]) >= 0):
		return true
	case !t.isAlnum():
		wordsAndYear := uppers[value[0]] && lowers[value[1]] && digits.all(lastOf(value, 4))
		return wordsAndYear || t.digits > 0 && t.surprise() > 8 || t.lowers == 0 && t.surprise() > 20
	case t.digits == 0:
		return len(value) >= 10 && t.surprise() >= 12
	}
	return t.digits >= 2 && !endsInSize(value) || t.surprise() >= 10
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
func (t *tally) isAddress() bool {
	if !t.has("@") || !t.has(".") {
		return false
	}
	_, host, _ := strings.Cut(t.text, "@")
	return dottedBytes.all(host) && strings.Contains(host, ".")
}

func (t *tally) isStandIn() bool {
	value := t.text
	switch {
	case maskBytes.all(value):
		return true
	case t.isAlnum():
		return isCrossedOut(value) || t.isSample()
	case t.isPath():
		return true
	}
	first, last := value[0], value[len(value)-1]
	switch {
	case first == '$' && (len(value) == 1 || isVariable(value[1:])),
		first == '<' && (last == '>' || letters.at(value, 1) && !strings.ContainsAny(value, decimals)),
		first == '[' && last == ']', first == '{' && last == '}', first == '(' && last == ')',
		first == '%' && (last == '%' || len(value) <= 3 || value[1] == '('),
		first == '!' && letters.all(value[1:]), first == '@' && last == '@', first == '_' && last == '_' && digits.count(value) == 0:
		return !t.isScrambled()
	}
	return t.hasStandInMark() || isCrossedOut(value) || t.isSample()
}

// hasStandInMark knows the marks that make any value a stand-in.
func (t *tally) hasStandInMark() bool {
	holds := func(mark string) bool { return strings.Contains(t.text, mark) }
	return t.has("{") && (holds("${") || holds("{{") || holds("#{")) || t.has("(") && holds("$(") || t.has("*") && holds("***") ||
		t.has(".") && holds("...") || t.has(":") && holds("://") || t.has("\xe2") && (holds("…") || holds("••"))
}

var crosses = classOf("xX")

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
func (t *tally) isSample() bool {
	value := t.text
	return t.digits == 0 && (samples.next(value, 0) < len(value) && sensesIn(value)&sample != 0 || strings.HasPrefix(value, "your")) &&
		(len(value) < 20 || !isAnnouncedKey(value))
}

var samples = sieveOf(sample)

func isVariable(name string) bool {
	name = strings.TrimPrefix(name, "env:")
	return dottedBytes.all(name) && (digits.count(name) == 0 || lowers.count(name) == 0 || uppers.count(name) == 0)
}

func (t *tally) isPath() bool {
	value := t.text
	if !t.has(`/\`) {
		return false
	}
	if hasAnyPrefix(value, "~/", "./", "../") || letters[value[0]] && strings.HasPrefix(value[1:], `:\`) {
		return true
	}
	rootedOrFile := value[0] == '/' || t.has(".") && strings.Contains(lastOf(value, 6), ".")
	return rootedOrFile && pathBytes.all(value) && !t.looksRandom()
}
