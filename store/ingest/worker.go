package ingest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"sync"

	"turnfold/replay/formats"
	"turnfold/store"
	"turnfold/store/archive"
	"turnfold/store/db"
	"turnfold/store/disk"
)

// worker runs one job at a time.
type worker struct {
	ctx          context.Context
	cache        *store.Cache
	anyForgotten bool
	gathered     *gatherer
	passed       *sync.Map
	local        thisMachine
	// remote is set while a job fetches from another machine.
	remote origin
}

// run returns only the errors that must stop every job. What is wrong with one file goes in its result.
func (w *worker) run(r *result, with func(*worker, *result) error) error {
	var err error
	switch {
	case with != nil:
		err = with(w, r)
	case r.version != 0:
		err = w.readVersion(r)
	default:
		err = w.readFile(r)
	}
	switch {
	case w.ctx.Err() != nil || db.IsFault(err):
		return errors.Join(w.ctx.Err(), err)
	case errors.Is(err, archive.ErrChanged):
		r.conflicted.Store(true)
	case err != nil:
		r.problem = err
		recordProblem(&r.look, err)
	}
	if r.look.Path == "" || r.droppedAs != "" {
		return nil
	}
	r.look.Withheld = r.look.Withheld || len(r.forgotten) > 0
	return w.gathered.add(output{of: r})
}

func recordProblem(look *store.Look, err error) {
	look.Problem = disk.Cause(err)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		*look = store.Look{}
	case errors.Is(err, formats.ErrEmpty):
		// Agents create the file before they write to it.
		look.Problem, look.Whole = "", true
	case errors.Is(err, formats.ErrNotTranscript), errors.Is(err, formats.ErrNewTables):
		look.Whole = true
	case isUnreadable(err), errors.Is(err, disk.ErrBusy):
		look.Size = -1
	}
}

// isUnreadable says that an error is the system's, and tells nothing of the file's content.
func isUnreadable(err error) bool {
	_, is := errors.AsType[*fs.PathError](err)
	return is
}

func (w *worker) readFile(r *result) error {
	r.look = store.Look{File: r.file, Parts: map[string]string{}}
	if formats.Needless(r.file.Path, disk.SizeOf) {
		return formats.ErrEmpty
	}
	file, info, err := disk.Open(r.file.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	whole := input{
		source:  archive.Source{Path: cmp.Or(r.droppedAs, r.file.Path), Kind: archive.File, Dropped: r.droppedAs != ""},
		content: io.NewSectionReader(file, 0, info.Size()), modified: info.ModTime().UnixMilli(), sliced: true,
	}
	switch err = w.readInput(r, whole); {
	case errors.Is(err, formats.ErrExport):
		err = formats.Split(w.ctx, io.NewSectionReader(file, 0, info.Size()), func(part formats.Part) error { return w.readPart(r, whole, part) })
	case errors.Is(err, formats.ErrDatabase):
		err = w.readParts(r, whole, func(stamps map[string]string, visit func(formats.Part) error) error {
			return disk.SplitDatabase(w.ctx, r.file.Path, stamps, visit)
		})
	}
	r.look.Whole = err == nil
	return err
}

func sectionOf(content []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
}

func (w *worker) readVersion(r *result) error {
	stored, err := w.cache.Archive.Content(w.ctx, archive.ByID(r.version))
	if err != nil || stored.ID == 0 {
		return err
	}
	if _, current, err := w.position(stored); err != nil || current && !r.again {
		return err
	}
	in := input{source: stored.Source, modified: stored.Modified, inPlace: true}
	if stored.Source.Kind != archive.File {
		in.format = stored.Format
	}
	err = w.read(r, in, stored)
	if errors.Is(err, db.ErrDamaged) && stored.Present() && stored.Source.Kind == archive.File && stored.Source.Machine() == "" {
		err = w.mend(r, in, stored, err)
	}
	if err == nil || errors.Is(err, archive.ErrChanged) || db.IsFault(err) || w.ctx.Err() != nil {
		return err
	}
	// The cache keeps whatever it had of the session, and names it among the skipped.
	r.problem = err
	update := stored.Keep()
	return errors.Join(update.Finish(w.ctx), w.gathered.add(output{r, &store.Change{Update: update, Problem: disk.Cause(err)}}))
}

// mend stores a damaged version again from the agent's file, if that still has the same bytes.
func (w *worker) mend(r *result, in input, stored *archive.Content, damage error) error {
	file, _, err := disk.Open(stored.Source.Path)
	if err != nil {
		return damage
	}
	defer file.Close()
	if in.content = io.NewSectionReader(file, 0, stored.Size); !stored.Starts(in.content) {
		return damage
	}
	return w.read(r, in, stored)
}

func (w *worker) position(stored *archive.Content) (at formats.Position, current bool, err error) {
	err = w.cache.Read(w.ctx, func(t *store.Tx) (err error) {
		at, current, err = t.Position(stored.Version)
		return err
	})
	return at, current, err
}
