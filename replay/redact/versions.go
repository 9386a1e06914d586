package redact

import (
	"slices"

	"turnfold/replay"
)

// addVersion lists the texts that only another version of a session has.
func (w *walker) addVersion(events, calls []replay.Event) {
	version := &replay.Transcript{Events: slices.Concat(calls, events)}
	w.addLeftovers(version)
	version.Events = slices.DeleteFunc(version.Events, func(e replay.Event) bool { return e.Raw() })
	w.transcript(version, -1)
}

// callsIn lists a session's calls. One that all versions have may be all that says which file another's result shows.
func callsIn(t *replay.Transcript) (calls []replay.Event) {
	for i := range t.Events {
		if t.Events[i].Kind == replay.Call {
			calls = append(calls, t.Events[i])
		}
	}
	for _, subagent := range t.Subagents {
		calls = append(calls, callsIn(subagent)...)
	}
	return calls
}
