// Package work reads what a session delivered from the commands that it ran and
// what they printed: commits, pull requests, and checks with their results.
// It knows nothing of events or turns. A replay.Builder feeds a Tracker, and
// keeps what that finds on each step.
package work

//go:generate go tool msgp -io=false -tests=false -file deed.go
