package ingest

import (
	"errors"

	"turnfold/replay/formats"
	"turnfold/replay/formats/reader"
	"turnfold/store/archive"
	"turnfold/store/db"
)

// passedChat is one that the archive does not keep, since it is empty or forgotten.
type passedChat struct {
	stamp     string
	forgotten bool
}

// splitter visits the chats of a file. Those whose stamps are as given come without content.
type splitter func(stamps map[string]string, visit func(formats.Part) error) error

// readParts reads the chats of a file that have changed. It remembers those that it passes over, which would otherwise be new each time.
func (w *worker) readParts(r *result, whole input, split splitter) error {
	path := r.file.Path
	stamps, err := w.stampsAt(path)
	if err != nil {
		return err
	}
	before, passed := map[string]passedChat{}, map[string]passedChat{}
	if kept, found := w.passed.Load(path); found {
		before = kept.(map[string]passedChat)
	}
	for name, chat := range before {
		stamps[name] = chat.stamp
	}
	if !whole.source.Dropped {
		defer w.passed.Store(path, passed)
	}
	return split(stamps, func(part formats.Part) error {
		chat, wasPassed := before[part.Name]
		switch {
		case part.Empty:
			chat.forgotten = false
		case !wasPassed || part.Content != nil:
			forgotten := len(r.forgotten)
			err := w.readPart(r, whole, part)
			if _, held := r.look.Parts[part.Name]; held || err != nil {
				return err
			}
			chat.forgotten = len(r.forgotten) > forgotten
		}
		passed[part.Name], r.look.Withheld = passedChat{part.Stamp, chat.forgotten}, r.look.Withheld || chat.forgotten
		return nil
	})
}

// stampsAt gives the stamp of each part that the archive has of a file.
func (w *worker) stampsAt(path string) (map[string]string, error) {
	sources, err := archive.Get(w.ctx, w.cache.Archive, func(t archive.Tx) ([]archive.Source, error) { return t.SourcesAt(path) })
	stamps := make(map[string]string, len(sources))
	for _, source := range sources {
		stamps[source.Part] = source.Stamp
	}
	return stamps, err
}

func (w *worker) readPart(r *result, whole input, part formats.Part) error {
	if part.Content != nil {
		in := input{source: whole.source, content: sectionOf(part.Content), modified: whole.modified, format: part.Format}
		if in.source.Part, in.source.Kind = part.Name, archive.Exported; part.IsRows {
			in.source.Kind = archive.Rows
		}
		read := w.readInput
		if part.After > 0 {
			read = func(r *result, in input) error { return w.readAdded(r, in, part) }
		}
		if err := read(r, in); err != nil {
			return err
		}
		if _, held := r.look.Parts[part.Name]; !held {
			return nil
		}
	}
	r.look.Parts[part.Name] = part.Stamp
	return nil
}

// readAdded takes rows that follow a chat's copy, if that is the copy that the archive has.
func (w *worker) readAdded(r *result, in input, part formats.Part) error {
	stored, err := w.cache.Archive.Content(w.ctx, func(t archive.Tx) (archive.Version, error) { return t.Latest(in.source.Path, part.Name) })
	if err != nil {
		return err
	}
	if stored.Size != part.After {
		return reader.ErrRewritten
	}
	in.content, in.extends = stored.With(w.ctx, part.Content), true
	if err = w.read(r, in, stored); errors.Is(err, db.ErrDamaged) {
		return reader.ErrRewritten
	}
	return err
}
