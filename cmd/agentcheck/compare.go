//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"turnfold/replay"
)

// export is what is compared of `turnfold export --format json`.
type export struct {
	Totals  struct{ Turns, Tokens int64 }
	Skipped struct{ Damaged, Unknown int }
	Turns   []struct {
		Opener         struct{ Text string }
		State, Closing string
		Abandoned      bool
		Folds          []struct {
			Calls  int `json:"tool_calls"`
			Failed int
		}
	}
	Events    []replay.Event
	Subagents []export
}

// sketch is a turn, as scripted or as read.
type sketch struct {
	Prompt, State, Answer string
	Calls, Failed         int
	Rewound               bool
}

func (c *check) sessions() (ids []string, err error) {
	list, err := c.output("turnfold", "list", "--json")
	for _, id := range gjson.Get(list, "#.id").Array() {
		ids = append(ids, id.Str)
	}
	return ids, err
}

// onlySession returns the id of the one session that turnfold should list.
func (c *check) onlySession() (string, error) {
	ids, err := c.sessions()
	if err != nil {
		return "", err
	}
	if len(ids) != 1 {
		return "", fmt.Errorf("turnfold should list one session, but lists %v", ids)
	}
	return ids[0], nil
}

// compare holds the whole session against all that was played.
func (c *check) compare() error {
	id, err := c.onlySession()
	if err != nil {
		return err
	}
	text, err := c.output("turnfold", "export", id, "--format", "json", "--no-redact")
	if err != nil {
		return err
	}
	var got export
	if err := json.Unmarshal([]byte(text), &got); err != nil {
		return fmt.Errorf("reading the export: %w", err)
	}
	spent := c.model.tokens()
	faults := []error{
		differs("the session's id", c.id, id),
		differs("turns", c.scripted(), got.sketches()),
		differs("the count of turns", int64(len(c.played)), got.Totals.Turns),
		differs("the total of tokens", spent.Total(), got.Totals.Tokens),
		differs("tokens by kind", spent, got.tokens()),
		differs("skipped records", export{}.Skipped, got.Skipped),
	}
	for _, t := range c.played {
		faults = append(faults, c.holds(got, t.calls))
	}
	return errors.Join(faults...)
}

func differs[T any](what string, want, got T) error {
	if difference := cmp.Diff(want, got); difference != "" {
		return fmt.Errorf("%s (-want +got):\n%s", what, difference)
	}
	return nil
}

func (c *check) scripted() (sketches []sketch) {
	for _, t := range c.played {
		s := sketch{Prompt: t.prompt, State: "answered", Answer: t.answer}
		for _, action := range t.calls {
			s.Calls += len(c.model.callsFor(action))
			if action.fails {
				s.Failed++
			}
		}
		sketches = append(sketches, s)
	}
	return sketches
}

func (e export) sketches() (sketches []sketch) {
	for _, t := range e.Turns {
		s := sketch{Prompt: t.Opener.Text, State: t.State, Answer: t.Closing, Rewound: t.Abandoned}
		for _, fold := range t.Folds {
			s.Calls += fold.Calls
			s.Failed += fold.Failed
		}
		sketches = append(sketches, s)
	}
	return sketches
}

// tokens counts each of the model's messages once, however often it was reported.
func (e export) tokens() (sum replay.Tokens) {
	counted := map[string]bool{}
	for _, event := range slices.Backward(e.Events) {
		if event.Usage != nil && (event.ID == "" || !counted[event.ID]) {
			counted[event.ID] = true
			sum.Add(event.Usage.Tokens)
		}
	}
	for _, subagent := range e.Subagents {
		sum.Add(subagent.tokens())
	}
	return sum
}

// holds looks for what the actions left: a command's output, a diff, a subagent's work and answer.
func (c *check) holds(e export, actions []action) error {
	var faults []error
	for _, a := range actions {
		switch {
		case a.edit && !slices.ContainsFunc(e.Events, showsEdit):
			faults = append(faults, fmt.Errorf("no diff of %s was read", editedFile))
		case a.command != "" && !e.says(replay.Result, a.prints):
			faults = append(faults, fmt.Errorf("the output of %q lacks %q", a.command, a.prints))
		case a.spills != "" && !c.agent.cutsOutput && !e.says(replay.Result, a.spills):
			faults = append(faults, fmt.Errorf("the output of %q lacks its middle", a.command))
		case a.delegate != nil && (len(e.Subagents) != 1 || !e.Subagents[0].says(replay.Message, a.delegate.answer)):
			faults = append(faults, fmt.Errorf("there should be one subagent, which answers %q; %d were read", a.delegate.answer, len(e.Subagents)))
		case a.delegate != nil:
			faults = append(faults, c.holds(e.Subagents[0], a.delegate.calls))
		}
	}
	return errors.Join(faults...)
}

func (e export) says(kind replay.Kind, text string) bool {
	return slices.ContainsFunc(e.Events, func(event replay.Event) bool { return event.Kind == kind && strings.Contains(event.Text, text) })
}

func showsEdit(event replay.Event) bool {
	var diffs []replay.Diff
	if event.Tool != nil {
		diffs = event.Tool.Diffs
	} else if event.Outcome != nil {
		diffs = event.Outcome.Diffs
	}
	return slices.ContainsFunc(diffs, func(d replay.Diff) bool {
		return strings.HasSuffix(d.Path, editedFile) && strings.Contains(d.Patch+d.Old, oldLine) && strings.Contains(d.Patch+d.New, newLine)
	})
}

// remembers checks that a resumed agent sent the model the earlier turns, in their order.
func remembers(request string, earlier []turn) error {
	for _, t := range earlier {
		for _, text := range []string{t.prompt, t.answer} {
			var found bool
			if _, request, found = strings.Cut(request, text); !found {
				return fmt.Errorf("the resumed agent did not send the model %q", text)
			}
		}
	}
	return nil
}
