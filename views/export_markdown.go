package views

import (
	"bufio"
	"cmp"
	"html"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"turnfold/replay"
	"turnfold/views/markup"
)

// A pull request has room for the start and end of a long output. One that was picked out is what the reader came for.
const (
	markdownOutputLines = 40
	pickedOutputLines   = 1000
)

// markdownWriter writes GitHub's Markdown, with <details> for folds.
type markdownWriter struct {
	*Renderer
	out *bufio.Writer
}

func (e Export) writeMarkdown(out *bufio.Writer) {
	m := e.markdown(e.Played, out)
	e.writeHeading(m, dotted(e.Project(), e.Branch, agentName(m.Session), Count(e.Summary.Turns, "turn"),
		when(e.cost.Tokens > 0, Tokens(e.cost.Tokens)+" tok"), Dollars(e.cost)+when(e.cost.Estimated, " at list prices")))
	m.turns(e.Turns)
	for _, subagent := range e.Subagents {
		e.writeSubagent(m, subagent)
	}
}

func (e Export) writeHeading(m markdownWriter, facts string) {
	m.put("# " + markup.Literal(Title(m.Session)))
	m.put(markup.Literal(facts))
	m.put(markup.Literal(dotted(e.Note, AddedOutputs(m.Session))))
	if by := sharedBy(m.Session); by != "" {
		m.put("**" + markup.Literal(printable(by)) + "**")
	}
	if note := sharedNote(m.Session); note != "" {
		m.quote(note)
	}
}

func (e Export) writeSubagent(m markdownWriter, subagent *replay.Played) {
	if subagent.AllTurns > 0 {
		m.folded(surfaceName(subagent.Surface)+" · "+Title(&subagent.Session), func() { e.markdown(subagent, m.out).turns(subagent.Turns) })
	}
}

func (e Export) markdown(played *replay.Played, out *bufio.Writer) markdownWriter {
	return markdownWriter{&Renderer{Session: &played.Session, Display: played.Display(e.clock.Time, replay.Answers), played: played}, out}
}

func (m markdownWriter) put(block string) {
	if block = strings.Trim(printable(block), "\n"); block != "" {
		_, _ = m.out.WriteString(block + "\n\n") // Flush reports a failure
	}
}

func (m markdownWriter) prose(text string) { m.put(markup.Inert(printable(text))) }

func (m markdownWriter) code(text, language string) {
	if strings.TrimSpace(text) != "" {
		m.put(markup.Fenced(printable(text), language))
	}
}

// printable drops what could act on a terminal. It must come before escaping, as it can join markup.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, ansi.Strip(text))
}

func (m markdownWriter) output(text string) {
	cut := cutText(text, markdownOutputLines, tailLines)
	if AddedOutputs(m.Session) != "" {
		cut = cutText(text, pickedOutputLines, markdownOutputLines)
	}
	m.code(cut.head+when(cut.middle != "", "… "+amountOf(cut.middle)+" …\n")+cut.tail, "")
}

func (m markdownWriter) quote(text string) { m.put(blockQuote(text)) }

// blockQuote shows text as typed.
func blockQuote(text string) string {
	lines := strings.Split(markup.Literal(strings.TrimSpace(printable(text))), "\n")
	for i, line := range lines {
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		lines[i] = "> " + strings.Repeat("&nbsp;", indent) + line[indent:]
	}
	return strings.Join(lines, "  \n")
}

func (m markdownWriter) remark(text string) {
	if text = strings.Join(strings.Fields(printable(text)), " "); text != "" {
		m.put("*" + markup.Literal(text) + "*")
	}
}

func (m markdownWriter) folded(summary string, inside func()) {
	m.put("<details><summary>" + markup.Unreferenced(html.EscapeString(replay.Label(summary))) + "</summary>")
	inside()
	m.put("</details>")
}

func (m markdownWriter) turns(turns []*replay.Turn) {
	for _, group := range m.Window(turns).groups() {
		m.put("---")
		m.remark(skippedText(group[0].Turn))
		write := func() {
			for i := range group {
				m.turn(&group[i])
			}
		}
		if group[0].Abandoned {
			m.folded("Rewound · "+Count(rewoundCount(group), "turn"), write)
		} else {
			write()
		}
	}
}

