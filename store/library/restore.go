package library

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"turnfold/store/archive"
	"turnfold/store/disk"
)

// Outcome is what became of one file of a restored session.
type Outcome int

// The outcomes. A file that is there already is never touched.
const (
	Written Outcome = iota
	AlreadyThere
	InTheWay
	// Lacking is a file that the transcript goes on from, and the archive does not have. Its Path is only an id.
	Lacking
)

// Restored is one file of a restored session. The first is its transcript.
type Restored struct {
	Path    string
	Outcome Outcome
}

// Restore writes a session's own files, its subagents', their side files and those that it goes on from back where
// their agent looks for them or, if to is set, into that folder. If another transcript is in the way, it writes nothing.
func (l *Library) Restore(ctx context.Context, id, to string) (files []Restored, err error) {
	// The second of two clicks must not find the first one's files half made.
	l.restoring.Lock()
	defer l.restoring.Unlock()
	plan, err := l.planRestore(ctx, id, to)
	if err != nil {
		return nil, err
	}
	plan, lacking, err := l.withBases(ctx, plan, to)
	if err != nil {
		return nil, err
	}
	for i, file := range plan {
		if plan[i].content, err = l.archive.Content(ctx, archive.ByID(file.version)); err != nil {
			return nil, err
		}
	}
	if machine := plan[0].content.Source.Machine(); machine != "" && to == "" {
		files, err = l.restoreOn(ctx, machine, plan)
	} else {
		files, err = carryOut(plan, compare, func(file plannedFile) error { return writeNew(file.path, file.content.From(ctx, 0)) })
	}
	if err == nil && lacking != "" && files[0].Outcome != InTheWay {
		files = append(files, Restored{lacking, Lacking})
	}
	return files, err
}

func carryOut(plan []plannedFile, compare func(*archive.Content, string) Outcome, write func(plannedFile) error) ([]Restored, error) {
	files := make([]Restored, len(plan))
	for i, file := range plan {
		if files[i] = (Restored{file.path, compare(file.content, file.path)}); files[0].Outcome == InTheWay {
			return files[:1], nil
		}
	}
	// The transcript goes last, so that its agent never finds it without the rest.
	for i, file := range slices.Backward(plan) {
		if files[i].Outcome != Written {
			continue
		}
		if err := write(file); errors.Is(err, fs.ErrExist) {
			files[i].Outcome = AlreadyThere
		} else if err != nil {
			return nil, fmt.Errorf("cannot write %s: %s", file.path, disk.Cause(err))
		}
	}
	return files, nil
}

// Rewrites lists the ids of the forms that a session's files had before they were last written over, newest first.
// They may differ only in what no page shows.
func (l *Library) Rewrites(ctx context.Context, id string) (ids []string, err error) {
	chat, _, err := l.resolve(ctx, id)
	if err != nil {
		return nil, err
	}
	versions, err := archive.Get(ctx, l.archive, func(t archive.Tx) ([]archive.Version, error) { return t.WorthReadingOf([]int64{chat.Key}) })
	slices.SortFunc(versions, func(a, b archive.Version) int { return cmp.Compare(b.ID, a.ID) })
	for _, v := range versions {
		if !v.Latest && !v.Converted && v.Source.Kind == archive.File {
			ids = append(ids, archive.VersionID(chat.ID, v.ID))
		}
	}
	return ids, err
}

// compare says what restoring to path comes to. A file that has grown since holds all that the archive has.
func compare(content *archive.Content, path string) Outcome {
	if !isTaken(path) {
		return Written
	}
	file, info, err := disk.Open(path)
	if err != nil {
		return InTheWay
	}
	defer file.Close()
	if content.Starts(io.NewSectionReader(file, 0, info.Size())) {
		return AlreadyThere
	}
	return InTheWay
}

// isTaken says whether anything has that name, even a link that leads nowhere.
func isTaken(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// writeNew makes a file appear whole or not at all, and never in place of another.
// It gets today's date, since agents delete transcripts by their age.
func writeNew(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), ".turnfold-*.partial")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	_, err = io.Copy(partial, content)
	if err = cmp.Or(err, partial.Sync(), partial.Close()); err != nil {
		return err
	}
	// Claiming the name first works on every file system, and fails if it is taken.
	claim, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return cmp.Or(claim.Close(), os.Rename(partial.Name(), path))
}
