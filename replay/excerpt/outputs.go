package excerpt

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"turnfold/replay"
	"turnfold/replay/work"
)

const (
	keyPrefix  = "call:"
	lastFailed = "failed"
)

// Output is a call whose output is added to an excerpt. A Selection names it by its Key or its Place,
// as "failed" for the last call that failed, or by some of its command, for the last call that has that.
type Output struct {
	// Key stays the call's when a rewind gives its place to another. If the call is not there, it names nothing.
	Key string
	// Place is as Turn.CallPlace writes it.
	Place string
}

// answeredCall is a call of a chosen turn that has come back.
type answeredCall struct {
	Output
	step   *replay.Step
	target string
}

func (c *cut) isResult(seq int) bool { return c.played.Events.KindAt(seq) == replay.Result }

func (c *cut) answeredCalls() (found []answeredCall) {
	for _, turn := range c.played.Turns {
		calls := 0
		for i := range turn.Steps {
			step := &turn.Steps[i]
			if step.Kind != replay.Call {
				continue
			}
			if calls++; !c.chosen[turn.N] || turn.Abandoned || !slices.ContainsFunc(step.Seqs(), c.isResult) {
				continue
			}
			call := c.played.Events.Content(step)
			key := keyPrefix + hash(fmt.Sprint(turnKey(turn), calls, call.ID, call.Tool.Target))
			found = append(found, answeredCall{Output{key, fmt.Sprintf("%d.%d", turn.Number(), calls)}, step, call.Tool.Target})
		}
	}
	return found
}

// findOutputs looks up the calls that the selection names.
func (c *cut) findOutputs() error {
	if c.Outputs == "" || c.Content == All {
		return nil
	}
	calls := c.answeredCalls()
	slices.Reverse(calls)
	c.outputs = map[int]Output{}
	for name := range strings.SplitSeq(c.Outputs, "\n") {
		i := slices.IndexFunc(calls, func(call answeredCall) bool { return call.goesBy(name) })
		switch {
		case i >= 0:
			c.outputs[calls[i].step.Seq] = calls[i].Output
		case name == lastFailed:
			return errors.New("no call failed in the chosen turns, so there is no failure's output to add")
		case !strings.HasPrefix(name, keyPrefix):
			const ways = "name one as failed, as TURN.CALL such as 3.2, or by a part of its command"
			return fmt.Errorf("no call in the chosen turns is %q; %s", name, ways)
		}
	}
	return nil
}

var placeForm = regexp.MustCompile(`^\d+\.\d+$`)

func (call answeredCall) goesBy(name string) bool {
	switch {
	case name == lastFailed:
		// A pipe hides a check's exit code.
		checkFailed := slices.ContainsFunc(call.step.Deeds, func(d work.Deed) bool { return d.Result == work.Failed })
		return call.step.Status == replay.CallFailed || checkFailed
	case strings.HasPrefix(name, keyPrefix), placeForm.MatchString(name):
		return name == call.Key || name == call.Place
	}
	return name != "" && strings.Contains(call.target, name)
}

func (c *cut) addsOutput(step *replay.Step) bool {
	_, added := c.outputs[step.Seq]
	return added
}

// OutputKeys is the Selection.Outputs that names the same calls again.
func (r Report) OutputKeys() string {
	keys := make([]string, len(r.Outputs))
	for i, output := range r.Outputs {
		keys[i] = output.Key
	}
	return strings.Join(keys, "\n")
}
