package redact

import (
	"maps"
	"slices"
	"strings"
)

// passwordPlace says which argument of a command is a password that no word labels: the one after a flag, or the nth that is no flag.
type passwordPlace struct {
	flag string
	nth  int
}

// passwordPlaces is by the start of a command.
var passwordPlaces = map[string]passwordPlace{
	"htpasswd -b": {nth: 3}, "htpasswd -cb": {nth: 3}, "htpasswd -Bb": {nth: 3}, "htpasswd -nb": {nth: 2}, "htpasswd -Bbn": {nth: 2},
	"mosquitto_passwd -b": {nth: 3}, "rabbitmqctl add_user": {nth: 2}, "rabbitmqctl change_password": {nth: 2},
	"net user": {nth: 2}, "net use": {nth: 3}, "mc alias set": {nth: 4}, "wpa_passphrase": {nth: 2}, "vault login": {nth: 1},
	"snmp-server community": {nth: 1}, "ConvertTo-SecureString": {nth: 1},
	"nmcli": {flag: "password"}, "redis-cli": {flag: "AUTH"}, "sudo -S": {flag: "<<<"}, "ssh-keygen": {flag: "-N"},
	"security add-": {flag: "-w"}, "security unlock-keychain": {flag: "-p"}, "security create-keychain": {flag: "-p"},
	"security import": {flag: "-P"}, "ssm put-parameter": {flag: "--value"},
}

// commandStarts lists those by their first word, the longest first.
var commandStarts = func() map[string][]string {
	byWord := map[string][]string{}
	for _, command := range slices.Backward(slices.Sorted(maps.Keys(passwordPlaces))) {
		word := command[:wordEnd(command, 0)]
		byWord[word] = append(byWord[word], command)
	}
	return byWord
}()

// takeFromKnownCommand reads the arguments of a command that starts with a word.
func (s *scanner) takeFromKnownCommand(start, end int) {
	if start < s.knownCommandEnd || alnums.at(s.text, start-1) {
		return
	}
	text := upTo(s.text, start+256)
	for _, command := range commandStarts[text[start:end]] {
		if strings.HasPrefix(text[start:], command) {
			s.takePlace(passwordPlaces[command], text, bareBytes.end(text, start+len(command)))
			return
		}
	}
}

func (s *scanner) takePlace(place passwordPlace, text string, at int) {
	for previous, nth := "", 0; byteAt(text, at) == ' '; {
		at = argumentGap.end(text, at)
		v := valueAt(text, at)
		argument := text[at:v.next]
		if s.knownCommandEnd = v.next; argument == "" || argument == "&&" || argument == "|" {
			return
		}
		if argument[0] != '-' && argument[0] != '/' {
			nth++
		}
		if place.flag != "" && previous == place.flag || place.flag == "" && nth == place.nth {
			// The same words could start a sentence.
			if content := text[v.start:v.end]; v.quoted || isRareWord(content) || gradeOf(content) >= numbered {
				s.addUnlessStandIn(passwordKind, v.start, v.end)
			}
			return
		}
		previous, at = argument, v.next
	}
}

// takeAfterUserFlag reads "-u ana -p …" in any command. There -p may also give a port or a priority.
func (s *scanner) takeAfterUserFlag(end int) {
	text := upTo(s.text, end+nearBytes)
	if byteAt(text, end) != ' ' && byteAt(text, end) != ':' {
		return
	}
	at := valueAt(text, end+1).next
	if !hasAnyPrefix(text[at:], " -p ", " -P ", " /p:") {
		return
	}
	if before := lastOf(text[:end], 60); strings.Contains(before, "mysql") || strings.Contains(before, "mariadb") {
		return // what follows is the database
	}
	v := valueAt(text, at+len(" -p "))
	content := text[v.start:v.end]
	if isRareWord(content) || gradeOf(content) >= numbered && len(content) > 6 && !strings.ContainsAny(content, ":/.") {
		s.addUnlessStandIn(passwordKind, v.start, v.end)
	}
}
