package excerpt

import (
	"strings"

	"turnfold/replay"
)

// bare keeps only what lays an event out. It lists what stays, so that a field
// added later is withheld until someone decides otherwise.
func bare(e replay.Event) replay.Event {
	return replay.Event{
		Kind: e.Kind, Opener: e.Opener, At: e.At, Join: e.Join, MidTurn: e.MidTurn, Final: e.Final,
		Ending: e.Ending, Outcome: statusOf(e.Outcome), Withheld: true,
	}
}

// skeleton is an event of a call that only its seam may count.
func skeleton(e replay.Event, id string) replay.Event {
	kept := bare(e)
	kept.ID = id
	if e.Tool != nil {
		kept.Tool = &replay.Tool{Kind: e.Tool.Kind, NoResult: e.Tool.NoResult}
	}
	return kept
}

func isEmpty(e *replay.Event) bool { return strings.TrimSpace(e.Text) == "" && len(e.Images) == 0 }

func (c *cut) showsCall(step *replay.Step) bool {
	return c.Content != Messages || step.Asks() || c.addsOutput(step)
}

// withhold applies the content level to any step but a call.
func (c *cut) withhold(e replay.Event, opener bool) replay.Event {
	switch {
	case e.Kind == replay.Compaction && !c.summaries:
		return bare(e)
	case c.Content == All:
		return e
	}
	switch e.Kind {
	case replay.Prompt, replay.Shell, replay.Rejection, replay.Message:
		// Empty ones tell the reader that "this" in the text was a picture.
		e.Images = make([]replay.Image, len(e.Images))
		// No page shows the folder of a command that the user ran, but through its deeds.
		e.Tool = nil
		return e
	case replay.Task:
		return withholdTask(e, opener || c.Content == Work)
	default:
		return bare(e)
	}
}

func withholdTask(e replay.Event, showSummary bool) replay.Event {
	kept := bare(e)
	kept.ID = e.ID
	var task replay.TaskInfo
	if e.Task != nil {
		task = *e.Task
		kept.Task = &replay.TaskInfo{Source: task.Source, Status: task.Status, CallID: task.CallID}
	}
	// A short message from another agent is its own summary, and has nothing else.
	isMessage := task.Result == "" && task.Status == "" && task.CallID == ""
	if showSummary && !isMessage && !quotes(e.Text, task.Result) {
		kept.Text, kept.Withheld = e.Text, e.Withheld || task.Result != ""
	}
	return kept
}

// quotes says whether a summary is only the start of body.
func quotes(summary, body string) bool {
	start := strings.TrimRight(replay.Label(summary), ".…")
	return start != "" && strings.HasPrefix(replay.Label(body), start)
}

// withholdOutput applies the content level to an event of a call that is shown.
// The result of a question or a plan is the user's answer, which stays.
func (c *cut) withholdOutput(e replay.Event, step *replay.Step) replay.Event {
	if c.Content == All {
		return e
	}
	e.Images = nil
	if e.Tool != nil {
		e.Tool = c.withholdInput(*e.Tool)
	}
	asks := step.Asks()
	if e.Kind == replay.Result && !asks && !c.addsOutput(step) {
		e.Text, e.Withheld = "", true
	}
	if e.Outcome != nil {
		kept := replay.Outcome{ExitCode: e.Outcome.ExitCode, Background: e.Outcome.Background}
		if asks {
			kept.Answers = e.Outcome.Answers
		}
		if c.Content == Work {
			kept.Diffs = e.Outcome.Diffs
		}
		e.Outcome = withStatus(kept, e.Outcome)
	}
	return e
}

func (c *cut) withholdInput(tool replay.Tool) *replay.Tool {
	switch {
	case tool.Kind == replay.ToolSubagent:
		// The prompt is the subagent's first message, wherever the call keeps it.
		if quotes(tool.Target, tool.Body) {
			tool.Target = ""
		}
		if quotes(tool.Purpose, tool.Body) {
			tool.Purpose = ""
		}
		tool.Body, tool.Input = "", ""
	case c.Content == Messages:
		tool.Diffs = nil
		if tool.Body != "" || len(tool.Questions) > 0 {
			tool.Input = ""
		}
	}
	return &tool
}
