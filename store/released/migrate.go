package released

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"turnfold/store"
	"turnfold/store/db"
	"turnfold/store/disk"
	"turnfold/store/ingest"
)

// Migration moves an old sessions.db into the archive. Every step can be done twice, and the old
// database is deleted only after the last, so a kill or a full disk at any point loses nothing.
type Migration struct {
	Path  string
	Cache *store.Cache
	// Tell is given how far a stage has got, and OnProgress how far reading the agents' files has.
	Tell       func(stage string, done, total int)
	OnProgress func(ingest.Progress)

	old *db.Tx
	// oldMutex lets several sessions be converted at once.
	oldMutex sync.Mutex
	sessions []*session
	indexer  *ingest.Indexer
}

// Run upgrades the data folder.
func (m *Migration) Run(ctx context.Context) error {
	if m.Tell == nil {
		m.Tell = func(string, int, int) {}
	}
	none := func(*db.Tx) error { return nil }
	const advice = "restore a backup, or move it away to start afresh"
	old, err := db.Open(ctx, m.Path, db.Options{Migrations: []db.Migration{none, none}, IfDamaged: advice})
	if err != nil {
		return err
	}
	// The write lock keeps out an old turnfold, and makes a second new one wait.
	err = old.Write(ctx, func(tx *db.Tx) error {
		if has, err := hasTables(tx); err != nil || !has || !m.IsDue() {
			return err
		}
		m.old = tx
		return m.move(ctx)
	})
	if err = errors.Join(err, old.Close()); err != nil {
		return fmt.Errorf("%s has not been upgraded yet, and has lost nothing: %w", m.Path, err)
	}
	return db.Remove(m.Path)
}

// IsDue says whether there is an old database.
func (m *Migration) IsDue() bool {
	return disk.Exists(m.Path)
}

func (m *Migration) move(ctx context.Context) (err error) {
	if m.sessions, err = listSessions(m.old); err != nil {
		return err
	}
	m.indexer = &ingest.Indexer{Cache: m.Cache, OnProgress: m.OnProgress}
	steps := []func(context.Context) error{m.moveSettings, m.moveChats, m.moveForgotten, m.moveTitles, m.archiveFiles, m.archiveEvents}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return m.Cache.Write(ctx, (*store.Batch).FollowArchive)
}

// archiveFiles reads the agents' files that are still there, wherever they are.
func (m *Migration) archiveFiles(ctx context.Context) error {
	for _, s := range m.sessions {
		if s.fileSize >= 0 {
			m.indexer.Roots = append(m.indexer.Roots, s.path)
		}
	}
	slices.Sort(m.indexer.Roots)
	m.indexer.Roots = slices.Compact(m.indexer.Roots)
	return m.indexer.Archive(ctx)
}
