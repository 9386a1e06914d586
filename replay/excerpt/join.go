package excerpt

import (
	"reflect"
	"slices"
	"strconv"

	"turnfold/replay"
)

// part is an event with its later chunks and updates joined in.
type part struct {
	replay.Event
	// until is when a streamed message's last chunk came.
	until int64
	// added marks the result of a call whose output is shared, though others' is not.
	added bool
}

// joiner makes the parts of the chosen steps, each as late as it can, so that it holds few at a time.
type joiner struct {
	*cut
	// steps is in the order of the turns, and those before next have been joined.
	steps []chosenStep
	next  int
	// dueAt gives, for the first event of a step, how many steps must have been joined by then.
	dueAt []int32
	// parts holds, by position, those that have not been taken, and made counts all so far.
	parts      map[int]part
	made       int
	shownCalls map[uint64]bool
}

type chosenStep struct {
	*replay.Step
	opener bool
}

func (c *cut) newJoiner() *joiner {
	j := &joiner{cut: c, dueAt: make([]int32, c.played.Events.Len()), parts: map[int]part{}, shownCalls: map[uint64]bool{}}
	for _, turn := range c.played.Turns {
		if !c.chosen[turn.N] {
			continue
		}
		for list, steps := range [][]replay.Step{turn.Openers, turn.Lead, c.finishedSteps(turn), turn.Outputs} {
			for i := range steps {
				j.steps = append(j.steps, chosenStep{&steps[i], list == 0})
				j.dueAt[steps[i].Seq] = int32(len(j.steps))
			}
		}
	}
	return j
}

// take returns what stands in for the event at seq, if a chosen step holds it. Positions must come in order.
func (j *joiner) take(seq int) (part, bool) {
	for ; j.next < int(j.dueAt[seq]); j.next++ {
		j.join(j.steps[j.next])
	}
	p, found := j.parts[seq]
	delete(j.parts, seq)
	return p, found
}

func (j *joiner) put(seq int, p part) {
	j.parts[seq] = p
	j.made++
}

func (j *joiner) join(step chosenStep) {
	content := j.played.Events.Content(step.Step)
	if step.Kind == replay.Call {
		j.shownCalls[step.Key] = j.showsCall(step.Step)
		j.joinCall(step.Step, &content)
		return
	}
	p := joinText(j.event(step.Seq), step.Step, &content)
	p.Event = j.withhold(p.Event, step.opener)
	p.Deeds = j.statedDeeds(step.Step)
	if p.Task != nil && !j.shownCalls[replay.KeyOf(p.Task.CallID)] && j.Selection != Everything {
		p.Task.CallID = ""
	}
	j.put(step.Seq, p)
}

func joinText(e replay.Event, step *replay.Step, content *replay.Content) part {
	p := part{Event: e}
	p.Text, p.Images, p.Join, p.Withheld = content.Text, content.Images, "", content.Withheld
	if e.Task != nil {
		task := content.Task
		p.Task = &task
	}
	if e.Kind == replay.Output {
		p.Outcome = outcomeOf(content.Outcome)
	}
	if e.Kind == replay.Compaction {
		p.until = step.Until
	}
	if isProse(e.Kind) {
		p.Final = e.Final || step.Ends && len(step.More) > 0
		p.until = step.Until
		// An update may have blanked it, and it still counts.
		p.Withheld = p.Withheld || isEmpty(&p.Event)
	}
	return p
}

// joinCall puts all that was asked on the call's first event and all the output
// on its last result. Of the others it keeps what decides the call's status.
func (j *joiner) joinCall(step *replay.Step, content *replay.Content) {
	seqs, lastResult, described := step.Seqs(), -1, false
	events := j.callFirst(seqs)
	for i, seq := range seqs {
		if events[i].Kind == replay.Result {
			lastResult = seq
		}
		described = described || events[i].Tool != nil
	}
	opaqueID := "withheld-" + strconv.Itoa(j.made)
	for i, seq := range seqs {
		e := events[i]
		first, completes := seq == step.Seq, e.Kind == replay.Call && e.Tool != nil && e.Tool.NoResult
		e.Tool, e.Join = nil, ""
		switch {
		case first && described:
			tool := content.Tool
			tool.NoResult, e.Tool = completes, &tool
		case completes:
			e.Tool, e.Join = &replay.Tool{NoResult: true}, replay.Replace
		case e.Kind == replay.Call && !first:
			continue
		}
		if e.Kind == replay.Result {
			status := statusOf(e.Outcome)
			if seq != lastResult && !first && (status == nil || !status.Denied) {
				continue
			}
			e.Text, e.Images, e.Outcome = "", nil, status
			if seq == lastResult {
				e.Text, e.Images, e.Outcome = content.Text, content.Images, withStatus(content.Outcome, status)
			}
		}
		if e.Deeds = nil; first {
			e.Deeds = j.statedDeeds(step)
		}
		if j.showsCall(step) {
			e = j.withholdOutput(e, step)
		} else {
			e = skeleton(e, opaqueID)
		}
		j.put(seq, part{Event: e, added: seq == lastResult && j.addsOutput(step)})
	}
}

// callFirst returns a call's events. One that was written below its result changes places with it,
// since redaction judges an output by the call before it.
func (c *cut) callFirst(seqs []int) []replay.Event {
	events := make([]replay.Event, len(seqs))
	for i, seq := range seqs {
		events[i] = c.event(seq)
	}
	overtaken := len(events) == 2 && events[0].Kind == replay.Result && events[1].Kind == replay.Call
	if overtaken && events[1].Tool != nil && !events[1].Tool.NoResult {
		slices.Reverse(events)
		events[0].Opener, events[1].Opener = events[1].Opener, events[0].Opener
	}
	return events
}

// statusOf keeps only whether something failed or was denied.
func statusOf(outcome *replay.Outcome) *replay.Outcome { return withStatus(replay.Outcome{}, outcome) }

func withStatus(outcome replay.Outcome, status *replay.Outcome) *replay.Outcome {
	outcome.Failed, outcome.Denied = status != nil && status.Failed, status != nil && status.Denied
	return outcomeOf(outcome)
}

// outcomeOf returns nil for plain success.
func outcomeOf(outcome replay.Outcome) *replay.Outcome {
	if reflect.ValueOf(outcome).IsZero() {
		return nil
	}
	return &outcome
}
