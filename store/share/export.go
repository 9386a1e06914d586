package share

import (
	"context"
	"time"

	"turnfold/replay"
	"turnfold/replay/redact"
)

// ForExport returns what a file made at now should hold. It is redacted unless options is nil.
func ForExport(ctx context.Context, whole *replay.Transcript, selection redact.Selection, options *redact.Options, now time.Time) (part *replay.Transcript, err error) {
	whole.Freeze(now)
	// A whole export reads back as the same session. Any less leaves out what a link would.
	selection.KeepRewound = selection.Turns == redact.Range{} && selection.Content == redact.All
	if options == nil {
		part, err = redact.Select(whole, selection)
	} else {
		part, _, err = redact.Snapshot(ctx, whole, selection, *options)
	}
	if err != nil {
		return nil, err
	}
	// The file says that records were skipped, without their text.
	for _, e := range whole.Events {
		if e.Kind == replay.Damaged || e.Kind == replay.Unknown {
			part.Events = append(part.Events, replay.Event{Kind: e.Kind, Count: e.Count})
		}
	}
	return part, nil
}
