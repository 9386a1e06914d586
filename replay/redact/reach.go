package redact

import "strings"

// reach says how far a secret is followed from the place that gave it away.
type reach uint8

const (
	everywhere reach = iota
	// asValue is for a common word or a short number. Hiding it in prose would spoil the text, and spell the secret out.
	asValue
	// offered is for a word that code and commands are full of. Its other places are only pointed out to the owner.
	offered
	// nowhereElse is for a text that is no secret in any other place.
	nowhereElse
)

// reachOf judges a value that is known to be a secret.
func reachOf(t *tally) reach {
	const counting = "1234567890"
	switch value, isWord := t.text, t.letters() == len(t.text); {
	case len(value) > longestWord && t.lowers > 0:
		return everywhere
	case len(value) < beforeEllipsis || isWord && isDefault(value) || t.digits == len(value) && value == upTo(counting, len(value)):
		return offered
	case len(value) < 6 && t.digits == len(value) || isWord && isCommonWord(value):
		return asValue
	case t.lowers == 0 && t.has("_") && sensesIn(value)&namesSecret != 0:
		return nowhereElse // a variable's name
	}
	return everywhere
}

var addressMarks = classOf("./:, ")

// reachOfSetting judges a value in a secrets file by its name, since such a file also holds ports, hosts and modes.
func reachOfSetting(name string, t *tally) reach {
	value, g := t.text, t.grade()
	r, named := reachOf(t), senseOf(name)
	switch {
	case name == "" && !t.isPath() || named&namesSecret != 0 && g != standIn:
		return r
	case r != everywhere || g == standIn:
		return nowhereElse
	case g >= hexadecimal:
		return everywhere
	case named&(aboutLabel|namesID) != 0 || everyday.senseOf(name)&namesSetting != 0 || len(value) < 6 || addressMarks.index(value) >= 0:
		return nowhereElse
	case t.isAlnum():
		return everywhere
	}
	return asValue // it is as likely to be a model or a region
}

// settingName is the last word of the name before a value, or "" if the value has none, as in .pgpass.
func settingName(text string, start int) string {
	before := lastOf(text[:start], 64)
	end := labelGap.start(before, len(before))
	if gap := before[end:]; gap == "" || gap == ":" {
		return ""
	}
	return wordBefore(before, digits.start(before, end))
}

// standsAsValue says whether a stretch is alone in quotes, or is an argument in a command or a code span.
func standsAsValue(text string, start, end int, isCommand bool) bool {
	before, after := byteAt(text, start-1), byteAt(text, end)
	if quotes[before] && after == before {
		return before == '`' || byteAt(text, end+1) != ':' // a key in a map is no value
	}
	if before != ' ' && before != '=' || end < len(text) && !argumentEnds[after] {
		return false
	}
	line := lastOf(text[:start], nearBytes*4)
	line = line[strings.LastIndexByte(line, '\n')+1:]
	return isCommand || strings.Count(line, "`")%2 == 1 || hasAnyPrefix(line, "$ ", "./")
}

var argumentEnds = classOf(" \t\r\n\"'`;|&)")
