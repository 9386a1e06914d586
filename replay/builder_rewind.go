package replay

// rewind abandons the turns between the tip and the target, and restores the
// target's own line if that had been rewound before.
func (b *Builder) rewind(e *Event) {
	if e.Doubtful {
		for turn := b.turn(b.Tip); turn != nil && !turn.Doubtful; turn = b.turn(turn.Previous) {
			turn.Doubtful = true
		}
		return
	}
	target, known := b.Openers[e.ID]
	if e.ID == "" {
		target, known = b.Tip, true
		for left := e.Count; left > 0 && target >= 0; target = b.turn(target).Previous {
			if !b.turn(target).local() {
				left--
			}
		}
	}
	if !known || target == b.Tip {
		return
	}
	b.closeTurns()
	for from, to := b.Tip, target; from != to; {
		if from > to {
			b.abandon(b.turn(from), true)
			from = b.turn(from).Previous
		} else {
			b.abandon(b.turn(to), false)
			to = b.turn(to).Previous
		}
	}
	b.Tip = target
}

func (b *Builder) abandon(turn *Turn, abandoned bool) {
	sign := 1
	if turn.Abandoned = abandoned; abandoned {
		sign = -1
	}
	for i := range turn.Steps {
		b.Summary.countLines(turn.Steps[i].Changes, sign)
	}
	for step, deed := range turn.Deeds() {
		b.noteTests(turn, step, deed)
	}
}
