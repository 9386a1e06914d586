package db

import (
	"sync"
	"sync/atomic"
)

// checkpointAfter is how many bytes of blobs are written between checkpoints.
const checkpointAfter = 10 << 20

// checkpointer copies the write-ahead log into the database while writing goes
// on. SQLite would do it inside a commit, and leave every core waiting for the disk.
type checkpointer struct {
	due     atomic.Int64
	running sync.Mutex
}

func (d *DB) checkpointIfDue(written int64) {
	c := &d.checkpointer
	if c.due.Add(written) < checkpointAfter || !c.running.TryLock() {
		return
	}
	c.due.Store(0)
	go func() {
		defer c.running.Unlock()
		// If this fails, a later commit does it.
		_ = d.withPool("_pragma=checkpoint_fullfsync(ON)", func(p *pool) error {
			_, err := p.Exec(`PRAGMA wal_checkpoint(PASSIVE)`)
			return err
		})
	}()
}
