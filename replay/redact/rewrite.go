package redact

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

const (
	secretMark = "[REDACTED]"
	homeMark   = "~"
)

// hideIn rewrites the fields, and lists what it hid there.
func (h *hider) hideIn(ctx context.Context, fields []field) ([]Finding, error) {
	hidden := make([][]span, len(fields))
	err := inParallel(ctx, len(fields), func(i int) {
		f := fields[i]
		if hidden[i] = h.spansIn(*f.text); len(hidden[i]) > 0 && f.role != identifier {
			*f.text = rewrite(*f.text, hidden[i])
		}
	})
	if err != nil {
		return nil, err
	}
	aliases := map[string]string{}
	for i, f := range fields {
		if len(hidden[i]) > 0 && f.role == identifier {
			if aliases[*f.text] == "" {
				aliases[*f.text] = "redacted-" + strconv.Itoa(len(aliases)+1)
			}
			*f.text = aliases[*f.text]
		}
		for j, s := range hidden[i] {
			sameKey := h.multiline[s.finding] && j > 0 && hidden[i][j-1].finding == s.finding
			if !s.continues && !sameKey {
				h.findings[s.finding].Count++
			}
		}
	}
	homesLast := slices.Concat(h.findings[1:], h.findings[:1])
	return slices.DeleteFunc(homesLast, func(f Finding) bool { return f.Count == 0 && f.Rule != wordRule }), nil
}

func (s span) mark() string {
	if s.finding == homeFinding {
		return homeMark
	}
	return secretMark
}

// rewrite puts a mark in place of each span. Text that is JSON stays JSON.
func rewrite(text string, spans []span) string {
	var out strings.Builder
	out.Grow(len(text))
	copied := 0
	replace := func(start, end int, mark string) {
		if start >= copied {
			out.WriteString(text[copied:start])
			out.WriteString(mark)
		}
		copied = max(copied, end)
	}
	if start := strings.TrimSpace(text); start != "" && strings.IndexByte(`{["`, start[0]) >= 0 && json.Valid([]byte(text)) {
		replaceInJSON(text, spans, replace)
	} else {
		for _, s := range spans {
			replace(s.start, s.end, s.mark())
		}
	}
	out.WriteString(text[copied:])
	return out.String()
}

// replaceInJSON leaves punctuation alone, splits no escape, and turns a number
// that a span touches into a string.
func replaceInJSON(text string, spans []span, replace func(start, end int, mark string)) {
	isLiteral := func(b byte) bool { return isAlnum(b) || b == '-' || b == '+' || b == '.' }
	inString, marked := false, false
	for at := 0; at < len(text) && len(spans) > 0; {
		end, mark := at+1, spans[0].mark()
		switch {
		case text[at] == '"':
			inString, marked, mark = !inString, false, ""
		case inString && strings.HasPrefix(text[at:], `\u`):
			end = at + 6
		case inString && text[at] == '\\':
			end = at + 2
		case inString:
		case isLiteral(text[at]):
			end, mark = runEnd(text, at, isLiteral), `"`+secretMark+`"`
		default:
			marked, mark = false, ""
		}
		if mark != "" && spans[0].start < end {
			if marked {
				mark = ""
			}
			replace(at, end, mark)
			marked = true
		}
		for at = end; len(spans) > 0 && spans[0].end <= at; {
			spans, marked = spans[1:], false
		}
	}
}
