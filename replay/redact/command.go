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
	if flag, takes := passwordFlags[word]; takes && start >= s.commandEnd {
		s.takeFlags(word, flag, end)
	}
	// In /login, login.html and connect.sid the word is part of a name.
	inName := byteAt(s.text, start-1) == '/' || byteAt(s.text, end) == '/' || byteAt(s.text, end) == '.' && lowers.at(s.text, end+1)
	if word != "sudo" && word != "curl" && word != "wget" && !inName {
		s.takeAfter(n)
	}
}

// takeFlags reads a command's arguments, as far as the next command that could sign in.
func (s *scanner) takeFlags(command, flag string, at int) {
	text := upTo(s.text, at+1024)
	// MySQL's clients take a word after "-p " for the database.
	gluedOnly := hasAnyPrefix(command, "mysql", "mariadb")
	s.commandEnd = bareBytes.end(upTo(text, at+16), at)
	at = s.commandEnd
	// A program gives a command as a list of literals.
	gap, isList := argumentGap, quotes.at(text, at) && byteAt(text, at+1) == ','
	if isList {
		gap, at = tupleGap, at+1
	}
	for byteAt(text, at) == ' ' || strings.HasPrefix(text[at:], "\\\n") || isList && byteAt(text, at) == ',' {
		at = gap.end(text, at)
		v := valueAt(text, at)
		argument, next := text[at:v.next], value{}
		if isList {
			argument, at = text[v.start:v.end], v.start
		}
		if argument != "" && argument == flag && !gluedOnly || slices.Contains(userFlags, argument) {
			next = valueAt(text, blanks.end(text, v.next))
			if isList {
				next, _ = literalAt(text, gap.end(text, v.next))
			}
		}
		switch {
		case argument == "" || argument == "&&" || argument == "|" || isList && !v.quoted:
			return
		case argument[0] != '-':
		case slices.Contains(userFlags, argument) && argument != flag:
			s.takeAfterUser(next)
		case flag == "" && hasAnyPrefix(argument, "-u", "--user="):
			s.takeAfterUser(v)
		case argument == flag && !gluedOnly:
			s.addUnlessStandIn(passwordKind, next.start, next.end)
		case flag != "" && strings.HasPrefix(argument, flag) && (gluedOnly || gradeOf(argument[2:]) > plainWords):
			glued := valueAt(text, at+len(flag))
			if isList {
				glued = value{start: at + len(flag), end: v.end}
			}
			v.next = max(v.next, glued.next)
			s.addUnlessStandIn(passwordKind, glued.start, glued.end)
		}
		if at = v.next; namesCommand(argument) {
			return
		}
	}
}

func (s *scanner) takeAfterUser(v value) {
	if i := strings.IndexAny(s.text[v.start:v.end], ":%,"); i >= 0 {
		s.addUnlessStandIn(passwordKind, v.start+i+1, v.end)
	}
}

func namesCommand(argument string) bool {
	const shortest = len("zip")
	for at := shortest - 1; at < len(argument); at += shortest {
		if !lowers[argument[at]] {
			continue
		}
		start := lowers.start(argument, at)
		at = lowers.end(argument, at)
		if word := argument[start:at]; len(word) >= shortest && !uppers.at(argument, start-1) {
			if _, takesFlags := passwordFlags[word]; takesFlags {
				return true
			}
		}
	}
	return false
}

var argumentGap = classOf(" \t\\\n")

func (s *scanner) addUnlessStandIn(k kind, start, end int) {
	value := s.text[start:end]
	isPort := numberBytes.all(value) && (len(value) <= 5 || !digits.all(value))
	isLabel := senseOf(value)&(namesPassword|qualifier) == namesPassword
	if t := s.tallyOf(value); len(value) >= 3 && (value[0] != '-' || t.isScrambled()) && !isPort && !isLabel && !t.isStandIn() {
		s.add(k, start, end)
	}
}
