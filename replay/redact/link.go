package redact

import "strings"

// link is how a name is joined to what follows it.
type link uint8

const (
	unlinked link = iota
	// spaced is a flag or a directive, and its argument.
	spaced
	// listed is the next argument, cell or operand, which is a value only if it is a literal.
	listed
	// assigned is "name: value" or "name = value", where a bare word may be code.
	assigned
	// glued is "name=value" or an element's content, where it seldom is.
	glued
)

var (
	nameClosers = classOf("\"'`]*")
	// These follow an equals sign that glues no value to its name, and a colon that is part of an operator.
	afterEquals, inOperator = classOf(" \t=>"), classOf(":=-")
	typeBytes               = classOf(alphanumeric + "_&?[]<>.| '")
)

// linkAfter finds where a name's value would start, whatever the syntax between them.
func linkAfter(text string, n name) (at int, how link) {
	text = upTo(text, n.end+160)
	closed := nameClosers.end(text, n.end)
	if strings.HasPrefix(text[closed:], "[") {
		closed = nameClosers.end(text, digits.end(text, closed+1))
	}
	if at, found := pairedValue(text, closed); found {
		return at, glued
	}
	at = blanks.end(text, closed)
	if byteAt(text, n.start-1) == '/' && byteAt(text, n.start-2) == '<' {
		return at, unlinked
	}
	if at, how, found := linkByMark(text, n, closed, at); found {
		return at, how
	}
	if opensTag(text, n.start) {
		if end := strings.IndexByte(text[at:], '>'); end >= 0 {
			return at + end + 1, glued
		}
	}
	if at > n.end && closed == n.end {
		return afterType(text, at), spaced
	}
	return at, unlinked
}

// linkByMark reads the syntax that starts at a position, after a name and the marks that close it.
func linkByMark(text string, n name, closed, at int) (start int, how link, found bool) {
	rest, isClosed := text[at:], closed > n.end
	skip := func(n int) int { return blanks.end(text, at+n) }
	switch byteAt(text, at) {
	case '=':
		switch {
		case at == closed && !afterEquals.at(rest, 1):
			return at + 1, glued, true
		case strings.HasPrefix(rest, "==="):
			return skip(3), listed, true
		case strings.HasPrefix(rest, "=="):
			return skip(2), listed, true
		case strings.HasPrefix(rest, "=>"):
			return skip(2), assigned, true
		}
		return onNextLine(text, skip(1)), assigned, true
	case ':':
		switch {
		case at == n.end && alnums.at(rest, 1):
			return at + 1, glued, true
		case !inOperator.at(rest, 1):
			return onNextLine(text, afterColon(text, at+1)), assigned, true
		}
	case '>':
		return at + 1, glued, isClosed && quotes[text[n.end]]
	case ')':
		start, how = afterCall(text, at+1)
		return start, how, isClosed
	case '(':
		return skip(1), listed, at == closed
	case ',':
		if byteAt(text, n.start-1) == '{' && at == n.end && hasAnyPrefix(rest, `, "`, `, <<"`) {
			return skip(1), assigned, true // a tuple in Erlang
		}
		return skip(1), listed, isClosed
	case '{':
		if isClosed && strings.HasPrefix(rest, "{\n") {
			start, how = blockDefault(text, at)
			return start, how, true
		}
		return at + 1, assigned, at == n.end && strings.HasPrefix(rest, `{"`)
	case '"', '\'', '`':
		return at, spaced, closed == n.end+1 && at == closed+1 && quotes[text[n.end]]
	case '0', '5', '7':
		// A router's configuration says how it is encoded.
		return skip(1), assigned, byteAt(rest, 1) == ' ' && at > closed && n.sense&ambiguous == 0
	case 'F':
		if strings.HasPrefix(rest, "FOR ") && strings.Contains(rest, "= '") {
			return at + strings.Index(rest, "= '") + 2, assigned, true
		}
	}
	for _, o := range operators[byteAt(text, at)] {
		if strings.HasPrefix(rest, o.text) {
			return skip(len(o.text)), o.how, true
		}
	}
	return 0, unlinked, false
}

type operator struct {
	text string
	how  link
}

