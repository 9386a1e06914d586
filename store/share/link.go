package share

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"

	"turnfold/replay"
	"turnfold/store/db"
)

// Link is a share. Its times are in Unix milliseconds.
type Link struct {
	ID    int64
	Token string
	// SessionID is the owner's session that it was made from. An upload has a Publisher instead.
	SessionID string
	Publisher int64
	// Server is the team server that holds the snapshot, and URL the link there. Both are empty for a link of ours.
	Server, URL           string
	Title, Content, Turns string
	Follow                bool
	Created, Updated      int64
	// Expires is 0 for never.
	Expires int64
	Views   int
	// Revision is the session's when the snapshot was made, and WasLive whether it was live then.
	Revision int64
	WasLive  bool
	// Edition goes up with each snapshot.
	Edition int64
	// Paused says that it came from a backup, and waits for the owner to resume it.
	// A team server goes on serving its link, which is Held instead: it does not follow until the owner updates it.
	Paused, Held bool
	// Revoking says that the owner has revoked it, and its team server has yet to agree.
	Revoking bool
	// Trouble says why it is not following its session, or what its team server answered. Gone says that the server no longer has it.
	Trouble string
	Gone    bool
}

// Expired says whether the link has stopped working by now.
func (l *Link) Expired(now time.Time) bool { return l.Expires != 0 && l.Expires <= now.UnixMilli() }

// Notice says what the owner should know about the link, or is "".
func (l *Link) Notice() string {
	switch {
	case l.Revoking:
		return strings.TrimSuffix("not revoked yet, so it may still work. "+revokeLater+": "+l.Trouble, ": ")
	case l.Held && !l.Gone:
		return strings.TrimSuffix(heldReason+"; "+l.Trouble, "; ")
	}
	return l.Trouble
}

// follows says whether the link takes its session's changes with no preview.
func (l *Link) follows(now time.Time) bool {
	return l.Follow && l.SessionID != "" && !l.Paused && !l.Held && !l.Expired(now)
}

func selectLinks(tx *db.Tx, where string, args ...any) ([]Link, error) {
	return db.Collect(tx, `SELECT id, token, session_id, publisher, server, url, title, content, turns, follow AND NOT revoking,
		created, updated, expires, views, revision, was_live, edition, trouble, revoking,
		id IN paused AND server = '', id IN paused AND server > '' FROM links `+where, args, func(rows *sql.Rows, l *Link) error {
		return rows.Scan(&l.ID, &l.Token, &l.SessionID, &l.Publisher, &l.Server, &l.URL, &l.Title, &l.Content, &l.Turns, &l.Follow,
			&l.Created, &l.Updated, &l.Expires, &l.Views, &l.Revision, &l.WasLive, &l.Edition, &l.Trouble, &l.Revoking, &l.Paused, &l.Held)
	})
}

func (s *Store) linkWith(tx *db.Tx, token string) (Link, error) {
	found, err := selectLinks(tx, `WHERE token = ?`, token)
	if len(found) == 0 || s.isMarked(found[0]) {
		return Link{}, cmp.Or(err, db.ErrNotFound)
	}
	return found[0], err
}

func (s *Store) links(ctx context.Context, where string) ([]Link, error) {
	links, err := db.Get(ctx, s.db, func(tx *db.Tx) ([]Link, error) { return selectLinks(tx, where) })
	return slices.DeleteFunc(links, s.isMarked), err
}

// Links lists every link, newest first.
func (s *Store) Links(ctx context.Context) ([]Link, error) { return s.links(ctx, `ORDER BY id DESC`) }

// SharedSessions lists the ids of the sessions that have a working link.
func (s *Store) SharedSessions(ctx context.Context, now time.Time) ([]string, error) {
	const query = `SELECT DISTINCT session_id FROM links WHERE session_id > '' AND (expires = 0 OR expires > ?)`
	return db.Get(ctx, s.db, func(tx *db.Tx) ([]string, error) {
		return db.Collect(tx, query, db.Args(now.UnixMilli()), db.ScanOne[string])
	})
}

// save adds a link if its ID is 0, and otherwise gives it a new snapshot and keeps its expiry.
// It returns db.ErrNotFound if the link has been revoked meanwhile. A team server's link has no snapshot here.
func (s *Store) save(ctx context.Context, l *Link, snapshot *replay.Transcript) error {
	var members []packedMember
	if l.Server == "" {
		members = packSnapshot(snapshot)
	}
	replaces := l.ID != 0
	err := s.db.Write(ctx, func(tx *db.Tx) error {
		if err := saveLink(tx, l); err != nil {
			return err
		}
		return saveSnapshot(tx, l.ID, members)
	})
	if err != nil || !replaces {
		return err
	}
	return s.db.Scrub(ctx)
}

func saveLink(tx *db.Tx, l *Link) error {
	values := db.Args(l.Title, l.Content, l.Turns, l.Follow, l.Updated, l.Revision, l.WasLive, l.Token)
	if l.ID != 0 {
		return tx.Get(`UPDATE links SET (title, content, turns, follow, updated, revision, was_live) = (?, ?, ?, ?, ?, ?, ?),
			edition = edition + 1, trouble = '' WHERE token = ? RETURNING id, expires, edition`, values, &l.ID, &l.Expires, &l.Edition)
	}
	return tx.Get(`INSERT INTO links (title, content, turns, follow, updated, revision, was_live, token, expires, session_id, publisher, server, url, created)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id, edition`,
		append(values, l.Expires, l.SessionID, l.Publisher, l.Server, l.URL, l.Created), &l.ID, &l.Edition)
}

// change sets some of a link's columns, and so undoes no other change.
func (s *Store) change(ctx context.Context, token, assignments string, args ...any) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		return tx.Get(`UPDATE links SET `+assignments+` WHERE token = ? RETURNING id`, append(args, token), new(int64))
	})
}
