package store

import (
	"slices"
	"time"

	"turnfold/replay"
	"turnfold/store/archive"
)

// Unread says that the session has stopped further on than its user has seen. A subagent reports to its parent, and not to them.
func (s *Session) Unread(now time.Time) bool {
	return s.Parent == "" && s.Reach() > s.Seen && (s.State(now) != replay.Running || s.Need(now) != "")
}

// See records how far the user has read.
func (b *Batch) See(key int64, reach replay.Reach) error {
	if err := b.Archive.See(key, reach); err != nil {
		return err
	}
	return b.SQL.Exec(`UPDATE sessions SET seen = ? WHERE key = ?`, int64(reach), key)
}

// saveSeen returns how far a chat has been read. It settles that for a new one, and for one that has lost turns.
func (b *Batch) saveSeen(chat archive.Chat, version archive.Version, d *Draft, session *replay.Session) (replay.Reach, error) {
	seen := chat.Seen
	switch {
	case chat.IsSubagent():
	case seen == archive.NeverSeen, d.remainder:
		seen = max(seen, b.seenAtFirst(version, d, session))
	case session.AllTurns > 0:
		seen = min(seen, replay.ReachBefore(session.AllTurns))
	}
	if seen == chat.Seen {
		return seen, nil
	}
	return seen, b.Archive.See(chat.Key, seen)
}

// seenAtFirst takes what was dropped, exported or there before turnfold's first run as read.
func (b *Batch) seenAtFirst(version archive.Version, d *Draft, session *replay.Session) replay.Reach {
	if version.Source.Dropped || session.FrozenAt != 0 || min(version.Modified, session.UpdatedAt) <= b.firstRun {
		return session.Reach()
	}
	return replay.ReachBefore(min(d.turnsStartedBy(b.firstRun), session.Latest.N))
}

func (d *Draft) turnsStartedBy(moment int64) (count int) {
	for n, row := range d.turns {
		if row.at != 0 && row.at <= moment {
			count = max(count, n+1)
		}
	}
	return count
}

// isUnread is Session.Unread as a condition. Only the few that may be running need the clock.
func (t *Tx) isUnread(now time.Time, args *Arguments) (string, error) {
	unsettled, err := t.unsettled(now)
	read := slices.DeleteFunc(slices.Clone(unsettled), func(s *Session) bool { return s.Unread(now) })
	return `sessions.key IN (SELECT key FROM sessions WHERE reach > seen AND parent_id IS NULL)
		AND sessions.key NOT IN ` + args.addList(Keys(read)), err
}
