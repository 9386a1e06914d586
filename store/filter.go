package store

import (
	"fmt"
	"time"

	"turnfold/replay"
)

var stateGroups = map[string][]replay.State{
	"running":    {replay.Running},
	"waiting":    {replay.Waiting},
	"unanswered": {replay.NoClosing, replay.Empty, replay.CutOff, replay.Failed, replay.Interrupted},
}

// Narrow sets the filter's states and dates from what a user wrote. Dates are
// in the zone of Now, and both are included. Empty ones change nothing.
func (f *Filter) Narrow(state, from, to string) error {
	if f.States = stateGroups[state]; state != "" && f.States == nil {
		return fmt.Errorf("the state %q is not running, waiting or unanswered", state)
	}
	day := func(text string, later int, into *time.Time) error {
		date, err := time.ParseInLocation(time.DateOnly, text, f.Now.Location())
		if err == nil {
			*into = date.AddDate(0, 0, later)
		} else if text != "" {
			return fmt.Errorf("the date %q is not written as 2026-08-25", text)
		}
		return nil
	}
	if err := day(from, 0, &f.From); err != nil {
		return err
	}
	return day(to, 1, &f.Until)
}
