package replay

import "strings"

// addToCall starts a call's step, or adds to it wherever it is.
func (b *Builder) addToCall(turn *Turn, e *Event, step Step) *Turn {
	step.Key = KeyOf(e.ID)
	index, known := b.calls[step.Key]
	// Some agents write a result above its call.
	overtaken := known && b.Ledger.Calls[index].Uncalled && turn != nil && b.Ledger.Calls[index].Turn == turn.N
	if !known || e.ID == "" || e.Kind == Call && e.Join != Replace && !overtaken {
		if e.Kind == Decision {
			return turn
		}
		index = b.startCall(turn, step)
	}
	record := &b.Ledger.Calls[index]
	record.Uncalled = e.Kind == Result && (record.Uncalled || !known)
	turn = b.turn(record.Turn)
	call := &turn.Steps[record.Step]
	if call.Seq != step.Seq {
		call.More = append(call.More, step.Seq)
	}
	changedBefore := call.Changes
	if e.Tool != nil {
		b.describeCall(call, record, e)
	}
	outcome := e.outcome()
	switch {
	case e.Kind == Permission && call.Status == Pending:
		call.Status = Asking
	case e.Kind == Decision && outcome.Denied:
		call.Status = Denied
	case e.Kind == Decision && call.Status == Asking:
		call.Status = Pending
	case e.Kind == Result, e.Kind == Call && e.Tool != nil && e.Tool.NoResult:
		b.finishCall(call, e)
	}
	if !turn.Abandoned {
		b.Summary.countLines(changedBefore, -1)
		b.Summary.countLines(call.Changes, 1)
	}
	record.Open, record.Failed = call.Open(), call.Failed()
	if len(call.Changes) > 0 {
		b.Summary.Edited, b.Summary.EditedAt = true, max(b.Summary.EditedAt, call.At)
	}
	b.track(call, record, e)
	return turn
}

// startCall also serves a result whose call the file does not hold.
func (b *Builder) startCall(turn *Turn, step Step) int {
	turn = b.resumeWork(turn, step)
	step.Kind, step.Tool = Call, ToolOther
	b.calls[step.Key] = len(b.Ledger.Calls)
	unnamed := b.Ledger.name("")
	b.Ledger.Calls = append(b.Ledger.Calls, CallRecord{
		Key: step.Key, At: step.At, Tool: unnamed, Kind: unnamed, Turn: turn.N, Step: len(turn.Steps),
	})
	turn.Steps = append(turn.Steps, step)
	return len(b.Ledger.Calls) - 1
}

func (b *Builder) describeCall(call *Step, record *CallRecord, e *Event) {
	if e.Tool.Kind != "" {
		call.Tool, record.Kind = e.Tool.Kind, b.Ledger.name(string(e.Tool.Kind))
	}
	if e.Tool.Name != "" {
		record.Tool = b.Ledger.name(e.Tool.Name)
	}
	switch {
	case len(e.Tool.Diffs) == 0:
	case call.Status == Completed:
		call.Changes = changes(e.Tool.Diffs)
	default:
		// Sizing a diff is slow, and the result usually brings a ready patch.
		b.Edits[e.ID] = e.Tool.Diffs
	}
}

func (b *Builder) finishCall(call *Step, e *Event) {
	outcome := e.outcome()
	diffs := b.Edits[e.ID]
	delete(b.Edits, e.ID)
	if len(outcome.Diffs) > 0 {
		diffs = outcome.Diffs
	}
	call.Until = max(call.Until, e.At)
	switch {
	case outcome.Denied || call.Status == Denied:
		call.Status, call.Changes = Denied, nil
	case outcome.Failed:
		call.Status, call.Changes = CallFailed, nil
	default:
		call.Status = Completed
		if len(diffs) > 0 {
			call.Changes = changes(diffs)
		}
	}
}

func changes(diffs []Diff) []FileChange {
	sized := make([]FileChange, len(diffs))
	for i, diff := range diffs {
		sized[i].Path = strings.Clone(diff.Path)
		sized[i].Added, sized[i].Removed = diff.Size()
	}
	return sized
}

func (s *Summary) countLines(changes []FileChange, sign int) {
	for _, change := range changes {
		s.Added += sign * change.Added
		s.Removed += sign * change.Removed
	}
}
