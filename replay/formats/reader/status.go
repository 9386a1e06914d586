package reader

import "turnfold/replay"

// Status is what an agent's process says of its session now. It is state, and no part of a transcript.
type Status struct {
	Agent, ID string
	// Activity is empty if the process does not say. At is when it began, in Unix milliseconds.
	Activity replay.Activity
	At       int64
	Process  Process
}

// Process tells a process from a later one with its number. All but the ID is optional.
type Process struct {
	ID int
	// StartedBy is a time when it was running, in Unix milliseconds.
	StartedBy int64
	// Ticks is when it started, as Linux counts from boot.
	Ticks string
	// Domain is where the ID holds: the system's name, and on Linux ":MACHINE-ID:pid:[NAMESPACE]" after it.
	Domain string
}