// operators join a name to a value wherever they stand. They are by their first byte, and the first that fits counts.
var operators = func() (byFirst [256][]operator) {
	for how, list := range [...]string{
		listed:   "!== != || | ??",
		assigned: ":= :- <- ?= -> ： ＝ → </td><td> </dt><dd> </th><td>",
	} {
		for text := range strings.FieldsSeq(list) {
			byFirst[text[0]] = append(byFirst[text[0]], operator{text, link(how)})
		}
	}
	return byFirst
}()

// afterCall reads a test that types into a field, getByLabel("Password").fill("…"), or a fallback: getenv("PASSWORD") or "…".
func afterCall(text string, at int) (int, link) {
	if hasAnyPrefix(text[at:], ".fill(", ".type(", ".sendKeys(", ".send_keys(", ".setValue(") {
		return at + strings.IndexByte(text[at:], '(') + 1, assigned
	}
	if hasAnyPrefix(text[at:], " { ", " or ", " || ", " ?? ", " ?: ") {
		return blanks.end(text, bareBytes.end(text, at+1)), listed
	}
	return at, unlinked
}

// blockDefault reads Terraform's variable "password" { … default = "…" }.
func blockDefault(text string, at int) (int, link) {
	block, _, _ := strings.Cut(text[at:], "}")
	if _, rest, found := strings.Cut(block, " default "); found && strings.HasPrefix(strings.TrimLeft(rest, " "), "= ") {
		return blanks.end(text, at+len(block)-len(rest)) + len("= "), assigned
	}
	return at, unlinked
}

var lineOpeners = classOf("(|>-\\ \r")

// onNextLine moves on to a value that has the next line to itself, indented.
func onNextLine(text string, at int) int {
	end := lineOpeners.end(text, at)
	if byteAt(text, end) != '\n' || !blanks.at(text, end+1) {
		return at
	}
	start := blanks.end(text, end+1)
	if v := valueAt(text, start); v.end > v.start && (v.quoted || v.next == v.end) && endsLine(text, v.next) {
		return start
	}
	return at
}

var tagBytes = classOf(alphanumeric + ":.")

func opensTag(text string, start int) bool {
	before := lastOf(text[:start], 24)
	return byteAt(before, tagBytes.start(before, len(before))-1) == '<'
}

func afterColon(text string, at int) int {
	if strings.HasPrefix(text[at:], "**") && !strings.HasPrefix(text[at:], "***") {
		at += 2
	}
	at = blanks.end(text, at)
	if anchor := nameBytes.end(text, at+1); byteAt(text, at) == '&' && byteAt(text, anchor) == ' ' && byteAt(text, anchor+1) != '=' {
		return anchor + 1
	}
	return afterType(text, at)
}

// afterType passes over the type in `password: str = "…"`.
func afterType(text string, at int) int {
	end := typeBytes.end(upTo(text, at+24), at)
	if end > at && text[end-1] == ' ' && hasAnyPrefix(text[end:], `= "`, "= '", "= `", "= Field(") {
		return end + 2
	}
	return at
}

var pairGap = classOf(" \t\r\n\"',<>+-")

// pairedValue reads the forms in which the name is itself a value: name="password" value="…".
func pairedValue(text string, at int) (int, bool) {
	start := at
	if strings.HasPrefix(text[at:], "</") {
		at = nameBytes.end(text, at+2)
	}
	if at = pairGap.end(text, at); digits.at(text, at) {
		at = pairGap.end(text, lineContent(text, at)) // the number of the next line
	}
	if at == start {
		return 0, false
	}
	end := letters.end(text, at)
	word := text[at:end]
	namesValue := byteAt(text, end-1)|' ' == 'e' && strings.EqualFold(lastOf(word, 5), "value") ||
		word == "default" || word == "string" && byteAt(text, at-1) == '<'
	if !namesValue {
		return 0, false
	}
	if quotes.at(text, end) {
		end++
	}
	if end = blanks.end(text, end); strings.IndexByte("=:>", byteAt(text, end)) >= 0 || text[at-1] == '-' {
		if text[at-1] != '-' || byteAt(text, end) == '=' {
			end++
		}
		return blanks.end(text, end), true
	}
	return 0, false
}
