package ingest

import (
	"errors"
	"fmt"
	"io"
	"math"

	"turnfold/replay/formats"
	"turnfold/replay/formats/reader"
	"turnfold/store"
	"turnfold/store/archive"
	"turnfold/store/db"
	"turnfold/store/disk"
)

const (
	// sliceBytes is how much of a log is taken at a time. The rest is then an append, so memory does not grow with the file.
	sliceBytes = 32 << 20
	// Most logs never grow again. What it takes to go on reading one under smallBytes is kept only once it has.
	smallBytes = 1 << 20
)

// input is a source's bytes as they are now.
type input struct {
	source archive.Source
	// content is nil if the bytes are those in the archive.
	content *io.SectionReader
	// modified is in Unix milliseconds.
	modified int64
	// format is set for a part of a file.
	format string
	// inPlace says that the content stands for a stored version, and does not follow it.
	inPlace           bool
	sliced, converted bool
	// extends says that the content is known to start with the stored version.
	extends bool
	// cleanings counts the times that forgotten chats were cut out of it.
	cleanings int
}

func (in input) size(stored *archive.Content) int64 {
	if in.content == nil {
		return stored.Size
	}
	return in.content.Size()
}

// readInput archives and reads whatever is new in a source.
func (w *worker) readInput(r *result, in input) error {
	// Asking costs as much as reading a small file. If the archive does have it, the write conflicts and the job comes again.
	if r.unseen && in.source.Kind == archive.File {
		return w.read(r, in, w.cache.Archive.NoContent())
	}
	latest := func(t archive.Tx) (archive.Version, error) { return t.Latest(in.source.Path, in.source.Part) }
	stored, err := w.cache.Archive.Content(w.ctx, latest)
	if err != nil {
		return err
	}
	return w.read(r, in, stored)
}

func (w *worker) read(r *result, in input, stored *archive.Content) error {
	grown := in.content != nil && !in.inPlace && (in.extends || stored.Starts(in.content))
	if grown && in.content.Size() == stored.Size && stored.Source.Gone == in.source.Gone {
		r.hold(in.source)
		return nil
	}
	var from formats.Position
	var err error
	if grown && !stored.Source.Gone {
		if from, _, err = w.position(stored); err != nil {
			return err
		}
	}
	p, err := w.parse(in, stored, grown, from)
	if from.Offset > 0 && errors.Is(err, store.ErrCannotContinue) {
		p, err = w.parse(in, stored, grown, formats.Position{})
	}
	if grown && errors.Is(err, db.ErrDamaged) {
		// The file has all that the damaged version had, and more.
		in.inPlace, in.sliced = true, false
		p, err = w.parse(in, stored, false, formats.Position{})
	}
	if err != nil {
		return err
	}
	if w.anyForgotten {
		unwanted, err := w.findForgotten(r, p.change)
		if err != nil {
			return err
		}
		if len(unwanted.Sessions)+len(unwanted.Titles) > 0 {
			return w.readWithout(r, in, stored, p, unwanted)
		}
		p.change.Cleaned = in.inPlace && p.failure == nil
	}
	if p.failure != nil {
		r.problem = p.failure
	}
	if in.source.Kind != archive.File && len(p.change.Drafts)+len(p.change.Titles) == 0 && !in.inPlace {
		return nil
	}
	r.hold(in.source)
	r.more = p.more
	return w.gathered.add(output{r, p.change})
}

func (r *result) hold(source archive.Source) {
	if r.look.Parts != nil {
		r.look.Parts[source.Part] = ""
	}
}

// parsed is one pass over a source.
type parsed struct {
	change *store.Change
	// more says that the pass stopped at the end of a slice.
	more bool
	// failure is the reader's. The bytes are kept all the same, for a better one.
	failure error
}

// parse hands the reader the very bytes that it hands the archive.
func (w *worker) parse(in input, stored *archive.Content, grown bool, from formats.Position) (p parsed, err error) {
	update, err := w.startUpdate(in, stored, grown)
	if err != nil {
		return p, err
	}
	old, added := w.divide(in, stored, grown, from.Offset)
	fresh := &io.LimitedReader{R: added, N: math.MaxInt64}
	archived := io.TeeReader(fresh, update)
	content := &watchedReader{Reader: io.MultiReader(old, archived)}
	file := formats.File{
		Path: in.source.Path, Modified: update.Modified, Content: content,
		Earlier: w.earlierThan(in.source.Path), Once: !grown && in.size(stored) < smallBytes,
	}
	source, err := open(file, in.format, from)
	if err != nil {
		return p, err
	}
	defer source.Close()
	if in.sliced && source.Appendable() {
		fresh.N = sliceBytes
	}
	sink := newSink(w, source, update, from.Offset)
	p.change, update.Format = sink.change, source.Format().Name
	p.change.Position, p.failure = sink.read()
	switch {
	case content.err != nil:
		return p, content.err
	case sink.err != nil, w.ctx.Err() != nil:
		return p, errors.Join(sink.err, w.ctx.Err())
	case errors.Is(p.failure, reader.ErrCutShort) && in.content != nil && reader.Fresh(in.modified):
		// A document that is rewritten in place is cut short for a moment, and that is no version of it.
		return p, disk.ErrBusy
	case p.failure != nil && from.Offset > 0:
		return p, store.ErrCannotContinue
	case p.failure != nil && (len(p.change.Drafts) == 0 || errors.Is(p.failure, formats.ErrBomb)):
		// Bytes that belong to no chat could never be forgotten.
		return p, p.failure
	case p.failure != nil:
		p.change.Problem, p.change.Position, fresh.N = disk.Cause(p.failure), formats.Position{}, math.MaxInt64
	}
	if _, err := io.Copy(io.Discard, archived); err != nil {
		return p, err
	}
	err = update.Finish(w.ctx)
	p.more = in.content != nil && update.Size < in.content.Size() && fresh.N == 0
	return p, err
}

// divide returns the bytes to read from an offset on: those that the archive has, and those that are new to it.
func (w *worker) divide(in input, stored *archive.Content, grown bool, from int64) (old, fresh io.Reader) {
	none := io.MultiReader()
	switch {
	case in.content == nil:
		return stored.From(w.ctx, from), none
	case grown:
		return stored.From(w.ctx, from), io.NewSectionReader(in.content, stored.Size, in.content.Size()-stored.Size)
	}
	return none, io.NewSectionReader(in.content, 0, in.content.Size())
}

func (w *worker) startUpdate(in input, stored *archive.Content, grown bool) (update *archive.Update, err error) {
	switch {
	case in.content == nil:
		return stored.Keep(), nil
	case in.inPlace:
		update = stored.Replace()
		update.Converted = update.Converted || in.converted
		return update, nil
	case grown:
		if update, err = stored.Extend(w.ctx); err != nil {
			return nil, err
		}
	default:
		update = stored.Next()
	}
	in.source.ID, in.source.Stamp = stored.Source.ID, stored.Source.Stamp
	update.Source, update.Converted, update.Modified = in.source, in.converted, in.modified
	return update, nil
}

func open(file formats.File, partFormat string, from formats.Position) (*formats.Source, error) {
	switch {
	case from.Offset > 0:
		source, err := formats.Continue(file, from)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", store.ErrCannotContinue, err)
		}
		return source, nil
	case partFormat != "":
		return formats.OpenPart(file, partFormat)
	}
	return formats.Open(file)
}

// watchedReader tells a failure to get the bytes from a reader's failure to understand them.
type watchedReader struct {
	io.Reader
	err error
}

func (r *watchedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}
