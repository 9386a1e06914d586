package redact

import "strings"

// longestRow bounds a table's header and its rows.
const longestRow = 1024

// takeColumn hides the cells under a heading that is a label: in Markdown, CSV, aligned output or an INSERT.
func (s *scanner) takeColumn(n name) {
	text := s.text
	if n.start < s.tableEnd {
		return
	}
	separator, isHeading := headingSeparator(text, n)
	if !isHeading {
		return
	}
	from := max(0, n.start-longestRow)
	start, end := from+strings.LastIndexByte(text[from:n.start], '\n')+1, lineEnd(text, n.end, longestRow)
	s.tableEnd = end
	if separator == "," && s.takeInserted(n, start) || byteAt(text, end) != '\n' {
		return
	}
	headings := s.cellsOf(start, end, separator)
	column, columns := 0, len(headings)
	for i, heading := range headings {
		if heading.start <= n.start {
			column = i
		}
		if content := text[heading.start:heading.end]; len(content) > 32 || codeMarks.index(content) >= 0 ||
			content == "" && separator != "|" {
			return
		}
	}
	for at := end + 1; at < len(text) && columns > 1 && s.cancelled() == nil; at = end + 1 {
		end = lineEnd(text, at, longestRow)
		if row := text[at:end]; row != "" && (ruleBytes.all(row) || strings.Contains(row, "──")) {
			continue
		}
		cells := s.cellsOf(at, end, separator)
		if len(cells) != columns {
			return
		}
		s.takeCell(n, cells[column])
		s.tableEnd = end
	}
}

var (
	ruleBytes  = classOf("-+|:= \r")
	codeMarks  = classOf("(){}=;:")
	cellMargin = classOf(" \"'`*\r")
)

// headingSeparator says what divides the cells of the row that a name would be a heading in.
func headingSeparator(text string, n name) (string, bool) {
	after := cellMargin.end(upTo(text, n.end+40), n.end)
	next := byteAt(text, after)
	if next == '\n' || next == ')' {
		before := lastOf(text[:n.start], 40)
		next = byteAt(before, cellMargin.start(before, len(before))-1)
	}
	if next == '|' || next == ',' || next == '\t' || next == ';' {
		return everyByte[next : next+1], true
	}
	return "  ", strings.HasPrefix(text[n.end:], "  ") || strings.HasSuffix(text[:n.start], "  ") && byteAt(text, after) == '\n'
}

// cellsOf lists a row's cells, without their margins and quotes. The list holds until the next.
func (s *scanner) cellsOf(at, end int, separator string) []value {
	text, cells := s.text[:end], s.cells[:0]
	for at <= end {
		start := cellMargin.end(text, at)
		from := start
		if v, quoted := literalAt(text, max(at, start-1)); quoted {
			from = v.next
		}
		length := strings.Index(text[from:], separator)
		if length < 0 {
			length = end - from
		}
		cells = append(cells, value{start: start, end: max(start, cellMargin.start(text, from+length)), quoted: from > start})
		at = from + length + len(separator)
	}
	s.cells = cells
	return cells
}

func (s *scanner) takeCell(n name, cell value) {
	content := s.text[cell.start:cell.end]
	if len(content) < 4 || !bareBytes.all(content) || !cell.quoted && isCode(content) {
		return
	}
	g := gradeOf(content)
	isWord := g == numbered || g == plainWords && !isPredicate(content) && sensesIn(content)&namesSecret == 0
	if g >= hexadecimal || isWord && n.isPassword() {
		s.add(n.kind(), cell.start, cell.end)
	}
}

var tupleGap = classOf(" \t\r\n,")

// takeInserted reads INSERT INTO t (name, password) VALUES ('ana', '…'), and says whether the name was in one.
func (s *scanner) takeInserted(n name, lineStart int) bool {
	text := s.text
	opening := strings.LastIndexByte(text[lineStart:n.start], '(')
	closing := strings.IndexByte(upTo(text[n.end:], longestRow), ')')
	if opening < 0 || closing < 0 {
		return false
	}
	at := tupleGap.end(upTo(text, n.end+longestRow), n.end+closing+1)
	if !strings.EqualFold(upTo(text[at:], len("values")), "values") {
		return false
	}
	column := strings.Count(text[lineStart+opening:n.start], ",")
	for at = tupleGap.end(text, at+len("values")); byteAt(text, at) == '(' && s.cancelled() == nil; {
		end := tupleEnd(upTo(text, at+longestRow), at)
		if cells := s.cellsOf(at+1, end, ","); column < len(cells) && cells[column].quoted {
			s.takeCell(n, cells[column])
		}
		at, s.tableEnd = tupleGap.end(text, end+1), end
	}
	return true
}

func tupleEnd(text string, at int) int {
	for depth := 0; at < len(text); at++ {
		if v, quoted := literalAt(text, at); quoted {
			at = v.next - 1
		} else if text[at] == '(' {
			depth++
		} else if text[at] == ')' {
			if depth--; depth == 0 {
				break
			}
		}
	}
	return at
}
