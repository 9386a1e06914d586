package redact

import (
	"slices"
	"strings"
)

// passwordFlags gives the flag that carries the password, for commands where it is one letter.
// With any other command the value has to look like a password.
var passwordFlags = map[string]string{
	"login": "-p", "sshpass": "-p", "mongo": "-p", "mongosh": "-p", "mongodump": "-p", "mongorestore": "-p", "cqlsh": "-p",
	"mysql": "-p", "mysqldump": "-p", "mysqladmin": "-p", "mariadb": "-p", "unrar": "-p", "redis": "-a", "valkey": "-a",
	"sqlcmd": "-P", "bcp": "-P", "mosquitto": "-P", "ipmitool": "-P", "zip": "-P", "unzip": "-P",
	"ldapsearch": "-w", "ldapadd": "-w", "ldapmodify": "-w", "ldapwhoami": "-w", "snmpwalk": "-c", "snmpget": "-c",
	"openssl": "-k", "curl": "", "smbclient": "", "lftp": "",
}

// userFlags take a user and a password in one argument.
var userFlags = []string{"-u", "-U", "--user", "--proxy-user", "-a", "--auth"}

// afterSignIn looks for a password in a command, a call or a sentence that signs in.
func (s *scanner) afterSignIn(start, end int) {
	n := name{start: start, end: end, sense: signsIn}
	word := s.text[start:end]
	s.takeSecondArgument(n)
	if word == "sudo" || word == "chpasswd" || word == "login" {
		s.takePiped(n)
	}
	if takesFlags(word) && start >= s.commandEnd {
		s.takeFlags(word, passwordFlags[word], end)
	}
	if word != "sudo" && word != "curl" && word != "wget" && byteAt(s.text, start-1) != '/' && byteAt(s.text, end) != '/' {
		s.takeAfter(n)
	}
}

// takeFlags reads a command's arguments, as far as the next command that could sign in.
func (s *scanner) takeFlags(command, flag string, at int) {
	text := upTo(s.text, at+1024)
	// MySQL's clients take a word after "-p " for the database.
	gluedOnly := hasAnyPrefix(command, "mysql", "mariadb")
	s.commandEnd = bareBytes.end(upTo(text, at+16), at)
	for at = s.commandEnd; byteAt(text, at) == ' ' || strings.HasPrefix(text[at:], "\\\n"); {
		at = argumentGap.end(text, at)
		v := valueAt(text, at)
		argument, next := text[at:v.next], value{}
		if strings.HasPrefix(argument, "-") {
			next = valueAt(text, blanks.end(text, v.next))
		}
		switch {
		case argument == "" || argument == "&&" || argument == "|":
			return
		case argument[0] != '-':
		case slices.Contains(userFlags, argument) && argument != flag:
			if i := strings.IndexAny(text[next.start:next.end], ":%,"); i >= 0 {
				s.addUnlessStandIn(passwordKind, next.start+i+1, next.end)
			}
		case argument == flag && !gluedOnly:
			s.addUnlessStandIn(passwordKind, next.start, next.end)
		case flag != "" && strings.HasPrefix(argument, flag) && (gluedOnly || gradeOf(argument[2:]) > plainWords):
			v = valueAt(text, at+len(flag))
			s.addUnlessStandIn(passwordKind, v.start, v.end)
		}
		if at = v.next; namesCommand(argument) {
			return
		}
	}
}

func namesCommand(argument string) bool {
	for word := range wordsIn(argument) {
		if senseOf(word)&signsIn != 0 && takesFlags(word) {
			return true
		}
	}
	return false
}

func takesFlags(command string) bool {
	_, found := passwordFlags[command]
	return found
}

var argumentGap = classOf(" \t\\\n")

func (s *scanner) addUnlessStandIn(kind string, start, end int) {
	value := s.text[start:end]
	isPort := numberBytes.all(value) && (len(value) <= 5 || !digits.all(value))
	isLabel := senseOf(value)&(namesPassword|qualifier) == namesPassword
	if len(value) >= 3 && value[0] != '-' && !isPort && !isLabel && !isStandIn(value) {
		s.add(kind, start, end)
	}
}

// takeSecondArgument reads login("ana", "…") and auth=("ana", "…"): the last of two literals in a row.
func (s *scanner) takeSecondArgument(n name) {
	text := upTo(s.text, n.end+nearBytes*2)
	at := n.end
	if strings.HasPrefix(text[at:], "=") {
		at++
	}
	if byteAt(text, at) != '(' || n.sense&namesSecret == 0 && !slices.Contains(signInCalls, strings.ToLower(text[n.start:n.end])) {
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
	echo := max(strings.LastIndex(s.text[from:from+pipe], "echo "), strings.LastIndex(s.text[from:from+pipe], "printf "))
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
