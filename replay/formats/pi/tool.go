package pi

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

var tools = reader.WithUsual(nil)

var (
	spillNames = regexp.MustCompile(`^pi-[a-z]+-[0-9a-f]{16}\.log$`)
	// spillNotice follows the end of a long output. How the command ended may follow it.
	spillNotice = regexp.MustCompile(`\n\n\[Showing [^\n]* Full output: ([^\n]+)\](\n\nCommand [^\n]*)?$`)
)

func (e *entry) call(b reader.Block) {
	tool := tools.Tool(b.Name, b.Input)
	if b.Name == "edit" {
		if e.Edits == nil {
			e.Edits = map[string]string{}
		}
		e.Edits[b.ID] = tool.Target
	}
	e.emit(replay.Event{Kind: replay.Call, ID: b.ID, Tool: tool})
}

func (e *entry) result(m *message) {
	event := replay.Event{Kind: replay.Result, ID: m.callID}
	event.Text, event.Images = m.textAndImages()
	isCommand := tools[m.toolName].Kind == replay.ToolRun
	if isCommand {
		event.Text = e.wholeOutput(event.Text)
	}
	path, isEdit := e.Edits[m.callID]
	delete(e.Edits, m.callID)
	switch {
	case m.isError:
		if event.Outcome = (&replay.Outcome{Failed: true}); isCommand {
			reader.TakeExit(&event, "Command exited with code ")
		}
	case isEdit:
		event.Outcome = reader.Patched(path, unified(m.details.Get("diff").Str))
	}
	e.emit(event)
}

func (e *entry) wholeOutput(preview string) string {
	at := strings.LastIndex(preview, "\n\n[Showing ")
	if at < 0 {
		return preview
	}
	notice := spillNotice.FindStringSubmatch(preview[at:])
	if notice == nil {
		return preview
	}
	spilled, found := e.out.SpilledToTemp(e.Head, notice[1], spillNames)
	if !found {
		return preview
	}
	return reader.WithTail(spilled, preview[:at]) + notice[2]
}

// unified converts Pi's diff, whose lines are a sign, a line number and the
// text, with "..." for a gap. Added lines have their new number, others their old.
func unified(diff string) string {
	var patch, hunk strings.Builder
	var start, before, after, shift int
	var changed bool
	flush := func() {
		if hunk.Len() > 0 {
			fmt.Fprintf(&patch, "@@ -%d,%d +%d,%d @@\n%s", start, before, start+shift, after, hunk.String())
		}
		hunk.Reset()
		shift, before, after, changed = shift+after-before, 0, 0, false
	}
	for line := range strings.Lines(diff) {
		sign := line[0]
		digits, text, _ := strings.Cut(strings.TrimLeft(strings.TrimSuffix(line[1:], "\n"), " "), " ")
		number, err := strconv.Atoi(digits)
		if err != nil || !strings.ContainsAny(line[:1], "+- ") {
			flush()
			continue
		}
		// Older versions number the lines above a change wrongly, so the first changed line places the hunk.
		if !changed {
			if start, changed = number-before, sign != ' '; sign == '+' {
				start -= shift
			}
		}
		if sign != '+' {
			before++
		}
		if sign != '-' {
			after++
		}
		hunk.WriteByte(sign)
		hunk.WriteString(text)
		hunk.WriteByte('\n')
	}
	flush()
	return patch.String()
}
