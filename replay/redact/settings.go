package redact

import "strings"

// findInSecretsFiles hides every value of a secrets file: all of the text if it is one, or else
// the settings that follow a mention of one, as in a here-document, a patch or a pasted file.
func (s *scanner) findInSecretsFiles(n textKind) {
	text := s.text
	if n == secretsFile || n == secretsOutput {
		for at := 0; at < len(text) && !s.stopsAt(at); {
			end := lineEnd(text, at, len(text))
			if !s.takeSetting(at, end) && n == secretsFile {
				s.takeOtherLine(at, end)
			}
			at = end + 1
		}
		return
	}
	for at := 0; at < len(text) && !s.stopsAt(at); {
		i := strings.Index(text[at:], ".env")
		if i < 0 {
			return
		}
		start, end := dottedBytes.start(text, at+i), dottedBytes.end(text, at+i)
		if at = end; isSecretsFile(text[start:sentenceMarks.start(text, end)]) {
			at = s.takeMentioned(start, end)
		}
	}
}

// takeMentioned reads the settings that go with a file's name, and returns where they end.
func (s *scanner) takeMentioned(start, end int) int {
	text := s.text
	from := max(0, start-nearBytes*2)
	line := text[from+strings.LastIndexByte(text[from:start], '\n')+1 : start]
	if echo := lastIndex(line, "echo "); echo >= 0 && strings.Contains(line[echo:], ">") {
		v := valueAt(text, start-len(line)+echo+len("echo "))
		s.takeSetting(v.start, v.end)
	}
	last := lineEnd(text, end, len(text))
	if equals := strings.IndexByte(text[end:last], '='); equals >= 0 {
		// It is a line from grep, or a tool's argument.
		if name := wordBytes.start(text, end+equals); text[name-1] == ':' || text[name-1] == '"' {
			s.takeSetting(name, last)
		}
	}
	// A mention in a comment does not read again what the one before found to hold no setting.
	at, others := max(last+1, s.mentioned.comment), 0
	if last < s.mentioned.other && s.mentioned.other < at {
		others = 2
	}
	for at < len(text) && others < 4 && !s.stopsAt(at) {
		end = lineEnd(text, at, len(text))
		content := text[lineContent(text[:end], at):end]
		switch {
		case s.takeSetting(at, end):
			last, others = end, 3
		case content != "" && content[0] != '#' && content[0] != '@':
			if others += 2; others < 4 {
				s.mentioned.other = at
			}
		default:
			if s.mentioned.comment = at; last < at-nearBytes*4 {
				return last
			}
		}
		at = end + 1
	}
	return last
}

var lineMarks = classOf(" \t+-:|")

// lineContent passes over indentation, a diff's mark and a line number.
func lineContent(text string, at int) int {
	at = lineMarks.end(text, at)
	if end := digits.end(text, at); end > at && strings.HasPrefix(text[end:], "→") {
		return blanks.end(text, end+len("→"))
	} else if end > at && end-at < 7 && lineMarks.at(text, end) && !digits.at(text, end+1) {
		return lineMarks.end(text, end)
	}
	return at
}

// takeSetting hides the value in NAME=value, and says whether the line is such a setting.
func (s *scanner) takeSetting(start, end int) bool {
	text := s.text[:end]
	at := lineContent(text, start)
	for _, prefix := range [...]string{"#", " ", "export "} {
		if strings.HasPrefix(text[at:], prefix) {
			at += len(prefix)
		}
	}
	nameEnd := wordBytes.end(text, at)
	if nameEnd == at || byteAt(text, nameEnd) != '=' || lowers.count(text[at:nameEnd]) > 0 {
		return false
	}
	s.takeFileValue(nameEnd+1, end)
	return true
}

// takeOtherLine hides the value in any other line of a secrets file, or all of a line that has no name.
func (s *scanner) takeOtherLine(start, end int) {
	text := s.text[:end]
	at := lineContent(text, start)
	line := strings.TrimRight(text[at:], " \r")
	nameEnd := nameClosers.end(text, dottedBytes.end(text, nameClosers.end(text, at)))
	operator := blanks.end(text, nameEnd)
	switch {
	case alnums.count(line) == 0 || hasAnyPrefix(line, "#", ";", "[", "@@", "<", "BEGIN", "END", `\ `):
	case line[0] == '{':
		for ; at < end; at++ {
			if v, quoted := literalAt(text, at); quoted {
				if byteAt(text, blanks.start(text, at)-1) == ':' {
					s.addFileValue(v.start, v.end)
				}
				at = v.next - 1
			}
		}
	case hasAnyPrefix(line, "machine ", "login ", "password ", "account ", "default "):
		for at < end {
			from := blanks.end(text, bareBytes.end(text, at))
			to := bareBytes.end(text, from)
			if text[at] != 'm' {
				s.addFileValue(from, to)
			}
			at = max(at+1, blanks.end(text, to))
		}
	case byteAt(text, operator) == '=' && strings.Trim(text[operator:], "=\r") != "":
		s.takeFileValue(operator+1, end)
	case byteAt(text, operator) == ':' && !strings.HasPrefix(text[operator:], "://"):
		if strings.Count(line, ":") >= 4 && !strings.Contains(line, " ") {
			s.addFileValue(at+strings.LastIndexByte(line, ':')+1, at+len(line)) // .pgpass
		} else {
			s.takeFileValue(operator+1, end)
		}
	case !strings.Contains(line, " "):
		s.addFileValue(at, at+len(line))
	}
}

var valueTails = classOf(" \t\r,")

func (s *scanner) takeFileValue(start, end int) {
	text := s.text[:end]
	start = blanks.end(text, start)
	if v, quoted := literalAt(text, start); quoted {
		s.addFileValue(v.start, v.end)
		return
	}
	content, _, _ := strings.Cut(text[start:], " #")
	s.addFileValue(start, start+valueTails.start(content, len(content)))
}

func (s *scanner) addFileValue(start, end int) {
	value := s.text[start:end]
	t := tallyOf(value)
	if t.alnums() == 0 && len(value) < 4 || t.grade() == standIn && !strings.Contains(value, "://") && !t.isPath() {
		return
	}
	s.keep(s.hitAt(start, end, fileKind, reachOfSetting(settingName(s.text, start), t)))
}
