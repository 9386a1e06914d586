package released

import (
	"context"
	"fmt"
	"slices"

	"turnfold/store"
	"turnfold/store/archive"
	"turnfold/store/db"
	"turnfold/store/ingest"
)

// archiveEvents keeps a session's events as a source of their own, unless its file is as it was and gives all of them again.
func (m *Migration) archiveEvents(ctx context.Context) error {
	listed, err := store.Get(ctx, m.Cache, (*store.Tx).Files)
	if err != nil {
		return err
	}
	files := map[string]store.File{}
	for _, f := range listed {
		files[f.Path] = f
	}
	done := 0
	for some := range slices.Chunk(m.sessions, sessionsPerWrite) {
		m.Tell("Keeping the sessions whose files are gone", done, len(m.sessions))
		var sources []ingest.Converted
		for _, s := range some {
			kind, err := store.Get(ctx, m.Cache, func(t *store.Tx) (archive.Kind, error) { return m.kindOf(t, s, files[s.path]) })
			if err != nil {
				return err
			}
			if kind != "" {
				sources = append(sources, m.sourceOf(s, kind))
			}
		}
		if err := m.indexer.Add(ctx, sources); err != nil {
			return err
		}
		done += len(some)
	}
	return m.Cache.Write(ctx, m.pointAliases)
}

// kindOf says how a session's events are to be kept, or is "" if they need not be.
func (m *Migration) kindOf(t *store.Tx, s *session, file store.File) (archive.Kind, error) {
	if s.chat.Forgotten {
		return "", nil
	}
	if s.superseded {
		return archive.EarlierEvents, nil
	}
	now, err := t.ByKey(s.chat.Key)
	if err != nil {
		return archive.Events, db.IgnoreNotFound(err)
	}
	paths, err := t.Paths(now)
	switch {
	case err != nil || !slices.Contains(paths, s.path):
		return archive.Events, err
	case s.archived || file.Size != s.fileSize || file.Modified != s.fileModified:
		return archive.EarlierEvents, nil
	}
	// The file is as it was, but the long outputs beside it may be gone.
	sides, err := t.SideFilesOf(now.Version)
	if err != nil || !slices.ContainsFunc(sides, func(side store.SideFile) bool { return side.Size <= 0 }) {
		return "", err
	}
	before, err := s.events(m.old)
	if err != nil {
		return "", err
	}
	after, err := t.Transcript(now)
	if err != nil || outputBytes(before) <= outputBytes(after.Events) {
		return "", err
	}
	return archive.Events, nil
}

func (s *session) part() string { return fmt.Sprint("0.1.0/", s.key, "/", uint64(s.origin)) }

func (m *Migration) sourceOf(s *session, kind archive.Kind) ingest.Converted {
	source := archive.Source{Path: s.path, Part: s.part(), Kind: kind, Gone: !s.dropped(), Dropped: s.dropped()}
	return ingest.Converted{Source: source, Modified: s.updated, Content: func() ([]byte, error) {
		m.oldMutex.Lock()
		events, err := s.events(m.old)
		m.oldMutex.Unlock()
		if err != nil {
			return nil, err
		}
		return s.export(events)
	}}
}

// pointAliases makes the id of an earlier version open that version, and not the chat that it has joined.
func (m *Migration) pointAliases(b *store.Batch) error {
	for _, s := range m.sessions {
		if !s.superseded || s.chat.Forgotten {
			continue
		}
		version, err := b.Archive.Latest(s.path, s.part())
		if err != nil {
			return err
		}
		if err := b.Archive.AddAlias(s.id, s.chat.Key, version.ID); err != nil {
			return err
		}
	}
	return nil
}
