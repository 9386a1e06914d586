package ingest

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/replay/formats/reader"
	"turnfold/store"
	"turnfold/store/archive"
)

// sink gathers what a reader finds into a change.
type sink struct {
	*worker
	sideFiles
	source *formats.Source
	change *store.Change
	// err is a failure of turnfold's own, and not of the reader.
	err error
}

func newSink(w *worker, source *formats.Source, update *archive.Update, from int64) *sink {
	return &sink{
		worker: w, source: source, change: &store.Change{Update: update, From: from},
		sideFiles: *w.sideFilesOf(update.Source.Path, update.Present()),
	}
}

func (s *sink) read() (at formats.Position, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("turnfold failed on it: %v", cause)
		}
		s.change.Sides, s.err = slices.Collect(maps.Values(s.found)), errors.Join(s.err, s.sideFiles.err)
	}()
	if at, err = s.source.Read(s.worker.ctx, s); err == nil {
		s.keepAttachments()
	}
	if at.State != nil {
		for _, draft := range s.change.Drafts {
			draft.KeepProgress()
		}
	}
	return at, err
}

func (s *sink) keepAttachments() {
	list := s.source.Format().Attachments
	if list == nil || !s.onDisk || len(s.change.Drafts) == 0 {
		return
	}
	var known []store.SideFile
	if s.change.From > 0 {
		known, s.err = store.Get(s.worker.ctx, s.cache, func(t *store.Tx) ([]store.SideFile, error) { return t.SideFilesOf(s.change.Update.ID) })
	}
	for _, folder := range list(s.transcript) {
		s.keepFolder(s.change.Drafts[0].Head, folder, known)
	}
}

// Open implements reader.Sink.
func (s *sink) Open(head replay.Head) (reader.Log, error) {
	update := s.change.Update
	identity := archive.Identity{Head: head, Source: update.Source, NamedByFile: s.source.NamedByFile(head.ID)}
	if pair := formats.PairOf(update.Source.Path); pair != nil {
		identity.Pair = pair.Better
	}
	draft := store.NewDraft(identity, update.Holds, s.origin.repository)
	if s.change.From > 0 {
		if s.err = draft.Continue(s.worker.ctx, s.cache, update.ID); s.err != nil {
			return nil, s.err
		}
	}
	s.change.Drafts = append(s.change.Drafts, draft)
	return draft, nil
}

// Title implements reader.Sink.
func (s *sink) Title(leaf, title string) error {
	s.change.Titles = append(s.change.Titles, store.Title{Leaf: leaf, Text: title})
	return nil
}
