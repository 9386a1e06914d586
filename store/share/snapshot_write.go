package share

import (
	"turnfold/replay"
	"turnfold/store/chunk"
	"turnfold/store/db"
)

const (
	insertHead  = `INSERT INTO snapshots VALUES (?, ?, ?)`
	insertChunk = `INSERT INTO snapshot_chunks VALUES (?, ?, ?, ?)`
)

// packedSession is a session of a snapshot, ready to be stored.
type packedSession struct {
	head   []byte
	events *chunk.Tape
}

// packSnapshot does the slow part of saving a snapshot, before any lock is taken.
func packSnapshot(snapshot *replay.Played) (members []packedSession) {
	var spool chunk.Spool
	for i, member := range snapshot.Family() {
		// An upload's heads are not to be trusted.
		head := member.Recorded
		if head.Parent = ""; i > 0 {
			head.Agent, head.Parent = snapshot.Agent, snapshot.ID
		}
		encoded, _ := head.MarshalMsg(nil) // generated marshalers only append
		members = append(members, packedSession{encoded, spool.TapeOf(member.Events.Log)})
	}
	return members
}

// sizeOf is what a snapshot counts for in a quota.
func sizeOf(members []packedSession) (size int64) {
	for _, member := range members {
		size += int64(len(member.head)) + member.events.PackedSize()
	}
	return size
}

func saveSnapshot(tx *db.Tx, link int64, members []packedSession) error {
	if err := tx.Exec(`DELETE FROM snapshots WHERE link = ?`, link); err != nil {
		return err
	}
	for i, member := range members {
		if err := tx.Exec(insertHead, link, i, member.head); err != nil {
			return err
		}
		err := member.events.EachPacked(func(firstSeq int, packed []byte) error { return tx.Exec(insertChunk, link, i, firstSeq, packed) })
		if err != nil {
			return err
		}
	}
	return nil
}
