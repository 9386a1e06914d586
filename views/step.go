package views

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/charmbracelet/x/ansi"

	"turnfold/replay"
	"turnfold/replay/work/netdiff"
)

// callLine is the one line that stands for a step.
type callLine struct {
	name, target, status, took string
	added, removed             int
}

func (s *Renderer) summarise(p Place) callLine {
	step, c := p.Step(), s.content(p)
	switch step.Kind {
	case replay.Thinking:
		return callLine{name: "Thought", target: replay.Label(strings.ReplaceAll(c.Text[:replay.RuneStart(c.Text, 600)], "**", ""))}
	case replay.Note:
		return callLine{name: "Status", target: replay.Label(ansi.Strip(c.Text[:replay.RuneStart(c.Text, 600)]))}
	default:
	}
	line := callLine{
		name: toolName(c.Tool.Name), target: replay.Label(s.target(&c.Tool)), status: s.callStatus(p, c),
		took: when(step.At > 0 && !c.Outcome.Background, duration(time.Duration(step.Until-step.At)*time.Millisecond)),
	}
	for _, change := range step.Changes {
		line.added, line.removed = line.added+change.Added, line.removed+change.Removed
	}
	return line
}

// toolName writes mcp__github__create_issue as "github: create_issue".
func toolName(name string) string {
	if rest, isMCP := strings.CutPrefix(name, "mcp__"); isMCP {
		name = strings.Replace(rest, "__", ": ", 1)
	}
	return cmp.Or(replay.Label(name), "Tool")
}

func (s *Renderer) target(tool *replay.Tool) string {
	if len(tool.Todos) == 0 {
		return cmp.Or(s.path(tool.Target), tool.Purpose, tool.Input)
	}
	done, doing := 0, ""
	for _, todo := range tool.Todos {
		switch todo.Status {
		case "completed":
			done++
		case "in_progress":
			doing = cmp.Or(doing, todo.Text)
		}
	}
	return dotted(fmt.Sprintf("%d of %d done", done, len(tool.Todos)), doing)
}

func (s *Renderer) callStatus(p Place, c *replay.Content) string {
	step := p.Step()
	switch {
	case step.Status == replay.Denied:
		return "denied"
	case c.Outcome.ExitCode != 0:
		return "exit " + itoa(c.Outcome.ExitCode)
	case step.Status == replay.CallFailed:
		return "failed"
	case step.Status == replay.Asking:
		return "asked permission"
	case step.Open() && s.Display.Live && s.Display.Activity != replay.Away && !p.Turn.Closed && p.Turn.Ending == "":
		return "running"
	case step.Open():
		return "no result"
	case c.Outcome.Background:
		return "in background"
	}
	return when(c.Decision != nil, "allowed")
}

func (s *Renderer) currentCall(p Place) string {
	tool := &s.content(p).Tool
	return replay.Label(when(tool.Kind != replay.ToolRun, toolName(tool.Name)+" ") + s.target(tool))
}

// final says that a step's body will not change.
func final(step *replay.Step) bool {
	return step.Kind == replay.Call && !step.Open() && step.Tool != replay.ToolSubagent
}

// wholeBody marks a body that is shown in full. An update of its turn passes it by, and it reloads itself.
func (s *Renderer) wholeBody(p Place) templ.Attributes {
	if !s.served() || !s.Whole && !s.focused(p) {
		return nil
	}
	return templ.Attributes{
		"data-whole": true, "data-lazy": true, "data-loaded": true, "data-final": final(p.Step()),
		"hx-get": s.part(stepPath(p), "whole", "1"), "hx-trigger": "fill", "hx-swap": "innerMorph strip:true",
	}
}

func only(condition bool, component templ.Component) templ.Component {
	if condition {
		return component
	}
	return nil
}

func (s *Renderer) callLink(callID string) string {
	switch {
	case callID == "":
		return ""
	case s.served():
		return s.URL("/call", "id", callID)
	}
	return s.export.anchorOf(s, callID)
}

