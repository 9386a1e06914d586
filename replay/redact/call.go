package redact

import "strings"

// takeSecondArgument reads login("ana", "…") and auth=("ana", "…"): the last of two literals in a row.
func (s *scanner) takeSecondArgument(n name) {
	text := upTo(s.text, n.end+nearBytes*2)
	at := n.end
	if strings.HasPrefix(text[at:], "=") {
		at++
	}
	if byteAt(text, at) != '(' || n.sense&namesSecret == 0 && !isAnyOf(text[n.start:n.end], signInCalls) {
		return
	}
	var previous value
	for range 4 {
		at = blanks.end(text, at+1)
		v, quoted := literalAt(text, at)
		if !quoted {
			v.next = dottedBytes.end(text, at)
		}
		if at = v.next; byteAt(text, at) != ',' {
			if content := text[v.start:v.end]; quoted && previous.quoted && !strings.Contains(content, " ") {
				s.addUnlessStandIn(passwordKind, v.start, v.end)
			}
			return
		}
		previous = v
	}
}

var signInCalls = []string{"login", "logon", "signin", "authenticate", "connection"}

// takePiped reads the password that echo hands to a command on its standard input.
func (s *scanner) takePiped(n name) {
	if s.text[n.start:n.end] == "sudo" && !strings.HasPrefix(s.text[n.end:], " -S") {
		return
	}
	from := max(0, n.start-nearBytes)
	pipe := strings.IndexByte(s.text[from:n.start], '|')
	if pipe < 0 {
		return
	}
	pipe = strings.LastIndexByte(s.text[from:n.start], '|')
	echo := max(lastIndex(s.text[from:from+pipe], "echo "), lastIndex(s.text[from:from+pipe], "printf "))
	if echo < 0 || strings.Contains(s.text[from+echo:n.start], "\n") {
		return
	}
	at := lowers.end(s.text, from+echo) + 1
	if hasAnyPrefix(s.text[at:], "-n ", "%s ", "'%s' ", `"%s" `) {
		at += strings.IndexByte(s.text[at:], ' ') + 1
	}
	v := valueAt(s.text[:from+pipe], at)
	s.addUnlessStandIn(passwordKind, v.start+strings.IndexByte(s.text[v.start:v.end], ':')+1, v.end)
}
