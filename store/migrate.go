package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"strconv"
	"time"

	sqlite3 "modernc.org/sqlite/lib"

	"turnfold/replay"
)

//go:embed migrations/*.sql
var migrations embed.FS

// migrate applies the migrations that the database lacks. Its user_version
// counts those applied.
func (s *Store) migrate(ctx context.Context) error {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	var version int
	readVersion := func(p *pool) error { return p.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&version) }
	if err = readVersion(s.written); cannotWrite(err) && s.withoutWriting(readVersion) == nil {
		s.obstacle.cause, err = err, nil
	}
	if err != nil {
		return err
	}
	if version > len(names) {
		return fmt.Errorf("%s was written by a newer turnfold (schema %d, and this one knows %d); upgrade turnfold", s.path, version, len(names))
	}
	// A restored backup has every migration, and no write-ahead log.
	if err := s.useLog(ctx); version == len(names) && (err == nil || cannotWrite(err)) {
		return nil
	} else if err != nil {
		return err
	}
	tx, err := s.written.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	// Another process may have migrated while this one waited for the lock.
	if err := tx.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&version); err != nil || version >= len(names) {
		return err
	}
	for _, name := range names[version:] {
		script, err := migrations.ReadFile(name)
		if err == nil {
			_, err = tx.ExecContext(ctx, string(script))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	if _, err := tx.ExecContext(ctx, `PRAGMA user_version = `+strconv.Itoa(len(names))); err != nil {
		return err
	}
	return tx.Commit()
}

// useLog turns on the write-ahead log. Of two processes that do so at once,
// SQLite refuses one without waiting.
func (s *Store) useLog(ctx context.Context) error {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		_, err := s.written.ExecContext(ctx, `PRAGMA journal_mode = WAL`)
		if codeOf(err) != sqlite3.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
	}
}

// rebuildOutdated derives turns and totals again where other rules made them.
func (s *Store) rebuildOutdated(ctx context.Context) error {
	const outdated = `SELECT key FROM sessions WHERE rules <> ?`
	var keys []int64
	err := s.Read(ctx, func(v *View) (err error) {
		keys, err = collect(v.transaction, outdated, args(replay.RulesVersion), scanOne[int64])
		return err
	})
	if err != nil || len(keys) == 0 {
		return err
	}
	return s.Write(ctx, func(b *Batch) error {
		keys, err := collect(b.transaction, outdated, args(replay.RulesVersion), scanOne[int64])
		for i := 0; err == nil && i < len(keys); i++ {
			err = b.rebuild(keys[i])
		}
		return err
	})
}

func (b *Batch) rebuild(key int64) error {
	w := &SessionWriter{file: &FileWriter{batch: b}, key: key, stored: true}
	var head []byte
	if err := b.get(`SELECT head, own_updated FROM sessions WHERE key = ?`, args(key), &head, &w.file.Modified); err != nil {
		return err
	}
	if err := decode(head, &w.head); err != nil {
		return err
	}
	if err := b.execAll(deleteDerived, key); err != nil {
		return err
	}
	w.builder = replay.NewBuilder(w.shelf)
	if err := b.eachEvent(key, w.build); err != nil {
		return err
	}
	if err := w.saveTurns(); err != nil {
		return err
	}
	return w.saveDerived()
}
