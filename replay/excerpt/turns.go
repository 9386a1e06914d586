package excerpt

import "turnfold/replay"

// turnWriter writes events so that they group into the turns that they came
// from, although the turns around those are gone.
type turnWriter struct {
	turns  []*replay.Turn
	chosen []bool
	ids    map[string]bool
	// emit takes each event until it returns false, which sets stopped.
	emit    func(*replay.Event) bool
	written int
	stopped bool
	// last is the newest turn written, and tip the one that the next would continue from.
	last, tip int
	// rewound says that the source has rewound since the last turn opened.
	rewound bool
	// standing is the newest turn written that was not rewound.
	standing *replay.Turn
	// takesOutput says that the newest turn was written as a command.
	takesOutput bool
}

func newTurnWriter(turns []*replay.Turn, chosen []bool, emit func(*replay.Event) bool) *turnWriter {
	w := &turnWriter{turns: turns, chosen: chosen, emit: emit, ids: map[string]bool{}, last: -1, tip: -1}
	for _, turn := range turns {
		w.ids[turn.ID] = true
	}
	return w
}

func (w *turnWriter) add(events ...replay.Event) {
	for _, e := range events {
		w.written++
		w.stopped = w.stopped || !w.emit(&e)
	}
}

// addTo writes an event of the turn at position n.
func (w *turnWriter) addTo(n int, e replay.Event) {
	own := isOpener(e.Kind) || e.Kind == replay.Output || e.Kind == replay.Rejection
	if w.rewound && n == w.last && n >= 0 && w.turns[n].Aside && !w.turns[n].Rejected && !own {
		w.closeLast() // or the turn at work behind it would take the event
	}
	late := n >= 0 && n < w.last && w.chosen[n]
	if e.Opener = ""; late {
		e.Opener = w.turns[n].ID
	}
	if isOpener(e.Kind) && w.ids[e.ID] {
		e.ID = "" // it would take over that turn's late events
	}
	w.add(e)
}

func isOpener(kind replay.Kind) bool {
	return kind == replay.Prompt || kind == replay.Shell || kind == replay.Task
}

func (w *turnWriter) opens(n int) bool { return n > w.last }

// open writes the first event of the turn at position n.
func (w *turnWriter) open(n int, e replay.Event) *replay.Turn {
	turn := w.turns[n]
	if (w.rewound || w.last != n-1) && e.Kind == replay.Task {
		w.closeLast() // or it could join a task row before it
	}
	if (e.Local || e.Kind == replay.Rejection) && (w.last != n-1 || w.rewound && !turn.Aside) {
		w.closeLast() // or it could pass for a command typed during the turn before it
	}
	w.rewindTo(turn.Previous)
	w.skipTo(turn)
	e.Opener, e.MidTurn = "", false
	if isOpener(e.Kind) || e.Kind == replay.Rejection || e.Kind == replay.Output {
		e.ID = turn.ID // an id that came from the turn's position would change
	}
	// Output or a rejection would pass for the answer to a command that it did
	// not follow, so it then needs an opener of its own.
	takesOutput := turn.Opener == replay.ByCommand || turn.Opener == replay.ByShell
	switch {
	case e.Kind == replay.Output && w.takesOutput:
		w.add(replay.Event{Kind: replay.Shell, ID: e.ID, At: e.At, Withheld: true})
		takesOutput = true
	case e.Kind == replay.Rejection && w.takesOutput && w.last != n-1:
		w.add(replay.Event{Kind: replay.Prompt, ID: e.ID, At: e.At, Text: e.Text, Local: true})
	}
	w.add(e)
	w.last, w.tip, w.rewound, w.takesOutput = n, n, false, takesOutput
	return turn
}

// skipTo lets a turn keep its number, though some before it are left out.
func (w *turnWriter) skipTo(turn *replay.Turn) {
	if turn.Abandoned {
		return
	}
	if w.standing != nil && turn.Before > w.standing.Number() {
		w.add(replay.Event{Kind: replay.About, Facts: &replay.Facts{TurnsSkipped: turn.Before - w.standing.Number()}})
	}
	w.standing = turn
}

// rewindTo moves the tip to the turn at position n, or to the nearest chosen one that led to it.
func (w *turnWriter) rewindTo(n int) {
	for n >= 0 && !w.chosen[n] {
		n = w.turns[n].Previous
	}
	switch {
	case n == w.tip:
	case n < 0:
		w.add(replay.Event{Kind: replay.Rewind, Count: w.written + 1})
	default:
		w.add(replay.Event{Kind: replay.Rewind, ID: w.turns[n].ID})
	}
	w.tip = n
}

// closeLast marks the newest turn as not the session's last, so that it is never
// running or waiting. Only a rewind does that without opening another turn, so
// it rewinds and comes back.
func (w *turnWriter) closeLast() {
	if tip := w.tip; tip >= 0 {
		w.add(replay.Event{Kind: replay.Rewind, Count: 1}, replay.Event{Kind: replay.Rewind, ID: w.turns[tip].ID})
	}
}

func (w *turnWriter) finish() {
	standing := w.last
	for standing >= 0 && (!w.chosen[standing] || w.turns[standing].Abandoned) {
		standing--
	}
	if standing != w.tip {
		w.rewindTo(standing)
	} else if w.last >= 0 && w.turns[w.last].Closed {
		w.closeLast()
	}
}
