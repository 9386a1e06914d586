package library

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/replay/redact"
	"turnfold/store/chunk"
	"turnfold/store/disk"
	"turnfold/store/share"
)

// Export says what a file made from a session should hold.
type Export struct {
	share.Choices
	// Raw leaves secrets in.
	Raw bool
	// NoRewound leaves rewound turns out even of a whole session.
	NoRewound bool
	// At is the clock.
	At time.Time
}

// DefaultContent is what an export in that format holds unless told otherwise. Only JSON, which is read back, holds more than a link.
func DefaultContent(format string) excerpt.Content {
	if format == "json" {
		return excerpt.All
	}
	return excerpt.Work
}

// ForQuoting is the export that text for a pull request or for an agent is made from. It has tool output, which names commits.
func ForQuoting(turns excerpt.Range, at time.Time) Export {
	selection := excerpt.Selection{Turns: turns, Content: excerpt.All, KeepDoubtful: true}
	return Export{Choices: share.Choices{Selection: selection}, NoRewound: true, At: at}
}

// Export returns what a file made from one of the owner's sessions should hold.
func (l *Library) Export(ctx context.Context, id string, export Export) (result *redact.Result, err error) {
	standing, err := l.Links.StandingWords(ctx)
	if err != nil {
		return nil, err
	}
	err = l.readOriginal(ctx, id, export.Needs(), func(original share.Original) (err error) {
		result, err = export.of(ctx, original, standing, l.options.Env.Home)
		return err
	})
	return result, err
}

// File is a transcript that is exported without being added to a library.
type File struct {
	Path string
	// Choose picks one of its sessions by their ids.
	Choose func(ids []string) (int, error)
	// Data is the data folder, of which only the standing words are taken. It need not exist.
	Data, Home string
}

// OfFile returns what a file made from a transcript should hold. Orphan says that it is a subagent's whose parent's secrets are unknown.
func (e Export) OfFile(ctx context.Context, file File) (result *redact.Result, orphan bool, err error) {
	sessions, err := disk.Play(ctx, file.Path, e.Needs(), new(chunk.Spool).Tapes)
	if err != nil {
		return nil, false, cmp.Or(ctx.Err(), fmt.Errorf("cannot read %s: %s", file.Path, disk.Cause(err)))
	}
	ids := make([]string, len(sessions))
	for i, session := range sessions {
		ids[i] = session.ID
	}
	i, err := file.Choose(ids)
	if err != nil {
		return nil, false, err
	}
	original := share.Original{Played: sessions[i]}
	var standing []string
	if !e.Raw {
		if standing, err = standingWords(ctx, file.Data); err != nil {
			return nil, false, fmt.Errorf("cannot read the words to always hide (--data with an empty folder does without them): %w", err)
		}
		original.Parent = parentOnDisk(ctx, file.Path, original.Played)
		orphan = original.Parent == nil && original.Played.Parent != ""
	}
	result, err = e.of(ctx, original, standing, file.Home)
	return result, orphan, err
}

// OfLink returns part of what a link holds. Its owner has redacted it, and chosen what to leave in.
func (e Export) OfLink(ctx context.Context, snapshot *replay.Played) (*redact.Result, error) {
	e.Raw = true
	return e.of(ctx, share.Original{Played: snapshot}, nil, "")
}

func (e Export) of(ctx context.Context, original share.Original, standing []string, home string) (*redact.Result, error) {
	original.Played.Freeze(e.At)
	// A whole export reads back as the same session. Any less leaves out what a link would.
	e.KeepRewound = !e.NoRewound && e.Turns == excerpt.Range{} && e.Content == excerpt.All
	part, err := original.Take(e.Selection)
	if err != nil {
		return nil, err
	}
	part.CountsSkipped = true
	if !e.Raw {
		return e.Redact(ctx, original, part, standing, home)
	}
	snapshot, err := part.Record(ctx, original.Spool().Tapes)
	if err != nil {
		return nil, err
	}
	return &redact.Result{Snapshot: snapshot, Report: part.Report()}, nil
}
