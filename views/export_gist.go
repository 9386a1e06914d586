package views

import (
	"bufio"
	"bytes"
	"cmp"
	"strings"

	"turnfold/replay"
	"turnfold/replay/work"
	"turnfold/views/markup"
)

// Gist writes the session as Markdown, in parts that end between turns and are at most partSize unless one turn is larger.
// Its figures go in the summary alone, so that a session which only grows changes no line.
func (e Export) Gist(partSize int) (summary string, parts []string) {
	var written bytes.Buffer
	m := e.markdown(e.Played, bufio.NewWriter(&written))
	endPiece := func() {
		_ = m.out.Flush() // it writes to memory
		if last := len(parts) - 1; last >= 0 && len(parts[last])+written.Len() <= partSize {
			parts[last] += written.String()
		} else if written.Len() > 0 {
			parts = append(parts, written.String())
		}
		written.Reset()
	}
	e.writeHeading(m, dotted(e.Project(), e.Branch, agentName(m.Session)))
	m.put(deliveredList(e.Work()))
	for _, turn := range e.Turns {
		endPiece()
		m.remark(skippedText(turn))
		m.put(cmp.Or(when(turn.Counts(), "## Turn "+itoa(turn.Number())), "---"))
		m.turn(&m.Window([]*replay.Turn{turn}).Turns[0])
	}
	for _, subagent := range e.Subagents {
		endPiece()
		e.writeSubagent(m, subagent)
	}
	endPiece()
	figures := Figures(e.Family())
	return dotted(printable(Title(m.Session)), figures), parts
}

func deliveredList(delivered replay.Work) string {
	var list strings.Builder
	for _, done := range append(delivered.Commits, delivered.PullRequests...) {
		list.WriteString("- " + markup.Literal(printable(dotted(markOf(done.Deed).text, done.Name))))
		if done.Kind == work.PullRequest && markup.Linkable(done.Ref) && !strings.ContainsAny(done.Ref, "<> \n") {
			list.WriteString(" · <" + done.Ref + ">")
		}
		list.WriteString("\n")
	}
	return list.String()
}