func (m markdownWriter) turn(r *replay.Layout) {
	for i := range r.Openers {
		m.step(placeOf(r.Turn, "o", i))
	}
	for i := range r.Outputs {
		m.step(placeOf(r.Turn, "u", i))
	}
	for _, row := range r.Rows {
		if fold := row.Fold; fold == nil {
			m.step(StepPlace(r.Turn, row.Step))
		} else if seam := dotted(seamText(r.Turn, fold), failures(fold)); fold.Withheld == len(fold.Steps) {
			m.remark(seam + " · not shared")
		} else {
			m.folded(dotted(seam, markTexts(foldMarks(r.Turn, fold))), func() {
				for _, i := range fold.Steps {
					if !r.Steps[i].Withheld {
						m.step(StepPlace(r.Turn, i))
					}
				}
			})
		}
	}
	if r.LastMessage >= 0 {
		m.remark("Last message:")
		m.prose(m.content(StepPlace(r.Turn, r.LastMessage)).Text)
	}
	m.remark(m.endingText(r))
	for _, i := range r.Markers {
		m.step(StepPlace(r.Turn, i))
	}
}

func (m markdownWriter) step(p Place) {
	switch c, step := m.content(p), p.Step(); {
	case step.Kind == replay.Task:
		m.task(c)
	case step.Withheld && c.Text == "":
	case step.Kind == replay.Message:
		m.prose(c.Text)
	case step.Kind == replay.Thinking, step.Kind == replay.Compaction:
		m.folded(cmp.Or(when(step.Kind == replay.Thinking, "Thought"), "Context compacted"), func() { m.prose(c.Text) })
	case step.Kind == replay.Output, step.Kind == replay.Note:
		m.output(c.Text)
	case step.Kind == replay.Call:
		m.call(p, c)
	default:
		m.quote(when(step.Kind == replay.Shell, "!") + c.Text + when(len(c.Images) > 0, "\n["+Count(len(c.Images), "image")+"]"))
		m.remark(markTexts(marksOf(step.Deeds)))
	}
}

func (m markdownWriter) task(c *replay.Content) {
	m.quote(dotted(taskHeading(c.Task), c.Text, when(c.Withheld && c.Text == "", "not shared")))
	if c.Task.Result != "" {
		m.folded("Result", func() { m.prose(c.Task.Result) })
	}
}

func (m markdownWriter) call(p Place, c *replay.Content) {
	item := func(checked bool, text string) string {
		return "- [" + cmp.Or(when(checked, "x"), " ") + "] " + markup.Literal(strings.Join(strings.Fields(printable(text)), " ")) + "\n"
	}
	switch tool := &c.Tool; tool.Kind {
	case replay.ToolQuestion:
		for _, question := range tool.Questions {
			chosen, own := choices(question, c.Outcome.Answers)
			list := ""
			for i, option := range question.Options {
				list += item(chosen[i], option.Label)
			}
			m.prose(question.Text)
			m.put(list + when(own != "", item(true, own)))
		}
		m.remark(when(len(c.Outcome.Answers) == 0, c.Text))
	case replay.ToolPlan:
		m.prose(tool.Body)
		m.remark(when(p.Step().Failed(), "Plan not approved. "+c.Text) + when(p.Step().Status == replay.Completed, "Plan approved."))
	default:
		line := m.summarise(p)
		about := dotted(when(tool.Kind != replay.ToolRun, line.target), markTexts(marksOf(p.Step().Deeds)), line.status)
		m.put("**" + markup.Literal(line.name) + "** " + markup.Literal(about))
		m.code(when(tool.Kind == replay.ToolRun, tool.Target), "sh")
		list := ""
		for _, todo := range tool.Todos {
			list += item(todo.Status == "completed", todo.Text)
		}
		m.put(list)
		for _, diff := range tool.Diffs {
			m.code(when(diff.Path != tool.Target, "+++ "+m.path(diff.Path)+"\n")+diff.Unified(), "diff")
		}
		if p.Step().Failed() || len(tool.Diffs)+len(tool.Todos) == 0 {
			m.output(c.Text)
		}
	}
}
