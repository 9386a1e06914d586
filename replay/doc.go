// Package replay is the event model and the turn rules. Readers say what
// happened as events, a Builder groups them into turns, and Turn.LayOut lays a
// turn out for a clock. It touches no file, database or clock of its own.
package replay

//go:generate go tool msgp -io=false -tests=false -file event.go
//go:generate go tool msgp -io=false -tests=false -file derived.go
//go:generate go tool msgp -io=false -tests=false -file latest.go