// endingText is what a turn says after its folds, or "" if its answer says it all.
func (s *Renderer) endingText(r *replay.Layout) string {
	switch {
	case r.State == replay.Interrupted:
		return "Interrupted"
	case r.State == replay.Failed:
		return cmp.Or(cutText(s.contents().Content(&replay.Step{Seq: r.EndSeq}).Text, 40, 0).head, "The turn ended on an error.")
	case r.State == replay.Waiting:
		return "Waiting for an answer"
	case r.State == replay.Running && s.Display.Frozen && !s.Following:
		return "Still working when this was shared"
	case r.State == replay.Running:
		return "Working…"
	case r.State == replay.OutOfReach:
		return "Its machine is away. It was still working when last heard from."
	case r.State == replay.NoClosing:
		return "TURN FINISHED · NO CLOSING MESSAGE"
	case r.Notice != nil:
		return r.Notice.Command + r.Notice.Advice
	}
	return r.Reason
}

func withheldText(turn *replay.Turn, fold *replay.Fold) string {
	calls, thoughts := 0, 0
	for _, i := range fold.Steps {
		if step := &turn.Steps[i]; step.Withheld && step.Kind == replay.Call {
			calls++
		} else if step.Withheld && step.Kind == replay.Thinking {
			thoughts++
		}
	}
	notes := fold.Withheld - calls - thoughts
	return "Not shared: " + dotted(counted(calls, "tool call"), when(thoughts > 0, "thinking"), when(notes > 0, "status messages"))
}

func taskHeading(task replay.TaskInfo) string {
	mark := map[string]string{"good": "✓ ", "bad": "✗ "}[taskClass(task.Status)]
	return strings.TrimSpace(mark + cmp.Or(task.Source, "Background task") + " " + task.Status)
}

func taskClass(status string) string {
	return map[string]string{"completed": "good", "failed": "bad", "killed": "bad"}[status]
}

// choices says which options were picked, and what the user wrote beyond them.
func choices(question replay.Question, answers []replay.Answer) (chosen []bool, own string) {
	chosen = make([]bool, len(question.Options))
	at := slices.IndexFunc(answers, func(a replay.Answer) bool { return a.Question == question.Text })
	if at < 0 {
		return chosen, ""
	}
	answer := answers[at].Text
	if i := slices.IndexFunc(question.Options, func(o replay.Option) bool { return o.Label == answer }); i >= 0 {
		chosen[i] = true
		return chosen, ""
	}
	// Several picks come joined by commas, which a label may hold too.
	rest := ", " + answer + ", "
	for i, option := range question.Options {
		if before, after, found := strings.Cut(rest, ", "+option.Label+", "); found {
			chosen[i], rest = true, before+", "+after
		}
	}
	return chosen, strings.Trim(rest, ", ")
}

func described(question replay.Question) bool {
	return slices.ContainsFunc(question.Options, func(o replay.Option) bool { return o.Description != "" })
}

// ImageType is the media type of a picture that is safe to show, or "". SVG can hold script.
func ImageType(image replay.Image) string {
	kind := http.DetectContentType(image.Data)
	return when(slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, kind), kind)
}

func (s *Renderer) imageSource(p Place, c *replay.Content, i int) string {
	switch kind := ImageType(c.Images[i]); {
	case kind == "":
		return ""
	case s.served():
		return s.URL(stepPath(p) + "/images/" + itoa(i))
	default:
		return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(c.Images[i].Data)
	}
}

// RawField returns the text behind one of a step's copy buttons.
func (s *Renderer) RawField(c *replay.Content, field string) (string, bool) {
	if digits, isDiff := strings.CutPrefix(field, "diff"); isDiff {
		if i, err := strconv.Atoi(digits); err == nil && i >= 0 && i < len(c.Tool.Diffs) {
			diff := c.Tool.Diffs[i : i+1]
			return netdiff.Compose(diff).Patch(netdiff.Path(s.Session.Dir, s.Session.Dir, diff[0].Path)), true
		}
	}
	text, known := map[string]string{
		"text": c.Text, "result": c.Task.Result, "body": c.Tool.Body, "target": c.Tool.Target, "input": c.Tool.Input,
	}[field]
	return ansi.Strip(text), known
}
