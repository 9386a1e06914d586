package store

import (
	"context"

	"turnfold/store/archive"
	"turnfold/store/db"
)

// Batch is a write to the cache and the archive. Nothing slow belongs in one, since it holds both their locks.
type Batch struct {
	Tx
	Archive archive.Tx

	revision, chunkID int64
	firstRun          int64
	listChanged       bool
	placesChanged     bool
	// rereadDue says that something which was read must be read again.
	rereadDue bool
	// families holds the sessions whose subagents must be linked and totalled, each with whether it has lost a member.
	families map[family]bool
	// savedPlaces spares a guess and a query, since most sessions share a few folders.
	savedPlaces map[whereabouts]savedPlace
}

// Write runs fn, and keeps all that it wrote or none. The archive commits first, so the cache never
// has what the archive lacks. If the cache then fails to commit, the next write catches up.
func (c *Cache) Write(ctx context.Context, fn func(*Batch) error) error {
	err := c.db.Write(ctx, func(tx *db.Tx) error {
		b := &Batch{Tx: Tx{tx, ctx, c}, families: map[family]bool{}, savedPlaces: map[whereabouts]savedPlace{}}
		token, err := b.runInStep(fn)
		if err != nil {
			return err
		}
		return tx.Exec(`UPDATE state SET revision = ?1, list_revision = iif(?2, ?1, list_revision),
			epoch = epoch + ?3, chunk_id = ?4, archive_token = ?5`,
			b.revision, b.listChanged, b.rereadDue, b.chunkID, token)
	})
	if err == nil {
		c.Notify()
	}
	return err
}

// TakeIDs sets aside so many ids that no chunk will have, and returns the first.
func (b *Batch) TakeIDs(count int) int64 {
	b.chunkID += int64(count)
	return b.chunkID - int64(count) + 1
}

// runInStep first brings the cache in step with its archive, if it has one. It returns the archive's new token.
func (b *Batch) runInStep(fn func(*Batch) error) (int64, error) {
	var followed int64
	if err := b.SQL.Get(`SELECT revision + 1, chunk_id, archive_token FROM state`, nil, &b.revision, &b.chunkID, &followed); err != nil {
		return 0, err
	}
	if b.cache.Archive == nil {
		return 0, b.run(fn)
	}
	return b.cache.Archive.Write(b.ctx, func(kept archive.Tx) error {
		b.Archive = kept
		token, err := kept.Token()
		if err != nil {
			return err
		}
		if b.firstRun, err = kept.FirstRun(); err != nil {
			return err
		}
		if token != followed {
			if err := b.FollowArchive(); err != nil {
				return err
			}
		}
		return b.run(fn)
	})
}

func (b *Batch) run(fn func(*Batch) error) error {
	if err := fn(b); err != nil {
		return err
	}
	if err := b.labelProjects(); err != nil {
		return err
	}
	if err := b.linkFamilies(); err != nil {
		return err
	}
	return b.markDuplicates()
}

// CatchUp follows the archive if a crash, a restored backup or a deleted cache has put the two out of step.
func (c *Cache) CatchUp(ctx context.Context) error {
	followed, err := Get(ctx, c, func(t *Tx) (int64, error) {
		return db.First(t.SQL, `SELECT archive_token FROM state`, nil, db.ScanOne[int64])
	})
	if err != nil {
		return err
	}
	token, err := archive.Get(ctx, c.Archive, archive.Tx.Token)
	if err != nil || token == followed {
		return err
	}
	return c.Write(ctx, func(*Batch) error { return nil })
}

// Scrub erases the last traces of what was deleted from either database.
func (c *Cache) Scrub(ctx context.Context) error {
	if c.Archive != nil {
		if err := c.Archive.Scrub(ctx); err != nil {
			return err
		}
	}
	return c.db.Scrub(ctx)
}
